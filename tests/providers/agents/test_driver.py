"""The driver's own behaviour, with an actor in place of the CLI. real_clis.py runs the real ones."""

import asyncio
import json
import os
import sys
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from mads_core.agent import read_brief
from mads_core.errors import InputError
from mads_core.events import AgentText, ToolCalled
from mads_core.usage import Usage
from mads_providers.agents.claude import Claude, ClaudeReader
from mads_providers.agents.codex import Codex
from mads_providers.agents.driver import CliDriver, cli_driver
from mads_providers.agents.gemini import Gemini
from mads_providers.agents.programs import PROGRAMS, find_program
from mads_providers.registry import provider_statuses
from tests.support.agent_clis_notes import take_notes

ACTOR = Path(__file__).parents[2] / "support" / "agent_clis_actor.py"
FINISH = ["call", "finish", {}]
HANG = ["sleep", 60]
BEGIN = ["print", {"type": "thread.started"}]
TOTALS = ["print", {"type": "turn.completed", "usage": {"input_tokens": 90, "output_tokens": 10}}]

every_agent = pytest.mark.parametrize("agent", [Claude, Codex, Gemini])
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs process groups and file modes")


def acting(*steps, agent=Codex, grace=30):
    class Acted(agent):
        def launch(self, job):
            launch = super().launch(job)
            return replace(launch, arguments=[job.url, json.dumps(steps), *launch.arguments])

    return CliDriver(Acted(), [sys.executable, "-S", str(ACTOR)], grace=grace)


def says(text):
    return ["print", {"type": "item.completed", "item": {"type": "agent_message", "text": text}}]


def fails(message):
    return ["print", {"type": "turn.failed", "error": {"message": message}}]


def claude_reply(input_tokens, output_tokens):
    message = {"model": "claude-sonnet-5-6", "usage": {"input_tokens": input_tokens, "output_tokens": 1}}
    events = (
        {"type": "message_start", "message": message},
        {"type": "message_delta", "usage": {"output_tokens": output_tokens}},
    )
    return [["print", {"type": "stream_event", "event": event}] for event in events]


async def assert_nothing_remains(tmp_path):
    def alive(pid):
        try:
            return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    pids = json.loads((tmp_path / "pids").read_text(encoding="utf-8"))
    assert not list((tmp_path / "tmp").iterdir())
    async with asyncio.timeout(10):
        while any(map(alive, pids)):
            await asyncio.sleep(0.02)


async def test_words_calls_and_usage_become_events_in_their_order(tmp_path):
    steps = says("Noting."), ["call", "add_note", {"text": "a"}], FINISH, says("Done."), TOTALS
    played = await take_notes(acting(*steps), tmp_path)

    told = [event for event in played.events if isinstance(event, AgentText | ToolCalled)]
    assert [getattr(each, "text", None) or each.tool for each in told] == [
        "Noting.",
        "add_note",
        "finish",
        "Done.",
    ]
    assert played.usage == Usage(90, 10)
    assert [json.loads(line) for line in played.transcript.splitlines()] == [
        steps[0][1],
        steps[3][1],
        TOTALS[1],
    ]


async def test_a_crash_after_finish_is_a_success(tmp_path):
    played = await take_notes(acting(FINISH, fails("status 401"), ["exit", 9]), tmp_path)

    assert (played.finished, played.ends_run) == (True, False)


async def test_a_write_that_finish_overtook_is_still_saved(tmp_path):
    played = await take_notes(
        acting(FINISH, ["sleep", 0.2], ["call", "add_note", {"text": "late"}]), tmp_path
    )

    assert (played.finished, played.notes) == (True, ["late"])


async def test_a_cli_that_lingers_after_finish_is_not_waited_for(tmp_path):
    played = await take_notes(acting(FINISH, HANG, says("Too late."), grace=0.1), tmp_path)

    assert (played.finished, played.said) == (True, [])


@pytest.mark.parametrize(
    ("steps", "reason", "ends_run"),
    [
        ([["list"], says("I cannot.")], "Codex stopped without calling finish, saying: I cannot.", False),
        ([says("Which tools?")], "did not connect to mads's tools", False),
        ([BEGIN, ["complain", "out of memory"], ["exit", 3]], "exit code 3: out of memory", False),
        ([["complain", "node: not found"], ["exit", 127]], "did not start (exit code 127: node: not", True),
        ([fails("unexpected status 500")], "Codex failed: unexpected status 500", False),
        ([fails("unexpected status 404"), HANG], "check --model", True),
        ([fails("Quota exceeded. Switch to another /auth method")], "its plan's limit", True),
        ([fails("The model 'x' does not exist.")], "check --model", True),
        ([fails("unexpected status 401"), HANG], "run `codex login`", True),
    ],
)
async def test_without_finish_the_reason_says_what_happened(tmp_path, steps, reason, ends_run):
    played = await take_notes(acting(*steps), tmp_path)

    assert reason in played.reason
    assert (played.finished, played.ends_run) == (False, ends_run)


@every_agent
async def test_lines_that_make_no_sense_do_not_stop_the_work(tmp_path, agent):
    lines = [
        "Update available!",
        "[1]",
        {"type": ["x"]},
        {"type": "message", "role": "assistant"},
        {"type": "assistant", "message": {"content": [None]}},
        {"type": "turn.completed", "usage": {"input_tokens": None}},
    ]
    played = await take_notes(acting(*(["print", line] for line in lines), FINISH, agent=agent), tmp_path)

    assert played.finished
    assert len(played.transcript.splitlines()) == len(lines)


@every_agent
async def test_only_gemini_may_add_its_own_argument(tmp_path, agent):
    call = ["call", "add_note", {"text": "a", "wait_for_previous": True}]
    played = await take_notes(acting(call, agent=agent), tmp_path)

    assert played.notes == (["a"] if agent is Gemini else [])


@posix_only
@every_agent
async def test_the_prompt_goes_on_stdin_and_the_token_only_in_the_environment(tmp_path, monkeypatch, agent):
    monkeypatch.setenv("no_proxy", "intranet.example")
    brief = {"catalog": "é @home " * 50_000}
    await take_notes(acting(["describe", str(tmp_path / "seen")], agent=agent), tmp_path, brief=brief)

    seen = json.loads((tmp_path / "seen").read_text(encoding="utf-8"))
    assert read_brief(seen["prompt"]) == brief
    assert seen["token"] not in json.dumps(seen["arguments"]) + seen["files"]
    assert seen["modes"] == [0o600]
    assert seen["no_proxy"] == "intranet.example,127.0.0.1"


@pytest.mark.parametrize("channel", [fails, lambda text: ["complain", text]])
async def test_the_token_and_keys_stay_out_of_transcripts_and_reasons(tmp_path, monkeypatch, channel):
    monkeypatch.setenv("GATEWAY_API_KEY", "made-up-gateway-key")
    echo = "sent $TOKEN, made-up-gateway-key and sk-madeUpMadeUpMadeUp1234 for desk-lamps-and-lamp-shades"
    played = await take_notes(acting(says(echo), channel(echo), ["exit", 1]), tmp_path)

    cleaned = "sent [hidden], [hidden] and [hidden] for desk-lamps-and-lamp-shades"
    assert played.said == [cleaned]
    assert cleaned in played.reason
    assert cleaned in played.transcript
    assert "made" not in played.transcript


async def test_a_timeout_leaves_nothing_behind_and_keeps_the_usage(tmp_path):
    retry = {
        "type": "system",
        "subtype": "api_retry",
        "attempt": 1,
        "error_status": 529,
        "error": "overloaded",
    }
    steps = (
        *claude_reply(1_000, 100),
        ["print", retry],
        ["start_children", str(tmp_path / "pids"), True],
        HANG,
    )
    played = await take_notes(acting(*steps, agent=Claude), tmp_path, mission_timeout=4)

    assert "timed out after 4 s (last error: HTTP 529: overloaded)" in played.reason
    assert played.usage == Usage(1_000, 100, 0, 0.003)
    await assert_nothing_remains(tmp_path)


@pytest.mark.parametrize("interruptions", [1, 2])
async def test_an_interruption_leaves_nothing_behind_even_of_a_stubborn_cli(tmp_path, interruptions):
    driver = acting(["ignore_termination"], ["start_children", str(tmp_path / "pids"), True], HANG)
    mission = asyncio.create_task(take_notes(driver, tmp_path))
    while not (tmp_path / "pids").exists():
        await asyncio.sleep(0.02)
    for _ in range(interruptions):
        mission.cancel()
        await asyncio.sleep(0.1)

    with pytest.raises(asyncio.CancelledError):
        await mission
    await assert_nothing_remains(tmp_path)


@posix_only
async def test_children_do_not_outlive_a_cli_that_exits(tmp_path):
    await take_notes(acting(["start_children", str(tmp_path / "pids"), False], FINISH), tmp_path)

    await assert_nothing_remains(tmp_path)


@pytest.mark.parametrize(
    ("limit", "reason"), [({"max_tokens": 5_000}, "token budget"), ({"max_cost": 0.002}, "cost budget")]
)
async def test_a_spent_budget_ends_the_cli(tmp_path, limit, reason):
    steps = ["start_children", str(tmp_path / "pids"), True], *claude_reply(5_000, 100), HANG
    played = await take_notes(acting(*steps, agent=Claude), tmp_path, **limit)

    assert played.reason.startswith(reason)
    assert played.ends_run
    await assert_nothing_remains(tmp_path)


async def test_the_calls_of_the_reply_that_spent_the_budget_still_run(tmp_path):
    start, end = claude_reply(5_000, 100)
    asks = ["print", {"type": "assistant", "message": {"content": [{"type": "tool_use", "id": "1"}]}}]
    hears = ["print", {"type": "user", "message": {"content": [{"tool_use_id": "1"}]}}]
    steps = start, asks, end, ["sleep", 0.3], ["call", "add_note", {"text": "a"}], hears, HANG
    played = await take_notes(acting(*steps, agent=Claude), tmp_path, max_tokens=5_000)

    assert played.notes == ["a"]
    assert played.reason.startswith("token budget")


@pytest.mark.parametrize("limit", [0, 8_000])
async def test_near_a_limit_a_reply_is_capped_at_what_is_left(tmp_path, limit):
    caps = []

    class Watched(Claude):
        def launch(self, job):
            caps.append(job.max_output_tokens)
            return super().launch(job)

    await take_notes(acting(FINISH, agent=Watched), tmp_path, max_tokens=limit)
    assert 7_000 < caps[0] < limit if limit else caps == [None]


@every_agent
async def test_a_cli_is_not_started_on_a_budget_that_its_brief_would_pass(tmp_path, agent):
    brief = {"catalog": "coffee " * 5_000}
    played = await take_notes(acting(FINISH, agent=agent), tmp_path, brief=brief, max_tokens=10_000)

    assert played.reason.startswith("token budget too small")
    assert (played.ends_run, played.transcript) == (True, "")


async def test_a_cli_with_no_turn_limit_is_ended_when_its_calls_run_out(tmp_path):
    played = await take_notes(acting(*[["call", "add_note", {"text": "a"}]] * 5, HANG), tmp_path, max_turns=1)

    assert played.reason == "max turns: not finished after 1; raise --max-turns"


async def test_a_program_that_cannot_be_run_ends_the_run(tmp_path):
    played = await take_notes(CliDriver(Codex(), [str(tmp_path / "gone")]), tmp_path)

    assert played.reason.startswith("cannot start Codex")
    assert played.ends_run
    assert not list((tmp_path / "tmp").iterdir())


@pytest.mark.parametrize("provider", PROGRAMS)
def test_a_missing_cli_is_bad_input_until_its_variable_names_it(provider, monkeypatch):
    def ready():
        return next(status.ready for status in provider_statuses() if status.name == provider)

    with pytest.raises(InputError, match=f"npm install -g {PROGRAMS[provider].npm_package}"):
        cli_driver(provider, None)
    assert not ready()

    monkeypatch.setenv(PROGRAMS[provider].variable, sys.executable)
    assert cli_driver(provider, None).web_search
    assert ready()


@posix_only
def test_a_wrong_override_is_not_made_up_for_from_path(tmp_path, monkeypatch):
    (tmp_path / "bin" / "codex").touch(0o700)
    assert find_program("codex-cli") == str(tmp_path / "bin" / "codex")

    monkeypatch.setenv("MADS_CODEX_BIN", str(tmp_path / "typo"))
    with pytest.raises(InputError, match=r"MADS_CODEX_BIN is .*typo"):
        cli_driver("codex-cli", None)


@pytest.mark.parametrize(("total", "cost"), [(0, 1.5), (1.25, 1.25), (2, 2)])
def test_claudes_total_corrects_the_cost_unless_it_is_nothing(monkeypatch, total, cost):
    monkeypatch.setattr("mads_providers.agents.claude.priced", lambda *_, **__: Usage(9, 1, 0, 1.5))
    start = {"type": "message_start", "message": {"model": "some-model", "usage": {"input_tokens": 9}}}
    events = [
        {"type": "stream_event", "event": start},
        {"type": "stream_event", "event": {"type": "message_delta", "usage": {"output_tokens": 1}}},
        {"type": "result", "total_cost_usd": total},
    ]
    reader = ClaudeReader()
    assert sum((usage for event in events for usage in reader.read(event)), Usage()).cost_usd == cost
