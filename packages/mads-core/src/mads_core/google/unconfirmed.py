"""Telling which of its change files Google Ads has had, since mads is not told when one is imported."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from mads_core.google.account import Account
from mads_core.google.changes import Change, Remove, Update, apply, diff
from mads_core.google.editor.words import has_row
from mads_core.google.entity import Entity, Hold, Status
from mads_core.google.text_merge import LISTS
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
    runs = [[each for each in diff(run.before, run.after) if not isinstance(each, Remove)] for run in history]
    earlier: defaultdict[Address, list[Entity]] = defaultdict(list)
    for change in chain.from_iterable(runs):
        earlier[change.node.address].append(change.entity)
    undone: dict[Address, Entity | None] = {}
    missing = []

    def now(address: Address) -> Entity | None:
        return undone.get(address, stood[address].entity) if address in stood else None

    for run, changes in reversed([*zip(history, runs, strict=True)]):
        standing = [(each, entity) for each in changes if (entity := now(each.node.address))]
        votes = (
            _vote(each, entity, found.get(each.node.address), earlier[each.node.address])
            for each, entity in standing
        )
        if sum(votes) < 0:
            missing.append(run.run_id)
            undone |= {each.node.address: _before(each, entity) for each, entity in standing}
        for each in changes:
            earlier[each.node.address].pop()
    return apply(base, _restoring(undone, stood)), missing[::-1]


def _vote(change: Change, now: Entity, found: Entity | None, earlier: Sequence[Entity]) -> float:
    """Above 0 where Google Ads has the new values, and below where it has any `earlier` one."""
    # No file makes this change, so it says nothing of one.
    if not has_row(change.entity):
        return 0
    if not isinstance(change, Update):
        return 1 if found else -1
    total = 0.0
    for name in change.visible_fields if found else ():
        new, held = getattr(change.after, name), getattr(found, name)
        olds = [getattr(each, name) for each in earlier]
        if name in LISTS:
            total += _list_vote(olds, set(new), set(getattr(now, name)), set(held))
        elif getattr(now, name) == new == held:
            # Someone may well have paused by hand what mads pauses too.
            total += 0.5 if name == "status" else 1
        elif getattr(now, name) == new and held in olds:
            total -= 1
    return total


def _list_vote(
    olds: Sequence[Iterable[object]], new: set[object], now: set[object], held: set[object]
) -> int:
    """A person may have changed another text of the same list."""
    added, removed = now & new.difference(olds[-1]), set(olds[-1]) - new - now
    if added & held:
        return 1
    if (removed and held & (set().union(*olds) - new - now)) or (added and not removed):
        return -1
    return int(bool(removed) and not added)


def _before(change: Change, now: Entity) -> Entity | None:
    """What a later run has set again stays."""
    if not isinstance(change, Update):
        return None
    values = {}
    for name in change.fields:
        old, new, present = (getattr(each, name) for each in (change.entity, change.after, now))
        if present == new:
            values[name] = old
        elif name in LISTS:
            kept = (each for each in present if each in old or each not in new)
            values[name] = tuple(dict.fromkeys((*kept, *(each for each in old if each not in new))))
    return replace(now, **values)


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
