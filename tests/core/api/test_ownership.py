"""Whose a campaign, a setting or an account is."""

import pytest

from mads_core.errors import InputError
from mads_core.google.api import list_customers, open_customer
from mads_core.run import plan_push, push
from mads_providers import GoogleAdsClient
from tests.support.editor import ACCOUNT_FILE, edit_file, row_of, rows_in
from tests.support.google_ads import CUSTOMER, MANAGER
from tests.support.google_ads.account import Account
from tests.support.google_ads.schema import RefusalError
from tests.support.google_ads.views import contents, import_editor
from tests.support.live import Live, customer_of
from tests.support.mugs import Shop

HARBOR, CATALOG = "Harbor Mug", "Kiln Yard - Catalog"


async def test_a_campaign_made_of_a_part_of_ours_is_not_taken_over(shop, live):
    rows = rows_in(shop.last.run_dir / ACCOUNT_FILE)
    part = [row for row in rows if row["Campaign"] == CATALOG and row.get("Ad Group", HARBOR) == HARBOR]
    import_editor(live.account, [row | {"Campaign": "My test", "Campaign Status": "Enabled"} for row in part])
    theirs = contents(live.account)["My test"]
    await live.push()
    assert (contents(live.account)["My test"], len(live.account.all("campaign"))) == (theirs, 4)


async def test_another_folder_takes_nothing_over_and_can_have_its_own(running, live, tmp_path):
    before = contents(live.account)
    (tmp_path / "canada").mkdir()
    shop = Shop(tmp_path / "canada")
    shop.settings["locations"] = ["Canada"]
    run_dir, canada = (await shop.generate()).run_dir, Live(live.google, shop.out)
    with pytest.raises(InputError, match="with other places"):
        await canada.push()
    edit_file(run_dir, lambda rows: [row.update(Campaign=f"{row['Campaign']} CA") for row in rows])
    with pytest.raises(InputError, match="--alike leave"):
        await canada.push()
    await canada.push(alike="leave")
    await canada.push()
    assert canada.sent == []
    await live.push()
    assert (before.items() <= contents(live.account).items(), len(contents(live.account))) == (True, 6)


async def test_a_persons_copy_of_a_campaign_that_they_removed_is_theirs(running, live):
    rows = [row for row in rows_in(running.first.run_dir / ACCOUNT_FILE) if row["Campaign"] == CATALOG]
    live.account.remove(live.account.named("campaign", CATALOG))
    import_editor(live.account, [row | {"Campaign Status": "Enabled"} for row in rows])
    theirs = contents(live.account)[CATALOG]
    await live.push()
    await live.push(running.first.run_dir)
    await live.pull()
    running.settings["daily"] = 90
    await running.update()
    await live.push()
    assert contents(live.account)[CATALOG] == theirs


async def test_an_import_is_recognized_by_the_places_that_it_had_then(shop, live):
    import_editor(live.account, rows_in(shop.last.run_dir / ACCOUNT_FILE))
    shop.settings["locations"] = ["Canada"]
    await shop.update(confirmed=True)
    await live.push()
    assert (len(contents(live.account)), "/2840" in str(contents(live.account))) == (3, False)


async def test_an_edited_asset_keeps_what_a_person_set_on_it(running, live):
    def sitelinks():
        linked = (live.account.get(each["asset"]) for each in live.account.all("campaignAsset"))
        return [each for each in linked if each.get("sitelinkAsset", {}).get("linkText") == HARBOR]

    for each in sitelinks():
        live.account.update(each, sitelinkAsset__endDate="2037-01-31", finalUrlSuffix="src=mine")
    running.items["harbor-mug"]["description"] = "Thrown by hand in porcelain. Holds 14 oz."
    await running.update()
    await live.push()
    assert {
        ("14 oz" in str(each), each["sitelinkAsset"].get("endDate"), each.get("finalUrlSuffix"))
        for each in sitelinks()
    } == {(True, "2037-01-31", "src=mine")}


@pytest.mark.parametrize("pin", [{}, {"pinnedField": "HEADLINE_3"}])
async def test_a_persons_pin_holds_for_the_text_that_takes_its_place(shop, live, pin):
    def worded(text):
        def change(rows):
            row_of(rows, "Ad type", HARBOR).update({"Headline 1": text, "Headline 1 position": "1"})

        edit_file(shop.runs[-1], change)

    def headlines():
        return live.inside("adGroupAd", HARBOR)[0]["ad"]["responsiveSearchAd"]["headlines"]

    worded("Harbor Mugs in Blue")
    await live.push()
    typed = [{"text": each["text"]} | (pin if "Mugs in" in each["text"] else {}) for each in headlines()]
    live.account.update(live.inside("adGroupAd", HARBOR)[0]["ad"], responsiveSearchAd__headlines=typed)
    worded("Harbor Mugs in Gray")
    await live.push()
    assert [each for each in headlines() if "Mugs in" in each["text"]] == [
        {"text": "Harbor Mugs in Gray"} | pin
    ]


async def test_what_people_do_in_one_account_stays_out_of_the_other(running, live, google):
    google.accessible.append(second := Account("1112223334"))
    async with customer_of(google, second.number) as customer:
        await push(await plan_push(live.out, customer))
        second.update(second.all("campaignBudget")[0], amountMicros="300000000")
        for _ in range(2):
            assert (await push(await plan_push(live.out, customer))).operations == 0
    await live.push()
    assert live.sent == []


async def test_a_test_account_is_listed_and_one_that_refuses_is_left_out(google):
    google.account.is_test = google.manager.is_test = True
    google.accessible, skipped = [Account("1112223334"), google.manager], []
    faults = [RefusalError("authorizationError.CLOUD_PROJECT_NOT_APPROVED_FOR_PRODUCTION", status=403)]
    google.fault = lambda method, body: faults.pop() if method == "search" and faults else None
    async with GoogleAdsClient(google.settings) as api:
        assert [each.number for each in await list_customers(api, skipped.append)] == [MANAGER, CUSTOMER]
        assert (await open_customer(api, CUSTOMER)).manager == MANAGER
    assert "111-222-3334" in skipped[0]
