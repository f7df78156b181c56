"""The strategy's share of the budget: which campaigns count toward it, and moving money to them."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import replace
from enum import Enum, auto
from typing import NamedTuple

from mads_core.drafting.drafts import Intent, PlannedCampaign
from mads_core.google.account import AdGroup, Campaign
from mads_core.google.walk import enabled
from mads_core.input import Input
from mads_core.support.money import Cents, apportion_above, smallest_unit
from mads_core.support.text import normalize


class Side(Enum):
    # Every group lands on one of the strategy's products.
    FEATURED = auto()
    OTHER = auto()
    # Brand and App campaigns count for neither.
    APART = auto()


class Stake(NamedTuple):
    """A campaign's budget, and the `least` that it needs. Without that, the budget may not move."""

    side: Side
    budget: Cents
    least: Cents | None = None


class Split(NamedTuple):
    featured: Cents
    other: Cents

    @classmethod
    def of(cls, stakes: Iterable[Stake]) -> "Split":
        stakes = list(stakes)
        return cls(
            *(sum(it.budget for it in stakes if it.side is side) for side in (Side.FEATURED, Side.OTHER))
        )

    @property
    def percent(self) -> int:
        """Rounded down, so that it reaches a whole percentage only when the money does."""
        return self.featured * 100 // sum(self) if any(self) else 0

    def lacking(self, percent: int, currency: str) -> Cents:
        """What must move from the others."""
        step = smallest_unit(currency)
        return max(-(-sum(self) * percent // (100 * step)) * step - self.featured, 0)


def side_of(campaign: PlannedCampaign, advertiser: Input) -> Side:
    if campaign.intent is Intent.BRAND or campaign.kind.traits.promotes_app:
        return Side.APART
    # A feed's groups show products whose pages are not theirs.
    pages = () if campaign.is_on_feed else (each.final_url for each in campaign.groups)
    return Side.FEATURED if _are_featured(pages, advertiser) else Side.OTHER


def planned_split(plan: Iterable[PlannedCampaign], advertiser: Input) -> Split:
    return Split.of(Stake(side_of(each, advertiser), each.daily_budget) for each in plan)


def stake_of(campaign: Campaign, advertiser: Input) -> Stake:
    """With no plan at hand, a brand campaign is one in which most keywords hold a brand term."""
    budget, groups = campaign.daily_budget or 0, enabled(campaign.groups)
    if campaign.kind.traits.promotes_app or not campaign.may_spend:
        return Stake(Side.APART, budget)
    pages = (
        each.final_url
        for group in groups
        for each in (enabled(group.ads) if isinstance(group, AdGroup) else [group])
    )
    if not campaign.merchant and _are_featured(pages, advertiser):
        return Stake(Side.FEATURED, budget)
    terms = [f" {normalize(term)} " for term in advertiser.business.brand_terms]
    texts = [
        f" {normalize(it.text)} " for group in enabled(campaign.ad_groups) for it in enabled(group.keywords)
    ]
    branded = sum(any(term in text for term in terms) for text in texts)
    return Stake(Side.APART if 2 * branded > len(texts) else Side.OTHER, budget)


def _are_featured(pages: Iterable[str], advertiser: Input) -> bool:
    found = map(advertiser.puts_first, pages)
    return next(found, False) and all(found)


def shifted(stakes: Sequence[Stake], percent: int, currency: str) -> list[Cents]:
    """The budgets, with just enough moved to the featured campaigns for `percent`, or all that can be."""
    budgets = [each.budget for each in stakes]
    takers, givers = (
        {
            index: each.least
            for index, each in enumerate(stakes)
            if each.side is side and each.least is not None
        }
        for side in (Side.FEATURED, Side.OTHER)
    )
    spare = sum(budgets[index] - least for index, least in givers.items())
    if takers and (moved := min(Split.of(stakes).lacking(percent, currency), spare)) > 0:
        for floors, change in ((takers, moved), (givers, -moved)):
            were = [budgets[index] for index in floors]
            parts = apportion_above(sum(were) + change, were, [*floors.values()], currency)
            for index, part in zip(floors, parts, strict=True):
                budgets[index] = part
    return budgets


def with_min_share(
    plan: Sequence[PlannedCampaign], advertiser: Input, fixed: Container[str] = ()
) -> tuple[PlannedCampaign, ...]:
    """`fixed` are the ids of the campaigns whose budgets stay."""
    currency = advertiser.budget.currency
    stakes = [
        Stake(
            side_of(each, advertiser),
            each.daily_budget,
            each.kind.least_budget(currency) if each.daily_budget and each.id not in fixed else None,
        )
        for each in plan
    ]
    budgets = shifted(stakes, advertiser.min_share, currency)
    return tuple(replace(each, daily_budget=budget) for each, budget in zip(plan, budgets, strict=True))
