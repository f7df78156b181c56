"""Reading an Editor export, or our own file after Editor or a spreadsheet has saved it again."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass, field
from pathlib import Path

from mads_core.errors import InputError
from mads_core.google.account import Account, Campaign, Group, Keyword
from mads_core.google.editor.assembly import Assembly, Disapproval
from mads_core.google.editor.line import Header, Line
from mads_core.support.reading import read_bytes
from mads_core.support.tables import LARGEST_TABLE, Row, find_header, parse_rows
from mads_core.support.text import few

_MOST_PROBLEMS = 20
_MOST_COLUMNS = 1000
_MOST_ACCOUNTS = 1000
HOW_TO_EXPORT = "in Google Ads Editor choose Account, Export, Export whole account"


@dataclass(frozen=True, slots=True)
class EditorExport:
    """An export may be of one view only. What it does not show is unknown, not missing from the account.

    `name` tells the accounts of one file apart. `only_named` holds the names of each campaign and group
    that the file adds to without defining it.
    """

    account: Account
    unmodelled_rows: int = 0
    shows_settings: bool = True
    shows_keywords: bool = True
    shows_ads: bool = True
    shows_locations: bool = True
    columns: tuple[str, ...] = ()
    filled_columns: tuple[str, ...] = ()
    # The campaigns and groups that only their contents name, each with the first such row.
    without_own_row: Mapping[str, int] = field(default_factory=dict)
    rows_without_status: Set[int] = frozenset()
    name: str = ""
    only_named: frozenset[tuple[str, ...]] = frozenset()
    unseen_lists: tuple[str, ...] = ()
    unused_negatives: tuple[Keyword, ...] = ()
    approved_rows: frozenset[int] = frozenset()
    disapprovals: tuple[Disapproval, ...] = ()

    @property
    def is_whole(self) -> bool:
        return self.shows_settings and self.shows_keywords and self.shows_ads

    def defines(self, *owners: Campaign | Group) -> bool:
        """Whether what this campaign, or this campaign's group, lacks in the file is really missing."""
        return tuple(each.name for each in owners) not in self.only_named


def read_editor(path: str | Path, language: str | None = None) -> EditorExport:
    path = Path(path)
    return parse_editor(read_bytes(path, LARGEST_TABLE), path, language)


def parse_editor(content: bytes, path: Path, language: str | None = None) -> EditorExport:
    """`language` tells the code page of a file that a spreadsheet saved as other than Unicode."""
    export, *others = parse_accounts(content, path, language)
    if others:
        names = few([each.name for each in (export, *others)])
        raise InputError(f"{path.name}: holds several accounts ({names}); export only one of them")
    if not export.account.campaigns:
        raise _holds_nothing(path)
    return export


def parse_accounts(content: bytes, path: Path, language: str | None = None) -> list[EditorExport]:
    """Each account in a file, which may hold no more than assets or negatives."""
    rows = parse_rows(content, path.name, language=language)
    header = _header(rows, path)
    assemblies: defaultdict[str, Assembly] = defaultdict(Assembly)
    known_as: dict[str, str] = {}
    name, problems = "", []
    for number, cells in rows:
        line = header.line(number, cells)
        # A row that someone added names no account, and belongs to that of its neighbours.
        name = _account_of(line, known_as) or name
        if name and "" in assemblies:
            assemblies[name] = assemblies.pop("")
        if len(assemblies) > _MOST_ACCOUNTS:
            raise InputError(f"{path.name}: holds over {_MOST_ACCOUNTS:,} accounts; export fewer")
        try:
            assemblies[name].add(line)
        except InputError as problem:
            problems.append(f"{path.name}: {problem}")
            if len(problems) == _MOST_PROBLEMS:
                break
    if problems:
        raise InputError(*problems)
    exports = [_export(name, assembly, header) for name, assembly in assemblies.items()]
    if not any(each.account != Account() or each.unused_negatives for each in exports):
        raise _holds_nothing(path)
    return exports


def _account_of(line: Line, known_as: dict[str, str]) -> str:
    """The ID decides, since rows may leave out the name, and accounts may share one. `known_as` grows."""
    title, number = line.text("Account") or line.text("Account name"), line.text("Customer ID")
    if not number:
        return title
    if (digits := number.replace("-", "")) not in known_as:
        known_as[digits] = title if title and title not in known_as.values() else number
    return known_as[digits]


def _holds_nothing(path: Path) -> InputError:
    return InputError(f"{path.name}: holds no campaign; {HOW_TO_EXPORT}")


def _export(name: str, assembly: Assembly, header: Header) -> EditorExport:
    shows_keywords, shows_ads = header.has("Keyword"), header.has("Ad type", "Headline 1")
    # Editor leaves out the columns that no row needs, so a whole account with no location has none.
    is_whole = assembly.has_settings and shows_keywords and shows_ads
    return EditorExport(
        assembly.account(),
        assembly.unmodelled_rows,
        shows_settings=assembly.has_settings,
        shows_keywords=shows_keywords,
        shows_ads=shows_ads,
        shows_locations=is_whole or (assembly.has_settings and header.has("Location")),
        columns=header.columns,
        filled_columns=tuple(
            name for name, key in zip(header.columns, header.keys, strict=True) if key in assembly.filled
        ),
        without_own_row=assembly.without_own_row,
        rows_without_status=assembly.rows_without_status,
        name=name,
        only_named=assembly.only_named,
        unseen_lists=assembly.unseen_lists,
        unused_negatives=assembly.unused_negatives,
        approved_rows=frozenset(assembly.approved_rows),
        disapprovals=tuple(assembly.disapprovals),
    )


def _header(rows: Iterator[Row], path: Path) -> Header:
    found = find_header(rows, lambda keys: "campaign" in keys and sum(map(bool, keys)) > 1)
    header = Header(found[1] if found else ())
    if not found:
        fault = "has no Campaign column"
    elif len(header.keys) > _MOST_COLUMNS:
        fault = f"has over {_MOST_COLUMNS:,} columns"
    elif header.has("Row Type", "Action"):
        fault = "is a file for the web bulk upload"
    elif header.has("Keyword") and not header.has("Criterion Type"):
        fault = "has keywords but no Criterion Type column"
    elif header.has("Search term"):
        fault = "is a search terms report"
    else:
        return header
    raise InputError(f"{path.name}: not an Editor export, since it {fault}; {HOW_TO_EXPORT}")
