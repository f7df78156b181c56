"""Google's editorial policy, as far as it can be told from the characters of a text."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from mads_core.google.editor.words import ACCOUNT_LEVEL, ERASED
from mads_core.google.keywords import UNSPACED_SCRIPT
from mads_core.google.limits import Slot
from mads_core.support.garbled import garbled_word
from mads_core.support.text import as_shown, quoted


@dataclass(frozen=True, slots=True)
class Fault:
    """`tolerated` marks what mads never writes but Google often approves."""

    problem: str
    repair: str
    tolerated: bool = False


EXCLAMATION = re.compile("[!¡！]")

# Most texts hold nothing but words and single, ordinary marks, and need no closer look.
_SUSPECT = re.compile(
    r"[^\w ,.'’&?:$%-]|^\W|[\W_](?<! )[^\w ]|__|\d[\d .ー-]{5}|[^\D0-9]|[\uff61-\uff9f\U0001d400-\U0001d7ff]"
)
_NOT_ASCII = re.compile("[^ -~]")
_UNIT_SIGNS = range(ord("㎀"), ord("㏟") + 1)
_PLAIN_SYMBOLS = frozenset({*"®©™℠°℃℉№⌀〒", *map(chr, _UNIT_SIGNS)})
# Joiners and direction marks are part of the spelling in Persian, Hindi, Hebrew and others.
_SPELLING_MARKS = re.compile("(?<=[\u0590-\u0dff])[\u200c-\u200f]|[\u200e\u200f](?=[\u0590-\u08ff])")
_DECORATION = re.compile("[•‣⁃∙‼⁉\u20e3\u2190-\u21ff\u25a0-\u27bf\u2900-\u297f\ufe0f\U0001d400-\U0001d7ff]")
_HALF_WIDTH_KATAKANA = re.compile("[\uff61-\uff9f]+")
_REPEATED = re.compile(
    r"[!?！？]{2,}|[¡¿]{2,}|([,;:*~_#$%€£=<>|^&。、-])\1+|\+{4,}|(?<!\.)(?:\.\.|\.{4,})(?!\.)"
)
_ELLIPSIS = re.compile(r"(?<!\.)\.{3}(?!\.)|…")
_MARKUP = re.compile(
    r"</?[a-z][a-z0-9]*(?:\s[^<>]*)?/?>|&(?:amp|lt|gt|quot|apos|nbsp|[mn]dash|[lr][sd]quo|#\d+|#x[\da-f]+);"
    r"|\[[^\[\]]+\]\([^()]+\)|`[^`]+`|(?<!\S)\*\w[^*]*(?<=\w)\*(?!\w)|\\[nt]\b",
    re.IGNORECASE,
)
_LEADING_MARK = re.compile(r"[>*~,;:|/–—-](?! ?[\d$€£])|\. ")
# A comma may also group digits, or lead to a state, as in `Austin, TX`.
_LIST_MARK = re.compile(r"[;|、，；،]|,(?!\d| [A-Z]\.?[A-Z]\.?$)| / ")
_SPREADSHEET_ERROR = re.compile(r"#(?:NAME\?|N/A|(?:REF|VALUE|NUM|NULL|ERROR|DIV/0)!)")
_EMPTY_TAG = re.compile(r"\{[^{}]*:\s*\}")

# Japanese is often typed with its vowel mark for a dash. A single en dash makes a range.
_DASH = re.compile(r"[‐‑‒−ー]|–(?=\d+–\d)|(?<=–\d{3})–|(?<=–\d{4})–")
# Part numbers are written in ASCII digits, and so long a sum would be round.
_UNBROKEN_NUMBER = re.compile(r"(?<!\d)[^\D0-9]{9,12}(?!\d)")
_CALL_WORD = (
    r"call|text|dial|tel|phone|whatsapp|ligue|fone|telefone|llam[ae]\w*|llám\w+|tel[eé]fono|appele[zr]|tél"
    r"|téléphone|anrufen|ruf\w*|telefon|hotline|chiama\w*"
)
_PHONE = re.compile(
    r"(?<![\w.,/#-])(?:"
    r"\+(?!\d{1,3}(?:[ .]\d{3})*[ .]000\b)\d(?:[ .()-]{0,2}\d){8,14}"  # +44 20 7946 0000, not +100 000 000
    r"|\(\d{2,5}\) ?\d{3,5}[ .-]?\d{4}"  # (202) 555-0100
    r"|(?:1[ .-])?[2-9]\d\d([ .-])\d{3}\1\d{4}(?<!00[05]0)(?<!000)"  # 202-555-0100, not sizes 250 500 1000
    r"|(?:1[ .-])?[2-9]\d\d[ -]?\d{3}-\d{4}"
    r"|1-8\d\d-[a-z\d][a-z\d-]{6,}"  # 1-800-FLOWERS
    r"|(?:^|(?<=\bat )|(?<=\bon ))[2-9]\d\d[2-9]\d{6}"  # at 2025550100
    r"|\d\d 9\d{4}-\d{4}"  # 11 91234-5678
    r"|0[1-9]\d{0,3}[ /-]\d{3,4}[ -]?\d{3,4}"  # 020 7946 0000
    r"|0[1-9](?:[ .]\d\d){4}"  # 01 23 45 67 89
    r")(?![\w-]|[.,]\d)"
    # Digits of any other shape may be a part number, unless the text says to call them.
    rf"|\b(?:{_CALL_WORD})\b\W{{1,3}}(?:(?:us|now|today|on|at|agora|já|ya|al|au|le|nous|uns|an|unter|il|ora)\W{{1,3}}){{0,3}}"
    r"(?!\d{1,2}[.:]\d\d ?-|(?:19|20)\d\d-(?:19|20)\d\d\b)(?P<called>\d(?:[ .-]?\d){6,13})(?![\w:])",
    re.IGNORECASE,
)


class EditorialPolicy:
    """Finds editorial faults. The spellings in `brand_names` are the brand's own styling and pass."""

    def __init__(self, brand_names: Iterable[str] = ()) -> None:
        # The stop of `Co.` is punctuation like any other.
        spellings = {part.removesuffix(".") for name in brand_names for part in (name, *name.split())}
        styled = [part for part in spellings if not part.isalpha() and any(map(str.isalnum, part))]
        choices = "|".join(map(re.escape, sorted(styled, key=len, reverse=True)))
        self._styled = re.compile(rf"(?<!\w)(?:{choices})(?![\w!?])", re.IGNORECASE) if styled else None

    def faults(self, text: str, slot: Slot) -> list[Fault]:
        if not (_SUSPECT.search(text) or (slot.is_item and "," in text) or garbled_word(text)):
            return []
        unstyled = self._styled.sub("x", text) if self._styled else text
        shown = as_shown(unstyled)
        return [
            *hidden_characters(text),
            *reserved_cells(text),
            *(
                [Fault("holds garbled characters", "type it again")]
                if garbled_word(text)
                else _symbols(shown)
            ),
            *_tags(unstyled, slot),
            *_punctuation(shown.strip(), slot),
            *_phone(shown),
        ]


def hidden_characters(text: str) -> Iterator[Fault]:
    odd = _NOT_ASCII.findall(_SPELLING_MARKS.sub("", text))
    hidden = [char for char in odd if unicodedata.category(char) in ("Cc", "Cf", "Co", "Cs", "Zl", "Zp")]
    if hidden:
        points = ", ".join(f"U+{ord(char):04X}" for char in dict.fromkeys(hidden))
        yield Fault(f"holds a line break or hidden character ({points})", "retype it on one line")


def reserved_cells(text: str) -> Iterator[Fault]:
    cell = text.strip()
    if cell.lower() in (ERASED, ACCOUNT_LEVEL.lower()):
        yield Fault("is an instruction to Google Ads Editor", "use words")
    elif _SPREADSHEET_ERROR.fullmatch(cell):
        yield Fault("is a spreadsheet's error value", "type the text again")


def _is_decoration(char: str) -> bool:
    # An unassigned character is an emoji newer than this Python.
    is_symbol = unicodedata.category(char) in ("So", "Cn") and char not in _PLAIN_SYMBOLS
    return is_symbol or bool(_DECORATION.match(char))


def _symbols(text: str) -> Iterator[Fault]:
    if symbols := "".join(dict.fromkeys(filter(_is_decoration, _NOT_ASCII.findall(text)))):
        yield Fault(f"holds the emoji or symbol {quoted(symbols)}", "use plain words")
    if found := _HALF_WIDTH_KATAKANA.search(text):
        yield Fault(f"holds half-width katakana {quoted(found[0])}", "use full-width")


def _tags(text: str, slot: Slot) -> Iterator[Fault]:
    if "{" not in text and "}" not in text:
        return
    if not slot.takes_tags:
        yield Fault("holds a {...} tag, which only Search ads take", "write the words themselves")
    elif _EMPTY_TAG.search(text) or not {"{", "}"}.isdisjoint(as_shown(text)):
        yield Fault("holds a malformed {...} tag", "write {KeyWord:default text}, or plain words")
    elif "}{" in text:
        yield Fault("holds two {...} tags that touch", "keep one")


def _punctuation(text: str, slot: Slot) -> Iterator[Fault]:
    if found := _MARKUP.search(text):
        yield Fault(f"holds markup {quoted(found[0])}", "use plain text")
    elif found := _REPEATED.search(text):
        yield Fault(f"repeats punctuation {quoted(found[0])}", "use one mark")
    elif found := _ELLIPSIS.search(text):
        yield Fault(f"trails off with {quoted(found[0])}", "finish the sentence", tolerated=True)
    if text.startswith(("=", "@")):
        yield Fault(f'starts with "{text[0]}"', "start with a word", tolerated=text[0] == "@")
    elif slot.is_asset and _LEADING_MARK.match(text):
        yield Fault(f'starts with "{text[0]}"', "start with a word")
    if slot.is_item and (found := _LIST_MARK.search(text)):
        yield Fault(
            f"lists several items with {quoted(found[0].strip())}", "give one item each", tolerated=True
        )
    if slot.is_asset and EXCLAMATION.search(text):
        yield Fault(f'holds "!", which a {slot.noun} cannot', "remove it", slot.is_prose)


def _phone(text: str) -> Iterator[Fault]:
    if found := _PHONE.search(plain_digits(text)):
        yield phone_fault(found["called"] or found[0])
    elif (found := _UNBROKEN_NUMBER.search(text)) and int(found[0]) % 1000:
        yield phone_fault(found[0])


def phone_fault(number: str, *, tolerated: bool = False) -> Fault:
    problem = f"holds the phone number {quoted(number)}"
    return Fault(problem, "remove it; a phone number goes in a call asset", tolerated)


def plain_digits(text: str) -> str:
    """Digits of any script and dashes of any width as ASCII has them, apart from words that use no spaces."""
    if text.isascii():
        return text
    spaced = UNSPACED_SCRIPT.sub(" ", _DASH.sub("-", unicodedata.normalize("NFKC", text)))
    return "".join(str(unicodedata.decimal(char, char)) for char in spaced)
