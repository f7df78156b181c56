"""Rows, in any order, gathered into an account. The file has no row type: the filled cells decide."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from mads_core.google.account import (
    Account,
    AdGroup,
    AssetGroup,
    Campaign,
    Keyword,
    Location,
    NegativeList,
    SearchAd,
)
from mads_core.google.assets import Asset
from mads_core.google.bidding import OtherBidding
from mads_core.google.editor import entities, words
from mads_core.google.editor.line import Line
from mads_core.google.entity import Origin, Status
from mads_core.google.kinds import IMAGE_KINDS, Kind
from mads_core.google.listings import Listing
from mads_core.support.text import tidy

_CAMPAIGN_SETTINGS = ("Campaign Type", "Budget", "Bid Strategy Type", "Networks")
_NAMES_AND_STATUS = ("Campaign", "Ad Group", "Status")
# What a row is about, by the first of these that it fills.
_SUBJECTS = (
    *("Keyword", "Search theme", "Headline 1", "Business name"),
    *(next(iter(columns.values())) for columns in words.ASSET_COLUMNS.values()),
    *("Ad type", "Image Size"),
)


class Disapproval(NamedTuple):
    """An enabled row that Google has refused, of any kind. `column` holds its `text`.

    The API has no rows. It gives the entity's noun for the column, and the `reasons`.
    """

    row: int | None
    campaign: str
    group: str
    column: str
    text: str
    reasons: tuple[str, ...] = ()


@dataclass(slots=True)
class _Group:
    """`own` is the group without its contents. `texts` is an asset group's row, or an image ad's."""

    own: AdGroup
    texts: AssetGroup | None = None
    keywords: list[Keyword] = field(default_factory=list)
    negatives: list[Keyword] = field(default_factory=list)
    ads: list[SearchAd] = field(default_factory=list)
    other_ads: int = 0
    assets: list[Asset] = field(default_factory=list)
    search_themes: list[str] = field(default_factory=list)
    listings: list[Listing] = field(default_factory=list)
    has_row: bool = False
    is_defined: bool = False


@dataclass(slots=True)
class _Campaign:
    """`own` is the campaign without its contents. Dictionaries without values are ordered sets."""

    own: Campaign
    brand_name: str = ""
    groups: dict[str, _Group] = field(default_factory=dict)
    group_languages: dict[str, None] = field(default_factory=dict)
    locations: dict[Location, None] = field(default_factory=dict)
    excluded_locations: dict[Location, None] = field(default_factory=dict)
    negatives: list[Keyword] = field(default_factory=list)
    list_names: dict[str, None] = field(default_factory=dict)
    assets: list[Asset] = field(default_factory=list)
    has_row: bool = False
    is_defined: bool = False


class Assembly:
    """Each `_add_` method says whether the row is one that an `Account` can hold."""

    def __init__(self) -> None:
        self._campaigns: dict[str, _Campaign] = {}
        self._assets: list[Asset] = []
        self._lists: defaultdict[str, list[Keyword]] = defaultdict(list)
        self._library: list[Asset] = []
        self._unmodelled = 0
        self.filled: set[str] = set()
        self.rows_without_status: set[int] = set()
        self.approved_rows: set[int] = set()
        self.disapprovals: list[Disapproval] = []

    def add(self, line: Line) -> None:
        self.filled.update(line.cells)
        if not line.has("Status", "Ad Group Status", "Campaign Status", "Asset Group Status"):
            self.rows_without_status.add(line.number)
        name, group = tidy(line.text("Campaign")), tidy(line.text("Ad Group") or line.text("Asset Group"))
        if _is_remark(line) or _is_googles_own(line):
            self._unmodelled += 1
            return
        self._note_verdict(line, name, group)
        if not name or name == words.ACCOUNT_LEVEL:
            is_modelled = self._add_to_account(line)
        else:
            campaign = self._campaign(name, line)
            is_modelled = _add_to_group(campaign, group, line) if group else _add_to_campaign(campaign, line)
        self._unmodelled += not is_modelled

    def _note_verdict(self, line: Line, campaign: str, group: str) -> None:
        verdict = line.text("Approval Status").lower()
        if verdict.startswith("approved"):
            self.approved_rows.add(line.number)
        elif verdict == "disapproved" and line.status() is Status.ENABLED:
            column = next(filter(line.has, _SUBJECTS), "")
            self.disapprovals.append(Disapproval(line.number, campaign, group, column, line.text(column)))

    @property
    def unmodelled_rows(self) -> int:
        """A link to a shared list counts when the file does not show what the list holds."""
        copies = len(self._library) if self._campaigns else 0
        return self._unmodelled + copies + len(self._unseen_links())

    @property
    def unseen_lists(self) -> tuple[str, ...]:
        """The shared lists that campaigns use. Editor exports their names without their keywords."""
        return tuple(dict.fromkeys(self._unseen_links()))

    def _unseen_links(self) -> list[str]:
        links = (name for campaign in self._campaigns.values() for name in campaign.list_names)
        return [name for name in links if name not in self._lists]

    @property
    def unused_negatives(self) -> tuple[Keyword, ...]:
        """Those of the lists that cover no campaign of this file."""
        used = {name for each in self._campaigns.values() for name in (*each.list_names, words.ACCOUNT_LEVEL)}
        return tuple(each for name, some in self._lists.items() if name not in used for each in some)

    @property
    def only_named(self) -> frozenset[tuple[str, ...]]:
        """The campaigns and groups that rows add to or edit, and that the file does not define."""
        campaigns = {name: each for name, each in self._campaigns.items() if not each.is_defined}
        groups = ((name, *group) for name, each in campaigns.items() for group in each.groups.items())
        return frozenset(
            [
                *((name,) for name in campaigns),
                *((name, key) for name, key, each in groups if not each.is_defined),
            ]
        )

    @property
    def has_settings(self) -> bool:
        return any(campaign.has_row for campaign in self._campaigns.values())

    @property
    def without_own_row(self) -> dict[str, int]:
        groups = (group for campaign in self._campaigns.values() for group in campaign.groups.values())
        holders: list[_Campaign | _Group] = [*self._campaigns.values(), *groups]
        return {each.own.name: each.own.row or 0 for each in holders if not each.has_row}

    def account(self) -> Account:
        lists = {name: NegativeList(name, tuple(negatives)) for name, negatives in self._lists.items()}
        # Beside campaigns, an asset in the library is only a copy of one that they use.
        assets = (*self._assets, *(() if self._campaigns else self._library))
        return Account(tuple(_whole(each, lists) for each in self._campaigns.values()), assets)

    def _campaign(self, name: str, line: Line) -> _Campaign:
        if name not in self._campaigns:
            own = Campaign(
                name,
                bidding=OtherBidding(),
                origin=Origin.LIVE,
                status=line.status("Campaign Status"),
                row=line.number,
            )
            self._campaigns[name] = _Campaign(own)
        return self._campaigns[name]

    def _add_to_account(self, line: Line) -> bool:
        if line.has("Ad Group", "Asset Group"):
            raise line.refusal("Campaign", "a row with a group must name its campaign")
        if line.has("Keyword"):
            self._lists[line.text("Shared set name") or words.ACCOUNT_LEVEL].append(
                entities.read_keyword(line)
            )
            return True
        if asset := entities.read_asset(line):
            (self._assets if line.has("Campaign") else self._library).append(asset)
            return True
        return False


def _is_remark(line: Line) -> bool:
    """A note or a row of totals that someone added in a spreadsheet, which is no campaign."""
    is_total = line.text("Campaign").rstrip(":").lower() in ("total", "totals", "sum")
    return len(line.cells) < 2 or (
        is_total and not line.has("Campaign Type", "Ad Group", "Asset Group", "Status")
    )


def _is_googles_own(line: Line) -> bool:
    """An asset that Google made and linked by itself, and that no advertiser can edit."""
    return line.says("Link source" if line.has("Link source") else "Source", "Automatically created")


def _add_to_campaign(campaign: _Campaign, line: Line) -> bool:
    if line.has("Keyword"):
        if not entities.is_negative(line):
            raise line.refusal("Keyword", "name its ad group, or make its Criterion Type a negative one")
        campaign.negatives.append(entities.read_keyword(line))
    elif line.has(*_CAMPAIGN_SETTINGS):
        _add_settings(campaign, line)
    elif line.has("Shared set name"):
        if line.status() is Status.ENABLED:
            campaign.list_names[line.text("Shared set name")] = None
    elif asset := entities.read_asset(line):
        campaign.assets.append(asset)
    else:
        return _add_location(campaign, line)
    return True


def _add_settings(campaign: _Campaign, line: Line) -> None:
    campaign.own = entities.read_campaign(line, campaign.own)
    if status := _own_status(line, "Campaign Status"):
        campaign.own = replace(campaign.own, status=status)
    campaign.brand_name, campaign.has_row = line.text("Brand business name"), True
    campaign.is_defined |= line.has("Campaign Type") or (line.has("Budget") and line.has("Bid Strategy Type"))


def _add_location(campaign: _Campaign, line: Line) -> bool:
    # Audiences have an ID too.
    if not (line.has("Location", "Location groups") or (line.has("ID") and not line.has("Audience segment"))):
        return False
    if line.status() is not Status.REMOVED:
        places = campaign.excluded_locations if entities.is_negative(line) else campaign.locations
        places[entities.read_location(line)] = None
    return True


def _add_to_group(campaign: _Campaign, name: str, line: Line) -> bool:
    if name not in campaign.groups:
        status = line.status("Ad Group Status" if line.has("Ad Group") else "Asset Group Status")
        campaign.groups[name] = _Group(AdGroup(name, status=status, origin=Origin.LIVE, row=line.number))
    group = campaign.groups[name]
    if line.has("Keyword"):
        (group.negatives if entities.is_negative(line) else group.keywords).append(
            entities.read_keyword(line)
        )
    elif line.has("Asset Group"):
        return _add_to_asset_group(campaign, group, line)
    elif line.has("Product Group"):
        return _add_products(group, line)
    elif line.has("Ad type", "Headline 1"):
        return _add_ad(campaign, group, line)
    elif asset := entities.read_asset(line):
        group.assets.append(asset)
    elif _add_location(campaign, line):
        pass
    elif line.has("Ad Group Type") or not line.has("Status"):
        group.own = replace(
            group.own,
            max_cpc=line.money("Max CPC"),
            status=_own_status(line, "Ad Group Status") or group.own.status,
            is_dynamic="dynamic" in line.text("Ad Group Type").lower(),
            row=line.number,
        )
        group.has_row = True
        group.is_defined |= line.has("Ad Group Type")
        campaign.group_languages |= dict.fromkeys(entities.read_languages(line))
    else:
        # The ad of a Shopping group has no cell of its own but an empty one.
        return line.header.has("Shopping ad") and len(line.cells) == len(_NAMES_AND_STATUS)
    return True


def _add_products(group: _Group, line: Line) -> bool:
    """Only a group that takes all products as one is read."""
    if line.says("Product Group", words.ALL_PRODUCTS) and line.says("Product Group Type", words.BIDDABLE):
        group.listings = [Listing(max_cpc=line.money("Max CPC"))]
        return True
    return False


def _add_to_asset_group(campaign: _Campaign, group: _Group, line: Line) -> bool:
    _infer_kind(campaign, Kind.PERFORMANCE_MAX)
    if line.has("Search theme"):
        if line.status() is Status.ENABLED:
            group.search_themes.append(line.text("Search theme"))
        return True
    if line.has("Headline 1") or (line.has("Final URL") and not line.has("Status")):
        group.texts = entities.read_asset_group(line, group.own.name)
        group.own = replace(group.own, status=_own_status(line, "Asset Group Status") or group.own.status)
        group.has_row = True
        return True
    return False


def _add_ad(campaign: _Campaign, group: _Group, line: Line) -> bool:
    kind = line.choice("Ad type", words.AD_TYPES) if line.has("Ad type") else Kind.SEARCH
    if kind is Kind.SEARCH:
        group.ads.append(entities.read_search_ad(line))
        return True
    is_enabled = line.status() is Status.ENABLED
    if kind and is_enabled and not group.texts:
        _infer_kind(campaign, kind)
        group.texts = entities.read_asset_group(line, group.own.name)
        return True
    group.other_ads += is_enabled
    return False


def _infer_kind(campaign: _Campaign, kind: Kind) -> None:
    """A partial view has no campaign row to say it."""
    if not campaign.has_row:
        campaign.own = replace(campaign.own, kind=kind)


def _own_status(line: Line, column: str) -> Status | None:
    """A file made by hand may give a campaign's or a group's status in the plain `Status` column."""
    return next((line.status(each) for each in (column, "Status") if line.has(each)), None)


def _whole(campaign: _Campaign, lists: dict[str, NegativeList]) -> Campaign:
    own, groups = campaign.own, campaign.groups.values()
    takes_keywords = own.kind not in IMAGE_KINDS
    return replace(
        own,
        languages=own.languages or tuple(campaign.group_languages),
        locations=tuple(campaign.locations),
        excluded_locations=tuple(campaign.excluded_locations),
        ad_groups=tuple(map(_ad_group, groups)) if takes_keywords else (),
        asset_groups=() if takes_keywords else tuple(_asset_group(group, campaign) for group in groups),
        negatives=tuple(campaign.negatives),
        negative_lists=tuple(
            lists[name] for name in (*campaign.list_names, words.ACCOUNT_LEVEL) if name in lists
        ),
        assets=tuple(campaign.assets),
    )


def _ad_group(group: _Group) -> AdGroup:
    return replace(
        group.own,
        keywords=tuple(group.keywords),
        negatives=tuple(group.negatives),
        ads=tuple(group.ads),
        other_ads=group.other_ads,
        assets=tuple(group.assets),
        listings=tuple(Listing() if each.max_cpc == group.own.max_cpc else each for each in group.listings),
    )


def _asset_group(group: _Group, campaign: _Campaign) -> AssetGroup:
    texts = group.texts or AssetGroup(group.own.name, origin=Origin.LIVE, row=group.own.row)
    app = campaign.own.app
    return replace(
        texts,
        final_url=texts.final_url or (app.url if app else ""),
        business_name=texts.business_name or campaign.brand_name,
        search_themes=tuple(group.search_themes),
        status=group.own.status,
    )
