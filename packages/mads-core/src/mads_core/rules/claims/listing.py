"""The claims of an account, for its advertiser to confirm."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from mads_core.google.account import Account, SearchAd
from mads_core.google.entity import Origin
from mads_core.google.walk import serving, texts_of, walk
from mads_core.rules.claims.echoes import Echoes
from mads_core.rules.claims.facts import BUSINESS, Facts
from mads_core.rules.claims.texts import scope_at

# The other ads that a category's pattern filled quote their own catalog rows in the same way.
MOST_OF_A_PATTERN = 10


@dataclass(frozen=True, slots=True)
class Claim:
    """`claim` is the part of `text` that repeats the `fact`, which is empty for a number that none holds.

    A text of the brand kit has no campaign. `address` holds the ids of its campaign and group.
    """

    text: str
    claim: str
    fact: str
    campaign: str = ""
    group: str = ""
    address: tuple[str, ...] = field(default=(), compare=False)

    @property
    def key(self) -> str:
        """What a confirmation holds on to, so that it lapses when the text or the fact changes."""
        return hashlib.sha256(ascii((self.text, self.fact)).encode()).hexdigest()[:12]


def claims_in(account: Account, facts: Facts, kit: frozenset[str]) -> Iterator[Claim]:
    """Each claim that serves, beside the fact of the business, or of its own item, that it repeats."""
    shared: dict[str, None] = {}
    own, filled = [], Counter[str]()
    for node in walk(serving(account)):
        if texts := texts_of(node.entity) if node.entity.TEXTS else ():
            scope, owners = scope_at(node, facts), node.owners
            is_spare = False
            item = facts.advertiser.items.get(scope[0]) if scope else None
            if item and node.entity.origin is Origin.PATTERN and node.entity.is_generated:
                filled[item.category] += 1
                is_spare = filled[item.category] > MOST_OF_A_PATTERN
            for text in texts:
                if text in kit and isinstance(node.entity, SearchAd):
                    shared[text] = None
                elif not is_spare:
                    own.append((text, scope, owners))
    echoes = Echoes(facts)
    for text, scope, owners in (*((text, BUSINESS, ()) for text in shared), *own):
        for words, statement, source in echoes.of(text, scope):
            lacks_name = source is not facts.business and source.name not in statement
            fact = f"{source.name}: {statement}" if lacks_name else statement
            campaign, group, *_ = *(each.label for each in owners), "", ""
            yield Claim(text, words, fact, campaign, group, tuple(each.key for each in owners))
