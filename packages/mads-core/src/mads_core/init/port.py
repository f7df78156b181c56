"""The port through which `init` reads one website."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True, slots=True)
class Fetched:
    """A 2xx answer. `url` is where the redirects ended; `charset` is the one in the HTTP header."""

    url: str
    body: bytes
    status: int = 200
    content_type: str = "text/html"
    charset: str | None = None


class SiteFetch(Protocol):
    async def fetch(self, url: str, max_bytes: int) -> Fetched:
        """Read a URL as robots.txt allows, or raise `FetchError`: `HostError` for a redirect off its site."""

    async def listed_sitemaps(self, url: str) -> Sequence[str]:
        """The sitemaps that robots.txt names for the site of this URL."""

    async def download(self, url: str, max_bytes: int) -> bytes:
        """A file on any public host, or a `FetchError`."""
