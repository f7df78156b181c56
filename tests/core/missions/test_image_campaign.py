from dataclasses import replace

import pytest

from mads_core.agent import read_brief
from mads_core.drafting.resolve import resolve_account
from mads_core.google.account import App
from mads_core.google.bidding import Strategy
from mads_core.google.kinds import Kind
from mads_core.images import PhotoImageModel, SolidImageModel
from mads_core.missions import image_campaign
from mads_core.workspace.journal import SetPlan
from mads_core.workspace.state import Inheritance, Parent
from mads_core.workspace.stored import read_run
from tests.support.builders import KIT, SITE, make_input, make_item
from tests.support.drafting import PROMPT, found, planned_campaign, planned_group

SHOP = make_input(
    catalog=(make_item("Sencha"), make_item("Assam", image=f"{SITE}/assam.png")),
    design="Warm light, and #AD1457.",
    apps=(App("google_play", "example.tea"),),
)
TEXTS = {
    "name": "sencha",
    "business_name": "Leaf House",
    "headlines": list(KIT.headlines[:3]),
    "descriptions": list(KIT.descriptions),
}


def images(*ratios, **fields):
    briefs = [{"id": f"p{n}", "ratio": r, "prompt": f"{PROMPT} {n}"} | fields for n, r in enumerate(ratios)]
    return {"asset_group": "Sencha", "images": briefs}


@pytest.fixture
def context_for(open_office):
    def context_for(kind=Kind.DEMAND_GEN, model=None, groups=("Sencha",), max_images=40):
        office = open_office(SHOP, image_model=model or SolidImageModel())
        office.context.max_images = max_images
        planned = tuple(map(planned_group, groups))
        campaign = planned_campaign(kind=kind, bidding=Strategy.MAXIMIZE_CONVERSIONS, groups=planned)
        office.context.store.commit(SetPlan((campaign,)))
        return office.share()

    return context_for


def tools_at(context):
    return image_campaign.assignment(context, 100).tools


def brief_at(context):
    return read_brief(image_campaign.assignment(context, 100).opening.text)


async def test_the_first_message_holds_the_brief_with_the_kinds_limits(context_for):
    context = context_for(Kind.PERFORMANCE_MAX, groups=("Sencha", "Matcha", "Hojicha"), max_images=20)
    brief = brief_at(context)
    assert brief.keys() == (await tools_at(context).call("get_brief", {})).result.keys()
    assert (brief["design"], brief["entities"][0]["has_photo"]) == (SHOP.design, False)
    rules = brief["image_rules"]
    assert (rules["needs"], rules["pictures_per_group"]) == (["landscape", "square"], 6)
    assert rules["descriptions"] == "2 to 5, each at most 90 characters, one of them at most 60"


async def test_a_mission_finishes_once_every_group_has_texts_and_briefs(context_for):
    tools = tools_at(context := context_for())
    assert found((await tools.call("finish", {})).errors) == ["E12 ad_groups"]
    assert (await tools.call("upsert_asset_group", TEXTS)).ok
    assert found((await tools.call("finish", {})).errors) == ["E16 images"]
    assert (await tools.call("set_image_briefs", images("square"))).result["images"] == 1
    assert (await tools.call("validate", {})).result["errors"] == []
    assert (await tools.call("finish", {})).ok
    saved = read_run(context.run.store.run_dir).workspace.drafts.campaigns["teas"].asset_groups["sencha"]
    assert (saved.headlines, saved.pictures[0].id) == (KIT.headlines[:3], "p0")


async def test_new_texts_keep_the_briefs_and_a_refused_call_changes_nothing(context_for):
    tools = tools_at(context := context_for())
    await tools.call("upsert_asset_group", TEXTS)
    await tools.call("set_image_briefs", images("square"))
    await tools.call("upsert_asset_group", TEXTS | {"headlines": ["Whole Leaf Sencha"]})
    texts = await tools.call("upsert_asset_group", TEXTS | {"headlines": ["Tea!"], "search_themes": ["tea"]})
    briefs = await tools.call("set_image_briefs", images("square", reference="sencha"))
    assert found(texts.errors) == ["E04 headlines[0]", "E17 search_themes"]
    assert found(briefs.errors) == ["E19 images[0].reference"]
    assert brief_at(context)["built_asset_groups"] == [{"name": "Sencha", "headlines": 1, "images": 1}]


async def test_briefs_need_a_planned_group_that_has_texts(context_for):
    tools = tools_at(context_for())
    for arguments in (images("square"), images("square") | {"asset_group": "Coffee"}):
        assert found((await tools.call("set_image_briefs", arguments)).errors) == ["E12 asset_group"]


@pytest.mark.parametrize(("max_images", "warnings"), [(2, []), (3, ["W06 images"])])
async def test_more_pictures_are_advised_only_when_the_run_can_afford_them(context_for, max_images, warnings):
    tools = tools_at(context_for(max_images=max_images))
    await tools.call("upsert_asset_group", TEXTS)
    assert found((await tools.call("set_image_briefs", images("square", "landscape"))).warnings) == warnings


async def test_with_photos_every_brief_needs_one_and_none_is_used_twice_in_a_ratio(context_for):
    tools = tools_at(context := context_for(model=PhotoImageModel()))
    brief = brief_at(context)
    assert (brief["image_rules"]["reference_required"], brief["other_photos"][0]["id"]) == (True, "assam")
    await tools.call("upsert_asset_group", TEXTS)
    for arguments, errors in (
        (images("square"), ["E19 images[0].reference"]),
        (images("square", "square", reference="assam"), ["E16 images[1]"]),
        (images("square", "landscape", reference="assam"), []),
    ):
        assert found((await tools.call("set_image_briefs", arguments)).errors) == errors


async def test_an_app_group_keeps_no_business_name_since_its_ad_has_none(context_for):
    context = context_for(Kind.APP_INSTALLS)
    assert (await tools_at(context).call("upsert_asset_group", TEXTS)).ok
    assert context.draft.asset_groups["sencha"].business_name == ""


async def test_a_revision_shows_what_stands_as_the_arguments_that_would_write_it(context_for):
    tools = tools_at(context := context_for())
    await tools.call("upsert_asset_group", TEXTS)
    await tools.call("set_image_briefs", images("square", reference="assam"))
    store, drafts = context.run.store, context.run.drafts
    store.workspace.parent = Parent("earlier", "instruction", "warmer pictures")
    store.workspace.original = drafts
    store.inheritance = Inheritance(edited=resolve_account(SHOP, drafts))
    # A run's context reads the standing account once.
    context = replace(context, run=replace(context.run))
    present = TEXTS | {"name": "Sencha", "images": images("square", reference="assam")["images"]}
    assert brief_at(context)["present_asset_groups"] == [present]
