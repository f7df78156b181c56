"""What has sold out is not advertised, and returns with the stock."""

import pytest

from mads_core.google.assets import Sitelink, Snippet
from mads_core.google.entity import Status
from mads_core.google.walk import enabled, of_type, walk
from mads_core.input import load_input
from mads_core.run import RunConfig, pull
from tests.core.run.test_pull import their_campaign
from tests.support.editor import edit_file, row_of
from tests.support.mugs import SITE, Shop

CATEGORIES = ("Coffee Mugs", "Tea Cups", "Soup Bowls", "Dinner Plates")
BUT_CUPS = set(CATEGORIES) - {"Tea Cups"}


@pytest.fixture
async def shop(tmp_path):
    shop = Shop(tmp_path)
    for name, category in (("Oak Bowl", "Soup Bowls"), ("Elm Plate", "Dinner Plates")):
        shop.add(name)
        shop.items[name.lower().replace(" ", "-")]["product_type"] = category
    shop.settings["more"] = f'[[business.pages]]\nname = "Tea Cups"\nurl = "{SITE}/c/cups"'
    await shop.generate()
    return shop


def sell_out(shop, *categories):
    for item in shop.items.values():
        item["availability"] = "out of stock" if item["product_type"] in categories else "in stock"


def shown(shop):
    """The categories in groups, in sitelinks and in snippets."""
    campaign = shop.campaign("generic")
    assets = enabled(campaign.assets)
    return [
        set(CATEGORIES).intersection(names)
        for names in (
            [each.name for each in enabled(campaign.ad_groups)],
            [each.text for each in of_type(Sitelink, assets)],
            [value for each in of_type(Snippet, assets) for value in each.values],
        )
    ]


@pytest.mark.parametrize(
    ("sold_out", "left"),
    [
        (["Tea Cups"], [BUT_CUPS, set(), BUT_CUPS]),
        (["Tea Cups", "Soup Bowls"], [{"Coffee Mugs", "Dinner Plates"}, set(), set()]),
        (CATEGORIES, [set(), set(), set()]),
    ],
)
async def test_what_is_named_after_a_category_waits_for_its_stock(shop, sold_out, left):
    before = shown(shop)
    assert all("Tea Cups" in each for each in before)
    sell_out(shop, *sold_out)
    await shop.update(confirmed=True)
    assert shown(shop) == left
    assert (await shop.update()).is_untouched
    shop.settings["daily"] = 70
    await shop.update()
    assert shown(shop) == left
    sell_out(shop)
    await shop.update()
    assert shown(shop) == before


async def test_a_renamed_category_has_not_sold_out(shop):
    before = shown(shop)
    for key in ("willow-cup", "ember-cup"):
        shop.items[key]["product_type"] = "Beakers"
    await shop.update()
    assert shown(shop) == before


@pytest.mark.parametrize("variant", ["", "?variant=7"])
async def test_an_item_that_was_sold_out_at_adoption_pauses_and_returns(tmp_path, variant):
    def running():
        return [each.name for each in shop.last.account.campaigns if enabled(each.ad_groups)]

    shop = Shop(tmp_path)
    shop.items["harbor-mug"] |= {"availability": "out of stock", "link": f"{SITE}/harbor-mug{variant}"}
    shop.google.rows = [*their_campaign("Quay", "harbor-mug"), *their_campaign("North")]
    export = shop.google.export(tmp_path / "export.csv")
    shop.followed(await pull(export, load_input(shop.save()), config=RunConfig(out=shop.out)))
    assert running() == ["Quay", "North"]
    await shop.update()
    assert running() == ["North"]
    assert (await shop.update()).is_untouched
    sell_out(shop)
    await shop.update()
    assert running() == ["Quay", "North"]
    assert [ad.final_url for ad in shop.group("Main").ads] == [f"{SITE}/harbor-mug"]


@pytest.fixture
async def adopted(shop, tmp_path):
    quay, cups = {"Campaign": "Quay"}, {"Campaign": "Cups", "Ad Group": "Tea Cups"}
    shop.google.rows = [
        *their_campaign("Quay", "ember-cup"),
        *(row | cups if "Ad Group" in row else row for row in their_campaign("Cups")),
        *their_campaign("North"),
        quay | {"Link Text": "Time for Tea", "Final URL": f"{SITE}/c/cups"},
        quay | {"Link Text": "Our Favorite", "Final URL": f"{SITE}/ember-cup"},
        quay | {"Link Text": "About Us", "Final URL": f"{SITE}/about"},
        quay | {"Header": "Types", "Snippet Values": "\n".join(CATEGORIES)},
        quay | {"Callout text": "Tea Cups"},
        {"Campaign": "<Account-level>", "Link Text": "Tea Cups", "Final URL": f"{SITE}/teacups"},
    ]
    shop.out = tmp_path / "adopted"
    export = shop.google.export(tmp_path / "export.csv")
    shop.followed(await pull(export, load_input(shop.save()), config=RunConfig(out=shop.out)))
    return shop


def paused(shop):
    return [node.entity.label for node in walk(shop.last.account) if node.entity.status is not Status.ENABLED]


async def test_what_was_adopted_waits_for_its_stock_too(adopted):
    sell_out(adopted, "Tea Cups")
    await adopted.update()
    waiting = paused(adopted)
    assert (len(waiting), waiting.count("Tea Cups"), "About Us" in waiting) == (7, 3, False)
    assert (await adopted.update()).is_untouched
    sell_out(adopted)
    await adopted.update()
    assert paused(adopted) == []


async def test_an_adopted_asset_that_a_person_enables_stays_enabled(adopted):
    sell_out(adopted, "Tea Cups")
    await adopted.update()
    edit_file(
        adopted.last.run_dir,
        lambda rows: row_of(rows, "Link Text", Link_Text="Time for Tea").update(Status="Enabled"),
    )
    await adopted.update()
    adopted.add("Amber Mug")
    await adopted.update()
    assert {"Time for Tea", "Our Favorite"}.intersection(paused(adopted)) == {"Our Favorite"}


async def test_a_new_item_that_is_sold_out_makes_no_run(shop):
    shop.add("Amber Mug")
    shop.items["amber-mug"]["availability"] = "out of stock"
    assert (await shop.update()).is_untouched
