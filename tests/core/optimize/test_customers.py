"""A search that has paid, or is for the brand, is lost neither to a negative nor to a pause."""

import pytest

from tests.support.builders import make_business, make_input
from tests.support.reports import campaign, done, keyword, optimized, page_of, save_all, search

SOUND = [keyword(f"tea {n}", 200, 18 + n % 5) for n in range(20)]
SEARCHES = [search(f"blend{n}", 200, 18 + n % 5) for n in range(20)]


@pytest.fixture
def run(tmp_path):
    return lambda files, **options: optimized(save_all(tmp_path / "r", files), tmp_path / "out", **options)


@pytest.mark.parametrize(
    ("cpc", "target", "is_excluded"),
    [(1, None, True), (1, 10, True), (0.2, None, False), (0.2, 10, False), (1, 40, False)],
)
async def test_a_search_that_once_paid_at_a_low_rate_is_spared(run, tmp_path, cpc, target, is_excluded):
    save_all(
        tmp_path / "r", {"old.csv": [search("kettle hymn", 600, 12, cpc=cpc)]}, "2025-06-01 - 2025-06-30"
    )
    files = {
        "k.csv": [*SOUND, keyword("kettle", 1000, 5)],
        "s.csv": [*SEARCHES, search("kettle hymn", 950, 0)],
    }
    result = await run(files, target_cpa=target)
    stops = {each for each in done(result.changes) if each[0] != "Change bid"}
    assert stops == ({("Add negative", "kettle hymn")} if is_excluded else set())
    assert ("which converted" in page_of(result)) != is_excluded


@pytest.mark.parametrize("has_terms", [True, False])
async def test_a_search_that_holds_the_brand_is_spared(run, has_terms):
    own = {"campaign": "Brand", "group": "Name"}
    files = {
        "k.csv": [*SOUND, keyword("teahaven", 2000, 300, **own)],
        "s.csv": [
            *SEARCHES,
            search("teahaven", 1500, 299, **own),
            search("teahaven phone number", 500, 1, **own),
            search("tea haven kettle", 400, 0),
            search("boston hymn", 400, 0),
        ],
    }
    result = await run(
        files, advertiser=make_input(business=make_business(brand_terms=("TeaHaven",))) if has_terms else None
    )
    assert {text for action, text in done(result.changes) if action != "Change bid"} == {"boston hymn"}
    assert "would block a search for the brand" in page_of(result)


async def test_a_keyword_is_not_paused_for_the_brands_searches(run):
    files = {
        "k.csv": [*SOUND, keyword("kettle", 640, 3)],
        "s.csv": [*SEARCHES, search("acme kettle", 600, 0)],
    }
    result = await run(files, advertiser=make_input(business=make_business(brand_terms=("Acme",))))
    assert {each.action for each in result.changes} <= {"Change bid"}


@pytest.mark.parametrize(("conversions", "is_enough"), [(1, False), (4, False), (20, True)])
async def test_a_few_conversions_do_not_show_that_all_is_well(run, conversions, is_enough):
    page = page_of(await run({"c.csv": [campaign("Tea", 13 * conversions, conversions)]}, target_cpa=14))
    assert ("It meets its target" in page, "Too little data" not in page) == (is_enough, is_enough)
