"""The vendors' hosted web search."""

from dataclasses import replace

import pytest

from mads_core.agent import ScriptedChatModel, Usage
from mads_providers import build_drivers
from mads_providers.chat.anthropic import MOST_PAUSES
from mads_providers.registry import APIS
from tests.providers.chats import CALLS, DONE, REQUEST, after, model_of
from tests.support.vendors import FakeVendor, Fault

SEARCHING = replace(REQUEST, web_search=True)


def test_three_vendors_offer_search():
    with FakeVendor(ScriptedChatModel([])) as vendor:
        offering = [name for name in APIS if build_drivers(vendor.selection(name)).campaign.web_search]
    assert offering == ["anthropic", "openai", "gemini"]


@pytest.mark.parametrize("provider", ["anthropic", "openai", "gemini"])
async def test_search_is_offered_only_when_asked_for(provider):
    brain = ScriptedChatModel([CALLS, DONE, DONE])
    with FakeVendor(brain) as vendor:
        model = model_of(vendor, provider)
        await model.complete(after(SEARCHING, await model.complete(SEARCHING)))
        await model.complete(REQUEST)
    assert [request.web_search for request in brain.requests] == [True, True, False]
    assert brain.requests[0].tools == REQUEST.tools


async def test_a_search_is_part_of_the_cost():
    with FakeVendor(ScriptedChatModel([replace(DONE, usage=Usage(100, 10))] * 2)) as vendor:
        model = model_of(vendor, "openai")
        with_search, without = await model.complete(SEARCHING), await model.complete(REQUEST)
    assert with_search.usage.cost_usd > without.usage.cost_usd


async def test_a_paused_turn_is_continued_and_comes_back_as_one_reply():
    with FakeVendor(ScriptedChatModel([CALLS, DONE]), faults=[Fault.PAUSE, Fault.PAUSE]) as vendor:
        model = model_of(vendor, "anthropic")
        reply = await model.complete(SEARCHING)
        assert reply.usage.tokens == sum(each.tokens.input + each.tokens.output for each in vendor.exchanges)
        await model.complete(after(SEARCHING, reply))
    assert len(reply.tool_calls) == 2
    echoed = vendor.exchanges[-1].body["messages"][1]["content"]
    assert sum(block["type"] == "web_search_tool_result" for block in echoed) == 2


@pytest.mark.parametrize(
    "faults",
    [[Fault.PAUSE] * (MOST_PAUSES + 1), [Fault.PAUSE, Fault.SERVER_ERROR], [Fault.PAUSE, Fault.DROP_MIDWAY]],
)
async def test_a_pause_that_never_ends_is_still_counted_and_leaves_a_sound_conversation(faults):
    with FakeVendor(ScriptedChatModel([DONE] * 2), faults=faults) as vendor:
        model = model_of(vendor, "anthropic")
        reply = await model.complete(SEARCHING)
        assert reply.usage.cost_usd > 0
        assert (await model.complete(after(SEARCHING, reply, "Go on."))).text == "Done."
