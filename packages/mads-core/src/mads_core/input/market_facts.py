"""Which of the business's facts hold in a market. What names only another market's place does not."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import TypeVar
from urllib.parse import urlsplit

from mads_core.google.keywords import as_keyword
from mads_core.google.places import country_with_code, country_with_name
from mads_core.input.model import Input, Page, PlaceName, Sale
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


def _spellings(market: Input) -> list[str]:
    """Of its places. A market's name in capitals is how the advertiser shortens one, as in `UK`."""
    places = market.market.places if market.market else ()
    countries = filter(None, (country_with_name(each.name) for each in places))
    short = [market.market_name] if market.market_name.isupper() else []
    return [*(each.name for each in places), *(each.code for each in countries), *short]


class Apart:
    """One `market` among the `markets`. `withheld` gathers the words of the `whole` that it does not get."""

    def __init__(self, market: Input, whole: Input, markets: Sequence[Input]) -> None:
        self.market, self._whole, self._own = market, whole, tuple(_spellings(market))
        # What holds for its state or its country holds for it.
        regions = (each.region for each in (market.market.places if market.market else ()))
        countries = filter(
            None, (country_with_code(each.country or "") for each in market.business.locations)
        )
        around = " / ".join(
            (*self._own, *regions, *(it for each in countries for it in (each.name, each.code)))
        )
        names = {name for each in markets for name in _spellings(each)}
        self._others = tuple(
            sorted(each for each in names if self._own and not naming((each,)).search(around))
        )
        towns = {place.name for each in markets for place in towns_of(each)} if towns_of(market) else ()
        self._towns = [each for each in self._others if each in towns]
        self.withheld: list[str] = []

    def is_foreign(self, text: str, flags: int = 0) -> bool:
        return bool(naming(self._others, flags).search(text) and not naming(self._own, flags).search(text))

    def input(self) -> Input:
        """It also rules out the names of the other towns."""
        market, base, business = self.market, self._whole.business, self.market.business
        if not (self._others and market.market):
            return market
        business = replace(
            business,
            description=self._description(),
            highlights=self._kept({each: each for each in business.highlights}, base.highlights),
            offers=self._kept({each: each for each in business.offers}, base.offers, re.IGNORECASE),
            pages=self._pages(),
        )
        sales = self._kept(
            {_words_of(each): each for each in market.sales}, [*map(_words_of, self._whole.sales)]
        )
        return ruling_out(replace(market, business=business, sales=sales), self._towns)

    def _kept(self, facts: dict[str, Fact], inherited: Sequence[str], flags: int = 0) -> tuple[Fact, ...]:
        """Of facts by their words."""
        foreign = [text for text in facts if text in inherited and self.is_foreign(text, flags)]
        self.withheld += foreign
        return tuple(fact for text, fact in facts.items() if text not in foreign)

    def _pages(self) -> tuple[Page, ...]:
        """A page's address may name its town, as /leeds/repairs does."""

        def is_foreign(page: Page) -> bool:
            path = re.sub(r"[\W_]+", " ", urlsplit(page.url).path).title()
            return page in self._whole.business.pages and self.is_foreign(f"{page.name} / {path}")

        self.withheld += (each.url for each in self.market.business.pages if is_foreign(each))
        return tuple(each for each in self.market.business.pages if not is_foreign(each))

    def _description(self) -> str:
        """What follows a place is about it too, up to the next one or the end of the line."""
        text = self.market.business.description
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
