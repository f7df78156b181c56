"""Building many objects at once without paying the garbage collector for it."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """For a step that awaits nothing and makes no cycles. Also a decorator.

    The collector walks all that has been built, again and again as it grows, and frees none of it: a sixth
    of the time that a large catalog takes to load.
    """
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
