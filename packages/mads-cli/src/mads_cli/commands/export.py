from typing import TYPE_CHECKING, Any

import click

from mads_cli.options import output_options, page_options

if TYPE_CHECKING:
    from mads_cli.render import Summary
    from mads_core.events import EventSink


@click.command("export")
@click.argument("run")
@click.option(
    "--business", metavar="FILE", help="Make a new run beside RUN with this input, and a change file."
)
@click.option("--out", metavar="DIR", help="Where a new run goes.  [default: beside RUN]")
@click.option("--yes", is_flag=True, help="With --business: go on where mads would stop and ask.")
@page_options
@output_options
def command(run: str, business: str | None, yes: bool, **options: Any) -> None:
    """Check a run and write its files again, with no model.

    If you have edited its account.csv, the result is a new run with those edits.
    """
    from mads_cli.runs import equipment_without_a_model, summary_of
    from mads_cli.session import run_command
    from mads_core.input import load_input
    from mads_core.run import export_run

    async def work(events: "EventSink") -> "Summary":
        advertiser = load_input(business) if business else None
        async with equipment_without_a_model(options) as (web, config):
            return summary_of(
                await export_run(run, web, config, events, advertiser=advertiser, confirmed=yes)
            )

    run_command(work)
