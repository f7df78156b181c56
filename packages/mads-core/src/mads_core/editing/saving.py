"""The runs that a person makes from a page: one with their edits, or one with an earlier run's account."""

from dataclasses import replace
from pathlib import Path

from mads_core.drafting.drafts import PlannedCampaign
from mads_core.drafting.markets import plan_of
from mads_core.editing.stages import OpenRun, Stage, is_a_plan
from mads_core.errors import InputError
from mads_core.events import EventLog
from mads_core.google.account import Account
from mads_core.google.changes import Update, apply, diff
from mads_core.google.entity import Hold, Origin
from mads_core.google.identity import identify
from mads_core.google.walk import present
from mads_core.rules import Rulebook
from mads_core.run.config import RunConfig
from mads_core.run.execution import Run
from mads_core.run.markets import contexts_of
from mads_core.run.schedule import settle_work
from mads_core.run.successor import Successor, finished_run
from mads_core.web import Web
from mads_core.workspace.journal import DropUnplanned, SetPlan, SetWork
from mads_core.workspace.outcome import Outcome
from mads_core.workspace.store import RunStore

# To go back to an earlier account brings back neither stock nor a page.
_FACTS_OF_TODAY = (Hold.NOT_ON_SALE, Hold.DEAD_PAGE)


async def save(
    opened: OpenRun, stage: Stage, web: Web | None, config: RunConfig, log: EventLog, *, replaces: bool
) -> Outcome:
    """If it `replaces` the open run, that was never imported, and the change file starts where its did."""
    if opened.is_plan:
        return await _save_plan(opened, stage.run.outcome.drafts.plan, config, log)
    successor = Successor(finished_run(opened.run_dir), "edits")
    base = opened.first.run.account
    _take(successor, base, stage.run.account)
    successor.workspace.confirmed = tuple(sorted(stage.run.outcome.confirmed))
    if replaces:
        successor.take_the_place_of_the_old_run()
    return await successor.execute(None, web, config.remembering(successor.workspace.settings), log)


async def restore(run_dir: Path, earlier: Path, web: Web | None, config: RunConfig, log: EventLog) -> Outcome:
    successor = Successor(finished_run(run_dir), "restore")
    now = present(successor.account)
    changes = (
        replace(each, after=each.after.held(each.entity.reasons))
        if isinstance(each, Update) and not each.entity.reasons.isdisjoint(_FACTS_OF_TODAY)
        else each
        for each in diff(now, present(finished_run(earlier).standing))
    )
    _take(successor, now, apply(now, changes))
    if not successor.is_edited:
        raise InputError(
            f"Run {earlier.name} has the same account as this one, so there is nothing to restore."
        )
    successor.note(f"This run restores the account of run {earlier.name}.")
    return await successor.execute(None, web, config.remembering(successor.workspace.settings), log)


def _take(successor: Successor, base: Account, edited: Account) -> None:
    """What is added under the name of something that was removed is that thing: Google still has it."""
    successor.take(base, identify(edited, successor.account), Origin.PERSON)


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
