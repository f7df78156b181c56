"""The agent loop: ask the model, run its calls, repeat."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from functools import partial
from itertools import groupby

from mads_core import defaults
from mads_core.agent.chat import (
    NO_REPLY,
    ChatModel,
    ChatRequest,
    ChatResponse,
    Message,
    ToolCall,
    ToolResult,
    ToolResults,
    UserMessage,
)
from mads_core.agent.driver import Attempt, Demand, Mission, ToolHost
from mads_core.agent.meter import Meter
from mads_core.agent.retry import Retrier
from mads_core.agent.sizes import most_input_tokens
from mads_core.errors import ChatError, MissionError, WebSearchRefusedError

MAX_NUDGES = 2
SHORTEST_STALL = 30.0
NUDGE = "Only tool calls count. Do the remaining work with the tools, then call `finish`."
CUT_OFF = (
    "Your reply hit the output limit and was cut off. The calls that were answered `ok` are saved. "
    "Send the rest, fewer at a time."
)
ALWAYS_CUT_OFF = "hit the output limit; lower --reasoning-effort or raise --max-output-tokens"
NO_WEB_SEARCH = "Web search turned out to be unavailable. Go on without it; no outside sources are required."


class LoopDriver:
    """Carries out missions with a `ChatModel`.

    A transient failure is tried again after each of `retry_waits`. A request counts as stalled after
    `stall_timeout` seconds of silence: by default a third of the mission's time, so that more time suits a
    slow model. `max_output_tokens` is the room for a reply at first, where the run sets no limit.
    """

    def __init__(
        self,
        model: ChatModel,
        *,
        max_output_tokens: int = defaults.FIRST_OUTPUT_TOKENS,
        retry_waits: Sequence[float] = (1, 2),
        stall_timeout: float | None = None,
    ) -> None:
        self.model = model
        self._max_output_tokens = max_output_tokens
        self._retrier = Retrier(retry_waits)
        self._stall_timeout = stall_timeout

    @property
    def web_search(self) -> bool:
        return bool(getattr(self.model, "web_search", False))

    async def run(self, mission: Mission, tools: ToolHost, attempt: Attempt) -> None:
        conversation = _Conversation(mission.system, mission.opening, attempt)
        specs = tools.specs()
        nudges = 0
        for _ in range(attempt.max_turns):
            request = ChatRequest(
                mission.system,
                tuple(conversation.messages),
                specs,
                attempt.max_output_tokens or self._max_output_tokens,
                attempt.web_search,
            )
            try:
                response = await self._retrier.ask(
                    partial(self._ask, request, attempt), attempt.restart_clock
                )
            except ChatError as failure:
                if not (request.web_search and isinstance(failure, WebSearchRefusedError)):
                    raise MissionError(str(failure), ends_run=failure.ends_run) from failure
                attempt.lose_web_search(str(failure))
                conversation.tell(NO_WEB_SEARCH)
                continue
            conversation.hear(response)
            # The reply is paid for, so its calls run even if it spent the last of the budget.
            if response.tool_calls:
                conversation.answer(await _run_calls(response.tool_calls, tools))
            if tools.finished():
                return
            if not response.tool_calls and (nudges := nudges + 1) > MAX_NUDGES:
                cause = ALWAYS_CUT_OFF if response.cut_off else "kept answering without a tool call"
                raise MissionError(f"no progress: the model {cause}")
            if response.cut_off or not response.tool_calls:
                conversation.tell(CUT_OFF if response.cut_off else NUDGE)
            elif mission.reopening and (opening := mission.reopening()):
                conversation = _Conversation(mission.system, opening, attempt)
        raise MissionError.out_of_turns(attempt.max_turns)

    async def _ask(self, request: ChatRequest, attempt: Attempt) -> ChatResponse:
        if getattr(self.model, "is_rule_based", False):
            attempt.check_budget()
            response = await self.model.complete(request)
            attempt.spend(response.usage)
            return response
        price = getattr(self.model, "price", None)
        demand = Demand(most_input_tokens(request), request.max_output_tokens, price)
        async with attempt.reserve(demand) as room:
            # The request that this one waited for may have met a rate limit.
            await self._retrier.throttle.pause()
            meter = Meter(replace(demand, output_tokens=room))
            try:
                response = await self._complete(replace(request, max_output_tokens=room), attempt, meter)
            except (ChatError, asyncio.CancelledError) as failure:
                if usage := meter.of_failure(failure):
                    attempt.spend(usage)
                if isinstance(failure, ChatError):
                    attempt.note_failure(failure)
                raise
            attempt.spend(meter.of_reply(response) + response.extra_usage)
        if response.cut_off and not attempt.max_output_tokens:
            # Thinking counts as output, so the same room would fail again, and in the other missions too.
            doubled = min(2 * room, defaults.MOST_OUTPUT_TOKENS)
            self._max_output_tokens = max(self._max_output_tokens, doubled)
        return response

    async def _complete(self, request: ChatRequest, attempt: Attempt, meter: Meter) -> ChatResponse:
        patience = self._stall_timeout or max(attempt.timeout / 3, SHORTEST_STALL)
        now, silence = asyncio.get_running_loop().time, asyncio.timeout(patience)

        def wait_on(size: int) -> None:
            meter.receive(size)
            # A piece may still come in while the request is being given up.
            with suppress(RuntimeError):
                silence.reschedule(now() + patience)

        try:
            async with silence:
                return await self.model.complete(replace(request, on_progress=wait_on))
        except TimeoutError:
            meter.receive(0)  # it was not refused, so the input was read
            raise ChatError(f"the model sent nothing for {patience:g} s", transient=True) from None


class _Conversation:
    """The messages that the model is sent, reported as they are added."""

    def __init__(self, system: str, opening: UserMessage, attempt: Attempt) -> None:
        self.messages: list[Message] = [opening]
        self._attempt = attempt
        attempt.transcribe({"role": "system", "text": system})
        attempt.transcribe({"role": "user", "text": opening.text})

    def tell(self, text: str) -> None:
        self.messages.append(UserMessage(text))
        self._attempt.transcribe({"role": "user", "text": text})

    def hear(self, response: ChatResponse) -> None:
        if response.text and response.text.strip():
            self._attempt.say(response.text)
        elif not response.tool_calls and response.opaque is None:
            response = replace(response, text=NO_REPLY)
        self.messages.append(response)
        calls = [
            {"id": call.id, "name": call.name, "arguments": call.arguments} for call in response.tool_calls
        ]
        self._attempt.transcribe(
            {"role": "assistant", "text": response.text, "tool_calls": calls, "usage": asdict(response.usage)}
        )

    def answer(self, results: list[ToolResult]) -> None:
        self.messages.append(ToolResults(results))
        entries = [{"id": each.call_id, "name": each.name, "content": each.content} for each in results]
        self._attempt.transcribe({"role": "tool", "results": entries})


async def _run_calls(calls: Sequence[ToolCall], tools: ToolHost) -> list[ToolResult]:
    async def run(call: ToolCall) -> ToolResult:
        output = await tools.call(call.name, call.arguments)
        return ToolResult(call.id, call.name, output.to_text(), output.ok)

    concurrent = {spec.name for spec in tools.specs() if spec.concurrent}
    results: list[ToolResult] = []
    for together, neighbours in groupby(calls, key=lambda call: call.name in concurrent):
        if together:
            results += await asyncio.gather(*map(run, neighbours))
        else:
            results += [await run(call) for call in neighbours]
    return results
