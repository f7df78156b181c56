"""What a revised run changed."""

from collections.abc import Sequence
from dataclasses import dataclass

from mads_core.outcome import Outcome
from mads_core.report.figures import Figures
from mads_core.report.wording import Table


@dataclass(frozen=True, slots=True)
class RevisionSummary:
    origin: str
    instruction: str
    changes: Table
    removals: Sequence[str]


def summarize_revision(outcome: Outcome, figures: Figures) -> RevisionSummary | None:
    if outcome.revision is None:
        return None
    from mads_core.google.changes import diff_accounts, manual_removals

    before, after = outcome.revision.before, outcome.account
    rows = tuple(
        (f"{c.campaign} > {c.group}", f"{c.kind} {c.subject}", str(c.before), str(c.after))
        for c in diff_accounts(before, after)
    )
    return RevisionSummary(
        origin=f"This run revises {outcome.revision.run_id}.",
        instruction=outcome.revision.instruction,
        changes=Table(("Where", "What", "Before", "After"), rows),
        removals=manual_removals(before, after),
    )
