"""Running one mission: its prompt, its attempts, its time and the run's budget."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any, Literal

from mads_core import defaults
from mads_core.agent import Driver, Mission, UserMessage
from mads_core.agent.budget import Budget
from mads_core.agent.driver import Demand
from mads_core.agent.tools import MissionTools
from mads_core.errors import ChatError, InputError, MadsError, MissionError, StorageError
from mads_core.events import (
    AgentText,
    Emit,
    MissionFinished,
    MissionStarted,
    Step,
    ToolCalled,
    ToolFinished,
    UsageReported,
)
from mads_core.remedies import MissionLimit
from mads_core.support.files import append_to, json_line
from mads_core.support.text import counted, printable, shorten
from mads_core.usage import Totals, Usage

logger = logging.getLogger(__name__)

CALLS_PER_TURN = 4
LONGEST_AGENT_TEXT = 4_000


@dataclass(frozen=True, kw_only=True)
class AgentConfig:
    """The limits of every command that runs agents.

    `mission_timeout` is in seconds, for each attempt. A `max_tokens` of 0 is no limit. `max_cost` is in USD.
    Without `max_output_tokens`, the room for a reply grows when one is cut off.
    """

    max_turns: int = defaults.MAX_TURNS
    mission_timeout: float = defaults.MISSION_TIMEOUT
    max_tokens: int = defaults.MAX_TOKENS
    max_cost: float | None = None
    mission_retries: int = defaults.MISSION_RETRIES
    max_output_tokens: int | None = None

    def __post_init__(self) -> None:
        self._require(
            max_turns=1,
            max_tokens=0,
            mission_retries=0,
            mission_timeout=0.001,
            max_cost=0,
            max_output_tokens=1,
        )

    def _require(self, **least: float) -> None:
        low = [
            name for name in least if (value := getattr(self, name)) is not None and not value >= least[name]
        ]
        if low:
            raise InputError(*(f"{name} must be at least {least[name]}" for name in low))

    @property
    def max_calls(self) -> int:
        return self.max_turns * CALLS_PER_TURN


@dataclass(frozen=True, slots=True)
class MissionState:
    status: Literal["pending", "running", "finished", "failed"] = "pending"
    attempts: int = 0
    usage: Usage = field(default_factory=Usage)
    reason: str | None = None
    limit: MissionLimit | None = None


def totals_of(states: Mapping[str, MissionState]) -> Totals:
    usage = sum((state.usage for state in states.values()), Usage())
    failed = sum(state.status == "failed" for state in states.values())
    return Totals(usage.input_tokens, usage.output_tokens, usage.cost_usd, len(states), failed)


@cache
def prompt(*names: str) -> str:
    """A system prompt made of the named files in `prompts/`."""
    folder = files("mads_prompts")
    return "\n".join((folder / f"{name}.md").read_text(encoding="utf-8") for name in names)


@dataclass(frozen=True, slots=True)
class Assignment:
    """What one attempt starts from. `Mission` explains `reopening`."""

    system: str
    opening: UserMessage
    tools: MissionTools[Any]
    reopening: Callable[[], UserMessage | None] | None = None


class MissionRunner:
    """Runs the missions of one command under one budget. `save` is told every change of a mission's state."""

    def __init__(
        self,
        config: AgentConfig,
        emit: Emit,
        transcripts: Path,
        states: Mapping[str, MissionState] | None = None,
        save: Callable[[str, MissionState], None] = lambda mission, state: None,
    ) -> None:
        self.config = config
        self.emit = emit
        self.transcripts = transcripts
        self.states = dict(states or {})
        self.stop_reason: str | None = None
        self.was_rate_limited = False
        self._save = save
        spent = sum((state.usage for state in self.states.values()), Usage())
        self.budget = Budget(config.max_tokens, config.max_cost, spent)

    def is_finished(self, mission: str) -> bool:
        return mission in self.states and self.states[mission].status == "finished"

    @property
    def failure(self) -> str:
        """Why the missions are not all finished; empty if none was tried in vain."""
        failed = [(name, state.reason) for name, state in self.states.items() if state.status == "failed"]
        if self.stop_reason or not failed:
            return self.stop_reason or ""
        others = f" (and {counted(len(failed) - 1, 'other mission')})" if len(failed) > 1 else ""
        return f"{failed[0][0]} failed: {failed[0][1]}{others}"

    async def run(
        self,
        mission: str,
        driver: Driver,
        assign: Callable[["RunningAttempt"], Assignment],
        *,
        web_search: bool = False,
    ) -> bool:
        """Try the mission, unless it is finished, afresh each time. Say whether it is finished now."""
        for _ in range(1 + self.config.mission_retries):
            if self.is_finished(mission) or self._stop_if_spent():
                break
            attempt = RunningAttempt(self, mission, web_search and driver.web_search)
            await self._attempt(attempt, driver, assign(attempt))
            web_search = attempt.web_search
        return self.is_finished(mission)

    async def _attempt(self, attempt: "RunningAttempt", driver: Driver, assignment: Assignment) -> None:
        mission, tools = attempt.mission, assignment.tools
        number = self.states.get(mission, MissionState()).attempts + 1
        self._update(mission, status="running", attempts=number, reason=None, limit=None)
        self.emit(MissionStarted(mission, number, tools.progress()))
        attempt.watch(tools)
        failure: MissionError | None = MissionError("interrupted")
        try:
            task = Mission(mission, assignment.system, assignment.opening, assignment.reopening)
            failure = await self._drive(attempt, driver, task, tools)
        finally:
            # Only our own `finish` decides: an agent may crash after it, or exit cleanly without it.
            failure = failure or MissionError("the agent stopped without calling finish")
            reason = None if tools.finished() else printable(str(failure))
            limit = failure.limit if reason else None
            self._update(mission, status="failed" if reason else "finished", reason=reason, limit=limit)
            self.emit(MissionFinished(mission, reason is None, reason))

    async def _drive(
        self, attempt: "RunningAttempt", driver: Driver, mission: Mission, tools: MissionTools[Any]
    ) -> MissionError | None:
        """Why the driver gave up, if it did."""
        try:
            async with attempt.start_clock():
                await driver.run(mission, tools, attempt)
        except TimeoutError:
            last = f" (last error: {attempt.last_error})" if attempt.last_error else ""
            reason = f"timed out after {attempt.timeout:g} s{last}; raise --mission-timeout"
            return MissionError(reason, limit="mission_timeout")
        except MissionError as failure:
            if failure.ends_run:
                self.stop_reason = self.stop_reason or str(failure)
            return failure
        except MadsError as failure:
            return MissionError(str(failure))
        except Exception as failure:
            # A fault in someone's own model or driver must not cost the other missions their work.
            logger.debug("mission %s crashed", mission.id, exc_info=True)
            return MissionError(f"{type(failure).__name__}: {shorten(str(failure), 300)}")
        return None

    def _update(self, mission: str, **changes: Any) -> None:
        self.states[mission] = replace(self.states.get(mission, MissionState()), **changes)
        try:
            self._save(mission, self.states[mission])
        except StorageError as failure:
            self.stop_reason = self.stop_reason or str(failure)

    def spend(self, mission: str, usage: Usage) -> None:
        self.budget.spent += usage
        if self.config.max_cost is not None and usage.tokens and usage.cost_usd is None:
            self.stop_reason = self.stop_reason or "--max-cost cannot be kept: the model reports no cost"
        if usage.tokens or usage.cost_usd is not None:
            self._update(mission, usage=self.states[mission].usage + usage)
        self.emit(
            UsageReported(
                mission, usage.input_tokens, usage.output_tokens, usage.cached_tokens, usage.cost_usd
            )
        )

    def check_budget(self) -> None:
        if reason := self._stop_if_spent():
            raise MissionError(reason, ends_run=True)

    def _stop_if_spent(self) -> str | None:
        self.stop_reason = self.stop_reason or self.budget.overspend()
        return self.stop_reason


class RunningAttempt:
    """The `Attempt` that a driver is given."""

    def __init__(self, runner: MissionRunner, mission: str, web_search: bool) -> None:
        self.mission = mission
        self.max_turns = runner.config.max_turns
        self.timeout = runner.config.mission_timeout
        self.max_output_tokens = runner.config.max_output_tokens
        self.web_search = web_search
        self.last_error = ""
        self._runner = runner
        self._file_stem = mission.replace(":", "-")

    def start_clock(self) -> asyncio.Timeout:
        self._clock = asyncio.timeout(self.timeout)
        return self._clock

    def restart_clock(self) -> None:
        if not self._clock.expired():
            self._clock.reschedule(asyncio.get_running_loop().time() + self.timeout)

    def note_failure(self, failure: ChatError) -> None:
        self.transcribe({"role": "error", "text": str(failure)})
        if failure.rate_limited and not self._runner.was_rate_limited:
            self._runner.was_rate_limited = True
            self._runner.emit(Step("wait", "the provider limits the rate, so missions now take turns"))

    def watch(self, tools: MissionTools[Any]) -> None:
        """Report the tools' calls as events, whichever driver makes them."""
        runner, mission = self._runner, self.mission

        def finished(name: str, summary: str, ok: bool) -> None:
            runner.emit(ToolFinished(mission, name, summary, ok, tools.progress()))
            if tools.storage_error:
                # No model can mend a full disk, so asking one again would only cost money.
                runner.stop_reason = runner.stop_reason or str(tools.storage_error)

        tools.on_called = lambda name, subject: runner.emit(ToolCalled(mission, name, subject))
        tools.on_finished = finished

    def say(self, text: str) -> None:
        self._runner.emit(AgentText(self.mission, text[:LONGEST_AGENT_TEXT]))

    def spend(self, usage: Usage) -> None:
        self._runner.spend(self.mission, usage)

    def check_budget(self) -> None:
        self._runner.check_budget()

    @asynccontextmanager
    async def reserve(self, demand: Demand) -> AsyncIterator[int]:
        budget = self._runner.budget
        while budget.must_wait(demand):
            await self._off_the_clock(budget.release())
        self.check_budget()
        with budget.hold(demand) as output_tokens:
            yield output_tokens

    async def _off_the_clock(self, wait: Awaitable[None]) -> None:
        """A tight budget makes missions take turns, which must not use up their time."""
        now, due = asyncio.get_running_loop().time, self._clock.when()
        if due is None:
            return await wait
        left = due - now()
        self._clock.reschedule(None)
        await wait
        return self._clock.reschedule(now() + left)

    def lose_web_search(self, reason: str) -> None:
        self.web_search = False
        self.say(f"Going on without web search, which the model refused: {reason}")

    def transcribe(self, entry: dict[str, Any]) -> None:
        self.last_error = entry["text"] if entry.get("role") == "error" else ""
        append_to(self._runner.transcripts / f"{self._file_stem}.jsonl", json_line(entry))

    def transcribe_stream(self, line: bytes) -> None:
        append_to(self._runner.transcripts / f"{self._file_stem}.cli.jsonl", line)
