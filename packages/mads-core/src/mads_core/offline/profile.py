"""What the drafter makes of a business: its sort, its town, its offers, and the words that it may use."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from mads_core.google import limits
from mads_core.google.account import Place
from mads_core.google.keywords import as_keyword
from mads_core.input.model import Input
from mads_core.offline.language import Language, load_language, stem, upper_first, words_of
from mads_core.offline.offers import Offer, find_offers, head_word
from mads_core.patterns import NAME, Values, fill_texts, fillings, sentences
from mads_core.rules import Rulebook
from mads_core.text import fold, length

_TOWN = r"[A-ZÀ-Þ][\w'’-]+(?: (?:d[aeo]s? |am )?[A-ZÀ-Þ][\w'’-]+){0,2}"
_LEGAL_FORM = re.compile(
    r",? (?:(?i:inc|llc|ltd|ltda|limited|lda|gmbh(?: & co\.? kg)?|sarl|s\.?r\.?l|s\.p\.a|s\.[al])"
    r"|AG|SAS|SpA)\.?$"
)
# Allowed in some places of an account, but never needed.
_UNSIGHTLY = re.compile(r"[!¡！{}]|^[^\w$€£¿#\"'(]")
_MARKS = re.compile("[®™©]")


@dataclass(frozen=True)
class Profile:
    """`sort` overrides what the words suggest: an App campaign is about the app, even a shop's."""

    input: Input
    sort: str = ""

    @cached_property
    def language(self) -> Language:
        return load_language(self.input.business.language)

    @cached_property
    def rules(self) -> Rulebook:
        return Rulebook(self.input)

    @cached_property
    def prose(self) -> str:
        business = self.input.business
        return f"{business.name}.\n{business.goal}.\n{business.description}"

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        """The stems of every word that the advertiser uses for itself and for what it sells."""
        business, focus = self.input.business, self.input.focus
        texts = [self.prose, *business.brand_terms, *(page.name for page in business.pages)]
        texts += [text for item in self.input.catalog for text in (item.name, item.category, *item.aliases)]
        texts += [focus.name, *(term for terms in focus.terms for term in terms)] if focus else []
        return frozenset(self.language.stems(" ".join(texts)))

    @cached_property
    def brand(self) -> str:
        """The name as ads show it: without a legal form, and as short as a headline needs if that can be."""
        business = self.input.business
        name = _LEGAL_FORM.sub("", _MARKS.sub("", business.name)).strip() or business.name
        terms = [self._as_written(term) for term in business.brand_terms]
        names = [
            each
            for each in (name, re.split(r" [-–—|] |[:,(]", name)[0].strip(), *terms)
            if self.may_say(each)
        ]
        return next(
            (each for each in names if 0 < length(each) <= limits.HEADLINE), names[0] if names else ""
        )

    def _as_written(self, term: str) -> str:
        found = re.search(re.escape(term), self.input.business.name, re.IGNORECASE)
        return found[0] if found else " ".join(map(upper_first, term.split()))

    @cached_property
    def offers(self) -> list[Offer]:
        return find_offers(self.input.business, self.brand, self.language)

    @cached_property
    def head(self) -> str:
        business, language = self.input.business, self.language
        # `Leaf House` says nothing of leaves, but `Larkspur Coffee` does of coffee.
        prose = f"{self._unbranded} {language.noun_in(business.name.split())}"
        return language.singular(head_word(self.offers, prose, language))

    @cached_property
    def _unbranded(self) -> str:
        business = self.input.business
        return f"{business.goal}.\n{business.description}".replace(self.brand or business.name, "")

    @cached_property
    def is_online(self) -> bool:
        said = fold(self.prose)
        return any(re.search(rf"\b{fold(word)}", said) for word in self.language.online)

    @property
    def _locations(self) -> list[str]:
        return [each.name for each in self.input.business.locations if isinstance(each, Place)]

    @cached_property
    def traits(self) -> tuple[str, ...]:
        """The sorts of business that this is, in the order of the phrase table. The goal decides first."""
        business, tables = self.input.business, self.language.traits
        negations = self.language.words.negations
        affirmed = [each for each in sentences(business.description) if negations.isdisjoint(words_of(each))]
        goal, told = (
            {
                name
                for name, table in tables.items()
                if set(table.get("cues", "").split()) & set(words_of(text))
            }
            for text in (business.goal, " ".join(affirmed))
        )
        # A brief gives a country by its bare name; a town, a radius and a location ID have more.
        is_near = all(re.search(r"[,\d]", name) for name in self._locations)
        signs = (
            {self.sort},
            goal,
            {"app"} if self.input.app else set(),
            told & {"service"} if is_near else set(),
            told,
            {"service"} if business.phone or is_near else set(),
        )
        kind = next((each for said in signs for each in ("app", "shop", "service") if each in said), "")
        found = {kind, "any"} | ((goal | told) & {"quote", "booking"} if kind == "service" else set())
        if business.phone and kind != "app":
            found.add("phone")
        if is_near and kind != "app" and not (kind == "shop" and self.is_online):
            found.add("local")
        return tuple(name for name in tables if name in found)

    @cached_property
    def place(self) -> str:
        """The town of a local business, as the advertiser spells it."""
        towns = [name.split(",")[0] for name in self._locations if not re.search(r"\d", name)]
        if "local" not in self.traits or len(towns) > 1:
            return ""
        # Google's names for towns are English.
        if towns and (self.language.title_case or towns[0] in self.prose):
            return towns[0]
        return self.town

    @cached_property
    def town(self) -> str:
        """Where the goal or the description's first sentence says that the business is."""
        business, words = self.input.business, self.language.words
        said = ". ".join([business.goal, *sentences(business.description)[:1]])
        names = re.findall(rf"\b(?:{'|'.join(sorted(words.locatives))}) ({_TOWN})", said)
        return next((name for name in names if name.lower() not in words.talk and name != self.brand), "")

    @cached_property
    def values(self) -> dict[str, str]:
        """The placeholders that any pattern may use."""
        focus, vague = self.input.focus, self.language.words.vague
        offers = (each.name for each in self.offers if not each.is_trade and each.name.lower() not in vague)
        return {
            "brand": self.brand,
            "offer": focus.name if focus else next(offers, ""),
            "place": self.place,
            "online": self.language.online[0] if self.is_online else "",
        }

    def phrases(self, key: str) -> list[str]:
        return [pattern for name in self.traits for pattern in self.language.traits[name].get(key, ())]

    def is_for_sale(self, name: str) -> bool:
        """Whether one can order this, as one cannot a plumber or a wine club."""
        stems = self.language.stems
        offer = next((each for each in self.offers if stems(each.name) == stems(name)), None)
        if offer:
            return not offer.is_trade
        noun = self.language.noun_in(name.split())
        return "shop" not in self.traits or self.language.is_plural(noun) or stem(noun) == stem(self.head)

    def in_sentence(self, name: str) -> str:
        """A category or page name as it stands inside a sentence. Proper nouns keep their capitals."""
        if self.language.capital_nouns:
            return name
        return " ".join(
            word.lower() if word.istitle() and word not in self._proper_nouns else word
            for word in name.split()
        )

    @cached_property
    def _proper_nouns(self) -> set[str]:
        prose = self._unbranded
        return {word for word in re.findall(r"(?<=[a-zà-ÿ,] )\w+", prose) if word.lower() not in prose}

    def qualified(self, name: str) -> str:
        """A category with the word that says of what, where it lacks one: `blends` gives `coffee blends`."""
        language, said = self.language, words_of(name)
        if not self.head or not said or stem(self.head) in fold(name):
            return name
        is_shop = "shop" in self.traits
        if language.noun_in(said) in language.words.vague:
            # `Brewing gear` may be for beer, but `toilet repair` says it all.
            form = "vague" if len(said) == 1 or (is_shop and not language.head_first) else ""
        elif not is_shop or any(language.stems(offer.name) == language.stems(name) for offer in self.offers):
            form = ""
        elif language.is_plural(name):
            form = "plural" if len(said) == 1 else ""
        else:
            form = "singular"
        return next(fillings(language.qualified.get(form, NAME), {"name": name, "head": self.head}), name)

    @cached_property
    def _rivals(self) -> list[str]:
        return [f" {fold(as_keyword(name))} " for name in self.input.business.competitors]

    def names_a_rival(self, text: str) -> bool:
        said = f" {fold(as_keyword(text)).replace('. ', ' ').rstrip('.')} " if self._rivals else ""
        return any(rival in said for rival in self._rivals)

    def may_say(self, text: str, entity_ids: Sequence[str] = ()) -> bool:
        return (
            not _UNSIGHTLY.search(text)
            and self.rules.text_is_fit(text, entity_ids)
            and not self.names_a_rival(text)
        )

    def texts(
        self, patterns: Iterable[str], values: Values, longest: int, ids: Sequence[str] = ()
    ) -> list[str]:
        """Each pattern's first alternative that fits and may be said."""
        patterns = list(patterns)
        limit = limits.Texts(limits.Span(0, len(patterns)), longest)
        filled = fill_texts(patterns, self.values | dict(values), limit, lambda text: self.may_say(text, ids))
        return list(map(upper_first, filled))

    def headlines(self, key: str, values: Values, longest: int, ids: Sequence[str] = ()) -> list[str]:
        """The phrases under `key`, in the capitals of a headline."""
        return self.texts(self.phrases(key), self.titled(self.values | dict(values)), longest, ids)

    def titled(self, values: Values) -> dict[str, str]:
        """The brand keeps its own capitals."""
        return {
            name: value if name == "brand" else self.language.title(value) for name, value in values.items()
        }
