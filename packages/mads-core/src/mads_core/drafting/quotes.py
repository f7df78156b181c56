"""The advertiser's own sentences, as code may quote them: whole, or not at all."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, zip_longest
from typing import Protocol

from mads_core.drafting.goods import goods_of
from mads_core.drafting.language import Language, language_of, upper_first
from mads_core.google import limits
from mads_core.google.keywords import is_one_word
from mads_core.input.model import Business, CatalogItem
from mads_core.support.sentences import sentences
from mads_core.support.text import distinct, length

MOST_KIT_HEADLINES = 5
MOST_OWN_HEADLINES = 3
# Any shorter, and it is a headline with a stop.
_THIN_DESCRIPTION = limits.HEADLINE + 2

_NOT_PROSE = re.compile(
    r"https?:|www\.|@|…|\.\.\.|[|{}<>*•?\"“”]|:$|^[^\w$€£¿¡#]|\b[A-Z]{5,}\W+[A-Z]{2}|\d/\d+/\d"
)
# A stop inside a text, or a label such as `Size: 4 cm`, makes no headline.
_NO_HEADLINE = re.compile(r"[.!;:] ")
_PRICE = re.compile(
    r"(?:(?:[$€£]|\b(?:CHF|EUR|USD|GBP)) ?[\d.,]++|\d ?(?:[$€£]|(?:CHF|EUR|USD|GBP|euros?|reais|dollars)\b))"
    r"(?! off)",
    re.IGNORECASE,
)
_FILLER = re.compile("lorem ipsum|pellentesque|vestibulum", re.IGNORECASE)


class IsFitFor(Protocol):
    """Whether code may use a text, in an ad for these items."""

    def __call__(self, text: str, entity_ids: Sequence[str] = (), /) -> bool: ...


@dataclass(frozen=True, slots=True)
class Lines:
    headlines: tuple[str, ...] = ()
    descriptions: tuple[str, ...] = ()
    callouts: tuple[str, ...] = ()


def statements(text: str, language: Language) -> list[str]:
    """The sentences without their last stop. `Shipping is free. Only in town.` is one statement."""
    found: list[str] = []
    for sentence in (each.lstrip("-–• ") for each in sentences(text)):
        is_condition = language.conditions.opens(sentence) or (
            language.conditions.within(sentence) and not language.perks.within(sentence)
        )
        found.append(f"{found.pop()}. {sentence}" if found and is_condition else sentence)
        found[-1] = upper_first(found[-1].rstrip(".!。 "))
    return found


def is_quotable(statement: str, language: Language) -> bool:
    """Whether it stands alone, and nothing in it suggests that it is not meant for customers."""
    return (
        not is_one_word(statement)
        and not _NOT_PROSE.search(statement)
        and statement.count("(") == statement.count(")")
        and not language.leaning.opens(statement)
        and not language.doubts.within(statement)
        and statement.rpartition(" ")[2] not in language.joints
        and statement[-1] not in ",;-"
    )


def _unconditional(said: Sequence[str], language: Language) -> Iterator[str]:
    """Those that can be quoted alone. What follows an offer may be its condition, unless it is surely not."""
    for statement, following in zip_longest(said, said[1:]):
        is_apart = following is None or (
            not (language.conditions.within(following) or language.joints.opens(following))
            and is_quotable(following, language)
            and any((language.perks.within(following), language.speakers.opens(following)))
        )
        is_offer = language.deals.within(statement) or re.search(r"[%$€£]", statement)
        if is_quotable(statement, language) and (is_apart or not is_offer):
            yield statement


def notes_of(item: CatalogItem, language: Language, *, with_first: bool = False) -> list[str]:
    """The notes that surely praise an item, since others may be warnings. A model may ask for the first."""
    if not (with_first or language.merits.within(item.notes)) or _FILLER.search(item.notes):
        return []
    found = statements(item.notes, language)
    first = found[:1] if with_first else ()
    praise = (it for it in _unconditional(found, language) if it in first or language.merits.within(it))
    return distinct(praise, [item.name])


def as_headlines(quoted: Iterable[str], language: Language) -> Iterator[str]:
    fitting = (each for each in quoted if length(each) <= limits.HEADLINE and not _NO_HEADLINE.search(each))
    return map(language.headline, fitting)


def as_descriptions(quoted: Iterable[str]) -> list[str]:
    """Each takes as many statements as fit, in their order."""
    texts: list[str] = []
    for sentence in (f"{each}." for each in quoted if length(each) < limits.DESCRIPTION):
        roomy = (at for at, text in enumerate(texts) if length(f"{text} {sentence}") <= limits.DESCRIPTION)
        if (at := next(roomy, None)) is None:
            texts.append(sentence)
        else:
            texts[at] += f" {sentence}"
    return texts


class Quotes:
    """Shares the statements out. One about some of what is sold stands only in its ads and the brand's."""

    def __init__(self, business: Business, categories: Iterable[str], is_fit: IsFitFor) -> None:
        self._business, self._categories, self._is_fit = business, tuple(categories), is_fit
        self._language, self._goods = language_of(business.language), goods_of(business.language)

    @cached_property
    def _candidates(self) -> list[str]:
        business = self._business
        if business.highlights:
            return [each.rstrip(".! ") for each in business.highlights]
        return statements(business.description, self._language)

    @cached_property
    def _quoted(self) -> list[str]:
        language, chosen = self._language, self._candidates
        if not self._business.highlights:
            # The first sentence says what the business is.
            alone = _unconditional(chosen, language)
            chosen = [each for each in alone if each == self._candidates[0] or language.perks.within(each)]
        return distinct(each for each in chosen if length(each) < limits.DESCRIPTION and self._is_fit(each))

    @property
    def left_out(self) -> list[str]:
        return distinct(self._candidates, self._quoted)

    @cached_property
    def _subjects(self) -> set[frozenset[str]]:
        """The words of each offer, page and category. `Implants` and `Dental Implants` are one subject."""
        language, business = self._language, self._business
        pages = (page.name for page in business.pages if not language.navigation.within(page.name))
        names = set(map(language.roots, (*business.offers, *pages, *self._categories)))
        return {each for each in names if each and not any(each < other for other in names)}

    @cached_property
    def _telling(self) -> list[frozenset[str]]:
        """For each subject, the words that name it and few others."""
        language, uses = self._language, Counter(chain(*self._subjects))
        vague = filter(language.is_vague, (*self._categories, *(page.name for page in self._business.pages)))
        idle = language.roots(" ".join((self._business.name, *vague)))
        most = max(1, len(self._subjects) // 3)
        return [frozenset(root for root in each if uses[root] <= most) - idle for each in self._subjects]

    def _named_by(self, statement: str) -> list[frozenset[str]]:
        """The subjects that it names whole, or else by a word of their own, or else by their goods."""
        language, business = self._language, self._business
        # `Family owned` is not about `family law`.
        roots = language.roots(language.dealings.removed_from(statement))
        # `Bad` opens the compound `Badsanierung`.
        openings = tuple(root for root in roots if len(root) > 2 and not language.root_length)
        ways = (
            (each for each in self._subjects if len(each) > 1 and each <= roots),
            (roots & each for each in self._telling),
            (frozenset(it for it in each if it.startswith(openings)) for each in self._telling),
            (language.roots(it.noun) for it in self._goods.within(statement) if not business.highlights),
        )
        return next(filter(None, (list(filter(None, way)) for way in ways)), [])

    def _is_about_all(self, statement: str) -> bool:
        """Of one that names no subject. `Wide widths in stock` is about the shoes, and not the socks."""
        language, business = self._language, self._business
        if language.dealings.within(statement):
            return True
        # In a shop of several kinds, `Made to order` may be about just one.
        if not business.highlights:
            return not self._categories[1:]
        return self._is_one_product or language.perks.within(statement)

    @cached_property
    def _is_one_product(self) -> bool:
        opening = " ".join((self._business.goal, *sentences(self._business.description)[:1]))
        return self._language.programs.within(opening) and not self._categories

    @cached_property
    def narrow(self) -> dict[str, list[frozenset[str]]]:
        """Each statement that may not hold for all that is sold, with its subjects besides the brand."""
        language, is_chosen, found = self._language, bool(self._business.highlights), {}
        for statement in self._quoted if len(self._subjects) > 1 else ():
            # The first sentence says what the business is, unless it lists some of its goods.
            is_a_list = language.selling.within(statement) and ", " in statement
            if statement == self._candidates[0] and not (is_chosen or is_a_list):
                continue
            # `Free delivery except mattresses` is about all the rest.
            named = [] if language.conditions.within(statement) else self._named_by(statement)
            is_about_orders = language.dealings.within(statement) or language.discounts.within(statement)
            is_priced = _PRICE.search(statement) and not is_about_orders
            is_unsure = not (named or self._is_about_all(statement))
            if is_priced and not self._is_one_product:
                # A price needs the whole name: a `Standard tub` is no `Clawfoot Tub`.
                found[statement] = [it for it in self._subjects if it <= language.roots(statement)]
            elif 0 < len(named) < len(self._subjects):
                found[statement] = named
            elif is_unsure:
                # A highlight is mostly written with the first offer in mind.
                first = self._business.offers[:1] if is_chosen else ()
                found[statement] = list(filter(None, map(language.roots, first)))
        return found

    @cached_property
    def shared(self) -> Lines:
        """For the brand kit and the callouts. A callout may not repeat a headline."""
        general = [each for each in self._quoted if each not in self.narrow]
        short = list(as_headlines(general, self._language))
        spare = [each for each in short if length(each) <= limits.CALLOUT]
        # Google shows callouts only two or more together.
        count = max(len(short) - MOST_KIT_HEADLINES, 2 if len(short) > 3 else 0)
        callouts = spare[-count:] if count and spare[1:] else []
        longest_first = sorted(general, key=lambda each: length(each) <= limits.HEADLINE)
        return Lines(
            tuple(distinct(short, callouts)[:MOST_KIT_HEADLINES]),
            _substantial(as_descriptions(longest_first))[:2],
            tuple(callouts[: limits.CALLOUTS.count.most]),
        )

    @property
    def of_brand(self) -> Lines:
        return self._own(self.narrow)

    def about(self, subject: str) -> Lines:
        return self._own(self._about(subject))

    def of_item(self, item: CatalogItem) -> Lines:
        notes = (each for each in notes_of(item, self._language) if self._is_fit(each, (item.id,)))
        kinds = (item.category, self._language.noun(item.name)) if self.narrow else ()
        return self._own(distinct(chain(notes, *map(self._about, kinds))))

    def _about(self, subject: str) -> Iterator[str]:
        """What is said of sofas is not said of `Sofa Covers`, but it is of `Sofa Repair`."""
        roots, noun = self._language.roots(subject), self._language.noun(subject)
        is_another = self._goods.is_listed(noun) and self._goods.within(subject.replace(noun, ""))
        needed = self._language.roots(noun if is_another else "")
        return (
            each for each, subjects in self.narrow.items() if any(needed <= it <= roots for it in subjects)
        )

    def _own(self, found: Iterable[str]) -> Lines:
        quoted = list(found)
        headlines = tuple(as_headlines(quoted, self._language))
        return Lines(headlines[:MOST_OWN_HEADLINES], _substantial(as_descriptions(quoted))[:1])


def _substantial(descriptions: Iterable[str]) -> tuple[str, ...]:
    return tuple(each for each in descriptions if length(each) >= _THIN_DESCRIPTION)
