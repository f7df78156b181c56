"""One market's drafts as another's: the same words, with the places' names swapped."""

import re
from dataclasses import fields, is_dataclass, replace
from enum import Enum
from itertools import zip_longest
from typing import Any, TypeVar

from mads_core.input import Input
from mads_core.input.market_facts import naming, statements
from mads_core.input.model import PlaceName

Value = TypeVar("Value")

# These tell things apart, and no searcher reads them.
_NOT_WORDS = frozenset(
    {
        "id",
        "url",
        "final_url",
        "entity_ids",
        "items",
        "pattern",
        "reference",
        "names",
        "market",
        "file",
        "shelves",
        "awaited",
    }
)


def _own_places(one: Input, other: Input) -> list[PlaceName]:
    mine, theirs = (each.market.places if each.market else () for each in (one, other))
    return [each for each in mine if each not in theirs]


def _spellings(place: PlaceName) -> tuple[str, ...]:
    name, code = place.name, place.code
    wider = (f"{name}{joint}{each}" if each else "" for each in (place.region, code) for joint in (", ", " "))
    return name, place.region, *wider


class PlaceSwap:
    """Call it on a text, or on anything that holds texts. One that names the new place already is left."""

    def __init__(self, old: Input, new: Input) -> None:
        was, now = _own_places(old, new), _own_places(new, old)
        pairs = [
            (one, other or later.name)
            for earlier, later in zip(was, now, strict=False)
            for one, other in zip(_spellings(earlier), _spellings(later), strict=True)
            if one and one != other
        ]
        # A town may be called as its region is.
        pairs.reverse()
        self._swaps = {one.lower(): other for one, other in pairs}
        # As in a display path.
        self._swaps |= {
            one.lower().replace(" ", "-"): other.replace(" ", "-") for one, other in pairs if " " in one
        }
        self._old = naming(tuple(self._swaps), re.IGNORECASE)
        # In small letters, a code may be a word.
        self._codes = {
            one.code: other.code or other.name
            for one, other in zip(was, now, strict=False)
            if one.code not in ("", other.code)
        }
        self._new = naming(tuple(each.name for each in now), re.IGNORECASE)
        self.is_whole = len(was) <= len(now)

    def __call__(self, value: Value) -> Value:
        swapped: Value = self._swapped(value) if self._swaps else value
        return swapped

    def _swapped(self, value: Any, name: str = "") -> Any:
        if isinstance(value, Enum):
            return value
        if isinstance(value, str):
            text = self._text(value)
            return text.replace(" ", "-") if name.startswith("path") else text
        if isinstance(value, dict):
            return {key: self._swapped(each) for key, each in value.items()}
        if name == "negatives":
            # What kept the two markets apart would now block the new one's own searches.
            value = tuple(each for each in value if not self._new.search(each.text))
        if isinstance(value, tuple):
            items = map(self._swapped, value)
            return value._make(items) if hasattr(value, "_make") else tuple(items)
        if is_dataclass(value) and not isinstance(value, type):
            names = (each.name for each in fields(value) if each.name not in _NOT_WORDS)
            return replace(value, **{name: self._swapped(getattr(value, name), name) for name in names})
        return value

    def _text(self, text: str) -> str:
        def swap(found: re.Match[str]) -> str:
            new = self._swaps.get(found[0].lower(), found[0])
            return new.lower() if found[0].islower() else new

        if self._new.search(text):
            return text
        return naming(tuple(self._codes)).sub(lambda found: self._codes[found[0]], self._old.sub(swap, text))


def differ_only_in_place(lead: Input, twin: Input) -> bool:
    """Whether all that is true in one is true in the other, once the places are swapped."""
    one, other = lead.business, twin.business
    if (one.language, bool(one.phone), lead.catalog) != (other.language, bool(other.phone), twin.catalog):
        return False
    # A country's name takes an article or a preposition of its own, and has many forms.
    if {each.country for each in one.locations} != {each.country for each in other.locations}:
        return False
    there, back = PlaceSwap(lead, twin), PlaceSwap(twin, lead)
    pairs = zip_longest(statements(lead), statements(twin), fillvalue="")
    # Both ways, since what both say of just one of the places is not true of the other.
    return there.is_whole and all(there(said) == wanted and back(wanted) == said for said, wanted in pairs)
