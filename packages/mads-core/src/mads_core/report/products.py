"""A group's products as a report shows them: its listing groups, and a few of the ads that they give."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import chain, islice, zip_longest

from mads_core.drafting.placeholders import shown_price
from mads_core.google.account import Campaign, Group
from mads_core.google.bidding import ManualCpc
from mads_core.google.listings import BRAND, PRODUCT_TYPES, Listing
from mads_core.input.model import CatalogItem, Input
from mads_core.report.figures import Figures

_ADS_SHOWN = 3


@dataclass(frozen=True, slots=True)
class Products:
    """A row is a listing group, its number of items and its bid. An ad is a title and a price."""

    rows: tuple[tuple[str, str, str], ...]
    ads: tuple[tuple[str, str], ...]


def summarize_products(campaign: Campaign, group: Group, advertiser: Input, figures: Figures) -> Products:
    held: defaultdict[Listing | None, list[CatalogItem]] = defaultdict(list)
    for shelf in (*advertiser.shelves.values(), advertiser.shelves.loose):
        fitting = (
            leaf for leaf in group.listings if all(not it.value or it in shelf.branch for it in leaf.branch)
        )
        # Everything else comes after its siblings.
        held[next(fitting, None)] += shelf.items
    known = (BRAND,) if advertiser.shelves.division == BRAND else PRODUCT_TYPES
    is_countable = advertiser.catalog and all(
        case.dimension in known for leaf in group.listings for case in leaf.branch
    )

    def row(leaf: Listing) -> tuple[str, str, str]:
        bid = isinstance(campaign.bidding, ManualCpc) and (leaf.max_cpc or getattr(group, "max_cpc", None))
        verdict = "excluded" if leaf.is_excluded else figures.money(bid) if bid else "included"
        return leaf.name, figures.number(len(held[leaf])) if is_countable else "", verdict

    included = (held[leaf][:_ADS_SHOWN] for leaf in group.listings if is_countable and not leaf.is_excluded)
    shown = islice(filter(None, chain.from_iterable(zip_longest(*included))), _ADS_SHOWN)
    ads = ((item.name, shown_price(item.price, advertiser.business.language)) for item in shown)
    return Products(tuple(map(row, group.listings)), tuple(ads))
