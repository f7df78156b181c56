"""`update`: bringing an account in line with its input."""

from contextlib import AsyncExitStack
from dataclasses import replace
from datetime import date
from pathlib import Path

from mads_core.drafting.adoption import with_items_tied
from mads_core.errors import InputError
from mads_core.events import EventLog, EventSink, Step
from mads_core.google.entity import Hold
from mads_core.google.walk import walk
from mads_core.input import Input, load_input
from mads_core.input.promotions import local_date
from mads_core.input.strategy import missing_products
from mads_core.missions.drivers import Drivers
from mads_core.remedies import Repeat
from mads_core.rules import Rulebook
from mads_core.rules.pages import UrlChecker
from mads_core.run.auditing import has_unread_texts, pass_over_what_stands
from mads_core.run.config import RunConfig
from mads_core.run.doubts import ask_if_doubtful
from mads_core.run.finalize import Finalizer
from mads_core.run.lines import require_pins
from mads_core.run.lookup import Lookup
from mads_core.run.markets import regroup
from mads_core.run.naming import following_titles
from mads_core.run.new_items import add_groups, no_group_note, split_notes, with_new_offers, without_unwritten
from mads_core.run.new_shelves import with_new_shelves
from mads_core.run.outdated import OutdatedTexts, refilled
from mads_core.run.refit import Refit, remembering
from mads_core.run.requoting import requoted
from mads_core.run.sold_out import naming_what_is_gone
from mads_core.run.strategy import with_strategy
from mads_core.run.successor import Successor
from mads_core.support.text import few, length, quoted
from mads_core.web import Web
from mads_core.workspace.copies import input_copies
from mads_core.workspace.folder import find_run
from mads_core.workspace.journal import Rewrite
from mads_core.workspace.outcome import Outcome
from mads_core.workspace.source import source_of, source_paths
from mads_core.workspace.state import Rewriting, Workspace
from mads_core.workspace.stored import StoredRun, read_run


async def update(
    run_dir: str | Path,
    drivers: Drivers | None = None,
    web: Web | None = None,
    config: RunConfig | None = None,
    events: EventSink | None = None,
    *,
    advertiser: Input | None = None,
    confirmed: bool = False,
    today: date | None = None,
    lookup: Lookup | None = None,
) -> Outcome:
    """Make a new run that follows the input, by default read again from where it was, as of `today`.

    With nothing to do, the outcome is the old run, untouched. A change that looks like a mistake, such as
    most items gone at once, is an `InputError` unless it is `confirmed`.
    """
    with EventLog(events) as log:
        successor = Successor(old := read_run(find_run(run_dir)), "input")
        config = (config or RunConfig()).remembering(old.workspace.settings)
        advertiser = advertiser or _read_again(old, today)
        if lookup:
            advertiser = await lookup.completed(advertiser, old.workspace.input, log.emit)
        rules = bring_up_to_date(successor, advertiser, config, drivers, confirmed=confirmed)
        if _is_same(successor) and await is_current(old, rules, web, config):
            log.emit(Step("update", "nothing has changed"))
            return successor.untouched(log, "success")
        if drivers and drivers.auditor:
            _mark_what_is_unread(successor, rules)
        if drivers and not successor.workspace.written:
            drivers.require_languages(advertiser)
        return await successor.execute(drivers, web, config, log, rules)


def _read_again(run: StoredRun, today: date | None) -> Input:
    if path := source_of(run.run_dir, run.workspace):
        return load_input(path, today=today)
    was = f"is no longer at {run.workspace.source[-1]}" if run.workspace.source else "has no known place"
    raise InputError(
        f"--business: this run's business.toml {was}; name it", remedy=Repeat({"business": "business.toml"})
    )


def _is_same(successor: Successor) -> bool:
    old, new = successor.old.workspace, successor.workspace
    states = [
        {
            name: (replace(each.input, notes=(), gone=(), markets=(), prepared_for=None), each.drafts)
            for name, each in one.parts.items()
        }
        for one in (old, new)
    ]
    is_settled = successor.old.version is not None and new.written and not successor.is_edited
    # A run that waits for its day cannot stand for an earlier one.
    is_in_time = (old.input.prepared_for or date.min) <= (new.input.prepared_for or local_date())
    return is_settled and is_in_time and states[0] == states[1]


def _mark_what_is_unread(successor: Successor, rules: Rulebook) -> None:
    workspace = successor.workspace
    pass_over_what_stands(successor.old, workspace)
    for part, standing in workspace.with_standing(successor.account):
        if has_unread_texts(part, standing, rules.of(part.input).facts):
            workspace.written = part.written = False
            # Only before its work is settled does a market take over what another's auditor has read.
            part.work = None if part is not workspace else part.work


async def is_current(run: StoredRun, rules: Rulebook, web: Web | None, config: RunConfig) -> bool:
    """Whether a finished run's drafts still give its account. Pages die and return, and mads changes."""
    async with AsyncExitStack() as stack:
        checker = None
        awaits_a_page = (
            any(Hold.DEAD_PAGE in node.entity.holds for node in walk(run.standing)) if web else False
        )
        if web and (config.skip_dead_pages or awaits_a_page) and not config.skip_url_check:
            checker = await stack.enter_async_context(
                UrlChecker(web, lambda event: None, allows_outages=True)
            )
        now = await Finalizer(run, rules, config, checker=checker).assembled()
    return now.version.account == run.standing


def bring_up_to_date(
    successor: Successor, advertiser: Input, config: RunConfig, drivers: Drivers | None, *, confirmed: bool
) -> Rulebook:
    """Do all that code can, and leave the rest as work for the `drivers`. The rules are the new input's."""
    workspace = successor.workspace
    workspace.source = source_paths(advertiser, successor.out(config)) or workspace.source
    successor.files = input_copies(advertiser)
    if unknown := list(missing_products(advertiser, workspace.input.strategy_urls)):
        raise InputError(*unknown)
    olds = []
    for part, new in regroup(workspace, advertiser.knowing(workspace.input), has_writer=drivers is not None):
        olds.append((part, old := part.input))
        part.input = remembering(new, old, part.drafts)
        require_pins(old, new, part.drafts, successor.account)
        if not confirmed and (part.drafts.plan or not part.markets):
            ask_if_doubtful(old, part.input, part.drafts)
    workspace.link_inputs()
    rules = Rulebook(workspace.input, successor.account)
    for part, old in olds:
        if part.drafts.plan:
            _follow(successor, part, old, rules.of(part.input), config, drivers)
    workspace.written = all(each.written for each in workspace.parts.values())
    return rules


def _follow(
    successor: Successor,
    workspace: Workspace,
    old: Input,
    rules: Rulebook,
    config: RunConfig,
    drivers: Drivers | None,
) -> None:
    """One part of the run, from its `old` input to the one that it now has."""
    new, has_writer = workspace.input, drivers is not None
    has_model, has_auditor = bool(drivers and not drivers.is_rule_based), bool(drivers and drivers.auditor)
    workspace.withdrawn_lines = tuple(
        each for each in (*workspace.withdrawn_lines, *old.pinned) if each not in new.pinned
    )
    if workspace.parent and workspace.parent.from_rules and not has_model:
        workspace.drafts = requoted(workspace.drafts, old, new, rules, successor.account)
    names = workspace.drafts.names
    refit = Refit(old, new, rules, successor.account, names, following_titles(names, old, new))
    drafts = refit.drafts(with_items_tied(workspace.drafts, successor.account, new))
    workspace.notes += tuple(refit.notes(drafts))
    successor.inheritance = replace(successor.inheritance, edited=refit.renames.account(successor.account))
    texts = OutdatedTexts(old, new, rules, everywhere=successor.old.version is None, has_auditor=has_auditor)
    outdated = texts.find(drafts, successor.account)
    outdated += tuple(naming_what_is_gone(drafts, old, rules.facts, {each.text for each in outdated}))
    if theirs := [quoted(each) for each in dict.fromkeys(texts.left_standing)]:
        workspace.cautions += (
            f"Texts that mads did not write repeat a fact that has changed: {few(theirs)}.",
        )

    has_more_room = config.max_ad_groups > (
        workspace.settings.limits.get("max_ad_groups") or config.max_ad_groups
    )
    waiting = set(workspace.waiting)
    items = [each for each in new.catalog if each.id not in old.items or each.id in waiting]
    items += (
        [each for each in new.catalog if each.id in old.items and each.id not in waiting]
        if has_more_room
        else []
    )
    drafts, unplaced = with_new_offers(drafts, old, new, successor.account, config.max_ad_groups)
    drafts, unshelved = with_new_shelves(
        drafts, old, new, successor.account, config, drivers.image_model if drivers else None
    )
    workspace.notes += (*unplaced, *unshelved)
    items += [each for each in new.catalog if each.short_name != old.items.get(each.id, each).short_name]
    # The strategy's products come first to what room there is.
    items = [*(each for each in new.featured if not old.puts_first(each.url)), *items]
    added = add_groups(
        drafts,
        [] if new.markets else list(dict.fromkeys(items)),
        new,
        successor.account,
        rules,
        config.max_ad_groups,
    )
    workspace.drafts, workspace.waiting, workspace.rewriting = (
        added.drafts,
        added.waiting,
        Rewriting(outdated),
    )
    workspace.notes += added.notes
    workspace.drafts, moved = with_strategy(workspace.drafts, old, new, successor.account)
    workspace.notes += moved

    has_new_names = not all(name.is_settled for name in workspace.drafts.names.values())
    if outdated or without_unwritten(workspace.drafts)[1] or (has_writer and has_new_names):
        if has_writer:
            workspace.work, workspace.written = None, False
        else:
            _do_without_a_writer(workspace, rules)
    workspace.notes += split_notes(drafts, workspace.drafts, added.drafts)


def _do_without_a_writer(workspace: Workspace, rules: Rulebook) -> None:
    """A text that quotes a lost fact or has outgrown its place goes. A false one stays, to be named."""
    texts = workspace.rewriting.texts
    if spare := {
        number: ""
        for number, each in enumerate(texts)
        if not each.breaks_a_rule or length(each.text) > each.slot.length
    }:
        Rewrite(spare).apply(workspace)
        for entry in refilled(workspace, rules) if len(spare) == len(texts) else ():
            entry.apply(workspace)
        names = few([quoted(texts[number].text) for number in spare])
        workspace.notes += (f"Taken out, since they no longer fit your input: {names}.",)
    plan, unwritten = without_unwritten(workspace.drafts)
    if unwritten:
        workspace.drafts = workspace.drafts.with_plan(plan)
        workspace.waiting += tuple(each for group in unwritten for each in group.entity_ids)
        workspace.notes += (
            no_group_note([each.name for each in unwritten], "`mads update` with a provider writes them"),
        )
