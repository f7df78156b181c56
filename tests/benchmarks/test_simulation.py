"""The simulation keeps working. Nothing is timed, and a token is four characters."""

from functools import partial

import pytest

from tests.benchmarks.simulation import sides
from tests.benchmarks.simulation.baseline import seconds_of
from tests.benchmarks.simulation.limit import RateLimit
from tests.benchmarks.simulation.scenarios import SHAPES, large_account, small_account
from tests.support.vendors import Tokens


def count_tokens(text):
    return len(text) // 4


@pytest.mark.parametrize(
    ("account", "from_patterns", "share_of_the_price"),
    [(partial(small_account, sizes=SHAPES[1]), 0, 1.02), (partial(large_account, groups=200), 190, 0.5)],
)
def test_both_sides_deliver_the_same_and_patterns_save_money(
    tmp_path, account, from_patterns, share_of_the_price
):
    scenario = account(tmp_path, seed=0)
    plain, _ = sides.baseline(scenario, count_tokens, tmp_path / "baseline")
    ours = sides.through_api(scenario, count_tokens, tmp_path / "mads", waits=False)
    assert ours.delivered == plain.delivered
    assert len(ours.delivered) == scenario.groups + len(scenario.campaigns)
    assert (plain.from_patterns, ours.from_patterns) == (0, from_patterns)
    assert any(turn.cache_read for turn in plain.turns)
    assert ours.price < share_of_the_price * plain.price


def test_the_baseline_spends_no_turn_on_its_brief_and_caches_all_that_it_reads_again(tmp_path):
    scenario = small_account(tmp_path, 0, SHAPES[0])
    plan, *turns = sides.baseline(scenario, count_tokens, tmp_path / "baseline")[0].turns
    assert (plan.cache_write, len(turns)) == (0, 2 * len(scenario.campaigns))
    for writing, repair in zip(turns[::2], turns[1::2], strict=True):
        assert (repair.cache_read, repair.cache_write) == (writing.input, 0)


def test_the_auditor_has_every_invention_written_again_for_a_small_share_of_the_price(tmp_path):
    scenario = large_account(tmp_path, seed=0, groups=200)
    alone = sides.through_api(scenario, count_tokens, tmp_path / "alone", waits=False)
    audited = sides.with_auditor(scenario, count_tokens, tmp_path / "audited", waits=False)
    assert (audited.delivered, audited.from_patterns) == (alone.delivered, alone.from_patterns)
    assert alone.price < audited.price < 1.25 * alone.price


def test_the_baseline_waits_for_the_rate_limit_only_as_long_as_it_must():
    plan, campaigns = [Tokens(0, 6000)], [[Tokens(0, 6000)], [Tokens(0, 6000)]]
    assert seconds_of(plan, campaigns) == pytest.approx(2 * 100.8)
    # The second campaign lacks 4,000 tokens, which is half a minute's worth.
    assert seconds_of(plan, campaigns, RateLimit()) == pytest.approx(2 * 100.8 + 30)
