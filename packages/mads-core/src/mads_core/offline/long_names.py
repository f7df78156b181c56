"""The parts of a long name that still say what is sold. They say less, so they never stand beside a price."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import dropwhile, takewhile

from mads_core.drafting.short_names import may_end_at
from mads_core.google import limits
from mads_core.offline.nouns import Nouns
from mads_core.support.text import length

# `Lot de 3 toupies`, `Bread Lame & 5 Blades`.
_COUNTED = re.compile(r"(.+?) \d\d? ([^\W\d]{2,}s\b.*)")


def core_of(nouns: Nouns, name: str, category: str, *, is_a_variant: bool) -> str:
    """What people type of it: `Takedown Recurve Bow`, without `(Dark Green)` or `with Arrows`.

    The remark of a variant may be a colour that no list has: `Saltbush`.
    """
    language = nouns.profile.language
    main, _, remark = name.removesuffix(")").partition(" (")
    if language.qualifiers.within(name) or (remark and not _can_go(nouns, remark, is_a_variant)):
        return name
    if length(main) <= limits.HEADLINE and "/" not in main:
        return main
    words = _before_with(nouns, main)
    if words and words[-1] in language.fits:
        return name
    # After `with`, one word is what comes with it. Of more, the last may be the thing.
    if words and main.split()[len(words) + 2 :] and not _ends_at(nouns, words[-1], main, category):
        return name
    plain = list(dropwhile(partial(_is_option, nouns), reversed(words)))[::-1]
    # `Earl Grey` ends in no colour, and `bleu et blanc` in two.
    is_cut_off = plain and plain[-1] in language.ands
    if plain[1:] and not is_cut_off and (language.head_first or any(map(nouns.is_listed, plain[-2:]))):
        words = plain
    # Figures may follow its noun. A word there may be the real one: `Watch Bezel`.
    last = max((index for index, word in enumerate(words) if word[2:] and not _has_digit(word)), default=0)
    if last and nouns.is_listed(words[last]):
        del words[last + 1 :]
    return " ".join(language.trimmed(words)) if words[1:] else main


def uncounted(nouns: Nouns, name: str) -> str:
    """Without how many come together, which an ad must say and nobody types."""
    language = nouns.profile.language
    if "(" in name or not (found := _COUNTED.fullmatch(name)):
        return name
    first, *others = found[1].split()
    if others[1:] and others[-1] in language.ands:
        return " ".join((first, *others[:-1]))
    is_a_pack = not language.trimmed(others) and (others or first in language.packs or nouns.is_vague(first))
    return found[2] if is_a_pack else name


def _ends_at(nouns: Nouns, word: str, name: str, category: str) -> bool:
    """A `Backpack with Charging Port` is one, but a `Tractor with Sheep Birthday Card` is none."""
    is_filed = partial(may_end_at, language=nouns.profile.language, category=category)
    last = name.split()[-1]
    return is_filed(word) or (nouns.is_listed(word) and not (is_filed(last) or nouns.is_listed(last)))


def _can_go(nouns: Nouns, remark: str, is_a_variant: bool) -> bool:
    """A `Linen Sofa (Cover)` is no sofa, but a `Carton of 120` only counts them."""
    language, words = nouns.profile.language, _before_with(nouns, remark.replace(", ", " "))
    is_a_thing = not remark.split()[-1].isdigit() and any(map(nouns.is_listed, words))
    if is_a_thing or any(it in language.shifts or it in language.works for it in words):
        return False
    # No list has every part, so something must show that it is none. A `Green Awning` is no colour.
    parts = (_before_with(nouns, each) for each in remark.split(", "))
    is_an_option = all(not each or _is_option(nouns, language.head(each)) for each in parts)
    is_sure = is_an_option or _has_digit(remark) or language.withs.within(remark)
    return is_sure or (is_a_variant and not words[2:])


def _is_option(nouns: Nouns, word: str) -> bool:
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
    if words[2:] and words[0] in language.audiences:
        del words[0]
    cut = _opening if language.head_first else _ends
    # One word says too little, unless the remark says what is sold: `Sweater (Knitting Pattern)`.
    least = 1 if language.shifts.within(remark) or language.works.within(remark) else 2
    return [" ".join(part) + bracket + remark for part in (words, *cut(nouns, words)) if len(part) >= least]


def _opening(nouns: Nouns, words: list[str]) -> Iterator[list[str]]:
    """Its noun and the first thing said of that: `Housse de couette`, `Zapatillas Orbis`."""
    language = nouns.profile.language
    if not (words[2:] and (nouns.is_listed(words[0]) or words[1].islower())) or words[0] in language.joints:
        return
    for end in range(2, len(words)):
        kept, following = words[:end], words[end]
        is_new = following in language.joints or (following[0].isupper() and not nouns.is_listed(following))
        if is_new and kept == language.trimmed(kept) and not _has_digit("".join(kept)):
            if not language.shifts.within(" ".join(words[end:])):
                yield kept
            return


def _ends(nouns: Nouns, words: list[str]) -> Iterator[list[str]]:
    """An English title opens with its maker or range, and closes with its noun: `Orbis Trail Backpack`."""
    language = nouns.profile.language
    is_plain = language.title_case and words[1:] and not language.joints.within(" ".join(words[1:]))
    if not (is_plain and nouns.is_listed(words[-1])):
        return
    # A `Mattress Protector` is no other protector, but the `Core` of `Triple Core` would need its first word.
    noun = -2 if nouns.is_ware(words[-2]) else -1
    # The range's name ends before a model's code: `Orbis Lone Peak` of `Orbis Lone Peak 8 GTX`.
    coded = (at for at, word in enumerate(words[2:noun], 2) if _has_digit(word) or word.isupper())
    for start in (next(coded, 2), 2, 1, 0):
        kept, between = language.trimmed(words[:start]), words[start:noun]
        if between and not any(it in language.options or it[0].isdigit() for it in kept[-1:]):
            yield [*kept, *dropwhile(lambda word: word not in language.shifts, between), *words[noun:]]
