"""A file from months ago stays in the folder, and does not say what is live."""

from datetime import date

import pytest

from tests.support.reports import campaign, done, keyword, optimized, page_of, results, save_all

LAST_MARCH = "1 March 2025 - 31 March 2025"
SOUND = [keyword(f"tea {n}", 200, 20) for n in range(20)]


def without(column, rows):
    return [{name: cell for name, cell in row.items() if name != column} for row in rows]


def run(tmp_path, new, old):
    reports = save_all(save_all(tmp_path / "reports", new), old, LAST_MARCH)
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
    assert done(result.changes) == (set() if is_old else {("Change bid", "kettle")})
    assert ("ad groups report ends on 2025-03-31, so its settings are not" in page_of(result)) is is_old


async def test_no_bid_is_moved_from_a_keywords_old_one(tmp_path):
    rows = [*SOUND, keyword("kettle", 900, 30, bid="4.00")]
    new = {"k.csv": without("Max. CPC", rows), "c.csv": [campaign("Tea", 4900, 430)]}
    assert (await run(tmp_path, new, {"old.csv": rows})).changes == ()


async def test_no_bid_is_moved_because_bidding_once_was_manual(tmp_path):
    new = {"k.csv": [*SOUND, keyword("kettle", 900, 30)]}
    assert (await run(tmp_path, new, {"c.csv": [campaign("Tea", 900, 90)]})).changes == ()


async def test_a_campaign_that_once_was_paused_is_judged(tmp_path):
    new = {"k.csv": without("Status reasons", [*SOUND, keyword("kettle", 900, 0)])}
    result = await run(tmp_path, new, {"c.csv": [campaign("Tea", 900, 90, status="Paused")]})
    assert done(result.changes) == {("Pause keyword", "kettle")}
