"""The product export of Wix Stores, under its older and its newer column names."""

import re
from collections.abc import Iterator, Mapping
from itertools import groupby
from urllib.parse import quote

from mads_core.input.feeds.cells import is_yes, plain_text, records, stock_fault
from mads_core.input.feeds.products import FeedRow, Shop
from mads_core.support.numbers import parse_number
from mads_core.support.tables import Row, find_columns
from mads_core.support.urls import site_of

_COLUMNS = {
    "handle": ("handleId", "handle"),
    "type": ("fieldType",),
    "name": ("name",),
    "description": ("description", "plainDescription"),
    "images": ("productImageUrl", "media"),
    "collections": ("collection",),
    "slugs": ("primaryCategorySlug", "categorySlugs"),
    "price": ("price",),
    "surcharge": ("surcharge",),
    "discount_mode": ("discountMode",),
    "discount": ("discountValue",),
    "visible": ("visible",),
    "inventory": ("inventory",),
}
_MEDIA = "https://static.wixstatic.com/media/"
# Wix puts every product in this one.
_ALL_PRODUCTS = "all products"


def is_header(keys: list[str]) -> bool:
    return {"handle", "type", "name"} <= find_columns(keys, _COLUMNS).keys()


def offers(header: list[str], rows: Iterator[Row], shop: Shop) -> Iterator[FeedRow]:
    """A product's row comes before those of its variants and photos. With variants, only they are sold."""
    every = records(header, rows, find_columns(header, _COLUMNS))
    for _, group in groupby(every, key=lambda record: record[1]["handle"]):
        own = list(group)
        product = own[0][1]
        selling = "variant" if any(cells["type"].lower() == "variant" for _, cells, _ in own) else "product"
        for number, cells, misaligned in own:
            kind, image = cells["type"].lower(), cells["images"].partition(";")[0].strip()
            yield FeedRow(
                row=number,
                product=cells["handle"],
                name=cells["name"] if kind == "product" else "",
                url=_page(cells["name"], shop.url),
                category=_category(cells),
                description=cells["description"],
                image=_MEDIA + image if image and "//" not in image else image,
                price=_price(cells, product),
                feed_id=cells["handle"],
                published=is_yes(cells["visible"]),
                unsold=stock_fault(cells["inventory"] or product["inventory"]),
                sells=kind == selling,
                misaligned=misaligned,
            )


def _page(name: str, home: str) -> str:
    """The export names no page. Wix makes one from the name, and on its own domain a site is a folder."""
    depth = 4 if site_of(home).endswith(".wixsite.com") else 3
    site = "/".join(re.split("[?#]", home)[0].rstrip("/").split("/")[:depth])
    slug = re.sub(r"[\W_]+", "-", plain_text(name).lower()).strip("-")
    return f"{site}/product-page/{quote(slug)}" if slug else ""


def _category(cells: Mapping[str, str]) -> str:
    names = map(str.strip, (cells["collections"] or cells["slugs"].replace("-", " ")).split(";"))
    return next((name for name in names if name.lower() != _ALL_PRODUCTS), "")


def _price(cells: Mapping[str, str], product: Mapping[str, str]) -> str:
    """What a buyer pays: the older export keeps a variant's surcharge and the product's discount apart."""
    listed = cells["price"] or product["price"]
    amount = parse_number(listed)
    surcharge, discount = parse_number(cells["surcharge"] or "0"), parse_number(product["discount"] or "0")
    if surcharge == discount == 0:
        return listed
    if amount is None or surcharge is None or discount is None:
        return ""
    amount += surcharge
    is_percentage = product["discount_mode"].upper() == "PERCENT"
    return f"{amount - (amount * discount / 100 if is_percentage else discount):.2f}"
