"""Work that takes a while, and whose progress a page follows."""

import asyncio
import logging
from collections import deque
from collections.abc import Awaitable, Callable
from typing import Any

from mads_cli.render.wording import describe
from mads_core.errors import MadsError
from mads_core.events import ArtifactWritten, Envelope, EventSink

# It gives what to tell the person, or raises a `MadsError`.
Work = Callable[[EventSink], Awaitable[str]]

_MOST_LINES = 200
# Long enough for the page to be told that the work has begun, before it takes the processor.
_HEAD_START = 0.05

logger = logging.getLogger("mads_core.serve")


class Jobs:
    """One at a time. The last is remembered for a page that asks late."""

    def __init__(self) -> None:
        self._task: asyncio.Task[None] | None = None
        self._lines: deque[str] = deque(maxlen=_MOST_LINES)
        self._told: dict[str, str] = {}

    @property
    def is_running(self) -> bool:
        return self._task is not None and not self._task.done()

    @property
    def state(self) -> dict[str, Any] | None:
        told = {**self._told, "is_running": self.is_running, "lines": list(self._lines)}
        return told if self._task else None

    def start(self, title: str, work: Work) -> dict[str, Any]:
        """Gives the reply that makes a page follow it."""
        self._lines.clear()
        self._told = {"title": title, "result": "", "failure": ""}
        self._task = asyncio.create_task(self._run(work))
        return {"job": self.state}

    async def stop(self) -> None:
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])

    async def _run(self, work: Work) -> None:
        try:
            await asyncio.sleep(_HEAD_START)
            self._told["result"] = await work(EventSink(self._note))
        except asyncio.CancelledError:
            self._told["failure"] = "Stopped before it finished."
            raise
        except (MadsError, OSError) as error:
            self._told["failure"] = str(error)
        except Exception:
            # The page stays open, with its edits.
            logger.exception("mads itself failed")
            self._told["failure"] = "mads itself failed. Please report the traceback in its terminal."

    def _note(self, envelope: Envelope) -> None:
        if not isinstance(envelope.event, ArtifactWritten):
            self._lines.extend(f"{source}: {text}" for source, text in describe(envelope.event))
