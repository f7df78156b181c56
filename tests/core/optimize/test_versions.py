"""Given a run, optimize makes the account's next version."""

import shutil
from pathlib import Path

import pytest

from mads_core.errors import InputError
from mads_core.google.entity import Origin, Status
from mads_core.input import load_input
from mads_core.run import edit, export_run, read_account
from mads_core.workspace.folder import find_run
from mads_core.workspace.optimization import read_optimization
from tests.support.editor import CHANGES_FILE, edit_file, row_of, rows_in
from tests.support.mugs import Shop
from tests.support.reports import done, keyword, optimized, page_of, results, save_all, search
from tests.support.results import optimize, reports_of

CATALOG = "Kiln Yard - Catalog"
RATES = {"Summit Mug": 0, "Meadow Mug": 2}
SEARCHES = [("mug shots", 300, 0), ("glazed gift mug", 60, 30), ("mug cake", 4, 0)]


@pytest.fixture
async def shop(tmp_path):
    shop = Shop(tmp_path)
    await shop.generate()
    return shop


def bids(shop, name):
    return {each.max_cpc for each in shop.group(name).keywords}


def negatives(shop):
    return {each.text: each.origin for each in shop.campaign("catalog").negatives}


async def test_later_updates_keep_its_changes(shop):
    parent = shop.last.run_dir
    result = await optimize(shop, reports_of(shop, RATES, SEARCHES))
    assert (result.parent, find_run(shop.out)) == (parent.name, result.run_dir)
    assert shop.last.parent.cause == "optimize"
    lowered = bids(shop, "Meadow Mug")
    for availability in ("out of stock", "in stock"):
        shop.items["summit-mug"]["availability"] = availability
        shop.items["meadow-mug"]["description"] = f"Thrown by hand. Now {availability}."
        await shop.update()
    assert shop.group("Summit Mug").status is Status.PAUSED
    assert bids(shop, "Meadow Mug") == lowered != {None}
    assert negatives(shop)["mug shots"] is Origin.OPTIMIZE
    assert "glazed gift mug" in [each.text for each in shop.group("Harbor Mug").keywords]
    assert "What it pauses cost" in page_of(result)


async def test_a_new_total_scales_the_shares_that_it_set(shop):
    was = shop.campaign("catalog").daily_budget
    await optimize(shop, reports_of(shop, {CATALOG: 20}))
    budgets = [each.daily_budget for each in shop.last.account.campaigns]
    assert shop.campaign("catalog").daily_budget == was - was // 5
    assert (await shop.update()).is_untouched
    shop.settings["daily"] = 2 * sum(budgets) / 100
    await shop.update()
    assert [each.daily_budget for each in shop.last.account.campaigns] == [2 * each for each in budgets]


async def test_the_advertisers_input_overrules_its_changes(shop):
    await optimize(shop, reports_of(shop, {"Meadow Mug": 30}, SEARCHES))
    shop.settings |= {"negatives": ["glazed"], "max_cpc": shop.group("Meadow Mug").max_cpc / 100}
    assert (await shop.update()).status == "success"
    assert bids(shop, "Meadow Mug") == {shop.group("Meadow Mug").max_cpc}
    assert "glazed gift mug" not in [each.text for each in shop.group("Harbor Mug").keywords]


async def test_it_takes_hand_edits_in_and_leaves_what_they_set(shop):
    files = reports_of(shop, RATES)
    edit_file(shop.last.run_dir, lambda rows: row_of(rows, "", "Meadow Mug").update({"Max CPC": "1.23"}))
    result = await optimize(shop, files)
    assert (shop.group("Meadow Mug").max_cpc, bids(shop, "Meadow Mug")) == (123, {None})
    assert {each.held_because for each in result.advice} == {"A person set this, so mads leaves it."}
    assert [row[3] for row in result.edits] == ["$1.23"]


async def test_edits_that_break_a_rule_stop_it_before_anything_is_spent(shop):
    files = reports_of(shop, RATES)
    edit_file(
        shop.last.run_dir, lambda rows: row_of(rows, "Ad type", "Meadow Mug").update({"Headline 1": "x" * 40})
    )
    with pytest.raises(InputError, match="E01"):
        await optimize(shop, files)
    assert len(shop.runs) == 1


async def test_what_was_changed_in_google_ads_is_named_and_left(shop):
    row_of(shop.google.rows, "", "Meadow Mug").update({"Max CPC": "3.33"})
    result = await optimize(shop, reports_of(shop, {"Meadow Mug": 2}), is_imported=False)
    assert (result.changes, result.is_version) == ((), False)
    assert all("mads pull" in each.held_because for each in result.advice)
    assert {row[3] for row in result.differences} == {"$3.33"}
    assert find_run(shop.out) == shop.last.run_dir


async def test_what_the_run_does_not_have_gets_advice(shop):
    files = reports_of(shop)
    files["k.csv"] += [keyword("vase", 300, 0, CATALOG, "Vases"), keyword("jug", 100, 10, CATALOG, "Vases")]
    result = await optimize(shop, files)
    assert (result.changes, done(result.advice)) == ((), {("Pause keyword", "vase")})


@pytest.mark.parametrize("is_imported", [True, False])
async def test_the_same_days_make_no_second_version(shop, is_imported):
    first = await optimize(shop, reports_of(shop, RATES, SEARCHES), is_imported=is_imported)
    second = await optimize(shop, reports_of(shop, RATES, SEARCHES[:1]))
    assert (second.changes, second.advice, second.differences) == ((), (), ())
    assert "undone" not in {each.fate for each in second.follow_ups}
    assert find_run(shop.out) == first.run_dir


async def test_its_memory_follows_a_rename(shop):
    await optimize(shop, reports_of(shop, RATES))
    lowered = bids(shop, "Meadow Mug")
    shop.items["meadow-mug"]["title"] = "Meadow Mug XL"
    shop.items["summit-mug"]["title"] = "Port Mug"
    await shop.update()
    assert bids(shop, "Meadow Mug XL") == lowered != {None}
    result = await optimize(shop, reports_of(shop), 1)
    assert ("Pause group", "in_force") in {(each.change.action, each.fate) for each in result.follow_ups}


async def test_a_paused_keyword_stays_so_under_its_items_new_name(shop):
    text = shop.group("Harbor Mug").keywords[0].text
    files = reports_of(shop)
    files["k.csv"] = [row | (results(900, 0) if row["Keyword"] == text else {}) for row in files["k.csv"]]
    await optimize(shop, files)
    shop.items["harbor-mug"]["title"] = "Harbour Mug"
    await shop.update()
    paused = {each.text for each in shop.group("Harbour Mug").keywords if each.status is Status.PAUSED}
    assert paused == {text.replace("harbor", "harbour")}


async def test_a_persons_bid_on_the_group_replaces_those_that_it_set(shop):
    await optimize(shop, reports_of(shop, {"Meadow Mug": 30}))
    edit_file(shop.last.run_dir, lambda rows: row_of(rows, "", "Meadow Mug").update({"Max CPC": "0.50"}))
    await shop.export()
    assert (shop.group("Meadow Mug").max_cpc, bids(shop, "Meadow Mug")) == (50, {None})


async def test_a_change_that_would_break_a_rule_in_the_run_is_advice(shop):
    files = reports_of(
        shop, None, [*SEARCHES, *((f"summit {each}", 200, 0) for each in ("hike", "map", "pass"))]
    )
    for row in (row for row in files["k.csv"] if "summit" in row["Keyword"]):
        row["Keyword status"] = "Paused"
    result = await optimize(shop, files, is_imported=False)
    assert [(each.text, "E09" in each.held_because) for each in result.advice] == [("summit", True)]
    assert ("Add negative", "mug shots") in done(result.changes)
    assert (await export_run(shop.out)).status == "success"


async def test_the_runs_own_cap_holds_beside_another_business_file(shop):
    cap = shop.group("Meadow Mug").max_cpc + 5
    shop.settings["max_cpc"] = cap / 100
    await shop.update()
    reports = save_all(shop.folder / "reports", reports_of(shop, {"Meadow Mug": 30}))
    shop.settings["max_cpc"] = 99
    result = await optimized(
        reports, None, account=shop.out, advertiser=load_input(shop.save()), target_cpa=10
    )
    assert {each.after for each in result.changes} == {cap}


async def test_a_stored_change_can_be_declined_and_a_search_under_review_excluded(shop):
    rates = {"Summit Mug": 0}
    stored = read_optimization((await optimize(shop, reports_of(shop, rates, SEARCHES))).run_dir)
    declined = [each.undoing for each in stored.changes if each.action in ("Pause group", "Add negative")]
    [exclusion] = (each.exclusion for each in stored.under_review if each.evidence.name == "mug cake")
    shop.followed(await edit(shop.out, [*declined, exclusion.change]))
    assert shop.group("Summit Mug").status is Status.ENABLED
    assert ("mug cake" in negatives(shop), "mug shots" in negatives(shop)) == (True, False)
    result = await optimize(shop, reports_of(shop, rates, SEARCHES[:1]), 1)
    assert (result.changes, done(result.advice)) == (
        (),
        {("Pause group", "Summit Mug"), ("Add negative", "mug shots")},
    )


async def test_a_run_of_the_first_format_gets_a_next_version_with_only_these_changes(tmp_path):
    run_dir = shutil.copytree(Path(__file__).parents[2] / "fixtures" / "run-v1", tmp_path / "out" / "1")
    first = next(each for each in read_account(run_dir).campaigns if each.ad_groups)
    where = first.name, first.ad_groups[0].name
    rows = [search(first.ad_groups[0].keywords[0].text, 900, 90, *where), search("zoo hours", 200, 0, *where)]
    rows = [row | {"Currency code": ""} for row in rows]
    result = await optimized(save_all(tmp_path / "reports", {"s.csv": rows}), None, account=run_dir)
    assert [row["Keyword"] for row in rows_in(result.run_dir / CHANGES_FILE)] == ["zoo hours"]
    assert find_run(tmp_path / "out") == result.run_dir
