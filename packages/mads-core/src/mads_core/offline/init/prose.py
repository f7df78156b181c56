"""Picking, from a site's own sentences, those that an ad may repeat."""

import re
from collections.abc import Iterable, Iterator

from mads_core.init.scope import urls_in
from mads_core.offline.init.vocabulary import has_cue, words_in
from mads_core.support.sentences import sentences
from mads_core.support.text import length

_SHORTEST_SENTENCE = 10
_LONGEST_SENTENCE = 220
_ALIKE = 0.8
_NOT_PROSE = re.compile(r"[@|©{}<>*“”\"…?]|\.\.\.|:$")


def statements(text: str) -> Iterator[str]:
    """The sentences of a summary, each with a full stop and with the conditions that follow it."""
    promises: list[str] = []
    for sentence in sentences(text):
        promises.append(
            f"{promises.pop()} {sentence}" if promises and has_cue(sentence, "conditions") else sentence
        )
    for promise in promises:
        is_prose = (
            length(promise) > _SHORTEST_SENTENCE
            and not _NOT_PROSE.search(promise)
            and not any(urls_in(promise))
        )
        if is_prose and len(promise) <= _LONGEST_SENTENCE:
            yield promise if promise.endswith("。") else f"{promise.rstrip('.! ')}."


def body_statements(text: str) -> Iterator[str]:
    """Of a page's text, its lasting sentences and its banners with an offer; no heading, label or price."""
    for line in text.splitlines():
        is_banner = has_cue(line, "perks") and "-free" not in line.lower() and len(line.split()) > 3
        if (line.endswith((".", "!")) or is_banner) and not has_cue(line, "fleeting"):
            yield from statements(line)


def selling_points(text: str) -> Iterator[str]:
    return (each for each in body_statements(text) if has_cue(each, "selling") or re.search(r"\d", each))


def without_echoes(texts: Iterable[str], most_characters: int) -> list[str]:
    """In order and as far as they fit, without one that says again what an earlier one said."""
    kept: dict[str, set[str]] = {}
    for text in texts:
        words = words_in(text)
        is_new = all(len(words & earlier) < _ALIKE * len(words) for earlier in kept.values())
        if is_new and len(text) < most_characters:
            kept[text] = words
            most_characters -= len(text) + 1
    return list(kept)
