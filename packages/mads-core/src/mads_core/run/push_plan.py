"""What a push would do. Planning reads Google Ads, and changes nothing there or here."""

import time
from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from mads_core.errors import InputError
from mads_core.events import EventLog, EventSink
from mads_core.google.account import Account, Campaign, Place, unverified
from mads_core.google.api.client import Customer
from mads_core.google.api.export import with_verdicts
from mads_core.google.api.gallery import logo_file
from mads_core.google.api.neighbours import Neighbours, neighbours_of
from mads_core.google.api.places import Candidate
from mads_core.google.api.recognition import Alike
from mads_core.google.api.requests import objections
from mads_core.google.api.resources import can_create
from mads_core.google.api.steps import Names, Step, names_of
from mads_core.google.changes import Change, Update, diff, is_visible
from mads_core.google.customer_id import dashed
from mads_core.google.entity import Hold, Origin, Status
from mads_core.google.impact import Impact, impact
from mads_core.google.kinds import IMAGE_KINDS
from mads_core.google.walk import enabled, of_type
from mads_core.issues import Issue, errors_in
from mads_core.remedies import Remedy, UpdateAgain, command_line
from mads_core.report.figures import Figures
from mads_core.rules import Rulebook
from mads_core.rules.dates import date_issues
from mads_core.rules.pages import UrlChecker, page_issues, urls_of
from mads_core.rules.verdicts import disapproval_issues
from mads_core.run.live import Reading, read_into
from mads_core.run.lookup import Choose, Lookup
from mads_core.run.push_order import Request, entries_in, refusal_at, requests_for
from mads_core.run.successor import Successor, finished_run
from mads_core.support.money import Cents
from mads_core.support.text import few, normalize, quoted
from mads_core.web import Web
from mads_core.workspace.folder import folder_of, id_of, later_runs
from mads_core.workspace.ledger import Ledger, customers_in


@dataclass(frozen=True)
class Work:
    """What it takes to carry out a plan."""

    successor: Successor
    ledger: Ledger
    reading: Reading
    names: Names
    # In the order of sending.
    requests: list[Request]
    # By campaign: its steps before they were divided, and how much more it may spend in a day.
    steps: dict[str, list[Step]]
    rises: dict[str, Cents]
    neighbours: Neighbours
    planned_at: float
    again: Callable[[EventLog], Awaitable["PushPlan"]]


@dataclass(frozen=True, kw_only=True)
class PushPlan:
    """`changes` go from the live account to the run's. `kept` are people's changes in Google Ads, which stay.

    `starts` are the new campaigns that would be enabled, and `waiting` those that stay paused. The budgets
    are a day's: of every enabled campaign in the account, and what the `waiting` would add. A plan whose
    `issues` hold an error cannot be sent. `work` is for `push` alone.
    """

    run_dir: Path
    customer: Customer
    figures: Figures = field(repr=False, compare=False)
    changes: tuple[Change, ...] = field(default=(), repr=False)
    kept: tuple[Change, ...] = field(default=(), repr=False)
    impact: Impact = field(default=Impact(), repr=False)
    starts: tuple[Campaign, ...] = field(default=(), repr=False)
    waiting: tuple[Campaign, ...] = field(default=(), repr=False)
    # Those that get a new logo, which is no field of the account.
    rebrands: tuple[Campaign, ...] = field(default=(), repr=False)
    budget_before: Cents = 0
    budget_after: Cents = 0
    budget_waiting: Cents = 0
    operations: int = 0
    issues: tuple[Issue, ...] = ()
    remedy: Remedy | None = None
    notes: tuple[str, ...] = ()
    work: Work | None = field(default=None, repr=False, compare=False)

    def does_the_same_as(self, other: "PushPlan") -> bool:
        """Whether a yes to the other holds for this one."""
        shown = ("changes", "starts", "rebrands", "budget_before", "budget_after", "operations")
        return all(getattr(self, name) == getattr(other, name) for name in shown)


async def plan_push(
    run: str | Path,
    customer: Customer,
    web: Web | None = None,
    events: EventSink | None = None,
    *,
    enable: bool = False,
    alike: Alike | None = None,
    choose: Choose | None = None,
) -> PushPlan:
    """With `enable`, the campaigns that have never started are enabled once they are whole.

    With `web`, the pages that edits by hand have brought are checked. `choose` settles a place in doubt,
    and `alike` the campaigns that may or may not be the run's.
    """
    with EventLog(events) as log:
        return await _plan(run, customer, web, enable, alike, choose, log)


async def _plan(
    run: str | Path,
    customer: Customer,
    web: Web | None,
    enable: bool,
    alike: Alike | None,
    choose: Choose | None,
    log: EventLog,
) -> PushPlan:
    old = finished_run(run)
    run_dir, folder = old.run_dir, folder_of(old.run_dir)
    ledger, run_id = Ledger(folder, customer.number), id_of(run_dir)
    later = [folder / each.run_id for each in later_runs(folder, run_id)]
    later = [] if later and run_id in ledger.read().edited_runs else later
    successor = Successor(old, "pull", later=later)
    advertiser = successor.workspace.input
    plan = PushPlan(
        run_dir=run_dir,
        customer=customer,
        figures=Figures(advertiser.business.language, advertiser.budget.currency),
    )
    if untimely := date_issues(advertiser, successor.account):
        return replace(plan, issues=tuple(untimely), remedy=UpdateAgain(run_dir))
    if successor.is_edited:
        if refusal := successor.refusal(Rulebook(advertiser, successor.account), EventLog(None)):
            return replace(plan, issues=refusal.issues, remedy=refusal.remedy)
        if web and (dead := await _dead_pages(successor, web, log)):
            return replace(plan, issues=dead)
    verified = await _verify_places(successor, Lookup(customer.api, choose=choose), ledger, log)
    reading = await read_into(successor, customer, ledger, log.emit, whole=False, alike=alike)
    if successor.is_edited and Path(run).resolve() == run_dir.resolve():
        edited_runs = tuple({*reading.state.edited_runs, run_id})
        reading = replace(reading, state=replace(reading.state, edited_runs=edited_runs))
    live, wanted = reading.state.account, reading.wanted
    _require_room(wanted, reading, customer)
    new = [each for each in wanted.campaigns if each.reasons == {Hold.NOT_STARTED} and not _runs(each, live)]
    starts, waiting = (new, []) if enable else ([], new)
    logo, names = logo_file(advertiser.logo), names_of(live, reading.snapshot)
    before = enabled((*live.campaigns, *reading.others))
    after = [*enabled((*wanted.campaigns, *reading.others)), *starts]
    rises = {
        each.id: _spending(reading, [each] if each in starts else enabled([each]))
        - _spending(reading, enabled(filter(None, [live.campaign(each.id)])))
        for each in wanted.campaigns
    }
    steps, requests = requests_for(reading, names, logo, starts, rises)
    entries = list(entries_in(requests, names))
    noticed = {step.change.node.address for _, step in entries if isinstance(step.change, Update)}
    refusals = dict.fromkeys(refusal_at(entries, each) for each in objections(entries))
    changes = [
        each for each in diff(live, wanted) if not isinstance(each, Update) or each.node.address in noticed
    ]
    neighbours = await neighbours_of(changes, live, reading.snapshot, customer)

    async def again(log: EventLog) -> PushPlan:
        def as_before(name: str, choices: Sequence[Candidate]) -> Candidate | None:
            return next((each for each in choices if each.place == verified.get(name)), None)

        return await _plan(run, customer, None, enable, alike, as_before, log)

    return replace(
        plan,
        changes=tuple(filter(is_visible, changes)),
        kept=reading.kept,
        impact=impact(live, wanted),
        starts=tuple(starts),
        waiting=tuple(waiting),
        rebrands=tuple(each for each in live.campaigns if logo != reading.state.logo and _takes_logo(each)),
        budget_before=_spending(reading, before),
        budget_after=_spending(reading, after),
        budget_waiting=_spending(reading, (*after, *waiting)) - _spending(reading, after),
        operations=len(entries),
        issues=(
            # They hold up only their own campaigns.
            *(replace(each, severity="warning") for each in refusals),
            *disapproval_issues(with_verdicts(live, reading.snapshot)),
        ),
        notes=(
            *successor.workspace.cautions,
            *successor.workspace.notes,
            *_notes(successor, reading, customer),
            *_uncounted(reading, after),
            *_worldwide(wanted),
        ),
        work=Work(
            successor, ledger, reading, names, requests, steps, rises, neighbours, time.monotonic(), again
        ),
    )


async def _dead_pages(successor: Successor, web: Web, log: EventLog) -> tuple[Issue, ...]:
    checked = set(urls_of(successor.inheritance.previous))
    async with UrlChecker(web, log.emit, allows_outages=True) as checker:
        checks = await checker.check(url for url in urls_of(successor.account) if url not in checked)
    return tuple(errors_in(issue for _, issue in page_issues(successor.account, checks)))


async def _verify_places(
    successor: Successor, lookup: Lookup, ledger: Ledger, log: EventLog
) -> dict[str, Place]:
    """The API takes a place only by its ID."""

    def places(account: Account) -> list[Place]:
        campaigns = (each for each in account.campaigns if each.status is not Status.REMOVED)
        return of_type(
            Place,
            enabled(place for each in campaigns for place in (*each.locations, *each.excluded_locations)),
        )

    if not (named := {Place(each.name): None for each in unverified(*places(successor.account))}):
        return {}
    verified, problems = await lookup.places(
        named, log.emit, {each.id for each in places(ledger.read().account)}
    )
    if problems:
        raise InputError(
            *problems, remedy=UpdateAgain(successor.old.run_dir, first="Change that in business.toml")
        )
    successor.verify(verified)
    return verified


def _require_room(wanted: Account, reading: Reading, customer: Customer) -> None:
    live, theirs = reading.state.account, {normalize(each.name) for each in reading.others}
    new = [each for each in wanted.campaigns if not live.campaign(each.id)]
    if adopted := [quoted(each.name) for each in new if each.origin is Origin.LIVE or not can_create(each)]:
        raise InputError(
            f"{customer} lacks {few(adopted)}, which mads did not write. Is it the right account?"
        )
    if clashes := [quoted(each.name) for each in wanted.campaigns if normalize(each.name) in theirs]:
        raise InputError(
            f"{customer} already has {few(clashes)}, which is not this run's. mads will not touch "
            "that: rename it in Google Ads, or rename this run's in its account.csv"
        )


def _takes_logo(campaign: Campaign) -> bool:
    return campaign.kind in IMAGE_KINDS and IMAGE_KINDS[campaign.kind].needs_logo


def _runs(campaign: Campaign, live: Account) -> bool:
    return (live.campaign(campaign.id) or campaign).status is Status.ENABLED


def _spending(reading: Reading, campaigns: Iterable[Campaign]) -> Cents:
    """What they may spend in a day, with each shared budget once."""
    budgets: dict[object, Cents] = {}
    for index, each in enumerate(campaigns):
        is_ours = each.origin is not Origin.LIVE or not each.resource
        resource = ((is_ours and reading.state.account.campaign(each.id)) or each).resource
        shared = None if each.daily_budget else reading.snapshot.shared_budgets.get(resource)
        budgets |= [shared or (index, each.daily_budget or 0)]
    return sum(budgets.values())


def _uncounted(reading: Reading, campaigns: Iterable[Campaign]) -> Iterator[str]:
    if names := [each.name for each in campaigns if not _spending(reading, [each])]:
        yield f"With a total budget and no daily one, so they spend on top of the figures: {few(names)}."


def _worldwide(wanted: Account) -> Iterator[str]:
    if names := [each.name for each in wanted.campaigns if each.may_spend and not each.locations]:
        yield f"With no location, so shown all over the world: {few(names)}."


def _notes(successor: Successor, reading: Reading, customer: Customer) -> Iterator[str]:
    run_dir = successor.old.run_dir
    folder = folder_of(run_dir)
    if reading.recognized:
        yield f"Recognized, and not made again: {few([each.name for each in reading.recognized])}."
    if reading.others:
        yield f"Not made by mads, so left alone: {few([each.name for each in reading.others])}."
    if (known := customers_in(folder)) and customer.number not in known:
        yield f"Until now {folder} was pushed to another account: {few(list(map(dashed, known)))}."
    if elsewhere := [dashed(each) for each in successor.workspace.observed if each != customer.number]:
        yield f"This run holds what people did in another account, and brings it here: {few(elsewhere)}."
    if (named := successor.workspace.input.google_ads.customer_id) not in ("", customer.number):
        yield f"This is not the account that google_ads.customer_id names, {dashed(named)}."
    for later in later_runs(folder, id_of(run_dir))[-1:]:
        yield (
            f"This is an earlier run. {folder} still stands for {later.run_id}, which "
            f"`{command_line('push', folder)}` would bring back. No run undoes --enable: pause a campaign "
            "in Google Ads, or in account.csv."
        )
        if successor.is_edited:
            yield f"It includes the edits to its account.csv. To undo those, edit that of {later.run_id}."
