"""The rows of Google's answers, gathered into an account."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from mads_core.google.account import (
    Account,
    AdGroup,
    AssetGroup,
    Campaign,
    Keyword,
    Location,
    NegativeList,
    Pin,
    SearchAd,
)
from mads_core.google.api import mapping
from mads_core.google.api.client import Customer
from mads_core.google.api.listings import IN_AD_GROUP, IN_ASSET_GROUP, Nodes
from mads_core.google.api.port import Json
from mads_core.google.api.queries import Rows, read_rows
from mads_core.google.api.tables import MONEY, Values, at, camel
from mads_core.google.assets import Asset
from mads_core.google.bidding import Bidding, OtherBidding
from mads_core.google.editor.words import ACCOUNT_LEVEL
from mads_core.google.entity import Origin, Status
from mads_core.google.kinds import Kind
from mads_core.google.listings import Tree
from mads_core.google.tagging import label_set
from mads_core.support.money import Cents

# What a resource is to the entity that it is part of, such as ("HEADLINE", "Fresh Tea"). Its own has none.
Role = tuple[Any, ...]
BUDGET: Role = ("budget",)
AD: Role = ("ad",)
LISTING = "listing"

_ASSET_TABLES = dict(mapping.ASSETS.values())
_ACRONYMS = {"cpa", "cpc", "cpm", "cpv", "roas"}


class Image(NamedTuple):
    name: str
    size: int


@dataclass(slots=True)
class Snapshot:
    """An account as Google has it, and what an `Account` does not say of it. All is by resource name.

    Its `account` has no ids yet, and holds the removed campaigns and groups too.
    """

    account: Account = field(default_factory=Account)
    # The resources besides its own that an entity consists of.
    parts: defaultdict[str, dict[Role, str]] = field(default_factory=lambda: defaultdict(dict), repr=False)
    settings: dict[str, Json] = field(default_factory=dict, repr=False)
    # By its link, what is set on an asset and mads does not model.
    asset_settings: dict[str, Values] = field(default_factory=dict, repr=False)
    images: dict[str, Image] = field(default_factory=dict, repr=False)
    languages: dict[str, str] = field(default_factory=dict, repr=False)
    # By the name, in lower case.
    labels: dict[str, str] = field(default_factory=dict, repr=False)
    # The campaigns whose contents were not asked for.
    unread: frozenset[str] = frozenset()
    # By campaign, each daily budget that it shares: that budget and its amount.
    shared_budgets: dict[str, tuple[str, Cents]] = field(default_factory=dict, repr=False)
    approved: set[str] = field(default_factory=set, repr=False)
    # With the policies that each breaks.
    disapproved: dict[str, tuple[str, ...]] = field(default_factory=dict)


async def read_snapshot(customer: Customer, only: Collection[str] | None = None) -> Snapshot:
    found = _Reader(await read_rows(customer, only)).snapshot()
    return found if only is None else replace(found, unread=frozenset(found.settings).difference(only))


def kind_of(campaign: Json) -> Kind:
    return next(
        kind
        for kind, channel in mapping.CHANNELS.items()
        if all(at(campaign, path) == word for path, word in channel.selects.items())
    )


def bidding_of(campaign: Json) -> Bidding:
    """A portfolio strategy is other campaigns' too, so mads leaves it alone."""
    name = campaign.get("biddingStrategyType", "")
    for scheme in () if campaign.get("biddingStrategy") else mapping.CHANNELS[kind_of(campaign)].schemes:
        if scheme.name == name and all(
            at(campaign, path, False) == each for path, each in scheme.selects.items()
        ):
            bidding: Bidding = scheme.table.read(campaign)
            return bidding
    return OtherBidding(_in_words(name))


def budget_of(row: Json) -> Cents | None:
    """None for a budget that is shared, or is not a day's: mads leaves those alone."""
    budget = row.get("campaignBudget", {})
    is_its_own = not budget.get("explicitlyShared") and budget.get("period", "DAILY") == "DAILY"
    return MONEY.read(budget.get("amountMicros")) if is_its_own else None


def _in_words(name: str) -> str:
    words = name.capitalize().split("_")
    return " ".join(each.upper() if each.lower() in _ACRONYMS else each for each in words)


def _common(body: Json) -> dict[str, Any]:
    return {"origin": Origin.LIVE, "resource": body["resourceName"]}


@dataclass(slots=True)
class _Targets:
    """A campaign's, which may stand on its groups."""

    languages: dict[str, None] = field(default_factory=dict)
    locations: list[Location] = field(default_factory=list)
    excluded_locations: list[Location] = field(default_factory=list)


class _Reader:
    def __init__(self, rows: Rows) -> None:
        self._rows, self._found = rows, Snapshot()
        self._codes = {each["resourceName"]: each["code"] for each in rows.bodies("language_constant")}
        self._labels = {each["resourceName"]: each["name"] for each in rows.bodies("label")}

    def snapshot(self) -> Snapshot:
        rows, found = self._rows, self._found
        found.languages = {code: name for name, code in self._codes.items()}
        found.labels = {label.casefold(): name for name, label in self._labels.items()}
        for each in rows.bodies("asset"):
            found.images[each["resourceName"]] = Image(
                each.get("name", ""), int(at(each, "image_asset.file_size", 0))
            )
        campaigns = sorted(map(self._campaign, rows.rows("campaign")), key=lambda each: each.name)
        found.account = Account(tuple(campaigns), self._assets("customer_asset", ""))
        return found

    def _campaign(self, row: Json) -> Campaign:
        body = row["campaign"]
        name, kind, targets = body["resourceName"], kind_of(body), _Targets()
        channel, parts = mapping.CHANNELS[kind], self._found.parts[name]
        self._found.settings[name] = body
        if budget := budget_of(row):
            parts[BUDGET] = body["campaignBudget"]
        elif amount := MONEY.read(at(row, "campaign_budget.amount_micros")):
            self._found.shared_budgets[name] = body["campaignBudget"], amount
        criteria = self._criteria("campaign_criterion", name, targets)
        clocks = {mapping.CLOCK.read(each): each["resourceName"] for each in criteria["AD_SCHEDULE"]}
        parts |= {("hours", clock.hours): resource for clock, resource in clocks.items()}
        assets, groups = self._assets("campaign_asset", name), self._rows.bodies("ad_group", name)
        links = (each for each in self._rows.bodies("campaign_label", name) if each["label"] in self._labels)
        labels = {self._labels[each["label"]]: each["resourceName"] for each in links}
        parts |= {("label", label.casefold()): link for label, link in labels.items()}
        app = mapping.APP.read(body) if kind.traits.promotes_app else None
        asset_groups = [self._asset_group(each, name) for each in self._rows.bodies("asset_group", name)]
        if channel.ad:
            asset_groups, groups = [self._image_group(each, channel.ad, targets) for each in groups], []
        ad_groups = [] if kind.traits.has_asset_groups else [self._ad_group(each) for each in groups]
        return mapping.CAMPAIGN.read(
            body,
            kind=kind,
            other_kind=_in_words(body.get("advertisingChannelType", "")) if kind is Kind.OTHER else "",
            daily_budget=budget,
            bidding=bidding_of(body),
            reach=channel.reach.read(
                body, **(_automations(body, channel) if kind.traits.answers_searches else {})
            ),
            app=app,
            labels=label_set(labels),
            merchant=mapping.MERCHANT.read(body) if at(body, mapping.MERCHANT_ID) else None,
            schedule=tuple(clock.hours for clock in sorted(clocks)),
            languages=tuple(targets.languages),
            locations=tuple(targets.locations),
            excluded_locations=tuple(targets.excluded_locations),
            negatives=_negatives(criteria["KEYWORD"]),
            negative_lists=tuple(self._lists(name)),
            assets=assets,
            ad_groups=tuple(ad_groups),
            asset_groups=tuple(replace(each, final_url=app.url) if app else each for each in asset_groups),
            **_common(body),
        )

    def _criteria(self, resource: str, owner: str, targets: _Targets) -> defaultdict[str, list[Json]]:
        """By type. The places and languages go to `targets`."""
        criteria = defaultdict(list)
        for body in self._rows.bodies(resource, owner):
            criteria[body["type"]].append(body)
        for body in criteria["LANGUAGE"]:
            code = self._codes.get(language := at(body, mapping.LANGUAGE), language)
            targets.languages[code] = None
            self._found.parts[owner]["language", code] = body["resourceName"]
        for body in (*criteria["LOCATION"], *criteria["PROXIMITY"]):
            location = self._location(body)
            part = "excluded_locations" if body.get("negative") else "locations"
            getattr(targets, part).append(location)
            self._found.parts[owner][part, location.key] = body["resourceName"]
        return criteria

    def _location(self, body: Json) -> Location:
        """It may stand on several groups, so it has no resource of its own."""
        if "location" not in body:
            return mapping.RADIUS.read(body, origin=Origin.LIVE)
        place = mapping.PLACE.read(body, origin=Origin.LIVE)
        return replace(place, name=self._rows.place_names.get(place.id or 0, ""))

    def _lists(self, campaign: str) -> Iterator[NegativeList]:
        linked = [each["sharedSet"] for each in self._rows.bodies("campaign_shared_set", campaign)]
        own = [
            at(each, "negative_keyword_list.shared_set")
            for each in self._rows.bodies("customer_negative_criterion")
        ]
        for name in (*sorted(linked), *filter(None, own)):
            if rows := self._rows.rows("shared_criterion", name):
                negatives = sorted(
                    _negatives([row["sharedCriterion"] for row in rows]), key=lambda each: each.key
                )
                title = ACCOUNT_LEVEL if name in own else rows[0]["sharedSet"]["name"]
                yield NegativeList(title, tuple(negatives))

    def _links(self, resource: str, owner: str) -> Iterator[tuple[Json, Json]]:
        """Each link with its asset, but for those that Google makes by itself."""
        for row in self._rows.rows(resource, owner):
            link, asset = row[camel(resource)], row.get("asset", {})
            if link.get("source") != "AUTOMATICALLY_CREATED":
                content = at(asset, "text_asset.text") or link["asset"]
                self._found.parts[owner][link["fieldType"], content] = link["resourceName"]
                yield link, asset

    def _assets(self, resource: str, owner: str) -> tuple[Asset, ...]:
        assets = []
        for link, asset in self._links(resource, owner):
            if table := _ASSET_TABLES.get(link["fieldType"]):
                assets.append(table.read(asset, status=mapping.STATUS.read(link["status"]), **_common(link)))
                settings = {path: each for path in mapping.ASSET_SETTINGS if (each := at(asset, path))}
                self._found.asset_settings[link["resourceName"]] = settings
                self._review(link["resourceName"], asset.get("policySummary", {}))
        return tuple(assets)

    def _review(self, resource: str, verdict: Json, *, is_whole: bool = True) -> None:
        status = verdict.get("approvalStatus", "")
        if status == "DISAPPROVED":
            topics = (each.get("topic", "") for each in verdict.get("policyTopicEntries", ()))
            self._found.disapproved[resource] = (*topics, *verdict.get("disapprovalReasons", ()))
        elif status.startswith("APPROVED") and is_whole:
            self._found.approved.add(resource)

    def _ad_group(self, body: Json) -> AdGroup:
        name = body["resourceName"]
        by_type = self._criteria("ad_group_criterion", name, _Targets())
        criteria, bid = by_type["KEYWORD"], MONEY.read(at(body, "cpc_bid_micros"))
        ads = self._rows.bodies("ad_group_ad", name)
        search_ads = [each for each in ads if each["ad"].get("type") == "RESPONSIVE_SEARCH_AD"]
        if product_ads := [each for each in ads if each["ad"].get("type") == "SHOPPING_PRODUCT_AD"]:
            self._found.parts[name][AD] = product_ads[0]["resourceName"]
        return mapping.AD_GROUP.read(
            body,
            keywords=tuple([self._keyword(each) for each in criteria if not each.get("negative")]),
            negatives=_negatives([each for each in criteria if each.get("negative")]),
            ads=tuple(map(self._search_ad, search_ads)),
            other_ads=_enabled(ads) - _enabled(search_ads) - _enabled(product_ads),
            listings=self._listings(name, IN_AD_GROUP, by_type["LISTING_GROUP"], bid),
            assets=self._assets("ad_group_asset", name),
            is_dynamic=body.get("type") == "SEARCH_DYNAMIC_ADS",
            **_common(body),
        )

    def _listings(self, owner: str, nodes: Nodes, bodies: list[Json], bid: Cents | None = None) -> Tree:
        if not bodies:
            return ()
        tree, names = nodes.read(bodies, bid)
        self._found.parts[owner] |= {(LISTING, branch): name for branch, name in names.items()}
        return tree

    def _keyword(self, body: Json) -> Keyword:
        self._review(body["resourceName"], body)
        return mapping.KEYWORD.read(body, **_common(body))

    def _search_ad(self, body: Json) -> SearchAd:
        self._review(body["resourceName"], body.get("policySummary", {}))
        pins = [
            Pin(among, each["text"], int(each["pinnedField"].removeprefix(stem)))
            for among, (path, stem) in mapping.PINNED.items()
            for each in at(body, path, ())
            if each.get("pinnedField", "").startswith(stem)
        ]
        return mapping.SEARCH_AD.read(body, pins=tuple(pins), **_common(body))

    def _asset_group(self, body: Json, campaign: str) -> AssetGroup:
        name = body["resourceName"]
        parts = self._found.parts[name]
        for link, _ in self._links("asset_group_asset", name):
            self._review(name, link.get("policySummary", {}), is_whole=False)
        for each in self._rows.bodies("asset_group_signal", name):
            if theme := at(each, mapping.THEME):
                parts["theme", theme] = each["resourceName"]

        def texts(owner: str, field_type: str) -> tuple[str, ...]:
            return tuple(role[1] for role in self._found.parts[owner] if role[0] == field_type)

        brands = (*texts(name, mapping.BUSINESS_NAME), *texts(campaign, mapping.BUSINESS_NAME), "")
        return mapping.ASSET_GROUP.read(
            body,
            business_name=brands[0],
            search_themes=texts(name, "theme"),
            listings=self._listings(name, IN_ASSET_GROUP, self._rows.bodies(IN_ASSET_GROUP.resource, name)),
            **{part: texts(name, field_type) for part, field_type in mapping.LINKED_TEXTS.items()},
            **_common(body),
        )

    def _image_group(self, body: Json, kind: mapping.ImageAd, targets: _Targets) -> AssetGroup:
        """Its ad is the oldest of its kind: mads never makes a second."""
        name, status = body["resourceName"], mapping.STATUS.read(body["status"])
        self._criteria("ad_group_criterion", name, _Targets() if status is Status.REMOVED else targets)
        ads = (each for each in self._rows.bodies("ad_group_ad", name) if each["ad"].get("type") == kind.type)
        ad = min(ads, key=lambda each: int(each["resourceName"].rpartition("~")[2]), default={})
        if ad:
            self._found.parts[name][AD] = ad["resourceName"]
            self._review(name, ad.get("policySummary", {}))
        for path in filter(None, (*kind.pictures.values(), kind.logos)):
            self._found.parts[name] |= {(path, each["asset"]): "" for each in at(ad, path, ())}
        return kind.table.read(ad, name=body["name"], status=status, **_common(body))


def _negatives(criteria: list[Json]) -> tuple[Keyword, ...]:
    return tuple([mapping.NEGATIVE.read(each, **_common(each)) for each in criteria])


def _enabled(ads: list[Json]) -> int:
    return sum(each["status"] == "ENABLED" for each in ads)


def automations_of(campaign: Json) -> dict[str, bool]:
    return {
        each["assetAutomationType"]: each.get("assetAutomationStatus") == "OPTED_IN"
        for each in campaign.get("assetAutomationSettings", ())
    }


def _automations(campaign: Json, channel: mapping.Channel) -> dict[str, bool]:
    chosen = automations_of(campaign)
    return {name: chosen.get(each, each in channel.automations) for name, each in mapping.AUTOMATIONS.items()}
