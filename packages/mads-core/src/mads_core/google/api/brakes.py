"""The changes that can only lower spending. They go first, so that no refused text holds them up.

Of a value that both narrows and widens, what the old and the new one share goes first, and the rest waits.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from mads_core.google.account import Account, AdGroup, AssetGroup, Campaign, Keyword, Location
from mads_core.google.api import narrowing
from mads_core.google.changes import Change, Create, Remove, Update
from mads_core.google.entity import Status
from mads_core.google.listings import Tree
from mads_core.google.walk import Index, enabled, of_type

_SHARED: dict[str, Any] = {
    "bidding": narrowing.stricter_bidding,
    "schedule": narrowing.shared_hours,
    "languages": narrowing.shared_languages,
    "reach": narrowing.shared_reach,
}
# In the order of sending. Each has its own requests, since Google may refuse a cut or a negative.
# A place is dropped before it is excluded.
KINDS = (
    *("status", "daily_budget", "max_cpc", *_SHARED, "listings"),
    *("assets", "negatives", "locations", "excluded_locations"),
)


def brakes_in(change: Change, live: Index, wanted: Account) -> tuple[dict[str, Change], Change | None]:
    """By kind, what narrows spending. And the rest of the change."""
    if not isinstance(change, Update):
        return ({change.part: change}, None) if _narrows(change, live) else ({}, change)
    was, narrowed = change.entity, _narrowed(change, live, wanted)
    lower = {name: {name: value} for name, value in narrowed if value != getattr(was, name)}
    if was.status is Status.ENABLED is not change.after.status:
        lower["status"] = {"status": change.after.status, "holds": change.after.holds}
    # A group's bid stands on its tree's leaves too.
    if "listings" in lower:
        lower["listings"] |= lower.pop("max_cpc", {})
    brakes: dict[str, Change] = {}
    for kind, values in lower.items():
        brakes[kind] = Update(change.parents, change.part, was, replace(was, **values))
        change = replace(change, entity=replace(change.entity, **values))
    return brakes, change


def _narrowed(change: Update, live: Index, wanted: Account) -> Iterator[tuple[str, Any]]:
    """Each changed field that bounds spending, with the value that allows only what both versions do."""
    # A keyword without a bid has its group's.
    has_group = isinstance(change.entity, Keyword)
    usual = getattr(live.holder(change.node.address), "max_cpc", None) if has_group else None
    for name in change.fields:
        old, new = getattr(change.entity, name), getattr(change.after, name)
        if name in _SHARED:
            yield name, _SHARED[name](old, new)
        elif name in ("daily_budget", "max_cpc") and 0 < (new or usual or 0) < (old or usual or 0):
            yield name, new
        elif name == "listings" and old and new:
            yield name, narrowing.within_trees(old, new, _trees_beside(change, wanted))


def _trees_beside(change: Update, wanted: Account) -> Iterator[Tree]:
    """Products that only move to one of these are not meant to stop, so they wait for it."""
    kinds = {each.kind for each in of_type(Campaign, change.parents)}
    campaigns = (each for each in wanted.campaigns if each.kind in kinds)
    groups: list[AdGroup | AssetGroup] = [it for each in campaigns if each.may_spend for it in each.groups]
    return (each.listings for each in enabled(groups))


def _narrows(change: Create | Remove, live: Index) -> bool:
    """A new negative, exclusion or smaller place, or the end of an asset or a place, that can land alone."""
    holder = live.holder(change.node.address)
    match change, holder:
        case (Create(part="negatives"), _) | (Remove(part="assets"), _):
            return holder is not None
        case Remove(part="locations", parents=(wanted,)), Campaign() as held:
            return _keeps_a_place(held, wanted)
        case Create(part="locations", parents=(wanted,)), Campaign() as held:
            return any(each.key == change.entity.key for each in _reached(held, wanted))
        case Create(part="excluded_locations", parents=(wanted,)), Campaign() as held:
            # Google excludes no place that is still targeted.
            return change.entity.key not in _places(held) or (
                change.entity.key not in _places(wanted) and _keeps_a_place(held, wanted)
            )
    return False


def _reached(held: Campaign, wanted: Campaign) -> list[Location]:
    """The wanted places where it is shown already. Without a place, that is the whole world."""
    excluded = {each.key for each in held.excluded_locations}
    return [
        place
        for place in wanted.locations
        if place.key not in excluded
        if not held.locations or any(narrowing.lies_within(place, each) for each in held.locations)
    ]


def _keeps_a_place(held: Campaign, wanted: Campaign) -> bool:
    """Without one it would be shown worldwide until its new places arrive. So would a group with its own."""
    kept = _reached(held, wanted)
    return len(kept) == len(wanted.locations) if held.kind.traits.targets_by_group else bool(kept)


def _places(campaign: Campaign) -> set[str]:
    return {each.key for each in campaign.locations}
