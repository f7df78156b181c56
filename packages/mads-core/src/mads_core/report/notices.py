"""What an advertiser should know of a run, besides its verdict."""

from collections.abc import Iterator

from mads_core.drafting.resolve import unverified_places
from mads_core.drafting.strategy import Side, planned_split, side_of
from mads_core.google.assets import Snippet
from mads_core.google.snippets import snippet_header
from mads_core.google.walk import of_type
from mads_core.report.claims import sent_back_notice
from mads_core.report.figures import Figures
from mads_core.report.verdict import skipped_revisions
from mads_core.report.wording import Point
from mads_core.workspace.outcome import Outcome

_APPROVALS = {
    "alcohol": "Alcohol: ads run only in countries that Google approves, and never to minors.",
    "gambling": "Gambling: Google's gambling certification, and a licence for each country.",
    "healthcare": "Healthcare: Google's healthcare certification for pharmacies, telemedicine, "
    "prescription drugs and addiction services.",
    "financial_services": "Financial services: Google's financial services verification, in many countries.",
    "political": "Political content: Google's election ads verification. Some regions allow no such ads.",
    "sexual_content": "Sexual content: ads are limited by country, age and search, and some are refused.",
}


def notices(outcome: Outcome, figures: Figures) -> Iterator[Point]:
    advertiser = outcome.input
    if outcome.authors:
        yield Point(
            "Who wrote what",
            "The provider changed along the way. A single text that was reworded later is not counted.",
            items=tuple(f"{author}: {parts}" for author, parts in outcome.authors.items()),
        )
    if outcome.parent and outcome.parent.from_rules and not outcome.is_rule_based:
        yield Point(
            "This account began as a rule-based draft", "What no model has rewritten is still that draft."
        )
    elif outcome.is_rule_based:
        yield Point(
            "Part of this is a rule-based draft" if outcome.authors else "This is a rule-based draft",
            "The offline provider used your own words and stock phrases, with no model. "
            "Edit the ads before you spend on them, or run again with a model.",
        )
    if caution := skipped_revisions(outcome):
        yield Point("The run before this one made changes too", caution)
    if places := unverified_places(advertiser):
        yield Point(
            "Some places could not be verified",
            "A campaign whose location Google does not recognize serves worldwide, so the campaigns are "
            "exported paused, even if you asked for them enabled.",
            items=tuple(places),
        )
    if advertiser.business.restricted:
        yield Point(
            "Google restricts this kind of business",
            "Ads may need its approval before they run.",
            items=tuple(_APPROVALS[category] for category in advertiser.business.restricted),
        )
    if outcome.audited.sent_back:
        yield sent_back_notice(outcome.audited)
    yield from _budget_notices(outcome, figures)
    yield from _strategy_notices(outcome)
    if headers := _headers_without_wording(outcome):
        yield Point(
            "Structured snippets were left out",
            f"Google accepts only its own wording for a header, and mads lacks it in "
            f"{advertiser.business.language} for: {', '.join(headers)}. You can add them in Google Ads.",
        )
    if advertiser.notes:
        yield Point("From reading your files", items=advertiser.notes)
    if outcome.notes:
        yield Point("From building the account", items=outcome.notes)


def _budget_notices(outcome: Outcome, figures: Figures) -> Iterator[Point]:
    budget, campaigns = outcome.input.budget, outcome.account.campaigns
    uncapped = [campaign.name for campaign in campaigns if campaign.bidding.strategy.needs_tracking]
    if budget.max_cpc and uncapped:
        yield Point(
            "Google ignores your highest bid where it bids on conversions",
            f"A click may cost more than your {figures.money(budget.max_cpc)} in: {', '.join(uncapped)}.",
        )
    spare = budget.daily - outcome.account.daily_total
    if outcome.status == "success" and spare < 0:
        text = (
            f"Together they may spend {figures.money(-spare)} a day more than your "
            f"{figures.money(budget.daily)}."
        )
        yield Point("The campaigns' budgets are over your daily total", text)
    if outcome.status == "success" and spare > 0:
        yield Point(
            "Part of the budget is unused",
            f"{figures.money(spare)} of your {figures.money(budget.daily)} a day goes to no running "
            "campaign.",
        )


def _strategy_notices(outcome: Outcome) -> Iterator[Point]:
    advertiser, plan = outcome.input, outcome.drafts.plan
    if (strategy := advertiser.strategy) and plan:
        names = [each.name for each in plan if side_of(each, advertiser) is Side.FEATURED]
        yield Point(
            f"Strategy: {strategy.name}",
            f"Campaigns that hold only its products get {planned_split(plan, advertiser).percent}% of "
            f"the budget outside brand and App campaigns. You asked for at least {strategy.min_share}%.",
            items=tuple(names),
        )


def _headers_without_wording(outcome: Outcome) -> list[str]:
    drafts = outcome.drafts.campaigns.values()
    keys = {snippet.header for draft in drafts for snippet in of_type(Snippet, draft.assets or ())}
    language = outcome.input.business.language
    return sorted(key.replace("_", " ") for key in keys if not snippet_header(key, language))
