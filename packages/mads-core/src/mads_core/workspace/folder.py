"""The folder that holds runs stands for its newest one."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mads_core.errors import InputError
from mads_core.remedies import Resume
from mads_core.support.text import normalize, quoted
from mads_core.support.urls import site_of

WORKSPACE = "workspace.json"
RECORD = "run.json"


@dataclass(frozen=True, slots=True)
class Listed:
    run_dir: Path
    run_id: str
    parent: str | None
    name: str
    site: str
    is_finished: bool
    # As a run's id: when it finished or, failing that, when it began.
    time: str
    # Whether it took in what people changed. None if the release that made it never looked.
    by_hand: bool | None


def find_run(path: str | Path, *, finished: bool = True) -> Path:
    """The run at this path, or else the newest one in it. Runs of several businesses are an `InputError`."""
    path = Path(path)
    if (path / WORKSPACE).exists() or not path.is_dir():
        return path
    every = runs_in(path)
    runs = [run for run in every if run.is_finished or not finished]
    if every and not runs:
        raise InputError(f"{path} holds no finished run", remedy=Resume(every[-1].run_dir))
    # A business may change its name or its site from one run to the next.
    parents = {run.parent for run in runs}
    newest_of = {(normalize(run.name), run.site): run for run in runs if run.run_id not in parents}
    if len(newest_of) > 1:
        raise InputError(
            f"{path} holds the runs of several businesses; name one run, or give each business its own --out",
            *(f"{quoted(run.name)} ({run.site}): {run.run_dir}" for run in newest_of.values()),
        )
    return next((run.run_dir for run in newest_of.values()), path)


def line_of(run_dir: Path, most: int) -> Iterator[Path]:
    """A run and then those before it that lie beside it, as long as each looked for hand edits."""
    for _ in range(most):
        yield run_dir
        run = _listed(run_dir)
        run_dir = folder_of(run_dir) / str(run.parent)
        if run.by_hand is None or run.parent is None or not (run_dir / WORKSPACE).is_file():
            return


def folder_of(run_dir: Path) -> Path:
    return run_dir.resolve().parent if run_dir.name in ("", "..") else run_dir.parent


def id_of(run_dir: Path) -> str:
    """Its name, even where the path is `.` or a link."""
    return run_dir.resolve().name


def later_runs(folder: Path, run_id: str) -> list[Listed]:
    """The finished runs in this folder that come from that one, the newest last."""
    runs, family = [run for run in runs_in(folder) if run.is_finished], {run_id}
    for run in sorted(runs, key=lambda run: run.run_id):
        if run.parent in family:
            family.add(run.run_id)
    return [run for run in runs if run.parent in family]


def runs_in(folder: Path) -> list[Listed]:
    return sorted(
        (_listed(each.parent) for each in folder.glob(f"[!.]*/{WORKSPACE}")), key=lambda run: run.time
    )


def _listed(run_dir: Path) -> Listed:
    record = read_record(run_dir / RECORD)
    if "business" not in record:
        # Format version 1, or a run that was killed at its very start.
        workspace = read_record(run_dir / WORKSPACE)
        record["business"] = _object(workspace.get("input")).get("business")
        record["parent"] = _object(workspace.get("revision") or workspace.get("parent")).get("run_id")
    business = _object(record["business"])
    run_id = str(record.get("run_id", run_dir.name))
    return Listed(
        run_dir,
        run_id,
        Path(str(record["parent"])).name if record.get("parent") else None,
        str(business.get("name", "")),
        site_of(str(business.get("url", ""))),
        any((run_dir / name).exists() for name in ("account.json", "exported.json")),
        str(record.get("finished") or run_id),
        record.get("by_hand"),
    )


def read_record(path: Path) -> dict[str, Any]:
    """A damaged file is reported by whoever opens its run."""
    try:
        return _object(json.loads(path.read_bytes()))
    except (OSError, ValueError):
        return {}


def _object(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
