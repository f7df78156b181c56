from typing import TYPE_CHECKING, Any

import click

from mads_cli.options import customer_option, output_options, skip_url_check

if TYPE_CHECKING:
    from mads_cli.render import Summary
    from mads_core.events import EventSink


@click.command("push")
@click.argument("run")
@customer_option(
    "The Google Ads account.  [default: google_ads.customer_id, or where this folder was pushed]"
)
@click.option("--dry-run", is_flag=True, help="Have Google validate the plan, and change nothing.")
@click.option("--validate-all", is_flag=True, help="A dry run of every operation, however large the plan.")
@click.option("--yes", is_flag=True, help="Send the plan without asking.")
@click.option(
    "--enable", is_flag=True, help="Also start the new campaigns, each once it is whole. They then spend."
)
@click.option(
    "--exempt", metavar="POLICIES", help="Ask Google to review what it refuses under these, by commas."
)
@click.option(
    "--alike",
    type=click.Choice(["adopt", "leave"]),
    help="What to do with campaigns that are like the run's, where mads cannot tell whose they are.",
)
@skip_url_check
@output_options
def command(run: str, **options: Any) -> None:
    """Bring a Google Ads account in line with a run.

    It prints the plan and asks first. New campaigns arrive paused, and people's changes in Google Ads stay.
    """
    from mads_cli.pushing import push_run
    from mads_cli.session import run_command

    async def work(events: "EventSink") -> "Summary":
        return await push_run(run, events, **options)

    run_command(work)
