"""Sharing work out."""

from collections.abc import Sequence
from math import ceil
from typing import TypeVar

Item = TypeVar("Item")


def batches(items: Sequence[Item], size: int) -> list[Sequence[Item]]:
    """As few batches as will do, and even ones, since the largest sets the wait."""
    count = ceil(len(items) / size)
    return [items[ceil(len(items) * n / count) : ceil(len(items) * (n + 1) / count)] for n in range(count)]
