"""What is the same for every vendor: the room for output, and the turning of failures into `ChatError`."""

from dataclasses import replace
from typing import Protocol

from mads_core import defaults
from mads_core.agent import ChatError, ChatRequest, ChatResponse
from mads_providers.chat.caching import is_sure_to_cache
from mads_providers.chat.output_room import OutputRoom
from mads_providers.connection import reporting_progress
from mads_providers.endpoint import Endpoint
from mads_providers.failures import chat_error, refusal_in
from mads_providers.prices import highest_price


class Adapter(Protocol):
    """One wire format."""

    web_search: bool

    async def ask(self, request: ChatRequest) -> ChatResponse:
        """Make the request once. The SDK's exceptions pass through."""

    async def aclose(self) -> None: ...


class VendorModel:
    """A `ChatModel` behind an HTTP API."""

    def __init__(self, endpoint: Endpoint, name: str, adapter: Adapter, effort: str | None) -> None:
        self.web_search = adapter.web_search
        # A server at another address may queue in silence what the vendor would refuse.
        self.parallel = defaults.PARALLEL_IF_HOSTED if endpoint.is_the_vendors else defaults.PARALLEL
        self.caches_prompts = is_sure_to_cache(endpoint.provider, name)
        self._endpoint = endpoint
        self._name = name
        self._adapter = adapter
        self._effort = effort
        self._room = OutputRoom()

    async def complete(self, request: ChatRequest) -> ChatResponse:
        room, refusal = self._room.for_request(request), None
        while True:
            request = replace(request, max_output_tokens=room)
            try:
                with reporting_progress(request.on_progress):
                    response = await self._adapter.ask(request)
            except ChatError:
                raise
            # Given a body that is not an answer, an SDK raises whatever its parser happens to.
            except Exception as error:
                refusal = refusal_in(error)
                if not (less := refusal and self._room.after(refusal, request)):
                    raise chat_error(
                        error, self._endpoint, self._name, web_search=request.web_search, effort=self._effort
                    ) from None
                room = less
            else:
                if refusal:
                    self._room.confirm(refusal, room)
                return response

    def price(self, input_tokens: int, output_tokens: int) -> float | None:
        return highest_price(self._endpoint.provider, self._name, input_tokens, output_tokens)

    async def aclose(self) -> None:
        await self._adapter.aclose()
