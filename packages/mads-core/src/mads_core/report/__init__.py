"""The reports that a person reads before spending money.

`summary` describes a run, `optimization` what `optimize` found, `audit` what `check` did, and `push` a plan.
`wording`, `figures`, `chart`, `usage`, `markdown`, `page` and the `base` templates serve any of them.
"""

from mads_core.report.render import render_reports

__all__ = ["render_reports"]
