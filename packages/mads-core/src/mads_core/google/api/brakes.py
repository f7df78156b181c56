"""The changes that can only lower spending. They go first, so that no refused text holds them up."""

from dataclasses import replace

from mads_core.google.account import Campaign
from mads_core.google.changes import Change, Create, Remove, Update
from mads_core.google.entity import Status
from mads_core.google.walk import Index

_AMOUNTS = ("daily_budget", "max_cpc")
# In the order of sending. Each has its own requests, since Google may refuse a cut or a negative.
# A place is dropped before it is excluded.
KINDS = ("status", *_AMOUNTS, "assets", "negatives", "locations", "excluded_locations")


def brakes_in(change: Change, live: Index) -> tuple[dict[str, Change], Change | None]:
    """By kind: a pause, a lower budget or bid, or what narrows a campaign. And the rest of the change."""
    if not isinstance(change, Update):
        return ({change.part: change}, None) if _narrows(change, live) else ({}, change)
    was, now = change.entity, change.after
    amounts = {name: getattr(now, name) for name in _AMOUNTS if getattr(now, name, None)}
    lower = {name: {name: amount} for name, amount in amounts.items() if amount < (getattr(was, name) or 0)}
    if was.status is Status.ENABLED is not now.status:
        lower["status"] = {"status": now.status, "holds": now.holds}
    brakes: dict[str, Change] = {}
    for kind, values in lower.items():
        brakes[kind] = Update(change.parents, change.part, was, replace(was, **values))
        change = replace(change, entity=replace(change.entity, **values))
    return brakes, change


def _narrows(change: Create | Remove, live: Index) -> bool:
    """A new negative or excluded place, or the end of an asset or a place, where that can land alone."""
    holder = live.holder(change.node.address)
    match change, holder:
        case (Create(part="negatives"), _) | (Remove(part="assets"), _):
            return holder is not None
        case Remove(part="locations", parents=(wanted,)), Campaign() as held:
            return _keeps_a_place(held, wanted)
        case Create(part="excluded_locations", parents=(wanted,)), Campaign() as held:
            # Google excludes no place that is still targeted.
            return change.entity.key not in _places(held) or (
                change.entity.key not in _places(wanted) and _keeps_a_place(held, wanted)
            )
    return False


def _keeps_a_place(held: Campaign, wanted: Campaign) -> bool:
    """Without one it would be shown worldwide until its new places arrive. So would a group with its own."""
    were, are = _places(held), _places(wanted)
    return are <= were if held.kind.traits.targets_by_group else bool(are & were)


def _places(campaign: Campaign) -> set[str]:
    return {each.key for each in campaign.locations}
