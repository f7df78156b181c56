"""Shopify's product export, under its older and its newer column names."""

from collections.abc import Iterator, Mapping
from urllib.parse import quote, urljoin

from mads_core.input.feeds.cells import LeftOut, is_yes, leaf_category, records, stock_fault
from mads_core.input.feeds.products import FeedRow, Shop
from mads_core.input.values import parse_flag
from mads_core.support.tables import Row, find_columns

_COLUMNS = {
    "handle": ("Handle", "URL handle"),
    "title": ("Title",),
    "description": ("Body (HTML)", "Description"),
    "type": ("Type", "Custom Product Type", "Product Type"),
    "brand": ("Vendor",),
    "collection": ("Collection",),
    "category": ("Product Category", "Standardized Product Type"),
    "published": ("Published", "Published on online store"),
    "status": ("Status",),
    "option": ("Option1 Value",),
    "tracker": ("Variant Inventory Tracker", "Inventory tracker"),
    "quantity": ("Variant Inventory Qty", "Inventory quantity"),
    "policy": ("Variant Inventory Policy", "Continue selling when out of stock", "Inventory policy"),
    "price": ("Variant Price", "Price"),
    "image": ("Image Src", "Product image URL"),
    "variant_image": ("Variant Image", "Variant image URL"),
}


def is_header(keys: list[str]) -> bool:
    return {"handle", "title"} <= find_columns(keys, _COLUMNS).keys()


def offers(header: list[str], rows: Iterator[Row], shop: Shop) -> Iterator[FeedRow]:
    products_url = urljoin(shop.url, "/products/")
    for number, cells, misaligned in records(header, rows, find_columns(header, _COLUMNS)):
        yield FeedRow(
            row=number,
            product=cells["handle"],
            name=cells["title"],
            url=products_url + quote(cells["handle"], safe="%"),
            category=cells["type"] or cells["collection"] or leaf_category(cells["category"]),
            product_type=cells["type"],
            brand=cells["brand"],
            description=cells["description"],
            image=cells["image"] or cells["variant_image"],
            price=cells["price"],
            published=is_yes(cells["published"]) and cells["status"].lower() in ("", "active"),
            unsold=_stock_fault(cells),
            sells=bool(cells["option"] or cells["price"] or cells["tracker"]),
            misaligned=misaligned,
        )


def _stock_fault(cells: Mapping[str, str]) -> LeftOut | None:
    """A quantity means nothing unless it is tracked, and a shop with several locations exports none."""
    if not cells["tracker"] or cells["policy"].lower() == "continue" or parse_flag(cells["policy"]):
        return None
    return stock_fault(cells["quantity"])
