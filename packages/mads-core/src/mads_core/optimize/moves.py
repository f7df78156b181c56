"""What can be done about a verdict. The brief invites only this, and the report says why nothing can."""

from dataclasses import dataclass, field, replace
from typing import Any

from mads_core.google.account import Match
from mads_core.missions.briefs import amount
from mads_core.optimize import guards
from mads_core.optimize.findings import Finding
from mads_core.optimize.results import KeywordResults
from mads_core.optimize.sources import Situation
from mads_core.optimize.verdicts import Findings
from mads_core.workspace.optimization import Action, Subject, Verdict

_BY_HAND = {
    Subject.PAGE: "mads does not know which groups lead there; see that the page loads and can take an order",
    Subject.PRODUCT: "mads does not change product groups; see to its price, stock or bid yourself",
}


@dataclass(frozen=True, slots=True)
class Move:
    """The `tool` that acts on a verdict, and the `limits` of its arguments; or else why none does."""

    tool: str = ""
    limits: dict[str, Any] = field(default_factory=dict)
    why_not: str = ""


def move_for(situation: Situation, findings: Findings, finding: Finding) -> Move:
    subject, verdict = finding.evidence.subject, finding.evidence.verdict
    if subject is Subject.CAMPAIGN:
        return _of_campaign(situation, findings, finding)
    if finding.searches:
        return _of_search(situation, finding)
    if finding.group is None:
        return Move(why_not=_BY_HAND[subject])
    if finding.keyword:
        return _of_keyword(situation, finding, finding.keyword)
    if verdict is Verdict.WASTED:
        return _unless(guards.why_it_rests(situation, finding.group.node, Action.PAUSE_GROUP), "pause_groups")
    percent = guards.LARGEST_STEP_PERCENT * (-1 if finding.is_bad_news else 1)
    return _unless(
        guards.why_bids_are_fixed(situation, finding), "change_group_bids", furthest_percent=percent
    )


def _unless(why_not: str, tool: str, **limits: Any) -> Move:
    return Move(why_not=why_not) if why_not else Move(tool, limits)


def _of_search(situation: Situation, finding: Finding) -> Move:
    if finding.match:
        why_not = guards.why_no_negative(
            situation, finding.campaign, finding.text, finding.match, finding.evidence
        )
        return _unless(why_not, "add_negatives")
    return _unless(guards.why_no_keyword(situation, finding.searches[0], Match.EXACT), "add_keywords")


def _of_keyword(situation: Situation, finding: Finding, keyword: KeywordResults) -> Move:
    if finding.evidence.verdict is Verdict.WASTED:
        return _unless(guards.why_it_rests(situation, keyword.node, Action.PAUSE_KEYWORD), "pause_keywords")
    bid, rising = situation.live.bid_of(keyword) or 0, not finding.is_bad_news
    span = guards.bid_range(situation.live, bid, rising=rising)
    why_not = guards.why_bid_is_fixed(situation, keyword, rising=rising)
    return _unless(why_not, "change_bids", bid=amount(bid), bid_range=list(map(amount, span)))


def _of_campaign(situation: Situation, findings: Findings, finding: Finding) -> Move:
    campaign = finding.campaign
    if why_not := guards.why_budget_is_fixed(situation, campaign, rising=not finding.is_bad_news):
        return Move(why_not=why_not)
    step = amount(guards.budget_step(situation.live, campaign, rising=not finding.is_bad_news))
    if not finding.is_bad_news:
        has_giver = any(guards.may_take_from(situation, finding, each) for each in findings.givers)
        why_not = "no campaign like it has budget to give up, and mads never raises the total"
        return _unless("" if has_giver else why_not, "move_budget", budget_step=step)
    partners = [
        each.campaign.name for each in findings.takers if guards.may_take_from(situation, each, finding)
    ]
    may_be_cut = guards.may_be_cut(finding)
    target = finding.evidence.target
    if guards.may_be_cut(replace(finding, answered=0)):
        why = "lower bids, pauses or negatives answer these days' results first"
    elif target and target.is_stated:
        why = (
            "a smaller budget makes no conversion cheaper; lower its bids, or the target that Google bids for"
        )
    else:
        why = "dearer than average may still pay; set a target to let mads cut it"
    why_not = f"no campaign like it could use its budget better, and {why}"
    return _unless(
        "" if partners or may_be_cut else why_not,
        "move_budget",
        budget_step=step,
        may_go_to=partners,
        may_be_cut=may_be_cut,
    )
