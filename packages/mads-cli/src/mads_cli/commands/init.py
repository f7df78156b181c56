from typing import TYPE_CHECKING, Any

import click

from mads_cli.options import agent_options, limit, output_options
from mads_core.defaults import CATALOG_LIMIT

if TYPE_CHECKING:
    from mads_cli.render import Summary
    from mads_core.events import EventSink
    from mads_core.init import InitResult
    from mads_core.missions.drivers import Drivers


@click.command("init")
@click.option("--from-url", required=True, metavar="URL", help="The website; shop.example means https.")
@click.option("--daily-budget", required=True, metavar="AMOUNT", help="What to spend on an average day.")
@click.option(
    "--currency", required=True, metavar="CODE", help="That of your Google Ads account, such as USD."
)
@click.option("--out-dir", metavar="DIR", help="Where the files go.  [default: .]")
@limit("--catalog-limit", click.IntRange(0), CATALOG_LIMIT, "Items in the catalog.")
@click.option("--focus", is_flag=True, help="Advertise only the offer at --from-url.")
@click.option("--force", is_flag=True, help="Replace existing files, keeping your own settings and a copy.")
@click.option("--no-web-search", is_flag=True, help="Let the agent read only the website.")
@agent_options
@output_options
def command(no_web_search: bool, **options: Any) -> None:
    """Draft business.toml and the other input files from a website."""
    from mads_cli.agents import config_from, text_drivers_from
    from mads_cli.session import run_command
    from mads_core.errors import MissionError
    from mads_core.init import InitConfig, run_init
    from mads_providers import SiteClient

    async def work(events: "EventSink") -> "Summary":
        config = config_from(options | {"web_search": not no_web_search}, InitConfig)
        async with text_drivers_from(options) as drivers, SiteClient() as site:
            result = await run_init(config, drivers, site, events)
        if result.exit_code:
            raise MissionError(f"no file was written: {result.reason}")
        return _summary(result, drivers)

    run_command(work)


def _summary(result: "InitResult", drivers: "Drivers") -> "Summary":
    from mads_cli.render import Summary
    from mads_cli.render.wording import used
    from mads_core.remedies import command_line
    from mads_core.support.text import counted

    business = result.files[0]
    review = str(business)
    if result.open_questions:
        review += f" ({counted(len(result.open_questions), 'question')} marked CHECK)"
    facts = [("Review", review)]
    if result.backup:
        facts.append(("Old files", str(result.backup)))
    facts += used(result.totals)
    chosen = {
        "--provider": drivers.provider,
        "--model": drivers.model,
        "--base-url": drivers.options.get("base_url"),
    }
    flags = (word for flag, value in chosen.items() if value for word in (flag, value))
    names = ", ".join(file.relative_to(business.parent).as_posix() for file in result.files)
    return Summary(
        0, f"Drafted {names}.", facts, result.notes, next_command=command_line("generate", business, *flags)
    )
