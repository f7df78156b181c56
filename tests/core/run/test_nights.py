"""Updates that nobody watches: files that are not imported, pages that come and go, and runs side by side."""

import asyncio
import tempfile
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mads_core.errors import InputError
from mads_core.google.changes import Update
from mads_core.google.entity import Status
from mads_core.google.walk import texts_of
from mads_core.input import load_input
from mads_core.run import RunConfig, edit, export_run, read_account, update
from mads_core.web import PageStatus
from tests.support.editor import CHANGES_FILE, edit_file, row_of, rows_in
from tests.support.mugs import SITE, Shop
from tests.support.scripts import offline

HARBOR = "Harbor Mug"
CATALOG = "Kiln Yard - Catalog"


@pytest.fixture
async def shop(tmp_path):
    shop = Shop(tmp_path)
    await shop.generate()
    return shop


class Pages:
    def __init__(self, home=200):
        self.home = home

    async def check(self, url):
        await asyncio.sleep(0)
        return PageStatus(self.home if url == f"{SITE}/" else 200, url)


async def unimported_update(shop, web=None):
    shop.save()
    return await update(shop.out, offline(), web, confirmed=True)


def set_cells(run_dir, group, **cells):
    named = {name.replace("_", " "): cell for name, cell in cells.items()}
    edit_file(run_dir, lambda rows: row_of(rows, "", group).update(named))


NIGHTS = {
    "sell out": lambda shop, n: shop.items["harbor-mug"].update(availability="out of stock"),
    "restock": lambda shop, n: shop.items["harbor-mug"].update(availability="in stock"),
    "add": lambda shop, n: shop.add(f"{['Amber', 'Birch', 'Cedar', 'Dune', 'Fern'][n]} Mug"),
    "offer": lambda shop, n: shop.settings.update(offer=f"Free shipping over ${50 + n}."),
    "rename": lambda shop, n: shop.items["ember-cup"].update(title=f"{'ABCDE'[n]}sh Cup"),
    "move": lambda shop, n: shop.items["ember-cup"].update(link=f"{SITE}/cups/{n}"),
    "budget": lambda shop, n: shop.settings.update(daily=70 + n),
}


@settings(max_examples=12)
@given(st.lists(st.sampled_from([*NIGHTS]), min_size=1, max_size=5), st.integers(0, 2))
def test_a_pull_takes_no_unimported_change_for_a_persons(nights, imported):
    async def live(shop):
        await shop.generate()
        for number, night in enumerate(nights):
            NIGHTS[night](shop, number)
            last = await (shop.update(confirmed=True) if number < imported else unimported_update(shop))
        assert (await shop.pull()).account == last.account

    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(live(Shop(Path(folder))))


async def test_one_skipped_file_is_written_again(shop):
    shop.items["harbor-mug"]["availability"] = "out of stock"
    skipped = await unimported_update(shop)
    shop.add("Amber Mug")
    shop.google.follow(await unimported_update(shop))
    outcome = await shop.pull()
    assert {row.get("Ad Group") for row in rows_in(outcome.run_dir / CHANGES_FILE)} == {HARBOR, None}
    assert skipped.run_dir.name in outcome.cautions[0]


async def test_a_change_that_was_undone_in_google_ads_can_stay_undone(shop):
    old = shop.group(HARBOR).max_cpc
    set_cells(shop.last.run_dir, HARBOR, Max_CPC="4.00")
    undone = await shop.export()
    row_of(shop.google.rows, "", HARBOR)["Max CPC"] = f"{old / 100:.2f}"
    shop.items["ember-cup"]["availability"] = "out of stock"
    await unimported_update(shop)
    with pytest.raises(InputError, match="yesterday is no run with changes"):
        await shop.pull(keep_live=["yesterday"])
    await shop.pull(keep_live=[undone.run_dir.name])
    assert (shop.group(HARBOR).max_cpc, shop.group("Ember Cup").status) == (old, Status.PAUSED)


@pytest.mark.parametrize("night", ["offer", "budget", "move"])
async def test_a_value_that_changed_twice_without_an_import_does_not_return(shop, night):
    for number in (1, 2):
        NIGHTS[night](shop, number)
        last = await unimported_update(shop)
    assert (await shop.pull()).account == last.account


async def test_an_unimported_text_outlasts_an_edit_of_the_same_ad_in_google_ads(tmp_path):
    shop = Shop(tmp_path)
    shop.items["harbor-mug"]["description"] = "Handmade gift boxes for $3."
    await shop.generate()
    shop.items["harbor-mug"]["description"] = "Handmade gift boxes for $4."
    await unimported_update(shop)
    row_of(shop.google.rows, "Ad type", HARBOR)["Headline 2"] = "A Lovely Mug"
    await shop.pull()
    said = " ".join(texts_of(shop.group(HARBOR).ads[0]))
    assert ("$3" in said, "$4." in said or "$4 " in said, "A Lovely Mug" in said) == (False, True, True)


async def test_a_pause_that_did_not_arrive_is_pointed_out(shop):
    shop.items["harbor-mug"]["availability"] = "out of stock"
    shop.add("Amber Mug")
    await shop.update()
    row_of(shop.google.rows, "", HARBOR)["Ad Group Status"] = "Enabled"
    assert f"not on sale: {CATALOG} > {HARBOR}" in "".join((await shop.pull()).cautions)


def callout(text):
    return {"Campaign": CATALOG, "Callout text": text}


def own_callouts(shop):
    return {each.label for each in shop.campaign("catalog").assets if not each.is_generated}


async def test_rows_that_are_added_in_several_files_and_saves_stay_apart(shop):
    first = shop.last.run_dir
    shop.add("Amber Mug")
    edit_file((await shop.update()).run_dir, lambda rows: rows.append(callout("Gift Wrapping")))
    await shop.export()
    edit_file(first, lambda rows: rows.append(callout("Studio Visits")))
    await shop.update()
    edit_file(first, lambda rows: rows[-1].update(callout("Studio Tours")))
    await shop.update()
    edit_file(first, lambda rows: rows.insert(-1, callout("Kiln Days")))
    await shop.update()
    assert own_callouts(shop) == {"Gift Wrapping", "Studio Tours", "Kiln Days"}
    edit_file(first, lambda rows: rows.remove(row_of(rows, "Callout text", Callout_text="Studio Tours")))
    await shop.update()
    assert own_callouts(shop) == {"Gift Wrapping", "Kiln Days"}


async def test_an_unimported_asset_is_not_taken_for_a_new_one_in_google_ads(shop):
    edit_file(shop.last.run_dir, lambda rows: rows.append(callout("Gift Wrapping")))
    shop.google.rows.append(callout("Studio Visits"))
    await shop.pull()
    assert own_callouts(shop) == {"Gift Wrapping", "Studio Visits"}


async def test_a_removed_text_stays_out_of_a_group_that_arrives_with_its_new_price(shop):
    def remove(rows):
        for row in rows:
            row.update({name: "" for name, cell in row.items() if "Headline" in name and "$40" in cell})

    edit_file(shop.last.run_dir, remove)
    await shop.export()
    NIGHTS["offer"](shop, 0)
    shop.add("Amber Mug")
    await shop.update()
    assert [each for each in shop.group("Amber Mug").ads[0].headlines if "$50" in each] == []


async def test_taking_out_the_last_trademark_sign_is_an_edit(shop):
    edit_file(shop.last.run_dir, lambda rows: rows.append(callout("Made of DuraClay®")))
    edit_file(
        (await shop.export()).run_dir,
        lambda rows: row_of(rows, "Callout text", Callout_text="Made of DuraClay®").update(
            callout("Made of DuraClay")
        ),
    )
    await shop.export()
    assert own_callouts(shop) == {"Made of DuraClay"}


async def test_a_night_when_every_page_is_gone_pauses_nothing(shop):
    class Gone:
        async def check(self, url):
            return PageStatus(404, url)

    outcome = await shop.update(web=Gone(), skip_dead_pages=True)
    assert (outcome.pauses, CHANGES_FILE in outcome.files) == ((), False)


async def test_an_old_value_is_a_persons_if_the_rest_of_its_file_arrived(shop):
    old = row_of(shop.google.rows, Campaign=CATALOG)["Budget"]
    shop.settings["daily"] = 120
    await shop.update()
    row_of(shop.google.rows, Campaign=CATALOG)["Budget"] = old
    assert ((await shop.pull()).cautions, shop.campaign("catalog").daily_budget) == ((), 2700)


async def test_what_was_removed_and_is_added_back_in_google_ads_stays(shop):
    home = [dict(row) for row in shop.google.rows if row.get("Location") == "United States"]
    shop.settings["locations"] = ["Canada"]
    await shop.update()
    await shop.pull()
    shop.google.rows += home
    assert ((await shop.pull()).steps, len(shop.campaign("catalog").locations)) == ((), 2)


async def test_someone_elses_campaign_is_outside_the_budget(shop):
    theirs = {"Campaign": "Agency", "Campaign Type": "Display", "Campaign Status": "Enabled", "Budget": "200"}
    shop.google.rows.append(theirs)
    await shop.pull()
    shop.settings["daily"] = 120
    outcome = await shop.update()
    assert [each.daily_budget for each in outcome.account.campaigns] == [1200, 5400, 5400, 20000]
    assert f"{CATALOG} from 27.00 to 54.00" in (outcome.run_dir / "report.md").read_text("utf-8")


async def test_a_higher_total_that_would_cut_every_budget_stops_and_asks(shop):
    edit_file(shop.last.run_dir, lambda rows: row_of(rows, Campaign=CATALOG).update(Budget="127"))
    await shop.export()
    shop.settings["daily"] = 66
    with pytest.raises(InputError, match=r"now have 160\.00"):
        await shop.update()


async def test_it_stops_when_most_advertised_items_vanish_with_or_without_a_writer(tmp_path):
    shop = Shop(tmp_path, [f"{word} Mug" for word in ("Ash", "Bay", "Cove", "Dune", "Elm", "Fern", "Glen")])
    await shop.generate(max_ad_groups=5)
    for group in shop.campaign("catalog").ad_groups:
        del shop.items[group.items[0]]
    with pytest.raises(InputError, match="advertised items"):
        await shop.update()
    with pytest.raises(InputError, match="advertised items"):
        await export_run(shop.out, advertiser=load_input(shop.save()))


async def test_only_a_page_that_answers_lifts_its_pause(shop):
    pages = Pages(home=404)
    paused = (await shop.update(web=pages, skip_dead_pages=True)).impact.pauses
    assert {each.noun for each in paused} == {"ad"}
    pages.home = 503
    assert (await shop.update(web=pages)).is_untouched
    shop.add("Amber Mug")
    assert (await shop.update(web=pages, skip_url_check=True)).impact.enables == ()
    enabled = (await shop.update(web=Pages())).impact.enables
    assert [each.address for each in enabled] == [each.address for each in paused]


async def test_edits_to_a_file_that_stayed_open_are_taken_in_each_time(shop):
    first = shop.last.run_dir
    set_cells(first, HARBOR, Max_CPC="1.11")
    await shop.export()
    set_cells(shop.last.run_dir, HARBOR, Max_CPC="2.22")
    shop.add("Amber Mug")
    await shop.update()
    set_cells(first, "Ember Cup", Ad_Group_Status="Paused")
    shop.followed(await export_run(first))
    assert (shop.group(HARBOR).max_cpc, shop.group("Ember Cup").status) == (222, Status.PAUSED)
    assert (shop.group("Amber Mug").status, (await shop.update()).is_untouched) == (Status.ENABLED, True)


async def test_a_second_line_of_runs_may_not_lose_a_persons_changes(shop, tmp_path):
    first = shop.last.run_dir
    shop.add("Amber Mug")
    await shop.update()
    assert "lacks what the later run" in (await update(first, offline())).cautions[0]
    set_cells(shop.runs[-1], HARBOR, Max_CPC="1.11")
    await export_run(shop.out)
    with pytest.raises(InputError, match="would lose changes made by hand"):
        await update(first, offline())
    assert (await update(first, offline(), config=RunConfig(out=tmp_path / "apart"))).exit_code == 0


async def test_an_update_that_an_edit_overtakes_does_not_finish(shop):
    campaign = read_account(shop.out).campaigns[-1]
    group = campaign.ad_groups[0]
    shop.add("Amber Mug")
    slow, quick = await asyncio.gather(
        unimported_update(shop, Pages()),
        edit(shop.out, [Update((campaign,), "ad_groups", group, replace(group, max_cpc=77))]),
    )
    assert (slow.status, quick.status) == ("incomplete", "success")
    assert (await unimported_update(shop)).account.campaigns[-1].ad_groups[0].max_cpc == 77


async def test_a_run_that_dies_before_its_report_is_not_finished(shop, monkeypatch):
    shop.items["harbor-mug"]["availability"] = "out of stock"
    with monkeypatch.context() as patch:
        patch.setattr("mads_core.run.execution.render_reports", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            await shop.update()
    assert (await shop.update()).pauses
