"""Every limit, written once. Rules, tool descriptions, briefs and the manual read them from here."""

from dataclasses import dataclass

from mads_core.google.account import Bidding, Kind, Ratio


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


# Google's limits.
HEADLINE = 30
DESCRIPTION = 90
PATH = 15
SITELINK = 25
SITELINK_LINE = 35
CALLOUT = 25
SNIPPET_VALUE = 25
BUSINESS_NAME = 25
KEYWORD = 80
KEYWORD_WORDS = 10
NAME = 255
ASSET_GROUP_NAME = 128
URL = 2048

AD_HEADLINES = Texts(Span(3, 15), HEADLINE)
AD_DESCRIPTIONS = Texts(Span(2, 4), DESCRIPTION)
SNIPPET_VALUES = Texts(Span(3, 10), SNIPPET_VALUE)
ENABLED_ADS_PER_GROUP = 3
GROUPS_PER_CAMPAIGN = 20_000
ASSET_GROUPS_PER_CAMPAIGN = 100
NEGATIVES_PER_CAMPAIGN = 10_000
RADIUS = {"km": Span(1, 800), "mi": Span(1, 500)}
PERIODS_A_DAY = 6
SCHEDULE_STEP_MINUTES = 15

PICTURE_SIZES = {
    Ratio.LANDSCAPE: (1200, 628),
    Ratio.SQUARE: (1200, 1200),
    Ratio.PORTRAIT: (960, 1200),
    Ratio.VERTICAL: (1080, 1920),
}
PICTURE_BYTES = 5120 * 1024
LOGO_PIXELS = 144
LOGO_MOST_PIXELS = 8192
LOGO_SQUARE_WITHIN = 0.01
LOGO_BYTES = 150 * 1024


@dataclass(frozen=True, slots=True)
class ImageKind:
    """What one kind of image campaign takes. Each entry of `needs` is a choice of ratios."""

    bidding: tuple[Bidding, ...]
    headlines: Texts
    descriptions: Texts
    ratios: tuple[Ratio, ...]
    needs: tuple[tuple[Ratio, ...], ...]
    advised: tuple[tuple[Ratio, int], ...] = ()
    long_headlines: Texts | None = None
    search_themes: Texts | None = None
    needs_logo: bool = True


IMAGE_KINDS = {
    Kind.PERFORMANCE_MAX: ImageKind(
        bidding=(Bidding.MAXIMIZE_CONVERSIONS,),
        headlines=Texts(Span(3, 15), HEADLINE),
        long_headlines=Texts(Span(1, 5), 90),
        descriptions=Texts(Span(2, 5), DESCRIPTION, one_within=60),
        search_themes=Texts(Span(0, 25), KEYWORD),
        ratios=(Ratio.LANDSCAPE, Ratio.SQUARE, Ratio.PORTRAIT),
        needs=((Ratio.LANDSCAPE,), (Ratio.SQUARE,)),
        advised=((Ratio.LANDSCAPE, 4), (Ratio.SQUARE, 4), (Ratio.PORTRAIT, 2)),
    ),
    Kind.DEMAND_GEN: ImageKind(
        bidding=(Bidding.MAXIMIZE_CLICKS, Bidding.MAXIMIZE_CONVERSIONS),
        headlines=Texts(Span(1, 5), 40, one_within=HEADLINE),
        descriptions=Texts(Span(1, 5), DESCRIPTION),
        ratios=tuple(Ratio),
        needs=((Ratio.LANDSCAPE, Ratio.SQUARE),),
        advised=((Ratio.LANDSCAPE, 1), (Ratio.SQUARE, 1), (Ratio.PORTRAIT, 1)),
    ),
    Kind.APP_INSTALLS: ImageKind(
        bidding=(Bidding.MAXIMIZE_CONVERSIONS,),
        headlines=Texts(Span(1, 5), HEADLINE),
        descriptions=Texts(Span(1, 5), DESCRIPTION),
        ratios=tuple(Ratio),
        needs=((Ratio.LANDSCAPE, Ratio.SQUARE),),
        needs_logo=False,
    ),
}

# Our own limits, on what an agent drafts.
CAMPAIGNS = Span(1, 5)
SMALLEST_BUDGET = 100
KIT_HEADLINES = Texts(Span(8, 12), HEADLINE)
KIT_DESCRIPTIONS = Texts(Span(2, 3), DESCRIPTION)
GROUP_HEADLINES = Texts(Span(3, 7), HEADLINE)
GROUP_DESCRIPTIONS = Texts(Span(1, 2), DESCRIPTION)
VARIANTS = Span(1, 6)
MODIFIERS = Span(0, 10)
EXTRA_KEYWORDS = Span(0, 20)
GROUP_KEYWORDS = Span(1, 50)
NEGATIVES = Span(0, 100)
SITELINKS = Texts(Span(2, 8), SITELINK)
CALLOUTS = Texts(Span(2, 10), CALLOUT)
SNIPPETS = Span(0, 2)
PICTURES = Span(0, 20)
PICTURE_PROMPT = Span(20, 1500)
ADVISED_SITELINKS = 4
ADVISED_CALLOUTS = 4
ADVISED_CLICKS_A_DAY = 3
