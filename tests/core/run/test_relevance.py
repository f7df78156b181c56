"""Ads name their subject and pin it, and people's pins come first."""

import csv
from dataclasses import replace

import pytest

from mads_core.drafting.subjects import narrow_lines
from mads_core.google.account import Pin
from mads_core.input import load_input
from mads_core.offline import OfflineModel
from mads_core.run import RunConfig, generate, revise, update
from mads_core.workspace.journal import SetDrafts
from mads_core.workspace.store import RunStore
from tests.support.builders import KIT, make_business, make_input, make_item
from tests.support.editor import CHANGES_FILE, edit_file, row_of
from tests.support.mugs import Shop
from tests.support.scripts import (
    FINISH,
    assets,
    call,
    campaign,
    group,
    offline,
    plan_turn,
    scripted,
    thinking,
    turn,
)

HARBOR = "Harbor Mug"
VAGUE = {
    "headlines": ["Calm in a Cup", "Picked by Hand", "Light and Fresh"],
    "descriptions": ["Packed to order."],
}


async def written(tmp_path, rsa=VAGUE, plan=None, advertiser=None, **changes):
    upsert = call("upsert_ad_group", **group(rsa=rsa, **changes))
    drivers = scripted(
        plan=[plan or plan_turn()], teas=[turn(upsert, call("set_assets", **assets()), FINISH)]
    )
    outcome = await generate(advertiser or make_input(), drivers, None, RunConfig(out=tmp_path))
    assert outcome.exit_code == 0, outcome.failure
    return outcome


def ad_of(outcome):
    return outcome.account.campaigns[0].ad_groups[0].ads[0]


def pinned(ad):
    return [pin.text for pin in ad.pins if pin.position == 1]


@pytest.fixture
async def shop(tmp_path):
    shop = Shop(tmp_path)
    await shop.generate()
    return shop


async def test_code_adds_what_an_ad_lacks_to_name_its_subject_and_pins_it(tmp_path):
    ad = ad_of(await written(tmp_path))
    assert list(ad.headlines[:3]) == VAGUE["headlines"]
    assert pinned(ad) == ["Green Tea", "Green Tea - Leaf House", "Green Tea: Learn More"]
    assert ad.descriptions[1] == "Green Tea from Leaf House. See the details on our website."


async def test_an_ad_that_names_its_subject_gains_only_pins(tmp_path):
    rsa = group()["rsa"]
    ad = ad_of(await written(tmp_path, rsa))
    assert (ad.headlines, pinned(ad)) == ((*rsa["headlines"], *KIT.headlines), rsa["headlines"][:3])


async def test_any_language_gets_lines_without_words_of_ours(tmp_path):
    advertiser = make_input(business=make_business(language="fi"))
    ad = ad_of(await written(tmp_path, advertiser=advertiser))
    assert pinned(ad) == ["Green Tea", "Green Tea - Leaf House", "Leaf House: Green Tea"]


async def test_a_competitor_ad_names_the_business_and_not_the_rival(tmp_path):
    plan = plan_turn(campaign(intent="competitor"))
    ad = ad_of(await written(tmp_path, plan=plan, keywords={"variants": ["steepwell tea"]}))
    assert ("Steepwell" in str(ad), all("Leaf House" in text for text in pinned(ad))) == (False, True)


async def test_a_kit_line_about_one_category_or_item_is_left_out(tmp_path):
    narrow = ["Shop Black Tea", "Try Dragon Well"]
    kit = call("set_brand_kit", headlines=[*narrow, *KIT.headlines], descriptions=list(KIT.descriptions))
    plan = turn(kit, call("set_account_plan", campaigns=[campaign()]), FINISH)
    assert (await written(tmp_path, plan=plan)).drafts.brand_kit == KIT


async def test_a_line_that_a_revision_takes_out_is_not_added_again(tmp_path):
    ad = ad_of(await written(tmp_path))
    rsa = {"headlines": list(ad.headlines[:5]), "descriptions": list(ad.descriptions[:2])}
    drivers = scripted(teas=[turn(call("upsert_ad_group", name="Green Tea", rsa=rsa), FINISH)])
    revised = ad_of(await revise(tmp_path, "no Learn More", drivers, group="Green Tea"))
    assert pinned(revised) == ["Green Tea", "Green Tea - Leaf House", "Green Tea: Details"]


async def test_the_bulk_files_carry_the_pins(tmp_path):
    run_dir = (await written(tmp_path)).run_dir
    with (run_dir / "google-ads" / "5-responsive-search-ads.csv").open(encoding="utf-8", newline="") as file:
        (row,) = csv.DictReader(file)
    positions = {name: cell for name, cell in row.items() if name.endswith("position") and cell}
    assert positions == {f"Headline {n} position": "1" for n in (4, 5, 6)}


async def test_the_advertiser_can_turn_the_pins_off_and_on(shop):
    before = shop.group(HARBOR).ads[0]
    path = shop.save()
    path.write_text(path.read_text("utf-8") + "[campaigns]\npin_subject = false\n", "utf-8")
    shop.followed(await update(shop.out, advertiser=load_input(path)))
    assert shop.group(HARBOR).ads[0] == replace(before, pins=())
    await shop.update()
    assert shop.group(HARBOR).ads[0] == before


async def test_a_headline_that_a_person_pins_first_has_the_position_to_itself(shop):
    edit_file(
        shop.last.run_dir,
        lambda rows: row_of(rows, "Ad type", HARBOR).update(
            {"Headline 14": "Made in Ohio", "Headline 14 position": "1"}
        ),
    )
    await shop.export()
    shop.items["harbor-mug"]["title"] = "Quay Mug"
    await shop.update()
    assert shop.group("Quay Mug").ads[0].pins == (Pin("headlines", "Made in Ohio", 1),)
    assert len(shop.group("Ember Cup").ads[0].pins) == 3


@pytest.mark.parametrize("removed", [(1,), (1, 2, 3)])
async def test_a_pin_that_a_person_removes_stays_out_under_a_new_name(shop, removed):
    cells = {f"Headline {n} position": "" for n in removed}
    edit_file(shop.last.run_dir, lambda rows: row_of(rows, "Ad type", HARBOR).update(cells))
    await shop.export()
    kept = pinned(shop.group(HARBOR).ads[0])
    shop.items["harbor-mug"]["title"] = "Harbor Mug II"
    await shop.update()
    assert pinned(shop.group("Harbor Mug II").ads[0]) == [
        each.replace(HARBOR, "Harbor Mug II") for each in kept
    ]
    assert len(kept) == 3 - len(removed)


async def test_a_pattern_run_from_before_short_names_gains_no_pin_when_an_item_changes(tmp_path):
    shop = Shop(tmp_path, [f"Glaze {letter}{vowel}n Mug" for letter in "BCDFGHJKLMNP" for vowel in "aeiou"])
    planned = await shop.generate(max_ad_groups=70, plan_only=True)
    with RunStore.open(planned.run_dir) as store:
        store.commit(SetDrafts(replace(store.workspace.drafts, names={})))
    shop.followed(await generate(None, offline(), None, RunConfig(resume=planned.run_dir)))
    assert (await shop.update()).is_untouched
    for item in shop.items.values():
        item |= {"image_link": f"{item['link']}.jpg"}
    outcome = await shop.update()
    assert (CHANGES_FILE in outcome.files, shop.group("Glaze Pun Mug").ads[0].pins) == (False, ())


def test_one_items_maker_is_too_narrow_for_the_kit():
    items = tuple(make_item(name, third_party=True) for name in ("Fernway Ridge IV", "Orbis Trail 2"))
    lines = ["Fernway Stockist", "Expert Advice"]
    assert narrow_lines(lines, make_input(catalog=items)) == {"Fernway Stockist": "Fernway"}


def test_an_audience_that_only_the_titles_name_is_too_narrow_for_the_kit():
    items = tuple(make_item(name, category="Shirts") for name in ("Men's Oxford", "Women's Poplin"))
    lines = ["Shop Men's Clothing", "Shop Clothing"]
    assert narrow_lines(lines, make_input(catalog=items)) == {"Shop Men's Clothing": "men's"}


async def test_a_writers_own_name_for_an_item_is_pinned_and_code_adds_none(tmp_path):
    headlines = ["Twin Charging Dock", "Buy a Twin Charging Dock", "Twin Charging Dock Online"]

    async def answer(request, brief):
        response = await OfflineModel().complete(request)
        # The drafter would give so long a name no group.
        if brief["mission"] == "names":
            return replace(response, tool_calls=response.tool_calls[-1:])
        for each in (each for each in response.tool_calls if each.arguments.get("name") == title):
            each.arguments["rsa"]["headlines"] = headlines
            each.arguments["keywords"]["variants"] = ["twin charging dock"]
        return response

    shop = Shop(tmp_path, [title := "Aural Station Five Game Pad Dock", "Ember Cup"])
    await shop.generate(thinking(answer))
    assert pinned(shop.group(title).ads[0]) == headlines


def test_a_kit_line_with_one_shelfs_noun_or_one_audiences_wear_is_narrow():
    items = (
        make_item("Men's Ridge", category="Hiking Boots"),
        make_item("Women's Dome", category="Dome Tents"),
    )
    lines = ["Boots That Fit Right", "Menswear Made to Last", "Boots and Tents", "Free Returns on Boots"]
    lines.append("Your Local Boot Shop")
    assert narrow_lines(lines, make_input(catalog=items)) == {lines[0]: "boots", lines[1]: "men's"}
