"""The texts of the drafts, each in its place, and how one is replaced."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeVar

from mads_core.drafting.drafts import BrandKit, Drafts, GroupDraft
from mads_core.google import limits
from mads_core.google.account import Account, AssetGroup, SearchAd
from mads_core.google.assets import Asset, Sitelink, Snippet
from mads_core.google.changes import Update, apply
from mads_core.google.merge import merge
from mads_core.google.walk import walk
from mads_core.support.text import normalize

Written = BrandKit | GroupDraft | AssetGroup | Asset | SearchAd
_Written = TypeVar("_Written", bound=Written)


@dataclass(frozen=True, slots=True)
class TextPlace:
    """`key` is a group's or an asset's id, or a pattern's category. `field` holds the text.

    An adopted text is in no draft, and has its `address` in the account.
    """

    holder: Literal["kit", "pattern", "group", "asset", "account"]
    campaign: str
    key: str
    field: str
    address: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Outdated:
    """A text that the input does not bear out, wherever it stands.

    `items` are those whose facts it may use. It rested on the statement `was`, which is `now` another.
    An auditor sent it back in this `round`, from 1. If it `is_needed`, its ad has too few texts without it.
    """

    text: str
    why: str
    slot: limits.Slot
    items: tuple[str, ...] | None
    places: tuple[TextPlace, ...]
    breaks_a_rule: bool = True
    was: str = ""
    now: str = ""
    round: int = 0
    is_needed: bool = False


def texts_in(written: Written) -> Iterator[tuple[str, str]]:
    """Each text after the name of its field."""
    names = (
        (*SearchAd.TEXTS, "second_headlines", "second_descriptions")
        if isinstance(written, BrandKit | GroupDraft)
        else written.TEXTS
    )
    for name in names:
        value = getattr(written, name, "")
        yield from ((name, text) for text in ([value] if isinstance(value, str) else value) if text)


def rewrite(drafts: Drafts, place: TextPlace, old: str, new: str) -> None:
    """Put `new` where `old` stands. An empty one takes it out, with whatever cannot do without it."""
    if place.holder == "account":
        return
    if place.holder == "kit":
        drafts.brand_kit = drafts.brand_kit and with_text(drafts.brand_kit, place.field, old, new)
        return
    draft = drafts.campaigns[place.campaign]
    if place.holder == "asset":
        assets = (
            with_text(each, place.field, old, new) if each.id == place.key else each
            for each in draft.assets or ()
        )
        distinct = {(each.noun, normalize(each.label)): each for each in filter(_is_whole, assets)}
        draft.assets = tuple(distinct.values())
    elif place.holder == "group" and place.key in draft.asset_groups:
        draft.asset_groups[place.key] = with_text(draft.asset_groups[place.key], place.field, old, new)
    else:
        groups = draft.groups if place.holder == "group" else draft.patterns
        groups[place.key] = with_text(groups[place.key], place.field, old, new)


def reworded(account: Account, texts: Iterable[tuple[Outdated, str]]) -> Account:
    """With the new wording of its adopted texts."""
    wanted = defaultdict(list)
    for outdated, new in texts:
        for place in (each for each in outdated.places if each.address):
            wanted[place.address].append((place.field, outdated.text, new))
    changes = []
    for node in walk(account) if wanted else ():
        if (edits := wanted.get(node.address)) and isinstance(
            entity := node.entity, SearchAd | AssetGroup | Asset
        ):
            for edit in edits:
                entity = with_text(entity, *edit)
            changes.append(Update(*node, entity))
    return merge(account, account, apply(account, changes)) if changes else account


def with_text(written: _Written, field: str, old: str, new: str) -> _Written:
    value = getattr(written, field)
    changes: dict[str, Any] = {}
    if not isinstance(value, str):
        is_twin = normalize(new) in {normalize(text) for text in value if text != old}
        successor = "" if is_twin else new
        changes[field] = _replaced(value, old, successor)
        if isinstance(written, SearchAd):
            moved = (pin._replace(text=successor) if pin[:2] == (field, old) else pin for pin in written.pins)
            changes["pins"] = tuple(pin for pin in moved if pin.text)
        if isinstance(written, GroupDraft) and field == "headlines" and old in written.pinned:
            pinned = dict.fromkeys(_replaced(written.pinned, old, new))
            changes["pinned"] = tuple(text for text in pinned if text in changes[field])
        if isinstance(written, GroupDraft) and old in value:
            pins = (pin._replace(text=new) if pin.text == old else pin for pin in written.pins)
            changes["pins"] = tuple(pin for pin in pins if pin.text)
    elif isinstance(written, GroupDraft | SearchAd):
        # The second path moves up when the first goes.
        paths = (*_replaced((written.path1, written.path2), old, new), "", "")
        changes = {"path1": paths[0], "path2": paths[1]}
    elif value == old:
        changes[field] = new
        if not new and isinstance(written, Sitelink) and field != "text":
            changes = {"description1": "", "description2": ""}
    return replace(written, **changes)


def _replaced(texts: Iterable[str], old: str, new: str) -> tuple[str, ...]:
    return tuple(filter(None, (new if text == old else text for text in texts)))


def _is_whole(asset: Asset) -> bool:
    return (
        len(asset.values) in limits.SNIPPET_VALUES.count if isinstance(asset, Snippet) else bool(asset.label)
    )
