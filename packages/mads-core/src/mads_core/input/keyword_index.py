"""Finding the Keyword Planner rows that concern a name or a theme."""

import math
import re
from collections.abc import Iterable
from itertools import zip_longest
from typing import TYPE_CHECKING

from mads_core.support.text import fold, normalize

if TYPE_CHECKING:
    from mads_core.input.model import KeywordStat

# Scripts written without spaces are compared a character at a time.
_WORD = re.compile("[\u3040-\u30ff\u3400-\u9fff]|(?:[^\\W_\u3040-\u30ff\u3400-\u9fff]|[\u0900-\u0e7f])+")
_ROWS_PER_WORD = 300


class KeywordIndex:
    """Planner rows, indexed so that a search costs its own words however large the file is."""

    def __init__(self, stats: Iterable["KeywordStat"]) -> None:
        self._stats = sorted(stats, key=lambda stat: -(stat.monthly_searches or 0))
        self._by_keyword = {normalize(stat.keyword): stat for stat in reversed(self._stats)}
        self._words = [_words(stat.keyword) for stat in self._stats]
        self._ranks: dict[str, list[int]] = {}
        for rank, words in enumerate(self._words):
            for word in words:
                self._ranks.setdefault(word, []).append(rank)
        # The rarer a word, the more it says about what a keyword concerns.
        self._weights = {
            word: math.log(1 + len(self._stats) / len(ranks)) for word, ranks in self._ranks.items()
        }
        self._unseen_weight = math.log(2 + len(self._stats))
        self._row_weights = [self._weight(words) for words in self._words]

    def get(self, keyword: str) -> "KeywordStat | None":
        return self._by_keyword.get(normalize(keyword))

    def top(self, most: int) -> list["KeywordStat"]:
        """The rows with the most searches."""
        return self._stats[:most]

    def about(self, texts: Iterable[str], most: int) -> list["KeywordStat"]:
        """The rows that concern these names or themes, best first. Each text gets its turn."""
        if not self._stats:
            return []
        turns = zip_longest(*(self._concerning(_words(text))[:most] for text in dict.fromkeys(texts)))
        ranks = dict.fromkeys(rank for turn in turns for rank in sorted(it for it in turn if it is not None))
        return [self._stats[rank] for rank in list(ranks)[:most]]

    def _concerning(self, words: frozenset[str]) -> list[int]:
        """Rows that share half of the text's weight or of their own, by weight shared, then by searches."""
        whole = self._weight(words)
        candidates = {rank for word in words for rank in self._ranks.get(word, [])[:_ROWS_PER_WORD]}
        shared = ((self._weight(words & self._words[rank]), rank) for rank in candidates)
        close = [
            (-weight, rank) for weight, rank in shared if 2 * weight >= min(whole, self._row_weights[rank])
        ]
        return [rank for _, rank in sorted(close)]

    def _weight(self, words: frozenset[str]) -> float:
        # fsum gives the same total in any order, so equal rows tie the same way in every run.
        return math.fsum(self._weights.get(word, self._unseen_weight) for word in words)


def _words(text: str) -> frozenset[str]:
    """Folded words, with a plural and its singular as one."""
    return frozenset(word.removesuffix("s") if len(word) > 3 else word for word in _WORD.findall(fold(text)))
