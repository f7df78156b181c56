"""Chat Completions: OpenRouter, Groq, DeepSeek, xAI, Ollama, and any server that speaks it."""

import math
from dataclasses import replace
from urllib.parse import urlsplit

from openai import BadRequestError

from mads_core.agent import ChatRequest, ChatResponse, Message, ToolCall, ToolResults, Usage, UserMessage
from mads_core.agent.chat import NO_REPLY
from mads_core.agent.driver import compact_json
from mads_providers.chat.openai_client import openai_client, read_answer
from mads_providers.chat.replies import Json, count, declined, echoed_function, well_formed
from mads_providers.endpoint import Endpoint
from mads_providers.failures import ServerRefusalError
from mads_providers.prices import priced

# Each server has its own name for the model's reasoning, and wants it back under that name.
REASONING_FIELDS = ("reasoning_content", "reasoning_details", "reasoning")
NEWER_LIMIT = "max_completion_tokens"


class CompletionsAdapter:
    web_search = False

    def __init__(self, endpoint: Endpoint, model: str) -> None:
        # Ollama prints its address without the path of this API.
        if endpoint.provider == "ollama" and not urlsplit(endpoint.address).path:
            endpoint = replace(endpoint, base_url=f"{endpoint.base_url.rstrip('/')}/v1")
        self._provider = endpoint.provider
        self._model = model
        self._client = openai_client(endpoint)
        self._limit_name = NEWER_LIMIT if endpoint.provider in {"groq", "xai"} else "max_tokens"

    async def ask(self, request: ChatRequest) -> ChatResponse:
        answer = await self._post(request)
        choice = answer["choices"][0]
        reason = choice.get("finish_reason")
        if choice.get("error") or reason in {"error", "insufficient_system_resource"}:
            raise ServerRefusalError.within_answer(choice.get("error") or reason)
        usage = self._usage(answer.get("usage") or {})
        if reason == "content_filter":
            raise declined("content filter", usage)
        message = choice["message"]
        text = _text(message.get("content") or message.get("refusal") or "")
        calls, echoes = _calls(message.get("tool_calls") or [], request)
        echo = {
            "role": "assistant",
            "content": text if calls or text.strip() else NO_REPLY,
            **{name: message[name] for name in REASONING_FIELDS if message.get(name) is not None},
            **({"tool_calls": echoes} if calls else {}),
        }
        return ChatResponse(text or None, calls, usage, reason == "length", echo)

    async def aclose(self) -> None:
        await self._client.close()

    async def _post(self, request: ChatRequest) -> Json:
        limit_name = self._limit_name
        body = well_formed({**_body(request), limit_name: request.max_output_tokens})
        try:
            raw = await self._client.chat.completions.with_raw_response.create(model=self._model, **body)
        except BadRequestError as error:
            if limit_name == NEWER_LIMIT or f"use '{NEWER_LIMIT}'" not in error.message.lower():
                raise
            self._limit_name = NEWER_LIMIT
            return await self._post(request)
        return read_answer(raw.http_response.json())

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


def _body(request: ChatRequest) -> Json:
    messages = [{"role": "system", "content": request.system}]
    messages += [each for message in request.messages for each in _messages(message)]
    functions = [
        {"name": tool.name, "description": tool.description, "parameters": tool.input_schema}
        for tool in request.tools
    ]
    tools = [{"type": "function", "function": function} for function in functions]
    return {"messages": messages, "tools": tools} if tools else {"messages": messages}


def _messages(message: Message) -> list[Json]:
    match message:
        case UserMessage(text):
            return [{"role": "user", "content": text}]
        case ToolResults(results):
            return [
                {"role": "tool", "tool_call_id": each.call_id, "content": each.content} for each in results
            ]
        case ChatResponse():
            return [message.opaque or {"role": "assistant", "content": message.text or NO_REPLY}]


def _text(content: str | list[Json]) -> str:
    return content if isinstance(content, str) else "".join(part.get("text", "") for part in content)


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
