"""The rule on a run whose offers are another day's."""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal

from mads_core.google.account import Account
from mads_core.google.assets import Prices
from mads_core.google.walk import present, texts_of, walk
from mads_core.input.model import Input
from mads_core.input.promotions import local_date
from mads_core.issues import Issue, error
from mads_core.rules.claims.figures import FigureReader
from mads_core.support.text import base_language, few


def date_issues(advertiser: Input, account: Account) -> list[Issue]:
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
    issues = [
        error("E64", "promotions", f'the promotion "{label}" has ended: run `mads update` to take it out')
        for label in ended
    ]
    names = (name for each in advertiser.sellers for name in _at_ended_prices(each, account, today))
    if stale := list(dict.fromkeys(names)):
        message = f"the sale price of {few(stale)} has ended: run `mads update` for today's"
        issues.append(error("E64", "catalog", message))
    return issues


def _at_ended_prices(advertiser: Input, account: Account, today: date) -> Iterator[str]:
    """The items whose ended price the account states. A large feed has some other sale ending every day."""
    ended = [item for item in advertiser.catalog if (item.price_ends or today) < today]
    if not ended:
        return
    reader = FigureReader(base_language(advertiser.business.language), advertiser.budget.currency)
    pages, amounts = set[str](), set[tuple[str, Decimal]]()
    for node in walk(present(account)):
        if isinstance(node.entity, Prices):
            pages.update(row.url for row in node.entity.rows)
        # A text about no item in particular may give the price of any.
        about = [key for each in node.owners for key in getattr(each, "items", ())] or [""]
        mentions = (each for text in texts_of(node.entity) for each in reader.mentioned(text))
        amounts.update((key, each.value) for each in mentions if each.is_amount for key in about)
    for item in ended:
        amount = Decimal(item.price.partition(" ")[0])
        if item.url in pages or not amounts.isdisjoint([(item.id, amount), ("", amount)]):
            yield item.name
