import pytest

from mads_core.google.kinds import Kind
from mads_core.input.model import Focus, ProductStrategy
from tests.support.builders import SITE, make_business, make_input, make_item
from tests.support.scripts import campaign


def problems(output):
    return [(issue.code, issue.path) for issue in output.errors]


def groups_of(office, index=0):
    return office.context.drafts.plan[index].groups


async def test_a_plan_answers_with_slugs_and_counts(office):
    output = await office.plan(campaign("Chá - Marca"))
    assert output.result == {"campaigns": [{"name": "Chá - Marca", "slug": "cha-marca", "ad_groups": 1}]}


async def test_a_group_lands_on_its_one_item_or_else_at_home(office):
    await office.plan(
        campaign(
            groups=[
                {"name": "One", "theme": "t", "entity_ids": ["sencha"]},
                {"name": "Two", "theme": "t", "entity_ids": ["sencha", "dragon-well"]},
                {"name": "Page", "theme": "t", "final_url": "HTTPS://TEA.example:443/story#top"},
            ]
        )
    )
    assert [group.final_url for group in groups_of(office)] == [f"{SITE}/sencha", f"{SITE}/", f"{SITE}/story"]


async def test_with_a_focus_a_group_lands_on_it_and_other_items_get_no_group(open_office):
    office = open_office(make_input(focus=Focus("Sencha", (f"{SITE}/sencha",))))
    await office.plan(campaign(catalog_groups=[{}]))
    assert [(group.name, group.final_url) for group in groups_of(office)] == [
        ("Green Tea", f"{SITE}/sencha"),
        ("Sencha", f"{SITE}/sencha"),
    ]


async def test_all_problems_of_a_plan_come_at_once(office):
    bad = {"name": "G", "theme": "t", "entity_ids": ["nope"], "final_url": "https://other.example/"}
    output = await office.plan(
        campaign(budget=49.999, groups=[bad], catalog_groups=[{"category": "green teas"}])
    )
    assert {code for code, _ in problems(output)} == {"E06", "E07", "E12"}
    assert ("E12", "campaigns[0].catalog_groups[0].category") in problems(output)
    assert office.context.drafts.plan == ()


async def test_catalog_groups_skip_items_that_have_their_own(office):
    own = {"name": "Japanese", "theme": "t", "entity_ids": ["sencha"]}
    await office.plan(campaign(groups=[own], catalog_groups=[{"category": "GREEN TEA"}, {"limit": 5}]))
    assert [group.name for group in groups_of(office)] == ["Japanese", "Dragon Well", "Assam Gold"]


async def test_items_with_one_slug_get_groups_with_different_names(open_office):
    names = enumerate(("C++", "C#", "C (2)", "???"))
    office = open_office(
        make_input(catalog=tuple(make_item(name, id=f"i{n}", url=f"{SITE}/{n}") for n, name in names))
    )
    assert (await office.plan(campaign(groups=[], catalog_groups=[{}]))).ok
    assert [group.name for group in groups_of(office)] == ["C++", "C# (2)", "C (2) (2)", "i3"]


@pytest.mark.parametrize(("items", "patterned"), [(49, 0), (50, 50)])
async def test_only_an_account_of_over_fifty_groups_uses_patterns(open_office, items, patterned):
    office = open_office(
        make_input(catalog=tuple(make_item(f"Tea {n}") for n in range(items))), max_ad_groups=99
    )
    await office.plan(campaign(catalog_groups=[{}]))
    assert sum(group.pattern is not None for group in groups_of(office)) == patterned


async def test_an_image_campaign_needs_an_image_model(office):
    output = await office.plan(campaign(kind="demand_gen", bid_strategy={"type": "maximize_clicks"}))
    assert problems(output) == [("UNSUPPORTED", "campaigns[0].kind")]


async def test_a_plan_without_pictures_must_say_why_when_it_could_have_them(open_office):
    office = open_office(make_input(logo=b"logo"), image_model=object())
    assert problems(await office.plan()) == [("NO_IMAGE_REASON", "campaigns")]
    assert (await office.plan(campaign(rationale="No image campaign: the budget is small."))).ok
    assert (
        await open_office(make_input(logo=b"logo", formats=(Kind.SEARCH,)), image_model=object()).plan()
    ).ok


async def test_finish_needs_a_kit_and_a_plan(office):
    assert problems(await office.planner.call("finish", {})) == [("E12", "brand_kit"), ("E12", "campaigns")]
    await office.plan()
    assert (await office.planner.call("finish", {})).result == {"campaigns": 1}
    assert office.planner.finished()


async def test_the_catalog_is_filtered_and_paged(office):
    result = (
        await office.planner.call("query_catalog", {"category": "green TEA", "offset": 1, "limit": -3})
    ).result
    assert (result["total"], [item["id"] for item in result["items"]]) == (2, ["sencha"])
    assert result["categories"] == [{"name": "Green tea", "count": 2}, {"name": "Black tea", "count": 1}]
    assert (await office.planner.call("query_catalog", {"contains": "GOLD"})).result["total"] == 1


async def test_an_item_that_the_advertisers_negatives_block_gets_no_group(open_office):
    office = open_office(make_input(business=make_business(negatives=("gold",))))
    await office.plan(campaign(groups=[], catalog_groups=[{}]))
    assert [group.name for group in groups_of(office)] == ["Dragon Well", "Sencha"]


async def test_a_plan_may_not_need_more_pictures_than_the_run_allows(open_office):
    office = open_office(make_input(logo=b"logo"), image_model=object())
    crowded = campaign(kind="demand_gen", bid_strategy=None, groups=[f"Theme {n}" for n in range(41)])
    assert problems(await office.plan(crowded)) == [("E13", "campaigns")]


async def test_a_plan_must_give_the_strategy_its_share(open_office):
    strategy = ProductStrategy("Greens", "discovery", (f"{SITE}/sencha",), 70, "Speak of spring.")
    office = open_office(make_input(strategy=strategy))
    brief = (await office.planner.call("get_business", {})).result["strategy"]
    assert (brief["products"][0]["id"], brief["min_share"], brief["notes"]) == (
        "sencha",
        70,
        "Speak of spring.",
    )
    own, brand = {"name": "Sencha", "entity_ids": ["sencha"]}, campaign("Ours", 10, intent="brand")
    mixed = await office.plan(brand, campaign("Greens", 40, [own, "Green Tea"]))
    short = await office.plan(brand, campaign("Greens", 27.99, [own]), campaign(budget=12.01))
    assert problems(mixed) == problems(short) == [("E33", "campaigns")]
    assert short.errors[0].message.endswith("move 0.01 a day to them")
    assert not (await office.plan(brand, campaign("Greens", 28, [own]), campaign(budget=12))).errors
