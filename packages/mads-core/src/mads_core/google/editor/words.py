"""Editor's words for an account's values, for the writer and the reader alike."""

from typing import Literal

from mads_core.google.account import Match, Store
from mads_core.google.assets import Asset, Call, Callout, Sitelink, Snippet
from mads_core.google.bidding import Bidding, ManualCpc, MaximizeClicks, MaximizeConversions
from mads_core.google.entity import Entity
from mads_core.google.kinds import Kind

PARENT_COLUMNS = ("Campaign", "Ad Group", "Asset Group")
ACCOUNT_LEVEL = "<Account-level>"
ERASED = "[]"
UNPINNED = "-"
ORIGINAL = "#Original"

CAMPAIGN_TYPES = {
    Kind.SEARCH: "Search",
    Kind.SHOPPING: "Shopping",
    Kind.PERFORMANCE_MAX: "Performance Max",
    Kind.DEMAND_GEN: "Demand Gen",
    Kind.APP_INSTALLS: "App - Installs",
}
AD_TYPES = {
    Kind.SEARCH: "Responsive search ad",
    Kind.DEMAND_GEN: "Demand Gen image ad",
    Kind.APP_INSTALLS: "App ad for installs",
}
# The column of each field. An asset's first column is filled in no other kind of row.
BIDDING_COLUMNS: dict[type[Bidding], dict[str, str]] = {
    ManualCpc: {},
    MaximizeClicks: {"cap": "Maximum CPC bid limit"},
    MaximizeConversions: {"target_cpa": "Target CPA"},
}
TARGET_ROAS = "Target ROAS"
ASSET_COLUMNS: dict[type[Asset], dict[str, str]] = {
    Sitelink: {
        "text": "Link Text",
        "description1": "Description Line 1",
        "description2": "Description Line 2",
        "url": "Final URL",
    },
    Callout: {"text": "Callout text"},
    Snippet: {"header": "Header", "values": "Snippet Values"},
    Call: {"phone": "Phone Number", "country": "Country of Phone"},
}
# These cells hold a list, one entry to a line.
LIST_COLUMNS = ("Snippet Values",)
PINNED: dict[Literal["headlines", "descriptions"], str] = {
    "headlines": "Headline",
    "descriptions": "Description",
}
MATCH_TYPES = {Match.PHRASE: "Phrase", Match.EXACT: "Exact", Match.BROAD: "Broad"}
APP_STORES: dict[Store, str] = {
    "google_play": "Google Play",
    "app_store": "iTunes",
}


GOOGLE_SEARCH = "Google search"
SEARCH_PARTNERS = "Search Partners"
DISPLAY_NETWORK = "Display Network"
PRESENCE = "Location of presence"
PRESENCE_OR_INTEREST = "Location of presence or Area of interest"
POLITICAL = "Has EU political ads"
NOT_POLITICAL = "Doesn't have EU political ads"
ALL_PRODUCTS = "* /"
BIDDABLE = "Biddable"
NEGATIVE = "Negative"
CAMPAIGN_NEGATIVE = "Campaign Negative"


def has_row(entity: Entity) -> bool:
    """No export is known that shows the columns of the other assets."""
    return not isinstance(entity, Asset) or type(entity) in ASSET_COLUMNS
