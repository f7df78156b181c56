"""A new run with an earlier one's account, as far as today's facts allow."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path

from mads_core.drafting.adoption import following
from mads_core.drafting.texts import texts_in, with_text
from mads_core.editing.saving import take_by_hand
from mads_core.errors import InputError
from mads_core.events import EventLog
from mads_core.google.account import Account, AssetGroup, SearchAd
from mads_core.google.assets import Derived
from mads_core.google.changes import Change, Remove, Update, apply, diff
from mads_core.google.entity import Entity, Hold
from mads_core.google.text_merge import with_pins_in_order
from mads_core.google.walk import Node, present, texts_of, walk
from mads_core.issues import Issue
from mads_core.rules import Rulebook
from mads_core.run.config import RunConfig
from mads_core.run.successor import Successor, finished_run
from mads_core.support.text import few, quoted
from mads_core.web import Web
from mads_core.workspace.outcome import Outcome

# To go back to an earlier account brings back neither stock nor a page.
_FACTS_OF_TODAY = (Hold.NOT_ON_SALE, Hold.DEAD_PAGE)

# For an entity, its texts at fault, and what it is today.
Repair = Callable[[Node, set[str], Entity | None], Change | None]


async def restore(run_dir: Path, earlier: Path, web: Web | None, config: RunConfig, log: EventLog) -> Outcome:
    successor = Successor(finished_run(run_dir), "restore")
    now, then = present(successor.account), present(finished_run(earlier).standing)
    changes = (
        replace(each, after=each.after.held(each.entity.reasons))
        if isinstance(each, Update) and not each.entity.reasons.isdisjoint(_FACTS_OF_TODAY)
        else each
        for each in diff(now, then)
        if not isinstance(each.entity, Derived)
    )
    restored, outdated = _true_today(successor, now, apply(now, changes))
    if not any(not isinstance(each, Update) or each.visible_fields for each in diff(now, restored)):
        but = ", but for what is no longer true" if outdated else ""
        raise InputError(
            f"Run {earlier.name} has the same account as this one{but}, so there is nothing to restore."
        )
    take_by_hand(successor, now, restored)
    account = apply(successor.account, _disowned(successor, then))
    successor.inheritance = replace(successor.inheritance, edited=account)
    successor.note(f"This run restores the account of run {earlier.name}.")
    if outdated:
        successor.note(f"Not restored, since they no longer fit your input: {few(outdated)}.")
    return await successor.execute(None, web, config.remembering(successor.workspace.settings), log)


def _true_today(successor: Successor, now: Account, restored: Account) -> tuple[Account, list[str]]:
    """Without what has come to break a rule, as an old price does, and the names of that."""
    workspace = successor.workspace
    rules = Rulebook(workspace.input, successor.account)

    def faults(account: Account) -> list[Issue]:
        found = rules.account(following(workspace.all_drafts, account, workspace.input), account)
        return [each for each in found if each.severity == "error" or each.is_deferred]

    known, today = {each.fault for each in faults(now)}, {each.address: each.entity for each in walk(now)}
    outdated: list[str] = []
    repair: Repair
    for repair in (_reworded, _as_it_is_today):
        at_fault: defaultdict[tuple[str, ...], set[str]] = defaultdict(set)
        for issue in (each for each in faults(restored) if each.fault not in known):
            at_fault[*issue.address, issue.key].add(issue.text)
        changes = []
        for node in walk(restored):
            texts = at_fault.get((*(each.key for each in node.owners), node.entity.key))
            if texts and (change := repair(node, texts, today.get(node.address))):
                changes.append(change)
                outdated += (quoted(each or node.entity.label) for each in sorted(texts))
        restored = apply(restored, changes)
    return restored, list(dict.fromkeys(outdated))


def _reworded(node: Node, texts: set[str], today: Entity | None) -> Change | None:
    """A line gives way to the one that has since taken its place, or else goes."""
    if not isinstance(written := node.entity, SearchAd | AssetGroup):
        return None
    for field, text in [each for each in texts_in(written) if each[1] in texts]:
        since = {*texts_of(today)} - {*texts_of(written)} if today else ()
        lines = [each for each in getattr(today, field, ()) if each in since]
        new = "".join(get_close_matches(text, lines, 1))
        written = with_text(written, field, text, new)
        if isinstance(written, SearchAd):
            pins = (each._replace(text=new) if each.text == text else each for each in written.pins)
            written = replace(written, pins=tuple(pins))
    return Update(*node, with_pins_in_order(written)) if written != node.entity else None


def _as_it_is_today(node: Node, texts: set[str], today: Entity | None) -> Change | None:
    if node.entity.PARTS:
        return None
    return Update(*node, today) if today else Remove(*node)


def _disowned(successor: Successor, then: Account) -> Iterator[Update]:
    """A value that is back to what mads drafted is no longer one that a person set."""
    drafted = {each.address: each.entity for each in walk(successor.inheritance.drafted)}
    earlier = {each.address: each.entity for each in walk(then)}
    for node in walk(successor.account):
        entity, draft, was = node.entity, drafted.get(node.address), earlier.get(node.address)
        if entity.by_hand and draft and was:
            kept = tuple(
                name
                for name in entity.by_hand
                if was.was_set_by_hand(name) or getattr(entity, name, None) != getattr(draft, name, "")
            )
            yield Update(*node, replace(entity, by_hand=kept))
