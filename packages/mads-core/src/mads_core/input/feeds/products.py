"""From a feed's rows to one catalog item for each product that is on sale."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date
from os.path import commonprefix
from typing import NamedTuple

from mads_core.errors import InputError
from mads_core.input import limits
from mads_core.input.feeds.cells import LeftOut, cut, plain_text, web_address
from mads_core.input.feeds.prices import is_no_price, price
from mads_core.input.item_ids import ItemIds
from mads_core.input.model import CatalogItem
from mads_core.support.garbled import garbled_word
from mads_core.support.text import counted
from mads_core.support.urls import normalize_url

_ROWS_NAMED = 3
_BEFORE_AN_OPTION = re.compile(r"(.+)(?: [-–—|/] |, | \()")


@dataclass(frozen=True, slots=True)
class Shop:
    """What an export leaves unsaid."""

    url: str
    language: str
    currency: str
    today: date


@dataclass(frozen=True, slots=True)
class FeedRow:
    """One row of a feed. Rows with the same `product` are its variants.

    A row that `sells` nothing only describes its product, or adds a photo. `price` is as written.
    `unsold` is why this one variant cannot be bought.
    """

    row: int
    product: str
    name: str = ""
    url: str = ""
    category: str = ""
    description: str = ""
    image: str = ""
    price: str = ""
    price_ends: date | None = None
    feed_id: str = ""
    published: bool = True
    unsold: LeftOut | None = None
    sells: bool = True
    misaligned: bool = False
    brand: str = ""
    # As Merchant Center has it, if the file tells.
    product_type: str | None = None


@dataclass(slots=True)
class _Product:
    """What matters of a product's rows, so that memory follows the products and not their variants."""

    rows: list[int] = field(default_factory=list)
    described: FeedRow | None = None
    on_sale: FeedRow | None = None
    unsold: LeftOut | None = None
    image: str = ""
    shared_name: str = ""
    # Each price of a variant on sale, as written, with its first row.
    prices: dict[str, FeedRow] = field(default_factory=dict)

    def add(self, offer: FeedRow) -> None:
        self.rows.append(offer.row)
        self.image = self.image or offer.image
        if offer.name:
            name = plain_text(offer.name)
            if self.described:
                name = commonprefix([self.shared_name, name])  # noqa: RUF071
            self.shared_name = name
            self.described = self.described or offer
        if offer.sells and (offer.unsold or not (offer.published or offer.name)):
            self.unsold = self.unsold or offer.unsold or LeftOut.UNPUBLISHED
        elif offer.sells:
            self.on_sale = self.on_sale or offer
            self.prices.setdefault(offer.price, offer)

    @property
    def face(self) -> FeedRow | None:
        """The row that stands for the product: a variant on sale, where variants have their own names."""
        return self.on_sale if self.on_sale and self.on_sale.name else self.described

    def cheapest(self, currency: str) -> FeedRow | None:
        """The variant that a "from" price is for, if it can stand for the product."""
        _, varies, offer = _Details(currency).least_price(
            self.prices.values() if len(self.prices) > 1 else ()
        )
        return (
            offer if varies and offer and offer.name and offer.published and web_address(offer.url) else None
        )

    def reason_to_leave_out(self) -> LeftOut | None:
        face = self.face
        if face is None:
            return LeftOut.NO_NAME
        if not face.published:
            return LeftOut.UNPUBLISHED
        return None if self.on_sale else self.unsold or face.unsold


@dataclass(slots=True)
class _Details:
    """Reads what an item can do without, and remembers where it has to."""

    currency: str
    is_currency_assumed: bool = False
    unpriced: list[int] = field(default_factory=list)
    garbled: list[int] = field(default_factory=list)

    def least_price(self, offers: Iterable[FeedRow]) -> tuple[str, bool, FeedRow | None]:
        """Of those in one currency, the budget's if any is; whether they differ; and its first row."""
        amounts, unclear = defaultdict[str, dict[str, FeedRow]](dict), []
        for offer in offers:
            stated, is_assumed = price(offer.price, self.currency)
            self.is_currency_assumed |= is_assumed
            if stated:
                amounts[stated[-3:]].setdefault(stated, offer)
            elif not is_no_price(offer.price, self.currency):
                unclear.append(offer.row)
        self.unpriced += unclear
        if unclear or not amounts:
            return "", False, None
        prices = amounts.get(self.currency) or next(iter(amounts.values()))
        least = min(prices, key=lambda each: float(each[:-4]))
        return least, len(prices) > 1, prices[least]

    def text(self, row: int, markup: str) -> str:
        text = cut(plain_text(markup), limits.ITEM_NOTES)
        if not garbled_word(text):
            return text
        self.garbled.append(row)
        return ""

    def notes(self, file: str) -> Iterator[str]:
        if self.is_currency_assumed:
            yield f"{file} names no currency, so its prices are taken to be in the budget's {self.currency}."
        yield from unclear_prices(file, self.unpriced, self.currency)
        if rows := self.garbled:
            yield (
                f"{file}: {counted(len(rows), 'garbled text')} left out of descriptions and categories "
                f"{_named(rows)}; export the file again as UTF-8."
            )


def unclear_prices(file: str, rows: list[int], currency: str) -> Iterator[str]:
    """The note on these rows, if there are any."""
    if rows:
        yield (
            f"{file}: {counted(len(rows), 'price')} left out for an unclear amount or currency "
            f"{_named(rows)}; write each as in 15.00 {currency}."
        )


class Catalog(NamedTuple):
    """`notes` are on the rows that were left out."""

    items: tuple[CatalogItem, ...]
    notes: tuple[str, ...]
    sold_out: tuple[CatalogItem, ...] = ()


def collect_products(offers: Iterable[FeedRow], file: str, currency: str) -> Catalog:
    left_out: defaultdict[LeftOut, list[int]] = defaultdict(list)
    ids = ItemIds()
    items: dict[str, CatalogItem] = {}
    details, sold_out = _Details(currency), []
    for product in _group(offers, left_out, file):
        face, reason = product.face, product.reason_to_leave_out()
        if face is None or reason:
            left_out[reason or LeftOut.NO_NAME] += product.rows
            if face and reason is LeftOut.OUT_OF_STOCK:
                name = _name(plain_text(face.name), product.shared_name)
                url, category = web_address(face.url), plain_text(face.category)
                sold_out.append(CatalogItem("", name, url, category, feed_id=face.feed_id))
            continue
        face = product.cheapest(currency) or face
        name, url = _name(plain_text(face.name), product.shared_name), web_address(face.url)
        page = normalize_url(url)
        if not name or garbled_word(name):
            left_out[LeftOut.GARBLED if name else LeftOut.NO_NAME] += product.rows
            continue
        if not page or page in items:
            left_out[LeftOut.VARIANT if page else LeftOut.NO_URL] += product.rows
            continue
        # Only once, since the items of an XML feed may all stand on one line.
        product.rows.remove(face.row)
        left_out[LeftOut.VARIANT] += product.rows
        category = details.text(face.row, face.category)
        product_type = face.product_type and plain_text(face.product_type)
        least, price_varies, cheapest = details.least_price(product.prices.values() or [face])
        items[page] = CatalogItem(
            id=ids.new(name),
            name=name,
            url=url,
            category=category,
            notes=details.text(face.row, face.description),
            image=web_address(face.image or product.image),
            price=least,
            price_varies=price_varies,
            price_ends=cheapest.price_ends if cheapest else None,
            feed_id=face.feed_id,
            brand=plain_text(face.brand),
            product_type=None if product_type == category else product_type,
        )
    reasons = "; ".join(_reasons(left_out))
    # A shop that has sold out has groups to pause.
    if not (items or left_out.get(LeftOut.OUT_OF_STOCK)):
        raise InputError(
            f"{file}: no product can be advertised ({reasons or 'it lists none'}); export it again"
        )
    notes = []
    if reasons:
        rows = counted(sum(map(len, left_out.values())), "row")
        notes.append(f"{file}: {counted(len(items), 'product')} read and {rows} left out: {reasons}.")
    return Catalog(tuple(items.values()), (*notes, *details.notes(file)), tuple(sold_out))


def _group(
    offers: Iterable[FeedRow], left_out: defaultdict[LeftOut, list[int]], file: str
) -> Iterable[_Product]:
    products: defaultdict[str, _Product] = defaultdict(_Product)
    advertisable: set[str] = set()
    for offer in offers:
        if offer.misaligned or not offer.product:
            left_out[LeftOut.MISALIGNED if offer.misaligned else LeftOut.NO_URL].append(offer.row)
            continue
        product = products[offer.product]
        product.add(offer)
        if product.reason_to_leave_out():
            advertisable.discard(offer.product)
        else:
            advertisable.add(offer.product)
        if len(advertisable) > limits.CATALOG_ITEMS:
            raise InputError(
                f"{file}: more than {limits.CATALOG_ITEMS:,} products; export those to advertise"
            )
    return products.values()


def _name(title: str, shared: str) -> str:
    """The title without the option in which variants differ: `Hoodie - S` and `Hoodie - M` give `Hoodie`."""
    if shared != title and (stem := _BEFORE_AN_OPTION.match(shared)):
        title = stem[1].rpartition(" (")[0] if stem[1].count("(") > stem[1].count(")") else stem[1]
    return cut(title or shared, limits.ITEM_NAME)


def _reasons(left_out: dict[LeftOut, list[int]]) -> Iterator[str]:
    for reason in LeftOut:
        if rows := left_out.get(reason):
            yield f"{len(rows):,} {reason}" + ("" if reason is LeftOut.VARIANT else f" {_named(rows)}")


def _named(rows: Iterable[int]) -> str:
    """`(rows 2, 3, 5...)`"""
    ordered = sorted(set(rows))
    more = "..." if len(ordered) > _ROWS_NAMED else ""
    return f"({'rows' if ordered[1:] else 'row'} {', '.join(map(str, ordered[:_ROWS_NAMED]))}{more})"
