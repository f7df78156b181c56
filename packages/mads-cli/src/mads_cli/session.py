"""What every command does around its work: output, logs, errors, Ctrl-C and the exit code."""

import asyncio
import atexit
import gc
import logging
import signal
import sys
import threading
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NoReturn

import click

from mads_cli.endpoints import next_command
from mads_cli.options import FORMAT_KEY, VERBOSITY_KEY
from mads_cli.render import Renderer, Summary, renderer_for
from mads_cli.streams import prepare_streams
from mads_core.defaults import INTERRUPTED
from mads_core.errors import InputError, MadsError
from mads_core.events import Envelope, EventSink, RunStarted
from mads_core.remedies import Remedy, Repeat, Resume

FAILED = 1
BAD_INPUT = 2
_RENDERER_KEY = "mads.renderer"

Work = Callable[[EventSink], Awaitable[Summary]]


def run_command(work: Work, *, resumable: bool = False) -> NoReturn:
    """Show the work's events and then its summary, and exit. `resumable` work is a run that can go on."""
    context = click.get_current_context()
    _spare_the_collector()
    prepare_streams()
    _start_logging(context.meta.get(VERBOSITY_KEY, 0))
    renderer: Renderer = renderer_for(context.meta.get(FORMAT_KEY, "auto"))
    context.meta[_RENDERER_KEY] = renderer
    again: Remedy = Repeat()

    def receive(envelope: Envelope) -> None:
        nonlocal again
        if resumable and isinstance(envelope.event, RunStarted):
            again = Resume(Path(envelope.event.run_dir))
        renderer.show(envelope)

    summary = Summary(FAILED, "mads itself failed. Please report the traceback below.")
    try:
        summary = _attempt(work(EventSink(receive)))
    finally:
        # With bad input, the command itself may be what is wrong.
        if remedy := summary.remedy or (None if summary.exit_code in (0, BAD_INPUT) else again):
            command = next_command(remedy, sys.argv[1:], context.params.get("base_url"))
            summary = replace(summary, next_command=command, remedy=remedy)
        renderer.close(summary)
    sys.exit(summary.exit_code)


def can_ask() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


@contextmanager
def asking() -> Iterator[None]:
    """For a wait on a person, during which the event loop stands still and could not see a signal."""
    click.get_current_context().meta[_RENDERER_KEY].pause()
    stops = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
    handlers = {stop: signal.signal(stop, signal.default_int_handler) for stop in stops}
    try:
        yield
    except (click.Abort, KeyboardInterrupt):
        raise asyncio.CancelledError from None
    finally:
        for stop, handler in handlers.items():
            signal.signal(stop, handler)


def _attempt(work: Awaitable[Summary]) -> Summary:
    try:
        return asyncio.run(_until_terminated(work))
    except InputError as error:
        return Summary(
            BAD_INPUT,
            "Nothing was spent or written. Repair that first.",
            errors=error.problems,
            remedy=error.remedy,
        )
    except (MadsError, OSError) as error:
        return Summary(FAILED, "The command failed.", errors=(str(error),))
    except (KeyboardInterrupt, asyncio.CancelledError):
        return Summary(INTERRUPTED, "Interrupted.")


async def _until_terminated(work: Awaitable[Summary]) -> Summary:
    """A stopped job or a closed terminal ends the work as cleanly as Ctrl-C does, unless under nohup."""
    task = asyncio.current_task()
    if task and sys.platform != "win32" and threading.current_thread() is threading.main_thread():
        for stop in (signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(stop) is not signal.SIG_IGN:
                asyncio.get_running_loop().add_signal_handler(stop, task.cancel)
    return await work


def _spare_the_collector() -> None:
    """A command keeps nearly all that it builds, so collecting often, or at exit, only costs time."""
    gc.set_threshold(200_000, 100, 100)
    atexit.register(gc.freeze)


def _start_logging(verbosity: int) -> None:
    # Only our own loggers speak: those of SDKs and HTTP libraries may print keys.
    logging.getLogger().addHandler(logging.NullHandler())
    logging.captureWarnings(True)
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(logging.Formatter("%(levelname)s %(name)s: %(message)s"))
    for package in ("mads_core", "mads_providers"):
        logger = logging.getLogger(package)
        logger.handlers = [handler]
        logger.setLevel((logging.WARNING, logging.INFO, logging.DEBUG)[min(verbosity, 2)])
