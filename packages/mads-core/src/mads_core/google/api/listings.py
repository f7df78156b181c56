"""A tree of listing groups as the API's nodes, which an ad group and an asset group spell differently."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from mads_core.google.api.port import Json
from mads_core.google.api.tables import MONEY, Values, at
from mads_core.google.listings import BRAND, PRODUCT_TYPES, Branch, Case, Listing, Tree, in_order, is_whole
from mads_core.support.money import Cents

# The field of each dimension's value, and the values that say which of several it is.
_DIMENSIONS: dict[str, tuple[str, Values]] = {
    BRAND: ("product_brand.value", {}),
    "item ID": ("product_item_id.value", {}),
    "condition": ("product_condition.condition", {}),
    "channel": ("product_channel.channel", {}),
    **{
        name: ("product_type.value", {"product_type.level": f"LEVEL{level}"})
        for level, name in enumerate(PRODUCT_TYPES, 1)
    },
    **{
        f"category {level}": ("product_category.category_id", {"product_category.level": f"LEVEL{level}"})
        for level in range(1, 6)
    },
    **{
        f"custom label {n}": (
            "product_custom_attribute.value",
            {"product_custom_attribute.index": f"INDEX{n}"},
        )
        for n in range(5)
    },
}
_ENUMS = ("condition", "channel")
_BID = "cpc_bid_micros"


@dataclass(frozen=True, slots=True)
class Nodes:
    """One spelling. Each of the three sorts of node has the values that make it so."""

    resource: str
    holder: str
    parent: str
    case: str
    subdivision: Values
    included: Values
    excluded: Values
    takes_bids: bool = False

    def selected(self) -> Iterator[str]:
        cases = (f"{self.case}.{path}" for value, more in _DIMENSIONS.values() for path in (value, *more))
        return (f"{self.resource}.{path}" for path in dict.fromkeys((self.parent, *self.excluded, *cases)))

    def write_case(self, case: Case) -> Values:
        path, selects = _DIMENSIONS[case.dimension]
        value = case.value.upper() if case.dimension in _ENUMS else case.value
        return {f"{self.case}.{name}": each for name, each in (selects | {path: value or None}).items()}

    def write_bid(self, leaf: Listing, usual: Cents | None) -> Values:
        return {_BID: MONEY.write(leaf.max_cpc or usual)} if self.takes_bids and not leaf.is_excluded else {}

    def read(self, bodies: Sequence[Json], usual: Cents | None = None) -> tuple[Tree, dict[Branch, str]]:
        """The tree, and each node's resource name. One divided in a way that mads lacks is left unread."""
        children = defaultdict(list)
        for body in bodies:
            children[at(body, self.parent, "")].append(body)
        nodes: list[tuple[Branch, Json]] = [((), root) for root in children[""][:1]]
        leaves = []
        for branch, body in nodes:
            if below := children[body["resourceName"]]:
                cases = [self._case(each) for each in below]
                if not (named := next(filter(None, cases), None)):
                    return (), {}
                others = Case(named.dimension)
                nodes += (((*branch, case or others), each) for case, each in zip(cases, below, strict=True))
            elif all(at(body, path) == word for path, word in self.excluded.items()):
                leaves.append(Listing(branch, is_excluded=True))
            else:
                bid = MONEY.read(at(body, _BID))
                leaves.append(Listing(branch, max_cpc=None if bid == usual else bid))
        names = {branch: body["resourceName"] for branch, body in nodes}
        return (in_order(leaves), names) if len(names) == len(bodies) and is_whole(leaves) else ((), {})

    def _case(self, body: Json) -> Case | None:
        """None for everything else, whose dimension is that of its siblings."""
        values: Any = at(body, self.case, {})
        for dimension, (path, selects) in _DIMENSIONS.items():
            if (value := at(values, path)) and all(at(values, key) == each for key, each in selects.items()):
                return Case(dimension, value.lower())
        return None


_UNIT = {"listing_group.type": "UNIT"}
IN_AD_GROUP = Nodes(
    "ad_group_criterion",
    "ad_group",
    "listing_group.parent_ad_group_criterion",
    "listing_group.case_value",
    {"listing_group.type": "SUBDIVISION"},
    _UNIT,
    _UNIT | {"negative": True},
    takes_bids=True,
)
_SOURCE = {"listing_source": "SHOPPING"}
IN_ASSET_GROUP = Nodes(
    "asset_group_listing_group_filter",
    "asset_group",
    "parent_listing_group_filter",
    "case_value",
    _SOURCE | {"type": "SUBDIVISION"},
    _SOURCE | {"type": "UNIT_INCLUDED"},
    _SOURCE | {"type": "UNIT_EXCLUDED"},
)
