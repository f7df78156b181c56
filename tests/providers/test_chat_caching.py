"""What sibling missions share is paid for once."""

import asyncio
from dataclasses import replace
from types import SimpleNamespace
from typing import NamedTuple

import pytest
from openai.types.responses import ResponseInputTextParam
from openai.types.responses.response_create_params import PromptCacheOptions, ResponseCreateParamsStreaming
from pydantic import TypeAdapter

from mads_core.agent import ChatError, ChatResponse, ScriptedChatModel, ToolCall, UserMessage
from mads_providers.chat.prefix_gate import PrefixGate
from mads_providers.failures import ServerRefusalError
from tests.providers.chats import CALLS, DONE, REQUEST, after, model_of
from tests.support.vendors import AnthropicCodec, CompletionsCodec, FakeVendor, Fault, Raw, ResponsesCodec
from tests.support.vendors.cache import MARKS

SYSTEM = "Write good ads. " * 400
BUSINESS = "We roast coffee. " * 400


class Route(NamedTuple):
    provider: str
    model: str
    codec: type

    def model_on(self, vendor):
        return model_of(vendor, self.provider, model=self.model)


each_route = pytest.mark.parametrize(
    "route",
    [
        Route("anthropic", "claude-sonnet-5-6", AnthropicCodec),
        Route("openai", "gpt-6.2-sol", ResponsesCodec),
        Route("openrouter", "anthropic/claude-sonnet-5.6", CompletionsCodec),
    ],
    ids=lambda route: route.provider,
)


def sibling(number, shared=BUSINESS):
    opening = UserMessage(f"{shared}Write batch {number}.", len(shared))
    return replace(REQUEST, system=SYSTEM, messages=[opening])


def together(codec, answers):
    """Ends no answer until this many have begun, so a client that waits for a whole answer hangs."""
    barrier, pace, begun, met = asyncio.Barrier(answers), codec.pace, set(), set()

    async def paced(exchange, event):
        if event == codec.first_event and exchange.number not in begun:
            await asyncio.sleep(0.05)
            begun.add(exchange.number)
            await pace(exchange, event)
        elif exchange.number in begun - met:
            met.add(exchange.number)
            await barrier.wait()

    codec.pace = paced
    return codec


async def start_together(route, requests, faults=()):
    codecs = [together(route.codec(), len(requests) - len(faults))]
    with FakeVendor(ScriptedChatModel([DONE] * len(requests)), faults=faults, codecs=codecs) as vendor:
        model = route.model_on(vendor)
        async with asyncio.timeout(10):
            replies = await asyncio.gather(*map(model.complete, requests), return_exceptions=True)
    return replies, [each.tokens for each in vendor.exchanges if each.tokens]


@each_route
async def test_of_eight_siblings_one_writes_the_prefix_and_seven_read_it(route):
    replies, (first, *others) = await start_together(route, [sibling(n) for n in range(8)])
    assert first.cache_write > (len(SYSTEM) + len(BUSINESS)) // 4
    assert [(each.cache_read, each.cache_write) for each in others] == [(first.cache_write, 0)] * 7
    assert sorted(reply.usage.cached_tokens for reply in replies) == [0] + [first.cache_write] * 7


@each_route
async def test_two_families_share_the_system_prompt_and_each_its_own_opening(route):
    _, tokens = await start_together(route, [sibling(n, f"{n % 2}{BUSINESS}") for n in range(6)])
    assert sum(each.cache_read == 0 for each in tokens) == 1
    assert sum(each.cache_write > 0 for each in tokens) == 2


@pytest.mark.parametrize(
    ("provider", "model", "shared", "waits"),
    [
        ("anthropic", "claude-haiku-4-5", BUSINESS, False),
        ("anthropic", "claude-opus-4-6", BUSINESS, False),
        ("openrouter", "anthropic/claude-opus-4.5", BUSINESS, False),
        ("anthropic", "claude-haiku-4-5", BUSINESS * 2, True),
        ("anthropic", "claude-haiku-5-5", BUSINESS, True),
    ],
    ids=lambda value: str(value)[:28],
)
async def test_siblings_wait_only_for_a_prefix_that_the_model_can_cache(provider, model, shared, waits):
    in_flight = []

    async def think(request):
        await asyncio.sleep(0.5)
        in_flight.append(len(vendor.exchanges))
        return DONE

    with FakeVendor(SimpleNamespace(complete=think)) as vendor:
        await asyncio.gather(*map(model_of(vendor, provider, model=model).complete, [sibling(1, shared)] * 3))
    assert in_flight[0] == (1 if waits else 3)


@each_route
async def test_when_the_first_fails_the_next_takes_its_place(route):
    replies, tokens = await start_together(route, [sibling(n) for n in range(4)], [Fault.SERVER_ERROR])
    assert [isinstance(reply, ChatError) for reply in replies] == [True, False, False, False]
    assert [each.cache_write > 0 for each in tokens] == [True, False, False]


@each_route
@pytest.mark.parametrize("calls", [2, 30])
async def test_a_growing_conversation_is_read_back_from_the_cache(route, calls):
    reply = ChatResponse(tool_calls=[ToolCall("", "add_note", {"text": "a"})] * calls)
    request = replace(REQUEST, system=SYSTEM)
    with FakeVendor(ScriptedChatModel([reply] * 3)) as vendor:
        model = route.model_on(vendor)
        for _ in range(3):
            request = after(request, await model.complete(request))
    first, second, third = (each.tokens for each in vendor.exchanges)
    assert (second.cache_read, third.cache_read) == (first.input, second.input)


@each_route
async def test_a_siblings_own_part_is_cached_only_from_its_third_turn(route):
    with FakeVendor(ScriptedChatModel([CALLS] * 4)) as vendor:
        model, request = route.model_on(vendor), sibling(1)
        for _ in range(4):
            request = after(request, await model.complete(request))
    _, second, third, fourth = (each.tokens for each in vendor.exchanges)
    assert (second.cache_write, fourth.cache_read) == (0, third.input)


async def test_the_shared_length_reaches_the_server_and_the_text_is_whole():
    brain = ScriptedChatModel([DONE])
    with FakeVendor(brain) as vendor:
        await model_of(vendor, "anthropic").complete(sibling(1))
    assert brain.requests[0].messages == sibling(1).messages


async def test_openai_gets_one_cache_key_for_one_system_prompt():
    with FakeVendor(ScriptedChatModel([CALLS] * 4)) as vendor:
        reply = await model_of(vendor, "openai").complete(sibling(1))
        for request in (after(sibling(1), reply), sibling(2), REQUEST):
            await model_of(vendor, "openai").complete(request)
    *same, other = (each.body["prompt_cache_key"] for each in vendor.exchanges)
    assert len(set(same)) == 1
    assert other not in same


async def test_an_openai_model_that_refuses_the_marks_is_asked_without_them_from_then_on():
    def refuse(exchange):
        error = {"message": "prompt_cache_breakpoint is not supported on this model"}
        return (
            Raw(400, {"error": error})
            if marks_in(exchange) or "prompt_cache_options" in exchange.body
            else None
        )

    with FakeVendor(ScriptedChatModel([DONE] * 2), faults=refuse) as vendor:
        model = model_of(vendor, "openai", model="gpt-5.4")
        for number in range(2):
            await model.complete(sibling(number))
    assert [each.status for each in vendor.exchanges] == [400, 200, 200]


@pytest.mark.parametrize(
    ("provider", "model", "marks"),
    [
        ("openai", "gpt-6.2-sol", {"prompt_cache_breakpoint"}),
        ("openrouter", "openai/gpt-6.2-sol", {"prompt_cache_breakpoint"}),
        ("openrouter", "anthropic/claude-sonnet-5.6", {"cache_control"}),
        ("openrouter", "deepseek/deepseek-chat", set()),
        ("groq", "openai/gpt-oss-120b", set()),
    ],
)
async def test_each_model_gets_its_own_makers_marks_or_none(provider, model, marks):
    with FakeVendor(ScriptedChatModel([DONE])) as vendor:
        await model_of(vendor, provider, model=model).complete(sibling(1))
    assert marks_in(vendor.exchanges[0]) == marks


def marks_in(exchange):
    return {mark for mark in MARKS if mark in str(exchange.body)}


async def test_openais_sdk_knows_every_field_that_is_sent():
    with FakeVendor(ScriptedChatModel([DONE])) as vendor:
        await model_of(vendor, "openai", reasoning_effort="low").complete(sibling(1))
    body = vendor.exchanges[0].body
    assert body.keys() <= ResponseCreateParamsStreaming.__annotations__.keys()
    assert TypeAdapter(PromptCacheOptions).validate_python(body["prompt_cache_options"]) == {
        "mode": "explicit"
    }
    for part in (part for item in body["input"] for part in item["content"]):
        assert TypeAdapter(ResponseInputTextParam).validate_python(part) == part


async def passes(gate, prefix="prefix"):
    async with gate.passage([prefix]):
        return True


async def test_nobody_waits_long_behind_a_stalled_request():
    gate = PrefixGate(longest_hold=0.01)
    async with gate.passage(["prefix"]), asyncio.timeout(5):
        assert await passes(gate)


@pytest.mark.parametrize(("status", "sent"), [(429, 1), (500, 3)])
async def test_a_wait_that_the_first_is_told_holds_back_those_behind_it(status, sent):
    async def refused():
        async with gate.passage(["prefix"]):
            await asyncio.sleep(0)
            refusals.append(ServerRefusalError(status, "", {"retry-after": "3"}))
            raise refusals[-1]

    gate, refusals = PrefixGate(), []
    failures = await asyncio.gather(refused(), refused(), refused(), return_exceptions=True)
    assert ([each.status for each in failures], len(refusals)) == ([status] * 3, sent)


async def test_a_cancelled_request_releases_those_behind_it():
    async def stall():
        async with gate.passage(["prefix"]):
            await asyncio.Event().wait()

    gate = PrefixGate()
    first, second = asyncio.create_task(stall()), asyncio.create_task(passes(gate))
    assert await asyncio.create_task(passes(gate, "another"))
    assert not second.done()
    first.cancel()
    assert await asyncio.wait_for(second, 5)
