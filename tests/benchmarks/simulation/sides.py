"""Each side's run of a scenario, and what it delivered for what time and price."""

import asyncio
import time
from collections import Counter
from dataclasses import dataclass, replace
from itertools import chain

from mads_core.defaults import PARALLEL_IF_HOSTED
from mads_core.drafting.groups import expand_keywords
from mads_core.input import load_input
from mads_core.run import RunConfig, generate
from mads_core.workspace.stored import read_run
from mads_providers import build_drivers, close_drivers
from tests.benchmarks import processes
from tests.benchmarks.simulation.baseline import run_baseline, seconds_of
from tests.benchmarks.simulation.limit import RateLimit
from tests.benchmarks.simulation.texts import INVENTED
from tests.benchmarks.simulation.vendor import price_of, simulated_vendor
from tests.support.command import only_run
from tests.support.vendors import KEY, MODELS, Tokens


@dataclass(frozen=True)
class Result:
    """`delivered` has, by campaign and group, how many there are of each kind of text."""

    seconds: float
    turns: tuple[Tokens, ...]
    delivered: dict
    from_patterns: int
    refused: int

    @property
    def price(self):
        return sum(map(price_of, self.turns))


def baseline(scenario, count_tokens, folder):
    """Its result, and its seconds under the rate limit."""
    with simulated_vendor(scenario, count_tokens, waits=False) as vendor:
        run_dir, planning, writing = asyncio.run(run_baseline(scenario, vendor, folder))
    result = _result(seconds_of(planning, writing), vendor, run_dir)
    return replace(result, turns=tuple(chain(planning, *writing))), seconds_of(planning, writing, RateLimit())


def through_api(scenario, count_tokens, folder, *, waits=True, auditor="none", limit=None):
    async def run(vendor):
        drivers = build_drivers(vendor.selection("anthropic", auditor_model=auditor))
        config = RunConfig(out=folder, max_ad_groups=scenario.groups, parallel=PARALLEL_IF_HOSTED)
        outcome = await generate(load_input(scenario.business), drivers, config=config)
        await close_drivers(drivers)
        return outcome

    with simulated_vendor(scenario, count_tokens, waits=waits, limit=limit) as vendor:
        started = time.perf_counter()
        outcome = asyncio.run(run(vendor))
        seconds = time.perf_counter() - started
    assert outcome.status == "success", outcome.failure or outcome.issues
    assert all(each.attempts == 1 for each in outcome.missions.values())
    assert auditor == "none" or (INVENTED not in str(outcome.account) and not outcome.audited.unread)
    return _result(seconds, vendor, outcome.run_dir)


def with_auditor(scenario, count_tokens, folder, **options):
    """The writer invents claims here, so that the price includes writing them again."""
    return through_api(scenario.inventing(), count_tokens, folder, auditor="auto", **options)


def under_a_limit(scenario, count_tokens, folder):
    return with_auditor(scenario, count_tokens, folder, limit=RateLimit())


def through_cli(scenario, count_tokens, folder):
    with simulated_vendor(scenario, count_tokens, waits=True) as vendor:
        cost = processes.run(
            *(processes.MADS, "generate", scenario.business, "--out", folder / "out", "--skip-url-check"),
            *("--provider", "anthropic", "--model", MODELS["anthropic"], "--base-url", vendor.url),
            *("--image-provider", "none", "--max-ad-groups", scenario.groups),
            *("--auditor-model", "none", "--parallel", PARALLEL_IF_HOSTED),
            env={"ANTHROPIC_API_KEY": KEY},
        )
    return _result(cost.seconds, vendor, only_run(folder))


def _result(seconds, vendor, run_dir):
    drafts = read_run(run_dir).workspace.drafts
    delivered, from_patterns = {}, 0
    for campaign in drafts.plan:
        draft = drafts.campaigns[campaign.id]
        delivered[campaign.name, None] = len(draft.negatives), Counter(each.type for each in draft.assets)
        for key, group in draft.groups.items():
            lists = (expand_keywords(group.keywords, campaign.intent), group.headlines, group.descriptions)
            delivered[campaign.name, campaign.by_id[key].only_item or key] = tuple(map(len, lists))
            from_patterns += group.from_pattern
    turns = tuple(each.tokens for each in vendor.exchanges if each.tokens)
    return Result(seconds, turns, delivered, from_patterns, len(vendor.exchanges) - len(turns))
