"""No run goes on with a brief that Ollama has dropped."""

from dataclasses import replace

import pytest

from mads_core.agent import ChatError, ScriptedChatModel, Usage, UserMessage
from mads_core.input import load_input
from mads_core.offline import OfflineModel
from mads_core.run import RunConfig, generate
from mads_providers import build_drivers
from tests.providers.chats import CALLS, DONE, REQUEST, after, model_of
from tests.support.builders import COFFEE
from tests.support.scripts import FunctionModel
from tests.support.vendors.ollama import FakeOllama


async def run(server, out, provider="ollama"):
    drivers = build_drivers(server.selection(provider))
    return await generate(load_input(COFFEE), drivers, None, RunConfig(out=out))


async def test_the_default_context_stops_the_run_before_any_request(tmp_path):
    with FakeOllama(OfflineModel()) as server:
        outcome = await run(server, tmp_path)
    assert (outcome.exit_code, server.exchanges) == (1, [])
    assert "a context of 4,096 tokens" in outcome.failure
    assert "OLLAMA_CONTEXT_LENGTH=32768" in outcome.failure


@pytest.mark.parametrize("options", [{"provider": "openai-compat"}, {"behind_proxy": True}])
async def test_the_cause_is_found_however_ollama_is_reached(options, tmp_path):
    with FakeOllama(OfflineModel(), behind_proxy="behind_proxy" in options) as server:
        outcome = await run(server, tmp_path, options.get("provider", "ollama"))
    assert outcome.exit_code == 1
    assert "OLLAMA_CONTEXT_LENGTH" in outcome.failure


@pytest.mark.parametrize("behind_proxy", [False, True])
async def test_the_context_that_is_advised_finishes_the_run(behind_proxy, tmp_path):
    with FakeOllama(OfflineModel(), 32_768, behind_proxy=behind_proxy) as server:
        outcome = await run(server, tmp_path)
    assert (outcome.exit_code, server.codec.cut) == (0, [])


async def test_a_growing_conversation_stops_before_it_or_a_reply_outgrows_the_context():
    with FakeOllama(ScriptedChatModel([CALLS] * 99), 8192) as server:
        model, request = model_of(server, "ollama"), REQUEST

        async def converse(request):
            while True:
                request = after(request, await model.complete(request))

        with pytest.raises(ChatError, match="a context of 8,192"):
            await converse(request)
    assert len(server.exchanges) > 10
    assert all(each.tokens.input + each.request.max_output_tokens <= 8192 for each in server.exchanges)
    assert server.codec.cut == []


async def test_behind_a_proxy_a_dropped_opening_shows_in_the_count_of_tokens():
    request = replace(REQUEST, messages=[UserMessage("The brief. " * 1000)])
    replies = [replace(CALLS, usage=Usage(3_000, 400)), replace(DONE, usage=Usage(500, 5))]
    with FakeOllama(ScriptedChatModel(replies), behind_proxy=True) as server:
        model = model_of(server, "ollama")
        second = after(request, await model.complete(request))
        with pytest.raises(ChatError, match="read only 500 tokens"):
            await model.complete(second)


async def test_behind_a_proxy_a_request_of_just_the_default_size_is_not_taken_for_a_cut_one():
    replies = [replace(DONE, usage=Usage(read, 5)) for read in (4096, 4110)]
    with FakeOllama(ScriptedChatModel(replies), 32_768, behind_proxy=True) as server:
        assert (await model_of(server, "ollama").complete(REQUEST)).usage.input_tokens == 4096


@pytest.mark.parametrize(("context", "exit_code"), [(4096, 1), (32_768, 0)])
async def test_the_request_that_finds_this_out_is_counted(context, exit_code, tmp_path):
    async def answer(request, brief):
        reply = await OfflineModel().complete(request)
        if brief["mission"] != "plan":
            return reply
        return replace(reply, usage=Usage(4110 if request.max_output_tokens == 1 else 4096, 5))

    with FakeOllama(FunctionModel(answer), context, behind_proxy=True) as server:
        outcome = await run(server, tmp_path)
    assert (outcome.exit_code, server.exchanges[1].request.max_output_tokens) == (exit_code, 1)
    assert outcome.totals.input_tokens == sum(each.tokens.input for each in server.exchanges)


async def test_a_server_that_does_not_tell_its_context_is_asked_once():
    with FakeOllama(ScriptedChatModel([DONE] * 3), behind_proxy=True) as server:
        model = model_of(server, "ollama")
        for _ in range(3):
            await model.complete(REQUEST)
    assert server.own_api_calls == 2
