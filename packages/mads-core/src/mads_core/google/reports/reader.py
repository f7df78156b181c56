"""One report file, told by its columns."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from itertools import chain, islice
from operator import itemgetter
from pathlib import Path

from mads_core.errors import InputError
from mads_core.google.reports import cells as values
from mads_core.google.reports import vocabulary as words
from mads_core.google.reports.periods import read_period
from mads_core.google.statistics import Key, Level, Metrics, Report, ReportedSettings, ReportLine, joined
from mads_core.support.tables import MOST_TITLE_ROWS, Row, find_columns, pick_cells, read_rows
from mads_core.support.text import clean, normalize, printable

WORKBOOKS = (".xlsx", ".xls")

_SAMPLE_ROWS = 300
# Most searches have one of a few small results, which are then read once and shared.
_MOST_RESULTS_SHARED = 65_536
# Each kind of report may also have the columns of those below it.
_SUBJECTS = {
    Level.SEARCHES: "search",
    Level.KEYWORDS: "keyword",
    Level.PRODUCTS: "product",
    Level.PAGES: "page",
    Level.GROUPS: "group",
    Level.CAMPAIGNS: "campaign",
}
_METRICS = ("impressions", "clicks", "cost", "conversions", "value")
_CONTEXT = ("currency", "account", "campaign", "group", "keyword", "match", "product", "title", "page")
# What a total row leaves empty.
_NAMING = (*_SUBJECTS.values(), "match", *values.OWN_STATUS.values())
_CURRENCY = re.compile("[A-Z]{3}")


class UnusableError(InputError):
    """`lost` are the levels of which the file may hold results."""

    def __init__(self, problem: str, *lost: Level) -> None:
        super().__init__(problem)
        self.lost = lost


def read_report(path: Path) -> Report:
    """An `InputError` says why the file is of no use."""
    rows = read_rows(path)
    top = list(islice(rows, _SAMPLE_ROWS))
    start = _header_index(path.name, top)
    titles, (_, header), sample = top[:start], top[start], top[start + 1 :]
    names = list(map(words.without_articles, header))
    columns = find_columns(names, words.COLUMNS)
    if "interactions" in columns:
        columns.setdefault("clicks", columns["interactions"])
    level = _level(path.name, columns)
    language = max(words.LANGUAGES, key=lambda each: len(find_columns(names, words.COLUMNS_IN[each])))
    amounts = (pick_cells(cells, columns).get(field, "") for _, cells in sample for field in _METRICS[2:])
    mark = values.decimal_mark(amounts, "." if language == "en" or path.suffix.lower() in WORKBOOKS else ",")
    period = read_period(" ".join(cells) for _, cells in titles)
    body = _Body(path.name, header, columns, level, values.Numbers(mark))
    lines = body.read(chain(sample, rows))
    if not lines:
        raise UnusableError(f"{path.name}: has no rows; download it again for dates on which ads ran")
    # Each segment has totals of its own.
    total = None if "segment" in columns else max(body.totals, key=lambda each: each.cost, default=None)
    return Report(
        printable(path.name), level, language, period, body.currency(), frozenset(columns), lines, total
    )


def _header_index(name: str, top: Sequence[Row]) -> int:
    subjects = {field: words.COLUMNS[field] for field in _SUBJECTS.values()}
    widths = [sum(bool(cell.strip()) for cell in cells) for _, cells in top[: MOST_TITLE_ROWS + 1]]
    for index, width in enumerate(widths):
        if width > 2 and find_columns(list(map(words.without_articles, top[index][1])), subjects):
            return index
    # In any language, Google puts a title and the dates above the header. A failed download is empty.
    may_be_one = not widths or (widths[:2] == [1, 1] and max(widths) > 2)
    # Results hold counts. Auction insights and their like hold only shares.
    numbers = [cell for _, cells in top[3:] for cell in cells[1:] if any(map(str.isdigit, cell))]
    may_be_one = may_be_one and not (numbers and all("%" in each for each in numbers))
    raise UnusableError(
        f"{name}: has no Search term, Keyword, Ad group or Campaign column in English, Portuguese, "
        "German, Spanish or French; download a report in one of these languages",
        *(Level if may_be_one else ()),
    )


def _level(name: str, columns: dict[str, int]) -> Level:
    level = next(level for level, field in _SUBJECTS.items() if field in columns)
    if "listed" in columns and level is not Level.SEARCHES:
        # Its rows are searches, which would pass for all that their keywords bought.
        raise UnusableError(
            f"{name}: has no Search term column; add it and download the report again", Level.SEARCHES
        )
    # Reports on ads, places or audiences name campaigns too, but lead with a subject of their own.
    is_own = "match" not in columns and (0 in columns.values() or values.OWN_STATUS.get(level) in columns)
    is_foreign = "foreign" in columns or (level in (Level.GROUPS, Level.CAMPAIGNS) and not is_own)
    if is_foreign and level is not Level.SEARCHES:
        kinds = "search terms, keywords, ad group, campaign, product or landing page"
        raise UnusableError(f"{name}: not a {kinds} report; leave it out")
    if lacking := [words.COLUMNS[field][0] for field in ("clicks", "cost") if field not in columns]:
        shows_results = not columns.keys().isdisjoint(_METRICS)
        raise UnusableError(
            f"{name}: has no {' or '.join(lacking)} column; add it and download the report again",
            *([level] if shows_results else []),
        )
    return level


class _Body:
    """The rows below a header. Most cells repeat, so each distinct set of them is read and kept once."""

    def __init__(
        self, name: str, header: Sequence[str], columns: dict[str, int], level: Level, numbers: values.Numbers
    ) -> None:
        self._name, self._level, self._numbers, self._columns = name, level, numbers, columns
        self._header = pick_cells(header, columns)
        self._width = 1 + max(columns.values())
        self._numbers_end = 1 + max(columns.get(field, 0) for field in _METRICS)
        self._subject, self._is_of_searches = columns[_SUBJECTS[level]], level is Level.SEARCHES
        self._setting_fields = [field for field in values.SETTING_FIELDS if field in columns]
        # Each row gets two last cells, "0" and "", which stand for the columns that the file lacks.
        self._number_cells = itemgetter(*(columns.get(field, -2) for field in _METRICS))
        self._context_cells = itemgetter(
            *(columns.get(field, -1) for field in (*_CONTEXT, *self._setting_fields))
        )
        self._context, self._settings = cache(self._read_context), cache(self._read_settings)
        self._metrics = lru_cache(_MOST_RESULTS_SHARED)(self._results)
        self._spellings = cache(lambda cell: (name := values.read_name(cell), normalize(name)))
        self._owners: set[tuple[str, str]] = set()
        self.totals: list[Metrics] = []

    def read(self, rows: Iterable[Row]) -> dict[Key, ReportLine]:
        lines: dict[Key, ReportLine] = {}
        # A second header starts another report, pasted below. What it repeats is not counted again.
        pasted_above: dict[Key, ReportLine] = {}
        heading, ending = self._header[_SUBJECTS[self._level]], ["0", ""]
        for number, cells in rows:
            width = len(cells)
            row = cells + ending if width >= self._width else cells + [""] * (self._width - width) + ending
            subject = row[self._subject].strip()
            if subject == heading and pick_cells(row, self._columns) == self._header:
                pasted_above, lines = lines | pasted_above, {}
            elif self._is_data(subject, row):
                key, line = self._line(number, subject, row, width)
                if (first := lines.setdefault(key, line)) is not line:
                    lines[key] = joined(first, line)
            # Google's totals say of what. A bare one is a spreadsheet's sum, which may count those again.
            elif any(words.TOTAL.match(cell.strip()) and cell.partition(":")[2].strip() for cell in row):
                with suppress(ValueError):
                    self.totals.append(self._metrics(*self._number_cells(row)))
        return lines | pasted_above if pasted_above else lines

    def currency(self) -> str:
        currencies = {code for code, _ in self._owners if _CURRENCY.fullmatch(code)}
        if len(currencies) > 1 or len({account for _, account in self._owners if account}) > 1:
            raise UnusableError(
                f"{self._name}: holds several accounts or currencies; download the report of one account",
                self._level,
            )
        return min(currencies, default="")

    def _is_data(self, subject: str, cells: Sequence[str]) -> bool:
        if values.is_blank(subject):
            return False
        if words.TOTAL.match(subject):
            row = pick_cells(cells, self._columns)
            return sum(not values.is_blank(row.get(field, "")) for field in _NAMING) > 1
        # A note or a title fills one cell.
        return (
            bool(cells[self._columns["cost"]].strip()) or sum(bool(cell.strip()) for cell in cells[:-2]) > 1
        )

    def _line(self, number: int, subject: str, cells: Sequence[str], width: int) -> tuple[Key, ReportLine]:
        try:
            if width < self._numbers_end:
                raise ValueError("the row ends before its numbers do")
            metrics = self._metrics(*self._number_cells(cells))
            campaign, group, text, settings, key = self._context(self._context_cells(cells))
        except ValueError as problem:
            message = f"{self._name} row {number}: {problem}; download the report again"
            raise UnusableError(message, self._level) from None
        if not self._is_of_searches:
            return key, ReportLine(campaign, group, text, key[3], metrics, settings)
        search = normalize(subject if subject.isprintable() else clean(subject))
        line = ReportLine(campaign, group, search, None, metrics, settings, (text,) if text else ())
        return (key[0], key[1], search, None), line

    def _results(self, impressions: str, clicks: str, cost: str, conversions: str, value: str) -> Metrics:
        numbers = self._numbers
        return Metrics(
            # No verdict rests on impressions, so a lost count of them need not cost the whole file.
            numbers.count(impressions or clicks),
            numbers.count(clicks),
            numbers.cents(cost),
            numbers.fraction(conversions),
            numbers.cents(value),
        )

    def _read_context(self, cells: Sequence[str]) -> tuple[str, str, str, ReportedSettings, Key]:
        """All of a row but its search and its numbers: its campaign, group, text, settings and key."""
        currency, account, campaign, group, keyword, match_type, product, title, page = cells[: len(_CONTEXT)]
        self._owners.add((currency.strip().upper(), account.strip()))
        (campaign, campaign_key), (group, group_key) = self._spellings(campaign), self._spellings(group)
        text, match = values.read_keyword(values.read_name(keyword), match_type)
        text_key = normalize(text)
        if self._level is Level.PRODUCTS:
            product, text_key = self._spellings(product)
            text = values.read_name(title) or product
        elif self._level is Level.PAGES:
            text = text_key = values.read_name(page)
        settings = self._settings(cells[len(_CONTEXT) :])
        return campaign, group, text, settings, (campaign_key, group_key, text_key, match if text else None)

    def _read_settings(self, cells: Sequence[str]) -> ReportedSettings:
        return values.read_settings(
            dict(zip(self._setting_fields, cells, strict=True)), self._level, self._numbers
        )
