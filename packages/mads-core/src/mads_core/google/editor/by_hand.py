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
        was, now = (_in_words(each.get(address)) for each in (old, new))
        label = f'the {node.noun} "{old[address].entity.label}"' if was else ""
        if was != now:
            step = (
                f"Replace {label} with {now} in"
                if was and now
                else f"Add {now} to"
                if now
                else f"Remove {label} from"
            )
            places[step].append(f'"{node.place}"' if node.parents else "the account")
    return (f"{step} {', '.join(names)}." for step, names in places.items())


def _rowless(account: Account) -> dict[Address, Node]:
    # Large campaigns have many groups, and few of those have assets.
    campaigns = (
        replace(it, ad_groups=tuple(g for g in it.ad_groups if g.assets)) for it in account.campaigns
    )
    nodes = walk(replace(account, campaigns=tuple(campaigns)))
    return {node.address: node for node in nodes if not has_row(node.entity)}


def _in_words(node: Node | None) -> str:
    if node is None or node.entity.status is not Status.ENABLED:
        return ""
    details = node.entity.details if isinstance(node.entity, Derived) else ()
    return f'the {node.noun} "{node.entity.label}" ({"; ".join(details)})'


def with_rowless(export: Account, known: Account) -> Account:
    """An export says nothing of them, so they are taken to stand as they are `known`."""
    found = Index(export)
    return apply(export, (Create(*node) for node in _rowless(known).values() if found.holder(node.address)))
