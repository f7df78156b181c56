"""The HTTP client that every vendor's SDK is given."""

from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import httpx2

from mads_core.errors import InputError
from mads_providers.endpoint import Endpoint

# An answer may take minutes, and the caller knows how long it can wait for one.
TIMEOUT = httpx2.Timeout(None, connect=15)
_NEVER_BY_PROXY = dict.fromkeys(["all://localhost", "all://127.0.0.1", "all://[::1]"])
_on_progress: ContextVar[Callable[[int], None]] = ContextVar("on_progress", default=lambda size: None)


def http_client(endpoint: Endpoint | None = None, proxy: str | None = None) -> httpx2.AsyncClient:
    """A client that holds nothing between requests, and follows no redirect, which would carry the key.

    A handshake is nothing beside a model's answer. With no idle connection there is none to go stale, to
    be tied to one event loop, or to be left open by a program that never closes its drivers.
    """
    try:
        return httpx2.AsyncClient(
            auth=endpoint.login if endpoint else None,
            proxy=proxy,
            timeout=TIMEOUT,
            limits=httpx2.Limits(max_connections=None, max_keepalive_connections=0),
            follow_redirects=False,
            mounts=_NEVER_BY_PROXY,
            event_hooks={"response": [_watch]},
        )
    except (ImportError, OSError, ValueError, httpx2.InvalidURL) as error:
        # The error's own text may quote a proxy's password.
        raise InputError(
            f"cannot set up HTTP ({type(error).__name__}); check HTTPS_PROXY, ALL_PROXY, NO_PROXY and "
            "SSL_CERT_FILE. A SOCKS proxy needs `pip install socksio`"
        ) from None


@contextmanager
def reporting_progress(listener: Callable[[int], None]) -> Iterator[None]:
    """Tell of every piece of an answer, even the keep-alives of a model in thought, which the SDKs hide."""
    token = _on_progress.set(listener)
    try:
        yield
    finally:
        _on_progress.reset(token)


class _WatchedBody(httpx2.AsyncByteStream):
    def __init__(self, body: httpx2.AsyncByteStream) -> None:
        self._body = body
        self._listener = _on_progress.get()

    async def __aiter__(self) -> AsyncIterator[bytes]:
        async for piece in self._body:
            self._listener(len(piece))
            yield piece

    async def aclose(self) -> None:
        await self._body.aclose()


async def _watch(response: httpx2.Response) -> None:
    if response.is_success and isinstance(response.stream, httpx2.AsyncByteStream):
        response.stream = _WatchedBody(response.stream)
