"""The API's names for an account's values, for the reader and the writer alike."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from mads_core.google.account import (
    DAYS,
    AdGroup,
    App,
    AssetGroup,
    Campaign,
    Hours,
    Keyword,
    Match,
    Place,
    Radius,
    Reach,
    SearchAd,
)
from mads_core.google.api.tables import (
    AD_TEXTS,
    DATE,
    FLAG,
    MONEY,
    PAGE,
    TEXTS,
    Codec,
    Table,
    Values,
    cents_of,
    choice,
)
from mads_core.google.assets import (
    Asset,
    Call,
    Callout,
    Money,
    PriceRow,
    Prices,
    Promotion,
    Sitelink,
    Snippet,
)
from mads_core.google.bidding import (
    RETURN_DECIMALS,
    Bidding,
    ManualCpc,
    MaximizeClicks,
    MaximizeConversions,
    MaximizeConversionValue,
)
from mads_core.google.entity import Status
from mads_core.google.kinds import Kind, Ratio
from mads_core.google.listings import Merchant

# Removal is for ever, so no status that mads writes ever asks for it.
STATUS = Codec(
    lambda status: "ENABLED" if status is Status.ENABLED else "PAUSED",
    choice({status: status.name for status in Status}, Status.PAUSED).read,
)
_DEGREES = Codec(lambda degrees: round(degrees * 1e6), lambda millionths: (millionths or 0) / 1e6)
_NUMBER = Codec(lambda number: number, lambda number: number or 0)

CAMPAIGN = Table(
    Campaign,
    name="name",
    status=("status", STATUS),
    url_suffix="final_url_suffix",
    tracking_template="tracking_url_template",
    eu_political_ads=(
        "contains_eu_political_advertising",
        choice(
            {True: "CONTAINS_EU_POLITICAL_ADVERTISING", False: "DOES_NOT_CONTAIN_EU_POLITICAL_ADVERTISING"},
            False,
        ),
    ),
)
_INTEREST = (
    "geo_target_type_setting.positive_geo_target_type",
    choice({True: "PRESENCE_OR_INTEREST", False: "PRESENCE"}, True),
)
REACH = Table(Reach, location_interest=_INTEREST)
SEARCH_REACH = Table(
    Reach,
    location_interest=_INTEREST,
    search_partners=("network_settings.target_search_network", FLAG),
    display_network=("network_settings.target_content_network", FLAG),
    broad_match=("keyword_match_type", choice({True: "BROAD", False: None}, False)),
    ai_max=("ai_max_setting.enable_ai_max", FLAG),
)
# The fields of `Reach` that stand in a campaign's list of automations.
AUTOMATIONS = {
    "text_customization": "TEXT_ASSET_AUTOMATION",
    "url_expansion": "FINAL_URL_EXPANSION_TEXT_ASSET_AUTOMATION",
}
APP = Table(
    App,
    id="app_campaign_setting.app_id",
    store=(
        "app_campaign_setting.app_store",
        choice({"google_play": "GOOGLE_APP_STORE", "app_store": "APPLE_APP_STORE"}),
    ),
)
MERCHANT_ID, FEED_LABEL = "shopping_setting.merchant_id", "shopping_setting.feed_label"
MERCHANT = Table(Merchant, id=(MERCHANT_ID, Codec(str, int)), feed_label=FEED_LABEL)


class Scheme(NamedTuple):
    """One way to bid. `selects` are the values that choose it, besides its table's."""

    name: str
    strategy: type[Bidding]
    table: Table[Any]
    selects: Values
    needs_amount: bool = False


_TARGET = Table(MaximizeConversions, target_cpa=("maximize_conversions.target_cpa_micros", MONEY))
_RETURN = Codec(lambda ratio: ratio, lambda ratio: round(ratio, RETURN_DECIMALS) if ratio else None)
_CLICK_SCHEMES = (
    Scheme("MANUAL_CPC", ManualCpc, Table(ManualCpc), {"manual_cpc.enhanced_cpc_enabled": False}),
    Scheme(
        "TARGET_SPEND",
        MaximizeClicks,
        Table(MaximizeClicks, cap=("target_spend.cpc_bid_ceiling_micros", MONEY)),
        {},
    ),
)
SCHEMES = (
    *_CLICK_SCHEMES,
    Scheme("MAXIMIZE_CONVERSIONS", MaximizeConversions, _TARGET, {}),
    Scheme(
        "MAXIMIZE_CONVERSION_VALUE",
        MaximizeConversionValue,
        Table(MaximizeConversionValue, target_roas=("maximize_conversion_value.target_roas", _RETURN)),
        {},
    ),
)
_TARGET_ROAS = Scheme(
    "TARGET_ROAS",
    MaximizeConversionValue,
    Table(MaximizeConversionValue, target_roas=("target_roas.target_roas", _RETURN)),
    {},
    needs_amount=True,
)
_GOAL = "app_campaign_setting.bidding_strategy_goal_type"
_APP_SCHEMES = (
    Scheme(
        "TARGET_CPA",
        MaximizeConversions,
        Table(MaximizeConversions, target_cpa=("target_cpa.target_cpa_micros", MONEY)),
        {_GOAL: "OPTIMIZE_INSTALLS_TARGET_INSTALL_COST"},
        needs_amount=True,
    ),
    Scheme(
        "MAXIMIZE_CONVERSIONS",
        MaximizeConversions,
        _TARGET,
        {_GOAL: "OPTIMIZE_INSTALLS_WITHOUT_TARGET_INSTALL_COST"},
    ),
)


@dataclass(frozen=True, slots=True)
class ImageAd:
    """The one ad of a group of texts and pictures. `pictures` and `logos` are the paths of its lists."""

    type: str
    table: Table[AssetGroup]
    pictures: dict[Ratio, str]
    logos: str = ""
    is_named: bool = False
    automations: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Channel:
    """A kind of campaign. `selects` say which it is, and `initial` is what a new one or its group is given.

    `automations` are those that Google starts with on. A new campaign has every one off.
    """

    selects: Values
    initial: Values = field(default_factory=dict)
    group_initial: Values = field(default_factory=dict)
    reach: Table[Reach] = REACH
    schemes: tuple[Scheme, ...] = SCHEMES
    automations: tuple[str, ...] = ()
    ad: ImageAd | None = None


_DEMAND_GEN = "ad.demand_gen_multi_asset_ad"
CHANNELS = {
    Kind.SEARCH: Channel(
        {"advertising_channel_type": "SEARCH"},
        {"network_settings.target_google_search": True},
        {"type": "SEARCH_STANDARD"},
        SEARCH_REACH,
    ),
    Kind.SHOPPING: Channel(
        {"advertising_channel_type": "SHOPPING"},
        {"shopping_setting.campaign_priority": 0, "network_settings.target_google_search": True},
        {"type": "SHOPPING_PRODUCT_ADS"},
        schemes=(*_CLICK_SCHEMES, _TARGET_ROAS),
    ),
    Kind.PERFORMANCE_MAX: Channel(
        {"advertising_channel_type": "PERFORMANCE_MAX"},
        automations=(
            *AUTOMATIONS.values(),
            "GENERATE_IMAGE_ENHANCEMENT",
            "GENERATE_IMAGE_EXTRACTION",
            "GENERATE_ENHANCED_YOUTUBE_VIDEOS",
        ),
    ),
    Kind.DEMAND_GEN: Channel(
        {"advertising_channel_type": "DEMAND_GEN"},
        group_initial={"optimized_targeting_enabled": False},
        ad=ImageAd(
            "DEMAND_GEN_MULTI_ASSET_AD",
            Table(
                AssetGroup,
                final_url=("ad.final_urls", PAGE),
                business_name=f"{_DEMAND_GEN}.business_name",
                headlines=(f"{_DEMAND_GEN}.headlines", AD_TEXTS),
                descriptions=(f"{_DEMAND_GEN}.descriptions", AD_TEXTS),
            ),
            {
                Ratio.LANDSCAPE: f"{_DEMAND_GEN}.marketing_images",
                Ratio.SQUARE: f"{_DEMAND_GEN}.square_marketing_images",
                Ratio.PORTRAIT: f"{_DEMAND_GEN}.portrait_marketing_images",
                Ratio.VERTICAL: f"{_DEMAND_GEN}.tall_portrait_marketing_images",
            },
            f"{_DEMAND_GEN}.logo_images",
            is_named=True,
            automations=(
                "GENERATE_DESIGN_VERSIONS_FOR_IMAGES",
                "GENERATE_VIDEOS_FROM_OTHER_ASSETS",
                "GENERATE_ANIMATED_IMAGES_FROM_OTHER_ASSETS",
            ),
        ),
    ),
    Kind.APP_INSTALLS: Channel(
        {"advertising_channel_type": "MULTI_CHANNEL", "advertising_channel_sub_type": "APP_CAMPAIGN"},
        schemes=_APP_SCHEMES,
        ad=ImageAd(
            "APP_AD",
            Table(
                AssetGroup,
                headlines=("ad.app_ad.headlines", AD_TEXTS),
                descriptions=("ad.app_ad.descriptions", AD_TEXTS),
            ),
            dict.fromkeys((Ratio.LANDSCAPE, Ratio.SQUARE, Ratio.PORTRAIT), "ad.app_ad.images"),
        ),
    ),
    Kind.OTHER: Channel({}),
}
BRANDED = "brand_guidelines_enabled"
TARGETS_BY_GROUP = "demand_gen_campaign_settings.upgraded_targeting"

AD_GROUP = Table(AdGroup, name="name", status=("status", STATUS), max_cpc=("cpc_bid_micros", MONEY))
_CRITERION: dict[str, Any] = {
    "text": "keyword.text",
    "match": ("keyword.match_type", choice({match: match.name for match in Match})),
}
NEGATIVE = Table(Keyword, **_CRITERION)
KEYWORD = Table(
    Keyword,
    **_CRITERION,
    status=("status", STATUS),
    max_cpc=("cpc_bid_micros", MONEY),
    final_url=("final_urls", PAGE),
)
PINNED: dict[Literal["headlines", "descriptions"], tuple[str, str]] = {
    "headlines": ("ad.responsive_search_ad.headlines", "HEADLINE_"),
    "descriptions": ("ad.responsive_search_ad.descriptions", "DESCRIPTION_"),
}
SEARCH_AD = Table(
    SearchAd,
    status=("status", STATUS),
    headlines=(PINNED["headlines"][0], AD_TEXTS),
    descriptions=(PINNED["descriptions"][0], AD_TEXTS),
    final_url=("ad.final_urls", PAGE),
    path1="ad.responsive_search_ad.path1",
    path2="ad.responsive_search_ad.path2",
)

ASSET_GROUP = Table(AssetGroup, name="name", status=("status", STATUS), final_url=("final_urls", PAGE))
# The field type under which an asset group links each of its lists.
LINKED_TEXTS = {"headlines": "HEADLINE", "long_headlines": "LONG_HEADLINE", "descriptions": "DESCRIPTION"}
LINKED_PICTURES = {
    Ratio.LANDSCAPE: "MARKETING_IMAGE",
    Ratio.SQUARE: "SQUARE_MARKETING_IMAGE",
    Ratio.PORTRAIT: "PORTRAIT_MARKETING_IMAGE",
}
BUSINESS_NAME, LOGO = "BUSINESS_NAME", "LOGO"

_MONEY = Table(
    Money, cents=("amount_micros", Codec(MONEY.write, cents_of)), currency="currency_code"
).as_message()
_PERCENT = Codec(lambda percent: percent and str(round(percent * 1e4)), lambda it: it and int(it) / 1e4)
_WORDS = Codec(
    lambda words: words.upper().replace(" ", "_") or None, lambda name: (name or "").lower().replace("_", " ")
)
_PRICE_ROW = Table(
    PriceRow, header="header", description="description", price=("price", _MONEY), url="final_url"
)
# The field type of each asset's link, and its table.
ASSETS: dict[type[Asset], tuple[str, Table[Any]]] = {
    Sitelink: (
        "SITELINK",
        Table(
            Sitelink,
            text="sitelink_asset.link_text",
            description1="sitelink_asset.description1",
            description2="sitelink_asset.description2",
            url=("final_urls", PAGE),
        ),
    ),
    Callout: ("CALLOUT", Table(Callout, text="callout_asset.callout_text")),
    Snippet: (
        "STRUCTURED_SNIPPET",
        Table(
            Snippet,
            header="structured_snippet_asset.header",
            values=("structured_snippet_asset.values", TEXTS),
        ),
    ),
    Call: ("CALL", Table(Call, phone="call_asset.phone_number", country="call_asset.country_code")),
    Promotion: (
        "PROMOTION",
        Table(
            Promotion,
            target="promotion_asset.promotion_target",
            percent_off=("promotion_asset.percent_off", _PERCENT),
            amount_off=("promotion_asset.money_amount_off", _MONEY),
            code="promotion_asset.promotion_code",
            orders_over=("promotion_asset.orders_over_amount", _MONEY),
            starts=("promotion_asset.start_date", DATE),
            ends=("promotion_asset.end_date", DATE),
            language="promotion_asset.language_code",
            url=("final_urls", PAGE),
        ),
    ),
    Prices: (
        "PRICE",
        Table(
            Prices,
            rows=("price_asset.price_offerings", _PRICE_ROW.as_list()),
            about=("price_asset.type", _WORDS),
            qualifier=("price_asset.price_qualifier", _WORDS),
            language="price_asset.language_code",
        ),
    ),
}
# What a person may set on an asset besides, and what its successor therefore inherits.
ASSET_SETTINGS = (
    *("final_mobile_urls", "final_url_suffix", "tracking_url_template", "url_custom_parameters"),
    *(f"{kind}_asset.{edge}_date" for kind in ("sitelink", "callout") for edge in ("start", "end")),
    *(f"{kind}_asset.ad_schedule_targets" for kind in ("sitelink", "callout", "call", "promotion")),
    *("call_asset.call_conversion_action", "call_asset.call_conversion_reporting_state"),
    *(f"promotion_asset.{name}" for name in ("occasion", "redemption_start_date", "redemption_end_date")),
    *(f"promotion_asset.terms_and_conditions_{name}" for name in ("text", "uri")),
    "price_asset.price_qualifier",
)

PLACE = Table(
    Place,
    id=(
        "location.geo_target_constant",
        Codec("geoTargetConstants/{}".format, lambda name: int(name.rpartition("/")[2])),
    ),
)
RADIUS = Table(
    Radius,
    distance=("proximity.radius", _NUMBER),
    unit=("proximity.radius_units", choice({"mi": "MILES", "km": "KILOMETERS"}, "km")),
    latitude=("proximity.geo_point.latitude_in_micro_degrees", _DEGREES),
    longitude=("proximity.geo_point.longitude_in_micro_degrees", _DEGREES),
)
LANGUAGE = "language.language_constant"
THEME = "search_theme.text"


class Clock(NamedTuple):
    """`Hours`, as the API divides them."""

    day: int
    start_hour: int
    start_minute: int
    end_hour: int
    end_minute: int

    @classmethod
    def of(cls, hours: Hours) -> "Clock":
        return cls(hours.day, *divmod(hours.start, 60), *divmod(hours.end, 60))

    @property
    def hours(self) -> Hours:
        return Hours(self.day, self.start_hour * 60 + self.start_minute, self.end_hour * 60 + self.end_minute)


_MINUTE = choice({0: "ZERO", 15: "FIFTEEN", 30: "THIRTY", 45: "FORTY_FIVE"}, 0)
CLOCK = Table(
    Clock,
    day=("ad_schedule.day_of_week", choice({index: day.upper() for index, day in enumerate(DAYS)})),
    start_hour=("ad_schedule.start_hour", _NUMBER),
    start_minute=("ad_schedule.start_minute", _MINUTE),
    end_hour=("ad_schedule.end_hour", _NUMBER),
    end_minute=("ad_schedule.end_minute", _MINUTE),
)
