"""What Google itself has said of the rows of an export."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import replace

from mads_core.google.editor.reader import EditorExport
from mads_core.google.editor.words import ACCOUNT_LEVEL
from mads_core.google.walk import serving
from mads_core.issues import Issue
from mads_core.rules.findings import DEFERRED
from mads_core.support.text import quoted

# The rules that foretell Google's review. It knows nothing of the advertiser's own rules, of a negative
# that blocks a keyword, or of a page that has died since.
_REVIEWED = frozenset({"E01", "E02", "E03", "E04", "E08", "E13", "E14", "E40", "E51", "E52"})


def as_reviewed(issues: Iterable[Issue], approved_rows: Container[int | None]) -> Iterator[Issue]:
    for issue in issues:
        is_error = issue.severity == "error" or issue.is_deferred
        if is_error and issue.code in _REVIEWED and issue.row in approved_rows:
            message = f"{issue.message.removesuffix(DEFERRED)} (Google has approved it)"
            yield replace(issue, severity="warning", is_deferred=False, message=message)
        else:
            yield issue


def disapproval_issues(export: EditorExport) -> Iterator[Issue]:
    """Warnings, since Google's reason is not in the file and may lie outside it."""
    running = {("", ""), (ACCOUNT_LEVEL, "")}
    for campaign in serving(export.account).campaigns if export.disapprovals else ():
        running.update((campaign.name, name) for name in ("", *(group.name for group in campaign.groups)))
    for row, name, group, column, text, reasons in export.disapprovals:
        if (name, group) in running:
            what = f"the {'row with ' if row else ''}{column} {quoted(text)}" if column else "this row"
            why = ", ".join(reasons) or "see why in Google Ads"
            message = f"Google has disapproved {what}, so it does not serve: {why}"
            yield Issue("W40", "warning", "approval_status", message, name, group, text, row)
