"""The parts of a long name that still say what is sold. They say less, so they never stand beside a price."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import dropwhile, islice, takewhile

from mads_core.drafting.short_names import may_end_at
from mads_core.drafting.sizes import around_its_size
from mads_core.google import limits
from mads_core.offline.nouns import Nouns
from mads_core.support.text import length

# `Lot de 3 toupies`, `Bread Lame & 5 Blades`.
_COUNTED = re.compile(r"(.+?) \d\d? ([^\W\d]{2,}s\b.*)")


def core_of(nouns: Nouns, name: str, category: str) -> str:
    """What people type of it: `Takedown Recurve Bow`, without `(Dark Green)` or `with Arrows`."""
    language = nouns.profile.language
    main, _, remark = name.removesuffix(")").partition(" (")
    if language.qualifiers.within(name) or (remark and not _can_go(nouns, remark)):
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
    if others[2:] and others[-1] in language.ands:
        return " ".join((first, *others[:-1]))
    is_a_pack = nouns.is_vague(first) and all(
        it in language.joints and it not in language.cuts for it in others
    )
    return found[2] if is_a_pack and " " in found[2] else name


def _ends_at(nouns: Nouns, word: str, name: str, category: str) -> bool:
    """A `Backpack with Charging Port` is one, but a `Tractor with Sheep Birthday Card` is none."""
    is_filed = partial(may_end_at, language=nouns.profile.language, category=category)
    last = name.split()[-1]
    return is_filed(word) or (nouns.is_listed(word) and not (is_filed(last) or nouns.is_listed(last)))


def is_another_thing(nouns: Nouns, remark: str) -> bool:
    """A `Linen Sofa (Cover)` is no sofa, but a `Carton of 120` only counts them."""
    language, words = nouns.profile.language, _before_with(nouns, remark.replace(", ", " "))
    is_named = not remark.rpartition(" ")[2].isdigit() and any(map(nouns.is_listed, words))
    cues = (language.shifts, language.works, language.qualifiers)
    return is_named or any(each.within(" ".join(words)) for each in cues)


def _can_go(nouns: Nouns, remark: str) -> bool:
    language = nouns.profile.language
    # No list has every part, so something must show that it is none. A `Green Awning` is no colour.
    parts = (_before_with(nouns, each) for each in remark.split(", "))
    is_an_option = all(not each or _is_option(nouns, language.head(each)) for each in parts)
    # After a size, the thing itself may come: `Trampoline (12ft Springs)`.
    is_a_count = _has_digit(remark) and (language.head_first or not around_its_size(remark, language)[1])
    is_shown = is_an_option or is_a_count or language.withs.within(remark)
    return is_shown and not is_another_thing(nouns, remark)


def _is_option(nouns: Nouns, word: str) -> bool:
    """In `Barbecue Charcoal` and `Saddle Pack`, what looks like one is the noun."""
    language = nouns.profile.language
    is_noun = not language.head_first and nouns.is_listed(word)
    return word.endswith("%") or (
        not is_noun and any(part in language.options for part in re.split("[/-]", word))
    )


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def _is_a_code(word: str) -> bool:
    return _has_digit(word) or word.isupper()


def _before_with(nouns: Nouns, text: str) -> list[str]:
    return list(takewhile(lambda word: word not in nouns.profile.language.withs, text.split()))


def parts_of(nouns: Nouns, name: str, *, has_a_maker: bool) -> list[str]:
    """For a headline with no room for its core, best first. Each keeps the core's remark."""
    language = nouns.profile.language
    main, bracket, remark = name.partition(" (")
    if language.qualifiers.within(main):
        return []
    words = language.trimmed(takewhile(lambda word: word not in language.fits, main.split()))
    if words[2:] and words[0] in language.audiences:
        del words[0]
    cuts = _opening(nouns, words) if language.head_first else _ends(nouns, words, has_a_maker)
    # One word says too little, unless the remark says what is sold: `Sweater (Knitting Pattern)`.
    least = 1 if language.shifts.within(remark) or language.works.within(remark) else 2
    return [" ".join(part) + bracket + remark for part in (words, *cuts) if len(part) >= least]


def _opening(nouns: Nouns, words: list[str]) -> Iterator[list[str]]:
    """Its noun and the first thing said of that: `Housse de couette`, `Zapatillas Orbis`."""
    language = nouns.profile.language
    if not (words[2:] and (nouns.is_listed(words[0]) or words[1].islower())) or words[0] in language.joints:
        return
    # Where only names have capitals, `di San` may be half of one.
    has_names = any(word.islower() for word in words if word not in language.joints)
    for end in range(2, len(words)):
        kept, following = words[:end], words[end]
        is_new = following in language.joints or (following[0].isupper() and not nouns.is_listed(following))
        if (
            is_new
            and following not in language.ands
            and kept == language.trimmed(kept)
            and not _has_digit("".join(kept))
        ):
            is_half = has_names and kept[-2] in language.joints and kept[-1].istitle()
            if not (is_half or nouns.is_vague(kept[-1]) or language.shifts.within(" ".join(words[end:]))):
                yield kept
            return


def _ends(nouns: Nouns, words: list[str], has_a_maker: bool) -> Iterator[list[str]]:
    """An English title closes with its noun, and another maker's opens with that maker."""
    language = nouns.profile.language
    is_plain = language.title_case and words[1:] and not language.joints.within(" ".join(words[1:]))
    if not (is_plain and nouns.is_listed(words[-1])):
        return
    # After its noun, `Chocolate` is a colour.
    if nouns.is_namesake(words[-1]) and nouns.is_listed(words[-2]) and not nouns.is_namesake(words[-2]):
        return
    # A `Bird Table` is no table, but `Apples Bag` is no phrase.
    if nouns.profile.singular(words[-2]) != words[-2]:
        return
    start = len(words) - (3 if words[2:] and _needs_its_first_word(nouns, words) else 2)
    # A figure or an `II` says nothing of its kind.
    if not (words[start][0].isalpha() and words[start][2:]):
        start += 1
    # Those that tell its material, as `Plated` does, are not needed once that is gone.
    shifts = (at for at, it in enumerate(words[:start]) if it in language.shifts and it not in language.tails)
    kind = words[next(shifts, start) :]
    if len(kind) > len(words) - start + 1:
        return
    # A `Protector` or a `Case` may open with the maker of what it fits.
    if has_a_maker and nouns.profile.goods.named_by(words[-1]) and kind == words[start:] != words:
        # Only a model's code shows where the maker's name has ended, or its own capitals: `MSR`.
        for end in islice((at for at, word in enumerate(words[1:start], 1) if _is_a_code(word)), 1):
            yield [*words[:end], *takewhile(_is_a_code, words[end:start]), *kind]
            yield [*words[:end], *kind]
        if words[0].isupper():
            yield [words[0], *kind]
        # Better than its noun alone: few makers have more than two words, unless the first is `The`.
        if start == len(words) - 1 > 2 and words[0] not in language.joints:
            yield [*words[:2], *kind]
    yield kind
    yield words[-1:]


def _needs_its_first_word(nouns: Nouns, words: list[str]) -> bool:
    """Whether the word before the noun may be the second of two: `Gluten Free Bread`, `Ice Cream Scoop`."""
    language, word = nouns.profile.language, words[-2]
    is_third_bound = words[-3] in language.tails or _has_digit("".join(words[-4:-2]))
    is_the_trade = language.roots(word) <= language.roots(nouns.profile.trade)
    return word in language.tails or (nouns.is_listed(word) and not (is_third_bound or is_the_trade))
