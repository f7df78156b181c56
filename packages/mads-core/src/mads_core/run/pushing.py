"""`push`: carrying out a plan, one transaction at a time."""

import time
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from mads_core.errors import GoogleAdsError, InputError
from mads_core.events import EventLog, EventSink, Validation
from mads_core.events import Step as Progress
from mads_core.google.account import Account
from mads_core.google.api.gallery import logo_file
from mads_core.google.api.refusal import Fault, RefusedError
from mads_core.google.api.requests import Entry, entries_of, exempted, spelled
from mads_core.google.api.resources import image_key
from mads_core.google.api.steps import Step
from mads_core.google.changes import apply, differing
from mads_core.google.landing import with_resources
from mads_core.google.unconfirmed import Unconfirmed
from mads_core.google.walk import Address
from mads_core.issues import Issue, errors_in
from mads_core.report.push import change_lines
from mads_core.run.config import RunConfig
from mads_core.run.live import observed, take_observations
from mads_core.run.pulling import finish_pull
from mads_core.run.push_plan import PushPlan, Work
from mads_core.support.text import quoted
from mads_core.workspace.folder import folder_of, later_runs
from mads_core.workspace.status import EXIT_CODES

# After this many seconds, as when a person has been reading the plan, the account is read again first.
STALE_AFTER = 60.0
_ECHO = "TEMP_ID_RESOURCE_HAD_ERRORS"


@dataclass(frozen=True, kw_only=True)
class PushResult:
    """A push is `invalid` if Google refused some of it, for the `issues`, and `incomplete` after a `failure`.

    `operations` counts those that landed or, in a dry run, that passed. `exemptible` are the policies under
    which Google would review what it refused. `run_dir` is the new run, if people's changes have made one.
    """

    status: Literal["success", "incomplete", "invalid"]
    operations: int = 0
    issues: tuple[Issue, ...] = ()
    exemptible: tuple[str, ...] = ()
    failure: str = ""
    is_out_of_quota: bool = False
    run_dir: Path | None = None

    @property
    def exit_code(self) -> int:
        return EXIT_CODES[self.status]


async def push(
    plan: PushPlan, events: EventSink | None = None, *, dry_run: bool = False, exempt: Collection[str] = ()
) -> PushResult:
    """Send a plan or, in a `dry_run`, have Google validate it. `exempt` are policies to ask a review under.

    Whatever stops it, a new plan of the same run finishes the job. An outdated plan is an `InputError`.
    """
    with EventLog(events) as log:
        if (work := plan._work) is None:
            return PushResult(status="invalid", issues=tuple(errors_in(plan.issues)))
        if dry_run:
            return await _Sender(plan, work, log, exempt, is_dry=True).send()
        if plan.operations and time.monotonic() - work.planned_at > STALE_AFTER:
            fresh = await work.again(log)
            if not fresh._work or (fresh.changes, fresh.starts) != (plan.changes, plan.starts):
                raise InputError("the account or the run has changed since this plan was made; plan again")
            plan, work = fresh, fresh._work
        with work.ledger.writing():
            return await _recorded(plan, work, _Sender(plan, work, log, exempt))


async def _recorded(plan: PushPlan, work: Work, sender: "_Sender") -> PushResult:
    """The ledger is told before Google is, so that whatever lands is never taken for a person's doing."""
    ledger, state, successor = work.ledger, work.reading.state, work.successor
    run_id, gallery = plan.run_dir.resolve().name, work.reading.gallery
    ledger.log(
        "started", run=run_id, operations=plan.operations, plan=list(change_lines(plan.changes, plan.figures))
    )
    if plan.operations:
        ledger.save(
            replace(state, pending=Unconfirmed(run_id, *differing(state.account, work.reading.wanted)))
        )
    result = await sender.send()
    ledger.log(
        "ended", run=run_id, status=result.status, operations=result.operations, failure=result.failure
    )
    if sender.is_in_doubt:
        return result
    starting = {each.id for each in plan.starts}
    starts = [each.change for each in sender.landed if each.enables and each.change.entity.key in starting]
    changes = (each.change for each in sender.landed if not (each.enables and each.change in starts))
    built = with_resources(apply(state.account, changes), sender.created)
    # To start a campaign is a person's decision, which every run of the account is to keep.
    live = apply(built, starts)
    uploaded = {file: sender.names.get(image_key(gallery, file)) for file in gallery.files}
    state = replace(
        observed(state, built, live) if starts else state,
        account=live,
        images=state.images | {file: name for file, name in uploaded.items() if name},
        logo=logo_file(successor.workspace.input.logo) if result.status == "success" else state.logo,
    )
    ledger.save(state)
    take_observations(successor, state, plan.customer)
    return replace(result, run_dir=await _next_run(work, live))


async def _next_run(work: Work, live: Account) -> Path | None:
    """People's changes, in Google Ads or in account.csv, go into a run for later commands to start from."""
    successor, run_dir = work.successor, work.successor.old.run_dir
    if not successor.has_news or later_runs(folder_of(run_dir), run_dir.resolve().name):
        return None
    config = RunConfig().remembering(successor.workspace.settings)
    outcome = await finish_pull(successor, live, None, config, EventLog(None))
    return outcome.run_dir if outcome.status == "success" else None


@dataclass
class _Sender:
    plan: PushPlan
    work: Work
    log: EventLog
    exempt: Collection[str]
    is_dry: bool = False

    landed: list[Step] = field(default_factory=list)
    created: dict[Address, str] = field(default_factory=dict)
    # A request went out, and no reply says whether it landed.
    is_in_doubt: bool = False

    def __post_init__(self) -> None:
        self.names = dict(self.work.names)
        self._result = PushResult(status="success")
        steps = (step for each in self.work.requests.values() for request in each for step in request)
        made = (
            (each.resource.key, step) for step in steps for each in step.operations if each.verb == "create"
        )
        self._creators = dict(made) if self.is_dry else None

    async def send(self) -> PushResult:
        try:
            await self._campaigns()
        except GoogleAdsError as failure:
            codes = failure.codes if isinstance(failure, RefusedError) else None
            self.is_in_doubt = codes is None
            is_spent = "RESOURCE_EXHAUSTED" in (codes or ())
            self._result = replace(
                self._result, status="incomplete", failure=str(failure), is_out_of_quota=is_spent
            )
        if self._result.issues:
            self.log.emit(Validation(self._result.issues, ()))
        return self._result

    async def _campaigns(self) -> None:
        """After a refusal the rest of that campaign waits, as does whatever needs the money it frees."""
        is_money_held = False
        for campaign, requests in self.work.requests.items():
            rise = self.work.rises.get(campaign, 0)
            for request in () if is_money_held and rise > 0 else requests:
                # A dry run goes on, to find every fault.
                if not await self._request(request) and not self.is_dry:
                    is_money_held |= rise < 0
                    break

    async def _request(self, steps: list[Step]) -> bool:
        # Google cannot validate a change to what a dry run has not created.
        is_untestable = (
            self.is_dry and steps[0].enables and steps[0].operations[0].resource.key not in self.names
        )
        entries = [] if is_untestable else entries_of(steps, self.names, self._creators)
        try:
            names = await self._mutate(entries) if entries else []
        except RefusedError as refusal:
            if refusal.is_transient or any(each.operation is None for each in refusal.faults):
                raise
            return self._refused(entries, refusal.faults)
        self.landed += steps
        made = {
            each.operation.resource.key: name
            for each, name in zip(entries, names, strict=False)
            if each.operation.verb == "create"
        }
        self.names |= made
        self.created |= (own := {key.owner: name for key, name in made.items() if not key.role})
        if entries:
            done = min(self._result.operations + len(entries), self.plan.operations)
            self._result = replace(self._result, operations=done)
            place = next(iter(steps[0].change.node.owners), None)
            detail = (
                f"{place.label if place else 'the account'}: {done:,} of {self.plan.operations:,} operations"
            )
            self.log.emit(Progress("validate" if self.is_dry else "push", detail))
            if not self.is_dry:
                self.work.ledger.note_created(own)
                self.work.ledger.log("landed", campaign=place and place.label, resources=names)
        return True

    async def _mutate(self, entries: Sequence[Entry]) -> list[str]:
        customer = self.plan.customer
        operations = spelled(entries, self.names, customer.number)
        try:
            return await customer.mutate(operations, validate_only=self.is_dry)
        except RefusedError as refusal:
            faults = [each for each in refusal.faults if each.code != _ECHO]
            if not (self.exempt and faults and (again := exempted(operations, faults, self.exempt))):
                raise
            return await customer.mutate(again, validate_only=self.is_dry)

    def _refused(self, entries: Sequence[Entry], faults: Sequence[Fault]) -> bool:
        """Whether there was no real fault after all."""
        faults = [each for each in faults if each.code != _ECHO] or faults
        if self.is_dry:
            # The plan has checked the names. An old campaign gives one up only in a real push.
            faults = [each for each in faults if each.code != "DUPLICATE_CAMPAIGN_NAME"]
        issues = dict.fromkeys(_issues(entries, faults))
        if not issues:
            return True
        topics = (topic for each in faults if each.is_exemptible for topic in each.topics)
        result = self._result
        self._result = replace(
            result,
            status="invalid",
            issues=(*result.issues, *issues),
            exemptible=tuple(dict.fromkeys((*result.exemptible, *topics))),
        )
        if not self.is_dry:
            self.work.ledger.log("refused", issues=[each.to_json() for each in issues])
        return False


def _issues(entries: Sequence[Entry], faults: Sequence[Fault]) -> Iterator[Issue]:
    for fault in faults:
        (_, resource), step = entries[fault.operation or 0]
        node = step.change.node._replace(entity=getattr(step.change, "after", step.change.entity))
        # Which of an asset group's many texts it is.
        text = resource.key.role[-1] if resource.type.startswith("asset_group_") else ""
        at = f", at {quoted(text)}" if text and isinstance(text, str) else ""
        campaign, group, *_ = (*(owner.label for owner in node.owners), "", "")
        message = f"Google refuses the {node.noun} {quoted(node.entity.label)}{at}: {fault.message}"
        yield Issue(fault.code, "error", node.part, message, campaign, group, address=node.address)
