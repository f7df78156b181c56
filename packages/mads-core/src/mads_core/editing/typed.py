"""From what a person types in a field to its value, and back."""

import re
from collections.abc import Iterable
from typing import Any

from mads_core.errors import InputError
from mads_core.google.account import Match
from mads_core.report.fields import Field, Subject, fields_of
from mads_core.support.money import format_cents, to_cents
from mads_core.support.tables import parse_number
from mads_core.support.text import clean, normalize, quoted

_MARKED = re.compile(r'\[(?P<exact>.*)\]|["“”„](?P<phrase>.*)["“”]')


def field_named(subject: Subject, name: str, *kind: Any) -> Field:
    if field := fields_of(subject, *kind).get(name):
        return field
    raise InputError(f"There is no field {quoted(name)} here.")


def value_of(field: Field, text: str, currency: str) -> Any:
    text = clean(text)
    if field.holds != "money":
        return text
    if not text:
        return None
    number = parse_number(text)
    if not number or number < 0:
        raise InputError(f"{quoted(text)} is no amount above zero. Write one like 1500.00.")
    try:
        return to_cents(number, currency)
    except ValueError as error:
        raise InputError(f"{error}.") from error


def as_text(field: Field, value: Any) -> str:
    return "" if value is None else format_cents(value) if field.holds == "money" else str(value)


def listed(text: str) -> list[str]:
    return list(filter(None, map(clean, re.split(r"[,\n]", text))))


def keyword_of(text: str, unmarked: Match = Match.PHRASE) -> tuple[str, Match]:
    """`[exact]`, `"phrase"`, or words alone."""
    marked = _MARKED.fullmatch(text := clean(text))
    if marked and marked.lastgroup:
        return normalize(marked[marked.lastgroup]), Match(marked.lastgroup)
    return normalize(text), unmarked


def free_name(name: str, taken: Iterable[str]) -> str:
    """Google's files know a campaign or a group only by its name."""
    if not name:
        raise InputError("It needs a name.")
    if normalize(name) in map(normalize, taken):
        raise InputError(f"There is a {quoted(name)} already. Choose another name.")
    return name
