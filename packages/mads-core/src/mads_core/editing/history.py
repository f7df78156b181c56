"""The runs of one account, with what each changed."""

from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path

from mads_core.google.changes import diff
from mads_core.google.walk import present
from mads_core.report.figures import Figures
from mads_core.report.revision import RevisionSummary, change_rows, changes_table, compared
from mads_core.workspace.folder import (
    RECORD,
    Listed,
    folder_of,
    id_of,
    later_runs,
    line_of,
    read_record,
    runs_in,
)
from mads_core.workspace.state import Cause
from mads_core.workspace.stored import read_parent, read_run

_TITLES: dict[Cause, str] = {
    "instruction": "Revised by an instruction",
    "input": "Brought in line with the input",
    "edits": "Edited by hand",
    "restore": "Restored from an earlier run",
    "pull": "Read from Google Ads",
    "optimize": "Optimized from results",
}
_FAILURES = {"planned": "Only planned", "invalid": "Has errors"}
# The changes of a larger account take a while to read, and wait for a click.
_QUICKLY_READ = 2_000_000
_MOST_RUNS = 10_000


@dataclass(frozen=True)
class PastRun:
    """Its state is read only if it is shown."""

    listed: Listed
    is_open: bool

    @property
    def run_id(self) -> str:
        return self.listed.run_dir.name

    @property
    def time(self) -> str:
        try:
            return datetime.strptime(self.listed.time[:15], "%Y%m%d-%H%M%S").replace(tzinfo=UTC).isoformat()
        except ValueError:
            return ""

    @property
    def heading(self) -> tuple[str, str]:
        """What made it, and the instruction if one did."""
        if parent := read_parent(self.listed.run_dir):
            return _TITLES[parent.cause], parent.instruction
        return "Revised" if self.listed.parent else "Generated", ""

    @property
    def replaces(self) -> str:
        """The run whose change file it takes the place of."""
        parent = read_parent(self.listed.run_dir)
        return parent.run_id if parent and parent.is_replaced and self.listed.is_finished else ""

    @property
    def failure(self) -> str:
        status = read_record(self.listed.run_dir / RECORD).get("status", "")
        return "" if self.listed.is_finished else _FAILURES.get(status, "Not finished")

    @property
    def has_changes(self) -> bool:
        return bool(self.listed.parent and self.listed.is_finished)

    @property
    def is_small(self) -> bool:
        return sum(each.stat().st_size for each in self.listed.run_dir.glob("account.json")) < _QUICKLY_READ


def history(run_dir: Path) -> list[PastRun]:
    """The newest first: every run of this business, under whatever name it had."""
    folder, own = folder_of(run_dir), id_of(run_dir)
    line = {id_of(each) for each in line_of(run_dir, _MOST_RUNS)}
    line.update(each.run_dir.name for each in later_runs(folder, own))
    runs = runs_in(folder)
    businesses = {(each.name, each.site) for each in runs if each.run_dir.name in line}
    related = (each for each in reversed(runs) if (each.name, each.site) in businesses)
    return [PastRun(each, each.run_dir.name == own) for each in related]


def find_in_history(run_dir: Path, run_id: str) -> Path | None:
    return next((each.listed.run_dir for each in history(run_dir) if each.run_id == run_id), None)


@lru_cache(maxsize=64)
def changes_in(run_dir: Path, figures: Figures) -> RevisionSummary:
    run = read_run(run_dir)
    before, after = present(run.inheritance.previous), present(run.standing)
    table = changes_table(change_rows(diff(before, after), figures))
    return RevisionSummary("", "", table, compared(before, after, figures))
