from typing import TYPE_CHECKING, Any

import click

from mads_cli.options import customer_option, output_options, skip_url_check
from mads_core import defaults

if TYPE_CHECKING:
    from mads_cli.render import Summary
    from mads_core.events import EventSink


@click.command("pull")
@click.argument("export", required=False)
@customer_option("Read this Google Ads account through the API, in place of an export.")
@click.option("--business", metavar="FILE", help="The account's business.toml. Needed without --into.")
@click.option("--into", metavar="RUN", help="Merge what has changed in Google Ads into this run's account.")
@click.option(
    "--out", metavar="DIR", help=f"Where the new run goes.  [default: beside RUN, or {defaults.OUT}]"
)
@click.option("--yes", is_flag=True, help="Take the campaigns that the export lacks as removed.")
@click.option(
    "--keep-live",
    metavar="RUN_ID",
    multiple=True,
    help="Someone undid this run's changes on purpose: do not propose them again.",
)
@skip_url_check
@output_options
def command(
    export: str | None,
    customer: str | None,
    business: str | None,
    into: str | None,
    yes: bool,
    keep_live: tuple[str, ...],
    **options: Any,
) -> None:
    """Take in an account from a Google Ads Editor export, or from Google Ads itself.

    Without --into, the account is adopted as it is.
    """
    from mads_cli.google_ads import file_or_customer
    from mads_cli.runs import equipment_without_a_model, summary_of
    from mads_cli.session import run_command
    from mads_core.input import load_input
    from mads_core.run import pull

    async def work(events: "EventSink") -> "Summary":
        advertiser = load_input(business) if business else None
        async with (
            file_or_customer(export, customer, advertiser, into) as source,
            equipment_without_a_model(options) as (web, config),
        ):
            return summary_of(
                await pull(
                    source, advertiser, web, config, events, into=into, confirmed=yes, keep_live=keep_live
                )
            )

    run_command(work)
