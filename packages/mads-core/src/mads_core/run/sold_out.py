"""Texts about a range that name an item which has left it."""

from collections.abc import Container, Iterator

from mads_core.drafting.drafts import Drafts, GroupDraft
from mads_core.drafting.texts import Outdated
from mads_core.google.assets import Sitelink
from mads_core.google.keywords import Phrases, folded_words, is_one_word
from mads_core.input.model import CatalogItem, Input
from mads_core.rules.claims.facts import Facts
from mads_core.rules.claims.texts import drafted_texts
from mads_core.support.text import quoted


def naming_what_is_gone(
    drafts: Drafts, old: Input, facts: Facts, known: Container[str]
) -> Iterator[Outdated]:
    """But for the `known` texts. An item's own group and sitelink pause instead."""
    on_sale = {item.id for item in facts.advertiser.catalog}
    gone = [item for item in old.catalog if item.id not in on_sale]
    if not gone:
        return
    names: Phrases[tuple[str, CatalogItem]] = Phrases()
    # Of two items with one name, the one on sale is meant.
    for item in (*facts.advertiser.catalog, *gone):
        short = drafts.names.get(item.id)
        for name in (item.name, short.text) if short else (item.name,):
            names.add(folded_words(name), (name, item))
    for each in drafted_texts(drafts, facts, lambda group: not (group.only_item or group.is_adopted)):
        is_subject = isinstance(each.holder, GroupDraft) and each.text in each.holder.pinned
        if (
            each.text in known
            or is_subject
            or isinstance(each.holder, Sitelink)
            or each.place.holder == "pattern"
        ):
            continue
        found = names.within(folded_words(each.text))
        sold = " | ".join(name.lower() for name, item in found if item.id in on_sale)
        for name, item in found:
            # One word may be a coincidence, unless the text is about that item.
            is_meant = not is_one_word(name) or item.id in (each.scope or ()) or name == each.text
            if item.id not in on_sale and is_meant and name.lower() not in sold:
                why = f"it names {quoted(name)}, which is no longer on sale"
                yield Outdated(each.text, why, each.slot, each.scope, (each.place,), breaks_a_rule=False)
                break
