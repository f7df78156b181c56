from typing import TYPE_CHECKING, Any

import click

from mads_cli.options import agent_options, output_options, run_options
from mads_core import defaults

if TYPE_CHECKING:
    from mads_cli.render import Summary
    from mads_core.events import EventSink


@click.command("serve")
@click.argument("run", default=str(defaults.OUT))
@click.option("--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="[default: any free one]")
@click.option("--no-open", is_flag=True, help="Only print the address, and open no browser.")
@run_options
@agent_options
@output_options
def command(run: str, port: int, no_open: bool, **options: Any) -> None:
    """Review a run and correct it in the browser.

    RUN is by default the newest in `out`. Saving makes a new run. An instruction goes to RUN's provider and
    model, where none is given.
    """
    from mads_cli.serving import serve
    from mads_cli.session import run_command

    async def work(events: "EventSink") -> "Summary":
        return await serve(run, port, options, events, opens_a_browser=not no_open)

    run_command(work)
