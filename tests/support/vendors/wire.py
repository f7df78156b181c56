"""What the four wire formats have in common."""

import json
import re
from base64 import b64encode
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from hashlib import sha256
from itertools import pairwise
from typing import Any, NamedTuple

from mads_core.agent import (
    ChatRequest,
    ChatResponse,
    ToolCall,
    ToolResult,
    ToolResults,
    ToolSpec,
    UserMessage,
)
from tests.support.vendors.faults import Fault, RateLimit, Raw

NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")
UNPORTABLE = {"$ref", "$defs", "oneOf", "anyOf", "allOf", "nullable"}
TYPES = ("object", "string", "number", "integer", "boolean", "array")


class RejectedError(Exception):
    """A request that the vendor would answer with 400."""


class Tokens(NamedTuple):
    """`input` includes `cache_read` and `cache_write`."""

    input: int
    output: int
    cache_read: int = 0
    cache_write: int = 0


@dataclass
class Exchange:
    """One request and what became of it. `number` counts from 0."""

    number: int
    path: str
    headers: Mapping[str, str]
    body: dict[str, Any] = field(default_factory=dict)
    request: ChatRequest | None = None
    fault: Fault | RateLimit | Raw | None = None
    response: ChatResponse | None = None
    tokens: Tokens | None = None
    status: int | None = None
    rejection: str | None = None

    @property
    def thought(self):
        return f"Thinking about request {self.number}."


class Codec:
    """One wire format. Without `strict` it lets pass what mads would never send, but an agent CLI does."""

    path = ""  # the pattern of the paths it serves
    fields = frozenset()  # what a request may hold

    def __init__(self, *, strict=True):
        self.strict = strict

    def key(self, exchange):
        return exchange.headers.get("authorization", "").removeprefix("Bearer ") or None

    def streamed(self, exchange):
        return bool(exchange.body.get("stream"))

    def decode(self, exchange) -> ChatRequest:
        raise NotImplementedError

    def encode(self, exchange) -> dict:
        """The whole answer, from `exchange.response` and `exchange.tokens`."""
        raise NotImplementedError

    def events(self, answer):
        """The same answer as server-sent events: pairs of a name (or None) and data."""
        raise NotImplementedError

    def error(self, status, message) -> Raw:
        raise NotImplementedError

    def refusal(self, fault, exchange) -> Raw:
        """The vendor's answer to a bad key, an unknown model, no quota or a search that is not offered."""
        raise NotImplementedError

    def too_many_tokens(self, asked, cap) -> str:
        raise NotImplementedError

    def rate_limit(self, seconds) -> Raw:
        headers = {} if seconds is None else {"retry-after": f"{seconds:g}"}
        return replace(self.error(429, "Rate limit reached. Please try again later."), headers=headers)

    def count(self, exchange) -> Tokens:
        """The brain's own figures if it gives any, else a token for every four characters."""
        usage = exchange.response.usage
        if usage.tokens:
            return Tokens(usage.input_tokens, usage.output_tokens, usage.cached_tokens)
        said = [exchange.response.text or "", *map(arguments_text, exchange.response.tool_calls)]
        return Tokens(size(exchange.body), len("".join(said)) // 4 + 1)

    def receive(self, exchange):
        """Called when a request has been accepted, before the brain is asked."""

    async def pace(self, exchange, event):
        """Called before each event goes out, or once with None before a whole answer. Sleep here."""

    def insist(self, condition, message):
        if self.strict:
            require(condition, message)

    def tool(self, name, description, schema) -> ToolSpec:
        if self.strict:
            require(NAME.fullmatch(name), f"invalid tool name {name!r}")
            require(schema.get("type") == "object", f"{name}: the schema must be an object")
            _check_schema(schema, name)
        return ToolSpec(name, description or "", schema)

    def check(self, exchange):
        """The rules that every vendor has for a conversation."""
        unknown = exchange.body.keys() - self.fields
        self.insist(not unknown, f"unknown fields {sorted(unknown)}")
        messages = exchange.request.messages
        require(messages and isinstance(messages[0], UserMessage), "the user must speak first")
        ids = [call.id for each in messages if isinstance(each, ChatResponse) for call in each.tool_calls]
        self.insist(all(ids) and len(set(ids)) == len(ids), "each call needs an id of its own")
        for before, after in pairwise([*messages, None]):
            asked = [call.id for call in before.tool_calls] if isinstance(before, ChatResponse) else []
            answered = [each.call_id for each in after.results] if isinstance(after, ToolResults) else []
            require(sorted(asked) == sorted(answered), f"calls {asked} were answered by {answered}")


class Conversation:
    """Gathers a request's messages, joining neighbours that are one message to a `ChatModel`."""

    def __init__(self):
        self.messages = []
        self._names = {}

    def user(self, text, shared_length=0):
        self.messages.append(UserMessage(text, shared_length))

    def assistant(self, text=None, call=None):
        before = self._take(ChatResponse) or ChatResponse()
        calls = (*before.tool_calls, call) if call else before.tool_calls
        self.messages.append(ChatResponse((before.text or "") + (text or "") or None, calls))

    def call(self, call_id, name, arguments):
        require(NAME.fullmatch(name), f"invalid function name {name!r}")
        require(isinstance(arguments, dict), "a call's arguments must be a JSON object")
        self._names[call_id] = name
        self.assistant(call=ToolCall(call_id, name, arguments))

    def result(self, call_id, content):
        before = self._take(ToolResults) or ToolResults(())
        ok = not re.search(r'"ok":\s*false', content[:100])
        result = ToolResult(call_id, self._names.get(call_id, ""), content, ok)
        self.messages.append(ToolResults((*before.results, result)))

    def _take(self, kind):
        return self.messages.pop() if self.messages and isinstance(self.messages[-1], kind) else None


def require(condition, message):
    if not condition:
        raise RejectedError(message)


def seal(text):
    """The signature of a reasoning part, by which a changed one is known."""
    return b64encode(b"\xfb\xff" + sha256(text.encode()).digest()).decode()


def size(value):
    return len(json.dumps(value, ensure_ascii=False, separators=(",", ":"))) // 4


def text_of(content):
    """Content is text, or a list of parts that may hold text."""
    if isinstance(content, str):
        return content
    return "".join(part.get("text", "") for part in content or ())


def arguments_text(call):
    return call.arguments if isinstance(call.arguments, str) else json.dumps(call.arguments)


def arguments_object(call):
    """None when the brain's arguments are broken."""
    try:
        return json.loads(arguments_text(call))
    except ValueError:
        return None


def pieces(text, length=400):
    return [text[start : start + length] for start in range(0, len(text), length)]


def _check_schema(schema, path):
    require(not UNPORTABLE & schema.keys(), f"{path}: unsupported schema keyword")
    require(schema.get("type") in TYPES, f"{path}: unsupported type {schema.get('type')!r}")
    if schema["type"] == "array":
        _check_schema(schema.get("items", {}), f"{path}[]")
    for name, child in schema.get("properties", {}).items():
        _check_schema(child, f"{path}.{name}")
