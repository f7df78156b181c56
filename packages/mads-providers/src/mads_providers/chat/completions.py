"""Chat Completions: OpenRouter, Groq, DeepSeek, xAI, Ollama, and any server that speaks it."""

import math
from collections.abc import Collection
from dataclasses import replace
from functools import partial
from urllib.parse import urlsplit

from mads_core.agent import ChatRequest, ChatResponse, Message, ToolCall, ToolResults, Usage, UserMessage
from mads_core.agent.chat import NO_REPLY
from mads_core.agent.driver import compact_json
from mads_providers.chat import ollama
from mads_providers.chat.caching import (
    cache_key,
    mark_for,
    marked_messages,
    prefixes_worth_waiting_for,
    text_parts,
)
from mads_providers.chat.chunks import Completion, read_completion, text_of
from mads_providers.chat.openai_client import Server
from mads_providers.chat.prefix_gate import PrefixGate
from mads_providers.chat.replies import Json, count, declined, echoed_function
from mads_providers.endpoint import Endpoint
from mads_providers.prices import priced

# Each server has its own name for the model's reasoning, and wants it back under that name.
REASONING_FIELDS = ("reasoning_content", "reasoning_details", "reasoning")


class CompletionsAdapter:
    web_search = False

    def __init__(self, endpoint: Endpoint, model: str, effort: str | None) -> None:
        # Ollama prints its address without the path of this API.
        if endpoint.provider == "ollama" and not urlsplit(endpoint.address).path:
            endpoint = replace(endpoint, base_url=f"{endpoint.base_url.rstrip('/')}/v1")
        self._provider = endpoint.provider
        self._model = model
        self._effort = effort
        self._server = Server(endpoint, "/chat/completions")
        self._gate = PrefixGate()
        self._mark = mark_for(endpoint.provider, model)
        self._is_ollama = endpoint.provider == "ollama"
        self._context = ollama.OllamaContext(endpoint, model, self._usage_of)

    async def ask(self, request: ChatRequest) -> ChatResponse:
        answer = await self._post(await self._context.fitted(request) if self._is_ollama else request)
        usage = self._usage(answer.usage)
        if answer.fingerprint == ollama.FINGERPRINT and not self._is_ollama:
            # It is reached as another provider, and drops a brief all the same.
            self._is_ollama = True
            await self._context.fitted(request)
        probed = await self._context.require_all_read(request, usage) if self._is_ollama else Usage()
        if answer.finish_reason == "content_filter":
            raise declined("content filter", usage + probed)
        message = answer.message
        text = text_of(message.get("content") or message.get("refusal") or "")
        calls, echoes = _calls(message.get("tool_calls") or [], request)
        echo = {
            "role": "assistant",
            "content": text if calls or text.strip() else NO_REPLY,
            **{name: message[name] for name in REASONING_FIELDS if message.get(name) is not None},
            **({"tool_calls": echoes} if calls else {}),
        }
        return ChatResponse(text or None, calls, usage, answer.finish_reason == "length", echo, probed)

    async def aclose(self) -> None:
        await self._server.aclose()

    async def _usage_of(self, request: ChatRequest) -> Usage:
        return self._usage((await self._post(request)).usage)

    async def _post(self, request: ChatRequest) -> Completion:
        prefixes = prefixes_worth_waiting_for(request, self._model) if self._mark else []
        async with (
            self._gate.passage(prefixes) as begun,
            self._server.answering(partial(self._body, request)) as chunks,
        ):
            return await read_completion(chunks, begun)

    def _body(self, request: ChatRequest, refused: Collection[str]) -> Json:
        mark = {} if "cache marks" in refused else self._mark
        marked = marked_messages(request.messages)
        messages = [{"role": "system", "content": _content(request.system, mark, marks_end=True)}]
        for place, message in enumerate(request.messages):
            messages += _messages(message, mark, marks_end=place in marked)
        functions = [
            {"name": tool.name, "description": tool.description, "parameters": tool.input_schema}
            for tool in request.tools
        ]
        has_newer_limit = self._provider in {"groq", "xai"} or "max_tokens" in refused
        # Without its options a stream carries no usage, which a whole answer does.
        streams = {"stream", "stream_options"}.isdisjoint(refused)
        body = {
            "model": self._model,
            "messages": messages,
            "tools": [{"type": "function", "function": function} for function in functions],
            "max_completion_tokens" if has_newer_limit else "max_tokens": request.max_output_tokens,
            "reasoning_effort": self._effort,
            "stream": streams,
            "stream_options": streams and {"include_usage": True},
            # OpenRouter sends a session to one host, and each host has a cache of its own.
            "session_id": self._mark and cache_key(request),
        }
        return {name: value for name, value in body.items() if value}

    def _usage(self, counts: Json) -> Usage:
        details, prompt = counts.get("prompt_tokens_details"), count(counts, "prompt_tokens")
        usage = priced(
            self._provider,
            self._model,
            input_tokens=prompt,
            # xAI counts reasoning in the total alone.
            output_tokens=max(count(counts, "completion_tokens"), count(counts, "total_tokens") - prompt),
            cache_reads=count(details, "cached_tokens") or count(counts, "prompt_cache_hit_tokens"),
            cache_writes=count(details, "cache_write_tokens"),
        )
        # OpenRouter's price depends on where it sent the request, so its own figure is the better one.
        cost = counts.get("cost")
        if self._provider == "openrouter" and isinstance(cost, int | float) and 0 < cost < math.inf:
            return replace(usage, cost_usd=cost)
        return usage


def _messages(message: Message, mark: Json, *, marks_end: bool) -> list[Json]:
    match message:
        case UserMessage(text, length):
            return [{"role": "user", "content": _content(text, mark, length, marks_end=marks_end)}]
        case ToolResults(results):
            answers: list[Json] = [
                {"role": "tool", "tool_call_id": each.call_id, "content": each.content} for each in results
            ]
            if marks_end:
                answers[-1]["content"] = _content(results[-1].content, mark, marks_end=True)
            return answers
        case ChatResponse():
            return [message.opaque or {"role": "assistant", "content": message.text or NO_REPLY}]


def _content(text: str, mark: Json, shared_length: int = 0, *, marks_end: bool) -> str | list[Json]:
    """Plain text where there is no mark to carry, since not every server takes parts."""
    return text_parts(text, "text", mark, shared_length, marks_end=marks_end) if mark else text


def _calls(sent: list[Json], request: ChatRequest) -> tuple[list[ToolCall], list[Json]]:
    """The calls to run, and the same to send back. Local servers leave out ids, or repeat them."""
    earlier = (message for message in request.messages if isinstance(message, ChatResponse))
    taken = {call.id for message in earlier for call in message.tool_calls}
    calls, echoes = [], []
    for call in sent:
        call_id = str(call.get("id") or "")
        if not call_id or call_id in taken:
            call_id = f"mads{len(taken):05}"
        taken.add(call_id)
        name, arguments = call["function"].get("name") or "", call["function"].get("arguments") or "{}"
        if not isinstance(arguments, str):
            arguments = compact_json(arguments)
        calls.append(ToolCall(call_id, name, arguments))
        # Gemini's thought signatures come this way through a compatible endpoint.
        extra = {"extra_content": call["extra_content"]} if "extra_content" in call else {}
        echoes.append(
            {"id": call_id, "type": "function", "function": echoed_function(name, arguments), **extra}
        )
    return calls, echoes
