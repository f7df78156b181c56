"""Recorded replies in place of a model, for tests and the `replay` provider."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Self

from pydantic import TypeAdapter, ValidationError

from mads_core.agent.chat import ChatRequest, ChatResponse
from mads_core.agent.driver import Attempt, Mission, ToolHost
from mads_core.agent.loop import LoopDriver
from mads_core.errors import ChatError, InputError


class ScriptedChatModel:
    """Gives its replies in order, raising those that are errors, and keeps the requests."""

    def __init__(self, replies: Iterable[ChatResponse | ChatError]) -> None:
        self._replies = iter(replies)
        self.requests: list[ChatRequest] = []

    async def complete(self, request: ChatRequest) -> ChatResponse:
        self.requests.append(request)
        reply = next(self._replies, None) or ChatError("the script has no more replies for this mission")
        if isinstance(reply, ChatError):
            raise reply
        return reply


class ScriptedDriver:
    """Plays each mission's replies through the real loop. A new attempt goes on where the last stopped."""

    web_search = False

    def __init__(self, missions: Mapping[str, Iterable[ChatResponse | ChatError]]) -> None:
        self.models = {mission: ScriptedChatModel(replies) for mission, replies in missions.items()}

    @classmethod
    def from_file(cls, path: str | Path) -> Self:
        """Read `{"missions": {"plan": [{"text", "tool_calls", "usage"}, ...], ...}}`."""
        script = TypeAdapter(dict[str, dict[str, list[ChatResponse]]])
        try:
            return cls(script.validate_json(Path(path).read_bytes())["missions"])
        except (OSError, ValidationError, KeyError) as error:
            raise InputError(f"{path}: not a readable replay script: {error}") from error

    async def run(self, mission: Mission, tools: ToolHost, attempt: Attempt) -> None:
        model = self.models.setdefault(mission.id, ScriptedChatModel(()))
        await LoopDriver(model).run(mission, tools, attempt)
