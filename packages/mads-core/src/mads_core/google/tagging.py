"""What a campaign is tagged with: its tracking template, and its labels."""

import re
from collections.abc import Iterable

from mads_core.google import limits

_TAG = re.compile(r"\{[^{}]*\}")
# A custom parameter may hold the page too.
_PAGE_TAG = re.compile(r"\{(?:(?:un)?escaped)?lpurl|\{_", re.IGNORECASE)


def template_fault(template: str) -> str:
    """Why Google would refuse it, and what to do. Empty for a sound one."""
    if len(template) > limits.URL:
        return f"has {len(template):,} characters; Google takes at most {limits.URL:,}"
    if not template.lower().startswith(("http://", "https://", "{")):
        return "must start with {lpurl}, or with your tracker's https:// address"
    if not _PAGE_TAG.search(template):
        return "lacks {lpurl}, so no click would reach the page; add it"
    if template.count("{") != template.count("}"):
        return "has a { or a } too many; close each tag"
    return "holds a space; write it as %20" if re.search(r"\s", _TAG.sub("", template)) else ""


def page_parameters(template: str) -> list[str]:
    """Those that it adds to the landing page. A tracker's address keeps its own."""
    found = re.fullmatch(r"\{(?:unescaped)?lpurl\}[?&](.*)", template, re.IGNORECASE)
    return found[1].split("&") if found else []


def label_set(names: Iterable[str]) -> tuple[str, ...]:
    """Labels have no order, and one spelling each."""
    return tuple(name for _, name in sorted({name.casefold(): name for name in names}.items()))


def merged_labels(base: Iterable[str], ours: Iterable[str], theirs: Iterable[str]) -> tuple[str, ...]:
    """Label by label, so that one of a person's does not hold back the advertiser's."""
    were, are = set(base), set(theirs)
    return label_set([*sorted(set(ours) - (were - are)), *sorted(are - were)])
