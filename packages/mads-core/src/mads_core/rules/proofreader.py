"""Every rule on a single text, and on a list of texts."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from mads_core.google import limits
from mads_core.google.account import Keyword, SearchAd
from mads_core.google.editorial import EXCLAMATION, EditorialPolicy, Fault, phone_fault, plain_digits
from mads_core.google.limits import Slot, Texts
from mads_core.google.phones import numbers_in
from mads_core.input.locations import stated_homes
from mads_core.input.model import Input
from mads_core.issues import Issue, Severity, error, warning
from mads_core.rules.claims.facts import EVERYTHING, Facts, Scope
from mads_core.rules.claims.figures import FigureReader
from mads_core.rules.findings import count_issues, repeats, size_issues
from mads_core.rules.promotional import is_promotional
from mads_core.rules.wording import Wording, words_in_capitals
from mads_core.support.text import as_shown, base_language, length, normalize, quoted, tidy

HEADLINE = Slot("headline", limits.HEADLINE, is_headline=True, takes_tags=True)
DESCRIPTION = Slot("description", limits.DESCRIPTION, takes_tags=True)
PATH = Slot("path", limits.PATH, takes_tags=True)

# A text this long is refused for its length alone, so reading it costs no more than reading an ad.
_LONGEST_READ = 500
# Tags that Google fills from an account's own data. mads writes none, but a live account may hold them.
_LIVE_TAG = re.compile(
    r"\{(?:location\(\w+\)|(?:global_)?countdown\([^{}]*\)|customizer\.[^{}:]+|=[^{}:]+)(?::([^{}]*))?\}",
    re.IGNORECASE,
)
_LONG_NUMBER = re.compile(r"\d(?:[ .()-]{0,2}\d){7,}")
_NOT_A_DIGIT = re.compile(r"\D")


class Proofreader:
    """Applies Google's rules, reading each distinct text once.

    The spellings of `advertiser` pass. Given their `facts` too, it also applies their own rules: avoided
    terms, trademarks and prices. Unless mads `drafted` the texts, what Google tolerates is only a warning.
    """

    def __init__(self, advertiser: Input | None, facts: Facts | None, *, drafted: bool) -> None:
        business = advertiser.business if advertiser else None
        self.drafted = drafted
        self._advertiser = advertiser
        self._facts = facts
        self._language = base_language(business.language) if business else "en"
        self._currency = advertiser.budget.currency if advertiser else "USD"
        self._tolerated: Severity = "error" if drafted else "warning"
        self._policy = EditorialPolicy(business.names if business else ())
        self._wording = Wording(advertiser) if advertiser else None
        self._read: dict[tuple[str, str, int, bool], tuple[Issue, ...]] = {}

    def text(self, path: str, text: str, slot: Slot, scope: Scope) -> list[Issue]:
        key = (text, slot.noun, slot.length, slot.takes_tags)
        found = self._read.get(key)
        if found is None:
            found = self._read[key] = tuple(self._findings(text, slot))
        issues = [Issue(each.code, each.severity, path, each.message, text=text) for each in found]
        facts = self._facts if len(text) <= _LONGEST_READ else None
        if facts and (claims := facts.missing_amounts(text, scope)):
            message = (
                f"{quoted(text)} claims {' and '.join(map(quoted, claims))}, which is not stated in "
                f"{facts.in_words(scope)}: remove the claim, or keep to what is stated"
            )
            issues.append(error("E41", path, message, text))
        return issues

    def insertion_issues(self, ad: SearchAd, keywords: Sequence[Keyword]) -> Iterator[Issue]:
        """A tag puts the group's keywords in the ad, so they are held to the advertiser's rules on texts."""
        if not (self._wording and self._facts):
            return
        for among in limits.AD_TEXTS:
            for index, text in enumerate(getattr(ad, among)):
                if not ("{" in text and "{keyword:" in text.lower()):
                    continue
                for keyword in keywords:
                    if why := self._wording.objection_to(keyword.text):
                        message = (
                            f"{quoted(text)} would show {quoted(keyword.text)}, which {why}: "
                            "write plain words"
                        )
                        yield Issue("E62", self._tolerated, f"rsa.{among}[{index}]", message, text=text)
                        break

    def scope_of_page(self, url: str) -> Scope:
        """Only an agent is kept to the facts of the item that its link leads to."""
        return self._facts.scope_of_page(url) if self._facts and self.drafted else EVERYTHING

    def texts(
        self,
        path: str,
        texts: Sequence[str],
        slot: Slot,
        rule: Texts,
        scope: Scope,
        read: Container[str] = (),
    ) -> list[Issue]:
        """Those that are `read` elsewhere are only counted."""
        issues = count_issues(path, len(texts), rule.count, slot.noun)
        for index, text in enumerate(texts):
            if text not in read:
                issues += self.text(f"{path}[{index}]", text, slot, scope)
        issues += self.repeated(path, texts, slot.noun)
        if rule.one_within and texts and min(map(length, texts)) > rule.one_within:
            message = f"one {slot.noun} must have at most {rule.one_within} chars: shorten one"
            issues.append(error("E13", path, message))
        return issues

    def repeated(self, path: str, texts: Sequence[str], noun: str) -> list[Issue]:
        return [
            Issue(
                "E03",
                # Google takes two texts that differ in case.
                "error" if tidy(texts[index]) == tidy(texts[first]) else self._tolerated,
                f"{path}[{index}]",
                f"{quoted(texts[index])} repeats an earlier {noun}: write a different one",
                text=texts[index],
            )
            for index, first in repeats(texts)
        ]

    def _promotes(self, text: str) -> bool:
        """Google approves `Free Wi-Fi` among amenities, so only what mads drafts may call nothing free."""
        return is_promotional(text, self._figures, counts_free=self.drafted)

    @cached_property
    def _figures(self) -> FigureReader:
        return FigureReader(self._language, self._currency)

    @cached_property
    def _own_names(self) -> frozenset[str]:
        if self._advertiser is None:
            return frozenset()
        business, catalog = self._advertiser.business, self._advertiser.catalog
        items = (name for item in catalog for name in (item.name, *item.aliases))
        return frozenset(map(normalize, (*business.names, *business.offers, *items)))

    @cached_property
    def _part_numbers(self) -> frozenset[str]:
        found = (each for name in self._own_names for each in _LONG_NUMBER.findall(plain_digits(name)))
        return frozenset(_NOT_A_DIGIT.sub("", each) for each in found)

    def _numbers_at_home(self, text: str) -> Iterator[Fault]:
        """Digits in no telling shape, which could be dialled where the advertiser is."""
        if self._advertiser is None or not (runs := _LONG_NUMBER.findall(text := plain_digits(text))):
            return
        if not self._part_numbers.issuperset(_NOT_A_DIGIT.sub("", each) for each in runs):
            business = self._advertiser.business
            homes = stated_homes(business.language, self._currency, business.url)
            if number := next(numbers_in(text, homes), None):
                yield phone_fault(number, tolerated=True)

    def _findings(self, text: str, slot: Slot) -> Iterator[Issue]:
        if len(text) > _LONGEST_READ:
            yield from size_issues("", text, slot.length) or [error("E01", "", "remove the padding")]
            return
        if not self.drafted and slot.takes_tags:
            text = _LIVE_TAG.sub(lambda tag: tag[1] or "x", text)
        yield from size_issues("", text, slot.length)
        if slot.is_headline and EXCLAMATION.search(text):
            yield Issue("E04", self._tolerated, "", f'{quoted(text)} holds "!": remove it from the headline')
        # What the advertiser calls a thing is its name, whatever its words or digits look like.
        is_own_name = slot.is_item and normalize(text) in self._own_names
        faults = self._policy.faults(text, replace(slot, is_item=False) if is_own_name else slot)
        for fault in faults or self._numbers_at_home(text):
            severity = self._tolerated if fault.tolerated else "error"
            yield Issue("E40", severity, "", f"{quoted(text)} {fault.problem}: {fault.repair}")
        shown = as_shown(text)
        if slot.is_item and not is_own_name and self._promotes(shown):
            message = f"{quoted(text)} is a promotion: a {slot.noun} only names a thing, so use a callout"
            yield Issue("E40", self._tolerated, "", message)
        if self._wording and self._facts:
            yield from self._wording.issues(shown, is_headline=slot.is_headline)
        for word in words_in_capitals(shown):
            if not (self._wording and self._wording.spells_in_capitals(word)):
                message = f'{quoted(text)} has "{word}" in capitals: unless it is an acronym, use normal case'
                yield warning("W02", "", message)
                break
