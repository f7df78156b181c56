"""From a mission's brief back to the advertiser's input, as far as the brief shows it."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from mads_core.google.account import App, Location, Place, Radius
from mads_core.google.assets import Call
from mads_core.input.model import Budget, Business, CatalogItem, Focus, Input, KeywordStat, Page
from mads_core.offline.profile import Profile
from mads_core.support.money import Cents, to_cents

Brief = Mapping[str, Any]
Arguments = dict[str, Any]

_LISTS = ("brand_terms", "negatives", "competitors", "avoid", "restricted", "offers", "highlights")
_RADIUS = re.compile(r"([\d.]+) (mi|km) around (\S+),(\S+) \(")


def profile_from(brief: Brief, items: Iterable[Brief], *, is_for_app: bool = False) -> Profile:
    return Profile(_input(brief, items), tuple(brief.get("catalog_categories", ())), is_for_app)


def _input(brief: Brief, items: Iterable[Brief]) -> Input:
    business, budget, focus = brief["business"], brief["budget"], brief.get("focus")
    lists: dict[str, Any] = {key: tuple(business.get(key, ())) for key in _LISTS}
    return Input(
        business=Business(
            name=business["name"],
            url=business["url"],
            language=business["language"],
            locations=tuple(map(_location, business["locations"])),
            goal=business["goal"],
            description=business.get("description", ""),
            phone=Call("", "") if business.get("has_call_asset") else None,
            conversion_tracking=business["conversion_tracking"],
            pages=tuple(Page(**page) for page in business.get("pages", ())),
            **lists,
        ),
        budget=Budget(to_cents(budget.get("daily", 0)), budget["currency"], _cents(budget.get("max_cpc"))),
        catalog=tuple(map(_item, items)),
        apps=tuple(App(**each) for each in business.get("apps") or [business.get("app")] if each),
        focus=Focus(focus["name"], tuple(focus["urls"]), tuple(map(tuple, focus["terms"])))
        if focus
        else None,
    )


def _location(label: str) -> Location:
    if found := _RADIUS.match(label):
        return Radius(float(found[1]), "mi" if found[2] == "mi" else "km", float(found[3]), float(found[4]))
    return Place(label)


def _item(row: Brief) -> CatalogItem:
    return CatalogItem(
        id=row["id"],
        name=row["name"],
        short_name=row.get("short_name", ""),
        url=row.get("url", ""),
        category=row.get("category", ""),
        aliases=tuple(row.get("aliases", ())),
        third_party=bool(row.get("third_party")),
        notes=row.get("notes", ""),
        image=row["url"] if row.get("has_photo") else "",  # a brief says only that there is one
        price=row.get("price", ""),
    )


def keyword_stats(part: Brief) -> list[KeywordStat]:
    return [
        KeywordStat(
            row["keyword"],
            row.get("monthly_searches"),
            _cents(row.get("low_bid")),
            _cents(row.get("high_bid")),
        )
        for row in part.get("keyword_data", ())
    ]


def _cents(amount: float | None) -> Cents | None:
    return None if amount is None else to_cents(amount)
