"""What a word for "free" gives away. Free parking is no ground for promising free estimates."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import takewhile

from mads_core.rules.claims import phrases
from mads_core.rules.claims.mention import Meaning, Mention

# "The app is free" bears out any claim that names no giveaway. "Free coffee" bears out "It's free", which
# names nothing, but not "Free oil change".
_THE_PRODUCT = Meaning("free", "*")
_SOMETHING = Meaning("free", "")

# "Free shipping over $40" is no ground for "free shipping on every order".
_SHIPPING = Meaning("free", "shipping")
_ALL_SHIPPING = Meaning("free", "shipping", "on any order")
_ANY_ORDER = re.compile(rf"\b(?:{phrases.ANY_ORDER})\b")
_THRESHOLD = re.compile(rf"\b(?:{phrases.THRESHOLD}) \D{{0,4}}\d|\d ?\S?(?:\+| or more)")

_GIVEAWAY = re.compile("|".join(f"({pattern})" for pattern in phrases.GIVEAWAYS.values()))
_GIVEAWAY_NAMES = tuple(phrases.GIVEAWAYS)
_WITHOUT = re.compile(rf"(?:\b(?:{phrases.NOT_AN_OFFER_BEFORE}) |\w-)$")
_IDIOM = re.compile(rf"[ -](?:{phrases.NOT_AN_OFFER_AFTER})\b")
_WAIVED_FEE = re.compile(r"(?:no|sem|sin|sans|ohne) (?:\w+ de )?([\w-]+)")
_SOLD_AS_A_GIFT = re.compile(rf"\b(?:{phrases.SOLD_AS_A_GIFT})\b")
_GERMAN_AFFIX = re.compile("^gratis|kosten(?:los|frei).*")
# "Ask for free coffee" is not "ships for free", nor "there is free coffee" "coffee is free".
_INTRODUCES = re.compile(r"\b(?:for|there is|there are) $")
_DEFINITION = re.compile(r"(?:^|\b(?:is|are|ist) )(?:an?|the|eine?) $")

_TOKEN = re.compile(r"wi-fi|(?:on|in|at)-\w+|\d[\d.,]*\d|\w+|(?<= )[-–—]|[^\w\s'$€£%-]")
_AND = frozenset({"and", "&", "+", "or", "e", "y", "et", "und", "ou", "oder"})
_PHRASE_END = re.compile(rf"\W|{phrases.ENDS_A_NOUN_PHRASE}")
_VERBS = frozenset({"is", "are", "always", "for", "ist", "sind", "immer"})
_NEARBY_WORDS = 5

_Tokens = Sequence[re.Match[str]]


def is_no_offer(text: str, start: int, end: int) -> bool:
    """`gluten free`, `feel free`, `free-range`, `count on us`, `caja de regalo`."""
    word = text[start:end]
    if word == "on us":
        previous = text[:start].strip().rpartition(" ")[2]
        return not (previous in ("is", "are", "it's") or (previous != "call" and _giveaway(previous)))
    if word in ("de regalo", "en cadeau"):
        return bool(_SOLD_AS_A_GIFT.search(text, 0, start))
    return word == "free" and bool(
        _WITHOUT.search(text, max(start - 20, 0), start) or _IDIOM.match(text, end)
    )


class Free:
    """One word for "free" in its text. `noun_first` is for languages that say `frete grátis`."""

    def __init__(self, text: str, start: int, end: int, *, noun_first: bool) -> None:
        self._text, self._start, self._end = text, start, end
        self._before = list(_TOKEN.finditer(text, 0, start))[::-1]
        self._after = list(_TOKEN.finditer(text, end))
        previous, following = (tokens[0][0] if tokens else "" for tokens in (self._before, self._after))
        is_predicate = (previous in _VERBS or _giveaway(previous) == "shipping") and not (
            _giveaway(following) or (_INTRODUCES.search(text, 0, start) and _noun_phrase(self._after))
        )
        self._follows_its_noun = is_predicate or (noun_first and text[start:end] != "free")
        # The words of "free oil change", by which to know a giveaway that is on no list.
        self._described = [] if self._follows_its_noun else _noun_phrase(self._after)

    def claimed(self) -> list[Mention]:
        start, end = self._start, self._end
        if named := self._named(listed_by=_AND):
            return [
                Mention((self._promise(name),), min(start, first), max(end, last))
                for name, first, last in named
            ]
        if self._described:
            return [
                Mention((_THE_PRODUCT, *map(_unlisted, self._described)), start, self._described[-1].end())
            ]
        # "Ask for a quote. It's free."
        nearby = filter(None, (_giveaway(token[0]) for token in (*self._before, *self._after)))
        return [Mention((_SOMETHING, *map(_meaning, nearby)), start, end)]

    def stated(self) -> Iterator[Meaning]:
        names = [name for name, _, _ in self._named(listed_by=_AND | {","})] or self._subjects()
        nearby = [_giveaway(token[0]) for token in _noun_phrase(self._before)]
        # In "app de entrega de vinhos grátis" the noun that is free stands first.
        if self._follows_its_noun and "product" in nearby and not nearby[0]:
            names.append("product")
        yield from map(_meaning, names)
        if "shipping" in names and not _THRESHOLD.search(self._text):
            yield _ALL_SHIPPING
        is_what_it_is = bool(_DEFINITION.search(self._text, 0, self._start))
        if "product" in names or not (names or (self._described and not is_what_it_is)):
            yield from (_THE_PRODUCT, _SOMETHING)
        elif not names or "trial" in names:
            yield _SOMETHING
        yield from map(_unlisted, self._described)

    def _promise(self, name: str) -> Meaning:
        meaning = _meaning(name)
        if meaning == _SHIPPING and _ANY_ORDER.search(self._text) and not _THRESHOLD.search(self._text):
            return _ALL_SHIPPING
        return meaning

    def _named(self, listed_by: frozenset[str]) -> list[tuple[str, int, int]]:
        """The giveaways beside the word, each with its place."""
        word = self._text[self._start : self._end]
        fee = _WAIVED_FEE.match(word)
        if inside := _giveaway(fee[1].replace("-", "") if fee else _GERMAN_AFFIX.sub("", word)):
            return [(inside, self._start, self._end)]
        if self._follows_its_noun:
            sides = [self._before, _noun_phrase(self._after)]
        else:
            sides = [self._after] if self._described else [self._after, self._before]
        for tokens in sides:
            if found := list(_nearest(tokens, listed_by)):
                return found
        return []

    def _subjects(self) -> list[str]:
        """The giveaway of `shipping on orders over $40 is free`."""
        if self._described:
            return []
        clause = takewhile(lambda token: token[0] not in (";", ":", ",", "and"), self._before)
        words = [token[0] for token in clause]
        is_said_of_it = bool(words) and words[0] in _VERBS | {"e", "sao", "es", "son", "est", "sont", "sono"}
        return list(filter(None, map(_giveaway, words))) if is_said_of_it else []


def _meaning(name: str) -> Meaning:
    return _SOMETHING if name == "product" else Meaning("free", name)


def _unlisted(word: re.Match[str]) -> Meaning:
    return Meaning("free", f"~{word[0].removesuffix('s').removesuffix('e')}")


@lru_cache(maxsize=4096)
def _giveaway(word: str) -> str | None:
    found = _GIVEAWAY.fullmatch(word)
    return _GIVEAWAY_NAMES[found.lastindex - 1] if found and found.lastindex else None


def _noun_phrase(tokens: _Tokens) -> _Tokens:
    nearby = tokens[:_NEARBY_WORDS]
    return list(takewhile(lambda token: not (token[0] in _AND or _PHRASE_END.fullmatch(token[0])), nearby))


def _nearest(tokens: _Tokens, listed_by: frozenset[str]) -> Iterator[tuple[str, int, int]]:
    """The first giveaway among the tokens, and those listed with it: `free shipping and returns`."""
    # "Free and fast shipping", "free, no-obligation quote", "entrega rápida e grátis", "ships for free"
    if tokens and tokens[0][0] in (*_AND, ",", "for"):
        tokens = tokens[1:]
    for index, token in enumerate(_noun_phrase(tokens)):
        if _giveaway(token[0]):
            for listed in takewhile(lambda each: each[0] in listed_by or _giveaway(each[0]), tokens[index:]):
                if name := _giveaway(listed[0]):
                    yield name, *listed.span()
            return
