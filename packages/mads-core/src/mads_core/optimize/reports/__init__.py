"""Reading the reports that Google Ads saves."""

from mads_core.optimize.reports.folder import Reports, Source, read_reports
from mads_core.optimize.reports.model import Flag, Level, Line, Metrics, Period, Report, Settings
from mads_core.optimize.reports.reader import read_report

__all__ = [
    "Flag",
    "Level",
    "Line",
    "Metrics",
    "Period",
    "Report",
    "Reports",
    "Settings",
    "Source",
    "read_report",
    "read_reports",
]
