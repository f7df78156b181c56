from typing import TYPE_CHECKING, Any

import click

from mads_cli.options import agent_options, keyword_figures, output_options, run_options
from mads_core import defaults

if TYPE_CHECKING:
    from mads_cli.render import Summary
    from mads_core.events import EventSink


@click.command("generate")
@click.argument("business", required=False)
@click.option("--out", metavar="DIR", help=f"Where run directories go.  [default: {defaults.OUT}]")
@click.option("--resume", metavar="RUN", help="Go on with this run, with its own input, provider and limits.")
@click.option("--plan-only", is_flag=True, help="Stop after the plan. --resume goes on from there.")
@keyword_figures
@run_options
@agent_options
@output_options
def command(business: str | None, **options: Any) -> None:
    """Write a Google Ads account from business.toml.

    BUSINESS is that file; by default the one in this folder.
    """
    from mads_cli.google_ads import lookup_for
    from mads_cli.runs import equipment, summary_of
    from mads_cli.session import run_command
    from mads_core.input import load_input
    from mads_core.run import generate
    from mads_core.workspace.folder import find_run

    async def work(events: "EventSink") -> "Summary":
        resumed = find_run(options["resume"], finished=False) if options["resume"] is not None else None
        advertiser = load_input(business or "business.toml") if business or not resumed else None
        async with (
            equipment(options, resumed) as (drivers, web, config),
            lookup_for(options["customer"]) as lookup,
        ):
            return summary_of(await generate(advertiser, drivers, web, config, events, lookup=lookup))

    run_command(work, resumable=True)
