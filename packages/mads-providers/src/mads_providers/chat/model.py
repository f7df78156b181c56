"""What is the same for every vendor: the output cap, and the turning of failures into `ChatError`."""

import re
from dataclasses import replace
from typing import Protocol

from mads_core.agent import ChatError, ChatRequest, ChatResponse
from mads_providers.endpoint import Endpoint
from mads_providers.failures import chat_error, refusal_in

_ABOUT_OUTPUT_CAP = re.compile(r"max_?(completion|output)?_?tokens", re.IGNORECASE)
_LOWEST_OUTPUT_CAP = 1024


class Adapter(Protocol):
    """One wire format."""

    web_search: bool

    async def ask(self, request: ChatRequest) -> ChatResponse:
        """Make the request once. The SDK's exceptions pass through."""

    async def aclose(self) -> None: ...


class VendorModel:
    """A `ChatModel` behind an HTTP API.

    Output caps differ by model and change often, so a model's cap is learnt from its first refusal, which
    costs nothing, and kept to from then on.
    """

    def __init__(self, endpoint: Endpoint, name: str, adapter: Adapter) -> None:
        self.web_search = adapter.web_search
        self._endpoint = endpoint
        self._name = name
        self._adapter = adapter
        self._output_cap: int | None = None

    async def complete(self, request: ChatRequest) -> ChatResponse:
        while True:
            if self._output_cap and self._output_cap < request.max_output_tokens:
                request = replace(request, max_output_tokens=self._output_cap)
            try:
                return await self._adapter.ask(request)
            except ChatError:
                raise
            # Given a body that is not an answer, an SDK raises whatever its parser happens to.
            except Exception as error:
                cap = _stated_cap(error, request.max_output_tokens)
                if cap is None:
                    raise chat_error(
                        error, self._endpoint, self._name, web_search=request.web_search
                    ) from None
                self._output_cap = cap

    async def aclose(self) -> None:
        await self._adapter.aclose()


def _stated_cap(error: Exception, asked: int) -> int | None:
    refusal = refusal_in(error)
    if refusal is None or refusal.status not in {400, 422} or not _ABOUT_OUTPUT_CAP.search(refusal.message):
        return None
    # A date in a model's name is no cap. Rounding down makes an exclusive bound safe.
    numbers = (int(each) // 8 * 8 for each in re.findall(r"(?<![\w-])\d{4,6}\b", refusal.message))
    return max((each for each in numbers if _LOWEST_OUTPUT_CAP <= each < asked), default=None)
