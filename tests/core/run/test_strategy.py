"""`[strategy]`: its products get their share, from the plan through every later change."""

import pytest

from mads_core.check import check
from mads_core.drafting.strategy import planned_split
from mads_core.errors import InputError
from mads_core.google.entity import Status
from mads_core.input import load_input
from mads_core.run import export_run
from tests.support.editor import ACCOUNT_FILE, edit_file, row_of
from tests.support.inputs import load, picture, problems_of
from tests.support.live import drawing
from tests.support.mugs import SITE, Shop

TABLE = {"name": "Gifts", "intent": "purchase", "products": ["https://tea.example/1"], "min_share": 70}


def pushing(shop, *products, share=70, more=""):
    urls = [f"{SITE}/{each}" for each in products]
    table = f'[strategy]\nname = "Gifts"\nintent = "purchase"\nproducts = {urls}\nmin_share = {share}\n'
    shop.settings["more"] = table + more
    return shop


def running(shop, name):
    return [each.name for each in shop.campaign(name).ad_groups if each.status is Status.ENABLED]


def percent(outcome):
    assert outcome.status == "success", outcome.issues
    assert sum(each.daily_budget for each in outcome.account.campaigns) == outcome.input.budget.daily
    return planned_split(outcome.drafts.plan, outcome.input).percent


def shortfalls(issues):
    return [each.severity for each in issues if each.code == "E33"]


@pytest.mark.parametrize(
    ("strategy", "tables", "key"),
    [
        ({"intent": "sell"}, {}, "strategy.intent"),
        ({}, {"business": {"restricted": ["alcohol"]}}, "strategy.intent"),
        ({"products": []}, {}, "strategy.products"),
        ({"products": [f"https://tea.example/{n}" for n in range(51)]}, {}, "strategy.products"),
        ({"products": ["sencha"]}, {}, "strategy.products[0]"),
        ({}, {"business": {"negatives": ["sencha"]}}, "strategy.products"),
        ({}, {"focus": {"name": "Box", "urls": ["https://tea.example/box"]}}, "strategy.products"),
        (
            {"min_share": 100},
            {"merchant": {"id": 1234567}, "campaigns": {"formats": ["shopping"]}},
            "strategy.min_share",
        ),
        ({"min_share": 101}, {}, "strategy.min_share"),
        ({"min_share": 0.7}, {}, "strategy.min_share"),
        ({"file": "long.md"}, {}, "strategy.file"),
    ],
)
def test_what_cannot_be_is_named_by_its_key(tmp_path, strategy, tables, key):
    (tmp_path / "long.md").write_text("x" * 8001)
    (tmp_path / "items.csv").write_text("name,url\nSencha,https://tea.example/1\n")
    problems = problems_of(load, tmp_path, strategy=TABLE | strategy, catalog={"file": "items.csv"}, **tables)
    assert [each.partition(":")[0] for each in problems] == [key]


async def test_a_product_that_is_not_in_the_catalog_is_refused_until_it_has_been(tmp_path):
    shop = pushing(Shop(tmp_path), "harbor-mug", "harbour-mug")
    with pytest.raises(InputError, match=r"strategy.products\[1\]"):
        await shop.generate()
    assert not shop.out.exists()
    await pushing(shop, "harbor-mug").generate()
    with pytest.raises(InputError, match=r"strategy.products\[1\]"):
        await pushing(shop, "harbor-mug", "harbour-mug").update()
    shop.items["harbor-mug"]["availability"] = "out of stock"
    outcome = await pushing(shop, "harbor-mug").update()
    assert (outcome.status, running(shop, "gifts"), shortfalls(outcome.issues)) == ("success", [], [])
    assert any("Kiln Yard - Gifts" in each and "go unspent" in each for each in outcome.cautions)
    shop.items["harbor-mug"]["availability"] = "in stock"
    outcome = await pushing(shop, "harbor-mug", share=20).update()
    assert (outcome.cautions, any("no budget is lowered" in each for each in outcome.notes)) == ((), True)


@pytest.mark.parametrize(("daily", "share"), [(60, 70), (60, 100), (60, 0), (3, 90), (45.01, 33), (900, 99)])
async def test_the_offline_plan_gives_the_share(tmp_path, daily, share):
    shop = pushing(Shop(tmp_path), "willow-cup", "harbor-mug", share=share)
    shop.settings["daily"] = daily
    outcome = await shop.generate()
    assert percent(outcome) >= share
    assert running(shop, "gifts") == ["Willow Cup", "Harbor Mug"]
    assert sum(it.name == "Harbor Mug" for each in outcome.account.campaigns for it in each.groups) == 1
    assert "Strategy: Gifts" in (outcome.run_dir / "report.html").read_text(encoding="utf-8")
    assert not (await check(outcome.run_dir, outcome.input)).errors


async def test_the_first_products_get_what_groups_there_are(tmp_path):
    shop = pushing(Shop(tmp_path), "ember-cup", "willow-cup", "harbor-mug", "summit-mug", "meadow-mug")
    await shop.generate(max_ad_groups=4)
    assert running(shop, "gifts") == ["Ember Cup", "Willow Cup"]


async def test_a_product_that_is_the_focus_gets_one_group(tmp_path):
    more = f'[focus]\nname = "Harbor Mug"\nurls = ["{SITE}/harbor-mug"]'
    outcome = await pushing(Shop(tmp_path), "harbor-mug", "ember-cup", more=more).generate()
    assert [it.name for each in outcome.account.campaigns for it in each.groups] == [
        "Kiln Yard",
        "Harbor Mug",
    ]


async def test_a_required_format_shows_a_product_when_no_other_money_is_left(tmp_path):
    (tmp_path / "logo.png").write_bytes(picture())
    more = '[brand]\nlogo = "logo.png"\n[campaigns]\nformats = ["demand_gen"]'
    outcome = await pushing(Shop(tmp_path), "harbor-mug", share=100, more=more).generate(drawing())
    assert percent(outcome) == 100
    assert outcome.account.campaigns[-1].asset_groups[0].final_url == f"{SITE}/harbor-mug"


async def test_a_campaign_on_the_feed_is_paid_from_the_rest(tmp_path):
    more = '[merchant]\nid = 1234567\n[campaigns]\nformats = ["shopping"]'
    shop = pushing(Shop(tmp_path), "harbor-mug", share=98, more=more)
    shop.followed = lambda outcome: outcome
    outcome = await shop.generate()
    assert percent(outcome) == 98
    assert [each.daily_budget >= 100 for each in outcome.account.campaigns if each.merchant] == [True]


async def test_an_account_follows_its_strategy(tmp_path):
    shop = Shop(tmp_path)
    await shop.generate()
    assert percent(await pushing(shop, "harbor-mug", "willow-cup").update()) == 70
    assert running(shop, "gifts") == ["Harbor Mug", "Willow Cup"]
    assert "Harbor Mug" not in running(shop, "catalog")
    assert (await shop.update()).is_untouched
    shop.add("Dune Mug"), shop.add("Dune Cup")
    assert percent(await pushing(shop, "harbor-mug", "summit-mug", "dune-cup", share=80).update()) == 80
    assert sorted(running(shop, "gifts")) == ["Dune Cup", "Harbor Mug", "Summit Mug"]
    assert sorted(running(shop, "catalog")) == ["Dune Mug", "Ember Cup", "Meadow Mug", "Willow Cup"]
    shop.settings["daily"] = 33.33
    assert percent(await shop.update()) >= 80
    assert (await shop.update()).is_untouched


async def test_what_a_person_has_set_stands_with_a_warning(tmp_path):
    shop = pushing(Shop(tmp_path), "harbor-mug")
    run_dir = (await shop.generate()).run_dir

    def change(rows):
        row_of(rows, Campaign="Kiln Yard - Gifts")["Budget"] = "5.00"
        row_of(rows, group="Ember Cup")["Max CPC"] = "0.77"

    edit_file(run_dir, change)
    assert shortfalls((await check(run_dir / ACCOUNT_FILE, load_input(shop.save()))).errors) == ["error"]
    assert shortfalls(shop.followed(await export_run(shop.out)).issues) == ["warning"]
    outcome = await pushing(shop, "harbor-mug", "ember-cup").update()
    assert (outcome.status, shortfalls(outcome.issues)) == ("success", ["warning"])
    assert (shop.campaign("gifts").daily_budget, running(shop, "gifts")) == (500, ["Harbor Mug"])


async def test_each_market_gives_the_share_of_its_own_budget(tmp_path):
    more = "".join(
        f'[[markets]]\nname = "{name}"\nlocations = ["{name}"]\ndaily = {daily}\n'
        for name, daily in (("Canada", 47.77), ("Australia", 152.23))
    )
    shop = pushing(Shop(tmp_path), "harbor-mug", more=more)
    shop.settings["daily"] = 200
    path = shop.save()
    path.write_text(path.read_text().replace("locations = ['United States']", ""))
    shop.save = lambda: path
    outcome = await shop.generate()
    assert (outcome.status, shortfalls(outcome.issues)) == ("success", [])
    assert sum("Gifts" in each.name for each in outcome.account.campaigns) == 2
    assert not (await check(outcome.run_dir, outcome.input)).errors


@pytest.mark.parametrize("product", ["harbor-mug", "harbor-mug?variant=1"])
async def test_a_product_keeps_its_share_as_its_variants_sell_out(tmp_path, product):
    shop = pushing(Shop(tmp_path), product)
    shop.items["harbor-mug"]["link"] += "?variant=1"
    assert percent(await shop.generate()) >= 70
    shop.items["harbor-mug"]["link"] = f"{SITE}/harbor-mug?variant=2"
    outcome = await shop.update()
    assert (percent(outcome) >= 70, shortfalls(outcome.issues), "strategy" in str(outcome.notes)) == (
        True,
        [],
        False,
    )


def test_items_that_differ_only_in_an_option_stay_apart(tmp_path):
    shop = pushing(Shop(tmp_path), "mug?color=red")
    shop.items["harbor-mug"]["link"], shop.items["summit-mug"]["link"] = (
        f"{SITE}/mug?color={each}" for each in ("red", "blue")
    )
    assert [each.name for each in load_input(shop.save()).featured] == ["Harbor Mug"]
