"""Campaigns on a feed, in Google Ads."""

import pytest

from mads_core.check import check
from mads_core.google.bidding import MaximizeConversionValue
from mads_core.run import RunConfig, plan_push, pull, push
from tests.support.google_ads.listings import leaves_of, nodes_of
from tests.support.live import customer_of
from tests.support.scripts import FINISH, SET_KIT, call, scripted, turn
from tests.support.shop import BOTH, Shop, advertised, campaign_of

KNIVES, BOARDS, REST = "cutlery > kitchen knives", "kitchen > cutting boards", "Whole shop"
SHOPPING, PMAX = "Copper Lane - Shopping", "Copper Lane - Performance Max"


@pytest.fixture
async def feed(tmp_path, live):
    shop = Shop(tmp_path)
    shop.set(campaigns={"formats": BOTH}, budget={"daily": 12})
    await shop.generate(max_images=12)
    await live.push(enable=True)
    return shop


def leaves(live, kind="adGroup", name=REST):
    return leaves_of(live.account, live.account.named(kind, name))


def node(live, value):
    return next(each for each in nodes_of(live.account, live.group(REST)) if f"'{value}'" in str(each))


async def test_both_kinds_arrive_whole_and_come_back_the_same(feed, live):
    shopping, pmax = (live.account.named("campaign", name) for name in (SHOPPING, PMAX))
    assert (shopping["targetRoas"], pmax["maximizeConversionValue"]) == ({"targetRoas": 4}, {"targetRoas": 4})
    assert pmax["shoppingSetting"] == {"merchantId": "123456789", "feedLabel": "US"}
    assert [each["ad"]["type"] for each in live.inside("adGroupAd", REST)] == ["SHOPPING_PRODUCT_AD"]
    assert leaves(live)[KNIVES] == leaves(live)["*"] == int(live.group(REST)["cpcBidMicros"])
    assert leaves(live, "assetGroup", "Kitchen Knives") == {KNIVES: 1, "cutlery > *": False, "*": False}
    assert (leaves(live, "assetGroup")[KNIVES], leaves(live, "assetGroup")["*"]) == (False, 1)
    await live.assert_in_step()


async def test_trees_follow_the_catalog_and_keep_a_persons_bid(feed, live):
    live.account.update(node(live, "kitchen knives"), cpcBidMicros="1500000")
    feed.add(BOARDS, "Maple Board", "Walnut Board", "Teak Board")
    feed.add("Baking Tools > Tins", "Loaf Tin")
    feed.stock("Cookware", "out_of_stock")
    feed.set(budget={"target_roas": None}, merchant={"feed_label": "NA"})
    await feed.update()
    await live.push()
    found = leaves(live)
    assert (found[KNIVES], {BOARDS, "baking tools > *"} <= found.keys()) == (1_500_000, True)
    assert not any("cookware" in each for each in found)
    assert leaves(live, "assetGroup")[BOARDS] is False
    assert live.account.named("assetGroup", "Cast Iron Pans")["status"] == "PAUSED"
    assert live.account.named("campaign", SHOPPING)["biddingStrategyType"] == "MANUAL_CPC"
    await live.assert_in_step()
    feed.stock("Cookware", "in_stock")
    await feed.update()
    await live.push()
    assert (leaves(live)[KNIVES], "cookware > woks" in leaves(live)) == (1_500_000, True)
    await live.assert_in_step()


async def test_a_change_from_categories_to_brands_replaces_each_tree(feed, live):
    feed.set(merchant={"listing_groups": "brand"})
    await feed.update(max_images=20)
    await live.push()
    assert sorted(leaves(live)) == ["*", "copper lane", "oxbow foundry", "tarnwell"]
    assert leaves(live, "assetGroup", "Tarnwell") == {"tarnwell": 1, "*": False}
    await live.assert_in_step()


async def test_a_live_shop_is_adopted_and_checked(feed, live, tmp_path):
    live.account.update(live.account.named("campaign", SHOPPING), targetRoas__targetRoas=5.25)
    live.account.update(live.group(REST), status="PAUSED")
    live.account.update(live.account.named("assetGroup", REST), status="PAUSED")
    pulled = await live.pull()
    assert campaign_of(pulled, "shopping").bidding == MaximizeConversionValue(5.25)
    async with customer_of(live.google) as customer:
        assert "W80" in [each.code for each in (await check(customer)).warnings]
        adopted = await pull(customer, pulled.input, config=RunConfig(out=tmp_path / "adopted"))
    assert advertised(adopted, "performance_max") == advertised(pulled, "performance_max")
    await live.push(adopted.run_dir)
    assert live.sent == []


async def test_a_group_that_an_import_left_whole_is_divided(tmp_path, live):
    shop, imported = Shop(tmp_path), Shop(tmp_path / "imported")
    imported.set(catalog=None, budget={"daily": 3})
    shop.set(budget={"daily": 3})
    await live.push((await imported.generate()).run_dir)
    assert list(leaves(live)) == [""]
    await shop.generate()
    await live.push()
    assert (len(live.account.all("campaign")), KNIVES in leaves(live)) == (1, True)
    await live.assert_in_step()


async def test_no_request_reshapes_more_than_two_ad_groups(tmp_path, live):
    names = ["Kitchen Knives", "Baking Tools", "Dutch Ovens"]
    campaign = {"name": "Shop", "kind": "shopping", "intent": "catalog", "daily_budget": 120}
    campaign |= {"rationale": "Products.", "ad_groups": [{"name": it, "products": [it]} for it in names]}
    bids = [call("upsert_product_group", name=it, default_cpc=1) for it in (*names, "Everything else")]
    plan = turn(SET_KIT, call("set_account_plan", campaigns=[campaign]), FINISH)
    await Shop(tmp_path).generate(scripted(plan=[plan], shop=[turn(*bids, FINISH)]))
    async with customer_of(live.google) as customer:
        assert (await push(await plan_push(live.out, customer), dry_run=True)).status == "success"
    await live.push()
    assert leaves(live, name="Baking Tools") == {"baking tools": 1_000_000, "*": False}
    await live.assert_in_step()


async def test_a_new_category_stays_out_where_a_person_has_excluded_everything_else(feed, live):
    group = live.account.named("assetGroup", REST)["resourceName"]
    nodes = [each for each in live.account.all("assetGroupListingGroupFilter") if each["assetGroup"] == group]
    for each in (it for it in nodes if it["type"] == "UNIT_INCLUDED"):
        if each["caseValue"]["productType"] == {"level": "LEVEL1"}:
            node = {
                key: each[key]
                for key in ("assetGroup", "listingSource", "caseValue", "parentListingGroupFilter")
            }
            changes = ({"remove": each["resourceName"]}, {"create": node | {"type": "UNIT_EXCLUDED"}})
            live.account.mutate([{"assetGroupListingGroupFilterOperation": it} for it in changes])
    await live.pull()
    feed.add(BOARDS, "Maple Board", "Walnut Board", "Teak Board")
    groups = advertised(await feed.update(max_images=20), "performance_max")
    assert not any({BOARDS, "everything else"} & {*each} for each in groups.values())
