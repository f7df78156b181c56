"""Replacing a run's import files without losing what a person did to them."""

import hashlib
from collections.abc import Mapping
from pathlib import Path

from mads_core.errors import StorageError
from mads_core.support.files import new_run_path, replace_folder, write_file
from mads_core.workspace.copies import folder_copy
from mads_core.workspace.import_files import IMPORT_FOLDER

# The digest of every import file that this run has ever written, one to a line.
WRITTEN = ".written"


def deliver(run_dir: Path, files: Mapping[str, bytes]) -> list[str]:
    """Make the import folder hold exactly these files. The notes say where a person's edits were put."""
    notes = []
    if edited := edited_files(run_dir):
        refuge = new_run_path(run_dir / "edited")
        replace_folder(refuge, edited)
        notes.append(
            f"Your own changes to {', '.join(edited)} were moved to {refuge.relative_to(run_dir).as_posix()}."
        )
    if files:
        digests = _written(run_dir) | set(map(_digest, files.values()))
        write_file(run_dir / WRITTEN, "\n".join(sorted(digests)).encode("ascii"))
    replace_folder(run_dir / IMPORT_FOLDER, files)
    return notes


def edited_files(run_dir: Path) -> dict[str, bytes]:
    """What the import folder holds that mads did not write, apart from a system's hidden files."""
    written = _written(run_dir)
    return {
        name.removeprefix(f"{IMPORT_FOLDER}/"): content
        for name, content in folder_copy(run_dir, IMPORT_FOLDER).items()
        if _digest(content) not in written and not Path(name).name.startswith(".")
    }


def unedited(run_dir: Path, name: str) -> bytes | None:
    """An import file, if it is there as mads wrote it."""
    content = folder_copy(run_dir, IMPORT_FOLDER).get(f"{IMPORT_FOLDER}/{name}")
    return content if content and is_as_written(run_dir, content) else None


def is_as_written(run_dir: Path, content: bytes) -> bool:
    return _digest(content) in _written(run_dir)


def _written(run_dir: Path) -> set[str]:
    path = run_dir / WRITTEN
    try:
        return set(path.read_text("ascii", "replace").split()) if path.exists() else set()
    except OSError as error:
        raise StorageError.reading(path, error) from error


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
