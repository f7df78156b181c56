"""Performance Max answers searches too, so it gets the assets and negatives that were written for Search."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from mads_core.drafting.cross_negatives import blocked_searches, searches_of
from mads_core.drafting.drafts import Intent, PlannedCampaign
from mads_core.google.account import Campaign
from mads_core.google.keywords import as_keyword
from mads_core.input.model import CatalogItem

# Whose assets and negatives suit the widest audience, first.
_LENDERS = (Intent.GENERIC, Intent.CATALOG, Intent.BRAND)


def with_lent_parts(
    campaigns: Sequence[Campaign], plan: Sequence[PlannedCampaign], catalog: Sequence[CatalogItem]
) -> tuple[Campaign, ...]:
    """No draft holds a copy, so what an update or a revision changes in Search changes there too."""
    ours = [(it, each) for it, each in zip(plan, campaigns, strict=True) if not it.is_adopted]
    searching = [(it.intent, each) for it, each in ours if it.kind.traits.buys_keywords]
    lender = next((each for best in _LENDERS for intent, each in searching if intent is best), None)
    borrowers = {it.id for it, _ in ours if it.kind.traits.has_asset_groups}
    if not (lender and borrowers):
        return tuple(campaigns)
    # A negative that only sends a search to another campaign is not one that the business never wants.
    wanted = chain(*map(searches_of, campaigns), (as_keyword(item.name) for item in catalog))
    blocking = blocked_searches(lender.negatives, wanted)
    negatives = [each for each in lender.negatives if each not in blocking]
    return tuple(
        replace(each, assets=lender.assets, negatives=tuple(dict.fromkeys((*negatives, *each.negatives))))
        if each.id in borrowers
        else each
        for each in campaigns
    )
