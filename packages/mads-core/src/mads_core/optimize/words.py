"""The words that searches have in common."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from operator import attrgetter

from mads_core.optimize.results import Search

# Words with so many conversions are no waste, and pooling them would be most of a large account's work.
_PROVEN = 100
# These say nothing of what a searcher wants, so alone they are never a negative.
_LINKING_WORDS = frozenset(
    "the and for with from near you your are can what that this not "  # noqa: SIM905
    "para com por que uma dos das nos nas sem mais perto "
    "der die den dem des ein eine und für mit von bei auf aus zum zur ist nähe "
    "los las del una con sin más cerca "
    "les une pour avec dans sur sans aux est près".split()
)
_CLICKS, _CONVERSIONS = attrgetter("metrics.clicks"), attrgetter("metrics.conversions")


def says_something(word: str) -> bool:
    return len(word) > 2 and not word.isdigit() and word not in _LINKING_WORDS


def recurring_words(searches: list[Search], least_clicks: float) -> Iterator[tuple[str, list[Search]]]:
    """Each word, and each pair of neighbours, with the searches that hold it, the most clicked first.

    Those are left out that have too few clicks besides their top search's, or have plainly proved themselves.
    """

    for word in _words_of(searches):
        if not _recurs(word.holders, least_clicks):
            continue
        followed_by = defaultdict(list)
        for search, follower in zip(word.holders, word.followers, strict=True):
            followed_by[follower].append(search)
        pairs = (
            (f"{word.text} {follower}", own)
            for follower, own in followed_by.items()
            if follower and len(own) > 1 and _recurs(own, least_clicks)
        )
        for run, own in ((word.text, word.holders), *pairs):
            if sum(map(_CONVERSIONS, own)) < _PROVEN:
                yield run, sorted(own, key=_CLICKS, reverse=True)


@dataclass(slots=True)
class _Word:
    """The searches that hold it and, for each of those, the word that follows it there, or none."""

    text: str
    holders: list[Search] = field(default_factory=list)
    followers: list[str] = field(default_factory=list)


def _words_of(searches: list[Search]) -> Iterable[_Word]:
    words: dict[str, _Word] = {}
    for search in searches:
        previous = None
        for text in search.text.split():
            word = words.get(text) or words.setdefault(text, _Word(text))
            if previous:
                previous.followers[-1] = word.text
            # A word counts once in a search, where it first stands.
            if word.holders and word.holders[-1] is search:
                previous = None
            else:
                word.holders.append(search)
                word.followers.append("")
                previous = word
    return words.values()


def _recurs(holders: list[Search], least_clicks: float) -> bool:
    """Whether they have so many clicks besides the top one's. For a common word, the first few tell."""
    top = rest = 0
    for each in holders:
        clicks = each.metrics.clicks
        top, rest = (clicks, rest + top) if clicks > top else (top, rest + clicks)
        if rest >= least_clicks:
            return True
    return False
