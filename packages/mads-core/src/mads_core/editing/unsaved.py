"""Where edits wait until they are saved: beside the runs, which never change."""

from collections.abc import Sequence
from pathlib import Path

from filelock import FileLock, Timeout

from mads_core.editing.edits import Edit
from mads_core.errors import InputError, StorageError
from mads_core.support.files import write_file
from mads_core.workspace.folder import folder_of, id_of
from mads_core.workspace.stored import codec, reading

FOLDER = ".unsaved"


class UnsavedEdits:
    """One process at a time holds those of a run, until `close`."""

    def __init__(self, run_dir: Path) -> None:
        self.path = path_of(run_dir)
        self._lock = FileLock(self.path.with_suffix(".lock"), timeout=0)
        try:
            self._lock.acquire()
        except Timeout:
            raise InputError(f"{run_dir} is open in another `mads serve`; use that one, or stop it") from None
        except OSError as error:
            raise StorageError.writing(self.path, error) from error

    def read(self) -> list[Edit]:
        with reading(self.path):
            edits: list[Edit] = (
                codec(list[Edit]).validate_json(self.path.read_bytes()) if self.path.exists() else []
            )
        return edits

    def write(self, edits: Sequence[Edit]) -> None:
        if edits:
            write_file(self.path, codec(list[Edit]).dump_json(list(edits)))
        else:
            self.path.unlink(missing_ok=True)

    def close(self) -> None:
        self._lock.release()


def path_of(run_dir: Path) -> Path:
    return folder_of(run_dir) / FOLDER / f"{id_of(run_dir)}.json"
