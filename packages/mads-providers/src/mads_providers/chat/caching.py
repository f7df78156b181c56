"""Where a request is marked for the vendor's prompt cache, and which of its beginnings siblings share."""

import re
from collections.abc import Iterator, Sequence
from hashlib import sha256

from mads_core.agent import ChatRequest, ChatResponse, Message, UserMessage
from mads_core.agent.driver import compact_json
from mads_providers.chat.replies import Json

# Each goes on the block that ends a prefix. Both vendors take four in a request.
CLAUDE_MARK = {"cache_control": {"type": "ephemeral"}}
OPENAI_MARK = {"prompt_cache_breakpoint": {"mode": "explicit"}}
# By the maker, as a model's name on OpenRouter has it. The others' models cache without being asked.
_MARKS = {"anthropic": CLAUDE_MARK, "openai": OPENAI_MARK}

# These cache no prefix under 4,096 tokens, or under 2,048. The other models cache one of 1,024.
_CACHES_ONLY_LONG = re.compile(r"opus-4[-.][5-7]|haiku-[34]|3[-.](5-)?haiku|mythos-preview")
_CHARACTERS_A_TOKEN = 4


def marked_messages(conversation: Sequence[Message]) -> list[int]:
    """The places of the messages whose ends are marked, beside the system prompt and the shared text."""
    replies = [place for place, each in enumerate(conversation) if isinstance(each, ChatResponse)]
    # A write to the cache costs a quarter more than plain input, and a mission with siblings tends to end
    # in one turn, or in a second for repairs, so its own part is marked only once it takes a third.
    if len(replies) < 2 and _shared_text(conversation):
        return []
    # A vendor may look only at a mark or a little before it, so the last request's mark is repeated.
    return [place - 1 for place in (*replies, len(conversation))][-2:]


def text_parts(text: str, kind: str, mark: Json, shared_length: int = 0, *, marks_end: bool) -> list[Json]:
    """A text as blocks of this type, none of them blank, with a mark after the shared part."""
    pieces = ((text[:shared_length], mark), (text[shared_length:], mark if marks_end else {}))
    return [{"type": kind, "text": piece, **its_mark} for piece, its_mark in pieces if piece.strip()]


def prefixes_worth_waiting_for(request: ChatRequest, model: str) -> list[int]:
    """Those that this model is sure to cache. A wait for a shorter one would save nothing."""
    shortest = (4096 if _CACHES_ONLY_LONG.search(model) else 1024) * _CHARACTERS_A_TOKEN
    return [hash(prefix) for prefix in set(_prefixes(request)) if len(prefix) >= shortest]


def mark_for(provider: str, model: str) -> Json:
    """Empty for a model that takes none."""
    maker = model.lstrip("~").partition("/")[0] if provider == "openrouter" else provider
    return _MARKS.get(maker, {})


def is_sure_to_cache(provider: str, model: str) -> bool:
    """Whether it reads a beginning of a mission's usual length from its cache."""
    return bool(mark_for(provider, model)) and not _CACHES_ONLY_LONG.search(model)


def cache_key(request: ChatRequest) -> str:
    """Requests with one key go to one cache, so it is the same wherever the prompt begins the same."""
    prefix = next(_prefixes(request)).encode("utf-8", "replace")
    return f"mads-{sha256(prefix).hexdigest()[:24]}"


def _prefixes(request: ChatRequest) -> Iterator[str]:
    tools = [(tool.name, tool.description, tool.input_schema) for tool in request.tools]
    fixed = compact_json([tools, request.web_search]) + request.system
    yield fixed
    yield fixed + _shared_text(request.messages)


def _shared_text(conversation: Sequence[Message]) -> str:
    opening = conversation[0]
    return opening.text[: opening.shared_length] if isinstance(opening, UserMessage) else ""
