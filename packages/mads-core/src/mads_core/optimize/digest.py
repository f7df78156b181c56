"""All that the agent is told of the account. Every list is cut, so its size does not follow the reports'."""

from collections import Counter
from collections.abc import Callable, Sequence
from heapq import nlargest
from itertools import islice
from operator import attrgetter
from typing import Any

from mads_core.google.account import Match
from mads_core.google.statistics import Metrics
from mads_core.missions.briefs import amount, without_empty
from mads_core.optimize import guards
from mads_core.optimize.findings import Finding
from mads_core.optimize.live import LiveAccount
from mads_core.optimize.moves import Move, move_for
from mads_core.optimize.results import CampaignResults, Search
from mads_core.optimize.returns import could_be_keyword
from mads_core.optimize.sources import Situation
from mads_core.optimize.verdicts import MOST_PER_VERDICT, Findings
from mads_core.support.text import shorten
from mads_core.workspace.optimization import Observation, Subject, Target, Verdict

MOST_CAMPAIGNS = 20
# All together stay under a run's decisions.
MOST_VERDICTS = 200
MOST_FOR_THE_SUMMARY = 10
MOST_UNCONVERTED = 60
MOST_CONVERTING = 15
MOST_EXAMPLES = 3
MOST_NAMES = 20
LONGEST_TEXT = 120

Brief = dict[str, Any]


def digest(situation: Situation, findings: Findings, observations: Sequence[Observation]) -> Brief:
    live = situation.live
    open_ones, fixed = _choose(situation, findings)
    serving = [each for each in live.spenders if each.is_serving]
    judged = {search for finding in findings.proven for search in finding.searches}

    searches = [search for each in live.serving() for search in each.searches.values()]

    def unjudged(
        most: int, candidates: list[Search], order: Any, is_refused: Callable[[Search], object]
    ) -> list[Brief]:
        ranked = nlargest(4 * most + len(judged), candidates, key=order)
        return list(
            map(_search, islice((each for each in ranked if not (each in judged or is_refused(each))), most))
        )

    return without_empty(
        {
            "mission": "optimize",
            "business": _business(live),
            "currency": live.currency,
            "dates": str(live.period),
            "account": _results(live.metrics),
            "campaigns": [_campaign(situation, each) for each in serving[:MOST_CAMPAIGNS]],
            "verdicts": open_ones,
            "out_of_reach": fixed,
            "verdicts_not_shown": len(findings.proven) - len(open_ones) - len(fixed) or None,
            "unproven_searches": unjudged(
                MOST_UNCONVERTED,
                [
                    each
                    for each in searches
                    if not each.metrics.conversions and each.text not in each.group.campaign.keyword_texts
                ],
                # In a small account most searches have no click yet, and impressions still show what it buys.
                attrgetter("metrics.cost", "metrics.impressions"),
                lambda each: guards.negative_issues(situation, each.group.campaign, each.text, Match.EXACT),
            ),
            "converting_searches": unjudged(
                MOST_CONVERTING,
                [each for each in searches if each.metrics.conversions and could_be_keyword(each)],
                attrgetter("metrics.conversions"),
                lambda each: any(guards.new_keyword_issues(situation, each, Match.EXACT)),
            ),
            "observations": [
                without_empty(
                    {
                        "title": each.title,
                        "count": each.count or None,
                        "examples": [shorten(where, LONGEST_TEXT) for where in each.places[:MOST_EXAMPLES]],
                    }
                )
                for each in observations
            ],
        }
    )


def _choose(situation: Situation, findings: Findings) -> tuple[list[Brief], list[Brief]]:
    """The costliest verdicts that a tool can act on, and the costliest bad news that none can."""
    open_ones: list[Brief] = []
    fixed: list[Brief] = []
    shown = Counter[tuple[str, bool]]()
    for finding in findings.proven:
        # A word's many single searches must not crowd out the words that one negative stops.
        kind = finding.evidence.title, bool(finding.search)
        has_room = shown[kind] < MOST_PER_VERDICT and len(open_ones) < MOST_VERDICTS
        if has_room and (move := move_for(situation, findings, finding)).tool:
            shown[kind] += 1
            open_ones.append(_verdict(finding, move))
        elif has_room and finding.is_bad_news and len(fixed) < MOST_FOR_THE_SUMMARY:
            fixed.append(_verdict(finding, move))
    return open_ones, fixed


def _business(live: LiveAccount) -> Brief:
    if live.advertiser is None:
        return {}
    business = live.advertiser.business
    return without_empty(
        {
            "name": business.name,
            "goal": business.goal,
            "description": business.description,
            "language": business.language,
            "pages": [page.name for page in business.pages[:MOST_NAMES]],
            "categories": list(filter(None, live.advertiser.categories))[:MOST_NAMES],
            "competitors": business.competitors[:MOST_NAMES],
            "never_buy": business.negatives[:MOST_NAMES],
        }
    )


def _results(metrics: Metrics) -> Brief:
    results = {
        "clicks": metrics.clicks,
        "cost": amount(metrics.cost),
        "conversions": round(metrics.conversions, 2),
    }
    returned = {"value": amount(metrics.value), "roas": round(metrics.roas, 2)} if metrics.value else {}
    return without_empty(results | {"cpa": amount(metrics.cpa)} | returned)


def _target(target: Target | None) -> Brief:
    if target is None:
        return {}
    kind = "target" if target.is_stated else "average"
    return {f"{kind}_roas": round(target.roas, 2)} if target.roas else {f"{kind}_cpa": amount(target.cpa)}


def _campaign(situation: Situation, campaign: CampaignResults) -> Brief:
    serving = (keyword for keyword in campaign.keywords() if keyword.is_serving)
    top = nlargest(2 * MOST_EXAMPLES, serving, key=lambda keyword: (keyword.metrics or Metrics()).cost)
    return without_empty(
        {
            "name": campaign.name,
            "type": campaign.entity.kind,
            "brand": situation.goals.purposes[campaign].is_brand,
            "daily_budget": amount(campaign.entity.daily_budget),
            **_target(situation.goals.stated(campaign)),
            "limited_by_budget": campaign.is_limited_by_budget,
            **_results(campaign.metrics),
            "top_keywords": [shorten(keyword.entity.text, LONGEST_TEXT) for keyword in top],
        }
    )


def _search(search: Search) -> Brief:
    names = {"campaign": search.group.campaign.name, "text": shorten(search.text, LONGEST_TEXT)}
    return without_empty(names) | _results(search.metrics)


def _match(finding: Finding) -> str:
    """As the verdict's tool takes it."""
    if finding.evidence.verdict is Verdict.WINNING:
        return Match.EXACT
    return finding.match or ("unknown" if finding.keyword else "")


def _verdict(finding: Finding, move: Move) -> Brief:
    evidence = finding.evidence
    is_named = finding.keyword or evidence.subject not in (Subject.GROUP, Subject.PAGE, Subject.CAMPAIGN)
    entry = {
        "verdict": evidence.title,
        "campaign": finding.campaign.name,
        "ad_group": finding.group.name if finding.group and not finding.searches else "",
        "page": shorten(evidence.name, LONGEST_TEXT) if evidence.subject is Subject.PAGE else "",
        "text": shorten(finding.text, LONGEST_TEXT) if is_named else "",
        "match": _match(finding),
        **_results(evidence.metrics),
        **_target(evidence.target),
        "expected_conversions": evidence.expected and round(evidence.expected, 1),
    }
    if evidence.subject is Subject.WORDS and finding.search:
        entry["words"] = shorten(evidence.name, LONGEST_TEXT)
    elif evidence.subject is Subject.WORDS:
        entry["searches"] = len(finding.searches)
        entry["examples"] = [shorten(each.text, LONGEST_TEXT) for each in finding.searches[:MOST_EXAMPLES]]
    return without_empty(entry | {"tool": move.tool, **move.limits, "because": move.why_not})
