"""Whether a business advertises only around itself, and in which towns."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from mads_core.google.account import Location, Place, Radius
from mads_core.google.geography import Town, kilometres_between, regions, towns_called
from mads_core.support.text import slugify

_PROPER_NAME = re.compile(r"[A-ZÀ-Þ][\w'’-]{2,}(?: (?:d[aeo]s? |am )?[A-ZÀ-Þ][\w'’-]+){0,2}")
_MOST_LOOKED_UP = 30


def is_near(location: Location) -> bool:
    """A radius, a postal code or a town. A state is not, nor is an ID, which may be one."""
    if isinstance(location, Radius):
        return True
    name, *wider = (part.strip() for part in location.name.split(","))
    if len(wider) != 1:
        return bool(wider)
    states = map(slugify, regions(location.country or "").values())
    return name[-1:].isdigit() or (slugify(name) not in states and bool(_towns_at(location)))


@lru_cache(maxsize=8)
def town_names(locations: Sequence[Location], prose: str, *, is_english: bool) -> tuple[str, ...]:
    """As the advertiser spells them. Google's names are English, and a radius has none."""
    return tuple(dict.fromkeys(filter(None, (_name_of(each, prose, is_english) for each in locations))))


def _name_of(location: Location, prose: str, is_english: bool) -> str:
    if isinstance(location, Radius):
        distances = (
            (kilometres_between(town.point, location.point), name) for name, town in _named_in(prose)
        )
        distance, name = min(distances, default=(0, ""))
        return name if distance <= location.kilometres / 2 else ""
    name = location.name.partition(",")[0].strip()
    if any(map(str.isdigit, name)):
        return ""
    if is_english or name in prose:
        return name
    same = _towns_at(location)
    return next((spelled for spelled, town in _named_in(prose) if town in same), "")


def _towns_at(place: Place) -> list[Town]:
    return [town for town in towns_called(place.name.partition(",")[0]) if town.country == place.country]


def _named_in(prose: str) -> Iterator[tuple[str, Town]]:
    runs = _PROPER_NAME.findall(prose)
    # A run may open with another noun, as `Raum Kassel` does, or be the business's name.
    names = dict.fromkeys((*runs, *(word for run in runs for word in run.split() if word[0].isupper())))
    found = ((name, town) for name in list(names)[:_MOST_LOOKED_UP] for town in towns_called(name))
    # Capitals for emphasis are no spelling.
    return ((town.name if name == town.name.upper() else name, town) for name, town in found)
