"""Requests that start together pay once for the prefix they share."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Hashable, Sequence
from contextlib import asynccontextmanager, suppress

from mads_providers.failures import refusal_in

# Vendors keep a prefix for at least five minutes after its last use.
CACHE_LIFE = 280.0
LONGEST_HOLD = 15.0


class _Release(asyncio.Event):
    refusal: Exception | None = None


class PrefixGate:
    """A prefix is cached only when an answer to it has begun, so one request goes ahead of the others.

    If that one fails, the next takes its place, unless it was told to wait, which then goes for them all.
    If it is slow, the others go without it.
    """

    def __init__(self, longest_hold: float = LONGEST_HOLD) -> None:
        self._longest_hold = longest_hold
        self._cached_until: dict[Hashable, float] = {}
        self._being_cached: dict[Hashable, _Release] = {}

    @asynccontextmanager
    async def passage(self, prefixes: Sequence[Hashable]) -> AsyncIterator[Callable[[], None]]:
        """Wait for any of these prefixes that is on its way. Call what it gives when the answer begins."""
        with suppress(TimeoutError):
            async with asyncio.timeout(self._longest_hold):
                while ahead := next(filter(None, map(self._being_cached.get, prefixes)), None):
                    await ahead.wait()
                    if ahead.refusal:
                        raise ahead.refusal
        now = time.monotonic()
        self._cached_until = {prefix: end for prefix, end in self._cached_until.items() if end > now}
        own = [each for each in prefixes if each not in self._cached_until and each not in self._being_cached]
        self._being_cached |= {prefix: _Release() for prefix in own}

        def release() -> None:
            while own:
                self._being_cached.pop(own.pop()).set()

        def begun() -> None:
            self._cached_until |= dict.fromkeys(prefixes, now + CACHE_LIFE)
            release()

        try:
            yield begun
        except Exception as error:
            if (refusal := refusal_in(error)) and refusal.status == 429 and refusal.retry_after:
                for prefix in own:
                    self._being_cached[prefix].refusal = error
            raise
        finally:
            release()
