"""Where a run's business.toml was read, so that `update` can read it again."""

import os
from contextlib import suppress
from pathlib import Path

from mads_core.input import Input
from mads_core.input.model import BUSINESS_FILE
from mads_core.workspace.state import Workspace


def source_paths(advertiser: Input, out: Path) -> tuple[str, ...]:
    """From the folder of runs, which holds when a project is moved whole; and in full."""
    if (file := advertiser.files.get(BUSINESS_FILE)) is None:
        return ()
    # On Windows there is no way from one drive to another.
    with suppress(ValueError):
        return Path(os.path.relpath(file.resolve(), out.resolve())).as_posix(), str(file)
    return (str(file),)


def source_of(run_dir: Path, workspace: Workspace) -> Path | None:
    """The first of them at which there is a file."""
    paths = (Path(os.path.normpath(run_dir.resolve().parent / each)) for each in workspace.source)
    return next((path for path in paths if path.is_file()), None)
