"""Asking a model until it answers. The SDKs never retry, so that one rate limit slows every call."""

import asyncio
import logging
import math
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from mads_core.agent.throttle import Throttle
from mads_core.errors import ChatError

logger = logging.getLogger(__name__)

Answer = TypeVar("Answer")


@dataclass(frozen=True)
class Retrier:
    """A failure that is `worth_retrying` is tried again after each of `waits`.

    A rate limit costs nothing, so it is counted apart. No wait over `longest_wait` is sat out.
    """

    waits: Sequence[float]
    worth_retrying: Callable[[ChatError], bool] = lambda failure: failure.transient
    most_rate_limits: float = math.inf
    longest_wait: float = math.inf
    throttle: Throttle = field(default_factory=Throttle)

    async def ask(
        self, request: Callable[[], Awaitable[Answer]], on_queue_moving: Callable[[], None] = lambda: None
    ) -> Answer:
        """The answer, or the last `ChatError`."""
        waits, rate_limits = iter(self.waits), 0
        while True:
            try:
                async with self.throttle.turn(on_queue_moving):
                    return await request()
            except ChatError as failure:
                logger.info("model call failed: %s", failure)
                rate_limits += failure.rate_limited
                if rate_limits > self.most_rate_limits or (failure.retry_after or 0) > self.longest_wait:
                    raise
                if failure.rate_limited:
                    self.throttle.back_off(failure.retry_after, min(self.waits, default=1.0))
                elif self.worth_retrying(failure) and (wait := next(waits, None)) is not None:
                    await asyncio.sleep(failure.retry_after or wait)
                else:
                    raise
