"""Reading the names of things, and lists of them, at a given place in a sentence."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from mads_core.offline.language import Language, tokens_of, words_of

_LONGEST_NAME = 5
_CREDENTIAL = re.compile("-(?:led|run|owned|approved|rated|trained|certified)$")
_MEASURE = re.compile(r"\d+-[^\W\d]+|24/7|\d+(?:h|th)|\d+%?")


@dataclass(frozen=True, slots=True)
class Offer:
    """Something that people search for. A trade, such as `plumber`, is not itself for sale.

    Work, such as `bike repair`, is done on the spot.
    `audience` is the words that follow it in `courses for children`.
    """

    name: str
    is_trade: bool = False
    is_goal: bool = False
    is_work: bool = False
    audience: str = ""


class Sentence:
    def __init__(self, text: str, language: Language) -> None:
        self.text, self.language, self.words = text, language, language.words
        self.tokens, self.said = tokens_of(text), words_of(text)

    def word(self, index: int) -> str:
        return self.said[index] if 0 <= index < len(self.said) else "."

    def is_lower(self, index: int) -> bool:
        return index >= len(self.said) or not self.tokens[index][0][0].isupper()

    def _written(self, start: int, end: int) -> str:
        name = self.text[self.tokens[start].start() : self.tokens[end - 1].end()]
        is_opening = start == 0 and self.tokens[0][0].partition("-")[0].istitle()
        return name[0].lower() + name[1:] if is_opening and not self.language.capital_nouns else name

    def is_content(self, index: int, opening: bool = False) -> bool:
        """Many English verbs are nouns too, as in `boiler repair`, but not where they open a phrase."""
        word, language, words = self.word(index), self.language, self.words
        if word in words.function:
            return word == "it" and self.tokens[index][0] == "IT"
        if language.is_verb(word):
            is_last = self.word(index + 1) in {".", ",", *words.ands}
            is_noun = word in words.vague or (is_last and not opening and word not in words.copulas)
            return language.title_case and is_noun
        return (
            word[0].isalpha() or bool(re.fullmatch(r"\dd", word))
        ) and word not in words.mades | words.adverbs

    def span_at(self, start: int) -> tuple[int, int]:
        """Where the phrase that starts here has its first word of meaning, and where it ends."""
        words, language = self.words, self.language
        while self.word(start) in words.articles:
            start += 1
        if _MEASURE.fullmatch(self.word(start)):
            start += 1 + (self.word(start + 1) == "hour")
        # No noun is singular before a plural, so `Crio convites` opens with a verb.
        first, second = self.word(0), self.word(1)
        is_odd = language.is_plural(second) and not (language.is_plural(first) or language.is_vague(first))
        if language.head_first and not start and is_odd and self.is_content(0) and self.is_content(1):
            start = int(not language.is_firm(first))
        end = start
        while self.is_content(end, end == start) or (end > start and self._joins(end)):
            end += 1
        if language.title_case and not language.is_vague(self.word(end - 1)):
            # In `charity supporting carers` and `coffee roasted in Portland` the participle starts more.
            for index in range(start + 1, end):
                word, is_after_firm = self.said[index], language.is_firm(self.said[index - 1])
                is_open = all(map(language.is_participle, self.said[index:end]))
                is_doing = (
                    word.endswith("ing") and language.is_plural(self.said[index - 1]) and index + 1 < end
                )
                if is_open or is_doing or (is_after_firm and word.endswith(("ing", "ed"))):
                    return start, index
        return start, end

    def _joins(self, index: int) -> bool:
        word, words = self.word(index), self.words
        if self.language.title_case:
            is_code = word.isdigit() and self.tokens[index - 1][0].isupper()
            is_idiom = f"{self.word(index - 1)} {word}" in {"end of", "point of", "custom made"}
            return (is_code or is_idiom) and self.is_content(index + 1)
        if self.word(index - 1) in words.links and word in words.articles - words.indefinite - words.ours:
            return self.is_content(index + 1)
        following = index + 1 + (word in words.links and self.word(index + 1) in {"la", "l'"})
        if not self.is_content(following):
            return False
        # `Café da manhã` is one thing, and `vinhos da Serra` says where from.
        # `Borse in pelle` is one thing, and `tedesco in piccoli gruppi` says how.
        is_common = self.is_lower(following) and not (word in {"in", "en"} and self.is_content(following + 1))
        return (word in words.links and following == index + 1) or (
            word in words.binders | words.links and is_common
        )

    def _is_filler(self, index: int) -> bool:
        words, word = self.words, self.said[index]
        is_adjective = self.is_lower(index) or not (index or self.is_lower(1))
        if self.language.capital_nouns and is_adjective:
            # Of the forms of an adjective, that in `manuelle Therapie` is the same in a search.
            is_plain = word.endswith("e") and self.word(index - 1) not in words.articles
            if not is_plain or self.is_lower(index + 1):
                return True
        return word in words.talk or word in words.praise or word in words.function - {"it"}

    def name_of(self, start: int, end: int) -> str:
        """The phrase without its praise; empty if it names nothing that one searches for."""
        words, said, language = self.words, self.said, self.language
        if language.head_first:
            while start < end and said[start] in words.praise | {"mais", "más", "più"}:
                start += 1
            is_firm = self.word(start) in words.firms and self.word(start + 1) in {
                *words.links,
                *language.trades,
            }
            stops = (i for i in range(start + is_firm, end) if said[i] in words.talk | words.praise)
            end = next((i for i in stops if said[i - 1] not in words.links or said[i] in words.praise), end)
            while start < end and said[end - 1] in words.function:
                end -= 1
        else:
            while start < end and said[end - 1] in {"online", "direct", "business"}:
                end -= 1
            # Praise stands first, so whatever stands before it is praise too.
            start = max([start, *(i + 1 for i in range(start, end - 1) if self._is_praise(i))])
            if start < end and self._is_filler(end - 1) and said[end - 1] not in words.firms:
                return ""
        name = said[start:end]
        # `Free delivery` is a perk, and `gluten free bread` is bread.
        is_perk = not words.perks.isdisjoint((*name[:1], *name[-1:])) and not self._is_job(name)
        if not 0 < len(name) <= _LONGEST_NAME or is_perk or self.word(end) == "-":
            return ""
        return (
            "" if (words.umbrellas | words.talk | {"service"}).issuperset(name) else self._written(start, end)
        )

    def _is_praise(self, index: int) -> bool:
        word, words = self.said[index], self.words
        if word == "family":
            return self.word(index + 1) in words.firms
        is_boast = not self.is_lower(index) and word.endswith("'s") and word not in words.shelves
        is_boast |= bool(_CREDENTIAL.search(word))
        is_boast |= word.endswith("est") and self.word(index - 1).endswith("'s")
        return word in words.praise or is_boast or (self.language.capital_nouns and self._is_filler(index))

    def _is_job(self, name: Sequence[str]) -> bool:
        """`Troca de óleo`, `tax returns` and `shipping software`, unlike `easy returns`."""
        words = self.words
        is_tool = name[0].endswith("ing") and name[-1] in words.vague
        return (
            is_tool or name[0] in words.subjects or (name[0] in words.vague and name[-1] not in words.perks)
        )

    def _audience_at(self, index: int) -> str:
        if self.word(index) not in self.words.fors or self.word(index + 1) in self.words.articles:
            return ""
        start, end = self.span_at(index + 1)
        if end - start == 2 and self.said[start] in self.words.praise and not self._is_filler(end - 1):
            start += self.language.title_case
        is_many = not self.language.title_case or self.language.is_plural(self.word(end - 1))
        is_whole = 0 < end - start <= 2 and is_many and self.word(end) != "-"
        return f"{self.word(index)} {self._written(start, end)}" if is_whole else ""

    def list_at(self, start: int) -> list[Offer]:
        """The things of a list such as `tea, teapots and cups`."""
        return [offer for offer in _shared(list(self._members(start)), self.language) if offer.name]

    def _members(self, index: int) -> Iterator[Offer]:
        words, is_last, count = self.words, False, 0
        while True:
            start, end = self.span_at(index)
            after, count = self.word(end), count + 1
            # Only a verb that we do not know stands before `them` or `the`, and a subject before a verb.
            is_clause = count > 1 and self.language.is_verb(after) and not after.endswith("ing")
            if start == end or is_clause or after in {"it", "them", "you", *words.articles} - words.binders:
                return
            name, audience = self.name_of(start, end), self._audience_at(end)
            # `Slip and fall claims` is one member where the list goes on after it.
            is_pair = after in words.ands and end - start == 1 and count > 1
            if is_pair and self.word(pair := self.span_at(end + 1)[1]) in words.ands and pair > end + 2:
                name, end, after = self.name_of(start, pair), pair, self.word(pair)
            yield Offer(name, audience=audience)
            # In `doces para festa e cestas de café` the list goes on. In `for cats and dogs` it may not.
            past = end + len(audience.split())
            if audience and self.language.head_first and not self.language.is_plural(self.word(past - 1)):
                end, after = past, self.word(past)
            example = end + (after == ",")
            if self.word(example) in words.likes:
                index, is_last = example + 1 + (self.word(example + 1) == "as"), False
                continue
            has_and = self.word(example) in words.ands
            if is_last or not (has_and or after == ","):
                return
            index, is_last = example + has_and, has_and
            if self.word(index) in words.ours:
                return
            index += self.word(index) in words.links


def _shared(members: list[Offer], language: Language) -> list[Offer]:
    """Each member with the words that it borrows from a neighbour, and without those that name no thing."""
    if len(members) < 2 or language.capital_nouns:
        return members
    names = [member.name.split() for member in members]
    (_share_from_first if language.head_first else _share_from_last)(names, language)
    return [
        replace(member, name=" ".join(name), audience=members[-1].audience)
        if name[-1:] == names[-1][-1:]
        else replace(member, name=" ".join(name))
        for member, name in zip(members, names, strict=True)
    ]


def _share_from_last(names: list[list[str]], language: Language) -> None:
    first, *later = names
    noun = "".join(names[-1][-1:])
    for index in reversed(range(len(names) - 1) if len(names[-1]) > 1 else ()):
        name = names[index]
        if len(name) > 1 or (name and language.is_plural(name[0]) and name[0] not in language.trades):
            break
        if language.is_vague(noun) or language.is_firm(noun):
            # `Yoga and barre classes`.
            names[index] = name and [*name, noun]
        elif all(len(each) < 2 for each in names[:index]):
            # `Soft, warm and washable blankets`.
            names[index] = []
    # `Dog collars and leashes`, `boiler repair and installation`.
    if len(first) > 1 and all(len(name) == 1 for name in later):
        is_shared = first[-2].lower() in language.words.subjects or all(
            language.is_vague(n[-1]) for n in names
        )
        names[1:] = [[first[-2], *name] for name in later] if is_shared else later


def _share_from_first(names: list[list[str]], language: Language) -> None:
    links = language.words.links

    def is_job(name: Sequence[str]) -> bool:
        return len(name) > 2 and language.is_vague(name[0]) and name[1] in links

    first = names[0]
    is_taught = is_job(first) and first[0] in language.traits["school"]["cues"].split()
    for index, name in enumerate(names):
        if len(name) == 1 and language.is_vague(name[0]):
            # `Instalación y reparación de calderas`.
            following = names[index + 1 : index + 2]
            name.extend(following[0][1:] if following and is_job(following[0]) else ())
        elif index and name and is_job(first) and links.isdisjoint(name) and not language.is_vague(name[0]):
            # `Clases de inglés y alemán`, `reformas de baños y cocinas`.
            is_alike = first[2].endswith("s") and name[0].endswith("s")
            name[:0] = first[:2] if is_alike or (is_taught and len(name) == 1) else []
        elif index and len(name) == 1 and len(names) == len(first) == 2:
            # The last word of `mudanzas locales y foráneas` is an adjective.
            name.clear()
