"""The work of `mads login`."""

import io
import os
import sys
from pathlib import Path

from mads_cli.render import Summary
from mads_cli.session import asking
from mads_core.google.api import Customer, list_customers
from mads_core.google.customer_id import dashed
from mads_core.support.text import counted
from mads_providers import GoogleAdsClient
from mads_providers.google_ads.settings import has_identity, read_settings


async def log_in(client: str | None, *, again: bool, opens_browser: bool) -> Summary:
    settings, notes = read_settings(), []
    if client or again or not has_identity(settings):
        from mads_providers.google_ads.sign_in import oauth_client, sign_in

        # mads allows plain HTTP on this machine, and refuses it anywhere else by itself.
        os.environ["OAUTHLIB_INSECURE_TRANSPORT"] = "1"
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(line_buffering=True)
        with asking():
            path = sign_in(
                oauth_client(Path(client) if client else None, settings), opens_browser=opens_browser
            )
        notes.append(f"Saved in {path}, which only you can read.")
        if "GOOGLE_ADS_REFRESH_TOKEN" in os.environ:
            notes.append("GOOGLE_ADS_REFRESH_TOKEN is set, and is used in its place until you unset it.")
    async with GoogleAdsClient() as api:
        customers = await list_customers(api, notes.append)
    headline = f"Signed in, with access to {counted(len(customers), 'account')}."
    return Summary(0, headline, [(dashed(each.number), _described(each)) for each in customers], notes)


def _described(customer: Customer) -> str:
    kind = "manager account" if customer.is_manager else customer.currency
    through = f", through {dashed(customer.manager)}" if customer.manager != customer.number else ""
    return f"{customer.name or 'No name'} ({kind}{through})"
