"""What opens a run's report: whether it is ready, what to import, and what that would do."""

from collections.abc import Iterator, Sequence

from mads_core.drafting.resolve import unverified_places
from mads_core.google.account import Account, Campaign
from mads_core.google.changes import Create, Update
from mads_core.google.editor.by_hand import asset_steps
from mads_core.google.entity import Status
from mads_core.google.walk import of_type
from mads_core.issues import errors_in, warnings_in
from mads_core.report.figures import Figures
from mads_core.report.wording import Conclusion, Link, Point
from mads_core.support.money import format_cents
from mads_core.support.text import counted
from mads_core.workspace.import_files import (
    CHANGES_AFTER_EDITS_PATH,
    CHANGES_PATH,
    EDITOR_PATH,
    is_adopted,
)
from mads_core.workspace.ledger import push_command
from mads_core.workspace.outcome import Outcome
from mads_core.workspace.state import Parent

MOST_IN_A_CAUTION = 10
AFTER_EDITS = "Instead, if you imported your edited file"


def verdict(outcome: Outcome, figures: Figures, open_claims: int) -> Conclusion:
    errors = len(errors_in(outcome.issues))
    if outcome.status == "incomplete":
        return Conclusion(
            "bad",
            "Incomplete: nothing to import yet",
            "No import files were written, and what was finished is saved. "
            f"Cause: {(outcome.failure or 'not every mission finished').rstrip('.')}.",
            "Deal with the cause, then run this command." if outcome.next_command else "Resume the run.",
            outcome.next_command,
        )
    if outcome.status == "invalid":
        return Conclusion(
            "bad",
            "Invalid: nothing to import yet",
            f"The account has {figures.counted(errors, 'error')}, so no import files were written.",
            f"{outcome.remedy.first}, then run this command."
            if outcome.remedy and outcome.remedy.first
            else "Read the errors under Issues, then run this command.",
            outcome.next_command,
        )
    if outcome.status == "planned":
        text = "The campaigns, budgets and groups are planned. No ad is written or paid for yet."
        return Conclusion(
            "caution",
            "Planned: nothing to import yet",
            text,
            "Read the plan, then run this command.",
            outcome.next_command,
        )
    files, warned = files_to_import(outcome), tuple(cautions(outcome))
    to_do = tuple(_to_do(outcome, figures, open_claims))
    if command := push_command(outcome.run_dir) if files else "":
        title, then, files = "Ready to push", ", then run this command.", ()
    elif files:
        title = "Ready to import, with steps by hand" if outcome.steps else "Ready to import"
        then = ", then import in Google Ads Editor."
    else:
        title, then = "In step with Google Ads", ". There is nothing to import."
    reading = f"Read the ads{' and confirm their claims' if open_claims else ''}"
    return Conclusion(
        "caution" if starts_enabled(outcome) or warned or to_do else "good",
        title,
        f"The account passed every check that was run. {when_it_spends(outcome)}",
        reading + then,
        command,
        files=files,
        cautions=warned,
        to_do=to_do,
    )


def _to_do(outcome: Outcome, figures: Figures, open_claims: int) -> Iterator[Link]:
    """What needs a person before the ads should run."""
    if warnings := len(warnings_in(outcome.issues)):
        yield Link(f"{figures.counted(warnings, 'warning')} to read", "issues")
    if open_claims:
        yield Link(f"{figures.counted(open_claims, 'claim')} to confirm", "claims")
    if places := len(unverified_places(outcome.input)):
        yield Link(f"{figures.counted(places, 'place')} that could not be verified", "notices")
    if outcome.input.business.restricted:
        yield Link("Google's approval for a restricted business", "notices")
    groups = (group for each in outcome.account.campaigns for group in each.asset_groups)
    if (pictures := sum(len(group.pictures) for group in groups)) and not push_command(outcome.run_dir):
        yield Link(f"{figures.counted(pictures, 'picture')} to attach in Editor", "import")
    if not outcome.may_be_live and (assets := len([*asset_steps(Account(), outcome.account)])):
        yield Link(f"{figures.counted(assets, 'asset')} to add by hand, or to push", "import")
    if outcome.is_rule_based:
        yield Link("A rule-based draft to read through", "campaigns")


def cautions(outcome: Outcome) -> Iterator[Point]:
    """What someone with a live account must know before anything else."""

    def first(items: Sequence[str]) -> tuple[str, ...]:
        rest = len(items) - MOST_IN_A_CAUTION
        return (
            *items[:MOST_IN_A_CAUTION],
            *([f"and {rest:,} more, which the report lists"] if rest > 0 else ()),
        )

    if outcome.cautions:
        yield Point("Look at this first", items=outcome.cautions)
    if outcome.steps:
        title = f"If you import files into a live account, take {counted(len(outcome.steps), 'step')} by hand"
        yield Point(
            title,
            "A push needs none of this. No file can do it, so until then the account keeps what it has.",
            items=first(outcome.steps),
        )
    if outcome.pauses:
        yield Point("The change file pauses running ads", "It pauses:", items=first(outcome.pauses))
    if enables := [node.in_words for node in outcome.impact.enables]:
        yield Point("The change file starts paused ads", "It enables:", items=first(enables))
    if budgets := list(map(_budget_in_words, outcome.impact.budgets)):
        yield Point(
            "The change file sets budgets", f"In {outcome.input.budget.currency} a day:", items=first(budgets)
        )


def _budget_in_words(change: Update) -> str:
    old, new = (format_cents(getattr(each, "daily_budget", 0) or 0) for each in (change.entity, change.after))
    return f"{change.after.label} from {old} to {new}"


def starts_enabled(outcome: Outcome) -> bool:
    """Whether the import itself would start a campaign."""
    changed = (
        getattr(each, "after", each.entity)
        for each in outcome.changes
        if isinstance(each, Create) or (isinstance(each, Update) and "status" in each.fields)
    )
    campaigns = of_type(Campaign, changed) if outcome.may_be_live else outcome.account.campaigns
    is_pull = outcome.parent is not None and outcome.parent.cause == "pull"
    return not is_pull and any(campaign.status is Status.ENABLED for campaign in campaigns)


def when_it_spends(outcome: Outcome) -> str:
    if starts_enabled(outcome):
        return "Its campaigns are enabled: they can spend as soon as you post them."
    if not outcome.may_be_live:
        return "Its campaigns arrive paused, so nothing is spent until you enable them."
    if CHANGES_PATH not in outcome.files:
        return "No row differs, so a live account needs no import."
    return "New campaigns arrive paused. Changes to live ones take effect when you post them."


def files_to_import(outcome: Outcome) -> tuple[tuple[str, str], ...]:
    """Each Editor file, after the case that it is for."""
    parent, files = outcome.parent, []
    if not (parent and outcome.may_be_live):
        return (("The whole account", EDITOR_PATH),)
    if CHANGES_PATH in outcome.files:
        files.append((_case_for_changes(parent), CHANGES_PATH))
    if CHANGES_AFTER_EDITS_PATH in outcome.files:
        files.append((AFTER_EDITS, CHANGES_AFTER_EDITS_PATH))
    if parent.cause != "pull" and not is_adopted(outcome.account):
        files.append(("For a new account" if files else "Only for a new account", EDITOR_PATH))
    return tuple(files)


def _case_for_changes(parent: Parent) -> str:
    if parent.cause == "pull":
        return "What Google Ads still lacks"
    if parent.is_replaced:
        return f"In place of the change file of run {parent.run_id}"
    return f"If run {parent.run_id} is live"


def skipped_revisions(outcome: Outcome) -> str:
    """A change file goes only one step, which matters to someone who made two runs before importing."""
    parent = outcome.parent
    has_skipped = outcome.has_earlier_changes and outcome.status == "success"
    if not (parent and has_skipped) or push_command(outcome.run_dir):
        return ""
    return (
        f"This run's changes are those since run {parent.run_id}. If Google Ads lacks those of earlier runs, "
        "import their change files first, oldest first; or run `mads pull --into` on a fresh export, which "
        "writes one file for all."
    )
