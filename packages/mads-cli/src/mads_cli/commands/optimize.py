from typing import TYPE_CHECKING, Any

import click

from mads_cli.options import agent_options, customer_option, limit, output_options
from mads_core import defaults

if TYPE_CHECKING:
    from mads_cli.render import Summary
    from mads_core.events import EventSink
    from mads_core.optimize import Optimization


@click.command("optimize")
@click.argument("account", required=False)
@click.option("--reports", metavar="DIR", help="The folder of reports downloaded from Google Ads.")
@customer_option("Read this Google Ads account's results through the API, in place of reports.")
@limit("--days", click.IntRange(1, 730), defaults.DAYS_OF_RESULTS, "With --customer: the days to read.")
@click.option("--business", metavar="FILE", help="The business.toml that says what the account sells.")
@click.option("--target-cpa", metavar="AMOUNT", help="What a conversion may cost, in the account's currency.")
@click.option("--target-roas", metavar="RETURN", help="The value that spend should bring back: 4, or 400%.")
@click.option(
    "--allow-old-reports", is_flag=True, help="Write changes even from reports that ended long ago."
)
@click.option(
    "--out",
    metavar="DIR",
    help=f"Where the new run goes, and earlier ones are found.  [default: beside a run, else {defaults.OUT}]",
)
@agent_options
@output_options
def command(
    account: str | None, reports: str | None, customer: str | None, business: str | None, **options: Any
) -> None:
    """Turn a live account's reports into a small change file.

    ACCOUNT is a run, or the folder of runs for its newest: the result is then its next version. It may also
    be a Google Ads Editor export. Without it, the reports say what is live.
    """
    from mads_cli.agents import config_from, text_drivers_from
    from mads_cli.google_ads import file_or_customer
    from mads_cli.session import run_command
    from mads_core.input import load_input
    from mads_core.optimize import OptimizeConfig, optimize

    async def work(events: "EventSink") -> "Summary":
        advertiser = load_input(business) if business else None
        config = config_from(options, OptimizeConfig)
        async with (
            text_drivers_from(options) as drivers,
            file_or_customer(reports, customer, advertiser, account, "the reports with --reports") as source,
        ):
            result = await optimize(source, drivers, config, events, account=account, advertiser=advertiser)
        return _summary(result)

    run_command(work)


def _summary(result: "Optimization") -> "Summary":
    from mads_cli.render import Summary
    from mads_cli.render.wording import used
    from mads_cli.runs import deliveries
    from mads_core.errors import MissionError
    from mads_core.report.figures import Figures
    from mads_core.report.optimization_verdict import conclusion
    from mads_core.support.text import counted

    page = result.run_dir / "report.html"
    if result.failure:
        raise MissionError(f"{result.failure}. No change file was written; the evidence is in {page}")
    facts = [*used(result.totals), ("Review", str(page))]
    facts += deliveries(result.run_dir, result.imports, is_version=result.is_version)
    notes = list(result.notes)
    if result.observations:
        notes.append(f"To look into: {'; '.join(each.title for each in result.observations)}.")
    verdict = conclusion(result, Figures(result.language, result.currency))
    headline = f"{verdict.title}. {verdict.text}"
    if result.advice:
        headline += f" The report advises {counted(len(result.advice), 'change')} to make by hand."
    cautions = [f"By hand: {step}" for step in result.steps if not verdict.command]
    return Summary(
        result.exit_code, headline, facts, notes, report=result.run_dir / "report.md", cautions=cautions
    )
