"""OpenAI's Responses API. Nothing is stored there: reasoning travels, encrypted, with the conversation."""

from hashlib import sha256

from mads_core.agent import ChatRequest, ChatResponse, Message, ToolCall, ToolResults, Usage, UserMessage
from mads_core.agent.chat import NO_REPLY
from mads_core.agent.driver import compact_json
from mads_providers.chat.openai_client import openai_client, read_answer
from mads_providers.chat.replies import Json, count, declined, echoed_function, well_formed
from mads_providers.endpoint import Endpoint
from mads_providers.prices import priced


class ResponsesAdapter:
    web_search = True

    def __init__(self, endpoint: Endpoint, model: str) -> None:
        self._provider = endpoint.provider
        self._model = model
        self._client = openai_client(endpoint)

    async def ask(self, request: ChatRequest) -> ChatResponse:
        raw = await self._client.responses.with_raw_response.create(
            model=self._model, store=False, **well_formed(_body(request))
        )
        answer = read_answer(raw.http_response.json())
        reason = (answer.get("incomplete_details") or {}).get("reason")
        if reason == "content_filter":
            raise declined("content filter", self._usage(answer))
        items = answer["output"]
        # Reasoning is refused without the item that it led to.
        while items and items[-1]["type"] == "reasoning":
            items.pop()
        calls = []
        for item in items:
            if item["type"] == "function_call":
                calls.append(ToolCall(item["call_id"], item["name"], item["arguments"]))
                item.update(echoed_function(item["name"], item["arguments"]))
        parts = [part for item in items if item["type"] == "message" for part in item["content"]]
        text = "\n".join(part.get("text") or part.get("refusal") or "" for part in parts)
        cut_off = answer.get("status") == "incomplete"
        return ChatResponse(text or None, calls, self._usage(answer), cut_off, items or None)

    async def aclose(self) -> None:
        await self._client.close()

    def _usage(self, answer: Json) -> Usage:
        counts = answer.get("usage") or {}
        return priced(
            self._provider,
            self._model,
            input_tokens=count(counts, "input_tokens"),
            output_tokens=count(counts, "output_tokens"),
            cache_reads=count(counts.get("input_tokens_details"), "cached_tokens"),
            cache_writes=count(counts.get("input_tokens_details"), "cache_write_tokens"),
            searches=sum(item["type"] == "web_search_call" for item in answer.get("output") or ()),
        )


def _body(request: ChatRequest) -> Json:
    tools: list[Json] = [
        {
            "type": "function",
            "name": tool.name,
            "description": tool.description,
            "parameters": tool.input_schema,
            # A strict schema would make every optional argument required.
            "strict": False,
        }
        for tool in request.tools
    ]
    if request.web_search:
        tools.append({"type": "web_search"})
    # Requests with one key go to one cache, so it is the same wherever the prompt begins the same.
    prefix = sha256(compact_json([tools, request.system]).encode("utf-8")).hexdigest()
    return {
        "instructions": request.system,
        "input": [item for message in request.messages for item in _items(message)],
        "tools": tools,
        "max_output_tokens": request.max_output_tokens,
        "prompt_cache_key": f"mads-{prefix[:24]}",
    }


def _items(message: Message) -> list[Json]:
    match message:
        case UserMessage(text):
            return [{"role": "user", "content": text}]
        case ToolResults(results):
            return [
                {"type": "function_call_output", "call_id": each.call_id, "output": each.content}
                for each in results
            ]
        case ChatResponse():
            return message.opaque or [{"role": "assistant", "content": message.text or NO_REPLY}]
