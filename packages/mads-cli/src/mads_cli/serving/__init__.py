"""The work of `mads serve`."""

import asyncio
import threading
import webbrowser
from contextlib import closing, suppress

from mads_cli.agents import Options
from mads_cli.render import Summary
from mads_cli.serving.actions import Actions
from mads_cli.serving.server import listening
from mads_core.editing.edited_run import EditedRun
from mads_core.editing.windows import Position
from mads_core.events import EventLog, EventSink, Step
from mads_core.support.text import counted


async def serve(
    run: str, port: int, options: Options, events: EventSink, *, opens_a_browser: bool
) -> Summary:
    """Until it is interrupted, which is how it is meant to end."""
    with closing(await EditedRun.open(run)) as edited_run:
        actions, log = Actions(edited_run, options), EventLog(events)
        # The templates compile at their first use, for which no browser should wait.
        actions.view(Position()).whole()
        async with listening(actions, port) as address:
            log.emit(Step("serve", f"{edited_run.run_dir} is open until Ctrl-C, at"))
            log.emit(Step("serve", address))
            if opens_a_browser:
                # Some browsers return only when they are closed.
                threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
            with suppress(asyncio.CancelledError):
                await asyncio.Future()
            await actions.jobs.stop()
        waiting = (
            f" The next `mads serve` has your {counted(len(edited_run.steps), 'unsaved edit')}."
            if edited_run.steps
            else ""
        )
        return Summary(0, f"Stopped at {edited_run.run_dir}.{waiting}")
