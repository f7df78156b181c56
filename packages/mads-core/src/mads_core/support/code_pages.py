"""Windows' code pages. A file does not name its own, and any bytes decode in the wrong one.

So a reading is trusted only where it is spelled as the language is. What else it may be is not guessed.
"""

import re
from functools import cache
from itertools import pairwise

from mads_core.support.garbled import WORD_BEYOND_ASCII, garbled_word

_ANY = "\xa0-\ud7ff\uf900-\uff60\uff66-\uffef"
# What a language writes beyond ASCII, in small letters, by the code page that Windows gives it.
_ALPHABETS = {
    "cp874": {"th": "\u0e00-\u0e7f"},
    "cp932": {"ja": _ANY},
    "cp949": {"ko": _ANY},
    "cp950": dict.fromkeys(("zh-Hant", "zh-TW", "zh-HK", "zh-MO"), _ANY),
    "cp1250": {
        "cs": "áčďéěíňóřšťúůýž",
        "hr": "čćđšž",
        "hu": "áéíóöőúüű",
        "pl": "ąćęłńóśźż",
        "ro": "ăâîşţ",
        "sk": "áäčďéíĺľňóôŕšťúýž",
        "sl": "čćđšž",
        "sr-Latn": "čćđšž",
    },
    "cp1251": {"bg": "а-я№", "ru": "а-яё№", "sr": "а-яђјљњћџ№", "uk": "а-яґєії№"},
    "cp1252": {
        "ca": "àçèéíïòóúü·ª",
        "da": "åæéø",
        "de": "äéöüß",
        "en": "àáâãäåçèéêëíïñôöøúü—",
        "es": "áéíñóúü¡¿ª",
        "fi": "äåöšž",
        "fr": "àâæçèéêëîïôœùûüÿ",
        "is": "áæðéíóöúýþ",
        "it": "àèéìòùª",
        "nl": "áèéëïóöü",
        "pt": "àáâãçéêíóôõúüª",
        "sv": "äåéö",
    },
    "cp1253": {"el": "Ά-ώ"},
    "cp1254": {"tr": "âçğıîİöşûü"},
    "cp1255": dict.fromkeys(("he", "iw"), "\u05b0-\u05f4\u200e\u200f₪"),
    "cp1256": dict.fromkeys(("ar", "fa", "ur"), "\u0600-\u06ff\u200c-\u200f"),
    "cp1257": {"et": "äõöšüž", "lt": "ąčėęįšūųž", "lv": "āčēģīķļņšūž"},
    "cp1258": {"vi": "à-ư\u0300-\u0323₫"},
    "gbk": {"zh": _ANY},
}
_CODE_PAGE_OF = {tag: page for page, alphabets in _ALPHABETS.items() for tag in alphabets}
_WESTERN = "cp1252"
# The letters of names and loan words, in any language.
_BORROWED = "àáâãäåæçèéêëìíîïñòóôõöøœùúûüßšž"
_LETTER = r"[^\W\d_½¼¾²³ºµ]"
_SIGN = "|".join(
    (
        "[\xa0\xad’´‘“”«»–—…•·×°ºµ]",
        f"(?<!{_LETTER})[„‚‹›](?={_LETTER}|\\d)",  # opens a word
        f"[‹›©²³](?!{_LETTER})|(?<=\\w)[®™]|[®™](?!{_LETTER})",  # ends one
        f"(?<!{_LETTER})[€£¥¢§½¼¾±÷](?!{_LETTER})",  # goes with numbers
    )
)
# Inside a word, a sign may well be another code page's letter.
_SIGN_OUTSIDE_A_WORD = f"(?!{_LETTER})(?:(?<!{_LETTER}).|.(?!{_LETTER})|.(?=(?-i:[A-Z])))"
# What another script looks like: a word of nothing but accents, or of two alphabets.
_NO_SCRIPT = re.compile("(?<!\\w)[À-ÖØ-öø-ÿ]{4,}(?!\\w)|[a-z][Ά-я]")


def code_page_of(language: str | None) -> str:
    return _CODE_PAGE_OF.get(_listed(language), _WESTERN)


def misread_word(text: str, language: str | None) -> re.Match[str] | None:
    """One that cannot be right or, where no word is plainly right, the first that is in doubt."""
    own = _ALPHABETS[code_page_of(language)].get(_listed(language), _BORROWED)
    possible = re.compile(f"(?:[!-~{own}{_BORROWED}]|{_SIGN})++", re.IGNORECASE).fullmatch
    plain = re.compile(f"(?:[!-~{own}’´®]|{_SIGN_OUTSIDE_A_WORD})++", re.IGNORECASE).fullmatch
    is_possible = cache(lambda word: possible(word) and _has_a_words_shape(word))
    first, is_proven = None, False
    for word in WORD_BEYOND_ASCII.finditer(text):
        if not is_possible(word[0]):
            return word
        first, is_proven = first or word, is_proven or bool(plain(word[0]))
    return None if is_proven else first


def _has_a_words_shape(word: str) -> bool:
    has_inner_capital = any(a.islower() and b.isupper() and not b.isascii() for a, b in pairwise(word))
    return not (has_inner_capital or _NO_SCRIPT.search(word) or garbled_word(word))


def _listed(language: str | None) -> str:
    base, *subtags = (language or "").split("-")
    return narrow if (narrow := "-".join([base, *subtags[:1]])) in _CODE_PAGE_OF else base
