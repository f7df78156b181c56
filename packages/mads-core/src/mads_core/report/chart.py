"""How an amount of money splits, as the slices that the `split_chart` macro draws."""

from collections.abc import Iterable
from dataclasses import dataclass

from mads_core.support.money import Cents, apportion

# As many as base.css has colours that can be told apart.
MOST_SLICES = 6


@dataclass(frozen=True, slots=True)
class Slice:
    """`start` and `share` are fractions of the whole. The slices' `percent`s add up to 100."""

    label: str
    amount: Cents
    start: float
    share: float
    percent: int


def split(parts: Iterable[tuple[str, Cents]]) -> tuple[Slice, ...]:
    """A slice for each part, in order. When there are too many, the largest lead and the rest share one."""
    shown = [(label, amount) for label, amount in parts if amount > 0]
    if len(shown) > MOST_SLICES:
        shown.sort(key=lambda part: -part[1])
        shown[MOST_SLICES - 1 :] = [("All others", sum(amount for _, amount in shown[MOST_SLICES - 1 :]))]
    whole, before = sum(amount for _, amount in shown), 0
    slices = []
    for (label, amount), percent in zip(shown, apportion(100, [each for _, each in shown]), strict=True):
        slices.append(Slice(label, amount, before / whole, amount / whole, percent))
        before += amount
    return tuple(slices)
