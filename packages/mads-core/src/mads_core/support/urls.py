"""Comparing URLs."""

import re
from urllib.parse import urlsplit

_HTTP_URL = re.compile(
    r"(?P<scheme>https?)://(?P<host>[\w.-]+|\[[0-9a-f:.]+\])(?::(?P<port>\d{1,5}))?"
    r"(?P<rest>[/?][^\s#\x00-\x1f\x7f]*)?(?:#\S*)?",
    re.IGNORECASE,
)
_DEFAULT_PORTS = {"http": "80", "https": "443"}
VARIANT_OPTIONS = ("color", "size", "material", "pattern", "age_group", "gender")
# How Shopify, WooCommerce and others link to one variant on a product's page.
_CHOSEN_VARIANT = re.compile(rf"(?:variant|attribute_[^=]*|{'|'.join(VARIANT_OPTIONS)})=")
# The tags of Google Analytics, Matomo and HubSpot, and the ids of clicks.
_TRACKING = re.compile(r"(?:utm|mtm|pk|hsa|gad)_|(?:\w*clid|gclsrc|[gw]braid)=", re.IGNORECASE)


def normalize_url(url: str) -> str | None:
    """The form in which two URLs count as the same page, or None if it is no absolute http(s) URL."""
    parts = _HTTP_URL.fullmatch(url.strip())
    if parts is None:
        return None
    scheme, host, port, rest = parts.groups("")
    scheme = scheme.lower()
    port = "" if port in ("", _DEFAULT_PORTS[scheme]) else f":{port}"
    return f"{scheme}://{host.lower()}{port}{'' if rest.startswith('/') else '/'}{rest}"


def without_variant(url: str) -> str:
    return _without(_CHOSEN_VARIANT, url)


def without_tracking(url: str) -> str:
    """Google's reports mark with `{ignore}` where tracking begins, which may be before the `?`."""
    return _without(_TRACKING, url.replace("{ignore}", ""))


def _without(parameter: re.Pattern[str], url: str) -> str:
    page, _, query = url.partition("?")
    kept = "&".join(each for each in query.split("&") if not parameter.match(each))
    return f"{page}?{kept}" if kept else page


def site_of(url: str) -> str:
    """The host without a leading `www.`; empty if it is no absolute http(s) URL."""
    return (urlsplit(normalize_url(url) or "").hostname or "").removeprefix("www.")


def is_loopback(url: str) -> bool:
    return urlsplit(normalize_url(url) or "").hostname in ("localhost", "127.0.0.1", "::1")


def same_site(one: str, other: str) -> bool:
    """Whether two URLs are on one host, or on a host and a subdomain of it."""
    shorter, longer = sorted((site_of(one), site_of(other)), key=len)
    return bool(shorter) and (longer == shorter or longer.endswith(f".{shorter}"))
