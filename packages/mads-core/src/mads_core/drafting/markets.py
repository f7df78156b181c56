"""An account's markets: the drafts of all of them as one, and each one's share of an account."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from mads_core.drafting.drafts import BrandKit, Drafts, PlannedCampaign
from mads_core.drafting.place_swap import PlaceSwap
from mads_core.google.account import Account, Campaign
from mads_core.google.languages import google_language
from mads_core.input import Input
from mads_core.support.text import normalize


class Share(NamedTuple):
    advertiser: Input
    drafts: Drafts
    account: Account


def in_market(name: str, market: str) -> str:
    """A campaign's name ends in its market's."""
    return name if not market or _is_named_for(name, market) else f"{name} - {market}"


def moved_to(campaign: PlannedCampaign, old: Input, new: Input) -> PlannedCampaign:
    """Named for the new market, in place of the old."""

    def renamed(name: str) -> str:
        stem = PlaceSwap(old, new)(name.removesuffix(f" - {old.market_name}"))
        return in_market(stem, new.market_name) if name else ""

    return replace(campaign, name=renamed(campaign.name), continues=renamed(campaign.continues))


def _is_named_for(name: str, market: str) -> bool:
    return normalize(name).endswith(normalize(f"- {market}"))


def joined(parts: Mapping[str, Drafts]) -> Drafts:
    """By market name. Those under no name are of campaigns that belong to no market."""
    if len(parts) == 1:
        return parts[""]
    kits = [each.brand_kit for each in parts.values() if each.brand_kit]
    return Drafts(
        BrandKit(
            tuple(dict.fromkeys(text for each in kits for text in each.headlines)),
            tuple(dict.fromkeys(text for each in kits for text in each.descriptions)),
        ),
        tuple(replace(one, market=name) for name, each in parts.items() for one in each.plan),
        {key: draft for each in parts.values() for key, draft in each.campaigns.items()},
        kits={name: each.brand_kit for name, each in parts.items()},
    )


def plan_of(plan: Iterable[PlannedCampaign], market: str) -> tuple[PlannedCampaign, ...]:
    return tuple(replace(each, market="") if market else each for each in plan if each.market == market)


def shares(advertiser: Input, drafts: Drafts, account: Account) -> list[Share]:
    """First what belongs to no market, which is everything if there are none, then each market's."""
    if not advertiser.markets:
        return [Share(advertiser, drafts, account)]
    planned, campaigns = {each.id: each.market for each in drafts.plan}, defaultdict(list)
    for campaign in account.campaigns:
        name = planned[campaign.id] if campaign.id in planned else market_of(campaign, advertiser)
        campaigns[name].append(campaign)
    return [
        Share(
            each,
            Drafts(drafts.kits.get(name), plan_of(drafts.plan, name), drafts.campaigns),
            Account(tuple(campaigns[name]), () if name else account.assets),
        )
        for each in (advertiser, *advertiser.markets)
        for name in [each.market_name]
    ]


def market_of(campaign: Campaign, advertiser: Input) -> str:
    """The one that it is named for, or else the only one that holds its locations and its language."""
    named = [
        each.market_name for each in advertiser.markets if _is_named_for(campaign.name, each.market_name)
    ]
    places = {each.key for each in campaign.locations}
    holding = [
        each.market_name
        for each in advertiser.markets
        if places and places <= {place.key for place in each.business.locations}
        if not campaign.languages or google_language(each.business.language) in campaign.languages
    ]
    return max(named, key=len, default=holding[0] if len(holding) == 1 else "")


def together(accounts: Iterable[Account]) -> Account:
    first, *others = accounts
    campaigns = (*first.campaigns, *(campaign for each in others for campaign in each.campaigns))
    return replace(first, campaigns=campaigns) if others else first
