"""One run that is open for editing, with its unsaved edits. Every tab of a browser shows the same one."""

import secrets
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Self

from mads_core.editing.account_edits import find, one_of
from mads_core.editing.edits import Edit, SetValue, in_words
from mads_core.editing.stages import OpenRun, Stage, is_a_plan
from mads_core.editing.typed import as_text, field_named, value_of
from mads_core.editing.unsaved import UnsavedEdits, path_of
from mads_core.errors import InputError
from mads_core.google.account import Keyword
from mads_core.issues import Issue
from mads_core.report.wording import Cell
from mads_core.support.text import clean, quoted
from mads_core.workspace.folder import WORKSPACE, find_run, folder_of, id_of, later_runs, line_of, runs_in
from mads_core.workspace.optimization import RECORD as OPTIMIZATION
from mads_core.workspace.stored import read_run

# Nightly updates may go by while edits wait.
_MOST_RUNS_BACK = 400


@dataclass(frozen=True, slots=True)
class Step:
    """An edit and what it led to. One with a `misfit` is set aside: it is only shown."""

    edit: Edit
    stage: Stage
    misfit: str = ""
    id: str = field(default_factory=partial(secrets.token_hex, 8))

    @property
    def anchor(self) -> str:
        """Where in the page its first change is."""
        where = self.stage.rows[0][0]
        return where.links[0].anchor if isinstance(where, Cell) else ""

    @property
    def in_words(self) -> str:
        return in_words(self.edit)


class EditedRun:
    """The `stamp` changes whenever what a page shows does."""

    def __init__(self, opened: OpenRun) -> None:
        self.opened, self._unsaved = opened, UnsavedEdits(opened.run_dir)
        self.steps: list[Step] = []
        self.stamp = ""
        self.newer_run: Path | None = None

    @classmethod
    async def open(cls, path: str | Path) -> Self:
        """A run, or a folder's newest. Edits that wait on a run before it come along."""
        edited_run = cls(await OpenRun.read(_run_to_open(Path(path))))
        earlier = [each for each in line_of(edited_run.run_dir, _MOST_RUNS_BACK) if path_of(each).exists()]
        left = [UnsavedEdits(each) for each in reversed(earlier) if each != edited_run.run_dir]
        edited_run._replay([edit for each in (*left, edited_run._unsaved) for edit in each.read()])
        for each in left:
            each.write(())
            each.close()
        return edited_run

    def close(self) -> None:
        self._unsaved.close()

    @property
    def run_dir(self) -> Path:
        return self.opened.run_dir

    @property
    def run_id(self) -> str:
        return id_of(self.run_dir)

    @property
    def stage(self) -> Stage:
        return self.steps[-1].stage if self.steps else self.opened.first

    @property
    def pending(self) -> list[Step]:
        return [each for each in self.steps if not each.misfit]

    @property
    def set_aside(self) -> list[Step]:
        return [each for each in self.steps if each.misfit]

    @property
    def faults(self) -> list[Issue]:
        return self.opened.faults(self.stage)

    def look_for_a_newer_run(self) -> None:
        """One that another command has made from this one. A plan is followed by its own account."""
        later = [each.run_dir for each in later_runs(folder_of(self.run_dir), self.run_id)]
        is_written = self.opened.is_plan and (self.run_dir / "account.json").exists()
        if (newer := later[-1] if later else self.run_dir if is_written else None) != self.newer_run:
            self.newer_run, self.stamp = newer, secrets.token_hex(8)

    def check(self, edit: Edit, typed: str) -> list[Issue]:
        """Nothing changes. One ad stands for all that an edit would reach."""
        one = replace(edit, everywhere=False) if isinstance(edit, SetValue) else edit
        return self.opened.messages(self.stage, one, clean(typed))

    def add(self, edit: Edit) -> Step | None:
        """None if it changes nothing. An `InputError` says why it does not fit."""
        if isinstance(edit, SetValue):
            self._require_seen(edit)
        step = Step(edit, self.opened.after(self.stage, edit))
        if not step.stage.rows:
            return None
        self._keep([*self.steps, step])
        return step

    def add_or_set_aside(self, edit: Edit) -> None:
        """For a page that has closed, and so can show no refusal."""
        try:
            self.add(edit)
        except InputError as error:
            self._keep([*self.steps, Step(edit, self.stage, str(error))])

    def undo(self, step_id: str) -> None:
        at = next((index for index, each in enumerate(self.steps) if each.id == step_id), None)
        if at is not None:
            self._replay((each.edit for each in self.steps[at + 1 :]), self.steps[:at])

    async def move_to(self, run_dir: Path, *, is_saved: bool = False) -> None:
        """The edits come along, but for those that the run has saved."""
        edits = [each.edit for each in self.steps if each.misfit or not is_saved]
        opened, old = await OpenRun.read(run_dir), self._unsaved
        if path_of(run_dir) != old.path:
            self._unsaved = UnsavedEdits(run_dir)
            edits = [*self._unsaved.read(), *edits]
        self.opened, self.newer_run = opened, None
        self._replay(edits)
        if old is not self._unsaved:
            old.write(())
            old.close()

    async def take_in_the_file(self) -> None:
        """Read account.csv again if it has changed. An `InputError` says that it contradicts an edit."""
        if self.opened.has_a_newer_file:
            aside = len(self.set_aside)
            await self.move_to(self.run_dir)
            if len(self.set_aside) > aside:
                raise InputError(
                    "Nothing was saved: account.csv has since changed what you edited here. The page now "
                    "shows the file's version, and your edit is set aside. Look it over, and save again."
                )

    def _replay(self, edits: Iterable[Edit], kept: Iterable[Step] = ()) -> None:
        steps = list(kept)
        for edit in edits:
            stage = steps[-1].stage if steps else self.opened.first
            try:
                step = Step(edit, self.opened.after(stage, edit))
            except InputError as error:
                step = Step(edit, stage, str(error))
            if step.misfit or step.stage.rows:
                steps.append(step)
        self._keep(steps)

    def _keep(self, steps: list[Step]) -> None:
        self._unsaved.write([each.edit for each in steps])
        self.steps, self.stamp = steps, secrets.token_hex(8)

    def _require_seen(self, edit: SetValue) -> None:
        """A tab that has fallen behind must not overwrite a value that its reader never saw."""
        run = self.stage.run
        if self.opened.is_plan and edit.at[1:2] == ("groups",):
            subject = one_of(one_of(run.outcome.drafts.plan, edit.at[0]).groups, edit.at[-1])
        else:
            subject = find(run.account, edit.at).entity
        now = getattr(subject, edit.field, ())
        # A keyword's text is in its address, and a list is asked for the entry itself.
        if isinstance(now, tuple) or (isinstance(subject, Keyword) and edit.field == "text"):
            return
        kind = field_named(subject, edit.field)
        seen = (value_of(kind, each, run.figures) for each in (edit.old, edit.new))
        if edit.old != as_text(kind, now) and now not in seen:
            raise InputError(
                f"This has since become {quoted(as_text(kind, now))}. Press Enter to replace that."
            )


def _run_to_open(path: Path) -> Path:
    """A folder's newest finished run, unless a plan is newer."""
    if not path.exists():
        raise InputError(f"there is no {path}: name a run or its folder, or run `mads generate` first")
    if (path / OPTIMIZATION).exists() and not (path / WORKSPACE).exists():
        raise InputError(
            f"{path} made no version of an account, so there is nothing to edit: read its report.html. To "
            "decide on changes here, optimize a run, which `mads pull` makes of any account"
        )
    unfinished = [each.run_dir for each in runs_in(path)[-1:] if not each.is_finished]
    if unfinished and is_a_plan(read_run(unfinished[0])):
        return unfinished[0]
    return find_run(path)
