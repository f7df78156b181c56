"""The server: it checks the key, applies the faults, and passes between the codecs and the brain."""

import asyncio
import json
import re
import socket
import threading
from concurrent.futures import Future
from dataclasses import replace

from aiohttp import web

from mads_core.agent import ChatError, ChatResponse
from mads_providers import ProviderSelection
from mads_providers.registry import APIS
from tests.support.scripts import doubting, is_a_reading
from tests.support.vendors.anthropic import AnthropicCodec
from tests.support.vendors.completions import CompletionsCodec
from tests.support.vendors.faults import Fault, RateLimit, Raw
from tests.support.vendors.gemini import GeminiCodec
from tests.support.vendors.responses import ResponsesCodec
from tests.support.vendors.wire import Exchange, RejectedError, arguments_text, require

KEY = "made-up-key-7f3a9c1e5b"
# One provider for each wire format, with a model that has a price.
MODELS = {
    "anthropic": "claude-sonnet-5-6",
    "openai": "gpt-6.2-sol",
    "gemini": "gemini-3.8-flash",
    "deepseek": "deepseek-chat",
}


class FakeVendor:
    """Serves every wire format from a thread of its own, with `brain`, any `ChatModel`, as the model.

    `faults` gives each request's fault, or None: as a list in order of arrival, or as a function of the
    `Exchange`. With `key=None` any key, or none, will do. `exchanges` records the requests.
    `auditor` answers the auditor's missions, by default with no doubt.
    """

    def __init__(self, brain, *, faults=(), key=KEY, codecs=None, output_cap=None, auditor=None):
        self.brain = brain
        self.auditor = auditor or doubting()
        self.key = key
        self.codecs = codecs or [AnthropicCodec(), ResponsesCodec(), GeminiCodec(), CompletionsCodec()]
        self.output_cap = output_cap
        self.exchanges = []
        script = None if callable(faults) else iter(faults)
        self.fault_for = faults if script is None else lambda _: next(script, None)
        self._crashes = []

    def __enter__(self):
        listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        self._stop = Future()
        self._thread = threading.Thread(target=asyncio.run, args=[self._serve(listener)], daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *exception):
        self._stop.set_result(None)
        self._thread.join()
        if self._crashes:
            raise self._crashes[0]

    def base_url(self, provider):
        return self.url if APIS[provider].wire in {"anthropic", "gemini"} else f"{self.url}/v1"

    def selection(self, provider, **changes):
        model = MODELS.get(provider, "some-model")
        return replace(
            ProviderSelection(provider, model, None, self.base_url(provider), self.key, "none"), **changes
        )

    @property
    def rejections(self):
        """Why requests were refused for their form. A sound client leaves this empty."""
        return [each.rejection for each in self.exchanges if each.rejection]

    async def _serve(self, listener):
        server = web.Server(self._handle, handler_cancellation=True, access_log=None)
        runner = web.ServerRunner(server, shutdown_timeout=0.01)
        await runner.setup()
        await web.SockSite(runner, listener).start()
        await asyncio.wrap_future(self._stop)
        await runner.cleanup()

    async def _handle(self, http):
        content = await http.content.read()
        codec = next((each for each in self.codecs if re.match(each.path, http.path)), None)
        if codec is None or http.method != "POST":
            # 426 makes a client that tried a WebSocket fall back to POST.
            return web.Response(status=426 if codec else 404, text="Not found")
        headers = {name.lower(): value for name, value in http.headers.items()}
        self.exchanges.append(exchange := Exchange(len(self.exchanges), http.path, headers))
        try:
            refusal = self._admit(codec, exchange, content) or await self._think(codec, exchange)
            exchange.status = refusal.status if refusal else 200
            return _respond(refusal) if refusal else await _answer(codec, exchange, http)
        except ConnectionError:
            return web.Response()
        except Exception as crash:
            # A fault of the test's own must fail the test, not pass for a vendor's.
            self._crashes.append(crash)
            return _respond(codec.error(400, repr(crash)))

    def _admit(self, codec, exchange, content):
        if self.key is not None and codec.key(exchange) != self.key:
            return codec.refusal(Fault.BAD_KEY, exchange)
        try:
            exchange.body = json.loads(content)
            # This raises for NaN and lone surrogates, as the vendors' parsers do.
            json.dumps(exchange.body, ensure_ascii=False, allow_nan=False).encode()
            exchange.request = codec.decode(exchange)
            codec.check(exchange)
            asked, cap = exchange.request.max_output_tokens, self.output_cap
            require(cap is None or asked <= cap, cap and codec.too_many_tokens(asked, cap))
        except (RejectedError, ValueError, LookupError, TypeError) as error:
            exchange.rejection = str(error) if isinstance(error, RejectedError) else repr(error)
            return codec.error(400, exchange.rejection)
        exchange.fault = self.fault_for(exchange)
        return _refusal(codec, exchange)

    async def _think(self, codec, exchange):
        if exchange.fault is Fault.STALL:
            await asyncio.Event().wait()
        codec.receive(exchange)
        try:
            response = await self._reply(exchange)
        except ChatError as failure:
            if failure.rate_limited:
                return codec.rate_limit(failure.retry_after)
            return codec.error(500 if failure.transient else 400, str(failure))
        calls = [
            replace(call, id=f"call_{exchange.number}_{n}") for n, call in enumerate(response.tool_calls)
        ]
        exchange.response = replace(response, tool_calls=calls)
        exchange.tokens = codec.count(exchange)
        return None

    async def _reply(self, exchange):
        if exchange.fault in (Fault.DROP, Fault.PAUSE, Fault.DECLINE, Fault.CUT_OFF_THINKING):
            return ChatResponse(cut_off=exchange.fault is Fault.CUT_OFF_THINKING)
        model = self.auditor if is_a_reading(exchange.request) else self.brain
        response = await model.complete(exchange.request)
        return _cut_off(response) if exchange.fault is Fault.CUT_OFF else response


def _refusal(codec, exchange):
    match exchange.fault:
        case Raw() as raw:
            return raw
        case RateLimit(seconds):
            return codec.rate_limit(seconds)
        case Fault.SERVER_ERROR:
            return codec.error(500, "Internal server error")
        case Fault.GARBAGE:
            return Raw(200, "<html><body>Sign in to the network</body></html>", {"content-type": "text/html"})
        case Fault.EMPTY:
            return Raw(200, {})
        case Fault.BAD_KEY | Fault.UNKNOWN_MODEL | Fault.NO_QUOTA:
            return codec.refusal(exchange.fault, exchange)
        case Fault.REFUSE_WEB_SEARCH if exchange.request.web_search:
            return codec.refusal(exchange.fault, exchange)
    return None


def _cut_off(response):
    """The reply as far as the middle of its longest call."""
    calls = list(response.tool_calls)
    if calls:
        longest = max(calls, key=lambda call: len(arguments_text(call)))
        text = arguments_text(longest)
        calls[calls.index(longest) :] = [replace(longest, arguments=text[: len(text) // 2])]
    return replace(response, tool_calls=calls, cut_off=True)


def _respond(raw):
    if isinstance(raw.body, str):
        return web.Response(status=raw.status, body=raw.body.encode(), headers=raw.headers)
    return web.json_response(raw.body, status=raw.status, headers=raw.headers)


async def _answer(codec, exchange, http):
    answer = codec.encode(exchange)
    if codec.streamed(exchange):
        response = web.StreamResponse(headers={"content-type": "text/event-stream"})
        chunks = [(name, _event(name, data)) for name, data in codec.events(answer)]
    else:
        response = web.StreamResponse(headers={"content-type": "application/json"})
        chunks = [(None, json.dumps(answer))]
    if exchange.fault is Fault.DROP_MIDWAY:
        whole = "".join(text for _, text in chunks)
        chunks = [(chunks[0][0], whole[: len(whole) // 2])]
    for name, text in () if exchange.fault is Fault.DROP else chunks:
        await codec.pace(exchange, name)
        await response.prepare(http)
        await response.write(text.encode())
    if exchange.fault in (Fault.DROP, Fault.DROP_MIDWAY) and http.transport:
        http.transport.close()
    return response


def _event(name, data):
    line = f"data: {data if isinstance(data, str) else json.dumps(data)}\n\n"
    return f"event: {name}\n{line}" if name else line
