"""What a person changes lasts."""

import unicodedata
from dataclasses import replace

import pytest

from mads_core.errors import InputError
from mads_core.google.account import Keyword, Match, Pin, SearchAd
from mads_core.google.changes import Create, Remove, Update
from mads_core.google.entity import Status
from mads_core.run import edit, export_run, read_account, revise
from tests.support.editor import ACCOUNT_FILE, GoogleAds, edit_file, row_of, rows_in, save_rows
from tests.support.mugs import SITE, Shop
from tests.support.scripts import FINISH, call, scripted, thinking, turn

HARBOR = "Harbor Mug"
CATALOG = "Kiln Yard - Catalog"


@pytest.fixture
async def shop(tmp_path):
    shop = Shop(tmp_path)
    await shop.generate()
    return shop


def snapshot_of(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def every_kind_of_edit(rows):
    row_of(rows, "Ad type", HARBOR).update(
        {"Headline 2": "A Mug for Slow Mornings", "Headline 5 position": "2"}
    )
    row_of(rows, "", HARBOR)["Max CPC"] = "2.50"
    row_of(rows, "", "Meadow Mug")["Ad Group Status"] = "Paused"
    row_of(rows, Campaign=CATALOG)["Budget"] = "20"
    rows.remove(row_of(rows, "Keyword", HARBOR))
    parent = {"Campaign": CATALOG, "Ad Group": HARBOR}
    rows.append(parent | {"Keyword": "Sailor Mug", "Criterion Type": "Exact"})
    rows.append({"Campaign": CATALOG, "Keyword": "plastic", "Criterion Type": "Campaign Negative Phrase"})
    rows[:] = [row for row in rows if row.get("Ad Group") != "Ember Cup"]
    for row in rows:
        if row.get("Ad Group") == "Summit Mug":
            row["Ad Group"] = "Peak"
    rows.sort(key=str)


@pytest.mark.parametrize("saved_as", [{}, {"encoding": "cp1252", "delimiter": ";"}])
async def test_every_kind_of_edit_is_taken_in_and_outlasts_changed_input(shop, saved_as):
    first, old = shop.last, shop.group(HARBOR)
    edit_file(first.run_dir, every_kind_of_edit, **saved_as)
    untouched = snapshot_of(first.run_dir / "google-ads")
    assert (await shop.export()).run_dir != first.run_dir
    assert snapshot_of(first.run_dir / "google-ads") == untouched

    shop.settings["offer"] = "Free shipping over $55."
    for item in shop.items.values():
        item["description"] = "Thrown by hand in stoneware. Holds 14 oz."
    assert (await shop.update()).exit_code == 0
    group, (ad,) = shop.group(HARBOR), shop.group(HARBOR).ads
    assert (ad.headlines[1], ad.pins) == (
        "A Mug for Slow Mornings",
        (
            *(Pin("headlines", text, 1) for text in ad.headlines[:3]),
            Pin("headlines", old.ads[0].headlines[4], 2),
        ),
    )
    assert old.ads[0].headlines[1] not in ad.headlines
    assert [each.key for each in group.keywords] == [
        *(each.key for each in old.keywords[1:]),
        "sailor mug (exact)",
    ]
    assert (group.max_cpc, shop.group("Meadow Mug").status, shop.campaign("catalog").daily_budget) == (
        250,
        Status.PAUSED,
        2000,
    )
    assert [each.name for each in shop.campaign("catalog").ad_groups] == [
        HARBOR,
        "Meadow Mug",
        "Peak",
        "Willow Cup",
    ]
    assert "plastic" in [each.text for each in shop.campaign("catalog").negatives]


async def test_a_file_that_was_only_saved_again_makes_no_new_run(shop):
    edit_file(shop.last.run_dir, list.reverse, encoding="utf-8-sig", delimiter=",")
    assert (await shop.export()).exit_code == 0
    assert (await shop.update()).is_untouched
    assert len(shop.runs) == 1


@pytest.mark.parametrize(
    ("kind", "cells", "code"),
    [
        ("Ad type", {"Headline 2": "A Headline That Runs Far Too Long"}, "E01"),
        ("Ad type", {"Headline 2": "Far Too Long for Any Headline Here", "Status": "Paused"}, "E01"),
        ("Ad type", {"Headline 2": "Save 90% Today"}, "E41"),
        ("Keyword", {"Keyword": "mug (large)"}, "E08"),
        ("", {"Max CPC": "9.00"}, "E11"),
    ],
)
async def test_an_edit_that_breaks_a_rule_is_named_by_its_row_and_nothing_is_lost(shop, kind, cells, code):
    run_dir = shop.last.run_dir
    edit_file(run_dir, lambda rows: row_of(rows, kind, HARBOR).update(cells))
    rows, before = rows_in(run_dir / ACCOUNT_FILE), snapshot_of(run_dir / "google-ads")
    row = rows.index(row_of(rows, kind, HARBOR)) + 2
    for outcome in (await shop.export(), await shop.update(), await revise(shop.out, "warmer", scripted())):
        assert (outcome.exit_code, [(each.code, each.row) for each in outcome.issues]) == (3, [(code, row)])
    assert (shop.runs, snapshot_of(run_dir / "google-ads")) == ([run_dir], before)


async def test_a_file_that_lost_a_column_is_refused_rather_than_read_as_deletions(shop):
    path = shop.last.run_dir / ACCOUNT_FILE
    save_rows(
        path, [{name: cell for name, cell in row.items() if name != "Max CPC"} for row in rows_in(path)]
    )
    with pytest.raises(InputError, match=r"has lost .*Max CPC"):
        await shop.export()


async def test_a_removed_headline_returns_neither_from_the_kit_nor_from_a_model(shop):
    disliked = shop.last.drafts.brand_kit.headlines[2]

    def remove(rows):
        ad = row_of(rows, "Ad type", HARBOR)
        del ad[next(name for name, cell in ad.items() if cell == disliked)]

    async def bring_it_back(request, brief):
        (present,) = brief["present_ad_groups"]
        assert present["removed_texts"] == [disliked.lower()]
        ad = present["rsa"] | {"headlines": [disliked, "Harbor Mug", "Our Harbor Mug"]}
        return turn(call("upsert_ad_group", name=HARBOR, rsa=ad), FINISH)

    edit_file(shop.last.run_dir, remove)
    old = shop.group(HARBOR)
    assert (
        shop.followed(await revise(shop.out, "rewrite", thinking(bring_it_back), group=HARBOR)).exit_code == 0
    )
    assert (shop.group(HARBOR).keywords, shop.group(HARBOR).max_cpc) == (old.keywords, old.max_cpc)
    shop.add("Lantern Mug")
    await shop.update()
    assert "Our Harbor Mug" in shop.group(HARBOR).ads[0].headlines
    assert all(disliked not in shop.group(name).ads[0].headlines for name in (HARBOR, "Lantern Mug"))


async def test_a_persons_text_that_has_become_false_is_an_error_that_says_where_to_change_it(shop):
    edit_file(
        shop.last.run_dir,
        lambda rows: row_of(rows, "Ad type", HARBOR).update({"Headline 2": "Yours for $18"}),
    )
    edited = await shop.export()
    shop.items["harbor-mug"]["price"] = "21.00 USD"
    failed = await shop.update()
    assert (failed.exit_code, [each.text for each in failed.issues if each.code == "E41"]) == (
        3,
        ["Yours for $18"],
    )
    assert str(edited.run_dir / ACCOUNT_FILE) in failed.remedy.first
    edit_file(
        edited.run_dir, lambda rows: row_of(rows, "Ad type", HARBOR).update({"Headline 2": "Yours for $21"})
    )
    assert (await shop.update()).exit_code == 0


async def test_whoever_imported_their_edited_file_gets_only_what_came_after(shop):
    rows = rows_in(shop.last.run_dir / ACCOUNT_FILE)
    # They deleted these rows, which deletes nothing in Google Ads.
    deleted = [row_of(rows, "Keyword", HARBOR), *(row for row in rows if row.get("Ad Group") == "Ember Cup")]
    edit_file(shop.last.run_dir, every_kind_of_edit)
    google = GoogleAds()
    google.rows = deleted
    google.import_file(shop.last.run_dir / ACCOUNT_FILE)
    shop.settings["offer"] = "Free shipping over $55."
    outcome = await shop.update()
    google.import_file(outcome.run_dir / "google-ads/editor/changes-after-edits.csv")
    assert google.differences(outcome.run_dir) == []
    assert "$40" not in str(google.rows)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda rows: rows.remove(row_of(rows, "", HARBOR)), "has no row of its own"),
        (lambda rows: row_of(rows, "", HARBOR).update({"Ad Group": "Dock"}), "has no row of its own"),
        (lambda rows: row_of(rows, Campaign=CATALOG).pop("Campaign Status"), "status is empty"),
        (lambda rows: row_of(rows, "Location").update(Location="Canada"), "change both cells"),
        (
            lambda rows: row_of(rows, Campaign=CATALOG).update({"Bid Strategy Type": "Target CPM"}),
            "bid strategy",
        ),
        (
            lambda rows: rows.append(
                {"Campaign": "<Account-level>", "Keyword": "jug", "Criterion Type": "Negative"}
            ),
            "a list's negatives",
        ),
    ],
)
async def test_an_edit_that_could_mean_two_things_or_cannot_be_kept_is_refused(shop, change, message):
    edit_file(shop.last.run_dir, change)
    with pytest.raises(InputError, match=message):
        await shop.export()


async def test_a_column_that_is_not_kept_is_named(shop):
    cells = {"End Date": "2030-01-01", "Budget": "20"}
    edit_file(shop.last.run_dir, lambda rows: row_of(rows, Campaign=CATALOG).update(cells))
    assert "the columns End Date," in (await shop.export()).cautions[0]


async def test_a_bad_edit_in_a_sold_out_group_is_refused_at_once(shop):
    shop.items["harbor-mug"]["availability"] = "out of stock"
    await shop.update()
    edit_file(
        shop.last.run_dir, lambda rows: row_of(rows, "Ad type", HARBOR).update({"Headline 1": "x" * 31})
    )
    assert [each.code for each in (await shop.export()).issues] == ["E01"]


async def test_a_pin_and_a_removal_outlast_a_new_price(shop):
    def change(rows):
        pinned, cut = (row_of(rows, "Ad type", name) for name in (HARBOR, "Ember Cup"))
        pinned[f"{next(name for name, cell in pinned.items() if '$40' in cell)} position"] = "2"
        del cut[next(name for name, cell in cut.items() if "$40" in cell)]

    edit_file(shop.last.run_dir, change)
    await shop.export()
    shop.settings["offer"] = "Free shipping over $55."
    await shop.update()
    assert shop.group(HARBOR).ads[0].pins[-1] == Pin("headlines", "Free Shipping Over $55", 2)
    assert not [each for each in shop.group("Ember Cup").ads[0].headlines if "Shipping" in each]


async def test_a_planners_rename_keeps_the_history(shop):
    renames = (
        call("rename", campaign=CATALOG, new_name="Products"),
        call("rename", campaign="Products", ad_group=HARBOR, new_name="Dock"),
    )
    outcome = shop.followed(await revise(shop.out, "rename", scripted(plan=[turn(*renames, FINISH)])))
    assert [(type(each), each.fields) for each in outcome.changes] == [(Update, ["name"])] * 2


async def test_a_python_change_that_does_not_fit_is_refused(shop):
    campaign = read_account(shop.out).campaigns[-1]
    group = campaign.ad_groups[0]

    def changed(**fields):
        return edit(shop.out, [Update((campaign,), "ad_groups", group, replace(group, **fields))])

    assert ((await changed()).is_untouched, (await changed(max_cpc=70)).exit_code) == (True, 0)
    with pytest.raises(InputError, match="has changed since it was read"):
        await changed(max_cpc=90)
    with pytest.raises(InputError, match="leaves the keywords"):
        await changed(keywords=())
    with pytest.raises(InputError, match="not one of its texts"):
        await edit(
            shop.out,
            [
                Create(
                    (campaign, group),
                    "ads",
                    replace(group.ads[0], id="", pins=(Pin("headlines", "Typo", 1),)),
                )
            ],
        )


async def test_a_planner_cannot_move_a_budget_that_a_person_set(shop):
    edit_file(shop.last.run_dir, lambda rows: row_of(rows, Campaign=CATALOG).update(Budget="10"))

    async def even_out(request, brief):
        if len(request.messages) > 1:
            assert "set this budget by hand" in request.messages[2].results[0].content
            return turn(FINISH)
        plan = [
            {key: each[key] for key in ("name", "intent", "rationale")} | {"daily_budget": 20}
            for each in brief["present_campaigns"]
        ]
        return turn(call("set_account_plan", campaigns=plan), FINISH)

    assert shop.followed(await revise(shop.out, "even budgets", thinking(even_out))).exit_code == 0
    assert shop.campaign("catalog").daily_budget == 1000


async def test_a_group_that_a_person_wrote_is_no_models_to_change(shop):
    def add_group(rows):
        parent = {"Campaign": CATALOG, "Ad Group": "Gifts"}
        ad = row_of(rows, "Ad type", HARBOR) | parent
        rows += [parent | {"Max CPC": "1"}, parent | {"Keyword": "mug gifts", "Criterion Type": "Exact"}, ad]

    edit_file(shop.last.run_dir, add_group)
    await shop.export()
    assert shop.group("Gifts").keywords[0].match is Match.EXACT
    with pytest.raises(InputError, match="you wrote or removed"):
        await revise(shop.out, "warmer", scripted(), group="Gifts")


async def test_a_python_call_takes_the_same_changes(shop):
    campaign = next(each for each in read_account(shop.out).campaigns if each.name == CATALOG)
    group = campaign.ad_groups[0]
    ad = SearchAd(
        ("Harbor Mug", "Thrown by Hand", "In Stoneware"), ("A mug.", "In stoneware."), f"{SITE}/harbor-mug"
    )
    changes = [
        Update((campaign,), "ad_groups", group, replace(group, name="Dock", max_cpc=222)),
        Create((campaign, group), "ads", ad),
        Remove((campaign, group), "keywords", group.keywords[0]),
    ]
    assert shop.followed(await edit(shop.out, changes)).exit_code == 0
    shop.settings["max_cpc"] = 4
    await shop.update()
    assert (shop.group("Dock").max_cpc, len(shop.group("Dock").ads), shop.group("Dock").keywords) == (
        222,
        2,
        group.keywords[1:],
    )
    refused = await edit(shop.out, [Create((campaign,), "negatives", Keyword("mug", Match.PHRASE))])
    assert (refused.exit_code, {each.code for each in refused.issues}) == (3, {"E09"})


async def test_a_finished_runs_account_never_changes(shop):
    stored = (shop.last.run_dir / "account.json").read_bytes()
    edit_file(shop.last.run_dir, every_kind_of_edit)
    await export_run(shop.last.run_dir)
    assert (shop.runs[0] / "account.json").read_bytes() == stored


async def test_a_keyword_that_is_there_twice_with_two_bids_is_refused(shop):
    edit_file(shop.last.run_dir, lambda rows: rows.append(row_of(rows, "Keyword", HARBOR) | {"Max CPC": "1"}))
    with pytest.raises(InputError, match="too; keep one"):
        await shop.export()


@pytest.mark.parametrize("spoil", [lambda text: text.replace("ö", "?"), lambda text: text.replace("ö", "š")])
async def test_a_save_that_spoils_a_character_is_no_edit(tmp_path, spoil):
    shop = Shop(tmp_path, ["Möwe Mug", "Ember Cup"])
    run_dir = (await shop.generate()).run_dir
    rows = rows_in(run_dir / ACCOUNT_FILE)

    def save(change):
        edit_file(
            run_dir,
            lambda now: [
                row.update({k: change(v) for k, v in old.items()}) for row, old in zip(now, rows, strict=True)
            ],
        )

    save(spoil)
    with pytest.raises(InputError, match="now reads"):
        await shop.export()
    save(lambda text: unicodedata.normalize("NFD", text))
    assert (await shop.export()).run_dir == run_dir
