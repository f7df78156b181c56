"""Results pooled by search, word, keyword, group, page and product, and what each was expected to bring."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from heapq import nlargest
from itertools import chain
from operator import attrgetter
from typing import TypeVar

from mads_core.google.statistics import Level, Metrics, Period
from mads_core.google.walk import enabled
from mads_core.optimize.chance import Variety, looks_wasted
from mads_core.optimize.goals import Goals
from mads_core.optimize.live import LiveAccount
from mads_core.optimize.results import CampaignResults, GroupResults, KeywordResults, Search
from mads_core.optimize.words import recurring_words, says_something
from mads_core.support.urls import normalize_url, without_tracking
from mads_core.workspace.optimization import Subject

LEAST_CLICKS = 5
# With fewer conversions to expect, bringing none says nothing.
LEAST_EXPECTED = 2.0
_MOST_TO_LEARN_FROM = 300
# So many of a word's searches show what it is typed with.
_TELLING_SEARCHES = 50
# What broke in the last so many days would be hidden by the good ones before.
_LATELY = (60, 30)
_CLICKS = attrgetter("metrics.clicks")
_ROW, _FIRST_GROUP = attrgetter("group", "metrics"), attrgetter("first_group")

_Row = TypeVar("_Row")
Parts = dict[GroupResults, Metrics]
_Results = dict[GroupResults | KeywordResults, Metrics]
_Wholes = dict[CampaignResults | GroupResults, Metrics]


@dataclass(slots=True, eq=False)
class Pool:
    """`parts` are its results in each group, from the reports of one `level` that start `after` a day.

    `expected` are the conversions that its like would have brought. The fewer theirs, the more `doubt`.
    """

    subject: Subject
    name: str
    level: Level
    parts: Parts = field(repr=False)
    metrics: Metrics
    keywords: Sequence[KeywordResults] = field(default=(), repr=False)
    searches: Sequence[Search] = field(default=(), repr=False)
    expected: float = 0.0
    doubt: float = 0.0
    after: date | None = None

    @classmethod
    def of_search(cls, search: Search) -> "Pool":
        parts = {search.group: search.metrics}
        return cls(Subject.SEARCH, search.text, Level.SEARCHES, parts, search.metrics, searches=(search,))

    @classmethod
    def of_keyword(cls, keyword: KeywordResults, metrics: Metrics) -> "Pool":
        parts = {keyword.group: metrics}
        return cls(Subject.KEYWORD, keyword.entity.text, Level.KEYWORDS, parts, metrics, (keyword,))

    @property
    def identity(self) -> Hashable:
        """The same over whichever days."""
        if self.subject is Subject.KEYWORD:
            return self.keywords[0]
        is_placed = self.subject in (Subject.GROUP, Subject.SEARCH)
        return self.subject, self.name, self.first_group if is_placed else None

    @property
    def first_group(self) -> GroupResults:
        return next(iter(self.parts))

    @property
    def is_one_keyword(self) -> bool:
        """Such a group says nothing that its keyword does not."""
        return self.subject is Subject.GROUP and self.level is Level.KEYWORDS and not self.keywords[1:]

    def holds_all_of(self, group: GroupResults) -> bool:
        """A page may be that of only some of a group's keywords."""
        if self.subject is Subject.PAGE and self.keywords:
            return len(set(_pages_of(group).values())) == 1
        return self.subject is not Subject.KEYWORD

    @property
    def stops(self) -> list[GroupResults | KeywordResults]:
        """What must be paused for it to stop."""
        whole = dict.fromkeys(filter(self.holds_all_of, self.parts))
        return [*whole, *(each for each in self.keywords if each.group not in whole)]

    @property
    def is_out_of_reach(self) -> bool:
        """mads can change no product, and no page that only a report knows."""
        return self.level in (Level.PRODUCTS, Level.PAGES)

    def period_in(self, account: LiveAccount) -> Period:
        return account.period_of(self.level, self.campaigns, self.after)

    @property
    def campaigns(self) -> list[CampaignResults]:
        return list(dict.fromkeys(group.campaign for group in self.parts))


def by_group(rows: Iterable[tuple[GroupResults, Metrics]]) -> Parts:
    parts: Parts = {}
    repeats = defaultdict(list)
    for group, metrics in rows:
        if group in parts:
            repeats[group].append(metrics)
        else:
            parts[group] = metrics
    parts.update((group, Metrics.total((parts[group], *more))) for group, more in repeats.items())
    return parts


class Pools:
    """Of all that serves. The brand's results in other campaigns are left out, as they flatter any average.

    `of` holds the pools over all the days. `lately` has those of the structure again, over the last ones.
    `branded` are the searches that were left out for a brand term.
    """

    def __init__(self, account: LiveAccount, goals: Goals) -> None:
        self._account, self._goals = account, goals
        self._wholes: defaultdict[tuple[Level, date | None], _Wholes] = defaultdict(dict)
        self._even_at = 1.0
        self.branded = set[Search]()
        searches = self._clicked_searches()
        self.searches_tried = sum(each.metrics.clicks >= LEAST_CLICKS for each in searches)
        self.of: dict[Subject, list[Pool]] = {subject: [] for subject in Subject}
        for pool in (*self._of_searches(searches), *self._of_structure(None)):
            self.of[pool.subject].append(pool)
        self.lately = [pool for days in _LATELY for pool in self._of_structure(days)]
        most_searched = list(map(Pool.of_search, self._teaching(searches, attrgetter("group"))))
        teaching = {subject: self._teaching(pools, _FIRST_GROUP) for subject, pools in self.of.items()}
        teaching[Subject.SEARCH] = most_searched
        # A group's own rate and its campaign's weigh the same where so many conversions are expected.
        self._even_at = 1 / min(self._variety(teaching[Subject.GROUP], each).variance for each in (0.0, 1.0))
        weight = self._weight(teaching[Subject.KEYWORD] or teaching[Subject.PRODUCT] or most_searched)
        for pool in filter(self._could_be_telling, chain(*self.of.values(), self.lately)):
            pool.expected, pool.doubt = self._expected(pool, weight)
        teaching[Subject.WORDS] = list(_independent(teaching[Subject.WORDS]))
        self.variety = {subject: self._variety(pools, weight) for subject, pools in teaching.items()}
        # Few pages are shared, and they differ no more than the groups that lead to them.
        if self.of[Subject.GROUP] and not self._account.statistics.counted[Level.PAGES]:
            self.variety[Subject.PAGE] = self.variety[Subject.GROUP]

    def whole(self, level: Level, campaign: CampaignResults, after: date | None = None) -> Metrics:
        return self._wholes[level, after][campaign]

    def _teaching(self, rows: Iterable[_Row], group_of: Callable[[_Row], GroupResults]) -> list[_Row]:
        """Those that show how sound things differ. The brand's are like no others.

        They are chosen by clicks, since a choice by how they turned out would skew what is learned.
        """
        brands = {campaign for campaign, purpose in self._goals.purposes.items() if purpose.is_brand}
        plain = (each for each in rows if group_of(each).campaign not in brands) if brands else rows
        return nlargest(_MOST_TO_LEARN_FROM, plain, key=_CLICKS)

    def _weight(self, pools: Sequence[Pool]) -> float:
        """Where bids follow what a click is worth, cost foretells conversions better than clicks do.

        Each weight counts by how well it fits, so that no verdict turns on which of two fits a little better.
        """
        fits = {each: self._variety(pools, each).fit for each in (0.0, 0.5, 1.0)}
        odds = {each: math.exp(fit - max(fits.values())) for each, fit in fits.items()}
        return sum(each * its for each, its in odds.items()) / sum(odds.values())

    def _could_be_telling(self, pool: Pool) -> bool:
        """A rough and generous test, which spares most of a large account's pools the exact one."""
        whole, metrics = self.whole(pool.level, pool.first_group.campaign, pool.after), pool.metrics
        rough = whole.conversions * max(metrics.clicks / whole.clicks, metrics.cost / (whole.cost or 1))
        return max(2 * rough, metrics.conversions) >= LEAST_EXPECTED or len(pool.parts) > 1

    def _variety(self, pools: Sequence[Pool], weight: float) -> Variety:
        return Variety.of([(pool.metrics.conversions, *self._expected(pool, weight)) for pool in pools])

    def _expected(self, pool: Pool, weight: float) -> tuple[float, float]:
        """At the rate of the rest of each campaign, drawn toward that of the rest of each group.

        `weight` says how far to go by cost, and not by clicks.
        """

        own: defaultdict[CampaignResults, list[tuple[Metrics, Metrics]]] = defaultdict(list)
        wholes = self._wholes[pool.level, pool.after]
        for group, part in pool.parts.items():
            own[group.campaign].append((part, wholes[group]))
        expected = basis = unsure = 0.0
        for campaign, parts in own.items():
            inside = Metrics.total(part for part, _ in parts) if len(parts) > 1 else parts[0][0]
            conversions, size = _rest(wholes[campaign], inside, weight)
            if conversions >= 1 and size:
                rate, basis = conversions / size, basis + conversions
                for part, of_group in parts:
                    conversions, size = _rest(of_group, part, weight)
                    pull = (conversions + self._even_at) / (size * rate + self._even_at)
                    share = part.clicks ** (1 - weight) * part.cost**weight * rate * pull
                    expected += share
                    # Where the rest of a group tells little, its keywords may differ as groups do.
                    unsure += share**2 / (conversions + self._even_at)
        if not expected:
            return 0, 0
        is_whole = pool.subject in (Subject.GROUP, Subject.PAGE)
        # A few dear clicks cannot bring more conversions than there were clicks.
        return min(expected, pool.metrics.clicks / 2), 1 / basis + (0 if is_whole else unsure / expected**2)

    def _count(self, level: Level, after: date | None, campaign: CampaignResults, parts: Parts) -> None:
        self._wholes[level, after].update(parts.items())
        self._wholes[level, after][campaign] = Metrics.total(parts.values())

    def _is_judged(self, campaign: CampaignResults, text: str) -> bool:
        return not self._goals.is_branded(text) or self._goals.purposes[campaign].is_brand

    def _clicked_searches(self) -> list[Search]:
        everywhere = []
        for campaign in self._account.serving():
            apart = self._goals.brand_groups(campaign)
            clicked = [
                each for each in campaign.searches.values() if each.metrics.clicks and each.group not in apart
            ]
            if self._goals.knows_brand:
                branded = {each for each in clicked if not self._is_judged(campaign, each.text)}
                clicked = [each for each in clicked if each not in branded]
                self.branded |= branded
            self._count(Level.SEARCHES, None, campaign, by_group(map(_ROW, clicked)))
            everywhere += clicked
        return everywhere

    def _of_searches(self, everywhere: list[Search]) -> Iterator[Pool]:
        rates = {each: self.whole(Level.SEARCHES, each).rate for each in self._account.serving()}
        for search in everywhere:
            clicks, conversions = search.metrics.clicks, search.metrics.conversions
            if (
                clicks >= LEAST_CLICKS
                and max(conversions, clicks * rates[search.group.campaign]) >= LEAST_EXPECTED
            ):
                yield Pool.of_search(search)
        highest = max(rates.values(), default=0)
        least_clicks = max(LEAST_CLICKS, LEAST_EXPECTED / highest) if highest else LEAST_CLICKS
        for run, searches in recurring_words(everywhere, least_clicks):
            words = list(filter(says_something, run.split()))
            # Whoever bids on these words wants the searches that hold them.
            wanting = {each for each in rates if each.keyword_words.issuperset(words)}
            held = [each for each in searches if each.group.campaign not in wanting] if wanting else searches
            if held and sum(map(_CLICKS, held)) >= least_clicks:
                parts = by_group(map(_ROW, held))
                yield Pool(
                    Subject.WORDS, run, Level.SEARCHES, parts, Metrics.total(parts.values()), searches=held
                )

    def _of_structure(self, days: int | None) -> Iterator[Pool]:
        """Over all the days, or over the last `days` where older reports count too.

        A level's eve is the day before those, and None stands for all the days.
        """
        eves: dict[Level, date | None] = dict.fromkeys(Level)
        if days:
            eves = {each: eve for each in Level if (eve := self._account.statistics.eve_of_last(days, each))}
        eves = {level: eve for level, eve in eves.items() if (level, eve) not in self._wholes}
        pools = list(self._of_groups(eves))
        known = {pool.name for pool in pools if pool.subject is Subject.PAGE}
        yield from pools
        yield from self._of_rows(Level.PRODUCTS, Subject.PRODUCT, eves)
        pages = self._of_rows(Level.PAGES, Subject.PAGE, eves)
        yield from (each for each in pages if _page_at(each.name) not in known)

    def _of_groups(self, eves: dict[Level, date | None]) -> Iterator[Pool]:
        pages: defaultdict[tuple[str, Level], list[Pool]] = defaultdict(list)
        for campaign in self._account.serving():
            # By its keywords where they are reported, so that those paused since no longer count against it.
            level = Level.KEYWORDS if Level.KEYWORDS in campaign.totals else Level.GROUPS
            if level not in eves:
                continue
            parts: Parts = {}
            for group, results in self._groups_in(campaign, level, after := eves[level]):
                keywords = [each for each in results if isinstance(each, KeywordResults)]
                metrics = parts[group] = Metrics.total(results.values())
                for keyword in keywords:
                    if results[keyword].clicks >= LEAST_CLICKS:
                        yield replace(Pool.of_keyword(keyword, results[keyword]), after=after)
                if group.name:
                    pool = Pool(
                        Subject.GROUP, group.name, level, {group: metrics}, metrics, keywords, after=after
                    )
                    for url, part in _by_page(pool, results).items():
                        pages[url, level].append(part)
                    yield pool
            self._count(level, after, campaign, parts)
        for (url, level), sharing in pages.items():
            keywords = [keyword for pool in sharing for keyword in pool.keywords]
            # That of one group, or of one keyword, says nothing more than they do.
            if url and (sharing[1:] or (sharing[0].subject is Subject.PAGE and keywords[1:])):
                parts = {group: metrics for pool in sharing for group, metrics in pool.parts.items()}
                metrics = Metrics.total(parts.values())
                yield Pool(Subject.PAGE, url, level, parts, metrics, keywords, after=eves[level])

    def _groups_in(
        self, campaign: CampaignResults, level: Level, after: date | None
    ) -> Iterator[tuple[GroupResults, _Results]]:
        """Each with the results of its keywords and, at the level of groups, with its own instead."""
        since = self._account.statistics.since
        for group in campaign.groups.values():
            results: _Results = {
                each: since(level, each.key, after) if after else each.metrics or Metrics()
                for each in group.keywords.values()
                if each.is_serving
                and self._is_judged(campaign, each.key[2])
                and (each.metrics or level is Level.GROUPS)
            }
            if level is Level.GROUPS and group.metrics:
                results[group] = since(level, group.key, after)
            is_judged = group.is_serving and group not in self._goals.brand_groups(campaign)
            if is_judged and any(each.clicks for each in results.values()):
                yield group, results

    def _of_rows(self, level: Level, subject: Subject, eves: dict[Level, date | None]) -> Iterator[Pool]:
        if level not in eves:
            return
        rows, names, by_campaign, after = defaultdict(list), dict[str, str](), defaultdict(list), eves[level]
        for _, source in self._account.statistics.counting(level, after):
            for (name, group_name, text, _), line in source.lines.items():
                group = self._account.campaigns[name].groups[group_name]
                if line.metrics.clicks and group.is_serving and group.campaign.is_serving:
                    if subject is Subject.PAGE:
                        key, label = without_tracking(text), without_tracking(line.text)
                    else:
                        key, label = text, line.text if text == line.text.lower() else f"{line.text} ({text})"
                    rows[key].append((group, line.metrics))
                    by_campaign[group.campaign].append((group, line.metrics))
                    names.setdefault(key, label)
        for campaign, own in by_campaign.items():
            self._count(level, after, campaign, by_group(own))
        for key, parts in zip(rows, map(by_group, rows.values()), strict=True):
            yield Pool(subject, names[key], level, parts, Metrics.total(parts.values()), after=after)


def _independent(words: Iterable[Pool]) -> Iterator[Pool]:
    """Of words that stand the most clicked first, those that are not mostly typed with one earlier word.

    Else one junk word would teach, through each town typed with it, that sound words often bring nothing.
    All words that brought next to nothing count as one for this.
    """
    earlier: dict[str, str] = {}
    for pool in words:
        top, shared = pool.searches[:_TELLING_SEARCHES], Counter[str]()
        for search in top:
            shared.update({earlier[it]: search.metrics.clicks for it in search.text.split() if it in earlier})
        if 2 * max(shared.values(), default=0) <= sum(map(_CLICKS, top)):
            yield pool
        earlier[pool.name] = "" if looks_wasted(pool.metrics.conversions, pool.expected) else pool.name


def _rest(whole: Metrics, part: Metrics, weight: float) -> tuple[float, float]:
    """The conversions and the size of all but this part."""
    size = (whole.clicks - part.clicks) ** (1 - weight) * (whole.cost - part.cost) ** weight
    return whole.conversions - part.conversions, size


def _page_at(url: str) -> str:
    return normalize_url(without_tracking(url)) or ""


def _pages_of(group: GroupResults) -> dict[GroupResults | KeywordResults, str]:
    """Where each keyword's clicks lead or, without any, the group's. Empty unless that is one page."""
    of_ads = [ad.final_url for ad in enabled(getattr(group.entity, "ads", ()))]
    shared = set(map(_page_at, of_ads or [getattr(group.entity, "final_url", "")]))
    page = shared.pop() if len(shared) == 1 else ""
    own = {
        each: each.reported.final_url or each.entity.final_url
        for each in group.keywords.values()
        if each.is_serving
    }
    pages = {url: _page_at(url) if url else page for url in set(own.values())}
    return {each: pages[url] for each, url in own.items()} or {group: page}


def _by_page(pool: Pool, results: _Results) -> dict[str, Pool]:
    """A group's pool, split by where its clicks lead. Only its keywords' own results can split it."""
    group = pool.first_group
    pages = _pages_of(group)
    if len(urls := set(pages.values())) == 1:
        return {urls.pop(): pool}
    sharing = defaultdict(list)
    for keyword in pool.keywords if pool.level is Level.KEYWORDS else ():
        if results[keyword].clicks:
            sharing[pages[keyword]].append(keyword)
    totals = {url: Metrics.total(results[each] for each in own) for url, own in sharing.items()}
    return {
        url: Pool(Subject.PAGE, url, pool.level, {group: total}, total, sharing[url])
        for url, total in totals.items()
    }
