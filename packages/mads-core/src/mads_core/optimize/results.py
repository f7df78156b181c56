"""A campaign, a group, a keyword and a search, each with its results."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from itertools import chain, product

from mads_core.google.account import AdGroup, Campaign, Group, Keyword, Match
from mads_core.google.entity import Status
from mads_core.google.keywords import Negatives
from mads_core.google.statistics import (
    Flag,
    Key,
    Level,
    Metrics,
    ReportedSettings,
    ReportLine,
)
from mads_core.google.walk import Node, enabled
from mads_core.optimize.searches import SearchIndex
from mads_core.support.text import normalize

# Losing this share of impressions for lack of budget makes a campaign limited by it.
LIMITING_SHARE = 0.1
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
    words: frozenset[str] = field(init=False, repr=False)

    def __post_init__(self) -> None:
        self.words = frozenset(self.key[2].split())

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
    named: tuple[str, ...] = ()
    other_groups: tuple[GroupResults, ...] = ()

    @property
    def buyer(self) -> KeywordResults | None:
        serving = (each for each in self.group.keywords.values() if each.is_serving)
        return likeliest_buyer(serving, self.text, self.metrics.clicks, self.named)


def of_paused_keywords(searches: Iterable[Search]) -> set[Search]:
    """Those that no group buys any more."""
    by_group = defaultdict(list)
    for search in searches:
        for group in (search.group, *search.other_groups):
            by_group[group].append(search)
    stops = Counter(chain.from_iterable(_of_paused_in(*each) for each in by_group.items()))
    return {search for search, groups in stops.items() if groups > len(search.other_groups)}


def _of_paused_in(group: GroupResults, searches: list[Search]) -> Iterator[Search]:
    """Those whose report names only paused keywords or, if it names none, whose likeliest is paused."""
    for search in (each for each in searches if each.named):
        keys = product(map(normalize, search.named), (Match.BROAD, Match.PHRASE, None))
        held = list(filter(None, map(group.keywords.get, (*keys, (search.text, Match.EXACT)))))
        if held and not any(each.is_serving for each in held):
            yield search
    keywords = group.keywords.values()
    # Guessing reads every keyword, so it is done only where a paused one is among the closest.
    for search in _closest_to_a_pause(keywords, [each for each in searches if not each.named]):
        buyer = likeliest_buyer(keywords, search.text, search.metrics.clicks)
        if buyer and not buyer.is_serving:
            yield search


def _closest_to_a_pause(keywords: Collection[KeywordResults], searches: list[Search]) -> Iterator[Search]:
    """Those with which a paused keyword that had clicks shares as many words as any keyword does."""
    paused = {each for each in keywords if not each.is_serving and each.metrics and each.metrics.clicks}
    if not paused:
        return
    holders = defaultdict(list)
    for keyword in keywords:
        for word in keyword.words:
            holders[word].append(keyword)
    telling = {word for word, own in holders.items() if len(own) < len(keywords)}
    for search in searches:
        shared = Counter(chain(*map(holders.__getitem__, telling.intersection(search.text.split()))))
        if not shared or max(shared, key=lambda each: (shared[each], each in paused)) in paused:
            yield search


def likeliest_buyer(
    keywords: Iterable[KeywordResults], search: str, clicks: int, named: Iterable[str] = ()
) -> KeywordResults | None:
    """One that its report has `named`, that had as many clicks, shares most words, and has most clicks."""
    words, texts = set(search.split()), set(map(normalize, named))

    def likeness(keyword: KeywordResults) -> tuple[int, ...]:
        text, its = keyword.key[2], keyword.metrics.clicks if keyword.metrics else 0
        own, could_match = keyword.words, keyword.match is not Match.EXACT or text == search
        # If none had clicks enough, several bought it, and a pause has not stopped it.
        explains = 2 if its >= clicks else keyword.is_serving
        return text in texts, could_match, explains, own <= words, len(own & words), its

    return max(keywords, key=likeness, default=None)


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

    @cached_property
    def metrics(self) -> Metrics:
        return self.totals[self.level] if self.totals else Metrics()

    @cached_property
    def order(self) -> float:
        """What a conversion was worth, by the fullest report that tells."""
        orders = (self.totals[level].order for level in reversed(Level) if level in self.totals)
        return next(filter(None, orders), 0)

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

    def orphaned_searches(self) -> Iterator[Search]:
        """Those whose own keyword only older reports list. It may be gone, or only filtered out."""
        unlisted = (each for each in self.keywords() if date.min < each.listed_on < self.keywords_listed_on)
        return filter(None, (self.searches.get(each.key[2]) for each in unlisted if each.is_serving))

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
    def enabled_keywords(self) -> SearchIndex:
        listed = (each.text for each in enabled(keyword.entity for keyword in self.keywords()))
        return SearchIndex((*listed, *self._unlisted_keywords))

    def blocked_by(self, text: str, match: Match) -> list[Search]:
        """The searches that it still buys and that this negative would block."""
        negative, word = Negatives([Keyword(text, match)]), max(text.split(), key=len)
        candidates = [text] if match is Match.EXACT else [typed for typed in self.searches if word in typed]
        return [
            self.searches[each]
            for each in candidates
            if each in self.searches and any(negative.blocking(each))
        ]
