"""report.md and report.html of an optimization."""

from collections.abc import Iterator

from mads_core.report import markdown as md
from mads_core.report.optimization import Review, TitledTable, review
from mads_core.report.page import render_page
from mads_core.workspace.optimization import Optimization


def render_optimization(result: Optimization) -> dict[str, bytes]:
    content = review(result)
    return {
        "report.md": md.document(_blocks(content)),
        "report.html": render_page("optimize", content.figures, review=content),
    }


def _blocks(content: Review) -> Iterator[str]:
    figures = content.figures

    def section(part: TitledTable) -> tuple[str, ...]:
        return md.heading(2, part.title), md.escape(part.lead), md.table(part.table, figures)

    yield md.heading(1, f"{content.title}: what to change")
    yield md.escape(content.origin)
    yield from md.verdict(content.verdict)
    yield f"**To change something:** {content.how_to_change}" if content.how_to_change else ""
    yield md.labelled("In the agent's words:", content.summary) if content.summary else ""
    for decision in content.decisions:
        yield from section(decision)
    yield "## Where the money went"
    yield md.facts(content.totals, figures)
    yield md.table(content.campaigns, figures)
    if content.unconverted:
        yield from ("## For review: money that brought little", md.escape(content.unconverted_lead))
        yield from (md.table(table, figures) for table in content.unconverted)
    for part in content.background:
        yield from section(part)
    if content.observations:
        yield from ("## To look into", md.points(content.observations, figures))
    if content.steps:
        yield from ("## How to import", md.points(content.steps, figures, numbered=True))
    yield from section(content.files)
    yield md.bullets(content.notes, figures)
    yield "## Usage and cost"
    yield md.facts(content.usage.totals, figures)
