"""What the commands that work on a run directory share."""

from collections import Counter
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace
from pathlib import Path

from mads_cli.agents import Options, config_from, drivers_from, given, web_client
from mads_cli.render import Summary
from mads_cli.render.wording import used
from mads_core.defaults import NO_PROVIDER
from mads_core.google.changes import Create, Remove, Update, is_visible
from mads_core.issues import errors_in, warnings_in
from mads_core.report.verdict import cautions, files_to_import, skipped_revisions, when_it_spends
from mads_core.run import Drivers, Outcome, RunConfig
from mads_core.support.money import format_cents
from mads_core.support.text import counted
from mads_core.web import Web
from mads_core.workspace.ledger import push_command
from mads_core.workspace.state import Settings
from mads_core.workspace.stored import read_settings

MOST_NOTES = 6


def run_config(options: Options, earlier: Settings | None) -> RunConfig:
    """The limits that the options give or, where they are silent, that an earlier run had."""
    config = config_from(options, RunConfig)
    if earlier is None:
        return config
    # An option that is given counts even at its default value.
    return replace(config.remembering(earlier), **given(options, RunConfig), keep_limits=False)


@asynccontextmanager
async def equipment(
    options: Options, earlier_run: Path | None
) -> AsyncIterator[tuple[Drivers, Web | None, RunConfig]]:
    earlier = read_settings(earlier_run) if earlier_run else None
    config = run_config(options, earlier)
    remembered = {"provider": earlier.provider, "model": earlier.model, **earlier.options} if earlier else {}
    async with (
        drivers_from({**options, "max_cost": config.max_cost}, remembered) as drivers,
        web_client(not config.skip_url_check or drivers.image_model is not None) as web,
    ):
        yield drivers, web, config


@asynccontextmanager
async def equipment_without_a_model(
    options: Options, earlier: Settings | None = None
) -> AsyncIterator[tuple[Web | None, RunConfig]]:
    config = run_config(options, earlier)
    async with web_client(not config.skip_url_check) as web:
        yield web, config


def has_provider(options: Options, run_dir: Path) -> bool:
    return bool(options.get("provider")) or read_settings(run_dir).provider not in NO_PROVIDER


def summary_of(outcome: Outcome) -> Summary:
    if outcome.is_untouched:
        errors = counted(len(errors_in(outcome.issues)), "error")
        headline = (
            f"Found {errors}. The run is as it was."
            if outcome.exit_code
            else f"Nothing to do: {outcome.run_dir} is up to date."
        )
        return Summary(outcome.exit_code, headline, notes=outcome.notes[:MOST_NOTES], remedy=outcome.remedy)
    run_dir, facts = outcome.run_dir, used(outcome.totals)
    if outcome.status == "success" and (changed := _changed(outcome)):
        facts.append(("Changed", changed))
    facts.append(("Review", str(run_dir / "report.html")))
    if outcome.status == "success":
        facts += deliveries(run_dir, files_to_import(outcome))
    notes = [*outcome.notes, *outcome.input.notes, *filter(None, [skipped_revisions(outcome)])]
    if len(notes) > MOST_NOTES:
        notes[MOST_NOTES:] = [f"The report has {counted(len(notes) - MOST_NOTES, 'more note')}."]
    return Summary(
        outcome.exit_code,
        _headline(outcome),
        facts,
        notes,
        errors=[outcome.failure] if outcome.failure else [],
        report=run_dir / "report.md",
        cautions=[
            f"{each.title}: {'; '.join(item.rstrip('.') for item in each.items)}."
            for each in cautions(outcome)
        ],
        remedy=outcome.remedy,
    )


def deliveries(
    run_dir: Path, files: Sequence[tuple[str, str]], *, is_version: bool = True
) -> list[tuple[str, str]]:
    """How a run's changes reach Google Ads: as its folder's last did, by a push or by a file."""
    if files and is_version and (command := push_command(run_dir)):
        return [("Send", command)]
    return [("Import", f"{run_dir / file} ({case[0].lower()}{case[1:]})") for case, file in files]


def _changed(outcome: Outcome) -> str:
    verbs = {Create: "added", Update: "changed", Remove: "dropped"}
    shown = filter(is_visible, outcome.changes)
    counts = Counter((each.node.noun, verbs[type(each)]) for each in shown)
    return ", ".join(f"{counted(count, noun)} {verb}" for (noun, verb), count in counts.items())


def _headline(outcome: Outcome) -> str:
    if outcome.status == "incomplete":
        return "The run did not finish. What it wrote is saved."
    if outcome.status == "invalid":
        errors = counted(len(errors_in(outcome.issues)), "error")
        return f"The account has {errors}, so no import file was written."
    campaigns = outcome.account.campaigns
    daily = (
        f"{format_cents(outcome.account.daily_total).removesuffix('.00')} {outcome.input.budget.currency} "
        "a day"
    )
    if outcome.status == "planned":
        groups = counted(sum(len(each.groups) for each in outcome.drafts.plan), "group")
        return f"Planned: {counted(len(campaigns), 'campaign')}, {groups}. {daily}. No ad is written yet."
    counts = {
        "campaign": len(campaigns),
        "group": sum(len(each.groups) for each in campaigns),
        "keyword": sum(len(group.keywords) for each in campaigns for group in each.ad_groups),
        "warning": len(warnings_in(outcome.issues)),
    }
    listed = ", ".join(counted(count, noun) for noun, count in counts.items())
    return f"Ready: {listed}. {daily}. {when_it_spends(outcome)}"
