"""What a click may cost, and which campaigns a budget can feed."""

import tomllib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from statistics import median

from mads_core.drafting.drafts import Intent
from mads_core.google import limits
from mads_core.input.model import KeywordStat
from mads_core.offline.profile import Profile
from mads_core.support.money import Cents, apportion, smallest_unit

# A campaign that buys fewer clicks a day than this learns nothing, and its money is better spent in another.
WORTHWHILE_CLICKS = 5
_PERCENT_OF_GENERIC = {Intent.BRAND: 30, Intent.CATALOG: 80}
_PERCENT_OF_MAX_CPC = 65
_SERVICE_MULTIPLE = 4


@dataclass(frozen=True, slots=True)
class Bid:
    amount: Cents
    rationale: str


@cache
def _click_prices() -> dict[str, Cents]:
    table = tomllib.loads((files("mads_core.offline") / "click_prices.toml").read_text(encoding="utf-8"))
    return {
        currency: int(units) * 100 for units, currencies in table.items() for currency in currencies.split()
    }


def usual_click(currency: str) -> Cents:
    return _click_prices().get(currency, 100)


def bid_for(profile: Profile, intent: Intent, daily: Cents, stats: Iterable[KeywordStat] = ()) -> Bid:
    """From Keyword Planner's range where there is one, else a share of `max_cpc`, else a guess."""
    budget, reasons = profile.input.budget, profile.phrasebook.reasons
    ranges = [
        (low, stat.high_bid or low) for stat in stats if (low := stat.low_bid or (stat.high_bid or 0) // 2)
    ]
    if ranges:
        amount, source = int(median(low + (high - low) / 3 for low, high in ranges)), "measured_bid"
    else:
        if budget.max_cpc:
            generic, source = budget.max_cpc * _PERCENT_OF_MAX_CPC // 100, "capped_bid"
        else:
            multiple = _SERVICE_MULTIPLE if profile.sort in {"service", "software"} else 1
            generic, source = usual_click(budget.currency) * multiple, "guessed_bid"
        # A guess is no reason to let one or two clicks take the day's money.
        amount = min(
            generic * _PERCENT_OF_GENERIC.get(intent, 100) // 100, daily // limits.ADVISED_CLICKS_A_DAY
        )
    step = smallest_unit(budget.currency)
    rounding = max(step, 10 ** (len(str(amount)) - 2) if amount >= 1000 else 5 if amount >= 50 else 1)
    amount = max(amount // rounding * rounding, step)
    return Bid(min(amount, budget.max_cpc or amount), reasons[source])


def share_budget(
    total: Cents, needs: Sequence[Cents], least: Sequence[Cents], weights: Sequence[int], currency: str
) -> list[Cents]:
    """Shares by weight, but none below its need. Where even the needs cannot be met, shares follow them."""
    step = smallest_unit(currency)
    floors = [-(-need // step) * step for need in needs]
    if sum(floors) > total:
        floors, weights = list(least), needs
    spare = total - sum(floors)
    wanted = apportion(total, weights, currency)
    wishes = [max(share - floor, 0) for share, floor in zip(wanted, floors, strict=True)]
    extras = apportion(spare, wishes if any(wishes) else weights, currency)
    shares = [floor + extra for floor, extra in zip(floors, extras, strict=True)]
    # Whole units are easier to read and to change. The first campaign takes what rounding leaves.
    rest = [
        share // 100 * 100 if share // 100 * 100 >= floor else share
        for share, floor in zip(shares, floors, strict=True)
    ][1:]
    return [total - sum(rest), *rest]
