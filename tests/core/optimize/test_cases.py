"""Small model-written folders of reports, each of which once gave a wrong result."""

from pathlib import Path

import pytest

from tests.support.reports import done, optimized, page_of

CASES = Path(__file__).parents[2] / "fixtures" / "optimize"


@pytest.fixture
def case(tmp_path):
    return lambda name, **options: optimized(CASES / name / "reports", tmp_path, **options)


async def test_budget_leaves_the_campaign_that_returns_least(case):
    result = await case("conversion-value-ignored")
    assert [(each.campaign, each.before, each.after) for each in result.changes] == [
        ("Cushions", 10_000, 8000)
    ]
    assert (
        "a return of 0.9. At the campaign's target, a return of 8, you would expect about $24,000"
        in page_of(result)
    )


async def test_waste_that_is_spread_over_keywords_is_found_and_no_advice_contradicts_it(case):
    result = await case("spread-waste", target_cpa=25)
    generic = "Marlow & Finch - Generic"
    assert {each for each in done(result.changes) if each[0] != "Change bid"} == {
        ("Pause group", "Jacket Arrivals"),
        ("Pause group", "Women's Clothing Jacket"),
    }
    listed = {each.evidence.name for each in result.under_review}
    assert listed >= {"leather jacket repair", "cotton shirts wholesale", "cotton shirts amazon", "for dogs"}
    assert not any(generic in place for each in result.observations for place in each.places)


@pytest.mark.parametrize("name", ["conversion-action-segment", "skipped-report", "short-plural"])
async def test_nothing_is_changed(case, name):
    result = await case(name)
    assert (result.changes, result.advice) == ((), ())


async def test_a_shared_budget_stays_in_spanish_too(case):
    assert done((await case("es-shared-budget")).changes) == {("Add negative", "toldos a medida wallapop")}


async def test_the_total_includes_the_searches_that_google_withholds(case):
    result = await case("search-terms-partial-total")
    assert (result.metrics.cost, result.metrics.cpa) == (100_000, 5000)
    assert "cover 40% of the cost" in page_of(result)


async def test_no_impressions_is_not_called_a_fault_of_tracking(case):
    assert [each.title for each in (await case("no-clicks-tracking-advice")).observations] == [
        "No impressions"
    ]


async def test_a_campaign_that_is_not_eligible_is_named_and_gets_no_budget(samples, tmp_path):
    result = await optimized(samples / "reports" / "en-campaigns-utf8.csv", tmp_path)
    assert result.changes == ()
    assert [len(each.places) for each in result.observations if each.title == "Not eligible"] == [1]
