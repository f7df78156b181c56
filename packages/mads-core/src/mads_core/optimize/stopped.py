"""The waste that is being stopped, or has been. It must not be taken off a bid or a budget a second time."""

from collections import defaultdict
from collections.abc import Iterable

from mads_core.google.statistics import Key, Level, Period
from mads_core.optimize import holds
from mads_core.optimize.findings import Finding
from mads_core.optimize.guards import why_no_negative
from mads_core.optimize.results import CampaignResults, GroupResults, KeywordResults
from mads_core.optimize.sources import Situation
from mads_core.support.text import normalize


class Stopped:
    """Only what can be written counts, since advice stops nothing, and only on the days in question.

    Where all is advice, it must be sound to follow as a whole, and so counts as if it were written.
    """

    def __init__(self, situation: Situation, waste: Iterable[Finding]) -> None:
        self._statistics = situation.live.statistics
        self._paused: set[GroupResults | KeywordResults] = set()
        self._searches = defaultdict[GroupResults, list[Key]](list)
        self._costs: dict[tuple[GroupResults, Period], float] = {}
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
                for each in finding.searches:
                    self._searches[each.group].append((*each.group.key[:2], each.text, None))
        for campaign in situation.live.serving():
            for line in campaign.excluded:
                group = campaign.groups[normalize(line.group)]
                self._searches[group].append((*group.key[:2], line.text, None))

    def share_of(self, group: GroupResults, level: Level, period: Period) -> float:
        """Of the group's cost, what went on excluded searches."""
        if group not in self._searches:
            return 0
        return min(1, self._excluded(group, period) / (self._cost(level, [group.key], period) or 1))

    def cost_in(self, campaign: CampaignResults, period: Period) -> float:
        return sum(self._cost_in(group, period) for group in campaign.groups.values())

    def _cost_in(self, group: GroupResults, period: Period) -> float:
        if group in self._paused or not (group.is_serving or group.total.conversions):
            return self._cost(Level.GROUPS if group.metrics else Level.KEYWORDS, [group.key], period)
        gone = [
            each.key
            for each in group.keywords.values()
            if each in self._paused or (each.metrics and not (each.is_serving or each.metrics.conversions))
        ]
        # The excluded searches may be those of the paused keywords.
        return max(self._cost(Level.KEYWORDS, gone, period), self._excluded(group, period))

    def _excluded(self, group: GroupResults, period: Period) -> float:
        if (group, period) not in self._costs:
            self._costs[group, period] = self._cost(Level.SEARCHES, self._searches.get(group, []), period)
        return self._costs[group, period]

    def _cost(self, level: Level, keys: list[Key], period: Period) -> float:
        return sum(
            report.period.share_in(period) * sum(source.results_of(key).cost for key in keys)
            for report, source in self._statistics.counting(level)
        )
