"""Giving Google a plan's requests, to carry out or only to validate."""

import time
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from mads_core.errors import GoogleAdsError, InputError
from mads_core.events import EventLog, Validation
from mads_core.events import Step as Progress
from mads_core.google.api.refusal import Fault, RefusedError
from mads_core.google.api.requests import Entry, cut, entries_of, exempted, is_exemptible, objections, spelled
from mads_core.google.api.steps import Step
from mads_core.google.changes import apply, differing
from mads_core.issues import Issue
from mads_core.run.push_order import Request, refusal_at
from mads_core.run.push_plan import PushPlan, Work
from mads_core.support.files import new_run_path
from mads_core.workspace.ledger import Sent
from mads_core.workspace.status import EXIT_CODES


@dataclass(frozen=True, kw_only=True)
class PushResult:
    """A push is `invalid` if Google refused some of it, for the `issues`, and `incomplete` after a `failure`.

    `operations` counts those that landed or, in a dry run, that passed. `exemptible` are the policies under
    which Google would review what it refused. `held` names the campaigns of which something waits behind
    a refusal. `run_dir` is the new run, if people's changes have made one.
    """

    status: Literal["success", "incomplete", "invalid"]
    operations: int = 0
    issues: tuple[Issue, ...] = ()
    exemptible: tuple[str, ...] = ()
    held: tuple[str, ...] = ()
    failure: str = ""
    # Whether the failure is one that passes, so that the same push can get further.
    is_temporary: bool = False
    is_out_of_quota: bool = False
    # No reply says whether one more request landed.
    is_in_doubt: bool = False
    run_dir: Path | None = None

    @property
    def exit_code(self) -> int:
        return EXIT_CODES[self.status]


class _Sender:
    is_dry: bool

    def __init__(self, plan: PushPlan, work: Work, log: EventLog, exempt: Collection[str]) -> None:
        self.plan, self.work, self.names = plan, work, dict(work.names)
        self._log, self._exempt, self._result = log, exempt, PushResult(status="success")

    async def send(self) -> PushResult:
        try:
            await self._send_all()
        except GoogleAdsError as failure:
            refusal = failure if isinstance(failure, RefusedError) else None
            self._result = replace(
                self._result,
                status="incomplete",
                failure=str(failure),
                is_temporary=refusal.is_temporary if refusal else True,
                is_out_of_quota=refusal.is_out_of_quota if refusal else False,
                is_in_doubt=not (refusal or self.is_dry),
            )
        except InputError as failure:
            # The sign-in has ended, so the request never left. Those before it may have landed.
            self._result = replace(self._result, status="incomplete", failure=str(failure))
        if self._result.issues:
            self._log.emit(Validation(self._result.issues, ()))
        return self._result

    async def _send_all(self) -> None:
        raise NotImplementedError

    async def _mutate(self, entries: Sequence[Entry]) -> tuple[list[str], Sequence[Fault]]:
        """The resource names, or what Google finds wrong with this request. Any other failure is raised."""
        if (faults := objections(entries)) or not entries:
            return [], faults
        customer = self.plan.customer
        operations = spelled(entries, self.names, customer.number)
        try:
            try:
                return await customer.mutate(operations, validate_only=self.is_dry), ()
            except RefusedError as refusal:
                if not (again := exempted(operations, entries, refusal.faults, self._exempt)):
                    raise
                return await customer.mutate(again, validate_only=self.is_dry), ()
        except RefusedError as refusal:
            if not refusal.is_of_the_request:
                raise
            return [], refusal.faults

    def _count(self, operations: int, campaign: str) -> None:
        done = min(self._result.operations + operations, self.plan.operations)
        self._result = replace(self._result, operations=done)
        detail = f"{campaign}: {done:,} of {self.plan.operations:,} operations"
        self._log.emit(Progress("validate" if self.is_dry else "push", detail))

    def _report(self, entries: Sequence[Entry], faults: Sequence[Fault]) -> list[Issue]:
        result, issues = self._result, [refusal_at(entries, each) for each in faults]
        topics = (topic for each in faults if is_exemptible(each, entries) for topic in each.topics)
        self._result = replace(
            result,
            status="invalid",
            issues=tuple(dict.fromkeys((*result.issues, *issues))),
            exemptible=tuple(dict.fromkeys((*result.exemptible, *topics))),
        )
        return issues


class Pusher(_Sender):
    """The ledger is told before Google is, so that whatever lands is never taken for a person's doing.

    `state` has all that Google confirmed.
    """

    is_dry = False

    def __init__(self, plan: PushPlan, work: Work, log: EventLog, exempt: Collection[str]) -> None:
        super().__init__(plan, work, log, exempt)
        self.state, self._id = work.reading.state, new_run_path(Path()).name

    async def _send_all(self) -> None:
        """After a refusal that campaign waits, but for its brakes, as does what needs the money it frees."""
        held, is_money_held = set(), False
        for request in self.work.requests:
            rise = self.work.rises.get(request.campaign, 0)
            must_wait = not request.is_brake and (request.campaign in held or (is_money_held and rise > 0))
            if must_wait or not await self._lands(request):
                held.add(request.campaign)
                if request.is_brake and rise < 0:
                    is_money_held |= any(each.change.part == "campaigns" for each in request.steps)
                names = dict.fromkeys((*self._result.held, _campaign_name(request.steps)))
                self._result = replace(self._result, held=tuple(names))

    async def _lands(self, request: Request) -> bool:
        ledger, entries = self.work.ledger, entries_of(request.steps, self.names)
        account = apply(self.state.account, (each.change for each in request.steps))
        beside = (self.work.neighbours.get(each.change.node.address, ()) for each in request.steps)
        sent = Sent(
            self._id,
            time.time(),
            *differing(self.state.account, account),
            creates=any(each.operation.verb == "create" for each in entries),
            is_start=request.is_start,
            neighbours=tuple(sorted({name for names in beside for name in names})),
        )
        ledger.note(sent)
        names, faults = await self._mutate(entries)
        if faults:
            ledger.note(replace(sent, outcome="refused"))
            ledger.log("refused", issues=[each.to_json() for each in self._report(entries, faults)])
            return False
        made = {
            each.operation.resource.key: name
            for each, name in zip(entries, names, strict=True)
            if each.operation.verb == "create"
        }
        self.names |= made
        own = tuple((key.owner, name) for key, name in made.items() if not key.role)
        ledger.note(sent := replace(sent, outcome="landed", created=own))
        self.state = self.state.confirming(sent, account)
        if entries:
            ledger.log("landed", campaign=_campaign_name(request.steps), resources=names)
            self._count(len(entries), _campaign_name(request.steps))
        return True


class Validator(_Sender):
    """It goes on after a refusal, to find every fault. Of a plan over `most` operations it takes a part."""

    is_dry = True

    def __init__(
        self, plan: PushPlan, work: Work, log: EventLog, exempt: Collection[str], most: int | None
    ) -> None:
        super().__init__(plan, work, log, exempt)
        self._most = most if most and plan.operations > most else None

    async def _send_all(self) -> None:
        steps = (step for each in self.work.steps.values() for step in each)
        creators = {
            each.resource.key: step for step in steps for each in step.operations if each.verb == "create"
        }
        passed: set[object] = set()
        is_whole = not self._most
        for request in self._requests():
            # Google cannot validate a change to what a dry run has not created.
            if request[0].enables and request[0].operations[0].resource.key not in self.names:
                is_whole = False
                continue
            entries = entries_of(request, self.names, creators)
            _, faults = await self._mutate(entries)
            # The plan has checked the names. An old campaign gives one up only in a real push.
            if real := [each for each in faults if each.code != "DUPLICATE_CAMPAIGN_NAME"]:
                self._report(entries, real)
            is_whole &= not faults
            if not faults:
                own = {(verb, resource.type, resource.key) for (verb, resource), _ in entries}
                self._count(len(own - passed), _campaign_name(request))
                passed |= own
        if is_whole:
            self._result = replace(self._result, operations=self.plan.operations)

    def _requests(self) -> Iterator[list[Step]]:
        """Nothing lands, so a pause goes with the change that it makes room for."""
        campaigns = [[each for each in steps if each.operations] for steps in self.work.steps.values()]
        campaigns = list(filter(None, campaigns))
        for steps in campaigns:
            yield from [next(cut(steps, self._most // len(campaigns)))] if self._most else cut(steps)
        yield from (each.steps for each in self.work.requests if each.steps[0].enables)


def _campaign_name(steps: Sequence[Step]) -> str:
    return next((each.label for each in steps[0].change.node.owners), "the account")
