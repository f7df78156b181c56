"""What the web and site clients share: their options and their lifetime."""

from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    from mads_providers.net.guard import Resolve
    from mads_providers.net.http import Http


class Client:
    """An async context manager. `allow_private_hosts` defaults to `MADS_ALLOW_PRIVATE_HOSTS=1`.

    `timeout` and `retry_wait` are in seconds. `resolve` takes the place of the system's name lookup.
    """

    def __init__(
        self,
        *,
        timeout: float = 15,
        retry_wait: float = 0.5,
        allow_private_hosts: bool | None = None,
        resolve: "Resolve | None" = None,
    ) -> None:
        self._timing = (timeout, retry_wait)
        self._guarding = (allow_private_hosts, resolve)
        self._opened: Http | None = None

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        opened, self._opened = self._opened, None
        if opened:
            await opened.close()

    @property
    def _http(self) -> "Http":
        if self._opened is None:
            # A run that makes no request does not pay for importing aiohttp.
            from mads_providers.net.guard import Guard
            from mads_providers.net.http import Http

            self._opened = Http(Guard(*self._guarding), *self._timing)
        return self._opened

    async def download(self, url: str, max_bytes: int) -> bytes:
        """The body of a 2xx answer from any public host, or a `FetchError`."""
        return (await self._http.get(url, max_bytes)).require_ok().body
