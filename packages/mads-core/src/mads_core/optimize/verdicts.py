"""Verdicts: results too far from what was to be expected for chance to explain.

Two questions are asked. Does this bring next to nothing? Good keywords differ widely, so the answer allows
for how much this account's do, and a run on an account without waste gives such a verdict under one time in
twenty. Is it far from its target? That moves only a bid or a budget, a step at a time, so it is enough that
at most one such verdict in twenty is luck.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from mads_core.optimize.findings import Finding
from mads_core.optimize.guards import why_budget_is_fixed
from mads_core.optimize.pools import Pools
from mads_core.optimize.results import CampaignResults
from mads_core.optimize.returns import find_returns
from mads_core.optimize.sources import Situation
from mads_core.optimize.waste import find_waste
from mads_core.workspace.optimization import Subject

# A run takes up so many of each of the dozen kinds of verdict.
MOST_PER_VERDICT = 60


@dataclass(frozen=True, repr=False)
class Findings:
    """The `proven` stand the costliest first. `explained` campaigns are costly only through waste.

    `givers` and `takers` are the largest verdicts on campaigns whose budgets may fall, or rise.
    """

    proven: Sequence[Finding]
    tests: int
    pools: Pools
    explained: Collection[CampaignResults] = ()
    givers: Sequence[Finding] = ()
    takers: Sequence[Finding] = ()


def weigh(situation: Situation) -> Findings:
    pools = Pools(situation.live, situation.goals)
    if not situation.live.records_conversions:
        return Findings((), 0, pools)
    waste = find_waste(situation, pools)
    returns = find_returns(situation, pools, waste.findings)
    proven = sorted((*waste.findings, *returns.findings), key=lambda each: -each.evidence.metrics.cost)
    movable = [
        each
        for each in proven
        if each.evidence.subject is Subject.CAMPAIGN
        and not why_budget_is_fixed(situation, each.campaign, rising=not each.is_bad_news)
    ]
    givers, takers = (
        [each for each in movable if each.is_bad_news is side][:MOST_PER_VERDICT] for side in (True, False)
    )
    return Findings(proven, waste.tests + returns.tests, pools, returns.explained, givers, takers)
