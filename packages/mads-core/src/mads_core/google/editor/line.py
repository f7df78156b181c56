"""One row of an Editor file, and the values that its cells spell."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TypeVar
from unicodedata import normalize as composed

from mads_core.errors import InputError
from mads_core.google.editor.words import ERASED
from mads_core.google.entity import Status
from mads_core.support.money import Cents, to_cents
from mads_core.support.numbers import parse_number
from mads_core.support.tables import header_key
from mads_core.support.text import normalize, shorten

_Value = TypeVar("_Value")

_STATUSES = {
    **dict.fromkeys(("enabled", "active", "pending"), Status.ENABLED),
    **dict.fromkeys(("paused", "disabled", "ended", "draft"), Status.PAUSED),
    **dict.fromkeys(("removed", "deleted"), Status.REMOVED),
}
_NUMBERED = re.compile(r"(\D+)(\d{1,3})")
_TOO_MUCH = 10**12
# For the names that the code asks for, row after row.
_key = cache(header_key)


class Header:
    """The columns of a file. An `#Original` column holds a name as it was before an edit, and is ignored."""

    def __init__(self, columns: Sequence[str]) -> None:
        self.columns = tuple(columns)
        self.keys = [header_key(column) for column in columns]
        self._lists: dict[str, list[str]] = {}
        numbered = filter(None, map(_NUMBERED.fullmatch, set(self.keys)))
        for found in sorted(numbered, key=lambda found: int(found[2])):
            self._lists.setdefault(found[1], []).append(found[0])

    def has(self, *columns: str) -> bool:
        """Whether the file has any of these."""
        return any(_key(column) in self.keys for column in columns)

    def numbered(self, stem: str) -> Sequence[str]:
        """`Headline 1`, `Headline 2`..., as many as the file has."""
        return self._lists.get(_key(stem), ())

    def line(self, number: int, cells: Sequence[str]) -> "Line":
        pairs = zip(self.keys, cells, strict=False)
        filled = {
            key: composed("NFC", text)
            for key, cell in pairs
            if cell and (text := cell.strip()) and text != ERASED
        }
        return Line(number, filled, self)


@dataclass(frozen=True, slots=True)
class Line:
    """`number` is the row as a spreadsheet shows it. `cells` holds only the filled ones."""

    number: int
    cells: Mapping[str, str]
    header: Header

    def text(self, column: str) -> str:
        return self.cells.get(_key(column), "")

    def has(self, *columns: str) -> bool:
        """Whether any of these is filled."""
        return any(map(self.text, columns))

    def says(self, column: str, word: str) -> bool:
        return normalize(self.text(column)) == word.lower()

    def texts(self, stem: str) -> tuple[str, ...]:
        return tuple(filter(None, map(self.cells.get, self.header.numbered(stem))))

    def items(self, column: str) -> tuple[str, ...]:
        return tuple(filter(None, map(str.strip, self.text(column).split(";"))))

    def lines(self, column: str) -> tuple[str, ...]:
        return tuple(filter(None, map(str.strip, self.text(column).splitlines())))

    def choice(self, column: str, words: Mapping[_Value, str]) -> _Value | None:
        return next((value for value, word in words.items() if self.says(column, word)), None)

    def status(self, column: str = "Status") -> Status:
        if status := _STATUSES.get(self.text(column).lower() or "enabled"):
            return status
        raise self.refusal(column, "write Enabled, Paused or Removed")

    def money(self, column: str) -> Cents | None:
        """None when the cell is empty or zero, which is how Editor writes "not set"."""
        return self.amount(column) or None

    def amount(self, column: str) -> Cents | None:
        """Editor writes `1500.00`. A spreadsheet may save that as `1500`, `1500,00` or `1.500,00`."""
        text = self.text(column)
        if not text.strip("-"):
            return None
        number = parse_number(text)
        if number is None or number >= _TOO_MUCH or number != round(number, 2):
            raise self.refusal(column, "write an amount with two decimals and no currency, like 1500.00")
        return to_cents(number)

    def refusal(self, column: str, advice: str) -> InputError:
        return InputError(f"row {self.number}: cannot read {column} {shorten(self.text(column))!r}; {advice}")
