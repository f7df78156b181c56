"""The advertiser's facts, and which of them stands behind a claim."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from mads_core.input.model import CatalogItem, Input
from mads_core.rules.claims.mention import Meaning, Mention, plain
from mads_core.rules.claims.numbers import NumberReader
from mads_core.rules.claims.offers import OfferReader
from mads_core.text import as_shown, tidy

# The ids of the catalog items that a text may draw on, besides the business. None is all of them.
Scope = tuple[str, ...] | None
BUSINESS: Scope = ()
EVERYTHING: Scope = None

_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\b[Nn][or]\.)(?<!\bRs\.)\s+|(?<=。)|\n\s*(?:\n|[-*•] )")


@dataclass(frozen=True, slots=True)
class Claim:
    """`claim` is the part of `text` that needs a fact. A text of the brand kit has no campaign."""

    text: str
    claim: str
    fact: str
    campaign: str = ""
    group: str = ""


class Facts:
    """Reads a fact only when a claim calls for it, and a text or an item only once."""

    def __init__(self, advertiser: Input) -> None:
        self._advertiser = advertiser
        self._language = advertiser.business.language.partition("-")[0]
        self._claims: dict[str, tuple[Mention, ...]] = {}
        self._items: dict[str, dict[Meaning, str]] = {}
        self._in_catalog: dict[Meaning, str] = {}
        self._numbers = NumberReader(self._language, advertiser.budget.currency)
        self._offers = OfferReader(self._language)

    def unsupported(self, text: str, scope: Scope) -> list[str]:
        if self._claims.get(text) == ():
            return []
        return [claim for claim, fact in self.behind(text, scope) if not fact]

    def behind(self, text: str, scope: Scope) -> list[tuple[str, str]]:
        """Each claim of the text with the sentence that states it, which is empty if none does."""
        claims = self._claims.get(text)
        if claims is None:
            claims = self._claims[text] = self._read_claims(text)
        return [(claim.words, self._fact(claim.meaning, scope)) for claim in claims]

    def source(self, scope: Scope) -> str:
        """The facts in a scope, named for a message."""
        if scope == BUSINESS or not self._advertiser.catalog:
            return "the business profile"
        return f"the business profile or {'the catalog' if scope is None else 'an item of this group'}"

    def _read_claims(self, text: str) -> tuple[Mention, ...]:
        shown = as_shown(text)
        folded = plain(shown)
        offers, rest = self._offers.claimed(folded)
        found = {mention.meaning: mention for mention in (*self._numbers.claimed(rest), *offers)}
        if not found:
            return ()
        # Folding seldom changes the length, and then the claim can be quoted as it was written.
        written = tidy(shown) if len(tidy(shown)) == len(folded) else folded
        return tuple(mention.quoting(written) for mention in found.values())

    def _fact(self, meaning: Meaning, scope: Scope) -> str:
        for item_id in scope or ():
            item = self._advertiser.items.get(item_id)
            if item and meaning in (stated := self._stated_by(item)):
                return stated[meaning]
        if meaning in self._business or scope is not None:
            return self._business.get(meaning, "")
        if meaning not in self._in_catalog:
            self._in_catalog[meaning] = self._search_catalog(meaning)
        return self._in_catalog[meaning]

    def _search_catalog(self, meaning: Meaning) -> str:
        hint = self._numbers.hint(meaning) or self._offers.hint(meaning)
        for item, text in zip(self._advertiser.catalog, self._folded_catalog, strict=True):
            if hint.search(text) and meaning in (stated := self._stated_by(item)):
                return stated[meaning]
        return ""

    @cached_property
    def _folded_catalog(self) -> list[str]:
        return [plain(" | ".join(_item_facts(item))) for item in self._advertiser.catalog]

    @cached_property
    def _business(self) -> dict[Meaning, str]:
        business, focus = self._advertiser.business, self._advertiser.focus
        pages = (page.name for page in business.pages)
        return self._stated(
            (business.description, business.name, business.goal, *pages, focus.name if focus else "")
        )

    def _stated_by(self, item: CatalogItem) -> dict[Meaning, str]:
        if item.id not in self._items:
            self._items[item.id] = {
                meaning: fact if item.name in fact else f"{item.name}: {fact}"
                for meaning, fact in self._stated(_item_facts(item)).items()
            }
        return self._items[item.id]

    def _stated(self, texts: Iterable[str]) -> dict[Meaning, str]:
        stated: dict[Meaning, str] = {}
        for text in filter(None, texts):
            for sentence in _SENTENCE_END.split(text):
                for meaning in self._meanings(plain(sentence.replace("\n", " "))):
                    stated.setdefault(meaning, tidy(sentence))
        return stated

    def _meanings(self, sentence: str) -> Iterator[Meaning]:
        yield from self._numbers.stated(sentence)
        yield from self._offers.stated(sentence)


def _item_facts(item: CatalogItem) -> tuple[str, ...]:
    return (item.name, *item.aliases, item.category, item.notes, item.price)
