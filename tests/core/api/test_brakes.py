"""Whatever narrows spending lands while an ad is refused. What widens it waits."""

from contextlib import closing

import pytest

from mads_core.editing.edited_run import EditedRun
from mads_core.editing.edits import Pause
from mads_core.editing.saving import save
from mads_core.events import EventLog
from mads_core.run import RunConfig, update
from tests.support.editor import edit_file, row_of
from tests.support.google_ads.listings import leaves_of
from tests.support.live import drawing, generated, write_every_kind
from tests.support.shop import BOTH, Shop

CATALOG, HARBOR = "Kiln Yard - Catalog", "Harbor Mug"
BOARDS, REST = "kitchen > cutting boards", "Whole shop"


def with_a_refused_ad(rows):
    for row in (each for each in rows if "Headline 2" in each):
        row["Headline 2"] = "Lantern"
    # The fake reviews no text of an asset group.
    rows += [{"Campaign": row["Campaign"], "Callout text": "Lantern"} for row in rows if "Budget" in row]


async def assert_stages(live, run_dir, read, meanwhile, at_last, change=lambda rows: None):
    edit_file(run_dir, lambda rows: (change(rows), with_a_refused_ad(rows)))
    live.account.policy = {"Lantern": "TRADEMARKS"}
    for _ in range(2):
        await live.push(expect="invalid")
        assert (read(), live.last_plan.kept) == (meanwhile, ())
    live.account.policy = {}
    await live.push()
    assert read() == at_last
    await live.assert_in_step()


def criteria(live, kind, name=CATALOG):
    rows = live.account.all("campaignCriterion", live.account.named("campaign", name))
    return [each[kind] for each in rows if kind in each]


def hours_of(live):
    hours = criteria(live, "adSchedule")
    return {f"{each['dayOfWeek'][:3].lower()} {each['startHour']}-{each['endHour']}" for each in hours}


def scheduled(shop, *entries):
    shop.settings["more"] = f"[campaigns]\nschedule = {[*entries]}" if entries else ""


@pytest.mark.parametrize(
    ("before", "after", "meanwhile", "at_last"),
    [
        ([], ["mon 08:00-18:00"], {"mon 8-18"}, {"mon 8-18"}),
        (["mon-tue 08:00-18:00"], ["mon 09:00-12:00"], {"mon 9-12"}, {"mon 9-12"}),
        (["mon-tue 08:00-18:00"], ["tue-wed 10:00-20:00"], {"tue 10-18"}, {"tue 10-20", "wed 10-20"}),
        (["mon 08:00-18:00"], [], {"mon 8-18"}, set()),
        # No schedule can say "never".
        (["mon 08:00-18:00"], ["sat 08:00-18:00"], {"sat 8-18"}, {"sat 8-18"}),
    ],
)
async def test_hours_are_given_up(shop, live, before, after, meanwhile, at_last):
    scheduled(shop, *before)
    await shop.update()
    await live.push(enable=True)
    scheduled(shop, *after)
    await shop.update()
    await assert_stages(live, shop.runs[-1], lambda: hours_of(live), meanwhile, at_last)


async def test_hours_that_shift_end_as_they_were_asked_for_in_one_push(shop, live):
    for hours in ("mon 08:00-18:00", "mon 10:00-20:00"):
        scheduled(shop, hours)
        await shop.update()
        assert (await live.push(dry_run=True)).operations == live.last_plan.operations
        await live.push(enable=True)
    assert hours_of(live) == {"mon 10-20"}
    await live.assert_in_step()


async def test_a_keyword_takes_a_bid_below_its_groups(running, live):
    def change(rows):
        keywords = [each for each in rows if each.get("Ad Group") == HARBOR and "Keyword" in each]
        keywords[0]["Max CPC"], keywords[1]["Max CPC"] = "0.05", "4.90"

    def bids():
        return {each.get("cpcBidMicros") for each in live.inside("adGroupCriterion", HARBOR)} - {None}

    await assert_stages(live, running.runs[-1], bids, {"50000"}, {"50000", "4900000"}, change)


async def test_a_network_is_turned_off_and_a_cap_lowered(running, live):
    def campaign():
        return live.account.named("campaign", CATALOG)

    def read():
        networks = campaign()["networkSettings"]
        cap = campaign()["targetSpend"]["cpcBidCeilingMicros"]
        return bool(networks.get("targetSearchNetwork")), bool(networks.get("targetContentNetwork")), cap

    def change(rows):
        row = row_of(rows, Campaign=CATALOG)
        row |= {"Networks": "Google search;Display Network", "Maximum CPC bid limit": "1"}

    live.account.update(
        campaign(), networkSettings__targetSearchNetwork=True, targetSpend__cpcBidCeilingMicros="3000000"
    )
    run_dir = (await live.pull()).run_dir
    await assert_stages(live, run_dir, read, (False, False, "1000000"), (False, True, "1000000"), change)


@pytest.mark.parametrize(
    ("before", "after", "at_last"),
    [
        ("25 mi around 30.27,-97.74", "10 mi around 30.28,-97.74", 10),
        ("United States", "Austin,Texas,United States", "geoTargetConstants/1500001"),
    ],
)
async def test_a_place_shrinks(shop, live, before, after, at_last):
    def read():
        places = (*criteria(live, "proximity"), *criteria(live, "location"))
        return [each.get("radius") or each["geoTargetConstant"] for each in places]

    shop.settings["locations"] = [before]
    await shop.update(confirmed=True)
    await live.push(enable=True)
    shop.settings["locations"] = [after]
    await shop.update(confirmed=True)
    await assert_stages(live, shop.runs[-1], read, [at_last], [at_last])


async def test_a_language_is_given_up(live, tmp_path):
    name = "Leaf House - Performance Max"
    await generated(write_every_kind(tmp_path), live.out, max_images=6)
    await live.push(enable=True)
    campaign = live.account.named("campaign", name)["resourceName"]
    german = {"languageConstant": "languageConstants/1001"}
    live.account.create("campaignCriterion", campaign=campaign, language=german)
    await live.pull()
    await assert_stages(
        live,
        (await update(live.out, drawing())).run_dir,
        lambda: len(criteria(live, "language", name)),
        1,
        1,
        lambda rows: row_of(rows, Campaign=name).update(Languages="en"),
    )


@pytest.mark.parametrize("is_stopped", [True, False])
async def test_products_are_excluded_unless_they_only_move_to_another_group(tmp_path, live, is_stopped):
    def read():
        leaves = leaves_of(live.account, live.account.named("assetGroup", REST))
        return bool(leaves.get(BOARDS, leaves["*"]))

    shop = Shop(tmp_path)
    shop.set(campaigns={"formats": BOTH}, budget={"daily": 12})
    await shop.generate(max_images=12)
    await live.push(enable=True)
    shop.add("Kitchen > Cutting Boards", "Maple Board", "Walnut Board", "Teak Board")
    run_dir = (await shop.update(max_images=20)).run_dir
    if is_stopped:
        with closing(await EditedRun.open(shop.out)) as edited:
            edited.add(Pause(("copper-lane-performance-max", "asset_groups", "cutting-boards"), True))
            saved = await save(edited.opened, edited.stage, None, RunConfig(), EventLog(None), replaces=False)
        run_dir = saved.run_dir
    await assert_stages(live, run_dir, read, not is_stopped, False)
