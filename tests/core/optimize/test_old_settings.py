"""A file from months ago stays in the folder, and does not say what is live."""

from datetime import date

import pytest

from tests.support.reports import campaign, done, keyword, optimized, results, save_all

LAST_MARCH = "1 March 2025 - 31 March 2025"
SOUND = [keyword(f"tea {n}", 200, 20) for n in range(20)]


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
    cut = {("Change bid", "kettle")}
    assert (done(result.changes), done(result.advice)) == ((set(), cut) if is_old else (cut, set()))
