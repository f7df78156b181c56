import math
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mads_core.optimize.chance import Variety, _log_chance, at_least, at_most, false_alarms, false_shares


@given(st.integers(0, 90), st.floats(0.01, 60))
def test_without_order_values_both_tails_are_poissons(count, mean):
    chances = [math.exp(each * math.log(mean) - mean - math.lgamma(each + 1)) for each in range(400)]
    assert at_most(count, mean) == pytest.approx(sum(chances[: count + 1]), abs=1e-9)
    assert at_least(count, mean) == pytest.approx(sum(chances[count:]), abs=1e-9)


def test_a_fraction_of_a_conversion_counts_against_either_verdict():
    assert (at_most(0.01, 9), at_least(2.99, 1)) == (at_most(1, 9), at_least(2, 1))


def test_half_a_million_conversions_agree_with_the_normal_curve():
    assert at_most(500_000 - 1414, 500_000) == pytest.approx(0.0228, abs=2e-4)


@pytest.mark.parametrize(("orders", "mean", "spread"), [(0, 3, 1), (4, 12, 1), (20, 30, 0.3), (3, 10, 2.5)])
def test_with_order_values_the_tail_agrees_with_a_simulation(orders, mean, spread):
    draw = random.Random(1)

    def value():
        total, passed = 0, draw.expovariate(1)
        while passed < mean:
            total, passed = total + draw.gammavariate(1 / spread, spread), passed + draw.expovariate(1)
        return total

    share = sum(value() <= orders for _ in range(20_000)) / 20_000
    assert at_most(orders, mean, spread) == pytest.approx(share, rel=0.15)


def test_bringing_nothing_says_less_where_rates_differ_more():
    alike = Variety.of([(count, 20, 0) for count in (18, 22, 25, 16, 20, 19) * 10])
    unlike = Variety.of([(count, 20, 0) for count in (3, 45, 8, 30, 12, 22) * 10])
    assert math.exp(-10) < alike.shortfalls(10, 0)[0].chance < unlike.shortfalls(10, 0)[0].chance / 20


@pytest.mark.parametrize(("variance", "mean"), [(0.1, 20), (0.7, 40), (2, 12)])
def test_shortfalls_agree_with_summing_over_the_rates(variance, mean):
    steps = [step / 20 for step in range(-160, 161)]
    rates = {mean * math.exp(z * variance**0.5 - variance / 2): math.exp(-z * z / 2) for z in steps}
    for count in range(4):
        exact = sum(weight * math.exp(-rate) * rate**count for rate, weight in rates.items())
        exact /= sum(rates.values()) * math.factorial(count)
        assert math.exp(_log_chance(count, mean, variance)) == pytest.approx(exact, rel=0.03)


def test_what_never_converts_does_not_teach_that_this_is_usual():
    sound = [(count, 10, 0) for count in (8, 12, 9, 11)]
    assert Variety.of(sound) == Variety.of([*sound, *[(0, 10, 0)] * 20])


def test_what_hardly_converts_teaches_little():
    sound = [(count, 20, 0) for count in (16, 24, 18, 22) * 5]
    with_waste = Variety.of([*sound, *[(2, 20, 0)] * 3])
    assert with_waste.variance == pytest.approx(Variety.of(sound).variance, rel=0.2)


def test_an_event_is_charged_only_with_those_that_are_as_unlikely():
    assert false_alarms({(0.3,): 1, (0.01,): 1, (0.001, 0.3): 1}, [0.01]) == pytest.approx([0.011])
    assert false_alarms({(0.02,): 2}, [0.02, 0.02]) == pytest.approx([0.02, 0.02])


def test_an_event_that_another_holds_is_not_charged_twice():
    assert false_alarms({(0.004, 0.01): 1}, [0.01]) == pytest.approx([0.01])


def test_the_share_of_luck_steps_up_and_never_ranks_a_larger_p_lower():
    assert false_shares([0.04, 0.01, 0.035, 0.005], 8) == pytest.approx([0.08, 0.04, 0.08, 0.04])
