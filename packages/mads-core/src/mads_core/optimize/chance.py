"""How easily luck explains a result."""

import math
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple, Self

SIGNIFICANCE = 0.05

# Causes multiply, so sound rates spread log-normally. These variances of their logarithms reach from rates
# that differ a hundredfold to rates that are all alike.
_VARIANCES = tuple(2 / 1.7**step for step in range(12))
# Until its results say otherwise, an account's parts are taken to differ by about half.
_USUAL_VARIANCE, _VARIANCE_DOUBT = 0.2, 1.2
# What brought these shares of the conversions expected brought next to nothing.
_FEW = (0.05, 0.1, 0.15)
# With more to expect, it is the spread of rates that explains a poor result, and no longer the count.
_MANY = 60
_NEARLY = 1.5
# Waste would teach that sound things differ as much. So a poor result is put down to waste at these odds,
# which converts at about this share of the rate.
_ODDS_OF_WASTE, _LEAK, _LEAK_VARIANCE = 0.1, 0.05, 1.0
# What brought none of so many teaches nothing at all: in a small account it would be its own excuse.
_ON_TRIAL = 5


def at_most(orders: float, mean: float, spread: float = 0.0) -> float:
    """The chance that a Poisson number of orders is worth this many usual ones, or fewer.

    `spread` is the variance of an order's value over its squared mean. Without any, a fraction of a
    conversion counts as a whole one.
    """
    if not spread:
        most = math.ceil(round(orders, 6))
        return min(1.0, sum(weight for count, weight in _poisson(mean) if count <= most))
    return min(1.0, sum(weight * _worth_at_most(orders, count, spread) for count, weight in _poisson(mean)))


def at_least(orders: float, mean: float, spread: float = 0.0) -> float:
    """Likewise for this many or more. Without `spread`, a fraction counts as nothing."""
    if not spread:
        least = math.floor(round(orders, 6))
        return min(1.0, sum(weight for count, weight in _poisson(mean) if count >= least))
    return max(0.0, 1 - at_most(orders, mean, spread))


def _poisson(mean: float) -> Iterator[tuple[int, float]]:
    """Each count that has any chance to speak of, with that chance."""
    reach = 8 * math.sqrt(mean) + 8
    first = max(0, int(mean - reach))
    weight = math.exp(first * math.log(mean) - mean - math.lgamma(first + 1))
    for count in range(first, int(mean + reach) + 1):
        yield count, weight
        weight *= mean / (count + 1)


def _worth_at_most(orders: float, count: int, spread: float) -> float:
    """The sum of `count` gamma orders, whose cube root is close to normal (Wilson and Hilferty)."""
    if not (count and orders):
        return float(not count)
    variance = spread / count / 9
    return math.erfc((1 - variance - (orders / count) ** (1 / 3)) / math.sqrt(2 * variance)) / 2


def looks_wasted(count: float, mean: float) -> bool:
    return mean >= _ON_TRIAL and count <= _FEW[-1] * mean


class Shortfall(NamedTuple):
    """The `chance` that a sound thing brings fewer conversions than `under`."""

    under: float
    chance: float


@dataclass(frozen=True, slots=True)
class Variety:
    """How far the true rates of like things differ: a weight for each of the `_VARIANCES`.

    `fit` is the log likelihood of the results that it was learned from.
    """

    weights: tuple[float, ...]
    fit: float

    @classmethod
    def of(cls, results: Sequence[tuple[float, float, float]]) -> Self:
        """From conversions, those expected, and the doubt in that. What looks like waste teaches little."""
        rows = [
            (count, mean, doubt, math.log(_ODDS_OF_WASTE) + _log_chance(count, _LEAK * mean, _LEAK_VARIANCE))
            for count, mean, doubt in results
            if mean > 1e-6 and (count or mean < _ON_TRIAL)
        ]
        fits = [
            sum(
                _log_sum(_log_chance(count, mean, variance + doubt), as_waste)
                for count, mean, doubt, as_waste in rows
            )
            - (math.log(variance / _USUAL_VARIANCE) / _VARIANCE_DOUBT) ** 2 / 2
            for variance in _VARIANCES
        ]
        best = max(fits)
        weights = [math.exp(each - best) for each in fits]
        return cls(tuple(each / sum(weights) for each in weights), best + math.log(sum(weights)))

    @property
    def variance(self) -> float:
        return sum(weight * each for weight, each in zip(self.weights, _VARIANCES, strict=True))

    def shortfalls(self, mean: float, doubt: float) -> Sequence[Shortfall]:
        """The starkest first. `doubt` is the variance of the logarithm of the `mean` that is expected."""
        # Rounded, since a large account asks this of many thousands of searches.
        return _shortfalls(self.weights, float(f"{mean:.3g}"), float(f"{doubt:.2g}"))


@lru_cache(maxsize=8192)
def _shortfalls(weights: tuple[float, ...], mean: float, doubt: float) -> list[Shortfall]:
    likely = [
        (weight, each + doubt) for weight, each in zip(weights, _VARIANCES, strict=True) if weight > 1e-4
    ]

    def chance(count: int, mean: float) -> float:
        return sum(weight * math.exp(_log_chance(count, mean, variance)) for weight, variance in likely)

    scale = max(1, mean / _MANY)
    counts = sorted({int(share * mean / scale) for share in _FEW} - {0})
    at_most = list(accumulate(chance(count, mean / scale) for count in range(max(counts, default=-1) + 1)))
    # Attribution shares a conversion among clicks, so a count is taken to the nearest whole one.
    return [
        Shortfall(0.5, chance(0, mean)),
        *(Shortfall((each + 0.5) * scale, at_most[each]) for each in counts),
    ]


def _log_chance(count: float, mean: float, variance: float) -> float:
    """Of a Poisson count whose mean is log-normal, by Laplace's approximation. Its peak is Lambert's W."""
    point = math.log(mean * variance) + (count - 0.5) * variance
    peak = point if point > 2 else math.log1p(math.exp(point))
    for _ in range(3):
        peak *= (1 + point - math.log(peak)) / (1 + peak)
    poisson = count * math.log(peak / variance) - peak / variance - math.lgamma(count + 1)
    return poisson - (count * variance - peak) ** 2 / (2 * variance) - math.log1p(peak) / 2


def _log_sum(first: float, second: float) -> float:
    return max(first, second) + math.log1p(math.exp(-abs(first - second)))


def false_alarms(watched: Mapping[tuple[float, ...], int], seen: Iterable[float]) -> list[float]:
    """From the chances of events: for each that was seen, the share of luck among it and the less likely.

    `watched` counts the things with each series of events, of which every one holds those before it. Events
    that are all but impossible cost the others next to nothing, however many are watched for. Those that are
    nearly as unlikely count too: what brought nothing looks a little larger than its equals, whose
    conversions are part of the rate that it is held to.
    """
    steps = sorted(
        (wide, things * (wide - narrow))
        for each, things in watched.items()
        for narrow, wide in pairwise((0, *each))
    )
    ordered, by_luck = [chance for chance, _ in steps], [0.0, *accumulate(step for _, step in steps)]
    return _stepped_up([by_luck[bisect_right(ordered, _NEARLY * chance)] for chance in seen])


def false_shares(p_values: Sequence[float], tests: int) -> list[float]:
    """For each, the share of verdicts that would be luck if it and all smaller ones were accepted.

    This is Benjamini and Hochberg's correction. These need only be the smallest of all the `tests` made.
    """
    return _stepped_up([each * tests for each in p_values])


def _stepped_up(by_luck: Sequence[float]) -> list[float]:
    """From how many results as stark as each luck would give, to their share of those that there are."""
    shares, lowest = [1.0] * len(by_luck), 1.0
    ranked = sorted(range(len(by_luck)), key=by_luck.__getitem__)
    for rank, index in reversed(list(enumerate(ranked, 1))):
        lowest = shares[index] = min(lowest, by_luck[index] / rank)
    return shares
