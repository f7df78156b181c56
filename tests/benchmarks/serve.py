"""How soon the editor of a 20,000-group account is on the screen, and how soon it answers a key."""

import statistics
import tempfile
import time
from pathlib import Path

from tests.benchmarks.processes import MADS, run
from tests.benchmarks.ratio import Ratio, against_a_tenth
from tests.benchmarks.shop import write_shop
from tests.support.browser import CHROMIUM, NO_CHROMIUM, chromium
from tests.support.command import OFFLINE
from tests.support.serving import served

GROUPS = 20_000
FIRST_SCREEN, CHECK = 1, 0.1
KEYS = "fresh leaves"
FIELDS = {
    "a headline": "Headline 1",
    "a new keyword": "Add a keyword",
    "a campaign's negative": "Add a negative",
}


def measure() -> list[Ratio]:
    if CHROMIUM is None:
        print(f"serve: skipped, {NO_CHROMIUM}")
        return []
    with tempfile.TemporaryDirectory() as folder:
        large, small = Path(folder, "large"), Path(folder, "small")
        for each, groups in ((large, GROUPS), (small, GROUPS // 10)):
            write_shop(each, groups)
            run(MADS, "generate", *OFFLINE, "--max-ad-groups", groups + 100, cwd=each)
        start = against_a_tenth(f"Start the editor of {GROUPS:,} groups", _start(large), _start(small))
        return [*measure_in(large), start]


def _start(folder):
    started = time.perf_counter()
    with served(folder):
        return time.perf_counter() - started


def measure_in(folder):
    with chromium() as browser, browser.new_page() as page, served(folder) as address:
        ready = time.perf_counter()
        page.goto(address)
        page.locator(".group .headline").first.wait_for(state="attached")
        page.evaluate("new Promise(requestAnimationFrame)")
        shown = time.perf_counter() - ready
        checks = _checks(page)
    slowest = max(checks.values())
    return [
        Ratio(
            f"The editor's first screen with {GROUPS:,} groups, against {FIRST_SCREEN} s",
            shown / FIRST_SCREEN,
            target=1,
            at_most=True,
            detail=f"{shown:.2f} s",
        ),
        Ratio(
            f"The slowest kind of edit to check there, against {CHECK * 1000:.0f} ms",
            slowest / CHECK,
            target=1,
            at_most=True,
            detail=", ".join(f"{seconds * 1000:.0f} ms for {name}" for name, seconds in checks.items()),
        ),
    ]


def _checks(page):
    """In the largest campaign, the median time from a key's request to the end of its answer."""
    sizes = page.locator(".campaign > .list").evaluate_all("all => all.map(each => +each.dataset.matches)")
    campaign = page.locator(".campaign").nth(sizes.index(max(sizes)))
    campaign.get_by_text("Edit the").first.click()
    medians = {}
    for name, label in FIELDS.items():
        card = campaign.locator(".wide" if "campaign" in name else ".group").first
        card.get_by_label(label, exact=True).focus()
        seconds = []
        for key in KEYS:
            with page.expect_request_finished(lambda request: request.url.endswith("/check")) as sent:
                page.keyboard.type(key)
            seconds.append(sent.value.timing["responseEnd"] / 1000)
        page.keyboard.press("Escape")
        medians[name] = statistics.median(seconds)
    return medians
