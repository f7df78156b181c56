"""The HTTP client that every vendor's SDK is given."""

import httpx2

from mads_providers.endpoint import Endpoint

# An answer may take minutes, and the caller knows how long it can wait for one.
TIMEOUT = httpx2.Timeout(None, connect=15)


def http_client(endpoint: Endpoint) -> httpx2.AsyncClient:
    """A client that holds nothing between requests, and follows no redirect, which would carry the key.

    A handshake is nothing beside a model's answer. With no idle connection there is none to go stale, to
    be tied to one event loop, or to be left open by a program that never closes its drivers.
    """
    return httpx2.AsyncClient(
        auth=endpoint.login,
        timeout=TIMEOUT,
        limits=httpx2.Limits(max_connections=None, max_keepalive_connections=0),
        follow_redirects=False,
    )
