"""Which missions a run needs, and in what order."""

import asyncio
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from importlib import import_module
from itertools import chain, filterfalse
from math import ceil

from mads_core.agent.driver import Driver
from mads_core.agent.runner import Assignment, MissionRunner
from mads_core.drafting.drafts import Drafts, Intent, PlannedCampaign, PlannedGroup
from mads_core.drafting.short_names import ShortNames
from mads_core.google.kinds import Content, Kind
from mads_core.input.model import CatalogItem
from mads_core.issues import errors_in
from mads_core.missions import patterns, plan, revision, rewrite, short_names
from mads_core.missions.contexts import CampaignContext, PlanPart, RunContext
from mads_core.missions.drivers import Drivers, caches_prompts
from mads_core.rules.pages import UrlChecker
from mads_core.run.auditing import Auditing
from mads_core.run.config import RunConfig
from mads_core.run.naming import fill_new_groups, first_names, in_doubt, with_roles
from mads_core.run.new_items import without_unwritten
from mads_core.run.outdated import refilled
from mads_core.run.refit import Refit
from mads_core.support.batches import batches
from mads_core.support.text import few, normalize
from mads_core.workspace.journal import (
    DropUnplanned,
    PutNames,
    SetDrafts,
    SetPlan,
    SetUndone,
    SetWork,
    SetWritten,
    Tell,
)
from mads_core.workspace.state import Work

PLAN, KIT = "plan", "kit"
MOST_GROUPS_UNBATCHED = 8
BATCH_SIZE = 6
# With one group each, the missions' own briefs would cost more than the time saved is worth.
SMALLEST_BATCH = 2
TEXTS_IN_A_BATCH = 25
NAMES_IN_A_BATCH = 50
_LIST_OFFERS = 'List what you sell in business.toml, as in offers = ["roof repair"] under [business]'
ONLY_THE_BRAND = (
    f"Only the brand's own name is advertised, and it has the whole budget. "
    f"{_LIST_OFFERS}, and generate again."
)
ONLY_PAGES = f"The groups come from page names alone, and may miss your main trade. {_LIST_OFFERS}."
UNSEARCHED = (
    "No group, since these names are too long or may not say what is sold: {}. "
    "A short_name in the catalog gives one."
)
_MOST_NAMED = 50

# The module of each writer's mission, which loads only when it is needed.
_WRITERS = {Content.KEYWORDS: "campaign", Content.PICTURES: "image_campaign", Content.PRODUCTS: "shopping"}

Assign = Callable[[CampaignContext, int], Assignment]
Job = asyncio.Task[bool]


def settle_work(context: RunContext) -> dict[str, Work]:
    """By campaign: what is not written yet, what a revision asked for, and the faults that it finds."""
    return {campaign.id: _work_in(context, campaign) for campaign in context.drafts.plan}


def _work_in(context: RunContext, campaign: PlannedCampaign) -> Work:
    draft, asked = (
        context.drafts.campaigns[campaign.id],
        context.store.workspace.requested.get(campaign.id, Work()),
    )
    if not (draft.groups or draft.asset_groups or campaign.is_adopted):
        return revision.whole_campaign(campaign, context.standing(campaign))
    issues = errors_in(context.rules.campaign(context.drafts, campaign)) if context.instruction else []
    broken = {issue.address[1:] for issue in issues}
    missing = [group for group in campaign.groups if not (draft.has(group) or group.is_adopted)]
    # A category that has its pattern was tried with it already.
    patterned = {
        *asked.patterned,
        *(each.id for each in missing if each.pattern not in (None, *draft.patterns)),
    }
    singly = {*asked.groups, *(each.id for each in missing), *chain.from_iterable(broken)} - patterned
    return Work(
        groups=tuple(each for each in campaign.by_id if each in singly),
        patterned=tuple(each for each in campaign.by_id if each in patterned),
        assets=asked.assets
        or () in broken
        or (
            context.store.workspace.is_twin and draft.assets is None and campaign.kind.traits.answers_searches
        ),
        note=asked.note,
    )


class Missions:
    """Runs what is not finished. Ids and shares follow from the workspace, so a resume finds the same.

    The `slots` are shared with other markets, which leave this one about `own_slots` of them.
    """

    def __init__(
        self,
        context: RunContext,
        drivers: Drivers,
        runner: MissionRunner,
        config: RunConfig,
        slots: asyncio.Semaphore,
        own_slots: int,
    ) -> None:
        self._context = context
        self._drivers = drivers
        self._runner = runner
        self._config = config
        self._slots = slots
        self._own_slots = own_slots
        self._auditing = Auditing(context, drivers, runner, self._slots)

    async def run(self, checker: UrlChecker | None) -> None:
        store, workspace = self._context.store, self._context.store.workspace
        is_update = workspace.parent is not None and not workspace.instruction
        if workspace.work is None:
            # Outdated texts come first, so that new groups get the right brand kit and patterns.
            outdated = range(len(workspace.rewriting.texts))
            if not await (self._rewrite(outdated) if is_update else self._plan()):
                return
            if not await self._name():
                return
            store.commit(SetWork(settle_work(self._context)))
        if self._config.plan_only:
            return
        if checker and not workspace.parent:
            pages = (group for each, group in workspace.drafts.groups() if not each.kind.traits.promotes_app)
            checker.start(group.final_url for group in pages)
        async with self._auditing:
            is_drafted = await self._write() or (is_update and self._give_up_on_new_groups())
            if not is_drafted:
                return
            # A new wording can part a group from its pattern, and a resume would take that for work.
            store.commit(SetWork({}))
            if await self._auditing.settle(self._rewrite):
                store.commit(SetWritten())

    async def _write(self) -> bool:
        workspace = self._context.store.workspace
        self._size_batches()
        work = workspace.work or {}
        # Slots go to missions in the order of their start, and a small campaign can best afford to wait.
        largest_first = sorted(workspace.drafts.plan, key=lambda campaign: -len(campaign.groups))
        async with asyncio.TaskGroup() as tasks:
            campaigns = [
                tasks.create_task(self._campaign(each, work.get(each.id, Work()), tasks))
                for each in largest_first
            ]
        return await _all_succeed(campaigns)

    def _is_first_draft(self, campaign: PlannedCampaign) -> bool:
        """Only then do its missions not depend on each other: in a later run they share one change."""
        return self._context.store.workspace.parent is None and campaign.kind.traits.buys_keywords

    def _size_batches(self) -> None:
        """As small as the slots allow, where missions are cheap. A campaign that is begun keeps its size."""
        store, plan = self._context.store, self._context.drafts.plan
        work = store.workspace.work or {}
        free = max(1, self._own_slots - len(plan))
        pieces = sum(_pieces(each, work[each.id]) for each in plan if each.id in work)
        size = max(SMALLEST_BATCH, ceil(pieces / free))
        is_worth_it = size < BATCH_SIZE and caches_prompts(self._drivers.campaign)
        begun = {name.split(":")[1] for name in self._runner.states if name.startswith("campaign:")}
        sized = work | {
            each.id: replace(work[each.id], batch_size=size if is_worth_it else None)
            for each in plan
            if each.id in work and each.id not in begun and self._is_first_draft(each)
        }
        if sized != work:
            store.commit(SetWork(sized))

    def _has_kit_apart(self) -> bool:
        """Once a run has begun so, it goes on so, whatever its drivers are now."""
        context, runner = self._context, self._runner
        is_cheap = self._own_slots > 1 and caches_prompts(self._drivers.planner)
        is_left = context.drafts.brand_kit is None and (is_cheap or runner.is_finished(context.mission(PLAN)))
        return not context.instruction and (is_left or context.mission(KIT) in runner.states)

    async def _plan(self) -> bool:
        context = self._context
        if context.store.workspace.is_twin:
            return True
        assignment = revision.assignment if context.instruction else plan.assignment

        async def run(mission: str, part: PlanPart | None = None) -> bool:
            share = replace(context, plan_part=part)
            return await self._in_a_slot(
                context.mission(mission), self._drivers.planner, partial(assignment, share)
            )

        parts = (run(PLAN, "campaigns"), run(KIT, "brand_kit")) if self._has_kit_apart() else (run(PLAN),)
        if not all(await asyncio.gather(*parts)):
            return False
        context.store.commit(DropUnplanned())
        self._ask_for_offers()
        return True

    def _ask_for_offers(self) -> None:
        context, advertiser = self._context, self._context.input
        if not self._drivers.is_rule_based:
            return
        if all(each.intent is Intent.BRAND for each in context.drafts.plan):
            context.store.commit(Tell(cautions=(ONLY_THE_BRAND,)))
        elif not (advertiser.business.offers or advertiser.catalog or advertiser.focus or advertiser.apps):
            context.store.commit(Tell(cautions=(ONLY_PAGES,)))

    async def _name(self) -> bool:
        """A mission that fails leaves code's names, so only what stops the whole run stops it here."""
        context, store = self._context, self._context.store
        if fresh := first_names(context.drafts, context.input):
            store.commit(PutNames(fresh))
        before, code = dict(context.drafts.names), ShortNames(context.input)
        titles = {normalize(name.typed): context.input.items[key].name for key, name in before.items()}

        async def run(items: Sequence[CatalogItem]) -> None:
            share = short_names.NamesContext(context, items, code, titles)
            mission, assign = context.mission("names", items[0].id), partial(short_names.assignment, share)
            if await self._in_a_slot(mission, self._drivers.campaign, assign):
                store.commit(_settled(context.drafts, (item.id for item in items)))

        doubtful = in_doubt(context.drafts, context.input, is_rule_based=self._drivers.is_rule_based)
        await asyncio.gather(*map(run, batches(doubtful, NAMES_IN_A_BATCH)))
        if self._runner.stop_reason:
            return False
        if unread := [item.name for item in doubtful if not context.drafts.names[item.id].is_settled]:
            store.commit(Tell((f"No model checked the short names of: {few(unread)}.",)))
        if (settled := _settled(context.drafts, before)).names:
            store.commit(settled)
        drafts, dropped = with_roles(context.drafts, store.standing, context.input)
        if store.standing.campaigns and drafts.names != before:
            drafts = Refit(
                context.input, context.input, context.rules, store.standing, before, drafts.names
            ).drafts(drafts)
            fill_new_groups(drafts, store.standing, context.rules)
        if drafts != context.drafts:
            store.commit(SetDrafts(drafts))
        if dropped:
            store.commit(Tell((UNSEARCHED.format(few(dropped, _MOST_NAMED)),)))
            self._ask_for_offers()
        return True

    async def _rewrite(self, numbers: Sequence[int]) -> bool:
        context = self._context

        async def run(share: rewrite.RewriteContext) -> bool:
            if not share.left:
                return True
            # Texts may have joined a round whose first mission is finished.
            ids = (context.mission("rewrite", number + 1) for number in share.numbers)
            mission = next(filterfalse(self._runner.is_finished, ids))
            return await self._in_a_slot(mission, self._drivers.campaign, partial(rewrite.assignment, share))

        shares = (rewrite.RewriteContext(context, each) for each in batches(numbers, TEXTS_IN_A_BATCH))
        if not all(await asyncio.gather(*map(run, shares))):
            return False
        for entry in refilled(context.store.workspace, context.rules):
            context.store.commit(entry)
        return True

    def _give_up_on_new_groups(self) -> bool:
        """Rules would fail on the same item every night, and hold up the rest of the update."""
        if self._runner.stop_reason or not self._drivers.is_rule_based:
            return False
        drafts = self._context.drafts
        plan, lost = without_unwritten(drafts)
        names = few([group.name for group in lost])
        self._context.store.commit(SetUndone(f"the offline drafter could write no group for {names}."))
        self._context.store.commit(SetPlan(plan))
        return True

    async def _campaign(self, campaign: PlannedCampaign, work: Work, tasks: asyncio.TaskGroup) -> bool:
        mission = f"campaign:{campaign.id}"
        assign = _assignment_for(campaign.kind)
        singly, patterned = _groups(campaign, work.groups), _groups(campaign, work.patterned)
        size = work.batch_size or BATCH_SIZE
        most_unbatched = size - 1 if work.batch_size else MOST_GROUPS_UNBATCHED
        is_batched = bool(patterned) or len(singly) > most_unbatched
        closes_early = is_batched and work.assets and self._is_first_draft(campaign)
        preview = partial(self._auditing.preview, campaign)
        self._auditing.expect(campaign, singly if closes_early else ())

        def start(
            name: str, assign: Assign, groups: Iterable[PlannedGroup], sets_assets: bool = False
        ) -> Job:
            share = CampaignContext(
                self._context, campaign, tuple(groups), sets_assets, work.note, closes_early, preview
            )
            return tasks.create_task(self._run(name, assign, share))

        def start_batches(groups: Sequence[PlannedGroup], size: int, first: int) -> list[Job]:
            shares = enumerate(batches(groups, size), first)
            return [start(f"{mission}:{n}", assign, each) for n, each in shares]

        if not is_batched:
            is_done = not (singly or work.assets)
            return is_done or await _all_succeed([start(mission, assign, singly, work.assets)])
        filling = [
            start(f"{mission}:patterns:{n}", patterns.assignment, chain.from_iterable(categories))
            for n, categories in enumerate(batches(list(patterns.by_category(patterned).values()), size), 1)
        ]
        writing = start_batches(singly, size, first=1)
        if not await _all_succeed(filling):
            return False
        built = self._context.drafts.campaigns[campaign.id].groups
        misfits = [g for g in patterned if g.id not in built or not built[g.id].from_pattern]
        # These were not counted when batches were sized, and may be thousands.
        writing += start_batches(misfits, BATCH_SIZE, first=len(writing) + 1)
        if closes_early:
            return await _all_succeed([*writing, start(mission, assign, (), sets_assets=True)])
        if not await _all_succeed(writing):
            return False
        needs_assets = work.assets and campaign.kind.traits.buys_clicks
        return not needs_assets or await _all_succeed([start(mission, assign, (), sets_assets=True)])

    async def _run(self, mission: str, assign: Assign, share: CampaignContext) -> bool:
        is_done = await self._in_a_slot(mission, self._drivers.campaign, partial(assign, share))
        if is_done:
            self._auditing.offer(share.campaign, share.owns)
        return is_done

    async def _in_a_slot(self, mission: str, driver: Driver, assign: Callable[[int], Assignment]) -> bool:
        async with self._slots:
            return await self._runner.run(mission, driver, lambda _: assign(self._config.max_calls))


def _settled(drafts: Drafts, ids: Iterable[str]) -> PutNames:
    names = ((key, drafts.names[key]) for key in ids)
    return PutNames({key: replace(name, is_settled=True) for key, name in names if not name.is_settled})


def _assignment_for(kind: Kind) -> Assign:
    writer = _WRITERS[kind.traits.content or Content.KEYWORDS]
    assignment: Assign = import_module(f"mads_core.missions.{writer}").assignment
    return assignment


def _groups(campaign: PlannedCampaign, ids: Sequence[str]) -> list[PlannedGroup]:
    return [campaign.by_id[each] for each in ids if each in campaign.by_id]


def _pieces(campaign: PlannedCampaign, work: Work) -> int:
    """How many groups and patterns are to be written."""
    return len(work.groups) + len(patterns.by_category(_groups(campaign, work.patterned)))


async def _all_succeed(jobs: Sequence[Job]) -> bool:
    """Wait for each job to end, whatever becomes of the others."""
    if jobs:
        await asyncio.wait(jobs)
    return all(job.result() for job in jobs)
