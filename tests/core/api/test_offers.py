"""Promotions and price assets, which only a push can send."""

from datetime import date, datetime, time

from mads_core.google.assets import Promotion
from mads_core.google.walk import of_type
from mads_core.input import promotions
from tests.support.editor import ACCOUNT_FILE, rows_in
from tests.support.google_ads.views import import_editor

SALE = '[[promotions]]\ntarget = "Mugs"\npercent_off = 20\nstarts = 2090-03-01\nends = 2090-03-15'


def on(monkeypatch, day):
    monkeypatch.setattr(promotions, "datetime", type("Clock", (datetime,), {"now": lambda: noon(day)}))


def noon(day):
    return datetime.combine(day, time(12))


def linked(live, field_type):
    links = (each for each in live.account.all("campaignAsset") if each["fieldType"] == field_type)
    return [live.account.get(each["asset"]) for each in links]


async def test_a_promotion_is_sent_in_googles_units_and_unlinked_when_it_ends(running, live, monkeypatch):
    running.settings["more"] = SALE
    await running.update()
    await live.push()
    assert linked(live, "PROMOTION")[0]["promotionAsset"] == {
        "promotionTarget": "Mugs",
        "percentOff": "200000",
        "startDate": "2090-03-01",
        "endDate": "2090-03-15",
        "languageCode": "en",
    }
    await live.assert_in_step()
    on(monkeypatch, date(2090, 3, 16))
    await running.update()
    await live.push()
    assert linked(live, "PROMOTION") == []


async def test_a_new_price_replaces_the_asset(running, live):
    running.items["harbor-mug"]["price"] = "21.50 USD"
    await running.update()
    await live.push()
    rows = [row for each in linked(live, "PRICE") for row in each["priceAsset"]["priceOfferings"]]
    prices = [row["price"] for row in rows if row["header"] == "Harbor Mug"]
    assert prices == [{"amountMicros": "21500000", "currencyCode": "USD"}] * 2
    await live.assert_in_step()


async def test_one_that_a_person_unlinks_stays_out(running, live, monkeypatch):
    running.settings["more"] = SALE
    await running.update()
    await live.push()
    for link in [each for each in live.account.all("campaignAsset") if each["fieldType"] == "PROMOTION"]:
        live.account.remove(link)
    await live.pull()
    on(monkeypatch, date(2090, 3, 2))
    await running.update()
    await live.push()
    assert (linked(live, "PROMOTION"), of_type(Promotion, running.campaign("catalog").assets)) == ([], [])


async def test_a_push_adds_them_to_an_account_that_editor_imported(shop, live):
    import_editor(live.account, rows_in(shop.last.run_dir / ACCOUNT_FILE))
    await live.push()
    assert len(linked(live, "PRICE")) == 2
    await live.assert_in_step()


async def test_an_offer_is_pushed_only_while_it_runs(running, live, monkeypatch):
    running.settings["more"] = SALE
    await running.update(today=date(2090, 3, 1))
    for day, status in (
        (date(2090, 2, 28), "invalid"),
        (date(2090, 3, 16), "invalid"),
        (date(2090, 3, 1), "success"),
    ):
        on(monkeypatch, day)
        await live.push(expect=status)
        assert bool(live.sent) == (status == "success")


async def test_an_item_with_several_prices_is_advertised_from_the_least(running, live):
    mug = running.items["harbor-mug"]
    running.items["small"] = mug | {"id": "small", "price": "9.00 USD"}
    await running.update()
    await live.push()
    for each in (it["priceAsset"] for it in linked(live, "PRICE")):
        prices = {row["header"]: row["price"]["amountMicros"] for row in each["priceOfferings"]}
        assert (each["priceQualifier"], prices["Harbor Mug"]) == ("FROM", "9000000")
    assert not any("$9" in text or "$18" in text for text in running.group("Harbor Mug").ads[0].headlines)
    await live.assert_in_step()


async def test_a_sale_price_is_sent_on_its_last_day_and_no_later(running, live, monkeypatch):
    for item in running.items.values():
        item |= {"sale_price": "9.00 USD", "sale_price_effective_date": "2090-03-01/2090-03-15"}
    on(monkeypatch, date(2090, 3, 15))
    await running.update()
    assert (await live.plan()).issues == ()
    on(monkeypatch, date(2090, 3, 16))
    assert [each.code for each in (await live.plan()).issues] == ["E64"]
    await running.update()
    assert (await live.plan()).issues == ()
