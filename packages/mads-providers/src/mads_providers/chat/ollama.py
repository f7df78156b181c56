"""Ollama's context. What does not fit there it drops without a word, and the brief is the first to go."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace

import httpx2

from mads_core.agent import ChatError, ChatRequest, ChatResponse, Usage
from mads_core.agent.sizes import SHORTEST_REPLY, bytes_in, bytes_in_messages, most_input_tokens
from mads_providers.connection import http_client
from mads_providers.endpoint import Endpoint

FINGERPRINT = "fp_ollama"
DEFAULT_CONTEXT = 4096
AMPLE_CONTEXT = 32_768
_MOST_BYTES_A_TOKEN = 6


class OllamaContext:
    def __init__(
        self, endpoint: Endpoint, model: str, usage_of: Callable[[ChatRequest], Awaitable[Usage]]
    ) -> None:
        self._endpoint = endpoint
        self._model = model
        self._length: int | None = None
        self._tells_length = True
        self._usage_of = usage_of

    async def fitted(self, request: ChatRequest) -> ChatRequest:
        """A reply that outgrew the context would push the brief out too, so it gets only what is left."""
        if self._length is None and self._tells_length:
            self._length = await self._ask_length()
        if self._length is None:
            return request
        needed = most_input_tokens(request)
        if needed + SHORTEST_REPLY > self._length:
            cause = (
                f"Ollama gives {self._model} a context of {self._length:,} tokens, and a request may need "
                f"{needed + SHORTEST_REPLY:,}, so it would drop part of the brief"
            )
            raise _too_short(cause, needed)
        return replace(request, max_output_tokens=min(request.max_output_tokens, self._length - needed))

    async def require_all_read(self, request: ChatRequest, usage: Usage) -> Usage:
        """Behind a proxy that passes only chat requests, the count of tokens read is all that tells.

        It returns what it used to find out.
        """
        self._tells_length = self._length is not None
        read, probed = usage.input_tokens, Usage()
        if self._length or not read:
            return probed
        is_cut = read < _fewest_tokens(request)
        if not is_cut and read == DEFAULT_CONTEXT:
            # A request may have just the default size by chance, which a longer one shows.
            longer = replace(request, system=request.system + " Go on." * 8, max_output_tokens=1)
            probed = await self._usage_of(longer)
            is_cut = probed.input_tokens <= DEFAULT_CONTEXT
        if is_cut:
            cause = f"Ollama read only {read:,} tokens of a request: its context is too short for the brief"
            raise _too_short(cause, most_input_tokens(request), usage + probed)
        return probed

    async def _ask_length(self) -> int | None:
        """It is settled only when the model is loaded, which a request with no messages does."""
        root, names = self._endpoint.address.removesuffix("/v1"), {self._model, f"{self._model}:latest"}
        key = {"Authorization": f"Bearer {self._endpoint.key}"} if self._endpoint.key else {}
        # Whatever goes wrong here, the request itself will meet and explain.
        with suppress(httpx2.HTTPError, ValueError, LookupError, TypeError, AttributeError, OverflowError):
            async with http_client(self._endpoint) as client:
                await client.post(f"{root}/api/chat", json={"model": self._model}, headers=key)
                for each in (await client.get(f"{root}/api/ps", headers=key)).json()["models"]:
                    if each["name"].lower() in map(str.lower, names):
                        return int(each["context_length"]) or None
        return None


def _fewest_tokens(request: ChatRequest) -> int:
    match request.messages:
        case [_, ChatResponse(usage=first), *_] if first.input_tokens:
            return first.input_tokens + bytes_in_messages(request.messages[1:]) // _MOST_BYTES_A_TOKEN
    return bytes_in(request) // _MOST_BYTES_A_TOKEN


def _too_short(cause: str, needed: int, usage: Usage | None = None) -> ChatError:
    ample = max(AMPLE_CONTEXT, 1 << (needed + SHORTEST_REPLY).bit_length())
    return ChatError(
        f"{cause}; restart Ollama with OLLAMA_CONTEXT_LENGTH={ample}, and use a model that allows as much",
        ends_run=True,
        usage=usage,
    )
