"""What is far from its target: by the cost of a conversion or, where orders have a value, by return."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cache

from mads_core.google.statistics import Flag, Key, Level, Metrics, Period, is_valued
from mads_core.optimize import holds
from mads_core.optimize.chance import SIGNIFICANCE, at_least, at_most, false_shares
from mads_core.optimize.excluded import Excluded
from mads_core.optimize.findings import Finding
from mads_core.optimize.guards import why_bid_is_fixed
from mads_core.optimize.pools import LEAST_CLICKS, Pool, Pools, by_group
from mads_core.optimize.results import CampaignResults, GroupResults, KeywordResults, Search
from mads_core.optimize.sources import Situation
from mads_core.optimize.stopped import Stopped
from mads_core.workspace.optimization import Evidence, Subject, Target, Verdict

LEAST_CONVERSIONS = 2
# Results are far from a target when either is this many times the other.
FAR = 1.25
# No verdict stands against the results of the last so many days.
_LATELY = 30

_Wholes = dict[tuple[Level, CampaignResults], Metrics]


@dataclass(frozen=True, slots=True, eq=False)
class _Test:
    """`worth` is what the results could have cost, and `order` what one conversion could, in cents."""

    pool: Pool
    campaigns: Sequence[CampaignResults]
    target: Target
    period: Period
    worth: float
    order: float
    spread: float

    def verdict(self, cost: float) -> Verdict | None:
        """What the results point to at this cost, however little they prove."""
        if cost >= FAR * max(self.worth, self.order, self.target.allows(self.pool.metrics)):
            return Verdict.COSTLY
        if self.pool.metrics.conversions < LEAST_CONVERSIONS:
            return None
        if self.pool.subject is Subject.CAMPAIGN:
            is_starved = self.campaigns[0].is_limited_by_budget and cost <= self.worth
            return Verdict.STARVED if is_starved else None
        return Verdict.CHEAP if FAR * cost <= self.worth and self.pool.subject is not Subject.PAGE else None

    def is_denied(self, verdict: Verdict, part: Metrics) -> bool:
        """Whether these, of some of its keywords or days, point the other way."""
        if verdict is Verdict.COSTLY:
            return 0 < part.cost <= self.target.allows(part)
        return part.cost > max(self.target.worth(part), self.order)

    def p_value(self, verdict: Verdict) -> float:
        tail = at_most if verdict is Verdict.COSTLY else at_least
        return tail(self.worth / self.order, self.pool.metrics.cost / self.order, self.spread)

    def is_costly_at(self, cost: float) -> bool:
        """Whether a part of its cost is still too much, and more so than chance explains."""
        if self.verdict(cost) is not Verdict.COSTLY:
            return False
        return at_most(self.worth / self.order, cost / self.order, self.spread) <= SIGNIFICANCE


@dataclass(frozen=True, repr=False)
class Returns:
    """`explained` campaigns are costly only through waste."""

    findings: Sequence[Finding]
    tests: int
    explained: set[CampaignResults]


def find_returns(situation: Situation, pools: Pools, waste: Sequence[Finding]) -> Returns:
    """From narrow to wide. Each pool is tested without the keywords that have a verdict already."""
    judge, stopped = _Judge(situation, pools), Stopped(situation, waste)
    judged = {keyword for each in waste for keyword in _wasted_keywords(each)}
    wasted = {(each.evidence.subject, each.evidence.name) for each in waste if not each.group}
    paused = {each.group for each in waste if not each.keywords}
    findings, explained, p_values = list[Finding](), set[CampaignResults](), list[float]()
    of_campaigns = list(filter(None, map(judge.of_campaign, situation.live.spenders)))
    subjects = (Subject.KEYWORD, Subject.GROUP, Subject.PAGE, Subject.PRODUCT)
    tests = len(of_campaigns) + sum(_is_testable(pool) for each in subjects for pool in pools.of[each])
    for subject in (*subjects, Subject.CAMPAIGN):
        left = (
            each for each in pools.of[subject] if _is_testable(each) and (subject, each.name) not in wasted
        )
        wholes = judge.without(judged, paused, stopped.excluded)
        made = (
            of_campaigns
            if subject is Subject.CAMPAIGN
            else [judge.of_pool(each, judged, wholes) for each in left]
        )
        pointing = [
            (test, verdict) for test in made if test and (verdict := test.verdict(test.pool.metrics.cost))
        ]
        # The correction counts the narrower tests too. These go first, so that the shares line up with them.
        p_values[:0] = (test.p_value(verdict) for test, verdict in pointing)
        for (test, verdict), share in zip(pointing, false_shares(p_values, tests), strict=False):
            if share > SIGNIFICANCE or not judge.still_holds(test, verdict):
                continue
            gone = _stopped_cost(test, stopped) if verdict is Verdict.COSTLY else 0
            if gone and not test.is_costly_at(test.pool.metrics.cost - gone):
                explained.update(test.campaigns if subject is Subject.CAMPAIGN else ())
                continue
            placed = [
                each for each in judge.placed(test, verdict) if not each.group or each.group not in paused
            ]
            if subject is Subject.CAMPAIGN and verdict is Verdict.COSTLY:
                answered = gone + _rebid_cost(situation, test, findings)
                placed = [replace(each, answered=answered) for each in placed]
            findings += placed
            judged.update(test.pool.keywords)
    findings += _winners(situation, pools, waste)
    return Returns(findings, tests + pools.searches_tried, explained)


def _wasted_keywords(finding: Finding) -> Iterable[KeywordResults]:
    return finding.keywords or (finding.group.keywords.values() if finding.group else ())


def _is_testable(pool: Pool) -> bool:
    return pool.metrics.clicks >= LEAST_CLICKS and not pool.is_one_keyword


def _stopped_cost(test: _Test, stopped: Stopped) -> float:
    pool = test.pool
    if pool.subject is Subject.CAMPAIGN:
        return stopped.cost_in(test.campaigns[0], test.period)
    if pool.level is Level.KEYWORDS:
        return stopped.excluded.results(pool.keywords, test.period).cost
    shares = (
        (stopped.excluded.results([group], test.period).cost, part.cost, group.total.cost)
        for group, part in pool.parts.items()
    )
    # A product or a page bears its share of what its groups lose.
    return sum(
        gone * cost / max(whole, gone, 1) if pool.is_out_of_reach else gone for gone, cost, whole in shares
    )


def _rebid_cost(situation: Situation, test: _Test, findings: Sequence[Finding]) -> float:
    """What a campaign spent on these days at bids that are to be lowered, or have been moved since."""
    [campaign], since = test.campaigns, situation.live.statistics.since
    costly = (each for each in findings if each.campaign is campaign and each.is_bad_news)
    lowered = {
        keyword
        for each in costly
        for keyword in each.keywords
        if not why_bid_is_fixed(situation, keyword, rising=False)
        # What only waits for a newer report will be lowered too.
        and holds.of_bid(situation, keyword) in ("", holds.by_old_settings(situation, keyword.node))
    }
    level = Level.KEYWORDS if Level.KEYWORDS in campaign.totals else Level.GROUPS
    costs: dict[Key, int] = {}
    for keyword in campaign.keywords():
        if (until := situation.memory.moved_until(keyword.node)) or keyword in lowered:
            key = keyword.key if level is Level.KEYWORDS else keyword.group.key
            later = 0 if keyword in lowered else since(level, key, until).cost
            costs[key] = max(0, since(level, key, test.pool.after).cost - later)
    return sum(costs.values())


@dataclass(frozen=True)
class _Judge:
    """What was moved before is judged only on the days since."""

    situation: Situation
    pools: Pools

    def without(
        self, judged: set[KeywordResults], paused: set[GroupResults | None], excluded: Excluded
    ) -> _Wholes:
        """Each campaign's results but for what has a verdict, which would make all the rest look good."""
        rest = defaultdict[tuple[Level, CampaignResults], list[Metrics]](list)
        periods = cache(lambda level, campaign: self.situation.live.period_of(level, [campaign]))
        for pool in self.pools.of[Subject.GROUP]:
            [group] = pool.parts
            if group in paused:
                continue
            own = pool.metrics
            buyers: Sequence[GroupResults | KeywordResults] = [group]
            if pool.level is Level.KEYWORDS and not judged.isdisjoint(pool.keywords):
                buyers = [each for each in pool.keywords if each not in judged]
                own = Metrics.total(each.metrics or Metrics() for each in buyers)
            gone = excluded.results(buyers, periods(pool.level, group.campaign))
            rest[pool.level, group.campaign].append(
                Metrics._make(max(0, a - b) for a, b in zip(own, gone, strict=True))
            )
        return {place: Metrics.total(parts) for place, parts in rest.items()}

    def of_pool(self, pool: Pool, judged: set[KeywordResults], wholes: _Wholes) -> _Test | None:
        goals, pool = self.situation.goals, self._rest(pool, judged)
        if len({goals.purposes[each] for each in pool.campaigns}) != 1:
            return None
        # A campaign without any conversion may only lack tracking, which is no fault of one of its parts.
        if not all(any(total.conversions for total in each.totals.values()) for each in pool.campaigns):
            return None
        targets = {}
        for campaign in pool.campaigns:
            whole = wholes.get((pool.level, campaign)) or self.pools.whole(pool.level, campaign)
            if (target := goals.of_parts(campaign, pool.level, whole)) is None:
                return None
            targets[campaign] = target
        return self._test(
            pool, [(group.campaign, targets[group.campaign], each) for group, each in pool.parts.items()]
        )

    def _rest(self, pool: Pool, judged: set[KeywordResults]) -> Pool:
        """Since most of its cost was last rebid, without the keywords rebid after that or judged already."""
        memory, statistics = self.situation.memory, self.situation.live.statistics
        keywords = [each for each in pool.keywords if each not in judged and not self._brings_leads(each)]
        moves = {each: (memory and memory.moved_until(each.node)) or date.min for each in keywords}
        if len(keywords) == len(pool.keywords) and set(moves.values()) <= {date.min}:
            return pool
        costs = Counter[date]()
        for keyword, day in moves.items():
            costs[day] += keyword.metrics.cost if keyword.metrics else 0
        last = max(costs, key=costs.__getitem__, default=date.min)
        after = None if last == date.min else last
        keywords = [each for each in keywords if moves[each] <= last]
        rows = self._rows(pool.level, keywords)
        parts = by_group((group, statistics.since(pool.level, key, after)) for group, key in rows)
        return replace(
            pool, parts=parts, metrics=Metrics.total(parts.values()), keywords=keywords, after=after
        )

    @staticmethod
    def _rows(level: Level, keywords: Sequence[KeywordResults]) -> Iterable[tuple[GroupResults, Key]]:
        """Those that hold these keywords' results."""
        return dict.fromkeys(
            (each.group, each.key if level is Level.KEYWORDS else each.group.key) for each in keywords
        )

    def _brings_leads(self, keyword: KeywordResults) -> bool:
        """Among sales. Nobody has said what its conversions are worth, so it has no return to judge."""
        is_among_sales = self.situation.goals.purposes[keyword.campaign].is_for_value
        metrics = keyword.metrics
        return bool(is_among_sales and metrics and metrics.conversions >= 1 and not is_valued(metrics))

    def of_campaign(self, campaign: CampaignResults) -> _Test | None:
        if not (campaign.is_eligible and (target := self.situation.goals.of_campaign(campaign))):
            return None
        after = self.situation.memory.moved_until(campaign.node)
        since = self.situation.live.statistics.since
        metrics = since(campaign.level, campaign.key, after) if after else campaign.metrics
        pool = Pool(Subject.CAMPAIGN, campaign.name, campaign.level, {}, metrics, after=after)
        return self._test(pool, [(campaign, target, metrics)])

    def _test(self, pool: Pool, parts: Sequence[tuple[CampaignResults, Target, Metrics]]) -> _Test | None:
        goals, campaigns = self.situation.goals, list(dict.fromkeys(campaign for campaign, _, _ in parts))
        worth, order, spread = sum(target.worth(metrics) for _, target, metrics in parts), 0.0, 0.0
        for campaign, target, _ in parts:
            # What sells dear things has few orders to show, and so is given longer to show them.
            value = max(goals.usual_order(campaign), pool.metrics.order)
            order = max(order, value / target.roas if target.roas else target.cpa or 0)
            spread = max(spread, goals.order_spread(campaign) if target.roas else 0)
        if not (order and pool.metrics.cost and pool.metrics.clicks >= LEAST_CLICKS):
            return None
        target = parts[0][1]
        if any(each != target for _, each, _ in parts):
            target = _blended([(each, metrics.cost) for _, each, metrics in parts])
        period = self.situation.live.period_of(pool.level, campaigns, pool.after)
        return _Test(pool, campaigns, target, period, worth, order, spread)

    def still_holds(self, test: _Test, verdict: Verdict) -> bool:
        pool, statistics = test.pool, self.situation.live.statistics
        # People who search for the brand are few and come anyway, so paying more buys no more of them.
        if verdict is Verdict.CHEAP and self.situation.goals.purposes[test.campaigns[0]].is_brand:
            return False
        if pool.is_out_of_reach or not (eve := statistics.eve_of_last(_LATELY, pool.level)):
            return True
        keys = [key for _, key in self._rows(pool.level, pool.keywords)] or [
            each.key for each in pool.parts or test.campaigns
        ]
        return not test.is_denied(
            verdict, Metrics.total(statistics.since(pool.level, key, eve) for key in keys)
        )

    def placed(self, test: _Test, verdict: Verdict) -> Iterator[Finding]:
        """A group's verdict moves no bid of a keyword whose own results point the other way."""
        pool, since = test.pool, self.situation.live.statistics.since
        evidence = Evidence(pool.subject, pool.name, pool.metrics, test.period, verdict, test.target)
        if pool.is_out_of_reach or not pool.parts:
            yield Finding(evidence, test.campaigns[0])
            return
        keywords = defaultdict[GroupResults, dict[KeywordResults, Metrics]](dict)
        for each in pool.keywords:
            own = since(Level.KEYWORDS, each.key, pool.after)
            if pool.subject is Subject.KEYWORD or not test.is_denied(verdict, own):
                keywords[each.group][each] = own
        for group in pool.parts:
            if not pool.holds_all_of(group):
                yield from (Finding.of_keyword(evidence, *each) for each in keywords[group].items())
            elif keywords[group] or not pool.keywords:
                yield Finding(evidence, group.campaign, group, list(keywords[group]))


def _winners(situation: Situation, pools: Pools, waste: Sequence[Finding]) -> Iterator[Finding]:
    wasted = Counter[CampaignResults]()
    for search in {search for finding in waste for search in finding.searches}:
        wasted[search.group.campaign] += search.metrics.clicks
    good: dict[Pool, float] = {}
    for pool in pools.of[Subject.SEARCH]:
        campaign = pool.first_group.campaign
        # Beside enough waste any search looks good, so it is held to the rate of the clicks that are left.
        others = pools.whole(pool.level, campaign).clicks - pool.metrics.clicks
        expected = pool.expected * others / max(1, others - wasted[campaign])
        is_ahead = expected and pool.metrics.conversions >= max(LEAST_CONVERSIONS, FAR * expected)
        if is_ahead and could_be_keyword(pool.searches[0]):
            good[pool] = expected
    p_values = [at_least(min(each.metrics.conversions, each.metrics.clicks), good[each]) for each in good]
    for pool, share in zip(good, false_shares(p_values, pools.searches_tried), strict=True):
        [campaign], metrics = pool.campaigns, pool.metrics
        target = situation.goals.of_parts(campaign, pool.level, pools.whole(pool.level, campaign))
        if share <= SIGNIFICANCE and target and metrics.cost <= target.worth(metrics):
            period = pool.period_in(situation.live)
            evidence = Evidence(
                pool.subject, pool.name, metrics, period, Verdict.WINNING, expected=good[pool]
            )
            yield Finding(evidence, campaign, pool.searches[0].group, searches=pool.searches)


def could_be_keyword(search: Search) -> bool:
    """A close variant of an exact keyword is bought already, and a keyword of its own would add nothing."""
    return search.text not in search.group.campaign.keyword_texts and Flag.MATCHED_EXACTLY not in search.flags


def _blended(targets: Sequence[tuple[Target, int]]) -> Target:
    """One that asks as much of all these costs as each target does of its own."""
    source, whole = targets[0][0].source, sum(cost for _, cost in targets) or 1
    if targets[0][0].roas:
        return Target(source, roas=sum((each.roas or 0) * cost for each, cost in targets) / whole)
    return Target(source, round(whole / (sum(cost / (each.cpa or 1) for each, cost in targets) or 1)))
