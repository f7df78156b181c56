"""How an account did. Whatever knows, a folder of downloads or a query, gives `Statistics.of` its reports."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from enum import StrEnum, auto
from functools import cached_property
from operator import itemgetter
from typing import NamedTuple, Self

from mads_core.errors import InputError
from mads_core.google.account import Match
from mads_core.google.bidding import Bidding
from mads_core.google.entity import Status
from mads_core.google.kinds import Kind
from mads_core.support.money import Cents

# Older results would drown what has happened since.
DAYS_THAT_COUNT = 90


class Level(StrEnum):
    """What each row of a report stands for. A later level tells a campaign's results more fully."""

    PAGES = "landing pages"
    PRODUCTS = "products"
    SEARCHES = "search terms"
    KEYWORDS = "keywords"
    GROUPS = "ad groups"
    CAMPAIGNS = "campaigns"


class Flag(StrEnum):
    ADDED = auto()
    EXCLUDED = auto()
    MATCHED_EXACTLY = auto()
    DISAPPROVED = auto()
    LOW_QUALITY = auto()
    BELOW_FIRST_PAGE = auto()
    LIMITED_BY_BUDGET = auto()
    FIXED_BUDGET = auto()
    CAMPAIGN_OFF = auto()
    GROUP_OFF = auto()
    NOT_ELIGIBLE = auto()


class Metrics(NamedTuple):
    """Conversions may be fractional: attribution shares one among the clicks that led to it."""

    impressions: int = 0
    clicks: int = 0
    cost: Cents = 0
    conversions: float = 0.0
    value: Cents = 0

    @classmethod
    def total(cls, parts: Iterable["Metrics"]) -> Self:
        impressions, clicks, cost, conversions, value = 0, 0, 0, 0.0, 0
        for its_impressions, its_clicks, its_cost, its_conversions, its_value in parts:
            impressions += its_impressions
            clicks += its_clicks
            cost += its_cost
            conversions += its_conversions
            value += its_value
        return cls(impressions, clicks, cost, round(conversions, 6), value)

    @property
    def rate(self) -> float:
        return self.conversions / self.clicks if self.clicks else 0.0

    @property
    def cpa(self) -> Cents | None:
        return round(self.cost / self.conversions) if self.conversions else None

    @property
    def roas(self) -> float:
        """The value that came back for each unit spent."""
        return self.value / self.cost if self.cost else 0.0

    @property
    def order(self) -> float:
        """What a conversion was worth, in cents."""
        return self.value / self.conversions if self.conversions else 0.0

    def orders(self, usual: float) -> float:
        """Its conversions or, where that is more, how many `usual` orders their value equals."""
        return max(self.conversions, self.value / usual if usual else 0)


def is_valued(metrics: Metrics) -> bool:
    """Google gives a conversion the value 1 unless it is told another."""
    return bool(metrics.value) and abs(metrics.order - 100) > 1


@dataclass(frozen=True, slots=True)
class ReportedSettings:
    """How things stood at the download. None is what the report does not show.

    A `bid` of 0 says that a keyword has none of its own. `kind`, `bidding` and `budget` are the campaign's.
    """

    status: Status | None = None
    flags: frozenset[Flag] = frozenset()
    kind: Kind | None = None
    bidding: Bidding | None = None
    budget: Cents | None = None
    target_cpa: Cents | None = None
    target_roas: float | None = None
    lost_to_budget: float | None = None
    bid: Cents | None = None
    first_page_bid: Cents | None = None
    quality: int | None = None
    final_url: str = ""


# A line's campaign, group and text, normalized, and its match type.
Key = tuple[str, str, str, Match | None]


class ReportLine(NamedTuple):
    """One row. A name is empty when the report lacks its column.

    `keywords` are those that brought a search. A product's `text` is its title, and its key has its id.
    """

    campaign: str
    group: str
    text: str
    match: Match | None
    metrics: Metrics
    settings: ReportedSettings
    keywords: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Period:
    """Both days count. `All time`, and dates that cannot be read, reach from the first day to the last."""

    start: date = date.min
    end: date = date.max

    @property
    def days(self) -> int:
        return 0 if self == Period() else (self.end - self.start).days + 1

    @property
    def middle(self) -> date:
        return self.start + (self.end - self.start) // 2

    @classmethod
    def spanning(cls, periods: Sequence["Period"]) -> Self:
        return (
            cls(min(each.start for each in periods), max(each.end for each in periods)) if periods else cls()
        )

    def follows(self, day: date | None) -> bool:
        """Whether none of it lies on or before this day."""
        return day is None or self.start > day

    def overlaps(self, other: "Period") -> bool:
        return self.start <= other.end and other.start <= self.end

    def share_in(self, other: "Period") -> float:
        """Of its days. What is undated may be of any."""
        shared = (min(self.end, other.end) - max(self.start, other.start)).days + 1
        return max(0, shared) / self.days if self.days else 1

    def __str__(self) -> str:
        return f"{self.start} to {self.end}" if self.days else "all time or undated"


@dataclass(frozen=True, slots=True)
class Report:
    """`fields` say what it shows, such as "conversions" and "value". `currency` is empty if it names none.

    `total` is the account's, where the report gives it. That includes what no row lists.
    """

    name: str
    level: Level
    language: str
    period: Period
    currency: str
    fields: frozenset[str]
    # `asyncio.run` takes the repr of its result, which with every line would double the time of a run.
    lines: dict[Key, ReportLine] = field(repr=False)
    total: Metrics | None = None

    @property
    def recency(self) -> tuple[bool, date]:
        """What is undated counts as oldest."""
        return bool(self.period.days), self.period.end

    @property
    def has_only_conversions(self) -> bool:
        """So it is when split by conversion action, since no click belongs to one."""
        lines = self.lines.values()
        has_spent = any(line.metrics.clicks or line.metrics.cost for line in lines)
        return not has_spent and any(line.metrics.conversions for line in lines)


@dataclass(frozen=True)
class Source:
    """What became of one report. `lines` are those that count, and `remark` says why any do not.

    `lost` are the levels of which it may hold results that no other report makes up for.
    """

    name: str
    report: Report | None = None
    lines: dict[Key, ReportLine] = field(default_factory=dict, repr=False)
    remark: str = ""
    lost: tuple[Level, ...] = ()

    @cached_property
    def campaigns(self) -> frozenset[str]:
        return frozenset(map(itemgetter(0), self.lines))

    def results_of(self, key: Key) -> Metrics:
        """Of a row or, given the key of a campaign or a group, of all its rows."""
        if key[2]:
            return line.metrics if (line := self.lines.get(key)) else Metrics()
        return self._totals.get(key[: 2 if key[1] else 1], Metrics())

    @cached_property
    def _totals(self) -> dict[tuple[object, ...], Metrics]:
        owned = defaultdict[tuple[object, ...], list[Metrics]](list)
        for key, line in self.lines.items():
            owned[key[:1]].append(line.metrics)
            owned[key[:2]].append(line.metrics)
        return {owner: Metrics.total(parts) for owner, parts in owned.items()}


@dataclass(frozen=True, slots=True)
class Statistics:
    """`counted` holds the results. `read` holds every report, oldest first, whether it counts or not."""

    sources: tuple[Source, ...]
    read: tuple[Report, ...]
    counted: dict[Level, dict[Key, ReportLine]] = field(repr=False)
    currency: str

    @classmethod
    def of(
        cls, reports: Iterable[Report], skipped: Iterable[Source] = (), days: int = DAYS_THAT_COUNT
    ) -> Self:
        """The numbers of about the newest `days`, in which nothing counts twice.

        Two currencies are an `InputError`.
        """
        read = list(reports)
        counted: dict[Level, dict[Key, ReportLine]] = {level: {} for level in Level}
        sources = [
            source
            for level in Level
            for source in _count([report for report in read if report.level is level], counted[level], days)
        ]
        read.sort(key=lambda report: report.recency)
        return cls((*sources, *skipped), tuple(read), counted, _currency(read))

    @property
    def period(self) -> Period:
        return Period.spanning([report.period for level in Level for report, _ in self.counting(level)])

    def at(self, level: Level) -> list[Report]:
        return [report for report in self.read if report.level is level]

    def counting(self, level: Level, after: date | None = None) -> Iterator[tuple[Report, Source]]:
        """The reports whose results count at this level, and lie wholly after that day."""
        for source in self.sources:
            if (
                (report := source.report)
                and source.lines
                and report.level is level
                and report.period.follows(after)
            ):
                yield report, source

    def shows(self, level: Level, column: str) -> bool:
        """Whether results are counted at this level, and all come from reports with this column."""
        return {column in report.fields for report, _ in self.counting(level)} == {True}

    def periods(self, level: Level, campaign: str, after: date | None = None) -> list[Period]:
        """Those from which a campaign's results come. They do not overlap."""
        covering = (report for report, source in self.counting(level, after) if campaign in source.campaigns)
        return list(dict.fromkeys(report.period for report in covering))

    def since(self, level: Level, key: Key, after: date | None) -> Metrics:
        return Metrics.total(source.results_of(key) for _, source in self.counting(level, after))

    def eve_of_last(self, days: int, level: Level) -> date | None:
        """The day before the reports that lie mostly in the last `days`, if older ones count too."""
        periods = [report.period for report, _ in self.counting(level) if report.period.days]
        recent = _recent(periods, days)
        return min(each.start for each in recent) - timedelta(1) if recent != set(periods) else None


def added_up(first: ReportLine, second: ReportLine) -> ReportLine:
    """Two parts of one thing's results. Its settings are the first's."""
    settings = first.settings
    if not settings.flags >= second.settings.flags:
        settings = replace(settings, flags=settings.flags | second.settings.flags)
    return first._replace(
        metrics=Metrics.total((first.metrics, second.metrics)),
        settings=settings,
        keywords=tuple(dict.fromkeys(first.keywords + second.keywords)),
    )


def joined(first: ReportLine, second: ReportLine) -> ReportLine:
    """Two rows of one report add up. What was removed is not the live thing that has since taken its name."""
    live = [line for line in (first, second) if line.settings.status is not Status.REMOVED]
    return live[0] if len(live) == 1 else added_up(first, second)


def _currency(reports: Sequence[Report]) -> str:
    files = {report.currency: report.name for report in reports if report.currency}
    if len(files) > 1:
        listed = ", ".join(f"{name} in {currency}" for currency, name in files.items())
        raise InputError(f"the reports are of different accounts ({listed}); keep those of one in the folder")
    return min(files, default="")


def _shape(report: Report) -> tuple[bool, ...]:
    telling = ("conversions", "campaign", "group", "match" if report.level is Level.KEYWORDS else "")
    return tuple(column in report.fields for column in telling)


def _recent(periods: Sequence[Period], days: int) -> set[Period]:
    """Those that lie mostly in the last `days`, or that no other follows."""
    last, last_start = (
        max((getattr(each, day) for each in periods), default=date.min) for day in ("end", "start")
    )
    return {each for each in periods if (last - each.middle).days < days or last_start <= each.end}


def _count(reports: list[Report], counted: dict[Key, ReportLine], days: int) -> Iterator[Source]:
    """Fill `counted` from the reports of one level: the most telling first, then the newest and longest.

    Each campaign's results come from dates that do not overlap. Files with the very same dates and columns
    are parts of one report, and fill each other's gaps.
    """
    reports.sort(
        key=lambda each: (_shape(each), each.recency, each.period.days),
        reverse=True,
    )
    covering: defaultdict[str, list[Report]] = defaultdict(list)
    useful = [report for report in reports if not report.has_only_conversions]
    dated = [each.period for each in useful if each.period.days and _shape(each) == _shape(useful[0])]
    first_day = min((each.start for each in _recent(dated, days)), default=date.min)
    for report in reports:
        if report.period.end < first_day:
            yield Source(report.name, report, remark=f"is older than the {days} days that are judged")
        elif report.has_only_conversions:
            yield Source(
                report.name, report, remark="has conversions but no clicks; download it without segments"
            )
        elif "conversions" in useful[0].fields and "conversions" not in report.fields:
            is_copy = any(each.period == report.period for each in useful if "conversions" in each.fields)
            remark = "has no Conversions column, which another report has"
            yield Source(report.name, report, remark=remark, lost=() if is_copy else (report.level,))
        else:
            yield _counted(report, covering, counted)


def _counted(
    report: Report, covering: defaultdict[str, list[Report]], counted: dict[Key, ReportLine]
) -> Source:
    lines, rivals = _new_lines(report, covering)
    sums = {key: added_up(counted[key], lines[key]) for key in counted.keys() & lines.keys()}
    counted.update(lines)
    counted.update(sums)
    left_out = len(report.lines) - len(lines)
    remark = f"{left_out:,} of its {len(report.lines):,} rows overlap {', '.join(sorted(rivals))}"
    source = Source(report.name, report, lines, remark if left_out else "")
    for campaign in source.campaigns:
        covering[campaign].append(report)
    return source


def _new_lines(report: Report, covering: dict[str, list[Report]]) -> tuple[dict[Key, ReportLine], set[str]]:
    """The lines that no report counted so far covers, and the names of the reports that cover the rest."""
    if not covering:
        return report.lines, set()
    rivals: dict[str, list[Report]] = {}
    for campaign in {key[0] for key in report.lines}:
        # Rows with no campaign could be of any.
        names = (campaign, "") if campaign else covering
        others = (other for name in names for other in covering.get(name, ()))
        rivals[campaign] = [other for other in others if other.period.overlaps(report.period)]
    parts = {
        campaign: others
        for campaign, others in rivals.items()
        if all(other.period == report.period and _shape(other) == _shape(report) for other in others)
    }
    lines = {
        key: line
        for key, line in report.lines.items()
        if key[0] in parts and not any(key in other.lines for other in parts[key[0]])
    }
    return lines, {other.name for others in rivals.values() for other in others}
