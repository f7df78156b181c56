"""What takes a failed run further. Where only a person can, the remedy says what they must do first."""

from pathlib import Path

from mads_core.defaults import NO_PROVIDER
from mads_core.google.walk import walk
from mads_core.issues import errors_in
from mads_core.missions.auditor import is_auditors
from mads_core.remedies import ExportAgain, Remedy, RepairByModel, Resume, UpdateAgain
from mads_core.run.config import RunConfig
from mads_core.workspace.import_files import EDITOR_PATH
from mads_core.workspace.outcome import Outcome
from mads_core.workspace.source import source_of
from mads_core.workspace.state import Workspace

# What only the input can repair: budget, tracking, logo, formats, app, places, phone and tags.
_INPUT_CODES = {"E06", "E10", "E18", "E21", "E24", "E50", "E52", "E53"}
# Twice a tiny budget would still not fit a request, so one rises by at least this much.
_MORE_TOKENS, _MORE_DOLLARS = 100_000, 1.0
_WITHOUT_AUDITOR = (
    "Deal with the cause, or add --auditor-model with another model, or with none to go on unchecked"
)


def remedy_for(outcome: Outcome, config: RunConfig, workspace: Workspace) -> Remedy | None:
    if outcome.status == "success":
        return None
    run_dir, codes = outcome.run_dir, {issue.code for issue in errors_in(outcome.issues)}
    if not workspace.written or outcome.status == "incomplete":
        raised = _raised_limits(outcome, config)
        failed = [name for name, state in outcome.missions.items() if state.status == "failed"]
        if failed and all(map(is_auditors, failed)) and not any(raised.values()):
            return Resume(run_dir, {}, _WITHOUT_AUDITOR)
        return Resume(run_dir, raised, "Repair the page" if codes else "")
    if codes == {"E15"}:
        can_skip = (
            any(check.verdict != "dead" for check in outcome.url_checks or ()) and not config.skip_dead_pages
        )
        return (
            ExportAgain(run_dir, {"skip_dead_pages": True})
            if can_skip
            else ExportAgain(run_dir, {}, "Repair the pages")
        )
    if codes <= {"E15", "E20"}:
        cap = _raised_picture_cap(outcome, config)
        return Resume(run_dir, cap, "" if cap else "Deal with the cause, or add an --image-provider")
    return _repair(outcome, config, workspace, codes)


def _repair(outcome: Outcome, config: RunConfig, workspace: Workspace, codes: set[str]) -> Remedy:
    skip = {"skip_url_check": config.skip_url_check}
    parent = _parent_dir(outcome)
    again = {"business": source_of(outcome.run_dir, workspace) or "business.toml", **skip}
    if any(len(each.rewriting.done) < len(each.rewriting.texts) for each in workspace.parts.values()):
        # No writer was there to bring the texts up to date.
        needs_provider = workspace.settings.provider in NO_PROVIDER
        return UpdateAgain(parent, again | {"provider": needs_provider and "offline"})
    file = parent / EDITOR_PATH
    if _is_someone_elses(outcome) and file.exists():
        return UpdateAgain(parent, again, f"Change what the errors name in {file}, or in your input")
    if codes & _INPUT_CODES or outcome.is_rule_based:
        return UpdateAgain(parent, again, "Change your input as the errors say")
    return RepairByModel(outcome.run_dir, skip)


def _parent_dir(outcome: Outcome) -> Path:
    """The run to start from again: the last good one, if it is still at hand."""
    parent = (
        outcome.run_dir.parent / outcome.parent.run_id if outcome.parent and outcome.parent.run_id else None
    )
    return parent if parent and parent.is_dir() and not outcome.is_untouched else outcome.run_dir


def _is_someone_elses(outcome: Outcome) -> bool:
    """Whether an error lies in what a person wrote, which no agent may change."""
    places = {issue.address for issue in errors_in(outcome.issues)}
    touched = (node for node in walk(outcome.account) if not node.entity.is_generated)
    return any(tuple(owner.key for owner in node.owners) in places for node in touched)


def _raised_picture_cap(outcome: Outcome, config: RunConfig) -> dict[str, object]:
    groups = (group for campaign in outcome.account.campaigns for group in campaign.asset_groups)
    files = [picture.file for group in groups for picture in group.pictures]
    needed = len(set(files) - {""}) + files.count("")
    return {"max_images": needed} if needed > config.max_images else {}


def _raised_limits(outcome: Outcome, config: RunConfig) -> dict[str, object]:
    """Twice each limit that was reached. Budgets count the whole run, so a spent one must rise."""
    totals, reached = outcome.totals, {state.limit for state in outcome.missions.values()}
    tokens, cost = totals.input_tokens + totals.output_tokens, totals.cost_usd or 0
    max_tokens, max_cost = config.max_tokens, config.max_cost or 0
    lacks_tokens = max_tokens and ("max_tokens" in reached or max_tokens <= tokens)
    lacks_money = max_cost and ("max_cost" in reached or max_cost <= cost)
    return {
        "max_tokens": lacks_tokens and max(2 * max_tokens, 2 * tokens, tokens + _MORE_TOKENS),
        "max_cost": lacks_money and f"{max(2 * max_cost, 2 * cost, cost + _MORE_DOLLARS):.2f}",
        "max_turns": "max_turns" in reached and config.max_turns * 2,
        "mission_timeout": "mission_timeout" in reached and f"{config.mission_timeout * 2:g}s",
    }
