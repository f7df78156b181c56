"""Calls to one provider slow down together when it rate-limits any of them."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

LONGEST_BACKOFF = 30.0


class Throttle:
    """Halves the calls in flight at a rate limit, and widens by one with each success."""

    def __init__(self) -> None:
        self._in_flight = 0
        self._width: int | None = None
        self._closed_until = 0.0
        self._backoff = 0.0
        self._waiting: list[asyncio.Future[None]] = []
        self._queued: list[Callable[[], None]] = []

    @asynccontextmanager
    async def turn(self, on_queue_moving: Callable[[], None]) -> AsyncIterator[None]:
        """While this call is held back, it is told of each other one that is answered."""
        self._queued.append(on_queue_moving)
        try:
            await self._admission()
        finally:
            self._queued.remove(on_queue_moving)
        self._in_flight += 1
        try:
            yield
            self._backoff = 0
            if self._width is not None:
                self._width += 1
            for tell in self._queued:
                tell()
        finally:
            self._in_flight -= 1
            for waiter in self._waiting:
                if not waiter.done():
                    waiter.set_result(None)
            self._waiting.clear()

    def back_off(self, asked: float | None, least: float) -> None:
        """Unless the provider has `asked` for a wait, each is twice the last until it answers again."""
        now = time.monotonic()
        # Calls that were in flight together are refused together; that is one signal, not many.
        if now >= self._closed_until:
            self._width = max(1, (self._in_flight + 1) // 2)
            self._backoff = min(max(2 * self._backoff, least), LONGEST_BACKOFF)
        self._closed_until = max(self._closed_until, now + (asked or self._backoff))

    async def pause(self) -> None:
        """Sit out the wait that the provider has asked for, if any."""
        while (seconds := self._closed_until - time.monotonic()) > 0:  # noqa: ASYNC110
            await asyncio.sleep(seconds)

    async def _admission(self) -> None:
        await self.pause()
        while self._width is not None and self._in_flight >= self._width:
            self._waiting.append(waiter := asyncio.get_running_loop().create_future())
            await waiter
            await self.pause()
