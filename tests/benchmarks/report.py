"""How long the report of a 5,000-group account takes to open and filter in Chromium."""

import statistics
import tempfile
import time
from pathlib import Path

from mads_core.report import render_reports
from tests.benchmarks.ratio import Ratio
from tests.support.browser import CHROMIUM, NO_CHROMIUM, chromium
from tests.support.outcomes import large_outcome

GROUPS = 5_000
ALLOWED_SECONDS = 2
TRIALS = 3


def measure() -> list[Ratio]:
    if CHROMIUM is None:
        print(f"report: skipped, {NO_CHROMIUM}")
        return []
    outcome = large_outcome(GROUPS)
    started = time.process_time()
    html = render_reports(outcome)["report.html"]
    rendering = time.process_time() - started
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        path = Path(folder, "report.html")
        path.write_bytes(html)
        seconds = statistics.median(_open_and_filter(browser, path) for _ in range(TRIALS))
    return [
        Ratio(
            f"Open and filter the report of {GROUPS:,} groups, against {ALLOWED_SECONDS} s",
            seconds / ALLOWED_SECONDS,
            target=1,
            at_most=True,
            detail=f"{seconds:.2f} s for {len(html) / 1e6:.1f} MB, written in {rendering:.2f} s of CPU",
        )
    ]


def _open_and_filter(browser, path):
    """Seconds from asking for the file until the last group, found by the filter, is on the screen."""
    last = f"Blend {GROUPS - 1}"
    with browser.new_page() as page:
        started = time.perf_counter()
        page.goto(path.as_uri())
        page.locator("#filter").fill(last)
        page.locator("h4", has_text=last).wait_for()
        return time.perf_counter() - started
