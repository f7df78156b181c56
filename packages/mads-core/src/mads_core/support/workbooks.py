"""The rows of a spreadsheet's own file."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from functools import cache
from xml.parsers import expat

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from mads_core.errors import InputError
from mads_core.support.reading import MEGABYTE

# calamine holds every cell from the first to the farthest, and a copy of a shared text for each use.
# It cannot be given a limit, and ends the process when memory runs out, so a sheet is measured first.
MOST_CELLS = 5_000_000
LARGEST_UNPACKED = 200 * MEGABYTE
# A row is then copied whole, at up to four bytes for each character.
LARGEST_ROW = 2 * MEGABYTE

_SHARED_TEXT_START = re.compile(rb"<(?:\w+:)?si\b")
_SHEET_START = re.compile(rb"<(?:[^\s<>:]+:)?sheetData\b")
_UNREADABLE = (CalamineError, zipfile.BadZipFile, zlib.error, expat.ExpatError, OSError, EOFError)


class _TooLargeError(Exception):
    """Says why, and what to do."""


def sheet_rows(content: bytes, name: str) -> Iterator[list[str]]:
    """The first visible sheet that holds anything."""
    try:
        _measure(content)
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as workbook:
            visible = (
                tab.name for tab in workbook.sheets_metadata if tab.visible == SheetVisibleEnum.Visible
            )
            sheets = (workbook.get_sheet_by_name(tab, load_merged_cells=False) for tab in visible)
            sheet = next((sheet for sheet in sheets if sheet.height), None)
    except _TooLargeError as excess:
        raise InputError(f"{name}: {excess}, or save the sheet as CSV UTF-8") from None
    except (*_UNREADABLE, RuntimeError, LookupError, ValueError) as error:
        raise InputError(
            f"{name}: not a workbook that mads can open; save it again as .xlsx or CSV UTF-8"
        ) from error
    for values in sheet.iter_rows() if sheet else ():
        yield [value if isinstance(value, str) else _cell_text(value) for value in values]


def _measure(content: bytes) -> None:
    """Only an .xlsx can be measured, so any other workbook is unreadable."""
    if not content.startswith(b"PK"):
        raise ValueError("an .xls")
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = [each for each in archive.infolist() if "/media/" not in each.filename]
        _limit_size(sum(each.file_size for each in parts))
        sizes = []
        for part in parts:
            if part.filename.lower().endswith("sharedstrings.xml"):
                sizes = list(map(len, _SHARED_TEXT_START.split(archive.read(part))[1:]))
        sheets = [_Sheet(xml, sizes) for xml in map(archive.read, parts) if _SHEET_START.search(xml)]
    if not sheets:
        raise ValueError("no sheet of an .xlsx")


def _limit_size(size: int) -> None:
    if size > LARGEST_UNPACKED:
        raise _TooLargeError(
            f"holds more than {LARGEST_UNPACKED // MEGABYTE} MB once unpacked; remove what is not needed"
        )


class _Sheet:
    """Follows a sheet's cells, since its stated size may be false. One without an address is the next."""

    def __init__(self, xml: bytes, shared_sizes: list[int]) -> None:
        self._shared_sizes = shared_sizes
        self._size = self._row_size = 0
        self._row = self._column = self._height = self._width = self._values = 0
        self._is_shared = False
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.CharacterDataHandler = self._start, self._text
        parser.Parse(xml, True)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        match tag.rpartition(":")[2]:
            case "c":
                self._is_shared = attributes.get("t") == "s"
                self._column += 1
                if address := attributes.get("r"):
                    letters = address.rstrip("0123456789")
                    self._column, self._row = _column_number(letters), int(address[len(letters) :])
            case "v" | "is":
                self._add_value()
            case "row":
                self._row, self._column = int(attributes.get("r", self._row + 1)), 0
                self._row_size = 0

    def _text(self, text: str) -> None:
        size = len(text)
        if self._is_shared and text.strip().isdecimal() and int(text) < len(self._shared_sizes):
            size = self._shared_sizes[int(text)]
        self._size += size
        self._row_size += size
        _limit_size(self._size)
        if self._row_size > LARGEST_ROW:
            raise _TooLargeError(
                f"row {self._row:,} holds more than {LARGEST_ROW // MEGABYTE} MB of text; shorten it"
            )

    def _add_value(self) -> None:
        self._values += 1
        self._width, self._height = max(self._width, self._column), max(self._height, self._row)
        if max(self._values, self._width * self._height) > MOST_CELLS:
            raise _TooLargeError(
                f"its cells reach to column {self._width:,} and row {self._height:,}, more than the "
                f"{MOST_CELLS:,} cells that mads reads; delete the columns and rows beyond your table"
            )


@cache
def _column_number(letters: str) -> int:
    if not re.fullmatch("[A-Za-z]{1,3}", letters):
        raise ValueError("no address of a cell")
    return sum((ord(each) - ord("A") + 1) * 26**place for place, each in enumerate(letters.upper()[::-1]))


def _cell_text(value: object) -> str:
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    return f"{value:.15g}" if isinstance(value, float) else str(value)
