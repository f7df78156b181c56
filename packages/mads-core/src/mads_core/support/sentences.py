"""Prose, cut into sentences."""

import re
from itertools import pairwise

from mads_core.support.text import tidy

_WRAPPED_LINE = 60
_SENTENCE_END = re.compile(r"(?<=[.!?]) (?=[A-ZÀ-Þ¿¡\d$€£])")
_ABBREVIATED = re.compile(
    r"(?:(?<![\w'’])[A-Z]|\b(?i:st|mt|dr|dra|mr|mrs|ms|sr|sra|av|no|nr|ca|approx|aprox|env|max|min|vol|[ie][nx][ck]l"
    r"|est|vs|zzgl|bzw|ggf|e\.g|z\.b))\.$"
)


def sentences(text: str) -> list[str]:
    """A line break ends a sentence too, unless the text was only wrapped there."""
    found: list[str] = []
    for previous, line in pairwise(["", *map(tidy, text.splitlines())]):
        for index, part in enumerate(_SENTENCE_END.split(line) if line else ()):
            goes_on = _ABBREVIATED.search(found[-1][-10:]) if index else _is_wrapped(previous, line)
            if goes_on:
                found[-1] += f" {part}"
            else:
                found.append(part)
    return found


def _is_wrapped(line: str, following: str) -> bool:
    if not line or line.endswith((".", "!", "?")) or not following[0].isalnum():
        return False
    return following[0].islower() or line.endswith(",") or len(line) >= _WRAPPED_LINE
