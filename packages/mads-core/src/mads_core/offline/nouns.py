"""What shows that a name says what is sold: `Oak Stool` does, and `Purple Reign` does not."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, dropwhile

from mads_core.drafting.goods import Good
from mads_core.offline.profile import Profile
from mads_core.support.text import fold

_SLUG = re.compile(r"[a-z\d]{2,}(?:[-_][a-z\d]+)+")
# Families of goods. Any product may be named after a flavour or a flower.
NAMESAKES = ("food", "garden")


@dataclass(frozen=True)
class Nouns:
    profile: Profile

    def category_name(self, category: str) -> str:
        """Empty if it names no kind of thing. A slug has lost its accents, so only an English one is read."""
        language, name = self.profile.language, category.rpartition(">")[2].strip()
        if _SLUG.fullmatch(name):
            name = re.sub("[-_]", " ", name) if language.title_case else ""
        return "" if language.is_vague(name) or language.unsearched.within(name) else name

    def of_shelf(self, category: str, notes: str = "") -> str:
        """One thing of the category. A shelf such as `Skincare` or `Pots & Pans` has no such noun."""
        profile, language = self.profile, self.profile.language
        words = self.category_name(category).split()
        if not self.is_one_thing(words) or any(word in language.cuts for word in words):
            return ""
        word = language.head(words)
        good, one = profile.goods.named_by(word), profile.singular(word)
        is_told = one != word and language.roots(word) <= self.told | language.roots(notes)
        if word in language.vague or not (good or is_told):
            return ""
        if profile.goods.compounds:
            one = word
        elif good and language.roots(good.noun) == language.roots(word):
            # In English it may be a plural: `boots`.
            one = good.noun if language.title_case else min(one, good.noun, key=len)
        if language.head_first:
            # `Flor de sal` is no flower.
            words = [one, *words[1:]] if words[1:] and words[1] in language.joints else [one]
        else:
            is_a_kind = len(words) == 2 and word.endswith("s") and words[0] not in language.audiences
            words = [words[0], one] if is_a_kind else [one]
        noun = " ".join(words)
        return noun if profile.rules.text_is_fit(noun) and not profile.input.rules_out(noun) else ""

    def is_one_thing(self, words: Sequence[str]) -> bool:
        """Nobody types a list, or a menu's `The Barn`."""
        language = self.profile.language
        is_a_list = any(word in language.ands or word.endswith(",") or word == "/" for word in words)
        return bool(words) and not is_a_list and words[0] not in language.joints

    def goods_of(self, name: str) -> list[Good]:
        """Those that its noun names. Where words compound, the noun may stand anywhere."""
        language, goods = self.profile.language, self.profile.goods
        return goods.within(name.replace("-", " ") if goods.compounds else language.noun(name))

    def is_listed(self, word: str) -> bool:
        """As `Goods.is_listed`, or the noun of one of its shelves."""
        return self.profile.goods.is_listed(word) or bool(self.profile.language.roots(word) & self._shelved)

    def is_namesake(self, word: str) -> bool:
        return any(each.family in NAMESAKES for each in self.profile.goods.within(word))

    def is_ware(self, name: str) -> bool:
        """Whether its noun is surely a thing that is bought, and not work that is done."""
        language, goods = self.profile.language, self.profile.goods
        noun = language.noun(name)
        is_known = goods.named_by(noun) or (self.is_vague(noun) and goods.within(name))
        return bool(is_known or language.roots(noun) & self._shelved) and not language.works.within(name)

    def is_vague(self, noun: str) -> bool:
        return any(form in self.profile.language.vague for form in self.profile.goods.forms(noun.lower()))

    def is_narrowed(self, name: str) -> bool:
        """A `Press` may be anything, and a `Garlic Press` or a `Knoblauchpresse` is one thing."""
        language, goods, words = self.profile.language, self.profile.goods, name.split()
        if goods.compounds:
            return any(goods.is_a_thing(word) and fold(word) not in goods.things for word in words)
        return bool(words[1:]) and words[0] not in language.joints and goods.is_a_thing(language.noun(name))

    @cached_property
    def _shelved(self) -> frozenset[str]:
        language = self.profile.language
        return language.roots(
            " ".join(language.noun(self.of_shelf(each)) for each in self.profile.categories)
        )

    @cached_property
    def told(self) -> frozenset[str]:
        """The words of all that the advertiser affirms."""
        profile = self.profile
        return profile.language.roots(" ".join((*profile.affirmed, *profile.input.business.offers)))

    @cached_property
    def sold(self) -> frozenset[str]:
        """Those of the sentences in which it says that it sells something, but not for whom or where."""
        language = self.profile.language
        said = map(language.selling.removed_from, filter(language.selling.within, self.profile.affirmed))
        listed = (
            dropwhile(lambda word: word in language.joints, it.split())
            for each in said
            for it in each.split(",")
        )
        return language.roots(" ".join(chain(*map(language.before_a_cut, listed))))
