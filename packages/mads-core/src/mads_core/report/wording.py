"""The pieces in which any report speaks. Every field is plain text, which each format escapes."""

import re
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Literal, NamedTuple, Self
from urllib.parse import quote

from mads_core.google.account import Keyword, Match
from mads_core.google.entity import Entity, Hold, Status
from mads_core.support.money import format_cents

Tone = Literal["good", "caution", "bad"]

_PAUSES = {
    Hold.NOT_ON_SALE: "not on sale",
    Hold.UNVERIFIED_PLACE: "a place is not verified",
    Hold.BLOCKED: "negatives block every keyword",
    Hold.DEAD_PAGE: "its page is gone",
    Hold.RESULTS: "poor results",
}
_MATCH_MARKS = {Match.PHRASE: '"{}"', Match.EXACT: "[{}]", Match.BROAD: "{}"}
# Rules and briefs speak to a model too, which knows a setting by its key.
_PLAIN_WORDS = {
    "max_cpc": "highest bid allowed",
    "budget.daily": "total daily budget",
    "business.highlights": "highlights",
    "campaigns.formats": "required formats",
    "focus.urls": "focus pages",
    "focus.terms": "focus terms",
    "path1": "first path",
    "third_party": "third-party",
}
_KEYS = "|".join(map(re.escape, _PLAIN_WORDS))
_KEY = re.compile(rf"""("[^"]*")|(\b(?:the|an?|your|advertiser's) )?(?:budget\.(?=max_cpc))?\b({_KEYS})\b""")


class Link(NamedTuple):
    """Leads to the element with the id `anchor`, and there to the text that it `quotes`."""

    text: str
    anchor: str = ""
    quotes: str = ""


class Cell(str):
    """Text with a line for each link. `keys` name what its row is about, for an editor to act on."""

    links: tuple[Link, ...]
    keys: tuple[str, ...]

    def __new__(cls, *links: Link, keys: Iterable[str] = ()) -> Self:
        cell = super().__new__(cls, "\n".join(link.text for link in links))
        cell.links, cell.keys = links, tuple(keys)
        return cell


@dataclass(frozen=True, slots=True)
class Conclusion:
    """What the reader sees first, its `cautions` before all else.

    `command` is what to run next. `files` pair a case with what to import. `to_do` is what needs a person.
    """

    tone: Tone
    title: str
    text: str
    next_step: str
    command: str = ""
    files: tuple[tuple[str, str], ...] = ()
    cautions: tuple["Point", ...] = ()
    to_do: tuple[Link, ...] = ()


@dataclass(frozen=True, slots=True)
class Point:
    """A notice, or a step of a checklist."""

    title: str
    text: str = ""
    files: tuple[str, ...] = ()
    items: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Table:
    """`numeric` holds the indexes of the columns that align right."""

    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    numeric: tuple[int, ...] = ()

    @classmethod
    def of(cls, header: Sequence[str], rows: Sequence[Sequence[str]], numeric: Container[str] = ()) -> Self:
        """Without the columns that no row fills. Here `numeric` holds names."""
        filled = [any(row[column] for row in rows) for column in range(len(header))]
        kept = tuple(compress(header, filled))
        aligned = tuple(index for index, name in enumerate(kept) if name in numeric)
        return cls(kept, tuple(tuple(compress(row, filled)) for row in rows), aligned)


def status_in_words(entity: Entity) -> str:
    why = ", ".join(words for hold, words in _PAUSES.items() if hold in entity.reasons)
    return f"{entity.status.value}: {why}" if why else entity.status.value


def place(campaign: str, group: str) -> str:
    return " > ".join(filter(None, (campaign, group)))


def anchor(*ids: str) -> str:
    """The id in a page of the campaign or group with these ids."""
    return "/".join(("at", *(quote(each, safe="", errors="replace") for each in ids)))


def extras_anchor(*campaign: str) -> str:
    """Of the card with a campaign's assets and negatives, or the account's."""
    return f"{anchor(*campaign)}//"


def card_anchor(ids: Sequence[str], *, is_extra: bool) -> str:
    """Of the card that shows a thing in this campaign or group. The account has one only for its extras."""
    if is_extra:
        return extras_anchor(*ids)
    return anchor(*ids) if ids else ""


def plainly(text: str) -> str:
    """With words in place of the keys of business.toml. What it quotes stays as it is."""
    return _KEY.sub(lambda found: found[1] or f"{found[2] or 'the '}{_PLAIN_WORDS[found[3]]}", text)


def as_typed(keyword: Keyword) -> str:
    """As advertisers write it: `"phrase"`, `[exact]`."""
    return _MATCH_MARKS[keyword.match].format(keyword.text)


def with_matches(keywords: Iterable[Keyword]) -> list[str]:
    return [
        as_typed(each)
        + (f" (bid {format_cents(each.max_cpc)})" if each.max_cpc else "")
        + ("" if each.status is Status.ENABLED else " (paused)")
        for each in keywords
    ]
