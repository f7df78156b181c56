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
    plurals: Sequence[tuple[str, str]] = ()
    compounds: bool = False

    def named_by(self, word: str) -> Good | None:
        word = fold(word)
        starts = range(1, len(word) - _SHORTEST_PART + 1) if self.compounds else ()
        parts = (word, word.rpartition("-")[2], *(word[start:] for start in starts))
        found = (self.by_noun.get(form) for part in parts for form in self.forms(part))
        return next(filter(None, found), None)

    def within(self, text: str) -> list[Good]:
        return list(filter(None, map(self.named_by, _WORD.findall(text))))

    def forms(self, word: str) -> Iterator[str]:
        """A folded word, and what may be its singular or its plural."""
        yield word
        for one, many in self.plurals:
            for old, new in ((many, one), (one, many)):
                if word.endswith(old):
                    yield word.removesuffix(old) + new


@cache
def goods_of(tag: str) -> Goods:
    tables = tomllib.loads((files("mads_core.drafting") / "goods.toml").read_text(encoding="utf-8"))
    table = tables.get(base_language(tag), {})
    plurals = [each.rpartition(":")[::2] for each in fold(table.pop("plurals", "")).split()]
    compounds = table.pop("compounds", False)
    by_noun = {fold(noun): Good(noun, family) for family, nouns in table.items() for noun in nouns.split()}
    return Goods(by_noun, plurals, compounds)
