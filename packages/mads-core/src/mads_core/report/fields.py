"""The fields that a person reads and sets, as each type declares them."""

from collections.abc import Mapping
from dataclasses import MISSING, dataclass, fields
from functools import cache
from typing import Any, Literal, get_args

from mads_core.drafting.drafts import PlannedCampaign, PlannedGroup
from mads_core.google import limits
from mads_core.google.account import AssetGroup, Keyword, Match, SearchAd
from mads_core.google.assets import Asset, Derived
from mads_core.google.changes import field_title
from mads_core.google.entity import Entity
from mads_core.google.kinds import IMAGE_KINDS, Kind
from mads_core.google.limits import Slot, Texts
from mads_core.rules.claims.texts import SEARCH_SLOTS

Subject = Entity | PlannedCampaign | PlannedGroup

ASSET_TYPES: dict[str, Any] = {each.noun: each for each in get_args(Asset) if not issubclass(each, Derived)}
MONEY = ("daily_budget", "max_cpc")
# Besides what a type declares as its texts and pages.
_ALSO_SET = ("name", "theme", "final_url", "business_name", "search_themes", *MONEY)
_TYPED = (str, tuple[str, ...], Match)


@dataclass(frozen=True, slots=True)
class Field:
    """A list has the `most` entries that Google takes. Without a `length`, no count is worth showing."""

    name: str
    title: str
    holds: Literal["text", "money", "page"] = "text"
    length: int = 0
    is_list: bool = False
    most: int = 0


def fields_of(subject: Any, kind: Kind = Kind.PERFORMANCE_MAX) -> dict[str, Field]:
    """Of an entity or its type. The `kind` of campaign decides which texts an asset group takes."""
    return _fields_of_type(subject if isinstance(subject, type) else type(subject), kind)


@cache
def _fields_of_type(subject: Any, kind: Kind) -> dict[str, Field]:
    declared = (*getattr(subject, "TEXTS", ()), *getattr(subject, "URLS", ()), *_ALSO_SET)
    # What an asset or a keyword cannot be made without: a snippet's header, a call's number.
    is_small = subject is Keyword or subject in ASSET_TYPES.values()
    found = (
        _field(subject, each.name, each.type == tuple[str, ...], kind)
        for each in fields(subject)
        if each.name in declared or (is_small and each.default is MISSING and each.type in _TYPED)
    )
    return {each.name: each for each in found if each}


def _field(subject: Any, name: str, is_list: bool, kind: Kind) -> Field | None:
    title = field_title(name).removesuffix("s") if is_list else field_title(name)
    if name in MONEY:
        return Field(name, title, "money")
    if name in getattr(subject, "URLS", ("final_url",)):
        return Field(name, title, "page")
    declared = SEARCH_SLOTS if subject is SearchAd else getattr(subject, "TEXTS", ())
    slot: Slot | None = declared.get(name) if isinstance(declared, Mapping) else None
    rule: Texts | None = limits.AD_TEXTS.get(name)
    if subject is AssetGroup and is_list and not (rule := getattr(IMAGE_KINDS.get(kind), name, None)):
        return None
    if rule:
        return Field(name, title, length=rule.length, is_list=True, most=rule.count.most)
    if slot:
        return Field(
            name, title, length=slot.length, is_list=is_list, most=slot.count.most if slot.count else 0
        )
    return Field(name, title, length=limits.BUSINESS_NAME if name == "business_name" else 0, is_list=is_list)


def values_of(subject: Subject, name: str) -> tuple[Any, ...]:
    value = getattr(subject, name)
    return value if isinstance(value, tuple) else (value,) if value else ()
