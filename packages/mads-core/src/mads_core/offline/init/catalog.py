"""The catalog, from the pages of products and services."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from mads_core.init.scope import urls_in
from mads_core.input import limits
from mads_core.offline.conversation import Json
from mads_core.offline.init.prose import body_statements, statements, without_echoes
from mads_core.offline.init.survey import Survey, page_name
from mads_core.offline.init.vocabulary import PageKind, slug_of, words_in
from mads_core.support.text import shorten, slugify

_LONGEST_NOTES = 300
_FEWEST_CONFIRMED = 3


@dataclass(frozen=True, slots=True)
class Catalog:
    """`unread` counts the last items, which are named after their URLs."""

    items: list[Json]
    unread: int
    is_shop: bool

    @property
    def categories(self) -> list[str]:
        """The largest first."""
        sizes = Counter(item["category"] for item in self.items if item["category"])
        return [name for name, _ in sizes.most_common()]


def draft_catalog(survey: Survey, business_name: str) -> Catalog:
    limit = survey.brief["catalog_limit"]
    candidates = [survey.start["url"]] if survey.brief["focus"] else [*survey.offers, *survey.pages]
    pages = {
        page["url"]: page for url in candidates if (page := survey.pages.get(url)) and _is_offer(survey, url)
    }
    read = [_item(survey, page, business_name) for page in pages.values()]
    read += () if survey.brief["focus"] else _listed_items(survey, business_name)
    read = [item for item in read if item["name"] and not any(urls_in(f"{item['name']} {item['category']}"))]
    # A name on several pages is a statement that the site repeats, or one product in several sizes.
    read = list({item["name"]: item for item in reversed(read)}.values())[::-1][:limit]
    unread = [] if survey.brief["focus"] else list(_unread_items(survey, read))[: limit - len(read)]
    priced = any(_product(page).get("price") for page in pages.values())
    services = survey.urls_of(PageKind.SERVICE)
    products = survey.urls_of(PageKind.PRODUCT)
    return Catalog([*read, *unread], len(unread), len(products) > len(services) or (priced and not services))


def _listed_items(survey: Survey, business_name: str) -> Iterator[Json]:
    """The products that a page's data list with an address, where their own pages were not read."""
    read = {slug_of(url) for url in (*survey.asked, *survey.pages)}
    for page in survey.pages.values():
        for product in page.get("products", ()):
            url = product.get("url", "")
            if (
                url in page["links"]
                and slug_of(url) not in read
                and product.get("availability") != "sold out"
            ):
                yield _item(survey, {"url": url, "text": "", "products": [product]}, business_name)


def _product(page: Json) -> Json:
    """The product that a page is about, as opposed to those that it lists."""
    products, slug = page.get("products", ()), slug_of(page["url"])
    own = (each for each in products if slug_of(each.get("url", page["url"])) == slug)
    return next(own, {}) if len(products) == 1 or any("url" in each for each in products) else {}


def _is_offer(survey: Survey, url: str) -> bool:
    page, kind = survey.pages[url], survey.kinds.get(url)
    if _product(page).get("availability") == "sold out":
        return False
    # Shops send the address of a withdrawn product to a list or to the home page.
    if slug_of(page["url"]) != slug_of(url) and not _product(page):
        return False
    return kind in (PageKind.PRODUCT, PageKind.SERVICE) or (kind is PageKind.UNKNOWN and bool(_product(page)))


def _item(survey: Survey, page: Json, business_name: str) -> Json:
    product, start = _product(page), survey.start
    is_start = page["url"] == start["url"]
    # A page without a description or a picture of its own repeats the site's.
    own = {
        key: page.get(key, "")
        for key in ("description", "image")
        if is_start or page.get(key) != start.get(key)
    }
    name = product.get("name") or (page_name(page) if is_start or page_name(page) != page_name(start) else "")
    said = [*statements(product.get("description", "")), *statements(own.get("description", ""))]
    repeated = set() if is_start else set(body_statements(start["text"]))
    said = said or [each for each in body_statements(page["text"]) if each not in repeated][:3]
    maker = words_in(product.get("brand", ""))
    return {
        "name": name,
        "url": page["url"],
        "category": shorten(re.split("[>/]", product.get("category", ""))[-1]) or _shelf(survey, page["url"]),
        "third_party": bool(maker) and maker <= words_in(name) and not maker & words_in(business_name),
        "notes": " ".join(without_echoes(said, _LONGEST_NOTES)),
        "image": product.get("image") or own.get("image", ""),
    }


def _shelf(survey: Survey, url: str) -> str:
    """The name of the first category page that links to this one."""
    slug = slug_of(url)
    shelves = survey.pages_of(PageKind.CATEGORY)
    holding = [page for page in shelves if any(slug_of(link) == slug for link in page["links"])]
    # An item that every category links to is in the menu, not on their shelves.
    name = page_name(holding[0]) if holding and (len(holding) < len(shelves) or len(shelves) == 1) else ""
    return "" if any(urls_in(name)) else name


def _unread_items(survey: Survey, read: list[Json]) -> Iterator[Json]:
    """Past the page limit a URL can stand for a name, if the pages that were read show that it does here."""
    confirmed = sum(item["name"].isascii() and slugify(item["name"]) == slug_of(item["url"]) for item in read)
    if confirmed < max(_FEWEST_CONFIRMED, 0.8 * len(read)) or any(item["third_party"] for item in read):
        return
    listed = (each.get("url", "") for page in survey.pages.values() for each in page.get("products", ()))
    known = {"", *map(slug_of, (*survey.asked, *survey.pages, *listed))}
    for url in survey.offers:
        if (slug := slug_of(url)) not in known:
            name = " ".join(map(str.capitalize, slug.split("-")))
            yield {"name": shorten(name, limits.ITEM_NAME), "url": url, "category": _shelf(survey, url)}
