"""The API does not give back all that it was given. What would be sent the same is the same."""

from dataclasses import dataclass, field, replace
from typing import Any

from mads_core.google.account import Account, AssetGroup, Campaign, Picture
from mads_core.google.api.gallery import Gallery
from mads_core.google.api.reader import Snapshot
from mads_core.google.api.resources import Context, Key, Resource, picture_slots, resources_of
from mads_core.google.changes import own_fields
from mads_core.google.walk import Holder, Node

# Google reports these truly, though for some entities mads sends nothing of them.
_AS_READ = frozenset({"status", "negative_lists", "other_ads", "is_dynamic", "other_kind", "pictures"})


def aligned(live: Account, known: Account, snapshot: Snapshot, gallery: Gallery) -> Account:
    """`live`, with the known value of each field in which it differs to no effect, such as a list's order."""
    return _Alignment(snapshot, gallery).parts(live, known, ())


@dataclass(frozen=True)
class _Alignment:
    snapshot: Snapshot
    gallery: Gallery
    # The known version of the campaign at hand.
    known: Campaign | None = None
    # By the identity of a campaign, which its context keeps alive.
    _contexts: dict[int, Context] = field(default_factory=dict)

    def parts(self, live: Holder, known: Holder, parents: Any) -> Holder:
        parts: dict[str, Any] = {}
        for part in live.PARTS:
            twins = getattr(known, part)
            # `identify` has given each group its known pictures, which says nothing of what Google has.
            if getattr(live, part) != twins or (twins and part in ("campaigns", "asset_groups")):
                by_key = {each.key: each for each in twins}
                parts[part] = tuple(
                    self._entity(Node(parents, part, each), by_key.get(each.key))
                    for each in getattr(live, part)
                )
        return replace(live, **parts) if parts else live

    def _entity(self, node: Node, known: Any) -> Any:
        live = node.entity
        if known is None or (live == known and not isinstance(live, Campaign | AssetGroup)):
            return live
        if isinstance(live, AssetGroup):
            node = node._replace(entity=(live := replace(live, pictures=self._pictures(node, known))))
        values = {
            name: value
            for name in own_fields(live)
            if (value := getattr(known, name)) != getattr(live, name)
            and self._is_no_change(node, name, value)
        }
        live = replace(live, **values) if values else live
        if not isinstance(live, Campaign):
            return self.parts(live, known, (*node.parents, live))
        if self._context(live).targets_by_group and not live.asset_groups:
            live = replace(live, locations=known.locations, excluded_locations=known.excluded_locations)
        return replace(self, known=known).parts(live, known, (live,))

    def _context(self, campaign: Campaign) -> Context:
        return self._contexts.setdefault(
            id(campaign), Context(campaign, campaign, self.snapshot, self.gallery)
        )

    def _is_no_change(self, node: Node, name: str, value: Any) -> bool:
        if name in _AS_READ:
            return False
        if name == "business_name" and self.known and self._context(node.parents[0]).is_branded:  # type: ignore[misc]
            return [getattr(node.entity, name)] == self._context(self.known).brand_names[:1]
        return self._sent(node) == self._sent(node._replace(entity=replace(node.entity, **{name: value})))

    def _sent(self, node: Node) -> dict[Key, Resource]:
        campaign = next((each for each in node.owners if isinstance(each, Campaign)), None)
        return {each.key: each for each in resources_of(node, self._context(campaign) if campaign else None)}

    def _pictures(self, node: Node, known: AssetGroup) -> tuple[Picture, ...]:
        """The known ones that are linked, or that cannot be. Any other is a person's, and is left alone."""
        slots, held = picture_slots(node.parents[0]), self.snapshot.parts[node.entity.resource]  # type: ignore[misc]

        def is_held(picture: Picture) -> bool:
            linked = (role[1] for role in held if role[0] == slots[picture.ratio])
            return (
                not picture.file or picture.ratio not in slots or self.gallery.is_among(picture.file, linked)
            )

        return tuple(filter(is_held, known.pictures))
