"""OpenAI's SDK, for OpenAI and for the servers that speak its formats."""

import json
import re
from collections.abc import AsyncIterator, Callable, Collection
from contextlib import asynccontextmanager
from typing import Any

from openai import APIStatusError, AsyncOpenAI, AsyncStream, Omit

from mads_providers.chat.replies import Json, well_formed
from mads_providers.connection import TIMEOUT, http_client
from mads_providers.endpoint import Endpoint
from mads_providers.failures import ServerRefusalError, refusal_in

# What a request can do without, and how a server that does not take it says so.
_EXTRAS = {
    "cache marks": re.compile(r"prompt_cache_(breakpoint|options)|cache_control"),
    "stream_options": re.compile(r"stream_options"),
    "stream": re.compile(r"\bstream(ing)?\b", re.IGNORECASE),
    "max_tokens": re.compile(r"use 'max_completion_tokens'", re.IGNORECASE),
}


class _ForeignClient(AsyncOpenAI):
    """Sends none of the headers that the SDK takes from OpenAI's own environment variables."""

    @property
    def default_headers(self) -> dict[str, str | Omit]:
        kind = "application/json"
        return {"Accept": kind, "Content-Type": kind, "User-Agent": self.user_agent}


def openai_client(endpoint: Endpoint) -> AsyncOpenAI:
    client = AsyncOpenAI if endpoint.provider == "openai" else _ForeignClient
    return client(
        # Given no key, the SDK would take OPENAI_API_KEY.
        api_key=endpoint.key or "none",
        base_url=endpoint.address,
        max_retries=0,
        timeout=TIMEOUT,
        http_client=http_client(endpoint),
    )


class Server:
    """Servers and models differ in the extras that they take. One that is refused is not sent again."""

    def __init__(self, endpoint: Endpoint, path: str) -> None:
        self._client = openai_client(endpoint)
        self._path = path
        self._refused: set[str] = set()

    @asynccontextmanager
    async def answering(self, body: Callable[[Collection[str]], Json]) -> AsyncIterator[AsyncIterator[Json]]:
        """The pieces of an answer, or the whole as one piece. `body` is told which extras to leave out.

        They are plain JSON, which keeps the fields that other servers add to OpenAI's.
        """
        async with await self._open(body) as stream:
            is_whole = "json" in stream.response.headers.get("content-type", "")
            yield _whole(stream) if is_whole else stream

    async def aclose(self) -> None:
        await self._client.close()

    async def _open(self, body: Callable[[Collection[str]], Json]) -> AsyncStream[Json]:
        while True:
            left_out = set(self._refused)
            try:
                return await self._client.post(
                    self._path,
                    body=well_formed(body(left_out)),
                    cast_to=object,
                    stream=True,
                    stream_cls=AsyncStream[Any],
                )
            except APIStatusError as error:
                refusal = refusal_in(error)
                said = refusal.complaint if refusal and refusal.is_about_request else ""
                named = [name for name in _EXTRAS if name not in left_out and _EXTRAS[name].search(said)]
                if not named:
                    raise
                self._refused.add(named[0])


async def _whole(stream: AsyncStream[Json]) -> AsyncIterator[Json]:
    answer = json.loads(await stream.response.aread())
    if error := answer.get("error"):
        raise ServerRefusalError.within_answer(error)
    yield answer
