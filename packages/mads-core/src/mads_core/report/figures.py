"""Money and numbers as the advertiser writes them."""

from decimal import Decimal
from functools import cache
from typing import TYPE_CHECKING

from mads_core.support.money import Cents
from mads_core.support.text import base_language

if TYPE_CHECKING:
    from babel import Locale


class Figures:
    """Formats for one BCP 47 language and one currency. Each distinct value is formatted once."""

    def __init__(self, language: str, currency: str) -> None:
        self.language = language
        self.currency = currency
        self._locale = _closest_locale(language)
        self.money = cache(self._money)
        self.number = cache(self._number)

    @property
    def symbol(self) -> str:
        from babel.numbers import get_currency_symbol

        return get_currency_symbol(self.currency, self._locale)

    def _money(self, cents: Cents) -> str:
        return self._amount(Decimal(cents).scaleb(-2), self.currency)

    def _number(self, value: float, decimals: int = 0) -> str:
        from babel.numbers import format_decimal

        return format_decimal(round(value, decimals), locale=self._locale)

    def dollars(self, amount: float) -> str:
        """What models cost, which is billed in USD and is often less than a cent."""
        return self._amount(Decimal(f"{amount:.{2 if amount >= 1 else 4}f}"), "USD")

    def percent(self, share: float, decimals: int = 0) -> str:
        from babel.numbers import format_percent

        return format_percent(round(share, decimals + 2), locale=self._locale, decimal_quantization=False)

    def counted(self, number: int, noun: str) -> str:
        """`1 group`, `5.000 groups`: for nouns whose plural adds an s."""
        return f"{self.number(number)} {noun}{'' if number == 1 else 's'}"

    def _amount(self, amount: Decimal, currency: str) -> str:
        from babel.numbers import format_currency

        # Unquantized, because Google bills cents in some currencies that are usually written without them.
        return format_currency(amount, currency, locale=self._locale, decimal_quantization=False)


def _closest_locale(language: str) -> "Locale":
    """`en-BR` has no number formats of its own, so it takes those of `en`."""
    from babel import Locale, UnknownLocaleError

    for tag in (language, base_language(language)):
        try:
            return Locale.parse(tag, sep="-")
        except (UnknownLocaleError, ValueError):
            continue
    return Locale("en")
