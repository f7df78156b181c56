"""Each adapter, through its real SDK, against a server that is strict about the wire format."""

import json
from dataclasses import replace

import pytest

from mads_core.agent import ChatError, ChatResponse, ScriptedChatModel, ToolCall, Usage, UserMessage
from tests.providers.chats import CALLS, DONE, REQUEST, after, model_of
from tests.support.vendors import MODELS, FakeVendor, Fault

pytestmark = pytest.mark.parametrize("provider", MODELS)


async def two_turns(provider, first, faults=(), told=None):
    """The reply to the first request, and the second request as the vendor understood it."""
    brain = ScriptedChatModel([first, DONE])
    with FakeVendor(brain, faults=faults) as vendor:
        model = model_of(vendor, provider)
        reply = await model.complete(REQUEST)
        await model.complete(after(REQUEST, reply, told))
    assert vendor.rejections == []
    return reply, brain.requests[-1]


async def test_the_request_arrives_as_it_was_made(provider):
    brain = ScriptedChatModel([DONE])
    with FakeVendor(brain) as vendor:
        reply = await model_of(vendor, provider).complete(REQUEST)
    assert brain.requests == [replace(REQUEST, messages=list(REQUEST.messages))]
    assert (reply.text, list(reply.tool_calls), reply.cut_off) == ("Done.", [], False)


async def test_parallel_calls_go_back_with_their_reasoning_and_their_answers(provider):
    reply, request = await two_turns(provider, CALLS)
    sent = [call.arguments for call in CALLS.tool_calls]
    assert [json.loads(call.arguments) for call in reply.tool_calls] == sent
    _, echo, answers = request.messages
    assert (echo.text, [call.arguments for call in echo.tool_calls]) == (CALLS.text, sent)
    assert [(each.call_id, each.content) for each in answers.results] == [
        (call.id, '{"ok":true}') for call in reply.tool_calls
    ]


async def test_the_vendor_notices_when_its_reasoning_does_not_come_back(provider):
    def forgetful(opaque):
        if provider == "gemini":
            parts = [part.model_copy(update={"thought_signature": None}) for part in opaque.parts]
            return opaque.model_copy(update={"parts": parts})
        return opaque[1:] if isinstance(opaque, list) else {**opaque, "reasoning_content": "Other thoughts."}

    with FakeVendor(ScriptedChatModel([CALLS, DONE])) as vendor:
        model = model_of(vendor, provider)
        reply = await model.complete(REQUEST)
        with pytest.raises(ChatError, match=r"400.*(thinking|reasoning|thought)"):
            await model.complete(after(REQUEST, replace(reply, opaque=forgetful(reply.opaque))))


async def test_a_user_message_may_follow_tool_results(provider):
    _, request = await two_turns(provider, CALLS, told="Go on.")
    assert request.messages[-1] == UserMessage("Go on.")


async def test_half_a_call_never_passes_for_a_whole_one(provider):
    reply, _ = await two_turns(provider, CALLS, [Fault.CUT_OFF], told="You were cut off.")
    whole, *cut = reply.tool_calls
    assert reply.cut_off
    assert json.loads(whole.arguments) == CALLS.tool_calls[0].arguments
    for call in cut:
        with pytest.raises(json.JSONDecodeError):
            json.loads(call.arguments)


async def test_a_reply_cut_off_while_thinking_is_paid_for_and_leaves_a_sound_conversation(provider):
    reply, _ = await two_turns(provider, DONE, [Fault.CUT_OFF_THINKING], told="You were cut off.")
    assert (reply.cut_off, reply.text, list(reply.tool_calls)) == (True, None, [])
    assert reply.usage.input_tokens > 0


@pytest.mark.parametrize(
    "arguments",
    [
        '{"text": "a',
        "text=a",
        "[1]",
        "",
        '{"n": NaN}',
        '{"n": 1e999}',
        '{"text": "\\ud83d"}',
        '{"\ud83d": 1}',
        pytest.param('{"a":' * 250 + "1" + "}" * 250, id="deep"),
    ],
    ids=ascii,
)
async def test_broken_arguments_leave_a_sound_conversation(provider, arguments):
    broken = ChatResponse(tool_calls=[ToolCall("", "add_note", arguments)])
    _, request = await two_turns(provider, broken, told="Try again.")
    assert request.messages[-1] == UserMessage("Try again.")


@pytest.mark.parametrize("name", ["", "functions.add note", "\ud83d", "x" * 65], ids=ascii)
async def test_a_made_up_tool_name_leaves_a_sound_conversation(provider, name):
    _, request = await two_turns(provider, ChatResponse(tool_calls=[ToolCall("", name, {})]))
    assert len(request.messages[-1].results) == 1


@pytest.mark.parametrize("text", [None, "", " \n", "half \ud83d an emoji"], ids=ascii)
async def test_an_empty_or_ill_formed_text_leaves_a_sound_conversation(provider, text):
    reply, _ = await two_turns(provider, ChatResponse(text), told="Use the tools \udc00.")
    assert (reply.text or "").strip() == (text or "").strip().replace("\ud83d", "?")


async def test_usage_counts_cached_tokens_and_thinking(provider):
    reply, _ = await two_turns(provider, replace(CALLS, usage=Usage(10_000, 2_000, 8_000)))
    assert replace(reply.usage, cost_usd=None) == Usage(10_000, 2_000, 8_000)
    uncached, _ = await two_turns(provider, replace(CALLS, usage=Usage(10_000, 2_000)))
    assert 0 < reply.usage.cost_usd < uncached.usage.cost_usd


async def test_a_lower_output_cap_is_learnt_once(provider):
    with FakeVendor(ScriptedChatModel([DONE, DONE]), output_cap=8192) as vendor:
        model = model_of(vendor, provider)
        await model.complete(REQUEST)
        await model.complete(REQUEST)
    assert [each.request.max_output_tokens for each in vendor.exchanges] == [16_384, 8192, 8192]
