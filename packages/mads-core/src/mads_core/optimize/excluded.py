"""What groups and keywords spent on searches that a negative blocks, or is to."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from mads_core.google.account import Match
from mads_core.google.statistics import Level, Metrics, Period, ReportLine
from mads_core.optimize.live import LiveAccount
from mads_core.optimize.results import GroupResults, KeywordResults, Search, likeliest_buyer
from mads_core.support.text import normalize

_Subject = GroupResults | KeywordResults
_Rows = list[tuple[Period, ReportLine]]


class Excluded:
    """Those that are blocked already, and these `searches` in every group of their campaigns.

    Where no report names a search's keyword, it is guessed. With `in_doubt`, all that match count too.
    """

    def __init__(self, live: LiveAccount, searches: Iterable[Search], *, in_doubt: bool = False) -> None:
        self._in_doubt = in_doubt
        self._of_groups = _by_group(live, searches)
        self._of_keywords: dict[GroupResults, defaultdict[KeywordResults | None, _Rows]] = {}

    def results(self, subjects: Iterable[_Subject], period: Period) -> Metrics:
        """On these days."""
        parts = []
        for days, line in {id(row[1]): row for each in subjects for row in self._rows(each)}.values():
            share, own = days.share_in(period), line.metrics
            clicks, cost, value = (round(share * each) for each in (own.clicks, own.cost, own.value))
            parts.append(Metrics(0, clicks, cost, share * own.conversions, value))
        return Metrics.total(parts)

    def _rows(self, subject: _Subject) -> _Rows:
        if isinstance(subject, GroupResults):
            return self._of_groups[subject]
        if (group := subject.group) not in self._of_keywords:
            rows = self._of_keywords[group] = defaultdict(list)
            clicks, keywords = Counter[str](), group.keywords.values()
            for _, line in self._rows(group):
                clicks[line.text] += line.metrics.clicks
            for period, line in self._rows(group):
                buyer = likeliest_buyer(keywords, line.text, clicks[line.text], line.keywords)
                others = _matching(keywords, line.text) if self._in_doubt and not line.keywords else ()
                for each in {buyer, *others}:
                    rows[each].append((period, line))
        return self._of_keywords[group][subject]


def _matching(keywords: Iterable[KeywordResults], search: str) -> Iterator[KeywordResults]:
    words = set(search.split())
    for each in keywords:
        if each.match is Match.BROAD or (each.match is not Match.EXACT and each.words <= words):
            yield each


def _by_group(live: LiveAccount, searches: Iterable[Search]) -> defaultdict[GroupResults, _Rows]:
    keys = {
        (name, normalize(line.group), line.text, None)
        for name, each in live.campaigns.items()
        for line in each.excluded
    }
    texts, rows = defaultdict[str, set[str]](set), defaultdict[GroupResults, _Rows](list)
    for each in searches:
        texts[each.group.key[0]].add(each.text)
    for report, source in live.statistics.counting(Level.SEARCHES) if keys or texts else ():
        for key, line in source.lines.items():
            if key[2] in texts[key[0]] or (keys and key in keys):
                rows[live.campaigns[key[0]].groups[key[1]]].append((report.period, line))
    return rows
