"""A verdict in its place in the account."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

from mads_core.google.account import Match
from mads_core.google.statistics import Metrics
from mads_core.optimize.results import CampaignResults, GroupResults, KeywordResults, Search
from mads_core.workspace.optimization import Evidence, Subject, Verdict

NEGATIVE_MATCH = {Subject.WORDS: Match.PHRASE, Subject.SEARCH: Match.EXACT}


@dataclass(frozen=True, slots=True, eq=False)
class Finding:
    """A verdict on words has a finding in each campaign, and one on a page has one in each group.

    `keywords` are those whose bids it concerns. With a `keyword`, it is about that one and not its group.
    `searches` stand the most clicked first.
    """

    evidence: Evidence
    campaign: CampaignResults = field(repr=False)
    group: GroupResults | None = field(default=None, repr=False)
    keywords: Sequence[KeywordResults] = field(default=(), repr=False)
    searches: Sequence[Search] = field(default=(), repr=False)
    share: Metrics | None = None
    keyword: KeywordResults | None = field(default=None, repr=False)

    @classmethod
    def of_keyword(cls, evidence: Evidence, keyword: KeywordResults, share: Metrics) -> Self:
        return cls(evidence, keyword.campaign, keyword.group, (keyword,), share=share, keyword=keyword)

    @property
    def match(self) -> Match | None:
        is_negative = self.evidence.verdict is Verdict.WASTED and self.searches
        if is_negative:
            return NEGATIVE_MATCH[self.evidence.subject]
        return self.keyword.match if self.keyword else None

    @property
    def own(self) -> Metrics:
        """Its share of the evidence."""
        return self.share or self.evidence.metrics

    @property
    def is_bad_news(self) -> bool:
        return self.evidence.verdict in (Verdict.WASTED, Verdict.COSTLY)
