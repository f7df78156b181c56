from typing import TYPE_CHECKING

import click

from mads_cli.options import output_options

if TYPE_CHECKING:
    from mads_cli.render import Summary
    from mads_core.events import EventSink


@click.command("login")
@click.argument("client", required=False)
@click.option("--again", is_flag=True, help="Sign in again, with the OAuth client that was saved.")
@click.option("--no-browser", is_flag=True, help="Only print the address to sign in at.")
@output_options
def command(client: str | None, again: bool, no_browser: bool) -> None:
    """Sign in to Google Ads, and list your accounts.

    CLIENT is the JSON file of your own OAuth client. Once there are credentials, it only lists.
    """
    from mads_cli.session import run_command

    async def work(_: "EventSink") -> "Summary":
        from mads_cli.signing_in import log_in

        return await log_in(client, again=again, opens_browser=not no_browser)

    run_command(work)
