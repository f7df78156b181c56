from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING, Any

import click

from mads_cli.options import agent_options, keyword_figures, output_options, run_options

if TYPE_CHECKING:
    from mads_cli.render import Summary
    from mads_core.events import EventSink


@click.command("update")
@click.argument("run")
@click.option("--business", metavar="FILE", help="The input.  [default: where RUN's was read]")
@click.option("--out", metavar="DIR", help="Where the new run goes.  [default: beside RUN]")
@click.option(
    "--yes", is_flag=True, help="Go on where mads would stop and ask, as when most items go at once."
)
@click.option(
    "--date",
    "day",
    type=click.DateTime(["%Y-%m-%d"]),
    metavar="YYYY-MM-DD",
    help="The day for which promotions are added and withdrawn.  [default: today]",
)
@keyword_figures
@run_options
@agent_options
@output_options
def command(run: str, business: str | None, yes: bool, day: datetime | None, **options: Any) -> None:
    """Bring an account in line with its input, in a new run.

    RUN is a run directory, or the folder of runs for its newest. Its provider, model and limits are used
    where none is given. With nothing to do, no model is called and no run is made.
    """
    from mads_cli.google_ads import lookup_for
    from mads_cli.runs import equipment, equipment_without_a_model, has_provider, summary_of
    from mads_cli.session import run_command
    from mads_core.input import load_input
    from mads_core.run import update
    from mads_core.workspace.folder import find_run

    async def work(events: "EventSink") -> "Summary":
        today = day.date() if day else None
        run_dir, advertiser = find_run(run), load_input(business, today=today) if business else None
        async with lookup_for(options["customer"]) as lookup:
            follow = partial(
                update,
                run_dir,
                events=events,
                advertiser=advertiser,
                confirmed=yes,
                lookup=lookup,
                today=today,
            )
            if has_provider(options, run_dir):
                async with equipment(options, run_dir) as (drivers, web, config):
                    return summary_of(await follow(drivers, web, config))
            async with equipment_without_a_model(options) as (web, config):
                return summary_of(await follow(None, web, config))

    run_command(work, resumable=True)
