"""Timing whole processes. Their peak memory comes from `wait4`, so this needs Linux or macOS."""

import compileall
import os
import subprocess
import sys
import sysconfig
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from tests.support.builders import ROOT

MADS = Path(sysconfig.get_path("scripts"), "mads")
PYTHON = sys.executable


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    cpu: float


def compile_sources():
    """As pip does on installing. Ours and the libraries alike would otherwise be timed compiling."""
    for folder in (ROOT / "packages", sysconfig.get_path("purelib")):
        compileall.compile_dir(folder, quiet=2, workers=0)


def run(*command, cwd=None, env=None, status=0):
    """The wall-clock time, peak memory and CPU time of a command, which must exit with this status."""
    with tempfile.TemporaryFile() as output:
        started = time.perf_counter()
        with subprocess.Popen(
            list(map(str, command)),
            cwd=cwd,
            env=os.environ | (env or {}),
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        ) as process:
            _, ended, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - started
        output.seek(0)
        assert os.waitstatus_to_exitcode(ended) == status, output.read()[-2000:].decode(errors="replace")
    megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    return Cost(seconds, megabytes, usage.ru_utime + usage.ru_stime)


def fastest(*jobs, trials):
    """The best result of each job. They take turns, so that a busy moment falls on all alike."""
    return [min(results) for results in zip(*([job() for job in jobs] for _ in range(trials)), strict=True)]
