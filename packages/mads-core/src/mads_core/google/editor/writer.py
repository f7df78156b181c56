"""Rows as the bytes of an Editor file: UTF-16 LE with a byte order mark, tabs and line feeds."""

import io
import re
from collections.abc import Sequence
from functools import cache
from itertools import chain

from mads_core.google.account import Account
from mads_core.google.cells import as_text
from mads_core.google.editor.rows import Cells, account_rows
from mads_core.google.editor.words import PARENT_COLUMNS

_NEEDS_QUOTES = re.compile('[,"\t\r\n]')


def write_editor(account: Account, currency: str = "") -> bytes:
    """The whole account. `currency` matters only where Google bills it in whole units."""
    return write_rows([row.cells for row in account_rows(account, currency)])


def write_rows(rows: Sequence[Cells]) -> bytes:
    used = dict.fromkeys(chain(["Campaign"], chain.from_iterable(rows)))
    columns = dict.fromkeys([name for name in PARENT_COLUMNS if name in used]) | used
    place = {name: index for index, name in enumerate(columns)}
    # Most cells of a row are empty and the others repeat, which the csv module would not profit from.
    quoted = cache(_quoted)
    file = io.TextIOWrapper(io.BytesIO(), "utf-16-le", newline="")
    file.write("\ufeff" + "\t".join(columns) + "\n")
    for cells in rows:
        line = [""] * len(columns)
        for name, cell in cells.items():
            if cell:
                line[place[name]] = quoted(cell)
        file.write("\t".join(line) + "\n")
    return file.detach().getvalue()


def _quoted(cell: str) -> str:
    cell = as_text(cell)
    return '"' + cell.replace('"', '""') + '"' if _NEEDS_QUOTES.search(cell) else cell
