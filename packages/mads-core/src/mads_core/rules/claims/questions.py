"""What an auditor is asked: each distinct text, once for each set of items that it speaks of."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from mads_core.drafting.drafts import Drafts, PlannedCampaign, PlannedGroup
from mads_core.google.account import Account
from mads_core.google.walk import walk
from mads_core.rules.claims.facts import Facts, Scope
from mads_core.rules.claims.texts import (
    DraftedText,
    StandingText,
    campaign_texts,
    kit_texts,
    others_texts,
    standing_texts,
)
from mads_core.support.text import normalize

# A text in the ads of more items than this is read as a pattern is.
_MOST_READINGS = 10


class Question(NamedTuple):
    """With a `pattern`, which is any name for its items, the text must hold for every one of them."""

    text: str
    scope: Scope
    pattern: str = ""


class Questions:
    """Those of a run. It follows the `drafts` as they are written."""

    def __init__(self, drafts: Drafts, account: Account, facts: Facts) -> None:
        self._drafts, self._account, self._facts = drafts, account, facts

    def drafted(self) -> Iterator[tuple[Question, DraftedText]]:
        """The texts that a writer may change. A pattern stands for the groups that it fills."""
        yield from ((Question(each.text, each.scope), each) for each in kit_texts(self._drafts))
        for campaign in self._drafts.plan:
            yield from self.of_groups(campaign, campaign.groups)

    def of_groups(
        self, campaign: PlannedCampaign, groups: Sequence[PlannedGroup]
    ) -> Iterator[tuple[Question, DraftedText]]:
        """With those of the campaign's assets, and of these groups' patterns."""
        written = self._drafts.campaigns[campaign.id].groups
        own, by_pattern = [], defaultdict[str | None, list[str]](list)
        for group in groups:
            by_pattern[group.pattern] += group.entity_ids
            if group.is_on_sale and not (group.id in written and written[group.id].from_pattern):
                own.append(group)
        is_whole = len(groups) == len(campaign.groups)
        for each in campaign_texts(self._drafts, self._facts, campaign, own):
            place = each.place
            if place.holder == "pattern":
                if is_whole and (items := by_pattern.get(place.key)):
                    yield Question(each.text, tuple(items), f"{campaign.id}/{place.key}"), each
            elif (campaign.id, place.key, normalize(each.text)) not in self._not_ours:
                yield from () if _is_a_name(each, self._facts) else [(Question(each.text, each.scope), each)]

    @cached_property
    def others(self) -> list[tuple[Question, StandingText]]:
        """The running texts that a person wrote or that mads adopted."""
        return _asked(self._others, self._facts)

    @cached_property
    def _others(self) -> list[StandingText]:
        return list(others_texts(self._drafts, self._account, self._facts))

    @cached_property
    def _not_ours(self) -> set[tuple[str, ...]]:
        """A draft may repeat a text of someone else's, or still hold one that a person removed."""
        edited = ((node, key.text) for node in walk(self._account) for key in node.entity.edited_texts)
        standing = ((each.node, normalize(each.text)) for each in self._others)
        return {(*(owner.key for owner in node.owners), text) for node, text in (*edited, *standing)}


def questions_of(account: Account, facts: Facts) -> list[tuple[Question, StandingText]]:
    """For an account whose drafts are not known."""
    return _asked(standing_texts(account, facts), facts)


def _asked(texts: Iterable[StandingText], facts: Facts) -> list[tuple[Question, StandingText]]:
    running = [
        each
        for each in texts
        if not any(part.is_stopped_by_hand for part in (*each.node.parents, each.node.entity))
        and not _is_a_name(each, facts)
    ]
    scopes = defaultdict[str, dict[tuple[str, ...], None]](dict)
    for each in running:
        if each.scope:
            scopes[each.text][each.scope] = None
    shared = {
        text: Question(text, tuple(key for scope in some for key in scope), text)
        for text, some in scopes.items()
        if len(some) > _MOST_READINGS
    }
    return [
        ((each.scope and shared.get(each.text)) or Question(each.text, each.scope), each) for each in running
    ]


def _is_a_name(each: DraftedText | StandingText, facts: Facts) -> bool:
    """A bare name of the business or of the text's own item claims nothing. A path has hyphens."""
    names = (facts.business.name, *(name for item in facts.items(each.scope) for name in item.names))
    return _spaced(each.text) in map(_spaced, names)


def _spaced(text: str) -> str:
    return text.lower().replace("-", " ")
