"""Search volumes and bids from the Keyword Planner, which the lowest access levels may not use."""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple

from mads_core.google.api.client import Customer, call
from mads_core.google.api.tables import cents_of
from mads_core.support.money import Cents, smallest_unit

SEEDS_A_CALL = 20
# Planning allows one request a second.
PAUSE = 1.0
_MOST_PLACES = 10
_IDEAS_A_CALL = 1000


class Idea(NamedTuple):
    text: str
    monthly_searches: int | None
    low_bid: Cents | None
    high_bid: Cents | None


async def keyword_ideas(
    customer: Customer, seeds: Sequence[str], language: str, places: Sequence[int]
) -> list[Idea]:
    """On Google's own search only, in the customer's currency. `language` is Google's code."""
    rows = await customer.search(
        "language_constant", ["language_constant.id"], f"language_constant.code = '{language}'"
    )
    scope = {
        "language": rows[0]["languageConstant"]["resourceName"] if rows else None,
        "geoTargetConstants": [f"geoTargetConstants/{each}" for each in places[:_MOST_PLACES]],
        "keywordPlanNetwork": "GOOGLE_SEARCH",
        "pageSize": _IDEAS_A_CALL,
    }
    step, ideas = smallest_unit(customer.currency), []
    for start in range(0, len(seeds), SEEDS_A_CALL):
        await asyncio.sleep(PAUSE if start else 0)
        body = scope | {"keywordSeed": {"keywords": seeds[start : start + SEEDS_A_CALL]}}
        reply = await call(
            customer.api, f"customers/{customer.number}:generateKeywordIdeas", body, customer.manager
        )
        for each in reply.get("results", ()):
            metrics = each.get("keywordIdeaMetrics", {})
            low, high = (
                round(cents_of(metrics.get(f"{end}TopOfPageBidMicros")) / step) * step or None
                for end in ("low", "high")
            )
            searches = metrics.get("avgMonthlySearches")
            ideas.append(Idea(each["text"], None if searches is None else int(searches), low, high))
    return ideas
