"""Reading what people have changed in the Editor files of a run and of those before it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from mads_core.errors import InputError
from mads_core.google.account import Account, Campaign, Keyword, Place
from mads_core.google.bidding import OtherBidding
from mads_core.google.changes import Create, Update, diff, is_visible
from mads_core.google.editor import EditorExport, write_editor
from mads_core.google.editor.reader import parse_editor
from mads_core.google.entity import Hold, Status
from mads_core.google.identity import identify
from mads_core.google.text_merge import overtaken_texts
from mads_core.google.walk import of_type, present, texts_of, walk
from mads_core.support.reading import read_bytes
from mads_core.support.tables import LARGEST_TABLE, header_key
from mads_core.support.text import counted, few, normalize, quoted
from mads_core.workspace.delivery import is_as_written
from mads_core.workspace.folder import id_of, line_of
from mads_core.workspace.import_files import EDITOR_FILE, EDITOR_PATH
from mads_core.workspace.stored import StoredRun, account_in, codec, read_run

# In a run: each edited file that it took in, and the account that it gave, under the id of the file's run.
TAKEN_FOLDER = "parent/edits"
# A spreadsheet may stay open while nightly updates go by.
MOST_RUNS_READ = 30
_MOST_PROBLEMS = 20
_FRAGILE = re.compile(r"[^ -~]|\?")
_USE_PULL = "set it in Google Ads, and take that in with `mads pull`"


@dataclass(frozen=True, slots=True)
class EditedFile:
    """`before` and `after` have the account's ids. `as_typed` has the rows of the file, and no ids."""

    run_id: str
    path: Path
    content: bytes
    before: Account
    after: Account
    as_typed: Account
    notes: tuple[str, ...]

    @property
    def copies(self) -> dict[str, bytes]:
        stem = f"{TAKEN_FOLDER}/{self.run_id}"
        return {f"{stem}.csv": self.content, f"{stem}.json": codec(Account).dump_json(self.after)}

    def is_in(self, run_dir: Path) -> bool:
        """Whether that run took it in, just as it is now."""
        copy = run_dir / TAKEN_FOLDER / f"{self.run_id}.csv"
        return copy.is_file() and read_bytes(copy, LARGEST_TABLE) == self.content


def edited_files_of(run: StoredRun) -> list[EditedFile]:
    """The files that were saved since a run last took them in, the oldest run's first."""
    taken: dict[str, Path] = {}
    files = []
    for run_dir in line_of(run.run_dir, MOST_RUNS_READ):
        path, run_id = run_dir / EDITOR_PATH, id_of(run_dir)
        if path.is_file() and not is_as_written(run_dir, content := read_bytes(path, LARGEST_TABLE)):
            is_own = run_dir == run.run_dir
            is_wanted = is_own or run_id not in taken or content != read_bytes(taken[run_id], LARGEST_TABLE)
            if is_wanted and (owner := run if is_own else read_run(run_dir)).version:
                files.append(_read(owner, path, content, taken.get(run_id)))
                if not is_own:
                    _require_its_subjects(files[-1], run)
        taken = {copy.stem: copy for copy in (run_dir / TAKEN_FOLDER).glob("*.csv")} | taken
    return files[::-1]


def _read(run: StoredRun, path: Path, content: bytes, last_read: Path | None) -> EditedFile:
    advertiser, account = run.workspace.input, run.standing
    # Compared with the file as it was, so that what no file can hold does not look deleted.
    currency, language = advertiser.budget.currency, advertiser.business.language
    written = parse_editor(write_editor(present(account), currency), path)
    old, new = (
        parse_editor(read_bytes(last_read, LARGEST_TABLE), path, language) if last_read else written,
        parse_editor(content, path, language),
    )
    if lacking := _not_among(written.columns, new.columns):
        raise InputError(
            f"{path} has lost the columns {', '.join(lacking)}; put them back, or delete the file to drop "
            "your edits"
        )
    before = account_in(last_read.with_suffix(".json")) if last_read else identify(old.account, account)
    after = identify(new.account, before if last_read else account)
    if problems := [
        *_ambiguities(old, new, before, after),
        *_misnamed_places(old.account, new.account),
        *_twins(new.account),
        *_split_bids(new.account),
        *_garbled(before, after),
    ]:
        raise InputError(*(f"{path}: {each}" for each in problems[:_MOST_PROBLEMS]))
    notes = []
    if (added := new.unmodelled_rows - old.unmodelled_rows) > 0:
        notes.append(
            f"Not kept from {EDITOR_FILE}: {counted(added, 'row')} of kinds that mads does not model."
        )
    if new_columns := _not_among(new.filled_columns, old.columns):
        kept = parse_editor(write_editor(after, currency), path).columns
        if lost := _not_among(new_columns, kept):
            notes.append(f"Not kept from {EDITOR_FILE}: the columns {few(lost)}, which mads does not model.")
    return EditedFile(id_of(run.run_dir), path, content, before, after, new.account, tuple(notes))


def _require_its_subjects(file: EditedFile, newest: StoredRun) -> None:
    """An edit of what has been replaced would leave its successor as it is, and look as if it had worked."""
    now = {node.address: node.entity for node in walk(newest.standing)}
    seen = {node.address for each in (file.before, file.after) for node in walk(each)}
    # Where the drafts have put something that the file does not show.
    renewed = {
        (node.address[:-1], node.noun)
        for node in walk(present(newest.standing))
        if node.entity.is_generated and node.address not in seen
    }
    missed = []
    for change in filter(is_visible, diff(file.before, file.after)):
        node = change.node
        if isinstance(change, Create) or (ours := now.get(node.address)) is None:
            continue
        if Hold.DROPPED in ours.holds and (node.address[:-1], node.noun) in renewed:
            missed.append(node.in_words)
        elif isinstance(change, Update):
            texts = overtaken_texts(change.entity, ours, change.after)
            missed += (f"the text {quoted(each)} in {node.place_in_words}" for each in texts)
    if missed:
        raise InputError(
            *(
                f"{file.path}: you edited {each}, which a later run has replaced"
                for each in missed[:_MOST_PROBLEMS]
            ),
            f"Undo that in this file, or delete the file to drop its new edits. Then edit the newest run's "
            f"{EDITOR_FILE}",
        )


def _not_among(columns: Iterable[str], others: Iterable[str]) -> list[str]:
    keys = set(map(header_key, others))
    return [name for name in columns if header_key(name) not in keys]


def _ambiguities(old: EditorExport, new: EditorExport, before: Account, after: Account) -> Iterator[str]:
    """Editor would guess at these, and a wrong guess spends money."""
    for name, row in new.without_own_row.items():
        if name not in old.without_own_row:
            yield (
                f"row {row}: {quoted(name)} has no row of its own. Put that row back, or delete or rename "
                "all of its rows"
            )
    for change in diff(before, after):
        match change:
            case Update():
                entity, fields = change.after, change.fields
            case Create(entity=Campaign()):
                entity, fields = change.entity, ["status", "bidding"]
            case _:
                continue
        if "status" in fields and entity.status is Status.ENABLED and entity.row in new.rows_without_status:
            yield f"row {entity.row}: its status is empty; write Enabled or Paused"
        if isinstance(entity, Campaign):
            if "bidding" in fields and isinstance(entity.bidding, OtherBidding) and entity.bidding.title:
                yield (
                    f"row {entity.row}: mads cannot keep the bid strategy {quoted(entity.bidding.title)}; "
                    f"{_USE_PULL}"
                )
            if "negative_lists" in fields:
                yield f"{entity.name}: mads cannot keep the account's or a list's negatives; {_USE_PULL}"


def _twins(account: Account) -> Iterator[str]:
    for group in (group for campaign in account.campaigns for group in campaign.ad_groups):
        first: dict[str, Keyword] = {}
        for keyword in group.keywords:
            if (twin := first.setdefault(keyword.key, keyword)) != replace(keyword, text=twin.text):
                yield (
                    f"row {keyword.row}: the keyword {quoted(keyword.label)} is in row {twin.row} too; keep "
                    "one"
                )


def _split_bids(account: Account) -> Iterator[str]:
    """Google goes by a product group's bid, and mads by its ad group's."""
    for group in (group for campaign in account.campaigns for group in campaign.ad_groups):
        if any(leaf.max_cpc for leaf in group.listings):
            yield (
                f"row {group.row}: {quoted(group.name)} and its product group differ in Max CPC; change both "
                "cells"
            )


def _garbled(before: Account, after: Account) -> Iterator[str]:
    """An encoding that lacks a character puts another wherever it stands, and changes nothing else."""
    old, new = (
        {text for node in walk(each) for text in (node.entity.label, *texts_of(node.entity))}
        for each in (before, after)
    )
    lost = set("".join(old - new)).difference(*new)
    plain = {
        _FRAGILE.sub("", text): text
        for text in old - new
        if any(not c.isascii() for c in lost.intersection(text))
    }
    for text in sorted(new - old):
        if (was := plain.get(_FRAGILE.sub("", text))) and len(text) >= len(was):
            yield (
                f"{quoted(was)} now reads {quoted(text)}; save the file again as CSV UTF-8 from where it "
                "was right"
            )
            return


def _misnamed_places(old: Account, new: Account) -> Iterator[str]:
    """Google goes by the ID alone."""

    def places(account: Account) -> set[tuple[str, int]]:
        every = (place for each in account.campaigns for place in (*each.locations, *each.excluded_locations))
        return {(each.name, each.id) for each in of_type(Place, every) if each.name and each.id}

    known = places(old)
    for name, number in sorted(places(new) - known):
        for was, was_number in known:
            if (number == was_number) != (normalize(name) == normalize(was)):
                yield (
                    f"the location {quoted(name)} has the ID {number}, but {quoted(was)} is {was_number}; "
                    "change both cells"
                )
