"""What groups and keywords spent on searches that a negative blocks, or is to."""

from collections import defaultdict
from collections.abc import Iterable

from mads_core.google.statistics import Level, Metrics, Period, ReportLine
from mads_core.optimize.live import LiveAccount
from mads_core.optimize.results import GroupResults, KeywordResults, Search, likeliest_buyer
from mads_core.support.text import normalize

_Subject = GroupResults | KeywordResults
_Rows = list[tuple[Period, ReportLine]]


class Excluded:
    """Those that are blocked already, and these `searches` in every group of their campaigns."""

    def __init__(self, live: LiveAccount, searches: Iterable[Search]) -> None:
        self._live, self._coming = live, defaultdict[str, set[str]](set)
        for each in searches:
            self._coming[each.group.key[0]].add(each.text)
        self._of_groups: defaultdict[GroupResults, _Rows] | None = None
        self._of_keywords: dict[GroupResults, defaultdict[KeywordResults | None, _Rows]] = {}

    def results(self, subjects: Iterable[_Subject], period: Period) -> Metrics:
        """Their clicks and cost on these days."""
        shares = [(its.share_in(period), line.metrics) for each in subjects for its, line in self._rows(each)]
        return Metrics(
            clicks=round(sum(share * each.clicks for share, each in shares)),
            cost=round(sum(share * each.cost for share, each in shares)),
        )

    def _rows(self, subject: _Subject) -> _Rows:
        if isinstance(subject, GroupResults):
            # Most runs never ask, and so are spared a pass over every search.
            if self._of_groups is None:
                self._of_groups = self._by_group()
            return self._of_groups[subject]
        if (group := subject.group) not in self._of_keywords:
            rows = self._of_keywords[group] = defaultdict(list)
            for period, line in self._rows(group):
                buyer = likeliest_buyer(
                    group.keywords.values(), line.text, line.metrics.clicks, line.keywords
                )
                rows[buyer].append((period, line))
        return self._of_keywords[group][subject]

    def _by_group(self) -> defaultdict[GroupResults, _Rows]:
        campaigns, rows = self._live.campaigns, defaultdict[GroupResults, _Rows](list)
        blocked = {
            (name, normalize(line.group), line.text, None)
            for name, each in campaigns.items()
            for line in each.excluded
        }
        for report, source in self._live.statistics.counting(Level.SEARCHES):
            for key, line in source.lines.items():
                if line.metrics.clicks and (key[2] in self._coming.get(key[0], ()) or key in blocked):
                    rows[campaigns[key[0]].groups[key[1]]].append((report.period, line))
        return rows
