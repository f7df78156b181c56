"""Whole runs through each real SDK, with the offline drafter as the vendor's model."""

import asyncio
import json
import logging
import re
import sys
import time
from dataclasses import replace

import pytest

from mads_core.agent import ChatResponse, LoopDriver, UserMessage
from mads_core.agent.loop import CUT_OFF
from mads_core.input import load_input
from mads_core.missions.drivers import caches_prompts
from mads_core.offline import OfflineModel
from mads_core.run import Drivers, RunConfig, generate
from mads_providers import ProviderSelection, build_drivers
from tests.support.builders import COFFEE
from tests.support.vendors import KEY, MODELS, FakeVendor, Fault, RateLimit, Raw

each_format = pytest.mark.parametrize("provider", MODELS)


class Persistent:
    """The offline drafter is never cut off on its own. Here it answers that by writing its reply again."""

    async def complete(self, request):
        messages = []
        for message in request.messages:
            messages.append(message)
            if message == UserMessage(CUT_OFF):
                while not isinstance(messages.pop(), ChatResponse):
                    pass
        return await OfflineModel().complete(replace(request, messages=messages))


def hurried(vendor, provider, stall_timeout=None):
    """The drivers that a user gets, with waits of hundredths of a second."""
    drivers = build_drivers(vendor.selection(provider))
    loop = LoopDriver(drivers.campaign.model, retry_waits=(0.01, 0.02), stall_timeout=stall_timeout)
    return replace(drivers, campaign=loop)


async def run(drivers, out, advertiser=None, **limits):
    return await generate(advertiser or load_input(COFFEE), drivers, None, RunConfig(out=out, **limits))


def written(outcome):
    return b"".join(path.read_bytes() for path in outcome.run_dir.rglob("*") if path.is_file())


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    """The account that the same model writes with no vendor in between."""
    return asyncio.run(run(Drivers(LoopDriver(Persistent())), tmp_path_factory.mktemp("out"))).account


@each_format
async def test_a_run_gets_through_faults_and_writes_the_same_account(provider, undisturbed, tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    echo = Raw(503, {"error": {"message": f"No backend for {KEY}"}})
    faults = [
        RateLimit(0.05),
        Fault.SERVER_ERROR,
        Fault.CUT_OFF,
        echo,
        None,
        Fault.CUT_OFF,
        Fault.DROP_MIDWAY,
    ]
    with FakeVendor(Persistent(), faults=faults) as vendor:
        outcome = await run(hurried(vendor, provider), tmp_path, mission_retries=0)
    assert (outcome.exit_code, vendor.rejections) == (0, [])
    assert outcome.account == undisturbed
    answered = [each.tokens for each in vendor.exchanges if each.fault in (None, Fault.CUT_OFF)]
    [broken] = (each for each in vendor.exchanges if each.fault is Fault.DROP_MIDWAY)
    estimated_input = outcome.totals.input_tokens - sum(each.input for each in answered)
    assert broken.tokens.input <= estimated_input < 2 * broken.tokens.input
    assert 0 < outcome.totals.output_tokens - sum(each.output for each in answered) <= 32_768
    assert outcome.totals.cost_usd > 0
    assert b"No backend for [hidden]" in written(outcome)
    assert KEY.encode() not in written(outcome) + caplog.text.encode()


@each_format
async def test_a_bad_key_ends_the_run_at_its_first_request(provider, tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    with FakeVendor(OfflineModel(), key="another-key") as vendor:
        outcome = await run(build_drivers(vendor.selection(provider, api_key=KEY)), tmp_path, parallel=1)
    assert (outcome.exit_code, len(vendor.exchanges)) == (1, 1)
    assert f"check {provider.upper()}_API_KEY" in outcome.failure
    assert KEY.encode() not in written(outcome) + caplog.text.encode()


@each_format
async def test_a_run_completes_when_a_tenth_of_its_requests_fail(provider, undisturbed, tmp_path):
    kinds = [Fault.SERVER_ERROR, Fault.DROP, Fault.DROP_MIDWAY, Fault.GARBAGE, Fault.EMPTY]
    # One run is too short to meet every kind, so there are several.
    faults = [fault for kind in kinds for fault in (kind, *[None] * 9)]
    with FakeVendor(OfflineModel(), faults=faults) as vendor:
        drivers = hurried(vendor, provider)
        while len(vendor.exchanges) <= faults.index(kinds[-1]):
            assert (await run(drivers, tmp_path)).account == undisturbed
    assert vendor.rejections == []


@each_format
async def test_a_stalled_request_is_made_again(provider, undisturbed, tmp_path):
    with FakeVendor(OfflineModel(), faults=[None, Fault.STALL]) as vendor:
        outcome = await run(hurried(vendor, provider, stall_timeout=1), tmp_path)
    assert outcome.account == undisturbed
    assert b"sent nothing for 1 s" in written(outcome)


@pytest.mark.parametrize(("provider", "asked"), [("anthropic", 0.02), ("gemini", 0.02), ("openai", None)])
async def test_a_long_rate_limit_is_waited_out_without_a_second_attempt(provider, asked, tmp_path):
    refused_at = []

    def limited_for_a_while(exchange):
        if exchange.number > 0 and (not refused_at or time.monotonic() < refused_at[0] + 0.6):
            refused_at.append(time.monotonic())
            return RateLimit(asked)
        return None

    with FakeVendor(OfflineModel(), faults=limited_for_a_while) as vendor:
        outcome = await run(hurried(vendor, provider), tmp_path, mission_retries=0)
    assert outcome.exit_code == 0
    assert refused_at


@pytest.mark.parametrize("figure", ["1e30", "1" + "0" * 30, "1e999", '"many"'])
@pytest.mark.parametrize("provider", ["anthropic", "openai", "deepseek"])
async def test_a_count_that_cannot_be_true_gives_way_to_an_estimate(provider, figure, undisturbed, tmp_path):
    def misreporting(events):
        def changed(answer):
            for name, data in events(answer):
                text = data if isinstance(data, str) else json.dumps(data)
                yield name, re.sub(r'("(?:completion|output|total)_tokens": )\d+', rf"\g<1>{figure}", text)

        return changed

    with FakeVendor(OfflineModel()) as vendor:
        for codec in vendor.codecs:
            codec.events = misreporting(codec.events)
        outcome = await run(hurried(vendor, provider), tmp_path)
    written = sum(each.tokens.output for each in vendor.exchanges)
    assert outcome.account == undisturbed
    assert written <= outcome.totals.output_tokens < 3 * written
    assert outcome.totals.input_tokens == sum(each.tokens.input for each in vendor.exchanges)


@each_format
async def test_a_permanent_429_ends_the_run_at_its_first_request(provider, tmp_path):
    spent = Raw(429, {"error": {"message": "No.", "code": "project_spend_limit_exceeded"}})
    with FakeVendor(None, faults=lambda _: spent) as vendor:
        outcome = await run(build_drivers(vendor.selection(provider)), tmp_path, parallel=1)
    assert (outcome.exit_code, len(vendor.exchanges)) == (1, 1)


@pytest.mark.parametrize(
    ("provider", "model", "parallel", "caches"),
    [
        ("anthropic", "claude-sonnet-5-6", 100, True),
        ("anthropic", "claude-haiku-4-5", 100, False),
        ("openrouter", "openai/gpt-6.2-sol", 100, True),
        ("openrouter", "~anthropic/claude-sonnet-latest", 100, True),
        ("openrouter", "qwen/qwen3", 100, False),
        ("openai-compat", "anthropic/local", 8, False),
        ("claude-cli", "claude-sonnet-5-6", 8, False),
    ],
)
def test_work_is_divided_only_as_finely_as_a_provider_suits(provider, model, parallel, caches, monkeypatch):
    monkeypatch.setenv("MADS_CLAUDE_BIN", sys.executable)
    selection = ProviderSelection(provider, model, None, "http://127.0.0.1:9", KEY, "none")
    elsewhere = build_drivers(selection)
    drivers = build_drivers(replace(selection, base_url=None)) if parallel == 100 else elsewhere
    assert (drivers.parallel, caches_prompts(drivers.campaign)) == (parallel, caches)
    assert elsewhere.parallel == replace(drivers, auditor=elsewhere.campaign).parallel == 8
