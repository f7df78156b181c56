"""The entry point."""

from importlib import import_module

import click

from mads_cli.options import output_options
from mads_core import __version__
from mads_core.defaults import INTERRUPTED

COMMANDS = (
    "init",
    "generate",
    "serve",
    "update",
    "revise",
    "export",
    "login",
    "push",
    "pull",
    "check",
    "optimize",
    "providers",
)


class _Commands(click.Group):
    """Lists the commands in the order of their use, and loads only the one that is run."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"mads_cli.commands.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            # Before a command's work begins, while it is still loading. Click would exit with 1.
            ctx.exit(INTERRUPTED)


@click.group(cls=_Commands, name="mads", context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="mads", message="%(prog)s %(version)s")
@output_options
def main() -> None:
    """Turn a business description and a catalog into a ready-to-import Google Ads account.

    Exit codes: 0 done, 1 the run failed, 2 bad input or usage, 3 the account has errors, 130 interrupted.
    """
