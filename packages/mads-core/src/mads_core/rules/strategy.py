"""The rule on the strategy's share of the budget."""

from collections.abc import Iterator, Sequence

from mads_core.drafting.drafts import Drafts, PlannedCampaign
from mads_core.drafting.markets import shares
from mads_core.drafting.strategy import Split, planned_split, stake_of
from mads_core.google.account import Account
from mads_core.input import Input
from mads_core.issues import Issue, Severity
from mads_core.support.money import format_cents
from mads_core.support.text import quoted


def planned_share_issues(
    advertiser: Input, plan: Sequence[PlannedCampaign], before: Sequence[PlannedCampaign]
) -> Iterator[Issue]:
    """People may have left the plan short `before`. A planner may then only keep it from falling further."""
    if advertiser.min_share and plan and not advertiser.markets:
        split = planned_split(plan, advertiser)
        is_no_worse = before and split.percent >= planned_split(before, advertiser).percent
        yield from _issues(split, advertiser, "warning" if is_no_worse else "error")


def account_share_issues(advertiser: Input | None, account: Account, severity: Severity) -> Iterator[Issue]:
    if not (advertiser and advertiser.strategy):
        return
    for market, _, part in shares(advertiser, Drafts(), account):
        if market.min_share and not market.markets:
            split = Split.of(stake_of(each, market) for each in part.campaigns)
            yield from _issues(split, market, severity) if any(split) else ()


def _issues(split: Split, advertiser: Input, severity: Severity) -> Iterator[Issue]:
    if advertiser.strategy and split.percent < advertiser.min_share:
        lacking = split.lacking(advertiser.min_share, advertiser.budget.currency)
        repair = (
            f"move {format_cents(lacking)} a day to them"
            if split.featured
            else "give them a campaign in which every group lands on one of their pages"
        )
        where = f" in {advertiser.market_name}" if advertiser.market else ""
        message = (
            f"campaigns that hold only the products of {quoted(advertiser.strategy.name)} get "
            f"{split.percent}% of the budget outside brand and App campaigns{where}, and "
            f"strategy.min_share is {advertiser.min_share}: {repair}"
        )
        yield Issue("E33", severity, "campaigns", message)
