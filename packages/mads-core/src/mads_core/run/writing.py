"""Writing a run's markets side by side."""

import asyncio

from mads_core.agent.runner import MissionRunner
from mads_core.missions.contexts import RunContext
from mads_core.missions.drivers import Drivers
from mads_core.rules import Rulebook
from mads_core.rules.pages import UrlChecker
from mads_core.run.config import RunConfig
from mads_core.run.schedule import Missions
from mads_core.run.twins import Twin, leads_of
from mads_core.workspace.store import MarketStore, RunStore


def contexts_of(
    store: RunStore, rules: Rulebook, config: RunConfig, drivers: Drivers | None = None
) -> list[RunContext]:
    """For what belongs to no market, then for each market."""
    image_model = drivers.image_model if drivers else None
    return [
        RunContext(
            MarketStore(store, part, standing),
            rules.of(part.input),
            config.max_ad_groups,
            config.max_images,
            image_model,
        )
        for part, standing in store.workspace.with_standing(store.standing)
    ]


async def write(
    store: RunStore,
    rules: Rulebook,
    drivers: Drivers,
    runner: MissionRunner,
    config: RunConfig,
    checker: UrlChecker | None,
) -> None:
    """Run the missions that are left. What belongs to no market comes last, and ends the writing."""
    whole, *markets = contexts_of(store, rules, config, drivers)
    parallel = config.parallel or drivers.parallel
    slots, jobs = asyncio.Semaphore(parallel), dict[str, asyncio.Task[None]]()
    # An instruction may ask something else of each.
    leads = {} if whole.instruction else leads_of(store.workspace.markets.values())
    own_slots = parallel // max(1, len(markets) - len(leads))

    async def run(context: RunContext) -> None:
        workspace = context.store.workspace
        if workspace.written:
            return
        if (lead := leads.get(context.input.market_name)) and workspace.work is None:
            await jobs[lead.input.market_name]
            if not (lead.written or (config.plan_only and lead.work is not None)):
                return
            Twin(context, lead).take_work()
            if config.plan_only and workspace.is_twin:
                return
        await Missions(context, drivers, runner, config, slots, own_slots).run(checker)

    async with asyncio.TaskGroup() as tasks:
        jobs |= {each.input.market_name: tasks.create_task(run(each)) for each in markets}
    if all(each.store.workspace.written for each in markets):
        await run(whole)
