"""Following a changed strategy: its products' groups gather in one campaign, and the money follows."""

from collections.abc import Iterator
from dataclasses import replace

from mads_core.drafting.drafts import CampaignDraft, Drafts, Intent, PlannedCampaign, PlannedGroup
from mads_core.drafting.groups import expand_keywords
from mads_core.drafting.ids import with_ids
from mads_core.drafting.markets import in_market
from mads_core.drafting.strategy import Side, planned_split, side_of, with_min_share
from mads_core.google.account import Account
from mads_core.google.entity import Hold
from mads_core.google.keywords import Negatives
from mads_core.google.walk import walk
from mads_core.input import Input
from mads_core.run.new_items import takes_items
from mads_core.support.money import apportion_above
from mads_core.support.text import few, quoted, slugify


def with_strategy(
    drafts: Drafts, old: Input, new: Input, standing: Account
) -> tuple[Drafts, tuple[str, ...]]:
    """Only a change to the input moves anything, and never what a person or results have touched."""
    is_new = (set(old.strategy_urls), old.min_share) != (set(new.strategy_urls), new.min_share)
    notes: tuple[str, ...] = ()
    was, share = (each.strategy.min_share if each.strategy else 0 for each in (old, new))
    if was > share:
        notes = (f"strategy.min_share is now {share}, but no budget is lowered for that: ask `mads revise`.",)
    if not new.min_share or not (is_new or old.budget.daily != new.budget.daily):
        return drafts, notes
    gathering = _Gathering(drafts, new, standing)
    if is_new:
        gathering.gather(old)
    fixed = {
        it.id for it in standing.campaigns if it.was_set_by_hand("daily_budget") or it.is_stopped_by_hand
    }
    drafts = gathering.drafts
    return drafts.with_plan(with_min_share(drafts.plan, new, fixed)), (*notes, *gathering.notes())


class _Gathering:
    def __init__(self, drafts: Drafts, advertiser: Input, standing: Account) -> None:
        self.drafts, self._advertiser, self._standing = drafts.copy(), advertiser, standing
        self._moved: list[str] = []
        self._new_name = ""

    def gather(self, old: Input) -> None:
        new = self._advertiser
        open_ones = [
            each
            for each in self.drafts.plan
            if each.kind.traits.buys_keywords and not each.is_adopted and takes_items(each, self._standing)
        ]
        hosts = (it for one in (new, old) for it in open_ones if side_of(it, one) is Side.FEATURED)
        host = next(hosts, None)
        others = [each for each in open_ones if each is not host and side_of(each, new) is Side.OTHER]
        rest = next((each for each in others if each.intent is Intent.CATALOG), None)
        # A campaign whose former products have nowhere to go is the strategy's no more.
        if host and not rest and side_of(host, new) is Side.OTHER:
            others.insert(0, host)
            host = None
        is_short = planned_split(self.drafts.plan, new).percent < new.min_share
        host_id = host.id if host else ""
        for source in others:
            if groups := self._movable(source, featured=True):
                host_id = host_id or (self._split_off(source, len(groups)) if is_short else "")
                self._move(groups if host_id else [], source.id, host_id)
        if host and rest:
            self._move(self._movable(host, featured=False), host.id, rest.id)

    def notes(self) -> Iterator[str]:
        if self._moved:
            yield f"For the strategy, these groups start anew in another campaign: {few(self._moved)}."
        if self._new_name:
            yield f"They run only once the new campaign {quoted(self._new_name)} is enabled."

    def _movable(self, campaign: PlannedCampaign, *, featured: bool) -> list[PlannedGroup]:
        live = self._standing.campaign(campaign.id)
        standing = {group.id: group for group in live.ad_groups} if live else {}

        def is_untouched(group: PlannedGroup) -> bool:
            found = standing.get(group.id)
            entities = (found, *(node.entity for node in walk(found))) if found else ()
            return all(it.is_generated and it.reasons <= {Hold.NOT_ON_SALE, Hold.DROPPED} for it in entities)

        return [
            group
            for group in campaign.groups
            if self._advertiser.puts_first(group.final_url) is featured
            if group.only_item and not group.is_adopted and is_untouched(group)
        ]

    def _split_off(self, source: PlannedCampaign, groups: int) -> str:
        """The id of a new campaign like the source, with these groups' part of its budget; or empty."""
        advertiser, plan = self._advertiser, self.drafts.plan
        currency, live = advertiser.budget.currency, self._standing.campaign(source.id)
        least, title = (
            source.kind.least_budget(currency),
            advertiser.strategy.name if advertiser.strategy else "",
        )
        name = in_market(f"{advertiser.business.name} - {title}", advertiser.market_name)
        is_taken = slugify(name) in {slugify(each.name) for each in plan}
        if is_taken or source.daily_budget < 2 * least or (live and live.was_set_by_hand("daily_budget")):
            return ""
        weights = [len(source.groups) - groups, groups]
        left, given = apportion_above(source.daily_budget, weights, [least, least], currency)
        host = replace(source, name=name, id="", daily_budget=given, groups=(), continues=source.name)
        kept = (replace(each, daily_budget=left) if each.id == source.id else each for each in plan)
        self.drafts = self.drafts.with_plan(with_ids((*kept, host), plan, self._standing))
        host, self._new_name = self.drafts.plan[-1], name
        self.drafts.campaigns[host.id] = self.drafts.campaigns[source.id].only(host)
        return host.id

    def _move(self, groups: list[PlannedGroup], source_id: str, target_id: str) -> None:
        if not groups:
            return
        planned = {each.id: each for each in self.drafts.plan}
        source, target = planned[source_id], planned[target_id]
        theirs, ours = self.drafts.campaigns[source_id], self.drafts.campaigns[target_id]
        groups = [
            each
            for each in groups
            if each.id not in target.by_id
            and not target.group(each.name)
            and not _is_blocked(each, theirs, ours)
        ]
        ids = {each.id for each in groups}
        if not (kept := tuple(each for each in source.groups if each.id not in ids)):
            return
        ours.groups |= {key: each for key, each in theirs.groups.items() if key in ids}
        ours.patterns = theirs.patterns | ours.patterns
        planned[source_id] = replace(source, groups=kept)
        planned[target_id] = replace(target, groups=(*target.groups, *groups))
        self.drafts = self.drafts.with_plan(tuple(planned.values()))
        self._moved += [each.name for each in groups]


def _is_blocked(group: PlannedGroup, source: CampaignDraft, target: CampaignDraft) -> bool:
    draft, negatives = source.groups.get(group.id), Negatives(target.negatives)
    keywords = expand_keywords(draft.keywords, Intent.CATALOG) if draft else ()
    return any(any(negatives.blocking(each.text)) for each in keywords)
