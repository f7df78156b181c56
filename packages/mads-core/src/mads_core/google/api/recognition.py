"""Which live campaign each of mads's is. Without a record it takes proof: to be alike is not enough."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from mads_core.errors import InputError
from mads_core.google.account import Account, Campaign
from mads_core.google.api.reader import Snapshot
from mads_core.google.entity import Status
from mads_core.google.unconfirmed import Unconfirmed
from mads_core.google.walk import enabled, texts_of, walk
from mads_core.support.text import normalize, quoted

# What a person says of campaigns that are merely like the run's.
Alike = Literal["adopt", "leave"]


@dataclass(frozen=True, kw_only=True)
class Recognition:
    """`history` is that of `ours`. `sent` is what a request without an answer would have made.

    Google Ads is known to have lost the campaigns that are `gone`, so one that is like them is a person's.
    """

    customer: str
    snapshot: Snapshot
    ours: Account
    history: Sequence[Unconfirmed]
    sent: Account
    gone: Collection[str]
    alike: Alike | None

    def pairs(self, known: Account) -> dict[str, Campaign]:
        """By the id of a known campaign, the live one that it is. One in doubt is an `InputError`."""
        free = {each.resource: each for each in self.snapshot.account.campaigns if self._may_be_ours(each)}
        recorded = [
            each for each in known.campaigns if each.resource.startswith(f"customers/{self.customer}/")
        ]
        pairs = {each.id: free.pop(each.resource) for each in recorded if each.resource in free}
        settled = {each.id for each in recorded} | {key for key in self.gone if not self.sent.campaign(key)}
        left = {each.id: each for each in known.campaigns if each.id not in settled}
        contents = {name: _contents(each) for name, each in free.items()} if left else {}
        candidates = []
        for key, own in left.items() if free else ():
            texts, versions = _contents(own), [*self._versions(key)]
            ours = texts | {normalize(each.name) for each in own.groups}
            candidates += [
                (
                    _is_proven(found, versions, contents[name], ours),
                    _likeness(found, own, contents[name], texts),
                    key,
                    name,
                )
                for name, found in free.items()
                if found.kind is own.kind
            ]
        doubts = []
        for is_proven, likeness, key, name in sorted(candidates, reverse=True):
            if key not in left or name not in free:
                continue
            is_alike = likeness > 0.5 and left[key].status is not Status.REMOVED
            if is_proven or (is_alike and self.alike != "leave"):
                own, pairs[key] = left.pop(key), free.pop(name)
                doubts += [] if is_proven or self.alike else [_doubt(pairs[key], own)]
        if doubts:
            raise InputError(
                *doubts,
                "If this run is to take that over, push with --alike adopt. If it is to have its own beside "
                "it, under another name, push with --alike leave",
            )
        return pairs

    def _may_be_ours(self, found: Campaign) -> bool:
        is_experiment = self.snapshot.settings[found.resource].get("experimentType", "BASE") != "BASE"
        return not (found.status is Status.REMOVED or found.resource in self.snapshot.unread or is_experiment)

    def _versions(self, key: str) -> Iterator[tuple[str, set[str]]]:
        """Each name and set of places with which a campaign may have gone to Google Ads."""
        if sent := self.sent.campaign(key):
            yield normalize(sent.name), _places(sent)
        if own := self.ours.campaign(key):
            yield normalize(own.name), (places := _places(own))
            for run in reversed(self.history):
                if (before := run.before.campaign(key)) and (after := run.after.campaign(key)):
                    yield normalize(before.name), (places := places - _places(after) | _places(before))


def _places(campaign: Campaign) -> set[str]:
    return {each.key for each in enabled(campaign.locations)}


def _contents(campaign: Campaign) -> set[str]:
    """Its ads' texts. Where those never arrived, or are Google's own, the names of its groups must do."""
    texts = {text for node in walk(campaign) if node.part != "assets" for text in texts_of(node.entity)}
    return texts or {normalize(each.name) for each in campaign.groups}


def _is_proven(
    found: Campaign, versions: Sequence[tuple[str, set[str]]], theirs: set[str], ours: set[str]
) -> bool:
    """It has a name and the places that mads once gave it, and most of its ads are mads's."""
    is_named = any(name == normalize(found.name) for name, _ in versions)
    is_placed = any(places == _places(found) for _, places in versions) or not (
        found.locations or found.groups
    )
    return is_named and is_placed and 2 * len(theirs & ours) >= len(theirs)


def _likeness(found: Campaign, own: Campaign, theirs: set[str], ours: set[str]) -> float:
    """The share of the larger one's ads that both have, and one more for the same name."""
    share = len(theirs & ours) / max(len(theirs), len(ours), 1)
    return share + (normalize(found.name) == normalize(own.name))


def _doubt(found: Campaign, own: Campaign) -> str:
    if normalize(found.name) != normalize(own.name):
        return f"the account has {quoted(found.name)}, with the ads of this run's {quoted(own.name)}"
    other = "places" if _places(found) != _places(own) else "ads"
    return f"the account already has {quoted(found.name)}, with other {other} than this run's"
