from typing import TYPE_CHECKING, Any

import click

from mads_cli.options import agent_options, auditor_model, customer_option, output_options, skip_url_check

if TYPE_CHECKING:
    from mads_cli.render import Summary
    from mads_core.check import CheckResult
    from mads_core.events import EventSink


@click.command("check")
@click.argument("path", required=False)
@customer_option("Check this Google Ads account through the API, in place of a file.")
@click.option(
    "--business", metavar="FILE", help="Also apply this business's avoid, trademark and claim rules."
)
@click.option("--report", metavar="FILE", help="Also write an audit to send to a client, as .html or .md.")
@skip_url_check
@click.option(
    "--auditor",
    is_flag=True,
    help="Have a model read the texts against --business. The options below set it up.",
)
@auditor_model
@agent_options
@output_options
def command(
    path: str | None,
    customer: str | None,
    business: str | None,
    report: str | None,
    skip_url_check: bool | None,
    auditor: bool,
    **options: Any,
) -> None:
    """Check a Google Ads Editor export, a run directory or a live account."""
    from contextlib import nullcontext

    from mads_cli.agents import config_from, text_drivers_from, web_client
    from mads_cli.google_ads import file_or_customer
    from mads_cli.session import run_command
    from mads_core.agent.runner import AgentConfig
    from mads_core.check import check
    from mads_core.input import load_input

    async def work(events: "EventSink") -> "Summary":
        advertiser, config = load_input(business) if business else None, config_from(options, AgentConfig)
        provider = text_drivers_from(options) if auditor else nullcontext()
        async with (
            file_or_customer(path, customer, advertiser) as source,
            provider as drivers,
            web_client(not skip_url_check) as web,
        ):
            result = await check(
                source, advertiser, web, events, report=report, drivers=drivers, config=config
            )
        return _summary(result, report)

    run_command(work)


def _summary(result: "CheckResult", report: str | None) -> "Summary":
    from mads_cli.render import Summary
    from mads_cli.render.wording import issue_counts, used

    found = issue_counts(result.errors, result.warnings)
    facts = used(result.totals) if result.totals else []
    if report:
        facts.append(("Audit", report))
    if result.failure:
        headline = f"Found {found}, but the auditor did not finish: {result.failure}."
    elif not result.errors:
        but = "; ".join(result.reservations)
        headline = f"Found {found}, but {but}." if but else f"Passed: {found}."
    elif result.remedy:
        headline = f"Found {found}."
    else:
        headline = f"Found {found}. Repair the errors in {result.source} and check again."
    return Summary(result.exit_code, headline, facts=facts, notes=result.notes, remedy=result.remedy)
