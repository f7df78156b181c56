"""`optimize` on results that come through the API."""

from dataclasses import replace
from datetime import timedelta

import pytest

from mads_core.errors import InputError
from mads_core.google.account import Match
from mads_core.google.api.results import read_statistics
from mads_core.google.statistics import Flag, Level, Metrics
from mads_core.optimize import OptimizeConfig, optimize
from mads_core.report.optimization_files import render_optimization
from mads_core.run import update
from tests.support.live import customer_of
from tests.support.scripts import offline

TODAY = OptimizeConfig().today
CATALOG = "kiln yard - catalog"


def record(account, days_ago, keyword, search, clicks, conversions):
    """A day's results of one search, in every view that has them."""
    group = account.get(keyword["adGroup"])
    metrics = {"impressions": clicks * 10, "clicks": clicks, "costMicros": clicks * 900_000}
    metrics |= {"conversions": float(conversions), "conversionsValue": conversions * 40.0}
    term = {
        "searchTermView": {"searchTerm": search, "status": "NONE"},
        "segments": {
            "keyword": {"info": {"text": keyword["keyword"]["text"]}},
            "searchTermMatchType": "PHRASE",
        },
    }
    for view, kind, name, rest in (
        ("campaign", "campaign", group["campaign"], {}),
        ("adGroup", "adGroup", group["resourceName"], {}),
        ("keywordView", "adGroupCriterion", keyword["resourceName"], {}),
        ("searchTermView", "adGroup", group["resourceName"], term),
    ):
        account.results[view].append(
            (str(TODAY - timedelta(days_ago)), kind, name, rest | {"metrics": metrics})
        )


@pytest.fixture
def results(running, live):
    """Every group sells, but one search in one of them never does."""
    for days_ago in (1, 5, 40, 80, 100):
        for name in ("Harbor Mug", "Meadow Mug", "Summit Mug", "Ember Cup"):
            keyword = next(
                each
                for each in live.inside("adGroupCriterion", name)
                if each["keyword"]["matchType"] == "PHRASE"
            )
            record(live.account, days_ago, keyword, f"buy {name.lower()}", 100, 10)
        record(live.account, days_ago, keyword, "ember cup repair", 80, 0)
    return keyword


async def test_the_days_asked_for_are_counted_once_with_their_settings(results, live):
    results["primaryStatusReasons"] = ["AD_GROUP_CRITERION_BELOW_FIRST_PAGE_BID"]
    results |= {"qualityInfo": {"qualityScore": 4}, "positionEstimates": {"firstPageCpcMicros": "2100000"}}
    async with customer_of(live.google) as customer:
        counted = (await read_statistics(customer, TODAY - timedelta(2), 84)).counted
    campaign = counted[Level.CAMPAIGNS][CATALOG, "", "", None]
    assert campaign.metrics == Metrics(14_400, 1440, 129_600, 120.0, 480_000)
    assert (campaign.settings.bidding.title, campaign.settings.flags) == ("Manual CPC", frozenset())
    keyword = counted[Level.KEYWORDS][CATALOG, "ember cup", results["keyword"]["text"], Match.PHRASE].settings
    assert (keyword.quality, keyword.first_page_bid, keyword.bid, keyword.flags) == (
        4,
        210,
        0,
        {Flag.BELOW_FIRST_PAGE},
    )
    search = counted[Level.SEARCHES][CATALOG, "ember cup", "ember cup repair", None]
    assert (search.metrics.clicks, search.keywords) == (240, (results["keyword"]["text"],))
    assert len(counted[Level.KEYWORDS]) == len(
        [each for each in live.account.all("adGroupCriterion") if not each.get("negative")]
    )


async def test_a_run_is_optimized_pushed_and_followed_up(results, live):
    async with customer_of(live.google) as customer:
        first = await optimize(customer, offline(), account=live.out)
        assert any("repair" in each.text for each in first.changes)
        await live.push()
        assert "repair" in str(live.sent)
        await live.assert_in_step()
        record(live.account, -20, results, "buy ember cup", 100, 10)
        later = OptimizeConfig(today=TODAY + timedelta(30))
        second = await optimize(customer, offline(), later, account=live.out)
    assert not any("repair" in each.text for each in second.changes)
    assert second.follow_ups


async def test_the_reports_of_a_pushed_folder_say_to_push(results, running, live):
    async with customer_of(live.google) as customer:
        done = [await optimize(customer, offline(), account=live.out) for _ in range(2)]
    running.add("Lantern Mug")
    running.save()
    for each in (*done, await update(live.out, offline())):
        page = (each.run_dir / "report.html").read_text("utf-8")
        verdict = page.partition('<h2 id="verdict">')[2].partition("</section>")[0]
        assert ("<code>mads push " in verdict, "Editor" in verdict) == (True, False)
        assert ("import their change files" in page, "recommended route" in page) == (False, False)


@pytest.mark.parametrize(("worth", "is_shown"), [(1, False), (40, True)])
async def test_googles_default_value_is_no_return(results, live, worth, is_shown):
    async with customer_of(live.google) as customer:
        found = await optimize(customer, offline(), account=live.out)

    def valued(metrics):
        return metrics._replace(conversions=5, value=500 * worth)

    campaigns = tuple(
        replace(each, evidence=replace(each.evidence, metrics=valued(each.evidence.metrics)))
        for each in found.campaigns
    )
    files = render_optimization(replace(found, metrics=valued(found.metrics), campaigns=campaigns))
    assert files["report.md"].count(b"Return") == is_shown * (1 + len(campaigns))


async def test_without_a_run_the_account_itself_is_read(results, live, tmp_path):
    negative = {"text": "repair", "matchType": "PHRASE"}
    async with customer_of(live.google) as customer:

        async def negatives(folder):
            found = await optimize(customer, offline(), OptimizeConfig(out=tmp_path / folder))
            return [each.text for each in found.changes if "repair" in each.text]

        assert await negatives("first")
        live.account.create("adGroupCriterion", adGroup=results["adGroup"], keyword=negative, negative=True)
        assert not await negatives("second")


async def test_an_empty_account_is_refused(google):
    async with customer_of(google) as customer:
        with pytest.raises(InputError, match="has no campaign"):
            await optimize(customer, offline())
