"""Which items of a long list a page shows: its first, the filter's matches, and those that links led to."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from urllib.parse import unquote

from mads_core.drafting.drafts import PlannedGroup
from mads_core.google.account import Account, Campaign, Keyword
from mads_core.google.entity import Entity
from mads_core.google.walk import walk
from mads_core.report.fields import fields_of, values_of
from mads_core.report.lines import SharedLines
from mads_core.report.wording import as_typed
from mads_core.support.text import fold

# An item with just the name that was asked for comes first, and then those whose names hold it.
NAMED, IN_NAME, ELSEWHERE = range(3)


class Window(NamedTuple):
    """`next` is how many to show after a click for more."""

    name: str
    items: list[Any]
    matches: int
    next: int


@dataclass(frozen=True, slots=True)
class Position:
    """Where a tab is. `shown` is by list, and `wanted` holds anchors."""

    page: str = "account"
    query: str = ""
    shown: dict[str, int] = field(default_factory=dict)
    wanted: tuple[str, ...] = ()


class Texts:
    """The name and the words of each item, as the filter compares them. An item is read once."""

    def __init__(self) -> None:
        self._known: dict[int, tuple[object, str, str]] = {}

    def of(self, item: object) -> tuple[str, str]:
        if (known := self._known.get(id(item))) is None:
            name = "" if isinstance(item, Campaign) else getattr(item, "name", "")
            known = self._known[id(item)] = item, fold(name), fold(" ".join(_words(item)))
        return known[1:]


def _words(item: object) -> list[str]:
    match item:
        case Campaign() | Account():
            # Its card holds what is for all of its groups.
            return [word for each in (*item.assets, *getattr(item, "negatives", ())) for word in _words(each)]
        case Keyword():
            return [as_typed(item)]
        case Entity() | PlannedGroup():
            own = [str(value) for name in fields_of(item) for value in values_of(item, name)]
            inside = walk(item) if isinstance(item, Entity) else ()
            return own + [word for node in inside for word in _words(node.entity)]
        case SharedLines():
            return [line for lines in item.lines.values() for line in lines]
        case tuple():
            return list(item)
    return []


class Windows:
    def __init__(self, position: Position, texts: Texts) -> None:
        self._position, self._texts = position, texts
        self.words = fold(position.query).split()
        self._wanted = {unquote(each) for anchor in position.wanted for each in anchor.split("/")[1:]}

    def ranked(self, items: Sequence[Any], context: str) -> list[tuple[int, Any]]:
        """The matches, the best first. Words that the `context` holds are asked of no item."""
        words = [word for word in self.words if word not in fold(context)]
        found, asked = [], " ".join(words)
        for item in items:
            name, text = self._texts.of(item)
            if all(map(text.__contains__, words)):
                is_named = words and all(map(name.__contains__, words))
                found.append((ELSEWHERE if not is_named else NAMED if name == asked else IN_NAME, item))
        return sorted(found, key=lambda each: each[0])

    def matching(self, items: Sequence[Any], context: str) -> Sequence[Any]:
        return [item for _, item in self.ranked(items, context)] if self.words else items

    def window(self, name: str, items: Sequence[Any], size: int) -> Window:
        count = max(size, self._position.shown.get(name, 0))
        later = items[count:] if self._wanted else ()
        wanted = (
            each for each in later if getattr(getattr(each, "campaign", each), "id", "") in self._wanted
        )
        return Window(name, [*items[:count], *wanted], len(items), count + max(size, 20))
