"""What a command says when it ends."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from mads_core.events import Envelope


@dataclass(frozen=True, slots=True)
class Summary:
    """`facts` are labelled lines, such as what to open next. `report` is Markdown for a job summary."""

    exit_code: int
    headline: str
    facts: Sequence[tuple[str, str]] = ()
    notes: Sequence[str] = ()
    errors: Sequence[str] = ()
    next_command: str = ""
    report: Path | None = None


class Renderer(Protocol):
    def show(self, envelope: Envelope) -> None: ...

    def close(self, summary: Summary) -> None: ...
