"""The pieces in which any report speaks. Every field is plain text, which each format escapes."""

from dataclasses import dataclass
from typing import Literal

Tone = Literal["good", "caution", "bad"]


@dataclass(frozen=True, slots=True)
class Verdict:
    """What the reader sees first. `command` is what to run next, if anything."""

    tone: Tone
    title: str
    text: str
    next_step: str
    command: str = ""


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
