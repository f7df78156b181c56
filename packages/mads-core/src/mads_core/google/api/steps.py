"""Changes as the operations that make them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from mads_core.google.account import Account, Campaign
from mads_core.google.api.brakes import KINDS, brakes_in
from mads_core.google.api.gallery import Gallery
from mads_core.google.api.mapping import STATUS
from mads_core.google.api.reader import Snapshot
from mads_core.google.api.resources import Context, Key, Resource, inheriting, resources_of
from mads_core.google.changes import Change, Create, Remove, Update, one_by_one
from mads_core.google.walk import Address, Index, Node, walk

Names = dict[Key, str]

# Removal is for ever, and takes the history with it.
_NEVER_REMOVED = frozenset({"campaign", "campaign_budget", "ad_group", "asset_group"})
_ABSENT = object()


class Operation(NamedTuple):
    """The resource of an update has only the values that change."""

    verb: Literal["remove", "update", "create"]
    resource: Resource


class Step(NamedTuple):
    """A change to one entity, without what that holds. One that Google would not notice has no operations."""

    change: Change
    operations: tuple[Operation, ...]
    enables: bool = False


def enabling(campaign: Campaign) -> Step:
    change = Update((), "campaigns", campaign, campaign.held(frozenset()))
    resource = Resource("campaign", Key(change.node.address), {"status": STATUS.write(change.after.status)})
    return Step(change, (Operation("update", resource),), enables=True)


def names_of(live: Account, snapshot: Snapshot) -> Names:
    names = {}
    for node in walk(live):
        address, resource = node.address, node.entity.resource
        if resource:
            names[Key(address)] = resource
        if resource in snapshot.parts:
            names |= {Key(address, role): name for role, name in snapshot.parts[resource].items()}
    return names


@dataclass(frozen=True)
class Translator:
    """From `live` to `wanted`, whose logos are `last_logo` and `logo`."""

    live: Account
    wanted: Account
    snapshot: Snapshot
    gallery: Gallery
    names: Names
    last_logo: str
    logo: str

    def steps(self, changes: Iterable[Change]) -> dict[str, list[Step]]:
        """By the campaign's id, with each group's steps together. The account's own have no id."""
        by_campaign: defaultdict[str, dict[Address, Change]] = defaultdict(dict)
        for change in (*self._image_holders(), *one_by_one(changes)):
            node = change.node
            by_campaign[node.owners[0].key if node.owners else ""][node.address] = change
        steps = {}
        for campaign, own in by_campaign.items():
            contexts = self._contexts(campaign)
            freeing = freeing_a_name(each for each in own.values() if each.part.endswith("_groups"))
            groups = dict.fromkeys(("", *freeing, *map(group_of, own.values())))
            places = {group: index for index, group in enumerate(groups)}
            # A group serves once it has an ad, so that comes last.
            ordered = sorted(own.values(), key=lambda each: (places[group_of(each)], each.part == "ads"))
            steps[campaign] = [self._step(each, *contexts) for each in ordered]
        return steps

    def brakes_apart(self, campaign: str, steps: Iterable[Step]) -> tuple[list[list[Step]], list[Step]]:
        """A campaign's steps of each kind that only lowers spending, and the rest. One may be split."""
        (before, after), live = self._contexts(campaign), Index(self.live)
        by_kind: dict[str, list[Step]] = {kind: [] for kind in KINDS}
        rest = []
        for step in steps:
            brakes, left = brakes_in(step.change, live, self.wanted)
            first = {
                kind: step if left is None else self._step(brake, before, before)
                for kind, brake in brakes.items()
            }
            for kind, brake in first.items():
                by_kind[kind].append(brake)
            if left:
                rest.append(self._step(left, before, after, first.values()) if brakes else step)
        return [*by_kind.values()], rest

    def _image_holders(self) -> Iterator[Update]:
        """The logo and the business name are part of these, and no change names them."""
        for was in self.live.campaigns:
            if was.asset_groups and (now := self.wanted.campaign(was.id)):
                yield Update((), "campaigns", was, now)
                groups = {each.id: each for each in now.asset_groups}
                for group in (each for each in was.asset_groups if each.id in groups):
                    yield Update((now,), "asset_groups", group, groups[group.id])

    def _contexts(self, campaign_id: str) -> tuple[Context | None, Context | None]:
        live = self.live.campaign(campaign_id)

        def context(campaign: Campaign | None, logo: str) -> Context | None:
            if campaign is None:
                return None
            return Context(campaign, live, self.snapshot, self.gallery, logo, self.last_logo)

        return context(live, self.last_logo), context(self.wanted.campaign(campaign_id), self.logo)

    def _step(
        self, change: Change, before: Context | None, after: Context | None, earlier: Iterable[Step] = ()
    ) -> Step:
        """The `earlier` steps of the same entity may have made or removed some of its resources."""
        node = change.node
        old = [] if isinstance(change, Create) else resources_of(node, before)
        if isinstance(change, Update):
            node = Node(node.parents, node.part, change.after)
        new = [] if isinstance(change, Remove) else resources_of(node, after)
        if (
            settings := change.part == "assets"
            and old
            and self.snapshot.asset_settings.get(change.entity.resource)
        ):
            old, new = ([inheriting(each, settings) for each in links] for links in (old, new))
        verbs = {resource.key: verb for step in earlier for verb, resource in step.operations}
        keys = (each.key for each in (*old, *new))
        held = {key for key in keys if (verbs[key] != "remove" if key in verbs else key in self.names)}
        return Step(change, tuple(self._operations(old, new, held)))

    @staticmethod
    def _operations(old: list[Resource], new: list[Resource], held: set[Key]) -> Iterator[Operation]:
        """Only what differs between the two is touched, and only if Google does not have it so already."""
        were, are = {each.key: each for each in old}, {each.key: each for each in new}
        replaced = {key for key, was in were.items() if key in are and was.fixed != are[key].fixed}
        # Backwards, so that a tree loses its leaves first.
        for key, was in reversed(were.items()):
            if (key in replaced or key not in are) and key in held and was.type not in _NEVER_REMOVED:
                yield Operation("remove", was)
        for key, now in are.items():
            if key in replaced or (key not in were and key not in held):
                yield Operation("create", now)
            elif key in were and key in held:
                yield from _updates(were[key], now)


def freeing_a_name(changes: Iterable[Change]) -> list[str]:
    """The id of each of these siblings whose old name another takes. It must be renamed first."""
    changes = list(changes)
    takers = {getattr(each, "after", each.entity).label: each for each in changes}
    return [each.entity.key for each in changes if takers.get(each.entity.label, each) is not each]


def group_of(change: Change) -> str:
    return "".join(owner.key for owner in change.node.owners[1:])


def _updates(was: Resource, now: Resource) -> Iterator[Operation]:
    """An ad's texts and pages belong to another resource than its status does."""
    changed = {path: value for path, value in now.values.items() if was.values.get(path, _ABSENT) != value}
    if own := {path: value for path, value in changed.items() if not path.startswith("ad.")}:
        yield Operation("update", replace(now, values=own))
    if ad := {path.removeprefix("ad."): value for path, value in changed.items() if path not in own}:
        yield Operation("update", replace(now, type="ad", values=ad))
