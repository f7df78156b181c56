"""The assets that have no row in an Editor file, as steps for a person."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from mads_core.google.account import Account
from mads_core.google.assets import Derived
from mads_core.google.changes import Create, apply
from mads_core.google.editor.words import has_row
from mads_core.google.entity import Status
from mads_core.google.walk import Address, Index, Node, walk


def asset_steps(before: Account, after: Account) -> Iterator[str]:
    """One step for each asset, however many campaigns have it."""
    old, new = _rowless(before), _rowless(after)
    places: defaultdict[str, list[str]] = defaultdict(list)
    for address, node in (old | new).items():
        was, now = (_enabled(each.get(address)) for each in (old, new))
        if step := _step(was, now):
            places[step].append(node.place_in_words)
    return (f"{step} {', '.join(names)}." for step, names in places.items())


def _rowless(account: Account) -> dict[Address, Node]:
    # Large campaigns have many groups, and few of those have assets.
    campaigns = (
        replace(it, ad_groups=tuple(g for g in it.ad_groups if g.assets)) for it in account.campaigns
    )
    nodes = walk(replace(account, campaigns=tuple(campaigns)))
    return {node.address: node for node in nodes if not has_row(node.entity)}


def _enabled(node: Node | None) -> Node | None:
    return node if node and node.entity.status is Status.ENABLED else None


def _step(was: Node | None, now: Node | None) -> str:
    """Up to the places that it concerns. Empty if a person would see no difference."""
    if was and now:
        return f"Replace {_named(was)} with {_in_full(now)} in" if _in_full(was) != _in_full(now) else ""
    if now:
        return f"Add {_in_full(now)} to"
    return f"Remove {_named(was)} from" if was else ""


def _named(node: Node) -> str:
    return f'the {node.noun} "{node.entity.label}"'


def _in_full(node: Node) -> str:
    details = node.entity.details if isinstance(node.entity, Derived) else ()
    return f"{_named(node)} ({'; '.join(details)})"


def with_rowless(export: Account, known: Account) -> Account:
    """An export says nothing of them, so they are taken to stand as they are `known`."""
    found = Index(export)
    return apply(export, (Create(*node) for node in _rowless(known).values() if found.holder(node.address)))
