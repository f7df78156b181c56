"""Telling what in a live account is mads's, and what mads last left it as: the two sides of the merge."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeVar

from mads_core.google.account import Account, AdGroup, AssetGroup, Campaign
from mads_core.google.api.alignment import aligned
from mads_core.google.api.gallery import Gallery
from mads_core.google.api.recognition import Recognition
from mads_core.google.changes import Change, Create, Remove, apply, is_visible, one_by_one
from mads_core.google.editor.words import has_row
from mads_core.google.entity import Editable, Entity, Origin, Status
from mads_core.google.identity import identify, identify_all
from mads_core.google.landing import landed, with_landed, with_missing
from mads_core.google.unconfirmed import last_imported
from mads_core.google.walk import Address, Index
from mads_core.support.text import normalize

_Group = TypeVar("_Group", AdGroup, AssetGroup)


class Sides(NamedTuple):
    """`others` are the campaigns that `live` leaves out. `recognized` are ours, though no push made them."""

    base: Account
    live: Account
    others: tuple[Campaign, ...]
    recognized: tuple[Campaign, ...]


@dataclass(frozen=True, kw_only=True)
class Comparison:
    """Since it was `pushed`, Google Ads may have had a `pending` request, and the files runs `exported`.

    `removed` has, by the address of what that request creates, the resources that have come and gone there.
    """

    recognition: Recognition
    gallery: Gallery
    pushed: Account
    pending: Sequence[Change]
    removed: Mapping[Address, set[str]]
    exported: Mapping[str, Sequence[Change]]

    def sides(self, *, whole: bool) -> Sides:
        """Unless the `whole` account is wanted, others' campaigns and assets stay out."""
        snapshot, ours, known = self.recognition.snapshot, self.recognition.ours, self._known(_unconfirmed)
        found, others = self._identified(known, whole)
        live = aligned(found, known, snapshot, self.gallery)
        shown = landed(self.pushed, self.pending, live)
        signs = [*shown, *self._taken_back(live)]
        if _proves_a_landing(signs, self.pending) or self._has_landed_and_been_edited():
            pushed = with_landed(self.pushed, self.pending, None)
            return replace(self, pushed=pushed, pending=()).sides(whole=whole)
        base = apply(self.pushed, shown)
        recognized = tuple(
            each for each in live.campaigns if ours.campaign(each.id) and not base.campaign(each.id)
        )
        exported = (each for changes in self.exported.values() for each in changes)
        if recognized or any(map(is_visible, landed(base, exported, live))):
            imported, missing = last_imported(ours, self.recognition.history, live)
            for run_id in (each for each in self.exported if each not in missing):
                base = with_landed(base, self.exported[run_id], live)
            base = self._with_imported(base, imported, live) if recognized else base
        if known is not self.pushed:
            live = aligned(found, with_missing(base, known), snapshot, self.gallery)
        return Sides(base, live, others, recognized)

    def _has_landed_and_been_edited(self) -> bool:
        """Whether most of the request shows, once what is new in its places is taken for what it made there.

        Nothing tells a rewritten ad from a person's own. To make it again is the side that spends more.
        """
        meant = [each for each in one_by_one(self.pending) if is_visible(each)]
        if not _makes_something(meant):
            return False
        known = self._known(lambda each: replace(each, by_hand=()))
        found, _ = self._identified(known, whole=False)
        live = aligned(found, known, self.recognition.snapshot, self.gallery)
        shown = [*filter(is_visible, landed(self.pushed, meant, live)), *self._taken_back(live)]
        return 2 * len(shown) > len(meant) and _makes_something(shown)

    def _taken_back(self, live: Account) -> Iterator[Change]:
        """What the request made and a person has removed, with all that it held."""
        found, counted = Index(live), set[str]()
        for change in self.pending:
            address = change.node.address
            if (names := self.removed.get(address, set()) - counted) and not found.get(address):
                counted.add(min(names))
                yield from one_by_one([change])

    def _known(self, sent: Callable[[Entity], Entity]) -> Account:
        """All that Google Ads may hold of mads's, as it would be if every change had landed.

        `sent` marks what the pending request made.
        """
        known = self.pushed
        for changes, marked in (
            (self.pending, sent),
            *((each, _unconfirmed) for each in self.exported.values()),
        ):
            hoped = [
                replace(each, entity=marked(each.entity)) if isinstance(each, Create) else each
                for each in one_by_one(changes)
                if not isinstance(each, Remove)
            ]
            known = with_landed(known, hoped, None) if hoped else known
        return with_missing(known, self.recognition.ours, _unconfirmed)

    def _identified(self, known: Account, whole: bool) -> tuple[Account, tuple[Campaign, ...]]:
        listed = self.recognition.snapshot.account
        own = tuple(replace(each, id=key) for key, each in self.recognition.pairs(known).items())
        found = identify(replace(listed, campaigns=own), known)
        names = {each.resource for each in own}
        others = identify_all(each for each in listed.campaigns if each.resource not in names)
        if whole:
            return replace(found, campaigns=(*found.campaigns, *others)), ()
        assets = {each.id for each in known.assets}
        return Account(found.campaigns, tuple(each for each in found.assets if each.id in assets)), others

    def _with_imported(self, base: Account, imported: Account, live: Account) -> Account:
        """With the campaigns that no push made. What Google never had is left out, so that it is sent."""
        listed = self.recognition.snapshot.account.campaigns
        campaigns = []
        for campaign in (each for each in imported.campaigns if not base.campaign(each.id)):
            if now := live.campaign(campaign.id):
                groups = next(each.groups for each in listed if each.resource == now.resource)
                campaigns.append(_as_it_arrived(campaign, now, _removed_names(groups)))
            elif _was_removed(campaign, _removed_names(listed)):
                campaigns.append(campaign)
        return Account((*base.campaigns, *campaigns), base.assets or imported.assets)


def _proves_a_landing(shown: Iterable[Change], pending: Iterable[Change]) -> bool:
    """A request lands whole, so what is missing of it then is a person's doing.

    A pause, an amount or a keyword proves nothing, since a person may well have set the same by hand.
    """
    made, meant = (
        [each for each in some if isinstance(each, Create)] for some in (shown, one_by_one(pending))
    )
    return 2 * len(made) > len(meant) and _makes_something(made)


def _makes_something(changes: Iterable[Change]) -> bool:
    """A campaign, a group, an ad or an asset."""
    return any(isinstance(each, Create) and isinstance(each.entity, Editable) for each in changes)


def _unconfirmed(entity: Entity) -> Entity:
    """Marked so that only the very same thing is taken for it, and never a person's that is merely alike."""
    return entity if isinstance(entity, Campaign) else replace(entity, status=Status.REMOVED)


def _removed_names(listed: Iterable[Entity]) -> set[str]:
    return {normalize(each.label) for each in listed if each.status is Status.REMOVED}


def _was_removed(entity: Entity, removed: set[str]) -> bool:
    return entity.origin is Origin.LIVE or normalize(entity.label) in removed


def _as_it_arrived(campaign: Campaign, now: Campaign, removed: set[str]) -> Campaign:
    """Editor posts no image ad until someone attaches its pictures, and leaves such a group empty.

    It posts no asset that has no row either.
    """
    held, linked = ({each.id for each in some} for some in (now.groups, now.assets))
    empty = {each.id: each for each in now.asset_groups if not each.headlines}
    undivided = {each.id: each.listings for each in now.groups if not each.listings[1:]}

    def arrived(group: _Group) -> _Group:
        """No file divides a group's products."""
        return replace(group, listings=undivided.get(group.id, group.listings)) if group.listings else group

    return replace(
        campaign,
        assets=tuple(each for each in campaign.assets if has_row(each) or each.id in linked),
        ad_groups=tuple(
            arrived(each) for each in campaign.ad_groups if each.id in held or _was_removed(each, removed)
        ),
        asset_groups=tuple(
            empty.get(each.id) or arrived(each)
            for each in campaign.asset_groups
            if each.id in held or _was_removed(each, removed)
        ),
    )
