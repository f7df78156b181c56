"""The pieces from which every rule builds its issues."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Protocol

from mads_core.google.entity import Entity, Status
from mads_core.google.limits import Span
from mads_core.issues import Issue, error
from mads_core.support.text import counted, length, normalize, quoted
from mads_core.support.urls import normalize_url

DEFERRED = " (paused, so not yet an error)"


class Named(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def id(self) -> str: ...


def placed(issues: Iterable[Issue], *owners: Named, row: int | None = None) -> list[Issue]:
    """The issues at this campaign, or this campaign and group, where they have no place yet."""
    return [
        issue
        if (issue.address or not owners) and (issue.row or not row)
        else replace(
            issue,
            campaign=issue.campaign or (owners[0].name if owners else ""),
            group=issue.group or (owners[1].name if owners[1:] else ""),
            address=issue.address or tuple(owner.id for owner in owners),
            row=issue.row or row,
        )
        for issue in issues
    ]


def size_issues(path: str, text: str, most: int) -> list[Issue]:
    size = length(text)
    if not text.strip():
        return [error("E02", path, "is empty: write it or leave it out")]
    if size <= most:
        return []
    wide = " (wide characters count 2)" if size > len(text) else ""
    message = (
        f"{size} chars, limit is {most}: {quoted(text)}{wide}. Rewrite it at least {size - most} shorter"
    )
    return [error("E01", path, message, text)]


def count_issues(path: str, count: int, span: Span, noun: str) -> list[Issue]:
    if count in span:
        return []
    repair = f"add {span.least - count}" if count < span.least else f"remove {count - span.most}"
    return [error("E13", path, f"{counted(count, noun)}, needs {span}: {repair}")]


def repeats(texts: Iterable[str]) -> Iterator[tuple[int, int]]:
    """The index of each text that repeats an earlier one, with the index of that one."""
    first: dict[str, int] = {}
    for index, text in enumerate(map(normalize, texts)):
        if text and first.setdefault(text, index) != index:
            yield index, first[text]


def at(entity: Entity, issues: Iterable[Issue]) -> list[Issue]:
    """The issues at the entity's row. What is paused spends nothing, so its errors only warn."""
    if not issues or entity.status is Status.REMOVED:
        return []
    issues = [each if each.key else replace(each, key=entity.key) for each in placed(issues, row=entity.row)]
    if entity.may_spend:
        return issues
    return [
        replace(issue, severity="warning", is_deferred=True, message=issue.message + DEFERRED)
        if issue.severity == "error"
        else issue
        for issue in issues
        if issue.code.startswith("E")
    ]


def url_issues(path: str, url: str) -> list[Issue]:
    if normalize_url(url.replace(" ", "%20")):
        return []
    problem = f"{quoted(url)} is no web address" if url else "there is no final URL"
    return [error("E51", path, f"{problem}: give a whole one, starting with https://", url)]
