"""The room for a reply, the time that it may take, and the effort that goes into it."""

import asyncio
import json
from dataclasses import replace

import pytest

from mads_core.agent import ChatError, ChatResponse, LoopDriver, ScriptedChatModel, UserMessage
from mads_core.input import load_input
from mads_core.offline import OfflineModel
from mads_core.run import RunConfig, generate
from mads_providers import build_drivers
from tests.providers.chats import DONE, REQUEST, model_of
from tests.support.agent_clis_notes import take_notes
from tests.support.builders import COFFEE
from tests.support.command import mads, only_run
from tests.support.scripts import FINISH, call, turn
from tests.support.vendors import KEY, MODELS, FakeVendor, Fault, Raw
from tests.support.vendors.wire import size

each_format = pytest.mark.parametrize("provider", MODELS)


class Thinker:
    """The offline drafter, after 20,000 tokens of thought."""

    async def complete(self, request):
        if request.max_output_tokens < 20_000:
            return ChatResponse(cut_off=True)
        return await OfflineModel().complete(replace(request, messages=request.messages[:1]))


async def run(vendor, provider, out, **limits):
    drivers = build_drivers(vendor.selection(provider))
    return await generate(load_input(COFFEE), drivers, None, RunConfig(out=out, **limits))


@each_format
async def test_a_model_that_thinks_past_the_cap_is_cut_off_once_in_a_run(provider, tmp_path):
    with FakeVendor(Thinker()) as vendor:
        outcome = await run(vendor, provider, tmp_path, mission_retries=0, parallel=1)
    first, *others = (each.request.max_output_tokens for each in vendor.exchanges)
    assert (outcome.exit_code, first, set(others)) == (0, 16_384, {32_768})


@each_format
async def test_a_raised_cap_keeps_to_the_models_own(provider, tmp_path):
    with FakeVendor(Thinker(), output_cap=24_000) as vendor:
        outcome = await run(vendor, provider, tmp_path, parallel=1)
    assert (outcome.exit_code, len(vendor.rejections)) == (0, 1)


async def test_a_raised_cap_that_is_refused_without_a_figure_goes_back(tmp_path):
    def refuse(exchange):
        is_too_much = exchange.request.max_output_tokens > 16_384
        return Raw(400, {"error": {"message": "Too many tokens requested"}}) if is_too_much else None

    with FakeVendor(ScriptedChatModel([ChatResponse(cut_off=True), turn(FINISH)]), faults=refuse) as vendor:
        assert (await take_notes(LoopDriver(model_of(vendor, "xai")), tmp_path)).finished
    assert [each.status for each in vendor.exchanges] == [200, 400, 200]


def paced(vendor, pause):
    """Make the vendor wait for `pause(exchange, n)` seconds before the nth piece of each answer."""
    pieces = {}

    async def pace(exchange, event):
        pieces[exchange.number] = pieces.get(exchange.number, 0) + 1
        await asyncio.sleep(pause(exchange, pieces[exchange.number]))

    for codec in vendor.codecs:
        codec.pace = pace
    return vendor


NOTES = turn(*[call("add_note", text="a")] * 12, FINISH)


@each_format
async def test_a_healthy_stream_may_outlast_the_timeout(provider, tmp_path):
    with paced(FakeVendor(ScriptedChatModel([NOTES])), lambda *_: 0.1) as vendor:
        played = await take_notes(LoopDriver(model_of(vendor, provider), stall_timeout=1), tmp_path)
    assert (played.finished, len(played.notes), len(vendor.exchanges)) == (True, 12, 1)


@each_format
async def test_a_stream_that_falls_silent_is_asked_for_again(provider, tmp_path):
    def hang_once(exchange, piece):
        return 60 if (exchange.number, piece) == (0, 4) else 0

    with paced(FakeVendor(ScriptedChatModel([NOTES] * 2)), hang_once) as vendor:
        driver = LoopDriver(model_of(vendor, provider), stall_timeout=1, retry_waits=[0])
        played = await take_notes(driver, tmp_path)
    assert (played.finished, len(played.notes)) == (True, 12)
    assert "sent nothing for 1 s" in played.transcript


async def test_pings_show_that_a_model_in_thought_is_alive(tmp_path):
    with paced(FakeVendor(ScriptedChatModel([turn(FINISH)])), lambda *_: 0.1) as vendor:
        codec, events = vendor.codecs[0], vendor.codecs[0].events
        codec.events = lambda answer: [*[("ping", {"type": "ping"})] * 15, *events(answer)]
        played = await take_notes(LoopDriver(model_of(vendor, "anthropic"), stall_timeout=1), tmp_path)
    assert (played.finished, len(vendor.exchanges)) == (True, 1)


def groq_plan(limit):
    def refuse(exchange):
        requested = size(exchange.body) + exchange.request.max_output_tokens
        message = (
            "Request too large for model `openai/gpt-oss-120b` in organization `org_01` service tier "
            f"`on_demand` on tokens per minute (TPM): Limit {limit}, Requested {requested}, please reduce "
            "your message size and try again."
        )
        error = {"message": message, "type": "tokens", "code": "rate_limit_exceeded"}
        return Raw(413, {"error": error}, {"x-should-retry": "false"}) if requested > limit else None

    return refuse


@pytest.mark.parametrize("limit", [6_000, 8_000, 12_000])
async def test_groqs_free_plan_finishes_a_run_after_one_refusal(limit, tmp_path):
    with FakeVendor(OfflineModel(), faults=groq_plan(limit)) as vendor:
        outcome = await run(vendor, "groq", tmp_path, mission_retries=0)
    assert outcome.exit_code == 0
    assert [each.status for each in vendor.exchanges].count(413) == 1


async def test_a_large_request_does_not_lower_the_cap_of_a_small_one():
    large, small = (replace(REQUEST, messages=[UserMessage("word " * words)]) for words in (4_000, 2_000))
    with FakeVendor(ScriptedChatModel([DONE] * 2), faults=groq_plan(8_000)) as vendor:
        model = model_of(vendor, "groq")
        for request in (large, small):
            await model.complete(request)
    _, for_large, for_small = (each.request.max_output_tokens for each in vendor.exchanges)
    assert 2_000 < for_large < 3_000 < 5_000 < for_small


async def test_an_input_that_leaves_no_room_says_that_no_wait_helps():
    large = replace(REQUEST, messages=[UserMessage("word " * 8_000)])
    with FakeVendor(None, faults=groq_plan(8_000)) as vendor, pytest.raises(ChatError, match="no wait helps"):
        await model_of(vendor, "groq").complete(large)
    assert len(vendor.exchanges) == 1


async def test_a_cap_that_passes_the_models_context_is_lowered():
    def refuse(exchange):
        total = 3_000 + exchange.request.max_output_tokens
        message = f"The maximum context length is 16384 tokens. However, you requested about {total} tokens"
        return Raw(400, {"error": {"message": message}}) if total > 16_384 else None

    with FakeVendor(ScriptedChatModel([DONE]), faults=refuse) as vendor:
        await model_of(vendor, "openrouter").complete(REQUEST)
    assert [each.status for each in vendor.exchanges] == [400, 200]


@pytest.mark.parametrize(
    "message",
    [
        "prompt is too long: 210000 tokens > 200000 maximum",
        "input length and `max_tokens` exceed context limit: 188240 + 64000 > 200000",
    ],
)
async def test_one_long_input_does_not_lower_the_cap_of_other_requests(message):
    roomy = replace(REQUEST, max_output_tokens=64_000)
    with FakeVendor(
        ScriptedChatModel([DONE] * 2), faults=[Raw(400, {"error": {"message": message}})]
    ) as vendor:
        model = model_of(vendor, "anthropic")
        for _ in range(2):
            await model.complete(roomy)
    assert [each.request.max_output_tokens for each in vendor.exchanges] == [64_000, 16_384, 64_000]


@pytest.mark.parametrize(
    "rest",
    [
        " and your request has 3100 input tokens (16384 > 16384 - 3100).",
        ". However, you requested 16384 output tokens and your prompt contains 3100 input tokens",
    ],
)
async def test_a_stated_context_and_input_leave_the_rest_for_the_reply(rest):
    message = f"'max_tokens' is too large: 16384. This model's maximum context length is 16384 tokens{rest}"
    with FakeVendor(ScriptedChatModel([DONE]), faults=[Raw(400, {"error": {"message": message}})]) as vendor:
        await model_of(vendor, "openai-compat").complete(REQUEST)
    assert 13_000 < vendor.exchanges[1].request.max_output_tokens <= 16_384 - 3_100


async def test_the_models_own_words_in_a_refusal_do_not_turn_streaming_off():
    error = {"code": "tool_use_failed", "message": "Failed.", "failed_generation": "Live Streaming Gear"}
    with FakeVendor(ScriptedChatModel([DONE]), faults=[Raw(400, {"error": error})]) as vendor:
        model = model_of(vendor, "groq")
        with pytest.raises(ChatError):
            await model.complete(REQUEST)
        await model.complete(REQUEST)
    assert [each.body["stream"] for each in vendor.exchanges] == [True, True]


@pytest.mark.parametrize(
    ("provider", "sent"),
    [
        ("anthropic", '"output_config": {"effort": "low"}'),
        ("openai", '"reasoning": {"effort": "low"}'),
        ("gemini", 'evel": "LOW"'),
        ("groq", '"reasoning_effort": "low"'),
    ],
)
async def test_the_effort_is_sent_in_the_vendors_words_and_only_when_given(provider, sent):
    with FakeVendor(ScriptedChatModel([DONE] * 3)) as vendor:
        for effort in ("low", "auto", None):
            await model_of(vendor, provider, reasoning_effort=effort).complete(REQUEST)
    given, auto, plain = (each.body for each in vendor.exchanges)
    assert sent in json.dumps(given)
    assert auto == plain != given


async def test_an_effort_that_the_model_refuses_ends_the_run_and_names_the_flag():
    refusal = Raw(400, {"error": {"message": '"smol" does not support thinking'}})
    with FakeVendor(None, faults=[refusal]) as vendor, pytest.raises(ChatError) as caught:
        await model_of(vendor, "openai-compat", reasoning_effort="high").complete(REQUEST)
    assert caught.value.ends_run
    assert "--reasoning-effort" in str(caught.value)


def test_the_flags_reach_the_vendor_and_a_resume_keeps_them(tmp_path):
    with FakeVendor(OfflineModel(), faults=[None, Fault.NO_QUOTA]) as vendor:
        options = {"cwd": tmp_path, "env": {"OPENAI_API_KEY": KEY}}
        chosen = ("--provider", "openai", "--model", "m", "--base-url", vendor.base_url("openai"))
        flags = ("--reasoning-effort", "high", "--max-output-tokens", "5000", "--image-provider", "none")
        stopped = mads("generate", COFFEE, *chosen, *flags, "--skip-url-check", **options)
        resumed = mads("generate", "--resume", only_run(tmp_path), "--skip-url-check", **options)
    assert (stopped.returncode, resumed.returncode) == (1, 0)
    sent = {(each.body["reasoning"]["effort"], each.body["max_output_tokens"]) for each in vendor.exchanges}
    assert sent == {("high", 5000)}
