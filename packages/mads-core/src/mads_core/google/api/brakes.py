"""The changes that can only lower spending. They go first, so that no refused text holds them up."""

from dataclasses import replace

from mads_core.google.changes import Change, Create, Remove, Update
from mads_core.google.entity import Status
from mads_core.google.walk import Index

_AMOUNTS = ("daily_budget", "max_cpc")
# In the order of sending. Each has its own requests, since Google may refuse a cut or a negative.
KINDS = ("status", *_AMOUNTS, "assets", "negatives")


def brakes_in(change: Change, live: Index) -> tuple[dict[str, Change], Change | None]:
    """By kind: a pause, a lower budget or bid, a new negative, an asset's end. And the rest of the change."""
    if isinstance(change, Create):
        is_brake = change.part == "negatives" and live.holder(change.node.address)
        return ({change.part: change}, None) if is_brake else ({}, change)
    if isinstance(change, Remove):
        return ({change.part: change}, None) if change.part == "assets" else ({}, change)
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
