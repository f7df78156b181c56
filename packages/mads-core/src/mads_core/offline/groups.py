"""Search ad groups: for the brand, for a topic, for one item, and as a pattern for a category's items."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from mads_core.drafting.drafts import BrandKit, GroupDraft, Intent, KeywordSpec, ShortName
from mads_core.drafting.placeholders import (
    NAME,
    OR,
    PRAISE,
    PRICE,
    Values,
    fill_paths,
    fillings,
    paths_for,
)
from mads_core.drafting.quotes import Lines
from mads_core.drafting.short_names import cuts
from mads_core.drafting.sizes import price_beside
from mads_core.drafting.subjects import naming_headlines
from mads_core.google import limits
from mads_core.google.keywords import is_one_word
from mads_core.input.model import CatalogItem, KeywordStat
from mads_core.offline.bids import bid_for
from mads_core.offline.kit import within
from mads_core.offline.nouns import Nouns
from mads_core.offline.profile import Profile
from mads_core.offline.searches import Searches, phrases
from mads_core.offline.topics import subject_of
from mads_core.support.money import Cents
from mads_core.support.text import distinct, length

_MOST_NAMED = 4
# Stands in for a name or a price while a phrase is checked.
_ANYTHING = "Item"


@dataclass(frozen=True)
class GroupWriter:
    """Writes the groups of one campaign. `stats` are the brief's rows from Keyword Planner."""

    profile: Profile
    kit: BrandKit
    intent: Intent
    daily_budget: Cents
    stats: Sequence[KeywordStat]

    @cached_property
    def searches(self) -> Searches:
        return Searches(self.profile)

    def for_brand(self) -> GroupDraft:
        profile, names = self.profile, self.searches.of_brand()
        forms = [{"brand": each} for each in profile.brands]
        quoted, offers = profile.quotes.of_brand, self._offers[: limits.SUBJECT_HEADLINES]
        headlines = [*self._naming("brand_headlines", forms), *quoted.headlines, *offers]
        descriptions = [*profile.texts("brand_descriptions", limits.DESCRIPTION)[:1], *quoted.descriptions]
        return self._draft(KeywordSpec(tuple(names)), names, headlines, descriptions)

    def for_topic(self, name: str) -> GroupDraft:
        profile, subject = self.profile, subject_of(self.profile, name)
        # One word is bought only with a wish to buy it.
        is_ware = Nouns(profile).is_ware(name) or (is_one_word(name) and name not in profile.language.works)
        if profile.sort == "shop" and profile.is_for_wares and not is_ware:
            return replace(self, profile=replace(profile, is_for_wares=False)).for_topic(name)
        names = self.searches.of_focus() or [subject]
        # `Car Rental` is not what `Car Rental for Road Test` sells, so only lack of room excuses a cut.
        shorter = cuts(subject, profile.language) if length(subject) > limits.HEADLINE else ()
        shown = [subject, *map(profile.language.headline, shorter)]
        paths = paths_for("", subject, profile.rules.text_is_fit)
        draft = self._about("topic", names, shown, profile.quotes.about(name), paths)
        is_common = (
            name[:1].islower() or subject.partition(" ")[2].islower() or subject.lower() in profile.prose
        )
        if not (profile.language.head_first and is_common):
            return draft
        inner = [
            text.replace(f" {subject}", f" {subject[0].lower()}{subject[1:]}") for text in draft.headlines
        ]
        return replace(draft, headlines=tuple(inner))

    def for_item(self, item: CatalogItem, name: ShortName) -> GroupDraft:
        profile = self.profile
        names = [name.typed, *(each for each in item.aliases if not is_one_word(each))]
        paths = paths_for(self._shelf(item.category), name.text, profile.rules.text_is_fit)
        return self._about("item", names, name.forms, profile.quotes.of_item(item), paths, item)

    def _about(
        self,
        noun: str,
        names: Sequence[str],
        shown: Sequence[str],
        quoted: Lines,
        paths: Sequence[str],
        item: CatalogItem | None = None,
    ) -> GroupDraft:
        profile, ids = self.profile, (item.id,) if item else ()
        price = price_beside(shown[0], item, profile.input.business.language) if item else ""
        # A name that holds a town takes no other.
        is_placed = any(town in each for town in profile.towns for each in shown[:1])
        forms = [{"name": each} | ({"place": ""} if is_placed else {}) for each in shown]
        forms[0]["price"] = price
        described = (profile.texts("descriptions", limits.DESCRIPTION, each, ids) for each in forms)
        return self._draft(
            self.searches.spec(names, self.searches.measured(names, self.stats)),
            names,
            [*self._naming(f"{noun}_headlines", forms, ids), *quoted.headlines],
            [*next(filter(None, described), [])[:1], *quoted.descriptions],
            paths,
        )

    def _naming(self, key: str, forms: Sequence[Values], ids: Sequence[str] = ()) -> list[str]:
        """Headlines with the subject. A shorter form is used only if the longer leave too few."""
        profile, shared = self.profile, self.profile.values_for(limits.HEADLINE)
        values = [{**shared, **each} for each in forms]
        texts = naming_headlines(
            profile.phrases(key), values, lambda text: profile.rules.text_is_fit(text, ids)
        )
        found = distinct(islice(texts, limits.SUBJECT_HEADLINES + 1))
        # A headline with the town or the price does not count against the others.
        facts = [each for key in ("place", "price") for first in values[:1] if (each := first.get(key))]
        return found[: limits.SUBJECT_HEADLINES + any(fact in text for fact in facts for text in found)]

    @cached_property
    def _offers(self) -> list[str]:
        names = (subject_of(self.profile, each) for each in self.profile.input.business.offers)
        return self.profile.fitting((each for each in names if not is_one_word(each)), limits.HEADLINE)

    def _shelf(self, category: str) -> str:
        return self.profile.language.headline(Nouns(self.profile).category_name(category))

    def pattern(self, category: str, names: Sequence[str]) -> GroupDraft:
        """No text but a path says what kind of thing an item is, since a shelf holds its accessories too."""
        wanted = phrases(self.searches.intent_patterns)
        headlines = [*self._opened("item_headlines", limits.HEADLINE)[:_MOST_NAMED], PRAISE, PRAISE]
        descriptions = [_either(self._opened("descriptions", limits.DESCRIPTION)), f"{NAME}. {PRAISE}."]
        shelf = fill_paths([NAME], {"name": self._shelf(category)}, self.profile.rules.text_is_fit)[0]
        bid = bid_for(self.profile, self.intent, self.daily_budget, self.searches.measured(names, self.stats))
        return GroupDraft(
            bid.amount,
            KeywordSpec((NAME,), extra=wanted),
            tuple(headlines),
            tuple(filter(None, descriptions)),
            *((shelf, NAME) if shelf else (NAME, "")),
            cpc_rationale=bid.rationale,
        )

    def _opened(self, key: str, longest: int) -> list[str]:
        """The phrases under `key`, with everything filled in but what differs from item to item."""
        profile = self.profile
        values = profile.values_for(longest) | {"name": NAME, "price": PRICE}

        def is_fit(text: str) -> bool:
            example = text.replace(NAME, _ANYTHING).replace(PRICE, _ANYTHING)
            return OR not in text and length(example) <= longest and profile.rules.text_is_fit(example)

        return distinct(
            _either(list(filter(is_fit, fillings(each, values)))) for each in profile.phrases(key)
        )

    def _draft(
        self,
        keywords: KeywordSpec,
        names: Sequence[str],
        headlines: Sequence[str],
        descriptions: Sequence[str],
        paths: Sequence[str] = ("", ""),
    ) -> GroupDraft:
        profile, kit = self.profile, self.kit
        bid = bid_for(profile, self.intent, self.daily_budget, self.searches.measured(names, self.stats))
        return GroupDraft(
            bid.amount,
            keywords,
            within(profile, headlines, limits.GROUP_HEADLINES, distinct(kit.headlines, [profile.brand])),
            within(profile, descriptions, limits.GROUP_DESCRIPTIONS, kit.descriptions),
            paths[0],
            paths[1],
            cpc_rationale=bid.rationale,
        )


def _either(alternatives: Sequence[str]) -> str:
    return f" {OR} ".join(alternatives)
