"""Changes of input that may be mistakes, and at which an update stops to ask."""

from collections.abc import Iterator

from mads_core.drafting.drafts import Drafts
from mads_core.errors import InputError
from mads_core.input import Input
from mads_core.remedies import Repeat
from mads_core.support.money import format_cents
from mads_core.support.text import counted, few


def ask_if_doubtful(old: Input, new: Input, drafts: Drafts) -> None:
    if doubts := [*_vanished(old, new, drafts), *_budget_turns_back(old, new, drafts)]:
        raise InputError(*doubts, remedy=Repeat({"yes": True}, "Check that your input is right"))


def _vanished(old: Input, new: Input, drafts: Drafts) -> Iterator[str]:
    """A feed that came down empty or cut off would pause most of the account."""
    listed, now = ({item.id for item in each.catalog} for each in (old, new))
    advertised = listed.intersection(group.only_item for _, group in drafts.groups())
    # One item that sells out is no sign of a bad feed, even if it is the only one with a group.
    for items, noun, least in ((listed, "item", 1), (advertised, "advertised item", 2)):
        if len(gone := items - now) >= least and len(gone) * 2 > len(items):
            names = few([item.name for item in old.catalog if item.id in gone])
            yield (
                f"catalog.file: {len(gone):,} of {counted(len(items), noun)} have gone or sold out at once "
                f"({names}), and their groups would be paused"
            )
            return


def _budget_turns_back(old: Input, new: Input, drafts: Drafts) -> Iterator[str]:
    """People may have changed the campaigns' budgets so far that a higher total would cut them."""
    was, now, spread = old.budget.daily, new.budget.daily, sum(each.daily_budget for each in drafts.plan)
    if spread and not new.markets and (now - was) * (now - spread) < 0:
        yield (
            f"budget.daily: you {'raised' if now > was else 'lowered'} it from {format_cents(was)} to "
            f"{format_cents(now)}, but the campaigns now have {format_cents(spread)} between them, so each "
            f"would {'be cut' if now > was else 'rise'}"
        )
