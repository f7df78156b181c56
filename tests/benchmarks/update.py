"""An update of 5,000 groups in which 1% of the items have changed, against the run that made them."""

import asyncio
import csv
import random
import re
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

from mads_core.agent import Usage
from mads_core.agent.driver import compact_json
from mads_core.input import load_input
from mads_core.offline import OfflineModel
from mads_core.run import RunConfig, generate, revise, update
from tests.benchmarks.offline import GROUPS, SEED, generating, seconds_of
from tests.benchmarks.processes import MADS, fastest, run
from tests.benchmarks.ratio import Ratio, against_a_tenth
from tests.benchmarks.shop import page_url, write_shop
from tests.benchmarks.simulated import token_counter
from tests.support.editor import CHANGES_FILE, rows_in
from tests.support.scripts import offline, thinking


def change_catalog(path):
    """In equal parts: repriced, renamed, moved, gone and new. The result is every name concerned."""
    with path.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    names = set()
    for number, row in enumerate(random.Random(SEED).sample(rows, len(rows) // 100)):
        other = f"Wild {row['name'].partition(' ')[2]} {'ABCDEFGHIJ'[number // 5]}"
        match number % 5:
            case 0:
                row["notes"] = re.sub(r"\$\d+", "$44", row["notes"])
            case 1:
                names.add(row["name"])
                row["name"] = other
            case 2:
                row["url"] += "-tin"
            case 3:
                rows.remove(row)
            case 4:
                rows.append(row := row | {"name": other, "url": page_url(f"tea/{other}"), "aliases": ""})
        names.add(row["name"])
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, [*rows[0]])
        writer.writeheader()
        writer.writerows(rows)
    return names


def metered(count_tokens):
    """The offline drafter, charged for each request and reply as a model would be."""
    drafter = OfflineModel()

    async def answer(request, brief):
        reply = await drafter.complete(request)
        tools = compact_json([[each.description, each.input_schema] for each in request.tools])
        written = compact_json([each.arguments for each in reply.tool_calls])
        sent = request.system + tools + repr(request.messages)
        return replace(reply, usage=Usage(count_tokens(sent), count_tokens(written)))

    return thinking(answer)


def changed_shop(folder, groups, drivers):
    """A first run, and the names in its catalog that have changed since."""
    business = write_shop(folder, groups, seed=SEED)
    config = RunConfig(out=folder / "out", max_ad_groups=groups + 100, max_tokens=0)
    first = asyncio.run(generate(load_input(business), drivers, config=config))
    return first, change_catalog(folder / "catalog.csv")


def measure() -> list[Ratio]:
    with tempfile.TemporaryDirectory() as name:
        folder, drivers = Path(name, "large"), metered(token_counter())
        first, names = changed_shop(folder, GROUPS, drivers)
        small, _ = changed_shop(Path(name, "small"), GROUPS // 10, drivers)
        second = asyncio.run(update(first.run_dir, drivers))
        rows = rows_in(second.run_dir / CHANGES_FILE)
        strays = [row for row in rows if names.isdisjoint((row.get("Ad Group"), row.get("Link Text")))]
        whole, part = (each.totals.input_tokens + each.totals.output_tokens for each in (first, second))
        options = ("--provider", "offline", "--skip-url-check")
        ways = {
            "CLI": (
                lambda run_dir: run(MADS, "update", run_dir, *options).seconds,
                lambda: generating(folder, GROUPS + 100).seconds,
            ),
            "API": (
                lambda run_dir: seconds_of(update(run_dir, offline())),
                lambda: seconds_of(_generated(folder)),
            ),
        }
        work = f"Update 1% of {GROUPS:,} items"
        ratios = [
            Ratio(
                f"{work}: share of the first run's tokens", part / whole, 0.03, True, f"{part:,} of {whole:,}"
            ),
            Ratio(f"{work}: rows for other items", len(strays), 0, True, f"of {len(rows)} rows"),
        ]
        for way, (updating, from_nothing) in ways.items():
            jobs = partial(updating, first.run_dir), partial(updating, small.run_dir), from_nothing
            ours, tenth, anew = fastest(*jobs, trials=3)
            detail = f"{ours:.2f} s against {anew:.2f} s"
            ratios.append(Ratio(f"{work} offline ({way}), against generate", ours / anew, 1, True, detail))
            ratios.append(against_a_tenth(f"{work} offline ({way})", ours, tenth))
        revising = fastest(*(partial(_seconds_to_revise, each, drivers) for each in (first, small)), trials=3)
    return [*ratios, against_a_tenth(f"Revise one of {GROUPS:,} groups (API)", *revising)]


def _seconds_to_revise(run, drivers):
    group = run.account.campaigns[-1].ad_groups[0].name
    return seconds_of(revise(run.run_dir, "Make it warmer.", drivers, group=group))


async def _generated(folder):
    config = RunConfig(out=folder / "out", max_ad_groups=GROUPS + 100, max_tokens=0)
    return await generate(load_input(folder / "business.toml"), offline(), config=config)
