"""The files that a page hands over: a run's reports, and what there is to import."""

import io
import zipfile
from pathlib import Path

from mads_core.editing.history import find_in_history
from mads_core.workspace.import_files import IMPORT_FOLDER

_REPORTS = ("report.html", "report.md")


def download(open_run: Path, run_id: str, path: str) -> tuple[str, bytes] | None:
    """A name and its content. A `path` that ends in `/` gives that folder as a zip file.

    Both arguments are only compared with what is there, so neither can lead anywhere else.
    """
    if (found := find_in_history(open_run, run_id)) is None:
        return None
    run_dir = found.resolve()
    offered = (*(run_dir / name for name in _REPORTS), *sorted((run_dir / IMPORT_FOLDER).rglob("*")))
    files = {
        each.relative_to(run_dir).as_posix(): each
        for each in offered
        if each.is_file() and each.resolve().is_relative_to(run_dir)
    }
    if path in files:
        return files[path].name, files[path].read_bytes()
    if not (inside := [name for name in files if path.endswith("/") and name.startswith(path)]):
        return None
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in inside:
            archive.writestr(name, files[name].read_bytes())
    return f"{Path(path).name}-{run_id}.zip", content.getvalue()
