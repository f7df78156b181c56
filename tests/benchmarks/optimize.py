"""Whether `optimize` is no slower than it was, grows as its reports do, and its digest not at all."""

import asyncio
import csv
import gc
import shutil
import tempfile
import time
from pathlib import Path

from tests.benchmarks.ratio import Ratio, against_a_tenth
from tests.support.reports import optimized, random_account, save_all

ROWS = 500_000
TRIALS = 3
# Release 0.1.0, measured once in this way. It is not installed beside this one, so it cannot be run here.
RELEASED = 9


def measure() -> list[Ratio]:
    with tempfile.TemporaryDirectory() as scratch:
        small, large = (
            save_all(Path(scratch, str(rows)), random_account(0, rows, planted=True))
            for rows in (ROWS // 10, ROWS)
        )
        trials = [(_cost(small), _cost(large), _reading(large)) for _ in range(TRIALS)]
    (tenth, short), (whole, long), reading = map(min, zip(*trials, strict=True))
    work = f"{ROWS:,} search terms, against"
    return [
        Ratio(
            f"Optimize {work} only reading them",
            whole / reading,
            RELEASED,
            True,
            f"{whole:.2f} s and {reading:.2f} s of CPU",
        ),
        against_a_tenth(f"Optimize {ROWS:,} search terms (CPU)", whole, tenth),
        Ratio(
            f"Digest of {work} a tenth",
            long / short,
            1.1,
            True,
            f"{long:,} and {short:,} bytes of transcript",
        ),
    ]


def _reading(reports):
    gc.collect()
    started = time.process_time()
    with (reports / "searches.csv").open(encoding="utf-8", newline="") as file:
        assert list(csv.reader(file))
    return time.process_time() - started


def _cost(reports):
    """Seconds of CPU, and the size of what the agent read and wrote."""
    gc.collect()
    started = time.process_time()
    result = asyncio.run(optimized(reports, reports.parent / "out"))
    seconds = time.process_time() - started
    assert "xxx same day" in {change.text for change in result.changes}
    size = (result.run_dir / "transcripts" / "optimize.jsonl").stat().st_size
    shutil.rmtree(result.run_dir)
    return seconds, size
