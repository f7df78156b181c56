"""What the conversation has shown of the site so far, and what is worth reading next."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from mads_core.offline.conversation import Exchange, Json, Step
from mads_core.offline.init.vocabulary import PageKind, kind_of, slug_of
from mads_core.support.text import shorten

_WHOLE_SITEMAP = {"limit": 200}
_OFFER_PATHS = ("/produ", "/prodott", "/servi")
_MOST_HELPFUL = 5
_MOST_LISTS = 6
_MOST_UNKNOWN = 8
_TITLE_BREAK = re.compile(r"\s+[|–—·•:-]+\s+|:\s+")


def title_parts(title: str) -> list[str]:
    return list(filter(None, _TITLE_BREAK.split(title)))


def page_name(page: Json) -> str:
    return shorten(page.get("heading") or next(iter(title_parts(page["title"])), ""), 80)


@dataclass(frozen=True)
class Survey:
    brief: Json
    exchanges: list[Exchange]

    @property
    def start(self) -> Json:
        page: Json = self.brief["start_page"]
        return page

    @cached_property
    def pages(self) -> dict[str, Json]:
        """The pages that loaded, but no translations, by the URL asked for. The start page is first."""
        read = {each.arguments["url"]: each.output["result"] for each in self._answered("fetch_page")}
        language = self.start.get("language", "")[:2]
        own = {url: page for url, page in read.items() if page.get("language", language).startswith(language)}
        return {self.start["url"]: self.start} | own

    @cached_property
    def asked(self) -> set[str]:
        return {each.arguments["url"] for each in self.exchanges if each.tool == "fetch_page"}

    @cached_property
    def menu(self) -> dict[str, str]:
        return {link["url"]: link["name"] for link in self.start.get("navigation", ())}

    @cached_property
    def sitemap(self) -> list[str]:
        return [url for each in self._answered("fetch_sitemap") for url in each.output["result"]["urls"]]

    @cached_property
    def kinds(self) -> dict[str, PageKind]:
        """Every URL met, those that the site shows off first."""
        links = (url for page in self.pages.values() for url in page["links"])
        urls = dict.fromkeys([self.start["url"], *self.start["links"], *self.menu, *links, *self.sitemap])
        kinds = {url: kind_of(url, self.menu.get(url, "")) for url in urls}
        for url, page in self.pages.items():
            # Where paths say nothing, a page that lists the services shows which pages they are.
            if kind_of(url) is PageKind.LISTING and kind_of(f"{url.rstrip('/')}/any") is PageKind.SERVICE:
                own = (link for link in page["links"] if kinds[link] is PageKind.UNKNOWN)
                kinds |= {link: PageKind.SERVICE for link in own if not self._is_everywhere(link)}
        return kinds

    @cached_property
    def offers(self) -> list[str]:
        """One URL for each product or service: the plainest of those that end alike."""
        plainest: dict[str, str] = {}
        for url in self.urls_of(PageKind.PRODUCT, PageKind.SERVICE):
            slug = slug_of(url) or url
            known = plainest.get(slug, url)
            plainest[slug] = known if known in self.asked else min(known, url, key=len)
        return list(plainest.values())

    def urls_of(self, *kinds: PageKind) -> list[str]:
        return [url for url, kind in self.kinds.items() if kind in kinds]

    def pages_of(self, *kinds: PageKind) -> list[Json]:
        return [page for kind, page in self._kinds_and_pages if kind in kinds]

    @cached_property
    def _kinds_and_pages(self) -> list[tuple[PageKind, Json]]:
        return [(kind, self.pages[url]) for url, kind in self.kinds.items() if url in self.pages]

    def next_reads(self) -> list[Step]:
        """The first of the steps that still has something new to ask; nothing once all is read."""
        done = [(each.tool, each.arguments) for each in self.exchanges]
        room = self.brief["page_limit"] - len(self.asked)
        for sitemap_queries, urls in self._steps():
            queries = [("fetch_sitemap", each) for each in sitemap_queries]
            unread = [url for url in dict.fromkeys(urls) if url not in self.asked and url not in self.pages]
            calls = [call for call in queries if call not in done]
            if calls := calls + [("fetch_page", {"url": url}) for url in unread[:room]]:
                return calls
        return []

    def _steps(self) -> Iterator[tuple[list[Json], list[str]]]:
        helpful = [*self.urls_of(PageKind.HOME)[:1], *self.urls_of(PageKind.HELPFUL)[:_MOST_HELPFUL]]
        if self.brief["focus"]:
            yield [], helpful
            return
        lists = [url for url in self.urls_of(PageKind.CATEGORY, PageKind.LISTING) if "?" not in url]
        yield [_WHOLE_SITEMAP], [*helpful, *lists[:_MOST_LISTS]]
        if any(
            each.output["result"]["total"] > len(self.sitemap) for each in self._answered("fetch_sitemap")
        ):
            yield [_WHOLE_SITEMAP | {"contains": path} for path in _OFFER_PATHS], []
        yield list(self._rest_of_the_offers()), []
        yield [], self.offers[: self.brief["catalog_limit"]]
        unknown = self.urls_of(PageKind.UNKNOWN)
        yield [], unknown[:_MOST_UNKNOWN]
        # Where paths say nothing, one product among them shows that the rest are worth reading.
        if any(page.get("products") for page in self.pages_of(PageKind.UNKNOWN)):
            yield [], unknown

    def _rest_of_the_offers(self) -> Iterator[Json]:
        size = _WHOLE_SITEMAP["limit"]
        for each in self._answered("fetch_sitemap"):
            if "contains" in each.arguments and "offset" not in each.arguments:
                wanted = min(each.output["result"]["total"], self.brief["catalog_limit"])
                yield from (each.arguments | {"offset": offset} for offset in range(size, wanted, size))

    def _answered(self, tool: str) -> list[Exchange]:
        return [each for each in self.exchanges if each.tool == tool and each.output.get("ok")]

    def _is_everywhere(self, url: str) -> bool:
        return all(url in page["links"] for page in self.pages.values())
