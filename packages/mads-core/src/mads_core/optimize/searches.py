"""Which of many searches or keywords one negative would block, and which words are forms of one another."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache

from mads_core.google.account import Keyword, Match
from mads_core.google.keywords import Negatives, folded_words
from mads_core.support.text import base_language


class WordForms:
    """Whether a word is a form of one of these, as `dogs` is of `dog`, in English or these languages."""

    def __init__(self, words: Iterable[str], languages: Iterable[str]) -> None:
        self._codes = sorted({"en", *map(base_language, languages)})
        # Stemming is slow, and forms of a word begin alike.
        self._by_start = defaultdict(list)
        for word in set(folded_words(" ".join(words))):
            self._by_start[word[:2]].append(word)

    def hold(self, word: str) -> bool:
        return any(
            word == other or _stem(code, word) == _stem(code, other)
            for other in self._by_start.get(word[:2], ())
            if word[:3] == other[:3] or min(len(word), len(other)) <= 3
            for code in self._codes
        )


@lru_cache(maxsize=65_536)
def _stem(language: str, word: str) -> str:
    stem = _stemmer(language)
    return stem(word) if stem else word


@cache
def _stemmer(language: str) -> Callable[[str], str] | None:
    import snowballstemmer  # type: ignore[import-untyped]
    from babel import Locale

    name = Locale("en").languages.get(language, "").partition(" ")[0].lower()
    return snowballstemmer.stemmer(name).stemWord if name in snowballstemmer.algorithms() else None


class SearchIndex:
    """Texts by their words, so that trying a negative costs only the texts that hold its rarest word.

    Accents and punctuation are ignored. Google may be stricter, and then blocks less than this says.
    """

    def __init__(self, texts: Iterable[str]) -> None:
        self._holding: defaultdict[str, list[str]] = defaultdict(list)
        for text in dict.fromkeys(texts):
            for word in set(folded_words(text)):
                self._holding[word].append(text)

    def first_blocked_by(self, text: str, match: Match) -> str | None:
        return next(self.blocked_by(text, match), None)

    def blocked_by(self, text: str, match: Match) -> Iterator[str]:
        words = folded_words(text)
        negative = Negatives([Keyword(" ".join(words), match)])
        candidates = min((self._holding.get(word, []) for word in words), key=len, default=[])
        return (each for each in candidates if any(negative.blocking(" ".join(folded_words(each)))))
