"""The one table reader: CSV, TSV and spreadsheets, as people and Google's tools save them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import chain, count, islice
from pathlib import Path

from mads_core.errors import InputError
from mads_core.support.reading import MEGABYTE, decode, read_bytes
from mads_core.support.text import fold

Row = tuple[int, list[str]]

LARGEST_TABLE = 500 * MEGABYTE
MOST_TITLE_ROWS = 30

_SPREADSHEET_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_DELIMITERS = "\t;,"
_SAMPLE_CHARACTERS = 200_000
_SAMPLE_LINES = 200
_BLOCK_CHARACTERS = 65_536
# Text seldom holds a web address between separators, but the row of a product always does.
_CELL_WITH_A_LINK = r"{0}https?://[^\s{0}]++(?:{0}|$)|^https?://[^\s{0}]++{0}\S"
_LINE_END = re.compile(r"\r\n?|\n")
_DELIMITER_HINT = re.compile(r'"?sep=([\t;,|])"?[\t;,]*(?:\r\n?|\n)', re.IGNORECASE)
_QUOTED_CELL = re.compile(r'(?:^|(?<=[\t;,])) ?"(?:[^"]++|"")*+(?:"(?= ?[\t;,\r\n])|"?\Z)', re.MULTILINE)
_NOT_A_WORD = re.compile(r"[\W_]+")


def read_rows(path: Path, *, language: str | None = None) -> Iterator[Row]:
    """The rows that hold anything, each with the number that a spreadsheet shows for it.

    Cells are not trimmed and rows may differ in length. `language` picks the Windows code page for a
    file that is not Unicode. A workbook's numbers come with a dot for decimals, whatever its language.
    """
    return parse_rows(read_bytes(path, LARGEST_TABLE), path.name, language=language)


def parse_rows(content: bytes, name: str, *, language: str | None = None) -> Iterator[Row]:
    """`read_rows` for a file that is already in memory."""
    if content.startswith(_SPREADSHEET_SIGNATURES):
        from mads_core.support.workbooks import sheet_rows

        rows = sheet_rows(content, name)
    else:
        rows = _text_rows(decode(content, name, language, _row_after), name)
    return (row for row in enumerate(rows, 1) if any(map(str.strip, row[1])))


def header_key(cell: str) -> str:
    """A column's name without case, accents, spaces or punctuation: `Max. CPC` gives `maxcpc`."""
    return _NOT_A_WORD.sub("", fold(cell))


def find_header(rows: Iterator[Row], is_header: Callable[[list[str]], object]) -> Row | None:
    """Read past title rows to the first whose `header_key`s satisfy `is_header`; `rows` goes on below it."""
    for number, cells in islice(rows, MOST_TITLE_ROWS + 1):
        if is_header([header_key(cell) for cell in cells]):
            return number, cells
    return None


def find_columns(header: Sequence[str], names: Mapping[str, Collection[str]]) -> dict[str, int]:
    """Where each field stands, given its names in order of preference. Absent fields are left out."""
    positions = {header_key(cell): index for index, cell in reversed(list(enumerate(header)))}
    found = {
        field: [key for key in map(header_key, known) if key in positions] for field, known in names.items()
    }
    return {field: positions[keys[0]] for field, keys in found.items() if keys}


def pick_cells(cells: Sequence[str], columns: Mapping[str, int]) -> dict[str, str]:
    """The trimmed cell of each field; empty where the row ends before it."""
    width = len(cells)
    return {field: cells[index].strip() if index < width else "" for field, index in columns.items()}


def _row_after(start: str) -> str:
    hint = _DELIMITER_HINT.match(start)
    unquoted = _QUOTED_CELL.sub("", start[hint.end() if hint else 0 :])
    return f"row {len(_LINE_END.findall(unquoted)) + 1}"


def _text_rows(text: str, name: str) -> Iterator[list[str]]:
    hint = _DELIMITER_HINT.match(text)
    delimiter = hint[1] if hint else _likely_delimiter(text[:_SAMPLE_CHARACTERS])
    if delimiter != "\t" and '\\"' in text:
        # PHP, and so WooCommerce, does not double a quote that follows a backslash.
        text = max(text, text.replace('\\"', '""'), key=lambda each: _even_rows(each, delimiter))
    lines_of_row: list[str] = []
    lines = _lines(text, hint.end() if hint else 0, lines_of_row.append)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=delimiter != "\t", strict=True)
    holds_a_link = re.compile(_CELL_WITH_A_LINK.format(re.escape(delimiter)), re.MULTILINE).search
    for number in count(1):
        lines_of_row.clear()
        try:
            rows = [next(reader)]
        except StopIteration:
            return
        except csv.Error:
            with _cells_of_any_size():
                try:
                    rows = [next(csv.reader(chain(tuple(lines_of_row), lines), reader.dialect))]
                except csv.Error:
                    rows = _around_a_stray_quote(lines_of_row, delimiter, f"{name} row {number}")
        if len(rows) < len(lines_of_row) and any("\n" in cell and holds_a_link(cell) for cell in rows[0]):
            # Two stray quotes have paired up around whole rows.
            rows = _around_a_stray_quote(lines_of_row, delimiter, f"{name} row {number}")
        yield from rows


def _even_rows(text: str, delimiter: str) -> int:
    """How many rows have the commonest width, up to the first that is badly quoted."""
    widths: Counter[int] = Counter()
    with _cells_of_any_size(), suppress(csv.Error):
        for row in csv.reader(_lines(text, 0, lambda line: None), delimiter=delimiter, strict=True):
            widths[len(row)] += 1
    return max(widths.values(), default=0)


@contextmanager
def _cells_of_any_size() -> Iterator[None]:
    """Shops put whole pictures in a description. The csv module has one limit for the whole process."""
    usual = csv.field_size_limit(LARGEST_TABLE)
    try:
        yield
    finally:
        csv.field_size_limit(usual)


def _lines(text: str, start: int, remember: Callable[[str], None]) -> Iterator[str]:
    """A block at a time, since a StringIO takes four bytes for each character."""
    while start < len(text):
        end = text.find("\n", start + _BLOCK_CHARACTERS) + 1 or len(text)
        for line in io.StringIO(text[start:end], newline=None):
            remember(line)
            yield line
        start = end


def _around_a_stray_quote(lines: list[str], delimiter: str, where: str) -> list[list[str]]:
    """Feeds separated by tabs do not quote at all, so there a quote is text. Elsewhere it must close."""
    if delimiter == "\t":
        return [line.rstrip("\n").split("\t") for line in lines]
    # An open quote swallows the line after it.
    rows = list(csv.reader([*lines, "\n"], delimiter=delimiter, skipinitialspace=True))
    if len(lines) > 1 or rows[-1]:
        raise InputError(
            f'{where}: a cell opens with a quote (") that never closes in its row; close or remove it'
        )
    return rows[:1]


def _likely_delimiter(sample: str) -> str:
    """The delimiter that splits the most lines, and splits them most evenly."""
    lines = [line for line in _QUOTED_CELL.sub("", sample).splitlines() if line.strip(" ")][:_SAMPLE_LINES]

    def evidence(delimiter: str) -> int:
        widths = Counter(line.count(delimiter) for line in lines if delimiter in line)
        return widths.total() + max(widths.values(), default=0)

    best = max(_DELIMITERS, key=evidence)
    return best if evidence(best) else ","
