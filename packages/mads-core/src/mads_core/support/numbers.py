"""Numbers as people and spreadsheets write them, in any locale."""

import re
import unicodedata
from decimal import Decimal

_DIGIT_GROUPING = re.compile(r"(?<=\d)[\s'’](?=\d{3})")
_NUMBER = re.compile(
    r"(?P<whole>\d{1,15}|[1-9]\d{0,2}(?P<group>[.,])(?:\d{2,3}(?P=group)){0,4}\d{3})"
    r"(?:(?!(?P=group))[.,](?P<fraction>\d{1,18}))?",
    re.ASCII,
)
_SCIENTIFIC = re.compile(r"\d(?:[.,]\d{1,18})?[eE][-+]?[01]?\d", re.ASCII)
THOUSANDS_OR_DECIMALS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}", re.ASCII)


def parse_number(text: str, *, whole: bool = False) -> Decimal | None:
    """A number in any locale's spelling. `1.234` could be either of two, so it is None unless `whole`."""
    text = _DIGIT_GROUPING.sub("", unicodedata.normalize("NFKC", text).strip())
    if _SCIENTIFIC.fullmatch(text):
        return Decimal(text.replace(",", "."))
    if THOUSANDS_OR_DECIMALS.fullmatch(text):
        return Decimal(text[:-4] + text[-3:]) if whole else None
    parts = _NUMBER.fullmatch(text)
    if parts is None:
        return None
    units = parts["whole"].replace(".", "").replace(",", "")
    return Decimal(f"{units}.{parts['fraction']}" if parts["fraction"] else units)
