"""What every command with agents does around its work: its first and last events, run.json and Ctrl-C."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TypeVar

from mads_core.agent.runner import MissionRunner, totals_of
from mads_core.defaults import INTERRUPTED
from mads_core.errors import StorageError
from mads_core.events import ArtifactWritten, EventLog, RunFinished, RunStarted
from mads_core.input.model import Business
from mads_core.support.files import json_document, new_run_path, write_file
from mads_core.workspace.folder import RECORD, id_of, read_record
from mads_core.workspace.state import FORMAT_VERSION
from mads_core.workspace.status import EXIT_CODES, RunStatus

Result = TypeVar("Result")


@dataclass(frozen=True, slots=True)
class Ending:
    """`documents` are to be written into the run directory. The work has `written` the other files itself.

    `finish` comes after them, so that a run which counts as finished has its reports.
    """

    status: RunStatus
    documents: Mapping[str, bytes] = field(default_factory=dict)
    written: Sequence[Path] = ()
    finish: Callable[[], None] = lambda: None


@dataclass(frozen=True, slots=True)
class RunRecord:
    """What run.json says besides the ending. A run that `is_finished` keeps its record through a failure."""

    run_dir: Path
    provider: str
    model: str | None
    business: Business | None = None
    parent: str | None = None
    is_finished: bool = False
    by_hand: bool | None = False


@dataclass(frozen=True, slots=True)
class Lifecycle:
    """A command without a `record` makes no run directory."""

    log: EventLog
    runner: MissionRunner
    record: RunRecord | None = None

    async def execute(
        self,
        work: Callable[[], Awaitable[Result]],
        ending_of: Callable[[Result], Ending],
        interrupted: Callable[[], Result] | None = None,
    ) -> Result:
        """`interrupted` gives what there is to show if the work is cancelled."""
        if record := self.record:
            # Written now too, so that a run that is killed says what it is.
            self._write_record("incomplete", EXIT_CODES["incomplete"])
            self.log.record_in(record.run_dir)
            self.log.emit(RunStarted(record.run_dir.name, str(record.run_dir), record.provider, record.model))
        try:
            result = await work()
        except asyncio.CancelledError:
            if interrupted:
                with suppress(StorageError):
                    self._end(ending_of(interrupted()), INTERRUPTED)
            raise
        ending = ending_of(result)
        self._end(ending, EXIT_CODES[ending.status])
        return result

    def _end(self, ending: Ending, exit_code: int) -> None:
        written = list(ending.written)
        if self.record:
            for name, content in ending.documents.items():
                write_file(self.record.run_dir / name, content)
                written.append(self.record.run_dir / name)
        ending.finish()
        for path in (*written, *self._write_record(ending.status, exit_code)):
            self.log.emit(ArtifactWritten(str(path)))
        self.log.emit(RunFinished(exit_code == 0, exit_code, totals_of(self.runner.states)))

    def _write_record(self, status: RunStatus, exit_code: int) -> list[Path]:
        record = self.record
        if record is None or (record.is_finished and status != "success"):
            return []
        path = record.run_dir / RECORD
        # Of two runs with one parent, the one that finished last is the newest.
        finished = (
            read_record(path).get("finished")
            if record.is_finished
            else status == "success" and new_run_path(path).name
        )
        content = {
            "version": FORMAT_VERSION,
            "run_id": id_of(record.run_dir),
            "parent": record.parent,
            "by_hand": record.by_hand,
            "finished": finished or None,
            "business": record.business and {"name": record.business.name, "url": record.business.url},
            "provider": record.provider,
            "model": record.model,
            "status": status,
            "exit_code": exit_code,
            "totals": asdict(totals_of(self.runner.states)),
        }
        write_file(path, json_document(content))
        return [path]
