"""The tools of the optimize mission. Each takes a list, and keeps all of it or none."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypeVar

from pydantic import Field

from mads_core.agent.tools import Arguments, RefusalError, Reply, refuse_errors, tool
from mads_core.google.account import Match
from mads_core.issues import Issue, error, warning
from mads_core.missions.arguments import money_from
from mads_core.optimize.guards import LARGEST_STEP_PERCENT
from mads_core.optimize.proposal import Proposal
from mads_core.support.money import Cents
from mads_core.support.text import counted, shorten
from mads_core.workspace.optimization import ProposedChange

LONGEST_REASON = 300
LONGEST_SUMMARY = 1_200


@dataclass(slots=True)
class OptimizeContext:
    proposal: Proposal
    summary: str = ""


class Reasoned(Arguments):
    reason: str = Field(description="One plain sentence for the advertiser. The report adds the numbers")


class NewKeyword(Reasoned):
    campaign: str = Field("", description="As in the brief; empty where it gives none")
    text: str
    match: Literal["phrase", "exact"]


class NamedKeyword(Reasoned):
    campaign: str = ""
    ad_group: str = ""
    text: str
    match: Literal["phrase", "exact", "broad", "unknown"]

    @property
    def address(self) -> tuple[str, str, str, Match | None]:
        return self.campaign, self.ad_group, self.text, None if self.match == "unknown" else Match(self.match)


class NewBid(NamedKeyword):
    bid: float = Field(description="The new max CPC in currency units, within the verdict's bid_range")


class NamedGroup(Reasoned):
    campaign: str = ""
    ad_group: str


class GroupBids(NamedGroup):
    percent: float = Field(
        description="Between 0 and the verdict's furthest_percent; below 0 lowers the bids"
    )


class BudgetMove(Reasoned):
    from_campaign: str = Field(description="A costly_campaign")
    to_campaign: str = Field("", description="One of its may_go_to; empty to save the money")
    amount: float = Field(description="Per day in currency units, within the budget_step of both")


class AddNegatives(Arguments):
    negatives: list[NewKeyword]


class AddKeywords(Arguments):
    keywords: list[NewKeyword]


class PauseKeywords(Arguments):
    keywords: list[NamedKeyword]


class PauseGroups(Arguments):
    groups: list[NamedGroup]


class ChangeGroupBids(Arguments):
    groups: list[GroupBids]


class ChangeBids(Arguments):
    bids: list[NewBid]


class MoveBudget(Arguments):
    moves: list[BudgetMove]


class Finish(Arguments):
    summary: str = Field("", description="Two to four plain sentences that open the advertiser's report")


Entry = TypeVar("Entry", bound=Reasoned)


def _apply(
    context: OptimizeContext,
    field: str,
    entries: Sequence[Entry],
    propose: Callable[[Entry, str], ProposedChange],
) -> Reply:
    issues: list[Issue] = []
    with context.proposal.all_or_nothing():
        for index, entry in enumerate(entries):
            path = f"{field}[{index}]"
            if not (reason := shorten(entry.reason, LONGEST_REASON)):
                issues.append(error("ARGS", f"{path}.reason", "say why, in one sentence"))
            try:
                if held := propose(entry, reason).held_because:
                    issues.append(warning("ADVICE", path, f"Listed as advice, not written. {held}"))
            except RefusalError as refusal:
                issues += [replace(issue, path=f"{path}.{issue.path}") for issue in refusal.issues]
        advice = refuse_errors(issues)
    written = len(entries) - len(advice)
    summary = counted(written, "change") + (f", {len(advice)} as advice" if advice else "")
    return Reply({"written": written, "advice": len(advice)}, summary, advice)


def _cents(context: OptimizeContext, amount: float, path: str) -> Cents:
    cents, issues = money_from(amount, context.proposal.live.currency, "E11", path)
    refuse_errors(issues)
    return cents


@tool(
    "Exclude searches from a campaign: exact for one search, phrase for all that hold the words. Each must "
    "block a search in the reports, and no enabled keyword or form of its words, brand term or search that "
    "converted, unless that search has the verdict wasted_search.",
    writes=True,
)
def add_negatives(context: OptimizeContext, args: AddNegatives) -> Reply:
    def propose(each: NewKeyword, reason: str) -> ProposedChange:
        return context.proposal.add_negative(each.campaign, each.text, Match(each.match), reason)

    return _apply(context, "negatives", args.negatives, propose)


@tool(
    "Make keywords of searches that converted, word for word. Each joins the ad group where it did.",
    writes=True,
)
def add_keywords(context: OptimizeContext, args: AddKeywords) -> Reply:
    def propose(each: NewKeyword, reason: str) -> ProposedChange:
        return context.proposal.add_keyword(each.campaign, each.text, Match(each.match), reason)

    return _apply(context, "keywords", args.keywords, propose)


@tool("Pause keywords that have the verdict wasted_keyword or costly_keyword.", writes=True)
def pause_keywords(context: OptimizeContext, args: PauseKeywords) -> Reply:
    def propose(each: NamedKeyword, reason: str) -> ProposedChange:
        return context.proposal.pause_keyword(*each.address, reason)

    return _apply(context, "keywords", args.keywords, propose)


@tool("Pause ad groups that have the verdict wasted_group or wasted_page.", writes=True)
def pause_groups(context: OptimizeContext, args: PauseGroups) -> Reply:
    def propose(each: NamedGroup, reason: str) -> ProposedChange:
        return context.proposal.pause_group(each.campaign, each.ad_group, reason)

    return _apply(context, "groups", args.groups, propose)


@tool(
    "Under manual bidding, lower the bid of a costly_keyword or raise that of a cheap_keyword, by at most "
    f"{LARGEST_STEP_PERCENT}% of the live bid. A second bid for a keyword replaces the first.",
    writes=True,
)
def change_bids(context: OptimizeContext, args: ChangeBids) -> Reply:
    def propose(each: NewBid, reason: str) -> ProposedChange:
        return context.proposal.change_bid(*each.address, _cents(context, each.bid, "bid"), reason)

    return _apply(context, "bids", args.bids, propose)


@tool(
    "Under manual bidding, move the bids of an ad group that has a costly or cheap verdict, its own or its "
    "page's. Keywords with a verdict of their own are left out.",
    writes=True,
)
def change_group_bids(context: OptimizeContext, args: ChangeGroupBids) -> Reply:
    def propose(each: GroupBids, reason: str) -> ProposedChange:
        return context.proposal.change_group_bids(each.campaign, each.ad_group, each.percent, reason)

    return _apply(context, "groups", args.groups, propose)


@tool(
    "Take daily budget from a costly_campaign, and give it to a starved_campaign or save it. Moves add up, "
    f"to at most {LARGEST_STEP_PERCENT}% of each live budget.",
    writes=True,
)
def move_budget(context: OptimizeContext, args: MoveBudget) -> Reply:
    def propose(each: BudgetMove, reason: str) -> ProposedChange:
        amount = _cents(context, each.amount, "amount")
        return context.proposal.move_budget(each.from_campaign, each.to_campaign, amount, reason)

    return _apply(context, "moves", args.moves, propose)


@tool("End the mission. With no change made, that is the result.")
def finish(context: OptimizeContext, args: Finish) -> Reply:
    context.summary = shorten(args.summary, LONGEST_SUMMARY)
    changes = len(context.proposal.changes)
    return Reply({"changes": changes}, counted(changes, "change"))


TOOLS = (
    add_negatives,
    add_keywords,
    pause_keywords,
    pause_groups,
    change_bids,
    change_group_bids,
    move_budget,
    finish,
)
