"""WooCommerce's product export, whose headers follow the shop's language while its values do not."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from urllib.parse import urljoin

from mads_core.input.feeds.cells import is_yes, last_day, leaf_category, records, sale_is_on, stock_fault
from mads_core.input.feeds.products import FeedRow, Shop
from mads_core.support.numbers import parse_number
from mads_core.support.tables import Row, find_columns, header_key

# Each field's place in a full export, and its header in English, Portuguese, Spanish, French, German,
# Italian and Dutch.
_FIELDS = {
    "id": (0, "ID"),
    "type": (1, "Type|Tipo|Typ"),
    "sku": (2, "SKU|REF|UGS|Artikelnummer|COD"),
    "name": (3, "Name|Nome|Nombre|Nom|Naam"),
    "published": (4, "Published|Publicado|Publié|Veröffentlicht|Pubblicato|Gepubliceerd"),
    "visibility": (
        6,
        "Visibility in catalog|Visibilidade no catálogo|Visibilidad en el catálogo"
        "|Visibilité dans le catalogue|Sichtbarkeit im Katalog|Visibilità nel catalogo"
        "|Zichtbaarheid in catalogus",
    ),
    "summary": (
        7,
        "Short description|Descrição curta|Descrição breve|Descripción corta|Description courte"
        "|Kurzbeschreibung|Breve descrizione|Korte beschrijving",
    ),
    "description": (8, "Description|Descrição|Descripción|Beschreibung|Descrizione|Beschrijving"),
    "sale_starts": (9, "Date sale price starts"),
    "sale_ends": (10, "Date sale price ends"),
    "in_stock": (
        13,
        "In stock?|Em estoque?|Em stock?|¿En inventario?|¿En stock?|¿Existencias?|Vorrätig?|Auf Lager?"
        "|In magazzino?|Op voorraad?",
    ),
    "sale_price": (
        24,
        "Sale price|Preço promocional|Precio rebajado|Tarif promo|Angebotspreis|Prezzo in offerta|Actieprijs",
    ),
    "price": (
        25,
        "Regular price|Preço|Preço normal|Precio normal|Tarif régulier|Regulärer Preis|Prezzo di listino"
        "|Reguliere prijs",
    ),
    "categories": (26, "Categories|Categorias|Kategorien|Categorie|Categorieën"),
    "images": (29, "Images|Imagens|Imágenes|Bilder|Immagine|Immagini|Afbeeldingen"),
    "parent": (32, "Parent|Ascendente|Superior|Übergeordnetes Produkt|Genitore|Hoofd"),
}
_COLUMNS = {field: names.split("|") for field, (_, names) in _FIELDS.items()}
_TYPES = ("simple", "variable", "variation", "grouped", "external")
_FULL_WIDTH = 39
_DIMENSIONS = slice(19, 22)
_UNIT = re.compile("(?:m|in|yd|см|мм)$")
_LIST_COMMA = re.compile(r"(?<!\\),")
_SHORTCODE = re.compile(r"\[/?[a-z][a-z0-9_-]*(?: [^\[\]=]*=[^\[\]]*)?\]")


def is_header(keys: list[str]) -> bool:
    found = _columns(keys).keys()
    return {"id", "name"} <= found and ("published" in found or {"type", "sku"} <= found)


def is_row(cells: list[str]) -> bool:
    """Whether this is a product of such an export, whatever the language of its headers."""
    return len(cells) > 2 and cells[0].isdigit() and cells[1].partition(",")[0] in _TYPES


def offers(header: list[str], rows: Iterator[Row], shop: Shop) -> Iterator[FeedRow]:
    """A variation names its parent by SKU or as `id:123`, and may come before it."""
    home = urljoin(shop.url, "/")
    id_of_sku: dict[str, str] = {}
    variations = []
    for number, cells, misaligned in records(header, rows, _columns(header)):
        on_sale = cells["sale_price"] and sale_is_on(cells["sale_starts"], cells["sale_ends"], shop.today)
        offer = FeedRow(
            row=number,
            product=cells["parent"],
            price=cells["sale_price" if on_sale else "price"],
            price_ends=last_day(cells["sale_ends"]) if on_sale else None,
            published=is_yes(cells["published"]) and cells["visibility"].lower() != "hidden",
            unsold=stock_fault(cells["in_stock"]),
            misaligned=misaligned,
        )
        if "variation" in cells["type"].lower():
            variations.append(offer)
            continue
        if cells["sku"]:
            id_of_sku[cells["sku"]] = _post_id(cells["id"])
        yield _as_product(offer, cells, home)
    for offer in variations:
        yield replace(offer, product=id_of_sku.get(offer.product, offer.product.removeprefix("id:")))


def _as_product(offer: FeedRow, cells: Mapping[str, str], home: str) -> FeedRow:
    post_id = _post_id(cells["id"])
    deepest = max(_LIST_COMMA.split(cells["categories"]), key=lambda path: path.count(">")).replace(
        "\\,", ","
    )
    description = "<p>".join(filter(None, (cells["summary"], cells["description"])))
    return replace(
        offer,
        product=post_id,
        name=cells["name"],
        url=f"{home}?p={post_id}",
        category=leaf_category(deepest),
        product_type=deepest if leaf_category(deepest) else "",
        description=_SHORTCODE.sub(" ", description).replace("\\n", "<br>"),
        image=re.split(r",\s*(?=https?:)", cells["images"], maxsplit=1)[0],
        sells="variable" not in cells["type"].lower(),
    )


def _post_id(cell: str) -> str:
    """A spreadsheet may have turned 1234 into `1,234` or `1234.0`."""
    number = parse_number(cell, whole=True)
    return str(int(number)) if number else ""


def _columns(header: list[str]) -> dict[str, int]:
    """By name; and, in any language, by place when the header has the shape of a full export."""
    keys = list(map(header_key, header))
    places = [
        index for index, key in enumerate(keys) if index != 3 or "gtin" not in key
    ]  # newer shops add it
    is_full = len(places) >= _FULL_WIDTH and all(_UNIT.search(keys[index]) for index in places[_DIMENSIONS])
    by_place = {field: places[place] for field, (place, _) in _FIELDS.items()} if is_full else {}
    return by_place | find_columns(header, _COLUMNS)
