"""Campaigns and groups that no agent planned: how they enter the plan, and what a draft does to them."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from mads_core.drafting.drafts import SECOND_AD, Drafts, Intent, PlannedCampaign, PlannedGroup
from mads_core.drafting.markets import Share, shares
from mads_core.google.account import Account, AdGroup, AssetGroup, Campaign, Group, SearchAd
from mads_core.google.entity import EVERY_FIELD, GENERATED, Origin, Status, new_id
from mads_core.google.walk import Part, enabled
from mads_core.input.model import Input
from mads_core.support.text import normalize
from mads_core.support.urls import normalize_url

# The id of the item whose page this is, in whichever variant.
_ItemAt = Callable[[str], str | None]


def following(drafts: Drafts, account: Account, advertiser: Input) -> Drafts:
    """The drafts, with a plan that has the account's names and budgets, and all that people added to it."""
    # Beside an account that mads made, a campaign that someone made in Google Ads stays theirs.
    is_adopted = not drafts.plan or any(each.origin is Origin.LIVE for each in drafts.plan)
    adoptable = {Origin.PERSON, Origin.LIVE} if is_adopted else {Origin.PERSON}
    plan = (
        replace(each, market=share.advertiser.market_name) if advertiser.markets else each
        for share in shares(advertiser, drafts, account)
        for each in _following(share, adoptable)
    )
    return drafts.with_plan(tuple(plan))


def _following(share: Share, adoptable: Container[Origin]) -> tuple[PlannedCampaign, ...]:
    advertiser, drafts, account = share
    planned = {campaign.id: campaign for campaign in drafts.plan}
    item_at = _item_finder(advertiser)
    plan = []
    for campaign in account.campaigns:
        known = planned.get(campaign.id)
        # One that was paused before mads met it has no share in the budget.
        if known or (campaign.origin in adoptable and campaign.may_spend):
            known = known or _adopted(campaign)
            groups = tuple(_groups(known, campaign, item_at))
            plan.append(
                replace(known, name=campaign.name, daily_budget=campaign.daily_budget or 0, groups=groups)
            )
            planned.pop(campaign.id, None)
    # What is planned and not in the account was left out for a dead page, or is yet to be exported.
    return (*plan, *planned.values())


def _adopted(campaign: Campaign) -> PlannedCampaign:
    strategy = campaign.bidding.strategy
    return PlannedCampaign(
        campaign.name,
        campaign.kind,
        Intent.GENERIC,
        0,
        strategy,
        "",
        (),
        campaign.id,
        campaign.origin,
        app=campaign.app,
    )


def _item_finder(advertiser: Input) -> _ItemAt:
    """A page that the business names too is more than one item's."""
    shared = set(map(normalize_url, advertiser.business.urls))
    ids = {normalize_url(item.url): item.id for item in advertiser.items.values()}
    return lambda url: None if normalize_url(url) in shared else ids.get(advertiser.page_of(url))


def _groups(planned: PlannedCampaign, campaign: Campaign, item_at: _ItemAt) -> Iterator[PlannedGroup]:
    if not campaign.kind.traits.strategies:
        return
    names = {group.id: group.name for group in campaign.groups}
    for known in planned.groups:
        name = names.get(known.id, known.name)
        yield known if name == known.name else replace(known, name=name)
    for group in campaign.groups:
        if (
            group.id not in planned.by_id
            and group.origin not in GENERATED
            and group.status is not Status.REMOVED
        ):
            yield _tied(
                PlannedGroup(group.name, group.name, "", id=group.id, origin=group.origin), group, item_at
            )


def _tied(planned: PlannedGroup, group: Group, item_at: _ItemAt) -> PlannedGroup:
    """A group sells an item if all its ads lead there."""
    urls = [ad.final_url for ad in enabled(group.ads)] if isinstance(group, AdGroup) else [group.final_url]
    item = item_at(urls[0]) if len(set(map(normalize_url, urls))) == 1 else None
    items = (item,) if item else ()
    return replace(planned, final_url=next(iter(urls), planned.final_url), entity_ids=items)


def with_items_tied(drafts: Drafts, account: Account, advertiser: Input) -> Drafts:
    """An adopted group's item may have been sold out, or not listed yet, when the group was adopted."""
    if not any(group.is_adopted and not group.entity_ids for _, group in drafts.groups()):
        return drafts
    item_at = _item_finder(advertiser)
    standing = {(each.id, group.id): group for each in account.campaigns for group in each.groups}

    def tied(campaign: PlannedCampaign, planned: PlannedGroup) -> PlannedGroup:
        group = standing.get((campaign.id, planned.id))
        return (
            _tied(planned, group, item_at)
            if group and planned.is_adopted and not planned.entity_ids
            else planned
        )

    return drafts.with_plan(
        tuple(replace(each, groups=tuple(tied(each, group) for group in each.groups)) for each in drafts.plan)
    )


def onto_campaign(standing: Campaign, drafted: Campaign) -> Campaign:
    return replace(
        standing,
        name=drafted.name,
        ad_groups=drafted.ad_groups,
        asset_groups=drafted.asset_groups,
        negatives=_added(standing.negatives, drafted.negatives),
        assets=_added(standing.assets, drafted.assets),
    )


def onto_group(
    standing: Group, planned: PlannedGroup, drafted: Group | None, dropped: Sequence[str]
) -> Group:
    """A draft replaces a bid and the texts of one ad. It adds keywords and negatives to those that stand."""
    standing = replace(standing, name=planned.name, items=planned.entity_ids)
    if isinstance(standing, AssetGroup):
        kept: dict[str, Any] = {
            name: getattr(standing, name) for name in ("status", "holds", "ad_name", "listings")
        }
        return replace(drafted, **kept) if drafted else standing
    ads = tuple(ad for ad in standing.ads if ad.id != SECOND_AD)
    if planned.entity_ids:
        ads = tuple(_moved(ad, planned.final_url) for ad in ads)
    if not isinstance(drafted, AdGroup):
        return replace(standing, ads=ads)
    first = next((ad for ad in drafted.ads if ad.id != SECOND_AD), None)
    keywords = (keyword for keyword in standing.keywords if normalize(keyword.text) not in dropped)
    return replace(
        standing,
        max_cpc=drafted.max_cpc or standing.max_cpc,
        keywords=_added(keywords, drafted.keywords),
        negatives=_added(standing.negatives, drafted.negatives),
        ads=(*(_rewritten(ads, first) if first else ads), *(ad for ad in drafted.ads if ad is not first)),
    )


def _moved(ad: SearchAd, url: str) -> SearchAd:
    is_elsewhere = ad.status is Status.ENABLED and normalize_url(ad.final_url) != normalize_url(url)
    return replace(ad, final_url=url) if is_elsewhere else ad


def _added(standing: Iterable[Part], drafted: Iterable[Part]) -> tuple[Part, ...]:
    theirs = {
        each.key: each
        for each in standing
        if each.origin not in GENERATED and each.status is not Status.REMOVED
    }
    return (*theirs.values(), *(each for each in drafted if each.key not in theirs))


def ad_to_rewrite(ads: Sequence[SearchAd]) -> SearchAd | None:
    """The one that mads added, or else the first that serves and that was adopted."""
    ads = [ad for ad in ads if ad.id != SECOND_AD]
    adopted = (ad for ad in enabled(ads) if EVERY_FIELD not in ad.by_hand)
    return next((ad for ad in ads if ad.origin in GENERATED), None) or next(adopted, None)


def _rewritten(ads: tuple[SearchAd, ...], drafted: SearchAd) -> tuple[SearchAd, ...]:
    old = ad_to_rewrite(ads)
    if old is None:
        return (*ads, replace(drafted, id=new_id("ad", {ad.id for ad in ads})))
    texts = {name: getattr(drafted, name) for name in (*drafted.TEXTS, *(["pins"] if drafted.pins else ()))}
    return tuple(replace(ad, **texts) if ad is old else ad for ad in ads)
