"""`push`: carrying out a plan, one transaction at a time."""

import time
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from mads_core.errors import InputError, already
from mads_core.events import EventLog, EventSink
from mads_core.google.account import Account
from mads_core.google.api.gallery import logo_file
from mads_core.google.api.resources import image_key
from mads_core.issues import errors_in
from mads_core.report.push import change_lines
from mads_core.run.config import RunConfig
from mads_core.run.live import take_observations
from mads_core.run.pulling import finish_pull
from mads_core.run.push_plan import PushPlan, Work
from mads_core.run.sending import Pusher, PushResult, Validator
from mads_core.workspace.folder import folder_of, id_of, later_runs
from mads_core.workspace.ledger import customers_in

# After this many seconds, as when a person has been reading the plan, the account is read again first.
STALE_AFTER = 60.0
# Validation probably counts against the quota, and a day may have only 2,880 for it and the push.
MOST_VALIDATED = 1_200


async def push(
    plan: PushPlan,
    events: EventSink | None = None,
    *,
    dry_run: bool = False,
    validate_all: bool = False,
    exempt: Collection[str] = (),
    read_again: bool = False,
) -> PushResult:
    """Send a plan or, in a `dry_run`, have Google validate it. `exempt` are policies to ask a review under.

    Of a large plan only the start of each campaign is validated, unless you say `validate_all`.
    After a crash or a temporary failure, a new plan finishes the job. An outdated plan is an `InputError`:
    an old one is checked for that, and so is any with `read_again`.
    """
    with EventLog(events) as log:
        if (work := plan.work) is None:
            return PushResult(status="invalid", issues=tuple(errors_in(plan.issues)))
        if dry_run or validate_all:
            return await Validator(plan, work, log, exempt, None if validate_all else MOST_VALIDATED).send()
        if plan.operations and (read_again or time.monotonic() - work.planned_at > STALE_AFTER):
            fresh = await work.again(log)
            if not (fresh.work and fresh.does_the_same_as(plan)):
                raise InputError("the account or the run has changed since this plan was made; plan again")
            plan, work = fresh, fresh.work
        with work.ledger.writing():
            return await _recorded(Pusher(plan, work, log, exempt))


async def _recorded(pusher: Pusher) -> PushResult:
    plan, work = pusher.plan, pusher.work
    ledger, successor, gallery = work.ledger, work.successor, work.reading.gallery
    run_id = id_of(plan.run_dir)
    lines = [*change_lines(plan.changes, plan.figures), *(f"{each.name}: Started" for each in plan.starts)]
    ledger.log("started", run=run_id, operations=plan.operations, plan=lines)
    # What is noted from here on is a change to this.
    ledger.save(pusher.state)
    result = await pusher.send()
    ledger.log(
        "ended", run=run_id, status=result.status, operations=result.operations, failure=result.failure
    )
    if result.is_in_doubt:
        return result
    state = pusher.state
    uploaded = {file: pusher.names.get(image_key(gallery, file)) for file in gallery.files}
    state = replace(
        state,
        images=state.images | {file: name for file, name in uploaded.items() if name},
        logo=logo_file(successor.workspace.input.logo) if result.status == "success" else state.logo,
    )
    ledger.save(state)
    if result.status != "success":
        return result
    with already("The push is whole"):
        take_observations(successor, state, plan.customer)
        return replace(result, run_dir=await _next_run(work, state.account))


async def _next_run(work: Work, live: Account) -> Path | None:
    """People's changes, in Google Ads or in account.csv, go into a run for later commands to start from."""
    successor, run_dir = work.successor, work.successor.old.run_dir
    folder = folder_of(run_dir)
    # What people did in one of several accounts stays in its ledger, and so out of the others.
    if not successor.has_news or customers_in(folder)[1:] or later_runs(folder, id_of(run_dir)):
        return None
    config = RunConfig().remembering(successor.workspace.settings)
    outcome = await finish_pull(successor, live, None, config, EventLog(None))
    return outcome.run_dir if outcome.status == "success" else None
