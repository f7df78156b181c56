"""What a model may leave out, and what it is not sent again."""

import pytest

from mads_core.agent import ChatResponse, LoopDriver, ScriptedChatModel, read_brief
from mads_core.agent.runner import AgentConfig, MissionRunner
from mads_core.google.bidding import Strategy
from mads_core.missions import campaign as campaign_mission
from tests.support.builders import make_business, make_input, make_item
from tests.support.scripts import FINISH, assets, call, campaign, group, turn

NAMES = ["Green Tea", "Black Tea", "White Tea", "Mint Tea"]
TOO_LONG = "A headline that is far too long to fit"


async def written_for(open_office, item, keywords, **ad):
    office = open_office(make_input(catalog=(item,), business=make_business(avoid=("cheap",))))
    await office.plan(campaign(groups=[{"name": "Tin", "entity_ids": [item.id]}]))
    arguments = group("Tin", keywords=keywords)
    arguments["rsa"] |= ad
    assert (await office.writer().call("upsert_ad_group", arguments)).errors == ()
    return office.share().draft.groups["tin"]


async def test_an_item_lends_its_name_and_aliases_as_variants(open_office):
    item = make_item("Dragon Well", aliases=("Longjing (green)",))
    draft = await written_for(open_office, item, {"modifiers": ["price"]})
    assert draft.keywords.variants == ("dragon well", "longjing green")
    assert draft.keywords.modifiers == ("price",)


@pytest.mark.parametrize(
    ("name", "category", "paths"),
    [
        ("Dragon Well", "Green tea", ("Green-tea", "Dragon-Well")),
        ("Dragon Well", "", ("Dragon-Well", "")),
        ("Misty Ridge Sencha", "Green tea", ("Misty-Ridge", "Sencha")),
        ("Misty Ridge Imperial Reserve Harvest", "Green tea", ("Green-tea", "")),
        ("Cheap Sencha", "Cheap tea", ("", "")),
    ],
)
async def test_it_lends_the_best_paths_that_pass_the_rules(open_office, name, category, paths):
    draft = await written_for(open_office, make_item(name, category=category), {})
    assert (draft.path1, draft.path2) == paths


async def test_what_the_model_gives_stands(open_office):
    item = make_item("Dragon Well")
    assert (await written_for(open_office, item, {}, path1="tins")).path1 == "tins"
    draft = await written_for(open_office, item, {"variants": ["longjing tea"]})
    assert (draft.keywords.variants, draft.path1) == (("longjing tea",), "")


async def test_a_group_without_an_item_needs_its_variants(office):
    await office.plan()
    output = await office.writer().call("upsert_ad_group", group(keywords={}))
    assert ("E13", "keywords.variants") in [(issue.code, issue.path) for issue in output.errors]


async def test_a_plan_needs_no_bid_strategy_and_no_theme(open_office):
    office = open_office(make_input(search_bidding=Strategy.MAXIMIZE_CLICKS))
    groups = [{"name": "Sencha", "entity_ids": ["sencha"]}, {"name": "Tea Gifts"}]
    assert (await office.plan(campaign(groups=groups, bid_strategy=None))).ok
    (planned,) = office.context.drafts.plan
    assert planned.bidding is Strategy.MAXIMIZE_CLICKS
    assert [each.theme for each in planned.groups] == ["Green tea", "Tea Gifts"]


def upserts(names, headline=None):
    return [call("upsert_ad_group", **group(name, headline)) for name in names]


async def requests_of(office, *turns, sets_assets=False):
    await office.plan(campaign(groups=NAMES))
    model = ScriptedChatModel(turns)
    runner = MissionRunner(AgentConfig(), lambda event: None, office.context.store.run_dir)
    share = office.share(sets_assets=sets_assets)
    assert await runner.run("batch", LoopDriver(model), lambda _: campaign_mission.assignment(share, 100))
    return model.requests


async def test_a_repair_starts_afresh_with_only_the_refused_group(office):
    slip = upserts(NAMES[3:], TOO_LONG)
    first, second, third = await requests_of(
        office,
        turn(*upserts(NAMES[:3]), *slip, FINISH),
        turn(*slip, FINISH),
        turn(*upserts(NAMES[3:]), FINISH),
    )
    (earlier,), (opening,) = first.messages, second.messages
    assert opening.text[: opening.shared_length] == earlier.text[: earlier.shared_length]
    brief = read_brief(opening.text)
    assert [each["name"] for each in brief["campaign"]["planned_ad_groups"]] == ["Mint Tea"]
    (refused,) = brief["refused_calls"]
    assert (refused["arguments"], refused["errors"][0]["code"]) == (slip[0].arguments, "E01")
    # A second refusal is answered in that conversation, so the model sees both of its tries.
    assert [type(each) for each in third.messages[:2]] == [type(opening), ChatResponse]


@pytest.mark.parametrize(
    "ending",
    [
        pytest.param([call("set_assets", **assets())], id="the model has more to send"),
        pytest.param([FINISH], id="the assets are missing"),
        pytest.param([call("set_assets", **assets(callouts=[""])), FINISH], id="the assets were refused"),
    ],
)
async def test_the_conversation_goes_on_when_more_than_groups_is_left(office, ending):
    _, second = await requests_of(
        office,
        turn(*upserts(NAMES[:3]), *upserts(NAMES[3:], TOO_LONG), *ending),
        turn(*upserts(NAMES[3:]), call("set_assets", **assets()), FINISH),
        sets_assets=True,
    )
    assert len(second.messages) == 3
