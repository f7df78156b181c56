"""The run that a person makes of their edits in a page."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, cast

from mads_core.drafting.drafts import BrandKit, PlannedCampaign
from mads_core.drafting.markets import plan_of
from mads_core.drafting.texts import texts_in, with_text
from mads_core.editing.stages import OpenRun, Rewording, Stage, is_a_plan
from mads_core.errors import InputError
from mads_core.events import EventLog
from mads_core.google.account import Account, SearchAd
from mads_core.google.walk import rebuilt
from mads_core.issues import errors_in
from mads_core.rules import Rulebook
from mads_core.run.config import RunConfig
from mads_core.run.execution import Run
from mads_core.run.schedule import settle_work
from mads_core.run.successor import Successor, finished_run
from mads_core.run.writing import contexts_of
from mads_core.support.text import quoted
from mads_core.web import Web
from mads_core.workspace.folder import id_of
from mads_core.workspace.journal import DropUnplanned, SetPlan, SetWork
from mads_core.workspace.outcome import Outcome
from mads_core.workspace.store import RunStore


async def save(
    opened: OpenRun, stage: Stage, web: Web | None, config: RunConfig, log: EventLog, *, replaces: bool
) -> Outcome:
    """If it `replaces` the open run, that was never imported, and the change file starts where its did."""
    if opened.is_plan:
        return await _save_plan(opened, stage.run.outcome.drafts.plan, config, log)
    successor = Successor(finished_run(opened.run_dir), "edits")
    base = opened.first.run.account
    successor.take_by_hand(base, stage.run.account)
    follow_in_the_kits(successor, stage.rewordings)
    for each in stage.declined:
        successor.note(f"You declined this change of run {id_of(opened.run_dir)}. {each}.")
    successor.workspace.confirmed = tuple(sorted(stage.run.outcome.confirmed))
    if replaces:
        successor.take_the_place_of_the_old_run()
        # The list of changes starts where the change file does.
        successor.inheritance = replace(successor.inheritance, previous=successor.old.inheritance.previous)
    return await successor.execute(None, web, config.remembering(successor.workspace.settings), log)


def follow_in_the_kits(successor: Successor, rewordings: Sequence[Rewording]) -> None:
    """Later ads take their shared lines from a kit. A line that was removed, the merge keeps out."""
    if not rewordings:
        return
    rules = Rulebook(successor.workspace.input, successor.account)
    followed: list[Rewording] = []
    for part in successor.workspace.parts.values():
        for among, old in texts_in(part.drafts.brand_kit) if part.drafts.brand_kit else ():
            new, kit, check = old, cast(BrandKit, part.drafts.brand_kit), rules.of(part.input).brand_kit
            for each in rewordings:
                new = each.new if (each.among, each.old) == (among, new) else new
            if new in ("", old):
                continue
            changed = with_text(kit, among, old, new)
            # A kit is held to a model's rules, which are stricter than a person's.
            if len(errors_in(check(changed))) > len(errors_in(check(kit))):
                successor.note(f"Later ads will not have {quoted(new)}: mads may not write that line itself.")
            else:
                part.drafts = replace(part.drafts, brand_kit=changed)
                followed.append(Rewording(among, old, new))
    # So the kit's change is no news to the ads that stand, which keep just what the page showed.
    drafted = in_every_search_ad(successor.inheritance.drafted, followed)
    successor.inheritance = replace(successor.inheritance, drafted=drafted)


def in_every_search_ad(account: Account, rewordings: Sequence[Rewording]) -> Account:
    def in_ad(entity: Any, _: str) -> Any:
        for each in rewordings if isinstance(entity, SearchAd) else ():
            entity = with_text(entity, *each)
        return entity

    return rebuilt(account, in_ad)


async def _save_plan(
    opened: OpenRun, plan: tuple[PlannedCampaign, ...], config: RunConfig, log: EventLog
) -> Outcome:
    """In place, since it is not finished: whoever resumes it pays for the corrected plan."""
    with RunStore.open(opened.run_dir) as store:
        if not is_a_plan(store):
            raise InputError("The writing of this run has begun, so its plan can no longer be changed here.")
        config = replace(config.remembering(store.workspace.settings), plan_only=True)
        rules = Rulebook(store.workspace.input)
        for context in contexts_of(store, rules, config):
            context.store.commit(SetPlan(plan_of(plan, context.input.market_name)))
            context.store.commit(DropUnplanned())
            if context.store.workspace.work is not None:
                context.store.commit(SetWork(settle_work(context)))
        return await Run(store, None, None, config, log, rules).execute()
