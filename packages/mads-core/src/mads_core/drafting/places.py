"""One market's drafts as another's: the same words, with the places' names swapped."""

import re
from dataclasses import fields, is_dataclass, replace
from enum import Enum
from typing import Any, TypeVar

from mads_core.input import Input
from mads_core.input.markets import naming, statements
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
    return name, place.region, f"{name}, {code}" if code else "", f"{name} {code}" if code else ""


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
        self._swaps = {one.lower(): other for one, other in pairs}
        # As in a display path.
        self._swaps |= {
            one.lower().replace(" ", "-"): other.replace(" ", "-") for one, other in pairs if " " in one
        }
        self._old = naming(tuple(self._swaps), re.IGNORECASE)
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

        return text if not self._old.search(text) or self._new.search(text) else self._old.sub(swap, text)


def differ_only_in_place(lead: Input, twin: Input) -> bool:
    """Whether all that is true in one is true in the other, once the places are swapped."""
    one, other = lead.business, twin.business
    if (one.language, bool(one.phone), lead.catalog) != (other.language, bool(other.phone), twin.catalog):
        return False
    there, back = PlaceSwap(lead, twin), PlaceSwap(twin, lead)
    said, wanted = tuple(statements(lead)), tuple(statements(twin))
    # Both ways, since what both say of just one of the places is not true of the other.
    return there.is_whole and there(said) == wanted and back(wanted) == said
