"""A new run with an earlier one's account, under today's input."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from difflib import get_close_matches
from itertools import groupby, takewhile
from pathlib import Path

from mads_core.drafting.adoption import following
from mads_core.drafting.texts import texts_in, with_text
from mads_core.editing.saving import follow_in_the_kits, in_every_search_ad
from mads_core.editing.stages import Rewording
from mads_core.errors import InputError
from mads_core.events import EventLog
from mads_core.google.account import Account, AssetGroup, SearchAd
from mads_core.google.assets import Derived
from mads_core.google.changes import Change, Remove, Update, apply, diff, is_visible
from mads_core.google.entity import Entity, Hold
from mads_core.google.merge import merge
from mads_core.google.text_merge import differing_texts
from mads_core.google.walk import Node, present, texts_of, walk
from mads_core.issues import Issue, faults_in
from mads_core.rules import Rulebook
from mads_core.run.config import RunConfig
from mads_core.run.refit import budgets_within
from mads_core.run.successor import Successor, finished_run
from mads_core.support.text import few, quoted
from mads_core.web import Web
from mads_core.workspace.folder import line_of
from mads_core.workspace.outcome import Outcome
from mads_core.workspace.state import Workspace
from mads_core.workspace.stored import StoredRun, read_parent, read_run

# To go back to an earlier account brings back neither stock nor a page.
_FACTS_OF_TODAY = (Hold.NOT_ON_SALE, Hold.DEAD_PAGE)
_MOST_RUNS_BACK = 10_000

# For an entity, its texts at fault, and what it is today.
Repair = Callable[[Node, set[str], Entity | None], Change | None]


async def restore(run_dir: Path, earlier: Path, web: Web | None, config: RunConfig, log: EventLog) -> Outcome:
    successor, old = Successor(finished_run(run_dir), "restore"), finished_run(earlier)
    now, then = present(successor.account), present(_with_the_updates_since(old, run_dir))
    rewordings = _of_the_kits(old, successor.workspace, then)
    then = in_every_search_ad(_within_todays_budget(then, old, successor.workspace), rewordings)
    changes = (
        replace(each, after=each.after.held(each.entity.reasons))
        if isinstance(each, Update) and not each.entity.reasons.isdisjoint(_FACTS_OF_TODAY)
        else each
        for each in diff(now, then)
        if not isinstance(each.entity, Derived)
    )
    restored, outdated = _true_today(successor, now, apply(now, changes))
    if not any(map(is_visible, diff(now, restored))):
        raise InputError(
            f"There is nothing to restore: under today's input, run {earlier.name} gives the same account as "
            "this one. To take back an update, change the input and run `mads update`."
        )
    successor.take_by_hand(now, restored)
    follow_in_the_kits(successor, rewordings)
    account = apply(successor.account, _disowned(successor, then))
    successor.inheritance = replace(successor.inheritance, edited=account)
    successor.note(f"This run restores the account of run {earlier.name}, under today's input.")
    if outdated:
        successor.note(f"Not restored, since they no longer fit your input: {few(outdated)}.")
    return await successor.execute(None, web, config.remembering(successor.workspace.settings), log)


def _with_the_updates_since(old: StoredRun, newest: Path) -> Account:
    """No later update would make them again, so an old phone number or place would stay for good."""
    line = takewhile(lambda each: not each.samefile(old.run_dir), line_of(newest, _MOST_RUNS_BACK))
    account = old.standing
    for is_update, runs in groupby(reversed([*line]), _is_an_update):
        if is_update:
            # Of many nights' updates, only the two ends are read.
            ends = [*runs]
            first, last = read_run(ends[0]), read_run(ends[-1])
            if last.version:
                account = merge(first.inheritance.drafted, account, last.version.drafted)
    return account


def _is_an_update(run_dir: Path) -> bool:
    parent = read_parent(run_dir)
    return bool(parent and parent.cause == "input")


def _within_todays_budget(account: Account, old: StoredRun, today: Workspace) -> Account:
    """As in an update, a new total keeps each campaign's share, even one that a person set."""
    campaigns = {each.id: each for each in account.campaigns}
    for name, part in today.parts.items():
        budget, was = part.input.budget, old.workspace.parts.get(name)
        planned = [
            *(each for each in part.drafts.plan if each.id in campaigns),
            *(was.drafts.plan if was else ()),
        ]
        plan = [*{each.id: each for each in planned}.values()]
        if part.input.markets or (was and was.input.budget.daily == budget.daily):
            continue
        for each, amount in zip(plan, budgets_within(budget, plan), strict=True):
            if each.id in campaigns and amount:
                campaigns[each.id] = replace(campaigns[each.id], daily_budget=amount)
    return replace(account, campaigns=tuple(campaigns.values()))


def _of_the_kits(old: StoredRun, today: Workspace, restored: Account) -> list[Rewording]:
    """A shared line that no ad had then gives way to the one that stood in its place, if that is back."""
    had, has = (
        {text for node in walk(each) for text in texts_of(node.entity)} for each in (old.standing, restored)
    )
    kits = (
        (part.drafts.brand_kit, was.drafts.brand_kit)
        for name, part in today.parts.items()
        if (was := old.workspace.parts.get(name))
    )
    return [
        Rewording(among, line, earlier)
        for kit, earlier_kit in kits
        for among in ("headlines", "descriptions")
        for line, earlier in zip(getattr(kit, among, ()), getattr(earlier_kit, among, ()), strict=False)
        if line not in had and earlier in has and earlier not in getattr(kit, among)
    ]


def _true_today(successor: Successor, now: Account, restored: Account) -> tuple[Account, list[str]]:
    """Without what has come to break a rule, as an old price does, and the names of that."""
    workspace = successor.workspace
    rules = Rulebook(workspace.input, successor.account)

    def faults(account: Account) -> list[Issue]:
        return faults_in(rules.account(following(workspace.all_drafts, account, workspace.input), account))

    known, today = {each.fault for each in faults(now)}, {each.address: each.entity for each in walk(now)}
    outdated: list[str] = []
    repair: Repair
    for repair in (_with_todays_lines, _as_it_is_today):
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


def _with_todays_lines(node: Node, texts: set[str], today: Entity | None) -> Change | None:
    """A line gives way to the one that has since taken its place, or else goes."""
    if not isinstance(written := node.entity, SearchAd | AssetGroup):
        return None
    for field, text in [each for each in texts_in(written) if each[1] in texts]:
        since = {*texts_of(today)} - {*texts_of(written)} if today else ()
        lines = [each for each in getattr(today, field, ()) if each in since]
        new = "".join(get_close_matches(text, lines, 1))
        written = with_text(written, field, text, new)
    return Update(*node, written) if written != node.entity else None


def _as_it_is_today(node: Node, texts: set[str], today: Entity | None) -> Change | None:
    if today:
        return Update(*node, today)
    return None if node.entity.PARTS else Remove(*node)


def _disowned(successor: Successor, then: Account) -> Iterator[Update]:
    """A value or a text that is back to what mads drafted is no longer one that a person set."""
    drafted = {each.address: each.entity for each in walk(successor.inheritance.drafted)}
    earlier = {each.address: each.entity for each in walk(then)}
    for node in walk(successor.account):
        entity, draft, was = node.entity, drafted.get(node.address), earlier.get(node.address)
        if entity.is_edited and draft and was:
            kept = tuple(
                name
                for name in entity.by_hand
                if was.was_set_by_hand(name) or getattr(entity, name, None) != getattr(draft, name, "")
            )
            theirs = {*was.edited_texts, *differing_texts(entity, draft)}
            texts = tuple(each for each in entity.edited_texts if each in theirs)
            yield Update(*node, replace(entity, by_hand=kept, edited_texts=texts))
