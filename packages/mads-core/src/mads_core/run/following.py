"""Following a changed input: code does what it can, and leaves the rest as work for the writers."""

from dataclasses import dataclass, replace

from mads_core.drafting.adoption import with_items_tied
from mads_core.drafting.drafts import Drafts
from mads_core.drafting.texts import Outdated
from mads_core.errors import InputError
from mads_core.input import Input
from mads_core.input.model import CatalogItem
from mads_core.input.strategy import missing_products
from mads_core.missions.drivers import Drivers
from mads_core.rules import Rulebook
from mads_core.run.config import RunConfig
from mads_core.run.doubts import ask_if_doubtful
from mads_core.run.markets import regroup
from mads_core.run.naming import following_titles
from mads_core.run.new_items import add_groups, no_group_note, split_notes, with_new_offers, without_unwritten
from mads_core.run.new_shelves import with_new_shelves
from mads_core.run.outdated import OutdatedTexts, refilled
from mads_core.run.pinned_lines import require_pins
from mads_core.run.refit import Refit, with_known_items
from mads_core.run.requoting import requoted
from mads_core.run.sold_out import naming_what_is_gone
from mads_core.run.strategy import with_strategy
from mads_core.run.successor import Successor
from mads_core.support.text import few, length, quoted
from mads_core.workspace.copies import input_copies
from mads_core.workspace.journal import Rewrite
from mads_core.workspace.source import source_paths
from mads_core.workspace.state import Rewriting, Workspace


def bring_up_to_date(
    successor: Successor, advertiser: Input, config: RunConfig, drivers: Drivers | None, *, confirmed: bool
) -> Rulebook:
    """Do all that code can, and leave the rest as work for the `drivers`. The rules are the new input's."""
    workspace = successor.workspace
    workspace.source = source_paths(advertiser, successor.out(config)) or workspace.source
    successor.files = input_copies(advertiser)
    if unknown := list(missing_products(advertiser, workspace.input.strategy_urls)):
        raise InputError(*unknown)
    olds = []
    for part, new in regroup(workspace, advertiser.knowing(workspace.input), has_writer=drivers is not None):
        olds.append((part, old := part.input))
        part.input = with_known_items(new, old, part.drafts)
        require_pins(old, new, part.drafts, successor.account)
        if not confirmed and (part.drafts.plan or not part.markets):
            ask_if_doubtful(old, part.input, part.drafts)
    workspace.link_inputs()
    rules = Rulebook(workspace.input, successor.account)
    for part, old in olds:
        if part.drafts.plan:
            _Follower(successor, part, old, rules.of(part.input), config, drivers).follow()
    workspace.written = all(each.written for each in workspace.parts.values())
    return rules


@dataclass(frozen=True)
class _Follower:
    """Takes one part of the run from its `old` input to the one that it now has."""

    successor: Successor
    part: Workspace
    old: Input
    rules: Rulebook
    config: RunConfig
    drivers: Drivers | None

    def follow(self) -> None:
        part, new = self.part, self.part.input
        part.withdrawn_lines = tuple(
            each for each in (*part.withdrawn_lines, *self.old.pinned) if each not in new.pinned
        )
        self._refit()
        part.rewriting = Rewriting(self._outdated_texts())
        self._add_offers_and_shelves()
        before = part.drafts
        with_items = self._add_items()
        part.drafts, moved = with_strategy(with_items, self.old, new, self.successor.account)
        part.notes += moved
        self._leave_the_rest_to_writers()
        part.notes += split_notes(before, part.drafts, with_items)

    def _refit(self) -> None:
        successor, part, old, new = self.successor, self.part, self.old, self.part.input
        has_model = self.drivers and not self.drivers.is_rule_based
        if part.parent and part.parent.from_rules and not has_model:
            part.drafts = requoted(part.drafts, old, new, self.rules, successor.account)
        names = part.drafts.names
        refit = Refit(old, new, self.rules, successor.account, names, following_titles(names, old, new))
        part.drafts = refit.drafts(with_items_tied(part.drafts, successor.account, new))
        part.notes += tuple(refit.notes(part.drafts))
        successor.inheritance = replace(
            successor.inheritance, edited=refit.renames.account(successor.account)
        )

    def _outdated_texts(self) -> tuple[Outdated, ...]:
        part = self.part
        texts = OutdatedTexts(
            self.old,
            part.input,
            self.rules,
            everywhere=self.successor.old.version is None,
            has_auditor=bool(self.drivers and self.drivers.auditor),
        )
        outdated = texts.find(part.drafts, self.successor.account)
        if theirs := [quoted(each) for each in dict.fromkeys(texts.left_standing)]:
            part.cautions += (
                f"Texts that mads did not write repeat a fact that has changed: {few(theirs)}.",
            )
        known = {each.text for each in outdated}
        return (*outdated, *naming_what_is_gone(part.drafts, self.old, self.rules.facts, known))

    def _add_offers_and_shelves(self) -> None:
        part, standing = self.part, self.successor.account
        image_model = self.drivers.image_model if self.drivers else None
        drafts, unplaced = with_new_offers(
            part.drafts, self.old, part.input, standing, self.config.max_ad_groups
        )
        part.drafts, unshelved = with_new_shelves(
            drafts, self.old, part.input, standing, self.config, image_model
        )
        part.notes += (*unplaced, *unshelved)

    def _add_items(self) -> Drafts:
        part = self.part
        items = [] if part.input.markets else self._candidates()
        added = add_groups(
            part.drafts, items, part.input, self.successor.account, self.rules, self.config.max_ad_groups
        )
        part.waiting = added.waiting
        part.notes += added.notes
        return added.drafts

    def _candidates(self) -> list[CatalogItem]:
        """The items that may now get a group, in the order in which they come to what room there is."""
        old, new, waiting = self.old, self.part.input, set(self.part.waiting)
        most = self.config.max_ad_groups
        has_more_room = most > (self.part.settings.limits.get("max_ad_groups") or most)
        items = (
            *(each for each in new.featured if not old.puts_first(each.url)),
            *(each for each in new.catalog if each.id not in old.items or each.id in waiting),
            *(new.catalog if has_more_room else ()),
            *(each for each in new.catalog if each.short_name != old.items.get(each.id, each).short_name),
        )
        return list(dict.fromkeys(items))

    def _leave_the_rest_to_writers(self) -> None:
        part = self.part
        _, unwritten = without_unwritten(part.drafts)
        has_work = part.rewriting.texts or unwritten
        if self.drivers is None:
            if has_work:
                _do_without_a_writer(part, self.rules)
        elif has_work or not all(name.is_settled for name in part.drafts.names.values()):
            part.work, part.written = None, False


def _do_without_a_writer(workspace: Workspace, rules: Rulebook) -> None:
    """A text that quotes a lost fact or has outgrown its place goes. A false one stays, to be named."""
    texts = workspace.rewriting.texts
    if spare := {
        number: ""
        for number, each in enumerate(texts)
        if not each.breaks_a_rule or length(each.text) > each.slot.length
    }:
        Rewrite(spare).apply(workspace)
        for entry in refilled(workspace, rules) if len(spare) == len(texts) else ():
            entry.apply(workspace)
        names = few([quoted(texts[number].text) for number in spare])
        workspace.notes += (f"Taken out, since they no longer fit your input: {names}.",)
    plan, unwritten = without_unwritten(workspace.drafts)
    if unwritten:
        workspace.drafts = workspace.drafts.with_plan(plan)
        workspace.waiting += tuple(each for group in unwritten for each in group.entity_ids)
        workspace.notes += (
            no_group_note([each.name for each in unwritten], "`mads update` with a provider writes them"),
        )
