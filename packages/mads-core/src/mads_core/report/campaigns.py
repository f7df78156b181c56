"""Each campaign as a report shows it: the account's content joined to the plan's reasons and the issues."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from mads_core.drafting.drafts import CampaignDraft, PlannedCampaign, PlannedGroup
from mads_core.google.account import (
    DAYS,
    AdGroup,
    AssetGroup,
    Campaign,
    Group,
    Hours,
    Picture,
)
from mads_core.google.bidding import (
    ManualCpc,
    MaximizeClicks,
    MaximizeConversions,
    MaximizeConversionValue,
)
from mads_core.google.entity import Origin
from mads_core.input.model import KeywordStat
from mads_core.report.figures import Figures
from mads_core.report.flags import Flags, IssueIndex
from mads_core.report.products import Products, summarize_products
from mads_core.report.wording import plainly, status_in_words
from mads_core.workspace.import_files import IMPORT_FOLDER, picture_file
from mads_core.workspace.outcome import Outcome

_SET_BY_HAND = "set by you"
_ON_DATA = "rests on Keyword Planner data"


@dataclass(frozen=True, slots=True)
class Demand:
    """What Keyword Planner says of a keyword."""

    keyword: str
    searches: str
    bids: str


@dataclass(frozen=True, slots=True)
class SearchGroup:
    group: AdGroup
    bid: str
    basis: str
    rationale: str
    demand: Sequence[Demand]
    flags: Flags

    @property
    def rests_on_data(self) -> bool:
        return self.basis == _ON_DATA

    @property
    def page(self) -> str:
        return self.group.ads[0].final_url if self.group.ads else ""


@dataclass(frozen=True, slots=True)
class ImageGroup:
    """Each picture comes with the file to attach, which is empty unless it was exported."""

    group: AssetGroup
    pictures: Sequence[tuple[Picture, str]]
    flags: Flags


@dataclass(frozen=True)
class CampaignSummary:
    """A group is summarized when it is asked for, since an editor shows a few of thousands."""

    campaign: Campaign
    planned: PlannedCampaign | None
    outcome: Outcome
    issues: IssueIndex
    figures: Figures

    @property
    def kind(self) -> str:
        return self.campaign.kind_title

    @property
    def budget(self) -> str:
        daily = self.campaign.daily_budget
        return "no daily budget" if daily is None else f"{self.figures.money(daily)} a day"

    @property
    def rationale(self) -> str:
        return plainly(self.planned.rationale) if self.planned else ""

    @property
    def settings(self) -> list[tuple[str, str]]:
        return _settings(self.campaign, self.figures)

    @cached_property
    def flags(self) -> Flags:
        campaign = self.campaign
        return self.issues.flags((campaign.id,), (campaign, *campaign.assets, *campaign.negatives))

    @cached_property
    def unwritten(self) -> list[PlannedGroup]:
        groups = self.planned.groups if self.planned else ()
        return [each for each in groups if not (self._draft.has(each) or each.is_adopted)]

    @cached_property
    def _draft(self) -> CampaignDraft:
        return self.outcome.drafts.campaigns.get(self.campaign.id, CampaignDraft())

    def planned_flags(self, group: PlannedGroup) -> Flags:
        return self.issues.flags((self.campaign.id, group.id), (group,))

    def rests_on_data(self, group: AdGroup) -> bool:
        stats = _stats(group, self.outcome)
        return bool(stats) and _basis(self.campaign, group, stats.values()) == _ON_DATA

    def search_group(self, group: AdGroup) -> SearchGroup:
        stats, written = _stats(group, self.outcome), self._draft.groups.get(group.id)
        basis = _basis(self.campaign, group, stats.values())
        return SearchGroup(
            group=group,
            bid=self.figures.money(group.max_cpc) if group.max_cpc else "none",
            basis=basis,
            rationale=plainly(written.cpc_rationale) if written and basis != _SET_BY_HAND else "",
            demand=[_demand(text, stat, self.figures) for text, stat in stats.items()],
            flags=self.issues.flags(
                (self.campaign.id, group.id),
                (group, *group.ads, *group.keywords, *group.negatives, *group.assets),
            ),
        )

    def products(self, group: Group) -> Products | None:
        whole, market = self.outcome.input, self.planned and self.planned.market
        advertiser = next((each for each in whole.markets if each.market_name == market), whole)
        return summarize_products(self.campaign, group, advertiser, self.figures) if group.listings else None

    def image_group(self, group: AssetGroup) -> ImageGroup:
        def file(picture: Picture) -> str:
            is_exported = picture.file and self.outcome.status == "success"
            return f"{IMPORT_FOLDER}/{picture_file(self.campaign, group, picture)}" if is_exported else ""

        pictures = [(each, file(each)) for each in group.pictures]
        return ImageGroup(group, pictures, self.issues.flags((self.campaign.id, group.id), (group,)))


def summarize_campaigns(outcome: Outcome, issues: IssueIndex, figures: Figures) -> list[CampaignSummary]:
    plan = {planned.id: planned for planned in outcome.drafts.plan}
    return [
        CampaignSummary(each, plan.get(each.id), outcome, issues, figures)
        for each in outcome.account.campaigns
    ]


def _stats(group: AdGroup, outcome: Outcome) -> dict[str, KeywordStat]:
    if not outcome.input.keyword_stats:
        return {}
    find = outcome.input.keyword_index.get
    return {keyword.text: stat for keyword in group.keywords if (stat := find(keyword.text))}


def _known_bids(stat: KeywordStat) -> list[int]:
    return [bid for bid in (stat.low_bid, stat.high_bid) if bid is not None]


def _basis(campaign: Campaign, group: AdGroup, stats: Iterable[KeywordStat]) -> str:
    """What a bid stands on. Data that the bid disagrees with is no support for it."""
    if not isinstance(campaign.bidding, ManualCpc):
        return "unused while Google sets the bids"
    if group.was_set_by_hand("max_cpc") or group.origin is Origin.LIVE:
        return _SET_BY_HAND
    bids = [bid for stat in stats for bid in _known_bids(stat)]
    if not bids or group.max_cpc is None:
        return "estimate"
    if min(bids) <= group.max_cpc <= max(bids):
        return _ON_DATA
    return f"estimate, {'below' if group.max_cpc < min(bids) else 'above'} the Keyword Planner range"


def _demand(text: str, stat: KeywordStat, figures: Figures) -> Demand:
    searches = "" if stat.monthly_searches is None else figures.number(stat.monthly_searches)
    return Demand(text, searches, " – ".join(map(figures.money, _known_bids(stat))))


def _settings(campaign: Campaign, figures: Figures) -> list[tuple[str, str]]:
    settings = (
        ("Bidding", bidding_in_words(campaign, figures)),
        ("App", f"{campaign.app.id} for {campaign.app.system}" if campaign.app else ""),
        ("Merchant Center", campaign.merchant.name if campaign.merchant else ""),
        ("Locations", "; ".join(place.label for place in campaign.locations)),
        ("Excluded", "; ".join(place.label for place in campaign.excluded_locations)),
        ("Schedule", schedule_in_words(campaign.schedule)),
        ("Tracking template", campaign.tracking_template),
        ("Labels", "; ".join(campaign.labels)),
        ("Status", status_in_words(campaign)),
    )
    return [(label, value) for label, value in settings if value]


def bidding_in_words(campaign: Campaign, figures: Figures) -> str:
    match bidding := campaign.bidding:
        case MaximizeClicks(cap=int(cap)):
            return f"{bidding.title}, at most {figures.money(cap)} a click"
        case MaximizeConversions(target_cpa=int(target)):
            result = "an install" if campaign.kind.traits.promotes_app else "a conversion"
            return f"{bidding.title}, aiming at {figures.money(target)} {result}"
        case MaximizeConversionValue(target_roas=float(target)):
            return f"{bidding.title}, aiming at a return of {figures.percent(target, 2)}"
    return bidding.title


def schedule_in_words(schedule: Iterable[Hours]) -> str:
    days = defaultdict(list)
    for hours in schedule:
        days[hours.times.replace("-", "–")].append(DAYS[hours.day][:3])
    return "; ".join(f"{', '.join(names)} {times}" for times, names in days.items())
