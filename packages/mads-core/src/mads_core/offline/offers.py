"""Finding what a business sells, in its goal and its description."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mads_core.input.model import Business
from mads_core.offline.clauses import after_subject
from mads_core.offline.language import Language, stem, tokens_of, words_of
from mads_core.patterns import NAME, sentences

_LONGEST_OFFER = 4
# In all six languages a preposition follows it.
_SPECIALTY = re.compile("e?sp[eé][cz]iali")


@dataclass(frozen=True, slots=True)
class Offer:
    """Something that people search for. A trade, such as `plumber`, is not itself for sale."""

    name: str
    is_trade: bool = False


class _Sentence:
    def __init__(self, text: str, language: Language) -> None:
        self.text, self.language = text, language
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
        while self.word(start) in words.articles:
            start += 1
        end = start
        while self.is_content(end, end == start) or (
            end > start and self.word(end) in words.links and self.is_content(end + 1)
        ):
            end += 1
        if self.word(end) in {"of", *words.links} and all(map(self._is_filler, range(start, end))):
            return self.phrase_at(end + 1)
        return self._core(start, end), end

    def _is_filler(self, index: int) -> bool:
        words, word = self.language.words, self.said[index]
        if self.language.capital_nouns and (index == 0 or not self.tokens[index][0][0].isupper()):
            return True
        return word in words.talk or word in words.praise or word in words.links

    def _core(self, start: int, end: int) -> str:
        language = self.language
        while start < end and self._is_filler(start):
            start += 1
        for index in range(start + 1, end):
            is_noun_next = index + 1 < end and not language.is_trailing(self.said[index + 1])
            if (language.is_trailing(self.said[index]) and not is_noun_next) or (
                self._is_filler(index) and self.said[index] not in language.words.links
            ):
                end = index
                break
        while start < end and self._is_filler(end - 1):
            end -= 1
        said = self.said[start:end]
        if not 0 < len(said) <= _LONGEST_OFFER or language.words.perks.intersection(said):
            return ""
        if language.is_trailing(said[-1]) or (said[-1] in language.words.umbrellas and len(said) == 1):
            return ""
        name = self.text[self.tokens[start].start() : self.tokens[end - 1].end()]
        return name if start or language.capital_nouns else language.in_sentence(name, self.text)

    def list_at(self, start: int) -> Iterator[str]:
        """The things of a list such as `tea, teapots and cups`."""
        ands, is_last = self.language.words.ands, False
        while self.word(start) != "." and self.word(start) not in self.language.verbs:
            name, end = self.phrase_at(start)
            # In `clears and repairs drains`, and in `ships it`, a verb that we do not know stood here.
            if self.word(end) in {"it", "them", *self.language.words.articles}:
                return
            if name:
                yield name
            start = end + (self.word(end) == ",")
            if is_last or (end == start and self.word(start) not in ands):
                return
            is_last = self.word(start) in ands
            start += is_last


def find_offers(business: Business, brand: str, language: Language) -> list[Offer]:
    """What the goal names comes first. Each offer is given once."""
    found = list(_of_goal(business, language))
    for number, text in enumerate(sentences(business.description)):
        found += _of_sentence(_Sentence(text, language), brand, number == 0)
    own_name = set(language.stems(brand))
    offers: dict[frozenset[str], Offer] = {}
    for offer in found:
        if (stems := frozenset(language.stems(offer.name))) and stems != own_name:
            offers.setdefault(stems, offer)
    return list(offers.values())


def _of_goal(business: Business, language: Language) -> Iterator[Offer]:
    """The first things named after a verb of selling or, failing that, that the description names too."""
    goal = _Sentence(business.goal, language)
    known = set(language.stems(f"{business.name} {business.description}"))
    words = language.words
    for start in range(len(goal.said)):
        before = goal.said[start - 1] if start else ""
        if before in words.locatives or (start and goal.is_content(start - 1) and start > 1):
            continue
        if start == 0 and stem(goal.said[0]) not in known:
            continue
        names = [
            name
            for name in goal.list_at(start)
            if before in words.sells or known.issuperset(language.stems(name)[-1:])
        ]
        if names:
            yield from map(Offer, names)
            return


def _of_sentence(sentence: _Sentence, brand: str, is_first: bool) -> Iterator[Offer]:
    language, said = sentence.language, sentence.said
    words = language.words
    if not said or words.negations.intersection(said):
        return
    verb = after_subject(said, language, brand)
    if verb is None:
        if is_first and not language.verbs.intersection(said):
            yield from (Offer(name, is_trade=True) for name in sentence.list_at(0))
        if not is_first:
            return
    elif sentence.word(verb) in words.copulas and sentence.word(verb + 1) in words.articles:
        if name := sentence.phrase_at(verb + 1)[0]:
            yield Offer(name, is_trade=True)
    for index, word in enumerate(said):
        is_verb = index == verb or (
            index and said[index - 1] in {",", *words.ands, *words.leaning, *words.we}
        )
        if word in language.jobs and is_verb:
            yield from _jobs(sentence, index)
        elif word in words.sells:
            is_specialty = bool(_SPECIALTY.match(word))
            yield from map(Offer, sentence.list_at(index + 1 + is_specialty))


def _jobs(sentence: _Sentence, verb: int) -> Iterator[Offer]:
    """`We repair and install boilers` offers boiler repair and boiler installation."""
    language, start = sentence.language, verb + 1
    while sentence.word(start) in {",", *language.words.ands} and sentence.word(start + 1) in language.verbs:
        start += 2
    for name in sentence.list_at(start):
        yield Offer(language.jobs[sentence.said[verb]].replace(NAME, language.singular(name)))


def head_word(offers: Sequence[Offer], prose: str, language: Language) -> str:
    """The one word for what the business sells, such as `coffee`; empty if it has none."""
    counts = Counter(language.stems(prose))
    words = language.words
    unfit = words.function | words.vague | words.umbrellas | words.talk | words.praise | words.shelves
    heads: dict[str, str] = {}
    for offer in offers:
        # Of words used equally often, `max` takes the first: the noun that the others describe.
        own = offer.name.split() if language.head_first else offer.name.split()[::-1]
        if fit := [word for word in own if word.lower() not in unfit]:
            word = max(fit, key=lambda word: counts[stem(word)])
            heads.setdefault(stem(word), word)
    first, *others = sorted(heads, key=lambda each: -counts[each]) or [""]
    # A shop of hoodies and caps has no one word.
    return "" if not first or (others and counts[others[0]] == counts[first]) else heads[first]
