"""What the advertiser tells mads, after it has been read and checked."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from heapq import nlargest
from pathlib import Path
from typing import Self

from mads_core.google.account import App, Hours, Keyword, Location, Match, Pin, Place, unverified
from mads_core.google.assets import Call, Promotion
from mads_core.google.bidding import Strategy
from mads_core.google.entity import Status
from mads_core.google.keywords import Negatives, as_keyword
from mads_core.google.kinds import Kind
from mads_core.google.languages import google_language
from mads_core.google.listings import Merchant
from mads_core.input.keyword_index import KeywordIndex
from mads_core.input.shelves import Division, Shelves
from mads_core.support.money import Cents
from mads_core.support.text import normalize
from mads_core.support.urls import normalize_url, without_variant

BUSINESS_FILE = "business.toml"
MAIN_CATEGORIES = 20
CAMPAIGN_TAG = "{mads_campaign}"
DEFAULT_URL_SUFFIX = (
    "utm_source=google&utm_medium=cpc&utm_campaign={mads_campaign}&utm_content={adgroupid}&utm_term={keyword}"
)


@dataclass(frozen=True, slots=True)
class Page:
    name: str
    url: str


@dataclass(frozen=True, slots=True)
class Business:
    """`language` is a BCP 47 tag in its usual spelling, such as `pt-BR`.

    `offers` name what it sells besides its catalog. `highlights` are facts worded as ads may show them.
    """

    name: str
    url: str
    language: str
    locations: tuple[Location, ...]
    goal: str
    description: str
    brand_terms: tuple[str, ...]
    excluded_locations: tuple[Location, ...] = ()
    phone: Call | None = None
    negatives: tuple[str, ...] = ()
    conversion_tracking: bool = False
    competitors: tuple[str, ...] = ()
    avoid: tuple[str, ...] = ()
    restricted: tuple[str, ...] = ()
    pages: tuple[Page, ...] = ()
    offers: tuple[str, ...] = ()
    highlights: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        # A stored run is read without `load_input`, and may have been edited.
        google_language(self.language)

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name, *self.brand_terms)

    @property
    def urls(self) -> tuple[str, ...]:
        """Its own pages. Even where an item has one of them too, that page is about more than the item."""
        return (self.url, *(page.url for page in self.pages))


@dataclass(frozen=True, slots=True)
class Budget:
    daily: Cents
    currency: str
    max_cpc: Cents | None = None
    target_cpa: Cents | None = None
    target_cpi: Cents | None = None
    target_roas: float | None = None


@dataclass(frozen=True, slots=True)
class ExportSettings:
    status: Status = Status.PAUSED
    url_suffix: str = DEFAULT_URL_SUFFIX
    eu_political_ads: bool = False
    decimal_comma: bool = False


@dataclass(frozen=True, slots=True)
class GoogleAdsSettings:
    """`customer_id` is ten digits. The others go on each campaign that mads plans."""

    customer_id: str = ""
    tracking_template: str = ""
    labels: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class CatalogItem:
    """`id` is its name in briefs and drafts, and `feed_id` the shop's own.

    `price` is an amount with its currency, such as `4.50 USD`, or empty. If `price_varies`, it is the least.
    `short_name` is the advertiser's.
    """

    id: str
    name: str
    url: str
    category: str = ""
    aliases: tuple[str, ...] = ()
    third_party: bool = False
    notes: str = ""
    image: str = ""
    price: str = ""
    feed_id: str = ""
    short_name: str = ""
    brand: str = ""
    # Its whole path in Merchant Center, where that is not just its category.
    product_type: str | None = None
    price_varies: bool = False
    # The last day of its price, if that is a sale's.
    price_ends: date | None = None

    @property
    def stated_price(self) -> str:
        return f"from {self.price}" if self.price and self.price_varies else self.price

    @property
    def listed_type(self) -> str:
        return self.category if self.product_type is None else self.product_type


@dataclass(frozen=True)
class Focus:
    """The one offer to advertise. A keyword must hold a term from each group of `terms`."""

    name: str
    urls: tuple[str, ...]
    terms: tuple[tuple[str, ...], ...] = ()

    def covers(self, url: str) -> bool:
        return normalize_url(url) in self._pages

    @cached_property
    def _pages(self) -> set[str | None]:
        return set(map(normalize_url, self.urls))


@dataclass(frozen=True, slots=True)
class ProductStrategy:
    """The pages of the `products` to put first, by priority. `min_share` is a percentage of the budget."""

    name: str
    intent: str
    products: tuple[str, ...]
    min_share: int
    notes: str = ""


@dataclass(frozen=True, slots=True)
class KeywordStat:
    """A Keyword Planner row. Its bids are None when absent or in another currency than the budget."""

    keyword: str
    monthly_searches: int | None = None
    low_bid: Cents | None = None
    high_bid: Cents | None = None


@dataclass(frozen=True, slots=True)
class PlaceName:
    """A place as an ad would name it. A town has its `region`, and perhaps the region's `code`."""

    name: str
    region: str = ""
    code: str = ""


@dataclass(frozen=True, slots=True)
class Market:
    """`elsewhere` are other markets' towns. `untranslated` are the keys that it has in another language."""

    name: str
    places: tuple[PlaceName, ...] = ()
    elsewhere: tuple[str, ...] = ()
    untranslated: tuple[str, ...] = ()
    # The towns that it once had, and that no other took the place of.
    left: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Sale:
    """A promotion that had not ended when the input was read. Any texts are the advertiser's own for it."""

    promotion: Promotion
    is_running: bool
    headline: str = ""
    description: str = ""


@dataclass(frozen=True)
class Input:
    """`notes` says what reading left out or could not use. `files` maps a name in `input/` to its source.

    `gone` are the items that have left the catalog and that the account still has groups for.
    Each of its `markets` is an advertiser of its own, whose `market` says which.
    """

    business: Business
    budget: Budget
    export: ExportSettings = field(default_factory=ExportSettings)
    google_ads: GoogleAdsSettings = field(default_factory=GoogleAdsSettings)
    catalog: tuple[CatalogItem, ...] = ()
    research: str = ""
    design: str = ""
    logo: bytes | None = field(default=None, repr=False)
    apps: tuple[App, ...] = ()
    focus: Focus | None = None
    strategy: ProductStrategy | None = None
    formats: tuple[Kind, ...] = ()
    search_bidding: Strategy = Strategy.MANUAL_CPC
    schedule: tuple[Hours, ...] = ()
    pin_subject: bool = True
    pinned: tuple[Pin, ...] = ()
    sales: tuple[Sale, ...] = ()
    # The day as of which it was read, if that was yet to come.
    prepared_for: date | None = None
    price_assets: bool = False
    broad_match: bool = False
    keyword_stats: tuple[KeywordStat, ...] = ()
    # What came from Google Ads: the places by the names that they were given, and perhaps the statistics.
    verified: dict[str, Place] = field(default_factory=dict)
    has_google_stats: bool = False
    market: Market | None = None
    markets: tuple["Input", ...] = ()
    merchant: Merchant | None = None
    division: Division | None = None
    gone: tuple[CatalogItem, ...] = ()
    # The categories, normalized, that earlier runs had on sale and that have sold out since.
    emptied: tuple[str, ...] = ()
    # It names a catalog, in which nothing is on sale.
    has_empty_catalog: bool = False
    # What a feed has out of stock, without ids or details.
    sold_out: tuple[CatalogItem, ...] = ()
    notes: tuple[str, ...] = ()
    files: dict[str, Path] = field(default_factory=dict, compare=False)

    @property
    def market_name(self) -> str:
        return self.market.name if self.market else ""

    def in_market(self, name: str) -> "Input":
        return next((each for each in self.markets if each.market_name == name), self)

    @property
    def sellers(self) -> tuple["Input", ...]:
        """Its markets or, without any, itself."""
        return self.markets or (self,)

    @cached_property
    def own_negatives(self) -> tuple[Keyword, ...]:
        """The searches that the advertiser never wants to buy."""
        texts = dict.fromkeys(filter(None, map(normalize, self.business.negatives)))
        return tuple(Keyword(text, Match.PHRASE) for text in texts)

    @cached_property
    def unwanted(self) -> Negatives:
        return Negatives(self.own_negatives)

    def rules_out(self, name: str) -> bool:
        """Whether one of its negatives blocks a search for this name."""
        return bool(self.unwanted) and any(self.unwanted.blocking(as_keyword(name)))

    def is_in_focus(self, url: str) -> bool:
        return self.focus is None or self.focus.covers(url)

    def counts_installs(self, app: App) -> bool:
        """Google Play reports them by itself."""
        return app.store == "google_play" or self.business.conversion_tracking

    @property
    def promotable_apps(self) -> tuple[App, ...]:
        return tuple(filter(self.counts_installs, self.apps))

    @property
    def required_kinds(self) -> tuple[Kind, ...]:
        """That of each campaign that `formats` calls for: an App campaign promotes one store's app."""
        apps = len(self.promotable_apps) or 1
        return tuple(kind for kind in self.formats for _ in range(apps if kind.traits.promotes_app else 1))

    @cached_property
    def items(self) -> dict[str, CatalogItem]:
        """The items by id, the gone ones too."""
        return {item.id: item for item in (*self.gone, *self.catalog)}

    @cached_property
    def categories(self) -> dict[str, list[CatalogItem]]:
        """The catalog by normalized category, in the order of the file."""
        grouped = defaultdict(list)
        for item in self.catalog:
            grouped[normalize(item.category)].append(item)
        return dict(grouped)

    @cached_property
    def main_categories(self) -> tuple[str, ...]:
        """The names of the largest few."""
        named = (items for name, items in self.categories.items() if name)
        return tuple(items[0].category for items in nlargest(MAIN_CATEGORIES, named, key=len))

    @property
    def has_feed(self) -> bool:
        """A feed advertises every product, which a focus rules out, and in ads that hold no pinned line."""
        return self.merchant is not None and not (self.focus or self.pinned)

    @cached_property
    def shelves(self) -> Shelves:
        return Shelves(self.catalog, self.division)

    @cached_property
    def allowed_urls(self) -> dict[str, str]:
        """Each URL that an ad may lead to, from its normalized form to the advertiser's own spelling."""
        spellings = (
            *self.business.urls,
            *(self.focus.urls if self.focus else ()),
            *(item.url for item in self.catalog),
        )
        return {normalize_url(url) or url: url for url in reversed(spellings)}

    @cached_property
    def _product_pages(self) -> dict[str, set[str]]:
        pages = defaultdict(set)
        for page in (normalize_url(item.url) or "" for item in self.items.values()):
            pages[without_variant(page)].add(page)
        return dict(pages)

    def page_of(self, url: str) -> str:
        """Normalized. Any address of a product stands for the variant that the catalog leads to just now."""
        page = normalize_url(url) or ""
        pages = self._product_pages.get(without_variant(page), ())
        return next(iter(pages)) if len(pages) == 1 else page

    @property
    def strategy_urls(self) -> list[str | None]:
        """Normalized, by priority."""
        return [normalize_url(url) for url in (self.strategy.products if self.strategy else ())]

    @cached_property
    def _strategy_pages(self) -> list[str]:
        return [self.page_of(url or "") for url in self.strategy_urls]

    def puts_first(self, url: str) -> bool:
        return bool(self.strategy) and self.page_of(url) in self._strategy_pages

    @cached_property
    def featured(self) -> tuple[CatalogItem, ...]:
        """The strategy's products that are on sale, by priority."""
        items = (item for item in self.catalog if self.puts_first(item.url))
        return tuple(sorted(items, key=lambda item: self._strategy_pages.index(self.page_of(item.url))))

    @property
    def min_share(self) -> int:
        """Nothing is owed to products that are not on sale."""
        return self.strategy.min_share if self.strategy and self.featured else 0

    @cached_property
    def keyword_index(self) -> KeywordIndex:
        """The Keyword Planner rows, ready to be searched."""
        return KeywordIndex(self.keyword_stats)

    def with_places(self, verified: Mapping[str, Place]) -> Self:
        business = self.business
        named = unverified(*business.locations, *business.excluded_locations)
        if not (used := {each: verified[each.name] for each in named if each.name in verified}):
            return self
        within, outside = (
            tuple(dict.fromkeys(used.get(each, each) if isinstance(each, Place) else each for each in part))
            for part in (business.locations, business.excluded_locations)
        )
        return replace(
            self,
            business=replace(business, locations=within, excluded_locations=outside),
            markets=tuple(each.with_places(verified) for each in self.markets),
            verified=self.verified | {each.name: place for each, place in used.items()},
        )

    def knowing(self, earlier: "Input") -> Self:
        """With what Google Ads once said, so that later runs need no credentials."""
        known = self.with_places(earlier.verified)
        if self.keyword_stats or not earlier.has_google_stats:
            return known
        return known.with_google_stats(earlier.keyword_stats)

    def with_google_stats(self, stats: tuple[KeywordStat, ...]) -> Self:
        markets = tuple(each.with_google_stats(stats) for each in self.markets)
        return replace(self, keyword_stats=stats, has_google_stats=True, markets=markets)

    def own_spelling(self, url: str) -> str | None:
        """The advertiser's spelling of an allowed URL; None for any other."""
        return self.allowed_urls.get(normalize_url(url) or "")

    @property
    def home_url(self) -> str:
        """Where a group lands when it has no page of its own."""
        return self.focus.urls[0] if self.focus else self.business.url
