"""What is wrong on its face, and so needs no statistics."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from mads_core.google.bidding import Strategy
from mads_core.google.statistics import Flag, Level, Metrics
from mads_core.optimize.findings import SOUND
from mads_core.optimize.goals import Goals
from mads_core.optimize.live import LiveAccount
from mads_core.optimize.results import CampaignResults, KeywordResults
from mads_core.optimize.sources import Situation
from mads_core.optimize.verdicts import Findings
from mads_core.report.wording import place
from mads_core.workspace.optimization import Observation, Subject

LOW_QUALITY_SCORE = 4
# A campaign that spends less than this share of its budget leaves it unspent.
UNSPENT_SHARE = 0.5
# Where one click in fifty converts, so many bring none one time in twenty.
ENOUGH_CLICKS = 150
MOST_PLACES = 25

_CHECK_GOALS = "In Google Ads, check under Goals that a primary conversion action is recording."
_NO_TRACKING = Observation(
    "Fix conversion tracking",
    f"No row of these reports records a conversion, so nothing can be judged by its results. {_CHECK_GOALS}",
)
_NO_COLUMN = Observation(
    "Add the Conversions column",
    "No report has it, so nothing can be judged by its results. Download the reports again with that column. "
    "If it holds only zeros, fix conversion tracking.",
)
_NO_IMPRESSIONS = Observation(
    "No impressions",
    "No ad showed on these dates. Check the status of the campaigns and their ads, and your billing.",
)
_TOO_FEW_CLICKS = Observation(
    "Too little data",
    f"With under {ENOUGH_CLICKS} clicks, having no conversion says nothing yet. Wait, or take more days.",
)


def obstacle(live: LiveAccount) -> Observation | None:
    """What keeps every result from being judged."""
    if live.records_conversions:
        return None
    if day := live.lost_tracking_on:
        why = f"No conversion is recorded since {day}, though there were before, so nothing is judged."
        return Observation(_NO_TRACKING.title, f"{why} {_CHECK_GOALS}")
    shown = {column for report in live.statistics.read for column in report.fields}
    if "impressions" in shown and not (live.metrics.impressions or live.metrics.clicks):
        return _NO_IMPRESSIONS
    if "conversions" not in shown:
        return _NO_COLUMN
    return _NO_TRACKING if live.metrics.clicks >= ENOUGH_CLICKS else _TOO_FEW_CLICKS


def observe(situation: Situation, findings: Findings) -> Iterator[Observation]:
    """Nothing is advised to get more of what a verdict says to buy less of."""
    live, bad_news = situation.live, [each for each in findings.proven if each.is_bad_news]
    poor: set[object] = {each.campaign for each in bad_news if each.evidence.subject is Subject.CAMPAIGN}
    poor.update(keyword for each in bad_news for keyword in each.keywords)
    stopped = (each.group for each in bad_news if each.group and not (each.keywords or each.searches))
    poor.update(keyword for group in stopped for keyword in group.keywords.values())
    context, hindrance = _Context(live, situation.goals, poor), obstacle(live)
    if hindrance:
        yield hindrance
    for check, title, advice in _CHECKS:
        places = tuple(where for campaign in live.serving() for where in check(context, campaign))
        if places and not (hindrance and hindrance.title == title):
            yield Observation(title, advice, places[:MOST_PLACES], len(places))


@dataclass(frozen=True)
class _Context:
    """`poor` are the campaigns and keywords that a verdict speaks against."""

    live: LiveAccount
    goals: Goals
    poor: set[object]


def _keywords(campaign: CampaignResults, is_at_fault: Callable[[KeywordResults], object]) -> Iterator[str]:
    for keyword in campaign.keywords():
        if keyword.is_serving and is_at_fault(keyword):
            yield ": ".join(filter(None, (place(campaign.name, keyword.group.name), keyword.entity.text)))


def _disapproved(context: _Context, campaign: CampaignResults) -> Iterator[str]:
    if Flag.DISAPPROVED in campaign.reported.flags:
        yield campaign.name
    for group in campaign.groups.values():
        if group.is_serving and Flag.DISAPPROVED in group.reported.flags:
            yield place(campaign.name, group.name)
    yield from _keywords(campaign, lambda keyword: Flag.DISAPPROVED in keyword.reported.flags)


def _unseen(context: _Context, campaign: CampaignResults) -> Iterator[str]:
    def is_unseen(level: Level, metrics: Metrics) -> bool:
        return context.live.statistics.shows(level, "impressions") and not metrics.impressions

    if Level.CAMPAIGNS in campaign.totals and is_unseen(Level.CAMPAIGNS, campaign.metrics):
        yield campaign.name
        return
    for group in campaign.groups.values():
        counted = [keyword.metrics for keyword in group.keywords.values() if keyword.metrics]
        level, parts = (Level.GROUPS, [group.metrics]) if group.metrics else (Level.KEYWORDS, counted)
        if group.name and group.is_serving and parts and is_unseen(level, Metrics.total(parts)):
            yield place(campaign.name, group.name)


def _low_quality(context: _Context, campaign: CampaignResults) -> Iterator[str]:
    def is_low(keyword: KeywordResults) -> bool:
        score = keyword.reported.quality
        return Flag.LOW_QUALITY in keyword.reported.flags or bool(score and score <= LOW_QUALITY_SCORE)

    return _keywords(campaign, is_low)


def _underbid(context: _Context, campaign: CampaignResults) -> Iterator[str]:
    def is_under(keyword: KeywordResults) -> bool:
        # Under automatic bidding, the bid that a report shows is not in use.
        bid = (
            context.live.bid_of(keyword) if campaign.entity.bidding.strategy is Strategy.MANUAL_CPC else None
        )
        estimate = keyword.reported.first_page_bid or 0
        return Flag.BELOW_FIRST_PAGE in keyword.reported.flags or bool(bid and bid < estimate)

    return _keywords(campaign, lambda keyword: is_under(keyword) and keyword not in context.poor)


def _not_eligible(context: _Context, campaign: CampaignResults) -> Iterator[str]:
    if not campaign.is_eligible:
        yield campaign.name


def _lacks_value(context: _Context, campaign: CampaignResults) -> Iterator[str]:
    if context.goals.purposes[campaign].is_for_value:
        lacking = [level for level in campaign.totals if not context.live.statistics.shows(level, "value")]
        if lacking:
            yield f"{campaign.name}: missing from the report on {' and on '.join(lacking)}"


def _unspent(context: _Context, campaign: CampaignResults) -> Iterator[str]:
    days = sum(each.days for each in context.live.statistics.periods(Level.CAMPAIGNS, campaign.key[0]))
    allowed, cost = (campaign.entity.daily_budget or 0) * days, campaign.metrics.cost
    is_own = Flag.FIXED_BUDGET not in campaign.reported.flags
    if is_own and 0 < cost < UNSPENT_SHARE * allowed and campaign not in context.poor:
        yield f"{campaign.name}: spent {cost / allowed:.0%} of its budget"


def _limited(context: _Context, campaign: CampaignResults) -> Iterator[str]:
    metrics, target = campaign.metrics, context.goals.of_campaign(campaign)
    pays = metrics.conversions and (target is None or metrics.cost <= target.worth(metrics))
    is_judged = campaign.is_eligible and context.goals.can_judge(campaign)
    if campaign.is_limited_by_budget and is_judged and pays and campaign not in context.poor:
        yield campaign.name


def _excluded_buyers(context: _Context, campaign: CampaignResults) -> Iterator[str]:
    for line in campaign.excluded:
        if line.metrics.conversions > SOUND * campaign.metrics.rate * line.metrics.clicks:
            yield ": ".join(filter(None, (place(campaign.name, line.group), line.text)))


_CHECKS = (
    (
        _not_eligible,
        "Not eligible",
        "These campaigns are enabled, but Google will not run them. Its Status column says why.",
    ),
    (
        _lacks_value,
        "Add the Conv. value column",
        "These campaigns are judged by the value that they bring, and these reports do not show it.",
    ),
    (
        _disapproved,
        "Disapproved",
        "Google does not show these. Read its reason in Policy manager, then edit or appeal.",
    ),
    (_unseen, "No impressions", "These are enabled but never showed. Check their ads, keywords and bids."),
    (
        _low_quality,
        "Low quality",
        "Google rates these keywords poorly, so clicks cost more. Bring the ad and page closer to them.",
    ),
    (
        _underbid,
        "Bids under the first page",
        "These keywords rarely show. Raise those that are worth the price.",
    ),
    (
        _unspent,
        "Budget left unspent",
        "Unless these campaigns are new, their keywords, bids or places may be too narrow.",
    ),
    (
        _limited,
        "Converting, and limited by budget",
        "More budget would buy more of the same. mads never raises the total: that is your decision.",
    ),
    (
        _excluded_buyers,
        "Excluded searches that converted",
        "A negative now blocks these. Remove it, unless it is there to send them to another group.",
    ),
)
