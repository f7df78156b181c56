"""Telling which known entity each found one is. Neither Google's files nor a model give mads's ids."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from typing import Any
from zlib import crc32

from mads_core.google.account import Account, AdGroup, AssetGroup, Campaign, SearchAd
from mads_core.google.entity import EVERY_FIELD, GENERATED, PROVENANCE, Editable, Entity, Status, new_id
from mads_core.google.walk import Holder, Part, texts_of
from mads_core.support.text import normalize

# No file holds these.
_REMEMBERED = ("id", "pictures", *PROVENANCE)
_CANDIDATES = 3
_LONGEST_STEM = 40


def identify(found: Account, known: Account) -> Account:
    """`found`, in the order and with the ids and provenance of `known`. What is new gets an id."""
    return _inside(found, known)


def identify_all(found: Iterable[Part], known: Sequence[Part] = ()) -> tuple[Part, ...]:
    """Likewise for siblings. What Google lists as removed is left out, and so is a keyword's twin."""
    new = _distinct(each for each in found if each.status is not Status.REMOVED)
    pairs = _pairs(new, known)
    identified = [_as_known(new[pairs[place]], known[place]) for place in sorted(pairs)]
    taken = {each.key for each in known}
    for index in sorted(set(range(len(new))) - set(pairs.values())):
        entity = new[index]
        if isinstance(entity, Editable):
            entity = replace(entity, id=new_id(_stem(entity), taken))
            taken.add(entity.key)
        identified.append(_inside(entity, None))
    return tuple(identified)


def _stem(entity: Editable) -> str:
    """With Google's number or a digest of its texts, no other run can have given the id to something else."""
    name = entity.noun if _is_content(entity) else entity.label
    mark = "".join(re.findall(r"\d+", entity.resource)[-1:])
    if not mark and _is_content(entity) and entity.origin not in GENERATED:
        mark = f"{crc32(ascii(_same(entity)).encode()):x}"
    return f"{name[:_LONGEST_STEM]} {mark}" if mark else name


def _inside(found: Holder, known: Holder | None) -> Holder:
    parts: dict[str, Any] = {
        part: identify_all(siblings, getattr(known, part, ()))
        for part in found.PARTS
        if (siblings := getattr(found, part))
    }
    return replace(found, **parts) if parts else found


def _as_known(found: Part, known: Part) -> Part:
    # Google spells a keyword or a place in its own way.
    names = _REMEMBERED if isinstance(known, Editable) else (*_REMEMBERED, "text", "name")
    kept = {name: getattr(known, name) for name in names if hasattr(known, name)}
    if getattr(found, "pictures", ()):
        del kept["pictures"]
    # No file that mads writes holds its language, and Google ignores one that an export does.
    if isinstance(known, Campaign) and not known.kind.traits.takes_languages:
        kept["languages"] = known.languages
    # Only the API shows how products are divided.
    if isinstance(known, AdGroup | AssetGroup) and not found.resource:
        kept["listings"] = known.listings
    # Each theme is a row, and rows may be sorted.
    if isinstance(known, AssetGroup) and {*getattr(found, "search_themes", ())} == {*known.search_themes}:
        kept["search_themes"] = known.search_themes
    return _inside(replace(found, **kept), known)


def _distinct(entities: Iterable[Part]) -> list[Part]:
    distinct: dict[Hashable, Part] = {}
    for index, entity in enumerate(entities):
        key = index if isinstance(entity, Editable) else entity.key
        if key not in distinct or distinct[key].status is not Status.ENABLED:
            distinct[key] = entity
    return list(distinct.values())


def _pairs(found: Sequence[Entity], known: Sequence[Entity]) -> dict[int, int]:
    """By the place of a known entity, that of the found one which it is. The surest signs come first."""
    pairs: dict[int, int] = {}
    left, free = dict(enumerate(found)), dict(enumerate(known))

    def pair(place: int, index: int) -> None:
        pairs[place] = index
        del left[index], free[place]

    def pair_by(sign: Callable[[Entity], Hashable]) -> None:
        if not any(map(sign, left.values())):
            return
        waiting: defaultdict[Hashable, deque[int]] = defaultdict(deque)
        for place, entity in sorted(free.items(), key=lambda each: each[1].status is Status.REMOVED):
            waiting[_sort(entity), sign(entity)].append(place)
        for index, entity in list(left.items()):
            if sign(entity) and (places := waiting[_sort(entity), sign(entity)]):
                pair(places.popleft(), index)

    pair_by(lambda entity: entity.key)
    pair_by(lambda entity: entity.resource)
    pair_by(lambda entity: isinstance(entity, Editable) and _same(entity))
    # Only the very same thing is a removed one that has returned, or one whose resource is gone.
    has_resources = any(entity.resource for entity in left.values())
    free = {
        place: entity
        for place, entity in free.items()
        if entity.status is not Status.REMOVED and not (has_resources and entity.resource)
    }
    if left and free:
        for place, index in _most_alike(left, free):
            if place in free and index in left:
                pair(place, index)
        pair_by(lambda entity: _is_content(entity) and normalize(entity.label))
        # What a person wrote is never given up for a stranger.
        free = {place: entity for place, entity in free.items() if EVERY_FIELD not in entity.by_hand}
        pair_by(lambda entity: _is_content(entity) and tuple(getattr(entity, name) for name in entity.URLS))
        pair_by(_is_content)
    return pairs


def _is_content(entity: Entity) -> bool:
    """An ad or an asset, which has no name. One that takes another's place is an edit of it."""
    return isinstance(entity, Editable) and not isinstance(entity, Campaign | AdGroup | AssetGroup)


def _sort(entity: Entity) -> Hashable:
    """Google cannot change a campaign's kind, or an asset's."""
    return entity.kind if isinstance(entity, Campaign) else entity.noun


def _same(entity: Entity) -> Hashable:
    return normalize(entity.label), *(texts_of(entity) if _is_content(entity) else ())


def _most_alike(left: dict[int, Entity], free: dict[int, Entity]) -> list[tuple[int, int]]:
    """Each known and found entity that share most of their contents, the most alike first."""
    contents = {place: _contents(entity) for place, entity in free.items()}
    holders = defaultdict(list)
    for place, content in contents.items():
        for each in content:
            holders[each].append(place)
    scores = []
    for index, entity in left.items():
        own = _contents(entity)
        shared = Counter(place for each in own for place in holders.get(each, ()))
        for place, count in shared.most_common(_CANDIDATES):
            share = count / min(len(own), len(contents[place]))
            if share > 0.5 and _sort(entity) == _sort(free[place]):
                scores.append((-share, -count, place, index))
    return [(place, index) for _, _, place, index in sorted(scores)]


def _contents(entity: Entity) -> set[str]:
    match entity:
        case Campaign():
            return {each for group in entity.groups for each in _contents(group)}
        case AdGroup():
            # A group of products has nothing else that a file shows.
            bid = set() if entity.ads or not entity.max_cpc else {str(entity.max_cpc)}
            return {keyword.key for keyword in entity.keywords} or bid
        case AssetGroup() | SearchAd():
            return set(texts_of(entity))
    return set()
