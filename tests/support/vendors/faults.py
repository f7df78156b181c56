"""What can go wrong with one request."""

from dataclasses import dataclass, field
from enum import Enum, auto


class Fault(Enum):
    # Refusals, each in the vendor's own status and words.
    SERVER_ERROR = auto()
    BAD_KEY = auto()
    UNKNOWN_MODEL = auto()
    NO_QUOTA = auto()
    REFUSE_WEB_SEARCH = auto()  # only a request that asks for search is refused
    # The connection.
    STALL = auto()  # no answer until the client gives up
    DROP = auto()  # closed before any answer
    DROP_MIDWAY = auto()  # closed halfway through the answer
    GARBAGE = auto()  # 200, with a web page
    EMPTY = auto()  # 200, with an empty object
    # The reply.
    CUT_OFF = auto()  # the output limit falls inside the longest call
    CUT_OFF_THINKING = auto()  # the output limit falls before any text or call
    PAUSE = auto()  # Anthropic's pause_turn, in the middle of a search
    DECLINE = auto()  # a safety filter stops the reply


@dataclass(frozen=True)
class RateLimit:
    """A 429 that asks for this wait, in the way its vendor does."""

    seconds: float | None = None


@dataclass(frozen=True)
class Raw:
    """Exactly this answer. A body that is not text is sent as JSON."""

    status: int
    body: object = ""
    headers: dict[str, str] = field(default_factory=dict)
