"""Offers and credentials in a text."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from mads_core.rules.claims import phrases
from mads_core.rules.claims.mention import Meaning, Mention

_ANYTHING_FREE = Meaning("free", "")
_GIVEAWAY = re.compile("|".join(f"({pattern})" for pattern in phrases.GIVEAWAYS.values()))
_GIVEAWAY_NAMES = tuple(phrases.GIVEAWAYS)
_NO_OFFER = re.compile(rf"(?:\b(?:{phrases.NOT_AN_OFFER_BEFORE}) |\w-)$")
_IDIOM = re.compile(rf"[ -](?:{phrases.NOT_AN_OFFER_AFTER})\b")
_MINUS_PERCENT = re.compile(r"(?<![\w%])(?<![\d%] )[-−–]\d+ ?%")

_TOKEN = re.compile(r"wi-fi|\d[\d.,]*\d|\w+|(?<= )[-–—]|[^\w\s'$€£%-]")
_AND = frozenset({"and", "&", "+", "or", "e", "y", "et", "und", "ou", "oder"})
_PREPOSITIONS = frozenset(
    {
        "for",
        "with",
        "on",
        "to",
        "when",
        "if",
        "over",
        "plus",
        "para",
        "com",
        "con",
        "pour",
        "avec",
        "fur",
        "mit",
    }
)
_NEARBY_WORDS = 5

_CLAUSE_BREAK = (
    r"[;:!?()]|\.(?!\d)| [-–—] |\b(?:but|so|with|mas|com|pero|con|mais|avec|aber|sondern|mit|ma)\b"
)
_LIST_BREAK = re.compile(r",|&|\b(?:and|e|y|et|und)\b")
_OR = re.compile(r"\b(?:or|nor|ou|nem|o|ni|oder|noch|ne)\b")
_DENIED_AFTERWARDS = re.compile(
    r"(?: \w+){0,2}?(?:: ?(?:no|none|nao|non|nein)\b(?! \w)| (?:(?:is|are) (?:not|never|no longer)|isn't|aren't"
    r"|not|nao (?:e|esta)|no (?:es|esta)|n'est pas|non e|ist nicht|gibt es nicht|bieten wir nicht)"
    r"(?:$|\W*$| (?:available|offered|included|provided|dispon|inclu|moglich|verfugbar|an\b|propos)))"
)


class OfferReader:
    """Reads texts in the form that `plain` gives, in one language and in English."""

    def __init__(self, language: str) -> None:
        self._rows = {name: _in(language, rows) for name, rows in phrases.CLAIMS.items()}
        self._rows["free"] = _in(language, phrases.FREE)
        self._names = tuple(self._rows)
        # Capturing groups slow a search down, so they are used only where one has found something.
        self._any = re.compile(rf"(?<!\w)(?:{'|'.join(self._rows.values())})(?!\w)")
        self._which = re.compile(rf"(?:{'|'.join(f'({row})' for row in self._rows.values())})(?!\w)")
        self._noun_first = language in ("pt", "es", "fr", "it")
        # In Portuguese "no" means "in the".
        denials = _in(language, phrases.DENIALS) + ("" if language == "pt" else "|no")
        denial = rf"\b(?:{denials})\b(?![ -](?:{phrases.HARMLESS_AFTER_DENIAL})\b|[-.])"
        self._denial = re.compile(rf"{denial}(?P<scope>.*?)(?={_CLAUSE_BREAK}|$)")
        self._denied_next = re.compile(rf"\b(?:{denials}|{phrases.WITHOUT})[ -]$")

    def claimed(self, text: str) -> tuple[list[Mention], str]:
        """The claims, and the text with those blanked out, since the digits of `24/7` are no quantity."""
        mentions = []
        rest = text
        for name, start, end in self._read(text):
            if name == "free":
                mentions += self._free(text, start, end, generous=False)
            else:
                mentions.append(Mention(Meaning("phrase", name), start, end))
                if "%" not in text[start:end]:
                    rest = rest[:start] + " " * (end - start) + rest[end:]
        return mentions, rest

    def stated(self, text: str) -> Iterator[Meaning]:
        for name, start, end in self._read(text):
            if self._is_denied(text, start, end):
                continue
            if name == "free":
                yield from (mention.meaning for mention in self._free(text, start, end, generous=True))
            else:
                yield from (Meaning("phrase", each) for each in (name, *phrases.IMPLIED.get(name, ())))
            if name == "always open":
                yield from (Meaning("number", "24"), Meaning("number", "7"))

    def hint(self, meaning: Meaning) -> re.Pattern[str]:
        """A quick test that every text which states this meaning passes."""
        if meaning.kind == "free":
            return re.compile(rf"(?<!\w)(?:{self._rows['free']})")
        names = [
            meaning.value,
            *(name for name, implied in phrases.IMPLIED.items() if meaning.value in implied),
        ]
        minus = f"|{_MINUS_PERCENT.pattern}" if meaning.value == "discount" else ""
        return re.compile(rf"(?<!\w)(?:{'|'.join(self._rows[name] for name in names)}){minus}")

    def _read(self, text: str) -> Iterator[tuple[str, int, int]]:
        for found in self._any.finditer(text):
            start, end = found.span()
            which = self._which.match(text, start)
            if found[0] == "free" and (
                _NO_OFFER.search(text, max(start - 20, 0), start) or _IDIOM.match(text, end)
            ):
                continue
            if which and which.lastindex and not self._denied_next.search(text, max(start - 12, 0), start):
                yield self._names[which.lastindex - 1], start, end
        if "%" in text:
            yield from (("discount", *found.span()) for found in _MINUS_PERCENT.finditer(text))

    def _is_denied(self, text: str, start: int, end: int) -> bool:
        for denial in self._denial.finditer(text):
            if denial.start("scope") <= start < denial.end():
                # "No fees and free shipping" offers it; "no coupons, gifts or free shipping" does not.
                breaks = list(_LIST_BREAK.finditer(text, denial.start("scope"), start))
                if not breaks or (breaks[-1][0] == "," and _OR.search(text, breaks[-1].end(), denial.end())):
                    return True
        return bool(_DENIED_AFTERWARDS.match(text, end))

    def _free(self, text: str, start: int, end: int, *, generous: bool) -> list[Mention]:
        """What the word for "free" at this place gives away.

        A fact is read generously: its object may stand anywhere before it in the clause, or in a list.
        """
        if inside := _giveaway(re.sub("^gratis|kosten(?:los|frei).*", "", text[start:end])):
            return [Mention(Meaning("free", inside), start, end)]
        after = list(_TOKEN.finditer(text, end))
        before = list(_TOKEN.finditer(text, 0, start))[::-1]
        for tokens in (before, after) if self._noun_first and text[start:end] != "free" else (after, before):
            if objects := list(_objects(tokens, generous=generous)):
                return [
                    Mention(Meaning("free", name), min(start, token.start()), max(end, token.end()))
                    for name, token in objects
                ]
        meanings = [_ANYTHING_FREE]
        if generous:
            meanings += (Meaning("free", name) for name in _far_objects(before, after))
        return [Mention(meaning, start, end) for meaning in meanings]


def _in(language: str, rows: dict[str, str]) -> str:
    return "|".join(rows[each] for each in dict.fromkeys((language, "en")) if each in rows)


@lru_cache(maxsize=4096)
def _giveaway(word: str) -> str | None:
    # A German return is a kind of shipping by its spelling, so the longer reading goes first.
    if word.startswith("ruckversand"):
        return "returns"
    found = _GIVEAWAY.fullmatch(word)
    return _GIVEAWAY_NAMES[found.lastindex - 1] if found and found.lastindex else None


def _objects(tokens: list[re.Match[str]], *, generous: bool) -> Iterator[tuple[str, re.Match[str]]]:
    """The nearest giveaway, and those listed with it: `free shipping and returns`."""
    for index, token in enumerate(tokens[:_NEARBY_WORDS]):
        word = token[0]
        if word in _AND or word in _PREPOSITIONS or not word[0].isalnum():
            # "Free and fast shipping", "entrega rapida e gratis", "free, no-obligation quote", "ships for free"
            if index == 0 and word in (*_AND, ",", "for"):
                continue
            return
        if name := _giveaway(word):
            yield name, token
            for following in tokens[index + 1 :]:
                if listed := _giveaway(following[0]):
                    yield listed, following
                elif following[0] not in _AND and not (generous and following[0] == ","):
                    break
            return


def _far_objects(before: Iterable[re.Match[str]], after: list[re.Match[str]]) -> Iterator[str]:
    """The subject of `shipping on orders over $40 is free`."""
    if after and after[0][0].isalnum() and after[0][0] not in _PREPOSITIONS | _AND | {"in", "em", "en", "ab"}:
        return
    for token in before:
        if token[0] in _AND or token[0] in ";:.":
            return
        if name := _giveaway(token[0]):
            yield name
