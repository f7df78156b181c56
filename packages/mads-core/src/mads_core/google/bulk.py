"""The Search campaigns as files for the bulk upload of the Google Ads website."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence

from mads_core.google import limits
from mads_core.google.account import Campaign, Keyword, Location, Match, Place
from mads_core.google.assets import Call, Callout, Sitelink, Snippet
from mads_core.google.bidding import ManualCpc, MaximizeClicks
from mads_core.google.cells import as_text, numbered, spread
from mads_core.google.editor.rows import pin_cells
from mads_core.google.editor.words import GOOGLE_SEARCH
from mads_core.google.places import country_name
from mads_core.google.walk import enabled, of_type
from mads_core.support.money import Cents, format_cents

_Table = Iterator[Sequence[str]]

_MATCH_TYPES = {Match.PHRASE: "Phrase match", Match.EXACT: "Exact match", Match.BROAD: "Broad match"}
_LIST_SEPARATOR = ";"


def write_bulk(campaigns: Sequence[Campaign], *, decimal_comma: bool = False) -> dict[str, bytes]:
    """The files by name, in the order of upload. One with no row still has its header."""
    tables = {
        "1-campaign.csv": _campaigns(campaigns, decimal_comma),
        "2-ad-groups.csv": _ad_groups(campaigns, decimal_comma),
        "3-keywords.csv": _keywords(campaigns),
        "4-negative-keywords.csv": _negatives(campaigns),
        "5-responsive-search-ads.csv": _ads(campaigns),
        "6-sitelinks.csv": _sitelinks(campaigns),
        "7-callouts.csv": _callouts(campaigns),
        "8-structured-snippets.csv": _snippets(campaigns),
    }
    return {name: _encode(table) for name, table in tables.items()}


def cannot_carry(campaigns: Iterable[Campaign]) -> list[str]:
    """What the files have no column for, and without which ads would not run as they should."""
    lost = []
    for campaign in campaigns:
        lost += [
            "a location given by its ID" if isinstance(location, Place) else "a radius"
            for location in (*campaign.locations, *campaign.excluded_locations)
            if not _place_name(location)
        ]
        if campaign.schedule:
            lost.append("an ad schedule")
        if getattr(campaign.bidding, "target_roas", None):
            lost.append("a target return")
        for group in campaign.ad_groups:
            if group.assets or any(each.max_cpc or each.final_url for each in group.keywords):
                lost.append("a keyword's own bid or page, or a group's own asset")
    return list(dict.fromkeys(lost))


def set_by_hand(campaigns: Sequence[Campaign], currency: str) -> list[str]:
    """What the Editor file sets and these files cannot, as steps to take after the upload."""
    steps = [
        'In each campaign\'s location options, choose "Presence", not "Presence or interest".',
        "In each campaign, check that AI Max, text customization and final URL expansion are off.",
    ]
    for campaign in campaigns:
        name = f'"{campaign.name}"'
        if cap := _lost_cap(campaign):
            steps.append(
                f"{name} is uploaded as Manual CPC with its group bids. Change it to Maximize clicks "
                f"with a bid limit of {format_cents(cap)} {currency}."
            )
        steps += [
            f"Add the call asset {call.phone} to {name}." for call in of_type(Call, enabled(campaign.assets))
        ]
        steps += [
            f'Add the "{snippet.header}" snippet to {name}: a value holds a semicolon, which would split it.'
            for snippet in of_type(Snippet, enabled(campaign.assets))
            if _would_split(snippet)
        ]
    return steps


def _campaigns(campaigns: Sequence[Campaign], decimal_comma: bool) -> _Table:
    rows = [
        {
            "Row Type": "Campaign",
            "Action": "Add",
            "Campaign status": campaign.status,
            "Campaign": campaign.name,
            "Campaign type": "Search",
            "Networks": GOOGLE_SEARCH,
            "Budget": _budget(campaign.daily_budget or 0, decimal_comma),
            "Budget type": "Daily",
            # Maximize clicks without its cap could pay any price for a click.
            "Bid strategy type": ManualCpc.title if _lost_cap(campaign) else campaign.bidding.title,
            "Location": _LIST_SEPARATOR.join(map(_place_name, campaign.locations)),
            "Final URL suffix": campaign.url_suffix,
            "EU political ads": "Yes" if campaign.eu_political_ads else "No",
            "Target CPA": _money(getattr(campaign.bidding, "target_cpa", None), decimal_comma),
            "Exclusion": _LIST_SEPARATOR.join(map(_place_name, campaign.excluded_locations)),
            "Tracking template": campaign.tracking_template,
            "Label": _LIST_SEPARATOR.join(campaign.labels),
        }
        for campaign in campaigns
    ]
    unused = {
        name
        for name in ("Target CPA", "Exclusion", "Tracking template", "Label")
        if not any(row[name] for row in rows)
    }
    header = [name for row in rows[:1] for name in row if name not in unused]
    yield header
    for row in rows:
        yield [row[name] for name in header]


def _ad_groups(campaigns: Iterable[Campaign], decimal_comma: bool) -> _Table:
    yield "Row Type", "Action", "Ad group status", "Campaign", "Ad group", "Ad group type", "Default max. CPC"
    for campaign in campaigns:
        for group in campaign.ad_groups:
            bid = _money(group.max_cpc, decimal_comma)
            yield "Ad group", "Add", group.status, campaign.name, group.name, "Standard", bid


def _keywords(campaigns: Iterable[Campaign]) -> _Table:
    yield "Row Type", "Action", "Keyword status", "Campaign", "Ad group", "Keyword", "Type"
    for campaign in campaigns:
        for group in campaign.ad_groups:
            for keyword in group.keywords:
                match = _MATCH_TYPES[keyword.match]
                yield "Keyword", "Add", keyword.status, campaign.name, group.name, keyword.text, match


def _negatives(campaigns: Iterable[Campaign]) -> _Table:
    def rows(negatives: Iterable[Keyword], *owner: str) -> _Table:
        for each in negatives:
            yield "Negative keyword", "Add", each.status, *owner, each.text, _MATCH_TYPES[each.match]

    yield "Row Type", "Action", "Keyword status", "Level", "Campaign", "Ad group", "Negative keyword", "Type"
    for campaign in campaigns:
        yield from rows(campaign.negatives, "Campaign", campaign.name, "")
        for group in campaign.ad_groups:
            yield from rows(group.negatives, "Ad group", campaign.name, group.name)


def _ads(campaigns: Sequence[Campaign]) -> _Table:
    headlines = numbered("Headline", limits.AD_HEADLINES)
    descriptions = numbered("Description", limits.AD_DESCRIPTIONS)
    has_pins = any(ad.pins for campaign in campaigns for group in campaign.ad_groups for ad in group.ads)
    positions = [f"{name} position" for name in (*headlines, *descriptions) if has_pins]
    yield (
        *("Row Type", "Action", "Ad status", "Campaign", "Ad group", "Ad type"),
        *headlines,
        *descriptions,
        *positions,
        *("Path 1", "Path 2", "Final URL"),
    )
    for campaign in campaigns:
        for group in campaign.ad_groups:
            for ad in group.ads:
                pins = pin_cells(ad)
                yield (
                    *("Ad", "Add", ad.status, campaign.name, group.name, "Responsive search ad"),
                    *spread(ad.headlines, headlines).values(),
                    *spread(ad.descriptions, descriptions).values(),
                    *(pins.get(name, "") for name in positions),
                    *(ad.path1, ad.path2, ad.final_url),
                )


def _sitelinks(campaigns: Iterable[Campaign]) -> _Table:
    yield (
        *("Row Type", "Action", "Asset action", "Level", "Campaign", "Ad group"),
        *("Sitelink text", "Final URL", "Description", "Description 2"),
    )
    for campaign in campaigns:
        for link in of_type(Sitelink, enabled(campaign.assets)):
            yield (
                *("Sitelink", "Add", "Create new", "Campaign", campaign.name, ""),
                *(link.text, link.url, link.description1, link.description2),
            )


def _callouts(campaigns: Iterable[Campaign]) -> _Table:
    yield "Row type", "Action", "Campaign", "Ad group", "Callout text"
    for campaign in campaigns:
        for callout in of_type(Callout, enabled(campaign.assets)):
            yield "Callout", "add", campaign.name, "", callout.text


def _snippets(campaigns: Iterable[Campaign]) -> _Table:
    yield "Action", "Campaign", "Ad group", "Structured snippet header", "Structured snippet values"
    for campaign in campaigns:
        for snippet in of_type(Snippet, enabled(campaign.assets)):
            if not _would_split(snippet):
                yield "add", campaign.name, "", snippet.header, _LIST_SEPARATOR.join(snippet.values)


def _lost_cap(campaign: Campaign) -> Cents | None:
    return campaign.bidding.cap if isinstance(campaign.bidding, MaximizeClicks) else None


def _would_split(snippet: Snippet) -> bool:
    return any(_LIST_SEPARATOR in value for value in snippet.values)


def _place_name(location: Location) -> str:
    """The upload matches places by name alone. Empty for a location that has none."""
    if not isinstance(location, Place):
        return ""
    return location.name if location.id is None else country_name(location.id) or ""


def _budget(amount: Cents, decimal_comma: bool) -> str:
    return _money(amount, decimal_comma) if amount % 100 else str(amount // 100)


def _money(amount: Cents | None, decimal_comma: bool) -> str:
    return "" if amount is None else format_cents(amount).replace(".", "," if decimal_comma else ".")


def _encode(rows: Iterable[Sequence[str]]) -> bytes:
    text = io.StringIO(newline="")
    csv.writer(text).writerows(map(as_text, row) for row in rows)
    return text.getvalue().encode("utf-8")
