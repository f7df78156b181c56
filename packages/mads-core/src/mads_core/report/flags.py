"""Where in a page each issue stands: beside the text or the field that it concerns, or above its group."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable
from dataclasses import dataclass, field

from mads_core.issues import Issue
from mads_core.report.fields import Subject, fields_of, values_of

_LAST_NAME = re.compile(r"(\w+)(?:\[\d+\])?$")


@dataclass(frozen=True, slots=True)
class Flags:
    """`beside` is by an entity's key and then by a text, or by the name of a field.

    An issue that names no entity stands under the empty key, and so beside its text wherever that is.
    """

    beside: dict[str, dict[str, list[Issue]]] = field(default_factory=dict)
    above: list[Issue] = field(default_factory=list)

    def on(self, subject: Subject | None, *spots: str) -> list[Issue]:
        own = (self.beside[key] for key in dict.fromkeys((key_of(subject), "")) if key in self.beside)
        return [issue for each in own for spot in dict.fromkeys(spots) for issue in each.get(spot, ())]

    def all_on(self, subject: Subject) -> list[Issue]:
        return self.on(subject, *_spots(subject)) if self.beside else []


class IssueIndex:
    def __init__(self, issues: Iterable[Issue]) -> None:
        self._by_place: defaultdict[tuple[str, ...], list[Issue]] = defaultdict(list)
        shared = defaultdict(list)
        for issue in issues:
            self._by_place[issue.address[:2]].append(issue)
            if is_of_a_shared_line(issue):
                shared[issue.text].append(issue)
        self.shared = Flags({"": dict(shared)} if shared else {})

    def flags(self, place: tuple[str, ...], shown: Iterable[Subject]) -> Flags:
        """For the campaign or group with these ids, whose card has these entities."""
        issues = [each for each in self._by_place.get(place, ()) if not is_of_a_shared_line(each)]
        if not issues:
            return self.shared
        spots: defaultdict[str, set[str]] = defaultdict(set)
        for subject in shown:
            for key in (key_of(subject), ""):
                spots[key].update(_spots(subject))
        flags = Flags({key: dict(each) for key, each in self.shared.beside.items()})
        for issue in issues:
            # A text is looked for in the whole card too: a group answers for its keywords.
            key = issue.key if _spot_of(issue, spots[issue.key], by_field=True) else ""
            if spot := _spot_of(issue, spots[key], by_field=key == issue.key):
                beside = flags.beside.setdefault(key, {})
                beside[spot] = [*beside.get(spot, ()), issue]
            else:
                flags.above.append(issue)
        return flags


def is_of_a_shared_line(issue: Issue) -> bool:
    """The lines that fill up every ad are read once, and belong to no campaign."""
    return bool(issue.text) and not (issue.address or issue.key or issue.campaign)


def _spot_of(issue: Issue, spots: Container[str], *, by_field: bool) -> str:
    """The issue's text or else its field, if that is among these."""
    named = _LAST_NAME.search(issue.path) if by_field else None
    return next((each for each in (issue.text, named and named[1]) if each and each in spots), "")


def key_of(subject: Subject | None) -> str:
    key: str = getattr(subject, "key", "")
    return key


def _spots(subject: Subject) -> list[str]:
    names = list(fields_of(subject))
    return [*names, *(text for name in names for text in values_of(subject, name) if isinstance(text, str))]
