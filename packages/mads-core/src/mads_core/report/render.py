"""Both reports of a run, from one summary."""

from mads_core.report.page import render_page
from mads_core.report.pictures import thumbnails
from mads_core.report.run_markdown import run_markdown
from mads_core.report.summary import summarize
from mads_core.rules import Rulebook
from mads_core.workspace.outcome import Outcome


def render_reports(outcome: Outcome, rulebook: Rulebook | None = None) -> dict[str, bytes]:
    """`report.md` and `report.html`, whether the run succeeded or not.

    The run's own `rulebook` has read every text already, so passing it saves reading them again for claims.
    """
    summary = summarize(outcome, rulebook or Rulebook(outcome.input))
    return {
        "report.md": run_markdown(summary),
        "report.html": render_page(
            "run", summary.figures, run=summary, saved=summary, thumbnails=thumbnails(outcome)
        ),
    }
