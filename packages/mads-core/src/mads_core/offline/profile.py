"""What the drafter knows of a business: its name, its towns, the phrases that fit it, and what it may say."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from mads_core.drafting.goods import Goods, goods_of
from mads_core.drafting.language import Language, language_of, upper_first
from mads_core.drafting.placeholders import OR, Values, fill_texts
from mads_core.drafting.quotes import Quotes
from mads_core.drafting.subjects import brand_forms
from mads_core.google import limits
from mads_core.input.model import Input
from mads_core.input.towns import is_near, town_names
from mads_core.offline.phrasebook import Phrasebook, phrasebook_of
from mads_core.rules import Rulebook
from mads_core.support.sentences import sentences
from mads_core.support.text import length

MOST_TOWNS = 3
# By the first of these that its goal suggests. A service's phrases claim least.
_SORTS = ("app", "software", "cause", "service", "shop")


@dataclass(frozen=True)
class Profile:
    """`input` holds only the items that the brief shows, so the catalog's `categories` come apart.

    Without `is_for_wares`, a shop leaves out its phrases on buying, which `Knife Sharpening` cannot take.
    """

    input: Input
    categories: tuple[str, ...] = ()
    is_for_app: bool = False
    is_for_wares: bool = True

    @cached_property
    def language(self) -> Language:
        return language_of(self.input.business.language)

    @cached_property
    def goods(self) -> Goods:
        return goods_of(self.input.business.language)

    @cached_property
    def phrasebook(self) -> Phrasebook:
        return phrasebook_of(self.input.business.language)

    @cached_property
    def rules(self) -> Rulebook:
        return Rulebook(self.input)

    @cached_property
    def quotes(self) -> Quotes:
        return Quotes(self.input.business, self.categories, self.rules.text_is_fit)

    @cached_property
    def prose(self) -> str:
        business = self.input.business
        return ".\n".join((business.goal, business.description, business.name, *business.highlights))

    @cached_property
    def affirmed(self) -> list[str]:
        """What the advertiser says, but for what may be a refusal or an aside."""
        business = self.input.business
        said = (each for each in sentences(business.description) if not self.language.doubts.within(each))
        return [business.goal, *said, *business.highlights]

    @cached_property
    def opening(self) -> str:
        """Where the business says what it is."""
        business = self.input.business
        return ". ".join((business.name, business.goal, *sentences(business.description)[:1]))

    @cached_property
    def trade(self) -> str:
        """Its name, and what it says that it is. After `for`, `that` or a comma may come whom it serves."""
        business, language = self.input.business, self.language
        first = "".join(sentences(business.description)[:1]).replace(business.name, " ").lstrip(" ,")
        words = language.before_a_cut(first.partition(",")[0].split())
        return " ".join((business.name, *takewhile(lambda word: word not in language.serving, words)))

    @cached_property
    def brands(self) -> list[str]:
        return [name for name in brand_forms(self.input.business) if self.rules.text_is_fit(name)]

    @cached_property
    def brand(self) -> str:
        return next((name for name in self.brands if length(name) <= limits.HEADLINE), "")

    @cached_property
    def sort(self) -> str:
        if self.is_for_app:
            return "app"
        business, traits = self.input.business, self.phrasebook.traits
        selling = traits["shop"]["cues"]
        # A shop's goal may name its repairs, or its dog leads.
        if any(map(self.goods.within, self.categories)) and selling.within(self.opening):
            return "shop"
        if self.categories and self._says_it_is_a_shop and selling.opens(business.goal):
            return "shop"
        of_goal = [each for each in _SORTS if traits[each]["cues"].within(business.goal)]
        told = [each for each in ("software", "shop") if traits[each]["cues"].within(self.opening)]
        # A gym, a charity or a shop has its trials and sign-ups too.
        is_other = {*of_goal} - {"software"} or self.categories or all(map(is_near, business.locations))
        is_doubted = is_other and not self.language.programs.within(self.opening)
        sort = next((it for it in (*of_goal, *told) if not (it == "software" and is_doubted)), "service")
        return "service" if sort == "shop" and not (self.categories or self._sells_goods()) else sort

    @property
    def _says_it_is_a_shop(self) -> bool:
        said = self.opening.replace(self.input.business.goal, "")
        return bool(self.phrasebook.traits["shop"]["cues"].within(said))

    def _sells_goods(self) -> bool:
        """A school sells its courses, and is no shop."""
        business, language = self.input.business, self.language
        no_goods = (each for each in business.offers if not self.goods.named_by(language.noun(each)))
        if 2 * sum(map(language.works.within, no_goods)) > len(business.offers):
            return False
        told = " ".join((self.opening, *business.offers))
        return bool(
            self.input.catalog
            or self._says_it_is_a_shop
            or self.goods.within(told)
            or self.phrasebook.online_cues.within(told)
        )

    @cached_property
    def is_local(self) -> bool:
        return self.sort in ("service", "shop") and all(map(is_near, self.input.business.locations))

    @cached_property
    def towns(self) -> tuple[str, ...]:
        locations = self.input.business.locations
        if not self.is_local or len(locations) > MOST_TOWNS:
            return ()
        return town_names(locations, self.prose, is_english=self.language.title_case)

    @cached_property
    def _home(self) -> str:
        """Its only town, unless it says that it lies `an hour from` there."""
        if not len(self.input.business.locations) == len(self.towns) == 1:
            return ""
        leads = (" ".join(each.split()[-3:]) for each in self.prose.split(self.towns[0])[:-1])
        return "" if any(map(self.language.away.within, leads)) else self.towns[0]

    @cached_property
    def _traits(self) -> list[str]:
        """In the order of the phrase file."""
        business, traits = self.input.business, self.phrasebook.traits
        found = {"any", "local_shop" if self.is_local and self.sort == "shop" else self.sort}
        found -= set() if self.is_for_wares else {"shop", "local_shop"}
        found |= {"local"} if self.is_local else set()
        # Only beside food is a recipe no prescription.
        if self.sort == "shop" and any(
            it.family == "food"
            for it in self.goods.within(" ".join((self.opening, *business.offers, *self.categories)))
        ):
            found.add("food")
        if self.sort == "service":
            found |= {each for each in ("quote", "booking") if traits[each]["cues"].within(business.goal)}
            found |= {"phone"} if business.phone else set()
        return [name for name in traits if name in found]

    @cached_property
    def values(self) -> dict[str, str]:
        """The placeholders that any pattern may use."""
        return {
            "brand": self.brand,
            "place": self._home,
            "online": self.phrasebook.online if self.phrasebook.online_cues.within(self.opening) else "",
        }

    def phrases(self, key: str) -> list[str]:
        found = [pattern for name in self._traits for pattern in self.phrasebook.traits[name].get(key, ())]
        if not any(town in self.brand for town in self.towns):
            return found
        # `Freiburg Bikes in Freiburg`
        halves = (
            [it for it in each.split(OR) if not ("{brand}" in it and "{place}" in it)] for each in found
        )
        return [OR.join(each) for each in halves if each]

    def texts(
        self, key: str, longest: int, values: Values | None = None, ids: Sequence[str] = ()
    ) -> list[str]:
        """Of each phrase under `key`, the first alternative that fits and may be said."""
        patterns, values = self.phrases(key), {**self.values_for(longest), **(values or {})}
        limit = limits.Texts(limits.Span(0, len(patterns)), longest)
        return list(fill_texts(patterns, values, limit, lambda text: self.rules.text_is_fit(text, ids)))

    def values_for(self, longest: int) -> dict[str, str]:
        if longest <= limits.HEADLINE:
            return self.values | {"online": self.language.title(self.values["online"])}
        return self.values | {"brand": self.brand or "".join(self.brands[-1:])}

    def fitting(self, names: Iterable[str], longest: int, ids: Sequence[str] = ()) -> list[str]:
        return [
            upper_first(name)
            for name in names
            if 0 < length(name) <= longest and self.rules.text_is_fit(name, ids)
        ]

    def singular(self, name: str) -> str:
        """Of a noun that describes another. Only a plural in `-s` is undone."""
        if not re.search(r"(?<![isu'’])s$", name):
            return name
        if self.language.head_first:
            return name if re.search("(?:[rlnzõã]e|i)s$", name) else name[:-1]
        if name.endswith(("ries", "ties", "lies")):
            return f"{name[:-3]}y"
        if name.endswith(("lasses", "nives", "rves", "lves")):
            return name
        return name[:-2] if re.search("(?:ch|sh|ss|x)es$", name) else name[:-1]
