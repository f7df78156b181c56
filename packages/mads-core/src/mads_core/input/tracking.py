"""Pages whose addresses already carry the tracking parameters that the URL suffix adds."""

import re
from dataclasses import replace
from typing import TypeVar

from mads_core.google.assets import Promotion
from mads_core.input.model import Business, CatalogItem, Input, Page

_Linked = TypeVar("_Linked", Business, CatalogItem, Page, Promotion)

_ADDRESS = re.compile(r"([^?#]*)\??([^#]*)(.*)")


def without_doubled_tags(advertiser: Input) -> Input:
    """A feed's links often credit the feed. Beside the suffix, a click would have two sources."""
    names = {_name(each) for each in advertiser.export.url_suffix.split("&")}
    # Any other parameter may be part of what finds the page.
    added = {name for name in names if name.startswith("utm_")}

    def untagged(url: str) -> str:
        if "?" not in url:
            return url
        page, query, fragment = _ADDRESS.findall(url)[0]
        parameters = query.split("&")
        kept = [each for each in parameters if _name(each) not in added]
        return url if kept == parameters else f"{page}{'?' if kept else ''}{'&'.join(kept)}{fragment}"

    def relinked(linked: _Linked) -> _Linked:
        return linked if (url := untagged(linked.url)) == linked.url else replace(linked, url=url)

    business, focus = advertiser.business, advertiser.focus
    return replace(
        advertiser,
        business=replace(relinked(business), pages=tuple(map(relinked, business.pages))),
        catalog=tuple(map(relinked, advertiser.catalog)),
        sales=tuple(replace(each, promotion=relinked(each.promotion)) for each in advertiser.sales),
        markets=tuple(map(without_doubled_tags, advertiser.markets)),
        focus=focus and replace(focus, urls=tuple(map(untagged, focus.urls))),
    )


def _name(parameter: str) -> str:
    return parameter.partition("=")[0].lower()
