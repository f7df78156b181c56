"""Cutting a page short before the point at which it would stall the parser."""

import re
from itertools import islice

# Parsing takes the square of the nesting depth, of the attributes in one tag and of the attribute names
# in all. No real page says anything new this late.
MOST_ELEMENTS = 25_000
MOST_ATTRIBUTES_IN_A_TAG = 500
MOST_ATTRIBUTES = 100_000

_START_TAG = re.compile("<[a-zA-Z]")
_ATTRIBUTE = re.compile(
    r"""[\s/]*+[^\s/>][^\s/>=]*+(?:\s*+=\s*+(?:"[^"]*+"?|'[^']*+'?|[^\s>]*+))?+""", re.ASCII
)
# What looks like a tag in a comment, a script or a style is none, so those are matched whole.
_TAG = re.compile(
    r"<!--.*?(?:-->|\Z)"
    r"|<(?:(?P<raw>script|style)(?=[\s/>])|[a-z][^\s/>]*+)"
    rf"(?P<attributes>(?:{_ATTRIBUTE.pattern}){{0,{MOST_ATTRIBUTES_IN_A_TAG + 1}}}+)"
    r"(?(raw).*?(?:</(?P=raw)|\Z))",
    re.ASCII | re.DOTALL | re.IGNORECASE,
)


def within_limits(markup: str) -> str:
    """The markup up to the first tag that passes a limit."""
    if excess := next(islice(_START_TAG.finditer(markup), MOST_ELEMENTS, None), None):
        markup = markup[: excess.start()]
    total = 0
    for tag in _TAG.finditer(markup):
        total += (count := len(_ATTRIBUTE.findall(tag["attributes"] or "")))
        if count > MOST_ATTRIBUTES_IN_A_TAG or total > MOST_ATTRIBUTES:
            return markup[: tag.start()]
    return markup
