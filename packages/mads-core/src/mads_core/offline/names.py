"""The ways to write a catalog item's name, in an ad and in a search."""

import re

from mads_core.google import limits
from mads_core.google.keywords import as_keyword, is_one_word
from mads_core.input.model import CatalogItem
from mads_core.offline.facts import distinct
from mads_core.offline.language import Language, stem, words_of
from mads_core.offline.profile import Profile
from mads_core.text import fold, length, tidy

# People rarely type more words than this.
LONGEST_SEARCH = 6
_LONGEST_UNCLEAR_NAME = 3

_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_DECORATION = re.compile(r"[^\w\s&'’.,:/+%|–—-]|[²³_]|(?<!\w)[&'’.:/+%-]{2,}")
_SEPARATOR = re.compile(r"\s+[-–—/]\s+|\s*\|\s*|[,:]\s+")
_MEASURE = r"(?:fl\.? ?)?oz|lbs?|k?g|[cm]?l|[cm]?m"


def leaf(category: str) -> str:
    """`Apparel > Hoodies` gives `Hoodies`."""
    return tidy(_DECORATION.sub(" ", category.rpartition(">")[2]))


def spellings(name: str, language: Language) -> list[str]:
    """The name without asides, sizes and symbols, and then its shorter forms. None ends inside a phrase."""
    units = "|".join((_MEASURE, *sorted(language.words.units)))
    size = rf"(?<![\w.,])(?:\d+ ?x ?)?\d+(?:[.,-]\d+)?[ -]?(?:{units})\b²?\.?(?: (?:{units})\b)?"
    bare = _DECORATION.sub(" ", re.sub(size, " ", _ASIDE.sub(" ", name), flags=re.IGNORECASE))
    parts = [part for each in _SEPARATOR.split(f" {bare} ") if (part := _trimmed(each, language))]
    if not parts:
        return distinct([_trimmed(_DECORATION.sub(" ", name), language)])
    forms = [" ".join(parts[:end]) for end in range(len(parts), 0, -1)]
    words = parts[0].split()
    cuts = (
        index for index in range(len(words) - 1, 1, -1) if words[index].lower() in language.words.prepositions
    )
    return distinct([*forms, *(_trimmed(" ".join(words[:index]), language) for index in cuts)])


def _trimmed(text: str, language: Language) -> str:
    words = [word for word in text.split() if word == "&" or any(map(str.isalnum, word))]
    joints = language.words.prepositions | language.words.links | language.words.ands
    while words and words[-1] in joints:
        words.pop()
    return " ".join(words).strip(" ,:-&")


def shown_name(profile: Profile, item: CatalogItem) -> str:
    """The fullest form that a headline holds and that may be said; empty if there is none."""
    forms = [form for name in (item.name, *item.aliases) for form in spellings(name, profile.language)]
    calmed = (form.title() if form.isupper() and " " in form else form for form in forms)
    return next((f for f in calmed if length(f) <= limits.HEADLINE and profile.may_say(f, (item.id,))), "")


def noun_of(profile: Profile, category: str) -> str:
    """What kind of thing the category's items are, such as `coffee`; empty if it does not say."""
    language, name = profile.language, leaf(category)
    words, said = language.words, words_of(name)
    if not said or said[0 if language.head_first else -1] in words.vague | words.shelves | words.umbrellas:
        return profile.head if stem(profile.head) in language.stems(name) else ""
    if profile.head and stem(profile.qualified(name).split()[0 if language.head_first else -1]) == stem(
        profile.head
    ):
        return profile.head
    is_one_thing = len(said) <= 2 and words.ands.isdisjoint(said)
    return language.singular(language.in_sentence(name, profile.prose)) if is_one_thing else ""


def with_noun(profile: Profile, name: str, category: str) -> str:
    """`Kenya Nyeri` is a place until it is `Kenya Nyeri coffee`. A long name is clear as it is."""
    language = profile.language
    noun = noun_of(profile, category) or (profile.head if is_one_word(name) and not category else "")
    said = fold(name).replace("-", "")
    is_clear = any(each and each in said for each in (*language.stems(noun), stem(profile.head)))
    if not noun or is_clear or len(name.split()) > _LONGEST_UNCLEAR_NAME:
        return name
    return f"{noun} {name}" if language.head_first else f"{name} {noun}"


def item_searches(profile: Profile, item: CatalogItem) -> list[str]:
    """The name as the ad shows it and as the catalog has it, and the aliases."""
    forms = spellings(item.name, profile.language)
    typed = [form for form in forms if len(form.split()) <= LONGEST_SEARCH][:1]
    typed = typed or [
        _trimmed(" ".join(form.split()[:LONGEST_SEARCH]), profile.language) for form in forms[:1]
    ]
    shown = shown_name(profile, item)
    names = [with_noun(profile, name, item.category) for name in distinct([shown, *typed])]
    aliases = [
        with_noun(profile, each, item.category) if is_one_word(each) else each for each in item.aliases
    ]
    return distinct(map(as_keyword, (*names, *aliases)))
