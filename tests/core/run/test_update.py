"""The account follows its input."""

import gzip
import shutil

import pytest

from mads_core.agent import ChatError
from mads_core.errors import InputError
from mads_core.google.entity import Hold, Origin, Status
from mads_core.google.walk import serving, texts_of, walk
from mads_core.input import load_input
from mads_core.offline import OfflineModel
from mads_core.run import RunConfig, export_run, generate, update
from mads_core.web import PageStatus
from tests.support.editor import CHANGES_FILE, edit_file, row_of, rows_in
from tests.support.mugs import SITE, Shop
from tests.support.scripts import FINISH, call, offline, scripted, thinking, turn

HARBOR = "Harbor Mug"
LOTS = [f"Glaze {letter}{vowel}n Mug" for letter in "BCDFGHJKLMNP" for vowel in "aeiou"]


@pytest.fixture
async def shop(tmp_path):
    shop = Shop(tmp_path)
    await shop.generate()
    return shop


@pytest.fixture
async def large_shop(tmp_path):
    shop = Shop(tmp_path, LOTS)
    await shop.generate(max_ad_groups=70)
    return shop


class Site:
    def __init__(self, status, **pages):
        self.status, self.pages = status, pages

    async def check(self, url):
        return PageStatus(self.pages.get(url.rpartition("/")[2].replace("-", "_"), self.status), url)


def texts(outcome):
    return [text for node in walk(serving(outcome.account)) for text in texts_of(node.entity)]


def changed_groups(outcome):
    return {row["Ad Group"] for row in rows_in(outcome.run_dir / CHANGES_FILE) if "Ad Group" in row}


async def test_with_nothing_to_do_no_model_is_called_and_no_run_is_made(shop):
    outcome = await shop.update(scripted())
    assert (outcome.exit_code, outcome.is_untouched, shop.runs) == (0, True, [outcome.run_dir])


async def test_the_input_is_found_again_after_the_project_has_moved(shop, tmp_path_factory):
    moved = shutil.copytree(shop.folder, tmp_path_factory.mktemp("elsewhere") / "shop")
    business = moved / "business.toml"
    business.write_text(business.read_text("utf-8").replace("daily = 60", "daily = 90"), "utf-8")
    assert sum(each.daily_budget for each in (await update(moved / "out")).account.campaigns) == 9000


async def test_a_sold_out_item_pauses_and_returns_with_the_same_group(shop):
    group = shop.group(HARBOR)
    shop.items["harbor-mug"]["availability"] = "out of stock"
    outcome = await shop.update(scripted())
    assert (shop.group(HARBOR).status, shop.group(HARBOR).holds) == (Status.PAUSED, (Hold.NOT_ON_SALE,))
    assert f'the ad group "Kiln Yard - Catalog > {HARBOR}"' in outcome.pauses
    assert (
        "**The change file pauses" in (outcome.run_dir / "report.md").read_text("utf-8").partition("\n## ")[0]
    )
    shop.items["harbor-mug"]["availability"] = "in stock"
    await shop.update(scripted())
    assert shop.group(HARBOR) == group


async def test_of_two_items_with_one_name_the_one_that_left_is_paused(tmp_path):
    shop = Shop(tmp_path)
    shop.items["meadow-mug"]["title"] = HARBOR
    await shop.generate()
    twin = shop.group(f"{HARBOR} (2)")
    del shop.items["harbor-mug"]
    await shop.update()
    assert (shop.group(HARBOR).status, shop.group(f"{HARBOR} (2)")) == (Status.PAUSED, twin)


async def test_a_new_item_gets_a_group_from_the_provider(shop):
    shop.add("Lantern Mug")
    outcome = await shop.update()
    assert (list(outcome.missions), changed_groups(outcome)) == (
        ["campaign:kiln-yard-catalog"],
        {"Lantern Mug"},
    )


async def test_a_new_item_gets_a_group_from_the_stored_pattern_with_no_model(large_shop):
    large_shop.add("Lantern Mug")
    outcome = await large_shop.update(scripted())
    assert (outcome.missions, changed_groups(outcome), large_shop.group("Lantern Mug").origin) == (
        {},
        {"Lantern Mug"},
        Origin.PATTERN,
    )


async def test_a_new_item_waits_for_room(tmp_path):
    shop = Shop(tmp_path)
    await shop.generate(max_ad_groups=7)
    shop.add("Lantern Mug")
    assert "no room within --max-ad-groups 7" in " ".join((await shop.update()).notes)
    assert (await shop.update()).is_untouched
    shop.items["harbor-mug"]["availability"] = "out of stock"
    assert changed_groups(await shop.update()) == {HARBOR, "Lantern Mug"}
    shop.items["harbor-mug"]["availability"] = "in stock"
    assert changed_groups(await shop.update()) == {HARBOR}


async def test_a_higher_limit_gives_groups_to_the_items_that_had_none(tmp_path):
    shop = Shop(tmp_path)
    await shop.generate(max_ad_groups=4)
    await shop.update(max_ad_groups=20)
    assert len(shop.campaign("catalog").ad_groups) == 5


async def test_a_new_item_waits_for_a_writer(shop):
    shop.add("Lantern Mug")
    outcome = shop.followed(await export_run(shop.out, advertiser=load_input(shop.save())))
    assert "1 new item got no group" in outcome.notes[0]
    assert changed_groups(await shop.update()) == {"Lantern Mug"}


@pytest.mark.parametrize("names", [[HARBOR, "Ember Cup"], [HARBOR, *LOTS]], ids=["written", "patterned"])
async def test_a_rename_and_a_moved_page_are_followed_by_code(tmp_path, names):
    shop = Shop(tmp_path, names)
    await shop.generate(max_ad_groups=70)
    old = shop.group(HARBOR)
    shop.items["harbor-mug"] |= {"title": "Quay Mug", "link": f"{SITE}/quay"}
    outcome = await shop.update()
    new = shop.group("Quay Mug")
    assert (new.id, new.max_cpc, new.ads[0].final_url) == (old.id, old.max_cpc, f"{SITE}/quay")
    assert {each.key for each in new.keywords} == {
        each.key.replace("harbor", "quay") for each in old.keywords
    }
    assert "Harbor" not in " ".join(texts(outcome))


async def test_a_changed_offer_rewrites_only_the_texts_that_held_it(shop):
    before = texts(shop.last)
    shop.settings["offer"] = "Free shipping over $55."
    after = texts(await shop.update())
    assert after == [text.replace("$40", "$55") for text in before] != before


async def test_a_changed_fact_of_one_item_touches_no_other(large_shop):
    large_shop.items["glaze-pun-mug"]["title"] = "Glaze Pun Beaker"
    large_shop.items["glaze-pin-mug"]["description"] = "Thrown on a wheel in porcelain. Holds 16 oz."
    assert changed_groups(outcome := await large_shop.update(scripted())) == {
        "Glaze Pun Beaker",
        "Glaze Pin Mug",
    }
    assert all("Ad Group" in row for row in rows_in(outcome.run_dir / CHANGES_FILE))


async def test_of_sitelinks_that_say_the_same_only_the_changed_items_is_rewritten(shop):
    shop.items["harbor-mug"]["description"] = "Thrown by hand in stoneware. Holds 16 oz."
    rows = rows_in((await shop.update()).run_dir / CHANGES_FILE)
    assert {(row["Link Text"], row["Description Line 2"]) for row in rows if "Link Text" in row} == {
        (HARBOR, "Holds 16 oz")
    }


async def test_a_text_that_quotes_a_lost_fact_goes_though_it_holds_no_number(shop):
    assert "stoneware" in str(shop.group("Ember Cup").ads).lower()
    shop.items["ember-cup"]["description"] = "Thrown by hand in porcelain. Holds 12 oz."
    assert changed_groups(await shop.update()) == {"Ember Cup"}
    assert "stoneware" not in str(shop.group("Ember Cup").ads).lower()


async def test_a_pattern_that_holds_an_avoided_word_is_rewritten_once_for_all_its_groups(large_shop):
    async def reword(request, brief):
        new = [
            {"number": each["number"], "text": each["text"].replace("Buy", "Get").replace("buy", "get")}
            for each in brief["texts"]
        ]
        return turn(call("replace_texts", texts=new), FINISH)

    assert sum("Buy" in text for text in texts(large_shop.last)) >= len(LOTS)
    large_shop.settings["avoid"] = ["buy"]
    drivers = thinking(reword)
    outcome = await large_shop.update(drivers)
    (brief,) = drivers.campaign.model.briefs
    assert (outcome.exit_code, len(brief["texts"]) < 10) == (0, True)
    assert f"Get {LOTS[-1]}" in " ".join(texts(outcome))


async def test_a_new_negative_stops_the_keywords_that_it_blocks(shop):
    shop.settings["negatives"] = ["buy", "ember"]
    outcome = await shop.update(scripted())
    assert (outcome.exit_code, shop.group("Ember Cup").status) == (0, Status.PAUSED)
    assert not [each for each in shop.group(HARBOR).keywords if "buy" in each.text]


async def test_without_a_writer_a_false_text_fails_with_a_command_that_works(tmp_path):
    shop = Shop(tmp_path)
    await shop.generate(thinking(lambda request, brief: OfflineModel().complete(request)))
    first = shop.last.run_dir
    shop.settings["offer"] = "Free shipping over $55."
    failed = await export_run(shop.out, advertiser=load_input(path := shop.save()))
    assert failed.exit_code == 3
    assert failed.next_command == f"mads update {first} --business {path} --provider offline"
    assert (await shop.update()).exit_code == 0


async def test_an_update_that_fails_resumes_to_the_same_files(shop):
    async def only_rewrite(request, brief):
        if brief["mission"] != "rewrite":
            raise ChatError("lost", ends_run=True)
        return await OfflineModel().complete(request)

    shop.settings["offer"] = "Free shipping over $55."
    shop.add("Lantern Mug")
    failed = await shop.update(thinking(only_rewrite))
    whole = await update(shop.last.run_dir, offline())
    resumed = await generate(None, offline(), None, RunConfig(resume=failed.run_dir))
    assert (failed.exit_code, resumed.exit_code) == (1, 0)
    assert (resumed.run_dir / CHANGES_FILE).read_bytes() == (whole.run_dir / CHANGES_FILE).read_bytes()


async def test_it_stops_when_most_items_vanish_at_once(shop):
    for key in list(shop.items)[:3]:
        del shop.items[key]
    with pytest.raises(InputError, match="3 of 5 items") as refusal:
        await shop.update()
    assert (refusal.value.remedy.options, len(shop.runs)) == ({"yes": True}, 1)
    assert (await shop.update(confirmed=True)).exit_code == 0


async def test_pages_that_answer_5xx_pause_nothing_and_cost_no_files(shop):
    shop.add("Lantern Mug")
    outcome = await shop.update(web=Site(503), skip_dead_pages=True)
    assert (outcome.exit_code, outcome.pauses, changed_groups(outcome)) == (0, (), {"Lantern Mug"})


async def test_a_group_with_a_dead_page_is_paused_once_and_returns_with_it(shop):
    assert changed_groups(await shop.update(web=Site(200, ember_cup=404), skip_dead_pages=True)) == {
        "Ember Cup"
    }
    assert (await shop.update(web=Site(200, ember_cup=404))).is_untouched
    await shop.update(web=Site(200))
    assert shop.group("Ember Cup").status is Status.ENABLED


async def test_a_new_total_scales_the_shares_that_stand_and_freed_money_stays_put(shop):
    def set_shares(rows):
        for name, budget in (("Brand", "10"), ("Catalog", "30"), ("Generic", "20")):
            row_of(rows, Campaign=f"Kiln Yard - {name}")["Budget"] = budget

    edit_file(shop.last.run_dir, set_shares)
    await shop.export()
    edit_file(
        shop.last.run_dir, lambda rows: [rows.remove(row) for row in [*rows] if "Generic" in row["Campaign"]]
    )
    assert [each.daily_budget for each in (await shop.update()).account.campaigns] == [1000, 3000]
    shop.settings["daily"] = 120
    assert [each.daily_budget for each in (await shop.update()).account.campaigns] == [2000, 6000]


async def test_a_location_that_no_file_can_remove_leads_the_verdict(shop):
    shop.settings["locations"] = ["Canada"]
    outcome = await shop.update()
    opening = (outcome.run_dir / "report.md").read_text("utf-8").partition("**Ready")[0]
    assert 'Remove the location "United States"' in opening


async def test_a_plan_can_be_read_before_the_writing_is_paid_for(tmp_path):
    shop = Shop(tmp_path)
    planned = await shop.generate(plan_only=True)
    report = (planned.run_dir / "report.md").read_text("utf-8")
    assert (planned.exit_code, list(planned.missions), planned.files) == (0, ["plan"], ())
    assert (f"{SITE}/harbor-mug" in report, "$60.00 a day" in report) == (True, True)
    assert planned.next_command == f"mads generate --resume {planned.run_dir}"
    assert (await generate(None, offline(), None, RunConfig(resume=shop.out))).status == "success"


async def test_an_offer_that_gains_a_condition_does_not_stay_without_it(shop):
    shop.settings["offer"] = "Free shipping over $40 for members."
    assert {"$40 for members" in text for text in texts(await shop.update()) if "$40" in text} == {True}


async def test_a_rename_leaves_the_texts_about_its_neighbours(tmp_path):
    shop = Shop(
        tmp_path, ["Harbor Ridge Mug", "Harbor Lite Mug", "Harbor Pro Mug", "Ember Cup", "Willow Cup"]
    )
    await shop.generate()
    before = [each for each in texts(shop.last) if "Lite" in each]
    shop.items["harbor-ridge-mug"]["title"] = "Quay Ridge Mug"
    after = [each for each in texts(await shop.update()) if "Lite" in each]
    assert after == [each.replace("Harbor Ridge", "Quay Ridge") for each in before] != []


async def test_what_a_person_did_to_a_keyword_follows_the_items_new_name(shop):
    gone, dear = shop.group(HARBOR).keywords[:2]

    def change(rows):
        first, second = [row for row in rows if row.get("Ad Group") == HARBOR and "Keyword" in row][:2]
        rows.remove(first)
        second["Max CPC"] = "1.11"

    edit_file(shop.last.run_dir, change)
    await shop.export()
    shop.items["harbor-mug"]["title"] = "Quay Mug"
    await shop.update()
    bids = {each.key: each.max_cpc for each in shop.group("Quay Mug").keywords}
    assert (gone.key.replace("harbor", "quay") in bids, bids[dear.key.replace("harbor", "quay")]) == (
        False,
        111,
    )


async def test_a_new_name_for_the_business_is_followed(shop):
    before, path = texts(shop.last), shop.save()
    path.write_text(path.read_text("utf-8").replace("Kiln Yard", "Clay Barn"), "utf-8")
    outcome = shop.followed(await update(shop.out, offline()))
    assert texts(outcome) == [each.replace("Kiln Yard", "Clay Barn") for each in before]
    assert "clay barn" in [each.text for each in shop.group("Clay Barn").keywords]


async def test_a_shop_that_has_sold_out_can_pause_everything(shop):
    for item in shop.items.values():
        item["availability"] = "out of stock"
    with pytest.raises(InputError, match="5 of 5 items"):
        await shop.update()
    await shop.update(confirmed=True)
    assert {each.status for each in shop.campaign("catalog").ad_groups} == {Status.PAUSED}


async def test_a_persons_text_that_repeats_a_lost_fact_stays_and_is_pointed_out(tmp_path):
    def add_a_headline(rows):
        next(row for row in rows if row.get("Headline 1"))["Headline 2"] = "Gift Wrap Included"

    shop = Shop(tmp_path)
    shop.settings["offer"] = "Gift wrap is included."
    edit_file((await shop.generate()).run_dir, add_a_headline)
    shop.settings["offer"] = ""
    outcome = await shop.update()
    assert [text for text in texts(outcome) if "wrap" in text.lower()] == ["Gift Wrap Included"]
    assert '"Gift Wrap Included"' in outcome.cautions[0]


async def test_a_gzipped_feed_is_the_same_feed(tmp_path):
    shop = Shop(tmp_path)
    await shop.generate()
    business, packed = shop.save(), gzip.compress((tmp_path / "feed.tsv").read_bytes())
    business.write_text(business.read_text("utf-8").replace("feed.tsv", "feed.tsv.gz"), "utf-8")
    (tmp_path / "feed.tsv.gz").write_bytes(packed)
    assert (await update(shop.out, offline())).changes == ()
    (tmp_path / "feed.tsv.gz").write_bytes(packed[:-20])
    with pytest.raises(InputError, match=r"feed\.tsv\.gz: it is a broken gzip file"):
        await update(shop.out, offline())
