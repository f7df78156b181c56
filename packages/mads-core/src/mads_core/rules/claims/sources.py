"""What counts as a fact. The rules, the auditor, the report and `update` all take theirs from here."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from mads_core.input.model import CatalogItem, Input
from mads_core.support.sentences import sentences

_MOST_PLACES = 30


@dataclass(frozen=True, slots=True)
class Source:
    """The business, an item or a category. `labels` are names and titles, by what they are of."""

    name: str
    statements: tuple[str, ...]
    labels: dict[str, Sequence[str]] = field(default_factory=dict)

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name, *(each for some in self.labels.values() for each in some))


def of_business(advertiser: Input) -> Source:
    business, focus = advertiser.business, advertiser.focus
    labels = _filled(
        also_called=business.brand_terms,
        site=[business.url],
        goal=[business.goal],
        offers=business.offers,
        pages=[*(page.name for page in business.pages), focus.name if focus else ""],
        advertises_in=[place.label for place in business.locations[:_MOST_PLACES]],
    )
    lines = [line.text for line in advertiser.pinned]
    for sale in (each for each in advertiser.sales if each.is_running):
        lines += filter(None, (sale.promotion.label, sale.headline, sale.description))
    return Source(business.name, (*sentences(business.description), *business.highlights, *lines), labels)


def of_item(item: CatalogItem) -> Source:
    statements = tuple(filter(None, (item.stated_price, *sentences(item.notes))))
    return Source(item.name, statements, _filled(also_called=item.aliases, category=[item.category]))


def in_common(items: Sequence[Source]) -> Source:
    """What holds for every one of these items."""
    if not items:
        return Source("", ())
    shared = set(items[0].statements).intersection(*(each.statements for each in items))
    categories = {"".join(each.labels.get("category", ())) for each in items}
    return Source(categories.pop() if len(categories) == 1 else "", tuple(sorted(shared)))


def _filled(**labels: Iterable[str]) -> dict[str, Sequence[str]]:
    return {kind: names for kind, some in labels.items() if (names := tuple(filter(None, some)))}
