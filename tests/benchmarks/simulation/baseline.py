"""The plain design: a plan that lists every group, then one conversation for each whole campaign.

It has the product's prompts, rules and results, so only the design differs. A brief is fetched by tool,
code supplies no variant, theme or bid strategy, and no limit on turns, calls, tokens or time applies.
"""

from dataclasses import replace
from heapq import heappop, heappush

from mads_core.agent import UserMessage
from mads_core.agent.runner import AgentConfig, Assignment, MissionRunner, prompt
from mads_core.agent.tools import Arguments, MissionTools, Reply, tool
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
SUPPLIED = ("variants", "theme", "bid_strategy")


@tool("Returns the business, the budget and the rules.")
def get_business(context: RunContext, args: Arguments) -> Reply:
    return Reply({key: value for key, value in plan.business_brief(context).items() if key != "catalog"}, "")


@tool("Returns the campaign, its groups and their catalog items.")
def get_brief(context: CampaignContext, args: Arguments) -> Reply:
    groups = [
        {"name": each.name, "theme": each.theme, "entity_ids": each.entity_ids, "final_url": each.final_url}
        for each in context.owns
    ]
    items = [context.run.input.items[key] for group in context.owns for key in group.entity_ids]
    own = {
        "campaign": briefs.campaign_brief(context.campaign) | {"planned_ad_groups": groups},
        "entities": [briefs.item_brief(item) for item in items],
        "built_ad_groups": [],
        "campaign_negatives": [],
        "assets_set": False,
    }
    return Reply(briefs.shared_brief(context.run) | own, "")


class _PlainTools(MissionTools):
    def specs(self):
        return [replace(spec, input_schema=_plain(spec.input_schema)) for spec in super().specs()]


def _plain(schema):
    """The schema without our short cuts, and without the sentences that offer them."""
    plain = dict(schema)
    if "description" in schema:
        sentences = schema["description"].split(". ")
        plain["description"] = ". ".join(each for each in sentences if "leave it out" not in each.lower())
    if "items" in schema:
        plain["items"] = _plain(schema["items"])
    if fields := schema.get("properties"):
        plain["properties"] = {name: _plain(fields[name]) for name in fields if name not in ONLY_OURS}
        plain["required"] = [name for name in fields if name in (*schema.get("required", ()), *SUPPLIED)]
    return plain


def _assignment(name, tools, own_tool, context):
    paragraphs = prompt(name, "ad-text").split("\n\n")
    system = "\n\n".join(each for each in paragraphs if not any(word in each for word in ONLY_OURS))
    toolset = {each.name: each for each in (*tools, own_tool)}.values()
    return Assignment(system, UserMessage("Begin."), _PlainTools(toolset, context, UNLIMITED.max_calls))


async def run_baseline(scenario, vendor, out):
    """Write the account. Give the run directory, and the turns of the plan and of each campaign."""
    drivers = build_drivers(vendor.selection("anthropic"))
    with RunStore.create(out, Workspace(input=load_input(scenario.business)), {}) as store:
        runner = MissionRunner(UNLIMITED, EventLog(None).emit, store.run_dir / "transcripts")

        async def turns(mission, assignment):
            earlier = len(vendor.exchanges)
            assert await runner.run(mission, drivers.campaign, lambda _: assignment), runner.states[mission]
            *others, last = (each.tokens for each in vendor.exchanges[earlier:])
            # As if it knew which turn is its last, and so never paid to cache what it will not read.
            return [*others, last._replace(cache_write=0)]

        context = RunContext(store, Rulebook(store.workspace.input), scenario.groups, max_images=0)
        planning = await turns("plan", _assignment("plan", plan.TOOLS, get_business, context))
        shares = [
            CampaignContext(context, each, each.groups, sets_assets=True) for each in context.drafts.plan
        ]
        writing = [
            await turns(share.campaign.id, _assignment("campaign", campaign.TOOLS, get_brief, share))
            for share in shares
        ]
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
