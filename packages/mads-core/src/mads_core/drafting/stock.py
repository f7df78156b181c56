"""What is named after a category waits while that is sold out."""

from dataclasses import replace
from typing import TypeGuard

from mads_core.drafting.language import language_of
from mads_core.google import limits
from mads_core.google.account import Account
from mads_core.google.assets import Asset, Snippet
from mads_core.google.entity import EVERY_FIELD, Entity, Hold, Origin
from mads_core.google.walk import rebuilt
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
    return asset.with_hold(Hold.NOT_ON_SALE) if _is_about_an_emptied(asset, advertiser) else asset


def is_adopted(entity: Entity) -> TypeGuard[Asset]:
    """An asset that the account came with. One that a person has added since is theirs to pause."""
    return isinstance(entity, Asset) and entity.origin is Origin.LIVE and EVERY_FIELD not in entity.by_hand


def with_adopted_as_stocked(account: Account, advertiser: Input) -> Account:
    """No draft could give a snippet its value back, so it waits whole."""
    gone = {normalize_url(item.url) for item in advertiser.gone if not advertiser.own_spelling(item.url)}

    def stocked(entity: Entity, _: str) -> Entity:
        if not is_adopted(entity):
            return entity
        is_sold_out = not gone.isdisjoint(_pages(entity)) or _is_about_an_emptied(entity, advertiser)
        return entity.with_hold(Hold.NOT_ON_SALE, is_sold_out)

    return rebuilt(account, stocked)


def _pages(asset: Asset) -> set[str | None]:
    return {normalize_url(getattr(asset, name)) for name in asset.URLS}


def _is_about_an_emptied(asset: Asset, advertiser: Input) -> bool:
    pages = _pages(asset)
    names = (
        *(asset.values if isinstance(asset, Snippet) else [asset.label]),
        *(each.name for each in advertiser.business.pages if normalize_url(each.url) in pages),
    )
    return any(is_emptied(each, advertiser) for each in names)
