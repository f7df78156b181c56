"""What Google Ads should hold of an account, given what it holds now."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypeVar

from mads_core.google import limits
from mads_core.google.account import Account, AdGroup, AssetGroup, Campaign
from mads_core.google.changes import Remove, apply
from mads_core.google.entity import PROVENANCE, REMOVALS, Hold, Status
from mads_core.google.unconfirmed import with_deletions
from mads_core.google.walk import Holder, Index, as_imported, walk
from mads_core.support.text import normalize

Named = TypeVar("Named", Campaign, AdGroup, AssetGroup)

# Google would review these, or an edit to them, and refuse their pages. They are sent when they return.
_NOT_YET = frozenset({Hold.DEAD_PAGE, Hold.NOT_ON_SALE})
# These cannot be paused: they are there, or they are not.
_UNPAUSABLE = frozenset({"negatives", "locations", "excluded_locations"})
_ROOM_FOR_A_NUMBER = 32


def wanted_of(account: Account, base: Account, live: Account) -> Account:
    """A campaign that has never started stays paused, whatever the account says: that is a person's step.

    One that ran in the `base`, or runs now, has started.
    """
    known = (*base.campaigns, *live.campaigns)
    started = {each.id for each in known if Hold.NOT_STARTED not in each.reasons}
    started &= {each.id for each in live.campaigns}
    held = (each if each.id in started else each.with_hold(Hold.NOT_STARTED) for each in account.campaigns)
    wanted, found = as_imported(with_deletions(replace(account, campaigns=tuple(held)), live)), Index(live)
    left_out = [
        Remove(*node)
        for node in walk(wanted)
        if node.entity.status is not Status.ENABLED
        if node.part in _UNPAUSABLE or not (_NOT_YET.isdisjoint(node.entity.holds) or found.get(node.address))
    ]
    groups = {(*each.node.address[:-2], each.entity.key) for each in left_out if each.entity.PARTS}
    wanted = apply(wanted, (each for each in left_out if each.node.address[:-2] not in groups))
    wanted = _with_edits_put_off(wanted, live)
    campaigns = []
    for campaign in _with_names_freed(wanted.campaigns, found, "campaigns"):
        parts: dict[str, Any] = {
            part: _with_names_freed(getattr(campaign, part), found, campaign.id, part)
            for part in ("ad_groups", "asset_groups")
        }
        # Without its last place it would be shown all over the world.
        parts["locations"] = campaign.locations or (live.campaign(campaign.id) or campaign).locations
        campaigns.append(replace(campaign, **parts))
    return replace(wanted, campaigns=tuple(campaigns))


def _with_edits_put_off(wanted: Holder, live: Holder) -> Holder:
    """What waits for its item or its page keeps what Google has of it."""
    parts: dict[str, Any] = {}
    for part in wanted.PARTS:
        if (own := getattr(wanted, part)) != (held := getattr(live, part)):
            twins = {each.key: each for each in held}
            parts[part] = tuple(_put_off(each, twins.get(each.key)) for each in own)
    return replace(wanted, **parts) if parts else wanted


def _put_off(entity: Any, live: Any) -> Any:
    if live is None:
        return entity
    if _NOT_YET.isdisjoint(entity.holds):
        return _with_edits_put_off(entity, live)
    # Another may need its old name.
    names = ("name", "status", *PROVENANCE)
    return replace(live, **{name: getattr(entity, name) for name in names if hasattr(entity, name)})


def _with_names_freed(siblings: Sequence[Named], found: Index, *place: str) -> tuple[Named, ...]:
    """What was dropped is only paused, so it must give up a name that another has taken."""
    dropped = {each.id for each in siblings if not REMOVALS.isdisjoint(each.holds)}
    taken = {normalize(each.name) for each in siblings if each.id not in dropped} if dropped else ()

    def renamed(entity: Named) -> Named:
        number = (found.get((*place, entity.id)) or entity).resource.rpartition("/")[2]
        return replace(
            entity, name=f"{entity.name[: limits.ASSET_GROUP_NAME - _ROOM_FOR_A_NUMBER]} (old {number})"
        )

    return tuple(
        renamed(each) if each.id in dropped and normalize(each.name) in taken else each for each in siblings
    )
