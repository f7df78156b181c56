"""What a single row of an Editor file says: a keyword, an ad, a location, an asset or some settings."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from mads_core.google import limits
from mads_core.google.account import (
    DAYS,
    App,
    AssetGroup,
    Campaign,
    Hours,
    Keyword,
    Location,
    Match,
    Pin,
    Place,
    Radius,
    Reach,
    SearchAd,
)
from mads_core.google.assets import Asset
from mads_core.google.bidding import (
    DOUBTFUL_RETURN,
    Bidding,
    MaximizeConversionValue,
    OtherBidding,
    parse_return,
)
from mads_core.google.cells import without_match_marks
from mads_core.google.editor import words
from mads_core.google.editor.line import Line
from mads_core.google.entity import Origin
from mads_core.google.kinds import Kind
from mads_core.google.listings import Merchant
from mads_core.google.tagging import label_set
from mads_core.support.numbers import parse_number
from mads_core.support.text import normalize

_CRITERION = re.compile(r"(?:campaign ?)?(negative)? ?(phrase|exact|broad)?(?: match)?")
_NUMBER = r"(-?\d{1,4}(?:\.\d+)?)"
_RADIUS = re.compile(rf"\({_NUMBER}(mi|km):{_NUMBER}:{_NUMBER}\)")
_HOURS = re.compile(
    rf"\(({'|'.join(DAYS)})[^\[]*\[(\d\d?):(\d\d)-(\d\d?):(\d\d)\]\)", re.IGNORECASE | re.ASCII
)
_ID = re.compile(r"(\d{1,18})(?:[.,]0+)?")
_POSITION = re.compile(r"([0-9])(?:[.,]0+)?")


def _common(line: Line) -> dict[str, Any]:
    return {"status": line.status(), "origin": Origin.LIVE, "row": line.number}


def is_negative(line: Line) -> bool:
    return "negative" in line.text("Criterion Type").lower()


def read_keyword(line: Line) -> Keyword:
    criterion = _CRITERION.fullmatch(normalize(line.text("Criterion Type")))
    if not criterion:
        raise line.refusal("Criterion Type", "write Phrase, Exact or Broad, after Negative for a negative")
    text, marked = without_match_marks(line.text("Keyword"))
    match = Match(criterion[2]) if criterion[2] else marked or Match.BROAD
    return Keyword(text, match, line.money("Max CPC"), line.text("Final URL"), **_common(line))


def read_search_ad(line: Line) -> SearchAd:
    return SearchAd(
        headlines=line.texts("Headline"),
        descriptions=line.texts("Description"),
        final_url=line.text("Final URL"),
        path1=line.text("Path 1"),
        path2=line.text("Path 2"),
        pins=tuple(_pins(line)),
        **_common(line),
    )


def _pins(line: Line) -> Iterator[Pin]:
    for among, stem in words.PINNED.items():
        for key in filter(line.cells.get, line.header.numbered(stem)):
            position = line.cells.get(f"{key}position", words.UNPINNED)
            if position != words.UNPINNED:
                found = _POSITION.fullmatch(position)
                if not found or int(found[1]) > limits.PIN_POSITIONS[among]:
                    column = f"{stem} {key.removeprefix(stem.lower())} position"
                    raise line.refusal(column, f"write 1 to {limits.PIN_POSITIONS[among]}, or leave it empty")
                if int(found[1]):
                    yield Pin(among, line.cells[key], int(found[1]))


def read_asset_group(line: Line, name: str) -> AssetGroup:
    return AssetGroup(
        name=name,
        final_url=line.text("Final URL"),
        business_name=line.text("Business name"),
        headlines=line.texts("Headline"),
        long_headlines=line.texts("Long headline"),
        descriptions=line.texts("Description"),
        ad_name="" if line.text("Ad Name") == name else line.text("Ad Name"),
        origin=Origin.LIVE,
        row=line.number,
    )


def read_location(line: Line) -> Location:
    name = line.text("Location")
    if found := _RADIUS.fullmatch(name):
        return Radius(
            float(found[1]),
            "km" if found[2] == "km" else "mi",
            float(found[3]),
            float(found[4]),
            origin=Origin.LIVE,
        )
    if not line.has("ID"):
        return Place(name or line.text("Location groups"), origin=Origin.LIVE)
    if found := _ID.fullmatch(line.text("ID")):
        return Place(name, int(found[1]), origin=Origin.LIVE)
    raise line.refusal("ID", "write Google's number for the place, like 2840")


def read_asset(line: Line) -> Asset | None:
    for kind, columns in words.ASSET_COLUMNS.items():
        if line.has(next(iter(columns.values()))):
            values: dict[str, Any] = {
                name: line.lines(column) if column in words.LIST_COLUMNS else line.text(column)
                for name, column in columns.items()
            }
            return kind(**values, **_common(line))
    return None


def read_languages(line: Line) -> tuple[str, ...]:
    return () if line.says("Languages", "All") else line.items("Languages")


def read_campaign(line: Line, known: Campaign) -> Campaign:
    """`known` with the settings of its own row."""
    kind = known.kind
    if line.has("Campaign Type"):
        kind = line.choice("Campaign Type", words.CAMPAIGN_TYPES) or Kind.OTHER
    is_daily = line.says("Budget type", "Daily") or not line.has("Budget type")
    store = line.choice("App campaign store", words.APP_STORES)
    return replace(
        known,
        kind=kind,
        daily_budget=line.amount("Budget") if is_daily else None,
        other_kind=line.text("Campaign Type") if kind is Kind.OTHER else "",
        bidding=_bidding(line, kind),
        merchant=_merchant(line),
        languages=read_languages(line),
        schedule=tuple(_hours(line, item) for item in line.items("Ad Schedule")),
        reach=_reach(line, kind),
        url_suffix=line.text("Final URL suffix"),
        tracking_template=line.text("Tracking template"),
        labels=label_set(line.items("Labels")),
        eu_political_ads=line.says("EU political ads", words.POLITICAL),
        app=App(store, line.text("App campaign package name")) if store else None,
        row=line.number,
    )


def _merchant(line: Line) -> Merchant | None:
    if not line.text("Merchant Identifier").strip("-0"):
        return None
    if found := _ID.fullmatch(line.text("Merchant Identifier")):
        return Merchant(int(found[1]), line.text("Feed label"))
    raise line.refusal("Merchant Identifier", "write the Merchant Center account's number")


def _target_roas(line: Line) -> float | None:
    text = line.text(words.TARGET_ROAS)
    if not text.strip("-0.,% "):
        return None
    try:
        return parse_return(f"{text}%" if (parse_number(text) or 0) >= DOUBTFUL_RETURN else text)
    except ValueError:
        raise line.refusal(words.TARGET_ROAS, f"write {limits.RETURN_PERCENT}%, like 400%") from None


def _bidding(line: Line, kind: Kind) -> Bidding:
    titles = filter(None, (MaximizeConversionValue.title, kind.traits.targeted_value))
    if any(line.says("Bid Strategy Type", title) for title in titles):
        return MaximizeConversionValue(_target_roas(line))
    for strategy, columns in words.BIDDING_COLUMNS.items():
        if line.says("Bid Strategy Type", strategy().title):
            amounts: dict[str, Any] = {name: line.money(column) for name, column in columns.items()}
            return strategy(**amounts)
    return OtherBidding(line.text("Bid Strategy Type"))


def _reach(line: Line, kind: Kind) -> Reach:
    # Only a Search campaign has a say in its networks.
    networks = line.text("Networks").lower() if kind.traits.buys_keywords else ""
    return Reach(
        search_partners=words.SEARCH_PARTNERS.lower() in networks,
        display_network=words.DISPLAY_NETWORK.lower() in networks,
        location_interest="interest" in line.text("Targeting method").lower(),
        broad_match=line.says("Broad match keywords", "On"),
        ai_max=line.says("AI Max", "Enabled"),
        text_customization=line.says("Text customization", "Enabled"),
        url_expansion=line.says("Final URL expansion", "Enabled"),
    )


def _hours(line: Line, item: str) -> Hours:
    found = _HOURS.fullmatch(item)
    if not found:
        raise line.refusal("Ad Schedule", "write it like (Monday[09:00-17:00]);(Tuesday[09:00-17:00])")
    start, end = (int(found[hour]) * 60 + int(found[hour + 1]) for hour in (2, 4))
    days = [day.casefold() for day in DAYS]
    return Hours(days.index(found[1].casefold()), start, end)
