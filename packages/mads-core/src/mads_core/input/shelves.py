"""The catalog as Merchant Center divides it: by product type or by brand."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING

from mads_core.google import limits
from mads_core.google.listings import BRAND, PRODUCT_TYPES, Branch, Case
from mads_core.support.text import normalize

if TYPE_CHECKING:
    from mads_core.input.model import CatalogItem


class Division(StrEnum):
    CATEGORY = "category"
    BRAND = "brand"


@dataclass(frozen=True, slots=True)
class Shelf:
    """A category or a brand. `path` is as the catalog spells it: `Kitchen > Knives`."""

    path: str
    branch: Branch
    items: list["CatalogItem"] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.path if self.branch[0].dimension == BRAND else self.path.rpartition(">")[2].strip()


class Shelves(dict[Branch, Shelf]):
    """The largest first. Without a `division`, by category if the catalog has any."""

    def __init__(self, catalog: Sequence["CatalogItem"], division: Division | None) -> None:
        has_categories = any(item.listed_type for item in catalog)
        self.division = division or (Division.CATEGORY if has_categories else Division.BRAND)
        self._size = len(catalog)
        # What has no category, or no brand.
        self.loose = Shelf("", ())
        found: dict[Branch, Shelf] = {}
        for item in catalog:
            path = item.brand if self.division is Division.BRAND else item.listed_type
            if branch := self._branch(path):
                found.setdefault(branch, Shelf(path, branch)).items.append(item)
            else:
                self.loose.items.append(item)
        super().__init__(sorted(found.items(), key=lambda each: -len(each[1].items)))

    def _branch(self, path: str) -> Branch:
        if self.division is Division.BRAND:
            return (Case(BRAND, path.lower()),) if path else ()
        levels = filter(None, (level.strip().lower() for level in path.split(">")))
        return tuple(map(Case, PRODUCT_TYPES, levels))

    def named(self, name: str) -> Branch:
        """By its whole path or, where only one has it, by its last part. It may not exist."""
        if (branch := self._branch(name.strip())) in self:
            return branch
        alike = [each.branch for each in self.values() if normalize(each.name) == normalize(name)]
        return alike[0] if len(alike) == 1 else branch

    def worth_a_group(self) -> list[Shelf]:
        """One that holds the whole catalog would leave nothing to tell it from."""
        return [each for each in self.values() if limits.PRODUCTS_FOR_A_GROUP <= len(each.items) < self._size]
