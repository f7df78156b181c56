"""Finding the drafted texts that changed input no longer bears out, as far as code can."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cached_property
from typing import NamedTuple

from mads_core.drafting.drafts import Drafts, GroupDraft, PlannedGroup
from mads_core.drafting.placeholders import without_placeholders
from mads_core.drafting.sizes import has_lost_a_count
from mads_core.drafting.texts import Outdated, TextPlace, texts_in, with_text
from mads_core.google import limits
from mads_core.google.account import Account
from mads_core.google.keywords import folded_words
from mads_core.google.limits import Slot
from mads_core.input import Input
from mads_core.issues import errors_in
from mads_core.rules import Rulebook
from mads_core.rules.claims.echoes import Echoes
from mads_core.rules.claims.facts import BUSINESS, Scope
from mads_core.rules.claims.sources import Source
from mads_core.rules.claims.texts import SEARCH_SLOTS, DraftedText, drafted_texts, others_texts, slot_of
from mads_core.support.text import quoted
from mads_core.workspace.journal import Entry, PutPattern
from mads_core.workspace.state import Workspace

_BETWEEN_THOUSANDS = re.compile(r"(?<=\d)[,.'’\s](?=\d{3}\b)")


def _words(text: str) -> tuple[str, ...]:
    """An ad's `1,299` is the catalog's `1299`."""
    return folded_words(_BETWEEN_THOUSANDS.sub("", text))


def _all_words(*facts: str) -> frozenset[str]:
    """In both readings, since `2 500 ml` may be one number or two."""
    return frozenset(word for each in facts for word in (*_words(each), *folded_words(each)))


class _Key(NamedTuple):
    """Places with the same key take the same new wording."""

    text: str
    slot: Slot
    scope: Scope
    is_pattern: bool


class _Reason(NamedTuple):
    why: str
    breaks_a_rule: bool
    was: str = ""
    now: str = ""


@dataclass(frozen=True, slots=True)
class _Lost:
    """What the input no longer says, and the nearest thing that it says now. `words` went with it."""

    was: str
    now: str
    words: frozenset[str]

    def is_missed_by(self, words: Sequence[str]) -> bool:
        """Whether a text that repeated it has lost a word, or lacks a condition that it has gained."""
        was, now, text = (f" {' '.join(each)} " for each in (*map(_words, (self.was, self.now)), words))
        is_quote = was in text or (text in was and len(words) > 2)
        lacks_a_condition = is_quote and len(now) > len(was) and now not in text
        return lacks_a_condition or not self.words.isdisjoint(words)


def _losses(old: Source, new: Source, still_sold: Iterable[str] = ()) -> dict[str, _Lost]:
    said = (new.name, *new.statements)
    fresh = [each for each in said if each != old.name and each not in old.statements]
    kept = _all_words(*new.statements, *new.names, *still_sold)
    return {
        was: _Lost(was, "".join(get_close_matches(was, fresh, 1, 0.5)), _all_words(was) - kept)
        for was in (old.name, *old.statements)
        if was not in said
    }


class OutdatedTexts:
    """It finds the texts that break a rule and, unless an auditor will, those that repeat a lost fact.

    With `everywhere`, it looks where no fact has changed too, for drafts that never passed the rules.
    """

    def __init__(
        self, old: Input, new: Input, rules: Rulebook, *, everywhere: bool, has_auditor: bool
    ) -> None:
        self._rules, self._old_rules, self._has_auditor = rules, Rulebook(old), has_auditor
        was, now = self._old_rules.facts, rules.facts
        self._echoes, self._old_lines = Echoes(was), {line.text for line in old.pinned}
        self._of_business = _losses(was.business, now.business, (each.promotion.target for each in old.sales))
        self._of_items = {
            item.id: _losses(was.item(item.id), now.item(item.id))
            for item in new.catalog
            if old.items.get(item.id, item) != item
        }
        for key, losses in self._of_items.items():
            before, item = old.items[key], new.items[key]
            # The price of a title that has gained a count does not take the old one's place.
            if before.stated_price in losses and has_lost_a_count(
                before.name, item.name, new.business.language
            ):
                losses[before.stated_price] = replace(losses[before.stated_price], now="")
        self._everywhere = (
            everywhere
            or old.business != new.business
            or was.business != now.business
            or old.focus != new.focus
        )
        # What a person or an adopted ad says of a lost fact. Only they can change it.
        self.left_standing: list[str] = []

    def find(self, drafts: Drafts, account: Account) -> tuple[Outdated, ...]:
        if not (self._everywhere or self._of_items):
            return ()
        found: defaultdict[_Key, list[TextPlace]] = defaultdict(list)
        reasons = {}
        for key, reason, place in (*self._in_drafts(drafts), *self._in_others(drafts, account)):
            reasons[key] = reason
            found[key].append(place)
        return tuple(
            Outdated(key.text, slot=key.slot, items=key.scope, places=tuple(places), **reasons[key]._asdict())
            for key, places in found.items()
        )

    def _is_concerned(self, group: PlannedGroup) -> bool:
        is_changed = self._everywhere or not self._of_items.keys().isdisjoint(group.entity_ids)
        return is_changed and not group.is_adopted

    def _in_drafts(self, drafts: Drafts) -> Iterator[tuple[_Key, _Reason, TextPlace]]:
        # The groups of a pattern that is rewritten are filled from it again.
        patterns: set[tuple[str, str | None]] = set()
        for each in drafted_texts(drafts, self._rules.facts, self._is_concerned):
            is_pattern = each.place.holder == "pattern"
            if (each.place.campaign, each.filled_from) in patterns:
                continue
            if (
                reason := self._in_pattern(each)
                if is_pattern
                else self._reason(each.text, each.slot, each.scope)
            ):
                patterns.update([(each.place.campaign, each.place.key)] if is_pattern else ())
                yield _Key(each.text, each.slot, each.scope, is_pattern), reason, each.place

    def _in_pattern(self, pattern: DraftedText) -> _Reason | None:
        """A pattern may state what only its items bear out, so only a fault that is new counts."""
        slot = replace(pattern.slot, length=limits.NAME)
        was_fine = (
            text
            for text in without_placeholders(pattern.text)
            if not errors_in(self._old_rules.text("", text, slot, BUSINESS))
        )
        return next(filter(None, (self._reason(text, slot, BUSINESS) for text in was_fine)), None)

    def _in_others(self, drafts: Drafts, account: Account) -> Iterator[tuple[_Key, _Reason, TextPlace]]:
        """Others' words are touched only if they are adopted, and the new input makes them an error."""
        kinds = {each.id: each.kind for each in drafts.plan}
        for each in others_texts(drafts, account, self._rules.facts):
            node, field, text, scope = each
            if text in self._old_lines:
                continue
            slot = slot_of(node.entity, field, kinds[node.address[0]])
            if self._has_new_fault(text, slot, scope):
                if each.is_adopted and (reason := self._reason(text, slot, scope)):
                    place = TextPlace("account", node.address[0], node.entity.key, field, node.address)
                    yield _Key(text, slot, scope, False), reason, place
            elif not self._has_auditor and self._lost_to(text, scope):
                self.left_standing.append(text)

    def _has_new_fault(self, text: str, slot: Slot, scope: Scope) -> bool:
        def codes(rules: Rulebook) -> set[str]:
            return {issue.code for issue in errors_in(rules.text("", text, slot, scope))}

        return bool((now := codes(self._rules)) and now - codes(self._old_rules))

    def _reason(self, text: str, slot: Slot, scope: Scope) -> _Reason | None:
        issues = errors_in(self._rules.text("", text, slot, scope))
        lost = self._lost_to(text, scope) if issues or not self._has_auditor else None
        if lost is None:
            return _Reason(issues[0].message, True) if issues else None
        why = issues[0].message if issues else f"it rests on {quoted(lost.was)}, which has changed"
        return _Reason(why, bool(issues), lost.was, lost.now)

    def _lost_to(self, text: str, scope: Scope) -> _Lost | None:
        """The lost fact that the text repeats, or its own item's old name."""
        changed = [key for key in (self._of_items if scope is None else scope) if key in self._of_items]
        losses = {was: lost for key in changed for was, lost in self._of_items[key].items()}
        if scope is None:
            losses = {was: lost for was, lost in losses.items() if was not in self._still_said}
        losses |= self._of_business
        if not losses:
            return None
        rested_on = [each.statement for each in self._echoes.of(text, (*changed,))]
        rested_on += [each.name for each in self._old_rules.facts.items(scope) if len(scope or ()) == 1]
        words = _words(text)
        missed = (losses[each] for each in rested_on if each in losses and losses[each].is_missed_by(words))
        return next(missed, None)

    @cached_property
    def _still_said(self) -> set[str]:
        """What some item says. A text about no one item may rest on any."""
        facts = self._rules.facts
        return {each for item in facts.advertiser.catalog for each in facts.item(item.id).statements}


def refilled(workspace: Workspace, rules: Rulebook) -> Iterator[Entry]:
    """The groups of each pattern that was rewritten, filled from it again."""
    drafts = workspace.drafts
    rewritten = {
        (each.campaign, each.key)
        for text in workspace.rewriting.texts
        for each in text.places
        if each.holder == "pattern"
    }
    for campaign in drafts.plan:
        draft = drafts.campaigns[campaign.id]
        for category in [each for each in draft.patterns if (campaign.id, each) in rewritten]:
            pattern, groups = draft.patterns[category], {}
            for planned in campaign.groups:
                old = draft.groups.get(planned.id)
                if planned.pattern == category and (old is None or old.from_pattern):
                    filled = rules.filled(drafts, campaign, planned, pattern)
                    if isinstance(filled, GroupDraft):
                        groups[planned.id] = filled
                    elif old:
                        groups[planned.id] = _still_true(old, planned, rules)
            yield PutPattern(campaign.id, category, pattern, groups, ())


def _still_true(draft: GroupDraft, planned: PlannedGroup, rules: Rulebook) -> GroupDraft:
    for field, text in list(texts_in(draft)):
        if errors_in(rules.text("", text, SEARCH_SLOTS[field], planned.entity_ids)):
            draft = with_text(draft, field, text, "")
    return replace(draft, from_pattern=False)
