"""Reading a Keyword Planner download."""

import re
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from mads_core.errors import InputError
from mads_core.input import limits
from mads_core.input.model import KeywordStat
from mads_core.support.money import WHOLE_UNIT_CURRENCIES, Cents, smallest_unit
from mads_core.support.numbers import parse_number
from mads_core.support.tables import find_header, header_key, pick_cells, read_rows
from mads_core.support.text import clean, counted, normalize

# Google leaves most headers in English, and translates a few more each year. These match a `header_key`.
# The word that tells the two bids apart comes near the end: "top of page" may itself read "superior".
_BID = "(?:bid|lance|puja|oferta|enchere|gebot|offerta|bod).*(?:{}).{{0,9}}$"
_HEADERS = {
    "keyword": "^(?:keywords?(?:byrelevance)?|palavraschave|palavrachave|palabras?claves?|mots?cles?"
    "|parol[ae]chiave|zoekwoord(?:en)?|キーワード)$",
    "currency": "^(?:currency(?:code)?|moeda|moneda|devise|wahrung|valuta|通貨)$",
    "searches": "monthlysearches|minsearchvolume|pesquisasmensais|busquedasmensuales|recherchesmensuelles"
    "|suchanfragenpromonat|ricerchemensili|maandelijksezoek|月間平均検索",
    "low_bid": _BID.format("low|menor|inferior|baix|bajo|basse|unter|minim|laag|lage") + "|低額帯",
    "high_bid": _BID.format("high|maior|superior|alt[oa]|haute|ober|massim|hoog|hoge") + "|高額帯",
}
_VOLUME = re.compile(
    r"(?P<number>\d[\d.,'’ ]*?(?:e\+?\d+)?) ?(?P<scale>k|mil|m)?(?: ?[-–—] ?\d.*)?", re.IGNORECASE
)
_SCALES = {"": 1, "k": 1000, "mil": 1000, "m": 1_000_000}


def read_planner(path: Path, currency: str, language: str) -> tuple[tuple[KeywordStat, ...], tuple[str, ...]]:
    """The rows, and notes on what could not be used. Only bids in `currency` are kept."""
    rows = read_rows(path, language=language)
    found = find_header(rows, lambda keys: {"keyword", "searches"} <= _columns(keys).keys())
    if found is None:
        raise InputError(
            f"{path.name}: no row has the headers Keyword and Avg. monthly searches; "
            "download keyword ideas or historical metrics from Keyword Planner"
        )
    columns = _columns([header_key(cell) for cell in found[1]])
    stats: dict[str, KeywordStat] = {}
    other_currencies: set[str] = set()
    unreadable: list[int] = []
    for number, row in rows:
        cells = defaultdict(str, pick_cells(row, columns))
        keyword = normalize(clean(cells["keyword"]))
        is_total = not keyword or (keyword == "total" and not cells["currency"])
        if is_total or keyword in stats or row == found[1]:
            continue
        if len(stats) == limits.PLANNER_ROWS:
            raise InputError(
                f"{path.name}: more than {limits.PLANNER_ROWS:,} keywords; keep those that matter"
            )
        if cells["currency"].upper() != currency and (cells["low_bid"] or cells["high_bid"]):
            other_currencies.add(clean(cells["currency"]).upper()[:3] or "an unnamed currency")
            cells["low_bid"] = cells["high_bid"] = ""
        stats[keyword] = _stat(keyword, cells, currency)
        if _lost_a_figure(stats[keyword], cells):
            unreadable.append(number)
    notes = []
    if other_currencies:
        notes.append(
            f"{path.name}: the bids are in {', '.join(sorted(other_currencies))} and the budget is in "
            f"{currency}, so the bids are not used. The search volumes are."
        )
    if unreadable:
        notes.append(
            f"{path.name}: figures that are unclear are not used in {counted(len(unreadable), 'row')}, "
            f"first in row {unreadable[0]}."
        )
    if not stats:
        notes.append(f"{path.name} lists no keywords.")
    return tuple(stats.values()), tuple(notes)


def _columns(keys: list[str]) -> dict[str, int]:
    return {
        field: index
        for field, pattern in _HEADERS.items()
        for index, key in reversed(list(enumerate(keys)))
        if re.search(pattern, key[:100])
    }


def _stat(keyword: str, cells: Mapping[str, str], currency: str) -> KeywordStat:
    low, high = (_bid(cells[field], currency) for field in ("low_bid", "high_bid"))
    return KeywordStat(keyword, _volume(cells["searches"]), low, high)


def _lost_a_figure(stat: KeywordStat, cells: Mapping[str, str]) -> bool:
    figures = {"searches": stat.monthly_searches, "low_bid": stat.low_bid, "high_bid": stat.high_bid}
    return any(figure is None and re.search("[1-9]", cells[field]) for field, figure in figures.items())


def _volume(text: str) -> int | None:
    """A range such as `1K – 10K` counts as its lower end."""
    parts = _VOLUME.fullmatch(clean(text[:50]))
    number = parse_number(parts["number"], whole=True) if parts else None
    return None if parts is None or number is None else int(number * _SCALES[(parts["scale"] or "").lower()])


def _bid(text: str, currency: str) -> Cents | None:
    amount = parse_number(
        text.strip("R$€£¥₹ \xa0").replace(currency, ""), whole=currency in WHOLE_UNIT_CURRENCIES
    )
    step = smallest_unit(currency)
    return (round(amount * 100 / step) * step or None) if amount else None
