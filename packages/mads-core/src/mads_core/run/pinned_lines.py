"""The advertiser's pinned lines, which outrank every draft and every edit."""

from collections.abc import Iterator

from mads_core.drafting.drafts import Drafts
from mads_core.errors import InputError
from mads_core.google.account import Account
from mads_core.google.changes import Update, diff
from mads_core.google.pins import in_every_ad
from mads_core.google.walk import present, texts_of
from mads_core.input import Input
from mads_core.support.text import counted, few, quoted
from mads_core.workspace.state import Workspace


def require_pins(old: Input, new: Input, drafts: Drafts, standing: Account) -> None:
    """A first line waits until the campaigns that mads planned, and that cannot show it, are stopped."""
    unable = {each.id for each in drafts.plan if not (each.is_adopted or each.kind.traits.buys_keywords)}
    campaigns = present(standing).campaigns if new.pinned and not old.pinned else ()
    if names := [
        quoted(each.name) for each in campaigns if each.id in unable and not each.is_stopped_by_hand
    ]:
        raise InputError(
            f"pinned: only Search ads can pin, so the lines would be missing from {few(names)}; first set "
            "each one's Campaign Status to Removed in account.csv, or have `mads revise` drop it"
        )


def with_pinned_lines(account: Account, workspace: Workspace) -> tuple[Account, list[str]]:
    """The account, and notes on what that did to ads which the drafts do not give whole."""
    lined, notes = account, list[str]()
    for part in workspace.parts.values():
        planned, before = {each.id for each in part.drafts.plan}, lined
        lined = in_every_ad(before, planned, part.input.pinned, part.withdrawn_lines)
        notes += () if lined is before else _notes(before, lined, part)
    return lined, notes


def _notes(before: Account, after: Account, workspace: Workspace) -> Iterator[str]:
    changes = [each for each in diff(before, after) if isinstance(each, Update)]
    if changes:
        places = few(list(dict.fromkeys(each.node.place for each in changes)))
        yield (
            f"The [[pinned]] lines of business.toml now hold in {counted(len(changes), 'ad')} that people "
            f"wrote or edited: {places}."
        )
    withdrawn = {each.text for each in workspace.withdrawn_lines}
    lost = {text for each in changes for text in {*texts_of(each.entity)} - {*texts_of(each.after)}}
    if names := [quoted(text) for text in sorted(lost - withdrawn)]:
        yield f"Taken out of those ads to make room for a pinned line: {few(names)}."
