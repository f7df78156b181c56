"""The parts of a long name that still say what is sold. They say less, so they never stand beside a price."""

import re
from functools import partial
from itertools import dropwhile, takewhile

from mads_core.drafting.short_names import may_end_at
from mads_core.google import limits
from mads_core.offline.nouns import Nouns
from mads_core.support.text import length


def core_of(nouns: Nouns, name: str, category: str) -> str:
    """What people type of it: `Takedown Recurve Bow`, without `(Dark Green)` or `with Arrows`."""
    language = nouns.profile.language
    main, _, remark = name.removesuffix(")").partition(" (")
    if language.qualifiers.within(name) or (remark and _may_be_another_thing(nouns, remark)):
        return name
    if length(main) <= limits.HEADLINE and "/" not in main:
        return main
    words = _before_with(nouns, main)
    if words and words[-1] in language.fits:
        return name
    # After `with`, one word is what comes with it. Of more, the last may be the thing.
    if words and main.split()[len(words) + 2 :] and not _ends_at(nouns, words[-1], main, category):
        return name
    plain = list(dropwhile(partial(_is_variant, nouns), reversed(words)))[::-1]
    # `Earl Grey` ends in no colour.
    if plain[1:] and (language.head_first or any(map(nouns.is_listed, plain[-2:]))):
        words = plain
    # Figures may follow its noun. A word there may be the real one: `Watch Bezel`.
    last = max((index for index, word in enumerate(words) if word[2:] and not _has_digit(word)), default=0)
    if last and nouns.is_listed(words[last]):
        del words[last + 1 :]
    return " ".join(language.trimmed(words)) if words[1:] else main


def _ends_at(nouns: Nouns, word: str, name: str, category: str) -> bool:
    """A `Backpack with Charging Port` is one, but a `Tractor with Sheep Birthday Card` is none."""
    is_filed = partial(may_end_at, language=nouns.profile.language, category=category)
    last = name.split()[-1]
    return is_filed(word) or (nouns.is_listed(word) and not (is_filed(last) or nouns.is_listed(last)))


def _may_be_another_thing(nouns: Nouns, remark: str) -> bool:
    """A `Linen Sofa (Cover)` is no sofa. No list has every part, so a colour, size or figure must show."""
    language, words = nouns.profile.language, _before_with(nouns, remark.replace(", ", " "))
    if any(nouns.is_listed(it) or it in language.shifts or it in language.works for it in words):
        return True
    # `Midnight Blue` is a colour, and a `Green Footprint` is not.
    is_an_option = bool(words) and _is_variant(nouns, language.head(words))
    return not (is_an_option or _has_digit(remark) or language.withs.within(remark))


def _is_variant(nouns: Nouns, word: str) -> bool:
    """In `Barbecue Charcoal` and `Saddle Pack`, what looks like one is the noun."""
    language = nouns.profile.language
    is_noun = not language.head_first and nouns.is_listed(word)
    return not is_noun and any(part in language.options for part in re.split("[/-]", word))


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def _before_with(nouns: Nouns, text: str) -> list[str]:
    return list(takewhile(lambda word: word not in nouns.profile.language.withs, text.split()))


def parts_of(nouns: Nouns, name: str) -> list[str]:
    """For a headline with no room for its core, best first. Each keeps the core's remark."""
    language = nouns.profile.language
    main, bracket, remark = name.partition(" (")
    if language.qualifiers.within(main):
        return []
    words = language.trimmed(takewhile(lambda word: word not in language.fits, main.split()))
    # The remark says which, so the noun will do: `Jamón (medio)`.
    noun = language.noun(main) if remark and language.noun(main) == language.head(main.split()) else ""
    parts = (" ".join(words), _ending(nouns, words), noun if noun and nouns.is_ware(noun) else "")
    return [part + bracket + remark for part in parts if part]


def _ending(nouns: Nouns, words: list[str]) -> str:
    """Its noun, with only what is surely part of it: `Notebook`, `Mattress Protector`, `Dog Sofa Bed`."""
    language = nouns.profile.language
    is_plain = words[2:] and not language.joints.within(" ".join(words))
    if language.head_first or not (is_plain and nouns.is_listed(words[-1])):
        return ""
    # The `Core` of `Triple Core` and the `Tip` of `Steel Tip` would need their first word.
    start = -2 if nouns.is_ware(words[-2]) else -1
    if start == -1 and not nouns.is_ware(words[-1]):
        return ""
    return " ".join((*(each for each in words[:start] if each in language.shifts), *words[start:]))
