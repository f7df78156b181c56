"""What every part of an account has: a status, and a record of who made it and who has touched it."""

from collections.abc import Container, Mapping, Set
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import ClassVar, NamedTuple, Self

from mads_core.google.limits import Slot
from mads_core.support.text import slugify

# In `by_hand`: a person wrote the whole entity.
EVERY_FIELD = "*"
# An id may be part of a file name, and those are short on Windows.
_LONGEST_ID = 80


class Status(StrEnum):
    ENABLED = "Enabled"
    PAUSED = "Paused"
    REMOVED = "Removed"


class Origin(StrEnum):
    AGENT = "agent"
    PATTERN = "pattern"
    OPTIMIZE = "optimize"
    PERSON = "person"
    LIVE = "live"


GENERATED = (Origin.AGENT, Origin.PATTERN)


class Hold(StrEnum):
    """A reason not to serve. Each source adds and lifts only its own, and a person can lift any."""

    # A campaign as it is first exported.
    NOT_STARTED = "not_started"
    UNVERIFIED_PLACE = "unverified_place"
    NOT_ON_SALE = "not_on_sale"
    # Negatives block every keyword.
    BLOCKED = "blocked"
    DEAD_PAGE = "dead_page"
    RESULTS = "results"
    BY_HAND = "by_hand"
    # These give the status Removed. Google Ads still holds the entity, paused, unless it is `DELETED` too.
    DROPPED = "dropped"
    REMOVED_BY_HAND = "removed_by_hand"
    DELETED = "deleted"


REMOVALS = frozenset({Hold.DROPPED, Hold.REMOVED_BY_HAND})


class TextKey(NamedTuple):
    """One entry of a list: the field, and the text as `normalize` gives it."""

    among: str
    text: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Entity:
    """`by_hand` names each field that a person set, and `edited_texts` each text that they added or removed.

    `resource` is the API's name for it, where that is known, and is not compared.
    `row` is where it stood in the file that it was read from, and is neither compared nor stored.
    """

    # Its name in messages.
    noun: ClassVar[str]
    # The fields that hold other entities, texts that searchers see, and pages.
    PARTS: ClassVar[tuple[str, ...]] = ()
    TEXTS: ClassVar[tuple[str, ...] | Mapping[str, Slot]] = ()
    URLS: ClassVar[tuple[str, ...]] = ()

    status: Status = Status.ENABLED
    holds: tuple[Hold, ...] = ()
    origin: Origin = Origin.AGENT
    by_hand: tuple[str, ...] = ()
    edited_texts: tuple[TextKey, ...] = ()
    resource: str = field(default="", compare=False, repr=False)
    row: int | None = field(default=None, compare=False, metadata={"exclude": True})

    @property
    def key(self) -> str:
        """What tells it from its siblings, in every version of the account."""
        raise NotImplementedError

    @property
    def label(self) -> str:
        """What a person would look for in Google Ads."""
        raise NotImplementedError

    @property
    def is_edited(self) -> bool:
        return bool(self.by_hand or self.edited_texts)

    @property
    def is_generated(self) -> bool:
        """Whether it is mads's own work, untouched."""
        return not self.is_edited and self.origin in GENERATED

    @property
    def may_spend(self) -> bool:
        return self.status is Status.ENABLED

    @property
    def reasons(self) -> frozenset[Hold]:
        """Why it does not serve. A file gives a status, and no hold."""
        if self.status is Status.ENABLED:
            return frozenset()
        return frozenset(self.holds or [Hold.BY_HAND if self.origin is Origin.LIVE else Hold.NOT_STARTED])

    @property
    def is_stopped_by_hand(self) -> bool:
        return not self.reasons.isdisjoint((Hold.BY_HAND, Hold.REMOVED_BY_HAND))

    def was_set_by_hand(self, name: str) -> bool:
        return name in self.by_hand or EVERY_FIELD in self.by_hand

    def held(self, holds: Set[Hold]) -> Self:
        """With just these holds, and the status that follows from them."""
        if holds == self.reasons:
            return self
        is_removed = not REMOVALS.isdisjoint(holds)
        holds = holds if is_removed else holds - {Hold.DELETED}
        status = Status.REMOVED if is_removed else Status.PAUSED if holds else Status.ENABLED
        return replace(self, status=status, holds=tuple(sorted(holds)))

    def with_hold(self, hold: Hold, applies: bool = True) -> Self:
        return self.held(self.reasons | {hold} if applies else self.reasons - {hold})


# The fields that only mads knows of. Google Ads shows none of them.
PROVENANCE = ("origin", "holds", "by_hand", "edited_texts", "items")


@dataclass(frozen=True, slots=True, kw_only=True)
class Editable(Entity):
    """What Google can change in place. Its `id` stays through renames and rewrites."""

    id: str = ""

    @property
    def key(self) -> str:
        return self.id


def new_id(name: str, taken: Container[str]) -> str:
    """From the first name, so that the same work always gives the same ids."""
    stem = found = slugify(name)[:_LONGEST_ID].rstrip("-") or "x"
    number = 1
    while found in taken:
        number += 1
        found = f"{stem}-{number}"
    return found
