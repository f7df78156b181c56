"""`[[markets]]`. Each is read as an advertiser of its own, who knows nothing of the others."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache

from mads_core.google.account import Location, Radius
from mads_core.google.geography import nearest_town, regions
from mads_core.google.keywords import as_keyword
from mads_core.input import limits, values
from mads_core.input.business import read_business
from mads_core.input.model import Business, CatalogItem, Input, Market, PlaceName
from mads_core.input.pinned import read_pinned
from mads_core.input.promotions import Promotions
from mads_core.input.section import Section
from mads_core.input.settings import read_feed_label, read_schedule
from mads_core.input.towns import is_near, town_names
from mads_core.support.money import format_cents
from mads_core.support.sentences import sentences
from mads_core.support.text import base_language, normalize, quoted, slugify

_OVERRIDES = (
    "locations",
    "excluded_locations",
    "language",
    "url",
    "phone",
    "description",
    "highlights",
    "offers",
    "pages",
)
# Of more places than this, ads name none.
_MOST_NAMED = 20

ReadCatalog = Callable[[Section, Business], tuple[CatalogItem, ...] | None]


class Markets:
    """The business is read between the two steps, since it lies in the markets' locations."""

    def __init__(self, root: Section, base: Section, currency: str) -> None:
        self._root, self._sections = root, list(root.sections("markets", limits.MARKETS))
        self._businesses = [
            read_business(each.over(base, _OVERRIDES, without=("locations", "phone")), currency)
            for each in self._sections
        ]

    @property
    def locations(self) -> tuple[Location, ...] | None:
        every = (place for each in self._businesses for place in each.locations)
        return tuple(dict.fromkeys(every)) if self._sections else None

    def of(self, whole: Input, read_catalog: ReadCatalog, promotions: Promotions) -> Input:
        if not self._sections:
            return whole
        markets = [
            replace(
                _market(whole, section, business, read_catalog(section, business)),
                sales=promotions.of_market(section, business),
            )
            for section, business in zip(self._sections, self._businesses, strict=True)
        ]
        first: dict[str, Input] = {}
        for section, each in zip(self._sections, markets, strict=True):
            if each.market_name and first.setdefault(slugify(each.market_name), each) is not each:
                section.refuse("name", f"{quoted(each.market_name)} is the name of an earlier market")
        shares, total = [each.budget.daily for each in markets], whole.budget.daily
        if total and all(shares) and sum(shares) != total:
            self._root.refuse(
                "budget.daily",
                f"is {format_cents(total)}, but the markets' daily budgets add up to "
                f"{format_cents(sum(shares))}; make them agree",
            )
        towns = {place.name for each in markets for place in _towns_of(each)}
        excluded = dict.fromkeys(place for each in markets for place in each.business.excluded_locations)
        return replace(
            whole,
            business=replace(whole.business, excluded_locations=tuple(excluded)),
            markets=tuple(_apart(each, whole.business, towns) for each in markets),
        )


def _name(value: object) -> str:
    if not slugify(name := values.line(limits.MARKET_NAME)(value)):
        raise ValueError("needs a letter or a digit, since it ends the name of each of its campaigns")
    return name


def _market(
    whole: Input, section: Section, business: Business, catalog: tuple[CatalogItem, ...] | None
) -> Input:
    name, base = section.required("name", _name) or "", whole.business
    daily = section.required("daily", values.money(whole.budget.currency)) or 0
    schedule = read_schedule(section)
    worded = {"description": True, "highlights": base.highlights, "offers": base.offers, "pages": base.pages}
    inherited = (
        key for key, has in (worded | {"catalog": whole.catalog}).items() if has and key not in section
    )
    is_foreign = base_language(business.language) != base_language(base.language)
    pinned, feed_label = read_pinned(section, business), read_feed_label(section)
    if feed_label and not whole.merchant:
        section.refuse("feed_label", "needs a Merchant Center account; add [merchant] with its id")
    return replace(
        whole,
        pinned=pinned if "pinned" in section else whole.pinned,
        business=business if "phone" in section else replace(business, phone=base.phone),
        budget=replace(whole.budget, daily=daily),
        merchant=whole.merchant
        and replace(whole.merchant, feed_label=feed_label or whole.merchant.feed_label),
        schedule=schedule if "schedule" in section else whole.schedule,
        catalog=whole.catalog if catalog is None else catalog,
        market=Market(name, _places(business, name), untranslated=tuple(inherited) if is_foreign else ()),
        files={},
    )


def _places(business: Business, market_name: str) -> tuple[PlaceName, ...]:
    prose = ".\n".join((market_name, business.goal, business.description))
    found = (
        (_named(each, prose) for each in business.locations) if len(business.locations) <= _MOST_NAMED else ()
    )
    return tuple(dict.fromkeys(each for each in found if each.name))


def _named(location: Location, prose: str) -> PlaceName:
    """As the advertiser spells it, or else as Google does."""
    if isinstance(location, Radius):
        town = nearest_town(location.point)[0]
        name, region = town.name, town.region
    else:
        name, *wider = (part.strip() for part in location.name.split(","))
        region = wider[-2] if wider[1:] else ""
    name = "".join(town_names((location,), prose, is_english=False)) or name
    code = next((key for key, each in regions(location.country or "").items() if each == region), "")
    return PlaceName(name, region, code)


def _towns_of(market: Input) -> tuple[PlaceName, ...]:
    """None for a market that reaches further than towns."""
    is_local = all(map(is_near, market.business.locations))
    return market.market.places if market.market and is_local else ()


@cache
def naming(names: tuple[str, ...], flags: int = 0) -> re.Pattern[str]:
    """Finds any of these names as whole words. Of no names, it finds nothing."""
    longest_first = sorted(filter(None, names), key=len, reverse=True)
    return re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, longest_first)) or '(?!)'})(?!\w)", flags)


def _apart(market: Input, base: Business, towns: Iterable[str]) -> Input:
    """Without what [business] says of other markets' towns alone, and ruling out the names of those."""
    own, business = tuple(each.name for each in _towns_of(market)), market.business
    others = tuple(sorted(each for each in towns if not naming((each,)).search(" / ".join(own))))
    if not (own and others and market.market):
        return market

    def holds_here(text: str, inherited: Sequence[str]) -> bool:
        return text not in inherited or bool(naming(own).search(text) or not naming(others).search(text))

    said, pages = sentences(business.description), [page.name for page in base.pages]
    kept = [
        each for each in said if holds_here(each, said if business.description == base.description else ())
    ]
    business = replace(
        business,
        description=business.description if kept == said else "\n".join(kept),
        highlights=tuple(each for each in business.highlights if holds_here(each, base.highlights)),
        pages=tuple(each for each in business.pages if holds_here(each.name, pages)),
    )
    # A town's name may be part of the business's, or of something that it sells.
    wording = normalize(
        "\n".join(
            each for each in statements(replace(market, business=business)) if not naming(own).search(each)
        )
    )
    elsewhere = tuple(
        each for each in others if not re.search(rf"(?<!\w){re.escape(normalize(each))}", wording)
    )
    return replace(
        market,
        market=replace(market.market, elsewhere=elsewhere),
        business=replace(
            business,
            avoid=(*business.avoid, *elsewhere),
            negatives=(*business.negatives, *map(as_keyword, elsewhere)),
        ),
    )


def statements(advertiser: Input) -> Iterator[str]:
    """All that ads may draw on."""
    business = advertiser.business
    yield from (line.text for line in advertiser.pinned)
    yield from (each.promotion.label for each in advertiser.sales if each.is_running)
    yield from (business.name, *business.brand_terms, *sentences(business.description))
    yield from (*business.highlights, *business.offers, *(page.name for page in business.pages))
    yield from (text for item in advertiser.catalog for text in (item.name, item.category, item.notes))
