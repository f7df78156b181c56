"""Which bid strategies the advertiser's settings leave open."""

from mads_core.google.bidding import Strategy
from mads_core.google.kinds import Kind
from mads_core.input.model import Input

_VALUE = Strategy.MAXIMIZE_CONVERSION_VALUE


def strategies_for(kind: Kind, advertiser: Input) -> tuple[Strategy, ...]:
    """The default first. Where tracking is lacking and nothing does without, those that need it."""
    traits, budget, chosen = kind.traits, advertiser.budget, advertiser.search_bidding
    if traits.buys_keywords:
        return (chosen,)
    if budget.target_roas and _VALUE in traits.strategies:
        return (_VALUE,)
    if traits.buys_clicks:
        return (chosen if chosen is Strategy.MAXIMIZE_CLICKS else Strategy.MANUAL_CPC,)
    has_values = chosen is _VALUE or (advertiser.merchant and not budget.target_cpa)
    fitting = tuple(each for each in traits.strategies if has_values or each is not _VALUE)
    is_tracked = advertiser.business.conversion_tracking
    return tuple(each for each in fitting if is_tracked or not each.needs_tracking) or fitting
