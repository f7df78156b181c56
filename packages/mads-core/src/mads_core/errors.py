"""Every exception that mads raises on purpose, sorted by who must act.

MadsError
├── InputError                  the user, before anything is spent or written
├── StorageError                the user: a file could not be written
├── MissionError                nobody at first: the mission is tried again
├── ChatError                   nobody when it is transient, else the user
│   └── WebSearchRefusedError   nobody: the mission goes on without search
├── GoogleAdsError              the user, who can give the same command again
└── FetchError                  the model, or the user for a landing page
    └── HostError
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

from mads_core.remedies import MissionLimit, Remedy
from mads_core.usage import Usage

__all__ = [
    "ChatError",
    "FetchError",
    "GoogleAdsError",
    "HostError",
    "InputError",
    "MadsError",
    "MissionError",
    "StorageError",
    "WebSearchRefusedError",
]


class MadsError(Exception):
    """The base of them all. Its text is fit to show to a user."""


class InputError(MadsError):
    """Bad input or usage. Each problem is one line that names its key or row and says what to do."""

    def __init__(self, *problems: str, remedy: Remedy | None = None) -> None:
        super().__init__("\n".join(problems))
        self.problems = problems
        self.remedy = remedy


@contextmanager
def already(done: str) -> Iterator[None]:
    """For what follows a write. An `InputError` would say that there was none, so it becomes a failure."""
    try:
        yield
    except InputError as error:
        raise MadsError(f"{done}, but then: {error}") from error


class StorageError(MadsError):
    """A file could not be written, or read back."""

    @classmethod
    def reading(cls, path: object, error: OSError) -> Self:
        return cls(f"cannot read {path}: {error.strerror or error}")

    @classmethod
    def writing(cls, path: object, error: OSError) -> Self:
        return cls(f"cannot write {path}: {error.strerror or error}")


class MissionError(MadsError):
    """An attempt at a mission failed. With `ends_run`, no other attempt or mission could do better.

    `limit` is the one that stopped it, and that a resume should raise.
    """

    def __init__(self, reason: str, *, ends_run: bool = False, limit: MissionLimit | None = None) -> None:
        super().__init__(reason)
        self.limit = limit
        self.ends_run = ends_run

    @classmethod
    def out_of_turns(cls, max_turns: int) -> Self:
        return cls(f"max turns: not finished after {max_turns}; raise --max-turns", limit="max_turns")


class ChatError(MadsError):
    """A model call failed.

    A transient failure is retried, after `retry_after` seconds when that is known, and a rate limit is
    waited out. Any other failure ends the attempt or, with `ends_run`, the whole run. `usage` is what
    the call cost all the same, as when a reply ends in a refusal.
    """

    def __init__(
        self,
        message: str,
        *,
        transient: bool = False,
        rate_limited: bool = False,
        retry_after: float | None = None,
        ends_run: bool = False,
        usage: Usage | None = None,
    ) -> None:
        super().__init__(message)
        self.transient = transient or rate_limited
        self.rate_limited = rate_limited
        self.retry_after = retry_after
        self.usage = usage
        self.ends_run = ends_run

    @classmethod
    def from_status(cls, status: int, message: str, retry_after: float | None = None) -> Self:
        """Classify an HTTP failure. A bad key, no credit or an unknown model ends the run."""
        return cls(
            message,
            transient=status in {408, 409} or status >= 500,
            rate_limited=status == 429,
            retry_after=retry_after,
            ends_run=status in {401, 402, 403, 404},
        )


class WebSearchRefusedError(ChatError):
    """The model does not take the vendor's hosted search tool."""


class GoogleAdsError(MadsError):
    """A call to the Google Ads API failed. Unless Google refused it, it may have taken effect."""


class FetchError(MadsError):
    """A page or file could not be read."""


class HostError(FetchError):
    """An address is one that mads will not request."""
