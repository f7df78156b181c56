"""The one account, with statistics hung on its campaigns, groups and keywords."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import cached_property
from itertools import chain
from operator import itemgetter

from mads_core.drafting.markets import market_of
from mads_core.google.account import Account, AdGroup, Campaign, Group, Keyword, Match
from mads_core.google.entity import Entity, Status
from mads_core.google.keywords import Negatives
from mads_core.google.reports.vocabulary import LANGUAGES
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
)
from mads_core.google.walk import Node, enabled, walk
from mads_core.input.model import Input
from mads_core.optimize.overlay import by_name
from mads_core.optimize.searches import SearchIndex, WordForms
from mads_core.support.money import Cents
from mads_core.support.text import normalize

# Losing this share of impressions for lack of budget makes a campaign limited by it.
LIMITING_SHARE = 0.1
# An account that should have had so many conversions, and had none, has stopped counting them.
_NO_MERE_LULL = 8

_UNREPORTED = ReportedSettings()


@dataclass(slots=True, eq=False)
class KeywordResults:
    """`metrics` is None when no report counts it. `listed_on` ends the newest report that lists it."""

    entity: Keyword
    group: "GroupResults" = field(repr=False)
    key: Key
    metrics: Metrics | None = None
    reported: ReportedSettings = _UNREPORTED
    listed_on: date = date.min

    @property
    def node(self) -> Node:
        return Node((self.group.campaign.entity, self.group.entity), "keywords", self.entity)

    @property
    def campaign(self) -> "CampaignResults":
        return self.group.campaign

    @property
    def match(self) -> Match | None:
        """None when its report does not say."""
        return self.key[3]

    @property
    def is_serving(self) -> bool:
        return self.entity.status is Status.ENABLED and self.group.is_serving


@dataclass(slots=True, eq=False)
class GroupResults:
    entity: Group
    campaign: "CampaignResults" = field(repr=False)
    key: Key
    metrics: Metrics | None = None
    reported: ReportedSettings = _UNREPORTED
    keywords: dict[tuple[str, Match | None], KeywordResults] = field(default_factory=dict, repr=False)

    @property
    def name(self) -> str:
        return self.entity.name

    @property
    def node(self) -> Node:
        part = "ad_groups" if isinstance(self.entity, AdGroup) else "asset_groups"
        return Node((self.campaign.entity,), part, self.entity)

    @property
    def is_serving(self) -> bool:
        return self.entity.status is Status.ENABLED

    @property
    def total(self) -> Metrics:
        """Its own row, or else its keywords'."""
        return self.metrics or Metrics.total(each.metrics for each in self.keywords.values() if each.metrics)


@dataclass(slots=True, eq=False)
class Search:
    """One search in one campaign, over the groups that still buy it. `group` is where it does best."""

    text: str
    metrics: Metrics
    group: GroupResults
    flags: frozenset[Flag]

    @property
    def buyer(self) -> KeywordResults | None:
        """The keyword that most likely bought it: one that shares most words, and then has most clicks."""
        words = set(self.text.split())

        def likeness(keyword: KeywordResults) -> tuple[bool, bool, int, int]:
            own, clicks = set(keyword.key[2].split()), keyword.metrics.clicks if keyword.metrics else 0
            return keyword.match is not Match.EXACT, own <= words, len(own & words), clicks

        return max(
            (each for each in self.group.keywords.values() if each.is_serving), key=likeness, default=None
        )


@dataclass(eq=False)
class CampaignResults:
    """`totals` has the sum of its lines at each level. `searches` leaves out what is excluded or paused."""

    entity: Campaign
    key: Key
    reported: ReportedSettings = _UNREPORTED
    totals: dict[Level, Metrics] = field(default_factory=dict)
    groups: dict[str, GroupResults] = field(default_factory=dict, repr=False)
    searches: dict[str, Search] = field(default_factory=dict, repr=False)
    excluded: list[ReportLine] = field(default_factory=list, repr=False)
    # What search terms reports say is a keyword. They do not list those that brought no search.
    implied_keywords: set[str] = field(default_factory=set, repr=False)

    @property
    def name(self) -> str:
        return self.entity.name

    @property
    def node(self) -> Node:
        return Node((), "campaigns", self.entity)

    @property
    def is_serving(self) -> bool:
        return self.entity.status is Status.ENABLED

    def keywords(self) -> Iterator[KeywordResults]:
        return (keyword for group in self.groups.values() for keyword in group.keywords.values())

    @cached_property
    def level(self) -> Level:
        """The level that tells its results most fully."""
        return next(level for level in reversed(Level) if level in self.totals)

    @property
    def metrics(self) -> Metrics:
        return self.totals[self.level] if self.totals else Metrics()

    @property
    def is_eligible(self) -> bool:
        """Whether more budget could buy anything."""
        return self.is_serving and Flag.NOT_ELIGIBLE not in self.reported.flags

    @property
    def is_limited_by_budget(self) -> bool:
        lost = self.reported.lost_to_budget or 0
        return Flag.LIMITED_BY_BUDGET in self.reported.flags or lost >= LIMITING_SHARE

    @cached_property
    def keywords_listed_on(self) -> date:
        return max((keyword.listed_on for keyword in self.keywords()), default=date.min)

    @cached_property
    def knows_keywords(self) -> bool:
        """A group that buys searches with no keyword that we know of shows that the list is partial."""
        if "" in self.groups and self.groups[""].keywords:
            return True
        buyers = {search.group for search in self.searches.values()}
        return any(self.keywords()) and all(
            group.keywords or getattr(group.entity, "is_dynamic", False) for group in buyers if group.name
        )

    @cached_property
    def keyword_texts(self) -> frozenset[str]:
        """Of any status: what was paused or removed was so on purpose."""
        return frozenset(keyword.key[2] for keyword in self.keywords()) | self.implied_keywords

    @cached_property
    def _unlisted_keywords(self) -> list[str]:
        return sorted(self.implied_keywords.difference(keyword.key[2] for keyword in self.keywords()))

    @cached_property
    def keyword_words(self) -> frozenset[str]:
        serving = (keyword.key[2] for keyword in self.keywords() if keyword.is_serving)
        return frozenset(" ".join((*serving, *self._unlisted_keywords)).split())

    @cached_property
    def enabled_keywords(self) -> SearchIndex[str]:
        listed = (each.text for each in enabled(keyword.entity for keyword in self.keywords()))
        return SearchIndex({text: text for text in (*listed, *self._unlisted_keywords)})

    def blocked_by(self, text: str, match: Match) -> list[Search]:
        """The searches that it still buys and that this negative would block."""
        negative, word = Negatives([Keyword(text, match)]), max(text.split(), key=len)
        candidates = [text] if match is Match.EXACT else [typed for typed in self.searches if word in typed]
        return [
            self.searches[each]
            for each in candidates
            if each in self.searches and any(negative.blocking(each))
        ]


@dataclass(frozen=True, repr=False)
class LiveAccount:
    """`known` is what an export or a run says, and may be empty. `account` has the reports laid over it."""

    account: Account
    statistics: Statistics
    known: Account
    currency: str
    advertiser: Input | None = None

    @cached_property
    def campaigns(self) -> dict[str, CampaignResults]:
        """Those that the reports name, by normalized name."""
        return _measured(self.account, self.statistics)

    @cached_property
    def known_entities(self) -> dict[tuple[str, ...], Entity]:
        return {node.address: node.entity for node in walk(self.known)}

    @cached_property
    def budgets(self) -> Counter[Cents | None]:
        """How many campaigns show each."""
        return Counter(each.daily_budget for each in self.account.campaigns)

    def bid_of(self, keyword: KeywordResults) -> Cents | None:
        """Its own or its group's. None if nothing says which."""
        may_inherit = keyword.reported.bid is not None or keyword.node.address in self.known_entities
        inherited = getattr(keyword.group.entity, "max_cpc", None) if may_inherit else None
        return keyword.entity.max_cpc or inherited

    @cached_property
    def metrics(self) -> Metrics:
        """Only a campaign report lists all that was spent. Without one, the others' total rows tell it."""
        rows = Metrics.total(campaign.metrics for campaign in self.spenders)
        if self.statistics.counted[Level.CAMPAIGNS]:
            return rows
        totals = [rows]
        for level in Level:
            apart: list[Report] = []
            for report, _ in self.statistics.counting(level):
                apart += [] if any(report.period.overlaps(each.period) for each in apart) else [report]
            totals.append(Metrics.total(each.total for each in apart if each.total))
        return max(totals, key=lambda each: each.cost)

    @cached_property
    def period(self) -> Period:
        return self.statistics.period

    def period_of(
        self, level: Level, campaigns: Iterable[CampaignResults], after: date | None = None
    ) -> Period:
        return Period.spanning(
            [period for each in campaigns for period in self.statistics.periods(level, each.key[0], after)]
        )

    def advertiser_of(self, campaign: CampaignResults) -> Input | None:
        """As the campaign's market has it."""
        return self.advertiser and self.advertiser.in_market(market_of(campaign.entity, self.advertiser))

    def forms_of(self, campaign: CampaignResults) -> WordForms:
        """The words of its keywords."""
        if campaign not in self._forms:
            advertiser = self.advertiser_of(campaign)
            spoken = [advertiser.business.language] if advertiser else LANGUAGES
            self._forms[campaign] = WordForms(campaign.keyword_words, spoken)
        return self._forms[campaign]

    @cached_property
    def _forms(self) -> dict[CampaignResults, WordForms]:
        return {}

    @cached_property
    def spenders(self) -> list[CampaignResults]:
        """The costliest first. Rows with no campaign repeat those that have one, if any do."""
        named = [campaign for campaign in self.campaigns.values() if campaign.name and campaign.totals]
        return sorted(named or self.campaigns.values(), key=lambda campaign: -campaign.metrics.cost)

    @cached_property
    def converting(self) -> list[Report]:
        """The reports that record a conversion, oldest first."""
        return [
            report
            for report in self.statistics.read
            if (report.total and report.total.conversions)
            or any(line.metrics.conversions for line in report.lines.values())
        ]

    @cached_property
    def lost_tracking_on(self) -> date | None:
        """The day after the last report that records a conversion, if too much has been bought since."""
        last = self.converting[-1].period.end if self.converting else date.max
        for level in Level:
            before = [each for each in self.converting if each.level is level]
            later = [
                each for each, _ in self.statistics.counting(level, last) if "conversions" in each.fields
            ]
            if before and later and _total(later).clicks * _total(before).rate >= _NO_MERE_LULL:
                return last + timedelta(1)
        return None

    @property
    def records_conversions(self) -> bool:
        return bool(self.converting) and not self.lost_tracking_on

    @cached_property
    def converters(self) -> dict[tuple[str, ...], list[tuple[Period, float]]]:
        """The conversions of each group, and of each keyword, in each report that has any."""
        found = defaultdict(list)
        for report in self.converting:
            counts = defaultdict[tuple[str, ...], float](float)
            for key, line in report.lines.items():
                if count := line.metrics.conversions:
                    counts[key[:2]] += count
                    if report.level is Level.KEYWORDS:
                        counts[(*key[:3], key[3] or "")] += count
            for subject, count in counts.items():
                found[subject].append((report.period, count))
        return dict(found)

    def most_conversions(self, subject: GroupResults | KeywordResults, period: Period) -> float:
        """That any one report on these days gives it, whether it counts or not."""
        campaign, group, text, match = subject.key
        keys = (
            [(campaign, group, text, each or "") for each in (match, None)] if text else [(campaign, group)]
        )
        found = (each for key in keys for each in self.converters.get(key, ()))
        return max((count for its, count in found if its.overlaps(period)), default=0)

    @cached_property
    def converted(self) -> SearchIndex[str]:
        """Every search that converted: in any campaign, and in files that overlap or are old too."""
        lines = (line for report in self.statistics.at(Level.SEARCHES) for line in report.lines.values())
        return SearchIndex({line.text: line.text for line in lines if line.metrics.conversions})

    def serving(self) -> Iterator[CampaignResults]:
        return (campaign for campaign in self.campaigns.values() if campaign.is_serving)


def _total(reports: Iterable[Report]) -> Metrics:
    return Metrics.total(line.metrics for report in reports for line in report.lines.values())


def _measured(account: Account, statistics: Statistics) -> dict[str, CampaignResults]:
    entities = by_name(account.campaigns)
    names = dict.fromkeys(chain.from_iterable(map(itemgetter(0), each.lines) for each in statistics.read))
    campaigns = {name: _unmeasured(entities[name], name) for name in names}
    for report in statistics.read:
        if report.level is Level.SEARCHES:
            _add_implied_keywords(campaigns, report)
        else:
            _add_settings(campaigns, report)
    for level, lines in statistics.counted.items():
        by_campaign = defaultdict(list)
        for item in lines.items():
            by_campaign[item[0][0]].append(item)
        for name, own in by_campaign.items():
            _measure(campaigns[name], level, own)
    return campaigns


def _add_implied_keywords(campaigns: dict[str, CampaignResults], report: Report) -> None:
    for key, line in report.lines.items():
        if line.keywords:
            campaigns[key[0]].implied_keywords.update(map(normalize, line.keywords))
        if line.settings.flags and Flag.ADDED in line.settings.flags:
            campaigns[key[0]].implied_keywords.add(line.text)


def _add_settings(campaigns: dict[str, CampaignResults], report: Report) -> None:
    for key, line in report.lines.items():
        campaign = campaigns[key[0]]
        if report.level is Level.CAMPAIGNS:
            campaign.reported = line.settings
        elif report.level is Level.GROUPS:
            campaign.groups[key[1]].reported = line.settings
        elif report.level is Level.KEYWORDS and (keyword := _keyword(campaign, key)):
            keyword.reported, keyword.listed_on = line.settings, report.period.end


def _unmeasured(entity: Campaign, name: str) -> CampaignResults:
    campaign = CampaignResults(entity, (name, "", "", None))
    for key, each in by_name(entity.groups).items():
        group = campaign.groups[key] = GroupResults(each, campaign, (name, key, "", None))
        for keyword in getattr(each, "keywords", ()):
            text, match = normalize(keyword.text), keyword.match
            group.keywords[text, match] = KeywordResults(keyword, group, (name, key, text, match))
    return campaign


def _keyword(campaign: CampaignResults, key: Key) -> KeywordResults | None:
    """One of no known match type stands in the account as broad."""
    keywords = campaign.groups[key[1]].keywords
    if key[2:] not in keywords and (broad := keywords.get((key[2], Match.BROAD))):
        keywords[key[2:]] = KeywordResults(broad.entity, broad.group, key)
    return keywords.get(key[2:])


def _measure(campaign: CampaignResults, level: Level, lines: list[tuple[Key, ReportLine]]) -> None:
    campaign.totals[level] = Metrics.total(line.metrics for _, line in lines)
    if level is Level.SEARCHES:
        _add_searches(campaign, lines)
        return
    for key, line in lines:
        if level is Level.GROUPS:
            campaign.groups[key[1]].metrics = line.metrics
        elif level is Level.KEYWORDS and (keyword := _keyword(campaign, key)):
            keyword.metrics = line.metrics


def _add_searches(campaign: CampaignResults, lines: list[tuple[Key, ReportLine]]) -> None:
    shared = (negative for each in campaign.entity.negative_lists for negative in each.negatives)
    everywhere = Negatives(enabled((*campaign.entity.negatives, *shared)))
    covering = {
        key: list(filter(None, (everywhere, Negatives(enabled(getattr(group.entity, "negatives", ()))))))
        for key, group in campaign.groups.items()
    }
    paused = {group for group in campaign.groups.values() if not group.is_serving}
    for key, line in lines:
        group, flags, negatives = campaign.groups[key[1]], line.settings.flags, covering[key[1]]
        if (flags and Flag.EXCLUDED in flags) or (
            negatives and any(any(each.blocking(line.text)) for each in negatives)
        ):
            campaign.excluded.append(line)
        elif group in paused:
            continue
        elif search := campaign.searches.get(line.text):
            if line.metrics.conversions > search.metrics.conversions:
                search.group = group
            search.metrics, search.flags = Metrics.total((search.metrics, line.metrics)), search.flags | flags
        else:
            campaign.searches[line.text] = Search(line.text, line.metrics, group, flags)
