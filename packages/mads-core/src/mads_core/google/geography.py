"""Towns, states and postal codes, from the tables in `data`. They are read only when a place needs them."""

import gzip
import math
import re
from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from itertools import takewhile

from mads_core.google.places import country_with_code, territories_of
from mads_core.support.text import slugify

KILOMETRES = {"km": 1.0, "mi": 1.609344}
KM_A_DEGREE = 111.2
# The table has a town's centre and its people, from which its extent is guessed.
_THOUSANDS_A_SQUARE_KM, _WIDEST_TOWN_KM, _AT_CENTRE_KM = 2, 20, 0.05

Point = tuple[float, float]


@dataclass(frozen=True, slots=True)
class Town:
    """One of 5,000 people or more. `country` is ISO 3166's two letters."""

    name: str
    region: str
    country: str
    point: Point
    thousands: int

    @property
    def label(self) -> str:
        """`Austin, Texas, United States`"""
        country = country_with_code(self.country)
        region = "" if self.region == self.name or "," in self.region else self.region
        return ", ".join(filter(None, (self.name, region, country.name if country else "")))

    def is_in_region(self, name: str) -> bool:
        """By the region's name or its code."""
        spelled = regions(self.country).get(name.upper().replace(".", ""), name)
        return bool(self.region) and slugify(self.region) in (slugify(name), slugify(spelled))


def towns_called(name: str) -> list[Town]:
    """The largest first."""
    return _towns_spelled(f" {slugify(name)} ")


def towns_with_longer_names(name: str) -> list[Town]:
    """Those whose own name starts or ends with it, as `Newcastle upon Tyne` and `Ciudad Juárez` do."""
    slug = slugify(name)
    ending = (town for town in _towns_spelled(f"-{slug} ") if slugify(town.name).endswith(f"-{slug}"))
    return [*_towns_spelled(f"\t {slug}-"), *ending]


def _towns_spelled(part: str) -> list[Town]:
    table = _table("towns")
    # A row ends with the town's spellings, each between spaces.
    found = re.finditer(f"{part}[^\t\n]*+(?!\t)".encode("ascii"), table)
    rows = (table[table.rfind(b"\n", 0, each.start()) + 1 : each.end()] for each in found)
    return sorted(map(_town, rows), key=lambda town: -town.thousands)


@lru_cache(maxsize=4096)
def nearest_town(point: Point) -> tuple[Town, float]:
    """With its distance in kilometres."""
    reach = 5.0
    while not (near := town_within(point, reach)):
        reach *= 4
    return near


def town_around(point: Point) -> Town:
    """The one whose centre it is, or else the largest that covers it. The nearest may be just a district."""
    nearest, distance = nearest_town(point)
    near = (
        (_town(row), away) for away, row in _rows_within(point, _WIDEST_TOWN_KM) if distance > _AT_CENTRE_KM
    )
    covering = (town for town, away in near if math.pi * away**2 * _THOUSANDS_A_SQUARE_KM <= town.thousands)
    return max(covering, key=lambda town: town.thousands, default=nearest)


def town_within(point: Point, kilometres: float) -> tuple[Town, float] | None:
    """The nearest, with its distance."""
    nearest = min(_rows_within(point, kilometres), default=None)
    return nearest and (_town(nearest[1]), nearest[0])


def _rows_within(point: Point, kilometres: float) -> Iterator[tuple[float, bytes]]:
    rows, degrees = _town_rows(), kilometres / KM_A_DEGREE
    # Rows are in order of latitude.
    start, end = (
        bisect(rows, point[0] + side, key=lambda row: _point(row)[0]) for side in (-degrees, degrees)
    )
    # A degree of longitude is shortest on the side nearer to the pole.
    sideways = degrees / max(math.cos(math.radians(min(abs(point[0]) + degrees, 90))), 1e-9)
    box = (row for row in rows[start:end] if abs((_point(row)[1] - point[1] + 180) % 360 - 180) <= sideways)
    return ((away, row) for row in box if (away := kilometres_between(point, _point(row))) <= kilometres)


def kilometres_between(one: Point, other: Point) -> float:
    north, other_north, east = map(math.radians, (one[0], other[0], one[1] - other[1]))
    cosine = math.sin(north) * math.sin(other_north)
    cosine += math.cos(north) * math.cos(other_north) * math.cos(east)
    return math.degrees(math.acos(max(-1.0, min(cosine, 1.0)))) * KM_A_DEGREE


@cache
def regions(country: str) -> dict[str, str]:
    """A country's states and provinces, by their ISO 3166-2 codes."""
    return dict(each.split("=") for each in _countries().get(country, [""])[1:])


def states_called(text: str, countries: Iterable[str]) -> Iterator[str]:
    """By name or code. Each is given as a canonical name."""
    code, slug = text.upper().replace(".", ""), slugify(text)
    for country in filter(None, map(country_with_code, countries)):
        for key, name in regions(country.code).items():
            if key == code or slugify(name) == slug:
                yield f"{name},{country.name}"


def rival_state(text: str, country: str, homes: Sequence[str]) -> str | None:
    """The state at home that a text may stand for, rather than for `country` or a part of it.

    `homes` has the surest first.
    """
    surer = takewhile(lambda home: home != country, homes)
    return next(states_called(text, (home for home in surer if country not in territories_of(home))), None)


def postal_code_sizes(country: str) -> set[int]:
    """How many digits its postal codes have, as people and Google write them. Empty if they have letters."""
    return set(map(int, _countries().get(country, [""])[0].split()))


@cache
def _point(row: bytes) -> Point:
    latitude, longitude, _ = row.split(b"\t", 2)
    return float(latitude), float(longitude)


def _town(row: bytes) -> Town:
    _, _, thousands, country, region, name, _ = row.decode("utf-8").split("\t")
    return Town(name, region, country, _point(row), int(thousands))


@cache
def _town_rows() -> list[bytes]:
    return _table("towns").split(b"\n")


@cache
def _countries() -> dict[str, list[str]]:
    return {row[:2]: row[3:].split("\t") for row in _table("countries").decode("utf-8").split("\n")}


@cache
def _table(name: str) -> bytes:
    return gzip.decompress((files("mads_core.google") / "data" / f"{name}.tsv.gz").read_bytes())
