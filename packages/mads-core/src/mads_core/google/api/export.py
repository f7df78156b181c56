"""A live account in the form of an export, for the rules and for Google's own verdicts."""

from dataclasses import replace
from itertools import count

from mads_core.google.account import Account
from mads_core.google.api.reader import Snapshot
from mads_core.google.editor import EditorExport
from mads_core.google.editor.assembly import Disapproval
from mads_core.google.walk import enabled, present, rebuilt, walk


def as_export(snapshot: Snapshot) -> EditorExport:
    """Its rows are numbered only so that an issue can be traced to what Google has approved."""
    numbers = count(1)
    account = rebuilt(present(snapshot.account), lambda entity, _: replace(entity, row=next(numbers)))
    approved = (node.entity.row or 0 for node in walk(account) if node.entity.resource in snapshot.approved)
    return replace(with_verdicts(account, snapshot), approved_rows=frozenset(approved))


def with_verdicts(account: Account, snapshot: Snapshot) -> EditorExport:
    """Any part of the account that was read, with what Google has disapproved of it."""
    disapprovals = []
    for node in walk(account) if snapshot.disapproved else ():
        if (reasons := snapshot.disapproved.get(node.entity.resource)) is not None and enabled([node.entity]):
            campaign, group, *_ = (*(owner.label for owner in node.owners), "", "")
            disapprovals.append(Disapproval(None, campaign, group, node.noun, node.entity.label, reasons))
    return EditorExport(account, disapprovals=tuple(disapprovals))
