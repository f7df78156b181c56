"""A feed's prices, each with its own currency."""

import re
import unicodedata
from contextlib import suppress
from functools import lru_cache

from mads_core.support.money import LARGEST_AMOUNT, WHOLE_UNIT_CURRENCIES
from mads_core.support.numbers import parse_number
from mads_core.support.text import clean

_PRICE = re.compile(r"(?P<before>[^\d-]{0,8}?)(?P<amount>\d(?:[\d.,'’ ]*\d)?)(?:[.,]-)?(?P<after>\D{0,8})")
_ZERO = re.compile("0[0.,]*")
_CODE = re.compile("(?<![A-Z])[A-Z]{3}(?![A-Z])")
# Many currencies are written with these, so they can stand only for the budget's.
_SHARED_SIGNS = ("$", "¥")
# What shops write, and CLDR does not list as a symbol.
_EVERYDAY_SIGNS = {
    "CHF": "FR SFR",
    "CNY": "元",
    "EGP": "£ LE",
    "EUR": "EURO EUROS",
    "INR": "RS",
    "JPY": "円",
    "KRW": "원",
    "RUB": "РУБ Р",
    "TRY": "TL",
    "UAH": "ГРН",
}


def price(text: str, currency: str) -> tuple[str, bool]:
    """As in `4.50 USD`, and whether the currency is the given one for lack of any. Empty when in doubt."""
    parts = _PRICE.fullmatch(clean(unicodedata.normalize("NFKC", text[:50])).upper())
    if parts is None:
        return "", False
    sign = f"{parts['before']} {parts['after']}".strip(" .")
    meant = _currency_of(sign, currency) if sign else currency
    whole = meant in WHOLE_UNIT_CURRENCIES
    amount = parse_number(parts["amount"], whole=whole)
    if not (meant and amount) or amount > LARGEST_AMOUNT:
        return "", False
    return f"{amount:.{0 if whole else 2}f} {meant}", meant == currency and currency not in sign


def is_no_price(text: str, currency: str) -> bool:
    """Whether a cell is blank or zero, as shops write "none". `#DIV/0!` or `n/a` has lost its price."""
    return not text.strip(" -–—") or (
        not re.search("[1-9]", text) and bool(price(_ZERO.sub("1", text), currency)[0])
    )


@lru_cache(maxsize=256)
def _currency_of(sign: str, budget_currency: str) -> str | None:
    from babel import Locale
    from babel.core import get_global

    if (code := _CODE.search(sign)) and code[0] in get_global("all_currencies"):
        return code[0]
    if sign in _signs_of(budget_currency):
        return budget_currency
    known = (code for code, symbol in Locale("en").currency_symbols.items() if symbol.upper() == sign)
    return None if sign in _SHARED_SIGNS else next(known, None)


def _signs_of(currency: str) -> set[str]:
    """Its symbols abroad and at home, bare or after the start of its code: `$`, `C$` and `CA$`."""
    from babel import Locale, UnknownLocaleError

    symbols = [Locale("en").currency_symbols.get(currency, "")]
    with suppress(UnknownLocaleError, ValueError):
        symbols.append(Locale.parse(f"und_{currency[:2]}").currency_symbols.get(currency, ""))
    signs = {unicodedata.normalize("NFKC", each).upper().strip(".") for each in symbols}
    bare = {re.sub(r"^[A-Z]+(?=\W)", "", each) for each in signs if each}
    prefixed = {currency[:size] + each for each in bare if not each.isalpha() for size in range(3)}
    return {*signs, *prefixed, *_EVERYDAY_SIGNS.get(currency, "").split()}
