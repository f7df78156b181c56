"""A verdict in its place in the account."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

from mads_core.google.account import Match
from mads_core.google.statistics import Metrics
from mads_core.optimize.results import CampaignResults, GroupResults, KeywordResults, Search
from mads_core.workspace.optimization import Evidence, Verdict

# What brings this share of what it should is worth mending, and not stopping.
SOUND = 0.5


@dataclass(frozen=True, slots=True, eq=False)
class Finding:
    """A verdict on words has a finding in each campaign, and one on a page has one in each group.

    `keywords` are those whose bids it concerns. `searches` stand the most clicked first. With a `keyword` or
    a `search`, it is about that one alone, whatever the evidence pools. Of a campaign's cost, so much is
    `answered` by pauses, negatives and bids.
    """

    evidence: Evidence
    campaign: CampaignResults = field(repr=False)
    group: GroupResults | None = field(default=None, repr=False)
    keywords: Sequence[KeywordResults] = field(default=(), repr=False)
    searches: Sequence[Search] = field(default=(), repr=False)
    share: Metrics | None = None
    keyword: KeywordResults | None = field(default=None, repr=False)
    search: Search | None = field(default=None, repr=False)
    answered: float = 0

    @classmethod
    def of_keyword(cls, evidence: Evidence, keyword: KeywordResults, share: Metrics) -> Self:
        return cls(evidence, keyword.campaign, keyword.group, (keyword,), share=share, keyword=keyword)

    @classmethod
    def of_search(cls, evidence: Evidence, search: Search) -> Self:
        return cls(evidence, search.group.campaign, searches=(search,), share=search.metrics, search=search)

    @property
    def text(self) -> str:
        if self.keyword:
            return self.keyword.entity.text
        return self.search.text if self.search else self.evidence.name

    @property
    def match(self) -> Match | None:
        """Of its negative, or its keyword."""
        if self.evidence.verdict is Verdict.WASTED and self.searches:
            return Match.EXACT if self.search else Match.PHRASE
        return self.keyword.match if self.keyword else None

    @property
    def own(self) -> Metrics:
        """Its share of the evidence."""
        return self.share or self.evidence.metrics

    @property
    def is_bad_news(self) -> bool:
        return self.evidence.verdict in (Verdict.WASTED, Verdict.COSTLY)
