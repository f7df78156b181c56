"""The port through which mads reaches the advertiser's pages and photos."""

from dataclasses import dataclass
from typing import Protocol

__all__ = ["PageStatus", "Web"]


@dataclass(frozen=True, slots=True)
class PageStatus:
    """How a URL answered after its redirects. Without an answer, `status` is None and `error` says why."""

    status: int | None
    final_url: str = ""
    error: str = ""


class Web(Protocol):
    async def check(self, url: str) -> PageStatus:
        """Request a page. A failure is an answer, not an exception."""

    async def download(self, url: str, max_bytes: int) -> bytes:
        """The body of a 2xx answer, or a `FetchError`."""
