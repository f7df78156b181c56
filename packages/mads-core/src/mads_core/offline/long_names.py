"""The parts of a long name that still say what is sold. They say less, so they never stand beside a price."""

import re
from itertools import takewhile

from mads_core.google import limits
from mads_core.offline.nouns import Nouns
from mads_core.support.text import length


def core_of(nouns: Nouns, name: str) -> str:
    """What people type of it: `Takedown Recurve Bow`, without `(Right Hand)` or `with Arrows`."""
    language = nouns.profile.language
    main, _, remark = name.removesuffix(")").partition(" (")
    words, remarks = _before_with(nouns, main), _before_with(nouns, remark)
    # A `Linen Sofa (Cover)` is no sofa.
    if language.qualifiers.within(name) or any(nouns.is_listed(word.strip(",")) for word in remarks):
        return name
    if length(main) <= limits.HEADLINE and "/" not in main:
        return main
    while words[2:] and any(part in language.options for part in re.split("[/-]", words[-1])):
        words.pop()
    # Figures may follow its noun. A word there may be the real one: `Watch Bezel`.
    last = max((index for index, word in enumerate(words) if word[2:] and word.isalpha()), default=0)
    if last and nouns.is_listed(words[last]):
        del words[last + 1 :]
    return " ".join(language.trimmed(words)) if words[1:] else main


def _before_with(nouns: Nouns, text: str) -> list[str]:
    return list(takewhile(lambda word: word not in nouns.profile.language.withs, text.split()))


def ending_of(nouns: Nouns, name: str) -> str:
    """Its noun with a word or two, if it ends in one: `Hardcover Notebook`."""
    language, words = nouns.profile.language, name.split()
    is_plain = "(" not in name and not (language.joints.within(name) or language.qualifiers.within(name))
    if language.head_first or not (is_plain and words[2:] and nouns.is_listed(words[-1])):
        return ""
    # `Gluten Free`, `Wood Burning` and `Long Sleeve` need their first word.
    word = words[-2]
    is_bound = word in language.deals or word.endswith("ing") or nouns.profile.goods.is_a_thing(word)
    ending = words[-3 if is_bound else -2 :]
    return " ".join(ending) if ending[0][0].isalpha() else ""
