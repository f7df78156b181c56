"""Live progress on a terminal. Everything is drawn as `Text`, so no name is ever read as markup."""

import sys
import threading
from dataclasses import dataclass, field

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.spinner import Spinner
from rich.table import Table
from rich.text import Text

from mads_cli.render.summary import Summary
from mads_cli.render.wording import issue_lines, spending
from mads_cli.streams import silence
from mads_core import events
from mads_core.support.text import printable, shorten
from mads_core.usage import Usage


class _Console(Console):
    def on_broken_pipe(self) -> None:
        self.quiet = True
        silence(sys.stdout)


@dataclass
class _Mission:
    activity: str
    progress: events.Progress | None
    usage: Usage = field(default_factory=Usage)

    def figures(self) -> str:
        groups = (
            f"{self.progress.done}/{self.progress.planned} groups"
            if self.progress and self.progress.planned
            else ""
        )
        cost = "" if self.usage.cost_usd is None else f"${self.usage.cost_usd:.3f}"
        return "  ".join(
            filter(None, (groups, f"{self.usage.tokens:,} tokens" if self.usage.tokens else "", cost))
        )


class PrettyRenderer:
    """Running missions are redrawn in place; whatever has ended scrolls above them."""

    def __init__(self) -> None:
        self._console = _Console(highlight=False, soft_wrap=True)
        unicode = self._console.encoding.startswith("utf")
        self._good, self._bad = ("✓", "✗") if unicode else ("+", "x")
        self._spinner = Spinner("dots" if unicode else "line", style="cyan")
        self._running: dict[str, _Mission] = {}
        self._usage = Usage()
        self._pages = 0
        # Rich redraws from a thread of its own.
        self._lock = threading.Lock()
        self._live = Live(
            get_renderable=self._board, console=self._console, transient=True, refresh_per_second=8
        )

    def show(self, envelope: events.Envelope) -> None:
        self._live.start()
        with self._lock:
            lines = (
                self._track(envelope.event)
                if hasattr(envelope.event, "mission")
                else self._note(envelope.event)
            )
        for line in lines:
            self._console.print(line)

    def _track(self, event: events.Event) -> list[Text]:
        match event:
            case events.MissionStarted(mission=name, attempt=attempt, progress=progress):
                self._running[name] = _Mission("thinking" if attempt == 1 else f"attempt {attempt}", progress)
            case events.ToolFinished(mission=name, summary=summary, ok=ok, progress=progress):
                self._running[name].activity = summary if ok else f"repairing {summary}"
                self._running[name].progress = progress
            case events.UsageReported(mission=name):
                usage = Usage(event.input_tokens, event.output_tokens, event.cached_tokens, event.cost_usd)
                self._running[name].usage += usage
                self._usage += usage
            case events.AgentText(mission=name, text=text):
                return [Text(f"  {name}: {shorten(text, 300)}", "dim")]
            case events.MissionFinished(mission=name, ok=ok, reason=reason):
                detail = f"{self._running.pop(name).figures()} {reason or ''}"
                mark = (self._good, "green") if ok else (self._bad, "red")
                return [
                    Text.assemble(mark, f" {name}  ", (printable(detail.strip()), "dim" if ok else "red"))
                ]
        return []

    def _note(self, event: events.Event) -> list[Text]:
        match event:
            case events.RunStarted(provider=provider, model=model, run_dir=run_dir):
                return [
                    Text.assemble(
                        ("mads ", "bold"),
                        printable(f"{provider} {model or ''}".strip()),
                        (f"  {printable(run_dir)}", "dim"),
                    )
                ]
            case events.Step(name=name, detail=detail):
                return [Text.assemble(("- ", "cyan"), f"{name}  ", (printable(detail), "dim"))]
            case events.UrlChecked():
                self._pages += 1
            case events.Validation(errors=errors, warnings=warnings):
                return [
                    *(Text(f"  {line}", "red") for line in issue_lines(errors)),
                    *(Text(f"  {line}", "yellow") for line in issue_lines(warnings)),
                ]
        return []

    def _board(self) -> RenderableType:
        table = Table.grid(padding=(0, 1))
        for wide in (False, False, False, True):
            table.add_column(
                no_wrap=True, overflow="crop", max_width=max(self._console.width // 3, 10) if wide else None
            )
        with self._lock:
            # The totals stay in sight, however many missions there are.
            shown = [*self._running.items()][: max(1, self._console.height - 2)]
            more = len(self._running) - len(shown)
            for name, mission in shown:
                table.add_row(
                    self._spinner,
                    Text(name),
                    Text(mission.figures()),
                    Text(printable(mission.activity), "dim"),
                )
            spent, pages = spending(self._usage), self._pages
        totals = (f"{more} more running" if more else "", spent, f"{pages:,} pages checked" if pages else "")
        return Group(table, Text("  ".join(filter(None, totals)), "dim"))

    def pause(self) -> None:
        self._live.stop()

    def close(self, summary: Summary) -> None:
        self._live.stop()
        console = _Console(highlight=False, stderr=bool(summary.exit_code))
        for problem in summary.errors:
            console.print(Text.assemble(("error: ", "bold red"), printable(problem)))
        for caution in summary.cautions:
            console.print(Text.assemble(("caution: ", "bold yellow"), printable(caution)))
        console.print(
            Text(f"\n{printable(summary.headline)}", "bold red" if summary.exit_code else "bold green")
        )
        for note in summary.notes:
            console.print(Text(f"  {printable(note)}", "yellow"))
        facts = [*summary.facts, *summary.next_steps]
        width = max((len(label) for label, _ in facts), default=0)
        # Paths and commands stay on one line, so that they can be copied.
        for label, value in facts:
            console.print(Text.assemble((f"  {label:<{width}}  ", "bold"), printable(value)), soft_wrap=True)
