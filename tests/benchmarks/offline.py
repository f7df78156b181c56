"""An account of 5,000 groups with no model: each command that makes or reads it."""

import asyncio
import gc
import shutil
import tempfile
import time
from functools import partial
from pathlib import Path

from mads_core.agent import ChatError, LoopDriver
from mads_core.check import check
from mads_core.input import load_input
from mads_core.offline import OfflineModel
from mads_core.run import Drivers, RunConfig, export_run, generate, pull
from tests.benchmarks.processes import MADS, PYTHON, fastest, run
from tests.benchmarks.ratio import Ratio, against_a_tenth
from tests.benchmarks.shop import write_shop
from tests.support.command import OFFLINE
from tests.support.editor import ACCOUNT_FILE
from tests.support.scripts import offline

GROUPS, MOST_GROUPS = 5_000, 20_000
TRIALS = 3
SEED = 8
ADVERTOOLS = """
import advertools, pandas
names = list(pandas.read_csv("catalog.csv")["name"])
words = ["buy", "price", "online", "shop", "order"]
keywords = advertools.kw_generate(names, words, 2, ["Exact", "Phrase"], order_matters=False)
templates = ["{}", "Buy {}", "{} Online", "Order {}", "Try {}"]
ads = pandas.DataFrame({each: advertools.ad_create(each, names, "Tea") for each in templates})
assert len(keywords) == 50_000 and ads.size == 25_000
keywords.to_csv("keywords.csv", index=False)
ads.to_csv("ads.csv", index=False)
"""


class StoppingModel(OfflineModel):
    """Ends the run after the first patterns, which leaves a resume both work to read and work to do."""

    has_filled = False

    async def complete(self, request):
        if self.has_filled:
            raise ChatError("stopped", ends_run=True)
        response = await super().complete(request)
        self.has_filled = any(call.name == "set_group_pattern" for call in response.tool_calls)
        return response


class Job:
    """A shop, with a finished run and an unfinished one."""

    def __init__(self, folder, groups):
        self.folder, self.groups = folder, groups
        self.business = write_shop(folder, groups, seed=SEED)
        finished = asyncio.run(self.generate(offline()))
        assert sum(len(each.ad_groups) for each in finished.account.campaigns) == groups
        unfinished = asyncio.run(self.generate(Drivers(LoopDriver(StoppingModel()), provider="offline")))
        assert unfinished.status == "incomplete"
        self.finished, self._unfinished = finished.run_dir, unfinished.run_dir
        self.export = shutil.copy(self.finished / ACCOUNT_FILE, folder)

    async def generate(self, drivers):
        config = RunConfig(out=self.folder / "out", max_ad_groups=self.groups, skip_url_check=True)
        return await generate(load_input(self.business), drivers, config=config)

    def unfinished(self):
        return shutil.copytree(self._unfinished, self.fresh())

    def fresh(self):
        return Path(tempfile.mkdtemp(dir=self.folder), "run")


def seconds_of(work):
    gc.collect()
    started = time.perf_counter()
    assert asyncio.run(work).exit_code == 0
    return time.perf_counter() - started


def generating(folder, groups):
    return run(MADS, "generate", *OFFLINE, "--max-ad-groups", groups, cwd=folder)


WAYS = {
    ("Generate", "CLI"): lambda job: generating(job.folder, job.groups).seconds,
    ("Generate", "API"): lambda job: seconds_of(job.generate(offline())),
    ("Export", "CLI"): lambda job: run(MADS, "export", job.finished, "--skip-url-check").seconds,
    ("Export", "API"): lambda job: seconds_of(export_run(job.finished)),
    ("Resume", "CLI"): lambda job: run(MADS, "generate", "--resume", job.unfinished()).seconds,
    ("Resume", "API"): lambda job: seconds_of(
        generate(None, offline(), config=RunConfig(resume=job.unfinished()))
    ),
    ("Check", "CLI"): lambda job: run(MADS, "check", job.export, "--skip-url-check").seconds,
    ("Check", "API"): lambda job: seconds_of(check(job.export)),
    ("Adopt", "CLI"): lambda job: (
        run(
            MADS, "pull", job.export, "--business", job.business, "--out", job.fresh(), "--skip-url-check"
        ).seconds
    ),
    ("Adopt", "API"): lambda job: seconds_of(
        pull(job.export, load_input(job.business), config=RunConfig(out=job.fresh()))
    ),
}


def against_advertools(folder):
    write_shop(folder, GROUPS, seed=SEED)
    ours, theirs = fastest(
        partial(generating, folder, GROUPS), partial(run, PYTHON, "-c", ADVERTOOLS, cwd=folder), trials=5
    )
    work = f"Generate {GROUPS:,} groups offline (CLI)"
    detail = f"{ours.seconds:.2f} s against {theirs.seconds:.2f} s"
    write_shop(folder / "largest", MOST_GROUPS, seed=SEED)
    largest = generating(folder / "largest", MOST_GROUPS)
    return [
        Ratio(
            f"{work}, against advertools",
            ours.seconds / theirs.seconds,
            2,
            True,
            f"{detail}, in {ours.megabytes:.0f} MB",
        ),
        Ratio(
            f"Generate {MOST_GROUPS:,} groups offline (CLI): peak MB",
            largest.megabytes,
            400,
            True,
            f"in {largest.seconds:.1f} s",
        ),
    ]


def measure() -> list[Ratio]:
    with tempfile.TemporaryDirectory() as name:
        # First, while this process is small: a child's peak memory is never less than its parent's.
        ratios = against_advertools(Path(name, "alone"))
        small, large = Job(Path(name, "small"), GROUPS // 10), Job(Path(name, "large"), GROUPS)
        for (verb, way), seconds in WAYS.items():
            tenth, whole = fastest(partial(seconds, small), partial(seconds, large), trials=TRIALS)
            ratios.append(against_a_tenth(f"{verb} {GROUPS:,} groups offline ({way})", whole, tenth))
    return ratios
