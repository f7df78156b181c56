"""Shopping, Performance Max on a feed, and a target return: from the input to the files, and over time."""

import re

import pytest

from mads_core.check import check
from mads_core.errors import InputError
from mads_core.google.bidding import ManualCpc, MaximizeConversionValue
from mads_core.google.listings import Merchant
from mads_core.input import load_input
from mads_core.run import RunConfig, generate, pull, update
from mads_core.web import PageStatus
from tests.support import reports
from tests.support.editor import ACCOUNT_FILE, edit_file, rows_in, save_rows
from tests.support.live import drawing
from tests.support.scripts import FINISH, SET_KIT, call, offline, scripted, turn
from tests.support.shop import BOTH, Shop, advertised, campaign_of

KNIVES, PANS, BOARDS = "cutlery > kitchen knives", "cookware > cast iron pans", "Kitchen > Cutting Boards"
SHOPPING, REST = "Copper Lane - Shopping", "Whole shop"
UNTRACKED = {"business": {"conversion_tracking": False}}


@pytest.fixture
def shop(tmp_path):
    return Shop(tmp_path)


def row_with(rows, column):
    return next(row for row in rows if row["Campaign"] == SHOPPING and column in row)


@pytest.mark.parametrize(
    ("tables", "problem"),
    [
        ({"merchant": None}, "campaigns.formats: shopping needs a Merchant Center account"),
        (
            {"focus": {"name": "Knives", "urls": ["https://copperlane.example/k"]}},
            "campaigns.formats: shopping",
        ),
        (
            {"pinned": {"text": "Terms Apply", "position": "headline 2"}},
            "campaigns.formats: shopping cannot pin",
        ),
        (UNTRACKED, "budget.target_roas: needs conversion tracking"),
        (
            UNTRACKED
            | {"budget": {"target_roas": None}, "campaigns": {"search_bidding": "maximize_conversion_value"}},
            "campaigns.search_bidding: maximize_conversion_value needs conversion tracking",
        ),
        ({"budget": {"target_roas": 400}}, "budget.target_roas: 400 is ambiguous"),
        ({"budget": {"target_roas": "4%"}}, "budget.target_roas: 4% is ambiguous"),
        ({"budget": {"target_roas": 0}}, "budget.target_roas: "),
        ({"budget": {"target_roas": True}}, "budget.target_roas: "),
        ({"budget": {"target_roas": "0.5%"}}, "budget.target_roas: 0.5% is no return that Google takes"),
        ({"merchant": {"id": "123-456-7890"}}, "merchant.id: "),
        ({"merchant": {"id": None}}, "merchant.id: is required"),
        ({"merchant": {"feed_label": "my feed"}}, "merchant.feed_label: "),
        ({"merchant": {"listing_groups": "brand"}, "catalog": None}, "merchant.listing_groups: no catalog"),
    ],
)
def test_an_impossible_setting_is_refused_with_its_key(shop, tables, problem):
    shop.set(**tables)
    with pytest.raises(InputError) as refusal:
        load_input(shop.business)
    assert [each[: len(problem)] for each in refusal.value.problems] == [problem]


@pytest.mark.parametrize("target", [3.5, "3.5", "3,5", "350%", "350 %", "3.5x"])
def test_a_target_is_a_ratio_or_a_percentage(shop, target):
    shop.set(budget={"target_roas": target}, merchant={"id": " 77 ", "feed_label": "us"})
    advertiser = load_input(shop.business)
    assert (advertiser.budget.target_roas, advertiser.merchant) == (3.5, Merchant(77, "US"))


async def test_the_example_lists_every_category_and_everything_else(shop):
    outcome = await shop.generate(offline())
    campaign = campaign_of(outcome, "shopping")
    assert (campaign.bidding, campaign.merchant) == (MaximizeConversionValue(4), Merchant(123456789, "US"))
    assert advertised(outcome, "shopping")[REST] == [
        *("baking tools", PANS, "cookware > dutch ovens", "cookware > everything else"),
        *(KNIVES, "cutlery > knife sharpeners", "cutlery > everything else", "everything else"),
    ]
    negatives = {each.text for each in campaign.negatives}
    assert ("wholesale" in negatives, "copper lane" in negatives) == (True, False)
    rows = rows_in(outcome.run_dir / ACCOUNT_FILE)
    wanted = {
        "Bid Strategy Type": "Target ROAS",
        "Target ROAS": "400.00%",
        "Merchant Identifier": "123456789",
    }
    assert wanted.items() <= row_with(rows, "Campaign Type").items()
    assert [row["Product Group"] for row in rows if "Product Group" in row] == ["* /"]
    page = (outcome.run_dir / "report.html").read_text(encoding="utf-8")
    assert "<span>French Rolling Pin</span><b>$24</b>" in page
    assert '<td>cutlery &gt; kitchen knives<td class="number">4' in page
    checked = await check(outcome.run_dir / ACCOUNT_FILE, outcome.input)
    assert [each for each in checked.errors + checked.warnings if each.campaign == SHOPPING] == []
    assert (await shop.update(offline())).is_untouched


async def test_each_product_is_in_one_asset_group_which_names_its_category(shop):
    shop.set(campaigns={"formats": BOTH})
    outcome = await shop.generate()
    groups = advertised(outcome, "performance_max")
    rest = groups.pop(REST)
    assert groups == {"Kitchen Knives": [KNIVES], "Cast Iron Pans": [PANS], "Baking Tools": ["baking tools"]}
    assert "everything else" in rest
    assert {KNIVES, PANS, "baking tools"}.isdisjoint(rest)
    knives = campaign_of(outcome, "performance_max").asset_groups[0]
    assert (knives.final_url.rpartition("/")[2], knives.headlines[0]) == ("knives", "Kitchen Knives")
    assert "Cast Iron" not in str((knives.headlines, knives.descriptions, knives.search_themes))
    assert "Set the listing groups" in (outcome.run_dir / "report.md").read_text(encoding="utf-8")


async def test_listing_groups_follow_brands_if_asked_and_need_no_catalog(shop):
    shop.set(merchant={"listing_groups": "brand"})
    brands = ["copper lane", "oxbow foundry", "tarnwell", "everything else"]
    assert advertised(await shop.generate(), "shopping") == {REST: brands}
    shop.set(merchant={"listing_groups": None}, catalog=None, campaigns=None)
    assert advertised(await shop.generate(), "shopping") == {REST: ["all products"]}


async def test_a_category_that_only_google_names_is_no_product_type(shop):
    shop.feed.write_text(
        shop.feed.read_text("utf-8").replace("product_type", "google_product_category"), "utf-8"
    )
    assert [each.name for each in load_input(shop.business).shelves.values()][:1] == ["Copper Lane"]


async def test_each_market_has_its_own_feed_and_its_own_everything_else(shop):
    shop.set(business={"locations": None}, campaigns={"formats": BOTH}, budget={"daily": 24})
    markets = [
        f'[[markets]]\nname = "{label}"\nlocations = ["{place}"]\ndaily = 12\nfeed_label = "{label}"\n'
        for label, place in (("US", "United States"), ("CA", "Canada"))
    ]
    shop.business.write_text("\n".join([shop.business.read_text("utf-8"), *markets]), "utf-8")
    await shop.generate()
    shop.add(BOARDS, "Maple Board", "Walnut Board", "Teak Board")
    campaigns = [each for each in (await shop.update()).account.campaigns if each.merchant]
    assert [each.merchant.feed_label for each in campaigns] == ["US", "US", "CA", "CA"]
    us, ca = ([it.listings for each in two for it in each.groups] for two in (campaigns[:2], campaigns[2:]))
    assert (us, len(us)) == (ca, 6)


async def test_categories_come_and_go(shop):
    shop.set(campaigns={"formats": BOTH})
    await shop.generate()
    shop.add(BOARDS, "Maple Board", "Walnut Board", "Teak Board")
    shop.stock("Kitchen Knives", "out_of_stock")
    outcome = await shop.update(offline())
    groups = advertised(outcome, "performance_max")
    assert (BOARDS.lower() in groups[REST], "Kitchen Knives" in groups) == (True, False)
    assert any("No asset group yet for Cutting Boards: no image model" in each for each in outcome.notes)
    assert KNIVES not in advertised(outcome, "shopping")[REST]
    shop.stock("Kitchen Knives", "in_stock")
    outcome = await shop.update()
    groups = advertised(outcome, "performance_max")
    assert (groups["Cutting Boards"], groups["Kitchen Knives"]) == ([BOARDS.lower()], [KNIVES])
    assert {BOARDS.lower(), KNIVES}.isdisjoint(groups[REST])
    assert len([each for each in outcome.steps if "Set the listing groups" in each]) == 2
    assert not any(
        "Product Group" in row for row in rows_in(outcome.run_dir / "google-ads/editor/changes.csv")
    )
    assert (await shop.update()).is_untouched


async def test_a_new_category_waits_for_room_for_its_pictures(shop):
    shop.set(campaigns={"formats": BOTH})
    await shop.generate(max_images=8)
    shop.add(BOARDS, "Maple Board", "Walnut Board", "Teak Board")
    assert any("--max-images 8" in each for each in (await shop.update()).notes)
    assert "Cutting Boards" in advertised(await shop.update(max_images=10), "performance_max")


async def test_bidding_follows_the_target_and_the_merchant_cannot_change(shop):
    await shop.generate()
    shop.set(budget={"target_roas": None})
    assert campaign_of(await shop.update(), "shopping").bidding == ManualCpc()
    shop.set(merchant={"id": 5})
    with pytest.raises(InputError, match=r"merchant\.id: this run advertises the products of 123456789"):
        await shop.update()


async def test_edits_by_hand_last(shop):
    def edit(rows):
        row_with(rows, "Campaign Type")["Target ROAS"] = "550%"
        row_with(rows, "Max CPC")["Max CPC"] = "0.55"

    run_dir = (await shop.generate()).run_dir
    edit_file(run_dir, edit)
    with pytest.raises(InputError, match="differ in Max CPC; change both"):
        await shop.update()
    edit_file(run_dir, lambda rows: row_with(rows, "Product Group").update({"Max CPC": "0.55"}))
    shop.set(budget={"target_roas": 3})
    shop.add(BOARDS, "Maple Board")
    outcome = await shop.update()
    campaign = campaign_of(outcome, "shopping")
    assert (campaign.bidding, campaign.ad_groups[0].max_cpc) == (MaximizeConversionValue(5.5), 55)
    assert BOARDS.lower() in advertised(outcome, "shopping")[REST]


async def test_a_group_and_its_campaign_are_known_under_new_names(shop):
    def rename(rows):
        for row in (row for row in rows if row["Campaign"] == SHOPPING):
            row.update({"Campaign": "Products"} | ({"Ad Group": "All"} if "Ad Group" in row else {}))

    first = await shop.generate()
    edit_file(first.run_dir, rename)
    assert advertised(await shop.update(), "shopping") == {"All": advertised(first, "shopping")[REST]}


@pytest.mark.parametrize(
    ("cells", "code"),
    [
        ({"Target ROAS": ""}, "E17"),
        ({"Bid Strategy Type": "Maximize conversions"}, "E17"),
        ({"Merchant Identifier": ""}, "E80"),
        ({"Merchant Identifier": "5"}, "E80"),
    ],
)
async def test_an_edit_that_google_would_refuse_is_refused(shop, cells, code):
    edit_file((await shop.generate()).run_dir, lambda rows: row_with(rows, "Campaign Type").update(cells))
    outcome = await update(shop.out)
    assert (outcome.status, [each.code for each in outcome.issues]) == ("invalid", [code])


async def test_an_export_that_divides_products_changes_nothing(shop, tmp_path):
    first = await shop.generate()
    rows = rows_in(first.run_dir / ACCOUNT_FILE)
    root = row_with(rows, "Product Group")
    rows.append(root | {"Product Group": "* / Item ID=*"})
    root["Product Group Type"] = "Subdivision"
    save_rows(tmp_path / "export.csv", rows)
    outcome = await pull(tmp_path / "export.csv", into=shop.out)
    assert (outcome.status, outcome.steps) == ("success", ())
    assert advertised(outcome, "shopping") == advertised(first, "shopping")


async def test_a_model_is_told_what_is_wrong_with_its_products(shop):
    def plan(*groups, bidding="maximize_conversion_value"):
        campaign = {"name": "Shop", "kind": "shopping", "intent": "catalog", "daily_budget": 120}
        campaign |= {"rationale": "Products.", "bid_strategy": {"type": bidding}}
        named = [{"name": name, "products": products} for name, products in groups]
        return call("set_account_plan", campaigns=[campaign | {"ad_groups": named}])

    def negatives(text):
        return call("set_campaign_negatives", negatives=[{"text": text, "match": "phrase"}])

    knives = ("Knives", ["Kitchen Knives"])
    bids = [
        call("upsert_product_group", name=name, default_cpc=1.2) for name in ("Knives", "Everything else")
    ]
    drivers = scripted(
        plan=[
            turn(plan(("Knives", ["Swords"]))),
            turn(plan(knives, ("Blades", ["Cutlery > Kitchen Knives"]))),
            turn(plan(knives, bidding="manual_cpc")),
            turn(SET_KIT, plan(knives), FINISH),
        ],
        shop=[turn(*bids, negatives("skillet")), turn(negatives("repair"), FINISH)],
    )
    outcome = await shop.generate(drivers)
    log = (outcome.run_dir / "events.ndjson").read_text(encoding="utf-8")
    for said in ("the feed has no 'Swords'", "already", "cannot bid manual_cpc", "blocks searches for"):
        assert said in log
    groups = advertised(outcome, "shopping")
    assert (groups["Knives"], KNIVES in groups["Everything else"]) == ([KNIVES], False)
    rows = rows_in(outcome.run_dir / ACCOUNT_FILE)
    assert not any("Product Group" in row for row in rows)


async def test_optimize_holds_shopping_to_the_target_and_adds_its_negatives(shop, tmp_path):
    first = await shop.generate()
    place = {"campaign": SHOPPING, "group": REST}
    files = {
        "campaigns.csv": [reports.campaign(SHOPPING, 2000, 100, bidding="Target ROAS", value=9000)],
        "searches.csv": [
            reports.search("steel pan", 1600, 100, value=9000, **place),
            reports.search("knife tattoo", 400, 0, value=0, **place),
        ],
    }
    reports.save_all(tmp_path / "reports", files)
    result = await reports.optimized(tmp_path / "reports", shop.out, account=first.run_dir)
    assert "Your target: a return of 4" in (result.run_dir / "report.md").read_text(encoding="utf-8")
    rows = rows_in(result.run_dir / "google-ads/editor/changes.csv")
    assert [(row["Campaign"], row["Keyword"]) for row in rows] == [(SHOPPING, "knife tattoo")]


async def test_a_category_whose_page_is_dead_is_still_advertised(shop):
    class Site:
        async def check(self, url):
            return PageStatus(404 if url.endswith("/knives") else 200, url)

    shop.set(campaigns={"formats": ["performance_max"]})
    shop.feed.write_text(re.sub(r"https://\S+\.jpg", "", shop.feed.read_text("utf-8")), "utf-8")
    config = RunConfig(out=shop.out, skip_dead_pages=True)
    outcome = await generate(load_input(shop.business), drawing(), Site(), config)
    knives = campaign_of(outcome, "performance_max").asset_groups[0]
    assert (knives.name, knives.may_spend) == ("Kitchen Knives", True)
    assert knives.final_url == outcome.input.business.url


async def test_a_first_pinned_line_waits_until_shopping_is_stopped(shop):
    shop.set(campaigns=None)
    run_dir = (await shop.generate()).run_dir
    shop.set(pinned={"text": "Terms Apply", "position": "headline 2"})
    with pytest.raises(InputError, match=f"pinned: .*{SHOPPING}"):
        await shop.update()
    edit_file(run_dir, lambda rows: row_with(rows, "Campaign Type").update({"Campaign Status": "Removed"}))
    outcome = await shop.update()
    assert not any(each.merchant for each in outcome.account.campaigns)
    assert any("No campaign is planned on the feed" in each for each in outcome.input.notes)


def test_a_target_that_nothing_bids_to_gets_a_note(shop):
    shop.set(merchant=None, campaigns=None)
    assert any("budget.target_roas only with" in each for each in load_input(shop.business).notes)


async def test_a_search_group_waits_while_its_category_is_sold_out(shop):
    def runs(outcome):
        groups = (group for each in outcome.account.campaigns for group in each.ad_groups)
        return next(each for each in groups if each.name == "Cast Iron Pans").may_spend

    assert runs(await shop.generate())
    shop.stock("Cast Iron Pans", "out_of_stock")
    assert not runs(await shop.update())
    assert (await shop.update()).is_untouched
    shop.stock("Cast Iron Pans", "in_stock")
    assert runs(await shop.update())
