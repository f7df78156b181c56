"""Which of the business's facts hold in a market. What names only another market's place does not."""

import re
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import TypeVar
from urllib.parse import urlsplit

from anyascii import anyascii

from mads_core.google.keywords import as_keyword
from mads_core.google.places import country_with_code, country_with_name
from mads_core.input.model import CatalogItem, Input, Page, PlaceName, Sale
from mads_core.input.towns import is_near
from mads_core.support.sentences import sentences
from mads_core.support.text import normalize

Fact = TypeVar("Fact")

_LONG_FORMS = {"st": "Saint", "ste": "Sainte", "ft": "Fort", "mt": "Mount"}
_SHORT_FORM = re.compile(rf"\b({'|'.join(_LONG_FORMS)})\b\.?", re.IGNORECASE)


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
    yield from (*business.names, *sentences(business.description))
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


def _spellings(market: Input, markets: Sequence[Input]) -> tuple[str, ...]:
    """Of its places. Its name is one if it is an office's, or in capitals, as `UK` is."""
    places, name = market.market.places if market.market else (), market.market_name
    countries = filter(None, (country_with_name(each.name) for each in places))
    is_office = (
        towns_of(market) and [it.business.locations for it in markets].count(market.business.locations) < 2
    )
    called = [name] if name[1:] and (is_office or name.isupper()) else []
    return (*(each.name for each in places), *(each.code for each in countries), *called)


def _spelled_out(text: str) -> str:
    return _SHORT_FORM.sub(lambda found: _LONG_FORMS[found[1].lower()], anyascii(text))


@cache
def _finder(names: tuple[str, ...], flags: int) -> re.Pattern[str]:
    def pattern(name: str) -> str:
        rest = r"[\s-]*".join(map(re.escape, re.split(r"[\s-]+", name[1:])))
        return re.escape(name) if name.isupper() else f"{re.escape(name[0])}(?i:{rest})"

    patterns = map(pattern, filter(None, map(_spelled_out, names)))
    return re.compile(rf"(?<!\w)(?:{'|'.join(patterns) or '(?!)'})(?!\w)", flags)


def _names(text: str, names: tuple[str, ...], flags: int = 0) -> bool:
    """However a place is spelled, as `ST. PAUL` is Saint Paul. With a small first letter it may be a word."""
    return bool(_finder(names, flags).search(_spelled_out(text)))


def _path_words(url: str) -> str:
    return re.sub(r"[\W_]+", " ", urlsplit(url).path).title()


class MarketFacts:
    """One `market` among the `markets`. `withheld` gathers the words of the `whole` that it does not get."""

    def __init__(self, market: Input, whole: Input, markets: Sequence[Input]) -> None:
        self.market, self._whole, self._own = market, whole, _spellings(market, markets)
        # What holds for its state or its country holds for it.
        regions = (each.region for each in (market.market.places if market.market else ()))
        countries = filter(
            None, (country_with_code(each.country or "") for each in market.business.locations)
        )
        around = " / ".join(
            (*self._own, *regions, *(it for each in countries for it in (each.name, each.code)))
        )
        # What tells each market from this one, and this one from it. Two offices may share their town.
        self._differences = [
            (
                tuple(each for each in theirs if self._own and not naming((each,)).search(around)),
                tuple(each for each in self._own if each not in theirs),
            )
            for theirs in (_spellings(each, markets) for each in markets)
        ]
        self._others = tuple(sorted({name for theirs, _ in self._differences for name in theirs}))
        towns = {place.name for each in markets for place in towns_of(each)} if towns_of(market) else ()
        self._towns = tuple(each for each in self._others if each in towns)
        self.withheld: list[str] = []

    def is_foreign(self, text: str, flags: int = 0) -> bool:
        text = self._without_name(text)
        return _names(text, self._others, flags) and any(
            _names(text, theirs, flags) and not _names(text, own, flags) for theirs, own in self._differences
        )

    def _without_name(self, text: str) -> str:
        """`Austin Plumbing` is called so in Dallas too."""
        return naming((self._whole.business.name,), re.IGNORECASE).sub("", text)

    def input(self) -> Input:
        """It also rules out the names of the other towns."""
        market, base, business = self.market, self._whole.business, self.market.business
        if not (self._others and market.market):
            return market
        business = replace(
            business,
            description=self._description(),
            highlights=self._kept(business.highlights, base.highlights, self.is_foreign),
            offers=self._kept(
                business.offers, base.offers, lambda each: self.is_foreign(each, re.IGNORECASE)
            ),
            pages=self._kept(business.pages, base.pages, self._is_foreign_page, lambda each: each.url),
        )
        inherited = {_words_of(each) for each in self._whole.sales}
        sales = self._kept(
            market.sales,
            [each for each in market.sales if _words_of(each) in inherited],
            self._is_foreign_sale,
            _words_of,
        )
        return ruling_out(
            replace(market, business=business, sales=sales, catalog=self._catalog()), self._towns
        )

    def _kept(
        self,
        facts: Iterable[Fact],
        inherited: Container[Fact],
        is_foreign: Callable[[Fact], bool],
        label: Callable[[Fact], str] = str,
    ) -> tuple[Fact, ...]:
        kept = []
        for fact in facts:
            if fact in inherited and is_foreign(fact):
                self.withheld.append(label(fact))
            else:
                kept.append(fact)
        return tuple(kept)

    def _is_foreign_page(self, page: Page) -> bool:
        """A page's address may name its town, as /leeds/repairs does."""
        return self.is_foreign(f"{page.name} / {_path_words(page.url)}")

    def _is_foreign_sale(self, sale: Sale) -> bool:
        url = sale.promotion.url
        return self._is_foreign_page(Page(_words_of(sale), "" if url == self.market.business.url else url))

    def _catalog(self) -> tuple[CatalogItem, ...]:
        """An item is another town's only if its page lies in that town's folder. Its name may be a style."""
        catalog = self.market.catalog
        if not self._towns or catalog is not self._whole.catalog:
            return catalog
        towns, items = _finder(self._towns, re.IGNORECASE), []
        for item in catalog:
            if any(map(towns.fullmatch, item.url.rstrip("/").split("/")[3:-1])):
                self.withheld.append(item.url)
            elif _names(item.notes, self._towns) and not _names(item.name, self._towns):
                said = sentences(item.notes)
                items.append(replace(item, notes=" ".join(self._kept(said, said, self.is_foreign))))
            else:
                items.append(item)
        return tuple(items)

    def _description(self) -> str:
        """What follows a place is about it too, up to the next one or the end of the line."""
        text = self.market.business.description
        if text != self._whole.business.description:
            return text
        said, kept, is_away = sentences(text), list[str](), False
        for sentence in said:
            if f"\n{sentence[:30]}" in text or _names(
                self._without_name(sentence), (*self._own, *self._others)
            ):
                is_away = self.is_foreign(sentence)
            (self.withheld if is_away else kept).append(sentence)
        return text if kept == said else "\n".join(kept)


def _words_of(sale: Sale) -> str:
    return " ".join(filter(None, (sale.promotion.label, sale.headline, sale.description)))
