"""Rules on a campaign's settings."""

from collections.abc import Iterator

from mads_core.google import limits
from mads_core.google.account import Campaign, Match, Radius
from mads_core.google.bidding import MaximizeClicks, Strategy
from mads_core.google.entity import Origin, Status
from mads_core.google.languages import google_language
from mads_core.google.limits import Span
from mads_core.google.tagging import template_fault
from mads_core.google.walk import enabled, of_type
from mads_core.input.model import CAMPAIGN_TAG, Input
from mads_core.issues import Issue, error, warning
from mads_core.rules.findings import count_issues, size_issues
from mads_core.rules.search import thin_budget_issues
from mads_core.support.money import format_cents, smallest_unit
from mads_core.support.text import counted, quoted


def campaign_issues(
    campaign: Campaign, advertiser: Input | None, *, shows_locations: bool
) -> Iterator[Issue]:
    yield from size_issues("name", campaign.name, limits.NAME)
    groups = len(enabled(campaign.groups))
    yield from count_issues("ad_groups", groups, Span(0, campaign.kind.traits.most_groups), "group")
    if shows_locations and not campaign.locations:
        yield error("E50", "locations", "the campaign has no location, so it serves worldwide: add one")
    for radius in enabled(of_type(Radius, campaign.excluded_locations)):
        message = f"Google cannot exclude {radius.label}: exclude the towns or postal codes in it"
        yield error("E50", "excluded_locations", message, radius.key)
    negatives = sum(negative.status is not Status.REMOVED for negative in campaign.negatives)
    yield from count_issues("negatives", negatives, Span(0, limits.NEGATIVES_PER_CAMPAIGN), "negative")
    if campaign.bidding.strategy in (Strategy.MANUAL_CPC, Strategy.MAXIMIZE_CLICKS):
        bids = [group.max_cpc for group in enabled(campaign.ad_groups) if group.max_cpc]
        yield from thin_budget_issues(campaign.daily_budget, bids)
    yield from _mistyped_issues(campaign, advertiser.budget.currency if advertiser else "")
    yield from _tag_issues(campaign)
    yield from _waste_issues(campaign)


def _mistyped_issues(campaign: Campaign, currency: str) -> Iterator[Issue]:
    """The settings that only an edit by hand gets wrong."""
    if campaign.daily_budget == 0:
        yield error("E06", "daily_budget", "the daily budget is 0, which Google refuses: give an amount")
    elif (budget := campaign.daily_budget or 0) % smallest_unit(currency):
        yield error("E06", "daily_budget", f"{format_cents(budget)} cannot be billed: use whole {currency}")
    elif campaign.origin is not Origin.AGENT and campaign.kind.traits.least_dollars:
        yield from _small_budget_issues(campaign, currency)
    for written in campaign.languages:
        try:
            code = google_language(written)
        except ValueError:
            continue  # Editor also takes a language by its name.
        if code.lower() != written.lower():
            message = f'Google does not know the language code {quoted(written)}: write "{code}"'
            yield error("E12", "languages", message, written)


def _tag_issues(campaign: Campaign) -> Iterator[Issue]:
    template = campaign.tracking_template
    if template and (fault := template_fault(template)):
        yield error("E53", "tracking_template", f"the tracking template {fault}", template)
    elif CAMPAIGN_TAG in template:
        message = f"Google does not know {CAMPAIGN_TAG}, which only business.toml takes: write the name"
        yield error("E53", "tracking_template", message, template)
    yield from count_issues("labels", len(campaign.labels), limits.LABELS, "label")
    for label in (each for each in campaign.labels if len(each) > limits.LABEL):
        message = f"the label {quoted(label)} has over {limits.LABEL} characters: shorten it"
        yield error("E53", "labels", message, label)


def _small_budget_issues(campaign: Campaign, currency: str) -> Iterator[Issue]:
    """One that is live goes on serving, and an export names no currency."""
    traits = campaign.kind.traits
    if campaign.daily_budget and campaign.daily_budget < campaign.kind.least_budget(currency):
        least = f"{traits.least_dollars} USD or its equivalent"
        message = f"Google takes no {traits.title} budget under {least}: raise it"
        is_sure = currency and (campaign.origin is not Origin.LIVE or "daily_budget" in campaign.by_hand)
        yield (error if is_sure else warning)("E06", "daily_budget", message)


def _waste_issues(campaign: Campaign) -> Iterator[Issue]:
    """The settings that let Google spend the budget on more than the advertiser chose."""
    reach = campaign.reach
    if reach.location_interest:
        message = (
            "ads also show to people elsewhere who are interested in the locations: target presence only"
        )
        yield warning("W32", "targeting_method", message)
    if campaign.kind.traits.buys_clicks and campaign.bidding == MaximizeClicks(cap=None):
        yield warning("W35", "bid_strategy", "Maximize clicks may pay any price for a click: set a bid limit")
    if not campaign.kind.traits.buys_keywords:
        return
    if reach.search_partners:
        yield warning(
            "W30", "networks", "ads also run on search partners, other people's sites: turn that off"
        )
    if reach.display_network:
        message = "ads also run on the Display Network, where nobody is searching: turn that off"
        yield warning("W31", "networks", message)
    yield from _broad_match_issues(campaign)
    for is_on, path, effect in (
        (reach.ai_max, "ai_max", "AI Max buys searches beyond the keywords"),
        (reach.text_customization, "text_customization", "text customization lets Google write ad text"),
        (reach.url_expansion, "url_expansion", "final URL expansion lets Google pick the landing page"),
    ):
        if is_on:
            yield warning("W34", path, f"{effect}: turn it off unless you review what it does")


def _broad_match_issues(campaign: Campaign) -> Iterator[Issue]:
    if campaign.reach.broad_match:
        message = "the broad match setting makes every keyword broad: turn it off"
        yield warning("W33", "broad_match", message)
    elif campaign.bidding.strategy in (Strategy.MANUAL_CPC, Strategy.MAXIMIZE_CLICKS):
        keywords = (each for group in enabled(campaign.ad_groups) for each in enabled(group.keywords))
        broad = sum(keyword.match is Match.BROAD for keyword in keywords)
        if broad:
            message = (
                f"{counted(broad, 'broad keyword')} and no bidding on conversions: use phrase or exact match"
            )
            yield warning("W33", "keywords", message)
