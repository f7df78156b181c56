"""UTF-8 that was once read in another encoding, such as `Â°C` for `°C`. Only what is certain counts."""

import re
from contextlib import suppress
from functools import lru_cache

# A few right words happen to be valid UTF-8 too, but give one stray letter of another script.
_EVERYDAY = re.compile("[\xa0-\u017f\u1e00-\u27bf\U0001f300-\U0001faff]|[^\0-\x7f]{2}")
_RESTORES_TO = {
    "cp1252": _EVERYDAY,
    "latin_1": _EVERYDAY,
    "mac_roman": _EVERYDAY,
    "cp1250": _EVERYDAY,
    **dict.fromkeys(("cp1251", "cp1253", "cp1256"), re.compile("[Α-ώА-яء-ي]{2}")),
}
# `IRMÃ”` and `ORĂŞEL` may be just what was meant.
_IN_CAPITALS = re.compile("(?<=[A-Z])[Ã-ÝĂĹ][”“’»®™…–—\xa0ŠŽŞŤŚŹŻŁĄĽ]")
# A byte or a character that was lost on the way: `à` ends in a space, which a cell is trimmed of.
_BEYOND_RESTORING = re.compile("\ufffd|[^\0-\x7f][\x80-\x9f]|[a-z]Ã(?!\\w)")
# The other way round: a code page's `CAFÉ®` is valid UTF-8 too, for `CAFɮ`.
_STRAY_LETTER = re.compile("[A-Z]{2}[\u0240-\u02af]|[A-Z][\u04c0-\u052f][A-Z]|[A-Za-z][\u0700-\u07ff]")
WORD_BEYOND_ASCII = re.compile("(?<![!-~])[!-~]*+[^\0-\x7f][^\0- ]*")


def garbled_word(text: str) -> str | None:
    """The first, if there is one."""
    return None if text.isascii() else next(filter(_is_garbled, WORD_BEYOND_ASCII.findall(text)), None)


def restored(text: str) -> str:
    """For a site's text, which nobody can be asked to save again. A user's own is never rewritten."""
    return text if text.isascii() else WORD_BEYOND_ASCII.sub(lambda word: _restored(word[0]), text)


@lru_cache(maxsize=65_536)
def _is_garbled(word: str) -> bool:
    return bool(_BEYOND_RESTORING.search(word) or _STRAY_LETTER.search(word)) or _restored(word) != word


def _restored(word: str) -> str:
    for encoding, is_likely in _RESTORES_TO.items():
        with suppress(UnicodeError):
            meant = word.encode(encoding).decode("utf-8")
            if is_likely.search(meant) and not _IN_CAPITALS.sub("", word).isascii():
                return meant
    return word
