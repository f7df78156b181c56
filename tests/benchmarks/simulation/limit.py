"""A vendor's rate limit: so many requests, and so many output tokens, a minute."""

from math import ceil

REQUESTS, OUTPUT_TOKENS = 50, 8000


class RateLimit:
    """Two buckets that hold a minute's worth, start full and refill evenly.

    A request passes only if they hold it and its whole answer, and is charged at once.
    """

    def __init__(self):
        self._sizes = self._left = (REQUESTS, OUTPUT_TOKENS)
        self._then = None

    def wait(self, now, output):
        """None if the request passes, else the whole seconds after which it would."""
        minutes, self._then = 0 if self._then is None else (now - self._then) / 60, now
        self._left = [
            min(size, left + size * minutes) for size, left in zip(self._sizes, self._left, strict=True)
        ]
        after = [self._left[0] - 1, self._left[1] - min(output, OUTPUT_TOKENS)]
        if min(after) < 0:
            return ceil(max(-60 * left / size for size, left in zip(self._sizes, after, strict=True)))
        self._left = after
        return None
