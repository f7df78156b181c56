"""How large a request is, told before it is made and without the model's tokenizer."""

from collections.abc import Iterable, Iterator
from math import ceil

from mads_core.agent.chat import ChatRequest, ChatResponse, Message, ToolResults, UserMessage
from mads_core.agent.driver import compact_json

# Our prompts take three to four bytes a token. This leaves room for a finer tokenizer and a vendor's framing.
FEWEST_BYTES_A_TOKEN = 2.5
# Each call, result and message comes wrapped in an id, a name or a role.
_WRAPPING_BYTES = 60
# With room for less, a reply would be cut off before it held one ad group.
SHORTEST_REPLY = 1024


def most_tokens(size: int) -> int:
    """In so many bytes."""
    return ceil(size / FEWEST_BYTES_A_TOKEN)


def most_input_tokens(request: ChatRequest) -> int:
    """An estimate that errs high. As far as the last reply, it is the vendor's own count."""
    for index, message in reversed(list(enumerate(request.messages))):
        if isinstance(message, ChatResponse) and message.usage.input_tokens:
            added = bytes_in_messages(request.messages[index + 1 :])
            return message.usage.tokens + most_tokens(added)
    return most_tokens(bytes_in(request))


def bytes_in_reply(reply: ChatResponse) -> int:
    """The vendor's own parts hold its reasoning too."""
    return max(bytes_in_messages([reply]), _bytes(str(reply.opaque)))


def bytes_in(request: ChatRequest) -> int:
    tools = compact_json([(tool.name, tool.description, tool.input_schema) for tool in request.tools])
    return _bytes(tools) + _bytes(request.system) + bytes_in_messages(request.messages)


def bytes_in_messages(messages: Iterable[Message]) -> int:
    return sum(_bytes(text) + _WRAPPING_BYTES for message in messages for text in _texts(message))


def _texts(message: Message) -> Iterator[str]:
    match message:
        case UserMessage(text):
            yield text
        case ToolResults(results):
            yield from (each.content for each in results)
        case ChatResponse(text, calls):
            yield text or ""
            yield from (f"{call.name}{call.arguments}" for call in calls)


def _bytes(text: str) -> int:
    return len(text.encode("utf-8", "replace"))
