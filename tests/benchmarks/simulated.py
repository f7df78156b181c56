"""Time and price of a run with a simulated model, against the plain design with the same model.

No time is scaled. mads runs against the clock, its own work included. The baseline is charged only the
model's waits, which are added up, since sitting through them would take over twenty minutes.
"""

import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

from tests.benchmarks.ratio import Ratio
from tests.benchmarks.simulation import sides
from tests.benchmarks.simulation.scenarios import SHAPES, large_account, small_account

TOKENIZER = "HuggingFaceTB/SmolLM2-135M-Instruct"
SEED = 8
# How many times faster, and how many times cheaper.
SMALL_TARGETS, LARGE_TARGETS = (3, 1.15), (15, 6)
AUDITOR_TIME, AUDITOR_COST = 0.2, 0.25
WAYS = (sides.through_cli, sides.through_api, sides.with_auditor)


def token_counter():
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_pretrained(TOKENIZER).compile()
    return cache(lambda text: len(tokenizer.encode(text).ids))


def side_by_side(runs, count_tokens, folder, seconds_apart):
    """They mostly wait, so they share the time. Starting apart keeps their own work from falling together."""
    with ThreadPoolExecutor(len(runs)) as pool:
        jobs = []
        for number, (way, scenario) in enumerate(runs):
            jobs.append(pool.submit(way, scenario, count_tokens, folder / f"run-{number}"))
            time.sleep(seconds_apart)
    return [job.result() for job in jobs]


def compare(scenario, baseline, results, faster, cheaper):
    (plain, plain_limited), (cli, api, audited, *limited) = baseline, results
    assert all(each.delivered == plain.delivered for each in results)

    def row(what, *figures):
        return Ratio(f"{scenario.title}, simulated: {what}", *figures)

    detail = f"{cli.seconds:,.1f} s (CLI) and {api.seconds:,.1f} s (API) against {plain.seconds:,.1f} s"
    detail += f"; {api.from_patterns} groups from patterns" if api.from_patterns else ""
    yield row("times faster", plain.seconds / max(cli.seconds, api.seconds), faster, False, detail)
    ours = max(cli, api, key=lambda result: result.price)
    detail = f"{_spending(ours)} against {_spending(plain)}"
    yield row("times cheaper", plain.price / ours.price, cheaper, False, detail)
    added = "share that the auditor adds to the"
    detail = f"{audited.seconds:,.1f} s against {api.seconds:,.1f} s"
    yield row(f"{added} time", audited.seconds / api.seconds - 1, AUDITOR_TIME, True, detail)
    detail = f"{_spending(audited)} against {_spending(api)}"
    yield row(f"{added} cost", audited.price / api.price - 1, AUDITOR_COST, True, detail)
    for each in limited:
        detail = f"{each.seconds:,.1f} s against {plain_limited:,.1f} s"
        detail += f"; {each.refused} requests refused, and no mission failed"
        yield row("times faster under a rate limit", plain_limited / each.seconds, 1, False, detail)


def _spending(result):
    return f"{result.price:,.0f} ({sum(turn.output for turn in result.turns):,} tokens out)"


def measure_all(scenarios, ways, targets, folder, seconds_apart):
    count_tokens = token_counter()
    baselines = [sides.baseline(each, count_tokens, folder / "baselines") for each in scenarios]
    runs = [(way, each) for each in scenarios for way in ways]
    results = iter(side_by_side(runs, count_tokens, folder, seconds_apart))
    for scenario, baseline in zip(scenarios, baselines, strict=True):
        yield from compare(scenario, baseline, [next(results) for _ in ways], *targets)


def measure() -> list[Ratio]:
    with tempfile.TemporaryDirectory() as name:
        small, large = Path(name, "small"), Path(name, "large")
        shapes = [small_account(small, SEED, sizes) for sizes in SHAPES]
        return [
            *measure_all(shapes, (*WAYS, sides.under_a_limit), SMALL_TARGETS, small, 3),
            *measure_all([large_account(large, SEED)], WAYS, LARGE_TARGETS, large, 12),
        ]
