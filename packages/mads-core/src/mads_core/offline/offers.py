"""Finding what a business sells, in its goal and its description."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from mads_core.input.model import Business
from mads_core.offline.clauses import after_subject
from mads_core.offline.language import Language, stem, tokens_of, words_of
from mads_core.patterns import NAME, sentences

_LONGEST_OFFER = 4
_MEASURE = re.compile(r"\d+-[^\W\d]+")
# In all six languages a preposition follows it.
_SPECIALTY = re.compile("e?sp[eé][cz]iali")


@dataclass(frozen=True, slots=True)
class Offer:
    """Something that people search for. A trade, such as `plumber`, is not itself for sale.

    `audience` is the words that follow it in `courses for children`.
    """

    name: str
    is_trade: bool = False
    is_goal: bool = False
    audience: str = ""


class _Sentence:
    def __init__(self, text: str, language: Language, *, is_goal: bool = False) -> None:
        self.text, self.language, self.is_goal = text, language, is_goal
        self.tokens, self.said = tokens_of(text), words_of(text)

    def word(self, index: int) -> str:
        return self.said[index] if index < len(self.said) else "."

    def is_content(self, index: int, opening: bool = False) -> bool:
        """Many English verbs are nouns too, as in `boiler repair`, but not where they open a phrase."""
        word, language = self.word(index), self.language
        is_noun_too = language.title_case and not opening and word not in language.words.copulas
        is_verb = word in language.verbs and not (is_noun_too and word in language.jobs)
        return word[0].isalpha() and word not in language.words.function and not is_verb

    def phrase_at(self, start: int) -> tuple[str, int]:
        """The name of a thing that starts here, or "", and where its phrase ends."""
        words = self.language.words
        while self.word(start) in words.articles or _MEASURE.fullmatch(self.word(start)):
            start += 1
        end = start
        while self.is_content(end, end == start) or (
            end > start and self.word(end) in words.links and self.is_content(end + 1)
        ):
            end += 1
        # `A wide range of teas` is about teas.
        if self.word(end) in words.abouts - words.fors and all(map(self._is_filler, range(start, end))):
            return self.phrase_at(end + 1)
        # In `coffee roasted in Portland` the participle belongs to what follows.
        is_open = self.word(end) in words.prepositions | words.locatives and not self.is_goal
        dangles = is_open and end - start > 1 and self.language.is_participle(self.said[end - 1])
        return self._core(start, end - dangles), end

    def _is_filler(self, index: int) -> bool:
        words, word = self.language.words, self.said[index]
        if self.language.capital_nouns and (index == 0 or not self.tokens[index][0][0].isupper()):
            return True
        return word in words.talk or word in words.praise or word in words.links

    def _core(self, start: int, end: int) -> str:
        """The first run of words that say something."""
        language, words = self.language, self.language.words
        start = next((index for index in range(start, end) if not self._is_filler(index)), end)
        stops = (i for i in range(start, end) if self._is_filler(i) and self.said[i] not in words.links)
        end = next(stops, end)
        while start < end and (
            self._is_filler(end - 1)
            or (not language.head_first and language.is_participle(self.said[end - 1]))
        ):
            end -= 1
        if language.head_first and end - start > 2 and self.said[end - 1] in words.perks:
            end -= 1 + (self.said[end - 2] in words.links)
        said = self.said[start:end]
        # `Free delivery` is a perk, and `gluten free bread` is bread.
        is_perk = not words.perks.isdisjoint((*said[:1], *said[-1:]))
        if not 0 < len(said) <= _LONGEST_OFFER or is_perk or words.umbrellas.issuperset(said):
            return ""
        name = self.text[self.tokens[start].start() : self.tokens[end - 1].end()]
        opens_sentence = start == 0 and self.tokens[0][0].istitle()
        return name[0].lower() + name[1:] if opens_sentence else name

    def offer_at(self, start: int) -> tuple[Offer, int]:
        name, end = self.phrase_at(start)
        audience, after = self.phrase_at(end + 1) if self.word(end) in self.language.words.fors else ("", end)
        if not audience:
            return Offer(name, is_goal=self.is_goal), end
        return Offer(
            name, is_goal=self.is_goal, audience=f"{self.word(end)} {audience}"
        ), after if name else end

    def list_at(self, start: int) -> Iterator[Offer]:
        """The things of a list such as `tea, teapots and cups`."""
        language, is_last = self.language, False
        while self.word(start) != "." and not language.is_verb(self.word(start)):
            offer, end = self.offer_at(start)
            # Only a verb that we do not know stands before `them` or `the`.
            if self.word(end) in {"it", "them", *language.words.articles}:
                return
            if offer.name:
                yield offer
            start = end + (self.word(end) == ",")
            if is_last or (end == start and self.word(start) not in language.words.ands):
                return
            is_last = self.word(start) in language.words.ands
            start += is_last


def find_offers(business: Business, brand: str, language: Language) -> list[Offer]:
    """What the goal names comes first. Each offer is given once."""
    found = _of_goal(business, language)
    for number, text in enumerate(sentences(business.description)):
        found += _of_sentence(_Sentence(text, language), brand, number == 0)
    own_name = set(language.stems(brand))
    offers: dict[frozenset[str], Offer] = {}
    for offer in found:
        if (stems := frozenset(language.stems(offer.name))) and stems != own_name:
            first = offers.setdefault(stems, offer)
            offers[stems] = replace(first, audience=first.audience or offer.audience)
    return list(offers.values())


def _of_goal(business: Business, language: Language) -> list[Offer]:
    """The first things named after `sell` or `calls for` or, failing that, that the description names too."""
    goal, words = _Sentence(business.goal, language, is_goal=True), language.words
    known = set(language.stems(f"{business.name} {business.description}"))
    for start, word in enumerate(goal.said):
        before = goal.said[start - 1] if start else ""
        is_inside = start > 1 and goal.is_content(start - 1)
        if before in words.locatives or is_inside or not (start or stem(word) in known):
            continue
        follows_cue = before in words.sells | words.abouts or not words.abouts.isdisjoint(
            goal.said[start:][:3]
        )
        # The `tap` of `tap to give` or the `ready` of `ready to wear` is no thing by itself.
        is_trusted = follows_cue and not (goal.word(start + 1) == "to" and not language.is_plural(word))
        offers = [
            offer
            for offer in goal.list_at(start)
            if is_trusted or stem(language.noun_in(offer.name.split())) in known
        ]
        if offers:
            return offers
    return []


def _of_sentence(sentence: _Sentence, brand: str, is_first: bool) -> Iterator[Offer]:
    language, said = sentence.language, sentence.said
    words, verb = language.words, after_subject(said, language, brand)
    if words.negations.intersection(said) or (verb is None and not is_first):
        return
    if verb is None:
        if not any(map(language.is_verb, said)):
            yield from (replace(offer, is_trade=True) for offer in sentence.list_at(0))
    elif sentence.word(verb) in words.copulas:
        offer = sentence.offer_at(verb + 1)[0]
        # `Acme is invoicing software` has no article, and `Acme is open late` no noun.
        if sentence.word(verb + 1) in words.articles or language.noun_in(offer.name.split()) in words.vague:
            yield replace(offer, is_trade=True)
    joints = {",", *words.ands, *words.leaning, *words.we}
    for index, word in enumerate(said):
        if word in language.jobs and (index == verb or (index and said[index - 1] in joints)):
            yield from _jobs(sentence, index)
        elif word in words.sells:
            yield from sentence.list_at(index + 1 + bool(_SPECIALTY.match(word)))


def _jobs(sentence: _Sentence, verb: int) -> Iterator[Offer]:
    """`We repair and install boilers` offers boiler repair and boiler installation."""
    language, start = sentence.language, verb + 1
    while sentence.word(start) in {",", *language.words.ands} and language.is_verb(sentence.word(start + 1)):
        start += 2
    for offer in sentence.list_at(start):
        name = language.singular(offer.name) if language.title_case else offer.name
        yield Offer(language.jobs[sentence.said[verb]].replace(NAME, name))


def head_word(offers: Sequence[Offer], prose: str, language: Language) -> str:
    """The one word for what the business sells, such as `coffee`; empty if it has none."""
    counts = Counter(language.stems(prose))
    words = language.words
    unfit = words.function | words.vague | words.umbrellas | words.talk | words.praise | words.shelves
    heads: dict[str, str] = {}
    for offer in [each for each in offers if not each.is_trade] or offers:
        # Of words used equally often, `max` takes the first: the noun that the others describe.
        own = offer.name.split() if language.head_first else offer.name.split()[::-1]
        if fit := [word for word in own if word.lower() not in unfit]:
            word = max(fit, key=lambda word: counts[stem(word)])
            heads.setdefault(stem(word), word)
    first, *others = sorted(heads, key=lambda each: -counts[each]) or [""]
    # A shop of hoodies and caps has no one word.
    return "" if not first or (others and counts[others[0]] == counts[first]) else heads[first]
