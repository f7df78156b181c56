"""Pages whose addresses already carry the tracking parameters that the URL suffix or the template adds."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import TypeVar

from mads_core.google.assets import Promotion
from mads_core.google.tagging import page_parameters
from mads_core.input.model import DEFAULT_URL_SUFFIX, Business, CatalogItem, Input, Page

_Linked = TypeVar("_Linked", Business, CatalogItem, Page, Promotion)

_ADDRESS = re.compile(r"([^?#]*)\??([^#]*)(.*)")


def default_suffix(template: str) -> str:
    """The usual tags, but for those that the tracking template gives the page."""
    given = _utm_tags(page_parameters(template))
    return "&".join(each for each in DEFAULT_URL_SUFFIX.split("&") if _name(each) not in given)


def doubled_tags(advertiser: Input) -> list[str]:
    return sorted(set.intersection(*_tags_added(advertiser)))


def without_doubled_tags(advertiser: Input) -> Input:
    """A feed's links often credit the feed. Beside the suffix, a click would have two sources."""
    added = set[str]().union(*_tags_added(advertiser))

    def untagged(url: str) -> str:
        if "?" not in url:
            return url
        page, query, fragment = _ADDRESS.findall(url)[0]
        parameters = query.split("&")
        kept = [each for each in parameters if _name(each) not in added]
        return url if kept == parameters else f"{page}{'?' if kept else ''}{'&'.join(kept)}{fragment}"

    def relinked(linked: _Linked) -> _Linked:
        return linked if (url := untagged(linked.url)) == linked.url else replace(linked, url=url)

    business, focus, strategy = advertiser.business, advertiser.focus, advertiser.strategy
    return replace(
        advertiser,
        business=replace(relinked(business), pages=tuple(map(relinked, business.pages))),
        catalog=tuple(map(relinked, advertiser.catalog)),
        sales=tuple(replace(each, promotion=relinked(each.promotion)) for each in advertiser.sales),
        markets=tuple(map(without_doubled_tags, advertiser.markets)),
        strategy=strategy and replace(strategy, products=tuple(map(untagged, strategy.products))),
        focus=focus and replace(focus, urls=tuple(map(untagged, focus.urls))),
    )


def _tags_added(advertiser: Input) -> tuple[set[str], set[str]]:
    """By the suffix, and by the template."""
    template = page_parameters(advertiser.google_ads.tracking_template)
    return _utm_tags(advertiser.export.url_suffix.split("&")), _utm_tags(template)


def _utm_tags(parameters: Iterable[str]) -> set[str]:
    """Any other parameter may be part of what finds the page."""
    return {name for name in map(_name, parameters) if name.startswith("utm_")}


def _name(parameter: str) -> str:
    return parameter.partition("=")[0].lower()
