"""The command that takes a failed run further."""

from mads_core.issues import errors_in
from mads_core.outcome import Outcome
from mads_core.run.config import RunConfig
from mads_core.shell import command_line


def next_command(outcome: Outcome, config: RunConfig, written: bool) -> str:
    """Empty after a success. `written` says whether every mission has finished."""
    if outcome.status == "success":
        return ""
    run_dir, codes = outcome.run_dir, {issue.code for issue in errors_in(outcome.issues)}
    if not written or outcome.status == "incomplete":
        skip = ["--skip-url-check"] if "E15" in codes else []
        return command_line("generate", "--resume", run_dir, *skip, *_raised_budgets(outcome, config))
    if codes == {"E15"}:
        return command_line("export", run_dir, *([] if config.skip_dead_pages else ["--skip-dead-pages"]))
    if codes <= {"E15", "E20"}:
        return command_line("generate", "--resume", run_dir, *_raised_picture_cap(outcome, config))
    if outcome.provider == "offline":
        return command_line(
            "generate", outcome.input.files.get("business.toml", "business.toml"), "--provider", "offline"
        )
    return command_line("revise", run_dir, "repair the errors and change nothing else")


def _raised_picture_cap(outcome: Outcome, config: RunConfig) -> list[str]:
    groups = (group for campaign in outcome.account.campaigns for group in campaign.asset_groups)
    pictures = [picture for group in groups for picture in group.pictures]
    needed = len({picture.file for picture in pictures if picture.file}) + sum(
        not each.file for each in pictures
    )
    return ["--max-images", str(needed)] if needed > config.max_images else []


def _raised_budgets(outcome: Outcome, config: RunConfig) -> list[str]:
    """Budgets count the whole run, so a resume needs more of one that is spent."""
    totals, flags = outcome.totals, []
    tokens = totals.input_tokens + totals.output_tokens
    if 0 < config.max_tokens <= tokens:
        flags += ["--max-tokens", str(tokens * 2)]
    if config.max_cost is not None and totals.cost_usd and config.max_cost <= totals.cost_usd:
        flags += ["--max-cost", f"{totals.cost_usd * 2:.2g}"]
    return flags
