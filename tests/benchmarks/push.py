"""Planning a push of 5,000 groups against exporting them, and what a small change to the catalog sends."""

import asyncio
import tempfile
import time
from pathlib import Path

from mads_core.input import load_input
from mads_core.run import RunConfig, export_run, generate, update
from tests.benchmarks.offline import GROUPS, SEED
from tests.benchmarks.processes import MADS, fastest, run
from tests.benchmarks.ratio import Ratio
from tests.benchmarks.shop import write_shop
from tests.benchmarks.update import change_catalog
from tests.support.google_ads import CUSTOMER, FakeGoogleAds
from tests.support.live import Live
from tests.support.scripts import offline


def measure() -> list[Ratio]:
    with tempfile.TemporaryDirectory() as name, FakeGoogleAds(checks_replies=False) as google:
        folder = Path(name)
        live = Live(google, folder / "out")
        config = RunConfig(out=live.out, max_ad_groups=GROUPS + 100, max_tokens=0)
        asyncio.run(generate(load_input(write_shop(folder, GROUPS, seed=SEED)), offline(), config=config))
        ratios = planning(live, "for an empty account")
        asyncio.run(live.push(enable=True))
        whole = len(live.sent)
        change_catalog(folder / "catalog.csv")
        asyncio.run(update(live.out, offline()))
        ratios += planning(live, "after 1% of the items changed")
        asyncio.run(live.push())
        work = f"Push 1% of {GROUPS:,} items: share of the first push's operations"
        return [*ratios, Ratio(work, len(live.sent) / whole, 0.02, True, f"{len(live.sent):,} of {whole:,}")]


def planning(live, case):
    """With no terminal and no `--yes`, the command prints its plan and exits 2."""
    plan = (MADS, "push", live.out, "--customer", CUSTOMER, "--skip-url-check")
    ways = {
        "CLI": (
            lambda: run(*plan, env=live.google.environment, status=2).cpu,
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
