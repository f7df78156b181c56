"""One account, as Google sees it. Drafts generate part of it, and each of Google's formats adapts to it."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import ClassVar, Literal, NamedTuple

from mads_core.google.assets import Asset
from mads_core.google.bidding import Bidding, ManualCpc
from mads_core.google.entity import Editable, Entity, Hold, Status
from mads_core.google.geography import KILOMETRES, Point, nearest_town
from mads_core.google.kinds import Kind, Ratio
from mads_core.google.listings import Merchant, Tree
from mads_core.google.places import country_with_id, country_with_name
from mads_core.support.money import Cents
from mads_core.support.text import normalize

DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")

Store = Literal["google_play", "app_store"]


class Match(StrEnum):
    PHRASE = "phrase"
    EXACT = "exact"
    BROAD = "broad"


@dataclass(frozen=True, slots=True)
class Keyword(Entity):
    """A keyword or a negative. With a `final_url` of its own, it leads there and not where the ad does."""

    noun = "keyword"
    URLS = ("final_url",)

    text: str
    match: Match
    max_cpc: Cents | None = None
    final_url: str = ""

    @property
    def key(self) -> str:
        return f"{normalize(self.text)} ({self.match})"

    @property
    def label(self) -> str:
        return f"{self.text} ({self.match})"


@dataclass(frozen=True, slots=True)
class NegativeList:
    """Negatives that several campaigns share: a list of the shared library, or the account's own."""

    name: str
    negatives: tuple[Keyword, ...] = ()


class Pin(NamedTuple):
    """Holds one of an ad's texts at a position, from 1."""

    among: Literal["headlines", "descriptions"]
    text: str
    position: int


@dataclass(frozen=True, slots=True)
class SearchAd(Editable):
    noun = "ad"
    TEXTS = ("headlines", "descriptions", "path1", "path2")
    URLS = ("final_url",)

    headlines: tuple[str, ...]
    descriptions: tuple[str, ...]
    final_url: str
    path1: str = ""
    path2: str = ""
    pins: tuple[Pin, ...] = ()

    @property
    def label(self) -> str:
        return next(iter(self.headlines), "")


@dataclass(frozen=True, slots=True)
class AdGroup(Editable):
    """`items` are the ids of the catalog items that it sells.

    `other_ads` counts enabled ads of types that mads does not model. A dynamic group takes no keywords.
    With `listings`, it has Google's one ad for all those products.
    """

    noun = "ad group"
    PARTS = ("keywords", "negatives", "ads", "assets")

    name: str
    max_cpc: Cents | None = None
    keywords: tuple[Keyword, ...] = ()
    negatives: tuple[Keyword, ...] = ()
    ads: tuple[SearchAd, ...] = ()
    assets: tuple[Asset, ...] = ()
    items: tuple[str, ...] = ()
    other_ads: int = 0
    is_dynamic: bool = False
    listings: Tree = ()

    @property
    def label(self) -> str:
        return self.name


@dataclass(frozen=True, slots=True)
class Picture:
    """A picture's brief. Once it is drawn, `file` is its path inside the run directory."""

    id: str
    ratio: Ratio
    prompt: str
    reference: str = ""
    file: str = ""


@dataclass(frozen=True, slots=True)
class AssetGroup(Editable):
    """A Performance Max asset group, or a Demand Gen or App ad group with its one ad."""

    noun = "asset group"
    TEXTS = ("headlines", "long_headlines", "descriptions")
    URLS = ("final_url",)

    name: str
    final_url: str = ""
    business_name: str = ""
    headlines: tuple[str, ...] = ()
    long_headlines: tuple[str, ...] = ()
    descriptions: tuple[str, ...] = ()
    search_themes: tuple[str, ...] = ()
    pictures: tuple[Picture, ...] = ()
    items: tuple[str, ...] = ()
    # Google never renames an ad. Empty while that is the group's name.
    ad_name: str = ""
    listings: Tree = ()

    @property
    def label(self) -> str:
        return self.name


Group = AdGroup | AssetGroup


@dataclass(frozen=True, slots=True)
class Place(Entity):
    """A place by Google's ID, by canonical name, or both. A name with no ID cannot be verified."""

    noun = "location"

    name: str = ""
    id: int | None = None

    @property
    def key(self) -> str:
        return str(self.id or normalize(self.name))

    @property
    def label(self) -> str:
        return self.name or f"location ID {self.id}"

    @property
    def country(self) -> str | None:
        """The code of the country that it is or lies in, where its ID or its name tells."""
        found = country_with_id(self.id or 0) or country_with_name(self.name.rpartition(",")[2])
        return found.code if found else None


@dataclass(frozen=True, slots=True)
class Radius(Entity):
    noun = "location"

    distance: float
    unit: Literal["mi", "km"]
    latitude: float
    longitude: float

    @property
    def key(self) -> str:
        return f"({self.distance:g}{self.unit}:{self.latitude:f}:{self.longitude:f})"

    @property
    def label(self) -> str:
        """With the nearest town, since nobody can see that coordinates are wrong."""
        town, kilometres = nearest_town(self.point)
        away = round(kilometres / KILOMETRES[self.unit])
        where = f"{away:,} {self.unit} from {town.label}" if away > 1 else town.label
        return f"{self.distance:g} {self.unit} around {self.latitude},{self.longitude} ({where})"

    @property
    def country(self) -> str:
        return nearest_town(self.point)[0].country

    @property
    def point(self) -> Point:
        return self.latitude, self.longitude

    @property
    def kilometres(self) -> float:
        return self.distance * KILOMETRES[self.unit]


Location = Place | Radius


def unverified(*locations: Location) -> list[Place]:
    return [place for place in locations if isinstance(place, Place) and place.id is None]


@dataclass(frozen=True, slots=True)
class Hours:
    """When ads run on one day. Monday is 0; times are minutes after midnight, `end` up to 1440."""

    day: int
    start: int
    end: int

    @property
    def times(self) -> str:
        """`07:00-19:00`"""
        return "-".join(f"{minutes // 60:02}:{minutes % 60:02}" for minutes in (self.start, self.end))


@dataclass(frozen=True, slots=True)
class App:
    store: Store
    id: str

    @property
    def system(self) -> str:
        return "Android" if self.store == "google_play" else "iOS"

    @property
    def url(self) -> str:
        if self.store == "google_play":
            return f"https://play.google.com/store/apps/details?id={self.id}"
        return f"https://apps.apple.com/app/id{self.id}"


@dataclass(frozen=True, slots=True)
class Reach:
    """The settings that widen where money goes. mads leaves every one off."""

    search_partners: bool = False
    display_network: bool = False
    location_interest: bool = False
    broad_match: bool = False
    ai_max: bool = False
    text_customization: bool = False
    url_expansion: bool = False


@dataclass(frozen=True, slots=True)
class Campaign(Editable):
    noun = "campaign"
    PARTS = ("locations", "excluded_locations", "negatives", "assets", "ad_groups", "asset_groups")

    name: str
    kind: Kind = Kind.SEARCH
    daily_budget: Cents | None = None
    bidding: Bidding = field(default_factory=ManualCpc)
    languages: tuple[str, ...] = ()
    locations: tuple[Location, ...] = ()
    excluded_locations: tuple[Location, ...] = ()
    schedule: tuple[Hours, ...] = ()
    reach: Reach = field(default_factory=Reach)
    url_suffix: str = ""
    tracking_template: str = ""
    labels: tuple[str, ...] = ()
    eu_political_ads: bool = False
    app: App | None = None
    ad_groups: tuple[AdGroup, ...] = ()
    asset_groups: tuple[AssetGroup, ...] = ()
    negatives: tuple[Keyword, ...] = ()
    assets: tuple[Asset, ...] = ()
    negative_lists: tuple[NegativeList, ...] = ()
    # Google's name for a kind that mads does not model.
    other_kind: str = ""
    merchant: Merchant | None = None
    status: Status = field(default=Status.PAUSED, kw_only=True)

    @property
    def label(self) -> str:
        return self.name

    @property
    def kind_title(self) -> str:
        return self.other_kind or self.kind.traits.title

    @property
    def may_spend(self) -> bool:
        """mads exports a campaign paused, and is not told when someone enables it."""
        return self.reasons <= {Hold.NOT_STARTED, Hold.UNVERIFIED_PLACE}

    @property
    def groups(self) -> tuple[Group, ...]:
        return self.ad_groups or self.asset_groups


@dataclass(frozen=True, slots=True)
class Account:
    PARTS: ClassVar[tuple[str, ...]] = ("assets", "campaigns")

    campaigns: tuple[Campaign, ...] = ()
    assets: tuple[Asset, ...] = ()

    @property
    def daily_total(self) -> Cents:
        """The budgets of the campaigns that may spend."""
        return sum(each.daily_budget or 0 for each in self.campaigns if each.may_spend)

    def campaign(self, campaign_id: str) -> Campaign | None:
        return next((each for each in self.campaigns if each.id == campaign_id), None)

    def __repr__(self) -> str:
        # `asyncio.run` takes the repr of its result, and a large account's runs to megabytes.
        return f"Account({', '.join(repr(campaign.name) for campaign in self.campaigns)})"
