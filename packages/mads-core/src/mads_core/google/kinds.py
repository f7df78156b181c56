"""The kinds of campaign, and what each holds and allows. Code asks this table, and names no kind."""

from dataclasses import dataclass
from enum import StrEnum

from mads_core.google import limits
from mads_core.google.bidding import Strategy
from mads_core.google.limits import DESCRIPTION, HEADLINE, KEYWORD, Span, Texts
from mads_core.support.money import Cents, from_dollars


class Ratio(StrEnum):
    LANDSCAPE = "landscape"
    SQUARE = "square"
    PORTRAIT = "portrait"
    VERTICAL = "vertical"


PICTURE_SIZES = {
    Ratio.LANDSCAPE: (1200, 628),
    Ratio.SQUARE: (1200, 1200),
    Ratio.PORTRAIT: (960, 1200),
    Ratio.VERTICAL: (1080, 1920),
}


@dataclass(frozen=True, slots=True)
class Creative:
    """What each group of an image campaign takes. Each entry of `needs` is a choice of ratios."""

    headlines: Texts
    descriptions: Texts
    ratios: tuple[Ratio, ...]
    needs: tuple[tuple[Ratio, ...], ...]
    advised: tuple[tuple[Ratio, int], ...] = ()
    long_headlines: Texts | None = None
    search_themes: Texts | None = None
    needs_logo: bool = True
    # Google's website takes headlines of this length, where that is more than its API does.
    tolerated_headline: int = 0


class Content(StrEnum):
    """What the groups of a campaign are made of. Each has its own writer, and its own card in the report."""

    KEYWORDS = "keywords"
    PICTURES = "pictures"
    PRODUCTS = "products"


@dataclass(frozen=True, slots=True)
class Traits:
    """A kind with no `strategies` is one that mads does not build."""

    title: str
    content: Content | None = None
    strategies: tuple[Strategy, ...] = ()
    # What each group takes, where those are pictures.
    creative: Creative | None = None
    takes_negatives: bool = False
    # It shows text ads for searches, and so may compete for the brand's.
    answers_searches: bool = False
    # It may advertise the products of a Merchant Center account.
    takes_feed: bool = False
    # It bids on value only towards a target, and Google then calls the strategy by this name.
    targeted_value: str = ""
    # Google keeps its texts in asset groups, and not in an ad group's one ad.
    has_asset_groups: bool = False
    # Its places and languages stand on each group.
    targets_by_group: bool = False
    # It leads to an app's store, so it has no page, schedule, URL suffix or business name.
    promotes_app: bool = False
    # Google refuses a language where it goes by that of the ads or the feed.
    takes_languages: bool = True
    # The least daily budget, in US dollars or their equivalent.
    least_dollars: int = 0
    most_groups: int = limits.GROUPS_PER_CAMPAIGN
    longest_group_name: int = limits.NAME

    @property
    def buys_keywords(self) -> bool:
        return self.content is Content.KEYWORDS

    @property
    def needs_feed(self) -> bool:
        return self.content is Content.PRODUCTS

    @property
    def buys_clicks(self) -> bool:
        """Its groups have bids, and its searches are steered by negatives."""
        return Strategy.MANUAL_CPC in self.strategies


class Kind(StrEnum):
    SEARCH = "search"
    SHOPPING = "shopping"
    PERFORMANCE_MAX = "performance_max"
    DEMAND_GEN = "demand_gen"
    APP_INSTALLS = "app_installs"
    OTHER = "other"

    @property
    def traits(self) -> Traits:
        return KINDS[self]

    def least_budget(self, currency: str) -> Cents:
        """For a day."""
        return max(limits.SMALLEST_BUDGET, from_dollars(self.traits.least_dollars, currency))


KINDS = {
    Kind.SEARCH: Traits(
        "Search",
        Content.KEYWORDS,
        (
            Strategy.MANUAL_CPC,
            Strategy.MAXIMIZE_CLICKS,
            Strategy.MAXIMIZE_CONVERSIONS,
            Strategy.MAXIMIZE_CONVERSION_VALUE,
        ),
        takes_negatives=True,
        answers_searches=True,
        takes_languages=False,
    ),
    Kind.SHOPPING: Traits(
        "Shopping",
        Content.PRODUCTS,
        (Strategy.MANUAL_CPC, Strategy.MAXIMIZE_CLICKS, Strategy.MAXIMIZE_CONVERSION_VALUE),
        takes_negatives=True,
        takes_feed=True,
        targeted_value="Target ROAS",
        takes_languages=False,
    ),
    Kind.PERFORMANCE_MAX: Traits(
        "Performance Max",
        Content.PICTURES,
        (Strategy.MAXIMIZE_CONVERSIONS, Strategy.MAXIMIZE_CONVERSION_VALUE),
        Creative(
            headlines=Texts(Span(3, 15), HEADLINE),
            long_headlines=Texts(Span(1, 5), 90),
            descriptions=Texts(Span(2, 5), DESCRIPTION, one_within=60),
            search_themes=Texts(Span(0, 50), KEYWORD),
            ratios=(Ratio.LANDSCAPE, Ratio.SQUARE, Ratio.PORTRAIT),
            needs=((Ratio.LANDSCAPE,), (Ratio.SQUARE,)),
            advised=((Ratio.LANDSCAPE, 4), (Ratio.SQUARE, 4), (Ratio.PORTRAIT, 2)),
        ),
        takes_negatives=True,
        answers_searches=True,
        takes_feed=True,
        has_asset_groups=True,
        most_groups=limits.ASSET_GROUPS_PER_CAMPAIGN,
        longest_group_name=limits.ASSET_GROUP_NAME,
    ),
    Kind.DEMAND_GEN: Traits(
        "Demand Gen",
        Content.PICTURES,
        (Strategy.MAXIMIZE_CLICKS, Strategy.MAXIMIZE_CONVERSIONS),
        Creative(
            headlines=Texts(Span(1, 5), HEADLINE),
            tolerated_headline=40,
            descriptions=Texts(Span(1, 5), DESCRIPTION),
            ratios=tuple(Ratio),
            needs=((Ratio.LANDSCAPE, Ratio.SQUARE),),
            advised=((Ratio.LANDSCAPE, 1), (Ratio.SQUARE, 1), (Ratio.PORTRAIT, 1)),
        ),
        targets_by_group=True,
        least_dollars=limits.DEMAND_GEN_DOLLARS,
    ),
    Kind.APP_INSTALLS: Traits(
        "App",
        Content.PICTURES,
        (Strategy.MAXIMIZE_CONVERSIONS,),
        Creative(
            headlines=Texts(Span(2, 5), HEADLINE),
            descriptions=Texts(Span(1, 5), DESCRIPTION),
            ratios=(Ratio.LANDSCAPE, Ratio.SQUARE, Ratio.PORTRAIT),
            needs=((Ratio.LANDSCAPE, Ratio.SQUARE),),
            needs_logo=False,
        ),
        promotes_app=True,
    ),
    Kind.OTHER: Traits("Other"),
}

IMAGE_KINDS = {kind: traits.creative for kind, traits in KINDS.items() if traits.creative}
