import asyncio
import time
from types import SimpleNamespace

import pytest

from mads_core.agent import (
    ChatError,
    ChatResponse,
    LoopDriver,
    ScriptedChatModel,
    ToolResults,
    UserMessage,
    opening_message,
    read_brief,
)
from mads_core.agent.runner import AgentConfig, Assignment, MissionRunner
from mads_core.agent.sizes import bytes_in_reply, most_tokens
from mads_core.agent.throttle import Throttle
from mads_core.agent.tools import Arguments, MissionTools, Reply, tool
from mads_core.errors import WebSearchRefusedError
from mads_core.events import AgentText, ToolFinished
from mads_core.usage import Usage
from tests.support.scripts import FINISH, FunctionModel, call, turn


@tool("Ends.")
def finish(desk: object, args: Arguments) -> Reply:
    return Reply({}, "done")


@tool("Waits for a second call.", concurrent=True)
async def meet(desk: asyncio.Barrier, args: Arguments) -> Reply:
    await desk.wait()
    return Reply({}, "met")


class Harness:
    def __init__(self, folder):
        self.folder, self.events = folder, []

    def runner(self, **limits):
        return MissionRunner(AgentConfig(**{"mission_retries": 0} | limits), self.events.append, self.folder)

    @staticmethod
    def assign(attempt):
        return Assignment(
            "system", opening_message({"a": 1}), MissionTools([finish, meet], asyncio.Barrier(2), 999)
        )

    async def run(self, model, **limits):
        self.model = ScriptedChatModel(model) if isinstance(model, list) else model
        runner = self.runner(**limits)
        await runner.run(
            "m", LoopDriver(self.model, retry_waits=(0.01, 0.01), stall_timeout=0.3), self.assign
        )
        return runner.states["m"]


@pytest.fixture
def harness(tmp_path):
    return Harness(tmp_path)


async def test_a_reply_comes_back_with_its_opaque_part_and_its_results(harness):
    first = turn(call("nope"), text="thinking aloud", opaque=object())
    assert (await harness.run([first, turn(FINISH)])).status == "finished"
    _, reply, results = harness.model.requests[1].messages
    assert reply is first
    assert [(each.call_id, each.ok) for each in results.results] == [("nope", False)]
    assert AgentText("m", "thinking aloud") in harness.events
    assert ToolFinished("m", "finish", "done", True) in harness.events


async def test_prose_is_nudged_twice_and_then_fails(harness):
    state = await harness.run([ChatResponse("Sure! \ud800" * 100_000)] * 5)
    assert state.reason.startswith("no progress")
    assert len(harness.model.requests) == 3


async def test_a_model_that_loops_runs_out_of_turns(harness):
    assert (await harness.run([turn(call("nope"))] * 9, max_turns=4)).reason.startswith("max turns")
    assert len(harness.model.requests) == 4


async def test_a_cut_off_reply_is_told_so(harness):
    await harness.run([turn(call("nope"), cut_off=True), turn(FINISH)])
    *_, results, notice = harness.model.requests[1].messages
    assert isinstance(results, ToolResults)
    assert isinstance(notice, UserMessage)
    assert "output limit" in notice.text


async def test_each_cut_off_doubles_the_room_up_to_a_ceiling(harness):
    await harness.run([turn(call("nope"), cut_off=True)] * 4 + [turn(FINISH)])
    assert [each.max_output_tokens for each in harness.model.requests] == [16_384, 32_768] + [65_536] * 3


async def test_the_users_limit_on_a_reply_is_never_raised(harness):
    state = await harness.run([ChatResponse(cut_off=True)] * 3, max_output_tokens=2_000)
    assert [each.max_output_tokens for each in harness.model.requests] == [2_000] * 3
    assert "--max-output-tokens" in state.reason


async def test_a_model_that_reports_progress_may_take_longer_than_a_stall(harness):
    async def stream(request, brief):
        for _ in range(20):
            await asyncio.sleep(0.03)
            request.on_progress(1)
        return turn(FINISH)

    assert (await harness.run(FunctionModel(stream))).status == "finished"
    assert len(harness.model.briefs) == 1


async def test_missions_that_take_turns_at_a_tight_budget_keep_their_time(harness):
    async def slowly(request, brief):
        await asyncio.sleep(0.1)
        return turn(FINISH, tokens=100)

    runner = harness.runner(max_tokens=10_000, mission_timeout=0.6)
    driver = LoopDriver(FunctionModel(slowly))
    assert all(await asyncio.gather(*(runner.run(f"m{n}", driver, harness.assign) for n in range(10))))


async def test_a_model_of_ones_own_cannot_report_more_than_a_run_can_store(harness):
    reply = ChatResponse(tool_calls=[FINISH], usage=Usage(7, 10**30, -1, float("nan")))
    assert (await harness.run([reply])).usage == Usage(7, most_tokens(bytes_in_reply(reply)))


@pytest.mark.parametrize("pieces", [0, 5], ids=["silent", "too slow"])
async def test_a_request_that_is_given_up_is_counted(harness, pieces):
    async def hang(request, brief):
        for _ in range(pieces):
            request.on_progress(250)
        await asyncio.sleep(60)

    state = await harness.run(FunctionModel(hang), mission_timeout=0.2 if pieces else 60)
    assert state.usage.input_tokens > 0
    assert state.usage.output_tokens == pieces * 100


async def test_missions_that_wait_for_the_budget_also_wait_out_a_rate_limit(harness):
    asked_at = []

    async def limit_once(request, brief):
        asked_at.append(time.monotonic())
        await asyncio.sleep(0.01)
        if len(asked_at) == 1:
            raise ChatError("429", transient=True, rate_limited=True, retry_after=0.3)
        return turn(FINISH, tokens=100)

    runner, driver = harness.runner(max_tokens=10_000), LoopDriver(FunctionModel(limit_once))
    assert all(await asyncio.gather(*(runner.run(f"m{n}", driver, harness.assign) for n in range(3))))
    assert asked_at[1] - asked_at[0] >= 0.3


@pytest.mark.parametrize(("failures", "status"), [(2, "finished"), (3, "failed")])
async def test_a_transient_failure_gets_three_tries(harness, failures, status):
    assert (
        await harness.run([ChatError.from_status(500, "down")] * failures + [turn(FINISH)])
    ).status == status


async def test_a_rate_limit_is_waited_out_however_often_it_comes(harness):
    started = time.monotonic()
    assert (
        await harness.run([ChatError.from_status(429, "slow", 0.02)] * 10 + [turn(FINISH)])
    ).status == "finished"
    assert time.monotonic() - started >= 0.19


async def test_a_rate_limit_that_outlasts_the_mission_is_named(harness):
    state = await harness.run(
        [turn(call("nope"), tokens=7), ChatError.from_status(429, "slow down", 60)], mission_timeout=0.2
    )
    assert "timed out" in state.reason
    assert "slow down" in state.reason
    assert state.usage.input_tokens == 7


async def test_missions_that_queue_at_a_rate_limit_keep_their_time(harness):
    turns = asyncio.Lock()

    async def one_at_a_time(request, brief):
        if turns.locked():
            raise ChatError.from_status(429, "slow", 0.01)
        async with turns:
            await asyncio.sleep(0.1)
        return turn(FINISH)

    runner, driver = harness.runner(mission_timeout=1), LoopDriver(FunctionModel(one_at_a_time))
    assert all(await asyncio.gather(*(runner.run(f"m{n}", driver, harness.assign) for n in range(15))))


async def test_a_stalled_request_is_asked_again(harness):
    async def stall_once(request, brief):
        await asyncio.sleep(60 if len(harness.model.briefs) == 1 else 0)
        return turn(FINISH)

    assert (await harness.run(FunctionModel(stall_once))).status == "finished"


@pytest.mark.parametrize(("status", "attempts"), [(401, 1), (400, 2)])
async def test_only_a_bad_key_forbids_a_second_attempt(harness, status, attempts):
    assert (
        await harness.run([ChatError.from_status(status, "no")] * 2, mission_retries=1)
    ).attempts == attempts


async def test_a_paid_refusal_counts_against_the_budget(harness):
    refusal = ChatError("declined", usage=Usage(59_000, 10))
    state = await harness.run([refusal] * 2, mission_retries=1, max_tokens=5_000)
    assert (state.usage, len(harness.model.requests)) == (Usage(59_000, 10), 1)


async def test_a_crash_in_the_model_fails_only_the_attempt(harness):
    async def crash(request, brief):
        raise KeyError("oops")

    assert (await harness.run(FunctionModel(crash))).reason == "KeyError: 'oops'"


async def test_neighbouring_concurrent_calls_run_side_by_side(harness):
    assert (
        await harness.run([turn(call("meet"), call("meet"), FINISH)], mission_timeout=5)
    ).status == "finished"


async def test_a_mission_goes_on_without_a_refused_web_search(harness):
    model = ScriptedChatModel([WebSearchRefusedError("not on this model"), turn(FINISH)])
    model.web_search = True
    assert await harness.runner().run("m", LoopDriver(model), harness.assign, web_search=True)
    assert [request.web_search for request in model.requests] == [True, False]


async def test_missions_back_off_together_and_then_widen_again(harness):
    in_flight, widths = 0, []

    async def limit_the_first_wave(request, brief):
        nonlocal in_flight
        in_flight += 1
        widths.append(in_flight)
        is_first_wave = len(widths) <= 8
        await asyncio.sleep(0.01)
        in_flight -= 1
        if is_first_wave:
            raise ChatError.from_status(429, "slow", 0.3)
        return turn(FINISH if len(request.messages) > 8 else call("nope"))

    runner, driver = harness.runner(), LoopDriver(FunctionModel(limit_the_first_wave))
    assert all(await asyncio.gather(*(runner.run(f"m{n}", driver, harness.assign) for n in range(8))))
    assert max(widths[8:13]) <= 5
    assert max(widths[13:]) == 8


async def test_an_answer_ends_the_doubling_of_waits(monkeypatch):
    now = 0

    async def sleep(seconds):
        nonlocal now
        waits.append(seconds)
        now += seconds

    monkeypatch.setattr("mads_core.agent.throttle.time", SimpleNamespace(monotonic=lambda: now))
    monkeypatch.setattr(asyncio, "sleep", sleep)
    waits, throttle = [], Throttle()
    for refusals in (3, 1):
        for _ in range(refusals):
            throttle.back_off(None, 1)
            await throttle.pause()
        async with throttle.turn(lambda: None):
            pass
    assert waits == [1, 2, 4, 1]


def test_a_brief_is_one_object_whose_shared_part_comes_first():
    one, other = (opening_message({"own": n}, {"business": "Leaf House"}) for n in (1, 2))
    assert one.text[: one.shared_length] == other.text[: other.shared_length]
    assert "Leaf House" in one.text[: one.shared_length]
    assert read_brief(f"context\n{other.text}\nmore") == {"business": "Leaf House", "own": 2}
