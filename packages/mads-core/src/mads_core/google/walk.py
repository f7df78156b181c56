"""The one walk over an account, and the views that it gives."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from operator import is_not
from typing import Any, NamedTuple, TypeVar

from mads_core.google.account import Account, Campaign, Group
from mads_core.google.entity import Entity, Hold, Status

Parents = tuple[()] | tuple[Campaign] | tuple[Campaign, Group]
Holder = TypeVar("Holder", bound=Account | Entity)
Part = TypeVar("Part", bound=Entity)
Wanted = TypeVar("Wanted")
Address = tuple[str, ...]

# An import never deletes. It can pause these parts, and the others must be removed by hand.
PAUSABLE = frozenset({"campaigns", "ad_groups", "asset_groups", "keywords", "ads"})
_NOUNS = {"negatives": "negative", "excluded_locations": "excluded location"}


class Node(NamedTuple):
    """An entity in its place. `part` is the field of its parent that holds it."""

    parents: Parents
    part: str
    entity: Entity

    @property
    def noun(self) -> str:
        return _NOUNS.get(self.part, self.entity.noun)

    @property
    def owners(self) -> tuple[Entity, ...]:
        """The campaign and the group that it is, or lies in."""
        is_owner = self.part in ("campaigns", "ad_groups", "asset_groups")
        return (*self.parents, self.entity) if is_owner else self.parents

    @property
    def place(self) -> str:
        """`Brand > Coffee`"""
        return " > ".join(owner.label for owner in self.owners)

    @property
    def place_in_words(self) -> str:
        return f'"{self.place}"' if self.owners else "the account"

    @property
    def in_words(self) -> str:
        """`the keyword "beans (exact)" in "Brand > Coffee"`"""
        if self.entity in self.owners:
            return f'the {self.noun} "{self.place}"'
        return f'the {self.noun} "{self.entity.label}" in {self.place_in_words}'

    @property
    def address(self) -> Address:
        """Its place in any version of the account."""
        return (*(parent.id for parent in self.parents), self.part, self.entity.key)


def walk(holder: Account | Entity, parents: Any = ()) -> Iterator[Node]:
    """Everything that an account, a campaign or a group holds, each parent before its children."""
    inside: Any = (*parents, holder) if isinstance(holder, Entity) else parents
    for part in holder.PARTS:
        for entity in getattr(holder, part):
            yield Node(inside, part, entity)
            if entity.PARTS:
                yield from walk(entity, inside)


class Index:
    """Finds an entity by its address, at the cost of its siblings and not of the whole account."""

    def __init__(self, account: Account) -> None:
        self._account = account
        self._siblings: dict[Address, dict[str, Entity]] = {}

    def get(self, address: Address) -> Entity | None:
        if (place := address[:-1]) not in self._siblings:
            self._siblings[place] = {each.key: each for each in getattr(self.holder(address), place[-1], ())}
        return self._siblings[place].get(address[-1])

    def holder(self, address: Address) -> Account | Entity | None:
        match address[:-2]:
            case (campaign,):
                return self.get(("campaigns", campaign))
            case (campaign, group):
                return self.get((campaign, "ad_groups", group))
        return self._account


def texts_of(entity: Entity) -> list[str]:
    """What searchers see of it."""
    texts: list[str] = []
    for name in entity.TEXTS:
        value = getattr(entity, name)
        texts += [value] if isinstance(value, str) else value
    return list(filter(None, texts))


def links(account: Account) -> Iterator[tuple[Node, str]]:
    """Each page that a click may lead to. An App campaign leads to its store by the app's id."""
    for node in walk(account):
        for name in node.entity.URLS:
            url = getattr(node.entity, name)
            if url and not (node.parents and node.parents[0].kind.traits.promotes_app):
                yield node, url


def of_type(wanted: type[Wanted], entities: Iterable[Entity]) -> list[Wanted]:
    return [entity for entity in entities if isinstance(entity, wanted)]


def enabled(entities: Iterable[Part]) -> list[Part]:
    return [entity for entity in entities if entity.status is Status.ENABLED]


def rebuilt(holder: Holder, change: Callable[[Any, str], Entity | None]) -> Holder:
    """With `change(entity, part)` in place of each entity, or without it. What stays is not copied."""
    changed: dict[str, Any] = {}
    for part in holder.PARTS:
        if old := getattr(holder, part):
            kept = [each for entity in old if (each := change(entity, part))]
            new = tuple([rebuilt(each, change) if each.PARTS else each for each in kept])
            if len(new) != len(old) or any(map(is_not, new, old)):
                changed[part] = new
    return replace(holder, **changed) if changed else holder


def present(holder: Holder) -> Holder:
    """Without what was removed. A stored account keeps that, to know what Google Ads still holds."""
    return rebuilt(holder, lambda entity, _: None if entity.status is Status.REMOVED else entity)


def serving(account: Account) -> Account:
    return rebuilt(account, lambda entity, _: entity if entity.may_spend else None)


def as_imported(account: Account) -> Account:
    """What Google Ads holds once every change file is imported and every step by hand is taken."""

    def imported(entity: Entity, part: str) -> Entity | None:
        if entity.status is not Status.REMOVED:
            return entity
        stays = part in PAUSABLE and Hold.DELETED not in entity.holds
        return replace(entity, status=Status.PAUSED) if stays else None

    return rebuilt(account, imported)
