"""`[[markets]]`. Each is read as an advertiser of its own, who knows nothing of the others."""

from collections.abc import Callable
from dataclasses import replace

from mads_core.google.account import Location, Pin, Radius
from mads_core.google.geography import nearest_town, regions, town_around
from mads_core.google.pins import position_of
from mads_core.google.places import country_with_code
from mads_core.input import limits, values
from mads_core.input.business import read_business
from mads_core.input.market_facts import MarketFacts
from mads_core.input.model import Business, CatalogItem, Input, Market, PlaceName
from mads_core.input.pinned import read_pinned
from mads_core.input.promotions import Promotions
from mads_core.input.section import Section
from mads_core.input.settings import read_feed_label, read_schedule
from mads_core.input.towns import town_names
from mads_core.support.money import format_cents
from mads_core.support.text import base_language, few, quoted, slugify
from mads_core.support.urls import same_site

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

_OWN_LINES = "give this market its own in that position under [[markets.pinned]], or pinned = [] for none"

ReadCatalog = Callable[[Section, Business], tuple[CatalogItem, ...] | None]


class Markets:
    """The business is read between the two steps, since it lies in the markets' locations."""

    def __init__(self, root: Section, base: Section, currency: str) -> None:
        self._root, self._sections = root, list(root.sections("markets", limits.MARKETS))
        self.notes: list[str] = []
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
                _market(
                    self._inherited(whole, section, business),
                    section,
                    business,
                    read_catalog(section, business),
                ),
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
        parts = [MarketFacts(each, whole, markets) for each in markets]
        for section, part in zip(self._sections, parts, strict=True):
            if any(part.is_foreign(line.text) for line in part.market.pinned if line in whole.pinned):
                section.refuse("pinned", f"a [[pinned]] line names another market's place; {_OWN_LINES}")
        markets = [each.input() for each in parts]
        if withheld := [*dict.fromkeys(quoted(text) for each in parts for text in each.withheld)]:
            self.notes.append(
                f"Used only in the market whose place it names, or follows on its line: {few(withheld, 10)}."
            )
        excluded = dict.fromkeys(place for each in markets for place in each.business.excluded_locations)
        return replace(
            whole,
            business=replace(whole.business, excluded_locations=tuple(excluded)),
            markets=tuple(markets),
        )

    def _inherited(self, whole: Input, section: Section, business: Business) -> Input:
        """A market on another site takes none of this one's pages."""
        base = whole.business
        if "url" not in section and base_language(business.language) != base_language(base.language):
            self.notes.append(
                f"The market in {business.language} has no url of its own, so its ads lead to {base.url}."
            )
        if not (base.url and business.url) or same_site(base.url, business.url):
            return whole
        if keys := [
            key
            for key, has in (("pages", base.pages), ("catalog", whole.catalog))
            if has and key not in section
        ]:
            self.notes.append(
                f"The market at {business.url} is on another site: give it its own {' and '.join(keys)}."
            )
        return replace(whole, business=replace(base, pages=()), catalog=())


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
    pinned, feed_label = _pinned(whole, section, business), read_feed_label(section)
    if is_foreign and not set(pinned).isdisjoint(whole.pinned):
        section.refuse("pinned", f"a [[pinned]] line is in another language; {_OWN_LINES}")
    label = whole.merchant.feed_label if whole.merchant and not feed_label else ""
    if country_with_code(label) and label not in {each.country or label for each in business.locations}:
        section.refuse(
            "feed_label", f"is required, since merchant.feed_label is that of another country, {label}"
        )
    phone, pages = (
        business.phone if "phone" in section else base.phone,
        business.pages if "pages" in section else base.pages,
    )
    if feed_label and not whole.merchant:
        section.refuse("feed_label", "needs a Merchant Center account; add [merchant] with its id")
    return replace(
        whole,
        pinned=pinned,
        business=replace(business, phone=phone, pages=pages),
        budget=replace(whole.budget, daily=daily),
        merchant=whole.merchant
        and replace(whole.merchant, feed_label=feed_label or whole.merchant.feed_label),
        schedule=schedule if "schedule" in section else whole.schedule,
        catalog=whole.catalog if catalog is None else catalog,
        market=Market(name, _places(business, name), untranslated=tuple(inherited) if is_foreign else ()),
        files={},
    )


def _pinned(whole: Input, section: Section, business: Business) -> tuple[Pin, ...]:
    """Its own lines take the place of the business's at the same positions. An empty list is none at all."""
    own = read_pinned(section, business)
    if "pinned" in section and not own:
        return ()
    taken = {each for line in own for each in (position_of(line), line.text)}
    return (*(line for line in whole.pinned if taken.isdisjoint((position_of(line), line.text))), *own)


def _places(business: Business, market_name: str) -> tuple[PlaceName, ...]:
    prose = ".\n".join((market_name, business.goal, business.description))
    found = (
        (_named(each, prose) for each in business.locations) if len(business.locations) <= _MOST_NAMED else ()
    )
    return tuple(dict.fromkeys(each for each in found if each.name))


def _named(location: Location, prose: str) -> PlaceName:
    """As the advertiser spells it, or else as Google does."""
    spelled = "".join(town_names((location,), prose, is_english=False))
    if isinstance(location, Radius):
        town = nearest_town(location.point)[0] if spelled else town_around(location.point)
        name, region = town.name, town.region
    else:
        name, *wider = (part.strip() for part in location.name.split(","))
        region = wider[-2] if wider[1:] else ""
    code = next((key for key, each in regions(location.country or "").items() if each == region), "")
    return PlaceName(spelled or name, region, code)
