"""What an ad is about: the headlines that name it, and the lines of the brand kit that are about less."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice

from mads_core.drafting.drafts import GroupDraft, Intent, PlannedGroup, ShortName
from mads_core.drafting.goods import goods_of
from mads_core.drafting.language import Language, language_of, upper_first
from mads_core.drafting.placeholders import NAME, Values, fill_texts
from mads_core.drafting.short_names import cuts
from mads_core.google import limits
from mads_core.google.keywords import folded_words, is_one_word
from mads_core.input.model import Business, CatalogItem, Input
from mads_core.support.text import distinct, fold, length, normalize

IsFit = Callable[[str], bool]
# Whether a text about these items breaks no rule in this place.
IsSound = Callable[[str, limits.Slot, tuple[str, ...]], bool]

_LEGAL_FORM = re.compile(
    r",? (?:(?i:inc|llc|llp|ltd|ltda|limited|lda|gmbh(?: & co\.? kg)?|sarl|s\.?r\.?l|s\.p\.a|s\.[al])"
    r"|AG|SAS|SpA)\.?$"
)
_ONE_HEADLINE = limits.Texts(limits.Span(0, 1), limits.HEADLINE)
_ONE_DESCRIPTION = limits.Texts(limits.Span(0, 1), limits.DESCRIPTION)


@dataclass(frozen=True, slots=True)
class Subject:
    """Code writes it in its `forms`, longest first. `others` name it too, and its `kind` alone does not."""

    forms: Sequence[str]
    others: Sequence[str] = ()
    kind: str = ""

    def is_named_by(self, text: str, language: Language) -> bool:
        if self.forms[0] and f" {self.forms[0]} " in f" {text} ":
            return True
        said, kind = language.roots(text), language.roots(self.kind)
        for name in map(language.roots, (*self.forms, *self.others)):
            shared = said & name
            is_most = len(shared) > 1 and len(shared) * 2 >= len(name) and not shared <= kind
            if name and (shared == name or is_most):
                return True
        return False


@lru_cache(maxsize=8)
def _brand_forms(name: str, terms: tuple[str, ...]) -> tuple[str, ...]:
    name = _LEGAL_FORM.sub("", re.sub("[®™©]", "", name)).strip() or name
    # A brand term that is no part of the name may be a misspelling.
    parts = (re.search(rf"(?<!\w){re.escape(term)}(?!\w)", name, re.IGNORECASE) for term in terms)
    first = re.split(r" [-–—|] |[:,(]", name)[0].strip()
    return tuple(distinct([name, first, *(upper_first(part[0]) for part in parts if part)]))


def brand_forms(business: Business) -> tuple[str, ...]:
    """The business's name as ads show it, and then its shorter forms."""
    return _brand_forms(business.name, business.brand_terms)


def item_subject(item: CatalogItem, name: ShortName) -> Subject:
    return Subject(name.forms, (name.search, *item.aliases), item.category)


def topic_subject(planned: PlannedGroup, intent: Intent, draft: GroupDraft, business: Business) -> Subject:
    """What its keywords ask for. An ad does not name the rival whose name it buys."""
    if intent in (Intent.BRAND, Intent.COMPETITOR):
        return Subject(brand_forms(business), business.brand_terms)
    language, searches = language_of(business.language), [*map(normalize, draft.keywords.variants)]
    # Keywords have no capitals, so each word takes those that it has elsewhere.
    inner = (word for text in (*draft.headlines, *draft.descriptions) for word in text.split()[1:])
    spellings = {word.lower(): word for word in (each.strip(".,:") for each in inner)}
    spelled = (" ".join(spellings.get(word, word) for word in search.split()) for search in searches)
    is_a_search = language.roots(planned.name) in map(language.roots, searches) and planned.name[:1].isupper()
    is_its_name = is_a_search or planned.name in draft.headlines
    name = planned.name if is_its_name else language.headline(next(spelled, ""))
    return Subject([name, *map(language.headline, cuts(name, language))], searches)


def naming_headlines(patterns: Iterable[str], forms: Iterable[Values], is_fit: IsFit) -> Iterator[str]:
    """One for each pattern, with the first of the `forms` that it has room for."""
    left = list(dict.fromkeys(patterns))
    for rank, values in enumerate(forms):
        for pattern in tuple(left):
            for text in fill_texts([pattern], values, _ONE_HEADLINE, is_fit):
                # The name alone is worth one headline, and its shorter forms none.
                if not (rank and text == values.get("name") and NAME not in left):
                    left.remove(pattern)
                    yield text


def naming_description(
    names: Iterable[str], brand: str, language: Language, is_fit: IsFit
) -> tuple[str, ...]:
    """One, with the first of the `names` that it has room for, or none."""
    forms = ({"name": each, "brand": brand} for each in names)
    filled = (fill_texts([language.naming_description], it, _ONE_DESCRIPTION, is_fit) for it in forms)
    return next(filter(None, filled), ())


def with_subject(
    draft: GroupDraft, subject: Subject, business: Business, is_fit: IsFit, patterns: Sequence[str] = ()
) -> GroupDraft:
    """With the texts that it lacks to name its subject, from `patterns` if they will do, and its pins."""
    language = language_of(business.language)

    def is_naming(text: str) -> bool:
        return subject.is_named_by(text, language)

    naming, descriptions = list(filter(is_naming, draft.headlines)), draft.descriptions
    brand = "" if is_naming(brand_forms(business)[-1]) else brand_forms(business)[-1]
    forms = [{"name": each, "brand": brand} for each in subject.forms]
    added: list[str] = []
    for some in (patterns, language.naming_headlines):
        if (lacking := limits.SUBJECT_HEADLINES - len(naming) - len(added)) > 0:
            taken = set(map(normalize, (*draft.headlines, *added)))
            found = (it for it in naming_headlines(some, forms, is_fit) if normalize(it) not in taken)
            added += distinct(islice(filter(is_naming, found), lacking))
    if (naming or added) and not any(map(is_naming, descriptions)):
        descriptions += naming_description(subject.forms, brand, language, is_fit)
    pinned = (*naming, *added)[: limits.SUBJECT_HEADLINES]
    return replace(draft, headlines=(*draft.headlines, *added), descriptions=descriptions, pinned=pinned)


def narrow_lines(texts: Collection[str], advertiser: Input) -> dict[str, str]:
    """Each text that names just one of the things on sale, with that thing. A list names the range."""
    language, business = language_of(advertiser.business.language), advertiser.business
    plain = {text: f" {' '.join(folded_words(text.replace(business.name, ' ')))} " for text in texts}
    everything = " ".join(texts).lower()
    items = (item for item in advertiser.catalog if item.name.lower() in everything)
    named = [item.name for item in items if item.third_party or not is_one_word(item.name)]
    shelves = distinct((*business.offers, *advertiser.main_categories))
    trade = language.roots(business.name)
    if advertiser.focus or (len(shelves) < 2 and len(advertiser.catalog) < 2):
        return {}
    words = set(" ".join((*shelves, *(item.name for item in advertiser.catalog))).lower().split())
    audiences = list({language.roots(it): it for it in sorted(words) if it in language.audiences}.values())
    # `Boots That Fit` is about the `Hiking Boots`. A singular may be the trade, or no noun: `Top Rated`.
    plurals = (it.lower() for it in map(language.noun, shelves) if it.endswith("s"))
    nouns = distinct(filter(goods_of(business.language).named_by, plurals))
    # A title mostly opens with its maker. A word that the business says of itself is more than that.
    openings = {item.name.partition(" ")[0] for item in advertiser.catalog if item.third_party}
    told = language.roots(" ".join((business.name, business.description, *business.highlights, *shelves)))
    makers = [it for it in openings if not (language.roots(it) <= told or language.is_vague(it))]
    is_shared = len(openings) < 2 and all(item.third_party for item in advertiser.catalog)
    found = {}
    for text, said in plain.items():
        roots = language.roots(said.replace("swear ", "s "))  # `menswear`
        is_about_orders = language.dealings.within(text)
        for things in (
            [name for name in makers if not is_shared and name in text.split()],
            [name for name in named if f" {' '.join(folded_words(name))} " in said],
            [
                name
                for name in shelves
                if shelves[1:] and (own := language.roots(name)) - trade and own <= roots
            ],
            [
                it
                for it in nouns
                if nouns[1:]
                and f" {fold(it)} " in said
                and language.roots(it) - trade
                and not is_about_orders
            ],
            [it for it in audiences if audiences[1:] and language.roots(it) <= roots and not is_about_orders],
        ):
            if len(things) == 1 and not re.search(r"\w, \w", text) and length(things[0]) > 2:
                found[text] = things[0]
    return found
