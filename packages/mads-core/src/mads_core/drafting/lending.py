"""Performance Max answers searches too, so it gets the assets and negatives that were written for Search."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from mads_core.drafting.drafts import Intent, PlannedCampaign
from mads_core.google.account import Campaign, Keyword
from mads_core.google.keywords import Negatives, as_keyword
from mads_core.input.model import CatalogItem

# Whose assets and negatives suit the widest audience, first.
_LENDERS = (Intent.GENERIC, Intent.CATALOG, Intent.BRAND)


def with_lent_parts(
    campaigns: Sequence[Campaign], plan: Sequence[PlannedCampaign], catalog: Sequence[CatalogItem]
) -> tuple[Campaign, ...]:
    """No draft holds a copy, so what an update or a revision changes in Search changes there too."""
    ours = [(it, each) for it, each in zip(plan, campaigns, strict=True) if not it.is_adopted]
    searching = [(it.intent, each) for it, each in ours if it.kind.traits.buys_keywords]
    lender = next((each for wanted in _LENDERS for intent, each in searching if intent is wanted), None)
    borrowers = {it.id for it, _ in ours if it.kind.traits.has_asset_groups}
    if not (lender and borrowers):
        return tuple(campaigns)
    negatives = _blocking_none(lender.negatives, _wanted_searches(campaigns, catalog))
    return tuple(
        replace(each, assets=lender.assets, negatives=tuple(dict.fromkeys((*negatives, *each.negatives))))
        if each.id in borrowers
        else each
        for each in campaigns
    )


def _wanted_searches(campaigns: Iterable[Campaign], catalog: Iterable[CatalogItem]) -> Iterator[str]:
    for campaign in campaigns:
        yield from (keyword.text for group in campaign.ad_groups for keyword in group.keywords)
        yield from (theme for group in campaign.asset_groups for theme in group.search_themes)
    yield from (as_keyword(item.name) for item in catalog)


def _blocking_none(negatives: Sequence[Keyword], searches: Iterable[str]) -> list[Keyword]:
    """A negative that only sends a search to another campaign is not one that the business never wants."""
    index = Negatives(negatives)
    blocking = {negative for search in set(searches) for negative in index.blocking(search)}
    return [each for each in negatives if each not in blocking]
