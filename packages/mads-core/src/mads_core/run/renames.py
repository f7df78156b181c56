"""Following the new name of an item, or of the business, into texts and keywords."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

from mads_core.drafting.drafts import KeywordSpec, ShortName
from mads_core.drafting.texts import Written, texts_in, with_text
from mads_core.google import limits
from mads_core.google.account import Account, AdGroup, Keyword
from mads_core.google.entity import GENERATED, Entity, Hold
from mads_core.google.keywords import as_keyword, folded_words
from mads_core.google.walk import rebuilt
from mads_core.input import Input
from mads_core.input.model import CatalogItem
from mads_core.support.text import distinct, length, normalize

_Written = TypeVar("_Written", bound=Written)
_LENGTHS = {"headlines": limits.HEADLINE, "second_headlines": limits.HEADLINE, "text": limits.SITELINK}


class _Rename(NamedTuple):
    """`was` are the old name's forms in ads and `now` the new one's, the best first.

    `searches` pairs each old search with its successor. `lost` are the words that no longer describe it.
    """

    title: tuple[str, str]
    was: tuple[str, ...]
    now: tuple[str, ...]
    searches: tuple[tuple[str, str], ...]
    lost: frozenset[str] = frozenset()

    def text(self, text: str, longest: int) -> str:
        old = next((each for each in self.was if _swapped(text, each, "\0") != text), "")
        swapped = [_swapped(text, old, each) for each in self.now]
        return next((each for each in swapped if length(each) <= longest), swapped[0])

    def keyword(self, text: str) -> str:
        """Empty if it no longer fits."""
        text = normalize(text)
        swapped = (_swapped(text, as_keyword(was), as_keyword(now)) for was, now in self.searches)
        text = next((each for each in swapped if each != text), text)
        return text if self.lost.isdisjoint(folded_words(text)) else ""


def _of_item(was: CatalogItem, now: CatalogItem, old: ShortName, new: ShortName) -> _Rename:
    kept = folded_words(" ".join((now.name, now.category, *now.aliases, new.typed)))
    # While its short name stays, only a text with the whole title has anything to follow.
    is_same = (old.forms, old.typed) == (new.forms, new.typed)
    forms = sorted(distinct([was.name, *(() if is_same else old.forms)]), key=len, reverse=True)
    searches = sorted({old.typed, old.text, was.name}, key=lambda text: (-len(text), text))
    return _Rename(
        (was.name, now.name),
        tuple(each for each in forms if not is_same or each != old.text),
        new.forms,
        tuple((each, new.typed) for each in searches),
        frozenset(folded_words(was.name)) - {*kept},
    )


def _wording(name: ShortName | None) -> object:
    return name and (name.forms, name.search)


class Renames:
    """Each method takes the ids of the items that the texts are about."""

    def __init__(
        self, old: Input, new: Input, old_names: Mapping[str, ShortName], names: Mapping[str, ShortName]
    ) -> None:
        was, now = old.business.name, new.business.name
        is_still_a_brand = normalize(was) in map(normalize, new.business.brand_terms)
        searches = () if is_still_a_brand else ((was, now),)
        self._of_business = [_Rename((was, now), (was,), (now,), searches)] if was != now else []
        self.items = {}
        for item in new.catalog:
            before = old.items.get(item.id, item)
            short, old_short = names.get(item.id), old_names.get(item.id)
            if before.name != item.name or _wording(short) != _wording(old_short):
                self.items[item.id] = _of_item(
                    before, item, old_short or ShortName(before.name), short or ShortName(item.name)
                )

    @property
    def has_business(self) -> bool:
        return bool(self._of_business)

    def _of(self, ids: Iterable[str]) -> list[_Rename]:
        return [*(self.items[each] for each in ids if each in self.items), *self._of_business]

    def title(self, text: str, ids: Iterable[str]) -> str:
        """For a group's name, which is the shop's own title."""
        for rename in self._of(ids):
            text = _swapped(text, *rename.title)
        return text

    def texts(self, written: _Written, ids: Sequence[str] = ()) -> _Written:
        for field, text in list(texts_in(written)) if self._of(ids) else ():
            renamed, longest = text, _LENGTHS.get(field, limits.DESCRIPTION)
            for rename in () if field.startswith("path") else self._of(ids):
                renamed = rename.text(renamed, longest)
            if renamed != text:
                written = with_text(written, field, text, renamed)
        return written

    def keywords(self, spec: KeywordSpec, ids: Iterable[str]) -> KeywordSpec:
        for rename in (each for each in self._of(ids) if each.searches):
            variants = tuple(dict.fromkeys(filter(None, map(rename.keyword, spec.variants))))
            extra = tuple(
                replace(each, text=text) for each in spec.extra if (text := rename.keyword(each.text))
            )
            fallback = (as_keyword(rename.searches[0][1]),) if spec.variants else ()
            spec = replace(spec, variants=variants or fallback, extra=extra)
        return spec

    def account(self, account: Account) -> Account:
        """What a person or optimize did to a generated keyword holds under its new name too."""

        def followed(entity: Entity, _: str) -> Entity:
            if isinstance(entity, AdGroup) and (successors := tuple(self._successors(entity))):
                return replace(entity, keywords=entity.keywords + successors)
            return entity

        return rebuilt(account, followed) if self.items or self._of_business else account

    def _successors(self, group: AdGroup) -> Iterator[Keyword]:
        renames = [each for each in self._of(group.items) if each.searches]
        known = {each.key for each in group.keywords} if renames else set()
        for keyword in group.keywords if renames else ():
            # Its own bid is optimize's, or else its draft's, which the successor has too.
            is_optimized = keyword.max_cpc or Hold.RESULTS in keyword.holds
            if keyword.origin in GENERATED and (
                keyword.is_edited or keyword.is_stopped_by_hand or is_optimized
            ):
                text = keyword.text
                for rename in renames:
                    text = rename.keyword(text)
                if text and (successor := replace(keyword, text=text)).key not in known:
                    known.add(successor.key)
                    # A removed one never was in Google Ads, and need not go there.
                    yield successor.with_hold(Hold.DELETED, Hold.REMOVED_BY_HAND in keyword.holds)


def _swapped(text: str, old: str, new: str) -> str:
    """With the new name for the old, unless the text has it already, as when a name has grown."""
    if not old or (normalize(old) in normalize(new) and normalize(new) in normalize(text)):
        return text
    return re.sub(rf"(?<!\w){re.escape(old)}(?!\w)", lambda _: new, text, flags=re.IGNORECASE)
