"""The nouns of everyday goods, which tell `Oak Stool` from `Purple Reign`. They are in `goods.toml`."""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from mads_core.support.text import base_language, fold

# A shorter noun ends too many other words.
_SHORTEST_PART = 4
_WORD = re.compile(r"\w+(?:-\w+)*")


class Good(NamedTuple):
    """`noun` is the form that people type. Goods of one `family` may share a shelf."""

    noun: str
    family: str


@dataclass(frozen=True, eq=False)
class Goods:
    """`plurals` pair a singular's ending with its plural's. With `compounds`, a word is its last part."""

    by_noun: Mapping[str, Good]
    things: frozenset[str] = frozenset()
    plurals: Sequence[tuple[str, str]] = ()
    compounds: bool = False

    def named_by(self, word: str) -> Good | None:
        return next(filter(None, map(self.by_noun.get, self._nouns(word))), None)

    def is_a_thing(self, word: str) -> bool:
        """Whether it names goods once another word says which."""
        return not self.things.isdisjoint(self._nouns(word))

    def is_listed(self, word: str) -> bool:
        """Whether it is a noun for goods, be it one with other meanings too."""
        return bool(self.named_by(word)) or self.is_a_thing(word)

    def _nouns(self, word: str) -> Iterator[str]:
        word = fold(word)
        starts = range(1, len(word) - _SHORTEST_PART + 1) if self.compounds else ()
        for part in (word, word.rpartition("-")[2], *(word[start:] for start in starts)):
            yield from self.forms(part)

    def within(self, text: str) -> list[Good]:
        return list(filter(None, map(self.named_by, _WORD.findall(text))))

    def forms(self, word: str) -> Iterator[str]:
        """A folded word, what may be its singular and, unless words compound, its plural."""
        yield word
        for one, many in self.plurals:
            for old, new in ((many, one), (one, many))[: 1 if self.compounds else 2]:
                if word.endswith(old):
                    yield word.removesuffix(old) + new


@cache
def goods_of(tag: str) -> Goods:
    tables = tomllib.loads((files("mads_core.drafting") / "goods.toml").read_text(encoding="utf-8"))
    table = tables.get(base_language(tag), {})
    plurals = [each.rpartition(":")[::2] for each in fold(table.pop("plurals", "")).split()]
    compounds, things = table.pop("compounds", False), frozenset(fold(table.pop("things", "")).split())
    by_noun = {fold(noun): Good(noun, family) for family, nouns in table.items() for noun in nouns.split()}
    return Goods(by_noun, things, plurals, compounds)
