"""Every text that could make a claim, with the items whose facts it may draw on: the drafts', and others'."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from mads_core.drafting.drafts import Drafts, GroupDraft, PlannedCampaign, PlannedGroup
from mads_core.drafting.resolve import leads_somewhere
from mads_core.drafting.texts import TextPlace, Written, texts_in
from mads_core.google.account import Account, AdGroup, AssetGroup, SearchAd
from mads_core.google.assets import Asset, Sitelink
from mads_core.google.entity import EVERY_FIELD, GENERATED, Entity, Origin, TextKey
from mads_core.google.kinds import Kind
from mads_core.google.limits import Slot
from mads_core.google.walk import Node, present, walk
from mads_core.rules.claims.facts import BUSINESS, EVERYTHING, Facts, Scope
from mads_core.rules.images import slot_for
from mads_core.rules.proofreader import DESCRIPTION, HEADLINE, PATH
from mads_core.rules.walker import scope_of
from mads_core.support.text import normalize

SEARCH_SLOTS = {
    "headlines": HEADLINE,
    "descriptions": DESCRIPTION,
    "path1": PATH,
    "path2": PATH,
    "second_headlines": HEADLINE,
    "second_descriptions": DESCRIPTION,
}


class DraftedText(NamedTuple):
    """It stands in `holder`. `filled_from` is the category of the pattern that gave it, if one did."""

    text: str
    slot: Slot
    scope: Scope
    place: TextPlace
    holder: Written
    filled_from: str | None = None


class StandingText(NamedTuple):
    node: Node
    field: str
    text: str
    scope: Scope

    @property
    def is_typed(self) -> bool:
        return TextKey(self.field, normalize(self.text)) in self.node.entity.edited_texts

    @property
    def is_adopted(self) -> bool:
        """Whether it came with an account that mads took over, and nobody has typed it since."""
        entity = self.node.entity
        is_live = any(each.origin is Origin.LIVE for each in (entity, *self.node.parents[1:]))
        return is_live and not (self.is_typed or entity.was_set_by_hand(self.field))


def slot_of(holder: Written | Entity, field: str, kind: Kind) -> Slot:
    if isinstance(holder, AssetGroup):
        return slot_for(kind, field)
    declared = getattr(holder, "TEXTS", ())
    slots: dict[str, Slot] = declared if isinstance(declared, dict) else SEARCH_SLOTS
    return replace(slots[field], count=None) if slots[field].count else slots[field]


def drafted_texts(
    drafts: Drafts, facts: Facts, is_wanted: Callable[[PlannedGroup], bool]
) -> Iterator[DraftedText]:
    """Those of the kit, the patterns, the assets and the wanted groups. A pattern precedes its groups."""
    yield from kit_texts(drafts)
    for campaign in drafts.plan:
        yield from campaign_texts(drafts, facts, campaign, list(filter(is_wanted, campaign.groups)))


def kit_texts(drafts: Drafts) -> Iterator[DraftedText]:
    if drafts.brand_kit:
        yield from _texts(drafts.brand_kit, TextPlace("kit", "", "", ""), BUSINESS)


def campaign_texts(
    drafts: Drafts, facts: Facts, campaign: PlannedCampaign, groups: Sequence[PlannedGroup]
) -> Iterator[DraftedText]:
    draft = drafts.campaigns[campaign.id]
    for category, pattern in draft.patterns.items():
        yield from _texts(pattern, TextPlace("pattern", campaign.id, category, ""), BUSINESS)
    for asset in (each for each in draft.assets or () if leads_somewhere(each, facts.advertiser)):
        scope = facts.scope_of_page(asset.url) if isinstance(asset, Sitelink) else EVERYTHING
        yield from _texts(asset, TextPlace("asset", campaign.id, asset.id, ""), scope)
    for group in groups:
        if written := draft.groups.get(group.id) or draft.asset_groups.get(group.id):
            place = TextPlace("group", campaign.id, group.id, "")
            filled_from = group.pattern if isinstance(written, GroupDraft) and written.from_pattern else None
            yield from _texts(written, place, _scope(group), campaign.kind, filled_from)


def _scope(group: PlannedGroup) -> Scope:
    return group.entity_ids or (EVERYTHING if group.is_adopted else BUSINESS)


def _texts(
    holder: Written, place: TextPlace, scope: Scope, kind: Kind = Kind.SEARCH, category: str | None = None
) -> Iterator[DraftedText]:
    for field, text in texts_in(holder):
        its_place = TextPlace(place.holder, place.campaign, place.key, field)
        yield DraftedText(text, slot_of(holder, field, kind), scope, its_place, holder, category)


def standing_texts(account: Account, facts: Facts) -> Iterator[StandingText]:
    for node in walk(account):
        yield from _texts_at(node, facts)


def others_texts(drafts: Drafts, account: Account, facts: Facts) -> Iterator[StandingText]:
    """What people wrote or mads adopted in the campaigns that it keeps, while the item is on sale."""
    kept, lines = {each.id for each in drafts.plan}, {line.text for line in facts.advertiser.pinned}
    adopted: dict[tuple[str, ...], PlannedGroup] = {
        (each.id, group.id): group for each, group in drafts.groups() if group.is_adopted
    }
    for node in walk(present(account)):
        entity = node.entity
        if not entity.TEXTS or (entity.is_generated and not adopted) or node.address[0] not in kept:
            continue
        group = adopted.get(tuple(each.key for each in node.owners))
        is_whole = bool(group) or entity.origin not in GENERATED or EVERY_FIELD in entity.by_hand
        for each in _texts_at(node, facts) if group is None or group.is_on_sale else ():
            if each.text not in lines and (is_whole or each.is_typed or each.field in entity.by_hand):
                yield each._replace(scope=_scope(group)) if group else each


def _texts_at(node: Node, facts: Facts) -> Iterator[StandingText]:
    if isinstance(entity := node.entity, SearchAd | AssetGroup | Asset):
        scope = scope_at(node, facts)
        yield from (StandingText(node, field, text, scope) for field, text in texts_in(entity))


def scope_at(node: Node, facts: Facts) -> Scope:
    """The items that a part of an account is about: its group's, or else those of its page."""
    entity = node.entity
    group = next((each for each in node.owners if isinstance(each, AdGroup | AssetGroup)), None)
    scope = scope_of(entity, group)
    return facts.scope_of_page(getattr(entity, entity.URLS[0])) if scope is None and entity.URLS else scope
