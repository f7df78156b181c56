"""A file from months ago stays in the folder, and does not say what is live."""

from datetime import date

import pytest

from tests.support.reports import campaign, done, keyword, optimized, results, save, save_all, search

LAST_MARCH = "1 March 2025 - 31 March 2025"
SOUND = [keyword(f"tea {n}", 200, 20) for n in range(20)]
SEARCHES = [search(f"blend{n}", 200, 20) for n in range(20)]
CUT = {("Change bid", "kettle")}


def run(tmp_path, new, old, without=()):
    reports = save_all(tmp_path / "reports", old, LAST_MARCH)
    for name, rows in new.items():
        save(reports / name, rows, without=without)
    options = {"allow_old_reports": False, "today": date(2026, 2, 1), "target_cpa": 10}
    return optimized(reports, tmp_path / "out", **options)


async def test_a_newer_keywords_report_says_whether_its_campaign_runs(tmp_path):
    rows = [row | {"Campaign status": "Enabled"} for row in (*SOUND, keyword("kettle", 900, 0))]
    result = await run(tmp_path, {"k.csv": rows}, {"c.csv": [campaign("Tea", 900, 90, status="Paused")]})
    assert done(result.changes) == {("Pause keyword", "kettle")}


@pytest.mark.parametrize("is_old", [True, False])
async def test_no_bid_is_moved_from_a_groups_old_one(tmp_path, is_old):
    group = {"Ad group status": "Enabled", "Ad group": "Green", "Campaign": "Tea", "Default max. CPC": "4.00"}
    groups = {"g.csv": [group | results(4900, 430)]}
    new = {
        "k.csv": [*SOUND, keyword("kettle", 900, 30, bid=" --")],
        "c.csv": [campaign("Tea", 4900, 430)],
    }
    result = await run(tmp_path, *((new, groups) if is_old else (new | groups, {})))
    assert (done(result.changes), done(result.advice)) == ((set(), CUT) if is_old else (CUT, set()))


async def test_no_bid_is_moved_from_a_keywords_old_one(tmp_path):
    rows = [*SOUND, keyword("kettle", 900, 30, bid="4.00")]
    new = {"k.csv": rows, "c.csv": [campaign("Tea", 4900, 430)]}
    result = await run(tmp_path, new, {"old.csv": rows}, without=["Max. CPC"])
    assert (done(result.changes), done(result.advice)) == (set(), CUT)


async def test_no_bid_is_moved_because_bidding_once_was_manual(tmp_path):
    new = {"k.csv": [*SOUND, keyword("kettle", 900, 30)]}
    result = await run(tmp_path, new, {"c.csv": [campaign("Tea", 900, 90)]})
    assert (done(result.changes), done(result.advice)) == (set(), CUT)


@pytest.mark.parametrize("is_old", [True, False])
async def test_no_budget_is_moved_from_an_old_one(tmp_path, is_old):
    rows = [campaign("Tea", 900, 90), campaign("Mugs", 900, 0, budget="30.00")]
    new = {"c.csv": rows}
    result = await run(tmp_path, new, {"old.csv": rows}, without=["Budget"] if is_old else [])
    assert (len(result.changes), len(result.advice)) == ((0, 1) if is_old else (1, 0))


async def test_a_keyword_that_was_removed_long_ago_shields_no_junk(tmp_path):
    searches = [*SEARCHES, search("kettle hymn", 900, 0)]
    new = {"k.csv": [*SOUND, keyword("kettle", 1000, 10)], "s.csv": searches}
    result = await run(tmp_path, new, {"old.csv": [keyword("kettle hymn", 9, 0, status="Removed")]})
    assert done(result.changes) == {("Add negative", "kettle hymn")}


async def test_no_keyword_is_added_with_an_old_bid(tmp_path):
    rows = [*SOUND, keyword("kettle", 400, 60, bid="9.00")]
    new = {
        "k.csv": rows,
        "s.csv": [*SEARCHES, search("copper stove pot", 200, 50)],
        "c.csv": [campaign("Tea", 4400, 460)],
    }
    result = await run(tmp_path, new, {"old.csv": rows}, without=["Max. CPC"])
    assert result.changes == ()
    assert ("Add keyword", "copper stove pot") in done(result.advice)


async def test_no_budget_is_cut_for_bids_that_wait_for_a_newer_report(tmp_path):
    rows = [keyword(f"tea {n}", 900, 30) for n in range(4)]
    new = {"k.csv": rows, "c.csv": [campaign("Tea", 3600, 120)]}
    result = await run(tmp_path, new, {"old.csv": rows}, without=["Max. CPC"])
    assert (done(result.changes), done(result.advice)) == (
        set(),
        {("Change bid", f"tea {n}") for n in range(4)},
    )


async def test_no_keyword_is_paused_for_the_search_that_it_took_over_from_one_that_is_gone(tmp_path):
    searches = [*SEARCHES, search("kettle hymn", 950, 0)]
    new = {"k.csv": [*SOUND, keyword("kettle", 1000, 5)], "s.csv": searches}
    result = await run(tmp_path, new, {"old.csv": [keyword("kettle hymn", 9, 0)]})
    assert ("Pause keyword", "kettle") not in done(result.changes)
