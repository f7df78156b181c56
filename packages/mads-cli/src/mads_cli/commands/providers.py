import sys

import click

from mads_cli.options import FORMAT_KEY, output_options


@click.command("providers")
@output_options
@click.pass_context
def command(ctx: click.Context) -> None:
    """List the providers, and what each one lacks."""
    from mads_cli.streams import prepare_streams, write_line
    from mads_providers.registry import provider_statuses

    prepare_streams()
    for status in provider_statuses():
        if ctx.meta.get(FORMAT_KEY) == "json":
            import json

            line = json.dumps(status._asdict())
        else:
            state = f"ready ({status.detail})" if status.ready else status.detail
            line = f"{status.name:<15}{status.kind:<7}{state}"
        write_line(line, sys.stdout)
