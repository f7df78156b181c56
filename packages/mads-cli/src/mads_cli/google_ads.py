"""From `--customer` to a live account."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from mads_cli.session import asking, can_ask
from mads_core.errors import InputError
from mads_core.google.api import Candidate, Customer, open_customer
from mads_core.support.text import printable, quoted

if TYPE_CHECKING:
    from mads_core.input import Input
    from mads_core.run import Lookup


@asynccontextmanager
async def connected(customer: str) -> AsyncIterator[Customer]:
    from mads_providers import GoogleAdsClient

    async with GoogleAdsClient() as api:
        yield await open_customer(api, customer)


@asynccontextmanager
async def file_or_customer(
    path: str | None,
    customer: str | None,
    advertiser: "Input | None",
    run: str | None = None,
    what: str = "a file",
) -> AsyncIterator[str | Customer]:
    """With neither, the account that the `advertiser` names, or else the input of the `run`."""
    if not (path or customer):
        customer = _customer_by_default(advertiser, run)
    if path and not customer:
        yield path
    elif customer and not path:
        async with connected(customer) as account:
            yield account
    else:
        raise InputError(f"name {what}, or give --customer{', but not both' if path else ''}")


def _customer_by_default(advertiser: "Input | None", run: str | None) -> str:
    from mads_core.run.customers import named_customer, usual_customer

    named = advertiser.google_ads.customer_id if advertiser else ""
    if not (run and Path(run).is_dir()):
        return named
    return usual_customer(run, named) if named or named_customer(run) else ""


@asynccontextmanager
async def lookup_for(customer: str | None) -> AsyncIterator["Lookup | None"]:
    """Without `--customer`, credentials are only a help: they are not even read until a place needs them."""
    from mads_core.run import Lookup
    from mads_providers.google_ads.client import GoogleAdsClient
    from mads_providers.google_ads.settings import may_have_identity

    if customer:
        async with connected(customer) as account:
            yield Lookup(account.api, account, choose_place)
    elif may_have_identity():
        async with GoogleAdsClient() as api:
            yield Lookup(api, choose=choose_place)
    else:
        yield None


def choose_place(name: str, choices: Sequence[Candidate]) -> Candidate | None:
    if not can_ask():
        return None
    with asking():
        lines = (
            f"Which place is {quoted(name)}?",
            *(f"  {number}. {each}" for number, each in enumerate(choices, 1)),
        )
        click.echo("\n".join(map(printable, lines)), err=True)
        number: int = click.prompt(
            "Its number, or 0 for none", type=click.IntRange(0, len(choices)), err=True
        )
    return choices[number - 1] if number else None
