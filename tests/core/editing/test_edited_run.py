"""Edits as a page sends them, and the runs that they make."""

import shutil
from contextlib import closing
from dataclasses import replace

import pytest

from mads_core.editing import saving
from mads_core.editing.downloads import download
from mads_core.editing.edited_run import EditedRun
from mads_core.editing.edits import Add, Confirm, Decide, Drop, Pause, SetPin, SetValue
from mads_core.editing.history import history
from mads_core.editing.restoring import restore
from mads_core.editing.view import Helpers, View
from mads_core.editing.windows import Position
from mads_core.errors import InputError
from mads_core.events import EventLog
from mads_core.google.entity import Status
from mads_core.input import load_input
from mads_core.report.optimization import review
from mads_core.rules import Rulebook
from mads_core.run import RunConfig, generate
from mads_core.workspace.copies import folder_copy
from mads_core.workspace.optimization import Observation
from tests.support.builders import ROOT
from tests.support.editor import CHANGES_FILE, edit_file, row_of, rows_in
from tests.support.mugs import SITE, Shop
from tests.support.results import optimize, reports_of
from tests.support.scripts import offline
from tests.support.shop import BOTH, campaign_of
from tests.support.shop import Shop as FeedShop

CATALOG = "kiln-yard-catalog"
HARBOR = (CATALOG, "ad_groups", "harbor-mug")
IN_HARBOR = (CATALOG, "harbor-mug")
AD = (*IN_HARBOR, "ads", "ad")


@pytest.fixture
async def shop(tmp_path):
    shop = Shop(tmp_path)
    await shop.generate()
    return shop


@pytest.fixture
async def edited_run(shop):
    with closing(await EditedRun.open(shop.out)) as edited_run:
        yield edited_run


async def save(edited_run, replaces=False):
    outcome = await saving.save(
        edited_run.opened, edited_run.stage, None, RunConfig(), EventLog(None), replaces=replaces
    )
    assert outcome.exit_code == 0, outcome.issues
    await edited_run.move_to(outcome.run_dir, is_saved=True)
    return outcome


def bid(edited_run, new, old=None):
    now = edited_run.stage.run.account.campaign(CATALOG).ad_groups[0].max_cpc
    return edited_run.add(SetValue(HARBOR, "max_cpc", old or str(now / 100), new))


async def test_every_kind_of_edit_reaches_google_and_outlasts_an_update(shop, edited_run):
    group = shop.group("Harbor Mug")
    first, keyword = group.ads[0].headlines[0], group.keywords[0]
    for edit in (
        SetPin(AD, "headlines", first, 2),
        SetValue(AD, "headlines", first, " A Mug for the Quay "),
        SetValue(AD, "final_url", group.ads[0].final_url, f"{SITE}/quay"),
        SetValue((*IN_HARBOR, "keywords", keyword.key), "text", "", "[Quay Mug]"),
        Add((*IN_HARBOR, "negatives"), "keyword", {"text": 'plastic, "tin"'}),
        Add((CATALOG, "assets"), "sitelink", {"text": "Seconds", "url": f"{SITE}/seconds"}),
        SetValue(HARBOR, "name", "Harbor Mug", "Quay"),
        Pause((CATALOG, "ad_groups", "meadow-mug"), is_paused=True),
        Drop((CATALOG, "ad_groups", "ember-cup")),
        Add((CATALOG, "ad_groups"), "group", {"name": "Espresso Sets"}),
    ):
        assert edited_run.add(edit)
    bid(edited_run, "1,25")
    assert edited_run.faults == []
    shop.followed(await save(edited_run))
    shop.items["harbor-mug"]["price"] = "21.00 USD"
    assert (await shop.update()).status == "success"
    quay = shop.group("Quay")
    assert (quay.max_cpc, quay.ads[0].final_url) == (125, f"{SITE}/quay")
    assert ("headlines", "A Mug for the Quay", 2) in quay.ads[0].pins
    assert {keyword.key, "quay mug (exact)"} & {each.key for each in quay.keywords} == {"quay mug (exact)"}
    assert {"plastic", "tin"} <= {each.text for each in quay.negatives}
    assert "Seconds" in [each.label for each in shop.campaign("catalog").assets]
    assert shop.group("Meadow Mug").status is Status.PAUSED
    assert [each.text for each in shop.group("Espresso Sets").keywords] == ["espresso sets"]
    assert "Ember Cup" not in [each.name for each in shop.campaign("catalog").ad_groups]


@pytest.mark.parametrize(
    ("edit", "why"),
    [
        (SetValue(HARBOR, "name", "Harbor Mug", "meadow mug"), "already"),
        (SetValue(HARBOR, "name", "Harbor Mug", " "), "needs a name"),
        (SetValue(HARBOR, "name", "An Older Name", "Quay"), "has since become"),
        (SetValue(HARBOR, "id", "harbor-mug", "x"), "no field"),
        (SetValue(AD, "headlines", "Never Written", "New"), "no longer there"),
        (SetValue((), "name"), "no longer there"),
        (SetPin(AD, "headlines", "Never Written", 1), "no longer there"),
        (Add((CATALOG, "locations"), "place", {}), "can be added"),
        (Add((*IN_HARBOR, "keywords"), "keyword", {"text": "tin mug, -cheap mug"}), "marks a negative"),
        (Add((*IN_HARBOR, "negatives"), "keyword", {"text": "tin -cheap"}), "marks a negative"),
        (Decide("another", (0,), "decline"), "earlier run"),
    ],
)
async def test_an_edit_that_does_not_fit_is_refused_with_its_reason(edited_run, edit, why):
    with pytest.raises(InputError, match=why):
        edited_run.add(edit)
    assert edited_run.steps == []


@pytest.mark.parametrize("typed", ["", "0", "-1", "lots", "1.005", "1,000", "€2", "1e99"])
async def test_a_bid_must_be_an_amount(edited_run, typed):
    with pytest.raises(InputError):
        bid(edited_run, typed)


@pytest.mark.parametrize("typed", ["$2.10", "2,10 $", "usd 2.1"])
async def test_an_amount_may_have_the_accounts_currency(edited_run, typed):
    assert bid(edited_run, typed).stage.rows[0][-1] == "$2.10"


async def test_a_keyword_loses_its_signs_and_keeps_its_match_when_retyped(shop, edited_run):
    edited_run.add(Add((*IN_HARBOR, "keywords"), "keyword", {"text": "+quay +mug, [t-mug]"}))
    edited_run.add(Add((*IN_HARBOR, "negatives"), "keyword", {"text": "-tin, -[toy]"}))
    edited_run.add(SetValue((*IN_HARBOR, "keywords", "t-mug (exact)"), "text", "[t-mug]", "t-mugs"))
    shop.followed(await save(edited_run))
    group = shop.group("Harbor Mug")
    assert {"quay mug (phrase)", "t-mugs (exact)"} <= {each.key for each in group.keywords}
    assert {"tin (phrase)", "toy (exact)"} <= {each.key for each in group.negatives}


@pytest.mark.parametrize("last", ["Fired in Our Own Kiln", ""])
async def test_a_line_that_is_changed_everywhere_is_so_in_later_ads(shop, edited_run, last):
    old = shop.last.drafts.brand_kit.headlines[1]
    edited_run.add(Add((CATALOG, "ad_groups"), "group", {"name": "Espresso Sets"}))
    edited_run.add(SetValue((CATALOG, "ember-cup", "ads", "ad"), "headlines", old, ""))
    edited_run.add(SetValue(AD, "headlines", old, "Fired in Our Kiln", everywhere=True))
    edited_run.add(SetValue(AD, "headlines", "Fired in Our Kiln", last, everywhere=True))
    shown = [each.headlines for each in edited_run.stage.run.shared.ads]
    shop.followed(await save(edited_run))
    assert [each.headlines for each in edited_run.stage.run.shared.ads] == shown
    shop.add("Quay Mug")
    await shop.update()
    lines = {old, "Fired in Our Kiln", last} & {*shop.group("Quay Mug").ads[0].headlines}
    assert lines == {last} - {""}


async def test_checks_of_an_excerpt_agree_with_those_of_the_whole(tmp_path):
    shop = Shop(
        tmp_path,
        [f"{one}{other} Mug" for one in "BCDFGHK" for other in ("ay", "ell", "int", "ock", "une", "yle")],
    )
    await shop.generate()
    last = shop.campaign("catalog").ad_groups[-1]
    with closing(await EditedRun.open(shop.out)) as edited_run:
        for edit, faults in (
            (Add((CATALOG, "negatives"), "keyword", {"text": last.keywords[0].text}), True),
            (Add((CATALOG, "bay-mug", "keywords"), "keyword", {"text": last.keywords[0].text}), True),
            (Drop((CATALOG, "negatives", f"{last.keywords[0].text} (phrase)")), False),
            (SetValue((CATALOG, last.id, "ads", "ad"), "path1", last.ads[0].path1, "x" * 16), True),
            (Drop((CATALOG, "ad_groups", last.id)), False),
        ):
            edited_run.add(edit)
            outcome = edited_run.stage.run.outcome
            whole = Rulebook(outcome.input).account(outcome.drafts, outcome.account)
            assert [each for each in {*outcome.issues} ^ {*whole} if each.address] == []
            assert bool(edited_run.faults) == faults


async def test_an_edit_that_built_on_an_undone_one_is_set_aside_and_kept(shop, edited_run):
    first = shop.group("Harbor Mug").ads[0].headlines[0]
    step = edited_run.add(SetValue(AD, "headlines", first, "One"))
    edited_run.add(SetValue(AD, "headlines", "One", "Two"))
    bid(edited_run, "2")
    edited_run.undo(step.id)
    await save(edited_run)
    assert [(each.in_words, each.misfit) for each in edited_run.steps] == [
        ('Change "One" to “Two”', '"One" is no longer there.')
    ]


async def test_unsaved_edits_wait_on_disk_and_go_on_to_a_newer_run(shop):
    with closing(await EditedRun.open(shop.out)) as edited_run:
        bid(edited_run, "2.22")
        with pytest.raises(InputError, match="open in another"):
            await EditedRun.open(shop.out)
    shop.add("Quay Mug")
    newer = await shop.update()
    with closing(await EditedRun.open(shop.out)) as edited_run:
        assert (edited_run.run_dir, len(edited_run.pending)) == (newer.run_dir, 1)
        shop.followed(await save(edited_run))
    assert (shop.group("Harbor Mug").max_cpc, shop.group("Quay Mug").status) == (222, Status.ENABLED)
    with closing(await EditedRun.open(shop.out)) as edited_run:
        assert edited_run.steps == []


async def test_a_file_that_is_edited_meanwhile_is_saved_with_the_rest(shop, edited_run):
    bid(edited_run, "2.22")
    edit_file(edited_run.run_dir, lambda rows: row_of(rows, "", "Meadow Mug").update({"Max CPC": "3.33"}))
    shop.last = await save(edited_run)
    assert [shop.group(name).max_cpc for name in ("Harbor Mug", "Meadow Mug")] == [222, 333]


async def test_an_edit_that_the_file_has_since_contradicted_is_set_aside(shop, edited_run):
    edited_run.add(SetValue(AD, "headlines", shop.group("Harbor Mug").ads[0].headlines[0], "In the Page"))
    in_file = {"Headline 1": "In the File"}
    edit_file(edited_run.run_dir, lambda rows: row_of(rows, "Ad type", "Harbor Mug").update(in_file))
    with pytest.raises(InputError, match="set aside"):
        await edited_run.take_in_the_file()
    shop.last = await save(edited_run)
    assert {"In the Page", "In the File"} & {*shop.group("Harbor Mug").ads[0].headlines} == {"In the File"}
    assert "In the Page" in edited_run.steps[0].in_words


async def test_a_claim_stays_confirmed_until_its_text_changes(shop, edited_run):
    edited_run.add(Confirm(tuple(each.key for each in edited_run.stage.run.find_claims())))
    shop.followed(await save(edited_run))
    for offer, is_open in (("Free shipping over $40.", False), ("Free shipping over $55.", True)):
        shop.settings["offer"] = offer
        shop.settings["daily"] += 1
        await edited_run.move_to((await shop.update()).run_dir)
        assert bool(edited_run.stage.run.open_claims) == is_open
    assert edited_run.stage.run.open_claims < len(edited_run.stage.run.claims.rows)


async def test_restoring_brings_back_texts_and_groups_but_no_stock_or_price(shop, edited_run):
    first, before = edited_run.run_dir, shop.group("Harbor Mug")
    bid(edited_run, "2.22")
    edited_run.add(Drop((CATALOG, "ad_groups", "ember-cup")))
    shop.followed(await save(edited_run))
    shop.items["meadow-mug"]["availability"] = "out of stock"
    shop.items["harbor-mug"]["price"] = shop.items["ember-cup"]["price"] = "21.00 USD"
    newest = await shop.update()
    shop.followed(await restore(newest.run_dir, first, None, RunConfig(), EventLog(None)))
    harbor = shop.group("Harbor Mug")
    assert (harbor.max_cpc, harbor.was_set_by_hand("max_cpc")) == (before.max_cpc, False)
    assert any("$21" in each for each in harbor.ads[0].headlines)
    assert [shop.group(name).status for name in ("Ember Cup", "Meadow Mug")] == [
        Status.ENABLED,
        Status.PAUSED,
    ]
    titles = [each.heading[0].split()[0] for each in history(first)]
    assert titles == ["Restored", "Brought", "Edited", "Generated"]


async def restored(shop, earlier):
    outcome = await restore(shop.last.run_dir, earlier, None, RunConfig(), EventLog(None))
    assert outcome.exit_code == 0, outcome.issues
    return shop.followed(outcome)


async def test_restoring_keeps_what_the_input_has_changed_since(shop, edited_run):
    budget = shop.campaign("catalog").daily_budget
    edited_run.add(SetValue(("campaigns", CATALOG), "daily_budget", str(budget / 100), "87"))
    bid(edited_run, "4")
    earlier = shop.followed(await save(edited_run))
    edited_run.add(SetValue(("campaigns", CATALOG), "daily_budget", "87", "3"))
    bid(edited_run, "0.5")
    edited_run.add(Add((*IN_HARBOR, "negatives"), "negative", {"text": "tin"}))
    shop.followed(await save(edited_run))
    shop.settings |= {"daily": 30, "max_cpc": 1, "locations": ["Canada"], "negatives": ["rental"]}
    shop.items["meadow-mug"]["link"] += "-2"
    await shop.update()
    shop.add("Quay Mug")
    before = await shop.update()
    await restored(shop, earlier.run_dir)

    catalog, harbor = shop.campaign("catalog"), shop.group("Harbor Mug")
    assert "tin" not in [each.text for each in harbor.negatives]
    assert [each.daily_budget * 4 for each in shop.last.account.campaigns] == [
        each.daily_budget for each in earlier.account.campaigns
    ]
    assert catalog.locations == before.account.campaign(CATALOG).locations
    assert "rental" in [each.text for each in catalog.negatives]
    assert (harbor.max_cpc, shop.group("Meadow Mug").max_cpc) == (50, 100)
    assert shop.group("Meadow Mug").ads[0].final_url.endswith("-2")
    assert shop.group("Quay Mug").status is Status.ENABLED
    assert (await shop.update()).is_untouched
    with pytest.raises(InputError, match="nothing to restore"):
        await restored(shop, earlier.run_dir)


async def test_what_a_restore_brings_back_follows_the_input_again(shop, edited_run):
    first, lines = edited_run.run_dir, shop.group("Harbor Mug").ads[0].headlines
    offer, price = (next(each for each in lines if amount in each) for amount in ("$40", "$18"))
    edited_run.add(SetValue(AD, "headlines", offer, "Fired in Our Kiln", everywhere=True))
    edited_run.add(SetValue(AD, "headlines", price, ""))
    edited_run.add(Drop((CATALOG, "ad_groups", "ember-cup")))
    shop.followed(await save(edited_run))
    shop.add("Quay Mug")
    await shop.update()
    await restored(shop, first)
    assert shop.group("Harbor Mug").ads[0].headlines == lines

    shop.add("Pier Mug")
    shop.settings["offer"] = "Free shipping over $55."
    shop.items["harbor-mug"]["price"] = shop.items["ember-cup"]["price"] = "21.00 USD"
    assert (await shop.update()).status == "success"
    for name in ("Harbor Mug", "Ember Cup", "Quay Mug", "Pier Mug"):
        said = " ".join(shop.group(name).ads[0].headlines)
        assert ("$55" in said, "Fired" in said, "$21" in said) == (True, False, name[0] in "HE")


async def test_a_plan_is_corrected_in_place_before_it_is_written(tmp_path):
    shop = Shop(tmp_path)
    planned = await generate(
        load_input(shop.save()), offline(), None, RunConfig(out=shop.out, plan_only=True)
    )
    budget = planned.account.campaign(CATALOG).daily_budget
    with closing(await EditedRun.open(shop.out)) as edited_run:
        edited_run.add(SetValue(("campaigns", CATALOG), "daily_budget", str(budget / 100), "7"))
        edited_run.add(Drop((CATALOG, "groups", "ember-cup")))
        edited_run.add(Add((CATALOG, "groups"), "group", {"name": "Tea Cups"}))
        step = edited_run.add(
            SetValue((CATALOG, "groups", "tea-cups"), "final_url", f"{SITE}/", "https://other.example")
        )
        assert [each.code for each in edited_run.faults] == ["E07"]
        edited_run.undo(step.id)
        assert (await save(edited_run)).run_dir == planned.run_dir
    shop.followed(await generate(None, offline(), None, RunConfig(resume=planned.run_dir)))
    names = [each.name for each in shop.campaign("catalog").ad_groups]
    assert (shop.campaign("catalog").daily_budget, "Ember Cup" in names, "Tea Cups" in names) == (
        700,
        False,
        True,
    )


@pytest.mark.parametrize("is_imported", [False, True])
async def test_a_declined_change_stays_out_of_google_ads(shop, is_imported):
    searches = [("mug shots", 300, 0), ("glazed gift mug", 60, 30), ("mug cake", 4, 0)]
    files = reports_of(shop, {"Summit Mug": 0, "Meadow Mug": 2}, searches)
    result = await optimize(shop, files, is_imported=is_imported)
    kept = [each for each in result.changes if each.group == "Meadow Mug"]
    declined = tuple(number for number, each in enumerate(result.changes) if each not in kept)
    cake = next(number for number, each in enumerate(result.under_review) if each.evidence.name == "mug cake")
    with closing(await EditedRun.open(shop.out)) as edited_run:
        edited_run.add(Decide(edited_run.run_id, declined, "decline"))
        edited_run.add(Decide(edited_run.run_id, (cake,), "exclude"))
        outcome = await save(edited_run, replaces=not is_imported)
    rows = rows_in(outcome.run_dir / CHANGES_FILE)
    assert bool(outcome.steps) == is_imported
    assert is_imported or {row.get("Ad Group") or row["Keyword"] for row in rows} == {
        "Meadow Mug",
        "mug cake",
    }
    shop.followed(outcome)
    if not is_imported:
        assert len(outcome.changes) == len(rows)
        assert "Pause group: Summit Mug" in (outcome.run_dir / "report.md").read_text(encoding="utf-8")
        again = review(await optimize(shop, files, is_imported=False)).verdict
        assert outcome.run_dir.name in again.next_step
    assert shop.group("Summit Mug").status is Status.ENABLED
    assert {"mug cake", "mug shots"} & {each.text for each in shop.campaign("catalog").negatives} == {
        "mug cake"
    }


async def test_an_optimization_says_how_to_change_it_and_is_not_green_with_things_to_look_into(shop):
    result = await optimize(shop, reports_of(shop, {"Summit Mug": 0}, []), is_imported=False)
    assert "mads serve" in (result.run_dir / "report.html").read_text(encoding="utf-8")
    found = ((), (Observation("Low quality", "Look at these."),))
    assert [review(replace(result, observations=each)).verdict.tone for each in found] == ["good", "caution"]


async def test_only_a_runs_reports_and_import_files_are_handed_over(shop, edited_run):
    (edited_run.run_dir / "google-ads" / "link.csv").symlink_to(shop.folder / "business.toml")
    assert (
        download(edited_run.run_dir, edited_run.run_id, "google-ads/editor/account.csv")[0] == "account.csv"
    )
    for run_id, path in (
        (edited_run.run_id, "workspace.json"),
        (edited_run.run_id, "google-ads/link.csv"),
        (edited_run.run_id, "google-ads/../../../business.toml"),
        ("..", "business.toml"),
    ):
        assert download(edited_run.run_dir, run_id, path) is None


async def test_a_run_of_the_first_format_is_shown_and_edited_without_being_changed(tmp_path):
    old = shutil.copytree(ROOT / "tests/fixtures/run-v1", tmp_path / "20260101-000000-abcdef")
    before = folder_copy(old, "")
    with closing(await EditedRun.open(tmp_path)) as edited_run:
        campaign = edited_run.stage.run.account.campaigns[0]
        edited_run.add(SetValue(("campaigns", campaign.id), "name", campaign.name, "Renamed"))
        assert (await save(edited_run)).account.campaigns[0].name == "Renamed"
        for page in ("account", "history"):
            assert b"Renamed" in View(edited_run, Position(page), Helpers()).whole()
    assert folder_copy(old, "") == before


async def test_a_shops_bid_and_negatives_are_edited_beside_its_listing_groups(tmp_path):
    shop = FeedShop(tmp_path)
    shop.set(campaigns={"formats": BOTH}, budget={"daily": 12})
    campaign = campaign_of(await shop.generate(max_images=8), "shopping")
    (group,) = campaign.ad_groups
    with closing(await EditedRun.open(shop.out)) as edited_run:
        edited_run.add(
            SetValue((campaign.id, "ad_groups", group.id), "max_cpc", str(group.max_cpc / 100), "0.45")
        )
        edited_run.add(Add((campaign.id, "negatives"), "keyword", {"text": "rental"}))
        assert b"Sponsored products" in View(edited_run, Position("account"), Helpers()).whole()
        saved = campaign_of(await save(edited_run), "shopping")
    assert (saved.ad_groups[0].max_cpc, saved.ad_groups[0].listings) == (45, group.listings)
    assert saved.negatives[-1].text == "rental"
