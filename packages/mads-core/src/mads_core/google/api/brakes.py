"""The changes that can only lower spending. They go first, so that no refused text holds them up."""

from dataclasses import replace

from mads_core.google.changes import Change, Create, Remove, Update
from mads_core.google.entity import Status
from mads_core.google.walk import Index

_AMOUNTS = ("daily_budget", "max_cpc")


def brake_in(change: Change, live: Index) -> Change | None:
    """The change, or that part of it: a pause, a lower budget or bid, a new negative, or an asset's end."""
    if isinstance(change, Create):
        return change if change.part == "negatives" and live.holder(change.node.address) else None
    if isinstance(change, Remove):
        return change if change.part == "assets" else None
    was, now = change.entity, change.after
    amounts = {name: getattr(now, name) for name in _AMOUNTS if getattr(now, name, None)}
    lower = {name: amount for name, amount in amounts.items() if amount < (getattr(was, name) or 0)}
    if was.status is Status.ENABLED is not now.status:
        lower |= {"status": now.status, "holds": now.holds}
    return Update(change.parents, change.part, was, replace(was, **lower)) if lower else None
