"""The accounts that the drafter writes."""

from dataclasses import replace

import pytest
from babel.numbers import list_currencies

from mads_core.google.account import App, Match
from mads_core.google.bidding import Strategy
from mads_core.google.kinds import Kind
from mads_core.images.models import PhotoImageModel, SolidImageModel
from mads_core.input import load_input
from mads_core.input.model import Budget, Focus, KeywordStat
from mads_core.offline.bids import usual_click
from mads_core.support.money import from_dollars
from tests.core.offline.businesses import BUSINESSES, SITE, item
from tests.core.offline.runs import run_offline
from tests.support.builders import COFFEE, EXAMPLES, make_business, make_input
from tests.support.inputs import picture

ADVICE = {"W01", "W04", "W05", "W20"}


@pytest.mark.parametrize("example", ["coffee", "plumber", "vinhos", "practice", "two-languages"])
async def test_an_example_needs_no_repair_and_gets_only_advice(example, tmp_path):
    run = await run_offline(load_input(EXAMPLES / example / "business.toml"), tmp_path)
    assert (run.outcome.exit_code, run.refusals) == (0, [])
    assert {issue.code for issue in run.outcome.issues} <= ADVICE


@pytest.mark.parametrize("name", BUSINESSES)
async def test_any_business_gets_ads_that_name_and_pin_their_subject(name, tmp_path):
    run = await run_offline(BUSINESSES[name], tmp_path)
    assert (run.outcome.exit_code, run.refusals) == (0, [])
    assert {issue.code for issue in run.outcome.issues} <= ADVICE
    assert len(run.campaigns) > 1
    assert all(len(group.ads[0].pins) >= 2 for group in run.groups.values())


async def test_an_item_is_bought_with_its_noun(tmp_path):
    run = await run_offline(load_input(COFFEE), tmp_path)
    group = run.groups["Kenya Nyeri"]
    assert "kenya nyeri coffee" in run.keywords
    assert "kenya nyeri" not in run.keywords
    assert {"Kenya Nyeri Coffee", "Free Shipping Over $40"} <= {*group.ads[0].headlines}


async def test_notes_that_repeat_a_name_do_not_make_it_a_common_noun(tmp_path):
    coffee = load_input(COFFEE)
    item = replace(coffee.catalog[0], name="Blue Mountain", aliases=(), notes="Blue mountain is our mildest.")
    run = await run_offline(replace(coffee, catalog=(item, *coffee.catalog[1:])), tmp_path)
    assert {"blue mountain", "blue mountain coffee"} & run.keywords == {"blue mountain coffee"}


async def test_a_local_service_is_bought_with_its_town_on_the_page_of_each_job(tmp_path):
    run = await run_offline(BUSINESSES["garage"], tmp_path)
    assert {"wheel alignment dayton", "wheel alignment near me"} <= run.keywords
    assert run.groups["Wheel Alignment"].ads[0].final_url == f"{SITE}/wheel-alignment"
    assert not any("estimate" in text.lower() or "quote" in text.lower() for text in run.texts)


async def test_a_shop_does_not_claim_to_be_online_unless_it_says_so(tmp_path):
    business = make_business(goal="Sell tea", description="Leaf House sells loose leaf tea.")
    run = await run_offline(make_input(business=business), tmp_path)
    assert not any("online" in text.lower() for text in run.texts)


@pytest.mark.parametrize(("daily", "campaigns"), [(100, 1), (1200, 2), (5000, 3)])
async def test_less_money_means_fewer_campaigns_that_can_each_buy_clicks(daily, campaigns, tmp_path):
    run = await run_offline(make_input(budget=Budget(daily, "USD", 300)), tmp_path)
    assert len(run.campaigns) == campaigns
    assert sum(campaign.daily_budget for campaign in run.campaigns) == daily
    assert "W23" not in {issue.code for issue in run.outcome.issues}


@pytest.mark.parametrize(
    "bidding", [Strategy.MANUAL_CPC, Strategy.MAXIMIZE_CLICKS, Strategy.MAXIMIZE_CONVERSIONS]
)
async def test_the_advertisers_bidding_is_used_in_whole_yen(bidding, tmp_path):
    advertiser = make_input(
        business=make_business(conversion_tracking=True),
        budget=Budget(500_100, "JPY", 13_300),
        search_bidding=bidding,
    )
    run = await run_offline(advertiser, tmp_path)
    assert (run.outcome.exit_code, run.refusals) == (0, [])
    assert {campaign.bidding.strategy for campaign in run.campaigns} == {bidding}


async def test_negatives_spare_a_business_whose_trade_they_name(tmp_path):
    board = make_business(goal="Get more applicants", description="Leaf House lists nursing jobs in Ohio.")
    assert "salary" in (await run_offline(make_input(), tmp_path)).negatives
    assert not {"jobs", "salary"} & (await run_offline(make_input(business=board), tmp_path)).negatives


async def test_the_advertisers_negatives_avoided_words_and_rivals_are_kept_out(tmp_path):
    business = make_business(
        negatives=("sencha",),
        avoid=("shop", "order"),
        competitors=("Brewhaven",),
        description="Leaf House sells loose leaf tea. Fresher than Brewhaven.",
    )
    run = await run_offline(make_input(business=business), tmp_path)
    assert (run.outcome.exit_code, run.refusals) == (0, [])
    assert "Sencha" not in run.groups
    assert not any("Brewhaven" in text for text in run.texts)


async def test_someone_elses_trademark_is_named_only_in_its_own_group(tmp_path):
    run = await run_offline(BUSINESSES["bikes"], tmp_path)
    assert [name for name, group in run.groups.items() if "Zephyrine" in str(group.ads)] == [
        "Zephyrine GP5000 Tire"
    ]
    assert "Zephyrine" not in str([campaign.assets for campaign in run.campaigns])


async def test_a_focus_is_the_only_offer_advertised(tmp_path):
    focus = Focus("Sencha", ("https://tea.example/sencha",), (("sencha",), ("tea", "leaves")))
    run = await run_offline(make_input(focus=focus), tmp_path)
    assert (run.outcome.exit_code, run.refusals) == (0, [])
    assert {"sencha tea", "sencha leaves"} <= run.keywords
    assert {group.ads[0].final_url for group in run.groups.values()} == set(focus.urls)


async def test_keyword_planner_sets_bids_and_adds_only_searches_that_belong(tmp_path):
    stats = (
        KeywordStat("loose leaf green tea", 900, 90, 180),
        KeywordStat("green tea side effects", 9000, 10, 20),
    )
    group = (await run_offline(make_input(keyword_stats=stats), tmp_path)).groups["Green Tea"]
    exact = {keyword.text for keyword in group.keywords if keyword.match is Match.EXACT}
    assert exact == {"green tea", "loose leaf green tea"}
    assert group.max_cpc == 120


async def test_a_large_catalog_is_written_by_patterns_and_shared_between_categories(tmp_path):
    catalog = [
        item(f"Garden {n}", "Green tea" if n < 150 else "Teapots", "Picked by hand.") for n in range(160)
    ]
    catalog[0] = item("Rare Early Spring Harvest Mountain Tea (250 g)", "Green tea")
    run = await run_offline(make_input(catalog=tuple(catalog)), tmp_path, max_ad_groups=80)
    assert (run.outcome.exit_code, run.refusals, len(run.groups)) == (0, [], 80)
    assert {"garden 1 tea", "garden 159 teapot"} <= run.keywords
    assert "Picked by Hand" in run.groups["Garden 1"].ads[0].headlines
    drafts = run.outcome.drafts
    written = {group.name: drafts.campaigns[each.id].groups[group.id] for each, group in drafts.groups()}
    assert sum(each.from_pattern for each in written.values()) > 70


async def test_a_large_catalog_of_long_names_gives_each_item_a_search_of_its_own(tmp_path):
    catalog = tuple(item(f"Hand Rolled Spring Harvest Garden {n} Tea, 250 g", "Green tea") for n in range(60))
    run = await run_offline(make_input(catalog=catalog), tmp_path, max_ad_groups=80)
    assert run.outcome.exit_code == 0
    assert {each.name for each in catalog} <= run.groups.keys()
    assert "W03" not in {issue.code for issue in run.outcome.issues}


async def test_a_shop_without_pages_or_categories_links_to_its_items(tmp_path):
    advertiser = make_input(business=make_business(pages=()), catalog=(item("Sencha Tea"), item("Assam Tea")))
    run = await run_offline(advertiser, tmp_path)
    assert (run.outcome.exit_code, run.refusals, len(run.campaigns)) == (0, [], 2)
    assert [link.text for link in run.campaigns[-1].assets] == ["Sencha Tea", "Assam Tea"]


class Photos:
    async def download(self, url, max_bytes):
        return picture(300, 200)


@pytest.mark.parametrize("model", [SolidImageModel(), PhotoImageModel()])
async def test_every_format_that_is_asked_for_is_built(model, tmp_path):
    formats = (Kind.SEARCH, Kind.PERFORMANCE_MAX, Kind.DEMAND_GEN, Kind.APP_INSTALLS)
    advertiser = make_input(
        business=make_business(conversion_tracking=True),
        formats=formats,
        logo=picture(),
        apps=(App("app_store", "123"),),
    )
    photographed = replace(advertiser.catalog[1], image=f"{SITE}/sencha.png")
    advertiser = replace(advertiser, catalog=(advertiser.catalog[0], photographed))
    run = await run_offline(advertiser, tmp_path, model, Photos(), max_images=9)
    assert (run.outcome.exit_code, run.refusals) == (0, [])
    assert {campaign.kind for campaign in run.campaigns} == set(formats)
    groups = {campaign.kind: group for campaign in run.campaigns for group in campaign.asset_groups}
    assert {each.reference for group in groups.values() for each in group.pictures} == {"sencha"}
    assert "Get the Leaf House App" in groups[Kind.APP_INSTALLS].headlines


async def test_no_picture_is_paid_for_unless_a_format_asks_for_it(tmp_path):
    run = await run_offline(make_input(logo=picture()), tmp_path, SolidImageModel())
    assert (run.outcome.exit_code, run.refusals) == (0, [])
    assert {campaign.kind for campaign in run.campaigns} == {Kind.SEARCH}


async def test_the_least_budget_that_the_input_allows_feeds_demand_gen(tmp_path):
    advertiser = make_input(formats=(Kind.SEARCH, Kind.DEMAND_GEN), logo=picture())
    advertiser = replace(advertiser, budget=replace(advertiser.budget, daily=600))
    run = await run_offline(advertiser, tmp_path, SolidImageModel())
    assert (run.outcome.exit_code, [each.daily_budget for each in run.campaigns]) == (0, [100, 500])


def test_a_guessed_click_is_worth_something_in_every_currency():
    for currency in list_currencies():
        assert 0.05 <= usual_click(currency) / from_dollars(1, currency) <= 3, currency
