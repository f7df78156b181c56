"""What a push does, and all that it leaves alone."""

import json
import shutil

import pytest

from mads_core.errors import InputError
from mads_core.google.entity import Status
from mads_core.input import load_input
from mads_core.run import RunConfig, plan_push, pull, push, pushing, read_account
from mads_core.web import PageStatus
from tests.support.builders import ROOT
from tests.support.editor import ACCOUNT_FILE, edit_file, row_of, rows_in
from tests.support.google_ads import CUSTOMER, MANAGER
from tests.support.google_ads.views import contents, import_editor, texts_of
from tests.support.live import customer_of
from tests.support.mugs import SITE, Shop

HARBOR, CATALOG = "Harbor Mug", "Kiln Yard - Catalog"


def statuses(live):
    return {each["status"] for each in live.account.all("campaign")}


def verbs(live):
    return sorted(
        {
            (name.removesuffix("Operation"), next(iter(body)))
            for each in live.sent
            for name, body in each.items()
        }
    )


def their_campaign(live, name, keywords=("harbor mug", "meadow mug")):
    campaign, group = {"Campaign": name}, {"Campaign": name, "Ad Group": HARBOR}
    ad = {f"Headline {n}": f"Their Line {n}" for n in (1, 2, 3)} | {
        f"Description {n}": f"Theirs {n}." for n in (1, 2)
    }
    rows = [
        campaign | {"Campaign Type": "Search", "Campaign Status": "Enabled", "Budget": "7"},
        campaign | {"Location": "United States", "ID": "2840"},
        group | {"Ad Group Type": "Standard", "Max CPC": "1"},
        *(group | {"Keyword": each, "Criterion Type": "Exact"} for each in keywords),
        group | ad | {"Ad type": "Responsive search ad", "Final URL": f"{SITE}/harbor-mug"},
    ]
    import_editor(live.account, rows)
    return contents(live.account)[name]


async def test_new_campaigns_wait_for_the_flag_whatever_the_run_says(shop, live):
    edit_file(
        shop.last.run_dir, lambda rows: row_of(rows, Campaign=CATALOG).update({"Campaign Status": "Enabled"})
    )
    await live.push()
    assert (statuses(live), live.last_plan.budget_after, len(live.last_plan.waiting)) == ({"PAUSED"}, 0, 3)
    await live.push()
    assert live.sent == []
    await live.push(enable=True)
    assert (statuses(live), len(live.sent), live.last_plan.budget_after) == ({"ENABLED"}, 3, 6000)
    await live.assert_in_step()
    await live.push(shop.first.run_dir)
    assert live.sent == []


async def test_an_update_edits_ads_in_place_and_pauses_what_is_gone(running, live):
    ads = set(live.account.rows["adGroupAd"])
    running.settings["offer"] = "Free shipping over $55."
    running.items["harbor-mug"]["availability"] = "out of stock"
    await running.update()
    await live.push()
    assert (set(live.account.rows["adGroupAd"]), live.group(HARBOR)["status"]) == (ads, "PAUSED")
    assert ("ad", "update") in verbs(live)
    assert "$55" in str(live.inside("adGroupAd", "Ember Cup"))
    assert f'the ad group "{CATALOG} > {HARBOR}"' in [each.in_words for each in live.last_plan.impact.pauses]
    assert "$55" not in str(live.inside("adGroupAd", HARBOR))
    running.items["harbor-mug"]["availability"] = "in stock"
    await running.update()
    await live.push()
    assert (live.group(HARBOR)["status"], "$55" in str(live.inside("adGroupAd", HARBOR))) == ("ENABLED", True)
    await live.assert_in_step()


async def test_pushing_an_earlier_run_undoes_a_push_and_the_later_one_redoes_it(running, live):
    before = contents(live.account)
    running.settings |= {
        "offer": "Free shipping over $55.",
        "daily": 90,
        "locations": ["Canada"],
        "negatives": ["free"],
    }
    running.items["ember-cup"]["title"] = "Cinder Cup"
    running.add("Lantern Mug")
    await running.update()
    await live.push()
    after, runs = contents(live.account), running.runs

    def is_paused(row):
        return isinstance(row, dict) and row.get("status") == "PAUSED"

    def serving(held):
        if isinstance(held, list):
            return sorted((serving(each) for each in held if not is_paused(each)), key=str)
        return {key: serving(each) for key, each in held.items()} if isinstance(held, dict) else held

    await live.push(running.first.run_dir)
    assert (serving(contents(live.account)) == serving(before), live.group("Lantern Mug")["status"]) == (
        True,
        "PAUSED",
    )
    assert "This is an earlier run" in " ".join(live.last_plan.notes)
    await live.push(running.first.run_dir)
    assert (live.sent, running.runs) == ([], runs)
    await live.push()
    assert serving(contents(live.account)) == serving(after)
    log = [
        json.loads(each)
        for each in (live.out / "pushes" / CUSTOMER / "log.ndjson").read_text("utf-8").splitlines()
    ]
    assert [each["run"] for each in log if each["event"] == "ended"][1:3] == [
        running.last.run_dir.name,
        running.first.run_dir.name,
    ]


async def test_what_a_person_changed_stays_is_reported_and_outlasts_every_run(running, live):
    account = live.account
    (ad,), (keyword, *_) = live.inside("adGroupAd", HARBOR), live.inside("adGroupCriterion", HARBOR)
    typed = [{"text": each} for each in ("Typed in Google Ads", *texts_of(ad)[1:])]
    account.update(ad["ad"], responsiveSearchAd__headlines=typed)
    account.remove(keyword)
    account.update(live.group("Ember Cup"), name="Coals", cpcBidMicros="1990000")
    account.update(live.group("Willow Cup"), status="PAUSED")
    account.create(
        "adGroupCriterion", adGroup=ad["adGroup"], keyword={"text": "quay mug", "matchType": "BROAD"}
    )
    account.remove(next(each for each in account.all("campaignAsset") if each["fieldType"] == "SITELINK"))
    theirs = contents(account)
    running.items["ember-cup"]["title"] = "Cinder Cup"
    running.settings["offer"] = "Free shipping over $55."
    await running.update()
    result = await live.push()
    assert len(live.last_plan.kept) == 6
    assert "Typed in Google Ads" in str(read_account(result.run_dir).campaigns)
    assert "Cinder Cup" in texts_of(live.inside("adGroupAd", "Coals")[0])
    await live.assert_in_step()
    for run in (running.first.run_dir, running.last.run_dir, live.out):
        await live.push(run)
        assert "Typed in Google Ads" in texts_of(live.inside("adGroupAd", HARBOR)[0])
        assert (live.group("Coals")["cpcBidMicros"], live.group("Willow Cup")["status"]) == (
            "1990000",
            "PAUSED",
        )
        texts = [each["keyword"] for each in live.inside("adGroupCriterion", HARBOR)]
        assert (keyword["keyword"] in texts, {"text": "quay mug", "matchType": "BROAD"} in texts) == (
            False,
            True,
        )
        assert [len(each["campaignAsset"]) for each in contents(account).values()] == [
            len(each["campaignAsset"]) for each in theirs.values()
        ]


async def test_an_edit_made_after_seeing_a_persons_change_is_sent(running, live):
    live.account.update(live.group(HARBOR), cpcBidMicros="1990000")
    seen = await live.pull()
    edit_file(seen.run_dir, lambda rows: row_of(rows, "", HARBOR).update({"Max CPC": "0.55"}))
    result = await live.push()
    assert (live.group(HARBOR)["cpcBidMicros"], len(live.sent), bool(result.run_dir)) == ("550000", 1, True)
    await live.assert_in_step()


async def test_a_group_that_a_person_enables_against_mads_stays_enabled(running, live):
    running.items["harbor-mug"]["availability"] = "out of stock"
    await running.update()
    await live.push()
    for status in ("ENABLED", "PAUSED", "ENABLED"):
        live.account.update(live.group(HARBOR), status=status)
        await (live.pull() if status == "PAUSED" else live.push())
        await live.push()
        assert live.group(HARBOR)["status"] == status


async def test_a_bad_edit_or_a_dead_page_stops_the_push(running, live):
    class Gone:
        async def check(self, url):
            return PageStatus(404 if url.endswith("/typo") else 200, url)

    run_dir = running.runs[-1]
    edit_file(run_dir, lambda rows: row_of(rows, "Ad type", HARBOR).update({"Final URL": f"{SITE}/typo"}))
    assert [each.code for each in (await live.plan(web=Gone())).issues] == ["E15"]
    edit_file(
        run_dir, lambda rows: row_of(rows, "Ad type", HARBOR).update({"Headline 1": "Far Too Long " * 4})
    )
    result = await live.push(expect="invalid")
    assert (live.sent, result.exit_code, bool(result.issues[0].row)) == ([], 3, True)


async def test_a_campaign_that_is_deleted_is_paused(running, live):
    edit_file(
        running.runs[-1], lambda rows: [rows.remove(row) for row in [*rows] if row["Campaign"] == CATALOG]
    )
    await live.push()
    assert (live.account.named("campaign", CATALOG)["status"], verbs(live)) == (
        "PAUSED",
        [("campaign", "update")],
    )
    await live.assert_in_step()


async def test_an_account_that_is_generated_anew_takes_the_place_of_the_old(running, live):
    del running.items["harbor-mug"]
    running.add("Lantern Mug")
    await running.generate()
    await live.push()
    assert (len(live.account.all("campaign")), statuses(live)) == (3, {"ENABLED"})
    assert (live.group(HARBOR)["status"], live.group("Lantern Mug")["status"]) == ("PAUSED", "ENABLED")
    await live.push()
    assert live.sent == []


@pytest.mark.parametrize("kind", ["adGroup", "campaign"])
async def test_what_is_dropped_gives_up_its_name(running, live, kind):
    del running.items["harbor-mug"]
    business = running.save()
    if kind == "campaign":
        business.write_text(business.read_text("utf-8").replace("Kiln Yard", "Clay Pit"), "utf-8")
    running.save = lambda: business
    run_dir = (await running.generate()).run_dir
    column, old, name = (
        ("Ad Group", "Summit Mug", HARBOR)
        if kind == "adGroup"
        else ("Campaign", "Clay Pit - Catalog", CATALOG)
    )
    edit_file(run_dir, lambda rows: [row.update({column: name}) for row in rows if row.get(column) == old])
    await live.push(run_dir, dry_run=True)
    result = await live.push(run_dir, enable=True)
    held = {
        each["name"].partition(" 7")[0]: each["status"]
        for each in live.account.all(kind)
        if name in each["name"]
    }
    assert held == {f"{name} (old": "PAUSED", name: "ENABLED"}
    await live.push(result.run_dir)
    assert live.sent == []


async def test_another_campaign_is_never_touched_however_alike(shop, live):
    theirs = their_campaign(live, "Mugs")
    await live.push(enable=True)
    assert (live.last_plan.budget_before, live.last_plan.budget_after) == (700, 6700)
    shop.items["harbor-mug"]["availability"] = "out of stock"
    shop.settings["daily"] = 90
    await shop.update()
    await live.push()
    assert "Mugs" in [each.name for each in (await live.pull()).account.campaigns]
    for run in (live.out, shop.first.run_dir):
        await live.push(run)
    assert (contents(live.account)["Mugs"], len(live.account.all("campaign"))) == (theirs, 4)


async def test_another_campaign_of_the_same_name_is_refused(shop, live):
    their_campaign(live, CATALOG)
    with pytest.raises(InputError, match=f'already has "{CATALOG}"'):
        await live.push()


async def test_another_campaign_is_not_taken_for_one_that_was_dropped_for_its_name(shop, live):
    theirs = their_campaign(live, CATALOG)
    edit_file(
        shop.last.run_dir, lambda rows: [rows.remove(row) for row in [*rows] if row["Campaign"] == CATALOG]
    )
    for _ in range(2):
        await live.push()
        assert (contents(live.account)[CATALOG], live.last_plan.kept) == (theirs, ())


async def test_a_campaign_that_a_person_removed_and_made_again_is_theirs(running, live):
    live.account.remove(live.account.named("campaign", CATALOG))
    theirs = their_campaign(live, CATALOG)
    running.add("Lantern Mug")
    await running.update()
    for _ in range(2):
        await live.push()
    assert contents(live.account)[CATALOG] == theirs


async def test_a_rename_is_followed_by_the_resource_name_and_not_by_likeness(running, live):
    harbor, ember = live.group(HARBOR), live.group("Ember Cup")
    live.account.update(harbor, name="x")
    live.account.update(ember, name=HARBOR)
    live.account.update(harbor, name="Ember Cup")
    running.items["harbor-mug"]["availability"] = "out of stock"
    await running.update()
    await live.push()
    assert [live.account.get(each["resourceName"])["status"] for each in (harbor, ember)] == [
        "PAUSED",
        "ENABLED",
    ]


async def test_a_shared_budget_is_left_alone(running, live):
    shared = live.account.create("campaignBudget", name="All", amountMicros="9000000")
    live.account.update(live.account.named("campaign", CATALOG), campaignBudget=shared["resourceName"])
    running.settings["daily"] = 90
    await running.update()
    await live.push()
    assert (contents(live.account)[CATALOG]["campaignBudget"]["amountMicros"], len(live.sent)) == (
        "9000000",
        2,
    )
    budgets = (int(each["campaignBudget"]["amountMicros"]) for each in contents(live.account).values())
    assert live.last_plan.budget_after == sum(budgets) / 10_000


def sent_besides_prices(live):
    """No file holds a price asset, so a push still has it to send."""
    return [each for each in live.sent if "priceAsset" not in str(each) and "PRICE" not in str(each)]


async def test_an_account_that_was_imported_through_editor_is_recognized(shop, live):
    import_editor(live.account, rows_in(shop.last.run_dir / ACCOUNT_FILE))
    live.account.update(live.account.named("campaign", CATALOG), name="Mugs", status="ENABLED")
    live.account.remove(live.group("Willow Cup"))
    for attempt in (live.push, live.pull):
        with pytest.raises(InputError, match="--alike adopt"):
            await attempt()
    await live.push(alike="adopt")
    assert (sent_besides_prices(live), len(live.last_plan.kept)) == ([], 2)
    assert "Recognized" in live.last_plan.notes[0]
    await live.assert_in_step()


async def test_an_import_of_an_earlier_run_or_of_a_part_is_completed(shop, live):
    rows = rows_in(shop.last.run_dir / ACCOUNT_FILE)
    import_editor(
        live.account,
        [row for row in rows if row["Campaign"] == CATALOG and row.get("Ad Group") != "Ember Cup"],
    )
    shop.settings["offer"] = "Free shipping over $55."
    shop.add("Lantern Mug")
    await shop.update()
    await live.push()
    assert (live.last_plan.kept, "$40" in str(contents(live.account))) == ((), False)
    assert len(live.account.all("adGroup")) == sum(len(each.groups) for each in shop.last.account.campaigns)
    await live.assert_in_step()


async def test_a_change_file_that_was_imported_between_pushes_is_not_a_persons(running, live):
    running.items["harbor-mug"]["availability"] = "out of stock"
    await running.update()
    live.account.update(live.group(HARBOR), status="PAUSED")
    for link in live.account.all("campaignAsset"):
        if live.account.get(link["asset"]).get("finalUrls") == [f"{SITE}/harbor-mug"]:
            live.account.update(link, status="PAUSED")
    await live.push()
    assert (sent_besides_prices(live), live.last_plan.kept) == ([], ())
    running.items["harbor-mug"]["availability"] = "in stock"
    await running.update()
    await live.push()
    assert live.group(HARBOR)["status"] == "ENABLED"


async def test_a_lost_ledger_doubles_nothing(running, live):
    shutil.rmtree(live.out / "pushes")
    await live.assert_in_step()


async def test_an_adopted_account_follows_its_catalog_and_goes_to_no_other_customer(live, google, tmp_path):
    shop = Shop(tmp_path)
    their_campaign(live, "Mugs")
    async with customer_of(google) as customer:
        await pull(customer, load_input(shop.save()), config=RunConfig(out=live.out))
        with pytest.raises(InputError, match="pull --into"):
            await pull(customer, load_input(shop.save()), config=RunConfig(out=live.out))
    await live.assert_in_step()
    shop.followed = lambda outcome: outcome
    shop.items["harbor-mug"]["availability"] = "out of stock"
    await shop.update()
    await live.push()
    assert (live.group(HARBOR)["status"], len(live.sent)) == ("PAUSED", 1)
    google.accessible.append(type(live.account)("1112223334"))
    async with customer_of(google, "111-222-3334") as other:
        with pytest.raises(InputError, match="Is it the right account"):
            await plan_push(live.out, other)


async def test_another_currency_a_manager_and_another_business_are_refused(shop, live, google, tmp_path):
    google.accessible = [google.manager]
    with pytest.raises(InputError, match="is a manager account"):
        async with customer_of(google, MANAGER):
            pass
    live.account.currency = "EUR"
    with pytest.raises(InputError, match=r"billed in EUR, but budget\.currency is USD"):
        await live.push()
    live.account.currency = "USD"
    await live.push()
    other = tmp_path / "other.toml"
    other.write_text(
        shop.save()
        .read_text("utf-8")
        .replace("Kiln Yard", "Clay Pit")
        .replace(SITE, "https://clay.example")
        .partition("[catalog]")[0],
        "utf-8",
    )
    shop.save = lambda: other
    with pytest.raises(InputError, match='that of "Kiln Yard"'):
        await live.push((await shop.generate()).run_dir)


async def test_googles_findings_name_their_ad_and_keyword_and_hold_up_only_their_campaign(shop, live):
    live.account.policy = {"summit-mug": "TRADEMARKS", "willow cup": "HEALTH"}
    checked = await live.push(dry_run=True, expect="invalid")
    result = await live.push(enable=True, expect="invalid")
    assert checked.issues == result.issues
    assert {(each.place, each.path) for each in result.issues} == {
        (f"{CATALOG} > Summit Mug", "ads"),
        (f"{CATALOG} > Willow Cup", "keywords"),
    }
    assert (sorted(result.exemptible), "Exempt" in str(live.google.requests).title()) == (
        ["HEALTH", "TRADEMARKS"],
        False,
    )
    assert (len(live.account.all("campaign")), statuses(live), CATALOG in contents(live.account)) == (
        2,
        {"ENABLED"},
        False,
    )
    await live.push(exempt=["HEALTH"], expect="invalid")
    await live.push(exempt=["HEALTH", "TRADEMARKS"])
    await live.assert_in_step()


async def test_what_google_has_disapproved_is_shown(running, live):
    verdict = {"approvalStatus": "DISAPPROVED", "policyTopicEntries": [{"topic": "DESTINATION_MISMATCH"}]}
    live.inside("adGroupAd", HARBOR)[0]["policySummary"] = verdict
    (issue,) = (await live.plan()).issues
    assert (issue.place, issue.severity, "DESTINATION_MISMATCH" in issue.message) == (
        f"{CATALOG} > {HARBOR}",
        "warning",
        True,
    )
    outcome = await live.pull()
    assert "DESTINATION_MISMATCH" in (outcome.run_dir / "report.md").read_text("utf-8").replace("\\", "")


async def test_a_plan_is_sent_once_and_only_while_it_holds(running, live, google, monkeypatch):
    running.settings["daily"] = 90
    await running.update()
    async with customer_of(google) as customer:
        plan, second, third = [await plan_push(live.out, customer) for _ in range(3)]
        budget = live.account.get(live.account.named("campaign", CATALOG)["campaignBudget"])
        live.account.update(budget, amountMicros="5000000")
        monkeypatch.setattr(pushing, "STALE_AFTER", 0)
        with pytest.raises(InputError, match="plan again"):
            await push(plan)
        live.account.update(budget, amountMicros=budget["amountMicros"])
        assert (await push(second)).operations == 3
        monkeypatch.undo()
        with pytest.raises(InputError, match="has changed since"):
            await push(third)


async def test_a_sold_out_group_is_sent_only_once_it_is_back(shop, live):
    shop.items["harbor-mug"]["availability"] = "out of stock"
    await shop.update()
    await live.push()
    assert "harbor-mug" not in str(contents(live.account))
    shop.items["harbor-mug"]["availability"] = "in stock"
    await shop.update()
    await live.push()
    assert shop.group(HARBOR).status is Status.ENABLED
    assert live.inside("adGroupAd", HARBOR)
    await live.assert_in_step()


async def test_the_manuals_program_pushes_only_within_its_limit(shop, live, monkeypatch):
    page, program = (ROOT / "docs" / "google-ads.md").read_text("utf-8"), {}
    exec(page.partition("```python")[2].partition("```")[0], program)
    for name, value in live.google.environment.items():
        monkeypatch.setenv(name, value)
    assert (await program["send"](live.out, CUSTOMER, 59), live.google.operations) == (None, [])
    assert ((await program["send"](live.out, CUSTOMER, 60)).status, statuses(live)) == (
        "success",
        {"ENABLED"},
    )
