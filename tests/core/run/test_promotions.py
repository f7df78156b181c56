"""Promotions come and go on their dates, and price assets follow the catalog."""

from datetime import date

import pytest

from mads_core.check import check
from mads_core.google.account import Pin
from mads_core.google.assets import Money, Prices, Promotion
from mads_core.google.pins import holds
from mads_core.google.walk import of_type, texts_of
from mads_core.input import load_input
from mads_core.run import RunConfig, generate
from tests.support.editor import ACCOUNT_FILE, edit_file, row_of
from tests.support.inputs import load, problems_of, write_business
from tests.support.mugs import SITE, Shop
from tests.support.scripts import offline

HARBOR = "Harbor Mug"
BEFORE, FIRST, LAST, AFTER = date(2090, 2, 28), date(2090, 3, 1), date(2090, 3, 15), date(2090, 3, 16)
SALE = f"""
[[promotions]]
target = "Mugs"
percent_off = 20
code = "SPRING"
starts = {FIRST}
ends = {LAST}
"""
TEXTS = ["20% Off Mugs With SPRING", "Get 20% off Mugs with code SPRING. Ends March 15."]


@pytest.fixture
async def shop(tmp_path):
    shop = Shop(tmp_path)
    shop.settings["more"] = SALE
    await shop.generate()
    return shop


def offers_in(ad):
    return [text for text in texts_of(ad) if "%" in text]


def assets(shop, kind, intent="catalog"):
    return of_type(kind, shop.campaign(intent).assets)


async def test_its_texts_come_on_the_first_day_and_leave_no_trace_after_the_last(shop):
    before = shop.group(HARBOR).ads
    (promotion,) = assets(shop, Promotion)
    assert (promotion.starts, promotion.ends, offers_in(before[0])) == (FIRST, LAST, [])
    assert (await shop.update(today=BEFORE)).is_untouched
    outcome = await shop.update(today=FIRST)
    assert (offers_in(shop.group(HARBOR).ads[0]), offers_in(shop.group("Ember Cup").ads[0])) == (TEXTS, [])
    assert (outcome.steps, [each for each in outcome.issues if each.code == "W02"]) == ((), [])
    assert (await shop.update(today=LAST)).is_untouched
    outcome = await shop.update(today=AFTER)
    assert (shop.group(HARBOR).ads, assets(shop, Promotion)) == (before, [])
    assert [step.partition(" from ")[0] for step in outcome.steps] == [
        'Remove the promotion "20% off Mugs, code SPRING,'
    ]


async def test_it_is_a_fact_for_a_persons_text_only_while_it_runs(shop):
    def boast(rows):
        row_of(rows, "Ad type", HARBOR)["Headline 5"] = "Mugs Now 20% Off"

    edit_file(shop.last.run_dir, boast)
    assert [each.code for each in (await shop.update(today=BEFORE)).issues] == ["E41"]
    assert (await shop.update(today=FIRST)).status == "success"
    outcome = await shop.update(today=AFTER)
    assert [each.text for each in outcome.issues if each.code == "E41"] == ["Mugs Now 20% Off"]


async def test_it_displaces_no_pinned_line(shop):
    line = Pin("descriptions", "Sold by Clay LLC.", 1)
    shop.settings["more"] += f'[[pinned]]\ntext = "{line.text}"\nposition = "description 1"'
    await shop.update(today=FIRST)
    ad = shop.group(HARBOR).ads[0]
    assert (offers_in(ad), holds(ad, line)) == (TEXTS, True)


async def test_editor_gets_no_row_and_the_report_lists_the_steps(shop):
    run_dir = shop.last.run_dir
    assert b"SPRING" not in (run_dir / ACCOUNT_FILE).read_bytes().replace(b"\0", b"")
    for name in ("report.md", "report.html"):
        report = (run_dir / name).read_text("utf-8")
        assert "add these assets by hand" in report
        assert "20% off Mugs, code SPRING, from 2090-03-01, until 2090-03-15" in report
    assert "Harbor Mug 18.00 USD" in report


async def test_neither_an_edited_file_nor_an_editor_export_removes_them(shop):
    before = shop.campaign("catalog").assets
    edit_file(shop.last.run_dir, lambda rows: row_of(rows, "Ad type", HARBOR).update({"Path 1": "Pots"}))
    await shop.export()
    outcome = await shop.pull()
    assert (shop.campaign("catalog").assets, outcome.steps, outcome.cautions) == (before, (), ())


async def test_a_run_whose_promotion_has_since_ended_says_so(tmp_path):
    shop = Shop(tmp_path)
    shop.settings["more"] = SALE.replace("2090", "2020")
    advertiser = load_input(shop.save(), today=FIRST.replace(year=2020))
    await generate(advertiser, offline(), None, RunConfig(out=shop.out))
    assert [each.code for each in (await check(shop.out)).errors] == ["E64"]


@pytest.mark.parametrize("where", ["row", "text", "nowhere"])
async def test_a_run_that_states_a_sale_price_which_has_since_ended_says_so(tmp_path, where):
    shop = Shop(tmp_path)
    shop.settings["more"] = "" if where == "row" else "[campaigns]\nprice_assets = false"
    shop.items["harbor-mug"] |= {
        "sale_price": "9.00 USD",
        "sale_price_effective_date": "2020-03-01/2020-03-15",
    }
    if where == "nowhere":
        shop.settings["negatives"] = ["harbor"]
    advertiser = load_input(shop.save(), today=FIRST.replace(year=2020))
    outcome = shop.followed(await generate(advertiser, offline(), None, RunConfig(out=shop.out)))
    assert any(f"sale price of {HARBOR} has ended" in each for each in outcome.cautions) == (
        where != "nowhere"
    )
    assert [each.code for each in (await check(shop.out)).errors] == ["E64"] * (where != "nowhere")
    await shop.update()
    assert (await check(shop.out)).errors == ()


async def test_another_days_run_has_that_days_prices_and_waits_for_it(tmp_path):
    shop = Shop(tmp_path)
    for item in shop.items.values():
        item |= {"sale_price": "9.00 USD", "sale_price_effective_date": f"{FIRST}/{LAST}"}
    await shop.generate()
    outcome = await shop.update(today=FIRST)
    assert {row.price.cents for row in assets(shop, Prices)[0].rows} == {900}
    assert any(f"prices of {FIRST}" in each for each in outcome.cautions)
    assert [each.code for each in (await check(shop.out)).errors] == ["E64"]
    await shop.update(today=AFTER)
    await shop.update()
    assert (await check(shop.out)).errors == ()


@pytest.mark.parametrize(("day", "kept"), [(BEFORE, 4), (FIRST, 7), (AFTER, 4)])
def test_a_fact_that_repeats_it_holds_only_while_it_runs(tmp_path, day, kept):
    business = {
        "description": "We sell tea. Take 20 % off with SPRING.",
        "highlights": [
            "20% Off Mugs Now",
            "20 Mugs to Choose From",
            "20% Off Tins",
            "Use Code SPRING",
            "Spring Teas",
        ],
    }
    promotion = {"target": "Mugs", "percent_off": 20, "code": "SPRING", "starts": FIRST, "ends": LAST}
    read = load_input(write_business(tmp_path, business=business, promotions=[promotion]), today=day).business
    assert len(read.highlights) + read.description.count(".") == kept


@pytest.mark.parametrize(
    ("targets", "wanted"),
    [
        (["Invisalign", "Whitening"], {"Leaf House": "Invisalign", "Teeth Whitening": "Whitening"}),
        (
            ["Your Order", "Implants"],
            {"Leaf House": "Your Order", "Teeth Whitening": "Your Order", "Dental Implants": "Implants"},
        ),
    ],
)
async def test_an_ad_takes_only_a_promotion_that_fits_it(tmp_path, targets, wanted):
    path = write_business(
        tmp_path,
        business={"offers": ["teeth whitening", "dental implants"]},
        promotions=[{"target": each, "percent_off": 20} for each in targets],
    )
    outcome = await generate(load_input(path), offline(), None, RunConfig(out=tmp_path / "out"))
    groups = (group for each in outcome.account.campaigns for group in each.ad_groups)
    said = {
        each.name: texts[0].removeprefix("20% Off ") for each in groups if (texts := offers_in(each.ads[0]))
    }
    assert said == wanted


async def test_prices_follow_the_catalog_and_can_be_turned_off(shop):
    shop.items["harbor-mug"]["price"] = "21.50 USD"
    shop.items["meadow-mug"]["availability"] = "out of stock"
    shop.items["ember-cup"]["price"] = "9.00 EUR"
    outcome = await shop.update()
    (prices,) = assets(shop, Prices)
    assert {row.header: row.price for row in prices.rows} == {
        HARBOR: Money(2150, "USD"),
        "Summit Mug": Money(1800, "USD"),
        "Willow Cup": Money(1800, "USD"),
    }
    assert assets(shop, Prices, "brand") == [prices]
    assert sum(step.startswith("Replace the price asset") for step in outcome.steps) == 1
    shop.settings["more"] = "[campaigns]\nprice_assets = false"
    await shop.update()
    assert assets(shop, Prices) == []


@pytest.mark.parametrize(
    ("language", "more", "texts"),
    [
        ("en-US", {"orders_over": 50}, ["Get $10 off Tee on orders over $50. Ends March 15."]),
        (
            "de-DE",
            {"code": "T1"},
            ["10 $ Rabatt auf Tee mit dem Code T1. Bis 15. März."],
        ),
        (
            "en-US",
            {"headline": "$10 Off, Says Leaf", "description": "Take $10 off."},
            ["$10 Off, Says Leaf", "Take $10 off."],
        ),
    ],
)
async def test_a_text_keeps_the_conditions_and_the_language(tmp_path, language, more, texts):
    promotion = {"target": "Tee", "amount_off": 10, "ends": LAST} | more
    path = write_business(tmp_path, business={"language": language}, promotions=[promotion])
    outcome = await generate(load_input(path), offline(), None, RunConfig(out=tmp_path / "out"))
    ad = outcome.account.campaigns[0].ad_groups[0].ads[0]
    assert [text for text in texts_of(ad) if "10" in text] == texts


@pytest.mark.parametrize(
    ("changes", "key"),
    [
        ({"amount_off": 5}, "percent_off"),
        ({"percent_off": None}, "percent_off"),
        ({"percent_off": 0.2}, "percent_off"),
        ({"percent_off": 120}, "percent_off"),
        ({"code": "A", "orders_over": 50}, "orders_over"),
        ({"percent_off": None, "amount_off": 60, "orders_over": 50}, "amount_off"),
        ({"code": "use SPRING today"}, "code"),
        ({"starts": LAST, "ends": FIRST}, "ends"),
        ({"ends": "03/04/2090"}, "ends"),
        ({"target": "All of Our Finest Teas"}, "target"),
        ({"url": "https://other.example/"}, "url"),
        ({"headline": "Sale!"}, "headline"),
    ],
)
def test_what_google_would_refuse_is_refused_with_its_key(tmp_path, changes, key):
    table = {
        name: it for name, it in ({"target": "Tea", "percent_off": "20%"} | changes).items() if it is not None
    }
    (problem,) = problems_of(load, tmp_path, promotions=[table])
    assert problem.startswith(f"promotions[0].{key}: ")


async def test_a_market_in_another_language_has_only_its_own(tmp_path):
    markets = [
        {"name": "Home", "locations": ["United States"], "daily": 20},
        {
            "name": "Abroad",
            "locations": ["Germany"],
            "daily": 20,
            "language": "de",
            "description": "Wir verkaufen losen Tee.",
        },
        {
            "name": "North",
            "locations": ["Canada"],
            "daily": 10,
            "promotions": [{"target": "Tins", "percent_off": 5}],
        },
    ]
    path = write_business(tmp_path, markets=markets, promotions=[{"target": "Tea", "percent_off": 20}])
    outcome = await generate(load_input(path), offline(), None, RunConfig(out=tmp_path / "out"))
    said = {
        each.name.split()[-1]: offers_in(each.ad_groups[0].ads[0])[:1] for each in outcome.account.campaigns
    }
    assert said == {"Home": ["20% Off Tea"], "Abroad": [], "North": ["5% Off Tins"]}
    assert ("(de) has another language" in str(outcome.input.notes), "Only its" in str(outcome.notes)) == (
        True,
        False,
    )


@pytest.mark.parametrize(("target", "is_offered"), [("All Mugs", True), ("Travel Mugs", False)])
async def test_a_part_of_a_category_is_not_the_category(tmp_path, target, is_offered):
    shop = Shop(tmp_path)
    shop.settings["more"] = f'[[promotions]]\ntarget = "{target}"\npercent_off = 20'
    await shop.generate()
    assert bool(offers_in(shop.group(HARBOR).ads[0])) is is_offered


async def test_a_promotion_waits_while_its_item_is_not_on_sale(tmp_path):
    shop = Shop(tmp_path)
    mug = shop.items["summit-mug"]
    for item in shop.items.values():
        item["link"] = "/p/".join(item["link"].rsplit("/", 1))
    mug["availability"] = "out of stock"
    shop.settings["more"] = f'[[promotions]]\ntarget = "Summit Mug"\npercent_off = 20\nurl = "{mug["link"]}"'
    outcome = await shop.generate()
    assert (assets(shop, Promotion), "no item on sale" in str(outcome.notes)) == ([], True)
    mug["availability"] = "in stock"
    await shop.update()
    assert (len(assets(shop, Promotion)), len(offers_in(shop.group("Summit Mug").ads[0]))) == (1, 2)


async def test_a_promotion_waits_while_all_that_its_target_names_is_sold_out(shop):
    for availability, count in (("out of stock", 0), ("in stock", 1)):
        for key in ("harbor-mug", "meadow-mug", "summit-mug"):
            shop.items[key]["availability"] = availability
        await shop.update(today=FIRST, confirmed=True)
        assert len(assets(shop, Promotion)) == count


@pytest.mark.parametrize("query", ["", "?variant=1&country=US"])
async def test_a_products_page_finds_it_whichever_variant_is_on_sale(tmp_path, query):
    shop = Shop(tmp_path)
    shop.items["harbor-mug"]["link"] = f"{SITE}/p/harbor?variant=2&country=US"
    shop.settings["more"] = (
        f'[[promotions]]\ntarget = "Blue"\npercent_off = 20\nurl = "{SITE}/p/harbor{query}"'
    )
    await shop.generate()
    assert [len(offers_in(shop.group(each).ads[0])) for each in (HARBOR, "Summit Mug")] == [2, 0]


async def test_a_promotion_waits_for_an_item_that_was_sold_out_from_the_start(tmp_path):
    shop = Shop(tmp_path)
    shop.items["summit-mug"]["availability"] = "out of stock"
    shop.settings["more"] = '[[promotions]]\ntarget = "Summit Mug"\npercent_off = 20'
    await shop.generate()
    assert assets(shop, Promotion) == []
    shop.items["summit-mug"]["availability"] = "in stock"
    await shop.update()
    assert len(assets(shop, Promotion)) == 1


async def test_a_from_price_leads_to_the_variant_that_has_it(tmp_path):
    def shown():
        (row,) = (each for each in assets(shop, Prices)[0].rows if each.header == HARBOR)
        assert [ad.final_url for ad in shop.group(HARBOR).ads] == [row.url]
        return row.price.cents, row.url.rpartition("=")[2]

    shop = Shop(tmp_path)
    for key, item in shop.items.items():
        item["item_group_id"] = key
    mug = shop.items.pop("harbor-mug")
    for size, price in (("large", 18), ("small", 9), ("medium", 12)):
        link = f"{SITE}/harbor-mug?size={size}"
        shop.items[size] = mug | {
            "id": size,
            "title": f"{HARBOR} - {size}",
            "link": link,
            "price": f"{price} USD",
        }
    await shop.generate()
    assert shown() == (900, "small")
    shop.items["small"]["availability"] = "out of stock"
    await shop.update()
    assert shown() == (1200, "medium")
