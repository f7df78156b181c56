"""The few catalog items that a text seems to speak of. An auditor cannot be shown the whole catalog."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache, cached_property

from mads_core.google.keywords import folded_words
from mads_core.rules.claims.facts import BUSINESS, Facts, Scope

_MOST_PICKED = 3
_MOST_COMPARED = 30
_MOST_NAMED = 40
_STEM = 5


def _stems(texts: Iterable[str]) -> frozenset[str]:
    return frozenset(word.removesuffix("s")[:_STEM] for word in folded_words(" ".join(texts)))


class ItemLookup:
    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._index = cache(self._items_by_stem)

    def is_on_sale(self, key: str) -> bool:
        return key not in self._gone

    @cached_property
    def overview(self) -> tuple[str, ...]:
        """The largest categories, and a small catalog's items. Matching words would miss a translation."""
        catalog = self._facts.advertiser.catalog
        categories = Counter(item.category for item in catalog if item.category).most_common(_MOST_NAMED)
        names = (item.name for item in catalog if len(catalog) <= _MOST_NAMED)
        return (*(name for name, _ in categories), *names)

    def items_in(self, text: str, scope: Scope) -> tuple[str, ...]:
        """Those with the words that the business's facts lack. One about no item may only name them."""
        wanted, picked = _stems([text]) - self._of_business, list[str]()
        index = self._index(scope) if wanted else {}
        while len(picked) < _MOST_PICKED and (
            lists := [index[each] for each in sorted(wanted) if each in index]
        ):
            # The rarest word says the most.
            rarest = min(lists, key=len)
            key, stems = max(rarest, key=lambda item: len(item[1] & wanted))
            picked.append(key)
            wanted -= stems
        return tuple(picked)

    def _items_by_stem(self, scope: Scope) -> dict[str, list[tuple[str, frozenset[str]]]]:
        index = defaultdict[str, list[tuple[str, frozenset[str]]]](list)
        items = self._facts.advertiser.items
        for key in (each for each in scope or items if each in items and self.is_on_sale(each)):
            source = self._facts.item(key)
            stems = _stems(source.names if scope == BUSINESS else (*source.names, *source.statements))
            for stem in stems:
                if len(index[stem]) < _MOST_COMPARED:
                    index[stem].append((key, stems))
        return index

    @cached_property
    def _of_business(self) -> frozenset[str]:
        return _stems((*self._facts.business.names, *self._facts.business.statements))

    @cached_property
    def _gone(self) -> set[str]:
        return {item.id for item in self._facts.advertiser.gone}
