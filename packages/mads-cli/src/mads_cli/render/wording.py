"""Events and amounts in words."""

from collections.abc import Iterator, Sequence, Sized

from mads_core import events
from mads_core.issues import Issue
from mads_core.support.text import counted, printable, shorten
from mads_core.usage import Totals, Usage

MOST_ISSUES_LISTED = 200


def spending(usage: Usage | Totals | events.UsageReported) -> str:
    """Empty if no model was used."""
    if not (usage.input_tokens or usage.output_tokens):
        return ""
    tokens, cost = f"{usage.input_tokens:,} tokens in, {usage.output_tokens:,} out", usage.cost_usd
    return tokens if cost is None else f"{tokens}, ${cost:.{2 if cost >= 0.1 else 4}f}"


def used(totals: Totals) -> list[tuple[str, str]]:
    """As one of a summary's facts, or none."""
    return [("Used", spent)] if (spent := spending(totals)) else []


def issue_counts(errors: Sized, warnings: Sized) -> str:
    return f"{counted(len(errors), 'error')}, {counted(len(warnings), 'warning')}"


def issue_text(issue: Issue) -> str:
    return printable(": ".join(filter(None, (f"{issue.code} {issue.place}".strip(), issue.message))))


def issue_lines(issues: Sequence[Issue]) -> Iterator[str]:
    for issue in issues[:MOST_ISSUES_LISTED]:
        yield f"{issue.severity} {issue_text(issue)}"
    if hidden := issues[MOST_ISSUES_LISTED:]:
        yield f"and {len(hidden):,} more {hidden[0].severity}s; --format json lists all"


def describe(event: events.Event) -> Iterator[tuple[str, str]]:
    """An event as lines, each with the mission or step that it belongs to."""
    if isinstance(event, events.Validation):
        for line in (*issue_lines(event.errors), *issue_lines(event.warnings)):
            yield "validate", line
        yield "validate", issue_counts(event.errors, event.warnings)
    elif mission := getattr(event, "mission", None):
        if text := _mission_line(event):
            yield mission, text
    elif labelled := _run_line(event):
        yield labelled


def _mission_line(event: events.Event) -> str | None:
    match event:
        case events.MissionStarted(attempt=attempt):
            return "started" if attempt == 1 else f"started attempt {attempt}"
        case events.MissionFinished(ok=ok, reason=reason):
            return "finished" if ok else f"failed: {reason}"
        case events.AgentText(text=text):
            return shorten(text, 400)
        case events.ToolFinished(tool=tool, summary=summary, ok=ok):
            return f"{tool}: {summary}" if ok else f"{tool} refused: {summary}"
        case events.UsageReported():
            return spending(event)
    return None


def _run_line(event: events.Event) -> tuple[str, str] | None:
    match event:
        case events.RunStarted(run_dir=run_dir, provider=provider, model=model):
            return "run", f"{run_dir} with {provider} {model or ''}".strip()
        case events.Step(name=name, detail=detail):
            return name, detail
        case events.UrlChecked(url=url, status=status):
            return "url-check", f"{status or 'no answer'} {url}"
        case events.ArtifactWritten(path=path):
            return "files", f"wrote {path}"
    return None
