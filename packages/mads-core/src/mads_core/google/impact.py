"""What bringing Google Ads to the next version does to where money goes, by whichever route it is done."""

from dataclasses import dataclass

from mads_core.google.account import Account, Campaign, unverified
from mads_core.google.changes import Create, Remove, Update, diff
from mads_core.google.entity import Entity, Hold, Status
from mads_core.google.walk import PAUSABLE, Node, as_imported


@dataclass(frozen=True, slots=True)
class Impact:
    """What stops, what serves again, and the campaigns whose daily budget changes."""

    pauses: tuple[Node, ...] = ()
    enables: tuple[Node, ...] = ()
    budgets: tuple[Update, ...] = ()


def impact(before: Account, after: Account) -> Impact:
    pauses, enables, budgets = [], [], []
    for change in diff(as_imported(before), as_imported(after)):
        if isinstance(change, Create):
            continue
        was = change.entity
        if isinstance(change, Remove):
            if change.part in PAUSABLE and was.may_spend:
                pauses.append(change.node)
            continue
        node = change.node._replace(entity=change.after)
        if change.after.status is Status.ENABLED:
            if was.status is not Status.ENABLED:
                enables.append(node)
        elif was.status is Status.ENABLED or must_pause_again(was, change.after):
            pauses.append(node)
        if "daily_budget" in change.fields:
            budgets.append(change)
    return Impact(tuple(pauses), tuple(enables), tuple(budgets))


def must_pause_again(was: Entity, now: Entity) -> bool:
    """A campaign that was exported paused may have been enabled since, so a new reason pauses it again."""
    if not (isinstance(was, Campaign) and isinstance(now, Campaign) and was.may_spend):
        return False
    old, new = (
        {place.key for place in unverified(*each.locations, *each.excluded_locations)} for each in (was, now)
    )
    has_new_doubt = Hold.UNVERIFIED_PLACE in now.reasons and bool(new - old)
    return has_new_doubt or bool(now.reasons - was.reasons - {Hold.NOT_STARTED})
