"""Pins: where an ad's texts may show, and the lines that stand in every ad."""

from collections.abc import Container, Sequence
from dataclasses import replace
from difflib import get_close_matches
from itertools import filterfalse
from typing import Any

from mads_core.google import limits
from mads_core.google.account import Account, Pin, SearchAd
from mads_core.google.entity import Entity, Status, TextKey
from mads_core.google.text_merge import with_pins_in_order
from mads_core.google.walk import rebuilt
from mads_core.support.text import normalize

POSITIONS = {
    f"{among.removesuffix('s')} {position}": Pin(among, "", position)
    for among in ("headlines", "descriptions")
    for position in range(1, limits.PIN_POSITIONS[among] + 1)
}
# How alike a text at a line's position is when it is that line in another wording.
_ALIKE = 0.8


def position_of(pin: Pin) -> str:
    """`headline 1`"""
    return f"{pin.among.removesuffix('s')} {pin.position}"


def always_shows(pin: Pin) -> bool:
    """Google leaves out the last headline and the last description where there is little room."""
    return pin.position < limits.PIN_POSITIONS[pin.among]


def shown_first(ad: SearchAd, among: str) -> list[str]:
    """A text for each position that can be filled: the first that may stand there."""
    pins = [pin for pin in ad.pins if pin.among == among]
    at = {pin.position: pin.text for pin in reversed(pins)}
    free = filterfalse({pin.text for pin in pins}.__contains__, getattr(ad, among))
    return [text for n in range(limits.PIN_POSITIONS[among]) if (text := at.get(n + 1) or next(free, ""))]


def holds(ad: SearchAd, line: Pin) -> bool:
    """Texts that share a position take turns, so a line must have its own."""
    return [pin for pin in ad.pins if (pin.among, pin.position) == (line.among, line.position)] == [line]


def with_lines(ad: SearchAd, lines: Sequence[Pin]) -> SearchAd:
    for line in lines:
        if not holds(ad, line):
            ad = _pinned(_with_text(ad, line, lines), line, lines)
    return ad


def _with_text(ad: SearchAd, line: Pin, lines: Sequence[Pin]) -> SearchAd:
    """In a full ad the last text makes room: one that is neither pinned nor a person's, if there is one."""
    texts, key = list(getattr(ad, line.among)), normalize(line.text)
    kept = {each.text for each in lines}
    pinned = {pin.text: pin.position for pin in ad.pins if pin.among == line.among}
    there = [text for text, position in pinned.items() if position == line.position and text not in kept]
    twins = [text for text in texts if normalize(text) == key]
    if same := twins or get_close_matches(line.text, there, 1, _ALIKE):
        texts[texts.index(same[0])] = line.text
    else:
        if len(texts) >= limits.AD_TEXTS[line.among].count.most:

            def worth(text: str) -> tuple[bool, ...]:
                return text in kept, TextKey(line.among, normalize(text)) in ad.edited_texts, text in pinned

            texts.remove(min(reversed(texts), key=worth))
        texts.append(line.text)
    changed: dict[str, Any] = {line.among: tuple(texts)}
    return replace(ad, **changed, edited_texts=tuple(each for each in ad.edited_texts if each.text != key))


def _pinned(ad: SearchAd, line: Pin, lines: Sequence[Pin]) -> SearchAd:
    """What held the position moves to the next, if that is free and always shows, or else comes loose."""
    others = [pin for pin in ad.pins if (pin.among, pin.text) != (line.among, line.text)]
    following = line._replace(position=line.position + 1)
    has_room = always_shows(following) and position_of(following) not in map(position_of, (*others, *lines))
    pins = [
        pin._replace(position=following.position) if position_of(pin) == position_of(line) else pin
        for pin in others
        if has_room or position_of(pin) != position_of(line)
    ]
    return with_pins_in_order(replace(ad, pins=(*pins, line)))


def in_every_ad(
    account: Account, campaigns: Container[str], lines: Sequence[Pin], withdrawn: Sequence[Pin] = ()
) -> Account:
    """With the `lines`, and without the `withdrawn` ones, in the Search ads of the campaigns of these ids."""
    if not (lines or withdrawn):
        return account

    def lined(ad: Entity, _: str) -> Entity:
        if not isinstance(ad, SearchAd) or ad.status is Status.REMOVED:
            return ad
        for old in (each for each in withdrawn if each in ad.pins):
            texts = tuple(text for text in getattr(ad, old.among) if text != old.text)
            coming = [each for each in lines if each.among == old.among and each.text not in texts]
            is_spare = len(texts) + len(coming) >= limits.AD_TEXTS[old.among].count.least
            changed: dict[str, Any] = {old.among: texts} if is_spare else {}
            ad = replace(ad, **changed, pins=tuple(pin for pin in ad.pins if pin != old))
        return with_lines(ad, lines)

    return replace(
        account,
        campaigns=tuple(rebuilt(each, lined) if each.id in campaigns else each for each in account.campaigns),
    )
