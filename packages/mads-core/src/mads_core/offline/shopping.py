"""The calls of a Shopping campaign mission."""

from mads_core.drafting.drafts import Intent
from mads_core.offline.assets import negative_step
from mads_core.offline.bids import bid_for
from mads_core.offline.brief import Brief, keyword_stats, profile_from
from mads_core.offline.conversation import Step
from mads_core.offline.repair import in_one_turn
from mads_core.support.money import to_cents, to_units


@in_one_turn
def shopping_steps(brief: Brief) -> list[Step]:
    profile, campaign = profile_from(brief, brief["entities"]), brief["campaign"]
    bid = bid_for(profile, Intent.CATALOG, to_cents(campaign["daily_budget"]), keyword_stats(brief))
    arguments = {"default_cpc": to_units(bid.amount), "cpc_rationale": bid.rationale}
    steps: list[Step] = [
        ("upsert_product_group", {"name": group["name"], **arguments})
        for group in campaign["planned_ad_groups"]
    ]
    words = " ".join(item.name.lower() for item in profile.input.catalog)
    return [*steps, negative_step(profile, words)] if brief["set_negatives"] else steps
