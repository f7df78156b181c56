"""A run as it was opened, and as each unsaved edit leaves it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple, Self

from mads_core.drafting.resolve import resolve_account
from mads_core.editing.account_edits import AccountEdits
from mads_core.editing.edits import Add, Confirm, Decide, Edit, SetValue
from mads_core.editing.excerpt import Checker, Place, cut, places_of, updated
from mads_core.editing.plan_edits import Plan, edited_plan
from mads_core.editing.windows import Texts
from mads_core.errors import InputError
from mads_core.google.account import Account
from mads_core.google.changes import Change, Create, Update, apply
from mads_core.google.entity import Entity
from mads_core.google.walk import Address, present
from mads_core.issues import Issue, faults_in
from mads_core.remedies import Resume
from mads_core.report.fields import fields_of, values_of
from mads_core.report.optimization import changes_in_words
from mads_core.report.pictures import thumbnails
from mads_core.report.revision import Row, change_rows, changes_table
from mads_core.report.summary import RunSummary, summarize
from mads_core.rules import Claim, Rulebook
from mads_core.run.outcomes import review
from mads_core.run.successor import Successor
from mads_core.support.text import clean
from mads_core.workspace.import_files import EDITOR_PATH
from mads_core.workspace.optimization import RECORD, read_optimization
from mads_core.workspace.outcome import Outcome
from mads_core.workspace.stored import StoredRun, read_run

# An edit is checked together with this many earlier ones, and with this many places that have a fault.
_MOST_RECALLED = 50


class Rewording(NamedTuple):
    """In the ads' list `among`, the line `old` gives way to `new`."""

    among: str
    old: str
    new: str


@dataclass(frozen=True)
class Stage:
    """`touched` are the places of the edits so far, and `marks` each address, field and value that they set.

    `rows` say what the last one changed. `rewordings` are the edits of a line in every ad, and `declined`
    names what was turned down of an optimization.
    """

    run: RunSummary
    touched: frozenset[Place] = frozenset()
    marks: frozenset[tuple[Address, str, Any]] = frozenset()
    rows: Sequence[Row] = ()
    rewordings: tuple[Rewording, ...] = ()
    declined: tuple[str, ...] = ()


def is_a_plan(run: StoredRun) -> bool:
    """Whether it stopped after its plan, with no ad written."""
    workspace = run.workspace
    is_begun = any(
        each.groups or each.asset_groups or each.patterns for each in workspace.all_drafts.campaigns.values()
    )
    return workspace.is_planned and not (workspace.parent or workspace.written or is_begun)


class OpenRun:
    """`saved` is the run as it is stored, and `first` has the edits to its account.csv too."""

    def __init__(
        self, stored: StoredRun, rules: Rulebook, outcome: Outcome, edited: Successor | None
    ) -> None:
        self.run_dir, self.is_plan, self._rules = stored.run_dir, stored.version is None, rules
        self._file_time = self._time_of_the_file()
        self.saved = summarize(outcome, rules)
        self.first = Stage(self.saved)
        self.has_file_edits = edited is not None
        if edited:
            drafts, account = edited.workspace.all_drafts, present(edited.account)
            issues = tuple(rules.account(drafts, account))
            self.first = Stage(
                summarize(replace(outcome, drafts=drafts, account=account, issues=issues), rules)
            )
        self.optimization = read_optimization(self.run_dir) if (self.run_dir / RECORD).exists() else None
        self._checker = Checker(rules, outcome.input, self.first.run.account, self.first.run.outcome.drafts)
        self.settings, self.texts = stored.workspace.settings, Texts()
        self._known_faults = {each.fault for each in outcome.issues}
        self.thumbnails = thumbnails(outcome)
        # These read every text. Done now, they hold up no page.
        _ = self.saved.verdict, self.first.run.claims

    @classmethod
    async def read(cls, run_dir: Path) -> Self:
        stored = read_run(run_dir)
        if not (stored.version or is_a_plan(stored)):
            raise InputError(
                f"{run_dir} is not finished, so it has no account to edit", remedy=Resume(run_dir)
            )
        successor = Successor(stored, "edits") if stored.version else None
        rules = Rulebook(stored.workspace.input, stored.standing)
        edited = successor if successor and successor.is_edited else None
        return cls(stored, rules, await review(stored, rules), edited)

    def _time_of_the_file(self) -> int:
        path = self.run_dir / EDITOR_PATH
        return path.stat().st_mtime_ns if path.exists() else 0

    @property
    def has_a_newer_file(self) -> bool:
        return self._time_of_the_file() != self._file_time

    def faults(self, stage: Stage) -> list[Issue]:
        """The errors that edits have brought."""
        return [each for each in faults_in(stage.run.outcome.issues) if each.fault not in self._known_faults]

    def messages(self, stage: Stage, edit: Edit, typed: str) -> list[Issue]:
        """What the rules would say of this edit, and of the text that is being typed."""
        if self.is_plan:
            _, _, before, after = self._plan_checked(stage, edit)
        else:
            before, after = self._checked(stage, AccountEdits(stage.run, None).changes(edit))
        known, here = set(before), "".join(getattr(edit, "at", ())[-1:])
        return [
            each for each in after if each not in known or (typed and (each.text, each.key) == (typed, here))
        ]

    def after(self, stage: Stage, edit: Edit) -> Stage:
        """An `InputError` says why the edit does not fit."""
        outcome = stage.run.outcome
        if isinstance(edit, Confirm):
            return self._confirmed(stage, edit)
        if self.is_plan:
            plan, rows, before, after = self._plan_checked(stage, edit)
            drafts = outcome.drafts.with_plan(plan)
            outcome = replace(outcome, drafts=drafts, account=resolve_account(outcome.input, drafts))
            run = replace(stage.run, outcome=replace(outcome, issues=updated(outcome.issues, before, after)))
            return replace(stage, run=run, rows=rows)
        changes = AccountEdits(stage.run, self.optimization).changes(edit)
        issues = updated(outcome.issues, *self._checked(stage, changes))
        account, touched = apply(outcome.account, changes), stage.touched | places_of(changes)
        claims = cache(partial(self._claims, account, touched))
        run = RunSummary(replace(outcome, account=account, issues=issues), stage.run.figures, claims)
        rows = list(changes_table(change_rows(changes, run.figures)).rows)
        if isinstance(edit, Decide) and edit.do == "decline" and self.optimization and rows:
            what = changes_in_words([self.optimization.changes[each] for each in edit.numbers], run.figures)
            rows = [(rows[0][0], "Declined", what, "")]
            stage = replace(stage, declined=(*stage.declined, f"{what} ({rows[0][0]})"))
        elif isinstance(edit, SetValue):
            # That a pin goes with its line needs no saying.
            rows = [row for row in rows if not row[1].endswith(": pins")]
            if edit.everywhere and edit.at[-2] == "ads":
                rewording = Rewording(edit.field, edit.old, clean(edit.new))
                stage = replace(stage, rewordings=(*stage.rewordings, rewording))
        marks = stage.marks.union(*map(_marks, changes))
        return replace(stage, run=run, touched=touched, marks=marks, rows=rows)

    def _confirmed(self, stage: Stage, edit: Confirm) -> Stage:
        was = stage.run.outcome.confirmed
        now = was.union(edit.claims) if edit.is_confirmed else was.difference(edit.claims)
        texts = (
            dict.fromkeys(each.text for each in stage.run.find_claims() if each.key in was ^ now)
            if was != now
            else {}
        )
        title = "Claim confirmed" if edit.is_confirmed else "Claim no longer confirmed"
        run = replace(stage.run, outcome=replace(stage.run.outcome, confirmed=now))
        return replace(stage, run=run, rows=[("", title, "", text) for text in texts])

    def _recalled(self, stage: Stage) -> list[Place]:
        faulty = dict.fromkeys(each.address for each in self.faults(stage))
        return [*sorted(stage.touched)[:_MOST_RECALLED], *list(faulty)[:_MOST_RECALLED]]

    def _checked(self, stage: Stage, changes: Sequence[Change]) -> tuple[list[Issue], list[Issue]]:
        account = stage.run.account
        places = self._checker.around(account, changes, self._recalled(stage))
        before = replace(account, campaigns=cut(account.campaigns, places))
        return self._checker.account(before, places), self._checker.account(apply(before, changes), places)

    def _plan_checked(self, stage: Stage, edit: Edit) -> tuple[Plan, list[Row], list[Issue], list[Issue]]:
        outcome = stage.run.outcome
        plan, rows = edited_plan(outcome.drafts.plan, edit, outcome.input, stage.run.figures)
        at = list(getattr(edit, "at", ()))
        added = [(at[0], each.groups[-1].id) for each in plan if isinstance(edit, Add) and each.id == at[0]]
        places = [(at[0], at[-1]), *added, *self._recalled(stage)]
        return plan, rows, self._checker.plan(outcome.drafts.plan, places), self._checker.plan(plan, places)

    def _claims(self, account: Account, touched: frozenset[Place]) -> list[Claim]:
        """Only what was touched is read again. The claim of a shared line stays while any ad has the line."""
        kit = self.saved.outcome.drafts.brand_kit
        excerpt = replace(account, campaigns=cut(account.campaigns, touched))
        owners = {(), *touched, *(place[:1] for place in touched)}
        ads = (ad for each in account.campaigns for group in each.ad_groups for ad in group.ads)
        lines = {line for ad in ads for line in (*ad.headlines, *ad.descriptions)}
        fresh = dict.fromkeys(self._rules.claims(excerpt, kit))
        kept = (
            each
            for each in self.first.run.find_claims()
            if each.address not in owners or each in fresh or (not each.address and each.text in lines)
        )
        return list(dict.fromkeys((*kept, *fresh)))


def _marks(change: Change) -> Iterator[tuple[Address, str, Any]]:
    address = change.node.address
    if isinstance(change, Create):
        for name in fields_of(change.entity):
            yield from ((address, name, value) for value in _shown(change.entity, name))
    elif isinstance(change, Update):
        for name in fields_of(change.entity).keys() & change.fields:
            old = values_of(change.entity, name)
            yield from ((address, name, value) for value in _shown(change.after, name) if value not in old)


def _shown(entity: Entity, name: str) -> Sequence[Any]:
    """An empty field is shown too."""
    return values_of(entity, name) or [getattr(entity, name)]
