"""Reading the catalog: mads's own columns, or a shop's export or feed."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from mads_core.errors import InputError
from mads_core.input import limits, values
from mads_core.input.feeds import merchant, shopify, wix, woocommerce
from mads_core.input.feeds.cells import plain_text
from mads_core.input.feeds.prices import is_no_price, price
from mads_core.input.feeds.products import Catalog, Shop, collect_products, unclear_prices
from mads_core.input.item_ids import ItemIds
from mads_core.input.model import CatalogItem
from mads_core.support.reading import read_bytes
from mads_core.support.tables import (
    LARGEST_TABLE,
    MOST_TITLE_ROWS,
    Row,
    find_columns,
    find_header,
    header_key,
    parse_rows,
    pick_cells,
)
from mads_core.support.text import clean, counted, quoted
from mads_core.support.urls import normalize_url

COLUMNS = (
    "name",
    "url",
    "category",
    "aliases",
    "third_party",
    "notes",
    "image",
    "price",
    "short_name",
    "brand",
)

_ADDRESSES = ("url", "image")
_FEEDS = (wix, shopify, woocommerce, merchant)


def read_catalog(path: Path, shop: Shop) -> Catalog:
    content = read_bytes(path, LARGEST_TABLE)
    if merchant.is_xml(content):
        return collect_products(merchant.xml_offers(content, path.name, shop), path.name, shop.currency)
    rows = parse_rows(content, path.name, language=shop.language)
    found = find_header(
        rows, lambda keys: _is_own_header(keys) or any(feed.is_header(keys) for feed in _FEEDS)
    )
    if found is None:
        raise InputError(
            f"{path.name}: {_why_unknown(parse_rows(content, path.name, language=shop.language))}"
        )
    header = found[1]
    keys = [header_key(cell) for cell in header]
    if _is_own_header(keys):
        return Catalog(*_read_own(header, rows, path.name, shop.currency))
    feed = next(feed for feed in _FEEDS if feed.is_header(keys))
    return collect_products(feed.offers(header, rows, shop), path.name, shop.currency)


def item_problems(item: CatalogItem) -> list[str]:
    """What is wrong with one item, each as `<column>: <message>`. The caller checks that URLs differ."""
    problems = []
    if not item.name.strip():
        problems.append("name: is empty; give the item a name")
    texts = {
        "name": item.name,
        "category": item.category,
        "aliases": " ".join(item.aliases),
        "notes": item.notes,
    }
    for column, most in (("name", limits.ITEM_NAME), ("notes", limits.ITEM_NOTES)):
        if len(texts[column]) > most:
            problems.append(f"{column}: has {len(texts[column]):,} characters; shorten it to {most}")
    if not item.url:
        problems.append("url: is empty; give the address of the item's page")
    for column, cell in (texts | {"url": item.url, "image": item.image}).items():
        try:
            if cell:
                (values.legible if column in texts else values.url)(cell)
        except ValueError as error:
            problems.append(f"{column}: {error}")
    return problems


def _why_unknown(rows: Iterator[Row]) -> str:
    if any(woocommerce.is_row(cells) for _, cells in islice(rows, MOST_TITLE_ROWS)):
        return (
            "this is a WooCommerce export of some columns, under headers that mads does not know; in "
            'WooCommerce choose Products, Export, and leave "Export all columns" as it is'
        )
    return (
        "no row has the headers name and url; add them, or use the product export of Shopify, WooCommerce "
        "or Wix, or a Merchant Center feed"
    )


def _is_own_header(keys: list[str]) -> bool:
    return "name" in keys and "url" in keys


def _read_own(
    header: list[str], rows: Iterator[Row], file: str, currency: str
) -> tuple[tuple[CatalogItem, ...], tuple[str, ...]]:
    columns = _own_columns(header, file)
    ids = ItemIds()
    items: list[CatalogItem] = []
    row_of_page: dict[str, int] = {}
    problems: list[str] = []
    unpriced: list[int] = []
    bad_rows = 0
    for number, cells in rows:
        if cells == header:  # two files pasted together
            continue
        if len(items) == limits.CATALOG_ITEMS:
            raise InputError(f"{file}: more than {limits.CATALOG_ITEMS:,} items; keep those to advertise")
        named = pick_cells(cells, columns)
        item, faults = _read_item(named, ids, currency)
        items.append(item)
        if not (item.price or is_no_price(named.get("price", ""), currency)):
            unpriced.append(number)
        if any(map(str.strip, cells[len(header) :])):
            faults = ["has more cells than the header; put quotes around a text that holds the separator"]
        elif (page := normalize_url(item.url)) and (first := row_of_page.setdefault(page, number)) != number:
            faults.append(f"url: is the same page as in row {first}; keep one row for each page")
        bad_rows += bool(faults)
        if bad_rows <= limits.ROW_PROBLEMS_SHOWN:
            problems += [f"{file} row {number}: {fault}" for fault in faults]
    if bad_rows > limits.ROW_PROBLEMS_SHOWN:
        problems.append(f"{file}: problems in {counted(bad_rows - limits.ROW_PROBLEMS_SHOWN, 'more row')}")
    if problems:
        raise InputError(*problems)
    if not items:
        return (), (f"{file} lists no items.",)
    return tuple(items), (*_misspelt_columns(header, file), *unclear_prices(file, unpriced, currency))


def _own_columns(header: Sequence[str], file: str) -> dict[str, int]:
    keys = [header_key(cell) for cell in header]
    if repeated := [column for column in COLUMNS if keys.count(header_key(column)) > 1]:
        raise InputError(
            *(f"{file}: more than one column is called {column}; keep one" for column in repeated)
        )
    return find_columns(header, {column: (column,) for column in (*COLUMNS, "id", "product_type")})


def _read_item(cells: dict[str, str], ids: ItemIds, currency: str) -> tuple[CatalogItem, list[str]]:
    # Text that is pasted from a shop brings its HTML along.
    cleaned = ((clean if it in _ADDRESSES else plain_text)(cells.get(it, "")) for it in COLUMNS)
    name, url, category, aliases, flag, notes, image, amount, short_name, brand = cleaned
    third_party = values.parse_flag(flag) if flag else False
    item = CatalogItem(
        id=ids.new(name[: limits.ITEM_NAME]),
        name=name,
        url=url,
        category=category,
        aliases=tuple(dict.fromkeys(filter(None, map(str.strip, aliases.split("|"))))),
        third_party=bool(third_party),
        notes=notes,
        image=image,
        price=price(amount, currency)[0] if amount else "",
        feed_id=clean(cells.get("id", "")),
        short_name=short_name,
        brand=brand,
        product_type=plain_text(cells.get("product_type", "")) or None,
    )
    problems = item_problems(item)
    if third_party is None:
        problems.append(f"third_party: {quoted(flag)} is neither yes nor no; write true, or leave it empty")
    return item, problems


def _misspelt_columns(header: Sequence[str], file: str) -> Iterator[str]:
    """Other columns are ignored, which would hide a slip such as `note` for `notes`."""
    keys = {header_key(cell): cell for cell in header}
    ignored = keys.keys() - map(header_key, COLUMNS) - {"", "id"}
    absent = [column for column in COLUMNS if header_key(column) not in keys]
    for key in sorted(ignored):
        if meant := values.nearest(key, absent):
            yield f"{file}: the column {quoted(keys[key])} is ignored. Name it {meant} if it is that."
