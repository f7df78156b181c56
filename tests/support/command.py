"""The `mads` command in a process of its own."""

import os
import subprocess
import sys

MADS = (sys.executable, "-m", "mads_cli")
OFFLINE = ("--provider", "offline", "--skip-url-check")


def mads(*arguments, cwd, env=None, **options):
    return subprocess.run(
        [*MADS, *map(str, arguments)],
        cwd=cwd,
        env=os.environ | (env or {}),
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=120,
        check=False,
        **options,
    )


def only_run(folder):
    (run_dir,) = (folder / "out").glob("2*")
    return run_dir
