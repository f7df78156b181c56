"""Which of many searches or keywords one negative would block."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Generic, TypeVar

from mads_core.google.account import Keyword, Match
from mads_core.google.keywords import Negatives, folded_words

_Value = TypeVar("_Value")

_SHORTEST_STEM = 4
_LONGEST_ENDING = 3


def stems(text: str) -> set[str]:
    """Each word with and without what could be an ending. Two forms of a word share one of these."""
    return {
        word[:size]
        for word in folded_words(text)
        for size in range(max(len(word) - _LONGEST_ENDING, _SHORTEST_STEM), len(word) + 1)
    }


class SearchIndex(Generic[_Value]):
    """Texts by their words, so that trying a negative costs only the texts that hold its rarest word.

    Accents and punctuation are ignored. Google may be stricter, and then blocks less than this says.
    """

    def __init__(self, values: Mapping[str, _Value]) -> None:
        self._values = values
        self._holding: defaultdict[str, list[str]] = defaultdict(list)
        for text in values:
            for word in set(folded_words(text)):
                self._holding[word].append(text)

    def blocked_by(self, text: str, match: Match) -> list[_Value]:
        words = folded_words(text)
        negative = Negatives([Keyword(" ".join(words), match)])
        candidates = min((self._holding.get(word, []) for word in words), key=len, default=[])
        return [
            self._values[each] for each in candidates if any(negative.blocking(" ".join(folded_words(each))))
        ]
