"""Offers and credentials in a text."""

import re
from collections.abc import Iterator

from mads_core.rules.claims import phrases
from mads_core.rules.claims.free import Free, is_no_offer
from mads_core.rules.claims.mention import Meaning, Mention

_MINUS_PERCENT = re.compile(r"(?<![\w%])(?<![\d%] )[-−–]\d+ ?%")

_CLAUSE_BREAK = (
    r"[;:!?()]|\.(?!\d)| [-–—] |\b(?:but|so|with|mas|com|pero|con|mais|avec|aber|sondern|mit|ma)\b"
)
_LIST_BREAK = re.compile(r",|&|\b(?:and|e|y|et|und)\b")
_OR = re.compile(r"\b(?:or|nor|ou|nem|o|ni|oder|noch|ne)\b")
_WORDS_BEFORE_A_NOUN = 2
_DENIED_AFTERWARDS = re.compile(
    r"(?: \w+){0,2}?(?:: ?(?:no|none|nao|non|nein)\b(?! \w)| (?:(?:is|are) (?:not|never|no longer)|isn't"
    r"|aren't"
    r"|not|nao (?:e|esta)|no (?:es|esta)|n'est pas|non e|ist nicht|gibt es nicht|bieten wir nicht)"
    r"(?:$|\W*$| (?:available|offered|included|provided|dispon|inclu|moglich|verfugbar|an\b|propos)))"
)


class OfferReader:
    """Reads texts in the form that `plain` gives, in one language and in English."""

    def __init__(self, language: str) -> None:
        self._language = language
        self._rows = {name: _in(language, rows) for name, rows in phrases.CLAIMS.items()}
        self._rows["free"] = _in(language, phrases.FREE)
        self._names = tuple(self._rows)
        # Capturing groups slow a search down, so they are used only where one has found something.
        self._any = re.compile(rf"(?<!\w)(?![ ,.])(?:{'|'.join(self._rows.values())})(?!\w)")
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
                mentions += Free(text, start, end, noun_first=self._noun_first).claimed()
            else:
                mentions.append(Mention((Meaning("phrase", name),), start, end))
                if name in phrases.FIGURATIVE:
                    rest = rest[:start] + " " * (end - start) + rest[end:]
        return mentions, rest

    def stated(self, text: str) -> Iterator[Meaning]:
        for name, start, end in self._read(text):
            if self._is_denied(text, start, end):
                continue
            if name == "free":
                yield from Free(text, start, end, noun_first=self._noun_first).stated()
            else:
                yield from (Meaning("phrase", each) for each in (name, *phrases.IMPLIED.get(name, ())))
            if name == "always open":
                yield from (Meaning("number", "24"), Meaning("number", "7"))
                yield from (Meaning("time", "24", "hours"), Meaning("time", "7", "days"))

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
            if is_no_offer(text, start, end):
                continue
            if which and which.lastindex and not self._denied_next.search(text, max(start - 12, 0), start):
                yield self._names[which.lastindex - 1], start, end
        if "%" in text:
            yield from (("discount", *found.span()) for found in _MINUS_PERCENT.finditer(text))

    def _is_denied(self, text: str, start: int, end: int) -> bool:
        denials = self._denial.finditer(text)
        if any(each.start("scope") <= start < each.end() and self._reaches(each, start) for each in denials):
            return True
        return bool(_DENIED_AFTERWARDS.match(text, end))

    def _reaches(self, denial: re.Match[str], start: int) -> bool:
        text = denial.string
        between = text[denial.start("scope") : start]
        # "No fees and free shipping" offers it; "no coupons, gifts or free shipping" does not.
        if breaks := list(_LIST_BREAK.finditer(between)):
            return breaks[-1][0] == "," and bool(
                _OR.search(text, denial.start("scope") + breaks[-1].end(), denial.end())
            )
        # The English "no" denies only its own noun: "no job too small for our licensed plumbers".
        is_determiner = self._language != "es" and text.startswith("no ", denial.start())
        return not is_determiner or len(_OR.split(between)[-1].split()) <= _WORDS_BEFORE_A_NOUN


def _in(language: str, rows: dict[str, str]) -> str:
    return "|".join(rows[each] for each in dict.fromkeys((language, "en")) if each in rows)
