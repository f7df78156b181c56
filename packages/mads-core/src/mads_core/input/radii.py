"""A radius around a town or a point."""

import math
import re
from collections.abc import Collection, Sequence
from typing import Literal

from mads_core.google import limits, places
from mads_core.google.account import Radius
from mads_core.google.geography import (
    Point,
    Town,
    kilometres_between,
    nearest_town,
    rival_state,
    town_within,
    towns_called,
    towns_with_longer_names,
)
from mads_core.support.text import quoted, slugify

RADIUS_FORMS = '"25 mi around Austin, Texas" or "25 mi around 30.267,-97.743"'

_RADIUS = re.compile(
    r"(?P<distance>\d{1,6}(?:\.\d+|,\d\d?)?) ?(?P<unit>mi|miles?|km|kilomet(?:er|re)s?) "
    r"around (?P<centre>.+)",
    re.IGNORECASE | re.ASCII,
)
_POINT = re.compile(
    r"\(?([-+]?\d{1,3}(?:\.\d+)?) ?, ?([-+]?\d{1,3}(?:\.\d+)?)\)?(?: in (.+))?", re.IGNORECASE | re.ASCII
)
_TOWNS_OFFERED = 3
_MUCH_SMALLER = 3
# In kilometres: how far from the nearest town a point may lie and count as in it, or as in its country.
_IN_TOWN = 25
_IN_COUNTRY = 200


def is_radius(text: str) -> bool:
    return bool(re.match(r"[\d.,]+ ?(mi|miles?|km|kilomet\w+)\b", text, re.IGNORECASE))


def parse_radius(text: str, language: str, homes: Sequence[str]) -> Radius:
    parts = _RADIUS.fullmatch(text)
    if parts is None:
        raise ValueError(f"{quoted(text)} is not a radius; write it as in {RADIUS_FORMS}")
    unit: Literal["mi", "km"] = "mi" if parts["unit"].lower().startswith("mi") else "km"
    distance, start = float(parts["distance"].replace(",", ".")), text[: parts.start("centre")]
    if not limits.RADIUS[unit].least <= distance <= limits.RADIUS[unit].most:
        raise ValueError(f"Google takes a radius of {limits.RADIUS[unit]} {unit}")
    point = _POINT.fullmatch(parts["centre"])
    if point is None:
        return Radius(distance, unit, *_town(start, parts["centre"], language, homes).point)
    radius = Radius(distance, unit, float(point[1]), float(point[2]))
    if not _is_on_the_map(radius.point):
        raise ValueError(
            "is not on the map; write the latitude (-90 to 90), then the longitude (-180 to 180)"
        )
    if not point[3]:
        _refuse_a_slip(start, radius, homes)
    elif not _is_in(nearest_town(radius.point)[0], point[3], language):
        raise ValueError(f"{radius.label} is not in {quoted(point[3])}; check its signs and their order")
    return radius


def _town(start: str, centre: str, language: str, homes: Sequence[str]) -> Town:
    """A bare name is never enough, since the village that was meant may be too small for the table."""
    meant, others = _readings(centre, language, homes)
    if len(meant) == 1 and "," in centre:
        return meant[0]
    offers = [
        f'"{start}{town.label}"'
        if _readings(town.label, language, homes)[0] == [town]
        else _around(start, town.point)
        for town in (meant or others)[:_TOWNS_OFFERED]
    ]
    if meant[1:]:
        fault = "could be more than one place"
    elif meant:
        fault = "needs its state or its country"
    elif others:
        fault = "is not how mads knows a town of that name"
    else:
        fault = "is no town of 5,000 people or more that mads knows"
    advice = " or ".join([*offers, f'a latitude and a longitude, as in "{start}30.267,-97.743"'])
    raise ValueError(f"{quoted(centre)} {fault}; write {advice}")


def _readings(centre: str, language: str, homes: Sequence[str]) -> tuple[list[Town], list[Town]]:
    """The towns that it may mean, and all with such a name, the likeliest first."""
    name, *around = (part.strip() for part in centre.split(","))

    def fits(town: Town) -> bool:
        may_be_at_home = len(around) == 1 and rival_state(around[0], town.country, homes)
        return all(_is_in(town, part, language) for part in around) and not may_be_at_home

    namesakes = towns_called(name)
    alike = sorted(
        dict.fromkeys([*namesakes, *towns_with_longer_names(name)]),
        key=lambda town: (town.country not in homes, -town.thousands),
    )
    fitting = list(filter(fits, alike))
    named = [town for town in fitting if slugify(town.name) == slugify(name)]
    named = named or [town for town in fitting if town in namesakes]
    meant = [town for town in fitting if town in named or any(_rivals(town, each) for each in named)]
    return meant, fitting or alike


def _rivals(other: Town, named: Town) -> bool:
    """Whether people might mean it by the same words: it is somewhere else, and not much smaller."""
    is_elsewhere = kilometres_between(other.point, named.point) > _IN_TOWN
    return is_elsewhere and other.thousands * _MUCH_SMALLER >= named.thousands


def _is_in(town: Town, name: str, language: str) -> bool:
    country = places.country_with_name(name, language) or places.country_with_code(name)
    return town.is_in_region(name) or (country is not None and country.code == town.country)


def _refuse_a_slip(start: str, radius: Radius, homes: Collection[str]) -> None:
    """A lost minus or a swap is suspected where it explains why the point is abroad, or in the wild."""

    def likelihood(point: Point) -> tuple[bool, bool]:
        town, kilometres = town_within(point, _IN_TOWN) or town_within(point, _IN_COUNTRY) or (None, math.inf)
        return town is not None and town.country in homes, kilometres <= _IN_TOWN

    north, east = radius.point
    if (as_written := likelihood(radius.point)) == (True, True):
        return
    slips = [(north, -east), (-north, east), (-north, -east), (east, north)]
    meant = max(filter(_is_on_the_map, slips), key=likelihood)
    if likelihood(meant) > as_written:
        fault, advice = "may have a wrong sign or order", f"write {_around(start, meant)}"
    elif not town_within(radius.point, _IN_COUNTRY):
        fault, advice = "is far from any town", "check its numbers"
    else:
        return
    country = places.country_with_code(radius.country)
    raise ValueError(
        f'{radius.label} {fault}; {advice}, or write "{start}{north},{east} in '
        f'{country.name if country else ""}" if it is right'
    )


def _around(start: str, point: Point) -> str:
    return f'"{start}{point[0]},{point[1]}" (near {nearest_town(point)[0].label})'


def _is_on_the_map(point: Point) -> bool:
    return abs(point[0]) <= 90 and abs(point[1]) <= 180
