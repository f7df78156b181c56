"""Keywords that people type, and negatives that never block the advertiser's own words."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import filterfalse, islice, product

from mads_core.drafting.drafts import KeywordSpec
from mads_core.drafting.placeholders import NAME, fill_keyword, fillings, keyword_fits
from mads_core.google import limits
from mads_core.google.account import Keyword, Match
from mads_core.google.keywords import as_keyword, is_one_word
from mads_core.input.model import KeywordStat
from mads_core.offline.profile import Profile
from mads_core.support.text import distinct, fold
from mads_core.support.urls import site_of

MOST_MEASURED_SEARCHES = 3


@dataclass(frozen=True)
class Searches:
    profile: Profile

    def usable(self, searches: Iterable[str]) -> list[str]:
        """In keyword form, within the focus, and without those that the advertiser never wants."""
        focused = (self._focused(typed) for search in searches if (typed := as_keyword(search)))
        return distinct(filterfalse(self.profile.input.rules_out, filter(keyword_fits, focused)))

    def _focused(self, search: str) -> str:
        advertiser = self.profile.input
        for terms in advertiser.focus.terms if advertiser.focus else ():
            if not any(fold(term) in fold(search) for term in terms):
                allowed = (as_keyword(it) for it in terms if not advertiser.rules_out(f"{search} {it}"))
                search += f" {next(allowed, as_keyword(terms[0]))}"
        return search.strip()

    def of_focus(self) -> list[str]:
        focus = self.profile.input.focus
        if focus is None:
            return []
        combined = [" ".join(terms) for terms in islice(product(*focus.terms), limits.VARIANTS.most)]
        named = self.usable([focus.name, *(search for search in combined if not is_one_word(search))])
        return named or self.usable([self._focused("")])

    def of_brand(self) -> list[str]:
        business = self.profile.input.business
        names = self.usable([self.profile.brand, *business.brand_terms])
        return (names or self.usable([site_of(business.url), self._focused("")]))[: limits.VARIANTS.most]

    @cached_property
    def intent_patterns(self) -> list[str]:
        """Searches for a `{name}` that show a wish to buy it."""
        profile = self.profile
        filled = (
            islice(fillings(each, profile.values | {"name": NAME}), 1) for each in profile.phrases("searches")
        )
        patterns = [
            *(f"{NAME} {as_keyword(town)}" for town in profile.towns),
            *(it for some in filled for it in some),
        ]
        return [each for each in patterns if not profile.input.rules_out(each)]

    def with_intent(self, name: str) -> list[str]:
        roots = self.profile.language.roots
        is_placed = any(roots(town) <= roots(name) for town in self.profile.towns)
        patterns = () if is_placed else self.intent_patterns
        return distinct(self.usable(fill_keyword(each, as_keyword(name)) for each in patterns), [name])

    def spec(self, names: Iterable[str], measured: Iterable[KeywordStat]) -> KeywordSpec:
        """Each name as a phrase and exactly. One word is bought with more, if it can be."""
        names = self.usable(names)
        if not names:
            return KeywordSpec(tuple(self.of_brand()))
        wanted = self.with_intent(names[0])
        heads = [name for name in names if not is_one_word(name)]
        known = self.usable(stat.keyword for stat in measured)[:MOST_MEASURED_SEARCHES]
        variants = distinct([*(heads or wanted or names), *known])[: limits.VARIANTS.most]
        return KeywordSpec(tuple(variants), extra=phrases(distinct(wanted, variants)))

    def measured(self, names: Iterable[str], stats: Sequence[KeywordStat]) -> list[KeywordStat]:
        """The Keyword Planner rows that hold one of the names, and besides only words that belong here."""
        if not stats:
            return []
        profile, roots = self.profile, self.profile.language.roots
        cores, brand = list(filter(None, map(roots, names))), roots(profile.brand)
        own = roots(" ".join((profile.opening, *self.intent_patterns)))

        def fits(said: frozenset[str]) -> bool:
            return any(core <= said <= core | own and (core >= brand or not said >= brand) for core in cores)

        rows = (
            it
            for it in stats
            if it.monthly_searches != 0 and not is_one_word(it.keyword) and fits(roots(it.keyword))
        )
        return sorted(rows, key=lambda stat: -(stat.monthly_searches or 0))

    def negatives(self, keywords: str) -> tuple[Keyword, ...]:
        """Negatives come in families. A job board keeps `salary` because it says `jobs`."""
        profile, business, roots = self.profile, self.profile.input.business, self.profile.language.roots
        sold = (*business.offers, *profile.categories, *(item.name for item in profile.input.catalog))
        own = roots(" ".join((profile.opening, keywords, *business.brand_terms, *sold)))
        kept = []
        for family in profile.phrases("negatives"):
            members = family.split(", ")
            if not any(said and said <= own for said in map(roots, members)):
                kept += members
        return phrases(distinct(kept, business.negatives))


def phrases(texts: Iterable[str]) -> tuple[Keyword, ...]:
    return tuple(Keyword(text, Match.PHRASE) for text in texts)
