"""Reading a site's sitemaps."""

import asyncio
import html
import re
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from mads_core.errors import FetchError
from mads_core.init.path_index import PathIndex
from mads_core.init.port import SiteFetch
from mads_core.support.reading import MEGABYTE, unpacked
from mads_core.support.text import shorten

LARGEST_FILE = 50 * MEGABYTE
DEEPEST_INDEX = 2
MOST_CHILDREN = 50
MOST_URLS = 1_000_000
# Of all URLs together, since those of a filtered listing can be very long.
MOST_CHARACTERS = 100_000_000
FILES_AT_ONCE = 4
MOST_SECONDS = 120

# The XML is scanned, not parsed: no entity is ever expanded, no tree is held, and the slips that shops
# make (a line before the declaration, a bare `&`) cost nothing.
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_ROOT = re.compile(r"<(\w{1,20}:|)(urlset|sitemapindex)[\s>/]")
_REFERENCE = re.compile(r"&(?:amp|apos|quot|lt|gt|#\d{1,7}|#x[0-9a-fA-F]{1,6});")


@dataclass(frozen=True, slots=True)
class SitemapFile:
    is_index: bool
    locations: list[str]


def parse_sitemap(content: bytes) -> SitemapFile:
    """Read an XML or plain-text sitemap, gzipped or not, or raise `FetchError`."""
    try:
        text = unpacked(content, LARGEST_FILE).decode("utf-8-sig", "replace")
    except ValueError as failure:
        raise FetchError(str(failure)) from failure
    if "<!ENTITY" in text:
        raise FetchError("it declares XML entities, which no sitemap needs")
    text = _COMMENT.sub("", text)
    if root := _ROOT.search(text):
        pattern = rf"<{root[1]}loc>(?:\s*<!\[CDATA\[)?([^<]*)"
        return SitemapFile(root[2] == "sitemapindex", list(map(_location, _found(pattern, text))))
    if text.lstrip().startswith(("http://", "https://")):
        return SitemapFile(False, list(_found(r"(\S+)", text)))
    raise FetchError("it is not a sitemap")


def _found(pattern: str, text: str) -> Iterator[str]:
    """One more than is ever kept, which shows that the file was cut."""
    return (each[1] for each in islice(re.finditer(pattern, text), MOST_URLS + 1))


def _location(text: str) -> str:
    url = text.strip().removesuffix("]]>").rstrip().replace(" ", "%20")
    return _REFERENCE.sub(lambda found: html.unescape(found[0]), url) if "&" in url else url


@dataclass(frozen=True)
class Sitemap:
    """The site's URLs in the order listed, and each file that was left out, as `url: reason`."""

    urls: Sequence[str]
    skipped: Sequence[str] = ()

    def containing(self, text: str) -> Sequence[str]:
        wanted = text.lower()
        return [url for url in self.urls if wanted in url.lower()] if wanted else self.urls

    @cached_property
    def index(self) -> PathIndex:
        return PathIndex(self.urls)


async def read_sitemaps(site: SiteFetch, roots: Sequence[str], on_site: Callable[[str], object]) -> Sitemap:
    """Follow these sitemaps and their indexes. It is a `FetchError` when failures leave no URL."""
    crawl = _Crawl(site, on_site)
    level = crawl.admit(roots, 0)
    for depth in range(1, DEEPEST_INDEX + 2):
        level = crawl.admit(await crawl.read(level), depth)
    if crawl.skipped and not crawl.urls:
        raise FetchError("no sitemap could be read: " + "; ".join(crawl.skipped[:5]))
    return Sitemap(list(crawl.urls), crawl.skipped)


class _Crawl:
    def __init__(self, site: SiteFetch, on_site: Callable[[str], object]) -> None:
        self.urls: dict[str, None] = {}
        self.skipped: list[str] = []
        self._site = site
        self._on_site = on_site
        self._met: set[str] = set()
        self._room = MOST_CHILDREN
        self._characters = 0
        self._ends = time.monotonic() + MOST_SECONDS

    def admit(self, files: Sequence[str], depth: int) -> list[str]:
        """Those of one level's files that are to be read."""
        admitted = []
        for position, url in enumerate(files):
            if not self._room or len(self.skipped) >= MOST_CHILDREN:
                rest = len(files) - position - 1
                self._skip(url, f"past the limit of {MOST_CHILDREN} files, with {rest:,} more after it")
                break
            if url in self._met:
                self._skip(url, "listed again, by itself or by another index")
            elif not self._on_site(url):
                self._skip(url, "on another site")
            elif depth > DEEPEST_INDEX:
                self._skip(url, f"under more than {DEEPEST_INDEX} levels of indexes")
            else:
                admitted.append(url)
                self._met.add(url)
                self._room -= 1
        if not depth:
            self._room = MOST_CHILDREN
        return admitted

    async def read(self, files: Sequence[str]) -> list[str]:
        """Gather the files' pages, and give back the files that they list in turn."""
        children: list[str] = []
        for start in range(0, len(files), FILES_AT_ONCE):
            batch = files[start : start + FILES_AT_ONCE]
            for url, file in zip(batch, await asyncio.gather(*map(self._file, batch)), strict=True):
                if isinstance(file, str):
                    self._skip(url, file)
                elif file.is_index:
                    children += file.locations[: MOST_URLS - len(children)]
                else:
                    self._add_pages(url, file.locations)
        return children

    async def _file(self, url: str) -> SitemapFile | str:
        """The file, or why it was not read."""
        if len(self.urls) >= MOST_URLS or time.monotonic() > self._ends:
            return f"reading stops at {MOST_URLS:,} URLs or after {MOST_SECONDS} s"
        try:
            self._require_room()
            content = (await self._site.fetch(url, LARGEST_FILE)).body
            self._require_room()
            file = parse_sitemap(content)
        except FetchError as failure:
            return str(failure)
        self._characters += sum(map(len, file.locations))
        return file

    def _require_room(self) -> None:
        """Other files take some while one is fetched."""
        if self._characters >= MOST_CHARACTERS:
            raise FetchError(f"reading stops at {MOST_CHARACTERS:,} characters of URLs")

    def _add_pages(self, url: str, locations: Sequence[str]) -> None:
        pages, room = list(filter(self._on_site, locations)), MOST_URLS - len(self.urls)
        self.urls.update(dict.fromkeys(pages[:room]))
        if locations and not pages:
            self._skip(url, "all its URLs are on another site")
        elif len(pages) > room:
            self._skip(url, f"reading stops at {MOST_URLS:,} URLs")

    def _skip(self, url: str, reason: str) -> None:
        self.skipped.append(f"{shorten(url, 200)}: {reason}")
