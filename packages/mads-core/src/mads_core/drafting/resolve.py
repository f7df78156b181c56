"""From drafts to the account: its groups in their campaigns, with the advertiser's settings."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from mads_core.drafting.adoption import onto_campaign, onto_group
from mads_core.drafting.drafts import (
    BrandKit,
    CampaignDraft,
    Drafts,
    GroupDraft,
    PlannedCampaign,
    PlannedGroup,
)
from mads_core.drafting.feed import with_listings
from mads_core.drafting.groups import buys_broad, matched, resolve_group, resolve_unpinned
from mads_core.drafting.lending import with_lent_parts
from mads_core.drafting.markets import Share, shares, together
from mads_core.drafting.stock import as_stocked, is_adopted, with_adopted_as_stocked
from mads_core.google.account import (
    Account,
    AdGroup,
    AssetGroup,
    Campaign,
    Group,
    Pin,
    SearchAd,
    unverified,
)
from mads_core.google.assets import Asset, Snippet
from mads_core.google.bidding import (
    Bidding,
    ManualCpc,
    MaximizeClicks,
    MaximizeConversions,
    MaximizeConversionValue,
    Strategy,
)
from mads_core.google.entity import GENERATED, Entity, Hold
from mads_core.google.languages import google_language
from mads_core.google.pins import with_lines
from mads_core.google.snippets import snippet_header
from mads_core.google.walk import of_type, rebuilt
from mads_core.input import Input
from mads_core.input.model import CAMPAIGN_TAG, Budget
from mads_core.support.text import normalize

ResolveGroup = Callable[[PlannedCampaign, PlannedGroup, GroupDraft, BrandKit | None], AdGroup]


def unverified_places(advertiser: Input) -> list[str]:
    business = advertiser.business
    return [place.name for place in unverified(*business.locations, *business.excluded_locations)]


def resolve_account(
    advertiser: Input, drafts: Drafts, standing: Account | None = None, resolve: ResolveGroup = resolve_group
) -> Account:
    """The account as far as it is built, before cross negatives and pictures.

    `standing` is the account so far, from which adopted campaigns and groups come.
    """
    return together(_resolved(each, resolve) for each in shares(advertiser, drafts, standing or Account()))


def _resolved(share: Share, resolve: ResolveGroup) -> Account:
    advertiser, drafts, standing = share
    known = {campaign.id: campaign for campaign in standing.campaigns}
    campaigns = []
    for planned in drafts.plan:
        draft, before = drafts.campaigns[planned.id], known.get(planned.id)
        if advertiser.broad_match or any(each.keywords.extra for each in draft.groups.values()):
            is_broad = buys_broad(advertiser, planned, before)
            draft = replace(
                draft, groups={key: matched(each, is_broad) for key, each in draft.groups.items()}
            )
        groups = _groups(
            planned, draft, drafts.brand_kit, before, resolve if advertiser.pin_subject else resolve_unpinned
        )
        if planned.is_on_feed:
            groups = list(with_listings(groups, planned, drafts.plan, advertiser))
        campaign = Campaign(
            planned.name,
            planned.kind,
            planned.daily_budget,
            ad_groups=tuple(of_type(AdGroup, groups)),
            asset_groups=tuple(of_type(AssetGroup, groups)),
            negatives=tuple(dict.fromkeys(draft.negatives)),
            assets=tuple(_assets(advertiser, draft.assets or ())),
            id=planned.id,
        )
        campaigns.append(
            onto_campaign(before, campaign)
            if before and planned.is_adopted
            else _set_up(campaign, planned, advertiser)
        )
    account = Account(with_lent_parts(campaigns, drafts.plan, advertiser.catalog))
    if standing.assets or any(each.is_adopted for each in drafts.plan):
        account = replace(account, assets=tuple(filter(is_adopted, standing.assets)))
        account = with_adopted_as_stocked(account, advertiser)
    return _with_lines(account, advertiser.pinned)


def _with_lines(account: Account, lines: Sequence[Pin]) -> Account:
    """In the drafted ads, so that a text which makes room for a line returns when the line goes."""

    def lined(entity: Entity, _: str) -> Entity:
        if isinstance(entity, SearchAd) and entity.origin in GENERATED:
            return with_lines(entity, lines)
        return entity

    return rebuilt(account, lined) if lines else account


def _groups(
    campaign: PlannedCampaign,
    draft: CampaignDraft,
    kit: BrandKit | None,
    standing: Campaign | None,
    resolve: ResolveGroup,
) -> list[Group]:
    """The groups built so far, in the plan's order whichever was written first."""
    known = {group.id: group for group in standing.groups} if standing else {}
    groups = []
    for planned in campaign.groups:
        group: Group | None = None
        if written := draft.groups.get(planned.id):
            is_taken = written.pinned and _has_own_first_pin(known.get(planned.id))
            group = (resolve_unpinned if is_taken else resolve)(campaign, planned, written, kit)
        elif texts := draft.asset_groups.get(planned.id):
            group = replace(
                texts, name=planned.name, id=planned.id, final_url=planned.final_url, items=planned.entity_ids
            )
        if planned.is_adopted and planned.id in known:
            group = onto_group(known[planned.id], planned, group, written.dropped if written else ())
        if group:
            groups.append(group.with_hold(Hold.NOT_ON_SALE, not planned.is_on_sale))
    return groups


def _has_own_first_pin(standing: Group | None) -> bool:
    """Whether a person has pinned one more headline first. Rewording a pinned one is not that."""
    for ad in standing.ads if isinstance(standing, AdGroup) else ():
        edited = {key.text for key in ad.edited_texts if key.among == "pins"}
        pins = [pin for pin in ad.pins if edited and normalize(pin.text) in edited]
        if len(pins) == len(edited) and any((pin.among, pin.position) == ("headlines", 1) for pin in pins):
            return True
    return False


def leads_somewhere(asset: Asset, advertiser: Input) -> bool:
    """False while its page is gone, as that of a sold-out item is."""
    return all(advertiser.own_spelling(getattr(asset, name)) for name in asset.URLS)


def _assets(advertiser: Input, drafted: Iterable[Asset]) -> Iterator[Asset]:
    for asset in drafted:
        if not isinstance(asset, Snippet):
            yield as_stocked(
                asset.with_hold(Hold.NOT_ON_SALE, not leads_somewhere(asset, advertiser)), advertiser
            )
        elif header := snippet_header(asset.header, advertiser.business.language):
            yield as_stocked(replace(asset, header=header), advertiser)


def _set_up(campaign: Campaign, planned: PlannedCampaign, advertiser: Input) -> Campaign:
    """With the advertiser's settings."""
    business, export, traits = advertiser.business, advertiser.export, planned.kind.traits
    # A campaign whose place Google does not know serves worldwide, so a person must look first.
    is_doubtful = bool(unverified_places(advertiser))
    takes_calls = traits.buys_keywords or traits.has_asset_groups
    call = (replace(business.phone, id="call-asset"),) if business.phone and takes_calls else ()
    unwanted = advertiser.own_negatives if traits.takes_negatives else ()
    suffix, template = (
        "" if traits.promotes_app else each.replace(CAMPAIGN_TAG, planned.id)
        for each in (export.url_suffix, advertiser.google_ads.tracking_template)
    )
    return replace(
        campaign,
        bidding=_bidding(planned, advertiser.budget),
        languages=(google_language(business.language),),
        locations=business.locations,
        excluded_locations=business.excluded_locations,
        schedule=() if traits.promotes_app else advertiser.schedule,
        url_suffix=suffix,
        tracking_template=template,
        labels=advertiser.google_ads.labels,
        eu_political_ads=export.eu_political_ads,
        app=planned.app,
        merchant=advertiser.merchant if planned.is_on_feed else None,
        negatives=tuple(dict.fromkeys((*campaign.negatives, *unwanted))),
        assets=(*campaign.assets, *call),
        status=export.status,
    ).with_hold(Hold.UNVERIFIED_PLACE, is_doubtful)


def _bidding(planned: PlannedCampaign, budget: Budget) -> Bidding:
    match planned.bidding:
        case Strategy.MAXIMIZE_CLICKS:
            return MaximizeClicks(budget.max_cpc if planned.kind.traits.buys_clicks else None)
        case Strategy.MAXIMIZE_CONVERSIONS:
            return MaximizeConversions((budget.target_cpi if planned.app else None) or budget.target_cpa)
        case Strategy.MAXIMIZE_CONVERSION_VALUE:
            return MaximizeConversionValue(budget.target_roas)
    return ManualCpc()
