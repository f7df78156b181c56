"""Checking an edit at the cost of its own size.

The rules read the same excerpt of the account before it and after it. What the cut itself causes is found
both times, so the difference is the edit's. Saving checks the whole.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from heapq import nsmallest
from typing import Any

from mads_core.drafting.adoption import following
from mads_core.drafting.drafts import Drafts
from mads_core.google.account import Account, Keyword
from mads_core.google.changes import Change
from mads_core.google.keywords import folded_words
from mads_core.input.model import Input
from mads_core.issues import Issue
from mads_core.rules import Rulebook

# The ids of a campaign, or of a campaign and a group.
Place = tuple[str, ...]
# So a small campaign is read whole.
_FIRST_GROUPS = 30
_MOST_RELATED = 50


def cut(campaigns: Sequence[Any], places: Iterable[Place], first: int = 0) -> tuple[Any, ...]:
    """Those of an account or a plan that are among the places, with only such groups and their `first`."""
    wanted: defaultdict[str, set[str]] = defaultdict(set)
    for place in filter(None, places):
        wanted[place[0]].update(place[1:])
    kept = []
    for campaign in (each for each in campaigns if each.id in wanted):
        ids = wanted[campaign.id] | {each.id for each in campaign.groups[:first]}
        parts = [each for each in ("ad_groups", "asset_groups") if hasattr(campaign, each)] or ["groups"]
        groups = {part: tuple(each for each in getattr(campaign, part) if each.id in ids) for part in parts}
        kept.append(replace(campaign, **groups))
    return tuple(kept)


def places_of(changes: Iterable[Change]) -> set[Place]:
    return {tuple(owner.key for owner in change.node.owners) for change in changes}


class Checker:
    def __init__(self, rules: Rulebook, advertiser: Input, account: Account, drafts: Drafts) -> None:
        self._rules, self._drafts = rules, drafts
        # To tie a new group to its item would read the whole catalog at each key.
        self._without_catalog = replace(advertiser, catalog=())
        self._buyers: defaultdict[str, set[Place]] = defaultdict(set)
        for campaign in account.campaigns:
            for group in campaign.ad_groups:
                place = campaign.id, group.id
                for word in folded_words(" ".join(each.text for each in group.keywords)):
                    self._buyers[word].add(place)

    def around(self, account: Account, changes: Sequence[Change], also: Iterable[Place]) -> set[Place]:
        """The changes' own places, and groups whose keywords a changed keyword or negative may meet."""
        places = {*places_of(changes), *also}
        for change in changes:
            if isinstance(change.entity, Keyword) and (words := folded_words(change.entity.text)):
                holders = set.intersection(*(self._buyers.get(word, set()) for word in words))
                if change.part == "negatives":
                    holders = {each for each in holders if each[0] == change.node.owners[0].key}
                places.update(nsmallest(_MOST_RELATED, holders))
        kept = cut(account.campaigns, places, _FIRST_GROUPS)
        return places | {(each.id, group.id) for each in kept for group in each.groups}

    def account(self, excerpt: Account, places: set[Place]) -> list[Issue]:
        drafts = replace(self._drafts, plan=cut(self._drafts.plan, places))
        found = self._rules.account(following(drafts, excerpt, self._without_catalog), excerpt)
        # A warning that sums up the whole account would count only the excerpt.
        return [each for each in found if each.address or each.text or each.severity == "error"]

    def plan(self, plan: Sequence[Any], places: Iterable[Place]) -> list[Issue]:
        excerpt = cut(plan, {*places, *((each.id,) for each in plan)}, _FIRST_GROUPS)
        return self._rules.planning(self._drafts.with_plan(excerpt))


def updated(issues: Iterable[Issue], before: Sequence[Issue], after: Sequence[Issue]) -> tuple[Issue, ...]:
    """The whole account's issues, after an edit that made this difference to an excerpt's."""
    known, now = set(before), set(after)
    gone = {_subject(each) for each in before if each not in now}
    kept = (each for each in issues if _subject(each) not in gone)
    return (*(each for each in after if each not in known), *kept)


def _subject(issue: Issue) -> tuple[object, ...]:
    """Without the indexes of its path, which depend on the cut."""
    return issue.code, issue.address, issue.key, issue.text or issue.path.rpartition(".")[2].partition("[")[0]
