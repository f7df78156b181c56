"""The values that a report's cells spell."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from decimal import Decimal
from functools import cache, lru_cache
from typing import TypeVar

from mads_core.google.account import Match
from mads_core.google.bidding import Bidding, ManualCpc, OtherBidding
from mads_core.google.cells import without_match_marks
from mads_core.google.entity import Status
from mads_core.google.kinds import Kind
from mads_core.google.reports import vocabulary as words
from mads_core.google.statistics import Flag, Level, ReportedSettings
from mads_core.support.money import LARGEST_AMOUNT, Cents
from mads_core.support.numbers import parse_number
from mads_core.support.text import clean, fold, quoted

_Value = TypeVar("_Value")

SETTING_FIELDS = (
    *("keyword_status", "group_status", "campaign_status", "serving", "reasons", "listed", "match"),
    *("kind", "bidding", "budget", "budget_name", "budget_type", "target_cpa", "lost_to_budget"),
    *("bid", "group_bid", "first_page_bid", "quality", "target_roas", "final_url"),
)
OWN_STATUS = {
    Level.KEYWORDS: "keyword_status",
    Level.GROUPS: "group_status",
    Level.CAMPAIGNS: "campaign_status",
}

_PARENT_STATUS = {"campaign_status": Flag.CAMPAIGN_OFF, "group_status": Flag.GROUP_OFF}
# A number with a currency or a word on either side of it, as in `R$ 1,50` or `1.50 (enhanced)`.
_AMID_WORDS = re.compile(r"[^\d(.,#−-]{0,12}(\d(?:[\d.,'’\s]{0,30}\d)?(?:[eE][-+]?\d\d?)?)[^\d-]{0,30}")
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_DECIMALS = re.compile(r"\d([.,])(?:\d\d?|\d{4,})(?![\d.,])")


def is_blank(cell: str) -> bool:
    return not cell.strip(" -–—'\xa0")


def read_name(cell: str) -> str:
    """Editor finds a thing by its name to the letter, so only what could steer a terminal or a page goes."""
    return "" if is_blank(cell) else _CONTROLS.sub("", cell).strip()


def decimal_mark(amounts: Iterable[str], usual: str) -> str:
    """The mark that these cells use. Google lets a user choose a number format apart from the language."""
    marks = Counter(found[1] for found in map(_DECIMALS.search, amounts) if found)
    return max(".,", key=lambda mark: (marks[mark], mark == usual))


class Numbers:
    """Reads the numbers of one file, each distinct cell once. A ValueError quotes a cell that is none."""

    def __init__(self, mark: str) -> None:
        self._mark = mark
        self.count = cache(self._count)
        self.cents = cache(self._cents)
        self.fraction = cache(lambda cell: float(self._number(cell)))

    def _count(self, cell: str) -> int:
        return round(self._number(cell, whole=True))

    def _cents(self, cell: str) -> Cents:
        return round(self._number(cell) * 100)

    def share(self, cell: str) -> float | None:
        """`< 10%` could be anything down to nothing."""
        if is_blank(cell) or cell.startswith("<"):
            return None
        value = self.fraction(cell)
        return value / 100 if "%" in cell or value > 1 else value

    def multiple(self, cell: str) -> float | None:
        """`800%`, which a workbook holds as 8."""
        if not any(map(str.isdigit, cell)):
            return None
        return self.fraction(cell) / (100 if "%" in cell else 1) or None

    def _number(self, cell: str, *, whole: bool = False) -> Decimal:
        # Google writes `--` for nothing. An empty cell has lost its number.
        if cell.strip() and is_blank(cell):
            return Decimal(0)
        digits = found[1] if (found := _AMID_WORDS.fullmatch(cell.strip())) else ""
        number = parse_number(digits, whole=whole or self._mark not in digits)
        if number is None and digits.count(self._mark) == 1:
            # Three decimals, which only the file's mark tells from thousands. A fourth removes the doubt.
            number = parse_number(f"{digits}0")
        if number is None or number > LARGEST_AMOUNT:
            raise ValueError(f"{quoted(cell.strip())} is not a number")
        return number


def read_keyword(text: str, match: str) -> tuple[str, Match | None]:
    """A keyword without its `"..."` or `[...]`, and its match type if either cell tells it."""
    text, marked = without_match_marks(text)
    return text, _match_type(match) or marked


@lru_cache
def _match_type(cell: str) -> Match | None:
    return _meaning(cell, words.MATCHES)


def read_settings(cells: Mapping[str, str], level: Level, numbers: Numbers) -> ReportedSettings:
    """From those of the `SETTING_FIELDS` that the file has."""
    filled = {field: clean(cell) for field, cell in cells.items() if not is_blank(cell)}

    def amount(field: str) -> Cents | None:
        has_number = any(map(str.isdigit, filled.get(field, "")))
        return (numbers.cents(filled[field]) or None) if has_number else None

    bid_field = {Level.KEYWORDS: "bid", Level.GROUPS: "group_bid"}.get(level, "")
    status = filled.get(OWN_STATUS.get(level, "")) or filled.get("serving")
    quality = re.match(r"\d\d?", filled.get("quality", ""))
    return ReportedSettings(
        status=(_meaning(status, words.STATUSES) or Status.ENABLED) if status else None,
        flags=frozenset(_flags(filled, level)),
        kind=_kind(filled),
        bidding=_bidding(filled["bidding"]) if "bidding" in filled else None,
        budget=amount("budget"),
        target_cpa=amount("target_cpa") if level is Level.CAMPAIGNS else None,
        target_roas=numbers.multiple(filled.get("target_roas", "")) if level is Level.CAMPAIGNS else None,
        lost_to_budget=numbers.share(filled.get("lost_to_budget", "")),
        bid=0 if bid_field in cells and bid_field not in filled else amount(bid_field),
        first_page_bid=amount("first_page_bid"),
        quality=int(quality[0]) if quality else None,
        final_url=filled.get("final_url", ""),
    )


def _bidding(cell: str) -> Bidding:
    return ManualCpc() if words.MANUAL_BIDDING.search(fold(cell)) else OtherBidding(cell)


def _kind(filled: Mapping[str, str]) -> Kind | None:
    if "kind" in filled:
        return _meaning(filled["kind"], words.KINDS) or Kind.OTHER
    # A search that Performance Max bought says so in place of a match type.
    return _meaning(filled.get("match", ""), words.KINDS)


def _flags(filled: Mapping[str, str], level: Level) -> Iterable[Flag]:
    said = ";".join(filled.get(field, "") for field in (OWN_STATUS.get(level, ""), "serving", "reasons"))
    for text, known in ((fold(said), words.REASONS), (fold(filled.get("listed", "")), words.LISTED)):
        yield from (flag for flag, pattern in known.items() if pattern.search(text))
    yield from (
        flag for field, flag in _PARENT_STATUS.items() if _meaning(filled.get(field, ""), words.STATUSES)
    )
    if level is Level.SEARCHES and _meaning(filled.get("match", ""), words.MATCHES) is Match.EXACT:
        yield Flag.MATCHED_EXACTLY
    # Only a shared budget has a name.
    if "budget_name" in filled or not words.DAILY.search(fold(filled.get("budget_type", "daily"))):
        yield Flag.FIXED_BUDGET


def _meaning(cell: str, known: Mapping[_Value, re.Pattern[str]]) -> _Value | None:
    text = fold(cell)
    return next((value for value, pattern in known.items() if pattern.search(text)), None)
