"""Sizes, amounts and counts in a shop's title."""

import re

from mads_core.drafting.language import Language, language_of
from mads_core.drafting.placeholders import shown_price
from mads_core.input.model import CatalogItem

AMOUNT = re.compile(
    r"(?!^\d(?-i:[A-Z]) )"  # A title may open with a maker, such as 3M.
    r"(?-i:(?<!\d )\b(?:[a-zé]{1,4}|[A-Z])\. )?"  # What is measured: `diam. 20 cm`.
    r"(?<![\w.,/-])(?:\d+ ?[x×] ?|(?-i:x) )?\d+(?:[.,/-]\d+){0,3}[ -]?(?:fl\.? ?)?([^\W\d]+\b|(?<! )[\"”])"
    r"(?:/m[²³23]|-\d+\b)?\.?",
    re.IGNORECASE,
)
# `8.5" x 12"`, `130x180`, `100/cs`, `x50` and `-5°C`. Two bare digits may name the thing, as `4x4` does.
MEASURE = re.compile(
    r"(?<![\w.,/-])(?!\d[x×]\d\b)(?:[\d.,/]+(?:(?:[\"”'’]|[cm]m)? ?[x×] ?[\d.,/]+)+"
    r"(?:[\"”'’]| ?(?:[cmk]?[mlg]|oz|in|ft)\b|c\b)?"
    r"|[hlwdpbt]\.? ?[\d.,]+(?: ?[cm]m)?(?: ?[x×] ?[hlwdpbt]\.? ?[\d.,]+(?: ?[cm]m)?)+"
    r"|\d+/[a-z]{2,}\b|\d+['’] ?\d+[\"”]?|#\d\d?\b|(?-i:x) ?\d+$|\d+er-\w+|[-+]?\d+ ?°[cf]\b)",
    re.IGNORECASE,
)
# What goes with an amount: that it is rough, or that it is a height or a diameter.
OF_AN_AMOUNT = re.compile(
    r"\bapp?rox\b\.?|\b(?:ca|circa|env|environ|ép|(?<! [x×] )[hø](?=\.? ?[\d.,]+ ?[cm]m))\b\.?(?= ?\d)"
    r"|ø ?[\d.,]+$",
    re.IGNORECASE,
)
# `10er-Pack`, `6 x 75 cl`, `100/cs`, `x50` and `Pack of 3`, or else a figure and its word.
_PACK = re.compile(
    r"(?<![\w.,/-])(?:(\d+)(?:er-|/[a-z]{2}| ?[x×] ?[\d.,]+ ?(?:[cm]?l|k?g|oz)\b)"
    r"|(?:x|of|de|da|com) ?(\d+)\)?$"
    r"|(?P<count>\d+)[ -]?(?P<word>[^\W\d]+))",
    re.IGNORECASE,
)


def is_a_size(amount: re.Match[str], language: Language) -> bool:
    return amount[1] in language.units or amount[1] in language.counts or amount[1] in '"”'


def around_its_size(text: str, language: Language, *others: re.Match[str]) -> tuple[list[str], str]:
    """The words before its first size, and the rest. Both are empty if it has none."""
    amounts = (it for it in AMOUNT.finditer(text) if is_a_size(it, language))
    start = min((it.start() for it in (*amounts, *MEASURE.finditer(text), *others)), default=None)
    return ([], "") if start is None else (text[:start].split(), text[start:])


def has_lost_a_count(name: str, title: str, tag: str) -> bool:
    """Whether the title says how many come together, and the name does not."""
    packs = (it for it in _PACK.finditer(title) if not it["word"] or it["word"] in language_of(tag).counts)
    return bool({it[1] or it[2] or it["count"] for it in packs} - {"1", *re.findall(r"\b\d+", name)})


def price_beside(name: str, item: CatalogItem, tag: str) -> str:
    return "" if has_lost_a_count(name, item.name, tag) else shown_price(item.stated_price, tag)
