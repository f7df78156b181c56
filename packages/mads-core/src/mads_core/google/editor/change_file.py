"""Changes as the Editor file that makes them, and the steps that no file can take.

Editor finds a thing by its name or its text. Where that changes, `#Original` columns give the old one, so
that the thing is edited and keeps its history. An import never deletes: what can be paused is paused.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from mads_core.google.account import Account, AdGroup, AssetGroup, Group
from mads_core.google.changes import Change, Create, Update, diff, one_by_one
from mads_core.google.editor import words
from mads_core.google.editor.by_hand import asset_steps
from mads_core.google.editor.rows import Cells, EditorRow, account_rows
from mads_core.google.editor.writer import write_rows
from mads_core.google.entity import Editable, Hold, Status
from mads_core.google.impact import must_pause_again
from mads_core.google.listings import Tree
from mads_core.google.walk import PAUSABLE, as_imported
from mads_core.support.money import format_cents
from mads_core.support.text import normalize

_NAME_COLUMNS = {
    "Campaign Status": "Campaign",
    "Ad Group Status": "Ad Group",
    "Asset Group Status": "Asset Group",
}
_SET_ON_A_KEYWORD = ("Max CPC", "Final URL")

_Rows = dict[tuple[str, ...], EditorRow]


@dataclass(frozen=True, slots=True)
class ChangeFile:
    """`content` is None when an import would change nothing. `steps` are what it leaves to a person."""

    content: bytes | None = None
    steps: tuple[str, ...] = ()


def change_file(before: Account, after: Account, currency: str = "") -> ChangeFile:
    """From an account that may be live to its next version. Both may be partial."""
    before, after = as_imported(before), as_imported(after)
    changes = diff(before, after)
    old, new = (_rows(_touched(each, changes), currency) for each in (before, after))
    # "All products" would undo how a group's products have been divided since, so only a new group gets it.
    known = {(each.id, group.id) for each in before.campaigns for group in each.ad_groups}
    old, new = (
        {key: row for key, row in rows.items() if row.part != "listings" or key[:2] not in known}
        for rows in (old, new)
    )
    rivals = _rivals(before, after)
    edits = [(row, _pause(row, new)) for key, row in old.items() if key not in new]
    edits += [
        (row, _edit(old[key], row)) if key in old else (row, _addition(row)) for key, row in new.items()
    ]
    rows = [cells for row, cells in edits if cells and not _concerns(row, rivals)]
    steps = [
        *(
            f'Before importing, rename or remove the campaign "{each.name}": a new one takes its name.'
            for each in before.campaigns
            if each.id in rivals
        ),
        *(
            f"Remove {_named(row, after)}."
            for key, row in old.items()
            if key not in new and row.part not in PAUSABLE and _has_parent_in(row, new)
        ),
        *asset_steps(before, after),
        *_picture_steps(changes),
        *_listing_steps(changes),
    ]
    return ChangeFile(write_rows(rows) if rows else None, tuple(steps))


def _touched(account: Account, changes: Sequence[Change]) -> Account:
    """A version changes a few of thousands of groups, and rows cost more than comparing."""
    paths = {tuple(owner.key for owner in change.node.owners) for change in changes}
    whole = {
        change.entity.key
        for change in changes
        if change.part == "campaigns" and not isinstance(change, Update)
    }
    campaigns = (
        replace(
            each, ad_groups=tuple(g for g in each.ad_groups if each.id in whole or (each.id, g.id) in paths)
        )
        for each in account.campaigns
    )
    return replace(account, campaigns=tuple(campaigns))


def _rows(account: Account, currency: str) -> _Rows:
    return {_key(row): row for row in account_rows(account, currency)}


def _key(row: EditorRow) -> tuple[str, ...]:
    return *row.node.address, normalize(row.detail)


def _rivals(before: Account, after: Account) -> set[str]:
    """The id of each old campaign whose name a new one takes, as one of another kind may."""
    known = {campaign.id for campaign in before.campaigns}
    names = {campaign.id: normalize(campaign.name) for campaign in after.campaigns}
    new = {name for each, name in names.items() if each not in known}
    old = {each.id: names.get(each.id, normalize(each.name)) for each in before.campaigns}
    return {each for each, name in old.items() if name in new}


def _concerns(row: EditorRow, campaigns: set[str]) -> bool:
    return any(owner.key in campaigns for owner in row.node.owners[:1])


def _status_column(cells: Cells) -> str:
    return next((column for column in _NAME_COLUMNS if column in cells), "Status")


def _naming(row: EditorRow) -> Cells:
    """The cells by which Editor finds the entity."""
    status = _status_column(row.cells)
    if status in _NAME_COLUMNS:
        return {column: cell for column, cell in row.cells.items() if column in words.PARENT_COLUMNS}
    others = (status, *(_SET_ON_A_KEYWORD if row.part == "keywords" else ()))
    return {column: cell for column, cell in row.cells.items() if column not in others}


def _addition(row: EditorRow) -> Cells:
    """What was dropped before it reached Google Ads need not go there."""
    is_dropped = any(Hold.DROPPED in each.holds for each in (*row.parents, row.entity))
    return {} if is_dropped else row.cells


def _edit(old: EditorRow, new: EditorRow) -> Cells:
    status, naming = _status_column(new.cells), _naming(new)
    changed = {
        column: new.cells.get(column) or (words.UNPINNED if column.endswith("position") else words.ERASED)
        for column in old.cells | new.cells
        if column not in words.PARENT_COLUMNS and old.cells.get(column, "") != new.cells.get(column, "")
    }
    if must_pause_again(old.entity, new.entity):
        changed[status] = Status.PAUSED.value
    if name := _NAME_COLUMNS.get(status):
        originals = {name: old.cells[name]} if old.cells[name] != new.cells[name] else {}
    elif not isinstance(new.entity, Editable) or new.detail:
        # Google changes no keyword, place or theme, so another spelling of one is no change.
        originals, changed = {}, {column: cell for column, cell in changed.items() if column not in naming}
    else:
        texts = [each for each in _naming(old) if each not in (*words.PARENT_COLUMNS, "Ad type")]
        is_edited = changed.keys() - {status}
        originals = {each: old.cells[each] for each in texts if is_edited and not each.endswith("position")}
    if not (changed or originals):
        return {}
    return naming | changed | {column + words.ORIGINAL: cell for column, cell in originals.items() if cell}


def _has_parent_in(row: EditorRow, rows: _Rows) -> bool:
    match row.parents:
        case (campaign,):
            return ("campaigns", campaign.id, "") in rows
        case (campaign, group):
            return any((campaign.id, part, group.id, "") in rows for part in ("ad_groups", "asset_groups"))
    return True


def _pause(row: EditorRow, new: _Rows) -> Cells:
    if row.part not in PAUSABLE or not _has_parent_in(row, new):
        return {}
    return _naming(row) | {_status_column(row.cells): Status.PAUSED.value}


def _named(row: EditorRow, after: Account) -> str:
    """The steps follow the import, which may rename what holds it."""
    campaign = after.campaign(row.parents[0].id) if row.parents else None
    groups = (
        [group for each in row.parents[1:] for group in campaign.groups if group.id == each.id]
        if campaign
        else []
    )
    place = " > ".join(each.name for each in (campaign, *groups) if each)
    noun, label = ("search theme", row.detail) if row.detail else (row.node.noun, row.entity.label)
    owner = f'"{place}"' if row.parents else "the account"
    return f'the {noun} "{label}" from {owner}'


def _picture_steps(changes: Sequence[Change]) -> Iterator[str]:
    for change in changes:
        if isinstance(change, Update) and "pictures" in change.fields:
            old, new = (getattr(each, "pictures", ()) for each in (change.entity, change.after))
            place = change.node.place
            yield from (
                f'Detach the old picture "{each.id}" from "{place}".' for each in old if each not in new
            )
            yield from (
                f'Attach the new picture "{each.id}" to "{place}".' for each in new if each not in old
            )


def listing_step(place: str, group: Group) -> str:
    """What a person must add to a new group's rows before it advertises the right products, if anything."""
    if not group.listings or (isinstance(group, AdGroup) and not _leaves(group.listings, excluded=True)):
        return ""
    return _set_listings(place, group.listings)


def _leaves(tree: Tree, *, excluded: bool) -> str:
    return "; ".join(leaf.name for leaf in tree if leaf.is_excluded is excluded)


def _set_listings(place: str, tree: Tree) -> str:
    excluded = _leaves(tree, excluded=True)
    step = f'Set the listing groups of "{place}". Include: {_leaves(tree, excluded=False)}.'
    return f"{step} Exclude: {excluded}." if excluded else step


def _listing_steps(changes: Sequence[Change]) -> Iterator[str]:
    on_feed = (each for each in changes if any(getattr(it, "merchant", None) for it in each.node.owners[:1]))
    for change in one_by_one(on_feed):
        was, now, place = change.entity, getattr(change, "after", change.entity), change.node.place
        if not (isinstance(was, AdGroup | AssetGroup) and isinstance(now, AdGroup | AssetGroup)):
            continue
        if isinstance(change, Create) and now.may_spend:
            yield from filter(None, [listing_step(place, now)])
        elif _leaves(was.listings, excluded=True) != _leaves(now.listings, excluded=True):
            yield _set_listings(place, now.listings)
        if now.listings and isinstance(change, Update) and "max_cpc" in change.fields:
            yield f'Bid {format_cents(getattr(now, "max_cpc", 0) or 0)} on the product groups of "{place}".'
