"""What a rule finds."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

Severity = Literal["error", "warning"]


@dataclass(frozen=True, slots=True)
class Issue:
    """A broken rule. The message says how to repair it; the fields after it say where, when known.

    `address` holds the ids of its campaign and group, and `key` is that of the entity at fault.
    `is_deferred` marks a warning that becomes an error once what it concerns is enabled.
    """

    code: str
    severity: Severity
    path: str
    message: str
    campaign: str = ""
    group: str = ""
    text: str = ""
    row: int | None = None
    address: tuple[str, ...] = ()
    is_deferred: bool = False
    key: str = field(default="", compare=False)

    @property
    def fault(self) -> str:
        """What makes it the same issue in another version of the account. Another amount is another fault."""
        what = self.text or " ".join((self.path, *re.findall(r"\d[\d.,]*", self.message)))
        return " ".join((self.code, "/".join(self.address), what))

    def for_agent(self) -> dict[str, Any]:
        return {"code": self.code, "severity": self.severity, "path": self.path, "message": self.message}

    def to_json(self) -> dict[str, Any]:
        place = {"campaign": self.campaign, "group": self.group, "row": self.row}
        return self.for_agent() | {key: value for key, value in place.items() if value}

    @property
    def place(self) -> str:
        """Where a person finds it: `Brand > Coffee, row 12`."""
        names = " > ".join(filter(None, (self.campaign, self.group)))
        return ", ".join(filter(None, (names, f"row {self.row}" if self.row else ""))) or self.path


def error(code: str, path: str, message: str, text: str = "") -> Issue:
    return Issue(code, "error", path, message, text=text)


def warning(code: str, path: str, message: str, text: str = "") -> Issue:
    return Issue(code, "warning", path, message, text=text)


def errors_in(issues: Iterable[Issue]) -> list[Issue]:
    return [issue for issue in issues if issue.severity == "error"]


def faults_in(issues: Iterable[Issue]) -> list[Issue]:
    """The errors, and what would be one if it were not paused."""
    return [issue for issue in issues if issue.severity == "error" or issue.is_deferred]


def warnings_in(issues: Iterable[Issue]) -> list[Issue]:
    return [issue for issue in issues if issue.severity == "warning"]
