"""Ollama, as version 0.24 behaves: a prompt that outgrows the context is cut, and the answer is a 200."""

from aiohttp import web

from tests.support.vendors.completions import CompletionsCodec
from tests.support.vendors.server import FakeVendor

THOUGHT_TOKENS = 150


class OllamaCodec(CompletionsCodec):
    def __init__(self, context):
        super().__init__()
        self.context = context
        self.cut = []

    def count(self, exchange):
        tokens = super().count(exchange)
        tokens = tokens._replace(output=tokens.output + THOUGHT_TOKENS)
        if tokens.input + tokens.output > self.context:
            self.cut.append(exchange)
        return tokens._replace(input=min(tokens.input, self.context))

    def encode(self, exchange):
        return {**super().encode(exchange), "system_fingerprint": "fp_ollama"}


class FakeOllama(FakeVendor):
    """`behind_proxy` hides Ollama's own API."""

    def __init__(self, brain, context=4096, *, behind_proxy=False):
        self.codec = OllamaCodec(context)
        super().__init__(brain, key=None, codecs=[self.codec])
        self._behind_proxy = behind_proxy
        self._loaded = []
        self.own_api_calls = 0

    async def _handle(self, http):
        self.own_api_calls += http.path.startswith("/api/")
        if self._behind_proxy or not http.path.startswith("/api/"):
            return await super()._handle(http)
        if http.path == "/api/chat":
            name = (await http.json())["model"]
            self._loaded = [{"name": f"{name}:latest", "context_length": self.codec.context}]
            return web.json_response({"done_reason": "load"})
        return web.json_response({"models": [{"name": "other:7b", "context_length": 2048}, *self._loaded]})
