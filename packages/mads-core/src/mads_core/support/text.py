"""The ways in which mads compares and measures text."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from anyascii import anyascii

# {KeyWord:default} and {CUSTOMIZER.name:default}
INSERTION_TAG = re.compile(r"\{(?:keyword|customizer\.[^{}:]+):([^{}]*)\}", re.IGNORECASE)

_ACCENTS = re.compile("[\u0300-\u036f]")
_NOT_SLUG = re.compile("[^a-z0-9]+")
# Control characters, lone surrogates, and the invisible marks that come along with pasted text.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff\ud800-\udfff]"
)


def tidy(text: str) -> str:
    """NFC, trimmed, with inner whitespace collapsed."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def clean(text: str) -> str:
    """One tidy line of what a person typed or a site showed, with nothing invisible in it."""
    if text.isascii() and text.isprintable():
        return " ".join(text.split())
    return tidy(_INVISIBLE.sub("", text))


def trim(text: str) -> str:
    """Ad text without stray spaces. Unlike `tidy`, it leaves control characters for the rules to see."""
    return " ".join(filter(None, unicodedata.normalize("NFC", text).strip().split(" ")))


def normalize(text: str) -> str:
    """The form in which two texts count as the same."""
    if text.isascii():
        return " ".join(text.lower().split())
    # Python lowers the Turkish İ to an i with a second dot, which nobody types.
    return tidy(text.lower().replace("i\u0307", "i"))


def distinct(texts: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """Without empty texts, repeats, and those already `taken`."""
    seen, found = {"", *map(normalize, taken)}, []
    for text in texts:
        if (key := normalize(text)) not in seen:
            seen.add(key)
            found.append(text)
    return found


def fold(text: str) -> str:
    """Normalized and without accents. The marks that spell other scripts stay."""
    text = normalize(text)
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", text))).replace(
        "ı", "i"
    )


def slugify(text: str) -> str:
    """Lowercase ASCII words joined by `-`. Empty only for a text of nothing but punctuation."""
    return _NOT_SLUG.sub("-", (text if text.isascii() else anyascii(text)).lower()).strip("-")


def as_shown(text: str) -> str:
    """The text with each insertion tag replaced by its default."""
    return INSERTION_TAG.sub(r"\1", text) if "{" in text else text


def length(text: str) -> int:
    """The length as Google counts it: wide East Asian characters count 2, a tag counts as its default."""
    text = as_shown(text).strip()
    if text.isascii():
        return len(text)
    text = unicodedata.normalize("NFC", text)
    return len(text) + sum(unicodedata.east_asian_width(char) in ("W", "F") for char in text)


def printable(text: str) -> str:
    """One line that can be encoded and that cannot steer a terminal."""
    if text.isprintable():
        return text
    return " ".join("".join(char if char.isprintable() else " " for char in text).split())


def shorten(text: str, most: int = 60) -> str:
    """One line of at most `most` characters, for quoting in a message."""
    line = " ".join(printable(text[: most * 4]).split())
    return line if len(line) <= most else line[: most - 1] + "…"


def quoted(value: object) -> str:
    """Someone's text or value, cut short, for a message."""
    return f'"{shorten(str(value), 120)}"'


def base_language(tag: str) -> str:
    """`pt` for `pt-BR`."""
    return tag.partition("-")[0].lower()


def few(names: Sequence[str], most: int = 5) -> str:
    """`a; b and 3 more`"""
    return "; ".join(names[:most]) + (f" and {len(names) - most:,} more" if names[most:] else "")


def counted(number: int, noun: str) -> str:
    """`1 group`, `2 groups`: for nouns whose plural adds an s."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
