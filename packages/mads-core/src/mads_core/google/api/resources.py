"""An entity as the resources that it consists of in Google Ads. What mads does not model gets no value."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from mads_core.google.account import AdGroup, AssetGroup, Campaign, Keyword, Location, Place, Radius, SearchAd
from mads_core.google.api import mapping
from mads_core.google.api.gallery import Gallery
from mads_core.google.api.listings import IN_AD_GROUP, IN_ASSET_GROUP, Nodes
from mads_core.google.api.port import Json
from mads_core.google.api.reader import AD, BUDGET, LISTING, Role, Snapshot, automations_of
from mads_core.google.api.tables import MONEY, Values, at
from mads_core.google.bidding import OtherBidding
from mads_core.google.entity import Hold
from mads_core.google.listings import Branch, Tree, subdivisions
from mads_core.google.walk import Address, Node
from mads_core.support.money import Cents


class Key(NamedTuple):
    """Stands for a resource name, which may not exist yet. An asset's role is its content."""

    owner: Address
    role: Role = ()


@dataclass(frozen=True, slots=True)
class Resource:
    """`values` can be updated. A resource whose `fixed` values differ is another one. `initial` are set once.

    A value may be a `Key`, the bytes of a picture, or an asset: a `Resource` to create when it is needed.
    """

    type: str
    key: Key
    values: Values = field(default_factory=dict)
    fixed: Values = field(default_factory=dict)
    initial: Values = field(default_factory=dict, compare=False)


@dataclass(frozen=True)
class Context:
    """One version of a campaign, beside what Google has of it.

    `live` is the campaign as it was read, if it exists. `last_logo` is the one that was pushed last.
    """

    campaign: Campaign
    live: Campaign | None
    snapshot: Snapshot
    gallery: Gallery
    logo: str = ""
    last_logo: str = ""

    @property
    def channel(self) -> mapping.Channel:
        return mapping.CHANNELS[self.campaign.kind]

    @property
    def key(self) -> Key:
        return Key(("campaigns", self.campaign.id))

    @property
    def settings(self) -> Json:
        return self.snapshot.settings[self.live.resource] if self.live else {}

    @cached_property
    def live_groups(self) -> dict[Address, AssetGroup]:
        groups = self.live.asset_groups if self.live else ()
        return {(self.campaign.id, "asset_groups", each.id): each for each in groups}

    @cached_property
    def brand_names(self) -> list[str]:
        groups = sorted(self.campaign.asset_groups, key=lambda each: Hold.DROPPED in each.holds)
        return list(dict.fromkeys(each.business_name for each in groups))

    @property
    def is_branded(self) -> bool:
        """Whether the business name and the logo stand on the campaign, and not on each asset group."""
        return bool(at(self.settings, mapping.BRANDED)) if self.live else len(self.brand_names) == 1

    @property
    def targets_by_group(self) -> bool:
        """A group takes no radius, so a new campaign that has one keeps its places itself."""
        if self.live:
            return bool(at(self.settings, mapping.TARGETS_BY_GROUP))
        has_radius = any(isinstance(each, Radius) for each in self.campaign.locations)
        return self.campaign.kind.traits.targets_by_group and not has_radius

    def image(self, file: str) -> "str | Resource | None":
        gallery = self.gallery
        if file in gallery.assets or file not in gallery.files:
            return gallery.assets.get(file)
        values = {"name": gallery.names[file], "image_asset.data": gallery.files[file]}
        return Resource("asset", image_key(gallery, file), initial=values)


def image_key(gallery: Gallery, file: str) -> Key:
    return Key((), ("image", gallery.names[file]))


def resources_of(node: Node, context: Context | None) -> list[Resource]:
    """Without those of the entities that it holds. Only the account's own assets have no context."""
    entity, key = node.entity, Key(node.address)
    if context is None or node.part == "assets":
        return [_asset_link(node)]
    match entity:
        case Campaign():
            return list(_campaign(entity, context))
        case AdGroup():
            return [_ad_group(key, mapping.AD_GROUP.write(entity), context), *_products(entity, key)]
        case AssetGroup():
            return list((_image_group if context.channel.ad else _asset_group)(entity, key, context))
        case Keyword():
            return [_keyword(entity, node)]
        case SearchAd():
            return [Resource("ad_group_ad", key, _search_ad(entity), _parent(node)[1])]
        case Place() | Radius() if context.targets_by_group:
            return [
                _target(Key(each, (node.part, entity.key)), _place(entity, node.part))
                for each in context.live_groups
            ]
        case Place() | Radius():
            return [_target(Key(context.key.owner, (node.part, entity.key)), _place(entity, node.part))]
    raise TypeError(f"the API has no resource for a {entity.noun}")


def _parent(node: Node) -> tuple[str, Values]:
    """The kind of resource that holds it, and the value that says which."""
    match node.parents:
        case (campaign,):
            return "campaign", {"campaign": Key(("campaigns", campaign.id))}
        case (campaign, group):
            return "ad_group", {"ad_group": Key((campaign.id, "ad_groups", group.id))}
    return "customer", {}


def _campaign(campaign: Campaign, context: Context) -> Iterator[Resource]:
    channel, traits, owner = context.channel, campaign.kind.traits, context.key.owner
    values = (
        mapping.CAMPAIGN.write(campaign) | channel.reach.write(campaign.reach) | _bidding(campaign, channel)
    )
    if campaign.daily_budget:
        values["campaign_budget"] = budget = Key(owner, BUDGET)
        amount = {"amount_micros": MONEY.write(campaign.daily_budget)}
        yield Resource("campaign_budget", budget, amount, initial={"explicitly_shared": False})
    if traits.answers_searches:
        # The list is replaced whole, so it must keep what a person chose for the others.
        chosen = (
            automations_of(context.settings) if context.live else dict.fromkeys(channel.automations, False)
        )
        chosen |= {each: getattr(campaign.reach, name) for name, each in mapping.AUTOMATIONS.items()}
        values["asset_automation_settings"] = _automations(chosen)
    initial = channel.selects | channel.initial | (mapping.APP.write(campaign.app) if campaign.app else {})
    if campaign.merchant:
        initial |= mapping.MERCHANT.write(campaign.merchant)
        values[mapping.FEED_LABEL] = initial[mapping.FEED_LABEL]
    if traits.has_asset_groups:
        initial[mapping.BRANDED] = context.is_branded
    if traits.targets_by_group:
        initial[mapping.TARGETS_BY_GROUP] = context.targets_by_group
    yield Resource("campaign", context.key, values, initial=initial)
    yield from (_label_link(each, context) for each in campaign.labels)
    for hours in campaign.schedule:
        yield _target(Key(owner, ("hours", hours)), mapping.CLOCK.write(mapping.Clock.of(hours)))
    for each in context.live_groups if context.targets_by_group else [owner]:
        yield from _languages(each, campaign, context)
    if traits.has_asset_groups and context.is_branded and context.brand_names:
        yield from _brand("campaign", context.key, context.brand_names[0], context)


def _label_link(name: str, context: Context) -> Resource:
    """A label is the account's, and is made only if it has none of that name."""
    role = ("label", name.casefold())
    label = context.snapshot.labels.get(role[1]) or Resource("label", Key((), role), initial={"name": name})
    fixed = {"campaign": context.key, "label": label}
    return Resource("campaign_label", Key(context.key.owner, role), fixed=fixed)


def _bidding(campaign: Campaign, channel: mapping.Channel) -> Values:
    for scheme in channel.schemes:
        if isinstance(campaign.bidding, scheme.strategy):
            amounts = scheme.table.write(campaign.bidding)
            if any(amounts.values()) or not scheme.needs_amount:
                return amounts | scheme.selects
    return {}


def can_create(campaign: Campaign) -> bool:
    return bool(campaign.kind.traits.strategies) and not isinstance(campaign.bidding, OtherBidding)


def _automations(chosen: dict[str, bool]) -> list[Json]:
    return [
        {"assetAutomationType": name, "assetAutomationStatus": "OPTED_IN" if is_on else "OPTED_OUT"}
        for name, is_on in chosen.items()
    ]


def _target(key: Key, values: Values) -> Resource:
    holder = "campaign" if len(key.owner) == 2 else "ad_group"
    return Resource(f"{holder}_criterion", key, fixed={holder: Key(key.owner), **values})


def _place(location: Location, part: str) -> Values:
    values = mapping.PLACE.write(location) if isinstance(location, Place) else mapping.RADIUS.write(location)
    return values | {"negative": part == "excluded_locations"}


def _languages(owner: Address, campaign: Campaign, context: Context) -> Iterator[Resource]:
    for code in campaign.languages if campaign.kind.traits.takes_languages else ():
        language = context.snapshot.languages.get(code, code)
        yield _target(Key(owner, ("language", code)), {mapping.LANGUAGE: language})


def _ad_group(key: Key, values: Values, context: Context) -> Resource:
    return Resource("ad_group", key, values, {"campaign": context.key}, context.channel.group_initial)


def _products(group: AdGroup, key: Key) -> Iterator[Resource]:
    if group.listings:
        yield from _listings(group.listings, key, IN_AD_GROUP, group.max_cpc)
        yield Resource(
            "ad_group_ad", Key(key.owner, AD), {}, {"ad_group": key}, {"ad.shopping_product_ad": {}}
        )


def _listings(tree: Tree, owner: Key, nodes: Nodes, bid: Cents | None = None) -> Iterator[Resource]:
    """Parents first."""

    def node(branch: Branch, sort: Values, values: Values) -> Resource:
        fixed = {nodes.holder: owner, **sort}
        if branch:
            fixed |= {nodes.parent: Key(owner.owner, (LISTING, branch[:-1])), **nodes.write_case(branch[-1])}
        return Resource(nodes.resource, Key(owner.owner, (LISTING, branch)), values, fixed)

    yield from (node(each, nodes.subdivision, {}) for each in subdivisions(leaf.branch for leaf in tree))
    for leaf in tree:
        yield node(
            leaf.branch, nodes.excluded if leaf.is_excluded else nodes.included, nodes.write_bid(leaf, bid)
        )


def _keyword(keyword: Keyword, node: Node) -> Resource:
    """Google never changes a keyword's text, and another spelling of it is the same keyword."""
    (holder, parent), text = _parent(node), mapping.NEGATIVE.write(keyword)
    if node.part == "negatives":
        return Resource(f"{holder}_criterion", Key(node.address), {}, parent, text | {"negative": True})
    values = {path: each for path, each in mapping.KEYWORD.write(keyword).items() if path not in text}
    return Resource("ad_group_criterion", Key(node.address), values, parent, text)


def _search_ad(ad: SearchAd) -> Values:
    values = mapping.SEARCH_AD.write(ad)
    for among, text, position in ad.pins:
        path, stem = mapping.PINNED[among]
        for each in values[path]:
            if each["text"] == text:
                each["pinnedField"] = f"{stem}{position}"
    return values


def _asset(values: Values) -> Resource:
    return Resource("asset", Key((), (repr(values),)), fixed=values)


def _asset_link(node: Node) -> Resource:
    """An edit links a new asset, since the old one may be another campaign's too."""
    asset: Any = node.entity
    (holder, parent), (field_type, table) = _parent(node), mapping.ASSETS[type(asset)]
    fixed = parent | {"field_type": field_type, "asset": _asset(table.write(asset))}
    return Resource(
        f"{holder}_asset", Key(node.address), {"status": mapping.STATUS.write(asset.status)}, fixed
    )


def inheriting(link: Resource, settings: Values) -> Resource:
    """The same link, to an asset that has these settings too."""
    return replace(link, fixed=link.fixed | {"asset": _asset(settings | link.fixed["asset"].fixed)})


def _text_link(holder: str, owner: Key, field_type: str, text: str) -> Resource:
    fixed = {holder: owner, "field_type": field_type, "asset": _asset({"text_asset.text": text})}
    return Resource(f"{holder}_asset", Key(owner.owner, (field_type, text)), fixed=fixed)


def _image_link(holder: str, owner: Key, field_type: str, image: str | Resource) -> Resource:
    fixed = {holder: owner, "field_type": field_type, "asset": image}
    return Resource(f"{holder}_asset", Key(owner.owner, (field_type, _image_id(image))), fixed=fixed)


def _image_id(image: str | Resource) -> str | Key:
    return image.key if isinstance(image, Resource) else image


def _brand(holder: str, owner: Key, name: str, context: Context) -> Iterator[Resource]:
    if name:
        yield _text_link(holder, owner, mapping.BUSINESS_NAME, name)
    if logo := context.image(context.logo):
        yield _image_link(holder, owner, mapping.LOGO, logo)


def picture_slots(campaign: Campaign) -> dict[Any, str]:
    """By ratio, where its groups hold a picture."""
    ad = mapping.CHANNELS[campaign.kind].ad
    return ad.pictures if ad else mapping.LINKED_PICTURES


def _images(group: AssetGroup, slot: str, context: Context) -> list[str | Resource]:
    """Two pictures with the same bytes are one asset."""
    slots = picture_slots(context.campaign)
    images = (context.image(each.file) for each in group.pictures if slots.get(each.ratio) == slot)
    return list({_image_id(each): each for each in images if each}.values())


def _asset_group(group: AssetGroup, key: Key, context: Context) -> Iterator[Resource]:
    yield Resource("asset_group", key, mapping.ASSET_GROUP.write(group), {"campaign": context.key})
    for part, field_type in mapping.LINKED_TEXTS.items():
        yield from (_text_link("asset_group", key, field_type, text) for text in getattr(group, part))
    for slot in mapping.LINKED_PICTURES.values():
        yield from (_image_link("asset_group", key, slot, each) for each in _images(group, slot, context))
    if not context.is_branded:
        yield from _brand("asset_group", key, group.business_name, context)
    for theme in group.search_themes:
        signal = {"asset_group": key, mapping.THEME: theme}
        yield Resource("asset_group_signal", Key(key.owner, ("theme", theme)), fixed=signal)
    yield from _listings(group.listings, key, IN_ASSET_GROUP)


def _image_group(group: AssetGroup, key: Key, context: Context) -> Iterator[Resource]:
    campaign, ad = context.campaign, context.channel.ad
    yield _ad_group(key, {"name": group.name, "status": mapping.STATUS.write(group.status)}, context)
    if context.targets_by_group and key.owner not in context.live_groups:
        yield from _languages(key.owner, campaign, context)
        for part in ("locations", "excluded_locations"):
            for each in getattr(campaign, part):
                yield _target(Key(key.owner, (part, each.key)), _place(each, part))
    # A group without texts has only ads of types that mads does not model.
    if not (ad and group.headlines):
        return
    lists = {slot: _images(group, slot, context) for slot in ad.pictures.values()}
    if ad.logos:
        lists[ad.logos] = list(filter(None, [context.image(context.logo)]))
    live = context.live_groups.get(key.owner, AssetGroup(""))
    held = context.snapshot.parts.get(live.resource, {})
    ours = set(map(context.gallery.assets.get, (context.last_logo, *(each.file for each in live.pictures))))
    values = ad.table.write(group)
    for slot, images in lists.items():
        # A list is replaced whole, so it must keep the pictures that a person added.
        others = [role[1] for role in held if role[0] == slot and role[1] not in ours]
        values[slot] = [
            {"asset": each} for each in (*others, *(each for each in images if each not in others))
        ]
    initial = {
        "ad.name": (group.ad_name or group.name) if ad.is_named else None,
        "ad_group_ad_asset_automation_settings": _automations(dict.fromkeys(ad.automations, False)) or None,
    }
    yield Resource("ad_group_ad", Key(key.owner, AD), values, {"ad_group": key}, initial)
