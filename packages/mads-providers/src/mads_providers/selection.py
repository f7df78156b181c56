"""From the user's choice of provider and models to the drivers of a run."""

from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING

from mads_core.agent import Driver, LoopDriver, ScriptedDriver
from mads_core.errors import InputError
from mads_core.missions.drivers import Drivers
from mads_core.remedies import ChooseProvider
from mads_providers.agents.programs import PROGRAMS
from mads_providers.endpoint import Endpoint, find_endpoint, storable_url
from mads_providers.images import build_image_model
from mads_providers.prices import has_price
from mads_providers.registry import (
    APIS,
    AUTO_EFFORT,
    EFFORTS_OF,
    OFFLINE,
    PROVIDER_NAMES,
    REASONING_EFFORTS,
    REPLAY,
)

if TYPE_CHECKING:
    from mads_providers.chat.model import Adapter

_VENDOR_OF_CLI = {"codex-cli": "openai", "gemini-cli": "gemini"}
NO_AUDITOR = "none"
SAME_MODEL = "auto"


@dataclass(frozen=True)
class ProviderSelection:
    """Without `api_key`, the provider's usual variable is read. `plan_model` writes the plan alone.

    `auditor_model` reads the texts against the facts: by default `model` does, and with `"none"` nobody.
    """

    provider: str
    model: str | None = None
    plan_model: str | None = None
    base_url: str | None = field(default=None, repr=False)
    api_key: str | None = field(default=None, repr=False)
    image_provider: str = "auto"
    image_model: str | None = None
    reasoning_effort: str | None = None
    auditor_model: str | None = None


def build_drivers(selection: ProviderSelection) -> Drivers:
    """Raise `InputError` for whatever can be found wrong before a request is made.

    `ProviderSelection(drivers.provider, drivers.model, **drivers.options)` selects the same again.
    """
    _require_names(selection)
    provider, model, plan_model = selection.provider, selection.model, selection.plan_model
    base_url, auditor_model = None, _auditor_model(selection)
    if provider == OFFLINE:
        model = plan_model = auditor_model = None
    elif provider == REPLAY:
        model, plan_model, auditor_model = str(Path(model or "").absolute()), None, None
    elif provider in APIS and selection.base_url:
        base_url = storable_url(_endpoint(selection))
    options = {
        "plan_model": plan_model,
        "auditor_model": auditor_model,
        "base_url": base_url,
        "image_provider": selection.image_provider,
        "image_model": selection.image_model,
        "reasoning_effort": _effort(selection),
    }
    writer, auditor = _driver(selection, model), None
    if provider not in (OFFLINE, REPLAY) and auditor_model != NO_AUDITOR:
        # One driver has one view of the vendor's rate limit.
        auditor = _driver(selection, auditor_model) if auditor_model else writer
    return Drivers(
        writer,
        _driver(selection, plan_model) if plan_model and plan_model != model else None,
        build_image_model(selection),
        auditor=auditor,
        provider=provider,
        model=model,
        options={name: value for name, value in options.items() if value},
    )


async def close_drivers(drivers: Drivers) -> None:
    """Release what the drivers hold. A program that is about to end can do without."""
    for driver in {id(each): each for each in (drivers.campaign, drivers.plan, drivers.auditor)}.values():
        if isinstance(driver, LoopDriver) and (close := getattr(driver.model, "aclose", None)):
            await close()


def require_known_price(selection: ProviderSelection) -> None:
    """Refuse a limit on cost that could not be kept."""
    _require_names(selection)
    provider = selection.provider
    # These cost nothing, or say themselves what they cost.
    if provider in {OFFLINE, REPLAY, "claude-cli"}:
        return
    vendor = _VENDOR_OF_CLI.get(provider, provider)
    others = (selection.plan_model, _auditor_model(selection))
    for model in (selection.model, *(each for each in others if each not in (None, "", NO_AUDITOR))):
        if not (model and has_price(vendor, model)):
            subject = f"{model} on {provider}" if model else f"{provider} without --model"
            raise InputError(f"--max-cost: no price is known for {subject}; use --max-tokens instead")


def _require_names(selection: ProviderSelection) -> None:
    provider = selection.provider
    if provider not in (*PROVIDER_NAMES, REPLAY):
        guess = "".join(f" (did you mean {name}?)" for name in get_close_matches(provider, PROVIDER_NAMES, 1))
        raise InputError(
            f"--provider: unknown provider {provider!r}{guess}; use {', '.join(PROVIDER_NAMES)}",
            remedy=ChooseProvider(),
        )
    if provider == REPLAY and not selection.model:
        raise InputError("--model: replay needs the path of a script")
    if provider in APIS and not selection.model:
        raise InputError(f"--model: {provider} needs the name of a model")


def _auditor_model(selection: ProviderSelection) -> str | None:
    """None is the writers' own."""
    return None if selection.auditor_model in ("", SAME_MODEL, selection.model) else selection.auditor_model


def _effort(selection: ProviderSelection) -> str | None:
    """None leaves it to the model."""
    effort, efforts = selection.reasoning_effort, EFFORTS_OF.get(selection.provider, REASONING_EFFORTS)
    if not effort or effort == AUTO_EFFORT:
        return None
    if effort not in efforts:
        raise InputError(
            f"--reasoning-effort: {selection.provider} takes {', '.join(efforts)} or {AUTO_EFFORT}, "
            f"not {effort!r}"
        )
    return effort


def _endpoint(selection: ProviderSelection) -> Endpoint:
    return find_endpoint(selection.provider, selection.base_url, selection.api_key)


def _driver(selection: ProviderSelection, model: str | None) -> Driver:
    if selection.provider in PROGRAMS:
        from mads_providers.agents.driver import cli_driver

        return cli_driver(selection.provider, model, _effort(selection))
    if model is None:
        from mads_core.offline import OfflineModel

        return LoopDriver(OfflineModel())
    if selection.provider == REPLAY:
        return ScriptedDriver.from_file(model)
    from mads_providers.chat.model import VendorModel

    endpoint, effort = _endpoint(selection), _effort(selection)
    return LoopDriver(VendorModel(endpoint, model, _adapter(endpoint, model, effort), effort))


def _adapter(endpoint: Endpoint, model: str, effort: str | None) -> "Adapter":
    match endpoint.api.wire:
        case "anthropic":
            from mads_providers.chat.anthropic import AnthropicAdapter

            return AnthropicAdapter(endpoint, model, effort)
        case "responses":
            from mads_providers.chat.responses import ResponsesAdapter

            return ResponsesAdapter(endpoint, model, effort)
        case "gemini":
            from mads_providers.chat.gemini import GeminiAdapter

            return GeminiAdapter(endpoint, model, effort)
        case "completions":
            from mads_providers.chat.completions import CompletionsAdapter

            return CompletionsAdapter(endpoint, model, effort)
