"""The simulated model's server: what a request is charged, and how long its answer takes."""

import asyncio
import json
import time

from mads_core.agent import ChatError
from tests.benchmarks.simulation.model import SimulatedModel, written
from tests.support.vendors import AnthropicCodec, FakeVendor, Tokens

FIRST_TOKEN_SECONDS = 0.8
TOKENS_PER_SECOND = 60
PRICES = Tokens(input=1, output=5, cache_read=0.1, cache_write=1.25)


def seconds_for(tokens):
    return FIRST_TOKEN_SECONDS + tokens.output / TOKENS_PER_SECOND


def price_of(tokens):
    uncached = tokens._replace(input=tokens.input - tokens.cache_read - tokens.cache_write)
    return sum(count * price for count, price in zip(uncached, PRICES, strict=True))


def _output(response, count_tokens):
    return sum(count_tokens(written(call.name, call.arguments)) for call in response.tool_calls)


class SimulatedCodec(AnthropicCodec):
    """If it `waits`, it does so in real time from the request's arrival, which absorbs its own work."""

    def __init__(self, count_tokens, *, waits):
        super().__init__()
        self._count_tokens = count_tokens
        self._waits = waits
        self._arrivals = {}

    def tokens_in(self, block):
        match block.get("type"):
            case "text":
                return self._count_tokens(block["text"])
            case "tool_use":
                return self._count_tokens(written(block["name"], block["input"]))
            case "tool_result":
                return self._count_tokens(block["content"])
            case "thinking":
                return 0
        return self._count_tokens(json.dumps(block))

    def receive(self, exchange):
        self._arrivals[exchange.number] = time.monotonic()
        super().receive(exchange)

    def count(self, exchange):
        return super().count(exchange)._replace(output=_output(exchange.response, self._count_tokens))

    async def pace(self, exchange, event):
        if self._waits:
            due = FIRST_TOKEN_SECONDS if event == "message_start" else seconds_for(exchange.tokens)
            await asyncio.sleep(self._arrivals[exchange.number] + due - time.monotonic())
        await super().pace(exchange, event)


class _Limited:
    def __init__(self, model, count_tokens, limit):
        self._model, self._count_tokens, self._limit = model, count_tokens, limit

    async def complete(self, request):
        response = await self._model.complete(request)
        if wait := self._limit.wait(time.monotonic(), _output(response, self._count_tokens)):
            raise ChatError.from_status(429, "Rate limit reached", wait)
        return response


def simulated_vendor(scenario, count_tokens, *, waits, limit=None):
    model = SimulatedModel(scenario, count_tokens)
    model = _Limited(model, count_tokens, limit) if limit else model
    return FakeVendor(model, auditor=model, codecs=[SimulatedCodec(count_tokens, waits=waits)])
