"""The facts that a text may draw on, and whether they hold its prices and percentages."""

from collections import defaultdict
from functools import cache, cached_property

from mads_core.input.model import Input
from mads_core.rules.claims import sources
from mads_core.rules.claims.figures import Figure, FigureReader, Mention
from mads_core.rules.claims.sources import Source
from mads_core.support.text import as_shown, base_language

# The ids of the catalog items that a text may draw on, besides the business. None is all of them.
Scope = tuple[str, ...] | None
BUSINESS: Scope = ()
EVERYTHING: Scope = None


class Facts:
    """Reads a fact only when a text calls for it, and each only once."""

    def __init__(self, advertiser: Input) -> None:
        self.advertiser = advertiser
        self.business = sources.of_business(advertiser)
        reader = FigureReader(base_language(advertiser.business.language), advertiser.budget.currency)
        self.mentions = cache(lambda text: reader.mentioned(as_shown(text)))
        self.figures = cache(reader.stated)
        self.item = cache(lambda key: sources.of_item(advertiser.items[key]))
        self._in_catalog: set[Figure] = set()
        self._unread = iter(advertiser.catalog)

    def items(self, scope: Scope) -> list[Source]:
        return [self.item(key) for key in scope or () if key in self.advertiser.items]

    def scope_of_page(self, url: str) -> Scope:
        """What leads to an item's page is about that item. Any other page may be about anything."""
        return tuple(self._items_by_page.get(self.advertiser.own_spelling(url), ())) or EVERYTHING

    def missing_amounts(self, text: str, scope: Scope) -> list[str]:
        """The prices and percentages of the text that no fact holds. What they are of is not looked at."""
        if not (mentions := self.mentions(text)):
            return []
        amounts = (each for each in mentions if each.needs_its_figure)
        return list(dict.fromkeys(each.words for each in amounts if not self.holds(each, scope)))

    def holds(self, mention: Mention, scope: Scope) -> bool:
        for source in (*self.items(scope), self.business):
            if any(mention.is_among(self.figures(each)) for each in (*source.statements, *source.names)):
                return True
        return scope is None and self._catalog_holds(mention)

    def in_words(self, scope: Scope) -> str:
        """The facts in a scope, named for a message."""
        if scope == BUSINESS or not self.advertiser.catalog:
            return "the business profile"
        return "the business profile or " + ("the catalog" if scope is None else "its own catalog items")

    def _catalog_holds(self, mention: Mention) -> bool:
        """The catalog is read only as far as it must be, and never twice."""
        if mention.is_among(self._in_catalog):
            return True
        for item in self._unread:
            source = sources.of_item(item)
            figures = set().union(*map(self.figures, (*source.statements, *source.names)))
            self._in_catalog |= figures
            if mention.is_among(figures):
                return True
        return False

    @cached_property
    def _items_by_page(self) -> dict[str | None, list[str]]:
        shared, pages = set(self.advertiser.business.urls), defaultdict(list)
        for item in self.advertiser.catalog:
            if item.url not in shared:
                pages[item.url].append(item.id)
        return dict(pages.items())
