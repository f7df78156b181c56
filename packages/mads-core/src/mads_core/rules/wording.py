"""The words that this advertiser must not, or had better not, use."""

import re
from collections.abc import Iterator
from functools import cached_property

from mads_core.drafting.short_names import acronyms_of
from mads_core.google.keywords import UNSPACED_SCRIPT, Phrases, folded_words
from mads_core.input.model import Input
from mads_core.issues import Issue, error, warning
from mads_core.support.text import base_language, fold, quoted

_LONG_WORD = re.compile(r"(?<![^\W_])[^\W\d_a-z]{4,}(?![^\W_])")
_FOUR_CAPITALS = re.compile("[A-Z][A-Z]{3}")
# Words that join two halves: those that cannot start a headline, and those that cannot end one.
_JOINING = {
    "en": ("or|and|but", "or|and|but|the|your|our"),
    "pt": ("ou|e|mas", "ou|mas|de|com|para|em"),
    "es": ("o|y|pero", "pero|de|con|para|en"),
    "fr": ("ou|et|mais", "ou|et|de|avec|pour"),
    "de": ("oder|und|aber", "oder|und|aber|für"),
    "it": ("o|e|ma|oppure", "oppure|di|con|per"),
}


def words_in_capitals(text: str) -> list[str]:
    if text.isascii() and not _FOUR_CAPITALS.search(text):
        return []
    return [word for word in _LONG_WORD.findall(text) if word.isupper() and sum(map(str.isupper, word)) > 3]


class Wording:
    """The catalog is indexed only once a text needs it."""

    def __init__(self, advertiser: Input) -> None:
        self._business = business = advertiser.business
        self._catalog = advertiser.catalog
        self._elsewhere = advertiser.market.elsewhere if advertiser.market else ()
        self._avoided = [(term, _starting_a_word(term)) for term in business.avoid if fold(term)]
        self._any_avoided = re.compile("|".join(pattern.pattern for _, pattern in self._avoided))
        self._brand_words = {word for name in business.names for word in folded_words(name)}
        self._brand_words |= {word for each in advertiser.sales for word in folded_words(each.promotion.code)}
        first, last = _JOINING.get(base_language(business.language), ("&", "&"))
        self._dangling = re.compile(rf"^(?:{first}|&)(?= )|(?<= )(?:{last}|&)$", re.IGNORECASE)

    def issues(self, text: str, *, is_headline: bool) -> Iterator[Issue]:
        if self._avoided and self._any_avoided.search(folded := fold(text)):
            terms = ", ".join(quoted(term) for term, pattern in self._avoided if pattern.search(folded))
            is_a_town = any(quoted(town) in terms for town in self._elsewhere)
            why = "which is in another market" if is_a_town else "which the advertiser avoids"
            yield error("E05", "", f"{quoted(text)} uses {terms}, {why}: reword it")
        if self._rivals and (names := self._rivals.within(folded_words(text))):
            name = quoted(max(names, key=len))
            message = f"{quoted(text)} names {name}, someone else's trademark: Google may limit the ad"
            yield warning("W01", "", message)
        if is_headline and (found := self._dangling.search(text)):
            message = f'{quoted(text)} leans on "{found[0]}": headlines show in any order, so make it whole'
            yield warning("W24", "", message)

    def objection_to(self, keyword: str) -> str:
        """Why no ad may show this keyword, as keyword insertion would. Empty if it may."""
        if self._rivals and self._rivals.within(folded_words(keyword)):
            return "names a competitor"
        return (
            "has a word that the advertiser avoids"
            if self._avoided and self._any_avoided.search(fold(keyword))
            else ""
        )

    def spells_in_capitals(self, word: str) -> bool:
        return fold(word) in self._brand_words or word in self._catalog_capitals

    @cached_property
    def _catalog_capitals(self) -> frozenset[str]:
        spellings = (text for item in self._catalog for text in (item.name, item.category, *item.aliases))
        return frozenset(words_in_capitals("\n".join(spellings))) | acronyms_of(self._business)

    @cached_property
    def _rivals(self) -> Phrases[str]:
        names: Phrases[str] = Phrases()
        for name in self._business.competitors:
            names.add(folded_words(name), name)
        return names


def _starting_a_word(term: str) -> re.Pattern[str]:
    """Matches `low cost` in `Low-Cost Flights`, and `ale` in `Pale Ales` but not in `Sale`."""
    folded = fold(term)
    starts_a_word = folded[0].isalnum() and not UNSPACED_SCRIPT.match(folded)
    spelled = "[ _-]".join(map(re.escape, re.split("[ -]", folded))).replace("’", "'").replace("'", "['’]")
    return re.compile((r"(?<![^\W_])" if starts_a_word else "") + spelled)
