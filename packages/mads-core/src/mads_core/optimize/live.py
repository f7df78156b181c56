"""The one account, with statistics hung on its campaigns, groups and keywords."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property

from mads_core.drafting.markets import market_of
from mads_core.google.account import Account
from mads_core.google.entity import Entity
from mads_core.google.reports.vocabulary import LANGUAGES
from mads_core.google.statistics import (
    Level,
    Metrics,
    Period,
    Report,
    ReportLine,
    Statistics,
)
from mads_core.google.walk import walk
from mads_core.input.model import Input
from mads_core.optimize.measuring import measured
from mads_core.optimize.results import CampaignResults, GroupResults, KeywordResults
from mads_core.optimize.searches import SearchIndex, WordForms
from mads_core.support.money import Cents

# An account that should have had so many conversions, and had none, has stopped counting them.
_NO_MERE_LULL = 8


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
        return measured(self.account, self.statistics)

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
                if not any(report.period.overlaps(each.period) for each in apart):
                    apart.append(report)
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

    def _converted_lines(self) -> Iterator[ReportLine]:
        """Of every search that converted: in any campaign, and in files that overlap or are old too."""
        reports = self.statistics.at(Level.SEARCHES)
        return (line for report in reports for line in report.lines.values() if line.metrics.conversions)

    @cached_property
    def converted(self) -> SearchIndex:
        return SearchIndex(line.text for line in self._converted_lines())

    @cached_property
    def converted_rows(self) -> dict[str, list[Metrics]]:
        """Those of each search that converted."""
        rows = defaultdict(list)
        for line in self._converted_lines():
            rows[line.text].append(line.metrics)
        return dict(rows)

    def serving(self) -> Iterator[CampaignResults]:
        return (campaign for campaign in self.campaigns.values() if campaign.is_serving)


def _total(reports: Iterable[Report]) -> Metrics:
    return Metrics.total(line.metrics for report in reports for line in report.lines.values())
