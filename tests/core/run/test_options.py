"""Pins, keyword insertion, a second ad, a keyword's own bid, prefixes and broad match."""

import pytest

from mads_core.google.account import Match, Pin
from mads_core.input import load_input
from mads_core.run import RunConfig, generate, pull, revise, update
from tests.support.builders import KIT, make_business, make_input
from tests.support.editor import edit_file, row_of
from tests.support.inputs import load, problems_of
from tests.support.mugs import Shop
from tests.support.scripts import FINISH, assets, call, campaign, group, plan_turn, scripted, turn

HARBOR = "Harbor Mug"
RSA = group()["rsa"]
SECOND = {
    "headlines": ["Calm in a Cup", "Picked by Hand", "Light and Fresh"],
    "descriptions": ["Brew it slowly."],
}
BROAD = '[campaigns]\nsearch_bidding = "maximize_conversions"\nbroad_match = true'


async def written(tmp_path, *groups, advertiser=None):
    """The group that the last call writes, and the writer's transcript."""
    calls = (call("upsert_ad_group", **group(**each)) for each in groups)
    turns = [turn(each, call("set_assets", **assets()), FINISH) for each in calls]
    drivers = scripted(plan=[plan_turn()], teas=turns)
    outcome = await generate(advertiser or make_input(), drivers, None, RunConfig(out=tmp_path))
    assert outcome.exit_code == 0, outcome.failure
    return outcome.account.campaigns[0].ad_groups[0], next(
        outcome.run_dir.glob("transcripts/*teas*")
    ).read_text("utf-8")


async def revised(shop, **arguments):
    upsert = call("upsert_ad_group", name=HARBOR, **arguments)
    drivers = scripted(**{shop.campaign("catalog").id: [turn(upsert, FINISH)]})
    outcome = shop.followed(await revise(shop.out, "as asked", drivers, group=HARBOR))
    assert outcome.status == "success", (outcome.failure, outcome.issues)
    return shop.group(HARBOR)


@pytest.fixture
async def shop(tmp_path):
    shop = Shop(tmp_path)
    await shop.generate()
    return shop


async def test_a_prefix_and_a_keywords_own_bid(tmp_path):
    extra = [{"text": "green tea", "match": "exact", "cpc": 0.9}]
    made, _ = await written(
        tmp_path, {"keywords": {"variants": ["green tea"], "prefixes": ["Buy"], "extra": extra}}
    )
    assert {each.label: each.max_cpc for each in made.keywords} == {
        "buy green tea (phrase)": None,
        "green tea (phrase)": None,
        "green tea (exact)": 90,
    }


async def test_a_writers_first_pin_takes_the_place_of_the_subjects(tmp_path):
    pins = [
        {"text": KIT.headlines[0], "position": "headline 1"},
        {"text": RSA["descriptions"][0], "position": "description 1"},
    ]
    made, _ = await written(tmp_path, {"rsa": RSA | {"pins": pins}})
    assert made.ads[0].pins == (
        Pin("headlines", KIT.headlines[0], 1),
        Pin("descriptions", RSA["descriptions"][0], 1),
    )


async def test_a_second_ad_shares_the_subject_and_the_pinned_lines(tmp_path):
    line = Pin("descriptions", "Sold by Leaf LLC.", 1)
    made, _ = await written(tmp_path, {"second_rsa": SECOND}, advertiser=make_input(pinned=(line,)))
    first, second = made.ads
    assert (list(second.headlines[:3]), second.pins) == (SECOND["headlines"], first.pins)
    assert (len(second.pins), second.descriptions[0]) == (4, "Brew it slowly.")


@pytest.mark.parametrize(
    ("changes", "code", "path"),
    [
        (
            {"rsa": RSA | {"pins": [{"text": "Not There", "position": "headline 2"}]}},
            "E12",
            "rsa.pins[0].text",
        ),
        (
            {"rsa": RSA | {"pins": [{"text": RSA["descriptions"][0], "position": "description 2"}]}},
            "E60",
            "rsa.pins[0].position",
        ),
        ({"second_rsa": SECOND | {"descriptions": ["Just $3 a tin."]}}, "E41", "second_rsa.descriptions[0]"),
        ({"second_rsa": SECOND | {"headlines": ["One"]}}, "E13", "second_rsa.headlines"),
        ({"keywords": {"variants": ["green tea"], "prefixes": ["buy!"]}}, "E08", "keywords.prefixes[0]"),
        (
            {"keywords": {"variants": ["green tea"], "extra": [{"text": "a b", "match": "broad"}]}},
            "E63",
            "keywords.extra[0].match",
        ),
        (
            {"keywords": {"variants": ["green tea"], "extra": [{"text": "a b", "match": "exact", "cpc": 0}]}},
            "E11",
            "keywords.extra[0].cpc",
        ),
        (
            {
                "keywords": {"variants": ["steepwell tea"]},
                "rsa": RSA | {"headlines": ["{KeyWord:Green Tea}", *SECOND["headlines"]]},
            },
            "E62",
            "rsa.headlines[0]",
        ),
    ],
)
async def test_a_bad_option_is_refused_at_its_path(tmp_path, changes, code, path):
    advertiser = make_input(
        business=make_business(competitors=("Steepwell",)), pinned=(Pin("descriptions", "Terms apply.", 2),)
    )
    _, transcript = await written(tmp_path, changes, {}, advertiser=advertiser)
    assert any(code in line and path in line for line in transcript.splitlines())


async def test_a_competitor_ad_leaves_out_the_kits_keyword_insertion(tmp_path):
    kit = call(
        "set_brand_kit",
        headlines=["{KeyWord:Fine Leaves}", *KIT.headlines],
        descriptions=list(KIT.descriptions),
    )
    plan = turn(kit, call("set_account_plan", campaigns=[campaign(intent="competitor")]), FINISH)
    upsert = call("upsert_ad_group", **group(keywords={"variants": ["steepwell tea"]}))
    drivers = scripted(plan=[plan], teas=[turn(upsert, call("set_assets", **assets()), FINISH)])
    advertiser = make_input(business=make_business(competitors=("Steepwell",)))
    outcome = await generate(advertiser, drivers, None, RunConfig(out=tmp_path))
    assert (outcome.status, "KeyWord" in str(outcome.account.campaigns[0].ad_groups)) == ("success", False)


async def test_the_options_follow_a_new_name_price_and_cap_and_a_second_ad_can_go(shop):
    rsa = {
        "headlines": ["{KeyWord:Harbor Mug}", "Buy the Harbor Mug", "Harbor Mug by Hand", "Try a Harbor Mug"],
        "descriptions": ["The Harbor Mug is thrown by hand."],
        "pins": [{"text": "Try a Harbor Mug", "position": "headline 3"}],
    }
    second = {
        "headlines": ["Harbor Mug for $18", "Made for Mornings", "Meet Harbor Mug"],
        "descriptions": ["Take your time."],
    }
    keywords = {"variants": ["harbor mug"], "extra": [{"text": "harbor mug", "match": "exact", "cpc": 4}]}
    await revised(shop, rsa=rsa, second_rsa=second, keywords=keywords)
    shop.items["harbor-mug"] |= {"title": "Quay Mug", "price": "19.00 USD"}
    shop.settings["max_cpc"] = 3
    assert (await shop.update()).status == "success"
    made = shop.group("Quay Mug")
    assert "Harbor" not in str([(ad.headlines, ad.descriptions, ad.pins) for ad in made.ads])
    assert ("$18" in str(made.ads), "{KeyWord:Quay Mug}" in made.ads[0].headlines) == (False, True)
    assert Pin("headlines", "Try a Quay Mug", 3) in made.ads[0].pins
    assert {each.label: each.max_cpc for each in made.keywords} == {
        "quay mug (phrase)": None,
        "quay mug (exact)": 300,
    }
    assert "[quay mug] (bid 3.00)" in (shop.last.run_dir / "report.html").read_text("utf-8")
    shop.items["harbor-mug"]["title"] = HARBOR
    await shop.update()
    assert len((await revised(shop, second_rsa={"headlines": [], "descriptions": []})).ads) == 1


async def test_an_adopted_group_gains_a_second_ad_and_keeps_its_own(shop):
    for row in (each for each in shop.google.rows if "Campaign Status" in each):
        row["Campaign Status"] = "Enabled"
    shop.out = shop.folder / "adopted"
    shop.followed(
        await pull(
            shop.google.export(shop.folder / "live.csv"),
            load_input(shop.save()),
            None,
            RunConfig(out=shop.out),
        )
    )
    (own,) = shop.group(HARBOR).ads
    made = await revised(shop, second_rsa=SECOND | {"descriptions": ["Brew it slowly.", "Take your time."]})
    assert (made.ads[0], list(made.ads[1].headlines)) == (own, SECOND["headlines"])
    assert (await shop.update()).status == "success"
    assert shop.group(HARBOR).ads == made.ads


async def test_broad_match_comes_and_goes_with_the_setting(shop):
    def broad(intent):
        return [
            it.text
            for each in shop.campaign(intent).ad_groups
            for it in each.keywords
            if it.match is Match.BROAD
        ]

    shop.settings["more"] = BROAD
    path = shop.save()
    path.write_text(path.read_text("utf-8").replace("goal =", "conversion_tracking = true\ngoal ="), "utf-8")
    shop.followed(await update(shop.out, advertiser=load_input(path)))
    assert ("harbor mug" in broad("catalog"), broad("brand")) == (True, [])
    shop.settings["more"] = ""
    await shop.update()
    assert broad("catalog") == []


def test_broad_match_needs_bids_on_conversions_and_no_focus_terms(tmp_path):
    focus = {"name": "Club", "urls": ["https://tea.example/club"], "terms": [["club"]]}
    problems = problems_of(load, tmp_path, campaigns={"broad_match": True}, focus=focus)
    assert [each.partition(":")[0] for each in problems] == ["campaigns.broad_match"] * 2


async def test_a_person_can_make_each_edit_but_broad_match_on_manual_bids(shop):
    def change(rows):
        ad = row_of(rows, "Ad type", HARBOR)
        rows.append(
            ad
            | {
                "Headline 4": "{KeyWord:Fine Mugs}",
                "Headline 4 position": "2",
                "Description 1": "Typed by hand.",
            }
        )
        row_of(rows, "Keyword", HARBOR)["Max CPC"] = "1.25"

    edit_file(shop.last.run_dir, change)
    await shop.export()
    shop.add("Quay Mug")
    await shop.update()
    made = shop.group(HARBOR)
    assert (Pin("headlines", "{KeyWord:Fine Mugs}", 2) in made.ads[1].pins, made.keywords[0].max_cpc) == (
        True,
        125,
    )
    edit_file(
        shop.last.run_dir,
        lambda rows: rows.append(row_of(rows, "Keyword", HARBOR) | {"Criterion Type": "Broad"}),
    )
    outcome = await shop.export()
    assert (outcome.status, [(each.code, bool(each.row)) for each in outcome.issues]) == (
        "invalid",
        [("E63", True)],
    )
