"""A new run made from an old one, which never changes. It takes in what people have edited since."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from mads_core.drafting.adoption import following
from mads_core.drafting.drafts import Drafts
from mads_core.errors import InputError
from mads_core.events import EventLog, RunFinished, Validation
from mads_core.google.account import Account, Place
from mads_core.google.api.places import with_verified
from mads_core.google.changes import differing
from mads_core.google.entity import Origin
from mads_core.google.identity import identify
from mads_core.google.merge import merge
from mads_core.google.unconfirmed import Unconfirmed, with_deletions
from mads_core.google.walk import as_imported, present
from mads_core.images.allotment import PICTURES_FOLDER
from mads_core.issues import Issue, faults_in
from mads_core.missions.drivers import Drivers
from mads_core.remedies import Repeat, Resume
from mads_core.rules import Rulebook
from mads_core.rules.findings import DEFERRED
from mads_core.run.branches import what_a_branch_would_lose
from mads_core.run.config import RunConfig
from mads_core.run.edits import TAKEN_FOLDER, EditedFile, edited_files_of
from mads_core.run.execution import Run
from mads_core.usage import Totals
from mads_core.web import Web
from mads_core.workspace.copies import folder_copy
from mads_core.workspace.delivery import edited_files
from mads_core.workspace.folder import find_run, folder_of, id_of
from mads_core.workspace.import_files import EDITOR_FILE
from mads_core.workspace.outcome import Outcome
from mads_core.workspace.state import Cause, Inheritance, Parent
from mads_core.workspace.status import EXIT_CODES, RunStatus
from mads_core.workspace.store import RunStore
from mads_core.workspace.stored import UNCONFIRMED, StoredRun, codec, read_run, reading, unconfirmed_lines


def finished_run(path: str | Path) -> StoredRun:
    run = read_run(find_run(path))
    if run.version is None:
        raise InputError(f"{run.run_dir} has exported no account", remedy=Resume(run.run_dir))
    return run


class Successor:
    """It starts as the old run with nothing to do. The caller goes on to change its `workspace`."""

    def __init__(
        self, old: StoredRun, cause: Cause, instruction: str = "", *, later: Sequence[Path] = ()
    ) -> None:
        """An edit that one of the `later` runs has taken in belongs to that run, and is left out."""
        was = old.workspace
        if not was.written:
            raise InputError(f"{old.run_dir} is not finished", remedy=Resume(old.run_dir))
        self.old = old
        self.files: dict[str, bytes] = {}
        name, before = id_of(old.run_dir), was.parent
        from_rules = was.settings.is_rule_based or bool(before and before.from_rules)
        # What the new run carries on besides its input and pictures.
        self._carried = {UNCONFIRMED: b"\n".join([*old.unconfirmed, b""])} if old.unconfirmed else {}
        if version := old.version:
            self.inheritance = Inheritance(version.account, version.account, version.account, version.drafted)
            self._parent = Parent(name, cause, instruction, from_rules)
        else:
            # It exported nothing, so what may be live is what it came from.
            self.inheritance = old.inheritance
            self._carried |= folder_copy(old.run_dir, TAKEN_FOLDER)
            self._parent = replace(
                before or Parent(name, cause), cause=cause, instruction=instruction, from_rules=from_rules
            )
        self.workspace = was.carried_on(self._parent, was_exported=old.version is not None)
        # Before a person's edits, the drafts and the account. After them, the drafts and the file.
        self._edit: tuple[Drafts, Account] | None = None
        self._followed = self.workspace.all_drafts
        self._edited_files = [each for each in edited_files_of(old) if not any(map(each.is_in, later))]
        for file in self._edited_files:
            self._take_file(file)
        if others := edited_files(old.run_dir).keys() - {EDITOR_FILE}:
            self.note(
                f"Your changes to {', '.join(sorted(others))} are not in this run: mads reads only "
                f"{EDITOR_FILE}."
            )

    @property
    def account(self) -> Account:
        return self.inheritance.edited

    @property
    def is_edited(self) -> bool:
        return self._edit is not None

    @property
    def has_news(self) -> bool:
        """Whether it has taken in anything from a person, or a verified place."""
        return bool(self._parent.by_hand) or self.workspace.input != self.old.workspace.input

    def verify(self, places: Mapping[str, Place]) -> None:
        """Put these in the place of the names that they were given, and lift the pause that those caused."""
        for part in self.workspace.parts.values():
            part.input = part.input.with_places(places)
        edited, drafted = (with_verified(each, places) for each in (self.account, self.inheritance.drafted))
        self.inheritance = replace(self.inheritance, edited=edited, drafted=drafted)

    def history(self) -> list[Unconfirmed]:
        """The changes that Google Ads may lack. Edits that no run holds yet come last."""
        old, edits = self.old, (Account(), Account())
        if self.is_edited:
            edits = differing(as_imported(old.standing), as_imported(self.account))
        with reading(old.run_dir / UNCONFIRMED):
            return [*map(codec(Unconfirmed).validate_json, old.unconfirmed), Unconfirmed("", *edits)]

    def take(self, base: Account, theirs: Account, by: Origin) -> None:
        """Merge what `by` changed between these two into the account, and let the plan follow."""
        merged = merge(base, self.account, theirs, by)
        if merged == self.account:
            return
        if by is Origin.PERSON:
            self._edit = self._edit or (self.workspace.all_drafts, self.account)
        if by in (Origin.PERSON, Origin.LIVE):
            self._amend_parent(by_hand=True)
        self.inheritance = replace(self.inheritance, edited=merged)
        self.workspace.replan(following(self.workspace.all_drafts, merged, self.workspace.input).plan)
        self._followed = self.workspace.all_drafts

    def take_by_hand(self, base: Account, edited: Account) -> None:
        """What is added under the name of something that was removed is that thing: Google still has it."""
        self.take(base, identify(edited, self.account), Origin.PERSON)

    def live_is(self, live: Account) -> None:
        """Google Ads is known to hold this, so no doubt is left about what was imported."""
        self.inheritance = replace(self.inheritance, live=live, edited=with_deletions(self.account, live))
        self._amend_parent(has_edits=False)
        self._carried.pop(UNCONFIRMED, None)
        self._edit = None

    def take_the_place_of_the_old_run(self) -> None:
        """Its change file was never imported, so Google Ads holds what it did before."""
        live = self.old.inheritance.live
        self.inheritance = replace(self.inheritance, live=live, edited=with_deletions(self.account, live))
        self._amend_parent(is_replaced=True)
        own = unconfirmed_lines(self.old, self.old.standing)
        self._carried[UNCONFIRMED] = b"".join(
            each + b"\n" for each in self.old.unconfirmed if each not in own
        )

    def _amend_parent(self, **changes: Any) -> None:
        self.workspace.parent = self._parent = replace(self._parent, **changes)

    def _take_file(self, file: EditedFile) -> None:
        was = self.account
        self.take(file.before, file.after, Origin.PERSON)
        self._carried |= file.copies
        self.workspace.cautions += file.notes
        if self.account is not was and file.run_id == self._parent.run_id:
            self._amend_parent(has_edits=True)
        elif self.account is not was:
            self.note(f"This run takes in the edits that were since made to {file.path}.")

    def note(self, text: str) -> None:
        self.workspace.notes += (text,)

    def refusal(self, rules: Rulebook, log: EventLog) -> Outcome | None:
        """An outcome with nothing written, if a person's edits break a rule that held before them."""
        if self._edit is None:
            return None
        known = {issue.fault for issue in _faults(rules.account(*self._edit))}
        faults = [
            each for each in _faults(rules.account(self._followed, self.account)) if each.fault not in known
        ]
        if not faults:
            return None
        paths = []
        for file in self._edited_files:
            located = rules.account(self._followed, identify(file.as_typed, self.account))
            rows = {each.fault: each for each in reversed(located)}
            paths += [str(file.path)] if any(each.fault in rows for each in faults) else []
            faults = [rows.get(each.fault, each) for each in faults]
        errors = tuple(
            replace(each, severity="error", message=each.message.removesuffix(DEFERRED)) for each in faults
        )
        log.emit(Validation(errors, ()))
        remedy = Repeat(first=f"Repair these rows of {' and '.join(paths)}") if paths else None
        return replace(self.untouched(log, "invalid"), issues=errors, remedy=remedy)

    def untouched(self, log: EventLog, status: RunStatus) -> Outcome:
        """The old run as it is."""
        was = self.old.workspace
        log.emit(RunFinished(status == "success", EXIT_CODES[status], Totals()))
        return Outcome(
            run_dir=self.old.run_dir,
            provider=was.settings.provider,
            model=was.settings.model,
            status=status,
            input=was.input,
            drafts=was.all_drafts,
            account=present(self.inheritance.previous),
            notes=self.workspace.said(lambda each: (*each.cautions, *each.notes)),
            is_untouched=True,
        )

    def out(self, config: RunConfig) -> Path:
        return folder_of(self.old.run_dir) if config.out is None else Path(config.out)

    def require_no_loss(self, out: Path) -> None:
        if loss := what_a_branch_would_lose(out, self._parent):
            raise InputError(loss)

    async def execute(
        self,
        drivers: Drivers | None,
        web: Web | None,
        config: RunConfig,
        log: EventLog,
        rules: Rulebook | None = None,
    ) -> Outcome:
        rules = rules or Rulebook(self.workspace.input, self.account)
        if refusal := self.refusal(rules, log):
            return refusal
        self.require_no_loss(self.out(config))
        self.workspace.hand_over(config.settings(drivers, self.workspace.settings))
        with RunStore.create(self.out(config), self.workspace, self._all_files(), self.inheritance) as store:
            return await Run(store, drivers, web, config, log, rules).execute()

    def finish_in(self, run_dir: Path, log: EventLog) -> Outcome:
        """Store the account as it stands, for a command that has its own directory, checks and reports."""
        config = RunConfig().remembering(self.workspace.settings)
        with RunStore.create_in(run_dir, self.workspace, self._all_files(), self.inheritance) as store:
            return Run(store, None, None, config, log).export_inherited()

    def _all_files(self) -> dict[str, bytes]:
        run_dir = self.old.run_dir
        return (
            (self.files or folder_copy(run_dir, "input"))
            | folder_copy(run_dir, PICTURES_FOLDER)
            | self._carried
        )


def _faults(issues: Iterable[Issue]) -> list[Issue]:
    """Google refuses a bad row whether or not it is paused. An ad that lacks a pinned line is given it."""
    return [each for each in faults_in(issues) if each.code != "E60"]
