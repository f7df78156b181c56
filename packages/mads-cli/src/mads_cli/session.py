"""What every command does around its work: output, logs, errors, Ctrl-C and the exit code."""

import asyncio
import logging
import re
import signal
import sys
import threading
from collections.abc import Awaitable, Callable
from typing import NoReturn

import click

from mads_cli.options import FORMAT_KEY, VERBOSITY_KEY
from mads_cli.render import Renderer, Summary, renderer_for
from mads_cli.streams import prepare_streams
from mads_core.errors import InputError, MadsError
from mads_core.events import Envelope, EventSink, RunStarted
from mads_core.shell import command_line

FAILED = 1
BAD_INPUT = 2
INTERRUPTED = 130

Work = Callable[[EventSink], Awaitable[Summary]]


def run_command(work: Work, *, resumable: bool = False) -> NoReturn:
    """Show the work's events and then its summary, and exit. `resumable` work is a run that can go on."""
    settings = click.get_current_context().meta
    prepare_streams()
    _start_logging(settings.get(VERBOSITY_KEY, 0))
    renderer: Renderer = renderer_for(settings.get(FORMAT_KEY, "auto"))
    again = command_line(*sys.argv[1:])

    def receive(envelope: Envelope) -> None:
        nonlocal again
        if resumable and isinstance(envelope.event, RunStarted):
            again = command_line("generate", "--resume", envelope.event.run_dir)
        renderer.show(envelope)

    try:
        summary = asyncio.run(_until_terminated(work(EventSink(receive))))
    except InputError as error:
        summary = Summary(
            BAD_INPUT, "Nothing was spent or written.", errors=error.problems, next_command=_masked(again)
        )
    except MadsError as error:
        summary = Summary(FAILED, "The command failed.", errors=(str(error),), next_command=_masked(again))
    except (KeyboardInterrupt, asyncio.CancelledError):
        summary = Summary(INTERRUPTED, "Interrupted.", next_command=_masked(again))
    renderer.close(summary)
    sys.exit(summary.exit_code)


def _masked(command: str) -> str:
    """An endpoint's URL may carry a password or a key."""
    return re.sub(r"(--base-url[= ])\S*[@?]\S*", r"\1URL", command)


async def _until_terminated(work: Awaitable[Summary]) -> Summary:
    """A stopped job or a closed terminal ends the work as cleanly as Ctrl-C does, unless under nohup."""
    task = asyncio.current_task()
    if task and sys.platform != "win32" and threading.current_thread() is threading.main_thread():
        for stop in (signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(stop) is not signal.SIG_IGN:
                asyncio.get_running_loop().add_signal_handler(stop, task.cancel)
    return await work


def _start_logging(verbosity: int) -> None:
    # Only our own loggers speak: those of SDKs and HTTP libraries may print keys.
    logging.getLogger().addHandler(logging.NullHandler())
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(logging.Formatter("%(levelname)s %(name)s: %(message)s"))
    for package in ("mads_core", "mads_providers"):
        logger = logging.getLogger(package)
        logger.handlers = [handler]
        logger.setLevel((logging.WARNING, logging.INFO, logging.DEBUG)[min(verbosity, 2)])
