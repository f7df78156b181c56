"""Rules on the plan: campaigns, budgets, bidding and landing pages."""

from collections.abc import Iterator, Sequence

from mads_core.drafting.drafts import PlannedCampaign, PlannedGroup
from mads_core.google import limits
from mads_core.google.editorial import hidden_characters, reserved_cells
from mads_core.google.limits import Span
from mads_core.input.bidding import strategies_for
from mads_core.input.model import Input
from mads_core.issues import Issue, error
from mads_core.rules.feed import planned_feed_issues
from mads_core.rules.findings import count_issues, placed, repeats, size_issues
from mads_core.support.money import Cents, format_cents, smallest_unit
from mads_core.support.text import quoted, slugify


def plan_issues(advertiser: Input, plan: Sequence[PlannedCampaign]) -> list[Issue]:
    """What an agent planned. Adopted campaigns and groups answer only to the rules on any account."""
    issues = [] if plan else count_issues("campaigns", 0, limits.CAMPAIGNS, "campaign")
    own = sum(not campaign.is_adopted for campaign in plan)
    chosen = sum(not (campaign.is_adopted or campaign.continues) for campaign in plan)
    issues += count_issues("campaigns", chosen, limits.CAMPAIGNS, "campaign") if chosen else []
    for index, campaign in enumerate(plan):
        path = f"campaigns[{index}]"
        found = () if campaign.is_adopted else _campaign_issues(path, campaign, advertiser)
        issues += placed([*found, *_groups_issues(path, campaign, advertiser)], campaign)
    # A campaign lends its slug to its pictures' folder.
    for index, first in repeats(slugify(campaign.name) for campaign in plan):
        if not (plan[index].is_adopted and plan[first].is_adopted):
            message = (
                f"{quoted(plan[index].name)} is too like {quoted(plan[first].name)}: give it another name"
            )
            issues.append(error("E12", f"campaigns[{index}].name", message))
    issues += planned_feed_issues(plan)
    kinds = {campaign.kind for campaign in plan}
    return issues + [
        error("E21", "campaigns", f"the advertiser requires a {kind} campaign: add one")
        for kind in advertiser.formats
        if kind not in kinds and own == len(plan)
    ]


def unpromoted_issues(advertiser: Input, plan: Sequence[PlannedCampaign]) -> Iterator[Issue]:
    """Where App campaigns are required, each store needs its own."""
    promoted = {each.app for each in plan if each.app and each.kind in advertiser.formats}
    for app in (each for each in advertiser.promotable_apps if promoted and each not in promoted):
        yield error("E21", "campaigns", f"the {app.store} app has no campaign: add one with that store")


def size_of_plan_issues(
    plan: Sequence[PlannedCampaign], totals: Sequence[Cents], max_ad_groups: int
) -> Iterator[Issue]:
    """The budgets must add up to one of the `totals`, and best to the first."""
    total, daily = sum(campaign.daily_budget for campaign in plan), totals[0]
    if plan and total not in totals:
        repair = f"{'add' if total < daily else 'take off'} {format_cents(abs(daily - total))}"
        message = f"the budgets add up to {format_cents(total)}, not {format_cents(daily)}: {repair}"
        yield error("E06", "campaigns", message)
    if (groups := groups_that_count(plan)) > max_ad_groups:
        message = f"{groups} groups in all, limit is {max_ad_groups}: remove {groups - max_ad_groups}"
        yield error("E13", "campaigns", message)


def groups_that_count(plan: Sequence[PlannedCampaign]) -> int:
    """Against `max_ad_groups`, which limits what mads writes and keeps running."""
    return sum(group.is_on_sale and not group.is_adopted for campaign in plan for group in campaign.groups)


def unknown_url_issues(path: str, url: str, advertiser: Input) -> list[Issue]:
    if advertiser.own_spelling(url):
        return []
    message = f"{quoted(url)} is not one of the advertiser's pages: copy a business, page or catalog URL"
    return [error("E07", path, message, url)]


def _campaign_issues(path: str, campaign: PlannedCampaign, advertiser: Input) -> Iterator[Issue]:
    yield from _name_issues(f"{path}.name", campaign.name, limits.NAME)
    if campaign.name.strip() and not slugify(campaign.name):
        yield error("E02", f"{path}.name", f"{quoted(campaign.name)} has no letter or digit: use words")
    if not campaign.rationale.strip():
        yield error("E02", f"{path}.rationale", "is empty: say why this budget and bidding")
    budget, currency = campaign.daily_budget, advertiser.budget.currency
    if budget < (least := campaign.kind.least_budget(currency)):
        message = (
            f"{format_cents(budget)} is under the {format_cents(least)} a day that a "
            f"{campaign.kind.traits.title} campaign needs: give it more, or plan fewer campaigns"
        )
        yield error("E06", f"{path}.daily_budget", message)
    elif budget % smallest_unit(currency):
        yield error(
            "E06", f"{path}.daily_budget", f"{format_cents(budget)} cannot be billed: use whole {currency}"
        )
    yield from _bidding_issues(path, campaign, advertiser)
    most = campaign.kind.traits.most_groups
    yield from count_issues(f"{path}.ad_groups", len(campaign.groups), Span(1, most), "group")


def _groups_issues(path: str, campaign: PlannedCampaign, advertiser: Input) -> Iterator[Issue]:
    groups, traits = campaign.groups, campaign.kind.traits
    for index, group in enumerate(groups):
        if group.is_adopted or not group.is_on_sale:
            continue
        here = f"{path}.ad_groups[{index}]"
        issues = [
            *_name_issues(f"{here}.name", group.name, traits.longest_group_name),
            *_group_issues(here, group, advertiser),
        ]
        if not traits.promotes_app:
            issues += _landing_page_issues(f"{here}.final_url", group.final_url, advertiser)
        yield from placed(issues, campaign, group)
    # The groups of an image campaign lend their slugs to picture files.
    names = (group.name if traits.buys_keywords else slugify(group.name) or group.name for group in groups)
    for index, first in repeats(names):
        if groups[index].is_adopted:
            continue
        message = f"{quoted(groups[index].name)} repeats the group {quoted(groups[first].name)}: rename it"
        yield error("E12", f"{path}.ad_groups[{index}].name", message)


def _name_issues(path: str, name: str, most: int) -> Iterator[Issue]:
    yield from size_issues(path, name, most)
    if not (name.isprintable() and name[:1].isalnum()):
        for fault in (*hidden_characters(name), *reserved_cells(name)):
            yield error("E40", path, f"{quoted(name)} {fault.problem}: {fault.repair}", name)


def _bidding_issues(path: str, campaign: PlannedCampaign, advertiser: Input) -> Iterator[Issue]:
    kind, bidding, app = campaign.kind, campaign.bidding, campaign.app
    here = f"{path}.bid_strategy"
    if kind.traits.promotes_app and app is None:
        yield error("E24", f"{path}.kind", "the advertiser has no such [app]: plan another campaign")
    counts_installs = kind.traits.promotes_app and (app is None or advertiser.counts_installs(app))
    if bidding.needs_tracking and not (advertiser.business.conversion_tracking or counts_installs):
        message = (
            f"{bidding} needs conversion tracking, which the advertiser lacks: use another strategy or kind"
        )
        yield error("E10", here, message)
    allowed = strategies_for(kind, advertiser)
    if kind.traits.buys_keywords:
        if bidding is not advertiser.search_bidding:
            message = f"the advertiser chose {advertiser.search_bidding} for Search: use that, not {bidding}"
            yield error("UNSUPPORTED", here, message)
    elif not kind.traits.strategies:
        yield error("E17", f"{path}.kind", f"mads builds no campaign of the kind {kind}")
    elif bidding not in (
        allowed
        if advertiser.business.conversion_tracking or kind.traits.buys_clicks
        else kind.traits.strategies
    ):
        yield error("E17", here, f"{kind} cannot bid {bidding}: use {' or '.join(allowed)}")


def _group_issues(path: str, group: PlannedGroup, advertiser: Input) -> Iterator[Issue]:
    if not group.theme.strip():
        yield error("E02", f"{path}.theme", "is empty: say what the group is about")
    for index, item_id in enumerate(group.entity_ids):
        if item_id not in advertiser.items:
            message = f"{quoted(item_id)} is no catalog id: copy one from query_catalog"
            yield error("E12", f"{path}.entity_ids[{index}]", message)


def _landing_page_issues(path: str, url: str, advertiser: Input) -> list[Issue]:
    issues, focus = unknown_url_issues(path, url, advertiser), advertiser.focus
    if issues or focus is None or focus.covers(url):
        return issues
    return [
        error("E22", path, f"{quoted(url)} is outside the focus: use one of {', '.join(focus.urls)}", url)
    ]
