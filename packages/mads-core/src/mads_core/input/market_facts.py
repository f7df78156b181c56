"""Which of the business's facts hold in a market. What names only another market's town does not."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import TypeVar

from mads_core.google.keywords import as_keyword
from mads_core.input.model import Input, PlaceName, Sale
from mads_core.input.towns import is_near
from mads_core.support.sentences import sentences
from mads_core.support.text import normalize

Fact = TypeVar("Fact")


def towns_of(market: Input) -> tuple[PlaceName, ...]:
    """None for a market that reaches further than towns."""
    is_local = all(map(is_near, market.business.locations))
    return market.market.places if market.market and is_local else ()


@cache
def naming(names: tuple[str, ...], flags: int = 0) -> re.Pattern[str]:
    """Finds any of these names as whole words. Of no names, it finds nothing."""
    longest_first = sorted(filter(None, names), key=len, reverse=True)
    return re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, longest_first)) or '(?!)'})(?!\w)", flags)


def statements(advertiser: Input) -> Iterator[str]:
    """All that ads may draw on."""
    business = advertiser.business
    yield from (line.text for line in advertiser.pinned)
    yield from (each.promotion.label for each in advertiser.sales if each.is_running)
    yield from (business.name, *business.brand_terms, *sentences(business.description))
    yield from (*business.highlights, *business.offers, *(page.name for page in business.pages))
    yield from (text for item in advertiser.catalog for text in (item.name, item.category, item.notes))


def ruling_out(advertiser: Input, towns: Iterable[str]) -> Input:
    """No text or search may name these, unless one is part of the business's name or of what it sells."""
    market, business, own = (
        advertiser.market,
        advertiser.business,
        naming(tuple(each.name for each in towns_of(advertiser))),
    )
    wording = normalize("\n".join(each for each in statements(advertiser) if not own.search(each)))
    new = tuple(
        each
        for each in towns
        if market
        and each not in market.elsewhere
        and not re.search(rf"(?<!\w){re.escape(normalize(each))}", wording)
    )
    return replace(
        advertiser,
        market=market and replace(market, elsewhere=(*market.elsewhere, *new)),
        business=replace(
            business, avoid=(*business.avoid, *new), negatives=(*business.negatives, *map(as_keyword, new))
        ),
    )


class Apart:
    """One `market` among these `towns`. `withheld` gathers the words of the `whole` that it does not get."""

    def __init__(self, market: Input, whole: Input, towns: Iterable[str]) -> None:
        self._market, self._whole = market, whole
        self._own = tuple(each.name for each in towns_of(market))
        others = (each for each in sorted(towns) if not naming((each,)).search(" / ".join(self._own)))
        self._others = tuple(others) if self._own else ()
        self.withheld: list[str] = []

    def is_foreign(self, text: str, flags: int = 0) -> bool:
        return bool(naming(self._others, flags).search(text) and not naming(self._own, flags).search(text))

    def input(self) -> Input:
        """It also rules out the names of the other towns."""
        market, base, business = self._market, self._whole.business, self._market.business
        if not (self._others and market.market):
            return market
        business = replace(
            business,
            description=self._description(),
            highlights=self._kept({each: each for each in business.highlights}, base.highlights),
            offers=self._kept({each: each for each in business.offers}, base.offers, re.IGNORECASE),
            pages=self._kept(
                {each.name: each for each in business.pages}, [each.name for each in base.pages]
            ),
        )
        sales = self._kept(
            {_words_of(each): each for each in market.sales}, [*map(_words_of, self._whole.sales)]
        )
        return ruling_out(replace(market, business=business, sales=sales), self._others)

    def _kept(self, facts: dict[str, Fact], inherited: Sequence[str], flags: int = 0) -> tuple[Fact, ...]:
        """Of facts by their words."""
        foreign = [text for text in facts if text in inherited and self.is_foreign(text, flags)]
        self.withheld += foreign
        return tuple(fact for text, fact in facts.items() if text not in foreign)

    def _description(self) -> str:
        """What follows a town is about it too, up to the next town or the end of the line."""
        text = self._market.business.description
        if text != self._whole.business.description:
            return text
        said, kept, is_away = sentences(text), list[str](), False
        for sentence in said:
            if f"\n{sentence[:30]}" in text or naming((*self._own, *self._others)).search(sentence):
                is_away = self.is_foreign(sentence)
            (self.withheld if is_away else kept).append(sentence)
        return text if kept == said else "\n".join(kept)


def _words_of(sale: Sale) -> str:
    return " ".join(filter(None, (sale.promotion.label, sale.headline, sale.description)))
