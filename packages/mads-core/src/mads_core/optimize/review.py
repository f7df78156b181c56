"""Where the money goes: the costliest of all that brought little, whether or not that proves anything."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from heapq import nlargest
from itertools import chain

from mads_core.google.account import Match
from mads_core.google.statistics import Metrics
from mads_core.optimize.findings import SOUND
from mads_core.optimize.live import LiveAccount
from mads_core.optimize.pools import LEAST_EXPECTED, Pool, Pools
from mads_core.optimize.results import CampaignResults, GroupResults, KeywordResults, Search
from mads_core.workspace.optimization import Evidence, Subject

MOST_LISTED = 100

Member = Search | KeywordResults | GroupResults


@dataclass(frozen=True, slots=True)
class Unconverted:
    """`members` are what must be paused or excluded for it to stop."""

    evidence: Evidence
    campaigns: Sequence[CampaignResults]
    group: GroupResults | None
    match: Match | None
    members: Sequence[Member]

    @property
    def is_dear(self) -> bool:
        """Whether it has cost what two conversions do."""
        whole = self.campaigns[0].metrics
        return self.evidence.metrics.cost * whole.conversions >= LEAST_EXPECTED * whole.cost > 0


def unconverted(live: LiveAccount, pools: Pools) -> Iterator[Unconverted]:
    """Over all the days or, where more was lost in them, over the last ones."""
    keywords = {campaign: _poor_keywords(campaign) for campaign in live.serving()}
    searches = chain.from_iterable(map(_searches_besides, keywords.values(), keywords))
    costliest = nlargest(
        MOST_LISTED, searches, key=lambda each: _loss(each.metrics.cost, _worth(each.metrics, each.group))
    )
    candidates: dict[Subject, Iterable[Pool]] = {
        **pools.of,
        Subject.SEARCH: map(Pool.of_search, costliest),
        Subject.WORDS: _distinct(pools.of[Subject.WORDS]),
        Subject.KEYWORD: chain(*keywords.values()),
    }
    for subject in Subject:
        lately = (
            each for each in pools.lately if each.subject is subject and each.expected >= LEAST_EXPECTED
        )
        poor = sorted(filter(_loss_of, chain(candidates[subject], lately)), key=_loss_of)
        worst = {each.identity: each for each in poor}.values()
        yield from (_listed(live, pool) for pool in nlargest(MOST_LISTED, worst, key=_loss_of))


def _worth(metrics: Metrics, group: GroupResults) -> float:
    """What these results cost on average in the group's campaign."""
    if not metrics.conversions:
        return 0
    whole = group.campaign.metrics
    return whole.cost * max(
        metrics.conversions / (whole.conversions or 1), metrics.value / (whole.value or 1)
    )


def _loss(cost: float, worth: float) -> float:
    """It is 0 unless the results are little."""
    return cost - worth if worth < SOUND * cost else 0


def _loss_of(pool: Pool) -> float:
    """Each part is held to its own campaign."""
    return _loss(pool.metrics.cost, sum(_worth(part, group) for group, part in pool.parts.items()))


def _searches_besides(keywords: Iterable[Pool], campaign: CampaignResults) -> Iterator[Search]:
    """One that equals keywords that brought little is listed as those, if they paid for it."""
    paid = Counter[str]()
    for each in keywords:
        paid[each.keywords[0].key[2]] += each.metrics.cost
    return (it for text, it in campaign.searches.items() if text not in paid or it.metrics.cost > paid[text])


def _poor_keywords(campaign: CampaignResults) -> list[Pool]:
    pools = (Pool.of_keyword(it, it.metrics) for it in campaign.keywords() if it.is_serving and it.metrics)
    return list(filter(_loss_of, pools))


def _distinct(words: Iterable[Pool]) -> Iterator[Pool]:
    """Those that say more than their top search does, and than the words before them."""
    seen: set[Search] = set()
    for pool in nlargest(
        5 * MOST_LISTED, filter(_loss_of, words), key=lambda pool: (_loss_of(pool), pool.name.count(" "))
    ):
        own = [each for each in pool.searches if each not in seen]
        if 3 * sum(each.metrics.clicks for each in own[1:]) >= pool.metrics.clicks:
            seen.update(own)
            yield pool


def _listed(live: LiveAccount, pool: Pool) -> Unconverted:
    evidence = Evidence(pool.subject, pool.name, pool.metrics, pool.period_in(live))
    group = pool.first_group if pool.subject in (Subject.SEARCH, Subject.KEYWORD) else None
    if pool.subject is Subject.KEYWORD:
        return Unconverted(evidence, pool.campaigns, group, pool.keywords[0].match, pool.keywords)
    return Unconverted(evidence, pool.campaigns, group, None, pool.searches or pool.stops)
