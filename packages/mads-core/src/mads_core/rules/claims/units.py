"""What the words around a number say that it counts, as patterns over folded text."""

import re
from functools import lru_cache

# Each row is one sign, and the codes and names that may stand for it.
_CURRENCIES = (
    r"[a-z]*\$|usd|cad|aud|nzd|brl|mxn|ars|clp|cop|uyu|sgd|hkd|twd|dol\w+|bucks|reais|real|pesos?",
    r"€|eur\w*",
    "£|gbp|egp|quid|pounds?",
    "[¥円元]|jpy|cny|twd|hkd|yen",
    "₹|inr|pkr|lkr|rs|rupees?|रु",
    r"chf|fran\w+",
    r"kr|dkk|sek|nok|isk|kron\w+",
    "[₩원]|krw",
    "₱|php|pesos?",
    "₽|rub|руб",
    "zł|pln",
    "kc|czk",
    "rp|idr",
    *("฿|thb", "₡|crc", "₦|ngn", "₪|ils", "₫|vnd", "₲|pyg", "₴|uah", "₸|kzt", "₺|try", "¢"),
)

_PERIODS = {
    "years": "years?|yrs?|anos?|ans?|annees?|jahr(?:e[ns]?)?|jahrig[a-z]*|ann[oi]",
    "months": "months?|mos?|mes(?:es|[ei])?|mois|monat(?:e[ns]?)?",
    "weeks": "weeks?|wks?|semanas?|semaines?|wochen?|settiman[ae]",
    "days": "days?|nights?|dias?|noites?|noches?|jours?|nuits?|(?:werk)?tag(?:en?)?|nachte|giorn[oi]|notti",
    "hours": "hours?|hrs?|horas?|heures?|stunden?|std|ore",
    "minutes": "min(?:s|ut[eoi][sn]?)?",
}
_PERIOD = "|".join(f"(?P<{name}>{spellings})" for name, spellings in _PERIODS.items())
# "2 an" is German for "2 on".
_CLAIMED_PERIOD = re.compile(rf"\+?[ -]?(?:business |working )?(?!an\b|mo\b)(?:{_PERIOD})\b")
# A fact is read more widely: "25 happy years", "24h".
_STATED_PERIOD = re.compile(rf"\+?[ -]?(?:[a-z]+ )??(?:{_PERIOD}|(?P<h>h))\b")
_AGE = re.compile(r"\bage[sd]? (?:of )?$")

_CLOCK = re.compile(r"(?P<hour>[012]?\d)(?:(?::[0-5]\d)? ?(?P<half>[ap])\.?m\b|:[0-5]\d|h(?:[0-5]\d)?\b)")
CLOCK_HINT = re.compile(r"\d(?::\d| ?[ap]\.?m|h)")

_REDUCTION = (
    r"discount(?:s|ed)?|coupons?|vouchers?|rebates?|savings?|reduced|descontos?|cupom|descuentos?|dto|cupon"
    r"|rebajas?|remises?|reductions?|rabais|\w*rabatt\w*|\w*gutschein|nachlass|reduziert|scont[oi]"
)
_SAVE = "sav(?:e|es)|economiz[ae]|poupe|ahorr[ae]s?|economisez|spar(?:e|en|st|t)|risparmia?"
# Words between the two, as in "save up to 10%" and "descuento de hasta un 10%".
_LINKS = frozenset(
    {"of", "is", "are", "by", "you", "up", "to", "a", "an", "extra", "another", "de", "ate", "del", "hasta"}
    | {"un", "el", "jusqu'a", "von", "sie", "du", "bis", "zu", "um", "di", "il", "fino", "al"}
)
_BEFORE_A_DISCOUNT = re.compile(rf"\W?(?:{_SAVE}|{_REDUCTION}):?")
_AFTER_A_DISCOUNT = re.compile(rf"[ -]?(?:off\b(?!-| road| grid)|(?:d[ei] )?(?:{_REDUCTION})\b)")
_MINUS = re.compile(r"(?<![\w%])(?<![\d%] )[-−–]\d")
ANY_DISCOUNT = re.compile(rf"\b(?:{_SAVE}|{_REDUCTION}|off|sale)\b")
_LONGEST_LEAD = 40


@lru_cache(maxsize=256)
def currencies(written: str) -> tuple[str, ...]:
    """The currencies that a sign, code or name may stand for. One that is not listed may be any."""
    word = written.removeprefix(",-").strip(" .").removeprefix("de ")
    return tuple(row for row in _CURRENCIES if re.fullmatch(row, word)) or _CURRENCIES


def claimed_period(text: str, end: int) -> str:
    """The unit of time of the number that ends here, if it has one."""
    found = _CLAIMED_PERIOD.match(text, end)
    return found.lastgroup or "" if found else ""


def stated_period(text: str, start: int, end: int) -> str:
    if found := _STATED_PERIOD.match(text, end):
        return "hours" if found["h"] else found.lastgroup or ""
    return "years" if _AGE.search(text, max(start - len("aged of "), 0), start) else ""


def hour_of_day(text: str, start: int) -> str:
    """`18` for both `6pm` and `18:00`; empty for what is no time of day."""
    found = _CLOCK.match(text, start)
    if found is None:
        return ""
    hour = int(found["hour"])
    return str(hour % 12 + 12 * (found["half"] == "p") if found["half"] else hour)


def is_discount(text: str, start: int, end: int) -> bool:
    """Whether the amount or percentage in this place is what the buyer saves."""
    lead = text[max(start - _LONGEST_LEAD, 0) : start].replace("save over", "save").split()
    while lead and lead[-1] in _LINKS:
        lead.pop()
    return bool(
        _AFTER_A_DISCOUNT.match(text, end)
        or (lead and _BEFORE_A_DISCOUNT.fullmatch(lead[-1]))
        or (start and text[end - 1] == "%" and _MINUS.match(text, start - 1))
    )
