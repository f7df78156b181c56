"""A run stays within its budget, even where every reply is as long as it may be."""

import asyncio

import pytest

from mads_core.agent import LoopDriver
from mads_core.input import load_input
from mads_core.offline import OfflineModel
from mads_core.run import Drivers, RunConfig, generate
from mads_providers import build_drivers
from tests.support.builders import COFFEE
from tests.support.scripts import FunctionModel
from tests.support.vendors import MODELS, CompletionsCodec, FakeVendor, Fault, Raw, ResponsesCodec


class Spendthrift(ResponsesCodec):
    """Thinks until the output limit, and counts a token for every three bytes of a prompt."""

    def tokens_in(self, block):
        return super().tokens_in(block) * 4 // 3

    def count(self, exchange):
        return super().count(exchange)._replace(output=exchange.request.max_output_tokens)


class Uncounted(CompletionsCodec):
    def usage(self, exchange):
        return None


def served_by(vendor):
    return sum(each.tokens.input + each.tokens.output for each in vendor.exchanges if each.status == 200)


async def run(drivers, out, **limits):
    return await generate(load_input(COFFEE), drivers, None, RunConfig(out=out, **limits))


def tokens_of(outcome):
    return outcome.totals.input_tokens + outcome.totals.output_tokens


@pytest.mark.parametrize("provider", MODELS)
async def test_ten_thousand_tokens_are_not_passed_and_the_next_command_finishes(provider, tmp_path):
    with FakeVendor(OfflineModel()) as vendor:
        drivers = build_drivers(vendor.selection(provider))
        stopped = await run(drivers, tmp_path, max_tokens=10_000)
        assert 0 < sum(each.tokens.input + each.tokens.output for each in vendor.exchanges) <= 10_000
        raised = stopped.remedy.options["max_tokens"]
        resumed = await run(drivers, tmp_path, resume=stopped.run_dir, max_tokens=raised)
    assert stopped.failure.startswith("token budget too small")
    assert (stopped.exit_code, resumed.exit_code) == (1, 0)


@pytest.mark.parametrize("limit", [6_000, 30_000, 100_000])
async def test_the_longest_replies_do_not_pass_a_limit_on_tokens(limit, tmp_path):
    with FakeVendor(OfflineModel(), codecs=[Spendthrift()]) as vendor:
        outcome = await run(build_drivers(vendor.selection("openai")), tmp_path, max_tokens=limit)
    assert limit - 10_000 < tokens_of(outcome) <= limit
    assert "--max-tokens" in outcome.next_command


@pytest.mark.parametrize("limit", [0.05, 0.3, 1])
async def test_the_longest_replies_do_not_pass_a_limit_on_cost(limit, tmp_path):
    with FakeVendor(OfflineModel(), codecs=[Spendthrift()]) as vendor:
        outcome = await run(build_drivers(vendor.selection("openai")), tmp_path, max_cost=limit)
    assert limit - 0.04 < outcome.totals.cost_usd <= limit
    assert "--max-cost" in outcome.next_command


@pytest.mark.parametrize("limit", [{"max_tokens": 2_000}, {"max_cost": 0.001}])
async def test_a_budget_too_small_for_the_plan_makes_no_request(limit, tmp_path):
    with FakeVendor(OfflineModel()) as vendor:
        outcome = await run(build_drivers(vendor.selection("anthropic")), tmp_path, **limit)
    assert (outcome.exit_code, vendor.exchanges) == (1, [])
    assert [name for name, value in outcome.remedy.options.items() if value] == list(limit)


async def test_a_budget_that_is_just_enough_finishes_the_run(tmp_path):
    with FakeVendor(OfflineModel()) as vendor:
        drivers = build_drivers(vendor.selection("deepseek"))
        needed = tokens_of(await run(drivers, tmp_path))
        assert (await run(drivers, tmp_path, max_tokens=needed + 5_000)).exit_code == 0


async def test_an_ample_budget_holds_no_mission_back(tmp_path):
    together = asyncio.Barrier(4)

    async def wait_for_siblings(request, brief):
        if 1 < len(model.briefs) <= 1 + together.parties:
            await asyncio.wait_for(together.wait(), 10)
        return await OfflineModel().complete(request)

    model = FunctionModel(wait_for_siblings)
    assert (await run(Drivers(LoopDriver(model)), tmp_path, mission_retries=0)).exit_code == 0


async def test_rules_spend_nothing_so_any_budget_will_do(tmp_path):
    assert (await run(Drivers(LoopDriver(OfflineModel())), tmp_path, max_tokens=1)).exit_code == 0


async def test_both_limits_bind_where_a_server_reports_no_usage(tmp_path):
    with FakeVendor(OfflineModel(), codecs=[Uncounted()]) as vendor:
        drivers = build_drivers(vendor.selection("deepseek"))
        by_tokens = await run(drivers, tmp_path, max_tokens=10_000)
        assert 0 < served_by(vendor) <= tokens_of(by_tokens) <= 10_000
        by_cost = await run(drivers, tmp_path, max_cost=0.004)
    assert by_cost.failure.startswith("cost budget")
    assert 0 < by_cost.totals.cost_usd <= 0.004


async def test_a_server_that_refuses_to_count_a_stream_is_asked_for_whole_answers(tmp_path):
    def refuse(exchange):
        if "stream_options" in exchange.body:
            return Raw(400, {"error": {"message": "Unrecognized argument", "param": "stream_options"}})
        return None

    with FakeVendor(OfflineModel(), faults=refuse) as vendor:
        outcome = await run(build_drivers(vendor.selection("openai-compat")), tmp_path)
    assert (outcome.exit_code, tokens_of(outcome)) == (0, served_by(vendor))


@pytest.mark.parametrize("provider", MODELS)
async def test_streams_that_break_use_up_the_budget(provider, tmp_path):
    with FakeVendor(OfflineModel(), faults=lambda _: Fault.DROP_MIDWAY) as vendor:
        model = build_drivers(vendor.selection(provider)).campaign.model
        drivers = Drivers(LoopDriver(model, retry_waits=[0] * 9))
        outcome = await run(drivers, tmp_path, max_tokens=20_000)
    assert outcome.failure.startswith("token budget")
    assert served_by(vendor) <= 20_000


async def test_a_refused_request_is_free(tmp_path):
    with FakeVendor(None, faults=lambda _: Fault.BAD_KEY) as vendor:
        assert tokens_of(await run(build_drivers(vendor.selection("openai")), tmp_path)) == 0
