"""The waste that is being stopped, or has been. It must not be taken off a bid or a budget a second time."""

from collections.abc import Iterable

from mads_core.google.statistics import Key, Level, Period
from mads_core.optimize import holds
from mads_core.optimize.excluded import Excluded
from mads_core.optimize.findings import Finding
from mads_core.optimize.guards import why_no_negative
from mads_core.optimize.results import CampaignResults, GroupResults, KeywordResults, Search
from mads_core.optimize.sources import Situation


class Stopped:
    """Only what can be written counts, since advice stops nothing, and only on the days in question.

    Where all is advice, it must be sound to follow as a whole, and so counts as if it were written.
    """

    def __init__(self, situation: Situation, waste: Iterable[Finding]) -> None:
        self._statistics = situation.live.statistics
        self._paused: set[GroupResults | KeywordResults] = set()
        searches: list[Search] = []
        is_all_advice = holds.is_all_advice(situation)
        for finding in waste:
            text, subject = finding.text, finding.keyword or finding.group
            if not is_all_advice and holds.by_the_reports(situation, finding.campaign, finding.evidence):
                continue
            if subject and not holds.of_pause(situation, subject):
                self._paused.add(subject)
            elif (
                finding.searches
                and finding.match
                and not why_no_negative(situation, finding.campaign, text, finding.match, finding.evidence)
                and not holds.of_negative(situation, finding.campaign, text, finding.match)
            ):
                searches += finding.searches
        self.excluded = Excluded(situation.live, searches)

    def cost_in(self, campaign: CampaignResults, period: Period) -> float:
        return sum(self._cost_in(group, period) for group in campaign.groups.values())

    def _cost_in(self, group: GroupResults, period: Period) -> float:
        if group in self._paused or not (group.is_serving or group.total.conversions):
            return self._cost(Level.GROUPS if group.metrics else Level.KEYWORDS, [group.key], period)
        gone = [
            each
            for each in group.keywords.values()
            if each in self._paused or (each.metrics and not (each.is_serving or each.metrics.conversions))
        ]
        # The excluded searches may be those of the paused keywords.
        twice = self.excluded.results(gone, period).cost
        paused = self._cost(Level.KEYWORDS, [each.key for each in gone], period)
        return max(0, paused - twice) + self.excluded.results([group], period).cost

    def _cost(self, level: Level, keys: list[Key], period: Period) -> float:
        return sum(
            report.period.share_in(period) * sum(source.results_of(key).cost for key in keys)
            for report, source in self._statistics.counting(level)
        )
