"""What is named after a category waits while that is sold out."""

from dataclasses import replace

from mads_core.drafting.language import language_of
from mads_core.google import limits
from mads_core.google.assets import Asset, Snippet
from mads_core.google.entity import Hold
from mads_core.input import Input
from mads_core.support.urls import normalize_url


def emptied_categories(old: Input, new: Input) -> tuple[str, ...]:
    """A category whose items are on sale under another name has not sold out."""
    # An input that no longer has a catalog says nothing of stock.
    if not (new.catalog or new.has_empty_catalog):
        return old.emptied
    on_sale = {item.id for item in new.catalog}
    lost = (name for name, items in old.categories.items() if on_sale.isdisjoint(each.id for each in items))
    return tuple(sorted({*old.emptied, *lost} - {"", *new.categories}))


def is_stocked(name: str, advertiser: Input) -> bool:
    """Whether a category on sale has all the words of this name."""
    roots = language_of(advertiser.business.language).roots
    return any(roots(name) <= roots(each) for each in advertiser.categories)


def is_emptied(name: str, advertiser: Input) -> bool:
    """Whether this is the name of a category that has sold out, and of nothing that is still offered."""
    roots = language_of(advertiser.business.language).roots
    return (
        any(roots(name) == roots(each) for each in advertiser.emptied)
        and roots(name) not in (frozenset(), *map(roots, advertiser.business.offers))
        and not is_stocked(name, advertiser)
    )


def as_stocked(asset: Asset, advertiser: Input) -> Asset:
    """The draft keeps what is sold out, so that it returns."""
    if not advertiser.emptied:
        return asset
    if isinstance(asset, Snippet):
        values = tuple(each for each in asset.values if not is_emptied(each, advertiser))
        is_enough = len(values) in limits.SNIPPET_VALUES.count
        return replace(asset, values=values) if is_enough else asset.with_hold(Hold.NOT_ON_SALE)
    pages = {normalize_url(getattr(asset, name)) for name in asset.URLS}
    names = (
        asset.label,
        *(each.name for each in advertiser.business.pages if normalize_url(each.url) in pages),
    )
    return asset.with_hold(Hold.NOT_ON_SALE) if any(is_emptied(each, advertiser) for each in names) else asset
