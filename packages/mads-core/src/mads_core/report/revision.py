"""How a run's account differs from its parent's."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from typing import Any

from mads_core.google.account import Account, Campaign, Picture, Pin, Reach
from mads_core.google.changes import Change, Create, Remove, Update, field_title
from mads_core.google.listings import Listing
from mads_core.google.walk import enabled
from mads_core.report.campaigns import bidding_in_words, schedule_in_words
from mads_core.report.figures import Figures
from mads_core.report.wording import Cell, Link, Table, card_anchor, status_in_words
from mads_core.workspace.outcome import Outcome
from mads_core.workspace.state import Cause

CHANGE_COLUMNS = ("Where", "Change", "Before", "After")
MOST_PLACES_LISTED = 5
_BUDGET = field_title("daily_budget")
_CAUSES: dict[Cause, str] = {
    "instruction": "This run revises run {}.",
    "input": "This run brings run {} in line with your input.",
    "edits": "This run follows run {}, with the changes made to it since.",
    "restore": "This run follows run {}, and goes back to an earlier account.",
    "pull": "This run is run {} with what has changed in Google Ads.",
    "optimize": "This run is run {} with what its results called for.",
}
_REPLACES = "This run takes the place of run {}, and is compared with the account before that one."

Row = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class RevisionSummary:
    origin: str
    instruction: str
    changes: Table
    totals: tuple[tuple[str, str], ...]


def summarize_revision(outcome: Outcome, figures: Figures) -> RevisionSummary | None:
    parent = outcome.parent
    if not (parent and parent.run_id):
        return None
    rows = sorted(change_rows(outcome.changes, figures), key=lambda row: row[1] != _BUDGET)
    if outcome.status == "incomplete":
        # What is not rebuilt yet would read as dropped.
        rows, count = [], "Its changes are listed once it is complete."
    elif not outcome.may_be_live:
        count = "That run exported nothing, so the whole account is new."
    else:
        count = f"It makes {figures.counted(len(rows), 'change')}." if rows else "Nothing differs."
    origin = f"{(_REPLACES if parent.is_replaced else _CAUSES[parent.cause]).format(parent.run_id)} {count}"
    totals = compared(outcome.previous, outcome.account, figures) if rows else ()
    return RevisionSummary(origin, parent.instruction, changes_table(rows), totals)


def changes_table(rows: Iterable[Row]) -> Table:
    return Table(CHANGE_COLUMNS, tuple(merged_rows(rows)))


def compared(before: Account, after: Account, figures: Figures) -> tuple[tuple[str, str], ...]:
    """Each total of what may serve, before and after."""
    old, new = _totals(before, figures), _totals(after, figures)
    return tuple(
        (label, f"{now}, as before" if now == old[label] else f"{old[label]} → {now}")
        for label, now in new.items()
    )


def _totals(account: Account, figures: Figures) -> dict[str, str]:
    campaigns = [each for each in account.campaigns if each.may_spend]
    groups = enabled(group for each in campaigns for group in each.groups)
    keywords = sum(len(enabled(getattr(group, "keywords", ()))) for group in groups)
    return {
        "Total daily budget": figures.money(account.daily_total),
        "Campaigns": figures.number(len(campaigns)),
        "Running groups": figures.number(len(groups)),
        "Running keywords": figures.number(keywords),
    }


def merged_rows(rows: Iterable[Row]) -> Iterator[Row]:
    """A change that is the same in many places, as a new brand kit is in every ad, takes one row."""
    rows, places = list(rows), defaultdict(list)
    for where, *same in rows:
        places[tuple(same)].append(where)
    for where, *same in rows:
        if len(found := places[tuple(same)]) <= MOST_PLACES_LISTED:
            yield where, *same
        elif where is found[0]:
            first, *_ = getattr(found[0], "links", [Link(found[0])])
            yield Cell(first._replace(text=f"{first.text} and {len(found) - 1} other places")), *same


def change_rows(changes: Iterable[Change], figures: Figures) -> Iterator[Row]:
    """Where, what, before and after. A new or dropped campaign or group is one row, whatever it holds."""
    for change in changes:
        node, entity = change.node, change.entity
        noun = node.noun.capitalize()
        if isinstance(change, Update):
            subject = noun if node.part == "ads" else f"{noun} {entity.label}"
            for name in change.visible_fields:
                title = field_title(name)
                if entity not in node.owners:
                    title = f"{subject}: {title[0].lower()}{title[1:]}"
                yield _where(change, name), title, *_before_and_after(change, name, figures)
            continue
        shown = [(f"{noun} {'added' if isinstance(change, Create) else 'dropped'}", entity.label)]
        if isinstance(entity, Campaign):
            shown.append((_BUDGET, _in_words("daily_budget", entity.daily_budget, figures)))
        for title, value in shown:
            yield _where(change), title, *(("", value) if isinstance(change, Create) else (value, ""))


def _where(change: Change, name: str = "") -> Cell:
    """It leads to what came, or to where the rest went from."""
    node, came = change.node, change.entity.label if isinstance(change, Create) else ""
    if isinstance(change, Update):
        old, new = getattr(change.entity, name), getattr(change.after, name)
        fresh = [each for each in new if each not in old] if isinstance(new, tuple) else [new]
        came = next((each for each in fresh if type(each) is str), "")
    ids = [each.key for each in (change.parents if isinstance(change, Remove) else node.owners)]
    is_extra = change.part in ("assets", "negatives") and not ids[1:]
    quotes = came if name else getattr(change.entity, "text", came)
    return Cell(Link(node.place, card_anchor(ids, is_extra=is_extra), quotes))


def _before_and_after(change: Update, name: str, figures: Figures) -> tuple[str, str]:
    if name == "status":
        return status_in_words(change.entity), status_in_words(change.after)
    if name == "bidding" and isinstance(change.entity, Campaign) and isinstance(change.after, Campaign):
        return bidding_in_words(change.entity, figures), bidding_in_words(change.after, figures)
    old, new = getattr(change.entity, name), getattr(change.after, name)
    if isinstance(old, Reach):
        old, new = (
            tuple(key.replace("_", " ") for key, is_on in asdict(each).items() if is_on)
            for each in (old, new)
        )
    if isinstance(old, tuple) and name != "schedule":
        # Only what went and what came.
        old, new = (
            tuple(each for each in old if each not in new),
            tuple(each for each in new if each not in old),
        )
        if not (old or new):
            return "the old order", "a new order"
    return _in_words(name, old, figures), _in_words(name, new, figures)


def _in_words(name: str, value: Any, figures: Figures) -> str:
    match name, value:
        case "max_cpc", None:
            return "no bid of its own"
        case _, None:
            return ""
        case "daily_budget" | "max_cpc", _:
            return figures.money(value)
        case "schedule", _:
            return schedule_in_words(value)
        case _, Pin():
            return f"{value.text} at {value.position}"
        case _, Listing(is_excluded=True):
            return f"not {value.name}"
        case _, Listing(max_cpc=int(bid)):
            return f"{value.name} at {figures.money(bid)}"
        case _, Picture():
            return f"{value.id}: {value.prompt}"
        case _, tuple():
            return " | ".join(_in_words("", each, figures) for each in value)
        case _, bool():
            return "yes" if value else "no"
    return str(getattr(value, "name", None) or getattr(value, "id", value))
