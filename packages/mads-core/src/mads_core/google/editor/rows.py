"""An account as rows of the Editor file.

A row names every column that its entity has, empty ones too. So the file's columns do not shift when a
text is added, and the change file can tell which cells to erase. What mads does not model gets no cell.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mads_core.google import limits
from mads_core.google.account import (
    DAYS,
    Account,
    AdGroup,
    AssetGroup,
    Campaign,
    Hours,
    Keyword,
    Location,
    Place,
    SearchAd,
)
from mads_core.google.assets import Asset
from mads_core.google.bidding import MaximizeConversionValue
from mads_core.google.cells import numbered, spread
from mads_core.google.editor import words
from mads_core.google.entity import Entity, Origin, Status
from mads_core.google.kinds import IMAGE_KINDS, Kind
from mads_core.google.walk import Node, Parents
from mads_core.support.money import Cents, format_cents, smallest_unit

Cells = dict[str, str]

_HEADLINES = numbered("Headline", limits.AD_HEADLINES)
_DESCRIPTIONS = numbered("Description", limits.AD_DESCRIPTIONS)


class EditorRow(NamedTuple):
    """An image group has several rows: its own, its ad's or its themes'. `detail` tells those apart."""

    parents: Parents
    part: str
    entity: Entity
    cells: Cells
    detail: str = ""

    @property
    def node(self) -> Node:
        return Node(self.parents, self.part, self.entity)


def account_rows(account: Account, currency: str = "") -> Iterator[EditorRow]:
    """Each parent comes before its children."""
    yield from _asset_rows(account.assets, (), {"Campaign": words.ACCOUNT_LEVEL})
    for campaign in account.campaigns:
        names, inside = {"Campaign": campaign.name}, (campaign,)
        yield EditorRow((), "campaigns", campaign, names | _settings(campaign) | _kind_settings(campaign))
        if not campaign.kind.traits.targets_by_group:
            yield from _location_rows(campaign, inside, names, words.CAMPAIGN_NEGATIVE)
        yield from _negative_rows(campaign.negatives, inside, names, words.CAMPAIGN_NEGATIVE)
        yield from _asset_rows(campaign.assets, inside, names)
        for ad_group in campaign.ad_groups:
            yield from _ad_group_rows(campaign, ad_group, currency)
        for group in campaign.asset_groups:
            rows = _asset_group_rows if campaign.kind.traits.has_asset_groups else _image_ad_rows
            yield from rows(campaign, group)


def _settings(campaign: Campaign) -> Cells:
    bidding, traits = campaign.bidding, campaign.kind.traits
    languages = "" if traits.targets_by_group else ";".join(campaign.languages)
    amounts = {
        column: _money(getattr(bidding, name) if isinstance(bidding, strategy) else None)
        for strategy, columns in words.BIDDING_COLUMNS.items()
        for name, column in columns.items()
    }
    targeting = words.PRESENCE_OR_INTEREST if campaign.reach.location_interest else words.PRESENCE
    # Few accounts have these, so only those get the columns.
    tags = {"Tracking template": campaign.tracking_template, "Labels": ";".join(campaign.labels)}
    return {
        "Campaign Type": words.CAMPAIGN_TYPES.get(campaign.kind, campaign.other_kind),
        "Campaign Status": campaign.status.value,
        "Budget": _money(campaign.daily_budget),
        "Budget type": "" if campaign.daily_budget is None else "Daily",
        "Bid Strategy Type": bidding.title,
        **amounts,
        **_value_bidding(campaign),
        **({"Languages": languages} if traits.takes_languages else {}),
        "Targeting method": targeting,
        "Ad Schedule": ";".join(map(_hours, campaign.schedule)),
        "EU political ads": words.POLITICAL if campaign.eu_political_ads else words.NOT_POLITICAL,
        "Final URL suffix": campaign.url_suffix,
        **{column: cell for column, cell in tags.items() if cell},
    }


def _value_bidding(campaign: Campaign) -> Cells:
    if not isinstance(bidding := campaign.bidding, MaximizeConversionValue):
        return {}
    return {
        "Bid Strategy Type": campaign.kind.traits.targeted_value or bidding.title,
        # With its sign, so that 400% cannot be taken for 400 times.
        words.TARGET_ROAS: f"{bidding.target_roas:.2%}" if bidding.target_roas else "",
    }


def _kind_settings(campaign: Campaign) -> Cells:
    reach, traits, cells = campaign.reach, campaign.kind.traits, {}
    if traits.answers_searches:
        cells["Text customization"] = _enabled(reach.text_customization)
        cells["Final URL expansion"] = _enabled(reach.url_expansion)
    if traits.buys_keywords:
        networks = {
            words.GOOGLE_SEARCH: True,
            words.SEARCH_PARTNERS: reach.search_partners,
            words.DISPLAY_NETWORK: reach.display_network,
        }
        cells["Networks"] = ";".join(name for name, is_on in networks.items() if is_on)
        cells["Broad match keywords"] = "On" if reach.broad_match else "Off"
        cells["AI Max"] = _enabled(reach.ai_max)
    if traits.has_asset_groups:
        brand = _brand_name(campaign)
        # Google lets nobody change this setting once the campaign exists.
        cells["Brand guidelines"] = "" if campaign.origin is Origin.LIVE else _enabled(bool(brand))
        cells["Brand business name"] = brand
    if campaign.merchant:
        cells["Merchant Identifier"] = str(campaign.merchant.id)
        cells["Feed label"] = campaign.merchant.feed_label
    if traits.needs_feed and campaign.origin is not Origin.LIVE:
        cells["Campaign Priority"] = "Low"
    if campaign.app:
        cells["App campaign store"] = words.APP_STORES[campaign.app.store]
        cells["App campaign package name"] = campaign.app.id
        cells["Campaign optimization"] = "" if campaign.origin is Origin.LIVE else "Installs"
    return cells


def _brand_name(campaign: Campaign) -> str:
    """The business name that all asset groups share, which Google then keeps on the campaign."""
    names = {group.business_name for group in campaign.asset_groups}
    return names.pop() if len(names) == 1 else ""


def _location_rows(campaign: Campaign, parents: Parents, names: Cells, negative: str) -> Iterator[EditorRow]:
    for part, criterion in (("locations", {}), ("excluded_locations", {"Criterion Type": negative})):
        for location in getattr(campaign, part):
            cells = names | _location(location) | criterion | {"Status": Status.ENABLED.value}
            yield EditorRow(parents, part, location, cells)


def _location(location: Location) -> Cells:
    if isinstance(location, Place):
        return {"Location": location.name, "ID": str(location.id or "")}
    return {"Location": location.key, "Radius": str(float(location.distance)), "Unit": location.unit}


def _asset_rows(assets: Iterable[Asset], parents: Parents, names: Cells) -> Iterator[EditorRow]:
    for asset in filter(words.has_row, assets):
        values = {column: getattr(asset, name) for name, column in words.ASSET_COLUMNS[type(asset)].items()}
        cells = {
            column: each if isinstance(each, str) else "\n".join(each) for column, each in values.items()
        }
        yield EditorRow(parents, "assets", asset, names | cells | {"Status": asset.status.value})


def _negative_rows(
    negatives: Iterable[Keyword], parents: Parents, names: Cells, level: str
) -> Iterator[EditorRow]:
    for negative in negatives:
        cells = {"Keyword": negative.text, "Criterion Type": f"{level} {words.MATCH_TYPES[negative.match]}"}
        yield EditorRow(parents, "negatives", negative, names | cells | {"Status": negative.status.value})


def _ad_group_rows(campaign: Campaign, group: AdGroup, currency: str) -> Iterator[EditorRow]:
    names, inside = {"Campaign": campaign.name, "Ad Group": group.name}, (campaign, group)
    usual_type = "Standard" if campaign.kind.traits.buys_keywords else ""
    cells = {
        "Ad Group Type": "Dynamic" if group.is_dynamic else usual_type,
        "Ad Group Status": group.status.value,
        "Max CPC": _money(group.max_cpc),
    }
    if group.origin is not Origin.LIVE:
        # Editor warns when the bids of other campaign types are empty, and itself exports the least amount.
        cells |= dict.fromkeys(("Max CPM", "Target CPV", "Target CPM"), _money(smallest_unit(currency)))
    yield EditorRow((campaign,), "ad_groups", group, names | cells)
    for keyword in group.keywords:
        cells = {
            **names,
            "Keyword": keyword.text,
            "Criterion Type": words.MATCH_TYPES[keyword.match],
            "Max CPC": _money(keyword.max_cpc),
            "Final URL": keyword.final_url,
            "Status": keyword.status,
        }
        yield EditorRow(inside, "keywords", keyword, cells)
    yield from _negative_rows(group.negatives, inside, names, words.NEGATIVE)
    for ad in group.ads:
        yield EditorRow(inside, "ads", ad, names | _search_ad(ad))
    yield from _asset_rows(group.assets, inside, names)
    if group.listings:
        yield from _product_rows(campaign, group, names)


def _product_rows(campaign: Campaign, group: AdGroup, names: Cells) -> Iterator[EditorRow]:
    """Editor's words for a category or a brand are unknown, so only "all products" can be written."""
    rows = {"ad": {"Shopping ad": words.ERASED}}
    if not any(leaf.is_excluded for leaf in group.listings):
        rows["root"] = {
            "Product Group": words.ALL_PRODUCTS,
            "Product Group Type": words.BIDDABLE,
            "Max CPC": _money(group.max_cpc),
        }
    for detail, own in rows.items():
        cells = names | own | {"Status": Status.ENABLED.value}
        yield EditorRow((campaign, group), "listings", group, cells, detail)


def _search_ad(ad: SearchAd) -> Cells:
    return {
        "Ad type": words.AD_TYPES[Kind.SEARCH],
        **spread(ad.headlines, _HEADLINES),
        **spread(ad.descriptions, _DESCRIPTIONS),
        **pin_cells(ad),
        "Path 1": ad.path1,
        "Path 2": ad.path2,
        "Final URL": ad.final_url,
        "Status": ad.status.value,
    }


def _asset_group_rows(campaign: Campaign, group: AssetGroup) -> Iterator[EditorRow]:
    names = {"Campaign": campaign.name, "Asset Group": group.name}
    cells = {
        "Business name": "" if _brand_name(campaign) else group.business_name,
        "Final URL": group.final_url,
        "Asset Group Status": group.status.value,
    }
    yield EditorRow((campaign,), "asset_groups", group, names | _texts(group, campaign.kind) | cells)
    for theme in group.search_themes:
        cells = {"Search theme": theme, "Status": Status.ENABLED.value}
        yield EditorRow((campaign, group), "search_themes", group, names | cells, theme)


def _image_ad_rows(campaign: Campaign, group: AssetGroup) -> Iterator[EditorRow]:
    names = {"Campaign": campaign.name, "Ad Group": group.name}
    inside = (campaign, group)
    traits = campaign.kind.traits
    languages = {"Languages": ";".join(campaign.languages)} if traits.targets_by_group else {}
    yield EditorRow(
        (campaign,), "asset_groups", group, names | {"Ad Group Status": group.status.value} | languages
    )
    if traits.targets_by_group:
        yield from _location_rows(campaign, inside, names, words.NEGATIVE)
    ad = {"Ad type": words.AD_TYPES[campaign.kind]} | _texts(group, campaign.kind)
    if not traits.promotes_app:
        ad |= {
            "Ad Name": group.ad_name or group.name,
            "Business name": group.business_name,
            "Final URL": group.final_url,
        }
    # A group without texts has only ads of types that mads does not model.
    if group.headlines or group.descriptions:
        yield EditorRow(inside, "ads", group, names | ad | {"Status": Status.ENABLED.value})


def _texts(group: AssetGroup, kind: Kind) -> Cells:
    takes = IMAGE_KINDS[kind]
    cells = spread(group.headlines, numbered("Headline", takes.headlines))
    if takes.long_headlines:
        cells |= spread(group.long_headlines, numbered("Long headline", takes.long_headlines))
    return cells | spread(group.descriptions, numbered("Description", takes.descriptions))


def _money(amount: Cents | None) -> str:
    return "" if amount is None else format_cents(amount)


def _enabled(is_on: bool) -> str:
    return "Enabled" if is_on else "Disabled"


def _hours(hours: Hours) -> str:
    return f"({DAYS[hours.day]}[{hours.times}])"


def pin_cells(ad: SearchAd) -> dict[str, str]:
    return {
        f"{words.PINNED[among]} {getattr(ad, among).index(text) + 1} position": str(position)
        for among, text, position in ad.pins
    }
