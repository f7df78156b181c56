"""A run directory that is being written: its journal, its accounts, and the lock on both."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout
from pydantic_core import to_json

from mads_core.errors import InputError, StorageError
from mads_core.google.account import Account
from mads_core.support.files import json_line, new_run_path, replace_folder, write_file
from mads_core.workspace.folder import WORKSPACE
from mads_core.workspace.journal import Entry, InMarket
from mads_core.workspace.state import FORMAT_VERSION, Inheritance, Settings, Version, Workspace
from mads_core.workspace.stored import (
    JOURNAL,
    UNCONFIRMED,
    StoredRun,
    account_files,
    codec,
    format_of,
    journal_lines,
    read_run,
    require_run,
    unconfirmed_lines,
)

LOCK = ".lock"
# Any earlier change file is taken as imported.
MOST_UNCONFIRMED = 60


def _dump(workspace: Workspace) -> bytes:
    return codec(Workspace).dump_json(workspace, exclude={"input": {"files", "markets"}})


class RunStore(StoredRun):
    """A run directory that this process alone is changing."""

    @classmethod
    @contextmanager
    def create(
        cls,
        out: Path,
        workspace: Workspace,
        files: Mapping[str, bytes],
        inheritance: Inheritance | None = None,
    ) -> Iterator[Self]:
        """A new run directory with these other files. It appears whole, so it can always be resumed."""
        store = cls(new_run_path(out), workspace)
        store.version, store.inheritance = None, inheritance or Inheritance()
        try:
            replace_folder(
                store.run_dir, {**files, **account_files(store.inheritance), WORKSPACE: _dump(workspace)}
            )
        except StorageError as error:
            raise InputError(f"--out: {error}; make room there, or name another folder") from error
        with locked(store.run_dir):
            yield store

    @classmethod
    @contextmanager
    def create_in(
        cls, run_dir: Path, workspace: Workspace, files: Mapping[str, bytes], inheritance: Inheritance
    ) -> Iterator[Self]:
        """Make a run of a directory that a command has begun. workspace.json, which marks one, comes last."""
        store = cls(run_dir, workspace)
        store.version, store.inheritance = None, inheritance
        with locked(run_dir):
            for name, content in {**files, **account_files(inheritance), WORKSPACE: _dump(workspace)}.items():
                write_file(run_dir / name, content)
            yield store

    @classmethod
    @contextmanager
    def open(cls, run_dir: Path) -> Iterator[Self]:
        require_run(run_dir)
        with locked(run_dir):
            run = read_run(run_dir)
            store = cls(run_dir, run.workspace)
            if format_of(run_dir) < FORMAT_VERSION:
                store._migrate(run)
            store.fold()
            yield store

    def _migrate(self, run: StoredRun) -> None:
        """In this order, a crash at any step leaves a whole run of one format or the other."""
        from mads_core.workspace import version1

        path, journal = self.run_dir / WORKSPACE, self.run_dir / JOURNAL
        if journal.exists():
            write_file(path, json_line(version1.folded(path, journal_lines(journal))))
            journal.unlink()
        for name, content in account_files(run.inheritance).items():
            write_file(self.run_dir / name, content)
        if run.version:
            self.finish(run.version)
        self._save()
        (self.run_dir / version1.EXPORTED).unlink(missing_ok=True)

    def commit(self, entry: Entry) -> None:
        """Put an entry on disk and then apply it, at the cost of its own size. Or raise, and do neither."""
        path = self.run_dir / JOURNAL
        line = memoryview(to_json(entry) + b"\n")
        try:
            with path.open("ab", buffering=0) as journal:
                size = journal.tell()
                try:
                    while line:
                        line = line[journal.write(line) :]
                    os.fsync(journal.fileno())
                except OSError:
                    # Half a line would corrupt the next one.
                    journal.truncate(size)
                    raise
        except OSError as error:
            raise StorageError.writing(path, error) from error
        entry.apply(self.workspace)

    def remember(self, settings: Settings) -> None:
        """Settings go straight to workspace.json, where `read_settings` looks."""
        if settings != self.workspace.settings:
            self.workspace.hand_over(settings)
            self._save()

    def finish(self, version: Version) -> None:
        """Store the account, which never changes after this. Its own file comes last, and marks the end."""
        own = unconfirmed_lines(self, version.account)
        if lines := [*dict.fromkeys((*self.unconfirmed, *own))][-MOST_UNCONFIRMED:]:
            write_file(self.run_dir / UNCONFIRMED, b"\n".join([*lines, b""]))
        (self.run_dir / "drafted.json").unlink(missing_ok=True)
        for name, content in reversed(account_files(version).items()):
            write_file(self.run_dir / name, content)
        self.version = version

    def fold(self) -> None:
        """Move the journal into workspace.json."""
        journal = self.run_dir / JOURNAL
        if journal.exists():
            self._save()
            journal.unlink()

    def _save(self) -> None:
        write_file(self.run_dir / WORKSPACE, _dump(self.workspace))


class MarketStore(RunStore):
    """One part of a run, as its missions see it."""

    def __init__(self, whole: RunStore, workspace: Workspace, standing: Account) -> None:
        super().__init__(whole.run_dir, workspace)
        self.version, self.inheritance, self._whole = None, Inheritance(edited=standing), whole

    def commit(self, entry: Entry) -> None:
        market = self.workspace.input.market_name
        self._whole.commit(InMarket(market, entry) if market else entry)


@contextmanager
def locked(run_dir: Path) -> Iterator[None]:
    lock = FileLock(run_dir / LOCK, timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(f"{run_dir} is in use by another mads process; wait for it to end") from None
    except OSError as error:
        raise StorageError.writing(run_dir, error) from error
    try:
        yield
    finally:
        lock.release()
