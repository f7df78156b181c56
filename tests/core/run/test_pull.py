"""Taking in what Google Ads holds."""

import pytest

from mads_core.drafting.texts import Outdated, TextPlace, reworded
from mads_core.errors import InputError
from mads_core.google.account import Account, AdGroup, Campaign, Match, Pin, SearchAd
from mads_core.google.entity import Status
from mads_core.input import load_input
from mads_core.issues import errors_in
from mads_core.rules.claims.texts import SEARCH_SLOTS
from mads_core.run import RunConfig, export_run, pull, revise, update
from tests.support import scripts
from tests.support.builders import KIT, make_input
from tests.support.editor import CHANGES_FILE, edit_file, row_of, rows_in, save_rows
from tests.support.mugs import SITE, Shop
from tests.support.scripts import FINISH, call, offline, thinking, turn

HARBOR = "Harbor Mug"
CATALOG = "Kiln Yard - Catalog"


def their_campaign(name, page="", **settings):
    campaign, group = {"Campaign": name}, {"Campaign": name, "Ad Group": "Main"}
    ad = {f"Headline {number}": f"{name} Line {letter}" for number, letter in enumerate("ABCD", 1)}
    ad |= {"Description 1": "Made by hand.", "Description 2": "Now 90% off!", "Final URL": f"{SITE}/{page}"}
    return [
        campaign
        | {
            "Campaign Type": "Search",
            "Budget": "10.00",
            "Bid Strategy Type": "Target ROAS",
            "Campaign Status": "Enabled",
        }
        | settings,
        campaign | {"Location": "United States", "ID": "2840"},
        campaign | {"Keyword": "wholesale", "Criterion Type": "Campaign Negative Broad"},
        campaign | {"Audience segment": "Visitors", "Status": "Enabled"},
        group | {"Max CPC": "1.10", "Ad Group Status": "Enabled"},
        group
        | {"Keyword": f"{name} mugs", "Criterion Type": "Broad", "Max CPC": "0.70", "Status": "Enabled"},
        group | ad | {"Ad type": "Responsive search ad", "Status": "Enabled"},
    ]


@pytest.fixture
async def shop(tmp_path):
    shop = Shop(tmp_path)
    await shop.generate()
    return shop


@pytest.fixture
async def adopted(tmp_path):
    shop = Shop(tmp_path)
    shop.google.rows = [
        *their_campaign("Quay", "harbor-mug"),
        *(row for name in ("North", "South", "East", "West", "Home") for row in their_campaign(name)),
        *their_campaign("Old", Budget="500.00", **{"Campaign Status": "Paused"}),
    ]
    export = shop.google.export(tmp_path / "export.csv")
    shop.followed(await pull(export, load_input(shop.save()), config=RunConfig(out=shop.out)))
    return shop


@pytest.mark.parametrize(
    "name",
    ["search-maxclicks-danish-2025-11", "search-original-columns-2025-12", "search-pmax-assets-2026-04"],
)
async def test_an_export_is_adopted_and_proposes_no_change(samples, tmp_path, name):
    export = samples / "editor" / f"{name}.csv"
    first = await pull(export, make_input(), config=RunConfig(out=tmp_path))
    edit_file(first.run_dir, list.reverse)
    later = [
        await export_run(tmp_path),
        await export_run(tmp_path, advertiser=make_input()),
        await pull(export, into=tmp_path),
    ]
    assert [(each.exit_code, each.files, each.steps, each.changes) for each in (first, *later)] == [
        (0, ("google-ads/editor/account.csv",), (), ())
    ] * 4
    assert (first.run_dir / "live" / "export.csv").read_bytes() == export.read_bytes()


async def test_a_view_of_one_kind_of_row_is_refused(samples, tmp_path):
    with pytest.raises(InputError, match="Export whole account"):
        await pull(
            samples / "editor" / "rsa-pins-view-2026-01.csv", make_input(), config=RunConfig(out=tmp_path)
        )


async def test_an_account_is_adopted_as_it_is_and_its_faults_block_nothing(adopted):
    outcome = adopted.last
    assert (len(outcome.account.campaigns), adopted.group("Main").keywords[0].match) == (7, Match.BROAD)
    assert (errors_in(outcome.issues), "E41" in {each.code for each in outcome.issues}) == ([], True)
    assert (await adopted.update()).is_untouched


async def test_an_adopted_group_follows_its_item_and_running_campaigns_the_budget(adopted):
    adopted.items["harbor-mug"]["availability"] = "out of stock"
    adopted.settings["daily"] = 120
    outcome = await adopted.update()
    assert [each.daily_budget for each in outcome.account.campaigns] == [2000] * 6 + [50000]
    assert outcome.pauses == ('the ad group "Quay > Main"',)
    adopted.items["harbor-mug"] |= {"availability": "in stock", "link": f"{SITE}/quay"}
    await adopted.update()
    assert (adopted.group("Main").status, adopted.group("Main").ads[0].final_url) == (
        Status.ENABLED,
        f"{SITE}/quay",
    )


async def test_a_named_group_is_rewritten_and_its_keywords_and_bids_stay(adopted):
    async def rewrite(request, brief):
        (present,) = brief["present_ad_groups"]
        assert (present["others_keywords"], brief["others_campaign_negatives"]) == (
            ["Quay mugs (broad)"],
            ["wholesale (broad)"],
        )
        ad = {
            "headlines": [f"Harbor Mug {word}" for word in ("Today", "Online", "by Hand")],
            "descriptions": ["A mug.", "By hand."],
        }
        extra = [{"text": "harbor mug", "match": "exact"}]
        if len(request.messages) == 1:
            extra.append({"text": "wholesale mugs", "match": "phrase"})
        return turn(call("upsert_ad_group", name="Main", rsa=ad, keywords={"extra": extra}), FINISH)

    outcome = adopted.followed(
        await revise(adopted.out, "tidy", thinking(rewrite), campaign="Quay", group="Main")
    )
    keyword, ad = rows_in(outcome.run_dir / CHANGES_FILE)
    assert (keyword["Keyword"], ad["Headline 1#Original"], ad["Headline 4"]) == (
        "harbor mug",
        "Quay Line A",
        "[]",
    )
    assert (adopted.group("Main").max_cpc, adopted.group("Main").keywords[0].max_cpc) == (110, 70)
    assert (await adopted.update()).is_untouched


async def test_a_campaign_is_added_to_an_adopted_account(adopted):
    async def add(request, brief):
        if brief["mission"] == "campaign":
            links = [{"text": name, "url": f"{SITE}/{name.lower()}-cup"} for name in ("Willow", "Ember")]
            return turn(
                call("upsert_ad_group", **scripts.group("Tea Cups")),
                call("set_assets", **scripts.assets(sitelinks=links)),
                FINISH,
            )
        plan = [scripts.campaign("Cups", 4, ["Tea Cups"]), scripts.campaign("Home", 6, [])]
        kit = call("set_brand_kit", headlines=[*KIT.headlines], descriptions=[*KIT.descriptions])
        return turn(kit, call("set_account_plan", campaigns=plan), FINISH)

    outcome = adopted.followed(await revise(adopted.out, "add cups", thinking(add)))
    rows = rows_in(outcome.run_dir / CHANGES_FILE)
    assert [row for row in rows if row["Campaign"] != "Cups"] == [{"Campaign": "Home", "Budget": "6.00"}]
    assert len(outcome.account.campaigns) == 8


async def test_what_changed_in_google_ads_is_merged_reported_and_kept(shop):
    rows = shop.google.rows
    row_of(rows, Campaign=CATALOG).update({"Campaign Status": "Enabled", "Budget": "33.00"})
    row_of(rows, "Ad type", HARBOR)["Headline 2"] = "Typed in Google Ads"
    rows.remove(removed := row_of(rows, "Keyword", HARBOR))
    for row in (row for row in rows if row.get("Ad Group") == "Ember Cup"):
        row["Ad Group"] = "Coals"
    outcome = await shop.pull()
    report = (outcome.run_dir / "report.md").read_text("utf-8")
    assert (len(outcome.changes), CHANGES_FILE in outcome.files, "Typed in Google Ads" in report) == (
        4,
        False,
        True,
    )

    shop.items["harbor-mug"]["description"] = "Thrown by hand in stoneware. Holds 14 oz."
    shop.items["ember-cup"]["title"] = "Cinder Cup"
    await shop.update()
    assert (shop.campaign("catalog").status, shop.campaign("catalog").daily_budget) == (Status.ENABLED, 3300)
    assert "Typed in Google Ads" in shop.group(HARBOR).ads[0].headlines
    assert "Cinder Cup" in shop.group("Coals").ads[0].headlines
    assert removed not in shop.google.rows


async def test_changes_that_were_never_imported_are_not_taken_for_a_persons(shop):
    shop.items["harbor-mug"]["availability"] = "out of stock"
    shop.save()
    await update(shop.out, offline())
    shop.settings["offer"] = "Free shipping over $55."
    shop.add("Lantern Mug")
    shop.save()
    await update(shop.out, offline())
    row_of(shop.google.rows, "", "Ember Cup")["Max CPC"] = "1.99"
    outcome = await shop.pull()
    assert [each.visible_fields for each in outcome.changes] == [["max_cpc"]]
    assert (shop.group(HARBOR).status, "$40" in str(shop.group("Ember Cup"))) == (Status.PAUSED, False)


async def test_a_step_by_hand_that_was_not_taken_is_asked_for_again(shop):
    shop.settings["locations"] = ["Canada"]
    shop.save()
    moved = await update(shop.out, offline())
    shop.google.import_file(moved.run_dir / CHANGES_FILE)
    assert (await shop.pull()).steps == moved.steps != ()


async def test_an_export_that_lacks_a_campaign_stops_and_asks(shop):
    shop.google.rows = [row for row in shop.google.rows if row["Campaign"] != CATALOG]
    with pytest.raises(InputError, match=f'lacks "{CATALOG}"'):
        await shop.pull()
    assert len((await shop.pull(confirmed=True)).account.campaigns) == 2
    shop.add("Lantern Mug")
    assert len((await shop.update()).account.campaigns) == 2


async def test_another_accounts_export_is_refused(shop):
    shop.google.rows = their_campaign("North")
    with pytest.raises(InputError, match="none of this run's campaigns"):
        await shop.pull(confirmed=True)


async def test_an_adopted_account_follows_a_changed_offer_and_a_new_negative(tmp_path):
    shop = Shop(tmp_path)
    await shop.generate()
    for row in shop.google.rows:
        row.update({"Campaign Status": "Enabled"} if "Campaign Status" in row else {})
    shop.out, shop.items["harbor-mug"]["availability"] = tmp_path / "adopted", "out of stock"
    export = shop.google.export(tmp_path / "export.csv")
    shop.followed(await pull(export, load_input(shop.save()), config=RunConfig(out=shop.out)))
    shop.items["harbor-mug"]["availability"] = "in stock"
    shop.settings |= {"offer": "Free shipping over $55.", "negatives": ["porcelain"]}
    outcome = await shop.update()
    assert (outcome.exit_code, "$40" in str(shop.google.rows), shop.group(HARBOR).items) == (
        0,
        False,
        ("harbor-mug",),
    )
    assert len([row for row in shop.google.rows if row.get("Keyword") == "porcelain"]) == 3


def test_an_adopted_text_keeps_its_pin_however_it_is_reworded():
    old, new = "Ships Free Over $40", "Postage Paid From $55"
    ad = SearchAd((old, "Mugs"), ("By hand.",), SITE, pins=(Pin("headlines", old, 2),), id="ad")
    account = Account((Campaign("Quay", ad_groups=(AdGroup("Main", ads=(ad,), id="main"),), id="quay"),))
    place = TextPlace("account", "quay", "ad", "headlines", ("quay", "main", "ads", "ad"))
    outdated = Outdated(old, "the offer has changed", SEARCH_SLOTS["headlines"], None, (place,))
    (ad,) = reworded(account, [(outdated, new)]).campaigns[0].ad_groups[0].ads
    assert (ad.headlines, ad.pins) == ((new, "Mugs"), (Pin("headlines", new, 2),))


async def test_a_fault_that_came_with_the_account_excuses_no_worse_one(shop):
    row_of(shop.google.rows, "", HARBOR)["Max CPC"] = "5.50"
    await shop.pull()
    edit_file(shop.last.run_dir, lambda rows: row_of(rows, "", HARBOR).update({"Max CPC": "550"}))
    assert [each.code for each in (await shop.export()).issues] == ["E11"]


async def test_an_export_of_the_campaigns_alone_stops_and_asks(shop):
    columns = [*dict.fromkeys(name for row in shop.google.rows for name in row)]
    export = save_rows(
        shop.folder / "view.csv", [row for row in shop.google.rows if "Budget" in row], columns=columns
    )
    with pytest.raises(InputError, match="lacks most ad groups"):
        await pull(export, into=shop.out)
    await pull(export, into=shop.out, confirmed=True)
    assert (await pull(shop.google.export(export), into=shop.out)).account == shop.last.account


async def test_one_headline_can_be_added_to_an_adopted_ad_whatever_its_others_say(adopted):
    async def add_one(request, brief):
        rsa = brief["present_ad_groups"][0]["rsa"]
        more = [f"Mug for Day {word}" for word in ("One", "Out", "Off", "Trips")]
        return turn(
            call("upsert_ad_group", name="Main", rsa=rsa | {"headlines": rsa["headlines"] + more}), FINISH
        )

    old = adopted.last.account.campaigns[0].ad_groups[0].ads[0]
    outcome = await revise(adopted.out, "add", thinking(add_one), campaign="Quay", group="Main")
    new = outcome.account.campaigns[0].ad_groups[0].ads[0]
    assert (outcome.exit_code, len(new.headlines), new.descriptions) == (0, 8, old.descriptions)
