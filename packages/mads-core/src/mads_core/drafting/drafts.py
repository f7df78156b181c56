"""What agents have decided so far: recipes, which `resolve` turns into part of an account."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property

from mads_core.google.account import App, AssetGroup, Keyword, Pin
from mads_core.google.assets import Asset
from mads_core.google.bidding import Strategy
from mads_core.google.entity import Origin
from mads_core.google.kinds import Kind
from mads_core.google.listings import Branch
from mads_core.support.money import Cents
from mads_core.support.text import normalize

# The key of the pattern that a campaign's accessories share, whatever their categories.
ACCESSORIES = "accessories and parts"
# The id of a group's second drafted ad.
SECOND_AD = "second-ad"


class Intent(StrEnum):
    BRAND = "brand"
    CATALOG = "catalog"
    GENERIC = "generic"
    COMPETITOR = "competitor"


class Role(StrEnum):
    """What an item is among those of its category."""

    PRODUCT = "product"
    ACCESSORY = "accessory"
    UNSEARCHED = "unsearched"


@dataclass(frozen=True, slots=True)
class ShortName:
    """An item's name. Its `shorter` forms say less, and a `search` is what people type, if that is more.

    It `is_settled` once nobody is to look at it again.
    """

    text: str
    shorter: tuple[str, ...] = ()
    search: str = ""
    role: Role = Role.PRODUCT
    is_settled: bool = False

    @property
    def forms(self) -> tuple[str, ...]:
        return (self.text, *self.shorter)

    @property
    def typed(self) -> str:
        return self.search or self.text

    def searches(self, aliases: Iterable[str]) -> tuple[str, ...]:
        return (self.typed, *aliases)


@dataclass(frozen=True, slots=True)
class BrandKit:
    """The texts that fill up every Search ad after the group's own."""

    headlines: tuple[str, ...]
    descriptions: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class PlannedGroup:
    """`pattern` names the category whose pattern writes this group; None if an agent writes it.

    With another `origin` than an agent, it is adopted: it stands as it is, but for what a draft adds.
    """

    name: str
    theme: str
    final_url: str
    entity_ids: tuple[str, ...] = ()
    pattern: str | None = None
    id: str = ""
    origin: Origin = Origin.AGENT
    is_on_sale: bool = True
    # The entry of `business.offers` that it advertises.
    offer: str = ""
    # On a feed, the categories or brands that it advertises. Without any, it takes everything else.
    shelves: tuple[Branch, ...] = ()
    # It is named after a category that has sold out.
    awaits_stock: bool = False

    @property
    def is_adopted(self) -> bool:
        return self.origin is not Origin.AGENT

    @property
    def only_item(self) -> str | None:
        return self.entity_ids[0] if len(self.entity_ids) == 1 else None


@dataclass(frozen=True)
class PlannedCampaign:
    """An adopted campaign keeps its own settings, and the advertiser's do not apply to it.

    `continues` is the name that the campaign had whose groups were too many for Google, if it took some.
    """

    name: str
    kind: Kind
    intent: Intent
    daily_budget: Cents
    bidding: Strategy
    rationale: str
    groups: tuple[PlannedGroup, ...]
    id: str = ""
    origin: Origin = Origin.AGENT
    continues: str = ""
    app: App | None = None
    # Set only where the plans of several markets stand together.
    market: str = ""
    # It advertises the products of the advertiser's Merchant Center account.
    is_on_feed: bool = False
    # The new categories or brands that are worth a group, and have none yet.
    awaited: tuple[Branch, ...] = ()

    @property
    def is_adopted(self) -> bool:
        return self.origin is not Origin.AGENT

    @cached_property
    def by_id(self) -> dict[str, PlannedGroup]:
        return {group.id: group for group in self.groups}

    @cached_property
    def _by_name(self) -> dict[str, PlannedGroup]:
        return {normalize(group.name): group for group in self.groups}

    def promoting(self, app: App | None) -> "PlannedCampaign":
        """With each group leading to that app's store."""
        if app is None:
            return self
        return replace(self, app=app, groups=tuple(replace(each, final_url=app.url) for each in self.groups))

    def group(self, name: str) -> PlannedGroup | None:
        return self._by_name.get(normalize(name))


@dataclass(frozen=True, slots=True)
class KeywordSpec:
    """`modifiers` follow each variant and `prefixes` precede it. An `extra` keyword may have its own bid."""

    variants: tuple[str, ...] = ()
    modifiers: tuple[str, ...] = ()
    exact_heads: bool = True
    extra: tuple[Keyword, ...] = ()
    prefixes: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class GroupDraft:
    """A Search ad group with only its own texts or, with placeholders in them, a pattern for many.

    In an adopted group any part may be empty, and then stays as it stands. `dropped` are keywords to stop.
    The `pinned` headlines name its subject, and `pins` are the writer's own.
    With `second_headlines`, the group has a second ad, which shares the subject, the paths and the pins.
    """

    default_cpc: Cents | None = None
    keywords: KeywordSpec = KeywordSpec()
    headlines: tuple[str, ...] = ()
    descriptions: tuple[str, ...] = ()
    path1: str = ""
    path2: str = ""
    negatives: tuple[Keyword, ...] = ()
    cpc_rationale: str = ""
    from_pattern: bool = False
    dropped: tuple[str, ...] = ()
    pinned: tuple[str, ...] = ()
    pins: tuple[Pin, ...] = ()
    second_headlines: tuple[str, ...] = ()
    second_descriptions: tuple[str, ...] = ()


@dataclass(slots=True)
class CampaignDraft:
    """What has been written for one campaign. Groups are by id, and patterns by category."""

    groups: dict[str, GroupDraft] = field(default_factory=dict)
    asset_groups: dict[str, AssetGroup] = field(default_factory=dict)
    negatives: tuple[Keyword, ...] = ()
    assets: tuple[Asset, ...] | None = None
    patterns: dict[str, GroupDraft] = field(default_factory=dict)

    def has(self, group: PlannedGroup) -> bool:
        return group.id in self.groups or group.id in self.asset_groups

    def only(self, planned: PlannedCampaign) -> "CampaignDraft":
        """A copy, without what the plan no longer holds."""
        return replace(
            self,
            groups={key: each for key, each in self.groups.items() if key in planned.by_id},
            asset_groups={key: each for key, each in self.asset_groups.items() if key in planned.by_id},
            patterns=dict(self.patterns),
        )


@dataclass(slots=True, repr=False)
class Drafts:
    """`campaigns` has an entry for the id of every planned campaign, and `names` is by item id.

    Where several markets' drafts stand together, `kits` has each one's by its name.
    """

    brand_kit: BrandKit | None = None
    plan: tuple[PlannedCampaign, ...] = ()
    campaigns: dict[str, CampaignDraft] = field(default_factory=dict)
    names: dict[str, ShortName] = field(default_factory=dict)
    kits: dict[str, BrandKit | None] = field(default_factory=dict)

    def with_plan(self, plan: tuple[PlannedCampaign, ...]) -> "Drafts":
        """A copy that holds only what this plan does."""
        drafts = {each.id: self.campaigns.get(each.id, CampaignDraft()).only(each) for each in plan}
        return replace(self, plan=plan, campaigns=drafts, names=dict(self.names))

    def copy(self) -> "Drafts":
        return self.with_plan(self.plan)

    def groups(self) -> Iterator[tuple[PlannedCampaign, PlannedGroup]]:
        return ((campaign, group) for campaign in self.plan for group in campaign.groups)
