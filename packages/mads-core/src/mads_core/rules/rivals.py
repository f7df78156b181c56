"""Campaigns that buy the same keyword from the same people, so that only one of them gets the search."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import product

from mads_core.google.account import AdGroup, Campaign, Keyword, Location, Place, Radius
from mads_core.google.geography import KM_A_DEGREE, kilometres_between
from mads_core.google.places import country_with_id
from mads_core.google.walk import enabled, of_type
from mads_core.input.model import Input
from mads_core.issues import Issue, warning
from mads_core.rules.findings import placed
from mads_core.support.text import base_language, fold, quoted

_EVERYWHERE = ""

# A set of campaigns, with one bit for each by its index.
_Campaigns = int


def rival_issues(campaigns: Sequence[Campaign]) -> Iterator[Issue]:
    """One warning for each pair, at the first keyword that the later campaign repeats."""
    running = [each for each in campaigns if each.may_spend and each.kind.traits.buys_keywords]
    if len(running) < 2:
        return
    buyers: defaultdict[str, _Campaigns] = defaultdict(int)
    areas = _Areas()
    for index, campaign in enumerate(running):
        own = {
            keyword.key: (group, keyword)
            for group in enabled(campaign.ad_groups)
            for keyword in enabled(group.keywords)
        }
        first_rival = cache(areas.add(campaign))
        shared: defaultdict[int, list[tuple[AdGroup, Keyword]]] = defaultdict(list)
        for key, found in own.items():
            if (rival := first_rival(buyers[key])) is not None:
                shared[rival].append(found)
            buyers[key] |= 1 << index
        for rival, ((group, keyword), *more) in shared.items():
            others = f" and {len(more):,} more" if more else ""
            message = (
                f"the campaign {quoted(running[rival].name)} also buys the {keyword.match} keyword "
                f"{quoted(keyword.text)}{others}, from the same people: keep each in one campaign"
            )
            yield from placed(
                [warning("W03", "keywords", message, keyword.text)], campaign, group, row=keyword.row
            )


def overlap_issues(advertiser: Input) -> Iterator[Issue]:
    """Markets that reach the same people. Search takes no language, so that keeps none apart."""
    areas, markets = _Areas(), advertiser.markets
    for index, market in enumerate(markets):
        business = market.business
        reach = Campaign("", locations=business.locations, excluded_locations=business.excluded_locations)
        if (rival := areas.add(reach)((1 << index) - 1)) is not None:
            is_alike = base_language(markets[rival].business.language) == base_language(business.language)
            advice = (
                "exclude one's places from the other"
                if is_alike
                else "a search that both buy may get either language"
            )
            names = f"{quoted(markets[rival].market_name)} and {quoted(market.market_name)}"
            yield warning("W26", "markets", f"the markets {names} reach some of the same people: {advice}")


class _Area:
    """Whom a campaign reaches. With no location or no language, that is everyone."""

    def __init__(self, campaign: Campaign) -> None:
        self.places = set(map(_name, campaign.locations)) or {_EVERYWHERE}
        self.surroundings = list(map(_surroundings, campaign.locations)) or [{_EVERYWHERE}]
        self.radii = of_type(Radius, campaign.locations)
        self._languages = set(map(str.lower, campaign.languages))
        self._excluded = set(map(_name, campaign.excluded_locations))

    def meets(self, other: "_Area") -> bool:
        if self._languages and other._languages and self._languages.isdisjoint(other._languages):
            return False
        circles = product(self.radii, other.radii)
        return (
            self._reaches_into(other)
            or other._reaches_into(self)
            or any(kilometres_between(a.point, b.point) < a.kilometres + b.kilometres for a, b in circles)
        )

    def _reaches_into(self, other: "_Area") -> bool:
        return any(each & other.places and not each & other._excluded for each in self.surroundings)


class _Areas:
    """Indexed by place, since a chain may have thousands of local campaigns with the same keywords."""

    def __init__(self) -> None:
        self._areas: list[_Area] = []
        self._targeting: defaultdict[object, _Campaigns] = defaultdict(int)
        self._lying_in: defaultdict[object, _Campaigns] = defaultdict(int)

    def add(self, campaign: Campaign) -> Callable[[_Campaigns], int | None]:
        """Gives a search among earlier campaigns for the first that this one meets."""
        area, near = _Area(campaign), 0
        bands = {band for radius in area.radii for band in _bands(radius)}
        for places, own, theirs in (
            ({*area.places, *bands}, self._targeting, self._lying_in),
            (set().union(*area.surroundings, bands), self._lying_in, self._targeting),
        ):
            for place in places:
                near |= theirs[place]
                own[place] |= 1 << len(self._areas)
        self._areas.append(area)
        return lambda among: next(
            (each for each in _indexes(among & near) if area.meets(self._areas[each])), None
        )


def _indexes(campaigns: _Campaigns) -> Iterator[int]:
    while campaigns:
        yield (campaigns & -campaigns).bit_length() - 1
        campaigns &= campaigns - 1


def _bands(radius: Radius) -> range:
    """The tenths of a degree of latitude that it touches."""
    degrees = min(radius.kilometres / KM_A_DEGREE, 180)
    return range(
        math.floor((radius.latitude - degrees) * 10), math.floor((radius.latitude + degrees) * 10) + 1
    )


def _name(location: Location) -> str:
    """A country's code, or else the best name that the place has."""
    if isinstance(location, Place) and (country := country_with_id(location.id or 0)):
        return country.code
    if isinstance(location, Place) and location.name:
        return ",".join(map(fold, location.name.split(",")))
    return location.key


def _surroundings(location: Location) -> set[str]:
    """The place, and those that it is known to lie in."""
    parts = _name(location).split(",")
    outer = (",".join(parts[start:]) for start in range(len(parts)))
    return {*outer, location.country or _EVERYWHERE, _EVERYWHERE}
