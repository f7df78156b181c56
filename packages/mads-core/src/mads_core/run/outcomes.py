"""What a run came to, from what it has stored. Nothing is written here."""

from collections.abc import Iterator
from dataclasses import replace

from mads_core.agent.runner import totals_of
from mads_core.drafting.language import upper_first
from mads_core.drafting.resolve import resolve_account
from mads_core.google.account import Account
from mads_core.google.changes import diff
from mads_core.google.editor import change_file
from mads_core.google.entity import Hold
from mads_core.google.impact import impact
from mads_core.google.walk import present
from mads_core.input import Input
from mads_core.rules import Rulebook
from mads_core.rules.dates import date_issues
from mads_core.rules.plan import groups_that_count
from mads_core.run.auditing import audited
from mads_core.run.config import RunConfig
from mads_core.run.finalize import Finalized, Finalizer
from mads_core.run.remedy import remedy_for
from mads_core.support.money import format_cents
from mads_core.support.text import quoted
from mads_core.workspace.authors import who_wrote_what
from mads_core.workspace.delivery import unedited
from mads_core.workspace.import_files import (
    CHANGES_AFTER_EDITS_FILE,
    CHANGES_FILE,
    IMPORT_FOLDER,
    import_files,
)
from mads_core.workspace.outcome import Audited, Outcome
from mads_core.workspace.state import Version, Workspace
from mads_core.workspace.status import RunStatus
from mads_core.workspace.stored import StoredRun


async def review(run: StoredRun, rules: Rulebook) -> Outcome:
    """A finished run or a plan as it stands, checked again but for its pages."""
    config = RunConfig().remembering(run.workspace.settings)
    finalizer = Finalizer(run, rules, config)
    result = await finalizer.checked(Finalized(run.version)) if run.version else unfinished(run)
    reading = audited(run.workspace, result.version.account, rules)
    result.issues += reading.warnings
    if not run.version:
        return outcome_of(run, result, "planned", config, reading)
    return with_files(outcome_of(run, result, "success", config, reading), run, run.version)[0]


def unfinished(run: StoredRun) -> Finalized:
    drafted = resolve_account(run.workspace.input, run.workspace.all_drafts, run.standing)
    return Finalized(Version(drafted, drafted))


def outcome_of(
    run: StoredRun,
    result: Finalized,
    status: RunStatus,
    config: RunConfig,
    reading: Audited,
    failure: str = "",
) -> Outcome:
    workspace, settings, inheritance = run.workspace, run.workspace.settings, run.inheritance
    account, previous = present(result.version.account), present(inheritance.previous)
    is_whole = status in ("success", "invalid") and workspace.written and inheritance.previous.campaigns
    drafts = workspace.all_drafts
    authors = {key: author for part in workspace.parts.values() for key, author in part.authors.items()}
    was_finished = run.version is not None
    outcome = Outcome(
        run_dir=run.run_dir,
        provider=settings.provider,
        model=settings.model,
        status=status,
        input=workspace.input,
        drafts=drafts,
        account=account,
        missions=workspace.missions,
        totals=totals_of(workspace.missions),
        issues=tuple(result.issues),
        notes=(*workspace.said(lambda part: _notes(part, config)), *result.notes),
        url_checks=result.url_checks,
        failure=failure,
        is_rule_based=settings.is_rule_based,
        audited=reading,
        authors=who_wrote_what(drafts, authors, settings.author_of),
        parent=workspace.parent,
        confirmed=frozenset(workspace.confirmed),
        previous=previous,
        changes=tuple(diff(previous, account)) if is_whole else (),
        may_be_live=bool(inheritance.live.campaigns),
        cautions=(*workspace.said(lambda part: part.cautions), *_cautions(account, workspace.input)),
        has_earlier_changes=len(run.unconfirmed) > was_finished,
        is_untouched=was_finished and status != "success",
    )
    return replace(outcome, remedy=remedy_for(outcome, config, workspace))


def _cautions(account: Account, advertiser: Input) -> Iterator[str]:
    """Those that hold for as long as their cause does, whichever command made the run."""
    yield from (f"{upper_first(issue.message)}." for issue in date_issues(advertiser, account))
    for campaign in (each for each in account.campaigns if not each.is_stopped_by_hand):
        is_sold_out = any(Hold.NOT_ON_SALE in group.holds for group in campaign.groups)
        if campaign.daily_budget and is_sold_out and not any(group.may_spend for group in campaign.groups):
            yield (
                f"Nothing that {quoted(campaign.name)} advertises is on sale, so its "
                f"{format_cents(campaign.daily_budget)} {advertiser.budget.currency} a day go unspent. "
                "To move them, ask `mads revise` or change the budgets in account.csv."
            )


def with_files(outcome: Outcome, run: StoredRun, version: Version) -> tuple[Outcome, dict[str, bytes]]:
    """The outcome with what there is to import, and those files by their paths in the import folder."""
    currency, live = outcome.input.budget.currency, run.inheritance.live
    exported = import_files(outcome.account, outcome.input, run.run_dir)
    if outcome.may_be_live:
        changes = change_file(live, version.account, currency)
        outcome = replace(outcome, impact=impact(live, version.account), steps=changes.steps)
        if changes.content:
            exported.files[CHANGES_FILE] = changes.content
        # Whoever edited the parent's file may have imported it so, and then its old texts are gone.
        if outcome.parent and outcome.parent.has_edits:
            rest = change_file(run.inheritance.with_edits_imported, version.account, currency)
            if rest.content:
                exported.files[CHANGES_AFTER_EDITS_FILE] = rest.content
    # Someone may have imported it, and a later release may word the same changes otherwise.
    if run.version and (delivered := unedited(run.run_dir, CHANGES_FILE)):
        exported.files[CHANGES_FILE] = delivered
    return replace(
        outcome,
        notes=(*outcome.notes, *exported.notes),
        files=tuple(f"{IMPORT_FOLDER}/{name}" for name in exported.files),
        bulk_steps=exported.bulk_steps,
    ), exported.files


def _notes(workspace: Workspace, config: RunConfig) -> tuple[str, ...]:
    undone = (f"Left undone: {workspace.undone}",) if workspace.undone else ()
    return (*workspace.notes, *undone, *_catalog_notes(workspace, config.max_ad_groups))


def _catalog_notes(workspace: Workspace, max_ad_groups: int) -> list[str]:
    drafts, catalog = workspace.drafts, workspace.input.catalog
    if workspace.input.focus or not workspace.written or all(each.is_adopted for each in drafts.plan):
        return []
    sold = {group.only_item for campaign, group in drafts.groups() if campaign.kind.traits.buys_keywords}
    left, planned = sum(item.id not in sold for item in catalog), groups_that_count(drafts.plan)
    if not left or left + planned <= max_ad_groups:
        return []
    note = f"{left:,} of the catalog's {len(catalog):,} items got no ad group of their own."
    if max(len(catalog), planned + 1) <= max_ad_groups:
        return [note]
    return [
        f"{note} To make room for all, update with --max-ad-groups {left + planned}; it was {max_ad_groups}."
    ]
