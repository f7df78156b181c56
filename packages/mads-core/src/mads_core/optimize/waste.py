"""What brings next to nothing, though its like would have brought much."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from mads_core.google.statistics import Level, is_valued
from mads_core.optimize.chance import SIGNIFICANCE, at_most, false_alarms
from mads_core.optimize.excluded import Excluded
from mads_core.optimize.findings import SOUND, Finding
from mads_core.optimize.goals import Goals
from mads_core.optimize.guards import customers_lost, harm_of_negative
from mads_core.optimize.live import LiveAccount
from mads_core.optimize.pools import LEAST_CLICKS, LEAST_EXPECTED, Pool, Pools
from mads_core.optimize.results import GroupResults, Search, of_paused_keywords
from mads_core.optimize.sources import Situation
from mads_core.workspace.optimization import Evidence, Subject, Verdict

# Pools overlap, so one unlucky keyword is counted as several. Under half of this share is truly luck.
_LUCK = 0.08
# Every look is another chance of bad luck. Until waste is found, each month asks for more, up to so much.
_STRICTEST = 6
# What has paid twice over is paused for its last days only if luck explains them this seldom.
_BEYOND_DOUBT = 0.001
# What is left of a pool without its worst members stands out if it should have brought this many conversions.
_STILL_STARK = 3.0
# A search with fewer clicks will hardly be typed again, and is not worth a negative of its own.
_RECURRING = 3
# So many of a word's searches get one in a run.
_MOST_ONE_BY_ONE = 30


@dataclass(frozen=True, repr=False)
class Waste:
    findings: Sequence[Finding]
    tests: int


def find_waste(situation: Situation, pools: Pools) -> Waste:
    """Each click is blamed once: on the widest pool that stands out even without its worst part."""
    live, goals = situation.live, situation.goals
    tested = [each for each in chain(*pools.of.values(), pools.lately) if _could_tell(each, goals, pools)]
    over_all_days = {each.identity: each for each in chain(*pools.of.values())} if pools.lately else {}
    watched, seen = Counter[tuple[float, ...]](), {}
    for pool in tested:
        shortfalls = pools.variety[pool.subject].shortfalls(pool.expected, pool.doubt)
        watched[tuple(each.chance for each in shortfalls)] += 1
        if pool.metrics.conversions < shortfalls[-1].under:
            if pool.after and _is_a_lull(pool, over_all_days.get(pool.identity, pool), goals, pools):
                continue
            count = _conversions(pool, situation, pools)
            if chances := [each.chance for each in shortfalls if count < each.under]:
                seen[pool] = chances[0]
    # Over several spans of days a thing is still one verdict, which must not make the next one easier.
    starkest = {each.identity: each for each in sorted(seen, key=seen.__getitem__, reverse=True)}.values()
    shares = false_alarms(watched, [seen[each] for each in starkest])
    allowed = _LUCK / min(1 + situation.memory.quiet_months, _STRICTEST)
    proven: dict[Subject, list[Pool]] = {each: [] for each in Subject}
    for pool, share in reversed(list(zip(starkest, shares, strict=True))):
        if share <= allowed:
            proven[pool.subject].append(pool)
    suspects = {each for own in proven.values() for pool in own for each in pool.searches}
    answered = of_paused_keywords(suspects)
    of_all_searches = _of_searches(situation, proven, answered, set())
    junk = (search for each in of_all_searches for search in _apart(situation, each))
    orphaned = (search for each in live.serving() for search in each.orphaned_searches())
    # A keyword that may have bought the junk is not paused. Its bid can still be cut.
    excluded = Excluded(live, chain(junk, answered, orphaned, pools.branded), in_doubt=True)
    of_structure = list(_of_structure(live, proven, excluded))
    paused = {each.group for each in of_structure if each.group and not each.keywords}
    out_of_reach = (each for own in proven.values() for each in own if each.is_out_of_reach)
    named = (Finding(_evidence(live, each), each.campaigns[0]) for each in out_of_reach)
    return Waste([*of_structure, *_of_searches(situation, proven, answered, paused), *named], len(tested))


def _could_tell(pool: Pool, goals: Goals, pools: Pools) -> bool:
    """A test that could lead to no change only makes the correction harsher for the rest."""
    if pool.metrics.clicks < LEAST_CLICKS or pool.expected < LEAST_EXPECTED:
        return False
    campaign = pool.first_group.campaign
    if pool.subject is Subject.SEARCH and campaign.keyword_words.issuperset(pool.name.split()):
        return False
    if pool.is_one_keyword:
        return False
    return _should_have_brought(pool, goals, pools) >= LEAST_EXPECTED


def _should_have_brought(pool: Pool, goals: Goals, pools: Pools) -> float:
    """The conversions that its cost would have bought at the target, or else at the campaign's average.

    The brand's come so cheap that what is dear beside them may still beat all the other campaigns.
    """
    campaign = pool.first_group.campaign
    whole = pools.whole(pool.level, campaign, pool.after)
    affordable: float = whole.cost
    if goals.shows_results(campaign, pool.level):
        if target := goals.stated(campaign):
            affordable = target.worth(whole)
        elif others := goals.beside_the_brand(campaign):
            affordable = max(affordable, others.worth(whole))
    return pool.metrics.cost * whole.conversions / affordable if affordable else math.inf


def _is_a_lull(lately: Pool, always: Pool, goals: Goals, pools: Pools) -> bool:
    """Whether it is sound over all the days, with orders so rare that the last ones may well have none."""
    campaign, whole = always.first_group.campaign, always.metrics
    target = goals.of_parts(campaign, always.level, pools.whole(always.level, campaign))
    if not (whole.conversions and target and target.allows(whole) >= SOUND * whole.cost):
        return False
    its_share = whole.conversions * lately.metrics.clicks / whole.clicks
    least = _BEYOND_DOUBT if SOUND * target.allows(whole) >= whole.cost else SIGNIFICANCE
    return at_most(lately.metrics.conversions, its_share) > least


def _conversions(pool: Pool, situation: Situation, pools: Pools) -> float:
    """The most that can be said for it: by its orders' value, by its price, or by another report."""
    live, goals, metrics = situation.live, situation.goals, pool.metrics
    if pool.level in (Level.KEYWORDS, Level.GROUPS):
        period = pool.period_in(live)
        if sum(live.most_conversions(each, period) for each in pool.stops) >= metrics.conversions + 0.5:
            return math.inf
    campaign = pool.first_group.campaign
    # A sale of unknown value may have paid for all its clicks.
    if goals.purposes[campaign].is_for_value and metrics.conversions >= 0.5 and not is_valued(metrics):
        return math.inf
    count = metrics.orders(goals.usual_order(campaign))
    # Where clicks are cheap enough, even a few conversions pay for them.
    return count if count * LEAST_EXPECTED <= _should_have_brought(pool, goals, pools) else math.inf


def _evidence(live: LiveAccount, pool: Pool) -> Evidence:
    period = pool.period_in(live)
    return Evidence(pool.subject, pool.name, pool.metrics, period, Verdict.WASTED, expected=pool.expected)


def _of_structure(
    live: LiveAccount, proven: dict[Subject, list[Pool]], excluded: Excluded
) -> Iterator[Finding]:
    """Each must stand out without the searches that a negative stops, and a group or a page also without its
    worst part, or those would condemn the rest.

    One that has a sound part loses only the keywords that brought nothing.
    """

    def junk(pool: Pool) -> int:
        buyers = pool.keywords if pool.level is Level.KEYWORDS else pool.parts
        return excluded.results(buyers, pool.period_in(live)).clicks

    keywords = {pool.keywords[0]: pool for pool in proven[Subject.KEYWORD] if _stands_out(pool, junk(pool))}
    blamed = Counter[GroupResults]()
    for pool in proven[Subject.KEYWORD]:
        blamed[pool.first_group] = max(blamed[pool.first_group], pool.metrics.clicks)
    groups: dict[GroupResults, Pool] = {}
    for pool in (*proven[Subject.GROUP], *proven[Subject.PAGE]):
        worst = max(blamed[group] for group in pool.parts)
        if pool.level is Level.PAGES or not _stands_out(pool, max(worst, junk(pool))):
            continue
        members = _members(live, pool)
        if any(map(_is_sound, members)):
            barren = (each for each in members if _is_barren(each) and _stands_out(each, junk(each)))
            keywords |= {each.keywords[0]: each for each in barren}
        else:
            for group, metrics in pool.parts.items():
                if pool.holds_all_of(group):
                    groups[group], blamed[group] = pool, metrics.clicks
            keywords |= {each: pool for each in pool.keywords if each.group not in groups}
    evidence = {pool: _evidence(live, pool) for pool in {*groups.values(), *keywords.values()}}
    for group, pool in groups.items():
        yield Finding(evidence[pool], group.campaign, group, share=pool.parts[group])
    for keyword, pool in keywords.items():
        if keyword.group not in groups:
            own = live.statistics.since(pool.level, keyword.key, pool.after)
            yield Finding.of_keyword(evidence[pool], keyword, own)


def _members(live: LiveAccount, pool: Pool) -> list[Pool]:
    """Its keywords, or else its groups, each with its share of what was expected."""
    if pool.level is Level.KEYWORDS:
        since = live.statistics.since
        members = [Pool.of_keyword(each, since(pool.level, each.key, pool.after)) for each in pool.keywords]
    else:
        members = [
            Pool(Subject.GROUP, group.name, pool.level, {group: each}, each)
            for group, each in pool.parts.items()
        ]
    rate = pool.expected / pool.metrics.clicks
    return [replace(each, expected=rate * each.metrics.clicks, after=pool.after) for each in members]


def _is_sound(member: Pool) -> bool:
    return member.metrics.conversions >= max(LEAST_EXPECTED, SOUND * member.expected)


def _is_barren(member: Pool) -> bool:
    return bool(member.keywords) and not member.metrics.conversions and member.expected >= _STILL_STARK


def _of_searches(
    situation: Situation, proven: dict[Subject, list[Pool]], answered: set[Search], paused: set[GroupResults]
) -> Iterator[Finding]:
    """Words must stand out without their top search, or a bad search would condemn all its words.

    What converted or is the brand's, and may get no negative, is still named.
    """
    words = sorted(
        proven[Subject.WORDS], key=lambda pool: (-pool.metrics.clicks, -pool.name.count(" "), pool.name)
    )
    blamed = set(answered)
    for pool in sorted((*words, *proven[Subject.SEARCH]), key=_are_words_that_converted):
        own = [each for each in pool.searches if each not in blamed and each.group not in paused]
        rest = sum(each.metrics.clicks for each in own[1:])
        if not own or (pool.subject is Subject.WORDS and not _stands_out(pool, pool.metrics.clicks - rest)):
            continue
        evidence = _evidence(situation.live, pool)
        for each in _negatives(pool, evidence, own):
            if _apart(situation, each):
                blamed.update(each.searches)
                yield each
        if pool.metrics.conversions and (left := [each for each in own if each not in blamed]):
            blamed.update(left)
            search = left[0] if pool.subject is Subject.SEARCH else None
            yield Finding(evidence, left[0].group.campaign, searches=left, search=search)


def _apart(situation: Situation, finding: Finding) -> Sequence[Search]:
    """Its searches, if no keyword is to answer for them.

    Either a negative may stop them, or it would lose customers, and then so would a pause.
    """
    if not finding.match:
        return ()
    negative = (situation, finding.campaign, finding.text, finding.match, finding.evidence)
    is_wanted = finding.evidence.subject is Subject.SEARCH and customers_lost(*negative)
    return finding.searches if is_wanted or not harm_of_negative(*negative) else ()


def _are_words_that_converted(pool: Pool) -> bool:
    return pool.subject is Subject.WORDS and bool(pool.metrics.conversions)


def _negatives(pool: Pool, evidence: Evidence, searches: Sequence[Search]) -> list[Finding]:
    """Words that converted cannot be excluded as a phrase, so their searches are, one by one."""
    if pool.subject is Subject.SEARCH or pool.metrics.conversions:
        recurring = (each for each in searches[:_MOST_ONE_BY_ONE] if each.metrics.clicks >= _RECURRING)
        return [Finding.of_search(evidence, each) for each in recurring]
    by_campaign = defaultdict(list)
    for search in searches:
        by_campaign[search.group.campaign].append(search)
    return [Finding(evidence, campaign, searches=own) for campaign, own in by_campaign.items()]


def _stands_out(pool: Pool, blamed_clicks: int) -> bool:
    left = 1 - blamed_clicks / pool.metrics.clicks
    return not blamed_clicks or pool.expected * left >= _STILL_STARK * (1 + pool.metrics.conversions)
