"""Listing groups: which of a Merchant Center account's products a group advertises.

Google takes a tree only whole, so it is one value of its group, and is kept as its leaves.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from mads_core.support.money import Cents

BRAND = "brand"
PRODUCT_TYPES = tuple(f"product type {level}" for level in range(1, 6))


@dataclass(frozen=True, slots=True)
class Merchant:
    """A Merchant Center account. Without a `feed_label`, all its feeds."""

    id: int
    feed_label: str = ""

    @property
    def name(self) -> str:
        return f"{self.id}, feed {self.feed_label}" if self.feed_label else str(self.id)


class Case(NamedTuple):
    """One branch. Google ignores case, so a `value` is in lower case; without one, it is everything else."""

    dimension: str
    value: str = ""


# From the root, which is all products.
Branch = tuple[Case, ...]


@dataclass(frozen=True, slots=True)
class Listing:
    """A leaf. Without a bid of its own, it has its group's."""

    branch: Branch = ()
    is_excluded: bool = False
    max_cpc: Cents | None = None

    @property
    def name(self) -> str:
        return branch_name(self.branch)


Tree = tuple[Listing, ...]


def branch_name(branch: Branch) -> str:
    return " > ".join(case.value or "everything else" for case in branch) or "all products"


def in_order(leaves: Iterable[Listing]) -> Tree:
    """Google keeps none, so trees are compared in this one."""
    return tuple(sorted(leaves, key=lambda leaf: [(not case.value, case) for case in leaf.branch]))


def subdivisions(branches: Iterable[Branch]) -> dict[Branch, set[Case]]:
    """Each node above these, with its children. Parents come first."""
    children = defaultdict(set)
    for branch in branches:
        for depth, case in enumerate(branch):
            children[branch[:depth]].add(case)
    return dict(children)


def grown(excluded: Mapping[Branch, bool]) -> Tree:
    """The tree that settles these branches, the root among them. Everything else goes as its parent does."""

    def leaf(branch: Branch) -> Listing:
        above = (branch[:depth] for depth in range(len(branch), -1, -1))
        return Listing(branch, next(excluded[each] for each in above if each in excluded))

    divided = subdivisions(excluded)
    others = ((*node, Case(min(cases).dimension)) for node, cases in divided.items())
    return in_order(map(leaf, {*excluded, *others} - divided.keys()))


def is_whole(tree: Sequence[Listing]) -> bool:
    """Whether every product falls in just one leaf, as Google requires."""
    divided = subdivisions(leaf.branch for leaf in tree)
    return divided.keys().isdisjoint(leaf.branch for leaf in tree) and all(
        all(Case(case.dimension) in cases for case in cases) and sum(not case.value for case in cases) == 1
        for cases in divided.values()
    )


def takes_the_rest(tree: Tree) -> bool:
    """Whether it advertises a product that no branch names."""
    return any(not (leaf.is_excluded or any(case.value for case in leaf.branch)) for leaf in tree)


def advertises(tree: Tree, branch: Branch) -> bool:
    """Whether it may take any product of this branch."""
    for case in branch:
        tree = _under(tree, case)
    return not all(leaf.is_excluded for leaf in tree)


def merged_trees(base: Tree, winner: Tree, other: Tree) -> Tree:
    """Product by product, so that a change to a leaf also holds for what the other side splits off it."""
    if winner == base:
        return other
    if other == base or not (base and winner and other):
        return winner
    old, first, second = cases = [_cases(tree) for tree in (base, winner, other)]
    dimensions = {case.dimension for some in cases for case in some}
    if not dimensions:
        return (_merged_leaf(base[0], winner[0], other[0]),)
    if len(dimensions) > 1:
        return winner
    merged = {
        case: merged_trees(*(_under(tree, case) for tree in (base, winner, other)))
        for case in old | first | second
    }
    rest = merged[others := Case(*dimensions)]
    listed = (first & second) | ((first | second) - old) | {others}
    kept = {case: tree for case, tree in merged.items() if case in listed or tree != rest}
    if len(kept) == len(rest) == 1:
        return rest
    return in_order(
        replace(leaf, branch=(case, *leaf.branch)) for case, tree in kept.items() for leaf in tree
    )


def _cases(tree: Tree) -> set[Case]:
    return {leaf.branch[0] for leaf in tree if leaf.branch}


def _under(tree: Tree, case: Case) -> Tree:
    """What becomes of a case's products, as a tree of its own. One that is not listed is everything else."""
    for each in (case, Case(case.dimension)):
        if leaves := tuple(replace(it, branch=it.branch[1:]) for it in tree if it.branch[:1] == (each,)):
            return leaves
    return tree


def _merged_leaf(base: Listing, winner: Listing, other: Listing) -> Listing:
    is_excluded = (other if winner.is_excluded == base.is_excluded else winner).is_excluded
    bid = (other if winner.max_cpc == base.max_cpc else winner).max_cpc
    return Listing((), is_excluded, None if is_excluded else bid)
