"""A campaign, a group, a keyword and a search, each with its results."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property, lru_cache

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

    @property
    def buyer(self) -> KeywordResults | None:
        serving = (each for each in self.group.keywords.values() if each.is_serving)
        return likeliest_buyer(serving, self.text, self.metrics.clicks, self.named)

    @property
    def is_still_bought(self) -> bool:
        """Not if the keywords that its report has `named` are paused or, without any, the likeliest is."""
        keywords = self.group.keywords
        if self.named:
            matches = (Match.BROAD, Match.PHRASE, None)
            keys = [(normalize(text), match) for text in self.named for match in matches]
            held = list(filter(None, map(keywords.get, (*keys, (self.text, Match.EXACT)))))
            return not held or any(each.is_serving for each in held)
        # Only a paused keyword that had clicks, and shares as many words as any, can be the likeliest.
        words = _words_of(self.text)
        paused = [each for each in keywords.values() if each.entity.status is not Status.ENABLED]
        shared = [len(words & _words_of(it.key[2])) for it in paused if it.metrics and it.metrics.clicks]
        if not shared or max(shared) < max(len(words & _words_of(text)) for text, _ in keywords):
            return True
        buyer = likeliest_buyer(keywords.values(), self.text, self.metrics.clicks)
        return buyer is None or buyer.is_serving


@lru_cache(maxsize=8192)
def _words_of(text: str) -> frozenset[str]:
    return frozenset(text.split())


def likeliest_buyer(
    keywords: Iterable[KeywordResults], search: str, clicks: int, named: Iterable[str] = ()
) -> KeywordResults | None:
    """One that its report has `named`, that had as many clicks, shares most words, and has most clicks."""
    words, texts = _words_of(search), set(map(normalize, named))

    def likeness(keyword: KeywordResults) -> tuple[bool, bool, bool, bool, int, int]:
        text, its = keyword.key[2], keyword.metrics.clicks if keyword.metrics else 0
        own, could_match = _words_of(text), keyword.match is not Match.EXACT or text == search
        return text in texts, could_match, its >= clicks, own <= words, len(own & words), its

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
