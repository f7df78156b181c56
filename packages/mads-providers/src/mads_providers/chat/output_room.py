"""How much output a model may be asked for. Limits differ by model and plan, so they are learnt."""

import math
import re

from mads_core.agent import ChatRequest
from mads_core.agent.sizes import SHORTEST_REPLY, bytes_in
from mads_core.defaults import FIRST_OUTPUT_TOKENS
from mads_providers.failures import ServerRefusalError

_ABOUT_OUTPUT_CAP = re.compile(r"max_?(completion|output)?_?tokens", re.IGNORECASE)
_ABOUT_INPUT = re.compile(r"\b(context|input|prompt)\b", re.IGNORECASE)
# A plan's tokens a minute, or a model's context. Both count the input and all the output that is asked for.
_TOTAL = re.compile(r"(?:too large.{0,300}?Limit|context length is) (\d{1,9})", re.IGNORECASE)
_INPUT = re.compile(r"(\d{1,9}) input tokens")
_REQUESTED = re.compile(r"requested (?:about |~)?(\d{1,9})", re.IGNORECASE)
# The next request will not have quite as many tokens to the byte.
_MARGIN = 1.05


class OutputRoom:
    """A refusal costs nothing, and may state a limit that is kept to from then on."""

    def __init__(self) -> None:
        self._most_output = math.inf
        self._most_in_all = math.inf
        self._tokens_a_byte = 0.0

    def for_request(self, request: ChatRequest) -> int:
        room = min(request.max_output_tokens, self._most_output)
        if self._most_in_all < math.inf:
            left = self._most_in_all - _MARGIN * self._tokens_a_byte * bytes_in(request)
            room = min(room, max(left, SHORTEST_REPLY))
        return int(room)

    def after(self, refusal: ServerRefusalError, request: ChatRequest) -> int | None:
        """Less room, with which the request may pass."""
        asked = request.max_output_tokens
        if total := _stated_total(refusal.message, asked):
            limit, input_tokens = total
            if not 0 <= input_tokens <= limit - SHORTEST_REPLY:
                return None
            self._most_in_all, self._tokens_a_byte = limit, input_tokens / bytes_in(request)
            room = self.for_request(request)
        elif _is_about_the_cap(refusal):
            room = _stated_cap(refusal, asked) or max(asked // 2, FIRST_OUTPUT_TOKENS)
        elif refusal.status in {400, 402, 413, 422} and "token" in refusal.message.lower():
            room = FIRST_OUTPUT_TOKENS
        else:
            return None
        return room if room < asked else None

    def confirm(self, refusal: ServerRefusalError, room: int) -> None:
        """A refused request has passed with this room. Only a fault of the cap itself holds for others."""
        if _is_about_the_cap(refusal):
            self._most_output = min(self._most_output, room)


def _is_about_the_cap(refusal: ServerRefusalError) -> bool:
    said = refusal.message
    names_only_the_cap = _ABOUT_OUTPUT_CAP.search(said) and not _ABOUT_INPUT.search(said)
    return refusal.is_about_request and bool(names_only_the_cap)


def _stated_total(said: str, asked: int) -> tuple[int, int] | None:
    """The limit on input and output together, and the input."""
    limit, read, requested = (pattern.search(said) for pattern in (_TOTAL, _INPUT, _REQUESTED))
    if limit and read:
        return int(limit[1]), int(read[1])
    return (int(limit[1]), int(requested[1]) - asked) if limit and requested else None


def _stated_cap(refusal: ServerRefusalError, asked: int) -> int | None:
    # A date in a model's name is no cap. Rounding down makes an exclusive bound safe.
    numbers = (int(each) // 8 * 8 for each in re.findall(r"(?<![\w-])\d{4,6}\b", refusal.message))
    return max((each for each in numbers if SHORTEST_REPLY <= each < asked), default=None)
