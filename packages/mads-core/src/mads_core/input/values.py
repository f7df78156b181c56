"""Single values as people type them. A reader returns the value, or says what to write in a ValueError."""

import re
from collections.abc import Callable, Iterable
from decimal import Decimal
from typing import TypeVar
from urllib.parse import urlsplit

from mads_core.google import limits
from mads_core.google.editorial import EXCLAMATION, EditorialPolicy
from mads_core.google.limits import Slot, Span
from mads_core.support.garbled import garbled_word
from mads_core.support.money import Cents, to_cents
from mads_core.support.numbers import THOUSANDS_OR_DECIMALS, parse_number
from mads_core.support.text import clean, fold, length, quoted
from mads_core.support.urls import normalize_url

T = TypeVar("T")
Choice = TypeVar("Choice", bound=str)
Reader = Callable[[object], T]

_TRUE = frozenset(
    {"true", "t", "yes", "y", "x", "✓", "✔", "on", "sim", "s", "si", "oui", "ja", "j", "tak"}
    | {"verdadeiro", "verdadero", "vrai", "wahr", "vero", "waar", "prawda", "sant", "sand", "истина", "да"}
)
_FALSE = frozenset(
    {"false", "f", "no", "n", "-", "off", "nao", "non", "nein", "nee", "nej", "nei", "nie"}
    | {"falso", "faux", "falsch", "onwaar", "fałsz", "falskt", "falsk", "ложь", "нет"}
)


def nearest(word: str, known: Iterable[str]) -> str | None:
    """The known word that this one most likely stands for."""
    from difflib import get_close_matches

    spellings = {name.lower(): name for name in known}
    return next((spellings[name] for name in get_close_matches(word[:100].lower(), spellings, n=1)), None)


def parse_flag(text: str) -> bool | None:
    """Yes or no, in the words of people and of spreadsheets; None for anything else."""
    word = fold(text)
    if word in _TRUE or word in _FALSE:
        return word in _TRUE
    number = parse_number(word)
    return bool(number) if number in (0, 1) else None


def string(value: object) -> str:
    if not isinstance(value, str):
        raise ValueError("must be text in quotes")
    return value


def legible(text: str) -> str:
    if word := garbled_word(text):
        raise ValueError(f"{quoted(word)} is garbled; type it again, and save the file as UTF-8")
    return text


def line(span: Span) -> Reader[str]:
    """Text on one line, of a length within `span`."""
    return lambda value: _within(clean(legible(string(value))), span)


def paragraphs(span: Span) -> Reader[str]:
    """Text that keeps its line breaks."""
    return lambda value: _within("\n".join(map(clean, legible(string(value)).splitlines())).strip(), span)


def _within(text: str, span: Span) -> str:
    if len(text) not in span:
        raise ValueError(f"has {len(text):,} characters; write {span}")
    return text


def ad_text(slot: Slot, brand_names: Iterable[str]) -> Reader[str]:
    """The advertiser's own words, which go to Google as they are."""

    def read(value: object) -> str:
        text = clean(legible(string(value)))
        if "{" in text or "}" in text:
            raise ValueError("holds a {...} tag; write the words themselves")
        if length(text) not in Span(1, slot.length):
            raise ValueError(f"has {length(text):,} characters; a {slot.noun} takes 1 to {slot.length}")
        if slot.is_headline and EXCLAMATION.search(text):
            raise ValueError('holds "!", which Google refuses in a headline; remove it')
        for fault in EditorialPolicy(brand_names).faults(text, slot):
            if not fault.tolerated:
                raise ValueError(f"{quoted(text)} {fault.problem}; {fault.repair}")
        return text

    return read


def flag(value: object) -> bool:
    answer = parse_flag(str(value))
    if answer is None:
        raise ValueError(f"{quoted(value)} is neither true nor false; write one of them")
    return answer


def one_of(choices: Iterable[Choice]) -> Reader[Choice]:
    """One of `choices`, in any case, with spaces or hyphens for underscores."""
    known = {choice.lower(): choice for choice in choices}

    def read(value: object) -> Choice:
        word = re.sub("[ -]", "_", clean(string(value)).lower())
        if word not in known:
            raise ValueError(f"{quoted(value)} is not one of {', '.join(known.values())}")
        return known[word]

    return read


def url(value: object) -> str:
    """An absolute http(s) URL, in the advertiser's own spelling."""
    text = clean(string(value))
    if len(text) > limits.URL:
        raise ValueError(f"has {len(text):,} characters; Google takes a URL of at most {limits.URL:,}")
    if normalize_url(text) is None:
        advice = (
            "write each space as %20"
            if normalize_url(text.replace(" ", "%20"))
            else "write it as in https://example.com/page"
        )
        raise ValueError(f"{quoted(text)} is not a full web address; {advice}")
    if "://[" in text:
        urlsplit(text)  # refuses brackets around what is no IPv6 address
    return text


def percentage(least: int, advice: str) -> Reader[int]:
    """A whole one. A fraction is refused, since whoever writes 0.7 may mean 70."""

    def read(value: object) -> int:
        found = re.fullmatch(r"([0-9]{1,3})(?:\.0+)? ?%?", clean(str(value)))
        if found is None or not least <= int(found[1]) <= 100:
            raise ValueError(f"{quoted(value)} is no whole percentage from {least} to 100; {advice}")
        return int(found[1])

    return read


def money(currency: str) -> Reader[Cents]:
    """An amount above 0 that Google can bill in `currency`."""

    def read(value: object) -> Cents:
        # Whoever types 1.000 may mean a thousand, which TOML reads as one.
        if THOUSANDS_OR_DECIMALS.fullmatch(str(value).strip()):
            raise ValueError(f"{value} is ambiguous; use at most 2 decimals and no thousands separator")
        amount = parse_number(value) if isinstance(value, str) else value
        if isinstance(amount, bool) or not isinstance(amount, int | float | Decimal):
            raise ValueError(f"{quoted(value)} is not an amount; write a plain number such as 50 or 49.90")
        cents = to_cents(amount, currency)
        if cents <= 0:
            raise ValueError("must be above 0")
        return cents

    return read
