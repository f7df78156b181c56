"""The reports that a person reads before spending money.

`figures`, `markdown`, `chart`, `page` and the `base` templates serve any report. The rest describes a run.
"""

from mads_core.report.render import render_reports

__all__ = ["render_reports"]
