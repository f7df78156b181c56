"""Time and price of a run with a simulated model, against the plain design with the same model.

No time is scaled. mads runs against the clock, its own work included. The baseline is charged only the
model's waits, which are added up, since sitting through them would take over twenty minutes.
"""

import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

from tests.benchmarks.ratio import Ratio
from tests.benchmarks.simulation import sides
from tests.benchmarks.simulation.scenarios import even_account, large_account, small_account

TOKENIZER = "HuggingFaceTB/SmolLM2-135M-Instruct"
SEED = 8
# How many times faster, and how many times cheaper.
TARGETS = {even_account: (1.2, 1.1), small_account: (3.5, 1.3), large_account: (10, 10)}
AUDITOR_TIME, AUDITOR_COST = 0.2, 0.25
WAYS = {"CLI": sides.through_cli, "API": sides.through_api}


def token_counter():
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_pretrained(TOKENIZER).compile()
    return cache(lambda text: len(tokenizer.encode(text).ids))


def compare(scenario, count_tokens, folder, faster, cheaper):
    plain = sides.baseline(scenario, count_tokens, folder / "baseline")
    # Both mostly wait, so they share the time.
    with ThreadPoolExecutor() as pool:
        runs = {way: pool.submit(run, scenario, count_tokens, folder / way) for way, run in WAYS.items()}
        audited = pool.submit(sides.with_auditor, scenario, count_tokens, folder / "audited")
    results = {way: run.result() for way, run in runs.items()}
    for way, ours in results.items():
        assert ours.delivered == plain.delivered
        detail = f"{ours.seconds:,.1f} s against {plain.seconds:,.1f} s"
        work = f"{scenario.title}, simulated ({way}): times faster"
        yield Ratio(work, plain.seconds / ours.seconds, faster, False, detail)
    ours = max(results.values(), key=lambda result: result.price)
    detail = f"{_spending(ours)} against {_spending(plain)}"
    yield Ratio(
        f"{scenario.title}, simulated: times cheaper", plain.price / ours.price, cheaper, False, detail
    )
    yield from _of_auditor(scenario, audited.result(), results["API"])


def _of_auditor(scenario, audited, alone):
    assert audited.delivered == alone.delivered
    work = f"{scenario.title}, simulated: share that the auditor adds to the"
    detail = f"{audited.seconds:,.1f} s against {alone.seconds:,.1f} s"
    yield Ratio(f"{work} time", audited.seconds / alone.seconds - 1, AUDITOR_TIME, True, detail)
    detail = f"{_spending(audited)} against {_spending(alone)}"
    yield Ratio(f"{work} cost", audited.price / alone.price - 1, AUDITOR_COST, True, detail)


def _spending(result):
    return f"{result.price:,.0f} ({sum(turn.output for turn in result.turns):,} tokens out)"


def measure() -> list[Ratio]:
    count_tokens, ratios = token_counter(), []
    for account, targets in TARGETS.items():
        with tempfile.TemporaryDirectory() as name:
            ratios += compare(account(Path(name), SEED), count_tokens, Path(name), *targets)
    return ratios
