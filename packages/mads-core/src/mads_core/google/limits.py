"""Every limit, written once. Rules, tool descriptions, briefs and the manual read them from here."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Span:
    least: int
    most: int

    def __contains__(self, count: int) -> bool:
        return self.least <= count <= self.most

    def __str__(self) -> str:
        return f"{self.least} to {self.most}"


@dataclass(frozen=True, slots=True)
class Texts:
    """A list of texts: how many, and how long each may be. One must fit in `one_within`, when set."""

    count: Span
    length: int
    one_within: int | None = None

    def __str__(self) -> str:
        short = f", one of them at most {self.one_within}" if self.one_within else ""
        return f"{self.count}, each at most {self.length} characters{short}"


@dataclass(frozen=True, slots=True)
class Slot:
    """A place for text in an ad or asset. `noun` is its name in messages. A list of texts has a `count`."""

    noun: str
    length: int
    is_headline: bool = False
    is_asset: bool = False
    is_prose: bool = False
    takes_tags: bool = False
    is_optional: bool = False
    # It names one thing, and so is neither a list nor an offer.
    is_item: bool = False
    count: Span | None = None


# Google's limits.
HEADLINE = 30
DESCRIPTION = 90
PATH = 15
SITELINK = 25
SITELINK_LINE = 35
CALLOUT = 25
SNIPPET_VALUE = 25
BUSINESS_NAME = 25
PROMOTION_TARGET = 20
PROMOTION_CODE = 15
PRICE_LINE = 25
KEYWORD = 80
KEYWORD_WORDS = 10
NAME = 255
ASSET_GROUP_NAME = 128
URL = 2048
LABEL = 80
LABELS = Span(0, 50)

AD_HEADLINES = Texts(Span(3, 15), HEADLINE)
AD_DESCRIPTIONS = Texts(Span(2, 4), DESCRIPTION)
AD_TEXTS = {"headlines": AD_HEADLINES, "descriptions": AD_DESCRIPTIONS}
# Their places for the advertiser's own words, which take no {...} tag.
PLAIN_SLOTS = {
    "headlines": Slot("headline", HEADLINE, is_headline=True),
    "descriptions": Slot("description", DESCRIPTION),
}
SNIPPET_VALUES = Texts(Span(3, 10), SNIPPET_VALUE)
PRICE_ROWS = Span(3, 8)
PIN_POSITIONS = {"headlines": 3, "descriptions": 2}
ENABLED_ADS_PER_GROUP = 3
GROUPS_PER_CAMPAIGN = 20_000
ASSET_GROUPS_PER_CAMPAIGN = 100
NEGATIVES_PER_CAMPAIGN = 10_000
RADIUS = {"km": Span(1, 800), "mi": Span(1, 500)}
RADII_PER_CAMPAIGN = 500
LISTING_GROUPS = Span(1, 1000)
FEED_LABEL = 20
RETURN_PERCENT = Span(1, 100_000)
DEMAND_GEN_DOLLARS = 5
PERIODS_A_DAY = 6
SCHEDULE_STEP_MINUTES = 15

PICTURE_BYTES = 5120 * 1024
LOGO_PIXELS = 144
LOGO_MOST_PIXELS = 8192
LOGO_SQUARE_WITHIN = 0.01
LOGO_BYTES = 150 * 1024


# Our own limits, on what an agent drafts.
CAMPAIGNS = Span(1, 5)
SMALLEST_BUDGET = 100
KIT_HEADLINES = Texts(Span(3, 12), HEADLINE)
KIT_DESCRIPTIONS = Texts(Span(1, 3), DESCRIPTION)
GROUP_HEADLINES = Texts(Span(3, 7), HEADLINE)
GROUP_DESCRIPTIONS = Texts(Span(1, 2), DESCRIPTION)
# How many headlines of an ad name its subject. Code adds those that a writer leaves out.
SUBJECT_HEADLINES = 3
VARIANTS = Span(1, 6)
MODIFIERS = Span(0, 10)
PREFIXES = Span(0, 5)
EXTRA_KEYWORDS = Span(0, 20)
GROUP_KEYWORDS = Span(1, 50)
NEGATIVES = Span(0, 100)
SITELINKS = Texts(Span(2, 8), SITELINK)
CALLOUTS = Texts(Span(0, 10), CALLOUT)
SNIPPETS = Span(0, 2)
PICTURES = Span(0, 20)
PICTURE_PROMPT = Span(20, 1500)
# So many of the largest categories get a listing group, and one with so many products is worth a group.
LISTED_SHELVES = 80
PRODUCTS_FOR_A_GROUP = 3
ADVISED_SITELINKS = 4
ADVISED_CALLOUTS = 4
ADVISED_CLICKS_A_DAY = 3
