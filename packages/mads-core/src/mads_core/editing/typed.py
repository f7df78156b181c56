"""From what a person types in a field to its value, and back."""

import re
from collections.abc import Iterable
from string import ascii_uppercase
from typing import Any

from mads_core.errors import InputError
from mads_core.google.account import Match
from mads_core.google.keywords import OPERATOR
from mads_core.report.fields import Field, Subject, fields_of
from mads_core.report.figures import Figures
from mads_core.support.money import format_cents, to_cents
from mads_core.support.numbers import THOUSANDS_OR_DECIMALS, parse_number
from mads_core.support.text import clean, normalize, quoted

_MARKED = re.compile(r'\[(?P<exact>.*)\]|["“”„](?P<phrase>.*)["“”]')


def field_named(subject: Subject, name: str, *kind: Any) -> Field:
    if field := fields_of(subject, *kind).get(name):
        return field
    raise InputError(f"There is no field {quoted(name)} here.")


def value_of(field: Field, text: str, figures: Figures) -> Any:
    text = clean(text)
    if field.holds != "money":
        return text
    if not text:
        return None
    # `US$` is typed as `$` too.
    signs = filter(None, (figures.currency, figures.symbol, figures.symbol.lstrip(ascii_uppercase)))
    sign = "|".join(map(re.escape, signs))
    digits = re.sub(rf"^(?:{sign}) ?| ?(?:{sign})$", "", text, flags=re.IGNORECASE)
    if THOUSANDS_OR_DECIMALS.fullmatch(digits):
        whole = parse_number(digits, whole=True)
        raise InputError(f"{quoted(text)} can be read in two ways. Write {whole}, or at most two decimals.")
    number = parse_number(digits)
    if not number or number < 0:
        raise InputError(
            f"Write an amount in {figures.currency} above zero, like 1500.00, not {quoted(text)}."
        )
    try:
        return to_cents(number, figures.currency)
    except ValueError as error:
        raise InputError(f"{error}.") from error


def as_text(field: Field, value: Any) -> str:
    return "" if value is None else format_cents(value) if field.holds == "money" else str(value)


def listed(text: str) -> list[str]:
    return list(filter(None, map(clean, re.split(r"[,\n]", text))))


def keyword_of(typed: str, part: str, match: Match = Match.PHRASE) -> tuple[str, Match]:
    """`[exact]`, `"phrase"`, or words alone. A negative may have its `-`. Google has retired `+`."""
    text = clean(typed).lstrip("- ") if part == "negatives" else clean(typed)
    if (marked := _MARKED.fullmatch(text)) and marked.lastgroup:
        text, match = marked[marked.lastgroup], Match(marked.lastgroup)
    if any("-" in sign for sign in OPERATOR.findall(text)):
        raise InputError(
            f"The minus in {quoted(typed)} marks a negative. Add what follows it to the negatives, by itself."
        )
    return normalize(OPERATOR.sub("", text)), match


def free_name(name: str, taken: Iterable[str]) -> str:
    """Google's files know a campaign or a group only by its name."""
    if not name:
        raise InputError("It needs a name.")
    if normalize(name) in map(normalize, taken):
        raise InputError(f"There is a {quoted(name)} already. Choose another name.")
    return name
