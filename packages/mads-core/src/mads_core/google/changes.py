"""The one kind of change. The change file, "what changed" and a person's edits are all views of it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

from mads_core.errors import InputError
from mads_core.google.account import Account
from mads_core.google.entity import PROVENANCE, Editable, Entity, new_id
from mads_core.google.walk import Holder, Node, Parents

_TITLES = {
    "max_cpc": "Max CPC",
    "final_url": "Landing page",
    "url": "Page",
    "listings": "Listing groups",
    "merchant": "Merchant Center",
    "url_suffix": "URL suffix",
    "path1": "First path",
    "path2": "Second path",
    "description1": "First line",
    "description2": "Second line",
    "eu_political_ads": "EU political ads",
}


@dataclass(frozen=True, slots=True)
class _Change:
    """`parents` are the campaign and the group that hold the entity, and `part` is the field that does."""

    parents: Parents = field(repr=False)
    part: str
    entity: Entity

    @property
    def node(self) -> Node:
        return Node(self.parents, self.part, self.entity)


@dataclass(frozen=True, slots=True)
class Create(_Change):
    """The entity comes with all that it holds. Without a `position` among its siblings, it comes last."""

    position: int | None = None


@dataclass(frozen=True, slots=True)
class Update(_Change):
    """Sets the entity's own fields in which `after` differs. What it holds has changes of its own."""

    after: Entity
    position: int | None = None

    @property
    def fields(self) -> list[str]:
        names = own_fields(self.entity)
        return [name for name in names if getattr(self.entity, name) != getattr(self.after, name)]

    @property
    def visible_fields(self) -> list[str]:
        """Those that Google Ads has too."""
        return [name for name in self.fields if name not in PROVENANCE]


@dataclass(frozen=True, slots=True)
class Remove(_Change):
    pass


Change = Create | Update | Remove


def field_title(name: str) -> str:
    """A field's name for a person."""
    return _TITLES.get(name) or name.replace("_", " ").capitalize()


def own_fields(entity: Entity) -> list[str]:
    return [each.name for each in fields(entity) if each.compare and each.name not in entity.PARTS]


def diff(before: Account, after: Account) -> list[Change]:
    """Parents come before their children, and what goes before what comes."""
    return list(_differences(before, after, ()))


def _differences(before: Account | Entity, after: Account | Entity, parents: Any) -> Iterator[Change]:
    for part in before.PARTS:
        if (were := getattr(before, part)) == (are := getattr(after, part)):
            continue
        old, new = {each.key: each for each in were}, {each.key: each for each in are}
        yield from (Remove(parents, part, entity) for key, entity in old.items() if key not in new)
        is_reordered = [key for key in old if key in new] != [key for key in new if key in old]
        for position, (key, entity) in enumerate(new.items()):
            if (was := old.get(key)) is None:
                yield Create(parents, part, entity, position)
            elif is_reordered or (was is not entity and was != entity):
                update = Update(parents, part, was, entity, position if is_reordered else None)
                if is_reordered or update.fields:
                    yield update
                yield from _differences(was, entity, (*parents, entity))


def one_by_one(changes: Iterable[Change]) -> Iterator[Change]:
    """With each new campaign or group empty, and a change of its own for all that it holds."""
    for change in changes:
        if not (isinstance(change, Create) and change.entity.PARTS):
            yield change
            continue
        empty: dict[str, Any] = dict.fromkeys(change.entity.PARTS, ())
        yield replace(change, entity=replace(change.entity, **empty))
        inside: Any = (*change.parents, change.entity)
        yield from one_by_one(
            Create(inside, part, each) for part in empty for each in getattr(change.entity, part)
        )


def is_visible(change: Change) -> bool:
    """Whether Google Ads would show it."""
    return not isinstance(change, Update) or bool(change.visible_fields)


def differing(before: Holder, after: Holder) -> tuple[Holder, Holder]:
    """Both, without what is the same in both. That is how changes are stored: `diff` gives them back."""
    parts: tuple[dict[str, Any], dict[str, Any]] = {}, {}
    for part in before.PARTS:
        old, new = ({each.key: each for each in getattr(holder, part)} for holder in (before, after))
        for key in old.keys() & new.keys():
            if old[key] == new[key]:
                del old[key], new[key]
            else:
                old[key], new[key] = differing(old[key], new[key])
        parts[0][part], parts[1][part] = tuple(old.values()), tuple(new.values())
    return replace(before, **parts[0]), replace(after, **parts[1])


def apply(account: Account, changes: Iterable[Change]) -> Account:
    """An `InputError` names a change that does not fit this account."""
    pending: defaultdict[tuple[str, ...], list[Change]] = defaultdict(list)
    for change in changes:
        pending[tuple(parent.id for parent in change.parents)].append(change)
    touched = {path[:depth] for path in pending for depth in (1, 2)}

    def changed(holder: Holder, path: tuple[str, ...]) -> Holder:
        own = pending.pop(path, [])
        if strays := [change for change in own if change.part not in holder.PARTS]:
            raise _misfit(strays[0], f"its parent has no {strays[0].part}")
        parts: dict[str, Any] = {}
        for part in holder.PARTS:
            siblings = _siblings(getattr(holder, part), [change for change in own if change.part == part])
            parts[part] = tuple(
                changed(each, (*path, each.key)) if each.PARTS and (*path, each.key) in touched else each
                for each in siblings
            )
        return replace(holder, **parts)

    result = changed(account, ())
    for orphans in pending.values():
        raise _misfit(orphans[0], "the account has no such campaign or group")
    return result


def _siblings(siblings: Sequence[Entity], changes: Sequence[Change]) -> Sequence[Entity]:
    if not changes:
        return siblings
    by_key = {each.key: each for each in siblings}
    positions = {}
    for change in changes:
        entity = change.entity
        if isinstance(change, Create) and isinstance(entity, Editable) and not entity.id:
            entity = replace(entity, id=new_id(entity.label, by_key))
        key = entity.key
        if isinstance(change, Create) == (key in by_key):
            raise _misfit(change, "it is there already" if key in by_key else "it is not there")
        if isinstance(change, Remove):
            del by_key[key]
            continue
        if isinstance(change, Create):
            by_key[key] = entity
        else:
            by_key[key] = _updated(by_key[key], change)
        if change.position is not None:
            positions[key] = change.position
    ordered = [entity for key, entity in by_key.items() if key not in positions]
    for key in sorted(positions.keys() & by_key.keys(), key=positions.__getitem__):
        ordered.insert(positions[key], by_key[key])
    return ordered


def _updated(entity: Entity, change: Update) -> Entity:
    for name in change.visible_fields:
        if getattr(entity, name) not in (getattr(change.entity, name), getattr(change.after, name)):
            raise _misfit(change, f"its {field_title(name).lower()} has changed since it was read")
    return replace(entity, **{name: getattr(change.after, name) for name in change.fields})


def _misfit(change: Change, why: str) -> InputError:
    verb, node = type(change).__name__.lower(), change.node
    return InputError(f'cannot {verb} the {node.noun} "{node.entity.label}" at "{node.place}": {why}')
