"""The options that several commands share.

A limit that is not given arrives as None, so that a run that is taken up again can keep its own.
"""

import re
from collections.abc import Callable
from typing import Any, TypeVar

import click

from mads_core import defaults

Command = TypeVar("Command", bound=Callable[..., Any])

FORMAT_KEY = "mads.format"
VERBOSITY_KEY = "mads.verbosity"


class Duration(click.ParamType[float]):
    name = "duration"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        parts = re.fullmatch(r"(\d+(?:\.\d+)?) ?([smh]?)", str(value).strip().lower())
        if parts is None or not float(parts[1]):
            self.fail(f"{value!r} is not a duration such as 90s, 15m or 2h", param, ctx)
        return float(parts[1]) * {"": 1, "s": 1, "m": 60, "h": 3600}[parts[2]]


def stacked(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def limit(
    flag: str, kind: click.ParamType[Any], default: object, text: str, metavar: str = "N"
) -> Callable[[Any], Any]:
    return click.option(flag, type=kind, metavar=metavar, help=f"{text}  [default: {default}]")


def _remember_format(ctx: click.Context, _: click.Parameter, value: str | None) -> None:
    # The variable is read on both sides of the command's name, and must not override a flag before it.
    if value and (
        FORMAT_KEY not in ctx.meta or ctx.get_parameter_source("format") is click.ParameterSource.COMMANDLINE
    ):
        ctx.meta[FORMAT_KEY] = value


def _remember_verbosity(ctx: click.Context, _: click.Parameter, value: int) -> None:
    ctx.meta[VERBOSITY_KEY] = ctx.meta.get(VERBOSITY_KEY, 0) + value


output_options = stacked(
    click.option(
        "--format",
        type=click.Choice(["auto", "pretty", "plain", "json", "github"]),
        envvar="MADS_FORMAT",
        expose_value=False,
        callback=_remember_format,
        help="How progress is shown.  [default: auto]",
    ),
    click.option(
        "-v",
        "--verbose",
        count=True,
        expose_value=False,
        callback=_remember_verbosity,
        help="Log to stderr; -vv for more.",
    ),
)

agent_options = stacked(
    click.option(
        "--provider", envvar="MADS_PROVIDER", metavar="NAME", help="Who does the work; see `mads providers`."
    ),
    click.option("--model", envvar="MADS_MODEL", metavar="NAME", help="The provider's model."),
    click.option(
        "--plan-model", envvar="MADS_PLAN_MODEL", metavar="NAME", help="Another model for planning."
    ),
    click.option(
        "--reasoning-effort",
        envvar="MADS_REASONING_EFFORT",
        metavar="LEVEL",
        help="How much the model thinks: none, minimal, low, medium, high, xhigh or max.  [default: auto]",
    ),
    click.option(
        "--base-url", envvar="MADS_BASE_URL", metavar="URL", help="Another endpoint for the provider."
    ),
    limit("--max-turns", click.IntRange(1), defaults.MAX_TURNS, "Turns in one attempt at a mission."),
    limit(
        "--mission-timeout", Duration(), f"{defaults.MISSION_TIMEOUT // 60}m", "Time for one attempt.", "TIME"
    ),
    limit(
        "--mission-retries",
        click.IntRange(0),
        defaults.MISSION_RETRIES,
        "Further attempts at a failed mission.",
    ),
    limit(
        "--max-output-tokens",
        click.IntRange(1),
        f"{defaults.FIRST_OUTPUT_TOKENS}, raised after a cut-off",
        "Tokens in one reply, thinking included.",
    ),
    limit("--max-tokens", click.IntRange(0), defaults.MAX_TOKENS, "Tokens in the whole run; 0 for no limit."),
    limit(
        "--max-cost",
        click.FloatRange(0, min_open=True),
        "none",
        "Cost of text models in the whole run.",
        "USD",
    ),
)

skip_url_check = click.option(
    "--skip-url-check/--url-check", default=None, help="Whether to leave the pages unchecked."
)


def customer_option(text: str) -> Callable[[Any], Any]:
    return click.option("--customer", metavar="ID", help=text)


keyword_figures = customer_option(
    "Get search volumes and bids from this Google Ads account's Keyword Planner."
)

page_options = stacked(
    skip_url_check,
    click.option(
        "--skip-dead-pages", is_flag=True, default=None, help="Leave out what leads to a dead page."
    ),
)

auditor_model = click.option(
    "--auditor-model",
    envvar="MADS_AUDITOR_MODEL",
    metavar="NAME",
    help="Who reads the texts against your facts: another model, auto or none.  [default: auto]",
)

run_options = stacked(
    auditor_model,
    limit(
        "--parallel",
        click.IntRange(1),
        f"{defaults.PARALLEL}, or up to {defaults.PARALLEL_IF_HOSTED} with a hosted API",
        "Most missions at a time.",
    ),
    limit("--max-ad-groups", click.IntRange(1), defaults.MAX_AD_GROUPS, "Groups in the whole account."),
    page_options,
    click.option(
        "--image-provider",
        envvar="MADS_IMAGE_PROVIDER",
        metavar="NAME",
        help="Who makes pictures: auto, gemini, openai, photos or none.  [default: auto]",
    ),
    click.option(
        "--image-model", envvar="MADS_IMAGE_MODEL", metavar="NAME", help="The image provider's model."
    ),
    limit("--max-images", click.IntRange(0), defaults.MAX_IMAGES, "Pictures in the whole run."),
)
