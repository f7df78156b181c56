"""The `[strategy]` table: the products that come first, and their share of the budget."""

from collections.abc import Container, Iterable, Iterator

from mads_core.google.kinds import Kind
from mads_core.input import limits, values
from mads_core.input.model import CatalogItem, Input, ProductStrategy
from mads_core.input.section import Section
from mads_core.support.money import Cents, format_cents
from mads_core.support.urls import normalize_url

_INTENTS = ("purchase", "consideration", "discovery")


def read_strategy(section: Section, notes: str) -> ProductStrategy:
    return ProductStrategy(
        name=section.required("name", values.line(limits.NAME)) or "",
        intent=section.required("intent", values.one_of(_INTENTS)) or "",
        products=section.each("products", values.url, limits.STRATEGY_PRODUCTS),
        min_share=section.required("min_share", values.percentage(0, "write one such as 70")) or 0,
        notes=notes,
    )


def advertisable(advertiser: Input) -> list[CatalogItem]:
    """The strategy's products that neither the focus nor a negative rules out."""
    in_focus = (item for item in advertiser.featured if advertiser.is_in_focus(item.url))
    return [item for item in in_focus if not advertiser.rules_out(item.name)]


def strategy_conflicts(advertiser: Input) -> Iterator[tuple[str, str]]:
    strategy, restricted = advertiser.strategy, advertiser.business.restricted
    if strategy and strategy.intent == "purchase" and restricted:
        advice = "write consideration or discovery"
        yield (
            "strategy.intent",
            f"purchase is not for a restricted business ({', '.join(restricted)}); {advice}",
        )
    if not advertiser.min_share:
        return
    if not advertisable(advertiser):
        yield "strategy.products", "each is outside focus.urls or blocked by business.negatives; add another"
    yield from _unaffordable(advertiser)


def _unaffordable(advertiser: Input) -> Iterator[tuple[str, str]]:
    """The products need a Search campaign, and a campaign on a feed can only be paid from the rest."""
    budget, kinds = advertiser.budget, advertiser.required_kinds

    def least(kinds: Iterable[Kind]) -> Cents:
        return sum(kind.least_budget(budget.currency) for kind in kinds)

    on_feed = [kind for kind in kinds if kind.traits.takes_feed and advertiser.has_feed]
    pool = budget.daily - least(kind for kind in kinds if kind.traits.promotes_app)
    with_search = least(kinds if Kind.SEARCH in kinds else (*kinds, Kind.SEARCH))
    if kinds and least(kinds) <= budget.daily < with_search:
        yield (
            "budget.daily",
            f"leaves nothing for the strategy; raise it to {format_cents(with_search)} or more",
        )
    elif on_feed and least(on_feed) * 100 > pool * (100 - advertiser.min_share):
        problem = f"leaves too little for {' and '.join(on_feed)}, which shows every product"
        yield "strategy.min_share", f"{problem}; lower it, or remove the format"


def missing_products(advertiser: Input, known: Container[str | None] = ()) -> Iterator[str]:
    """Those that no catalog has on sale. One that is `known` has sold out, where any other may be a slip."""
    if not advertiser.strategy:
        return
    sellers = advertiser.sellers
    for index, url in enumerate(advertiser.strategy.products):
        is_sold = any(it.page_of(url) == it.page_of(item.url) for it in sellers for item in it.featured)
        if not is_sold and normalize_url(url) not in known:
            yield f"strategy.products[{index}]: {url} is not the URL of a catalog item that is on sale"
