"""What the cells of Google's two file formats have in common."""

from collections.abc import Sequence
from functools import cache
from itertools import zip_longest

from mads_core.google.account import Match
from mads_core.google.limits import Texts

_MATCH_MARKS = {"[]": Match.EXACT, '""': Match.PHRASE}


def without_match_marks(cell: str) -> tuple[str, Match | None]:
    """A keyword, and its match type if it is written as `[exact]` or `"phrase"`."""
    match = _MATCH_MARKS.get(cell[:1] + cell[1:][-1:])
    return cell[1:-1].strip() if match else cell, match


def as_text(cell: str) -> str:
    """A leading space keeps a spreadsheet from evaluating the cell. Google trims it."""
    return f" {cell}" if cell.startswith(("=", "+", "-", "@")) else cell


@cache
def numbered(stem: str, limit: Texts) -> tuple[str, ...]:
    """The columns of a list of texts: `Headline 1`, `Headline 2`..."""
    return tuple(f"{stem} {number}" for number in range(1, limit.count.most + 1))


def spread(texts: Sequence[str], columns: Sequence[str]) -> dict[str, str]:
    """One text in each column, and the columns left over empty."""
    return dict(zip_longest(columns, texts[: len(columns)], fillvalue=""))
