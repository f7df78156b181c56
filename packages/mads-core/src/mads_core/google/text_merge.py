"""The merge of an entity's lists, which goes text by text."""

from collections.abc import Iterable, Iterator, Set
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

from mads_core.google import limits
from mads_core.google.account import Account, Pin, SearchAd
from mads_core.google.entity import EVERY_FIELD, Entity, TextKey
from mads_core.google.kinds import IMAGE_KINDS, Kind
from mads_core.google.walk import Part, walk
from mads_core.support.text import normalize

LISTS = ("headlines", "long_headlines", "descriptions", "search_themes", "pins")
# How alike two texts are when one is the other with a new price or name.
_ALIKE = 0.6


def _keyed(entity: Entity, name: str) -> dict[TextKey, Any]:
    values: Iterable[str | Pin] = getattr(entity, name, ())
    return {TextKey(name, normalize(each if isinstance(each, str) else each.text)): each for each in values}


def differing_texts(one: Entity, other: Entity) -> Iterator[TextKey]:
    for name in LISTS:
        ours, theirs = _keyed(one, name), _keyed(other, name)
        yield from (key for key in ours | theirs if ours.get(key) != theirs.get(key))


def overtaken_texts(base: Entity, ours: Entity, theirs: Entity) -> Iterator[str]:
    """The texts that they changed or pinned, and that others have taken the place of in `ours`."""
    pins = [_keyed(each, "pins") for each in (base, ours, theirs)]
    was, now = _pins_as_reworded(*pins)
    followed = {key.text for key in was if key not in pins[0]}
    for name in (each for each in LISTS if each != "pins"):
        old, mine, new = (_keyed(each, name) for each in (base, ours, theirs))
        if mine.keys() <= {*old, *ours.edited_texts}:
            continue
        for key in (each for each in old if each not in mine and each not in ours.edited_texts):
            pin = TextKey("pins", key.text)
            is_followed = pin in was and get_close_matches(key.text, followed, 1, _ALIKE)
            if old[key] != new.get(key) or (was.get(pin) != now.get(pin) and not is_followed):
                yield old[key]


def removed_texts(account: Account) -> Iterator[TextKey]:
    for _, _, entity in walk(account):
        for key in entity.edited_texts:
            if key.among in entity.TEXTS and key not in _keyed(entity, key.among):
                yield key


def without_texts(entity: Part, unwanted: Set[TextKey]) -> Part:
    lists: dict[str, Any] = {
        name: tuple(text for key, text in _keyed(entity, name).items() if key not in unwanted)
        for name in (entity.TEXTS if unwanted else ())
        if name in LISTS
    }
    return with_pins_in_order(replace(entity, **lists)) if lists else entity


def merged_lists(
    base: Part, ours: Part, theirs: Part, kind: Kind, unwanted: Set[TextKey], *, is_by_hand: bool
) -> Part:
    for name in LISTS:
        if getattr(theirs, name, ()) in (getattr(base, name, ()), getattr(ours, name, ())):
            continue
        old, now, new = (_keyed(each, name) for each in (base, ours, theirs))
        if is_by_hand and name == "pins":
            old, new = _pins_as_reworded(old, now, new)
        changed = {key for key in old | new if old.get(key) != new.get(key) != now.get(key)}
        if is_by_hand:
            ours = _with_edits(ours, changed)
        elif EVERY_FIELD in ours.by_hand:
            continue
        else:
            ours = _following_rewordings(ours, old, now, new)
            changed -= {*ours.edited_texts, *(unwanted - now.keys())}
            # Pins work together, so none is added to an ad whose pins a person has changed.
            if name == "pins" and any(key.among == "pins" for key in ours.edited_texts):
                changed -= new.keys()
        values = {key: (new if key in changed else now).get(key) for key in now | new}
        # Their order, with each text that only we have where we had it.
        order = list(new)
        for index, key in enumerate(now):
            if key not in new:
                order.insert(index, key)
        order = [key for key in order if values[key] is not None]
        # Where there are too many, the last generated ones make room.
        excess = len(order) - max(_most(ours, name, kind), len(now), len(new))
        spare = [key for key in order if key not in ours.edited_texts][-excess:] if excess > 0 else []
        merged: dict[str, Any] = {name: tuple(values[key] for key in order if key not in spare)}
        ours = replace(ours, **merged)
    return with_pins_in_order(ours)


def _pins_as_reworded(
    old: dict[TextKey, Pin], now: dict[TextKey, Pin], new: dict[TextKey, Pin]
) -> tuple[dict[TextKey, Pin], dict[TextKey, Pin]]:
    """What a person did to a pin holds for the text that has since taken that one's place."""
    fresh = {key.text: key for key in now if key not in old and key not in new}
    old, new = dict(old), dict(new)
    for key in [each for each in old if each not in now and old[each] != new.get(each)]:
        for text in get_close_matches(key.text, fresh, 1, _ALIKE):
            old[fresh[text]] = pin = now[fresh[text]]
            if key in new:
                new[fresh[text]] = pin._replace(position=new[key].position)
    return old, new


def _with_edits(entity: Part, keys: Iterable[TextKey]) -> Part:
    return replace(entity, edited_texts=tuple(sorted({*entity.edited_texts, *keys})))


def _following_rewordings(
    ours: Part, old: dict[TextKey, Any], now: dict[TextKey, Any], new: dict[TextKey, Any]
) -> Part:
    """When its price changes, a text that a person removed stays out, and one that they pinned stays so."""
    fresh = {key.text: key for key in new if key not in old and key not in now}
    pins = {TextKey(pin.among, normalize(pin.text)): pin for pin in getattr(ours, "pins", ())}
    for key in (each for each in old if each not in new and (each in ours.edited_texts or each in pins)):
        for text in get_close_matches(key.text, fresh, 1, _ALIKE):
            if key not in now:
                ours = _with_edits(ours, [fresh[text]])
            elif key in pins and isinstance(ours, SearchAd):
                ours = replace(ours, pins=(*ours.pins, pins[key]._replace(text=new[fresh[text]])))
    return ours


def _most(entity: Entity, name: str, kind: Kind) -> int:
    rule = limits.AD_TEXTS.get(name) if isinstance(entity, SearchAd) else getattr(IMAGE_KINDS[kind], name)
    return rule.count.most if rule else limits.AD_HEADLINES.count.most + limits.AD_DESCRIPTIONS.count.most


def with_pins_in_order(entity: Part) -> Part:
    """A pin goes with its text."""
    if not (isinstance(entity, SearchAd) and entity.pins):
        return entity
    positions = {(pin.among, normalize(pin.text)): pin.position for pin in entity.pins}
    pins = tuple(
        Pin(among, text, position)
        for among in ("headlines", "descriptions")
        for text in getattr(entity, among)
        if (position := positions.get((among, normalize(text))))
    )
    return replace(entity, pins=pins)
