"""Texts and keywords with placeholders, and how they are filled.

A text may hold alternatives separated by `||`. The first that fits is used, and a text with none that
fits is left out.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import TYPE_CHECKING

from mads_core.drafting.drafts import KeywordSpec
from mads_core.google import limits
from mads_core.google.account import Keyword
from mads_core.google.keywords import as_keyword
from mads_core.support.text import length, normalize, tidy

if TYPE_CHECKING:
    from babel import Locale

NAME = "{name}"
NOTES = "{notes}"
PRAISE = "{praise}"
PRICE = "{price}"
IN_TEXTS = (NAME, NOTES, PRAISE, PRICE)
OR = "||"

Values = Mapping[str, str]

PLACEHOLDER = re.compile(r"\{(\w+)\}")
# A name may end in the stop that ends its sentence too.
_TWO_STOPS = re.compile(r"(?<=\w)\.\.(?!\.)")
_WORD = re.compile(r"[^\W_]+(?:['’.][^\W_]+)*")


def fillings(pattern: str, values: Values) -> Iterator[str]:
    """Each alternative, filled in. One that lacks a value, or says a word twice in a row, is passed over."""
    for parsed in _alternatives(pattern):
        if len(parsed) == 1:
            yield parsed[0]
            continue
        parts = list(parsed)
        parts[1::2] = filled = [values.get(name, "") for name in parsed[1::2]]
        if all(filled) and not _stutters(parts):
            yield _TWO_STOPS.sub(".", "".join(parts))


def without_placeholders(pattern: str) -> list[str]:
    """What each alternative says of any item, with a letter for each placeholder."""
    return [PLACEHOLDER.sub("x", alternative).strip() for alternative in pattern.split(OR)]


@lru_cache(maxsize=1024)
def _alternatives(pattern: str) -> tuple[tuple[str, ...], ...]:
    """In each, literal text and the names of placeholders take turns."""
    return tuple(tuple(PLACEHOLDER.split(each.strip())) for each in pattern.split(OR))


def _stutters(parts: Sequence[str]) -> bool:
    last = ""
    for part in parts:
        if words := part.lower().split():
            if words[0] == last:
                return True
            last = words[-1]
    return False


def fill_texts(
    patterns: Iterable[str], values: Values, limit: limits.Texts, is_fit: Callable[[str], bool] = bool
) -> tuple[str, ...]:
    """The first fitting alternative of each pattern, without repeats, up to the most that the list takes."""
    texts: dict[str, str] = {}
    for pattern in patterns:
        if len(texts) == limit.count.most:
            break
        for text in fillings(pattern, values):
            if length(text) <= limit.length and (key := normalize(text)) not in texts and is_fit(text):
                texts[key] = text
                break
    return tuple(texts.values())


def fill_paths(patterns: Iterable[str], values: Values, is_fit: Callable[[str], bool] = bool) -> list[str]:
    """Both display paths. The second moves up when the first does not fit."""
    paths: list[str] = []
    for pattern in patterns:
        spelled = ("-".join(_WORD.findall(text)) for text in fillings(pattern, values))
        path = next((text for text in spelled if 0 < length(text) <= limits.PATH and is_fit(text)), "")
        if path and path.lower() not in map(str.lower, paths):
            paths.append(path)
    return [*paths, "", ""][:2]


def paths_for(category: str, name: str, is_fit: Callable[[str], bool]) -> list[str]:
    """Best first: category and name, the name alone over one path or both, the category alone."""
    words = name.split()
    halves = ([" ".join(words[:cut]), " ".join(words[cut:])] for cut in range(len(words) - 1, 0, -1))
    for texts in ([category, name], [name], *halves, [category]):
        paths = fill_paths(("{a}", "{b}"), dict(zip("ab", texts, strict=False)), is_fit)
        if all(paths[: len(texts)]):
            return paths
    return ["", ""]


@lru_cache(maxsize=4096)
def shown_price(price: str, language: str) -> str:
    """`18.00 USD` as an ad in this language writes it. Empty for anything but one price."""
    if not (found := re.fullmatch(r"(\d+)(\.\d+)? ([A-Z]{3})", price)):
        return ""
    from babel.numbers import format_currency

    if (locale := locale_of(language)) is None:
        return price
    text = tidy(format_currency(Decimal(found[1] + (found[2] or "")), found[3], locale=locale))
    return re.sub(r"[.,]00(?!\d)", "", text)


def locale_of(language: str) -> "Locale | None":
    from babel import Locale, UnknownLocaleError

    try:
        return Locale.parse(language, sep="-")
    except (UnknownLocaleError, ValueError):
        return None


def keyword_fits(text: str) -> bool:
    return (
        bool(_WORD.search(text)) and length(text) <= limits.KEYWORD and text.count(" ") < limits.KEYWORD_WORDS
    )


def fill_keyword(pattern: str, name: str) -> str:
    """The keyword for a name in keyword form, or "". Words that the name holds are not added again."""
    held = name.split()
    for alternative in pattern.lower().split(OR):
        before, found, after = alternative.partition(NAME)
        leading, trailing = before.split(), after.replace(NAME, "").split()
        while found and leading and leading[-1] in held:
            del leading[-1]
        while trailing and trailing[0] in held:
            del trailing[0]
        if keyword_fits(text := " ".join((*leading, *(held if found else ()), *trailing))):
            return text
    return ""


def fill_keywords(spec: KeywordSpec, names: Sequence[str]) -> KeywordSpec | None:
    """The variants for every spelling of a name, with the modifiers that all of them can take."""
    typed = [name for name in dict.fromkeys(map(as_keyword, names)) if keyword_fits(name)]
    filled = {fill_keyword(variant, name): name for name in typed for variant in spec.variants}
    filled.pop("", None)
    if not any(name in variant for variant, name in filled.items()):
        return None
    extra = fill_matches(spec.extra, typed[0])
    room = (limits.GROUP_KEYWORDS.most - len(extra)) // (len(spec.modifiers) + len(spec.prefixes) + 2)
    variants = tuple(filled)[: min(room, limits.VARIANTS.most)]

    def fits(word: str) -> bool:
        return all(keyword_fits(f"{each} {word}") and f" {word} " not in f" {each} " for each in variants)

    modifiers, prefixes = (tuple(filter(fits, words)) for words in (spec.modifiers, spec.prefixes))
    return KeywordSpec(variants, modifiers, spec.exact_heads, extra, prefixes)


def fill_matches(keywords: Iterable[Keyword], name: str) -> tuple[Keyword, ...]:
    filled = (
        Keyword(fill_keyword(keyword.text, name), keyword.match, keyword.max_cpc) for keyword in keywords
    )
    return tuple(dict.fromkeys(keyword for keyword in filled if keyword.text))
