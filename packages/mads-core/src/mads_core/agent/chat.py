"""One turn with a language model."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from mads_core.usage import Usage

# Stands in for a reply with nothing in it, which no vendor takes back.
NO_REPLY = "(no reply)"


@dataclass(frozen=True, slots=True)
class ToolSpec:
    """Calls of a `concurrent` tool that stand next to each other in one turn run side by side."""

    name: str
    description: str
    input_schema: dict[str, Any]
    concurrent: bool = False


@dataclass(frozen=True, slots=True)
class ToolCall:
    """`arguments` is an object, or the JSON text as the model sent it, whole or not."""

    id: str = ""
    name: str = ""
    arguments: Mapping[str, Any] | str = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class ChatResponse:
    """A model's reply, which is also its message in later requests.

    `cut_off` says that it hit the output limit. `opaque` comes back untouched with the message: it is
    for the vendor's own parts, such as thinking blocks. `extra_usage` is that of other requests that
    the reply took. It is spent too, and says nothing of the conversation's size.
    """

    text: str | None = None
    tool_calls: Sequence[ToolCall] = ()
    usage: Usage = field(default_factory=Usage)
    cut_off: bool = False
    opaque: Any = None
    extra_usage: Usage = field(default_factory=Usage)


@dataclass(frozen=True, slots=True)
class UserMessage:
    """The first `shared_length` characters are the same in sibling missions, and so worth caching."""

    text: str
    shared_length: int = 0


@dataclass(frozen=True, slots=True)
class ToolResult:
    """`content` is JSON text."""

    call_id: str
    name: str
    content: str
    ok: bool


@dataclass(frozen=True, slots=True)
class ToolResults:
    """The answers to all the calls of the reply before it, in their order."""

    results: Sequence[ToolResult]


Message = UserMessage | ChatResponse | ToolResults


@dataclass(frozen=True, slots=True)
class ChatRequest:
    """`web_search` is asked only of a model whose own `web_search` attribute is true.

    A model that streams calls `on_progress` with the bytes of each piece that arrives. It is then timed out
    only by silence, and a reply that breaks off counts against the budget.
    """

    system: str
    messages: Sequence[Message]
    tools: Sequence[ToolSpec]
    max_output_tokens: int
    web_search: bool = False
    on_progress: Callable[[int], None] = field(default=lambda size: None, compare=False, repr=False)


class ChatModel(Protocol):
    async def complete(self, request: ChatRequest) -> ChatResponse:
        """Answer one turn or raise `ChatError`. The caller does all the retrying."""
