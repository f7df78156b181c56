"""What a push would do. Planning reads Google Ads, and changes nothing there or here."""

import time
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from mads_core.errors import InputError
from mads_core.events import EventLog, EventSink
from mads_core.google.account import Account, Campaign, Place, unverified
from mads_core.google.api.client import Customer
from mads_core.google.api.export import with_verdicts
from mads_core.google.api.gallery import logo_file
from mads_core.google.api.places import Candidate
from mads_core.google.api.requests import cut, entries_of
from mads_core.google.api.resources import can_create
from mads_core.google.api.steps import Names, Step, Translator, enabling, freeing_a_name, names_of
from mads_core.google.changes import Change, Update, apply, diff, is_visible
from mads_core.google.customer_id import dashed
from mads_core.google.entity import Hold, Origin, Status
from mads_core.google.impact import Impact, impact
from mads_core.google.kinds import IMAGE_KINDS
from mads_core.google.walk import enabled, of_type
from mads_core.issues import Issue, errors_in
from mads_core.remedies import Remedy, UpdateAgain, command_line
from mads_core.report.figures import Figures
from mads_core.rules import Rulebook
from mads_core.rules.pages import UrlChecker, page_issues, urls_of
from mads_core.rules.verdicts import disapproval_issues
from mads_core.run.live import Reading, read_into
from mads_core.run.lookup import Choose, Lookup
from mads_core.run.successor import Successor, finished_run
from mads_core.support.money import Cents
from mads_core.support.text import few, normalize, quoted
from mads_core.web import Web
from mads_core.workspace.folder import find_run, folder_of, later_runs
from mads_core.workspace.ledger import Ledger, customers_in
from mads_core.workspace.stored import read_run


@dataclass(frozen=True)
class Work:
    """What it takes to carry out a plan."""

    successor: Successor
    ledger: Ledger
    reading: Reading
    names: Names
    # By campaign, in the order of sending.
    requests: dict[str, list[list[Step]]]
    rises: dict[str, Cents]
    planned_at: float
    again: Callable[[EventLog], Awaitable["PushPlan"]]


@dataclass(frozen=True, kw_only=True)
class PushPlan:
    """`changes` go from the live account to the run's. `kept` are people's changes in Google Ads, which stay.

    `starts` are the new campaigns that would be enabled, and `waiting` those that stay paused. The budgets
    are a day's, of every enabled campaign in the account. A plan whose `issues` hold an error cannot be sent.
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
    operations: int = 0
    issues: tuple[Issue, ...] = ()
    remedy: Remedy | None = None
    notes: tuple[str, ...] = ()
    _work: Work | None = field(default=None, repr=False, compare=False)


async def plan_push(
    run: str | Path,
    customer: Customer,
    web: Web | None = None,
    events: EventSink | None = None,
    *,
    enable: bool = False,
    choose: Choose | None = None,
) -> PushPlan:
    """With `enable`, the campaigns that have never started are enabled once they are whole.

    With `web`, the pages that edits by hand have brought are checked. `choose` settles a place in doubt.
    """
    with EventLog(events) as log:
        return await _plan(Successor(finished_run(run), "pull"), customer, web, enable, choose, log)


def named_customer(run: str | Path) -> str:
    """The `google_ads.customer_id` of the run's input, if it has one."""
    return read_run(find_run(run)).workspace.input.google_ads.customer_id


def usual_customer(run: str | Path, named: str = "") -> str:
    """The account that is `named`, here or in the run's input, or else the only one that it has gone to."""
    known, named = customers_in(folder_of(find_run(run))), named or named_customer(run)
    if named and known and named not in known:
        raise InputError(
            f"google_ads.customer_id: is {dashed(named)}, but these runs went to "
            f"{few(list(map(dashed, known)))}; name the one that you mean with --customer"
        )
    if named:
        return named
    if len(known) != 1:
        listed = f", one of {few(list(map(dashed, known)))}" if known else "; `mads login` lists them"
        raise InputError(f"--customer: name the Google Ads account{listed}")
    return known[0]


async def _plan(
    successor: Successor,
    customer: Customer,
    web: Web | None,
    enable: bool,
    choose: Choose | None,
    log: EventLog,
) -> PushPlan:
    run_dir, advertiser = successor.old.run_dir, successor.workspace.input
    plan = PushPlan(
        run_dir=run_dir,
        customer=customer,
        figures=Figures(advertiser.business.language, advertiser.budget.currency),
    )
    if successor.is_edited:
        if refusal := successor.refusal(Rulebook(advertiser, successor.account), EventLog(None)):
            return replace(plan, issues=refusal.issues, remedy=refusal.remedy)
        if web and (dead := await _dead_pages(successor, web, log)):
            return replace(plan, issues=dead)
    ledger = Ledger(folder_of(run_dir), customer.number)
    verified = await _verify_places(successor, Lookup(customer.api, choose=choose), ledger, log)
    reading = await read_into(successor, customer, ledger, log.emit, whole=False)
    live, wanted = reading.state.account, reading.wanted
    _require_room(wanted, reading, customer)
    waiting = [
        each for each in wanted.campaigns if each.reasons == {Hold.NOT_STARTED} and not _runs(each, live)
    ]
    starts = waiting if enable else []
    is_new_logo = reading.state.logo != logo_file(advertiser.logo)
    names = names_of(live, reading.snapshot)
    rises = _rises(live, wanted, starts)
    requests = _requests(reading, names, logo_file(advertiser.logo), starts, rises)
    steps = [step for each in requests.values() for request in each for step in request]
    noticed = {
        step.change.node.address for step in steps if step.operations and isinstance(step.change, Update)
    }
    changes = [
        each for each in diff(live, wanted) if not isinstance(each, Update) or each.node.address in noticed
    ]

    async def again(log: EventLog) -> PushPlan:
        def as_before(name: str, choices: Sequence[Candidate]) -> Candidate | None:
            return next((each for each in choices if each.place == verified.get(name)), None)

        return await _plan(Successor(finished_run(run_dir), "pull"), customer, None, enable, as_before, log)

    return replace(
        plan,
        changes=tuple(filter(is_visible, changes)),
        kept=reading.kept,
        impact=impact(live, wanted),
        starts=tuple(starts),
        waiting=() if enable else tuple(waiting),
        rebrands=tuple(each for each in live.campaigns if is_new_logo and _takes_logo(each)),
        budget_before=_spending(reading),
        budget_after=_spending(reading) + sum(rises.values()),
        operations=sum(_operations_in(requests, names)),
        issues=tuple(disapproval_issues(with_verdicts(live, reading.snapshot))),
        notes=(
            *successor.workspace.cautions,
            *successor.workspace.notes,
            *_notes(successor, reading, customer),
        ),
        _work=Work(successor, ledger, reading, names, requests, rises, time.monotonic(), again),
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
            f"{customer} already has {few(clashes)}, with other ads than this run's. mads will not touch "
            "that: rename it in Google Ads, or rename this run's in its account.csv"
        )


def _takes_logo(campaign: Campaign) -> bool:
    return campaign.kind in IMAGE_KINDS and IMAGE_KINDS[campaign.kind].needs_logo


def _runs(campaign: Campaign, live: Account) -> bool:
    return (live.campaign(campaign.id) or campaign).status is Status.ENABLED


def _requests(
    reading: Reading, names: Names, logo: str, starts: Sequence[Campaign], rises: Mapping[str, Cents]
) -> dict[str, list[list[Step]]]:
    """A campaign is enabled by its last request, so only when it is whole."""
    live, wanted = reading.state.account, reading.wanted
    paused = {each.id: each for each in live.campaigns if each.status is not Status.ENABLED}
    returning = [each for each in wanted.campaigns if each.status is Status.ENABLED and each.id in paused]
    built = apply(
        wanted, (Update((), "campaigns", each, each.held(paused[each.id].reasons)) for each in returning)
    )
    translator = Translator(live, built, reading.snapshot, reading.gallery, names, reading.state.logo, logo)
    changes = diff(live, built)
    requests = {campaign: list(cut(steps)) for campaign, steps in translator.steps(changes).items()}
    for campaign in (built.campaign(each.id) or each for each in (*returning, *starts)):
        requests.setdefault(campaign.id, []).append([enabling(campaign)])
    # What spends less goes first, so that a push that is cut short never spends more than before or after.
    freeing = freeing_a_name(each for each in changes if each.part == "campaigns")
    order = sorted(requests, key=lambda key: (key not in freeing, not live.campaign(key), rises.get(key, 0)))
    return {key: requests[key] for key in order}


def _operations_in(requests: dict[str, list[list[Step]]], names: Names) -> Iterator[int]:
    existing = set(names)
    for request in (each for campaign in requests.values() for each in campaign):
        entries = entries_of(request, existing)
        existing.update(each.operation.resource.key for each in entries)
        yield len(entries)


def _rises(live: Account, wanted: Account, starts: Sequence[Campaign]) -> dict[str, Cents]:
    """By campaign, how much more it may spend in a day."""
    starting = {each.id for each in starts}
    before = {each.id: each.daily_budget or 0 for each in enabled(live.campaigns)}
    return {
        each.id: (each.daily_budget or 0) * (each.status is Status.ENABLED or each.id in starting)
        - before.get(each.id, 0)
        for each in wanted.campaigns
    }


def _spending(reading: Reading) -> Cents:
    """Of the whole account, with each shared budget once."""
    running, shared = (
        enabled((*reading.state.account.campaigns, *reading.others)),
        reading.snapshot.shared_budgets,
    )
    budgets = dict(shared.get(each.resource, (each.resource, each.daily_budget or 0)) for each in running)
    return sum(budgets.values())


def _notes(successor: Successor, reading: Reading, customer: Customer) -> Iterator[str]:
    run_dir = successor.old.run_dir
    folder = folder_of(run_dir)
    if reading.recognized:
        yield f"Recognized, and not made again: {few([each.name for each in reading.recognized])}."
    if reading.others:
        yield f"Not made by mads, so left alone: {few([each.name for each in reading.others])}."
    if (known := customers_in(folder)) and customer.number not in known:
        yield f"Until now {folder} was pushed to another account: {few(list(map(dashed, known)))}."
    if (named := successor.workspace.input.google_ads.customer_id) not in ("", customer.number):
        yield f"This is not the account that google_ads.customer_id names, {dashed(named)}."
    for later in later_runs(folder, run_dir.resolve().name)[-1:]:
        yield (
            f"This is an earlier run. {folder} still stands for {later.run_id}, which "
            f"`{command_line('push', folder)}` would bring back."
        )
