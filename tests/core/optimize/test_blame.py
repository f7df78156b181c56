"""Each loss is answered once, by the narrowest change that mends it, and what pays is not stopped."""

from datetime import date

import pytest

from mads_core.workspace.optimization import SearchSpend, Subject
from tests.support.reports import FEBRUARY, campaign, done, keyword, optimized, page_of, save_all, search

SOUND = [keyword(f"tea {n}", 200, 18 + n % 5) for n in range(20)]
SEARCHES = [search(f"blend{n}", 200, 18 + n % 5) for n in range(20)]


@pytest.fixture
def run(tmp_path):
    def run(files, **options):
        return optimized(save_all(tmp_path / "reports", files), tmp_path / "out", **options)

    return run


def kettles(junk, conversions, group="Green", text="kettle hymn", listed="None"):
    """A keyword of 1,000 clicks, so many of which are on one junk search."""
    return {
        "k.csv": [*SOUND, keyword("kettle", 1000, conversions, group=group)],
        "s.csv": [*SEARCHES, search(text, junk, 0, group=group, listed=listed)],
        "c.csv": [campaign("Tea", 5000, 400 + conversions)],
    }


@pytest.mark.parametrize("group", ["Green", "Kettles"])
@pytest.mark.parametrize(("junk", "conversions"), [(900, 10), (900, 7), (990, 0)])
async def test_a_junk_search_is_excluded_and_its_keyword_left_alone(run, group, junk, conversions):
    result = await run(kettles(junk, conversions, group), target_cpa=10)
    assert done(result.changes) == {("Add negative", "kettle hymn")}


async def test_a_keyword_is_not_blamed_for_a_search_that_is_excluded_already(run):
    assert (await run(kettles(900, 10, listed="Excluded"), target_cpa=10)).changes == ()


async def test_a_keyword_that_is_waste_without_its_junk_search_too_is_paused(run):
    assert ("Pause keyword", "kettle") in done((await run(kettles(400, 0))).changes)


@pytest.mark.parametrize(("buyer", "is_paused"), [("kettle", False), ("urn", True)])
async def test_the_report_may_say_which_keyword_bought_the_junk(run, buyer, is_paused):
    files = kettles(990, 0, text="urn hymn")
    files["k.csv"].append(keyword("urn", 3000, 200))
    files["s.csv"] = [row | {"Keyword": "tea 1"} for row in SEARCHES] + [
        files["s.csv"][-1] | {"Keyword": buyer}
    ]
    assert (("Pause keyword", "kettle") in done((await run(files)).changes)) == is_paused


async def test_a_group_is_not_paused_for_a_junk_word(run):
    files = {
        "k.csv": [*SOUND, *(keyword(f"kettle {n}", 40, 0, group="Kettles") for n in range(10))],
        "s.csv": [*SEARCHES, *(search(f"kettle {n} jobs", 39, 0, group="Kettles") for n in range(10))],
    }
    assert done((await run(files)).changes) == {("Add negative", "jobs")}


@pytest.mark.parametrize(
    ("bidding", "action"), [("Manual CPC", "Change bid"), ("Maximize conversions", "Change budget")]
)
async def test_bids_or_the_budget_are_cut_and_not_both(run, bidding, action):
    result = await run({"k.csv": SOUND, "c.csv": [campaign("Tea", 4000, 400, bidding=bidding)]}, target_cpa=4)
    assert {each.action for each in result.changes} == {action}


async def test_a_budget_is_not_cut_later_for_the_days_that_cut_the_bids(run, tmp_path):
    await run({"k.csv": SOUND, "c.csv": [campaign("Tea", 4000, 400)]}, target_cpa=4, today=date(2026, 2, 1))
    rows = [keyword(f"tea {n}", 50, 5, bid="1.60", cpc=0.45) for n in range(20)]
    files = {"k2.csv": rows, "c2.csv": [campaign("Tea", 1000, 100, cpc=0.45)]}
    result = await optimized(save_all(tmp_path / "reports", files, FEBRUARY), tmp_path / "out", target_cpa=4)
    assert result.changes == ()


async def test_a_budget_is_not_cut_for_waste_that_is_being_stopped(run):
    files = {
        "k.csv": [*SOUND, keyword("kettle", 3000, 0)],
        "c.csv": [campaign("Tea", 7000, 400, bidding="Maximize conversions")],
    }
    assert done((await run(files, target_cpa=7)).changes) == {("Pause keyword", "kettle")}


async def test_what_is_poor_only_beside_the_brand_is_not_stopped(run):
    """Its conversions cost 2, the rest of the brand's 0.20, and those of the other campaign 10."""
    own = {"campaign": "Brand", "cpc": 0.06}
    files = {
        "k.csv": [*SOUND, *(keyword(f"acme {n}", 500, 150, **own) for n in range(9))],
        "s.csv": [*SEARCHES, *(search(f"acme {n}", 500, 150, **own) for n in range(9))],
    }
    files["k.csv"].append(keyword("acme offers", 1000, 30, **own))
    files["s.csv"].append(search("acme reviews", 1000, 30, **own))
    assert (await run(files)).changes == ()


@pytest.mark.parametrize(("value", "is_excluded"), [(50, True), (20_000, False)])
async def test_a_large_order_of_long_ago_protects_a_search(run, tmp_path, value, is_excluded):
    old = {"old.csv": [search("kettle hymn", 300, 1, value=value)]}
    save_all(tmp_path / "reports", old, "2025-06-01 - 2025-06-30")
    rows = [search(f"blend{n}", 200, 20, value=1000) for n in range(20)]
    result = await run({"k.csv": SOUND, "s.csv": [*rows, search("kettle hymn", 300, 0, value=0)]})
    assert (("Add negative", "kettle hymn") in done(result.changes)) == is_excluded


async def test_the_cost_of_an_excluded_search_that_converted_is_counted_once(run):
    result = await run({"k.csv": SOUND, "s.csv": [*SEARCHES, search("kettle hymn", 900, 2)]})
    assert result.searches == SearchSpend(400_000, 0, 90_000, 0)
    assert "cost $900.00 and hardly converted" in page_of(result)


async def test_a_junk_search_makes_nothing_else_look_good(run):
    sound = [keyword(f"tea {n}", 400, 40) for n in range(10)]
    files = {
        "k.csv": [*sound, keyword("kettle", 4000, 20)],
        "s.csv": [*SEARCHES, search("kettle hymn", 3800, 0)],
        "c.csv": [campaign("Tea", 8000, 420)],
    }
    assert done((await run(files)).changes) == {("Add negative", "kettle hymn")}


async def test_sales_of_unknown_value_are_not_stopped(run):
    """Only the campaign report has the column, and these two orders may be most of the value."""
    files = {
        "k.csv": [*SOUND, keyword("samovar", 900, 2)],
        "s.csv": [*SEARCHES, search("silver urn", 900, 2)],
        "c.csv": [campaign("Tea", 5800, 404, value=60_000)],
    }
    assert (await run(files)).changes == ()


async def test_an_old_sale_of_unknown_value_protects_a_search(run, tmp_path):
    save_all(tmp_path / "reports", {"old.csv": [search("kettle hymn", 300, 1)]}, "2025-06-01 - 2025-06-30")
    rows = [search(f"blend{n}", 200, 20, value=1000) for n in range(20)]
    assert (
        await run({"k.csv": SOUND, "s.csv": [*rows, search("kettle hymn", 300, 0, value=0)]})
    ).changes == ()


@pytest.mark.parametrize(
    ("orders", "value", "is_paused"), [(2, 2000, False), (6, 9000, False), (20, 9000, True)]
)
async def test_a_lull_in_rare_or_large_orders_is_no_waste(tmp_path, orders, value, is_paused):
    sound = [keyword(f"tea {n}", 200, 18 + n % 5, value=1000) for n in range(20)]
    for month, samovar in enumerate((orders, 0, 0), 1):
        rows = [*sound, keyword("samovar", 200, samovar, value=value if samovar else 0)]
        dates = f"2026-0{month}-01 - 2026-0{month}-{28 if month == 2 else 31}"
        reports = save_all(tmp_path / "reports", {f"k{month}.csv": rows}, dates)
    result = await optimized(reports, tmp_path / "out", target_roas=4)
    assert (("Pause keyword", "samovar") in done(result.changes)) == is_paused


async def test_the_searches_of_a_paused_keyword_get_no_negative(run):
    files = kettles(900, 0)
    files["k.csv"][-1] |= {"Keyword status": "Paused"}
    assert (await run(files)).changes == ()


async def test_any_broad_keyword_may_have_bought_the_junk(run):
    files = kettles(990, 0, text="urn hymn")
    files["k.csv"][-1] |= {"Match type": "Broad match"}
    files["k.csv"].append(keyword("urn", 3000, 300))
    changes = done((await run(files)).changes)
    assert (("Add negative", "urn hymn") in changes, ("Pause keyword", "kettle") in changes) == (True, False)


@pytest.mark.parametrize(("buyer", "is_excluded"), [("kettle", False), ("tea 1", True)])
async def test_the_report_may_say_that_a_live_keyword_buys_the_junk(run, buyer, is_excluded):
    files = kettles(900, 0, text="kettles hymn")
    files["k.csv"][-1] |= {"Keyword status": "Paused"}
    files["s.csv"] = [row | {"Keyword": "tea 2"} for row in SEARCHES] + [
        files["s.csv"][-1] | {"Keyword": buyer}
    ]
    assert (("Add negative", "kettles hymn") in done((await run(files)).changes)) == is_excluded


@pytest.mark.parametrize(
    ("brand", "slips"),
    [
        ("velora", ("velorra", "velura", "veolra")),
        ("kona", ("kna", "konna", "kone")),
        ("northfield cycles", ("northfeild cycle", "nortfield cycle", "north feild cycles")),
    ],
)
async def test_the_brand_misspelt_is_not_excluded_from_its_campaign(run, brand, slips):
    own = {"campaign": "Brand"}
    wrong = [search(text, 300, 0, **own) for text in (*slips, "zoo hours")]
    files = {
        "k.csv": [keyword(brand, 2200, 200, **own)],
        "s.csv": [search(brand, 1000, 200, **own), *wrong],
    }
    assert done((await run(files)).changes) == {("Add negative", "zoo hours")}


async def test_a_paused_keyword_with_too_few_clicks_did_not_buy_the_junk(run):
    files = kettles(900, 10, text="cheap kettle hymn")
    files["k.csv"].append(keyword("cheap kettle", 5, 0, status="Paused"))
    assert done((await run(files, target_cpa=10)).changes) == {("Add negative", "cheap kettle hymn")}


@pytest.mark.parametrize("is_named", [True, False])
async def test_a_search_that_another_group_still_buys_is_excluded(run, is_named):
    files = kettles(990, 0)
    files["k.csv"].append(keyword("hymn", 5, 0, group="Old", status="Paused"))
    files["s.csv"].insert(0, search("kettle hymn", 5, 0, group="Old"))
    if is_named:
        buyers = ["hymn", *["tea 1"] * len(SEARCHES), "kettle"]
        files["s.csv"] = [row | {"Keyword": it} for row, it in zip(files["s.csv"], buyers, strict=True)]
    assert done((await run(files, target_cpa=10)).changes) == {("Add negative", "kettle hymn")}


async def test_a_search_with_more_clicks_than_its_paused_keyword_is_still_bought(run):
    files = kettles(1500, 0)
    files["k.csv"].append(keyword("kettle hymn", 600, 0, status="Paused"))
    assert done((await run(files, target_cpa=10)).changes) == {("Add negative", "kettle hymn")}


async def test_a_keyword_is_not_paused_for_junk_that_it_may_share_with_a_paused_one(run):
    files = kettles(950, 5)
    files["k.csv"].append(keyword("kettle hymn", 1600, 0, status="Paused"))
    assert ("Pause keyword", "kettle") not in done((await run(files, target_cpa=10)).changes)


@pytest.mark.parametrize(("conversions", "listed_as"), [(100, Subject.SEARCH), (0, Subject.KEYWORD)])
async def test_a_search_that_equals_its_keyword_is_listed_once(run, conversions, listed_as):
    files = kettles(20, conversions, text="kettle")
    files["k.csv"][-1] = keyword("kettle", 20 + 10 * conversions, conversions)
    listed = [each.evidence for each in (await run(files)).under_review]
    assert [each.subject for each in listed if each.name == "kettle"] == [listed_as]


async def test_a_keyword_with_a_few_clicks_does_not_hide_a_costly_search_with_its_text(run):
    files = kettles(20, 100, text="kettle")
    files["k.csv"][-1] = keyword("kettle", 3, 0)
    files["k.csv"].append(keyword("kettles", 1020, 100))
    listed = [each.evidence for each in (await run(files)).under_review]
    assert Subject.SEARCH in [each.subject for each in listed if each.name == "kettle"]
