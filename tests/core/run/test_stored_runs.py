"""A run that a released version stored must open, whole, in every later one."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from mads_core.check import check
from mads_core.errors import InputError
from mads_core.input import load_input
from mads_core.remedies import UpdateAgain
from mads_core.run import RunConfig, export_run, generate, revise, update
from mads_core.workspace.stored import read_run
from tests.support.editor import ACCOUNT_FILE, CHANGES_FILE, edit_file, row_of, rows_in
from tests.support.scripts import FINISH, assets, call, campaign_turn, group, offline, scripted, turn

FIXTURES = Path(__file__).parents[2] / "fixtures"
FINISHED = ["run-v1", "run-v1-revised"]


@pytest.fixture
def stored(tmp_path):
    return lambda name: shutil.copytree(FIXTURES / name, tmp_path / name)


def as_written_today(run_dir):
    """Search campaigns no longer get a language."""
    return [
        {
            name: cell
            for name, cell in row.items()
            if name != "Languages" or row.get("Campaign Type") != "Search"
        }
        for row in rows_in(run_dir / ACCOUNT_FILE)
    ]


def rewrite_stored(run_dir, change):
    """Apply `change` to every object in the run's stored state."""
    for path in (run_dir / "workspace.json", run_dir / "exported.json"):
        path.write_text(json.dumps(json.loads(path.read_bytes(), object_hook=change)), encoding="utf-8")


def resumed(run_dir, **turns):
    return generate(None, scripted(**turns), None, RunConfig(resume=run_dir))


@pytest.mark.parametrize("name", FINISHED)
async def test_it_exports_the_account_that_it_did(stored, name):
    run_dir = stored(name)
    before, pictures = as_written_today(run_dir), list(run_dir.glob("pictures/*.jpg"))
    result = await export_run(run_dir)
    assert (result.exit_code, result.run_dir, rows_in(run_dir / ACCOUNT_FILE)) == (0, run_dir, before)
    assert len([each for each in result.files if each.endswith(".jpg")]) == len(pictures)
    assert (await check(run_dir)).exit_code == 0


@pytest.mark.parametrize("name", FINISHED)
async def test_nothing_is_lost_when_it_is_saved_again(stored, name):
    run_dir = stored(name)
    before = read_run(run_dir)
    assert (await resumed(run_dir)).exit_code == 0
    after = read_run(run_dir)
    assert (after.workspace.drafts, after.workspace.input, after.workspace.missions, after.version) == (
        before.workspace.drafts,
        before.workspace.input,
        before.workspace.missions,
        before.version,
    )


@pytest.mark.parametrize("name", FINISHED)
async def test_its_successor_proposes_no_change(stored, name):
    result = await revise(stored(name), "change nothing", scripted(plan=[turn(FINISH)]))
    assert (result.exit_code, result.changes, result.steps, CHANGES_FILE in result.files) == (
        0,
        (),
        (),
        False,
    )


async def test_its_input_files_still_load_and_call_only_for_the_national_phone_format(stored):
    run_dir = stored("run-v1")
    advertiser = load_input(run_dir / "input" / "business.toml")
    result = await update(run_dir, advertiser=advertiser)
    assert result.exit_code == 0
    assert {
        (row["Phone Number#Original"].strip(), row["Phone Number"])
        for row in rows_in(result.run_dir / CHANGES_FILE)
    } == {("+1 512 555 0142", "(512) 555-0142")}


async def test_hand_edits_in_it_are_taken_in(stored):
    run_dir = stored("run-v1")
    edit_file(run_dir, lambda rows: row_of(rows, "", "Sencha").update({"Max CPC": "1.23"}))
    result = await export_run(run_dir)
    assert [(row["Ad Group"], row["Max CPC"]) for row in rows_in(result.run_dir / CHANGES_FILE)] == [
        ("Sencha", "1.23")
    ]


async def test_a_killed_run_goes_on_from_its_journal(stored):
    rest = turn(call("upsert_ad_group", **group("Black Tea")), call("set_assets", **assets()), FINISH)
    result = await resumed(stored("run-v1-killed"), teas=[rest], infusions=[campaign_turn("Herbal Tea")])
    assert [each.name for campaign in result.account.campaigns for each in campaign.ad_groups] == [
        "Green Tea",
        "Black Tea",
        "Herbal Tea",
    ]


async def test_a_killed_revision_ends_as_the_whole_one_did(stored):
    rest = turn(call("upsert_ad_group", **group("White Tea")), FINISH)
    run_dir = (await resumed(stored("run-v1-revising"), teas=[rest])).run_dir
    rows = rows_in(run_dir / ACCOUNT_FILE)
    # Only the group that was written today is pinned.
    new = row_of(rows, "Ad type", "White Tea")
    assert [new.pop(f"Headline {number} position") for number in (1, 2, 3)] == ["1"] * 3
    assert rows == as_written_today(FIXTURES / "run-v1-revised")
    changes = rows_in(run_dir / CHANGES_FILE)
    assert {"Campaign": "Teas", "Ad Group": "Black Tea", "Ad Group Status": "Paused"} in changes
    assert {row["Ad Group"] for row in changes} == {"Green Tea", "Black Tea", "White Tea"}


async def test_a_revision_keeps_the_change_file_that_may_have_been_imported(stored):
    run_dir = stored("run-v1-revised")
    before = (run_dir / CHANGES_FILE).read_bytes()
    await export_run(run_dir)
    assert (run_dir / CHANGES_FILE).read_bytes() == before


def as_the_first_release_allowed(each):
    if each.get("kind") == "demand_gen":
        each["daily_budget"] = 300
    if "business_name" in each:
        each["headlines"] = [*each["headlines"][:4], "Loose Leaf Tea From Small Tea Gardens"]
    if "phone" in each and "country" in each:
        each["phone"] = "+1 900 555 0142"
    if "excluded_locations" in each:
        each["excluded_locations"] = [{"distance": 5.0, "unit": "mi", "latitude": 30.3, "longitude": -97.6}]
    return each


async def test_rules_that_came_later_only_warn_of_it_and_block_no_later_command(stored):
    rewrite_stored(run_dir := stored("run-v1"), as_the_first_release_allowed)
    result = await export_run(run_dir)
    assert (result.exit_code, result.run_dir, CHANGES_FILE in result.files) == (0, run_dir, False)
    excused = {each.code for each in result.issues if "already had this" in each.message}
    assert excused == {"E01", "E06", "E50", "E52"}
    edit_file(run_dir, lambda rows: row_of(rows, "", "Sencha").update({"Max CPC": "1.23"}))
    edited = await export_run(run_dir)
    assert (edited.exit_code, len(edited.changes)) == (0, 1)
    mended = await update(
        edited.run_dir, offline(), advertiser=load_input(run_dir / "input" / "business.toml")
    )
    assert mended.exit_code == 0
    assert {"E50", "E52"}.isdisjoint(each.code for each in mended.issues)


async def test_its_planner_need_not_raise_a_budget_that_was_allowed(stored):
    rewrite_stored(
        run_dir := stored("run-v1"),
        lambda each: each | {"daily_budget": 300} if each.get("kind") == "demand_gen" else each,
    )
    result = await revise(run_dir, "change nothing", scripted(plan=[turn(FINISH)]))
    assert (result.exit_code, result.changes) == (0, ())


async def test_a_lower_total_leaves_demand_gen_its_least_budget(stored):
    advertiser = load_input((run_dir := stored("run-v1")) / "input" / "business.toml")
    result = await update(
        run_dir, advertiser=replace(advertiser, budget=replace(advertiser.budget, daily=1000))
    )
    budgets = [each.daily_budget for each in result.account.campaigns]
    assert (result.exit_code, sum(budgets), budgets[-1]) == (0, 1000, 500)


async def test_an_unknown_language_in_it_is_named_as_damage(stored):
    rewrite_stored(
        run_dir := stored("run-v1"), lambda each: each | {"language": "xx"} if "goal" in each else each
    )
    with pytest.raises(InputError, match=r"workspace\.json is damaged .*no language with the code xx"):
        await export_run(run_dir)


async def test_an_unfinished_run_with_a_number_that_is_now_refused_is_mended_by_its_input(stored):
    path = stored("run-v1-killed") / "workspace.json"
    state = json.loads(path.read_bytes())
    state["input"]["business"]["phone"] = {"phone": "+1 900 555 0142", "country": "US"}
    path.write_text(json.dumps(state), encoding="utf-8")
    rest = turn(call("upsert_ad_group", **group("Black Tea")), call("set_assets", **assets()), FINISH)
    failed = await resumed(path.parent, teas=[rest], infusions=[campaign_turn("Herbal Tea")])
    assert (failed.exit_code, type(failed.remedy)) == (3, UpdateAgain)
    mended = replace(failed.input, business=replace(failed.input.business, phone=None))
    assert (await update(failed.remedy.run, advertiser=mended)).exit_code == 0
