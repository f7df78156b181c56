"""A folder that has grown by a file a month, in which results have changed."""

import pytest

from tests.support.reports import campaign, done, keyword, optimized, save_all, search


@pytest.fixture
def year(tmp_path):
    def year(*of_pots, others=20, bidding="Manual CPC", name="Tea"):
        """Pots have these conversions, month by month. The last month of the rest has `others`."""
        for month, count in enumerate(of_pots, 1):
            usual, its_name = (others, name) if month == len(of_pots) else (20, "Tea")
            rows = [keyword(f"{each} tea", 200, usual, its_name, each) for each in "abcdefgh"]
            rows += [keyword(f"pot {each}", 200, count, its_name, "Pots") for each in "abc"]
            files = {
                f"k{month}.csv": rows,
                f"c{month}.csv": [campaign(its_name, 2200, 8 * usual + 3 * count, bidding=bidding)],
                f"s{month}.csv": [
                    search("a tea", 900, 4 * usual, its_name, "a"),
                    search("kettle hymn", 300, 20 * (month == 1), its_name, "a"),
                ],
            }
            save_all(tmp_path / "reports", files, f"2026-{month:02}-01 - 2026-{month:02}-28")
        return optimized(tmp_path / "reports", tmp_path / "out", target_cpa=10)

    return year


@pytest.mark.parametrize("dead", [1, 2, 3])
async def test_what_breaks_is_found_however_long_it_was_good(year, dead):
    result = await year(*[20] * 8, *[0] * dead, bidding="Maximize conversions")
    [pause] = (each for each in result.changes if each.action.startswith("Pause"))
    assert (pause.group, pause.metrics.clicks, pause.metrics.conversions) == ("Pots", 600 * dead, 0)
    assert "Pots" in {each.evidence.name for each in result.under_review}


@pytest.mark.parametrize(
    ("counts", "moved"), [((60, 60, 60), 3), ((80, 80, 12), 0), ((6, 6, 6), 3), ((3, 3, 22), 0)]
)
async def test_no_bid_moves_against_the_newest_month(year, counts, moved):
    assert (
        sum(each.action == "Change bid" and each.group == "Pots" for each in (await year(*counts)).changes)
        == moved
    )


async def test_a_search_that_converted_well_long_ago_gets_no_negative(year):
    assert ("Add negative", "kettle hymn") not in done((await year(*[20] * 6)).changes)


async def test_when_all_conversions_stop_nothing_is_judged(year):
    result = await year(20, 20, 0, others=0)
    assert (result.changes, result.advice) == ((), ())
    assert "No conversion is recorded since 2026-03-01" in result.obstacle.advice


async def test_a_name_that_the_newest_reports_lack_is_not_written(year):
    result = await year(0, 0, 20, name="Tea 2026")
    assert "Tea" in {each.campaign for each in result.advice} - {each.campaign for each in result.changes}
