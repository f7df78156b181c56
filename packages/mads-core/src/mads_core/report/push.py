"""A push's plan in words, for a terminal and for the log."""

from collections import Counter
from collections.abc import Iterable, Iterator

from mads_core.google.changes import Change, Create, Remove, Update, one_by_one
from mads_core.google.entity import Status
from mads_core.report.figures import Figures
from mads_core.report.revision import change_rows, merged_rows
from mads_core.support.text import counted

# Operations in 24 hours, by a Cloud project's access level. Google does not say which one a project has.
QUOTAS = {"Explorer": 2_880, "Basic": 15_000}


def change_lines(changes: Iterable[Change], figures: Figures) -> Iterator[str]:
    for where, what, before, after in merged_rows(change_rows(changes, figures)):
        if what.endswith((" added", " dropped")):
            # A campaign's or a group's name is in its place already.
            values = "" if where.endswith(before or after) else before or after
        else:
            values = f"{before or 'none'} -> {after or 'none'}"
        yield ": ".join(filter(None, (where, what, values)))


def tally(changes: Iterable[Change]) -> dict[str, str]:
    """`{"Create": "1 campaign, 3 ads"}`, and likewise for what is changed, paused, enabled and removed."""
    counts: dict[str, Counter[str]] = {
        verb: Counter() for verb in ("Create", "Change", "Pause", "Enable", "Remove")
    }
    for change in one_by_one(changes):
        for verb in _verbs(change):
            counts[verb][change.node.noun] += 1
    return {
        verb: ", ".join(counted(number, noun) for noun, number in nouns.items())
        for verb, nouns in counts.items()
        if nouns
    }


def _verbs(change: Change) -> Iterator[str]:
    match change:
        case Create() | Remove():
            yield type(change).__name__
        case Update(visible_fields=fields):
            if "status" in fields:
                yield "Enable" if change.after.status is Status.ENABLED else "Pause"
            if fields != ["status"]:
                yield "Change"


def against_quota(operations: int) -> str:
    def share(quota: int) -> str:
        return f"{-(-operations * 100 // quota)}%" if operations < quota else f"{operations / quota:.1f} days"

    levels = ", ".join(
        f"{share(quota)} of {level} access ({quota:,} a day)" for level, quota in QUOTAS.items()
    )
    return f"{operations:,}: {levels}"
