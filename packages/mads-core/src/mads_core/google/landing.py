"""Telling which of the changes that were meant for Google Ads have landed, where no reply said so."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from mads_core.google.account import Account
from mads_core.google.changes import Change, Create, Remove, Update, apply, one_by_one
from mads_core.google.entity import PROVENANCE, Entity
from mads_core.google.walk import Address, Holder, Index, Node


def landed(base: Account, changes: Iterable[Change], live: Account | None) -> list[Change]:
    """As much of the changes as applies to `base` and as `live` shows. Without it, all are supposed to."""
    return list(_landed(one_by_one(changes), Index(base), Index(live) if live else None))


def with_landed(base: Account, changes: Iterable[Change], live: Account | None) -> Account:
    return apply(base, landed(base, changes, live))


def _landed(changes: Iterable[Change], stood: Index, found: Index | None) -> Iterator[Change]:
    new: set[tuple[str, ...]] = set()
    for change in changes:
        address = change.node.address
        was = stood.get(address)
        hoped = None if isinstance(change, Remove) else getattr(change, "after", change.entity)
        now = found.get(address) if found else hoped
        if isinstance(change, Create):
            has_holder = address[:-2] in new or stood.holder(address)
            if now and has_holder and not was and address not in new:
                new |= {address, (*address[:-2], address[-1])} if change.entity.PARTS else {address}
                yield change
        elif isinstance(change, Remove):
            if was and not now and address not in new:
                new.add(address)
                yield change
        elif was and now:
            shown = [
                name for name in change.visible_fields if getattr(now, name) == getattr(change.after, name)
            ]
            # Why a thing is paused is known only once it is.
            shown += PROVENANCE if now.status is change.after.status else ()
            values = {name: getattr(change.after, name) for name in shown if hasattr(was, name)}
            yield Update(change.parents, change.part, was, replace(was, **values), change.position)


def with_missing(
    holder: Holder, other: Holder, taken: Callable[[Entity], Entity] = lambda each: each
) -> Holder:
    """With `taken(entity)` for each that only the other has."""
    parts: dict[str, Any] = {}
    for part in holder.PARTS:
        if (own := getattr(holder, part)) != (others := getattr(other, part)):
            left = {each.key: each for each in others}
            kept = [
                with_missing(each, twin, taken) if (twin := left.pop(each.key, None)) and each.PARTS else each
                for each in own
            ]
            parts[part] = (*kept, *map(taken, left.values()))
    return replace(holder, **parts) if parts else holder


def with_resources(account: Account, names: Mapping[Address, str]) -> Account:
    touched = {address[:depth] for address in names for depth in range(len(address) - 1)}

    def named(holder: Holder, parents: Any) -> Holder:
        if tuple(each.id for each in parents) not in touched:
            return holder
        parts: dict[str, Any] = {
            part: tuple(one(Node(parents, part, each)) for each in getattr(holder, part))
            for part in holder.PARTS
        }
        return replace(holder, **parts)

    def one(node: Node) -> Entity:
        entity = replace(node.entity, resource=name) if (name := names.get(node.address)) else node.entity
        return named(entity, (*node.parents, entity)) if entity.PARTS else entity

    return named(account, ())
