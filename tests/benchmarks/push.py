"""Planning a push of 5,000 groups against exporting them, and what a small change to the catalog sends."""

import asyncio
import tempfile
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from mads_core.run import export_run, update
from tests.benchmarks.offline import GROUPS
from tests.benchmarks.processes import MADS, fastest, run
from tests.benchmarks.ratio import Ratio, against_a_tenth
from tests.benchmarks.update import changed_shop
from tests.support.google_ads import CUSTOMER, FakeGoogleAds
from tests.support.live import Live
from tests.support.scripts import offline


@contextmanager
def shop_of(groups):
    """With a first run, an empty account, and a catalog that has changed since."""
    with tempfile.TemporaryDirectory() as name, FakeGoogleAds(checks_replies=False) as google:
        changed_shop(Path(name), groups, offline())
        yield Live(google, Path(name, "out"))


def measure() -> list[Ratio]:
    with shop_of(GROUPS) as live, shop_of(GROUPS // 10) as small:
        ratios = planning(live, "for an empty account")
        for each in (live, small):
            asyncio.run(each.push(enable=True))
            asyncio.run(update(each.out, offline()))
        whole = len(live.sent)
        ratios += planning(live, "after 1% of the items changed")
        seconds = fastest(partial(plan_by_command, live), partial(plan_by_command, small), trials=2)
        ratios.append(against_a_tenth(f"Plan that push of {GROUPS:,} groups (CLI)", *seconds))
        asyncio.run(live.push())
        work = f"Push 1% of {GROUPS:,} items: share of the first push's operations"
        return [*ratios, Ratio(work, len(live.sent) / whole, 0.02, True, f"{len(live.sent):,} of {whole:,}")]


def plan_by_command(live):
    """With no terminal and no `--yes`, the command prints its plan and exits 2."""
    plan = (MADS, "push", live.out, "--customer", CUSTOMER, "--skip-url-check")
    return run(*plan, env=live.google.environment, status=2).cpu


def planning(live, case):
    ways = {
        "CLI": (
            partial(plan_by_command, live),
            lambda: run(MADS, "export", live.out, "--skip-url-check").cpu,
        ),
        "API": (lambda: timed(live.plan()), lambda: timed(export_run(live.out))),
    }
    ratios = []
    for way, jobs in ways.items():
        ours, export = fastest(*jobs, trials=2)
        work = f"Plan a push of {GROUPS:,} groups {case} ({way}), against export"
        ratios.append(Ratio(work, ours / export, 2, True, f"{ours:.2f} s against {export:.2f} s of CPU"))
    return ratios


def timed(work):
    """The fake runs in this process, so its time counts against the plan."""
    started = time.process_time()
    asyncio.run(work)
    return time.process_time() - started
