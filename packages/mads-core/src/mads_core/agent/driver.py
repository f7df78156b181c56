"""The ports between a mission and whatever carries it out."""

import json
from collections.abc import Callable, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import Any, Protocol

from mads_core.agent.chat import ToolSpec, UserMessage
from mads_core.errors import ChatError
from mads_core.issues import Issue
from mads_core.usage import Usage


@dataclass(frozen=True, slots=True)
class Mission:
    """`reopening` gives a first message for only the work that is left, when that is much the shorter.

    A driver that pays to resend the conversation may start a new one from it after a turn.
    """

    id: str
    system: str
    opening: UserMessage
    reopening: Callable[[], UserMessage | None] | None = None


@dataclass(frozen=True, slots=True)
class ToolOutput:
    """What a call answers. It failed, and changed nothing, when it has errors."""

    result: Any = None
    errors: Sequence[Issue] = ()
    warnings: Sequence[Issue] = ()

    @property
    def ok(self) -> bool:
        return not self.errors

    def to_json(self) -> dict[str, Any]:
        body = {"result": self.result} if self.ok else {"errors": [each.for_agent() for each in self.errors]}
        return {"ok": self.ok, **body, "warnings": [each.for_agent() for each in self.warnings]}

    def to_text(self) -> str:
        return compact_json(self.to_json())


def compact_json(value: object) -> str:
    """JSON for a model to read: no spare tokens, and no lone surrogate that a request could not carry."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return text if text.isascii() else text.encode("utf-8", "replace").decode("utf-8")


class ToolHost(Protocol):
    """The tools of one attempt at one mission."""

    def specs(self) -> Sequence[ToolSpec]: ...

    async def call(self, name: str, arguments: object) -> ToolOutput:
        """Run a tool on an object or on JSON text. Whatever a model gets wrong is an output, not raised."""

    def finished(self) -> bool: ...


@dataclass(frozen=True, slots=True)
class Demand:
    """The most that a request may take. `price` gives the USD for so many input and output tokens."""

    input_tokens: int
    output_tokens: int
    price: Callable[[int, int], float | None] | None = None


class Attempt(Protocol):
    """What a driver may ask of, and must tell to, the run during one attempt."""

    max_turns: int
    timeout: float
    # The user's limit on one reply, thinking included.
    max_output_tokens: int | None
    # Whether the agent may search the web. A driver that is refused the tool calls `lose_web_search`.
    web_search: bool

    def say(self, text: str) -> None:
        """Pass on the agent's prose."""

    def spend(self, usage: Usage) -> None:
        """Count usage as soon as it is known, so that it is kept if the attempt is cut short."""

    def check_budget(self) -> None:
        """Raise `MissionError` if the run may not spend more."""

    def reserve(self, demand: Demand) -> AbstractAsyncContextManager[int]:
        """Hold a request's share of the budget, and give the output tokens that it may ask for.

        It waits for other requests if it must, and raises `MissionError` if the request cannot fit.
        """

    def restart_clock(self) -> None:
        """Give the attempt its time anew. It is waiting its turn at a vendor that does answer others."""

    def note_failure(self, failure: ChatError) -> None:
        """Record a request that failed, whether or not it is tried again."""

    def lose_web_search(self, reason: str) -> None: ...

    def transcribe(self, entry: dict[str, Any]) -> None:
        """Add a message to the mission's transcript."""

    def transcribe_stream(self, line: bytes) -> None:
        """Add a line of an agent CLI's own output, with its line end, to the mission's transcript."""


class Driver(Protocol):
    @property
    def web_search(self) -> bool:
        """Whether it can let the agent search the web."""

    async def run(self, mission: Mission, tools: ToolHost, attempt: Attempt) -> None:
        """Work until `tools.finished()`, or raise `MissionError`. A timeout arrives as cancellation."""
