"""Search ad groups: for the brand, for a topic, for one item, and as a pattern for a category's items."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from mads_core.drafts import BrandKit, GroupDraft, Intent, KeywordSpec
from mads_core.google import limits
from mads_core.google.keywords import as_keyword, is_one_word
from mads_core.input.model import CatalogItem, KeywordStat
from mads_core.money import Cents
from mads_core.offline.bids import bid_for
from mads_core.offline.facts import Facts, distinct, packed
from mads_core.offline.kit import actions
from mads_core.offline.language import upper_first
from mads_core.offline.names import item_searches, leaf, noun_of, shown_name, with_noun
from mads_core.offline.profile import Profile
from mads_core.offline.searches import Searches, phrases
from mads_core.patterns import NAME, NOTES, OR, GroupPattern, Values, fill_paths, fillings
from mads_core.text import length

MOST_ITEM_FACTS = 4
MOST_TOPIC_FACTS = 2
_PLACE_IN_SENTENCE = 20


@dataclass(frozen=True)
class GroupWriter:
    """Writes the groups of one campaign."""

    profile: Profile
    kit: BrandKit
    intent: Intent
    daily_budget: Cents

    @cached_property
    def searches(self) -> Searches:
        return Searches(self.profile)

    def write(
        self, name: str, theme: str, items: Sequence[CatalogItem], stats: Sequence[KeywordStat]
    ) -> GroupDraft:
        if self.intent is Intent.BRAND:
            return self._for_brand(name, stats)
        if self.intent is Intent.CATALOG and len(items) == 1:
            return self._for_item(name, items[0], stats)
        # Our own plan keeps a topic's sentence form in the theme.
        return self._for_topic(name, theme if theme.lower() == name.lower() else name, items, stats)

    def _for_brand(self, name: str, stats: Sequence[KeywordStat]) -> GroupDraft:
        profile, keywords = self.profile, self.searches.brand_spec()
        headlines = profile.headlines("brand_headlines", {}, limits.HEADLINE)
        offers = [profile.language.headline(profile.qualified(each.name)) for each in profile.offers]
        named = [text for text in headlines if profile.brand in text]
        offered = [] if profile.input.focus else self._fitting(offer for offer in offers if " " in offer)
        stock = profile.texts(profile.phrases("brand_descriptions"), {}, limits.DESCRIPTION)
        descriptions = [*stock[:1], *self._untold(), *stock]
        measured = self.searches.measured(keywords.variants, stats)
        return self._draft(name, keywords, [*named[:4], *offered, *headlines], descriptions, (), measured)

    def _for_topic(
        self, name: str, topic: str, items: Sequence[CatalogItem], stats: Sequence[KeywordStat]
    ) -> GroupDraft:
        profile, language, searches = self.profile, self.profile.language, self.searches
        ids, stems = [item.id for item in items], set(language.stems(topic))
        is_trade = any(each.is_trade and set(language.stems(each.name)) == stems for each in profile.offers)
        names = searches.of_focus() or [topic]
        measured = searches.measured(names, stats)
        keywords = searches.spec(names, searches.intent_patterns(for_sale=not is_trade), measured)

        shown = distinct(shown_name(profile, item) for item in items if not item.third_party)
        values = {"name": topic, "goods": "" if is_trade else topic, "list": self._listed(shown)}
        values["range"] = topic if len(items) > 1 or ("shop" in profile.traits and not is_trade) else ""
        facts = Facts(profile, items[0] if len(items) == 1 else None)
        telling = stems - set(language.stems(profile.head))
        lines, told = (
            [
                text
                for text in texts
                if facts.item or profile.input.focus or telling & set(language.stems(text))
            ]
            for texts in (facts.lines(limits.HEADLINE), facts.sentences())
        )
        headlines = self._headlines(values, ids, [*lines, *map(language.headline, shown)][:MOST_TOPIC_FACTS])
        stock = profile.texts(profile.phrases("descriptions"), values, limits.DESCRIPTION, ids)
        own = distinct(packed(told, actions(profile)) if facts.item else (), self.kit.descriptions)
        descriptions = [
            *stock[:1],
            *own,
            *(stock[1:2] if values["list"] else ()),
            *self._untold(told),
            *stock,
        ]
        return self._draft(
            name, keywords, headlines, descriptions, self._paths(topic, profile.place), measured
        )

    def _for_item(self, name: str, item: CatalogItem, stats: Sequence[KeywordStat]) -> GroupDraft:
        profile, searches, ids = self.profile, self.searches, [item.id]
        names = item_searches(profile, item)
        measured = searches.measured(names, stats)
        category = profile.qualified(profile.language.in_sentence(leaf(item.category), profile.prose))
        patterns = searches.intent_patterns()[:1] or [f"{NAME} {as_keyword(profile.brand)}"]
        keywords = searches.spec(names, patterns, measured)

        shown, facts = shown_name(profile, item), Facts(profile, item)
        full = (
            self._fitting([profile.language.headline(with_noun(profile, shown, item.category))], ids)
            if shown
            else []
        )
        # Someone else's trademark is named once, so that a refusal by Google costs the ad one headline.
        subject = shown if shown and not item.third_party else noun_of(profile, item.category) and category
        values = {"name": subject, "goods": subject}
        lead = full or self._fitting([profile.language.headline(shown)], ids)
        headlines = self._headlines(values, ids, facts.lines(limits.HEADLINE)[:MOST_ITEM_FACTS], lead)
        told = facts.sentences()
        intro = (
            [f"{upper_first(subject)}."]
            if told and subject == shown and shown.lower() not in told[0].lower()
            else []
        )
        own = [text for text in packed(distinct([*intro, *told]), actions(profile)) if text.count(" ") > 3]
        stock = profile.texts(profile.phrases("descriptions"), values, limits.DESCRIPTION, ids)
        paths = self._paths(
            noun_of(profile, item.category) or leaf(item.category), "" if item.third_party else shown
        )
        return self._draft(
            name, keywords, headlines, [*own[:1], *stock[:1], *self._untold(), *stock], paths, measured
        )

    def _headlines(
        self, values: Values, ids: Sequence[str], facts: Sequence[str], lead: Sequence[str] = ()
    ) -> list[str]:
        """The searcher's words first, then facts and calls to action by turns."""
        profile = self.profile
        lead = lead or self._fitting([profile.language.headline(values["name"])], ids)
        near = profile.headlines("lead", values, limits.HEADLINE, ids)
        stock = profile.headlines("headlines", values, limits.HEADLINE, ids)
        named = [text for text in stock if values["name"] and values["name"].lower() in text.lower()]
        # A bare word makes a poor headline, and the others hold it anyway.
        lead = [text for text in lead if not (is_one_word(text) and (near or named))]
        return [*lead, *near, *named[:1], *self._fitting(facts, ids), *named, *self._spare_facts, *stock]

    @cached_property
    def _spare_facts(self) -> list[str]:
        """Facts about the business that are too long for a callout."""
        return [line for line in Facts(self.profile).lines(limits.HEADLINE) if length(line) > limits.CALLOUT]

    @cached_property
    def _unshown(self) -> list[str]:
        """The description's sentences that no ad shows by way of the kit."""
        shown = " ".join(self.kit.descriptions[: limits.KIT_DESCRIPTIONS.count.least])
        return [sentence for sentence in Facts(self.profile).sentences() if sentence not in shown]

    def _untold(self, first: Sequence[str] = ()) -> list[str]:
        sentences = sorted(self._unshown, key=lambda sentence: sentence not in first)
        return packed(sentences, actions(self.profile))[:1]

    def _fitting(self, texts: Iterable[str], ids: Sequence[str] = ()) -> list[str]:
        return [
            text for text in texts if 0 < length(text) <= limits.HEADLINE and self.profile.may_say(text, ids)
        ]

    def _listed(self, names: Sequence[str]) -> str:
        """As many of the names as leave room for a sentence around them; empty if that is fewer than two."""
        for count in range(min(len(names), 4), 1, -1):
            parts = {"first": ", ".join(names[: count - 1]), "last": names[count - 1]}
            text = next(fillings(self.profile.language.list_end, parts), "")
            if length(text) <= limits.DESCRIPTION - _PLACE_IN_SENTENCE:
                return text
        return ""

    def _paths(self, first: str, second: str) -> list[str]:
        profile, words = self.profile, first.split()
        values = {
            "first": first,
            "second": second,
            "word": words[0] if profile.language.head_first and words else "".join(words[-1:]),
        }
        titled = {key: profile.language.headline(value) for key, value in values.items()}
        return fill_paths(("{first} || {word}", "{second}"), titled, profile.may_say)

    def _draft(
        self,
        name: str,
        keywords: KeywordSpec,
        headlines: Sequence[str],
        descriptions: Sequence[str],
        paths: Sequence[str],
        measured: Sequence[KeywordStat],
    ) -> GroupDraft:
        bid = bid_for(self.profile, self.intent, self.daily_budget, measured)
        path1, path2 = paths or ("", "")
        return GroupDraft(
            name,
            bid.amount,
            keywords,
            _beyond(headlines, self.kit.headlines, limits.GROUP_HEADLINES),
            _beyond(descriptions, self.kit.descriptions, limits.GROUP_DESCRIPTIONS),
            path1,
            path2,
            cpc_rationale=bid.rationale,
        )

    def pattern(
        self, category: str, sample: Sequence[CatalogItem], stats: Sequence[KeywordStat]
    ) -> GroupPattern:
        """One group for all of a category's items, judged by a sample of them."""
        profile, language = self.profile, self.profile.language
        is_unclear = [with_noun(profile, item.name, category) != item.name for item in sample]
        noun = noun_of(profile, category) if any(is_unclear) else ""
        form = "{noun} {name}" if language.head_first else "{name} {noun}"
        full = next(fillings(form, {"name": NAME, "noun": noun}), NAME)
        wanted = [each.replace(NAME, full) for each in self.searches.intent_patterns()[:1]]
        keywords = KeywordSpec((full.lower(),), extra=phrases(wanted))

        lead = f"{language.headline(full)} {OR} {NAME}" if noun else NAME
        headlines = [lead, NOTES, *self._open_patterns("lead", True), *self._open_patterns("headlines", True)]
        stock = self._open_patterns("descriptions", False)
        told = [f"{NAME}. {NOTES}. {action}" for action in actions(profile)[:1]] + [
            f"{NAME}. {NOTES}.",
            f"{NOTES}.",
        ]
        descriptions = [f" {OR} ".join(told + stock[1:]), *stock[:1]]
        bid = bid_for(
            profile, self.intent, self.daily_budget, self.searches.measured([i.name for i in sample], stats)
        )
        return GroupPattern(
            bid.amount,
            keywords,
            tuple(distinct(headlines, self.kit.headlines)[: limits.GROUP_HEADLINES.count.most]),
            tuple(descriptions),
            self._paths(noun_of(profile, category) or leaf(category), "")[0],
            NAME,
            cpc_rationale=bid.rationale,
        )

    def _open_patterns(self, key: str, is_headline: bool) -> list[str]:
        """The phrases with everything filled in but the name."""
        profile = self.profile
        values = {
            k: profile.language.title(v) if is_headline and k != "brand" else v
            for k, v in profile.values.items()
        }
        values |= {"name": NAME, "goods": NAME}
        longest = limits.HEADLINE if is_headline else limits.DESCRIPTION
        opened = (
            [
                text
                for text in fillings(pattern, values)
                if length(bare := text.replace(NAME, "Item")) <= longest and profile.may_say(bare)
            ]
            for pattern in profile.phrases(key)
        )
        return [f" {OR} ".join(texts) for texts in opened if texts]


def _beyond(texts: Sequence[str], kit: Sequence[str], limit: limits.Texts) -> tuple[str, ...]:
    """The best texts that the kit does not bring anyway. The kit's own make up for too few."""
    own = distinct(texts, kit)[: limit.count.most]
    return tuple(own if len(own) >= limit.count.least else distinct([*own, *kit])[: limit.count.least])
