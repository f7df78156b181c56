"""The formats that write one line after another: plain, json and github."""

import json
import os
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TextIO

from mads_cli.render.summary import Renderer, Summary
from mads_cli.render.wording import MOST_ISSUES_LISTED, describe, issue_text
from mads_cli.streams import write_line
from mads_core.events import Envelope, MissionFinished, Validation
from mads_core.support.text import printable

# GitHub drops a job summary that is larger.
LARGEST_JOB_SUMMARY = 1024 * 1024


class PlainRenderer(Renderer):
    def show(self, envelope: Envelope) -> None:
        for source, text in describe(envelope.event):
            self._write(f"{time.strftime('%H:%M:%S')} [{source}] {text}", sys.stdout)

    def close(self, summary: Summary) -> None:
        for line in _summary_lines(summary):
            self._write(line, sys.stderr if summary.exit_code else sys.stdout)

    def _write(self, line: str, stream: TextIO) -> None:
        write_line(printable(line), stream)


def _summary_lines(summary: Summary) -> Iterator[str]:
    yield from (f"error: {problem}" for problem in summary.errors)
    yield from (f"caution: {caution}" for caution in summary.cautions)
    yield summary.headline
    yield from (f"note: {note}" for note in summary.notes)
    yield from (f"{label}: {value}" for label, value in (*summary.facts, *summary.next_steps))


class JsonRenderer(Renderer):
    """Events alone on stdout, in ASCII so that any console carries them."""

    def show(self, envelope: Envelope) -> None:
        write_line(json.dumps(envelope.to_json()), sys.stdout)

    def close(self, summary: Summary) -> None:
        for line in _summary_lines(summary):
            write_line(printable(line), sys.stderr)


class GithubRenderer(PlainRenderer):
    def show(self, envelope: Envelope) -> None:
        super().show(envelope)
        match envelope.event:
            case Validation(errors=errors, warnings=warnings):
                for issue in (*errors[:MOST_ISSUES_LISTED], *warnings[:MOST_ISSUES_LISTED]):
                    _annotate(issue.severity, issue.code, issue_text(issue))
            case MissionFinished(mission=mission, ok=False, reason=reason):
                _annotate("warning", "mission", f"{mission} failed: {reason}")

    def close(self, summary: Summary) -> None:
        for problem in summary.errors:
            _annotate("error", "mads", problem)
        for caution in summary.cautions:
            _annotate("warning", "mads", caution)
        super().close(summary)
        if summary.report and (target := os.environ.get("GITHUB_STEP_SUMMARY")):
            with suppress(OSError), Path(target).open("ab") as job_summary:
                report = summary.report.read_bytes()[:LARGEST_JOB_SUMMARY]
                job_summary.write(report[: report.rfind(b"\n") + 1])

    def _write(self, line: str, stream: TextIO) -> None:
        super()._write(_inert(line), stream)


def _inert(text: str) -> str:
    """The runner obeys `##[command]` anywhere in a line; `::command::` only at its start, which is ours."""
    return text.replace("##[", "## [")


def _annotate(level: str, title: str, message: str) -> None:
    write_line(f"::{level} title={title}::{_inert(printable(message)).replace('%', '%25')}", sys.stdout)
