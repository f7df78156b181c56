"""Offline updates keep ads up, and do not wear them down."""

import pytest

from mads_core.drafting.drafts import BrandKit, Drafts
from mads_core.google.account import Account
from mads_core.google.entity import Status
from mads_core.google.walk import serving, texts_of, walk
from mads_core.input import load_input
from mads_core.offline import OfflineModel
from mads_core.rules import Rulebook
from mads_core.run import update
from mads_core.run.outdated import OutdatedTexts
from tests.support.builders import make_business, make_input
from tests.support.editor import edit_file, row_of
from tests.support.mugs import Shop
from tests.support.scripts import offline, thinking

HARBOR = "Harbor Mug"
LOTS = [f"Glaze {letter}{vowel}n Mug" for letter in "BCDFGHJKLMNP" for vowel in "aeiou"]


@pytest.fixture(params=[["Meadow Mug", "Ember Cup"], LOTS], ids=["written", "patterned"])
async def shop(tmp_path, request):
    shop = Shop(tmp_path, [HARBOR, *request.param])
    await shop.generate(max_ad_groups=70)
    return shop


def texts(outcome):
    return [text for node in walk(serving(outcome.account)) for text in texts_of(node.entity)]


async def test_a_quoted_sentence_is_replaced_by_its_successor(shop):
    before = texts(shop.last)
    shop.settings["offer"] = "Free delivery over $40."
    shop.items["harbor-mug"]["description"] = "Thrown by hand in porcelain. Holds 12 oz."
    after = texts(await shop.update())
    assert [each.replace("porcelain", "stoneware").replace("Porcelain", "Stoneware") for each in after] == [
        each.replace("shipping", "delivery").replace("Shipping", "Delivery") for each in before
    ]
    assert "Thrown by Hand in Porcelain" in shop.group(HARBOR).ads[0].headlines


async def test_an_offer_or_a_note_that_ends_and_returns_comes_back(shop):
    before, item = texts(shop.last), shop.items["harbor-mug"]
    offer, notes, ad = shop.settings["offer"], item["description"], shop.group(HARBOR).ads[0]
    shop.settings["offer"], item["description"] = "", ""
    assert not [text for text in texts(await shop.update()) if "$40" in text]
    shop.settings["offer"], item["description"] = offer, notes
    after = texts(await shop.update())
    assert shop.group(HARBOR).ads[0] == ad
    assert set(after) == set(before)


async def test_a_new_price_is_followed(shop):
    for price, shown in (("19.50", "$19.50"), ("1299.00", "$1,299"), ("1399.00", "$1,399")):
        shop.items["harbor-mug"]["price"] = f"{price} USD"
        await shop.update()
        assert f"Harbor Mug for {shown}" in [pin.text for pin in shop.group(HARBOR).ads[0].pins]


def test_a_number_after_another_may_be_one_of_its_own():
    old, new = (
        make_input(business=make_business(description=f"Each gift box holds 2 {grams} g tins."))
        for grams in (500, 750)
    )
    drafts = Drafts(brand_kit=BrandKit(("Gift Box With 500 g Tins", "Each Gift Box Holds Tins"), ()))
    found = OutdatedTexts(old, new, Rulebook(new), everywhere=False, has_auditor=False).find(
        drafts, Account()
    )
    assert [each.text for each in found] == ["Gift Box With 500 g Tins"]


async def test_a_quotation_that_a_person_removed_does_not_return_with_its_offer(shop):
    def remove(rows):
        row = row_of(rows, "Ad type", HARBOR)
        del row[next(name for name, cell in row.items() if cell == "Free Shipping Over $40")]

    edit_file(shop.last.run_dir, remove)
    await shop.export()
    offer, shop.settings["offer"] = shop.settings["offer"], ""
    await shop.update()
    shop.settings["offer"] = offer
    await shop.update()
    assert "Free Shipping Over $40" not in shop.group(HARBOR).ads[0].headlines


async def test_the_second_of_two_items_with_one_name_buys_that_name(tmp_path):
    shop = Shop(tmp_path)
    shop.items["meadow-mug"]["title"] = HARBOR
    await shop.generate()
    assert {each.text for each in shop.group(f"{HARBOR} (2)").keywords} == {"harbor mug", "buy harbor mug"}


async def test_an_ad_for_a_range_stops_naming_an_item_that_has_sold_out(tmp_path):
    listing = "Choose from Harbor Mug and Meadow Mug."

    async def answer(request, brief):
        response = await OfflineModel().complete(request)
        for each in (each for each in response.tool_calls if each.arguments.get("name") == "Coffee Mugs"):
            each.arguments["rsa"]["descriptions"].append(listing)
        return response

    shop = Shop(tmp_path)
    await shop.generate(thinking(answer))
    assert listing in shop.group("Coffee Mugs").ads[0].descriptions
    shop.items["harbor-mug"]["availability"] = "out of stock"
    assert not [text for text in texts(await shop.update()) if HARBOR in text]


async def test_an_offer_gets_a_group_when_it_is_listed_and_pauses_when_it_is_not(tmp_path):
    shop = Shop(tmp_path)
    await shop.generate()

    async def offering(*offers):
        path = shop.save()
        path.write_text(
            path.read_text("utf-8").replace("avoid =", f"offers = {list(offers)}\navoid ="), "utf-8"
        )
        shop.followed(await update(shop.out, offline(), advertiser=load_input(path)))
        return shop.group("wedding mugs")

    group = await offering("wedding mugs")
    assert ("wedding mugs" in {each.text for each in group.keywords}, group.ads[0].headlines[0]) == (
        True,
        "Wedding Mugs",
    )
    assert (await offering()).status is Status.PAUSED
    assert await offering("wedding mugs") == group


async def test_a_fact_about_the_only_category_stays_with_it_when_a_second_arrives(tmp_path):
    shop = Shop(tmp_path, [HARBOR])
    shop.settings["offer"] = "Our mugs are handmade."
    await shop.generate()
    shop.add("Willow Cup")
    await shop.update()
    assert ["mugs are handmade" in str(shop.group(it).ads).lower() for it in (HARBOR, "Willow Cup")] == [
        True,
        False,
    ]
