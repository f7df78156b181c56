"""From the paths that a user names to all that an optimization knows, and the gaps in that."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cached_property
from pathlib import Path

from mads_core import defaults
from mads_core.drafting.drafts import Intent
from mads_core.errors import InputError
from mads_core.events import EventLog
from mads_core.google.account import Account
from mads_core.google.api import Customer
from mads_core.google.api.reader import read_snapshot
from mads_core.google.api.results import read_statistics
from mads_core.google.editor import read_editor
from mads_core.google.entity import Hold, Status
from mads_core.google.identity import identify
from mads_core.google.reports import read_reports
from mads_core.google.statistics import Level, Metrics, Statistics
from mads_core.google.walk import Node, as_imported, walk
from mads_core.input import values
from mads_core.input.model import Input
from mads_core.optimize.config import OptimizeConfig
from mads_core.optimize.goals import Goals
from mads_core.optimize.history import Landmarks, earlier_runs
from mads_core.optimize.live import LiveAccount
from mads_core.optimize.memory import Memory
from mads_core.optimize.overlay import as_reported
from mads_core.rules import Rulebook
from mads_core.run.branches import what_a_branch_would_lose
from mads_core.run.config import RunConfig
from mads_core.run.successor import Successor, finished_run
from mads_core.support.text import counted, few, normalize, quoted
from mads_core.workspace.folder import id_of

_LOST_WITHOUT = {
    Level.SEARCHES: "no negative or new keyword can be found",
    Level.KEYWORDS: "no keyword can be paused or rebid",
    Level.CAMPAIGNS: "no campaign is known to be limited by its budget",
}


@dataclass(frozen=True, repr=False)
class Situation:
    """With a `successor`, changes make a run's next version. What ends before `fresh_from` is old."""

    live: LiveAccount
    goals: Goals
    memory: Memory
    successor: Successor | None
    out: Path
    fresh_from: date
    today: date
    landmarks: Landmarks

    @cached_property
    def removed_by_hand(self) -> set[tuple[str, ...]]:
        nodes = walk(self.successor.account) if self.successor else ()
        return {each.address for each in nodes if Hold.REMOVED_BY_HAND in each.entity.holds}

    @cached_property
    def without_old_reports(self) -> dict[tuple[str, ...], Node]:
        """The account as the rest show it. Empty where no report is old."""
        live = self.live
        if all(each.period.end >= self.fresh_from for each in live.statistics.read):
            return {}
        account = as_reported(live.known, live.statistics, self.fresh_from)
        return {node.address: node for node in walk(account)}


async def read_customer(
    customer: Customer, config: OptimizeConfig, *, with_account: bool
) -> tuple[Statistics, Account]:
    """Up to the day before yesterday, which is over in every time zone."""
    statistics = await read_statistics(customer, config.today - timedelta(2), config.days)
    return statistics, (await read_snapshot(customer)).account if with_account else Account()


def read_situation(
    reports: Path | Statistics,
    path: Path | None,
    advertiser: Input | None,
    config: OptimizeConfig,
    found: Account | None = None,
) -> Situation:
    """`path` is a run, whose business stands in for a missing `advertiser`, or an Editor export.

    Without one, `found` is what is known of the account.
    """
    successor = _successor(path) if path and path.is_dir() else None
    if successor:
        advertiser, known = _within(successor.workspace.input, advertiser), _as_running(successor.account)
    else:
        known = identify(read_editor(path).account if path else found or Account(), Account())
    statistics = reports if isinstance(reports, Statistics) else read_reports(reports)
    if path:
        _require_one_account(path, known, statistics)
    currency = _currency(statistics, advertiser, successor)
    beside = [successor.out(RunConfig())] if successor else []
    out = Path(config.out or next(iter(beside), defaults.OUT))
    parent = successor.workspace.parent if successor else None
    if parent and (loss := what_a_branch_would_lose(out, parent)):
        raise InputError(loss)
    business = advertiser.business.name if advertiser else ""
    given = id_of(successor.old.run_dir) if successor else ""
    landmarks = Landmarks.of(statistics, business, currency)
    runs = list(earlier_runs([out, *beside], landmarks, given))
    account = as_reported(known, statistics)
    memory = Memory(runs, account, statistics, as_imported(successor.account) if successor else None)
    live = LiveAccount(memory.with_negatives(account), statistics, known, currency, advertiser)
    plan = successor.workspace.all_drafts.plan if successor else ()
    brand_ids = {each.id for each in plan if each.intent is Intent.BRAND}
    roas = config.roas or (advertiser.budget.target_roas if advertiser else None)
    goals = Goals(live, _target_cpa(config, advertiser, currency), roas, brand_ids)
    return Situation(live, goals, memory, successor, out, config.fresh_from, config.today, landmarks)


def _within(own: Input, given: Input | None) -> Input:
    """The run's own limits hold too, or its next export would undo what went past them."""
    if given is None:
        return own
    cap = min(filter(None, (own.budget.max_cpc, given.budget.max_cpc)), default=None)
    negatives = tuple(dict.fromkeys((*own.business.negatives, *given.business.negatives)))
    return replace(
        given,
        budget=replace(given.budget, max_cpc=cap),
        business=replace(given.business, negatives=negatives),
    )


def _successor(path: Path) -> Successor:
    successor = Successor(finished_run(path), "optimize")
    if successor.is_edited:
        rules = Rulebook(successor.workspace.input, successor.account)
        if refusal := successor.refusal(rules, EventLog(None)):
            problems = (f"{each.code} {each.place}: {each.message}" for each in refusal.issues)
            raise InputError(*problems, remedy=refusal.remedy)
    return successor


def _as_running(account: Account) -> Account:
    """A run exports its campaigns paused, and one that has results has been enabled since."""
    account = as_imported(account)
    campaigns = (
        replace(each, status=Status.ENABLED) if each.may_spend else each for each in account.campaigns
    )
    return replace(account, campaigns=tuple(campaigns))


def _require_one_account(path: Path, known: Account, statistics: Statistics) -> None:
    reported = {key[0]: line.campaign for lines in statistics.counted.values() for key, line in lines.items()}
    reported.pop("", None)
    if reported and reported.keys().isdisjoint(normalize(each.name) for each in known.campaigns):
        theirs, its = (
            few(list(map(quoted, names)), 3)
            for names in (reported.values(), (each.name for each in known.campaigns))
        )
        raise InputError(
            f"{path}: has none of the reports' campaigns. They name {theirs}, and it has {its}. Name the "
            "account that they are of; or, if campaigns were renamed in Google Ads, run `mads pull` first"
        )


def _currency(statistics: Statistics, advertiser: Input | None, successor: Successor | None) -> str:
    owners = (advertiser, successor.workspace.input if successor else None)
    for currency in (owner.budget.currency for owner in owners if owner):
        if statistics.currency not in ("", currency):
            raise InputError(
                f"the reports are in {statistics.currency} but budget.currency is {currency}; "
                "name the business and the reports of one account"
            )
    return advertiser.budget.currency if advertiser else statistics.currency


def _target_cpa(config: OptimizeConfig, advertiser: Input | None, currency: str) -> int | None:
    if config.target_cpa is None:
        return advertiser.budget.target_cpa if advertiser else None
    try:
        return values.money(currency)(config.target_cpa)
    except ValueError as problem:
        raise InputError(f"--target-cpa: {problem}") from None


def gaps(situation: Situation) -> Iterator[str]:
    live, statistics = situation.live, situation.live.statistics
    if lost := [each.name for each in statistics.sources if each.lost]:
        yield f"Changes are held back as advice until {few(lost)} can be read, or is out of the folder."
    if (end := live.period.end) < situation.fresh_from:
        yield (
            f"The reports end on {end}, so they give advice and no changes. Download newer ones or, if "
            "nothing has changed since, add --allow-old-reports."
        )
    for level, loss in _LOST_WITHOUT.items():
        if not statistics.counted[level]:
            yield f"There is no {level} report, so {loss}."
    yield from _coverage(live)
    if idle := [each for each in live.spenders if not each.is_serving and each.metrics.cost]:
        yield (
            f"Paused or removed, and so not judged: {counted(len(idle), 'campaign')} with costs, "
            f"such as {quoted(idle[0].name)}."
        )
    if undated := [report.name for report in statistics.read if not report.period.days]:
        yield (
            f"Old results may count, since these cover all time or give no dates: {', '.join(undated)}. "
            "The last 30 to 90 days say more about today."
        )
    yield from _targets(situation)


def _coverage(live: LiveAccount) -> Iterator[str]:
    rows = Metrics.total(each.totals.get(Level.SEARCHES, Metrics()) for each in live.campaigns.values())
    is_same_days = live.period_of(Level.SEARCHES, live.campaigns.values()) == live.period
    if is_same_days and 0 < rows.cost < 0.95 * live.metrics.cost:
        share = rows.cost / live.metrics.cost
        yield f"The search terms listed cover {share:.0%} of the cost. Google withholds rare ones."


def _targets(situation: Situation) -> Iterator[str]:
    live, goals = situation.live, situation.goals
    judged = [each for each in live.spenders if each.is_serving and each.metrics.conversions]
    for is_for_value, target, option in ((False, "cost per conversion", "cpa"), (True, "return", "roas")):
        if any(
            goals.purposes[each].is_for_value is is_for_value and not goals.stated(each) for each in judged
        ):
            yield (
                f"With no target {target}, keywords are held to their campaign's average, and campaigns to "
                f"that of their like. Set one with --target-{option}."
            )
    if goals.roas and judged and not any(goals.purposes[each].is_for_value for each in judged):
        yield "No campaign's conversions have a value in these reports, so --target-roas was not used."
    if any(target and target.cpa and target.roas for target in map(goals.stated, judged)):
        yield (
            "The reports carry conversion value, so the target cost per conversion was taken as a return on "
            "the average order. Set the return itself with --target-roas."
        )
