"""An account's results, as the same reports that a person could download."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta

from mads_core.errors import InputError
from mads_core.google.account import Match
from mads_core.google.api import mapping
from mads_core.google.api.client import Customer, together
from mads_core.google.api.port import Json
from mads_core.google.api.queries import CAMPAIGN_FIELDS
from mads_core.google.api.reader import bidding_of, budget_of, kind_of
from mads_core.google.api.tables import MONEY, PAGE, at, cents_of
from mads_core.google.entity import Status
from mads_core.google.statistics import (
    Flag,
    Key,
    Level,
    Metrics,
    Period,
    Report,
    ReportedSettings,
    ReportLine,
    Statistics,
    joined,
)
from mads_core.support.text import normalize

# Each report covers four whole weeks, so that a month later one of them lies wholly after today's changes.
_DAYS_A_REPORT = 28
_METRICS = ("impressions", "clicks", "cost_micros", "conversions", "conversions_value")
_SHOWN = frozenset({"impressions", "clicks", "cost", "conversions", "value", "campaign", "campaign_status"})
_OF_THE_CAMPAIGN = ("name", "status", "advertising_channel_type", "advertising_channel_sub_type")
_FLAGS = {
    "ADDED": {Flag.ADDED},
    "EXCLUDED": {Flag.EXCLUDED},
    "ADDED_EXCLUDED": {Flag.ADDED, Flag.EXCLUDED},
    "EXACT": {Flag.MATCHED_EXACTLY},
    "NEAR_EXACT": {Flag.MATCHED_EXACTLY},
    "NOT_ELIGIBLE": {Flag.NOT_ELIGIBLE},
    "ENDED": {Flag.NOT_ELIGIBLE},
    "BUDGET_CONSTRAINED": {Flag.LIMITED_BY_BUDGET},
    "AD_GROUP_CRITERION_DISAPPROVED": {Flag.DISAPPROVED},
    "AD_GROUP_CRITERION_LOW_QUALITY": {Flag.LOW_QUALITY},
    "AD_GROUP_CRITERION_BELOW_FIRST_PAGE_BID": {Flag.BELOW_FIRST_PAGE},
}
_TARGETS = {
    "cpa": ("campaign.maximize_conversions.target_cpa_micros", "campaign.target_cpa.target_cpa_micros"),
    "roas": ("campaign.maximize_conversion_value.target_roas", "campaign.target_roas.target_roas"),
}
_LOST_TO_BUDGET = "metrics.search_budget_lost_impression_share"
_QUALITY = "ad_group_criterion.quality_info.quality_score"
_FIRST_PAGE = "ad_group_criterion.position_estimates.first_page_cpc_micros"
_KEYWORD = "segments.keyword.info.text"
_TITLE = "segments.product_title"


def _of_a_campaign(row: Json, settings: ReportedSettings) -> ReportedSettings:
    cpa, roas = (next(filter(None, (at(row, path) for path in paths)), None) for paths in _TARGETS.values())
    return replace(
        settings,
        flags=settings.flags | (frozenset() if budget_of(row) else {Flag.FIXED_BUDGET}),
        bidding=bidding_of(row["campaign"]),
        budget=MONEY.read(at(row, "campaign_budget.amount_micros")),
        target_cpa=MONEY.read(cpa),
        target_roas=roas,
        lost_to_budget=at(row, _LOST_TO_BUDGET),
    )


def _of_a_group(row: Json, settings: ReportedSettings) -> ReportedSettings:
    return replace(settings, bid=cents_of(at(row, "ad_group.cpc_bid_micros")))


def _of_a_keyword(row: Json, settings: ReportedSettings) -> ReportedSettings:
    return replace(
        settings,
        bidding=bidding_of(row["campaign"]),
        bid=cents_of(at(row, "ad_group_criterion.cpc_bid_micros")),
        first_page_bid=MONEY.read(at(row, _FIRST_PAGE)),
        quality=at(row, _QUALITY),
        final_url=PAGE.read(at(row, "ad_group_criterion.final_urls")),
    )


@dataclass(frozen=True)
class _View:
    """One query. `own` is the resource whose status a row has, and `said` are the fields that give flags."""

    level: Level
    resource: str
    group: str = ""
    own: str = ""
    text: str = ""
    said: tuple[str, ...] = ()
    more: tuple[str, ...] = ()
    conditions: tuple[str, ...] = ()
    shows: tuple[str, ...] = ()
    settings: Callable[[Json, ReportedSettings], ReportedSettings] = lambda row, settings: settings

    @property
    def fields(self) -> Iterator[str]:
        yield from (f"metrics.{name}" for name in _METRICS)
        yield from (f"campaign.{name}" for name in _OF_THE_CAMPAIGN)
        yield from (f"{self.group}.{name}" for name in ("name", "status") if self.group)
        yield from filter(None, (self.text, *self.said, *self.more))


_VIEWS = (
    _View(
        Level.CAMPAIGNS,
        "campaign",
        own="campaign",
        said=("campaign.primary_status", "campaign.primary_status_reasons"),
        more=(*CAMPAIGN_FIELDS, *_TARGETS["cpa"], *_TARGETS["roas"], _LOST_TO_BUDGET),
        shows=("budget_name",),
        settings=_of_a_campaign,
    ),
    _View(
        Level.GROUPS,
        "ad_group",
        "ad_group",
        "ad_group",
        more=("ad_group.cpc_bid_micros",),
        settings=_of_a_group,
    ),
    _View(Level.GROUPS, "asset_group", "asset_group", "asset_group"),
    _View(
        Level.KEYWORDS,
        "keyword_view",
        "ad_group",
        "ad_group_criterion",
        "ad_group_criterion.keyword.text",
        said=("ad_group_criterion.primary_status_reasons",),
        more=(
            *mapping.KEYWORD.selected("ad_group_criterion"),
            "campaign.bidding_strategy",
            "campaign.bidding_strategy_type",
            "campaign.manual_cpc.enhanced_cpc_enabled",
            _QUALITY,
            _FIRST_PAGE,
        ),
        conditions=("ad_group_criterion.negative = FALSE",),
        shows=("match",),
        settings=_of_a_keyword,
    ),
    _View(
        Level.SEARCHES,
        "search_term_view",
        "ad_group",
        text="search_term_view.search_term",
        said=("search_term_view.status", "segments.search_term_match_type"),
        more=(_KEYWORD,),
    ),
    # The view above leaves Performance Max out.
    _View(
        Level.SEARCHES,
        "campaign_search_term_view",
        text="campaign_search_term_view.search_term",
        conditions=("campaign.advertising_channel_type = 'PERFORMANCE_MAX'",),
    ),
    _View(Level.PRODUCTS, "shopping_performance_view", text="segments.product_item_id", more=(_TITLE,)),
    _View(Level.PAGES, "landing_page_view", "ad_group", text="landing_page_view.unexpanded_final_url"),
)


async def read_statistics(customer: Customer, last_day: date, days: int) -> Statistics:
    """An `InputError` if the account has no campaign."""
    reports, first_day = [], last_day - timedelta(days - 1)
    for back in range(0, days, _DAYS_A_REPORT):
        end = last_day - timedelta(back)
        period = Period(max(first_day, end - timedelta(_DAYS_A_REPORT - 1)), end)
        answers = await together(*(_rows(customer, view, period, is_newest=not back) for view in _VIEWS))
        by_level: defaultdict[Level, list[tuple[_View, list[Json]]]] = defaultdict(list)
        for view, rows in zip(_VIEWS, answers, strict=True):
            by_level[view.level] += [(view, rows)] if rows else []
        reports += [
            _report(level, period, customer.currency, each) for level, each in by_level.items() if each
        ]
    if not reports:
        raise InputError(f"{customer} has no campaign")
    return Statistics.of(reports, days=days)


async def _rows(customer: Customer, view: _View, period: Period, *, is_newest: bool) -> list[Json]:
    """What was never shown has only its settings to tell, and those are told once."""
    dates = (f"segments.date >= '{period.start}'", f"segments.date <= '{period.end}'")
    shown = () if is_newest and view.own else ("metrics.impressions > 0",)
    rows = await customer.search(view.resource, view.fields, *dates, *view.conditions, *shown)
    owners = [f"{each}.status" for each in ("campaign", view.group, view.own) if each]
    return [
        row
        for row in rows
        if int(at(row, "metrics.impressions", 0)) or all(at(row, each) != "REMOVED" for each in owners)
    ]


def _report(level: Level, period: Period, currency: str, views: list[tuple[_View, list[Json]]]) -> Report:
    lines: dict[Key, ReportLine] = {}
    # Most rows have the same few settings, which are then kept once.
    distinct: dict[ReportedSettings, ReportedSettings] = {}
    for view, rows in views:
        for row in rows:
            settings = _settings(view, row)
            key, line = _line(view, row, distinct.setdefault(settings, settings))
            lines[key] = joined(lines[key], line) if key in lines else line
    own = (view for view in _VIEWS if view.level is level)
    fields = _SHOWN.union(
        *(("group", "group_status", *view.shows) if view.group else view.shows for view in own)
    )
    return Report("Google Ads", level, "en", period, currency, fields, lines)


def _settings(view: _View, row: Json) -> ReportedSettings:
    said = (at(row, path, ()) for path in view.said)
    flags = {
        flag
        for each in said
        for word in ([each] if isinstance(each, str) else each)
        for flag in _FLAGS.get(word, ())
    }
    statuses = {
        each: mapping.STATUS.read(at(row, f"{each}.status"))
        for each in ("campaign", view.group, view.own)
        if each
    }
    parents = {"campaign": Flag.CAMPAIGN_OFF, view.group: Flag.GROUP_OFF}
    flags.update(
        parents[each] for each, status in statuses.items() if each in parents and status is not Status.ENABLED
    )
    # What lies in a removed campaign or group keeps its own status, and may share its name with a live one.
    status = Status.REMOVED if Status.REMOVED in statuses.values() else statuses.get(view.own)
    return view.settings(row, ReportedSettings(status, frozenset(flags), kind_of(row["campaign"])))


def _line(view: _View, row: Json, settings: ReportedSettings) -> tuple[Key, ReportLine]:
    impressions, clicks, cost, conversions, value = (
        float(at(row, f"metrics.{name}", 0)) for name in _METRICS
    )
    metrics = Metrics(int(impressions), int(clicks), cents_of(cost), conversions, round(value * 100))
    campaign, group = row["campaign"]["name"], at(row, f"{view.group}.name", "") if view.group else ""
    text = at(row, view.text, "") if view.text else ""
    own = text if view.level is Level.PAGES else normalize(text)
    match: Match | None = (
        mapping.NEGATIVE.read(row["adGroupCriterion"]).match if "adGroupCriterion" in row else None
    )
    text = own if view.level is Level.SEARCHES else at(row, _TITLE, text)
    keywords = tuple(filter(None, [at(row, _KEYWORD)]))
    key = normalize(campaign), normalize(group), own, match
    return key, ReportLine(campaign, group, text, match, metrics, settings, keywords)
