"""The rule on a run whose offers are another day's."""

from mads_core.input.model import Input
from mads_core.input.promotions import local_date
from mads_core.issues import Issue, error


def date_issues(advertiser: Input) -> list[Issue]:
    """Google starts and stops a promotion's asset on time. Texts and prices have no dates."""
    today = local_date()
    if (day := advertiser.prepared_for) and day > today:
        message = (
            f"this run has the offers and prices of {day}: send it no earlier, or run `mads update` "
            "for today's"
        )
        return [error("E64", "promotions", message)]
    ended = dict.fromkeys(
        sale.promotion.label
        for each in advertiser.sellers
        for sale in each.sales
        if sale.is_running and (sale.promotion.ends or today) < today
    )
    return [
        error("E64", "promotions", f'the promotion "{label}" has ended: run `mads update` to take it out')
        for label in ended
    ]
