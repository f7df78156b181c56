"""The three-way merge, by which drafts, people, Google and results all change one account. People win.

Nothing leaves the account in a merge. What is dropped gets the status Removed, because Google Ads still
holds it, and because what a person removed must not come back.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from mads_core.google.account import Account, AdGroup, Campaign, Keyword
from mads_core.google.assets import Asset
from mads_core.google.changes import Update, diff, own_fields
from mads_core.google.entity import EVERY_FIELD, REMOVALS, Entity, Hold, Origin, Status, TextKey
from mads_core.google.kinds import Kind
from mads_core.google.listings import merged_trees
from mads_core.google.tagging import merged_labels
from mads_core.google.text_merge import LISTS, merged_lists, removed_texts, without_texts
from mads_core.google.walk import Holder, Part, rebuilt, walk

_DRAFTS_HOLDS = frozenset(
    {Hold.NOT_STARTED, Hold.UNVERIFIED_PLACE, Hold.NOT_ON_SALE, Hold.BLOCKED, Hold.DROPPED}
)
_NOT_PLAIN_VALUES = frozenset({"status", "holds", "by_hand", "edited_texts", "labels", "listings", *LISTS})


def merge(base: Account, ours: Account, theirs: Account, by: Origin = Origin.AGENT) -> Account:
    """`ours`, with what `by` changed between `base` and `theirs`.

    A person's change, made here or in Google Ads, stands and is recorded. Any other yields to such a record.
    """
    if base == theirs:
        return ours
    unwanted = frozenset(removed_texts(ours))
    merged = _Merge(by, unwanted).parts(base, ours, theirs)
    # A removed text that has been reworded is known only now, and must stay out of the new ads too.
    if unwanted and by is Origin.AGENT and (reworded := frozenset(removed_texts(merged))) - unwanted:
        return _Merge(by, unwanted, reworded).parts(base, ours, theirs)
    return merged


def overruled(base: Account, theirs: Account, merged: Account) -> Iterator[tuple[Update, str]]:
    """Each update, with its field, that a merge did not make because a person had set that field."""
    touched = {node.address: node.entity for node in walk(merged) if node.entity.by_hand}
    for change in diff(base, theirs) if touched else ():
        if isinstance(change, Update) and (kept := touched.get(change.node.address)):
            for name in change.fields:
                if name in kept.by_hand and getattr(kept, name) != getattr(change.after, name):
                    yield change, name


@dataclass(frozen=True)
class _Merge:
    by: Origin
    # A text that a person took out of one ad goes into no other.
    unwanted: frozenset[TextKey]
    reworded: frozenset[TextKey] = frozenset()
    kind: Kind = Kind.SEARCH

    @property
    def is_by_hand(self) -> bool:
        return self.by in (Origin.PERSON, Origin.LIVE)

    def parts(self, base: Holder, ours: Holder, theirs: Holder) -> Holder:
        merged: dict[str, Any] = {
            part: self._siblings(getattr(base, part), getattr(ours, part), getattr(theirs, part))
            for part in ours.PARTS
            if getattr(base, part) != getattr(theirs, part)
        }
        return replace(ours, **merged) if merged else ours

    def _siblings(
        self, base: Sequence[Part], ours: Sequence[Part], theirs: Sequence[Part]
    ) -> tuple[Part, ...]:
        old, new = {each.key: each for each in base}, {each.key: each for each in theirs}
        merged = []
        for mine in ours:
            was, other = old.get(mine.key), new.pop(mine.key, None)
            if other is None:
                merged.append(self._dropped(mine) if was else mine)
            else:
                merged.append(self._entity(was, mine, other) if was else self._without_base(mine, other))
        return (*merged, *(self._created(each) for key, each in new.items() if key not in old))

    def _entity(self, base: Part, ours: Part, theirs: Part) -> Part:
        if base == theirs:
            return ours
        values = {
            name: new
            for name in own_fields(ours)
            if name not in _NOT_PLAIN_VALUES
            and (new := getattr(theirs, name)) not in (getattr(base, name), getattr(ours, name))
            and (name != "origin" if self.is_by_hand else not ours.was_set_by_hand(name))
        }
        if self.is_by_hand:
            values["by_hand"] = tuple(sorted({*ours.by_hand, *values}))
        if isinstance(ours, Campaign):
            values["labels"] = merged_labels(base.labels, ours.labels, theirs.labels)  # type: ignore[attr-defined]
        was, mine, other = (getattr(each, "listings", ()) for each in (base, ours, theirs))
        if other != was:
            values["listings"] = merged_trees(was, *((other, mine) if self.is_by_hand else (mine, other)))
        holds = self._holds(base, ours, theirs)
        # No draft gives what mads dropped, so whoever brings it back owns it.
        if self.by is not Origin.AGENT and Hold.DROPPED in ours.reasons - holds:
            values["origin"] = self.by
        merged = replace(ours, **values).held(holds)
        merged = merged_lists(base, merged, theirs, self.kind, self.unwanted, is_by_hand=self.is_by_hand)
        inner = replace(self, kind=ours.kind) if isinstance(ours, Campaign) else self
        merged = inner.parts(base, merged, theirs)
        if self.by is Origin.PERSON and "max_cpc" in values and isinstance(merged, AdGroup):
            return replace(merged, keywords=tuple(map(_following_its_group, merged.keywords)))
        return merged

    def _holds(self, base: Entity, ours: Entity, theirs: Entity) -> frozenset[Hold]:
        now = ours.reasons
        if self.by is Origin.AGENT:
            old, new = base.reasons & _DRAFTS_HOLDS, theirs.reasons & _DRAFTS_HOLDS
            if isinstance(ours, Asset) and any(map(ours.was_set_by_hand, ours.URLS)):
                new -= {Hold.NOT_ON_SALE}
            return (now - (old - new)) | (new - old)
        if theirs.status is base.status:
            return now
        # A hold that is newer than the base is one that they have not seen.
        liftable = base.reasons if self.is_by_hand else frozenset({Hold.RESULTS, Hold.DROPPED})
        if theirs.status is Status.ENABLED:
            return now - liftable
        return (now - (liftable & REMOVALS)) | {Hold.BY_HAND if self.is_by_hand else Hold.RESULTS}

    def _dropped(self, ours: Part) -> Part:
        if self.is_by_hand:
            gone = {Hold.DELETED} if self.by is Origin.LIVE else set()
            return ours.held(ours.reasons | {Hold.REMOVED_BY_HAND} | gone)
        # An instruction can drop a group that a person has edited, but a rewrite cannot drop their keyword.
        is_spoken_for = ours.is_edited or ours.origin is Origin.OPTIMIZE
        if EVERY_FIELD in ours.by_hand or (is_spoken_for and not ours.PARTS):
            return ours
        return ours.with_hold(Hold.DROPPED)

    def _without_base(self, ours: Part, theirs: Part) -> Part:
        """Both sides have what the base lacks: it returns, or they thought of the same thing."""
        if self.by is Origin.AGENT and isinstance(ours, Keyword) and isinstance(theirs, Keyword):
            # A draft that gives a keyword no bid leaves it the one that it has.
            theirs = replace(theirs, max_cpc=theirs.max_cpc or ours.max_cpc)
        if ours.status is not Status.REMOVED:
            is_anothers = not self.is_by_hand and ours.origin is not theirs.origin
            return ours if is_anothers else self._entity(ours, ours, theirs)
        # Google Ads still has what could only be removed by hand.
        is_overdue = self.by is Origin.LIVE and Hold.DELETED not in ours.holds
        return ours if is_overdue else self._entity(ours, ours, theirs)

    def _created(self, entity: Part) -> Part:
        # A campaign or group from Google Ads is adopted as it stands, and may be revised like any other.
        is_claimed = self.by is Origin.PERSON or (self.by is Origin.LIVE and not entity.PARTS)

        def taken_in(each: Part, _: str = "") -> Part:
            if self.by is Origin.AGENT:
                return without_texts(each, self.unwanted | self.reworded)
            by_hand = (EVERY_FIELD,) if is_claimed else ()
            return replace(each, origin=self.by, by_hand=by_hand, edited_texts=(), holds=())

        return rebuilt(taken_in(entity), taken_in)


def _following_its_group(keyword: Keyword) -> Keyword:
    """A bid that optimize gave it would hide the one that a person gives the group."""
    is_theirs = keyword.origin is Origin.LIVE or keyword.was_set_by_hand("max_cpc")
    return keyword if is_theirs else replace(keyword, max_cpc=None)
