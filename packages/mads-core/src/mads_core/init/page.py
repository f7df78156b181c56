"""One web page, read for the agent and for the logo, colour and app that mads finds itself."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser, LexborNode
from w3lib.encoding import html_to_unicode

from mads_core.errors import FetchError
from mads_core.init.content import Anchor, Region, read_content
from mads_core.init.facts import PageFacts, read_facts, readable
from mads_core.init.markup import within_limits
from mads_core.init.port import Fetched
from mads_core.init.scope import absolute
from mads_core.support.reading import MEGABYTE
from mads_core.support.text import shorten

LARGEST_PAGE = 5 * MEGABYTE
LONGEST_TEXT = 8_000
MOST_LINKS = 200
MOST_MENU_LINKS = 40

_NOT_A_PAGE = re.compile(
    r"\.(?:jpe?g|png|gif|webp|avif|svg|ico|css|js|zip|pdf|mp[34])(?:\?|$)", re.IGNORECASE
)
_OTHERS_LOGO = re.compile(r"pay|visa|master|partner|parceir|client|press|badge|trust|sponsor", re.IGNORECASE)
_STORE_LINKS = {
    "google_play": re.compile(
        r"https?://play\.google\.com/store/apps/details\?(?:[^&]*&)*id=([a-zA-Z]\w*(?:\.[a-zA-Z]\w*)+)",
        re.ASCII,
    ),
    "app_store": re.compile(
        r"https?://(?:apps|itunes)\.apple\.com/(?:\w+/)?app/(?:[^/]+/)?id(\d+)", re.ASCII
    ),
}


@dataclass(frozen=True, slots=True)
class WebPage:
    """`menu` maps URLs to their labels. Each of `logos` has a rank, where 0 is best. `apps` is by store."""

    url: str
    status: int
    title: str
    description: str
    heading: str
    language: str
    text: str
    links: list[str]
    menu: dict[str, str]
    image: str
    theme_color: str
    phone: str
    facts: PageFacts
    logos: list[tuple[int, str]]
    apps: dict[str, str]

    @property
    def photos(self) -> list[str]:
        return list(filter(None, (self.image, *(each.get("image") for each in self.facts.products))))

    def for_agent(self, *, with_menu: bool) -> dict[str, Any]:
        always = ("url", "status", "title", "description", "text", "links")
        stated = {
            **{
                name: getattr(self, name) for name in ("heading", "language", "image", "theme_color", "phone")
            },
            "organization": self.facts.organization,
            "products": self.facts.products,
            "navigation": with_menu and [{"name": name, "url": url} for url, name in self.menu.items()],
        }
        return {name: getattr(self, name) for name in always} | {k: v for k, v in stated.items() if v}


def read_page(fetched: Fetched, on_site: Callable[[str], object]) -> WebPage:
    """Raises `FetchError` for what is not a web page."""
    tree = _parse(fetched)
    meta = _meta(tree)
    base = absolute(fetched.url, _attribute(tree.css_first("base"), "href")) or fetched.url
    scripts = (node.text() for node in tree.css('script[type="application/ld+json" i]'))
    facts = read_facts(scripts, meta, base)
    text, anchors = read_content(tree.body) if tree.body else ("", [])
    targets = [(anchor, absolute(base, anchor.href)) for anchor in anchors]
    pages = [(anchor, url) for anchor, url in targets if on_site(url) and not _NOT_A_PAGE.search(url)]
    links = [
        *filter(on_site, (product.get("url", "") for product in facts.products)),
        *(url for _, url in sorted(pages, key=lambda link: link[0].region)),
    ]
    language = _attribute(tree.css_first("html"), "lang") or meta.get("og:locale", "")
    phones = (unquote(anchor.href[4:]) for anchor in anchors if anchor.href.startswith("tel:"))
    return WebPage(
        url=fetched.url,
        status=fetched.status,
        title=_words(tree.css_first("title")) or meta.get("og:title", "")[:200],
        description=shorten(meta.get("description") or meta.get("og:description", ""), 500),
        heading=_words(tree.css_first("main h1") or tree.css_first("h1")),
        language=readable(language).replace("_", "-")[:35],
        text=text[:LONGEST_TEXT],
        links=list(islice(dict.fromkeys(links), MOST_LINKS)),
        menu=_menu(pages),
        image=absolute(base, meta.get("og:image")),
        theme_color=meta.get("theme-color", "")[:40],
        phone=readable(next(phones, ""))[:40],
        facts=facts,
        logos=_logos(tree, meta, facts, base),
        apps=_apps([url for _, url in targets], meta),
    )


def _parse(fetched: Fetched) -> LexborHTMLParser:
    if not re.search("html|^text/|octet-stream", fetched.content_type):
        raise FetchError(f"it is {shorten(fetched.content_type)}, not a web page")
    try:
        _, markup = html_to_unicode(f"charset={fetched.charset or ''}", fetched.body)
    except (LookupError, ValueError) as failure:
        raise FetchError("it is not text in a known character set") from failure
    return LexborHTMLParser(within_limits(markup))


def _attribute(node: LexborNode | None, name: str) -> str:
    return (node.attributes.get(name) or "") if node else ""


def _words(node: LexborNode | None) -> str:
    return shorten(readable(node.text(separator=" ")), 200) if node else ""


def _meta(tree: LexborHTMLParser) -> dict[str, str]:
    """The first content of each name."""
    return {
        name.lower(): content
        for node in reversed(tree.css("meta[content]"))
        for name in (_attribute(node, "property"), _attribute(node, "name"))
        if name and (content := readable(_attribute(node, "content")))
    }


def _menu(links: Iterable[tuple[Anchor, str]]) -> dict[str, str]:
    """The labelled links of the menus, then of the footer, then of the page itself."""
    order = (Region.MENU, Region.FOOTER, Region.OTHER, Region.MAIN, Region.BANNER)
    menu: dict[str, str] = {}
    for anchor, url in sorted(links, key=lambda link: order.index(link[0].region))[:MOST_LINKS]:
        if len(menu) < MOST_MENU_LINKS and not anchor.href.startswith("#") and (name := _words(anchor.node)):
            menu.setdefault(url, shorten(name))
    return menu


def _logos(
    tree: LexborHTMLParser, meta: Mapping[str, str], facts: PageFacts, base: str
) -> list[tuple[int, str]]:
    def largest_first(selector: str) -> list[str]:
        nodes = sorted(tree.css(selector), key=_declared_size, reverse=True)
        return [_attribute(node, "href") for node in nodes]

    pictures = [node for node in tree.css("img") if _is_named_logo(node)]
    kinds = (
        [facts.logo],
        largest_first('link[rel*="apple-touch-icon" i]'),
        [meta.get("og:logo", "")],
        largest_first('link[rel~="icon" i]'),
        [_attribute(node, "data-src") or _attribute(node, "src") for node in pictures],
    )
    found = ((rank, absolute(base, each)) for rank, kind in enumerate(kinds) for each in kind[:3])
    return [(rank, url) for rank, url in found if url]


def _declared_size(icon: LexborNode) -> int:
    return max(map(int, re.findall(r"\d{1,5}", _attribute(icon, "sizes"))), default=0)


def _is_named_logo(picture: LexborNode) -> bool:
    files = (_attribute(picture, key).partition("?")[0].rpartition("/")[2] for key in ("src", "data-src"))
    names = " ".join([*files, *(_attribute(picture, key) for key in ("alt", "class", "id"))])
    return "logo" in names.lower() and not _OTHERS_LOGO.search(names)


def _apps(urls: list[str], meta: Mapping[str, str]) -> dict[str, str]:
    apps = {}
    if banner := re.search(r"app-id=([0-9]+)", meta.get("apple-itunes-app", "")):
        apps["app_store"] = banner[1]
    for store, link in _STORE_LINKS.items():
        if found := next(filter(None, map(link.match, urls)), None):
            apps.setdefault(store, found[1])
    return apps
