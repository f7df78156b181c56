"""Editor's words for an account's values, for the writer and the reader alike."""

from typing import Literal

from mads_core.google.account import Bidding, Kind, Match

PARENT_COLUMNS = ("Campaign", "Ad Group", "Asset Group")
ACCOUNT_LEVEL = "<Account-level>"
ERASED = "[]"

CAMPAIGN_TYPES = {
    Kind.SEARCH: "Search",
    Kind.PERFORMANCE_MAX: "Performance Max",
    Kind.DEMAND_GEN: "Demand Gen",
    Kind.APP_INSTALLS: "App - Installs",
}
AD_TYPES = {
    Kind.SEARCH: "Responsive search ad",
    Kind.DEMAND_GEN: "Demand Gen image ad",
    Kind.APP_INSTALLS: "App ad for installs",
}
BID_STRATEGIES = {
    Bidding.MANUAL_CPC: "Manual CPC",
    Bidding.MAXIMIZE_CLICKS: "Maximize clicks",
    Bidding.MAXIMIZE_CONVERSIONS: "Maximize conversions",
}
MATCH_TYPES = {Match.PHRASE: "Phrase", Match.EXACT: "Exact", Match.BROAD: "Broad"}
APP_STORES: dict[Literal["google_play", "app_store"], str] = {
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
NEGATIVE = "Negative"
CAMPAIGN_NEGATIVE = "Campaign Negative"
