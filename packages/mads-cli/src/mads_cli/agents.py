"""From a command's options to its drivers, its web client and its limits."""

from collections.abc import AsyncIterator, Mapping
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import fields
from typing import Any, TypeVar

from mads_cli.endpoints import require_local
from mads_core.agent.runner import AgentConfig
from mads_core.defaults import NO_PROVIDER
from mads_core.errors import InputError
from mads_core.missions.drivers import Drivers
from mads_core.remedies import ChooseProvider
from mads_core.web import Web
from mads_providers import ProviderSelection, build_drivers, close_drivers, require_known_price
from mads_providers.endpoint import WITHHELD

Config = TypeVar("Config", bound=AgentConfig)
Options = Mapping[str, Any]

_OF_ONE_PROVIDER = ("model", "plan_model", "auditor_model", "base_url", "reasoning_effort")


def given(options: Options, kind: type[Any]) -> dict[str, Any]:
    return {each.name: options[each.name] for each in fields(kind) if options.get(each.name) is not None}


def config_from(options: Options, kind: type[Config]) -> Config:
    return kind(**given(options, kind))


@asynccontextmanager
async def drivers_from(options: Options, remembered: Options | None = None) -> AsyncIterator[Drivers]:
    """`remembered` holds an earlier run's options, which stand where none is given."""
    asked, earlier = given(options, ProviderSelection), dict(remembered or {})
    if asked.get("provider", earlier.get("provider")) != earlier.get("provider"):
        # One provider's models and endpoint mean nothing to another, and must not be sent its key.
        earlier = {name: value for name, value in earlier.items() if name not in _OF_ONE_PROVIDER}
    if asked.get("image_provider", earlier.get("image_provider")) != earlier.get("image_provider"):
        earlier.pop("image_model", None)
    if earlier.get("base_url", WITHHELD) != WITHHELD and "base_url" not in asked:
        require_local(earlier["base_url"])
    chosen = given(earlier, ProviderSelection) | asked
    if chosen.get("provider", "none") in NO_PROVIDER:
        raise InputError(
            "--provider is required. `--provider offline` needs no key; `mads providers` lists them all",
            remedy=ChooseProvider(),
        )
    selection = ProviderSelection(**chosen)
    drivers = build_drivers(selection)
    try:
        if options.get("max_cost"):
            require_known_price(selection)
        yield drivers
    finally:
        await close_drivers(drivers)


def text_drivers_from(options: Options) -> AbstractAsyncContextManager[Drivers]:
    """For a command that draws no pictures."""
    return drivers_from({**options, "image_provider": "none"})


@asynccontextmanager
async def web_client(needed: bool = True) -> AsyncIterator[Web | None]:
    """None when it is not needed, which spares loading an HTTP library."""
    if not needed:
        yield None
        return
    from mads_providers import WebClient

    async with WebClient() as web:
        yield web
