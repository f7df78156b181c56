"""What a command says when it ends."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from mads_core.events import Envelope
from mads_core.remedies import Remedy


@dataclass(frozen=True, slots=True)
class Summary:
    """`facts` are labelled lines, such as what to open next. `report` is Markdown for a job summary.

    `cautions` come before the headline. `next_command` is the `remedy` in words, unless the command sets it.
    """

    exit_code: int
    headline: str
    facts: Sequence[tuple[str, str]] = ()
    notes: Sequence[str] = ()
    errors: Sequence[str] = ()
    next_command: str = ""
    report: Path | None = None
    cautions: Sequence[str] = ()
    remedy: Remedy | None = None

    @property
    def next_steps(self) -> list[tuple[str, str]]:
        first = [("First", f"{self.remedy.first}.")] if self.remedy and self.remedy.first else []
        return [*first, ("Next", self.next_command)] if self.next_command else []


class Renderer(Protocol):
    def show(self, envelope: Envelope) -> None: ...

    def pause(self) -> None:
        """Leave the terminal to a question."""
        return

    def close(self, summary: Summary) -> None: ...
