"""What the init tools work on: the site, what the agent has seen of it, and its draft."""

import asyncio
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urljoin

from mads_core.agent.runner import RunningAttempt
from mads_core.errors import FetchError, HostError
from mads_core.init.config import InitConfig
from mads_core.init.page import LARGEST_PAGE, WebPage, read_page
from mads_core.init.port import SiteFetch
from mads_core.init.scope import site_matcher, urls_in
from mads_core.init.sitemap import Sitemap, read_sitemaps
from mads_core.input.model import CatalogItem, Focus
from mads_core.issues import Issue, error
from mads_core.support.text import clean, shorten
from mads_core.support.urls import normalize_url, site_of

_USUAL_SITEMAP = "/sitemap.xml"


class Website:
    """One site. What has been read is kept, so that a second attempt does not ask the server again."""

    def __init__(self, site: SiteFetch, start_url: str) -> None:
        self.start_url = start_url
        self.on_site = site_matcher(start_url)
        self._site = site
        self._pages: dict[str, WebPage] = {}
        self._sitemaps: dict[str, Sitemap] = {}
        self._reading_sitemaps = asyncio.Lock()

    def own_url(self, url: str) -> str:
        """The normalized URL, or a `HostError` if it is not on this site."""
        normal = normalize_url(url) or ""
        if not self.on_site(normal):
            raise HostError(f"it is not an absolute URL on {site_of(self.start_url)}")
        return normal

    async def page(self, url: str) -> WebPage:
        url = self.own_url(url)
        if url not in self._pages:
            fetched = await self._site.fetch(url, LARGEST_PAGE)
            self.own_url(fetched.url)
            self._pages[url] = page = read_page(fetched, self.on_site)
            self._pages.setdefault(page.url, page)
        return self._pages[url]

    async def sitemap(self, url: str = "") -> Sitemap:
        """The sitemap at `url`, or else those that robots.txt names, or else the usual one."""
        url = self.own_url(url) if url else ""
        async with self._reading_sitemaps:
            if url not in self._sitemaps:
                self._sitemaps[url] = await (self._read([url]) if url else self._default_sitemap())
            return self._sitemaps[url]

    async def _default_sitemap(self) -> Sitemap:
        home = self._pages[self.start_url].url if self.start_url in self._pages else self.start_url
        listed, usual = list(await self._site.listed_sitemaps(home)), urljoin(home, _USUAL_SITEMAP)
        try:
            return await self._read(listed or [usual])
        except FetchError:
            if not listed or usual in listed:
                raise
        # robots.txt often outlives the sitemap that it names.
        return await self._read([*listed, usual])

    async def _read(self, roots: list[str]) -> Sitemap:
        return await read_sitemaps(self._site, list(dict.fromkeys(roots)), self.on_site)


@dataclass
class Draft:
    """`business` is the table as it will be written. `items` is by normalized URL."""

    business: dict[str, Any] = field(default_factory=dict)
    focus: Focus | None = None
    schedule: list[str] = field(default_factory=list)
    items: dict[str, CatalogItem] = field(default_factory=dict)
    research: str = ""
    open_questions: tuple[str, ...] = ()
    design: str = ""


class InitContext:
    """One attempt. A URL reaches the draft only if a tool has shown it to the agent."""

    def __init__(self, config: InitConfig, website: Website, start: WebPage, attempt: RunningAttempt) -> None:
        self.config = config
        self.website = website
        self.start = start
        self.attempt = attempt
        self.draft = Draft()
        self.pages: dict[str, WebPage] = {}
        self.asked_for: set[str] = set()
        self.photos: set[str] = set()
        # By normalized URL, as the product data state them.
        self.prices: dict[str, str] = {}
        self._seen: dict[str, str] = {}
        self._dead: dict[str, str] = {}
        self._sites_named: set[str] = set()
        self.note_page(website.start_url, start)

    def note_page(self, url: str, page: WebPage) -> None:
        self.pages[page.url] = page
        self._dead.pop(url, None)
        self.note_urls([url, page.url, *page.links, *page.menu])
        self.photos.update(page.photos)
        for product in page.facts.products:
            own = product.get("url") or (page.url if len(page.facts.products) == 1 else "")
            if "price" in product and (normal := normalize_url(own)):
                self.prices[normal] = product["price"]
        facts = (page.facts.organization, *page.facts.products)
        said = [page.title, page.heading, page.description, page.text]
        said += (text for each in facts for key, text in each.items() if key not in ("url", "image"))
        self._sites_named.update(map(site_of, self._foreign_urls("\n".join(said))))

    def note_urls(self, urls: Iterable[str]) -> None:
        for url in urls:
            self._seen.setdefault(normalize_url(url) or url, url)

    def note_dead(self, url: str, reason: str) -> None:
        self._dead[url] = reason

    def spelling(self, url: str) -> str:
        """The site's own spelling of a URL that was seen."""
        return self._seen.get(normalize_url(url) or "", url)

    def unseen(self, url: str, path: str) -> Iterator[Issue]:
        normal, shown = normalize_url(url) or "", shorten(url, 120)
        if normal in self._dead:
            yield error("E07", path, f"{shown} did not load ({self._dead[normal]}); leave it out")
        elif normal not in self._seen:
            advice = "use a URL that fetch_page, fetch_sitemap or search_site returned"
            yield error("E07", path, f"{shown} was not seen on the site; {advice}")

    def foreign_links(self, value: object, path: str, *, only_planted: bool = False) -> Iterator[Issue]:
        """Other sites' addresses in any text of a value; with `only_planted`, those that a page named."""
        for text_path, text in _texts(value, path):
            for url in self._foreign_urls(text):
                if not only_planted:
                    yield error("E07", text_path, f"{shorten(url)} is on another site; leave it out")
                elif site_of(url) in self._sites_named:
                    why = "the site's own text names it, so it is no independent source"
                    yield error("E07", text_path, f"leave {shorten(url)} out: {why}")

    def _foreign_urls(self, text: str) -> list[str]:
        own = site_of(self.start.url)
        return [url for url in urls_in(clean(text)) if not self.website.on_site(url) and site_of(url) != own]


def _texts(value: object, path: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, str):
        yield path, value
    elif isinstance(value, list):
        for index, each in enumerate(value):
            yield from _texts(each, f"{path}[{index}]")
    elif isinstance(value, dict):
        for key, each in value.items():
            if key not in ("url", "urls", "image"):  # these have stricter checks of their own
                yield from _texts(each, f"{path}.{key}".removeprefix("."))
