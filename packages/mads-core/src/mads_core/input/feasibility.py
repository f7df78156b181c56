"""Settings that are each valid but that no plan could satisfy together, or that may not do what is meant."""

from collections.abc import Callable, Iterator

from mads_core.google.bidding import Strategy
from mads_core.google.kinds import IMAGE_KINDS, Kind
from mads_core.google.pins import always_shows, position_of
from mads_core.input.bidding import strategies_for
from mads_core.input.model import Input
from mads_core.input.shelves import Division
from mads_core.input.strategy import missing_products, strategy_conflicts
from mads_core.input.tracking import doubled_tags
from mads_core.support.money import format_cents

Conflict = tuple[str, str]

_TRACKING = "conversion tracking; set it up in Google Ads and set business.conversion_tracking = true"


def conflicts(advertiser: Input, is_set: Callable[[str], bool]) -> Iterator[Conflict]:
    """Each as a key and a message. A key that `is_set` to a bad value has been reported already."""
    for kind in advertiser.formats:
        for need in _unmet_needs(kind, advertiser, is_set):
            yield "campaigns.formats", f"{kind} needs {need}, or remove the format"
        if advertiser.pinned and not kind.traits.buys_keywords:
            yield (
                "campaigns.formats",
                f"{kind} cannot pin, so its ads would lack the [[pinned]] lines; remove the format, or "
                "build it from a business.toml without them",
            )
    if advertiser.search_bidding is Strategy.MAXIMIZE_CLICKS and not is_set("budget.max_cpc"):
        yield "campaigns.search_bidding", "maximize_clicks needs a cap on each click; set budget.max_cpc"
    if not advertiser.business.conversion_tracking:
        if (bidding := advertiser.search_bidding).needs_tracking:
            yield "campaigns.search_bidding", f"{bidding} needs {_TRACKING}, or use manual_cpc"
        if advertiser.budget.target_roas:
            yield "budget.target_roas", f"needs {_TRACKING}, or remove the target"
    yield from _undivided(advertiser, is_set)
    kinds = advertiser.required_kinds or (Kind.SEARCH,)
    least = sum(kind.least_budget(advertiser.budget.currency) for kind in kinds)
    if 0 < advertiser.budget.daily < least:
        yield (
            "budget.daily",
            f"is too little for {' and '.join(kind.traits.title for kind in kinds)}; "
            f"raise it to {format_cents(least)} or more",
        )
    if advertiser.broad_match and not advertiser.search_bidding.needs_tracking:
        yield (
            "campaigns.broad_match",
            'needs bids that follow conversions; set search_bidding = "maximize_conversions", or remove it',
        )
    if advertiser.broad_match and advertiser.focus and advertiser.focus.terms:
        yield "campaigns.broad_match", "would buy searches without the focus.terms; remove one of the two"
    yield from _blocked_focus(advertiser)
    yield from strategy_conflicts(advertiser)


def cautions(advertiser: Input) -> Iterator[str]:
    """Notes on settings that are allowed but often a slip."""
    business = advertiser.business
    for term in business.brand_terms:
        if negative := next(advertiser.unwanted.blocking(term), None):
            yield f'Your negative "{negative.text}" blocks searches for your brand term "{term}".'
    if advertiser.budget.target_cpi and not advertiser.apps:
        yield "budget.target_cpi is not used: there is no [[app]]."
    values_orders = advertiser.search_bidding is Strategy.MAXIMIZE_CONVERSION_VALUE or any(
        Strategy.MAXIMIZE_CONVERSION_VALUE in strategies_for(kind, advertiser) for kind in advertiser.formats
    )
    if advertiser.budget.target_roas and not (values_orders or advertiser.has_feed):
        yield 'Search bids to budget.target_roas only with search_bidding = "maximize_conversion_value".'
    if advertiser.merchant and not advertiser.has_feed:
        why = (
            "show every product, against [focus]" if advertiser.focus else "cannot hold the [[pinned]] lines"
        )
        yield f"No campaign is planned on the feed of [merchant]: its ads {why}."
    if advertiser.promotable_apps not in ((), advertiser.apps):
        yield f"The App Store app gets no campaign: that needs {_TRACKING}."
    yield from (f"{each}." for each in missing_products(advertiser))
    if doubled := doubled_tags(advertiser):
        yield (
            f"Both export.url_suffix and google_ads.tracking_template set {', '.join(doubled)}, so a page "
            "gets each twice. Take them out of one."
        )
    for line in (each for each in advertiser.pinned if not always_shows(each)):
        yield (
            f'Google does not always show {position_of(line)}. If "{line.text}" must be seen, pin it to '
            "headline 1, headline 2 or description 1."
        )


def _unmet_needs(kind: Kind, advertiser: Input, is_set: Callable[[str], bool]) -> Iterator[str]:
    if kind in IMAGE_KINDS and IMAGE_KINDS[kind].needs_logo and not is_set("brand.logo"):
        yield "a logo; set brand.logo"
    if kind.traits.needs_feed and advertiser.merchant is None:
        yield "a Merchant Center account; add [merchant] with its id"
    if kind.traits.needs_feed and advertiser.focus:
        yield "the whole shop, since it advertises every product; remove [focus]"
    if kind.traits.promotes_app:
        if not advertiser.apps:
            yield "an app; add [app] with its store and id"
        if advertiser.promotable_apps or not advertiser.apps:
            return
    if (
        all(each.needs_tracking for each in kind.traits.strategies)
        and not advertiser.business.conversion_tracking
    ):
        yield _TRACKING


def _undivided(advertiser: Input, is_set: Callable[[str], bool]) -> Iterator[Conflict]:
    """A shop that has sold out has an empty catalog, and no fault."""
    division = advertiser.division
    if division and not advertiser.shelves and (advertiser.catalog or not is_set("catalog.file")):
        column = "brand" if division is Division.BRAND else "product_type"
        yield "merchant.listing_groups", f"no catalog item has a {column}; add that column, or remove the key"


def _blocked_focus(advertiser: Input) -> Iterator[Conflict]:
    for index, terms in enumerate(advertiser.focus.terms if advertiser.focus else ()):
        blockers = [next(advertiser.unwanted.blocking(term), None) for term in terms]
        if blockers and all(blockers):
            names = ", ".join(dict.fromkeys(f'"{blocker.text}"' for blocker in blockers if blocker))
            yield (
                "business.negatives",
                f"every keyword must hold a term of focus.terms[{index}], and all are blocked by {names}; "
                "remove a negative or add a term",
            )
