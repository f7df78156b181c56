"""What `optimize` does to simulated accounts: those without waste, those with some, and over a year."""

import asyncio
import math
import statistics
import tempfile
from collections import Counter, defaultdict
from datetime import timedelta
from functools import lru_cache
from pathlib import Path

from mads_core.google.reports import read_report
from mads_core.google.statistics import Statistics
from mads_core.optimize import OptimizeConfig, optimize
from mads_core.optimize.chance import at_most
from tests.benchmarks.ratio import Ratio
from tests.support.editor import rows_in
from tests.support.market import (
    FIRST_DAY,
    GROUP_SPREAD,
    KEYWORD_SPREAD,
    LAG,
    PRICE_OF_BID,
    SHAPES,
    WORD_SPREAD,
    Market,
)
from tests.support.reports import offline

# The verdicts were tuned on seeds below 1,000.
FIRST_SEED = 20_000
QUIET_ACCOUNTS, WASTEFUL_ACCOUNTS, QUIET_YEARS, YEARS = 400, 240, 100, 160
LEAK = 0.1
# The rule of thumb is tried on the last month, the last three, and all of them.
WINDOWS = (1, 3, 12)
PATIENT = "four times the target"
FAINT = 12
# At equal spend, stopping what returns less than this share of the average gains value in this market.
POOR = 0.5

# A year's runs read the same files again and again.
_read = lru_cache(maxsize=36)(read_report)


def measure(first=FIRST_SEED):
    return [*planted(first, leak=LEAK), *planted(first), *quiet_years(first), *quiet(first), *years(first)]


def _optimize(market, folder, has_target, days=90):
    """The result, and the rows of its change file."""
    target = (
        {"target_roas": market.true_return} if market.is_shop else {"target_cpa": f"{market.true_cpa:.2f}"}
    )
    config = OptimizeConfig(
        out=folder / "out", today=FIRST_DAY + timedelta(days + LAG - 1), **(target if has_target else {})
    )
    reports = Statistics.of(map(_read, sorted(folder.glob("*.csv"))))
    result = asyncio.run(optimize(reports, offline(), config))
    assert result.exit_code == 0, result.failure
    return result, rows_in(result.change_file) if result.change_file else []


def _has_target(seed):
    return seed % 8 < 4


def quiet(first, accounts=QUIET_ACCOUNTS):
    alarms, bids = 0, Counter()
    for seed in range(first, first + accounts):
        with tempfile.TemporaryDirectory() as scratch:
            market = Market(seed)
            market.run(Path(scratch), 0, 90)
            market.take(_optimize(market, Path(scratch), _has_target(seed))[1])
        alarms += bool(_stopped(market))
        for each in market.keywords if _has_target(seed) else ():
            if each.bid != each.first_bid:
                bids.update(all=1, wrong=_is_good(market, each) is (each.bid < each.first_bid))
    work = "Accounts without waste that get a pause or a negative in one run, simulated"
    yield Ratio(work, alarms / accounts, 0.05, True, _of(alarms, accounts))
    work = "Bids that move against a keyword's true worth, simulated"
    yield Ratio(work, bids["wrong"] / (bids["all"] or 1), 0.05, True, _of(bids["wrong"], bids["all"]))


def quiet_years(first, accounts=QUIET_YEARS):
    """Rates drift, so in a year some keywords do become poor."""
    returns = [_returns_of_the_stopped(seed) for seed in range(first, first + accounts)]
    for what, alarms in (
        ("get a pause or a negative", sum(map(bool, returns))),
        (
            "lose something that returned half the average",
            sum(max(each, default=0) >= POOR for each in returns),
        ),
    ):
        work = f"Accounts without waste that {what} in twelve rounds, simulated"
        yield Ratio(work, alarms / accounts, 0.05, True, _of(alarms, accounts))


def _returns_of_the_stopped(seed):
    """The true return of what each round stops, where it stops anything."""
    returns = []

    def policy(market, folder, months):
        before = _stopped(market)
        _by_mads(seed)(market, folder, months)
        if stopped := _stopped(market) - before:
            returns.append(_true_return(market, stopped))

    _year(Market(seed), policy)
    return returns


def _stopped(market):
    return {
        (keyword, each)
        for keyword, each in market.demands()
        if each.clicks and not market.clicks_on_offer(keyword, each)
    }


def _of(count, total):
    """With Wilson's 95% interval."""
    middle, reach = count + 2, 2 * math.sqrt(count * (1 - count / (total or 1)) + 1)
    return f"{count} of {total}: {(middle - reach) / (total + 4):.1%} to {(middle + reach) / (total + 4):.1%}"


def planted(first, accounts=WASTEFUL_ACCOUNTS, leak=0):
    spend, rows_listed = defaultdict(Counter), 0
    for seed in range(first, first + accounts):
        with tempfile.TemporaryDirectory() as scratch:
            # Each verdict makes the next easier, so half the accounts have only one thing to find.
            market = Market(
                seed, [(SHAPES[seed % 5], leak), (SHAPES[seed // 5 % 5], leak)][: 1 + seed // 8 % 2]
            )
            drawn = market.run(Path(scratch), 0, 90)
            result, rows = _optimize(market, Path(scratch), _has_target(seed))
        market.take(rows)
        rows_listed += len(result.under_review)
        told = {each: _is_found_if_told(market, drawn, each) for each in market.waste}
        for (keyword, demand), (_, cost, _, _) in drawn.items():
            if waste := demand.waste:
                is_stopped = not market.clicks_on_offer(keyword, demand)
                # A lower bid on a keyword is no answer to one bad search of it.
                is_rebid = keyword.bid < keyword.first_bid and waste.shape not in ("search", "word")
                is_listed = is_stopped or is_rebid or _is_listed(result, keyword, demand)
                bidding, size = (
                    "manual" if market.is_manual else "automatic",
                    "faint" * (waste.expected < FAINT),
                )
                for part in ("all", seed, waste.shape, bidding, size, "alone" * (len(market.waste) == 1)):
                    spend[part].update(
                        all=cost,
                        stopped=cost * is_stopped,
                        acted=cost * (is_stopped or is_rebid),
                        listed=cost * is_listed,
                        told=cost * told[waste],
                    )

    def share(what, part="all"):
        return spend[part][what] / spend[part]["all"]

    def overall(what):
        """With two standard errors, over the accounts."""
        off = (
            spend[seed][what] - share(what) * spend[seed]["all"] for seed in range(first, first + accounts)
        )
        return f"{share(what):.1%} ± {2 * math.hypot(*off) / spend['all']['all']:.1%}"

    def worst(what):
        shape = min(SHAPES, key=lambda each: share(what, each))
        return (
            f"{overall(what)}; {share(what, 'faint'):.0%} where 8 to {FAINT} were expected, "
            f"{share(what, 'automatic'):.0%} under automatic bidding, "
            f"{share(what, 'alone'):.0%} where it is the only waste, "
            f"{share(what, shape):.0%} of the worst shape ({shape})"
        )

    detail = f"{worst('acted')}; {share('stopped'):.0%} is paused or excluded"
    detail += f". A test that is told where to look finds {overall('told')}"
    length = f"{worst('listed')}; the lists have {rows_listed / accounts:.0f} rows an account"
    kind = "converts at a tenth of the rate" if leak else "never converts"
    yield Ratio(f"Waste that {kind}: share acted on, simulated", share("acted"), 0.8, False, detail)
    yield Ratio(f"Waste that {kind}: share at least listed, simulated", share("listed"), 0.95, False, length)


def _is_found_if_told(market, drawn, waste):
    """By one test, at 5%, that knows its campaigns' true rates and how sound things of its shape differ."""
    rows = [(keyword, *results) for (keyword, each), results in drawn.items() if each.waste is waste]
    groups, keywords = Counter(), Counter()
    for keyword, clicks, *_ in rows:
        for expected, part in ((groups, keyword.group), (keywords, keyword)):
            expected[part] += clicks * market.rates[keyword.campaign]
    mean, count = groups.total(), round(sum(row[3] for row in rows))
    variance = WORD_SPREAD**2 * (waste.shape in ("search", "word"))
    for expected, spread in ((groups, GROUP_SPREAD), (keywords, KEYWORD_SPREAD)):
        variance += sum((spread * each / mean) ** 2 for each in expected.values())
    logs = statistics.NormalDist(-variance / 2, variance**0.5)
    means = (mean * math.exp(logs.inv_cdf((step + 0.5) / 200)) for step in range(200))
    return statistics.mean(at_most(count, each) for each in means) <= 0.05


def _is_listed(result, keyword, demand):
    names = {
        (each.evidence.subject, each.evidence.name) for each in (*result.under_review, *result.left_alone)
    }
    words = {name for subject, name in names if subject == "words" and demand.waste.text in name}
    itself = {
        ("search", demand.text),
        ("keyword", keyword.text),
        ("group", keyword.group),
        ("page", keyword.page),
    }
    if demand.waste.shape in ("search", "word"):
        itself = {("search", demand.text)}
    return not names.isdisjoint(itself) or any(f" {each} " in f" {demand.text} " for each in words)


def years(first, accounts=YEARS):
    value, wrong, is_manual = defaultdict(list), Counter(), []
    for seed in range(first, first + accounts):
        # Each kind of waste leaks in half the accounts, and begins in one of the first nine months.
        waste = [(shape, LEAK * ((seed // 8 + n) % 2), (seed + 2 * n) % 9) for n, shape in enumerate(SHAPES)]
        policies = {"nothing": lambda *_: None, "mads": _by_mads(seed)} | {
            each: _by_thumb(each) for each in WINDOWS
        }
        for name, policy in (policies | {PATIENT: _by_thumb(12, 4)}).items():
            market, earned, paused = _year(Market(seed, waste), policy)
            value[name].append(earned)
            wrong[name] += paused
        is_manual.append(market.is_manual)

    def gains(other, wanted=(False, True)):
        rows = zip(value["mads"], value[other], is_manual, strict=True)
        return [ours / theirs for ours, theirs, manual in rows if manual in wanted]

    def worst(others, *wanted):
        """The rule is judged at its best window for each measure."""
        return min((gains(each, *wanted) for each in others), key=statistics.mean)

    for name, others in (("doing nothing", ["nothing"]), ("the rule of thumb", (*WINDOWS, PATIENT))):
        automatic, manual = (_with_interval(worst(others, [each])) for each in (False, True))
        work = f"Value of twelve monthly rounds, against {name}, simulated"
        detail = (
            f"{_with_interval(worst(others))}; {automatic} under automatic bidding, {manual} under manual"
        )
        yield Ratio(work, statistics.mean(worst(others)), 1, False, detail)
    fewest = min(wrong[each] for each in WINDOWS)
    work = "Good keywords paused in twelve rounds, against the rule of thumb, simulated"
    yield Ratio(
        work,
        wrong["mads"] / (fewest or 1),
        0.5,
        True,
        f"{wrong['mads']} and {fewest} in {accounts} accounts; {wrong[PATIENT]} at {PATIENT}",
    )


def _with_interval(ratios):
    """Two standard errors either way."""
    error = statistics.stdev(ratios) / len(ratios) ** 0.5 if ratios[1:] else math.inf
    return f"{statistics.mean(ratios):.3f} ± {2 * error:.3f}"


def _year(market, policy):
    """The market after twelve rounds, the value to be expected after each, and the good keywords paused."""
    months, earned, paused = [], 0, {}
    spend = sum(clicks * price for *_, clicks, price in market.flow())
    with tempfile.TemporaryDirectory() as scratch:
        for month in range(12):
            months.append(market.run(Path(scratch), 30 * month, 30, spend))
            policy(market, Path(scratch), months)
            for each in market.keywords:
                if each not in paused and (each.status == "Paused" or each.group in market.paused_groups):
                    paused[each] = _is_good(market, each)
            market.turn_to(month + 1)
            earned += sum(
                clicks * each.rate * keyword.order for keyword, each, clicks, _ in market.flow(spend)
            )
    return market, earned, sum(paused.values())


def _by_mads(seed):
    return lambda market, folder, months: market.take(
        _optimize(market, folder, _has_target(seed), 30 * len(months))[1]
    )


def _by_thumb(window, times=2):
    """Pause whatever keyword, and exclude whatever search, spent twice the target without converting."""

    def policy(market, _, months):
        cost, orders = Counter(), Counter()
        for (keyword, demand), (_, spent, count, _) in (
            row for month in months[-window:] for row in month.items()
        ):
            for subject in (keyword, (keyword, demand)):
                cost[subject] += spent
                orders[subject] += count
        for subject in (
            each for each in cost if cost[each] >= times * market.true_cpa and orders[each] < 0.5
        ):
            if not isinstance(subject, tuple):
                subject.status = "Paused"
            elif subject[1].text not in ("", subject[0].text):
                market.negatives[subject[0].campaign].add((subject[1].text, "Exact"))

    return policy


def _is_good(market, keyword):
    """Whether it truly meets the target now, at its first bid."""
    return _true_return(market, [(keyword, each) for each in keyword.demand]) >= 1


def _true_return(market, demands):
    """At the first bids, as a share of the account's average."""
    value = sum(each.clicks * each.rate * keyword.order for keyword, each in demands)
    cost = sum(each.clicks * keyword.first_bid * PRICE_OF_BID for keyword, each in demands)
    return value / cost / market.true_return
