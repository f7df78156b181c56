"""Money and numbers as the advertiser writes them."""

from decimal import Decimal
from functools import cache

from mads_core.money import Cents


class Figures:
    """Formats for one BCP 47 language and one currency. Each distinct value is formatted once."""

    def __init__(self, language: str, currency: str) -> None:
        from babel import Locale

        self.language = language
        self.currency = currency
        self._locale = Locale.parse(_known_locale(language))
        self.money = cache(self._money)
        self.number = cache(self._number)

    def _money(self, cents: Cents) -> str:
        return self._amount(Decimal(cents).scaleb(-2), self.currency)

    def _number(self, value: float, decimals: int = 0) -> str:
        return self._locale.decimal_formats[None].apply(round(value, decimals), self._locale)

    def dollars(self, amount: float) -> str:
        """What models cost, which is billed in USD and is often less than a cent."""
        return self._amount(Decimal(f"{amount:.{2 if amount >= 1 else 4}f}"), "USD")

    def percent(self, share: float, decimals: int = 0) -> str:
        pattern = self._locale.percent_formats[None]
        return pattern.apply(round(share, decimals + 2), self._locale, decimal_quantization=False)

    def counted(self, number: int, noun: str) -> str:
        """`1 group`, `5.000 groups`: for nouns whose plural adds an s."""
        return f"{self.number(number)} {noun}{'' if number == 1 else 's'}"

    def _amount(self, amount: Decimal, currency: str) -> str:
        # Unquantized, because Google bills cents in some currencies that are usually written without them.
        return self._locale.currency_formats["standard"].apply(
            amount, self._locale, currency=currency, decimal_quantization=False
        )


def _known_locale(language: str) -> str:
    """The closest locale that has number formats: `en-BR` has none of its own, so it takes those of `en`."""
    from babel import Locale, UnknownLocaleError

    for tag in (language, language.partition("-")[0]):
        try:
            return str(Locale.parse(tag, sep="-"))
        except (UnknownLocaleError, ValueError):
            continue
    return "en"
