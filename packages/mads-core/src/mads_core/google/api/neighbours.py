"""What stands where a request creates something. Google goes on listing what was removed.

So what was not there before a request without an answer, and is removed now, had landed.
"""

from collections import defaultdict
from collections.abc import Iterable

from mads_core.google.account import Account, SearchAd
from mads_core.google.api import mapping
from mads_core.google.api.client import Customer
from mads_core.google.api.queries import Query, read_within
from mads_core.google.api.reader import Snapshot
from mads_core.google.changes import Change, Create
from mads_core.google.entity import Status
from mads_core.google.walk import Address, Index, Node
from mads_core.support.text import normalize

# By the address of a new entity, the resource names beside it, and whether each is removed.
Neighbours = dict[Address, dict[str, bool]]

_HOLDERS = ("customer", "campaign", "ad_group")


async def neighbours_of(
    changes: Iterable[Change], held: Account, snapshot: Snapshot, customer: Customer
) -> Neighbours:
    """For a new campaign or group, its namesakes. For an ad or an asset, all of its sort in its holder."""
    found: Neighbours = {}
    index = Index(held)
    namesakes: defaultdict[tuple[str, str], dict[str, bool]] = defaultdict(dict)
    asked: defaultdict[Query, dict[Address, tuple[str, str]]] = defaultdict(dict)
    for campaign in snapshot.account.campaigns:
        for owner, each in (("", campaign), *((campaign.resource, group) for group in campaign.groups)):
            namesakes[owner, normalize(each.name)][each.resource] = each.status is Status.REMOVED
    for node in (each.node for each in changes if isinstance(each, Create)):
        owner = getattr(index.holder(node.address), "resource", "")
        if node.parents and not owner:
            continue
        if node.entity in node.owners:
            found[node.address] = namesakes[owner, normalize(node.entity.label)]
        elif node.part in ("ads", "assets"):
            query, sort = _query_for(node)
            asked[query][node.address] = owner, sort
    for query, places in asked.items():
        ids = {address[0] for address in places}
        rows = await read_within(customer, query, [it.resource for it in held.campaigns if it.id in ids])
        for address, (owner, sort) in places.items():
            found[address] = {
                each["resourceName"]: each["status"] == "REMOVED"
                for each in rows.bodies(query.resource, owner)
                if each.get("fieldType", "") == sort and each.get("source") != "AUTOMATICALLY_CREATED"
            }
    return found


def _query_for(node: Node) -> tuple[Query, str]:
    """And an asset's field type."""
    if isinstance(node.entity, SearchAd):
        return Query("ad_group_ad", "ad_group", ("status",)), ""
    holder = _HOLDERS[len(node.parents)]
    query = Query(f"{holder}_asset", holder if node.parents else "", ("status", "field_type", "source"))
    return query, next(sort for kind, (sort, _) in mapping.ASSETS.items() if isinstance(node.entity, kind))
