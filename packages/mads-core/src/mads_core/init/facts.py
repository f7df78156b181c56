"""What a page states for machines, in JSON-LD and OpenGraph."""

import html
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any

from mads_core.init.scope import absolute
from mads_core.support.garbled import restored
from mads_core.support.text import shorten, tidy

MOST_PRODUCTS = 50
MOST_THINGS = 500

Thing = dict[str, Any]
Facts = dict[str, str]

_OFFERED = {"Product", "ProductGroup", "Service", "Course"}
_PLACELESS = {"Organization", "Corporation", "OnlineStore", "OnlineBusiness", "NGO"}
_NOT_THE_OWNER = {"Person", "Place", "Brand", "Event", "WebSite", "WebPage", *_OFFERED}
# A product's `brand` and `manufacturer` are left unvisited: they are other companies.
_LEADS_ON = ("@graph", "mainEntity", "publisher", "provider", "itemListElement", "item")
_ADDRESS = {"city": "addressLocality", "region": "addressRegion", "country": "addressCountry"}
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
_AMOUNT = re.compile(r"\d[\d.,]{0,14}")
_UNPRINTABLE = dict.fromkeys([*range(0x20), *range(0x7F, 0xA0), 0xFEFF, *range(0xD800, 0xE000)], " ")


def readable(text: str) -> str:
    """One line of printable text."""
    return tidy(restored(text).translate(_UNPRINTABLE))


@dataclass(frozen=True, slots=True)
class PageFacts:
    organization: Facts
    products: list[Facts]
    logo: str


def read_facts(scripts: Iterable[str], meta: Mapping[str, str], base: str) -> PageFacts:
    """JSON-LD comes first, and OpenGraph fills its gaps."""
    things = list(islice(_things(scripts), MOST_THINGS))
    owners = list(filter(_is_owner, things))
    organization = _stated(name=_text(meta.get("og:site_name") or meta.get("application-name")))
    for owner in reversed(owners):
        organization |= _organization(owner)
    products = _merged(_product(thing, base) for thing in things if _types(thing) & _OFFERED)
    if len(products) <= 1 and (shared := _open_graph_product(meta, base)):
        products = [shared | (products[0] if products else {})]
    return PageFacts(
        organization,
        [product for product in products if "name" in product][:MOST_PRODUCTS],
        next(filter(None, (_picture(owner.get("logo"), things, base) for owner in owners)), ""),
    )


def _things(scripts: Iterable[str]) -> Iterator[Thing]:
    for script in scripts:
        try:
            pending = [json.loads(script, strict=False)]
        except (ValueError, RecursionError):
            continue
        while pending:
            value = pending.pop()
            if isinstance(value, list):
                pending += reversed(value)
            elif isinstance(value, dict):
                yield value
                pending += (value[key] for key in reversed(_LEADS_ON) if key in value)


def _several(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _objects(value: object) -> list[Thing]:
    return [each for each in _several(value) if isinstance(each, dict)]


def _object(value: object) -> Thing:
    return next(iter(_objects(value)), {})


def _text(value: object, most: int = 150) -> str:
    """A value that may be a text, a number, a named thing or a list of them."""
    first = next(iter(_several(value)), None)
    plain = first.get("name", first.get("@value")) if isinstance(first, dict) else first
    if not isinstance(plain, str | int | float):
        return ""
    return shorten(readable(_TAG.sub(" ", html.unescape(str(plain)[: most * 20]))), most)


def _stated(**facts: str) -> Facts:
    return {key: value for key, value in facts.items() if value}


def _types(thing: Thing) -> set[str]:
    return {each.rpartition("/")[2] for each in _several(thing.get("@type")) if isinstance(each, str)}


def _is_owner(thing: Thing) -> bool:
    """schema.org has hundreds of kinds of local business; what they share is an address or a phone."""
    types = _types(thing)
    if types & {*_PLACELESS, "LocalBusiness"}:
        return True
    return not types & _NOT_THE_OWNER and bool(types and thing.keys() & {"address", "telephone", "logo"})


def _organization(thing: Thing) -> Facts:
    address, geo = _object(thing.get("address")), _object(thing.get("geo"))
    point = [_text(geo.get(axis)) for axis in ("latitude", "longitude")]
    return _stated(
        name=_text(thing.get("name")),
        local_business=_text(sorted(_types(thing) - _PLACELESS - _NOT_THE_OWNER)),
        description=_text(thing.get("description"), 500),
        phone=_text(thing.get("telephone") or _object(thing.get("contactPoint")).get("telephone")),
        **{name: _text(address.get(key)) for name, key in _ADDRESS.items()},
        coordinates=",".join(point) if all(point) else "",
        area_served=", ".join(filter(None, map(_text, _several(thing.get("areaServed"))[:10]))),
    )


def _product(thing: Thing, base: str) -> Facts:
    variants = [thing, *_objects(thing.get("hasVariant"))]
    offers = [offer for variant in variants for offer in _objects(variant.get("offers"))]
    available = [offer for offer in offers if not _is_sold_out(offer.get("availability"))]
    return _stated(
        name=_text(thing.get("name")),
        url=absolute(base, _text(thing.get("url"), 2_000)),
        description=_text(thing.get("description"), 400),
        brand=_text(thing.get("brand")),
        category=_text(thing.get("category")),
        price=_price(available or offers),
        availability="sold out" if offers and not available else "",
        image=next(filter(None, (_picture(each.get("image"), (), base) for each in variants)), ""),
    )


def _merged(products: Iterable[Facts]) -> list[Facts]:
    """A theme and a reviews plugin often each state the same product."""
    by_name: dict[str, Facts] = {}
    for product in products:
        name = product.get("name", "")
        by_name[name] = product | by_name.get(name, {})
    return list(by_name.values())


def _is_sold_out(availability: object) -> bool:
    return _text(availability).endswith(("OutOfStock", "SoldOut", "Discontinued"))


def _price(offers: Iterable[Thing]) -> str:
    """`18.00 USD`, or `18.00 or 32.00 USD` when variants differ."""
    amounts: dict[str, None] = {}
    currency = ""
    for offer in offers:
        terms = _object(offer.get("priceSpecification")) | offer
        stated = (_text(terms.get(key)) for key in ("price", "lowPrice", "highPrice"))
        amounts |= {each: None for each in stated if _AMOUNT.fullmatch(each) and each.strip("0.,")}
        currency = currency or _text(terms.get("priceCurrency"), 3)
    return f"{' or '.join(islice(amounts, 4))} {currency}" if amounts and currency else ""


def _picture(value: object, things: Iterable[Thing], base: str) -> str:
    first = next(iter(_several(value)), None)
    if isinstance(first, dict):
        # Yoast and others name a picture by its `@id` and describe it elsewhere in the graph.
        same = (thing for thing in things if "@id" in first and thing.get("@id") == first["@id"])
        described = next(same, {}) | first
        first = described.get("contentUrl") or described.get("url")
    return absolute(base, first) if isinstance(first, str) else ""


def _open_graph_product(meta: Mapping[str, str], base: str) -> Facts:
    offer = {
        "price": meta.get("product:price:amount") or meta.get("og:price:amount"),
        "priceCurrency": meta.get("product:price:currency") or meta.get("og:price:currency"),
    }
    if "product" not in meta.get("og:type", "") and not offer["price"]:
        return {}
    return _stated(
        name=_text(meta.get("og:title")),
        description=_text(meta.get("og:description"), 400),
        brand=_text(meta.get("product:brand")),
        price=_price([offer]),
        image=absolute(base, meta.get("og:image")),
    )
