"""Telling which of its change files Google Ads has had, since mads is not told when one is imported."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from mads_core.google.account import Account
from mads_core.google.changes import Change, Remove, Update, apply, diff
from mads_core.google.entity import Entity, Hold, Status
from mads_core.google.walk import Address, Index, Node, as_imported, walk


@dataclass(frozen=True, slots=True)
class Unconfirmed:
    """One run's changes, as the parts of the account that they touch, before and after."""

    run_id: str
    before: Account
    after: Account


def last_imported(
    account: Account, history: Sequence[Unconfirmed], live: Account
) -> tuple[Account, list[str]]:
    """`account` as imported, without the changes of each run that `live` lacks; and the ids of those runs.

    A file is imported whole or not at all, so most of its changes decide. Against this base, an old value
    is still to be imported where its run is missing, and a person's choice where it is not.
    """
    base = as_imported(account)
    stood = {node.address: node for node in walk(base)}
    found = {node.address: node.entity for node in walk(live)}
    undone: dict[Address, Entity | None] = {}
    missing = []

    def now(address: Address) -> Entity | None:
        return undone.get(address, stood[address].entity) if address in stood else None

    for run in reversed(history):
        changes = [each for each in diff(run.before, run.after) if not isinstance(each, Remove)]
        votes = [
            vote
            for each in changes
            if (entity := now(address := each.node.address))
            for vote in _votes(each, entity, found.get(address))
        ]
        if votes and sum(votes) <= 0:
            missing.append(run.run_id)
            for each in changes:
                if entity := now(address := each.node.address):
                    undone[address] = _before(each, entity)
    return apply(base, _restoring(undone, stood)), missing[::-1]


def _open_fields(change: Update, now: Entity) -> list[str]:
    """Those that no later run has set again."""
    return [name for name in change.fields if getattr(now, name) == getattr(change.after, name)]


def _votes(change: Change, now: Entity, found: Entity | None) -> list[int]:
    """1 for each new value that Google Ads has, and -1 for each old one."""
    if not isinstance(change, Update):
        return [1 if found else -1]
    return [
        1 if value == getattr(change.after, name) else -1
        for name in _open_fields(change, now)
        if found and name in change.visible_fields
        if (value := getattr(found, name)) in (getattr(change.entity, name), getattr(change.after, name))
    ]


def _before(change: Change, now: Entity) -> Entity | None:
    if not isinstance(change, Update):
        return None
    return replace(now, **{name: getattr(change.entity, name) for name in _open_fields(change, now)})


def _restoring(undone: dict[Address, Entity | None], stood: dict[Address, Node]) -> Iterable[Change]:
    gone = {
        (*address[:-2], address[-1])
        for address, entity in undone.items()
        if entity is None and stood[address].entity.PARTS
    }
    for address, entity in undone.items():
        if gone.isdisjoint(address[:depth] for depth in range(1, len(address) - 1)):
            yield Update(*stood[address], entity) if entity else Remove(*stood[address])


def with_deletions(account: Account, live: Account) -> Account:
    """What is removed and that Google Ads lacks needs no step, and is a person's if it turns up again."""
    found = Index(live)
    removed = (node for node in walk(account) if node.entity.status is Status.REMOVED)
    return apply(
        account,
        (Update(*node, node.entity.with_hold(Hold.DELETED, not found.get(node.address))) for node in removed),
    )
