"""What the commands that work on a run directory share."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from mads_cli.agents import Options, drivers_from, web_client
from mads_cli.render import Summary
from mads_cli.render.wording import spending
from mads_core.export import CHANGES_FILE, EDITOR_FILE
from mads_core.issues import errors_in, warnings_in
from mads_core.money import format_cents
from mads_core.run import Drivers, Outcome
from mads_core.text import counted
from mads_core.web import Web
from mads_core.workspace import read_settings

MOST_NOTES = 6


@asynccontextmanager
async def equipment(options: Options, earlier_run: Path | None) -> AsyncIterator[tuple[Drivers, Web | None]]:
    """The drivers and the web client that the options ask for or, where they are silent, that a run had."""
    remembered: Options = {}
    if earlier_run:
        settings = read_settings(earlier_run)
        remembered = {
            "provider": settings.provider,
            "model": settings.model,
            **settings.options,
            **settings.limits,
        }
    checks_urls = not (options.get("skip_url_check") or remembered.get("skip_url_check"))
    async with (
        drivers_from(options, remembered) as drivers,
        web_client(checks_urls or bool(drivers.image_model)) as web,
    ):
        yield drivers, web


def summary_of(outcome: Outcome) -> Summary:
    run_dir, totals = outcome.run_dir, outcome.totals
    facts = []
    if totals.input_tokens or totals.output_tokens:
        facts.append(("Used", spending(totals.input_tokens, totals.output_tokens, totals.cost_usd)))
    facts.append(("Review", str(run_dir / "report.html")))
    changes = next((name for name in outcome.files if name.endswith(CHANGES_FILE)), None)
    if changes:
        facts.append(("Update", f"{run_dir / changes} (if the earlier run is already imported)"))
    facts += [
        ("Import", f"{run_dir / name} ({'if it is not' if changes else 'with Google Ads Editor'})")
        for name in outcome.files
        if name.endswith(EDITOR_FILE)
    ]
    notes = [*outcome.input.notes, *outcome.notes]
    if len(notes) > MOST_NOTES:
        notes[MOST_NOTES:] = [f"The report has {counted(len(notes) - MOST_NOTES, 'more note')}."]
    return Summary(
        outcome.exit_code,
        _headline(outcome),
        facts,
        notes,
        errors=[outcome.failure] if outcome.failure else [],
        next_command=outcome.next_command,
        report=run_dir / "report.md",
    )


def _headline(outcome: Outcome) -> str:
    if outcome.status == "incomplete":
        return "The run did not finish. What it wrote is saved."
    if outcome.status == "invalid":
        errors = counted(len(errors_in(outcome.issues)), "error")
        return f"The account has {errors}, so no import file was written."
    campaigns = outcome.account.campaigns
    counts = {
        "campaign": len(campaigns),
        "group": sum(len(each.ad_groups) + len(each.asset_groups) for each in campaigns),
        "keyword": sum(len(group.keywords) for each in campaigns for group in each.ad_groups),
        "warning": len(warnings_in(outcome.issues)),
    }
    daily = (
        f"{format_cents(sum(each.daily_budget or 0 for each in campaigns))} {outcome.input.budget.currency}"
    )
    listed = ", ".join(counted(count, noun) for noun, count in counts.items())
    return f"Ready: {listed}. {daily} a day, {campaigns[0].status.lower()} on import."
