"""The plain design: a plan that lists every group, then one conversation for each whole campaign.

It has the product's prompts, briefs, defaults, rules and results, so only the design differs. The model
writes every item's variants, a repair stays in its conversation, and nothing limits turns, calls or tokens.
"""

from dataclasses import replace
from heapq import heappop, heappush

from mads_core.agent import opening_message
from mads_core.agent.runner import AgentConfig, MissionRunner
from mads_core.agent.tools import MissionTools
from mads_core.events import EventLog
from mads_core.input import load_input
from mads_core.missions import briefs, campaign, plan
from mads_core.missions.contexts import CampaignContext, RunContext
from mads_core.rules.rulebook import Rulebook
from mads_core.workspace.state import Workspace
from mads_core.workspace.store import RunStore
from mads_providers import build_drivers, close_drivers
from tests.benchmarks.simulation.vendor import seconds_for

UNLIMITED = AgentConfig(max_turns=10_000, mission_timeout=1e6, max_tokens=0, mission_retries=0)
ONLY_OURS = ("catalog_groups", "refused_calls", "your_part", "other_ad_groups")
# Code derives these from short names, which are ours too.
SUPPLIED = "variants"


class _PlainTools(MissionTools):
    def specs(self):
        return [replace(spec, input_schema=_plain(spec.input_schema)) for spec in super().specs()]


def _plain(schema):
    """The schema without our short cuts, and without the sentence that offers one."""
    plain = dict(schema)
    if "items" in schema:
        plain["items"] = _plain(schema["items"])
    if fields := schema.get("properties"):
        plain["properties"] = {name: _plain(fields[name]) for name in fields if name not in ONLY_OURS}
    if fields and (supplied := plain["properties"].get(SUPPLIED)):
        sentences = supplied["description"].split(". ")
        supplied["description"] = ". ".join(each for each in sentences if "leave it out" not in each.lower())
        plain["required"] = [SUPPLIED, *schema.get("required", ())]
    return plain


def _assignment(mission, context):
    ours = mission.assignment(context, UNLIMITED.max_calls)
    paragraphs = ours.system.split("\n\n")
    system = "\n\n".join(each for each in paragraphs if not any(word in each for word in ONLY_OURS))
    tools = _PlainTools(mission.TOOLS, context, UNLIMITED.max_calls)
    return replace(ours, system=system, tools=tools, reopening=None)


def _whole_campaign(share):
    """It has more items than the brief of one of our missions may hold, and no use for their pages."""
    items = briefs.entities_of(share.owns, share.run.input, most=len(share.owns))
    entities = [briefs.without_empty(briefs.item_brief(item) | {"url": None}) for item in items]
    own = campaign.own_brief(share) | {"entities": entities}
    return replace(_assignment(campaign, share), opening=opening_message(own, briefs.shared_brief(share.run)))


def _best_cached(turns):
    """Each turn reads the one before from the cache. The last pays to cache nothing, as if it knew."""
    reads = [turns[0].cache_read, *(each.input for each in turns[:-1])]
    *others, last = (each._replace(cache_read=read) for each, read in zip(turns, reads, strict=True))
    written = [each._replace(cache_write=each.input - each.cache_read) for each in others]
    return [*written, last._replace(cache_write=0)]


async def run_baseline(scenario, vendor, out):
    """Write the account. Give the run directory, and the turns of the plan and of each campaign."""
    drivers = build_drivers(vendor.selection("anthropic"))
    with RunStore.create(out, Workspace(input=load_input(scenario.business)), {}) as store:
        runner = MissionRunner(UNLIMITED, EventLog(None).emit, store.run_dir / "transcripts")

        async def turns(mission, assignment):
            earlier = len(vendor.exchanges)
            assert await runner.run(mission, drivers.campaign, lambda _: assignment), runner.states[mission]
            return _best_cached([each.tokens for each in vendor.exchanges[earlier:]])

        context = RunContext(store, Rulebook(store.workspace.input), scenario.groups, max_images=0)
        planning = await turns("plan", _assignment(plan, context))
        shares = [
            CampaignContext(context, each, each.groups, sets_assets=True) for each in context.drafts.plan
        ]
        writing = [await turns(share.campaign.id, _whole_campaign(share)) for share in shares]
    await close_drivers(drivers)
    return store.run_dir, planning, writing


def seconds_of(planning, writing, limit=None):
    """The model's waits, with the campaigns side by side. A refused request is sent again when it is told."""
    return _end_of(writing, _end_of([planning], 0, limit), limit)


def _end_of(conversations, start, limit):
    due = [(start, turns) for turns in sorted(conversations)]
    while due:
        now, turns = heappop(due)
        if turns and limit and (wait := limit.wait(now, turns[0].output)):
            heappush(due, (now + wait, turns))
        elif turns:
            heappush(due, (now + seconds_for(turns[0]), turns[1:]))
    return now
