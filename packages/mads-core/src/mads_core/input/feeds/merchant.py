"""Merchant Center feeds: tables, RSS and Atom."""

import io
import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from mads_core.errors import InputError
from mads_core.google.keywords import folded_words
from mads_core.input.feeds.cells import (
    LeftOut,
    expiry_fault,
    last_day,
    leaf_category,
    records,
    sale_is_on,
    stock_fault,
    web_address,
)
from mads_core.input.feeds.products import FeedRow, Shop
from mads_core.input.values import parse_flag
from mads_core.support.tables import Row, find_columns
from mads_core.support.urls import VARIANT_OPTIONS, without_variant

if TYPE_CHECKING:
    from lxml.etree import _Element

_ATTRIBUTES = {
    "title": ("title", "titel", "título", "titre", "titolo"),
    "structured_title": ("structured_title", "structured_title(digital_source_type:content)"),
    "structured_description": (
        "structured_description",
        "structured_description(digital_source_type:content)",
    ),
    "link": ("link", "lien", "enlace"),
    "description": ("description", "summary", "content", "beschreibung", "descrição", "descripción"),
    "image": ("image_link", "bildlink", "link da imagem", "lien image", "enlace imagen"),
    "availability": ("availability", "verfügbarkeit", "disponibilidade", "disponibilité", "disponibilidad"),
    "price": ("price", "preis", "preço", "prix", "precio", "prezzo"),
    "sale_price": ("sale_price",),
    "sale_dates": ("sale_price_effective_date",),
    "product_type": ("product_type", "produkttyp", "tipo de produto"),
    "google_category": ("google_product_category",),
    "brand": ("brand", "marke", "marca", "marque"),
    "pause": ("pause",),
    # Not Google's, but shops serve one feed to other catalogs too.
    "status": ("status",),
    "visibility": ("visibility",),
    "expires": ("expiration_date",),
    "group": ("item_group_id",),
    "id": ("id",),
    **{option: (option,) for option in VARIANT_OPTIONS},
}
_COLUMNS = {field: (*names, f"g:{names[0]}") for field, names in _ATTRIBUTES.items()}
_FIELD_OF_TAG = {name: field for field, names in _ATTRIBUTES.items() for name in names}
# Text that a model wrote is marked so: `trained_algorithmic_media:"Oak Board"`.
_SOURCE_TYPE = re.compile(r"^(?:trained_algorithmic_media|default)?:\s*")
_HIDDEN = frozenset({"archived", "disabled", "draft", "hidden", "inactive", "private", "staging", "unlisted"})
_XML_START = re.compile(r"\s*<(?:\?xml|!--|!doctype|(?:\w+:)?(?:rss|feed|rdf)\b)", re.IGNORECASE)


def is_header(keys: list[str]) -> bool:
    found = find_columns(keys, _COLUMNS)
    return "link" in found and ("title" in found or "structured_title" in found)


def offers(header: list[str], rows: Iterator[Row], shop: Shop) -> Iterator[FeedRow]:
    products = _Products()
    for number, cells, misaligned in records(header, rows, find_columns(header, _COLUMNS)):
        yield FeedRow(number, "", misaligned=True) if misaligned else _offer(number, cells, products, shop)


def is_xml(content: bytes) -> bool:
    """Whether the file opens like XML, which tells its form of Unicode as JSON does."""
    return bool(_XML_START.match(content[:400].decode(json.detect_encoding(content), "ignore")))


def xml_offers(content: bytes, file: str, shop: Shop) -> Iterator[FeedRow]:
    """An offer's row is the line on which its element starts."""
    from lxml import etree

    entries = etree.iterparse(
        io.BytesIO(content.lstrip()), tag=("{*}item", "{*}entry"), resolve_entities=False, no_network=True
    )
    products = _Products()
    try:
        for _, entry in entries:
            yield _offer(entry.sourceline, _attributes(entry), products, shop)
            entry.clear()
    except etree.XMLSyntaxError as error:
        raise InputError(f"{file}: not well-formed XML: {error.msg}; mend it or download it again") from error


def _attributes(entry: "_Element") -> Mapping[str, str]:
    """From direct children only: `g:shipping` holds a price of its own."""
    cells: defaultdict[str, str] = defaultdict(str)
    for child in entry.iterchildren("{*}*"):
        field = _FIELD_OF_TAG.get(child.tag.rpartition("}")[2].lower())
        if field and not cells[field] and child.get("rel", "alternate") == "alternate":
            holder = next(child.iterchildren("{*}content"), child)
            cells[field] = (child.get("href") or " ".join(map(str, holder.itertext()))).strip()
    return cells


class _Products:
    """Tells which rows are variants of one product. Some shops give a whole range one `item_group_id`."""

    def __init__(self) -> None:
        self._known: dict[tuple[object, ...], str] = {}
        self._groups: set[str] = set()

    def id_of(self, title: str, url: str, cells: Mapping[str, str]) -> str:
        """Variants share a page, or a title but for their options. The first product has the group's id."""
        group, words = cells["group"], folded_words(title)
        options = set(folded_words(" ".join(cells[option] for option in VARIANT_OPTIONS)))
        signs = [
            (group, without_variant(url)),
            (group, tuple(word for word in words if word not in options)),
        ]
        own = f"{group}/{cells['id'] or url}" if group in self._groups else group
        product = next(filter(None, map(self._known.get, signs)), own)
        self._groups.add(group)
        self._known.update(dict.fromkeys(signs, product))
        return product


def _offer(row: int, cells: Mapping[str, str], products: _Products, shop: Shop) -> FeedRow:
    starts, _, ends = cells["sale_dates"].partition("/")
    on_sale = cells["sale_price"] and sale_is_on(starts.strip(), ends.strip(), shop.today)
    url, title = web_address(cells["link"]), cells["title"] or _content(cells["structured_title"])
    grouped = url and cells["group"] and products.id_of(title, url, cells)
    is_paused = cells["pause"] and parse_flag(cells["pause"]) is not False
    withdrawn = LeftOut.WITHDRAWN if is_paused else expiry_fault(cells["expires"], shop.today)
    is_shown = _HIDDEN.isdisjoint((cells["status"].lower(), cells["visibility"].lower()))
    hidden = None if is_shown else LeftOut.UNPUBLISHED
    return FeedRow(
        row=row,
        product=grouped or url,
        name=title,
        url=url,
        category=leaf_category(cells["product_type"]) or leaf_category(cells["google_category"]),
        product_type=cells["product_type"],
        brand=cells["brand"],
        description=cells["description"] or _content(cells["structured_description"]),
        image=cells["image"],
        price=cells["sale_price" if on_sale else "price"],
        price_ends=last_day(ends.strip()) if on_sale else None,
        feed_id=grouped or cells["id"],
        unsold=withdrawn or hidden or stock_fault(cells["availability"]),
    )


def _content(structured: str) -> str:
    text = _SOURCE_TYPE.sub("", structured)
    return text[1:-1].replace('""', '"') if text.startswith('"') and text.endswith('"') else text
