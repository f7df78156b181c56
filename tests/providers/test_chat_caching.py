"""What sibling missions share is paid for once."""

import asyncio
from dataclasses import replace

import pytest

from mads_core.agent import ChatError, ChatResponse, ScriptedChatModel, ToolCall, UserMessage
from mads_providers.chat.prefix_gate import PrefixGate
from tests.providers.chats import CALLS, DONE, REQUEST, after, model_of
from tests.support.vendors import AnthropicCodec, FakeVendor, Fault

SYSTEM = "Write good ads. " * 400
BUSINESS = "We roast coffee. " * 400


def sibling(number, shared=BUSINESS):
    opening = UserMessage(f"{shared}Write batch {number}.", len(shared))
    return replace(REQUEST, system=SYSTEM, messages=[opening])


class Together(AnthropicCodec):
    """Ends no answer until this many have begun, so a client that waits for a whole answer hangs."""

    def __init__(self, answers):
        super().__init__()
        self._barrier = asyncio.Barrier(answers)

    async def pace(self, exchange, event):
        if event == "message_start":
            await asyncio.sleep(0.05)
        await super().pace(exchange, event)
        if event == "message_delta":
            await self._barrier.wait()


async def start_together(requests, faults=()):
    codecs = [Together(len(requests) - len(faults))]
    with FakeVendor(ScriptedChatModel([DONE] * len(requests)), faults=faults, codecs=codecs) as vendor:
        model = model_of(vendor, "anthropic")
        async with asyncio.timeout(10):
            replies = await asyncio.gather(*map(model.complete, requests), return_exceptions=True)
    return replies, [each.tokens for each in vendor.exchanges if each.tokens]


async def test_of_eight_siblings_one_writes_the_prefix_and_seven_read_it():
    replies, (first, *others) = await start_together([sibling(n) for n in range(8)])
    assert first.cache_write > (len(SYSTEM) + len(BUSINESS)) // 4
    assert [(each.cache_read, each.cache_write) for each in others] == [(first.cache_write, 0)] * 7
    assert sorted(reply.usage.cached_tokens for reply in replies) == [0] + [first.cache_write] * 7


async def test_two_families_share_the_system_prompt_and_each_its_own_opening():
    _, tokens = await start_together([sibling(n, f"{n % 2}{BUSINESS}") for n in range(6)])
    assert sum(each.cache_read == 0 for each in tokens) == 1
    assert sum(each.cache_write > 0 for each in tokens) == 2


async def test_when_the_first_fails_the_next_takes_its_place():
    replies, tokens = await start_together([sibling(n) for n in range(4)], [Fault.SERVER_ERROR])
    assert [isinstance(reply, ChatError) for reply in replies] == [True, False, False, False]
    assert [each.cache_write > 0 for each in tokens] == [True, False, False]


@pytest.mark.parametrize("calls", [2, 30])
async def test_a_growing_conversation_is_read_back_from_the_cache(calls):
    reply = ChatResponse(tool_calls=[ToolCall("", "add_note", {"text": "a"})] * calls)
    request = replace(REQUEST, system=SYSTEM)
    with FakeVendor(ScriptedChatModel([reply] * 3)) as vendor:
        model = model_of(vendor, "anthropic")
        for _ in range(3):
            request = after(request, await model.complete(request))
    first, second, third = (each.tokens for each in vendor.exchanges)
    assert (second.cache_read, third.cache_read) == (first.input, second.input)


async def test_a_siblings_own_part_is_cached_only_from_its_third_turn():
    with FakeVendor(ScriptedChatModel([CALLS] * 4)) as vendor:
        model, request = model_of(vendor, "anthropic"), sibling(1)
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


async def passes(gate, prefix="prefix"):
    async with gate.passage([prefix]):
        return True


async def test_nobody_waits_long_behind_a_stalled_request():
    gate = PrefixGate(longest_hold=0.01)
    async with gate.passage(["prefix"]), asyncio.timeout(5):
        assert await passes(gate)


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
