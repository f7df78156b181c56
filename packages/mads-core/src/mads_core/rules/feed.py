"""Rules on campaigns that advertise a feed: their Merchant Center account, and who takes which products."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from mads_core.drafting.drafts import PlannedCampaign
from mads_core.google import limits
from mads_core.google.account import Campaign
from mads_core.google.bidding import MaximizeConversionValue
from mads_core.google.entity import Origin
from mads_core.google.kinds import Kind
from mads_core.google.listings import Branch, branch_name, subdivisions, takes_the_rest
from mads_core.google.walk import enabled
from mads_core.input.model import Input
from mads_core.issues import Issue, error, warning
from mads_core.rules.findings import at, count_issues, placed
from mads_core.support.text import quoted


def planned_feed_issues(plan: Sequence[PlannedCampaign]) -> Iterator[Issue]:
    owners: defaultdict[Kind, dict[Branch, str]] = defaultdict(dict)
    for index, campaign in enumerate(plan):
        path, is_on_feed = f"campaigns[{index}]", campaign.is_on_feed
        for number, group in enumerate(campaign.groups):
            here = f"{path}.ad_groups[{number}].products"
            if campaign.kind.traits.needs_feed and not (is_on_feed or group.is_adopted):
                yield error("UNSUPPORTED", here, "mads did not divide this campaign's products: add no group")
            elif group.shelves and not is_on_feed:
                yield error("E17", here, "this campaign is not on a feed: leave it out")
            elif is_on_feed and group.is_on_sale and not group.is_adopted:
                found = _claims(here, group.name, group.shelves, owners[campaign.kind])
                yield from placed(found, campaign, group)
    for kind in (kind for kind, taken in owners.items() if () not in taken):
        yield error("E81", "campaigns", f"no {kind} group takes everything else: keep one without products")


def _claims(path: str, name: str, shelves: Sequence[Branch], owners: dict[Branch, str]) -> Iterator[Issue]:
    for branch in shelves or [()]:
        if (owner := owners.setdefault(branch, name)) != name:
            products = quoted(branch_name(branch)) if branch else "everything else"
            yield error(
                "E81", path, f"{quoted(owner)} takes {products} already: give this one other products"
            )


def feed_issues(campaign: Campaign, advertiser: Input | None, *, is_whole: bool) -> Iterator[Issue]:
    """`is_whole` says that what the campaign lacks here, it really lacks."""
    traits, ours = campaign.kind.traits, advertiser and advertiser.merchant
    if traits.needs_feed and is_whole and not campaign.merchant:
        yield error("E80", "merchant", "the campaign has no Merchant Center account: give its ID")
    elif ours and campaign.merchant and campaign.merchant.id != ours.id:
        message = (
            f"its products come from Merchant Center {campaign.merchant.id}, but merchant.id is {ours.id}"
        )
        yield (warning if campaign.origin is Origin.LIVE else error)("E80", "merchant", message)
    if campaign.origin is not Origin.LIVE and traits.needs_feed:
        if campaign.bidding == MaximizeConversionValue() and traits.targeted_value:
            yield error("E17", "bid_strategy", f"{traits.title} bids on value only with a target: give one")
        elif campaign.bidding.strategy not in traits.strategies:
            yield error(
                "E17", "bid_strategy", f"{traits.title} cannot bid {campaign.bidding.title}: change it"
            )
    for group in (each for each in campaign.groups if each.listings):
        nodes = len(group.listings) + len(subdivisions(leaf.branch for leaf in group.listings))
        issues = (
            count_issues("listings", nodes, limits.LISTING_GROUPS, "listing group")
            if traits.has_asset_groups
            else []
        )
        if all(leaf.is_excluded for leaf in group.listings):
            issues.append(warning("W80", "listings", "every product is excluded: include some, or pause it"))
        yield from at(group, placed(issues, campaign, group))


def unlisted_issues(campaigns: Sequence[Campaign]) -> Iterator[Issue]:
    """A file does not show every tree, and then nothing is known."""
    running = [each for each in campaigns if each.merchant and each.may_spend]
    trees = [group.listings for each in running for group in enabled(each.groups)]
    if trees and all(trees) and not any(map(takes_the_rest, trees)):
        message = 'no running group takes "everything else", so a product in a new category gets no ads'
        yield from placed([warning("W80", "listings", message)], running[0])
