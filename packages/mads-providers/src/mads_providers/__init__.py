"""Everything of mads that touches the network: models, agent CLIs, web clients and the Google Ads API."""

from typing import TYPE_CHECKING

from mads_core.support.lazy import lazy_names

if TYPE_CHECKING:
    from mads_providers.google_ads.client import GoogleAdsClient
    from mads_providers.net.site import SiteClient
    from mads_providers.net.web import WebClient
    from mads_providers.selection import ProviderSelection, build_drivers, close_drivers, require_known_price

__all__ = [
    "GoogleAdsClient",
    "ProviderSelection",
    "SiteClient",
    "WebClient",
    "build_drivers",
    "close_drivers",
    "require_known_price",
]

# Each name is imported on first use, so that a command pays only for what it needs.
__getattr__ = lazy_names(
    __name__,
    {
        "GoogleAdsClient": "google_ads.client",
        "ProviderSelection": "selection",
        "SiteClient": "net.site",
        "WebClient": "net.web",
        "build_drivers": "selection",
        "close_drivers": "selection",
        "require_known_price": "selection",
    },
)
