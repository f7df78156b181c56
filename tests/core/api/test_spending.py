"""What a plan says of money, and what no refusal holds up."""

import pytest

from mads_core.errors import InputError
from mads_core.input import load_input
from mads_core.run import RunConfig, generate, plan_push, push, pushing, update
from tests.support.editor import edit_file, row_of
from tests.support.google_ads.constants import PLACES
from tests.support.google_ads.schema import RefusalError
from tests.support.google_ads.views import contents
from tests.support.live import customer_of, drawing, generated, write_every_kind
from tests.support.mugs import Shop
from tests.support.scripts import offline

HARBOR, CATALOG = "Harbor Mug", "Kiln Yard - Catalog"


def budget_of(live):
    return live.account.get(live.account.named("campaign", CATALOG)["campaignBudget"])


async def test_pauses_cuts_and_negatives_land_whatever_else_is_refused(running, live):
    live.account.policy = {"Lantern": "TRADEMARKS", "/harbor-mug": "DESTINATION_NOT_WORKING"}
    running.add("Lantern Mug")
    running.items["harbor-mug"]["availability"] = "out of stock"
    running.settings |= {"daily": 20, "negatives": ["raffle"], "offer": "Free shipping over $55."}
    await running.update()
    result = await live.push(expect="invalid")
    assert (live.group(HARBOR)["status"], budget_of(live)["amountMicros"]) == ("PAUSED", "9000000")
    assert "raffle" in str(contents(live.account)[CATALOG])
    assert (result.held, {each.group for each in result.issues}) == ((CATALOG,), {"Lantern Mug"})
    del live.account.policy["Lantern"]
    await live.push(dry_run=True)
    await live.push()


@pytest.mark.parametrize("refused", ["campaignBudgetOperation", "campaignCriterionOperation"])
async def test_no_brake_waits_behind_another_and_only_a_cut_holds_money(running, live, refused):
    def fault(method, body):
        for index, each in enumerate(body.get("mutateOperations", ())):
            if refused in each and any(
                name in str(each) for name in ("raffle", budget_of(live)["resourceName"])
            ):
                return RefusalError("requestError.UNKNOWN").at(index)
        return None

    def move(rows):
        row_of(rows, Campaign=CATALOG)["Budget"] = "2"
        row_of(rows, Campaign="Kiln Yard - Brand")["Budget"] = "31"
        rows.append({"Campaign": CATALOG, "Keyword": "raffle", "Criterion Type": "Campaign negative phrase"})

    running.items["harbor-mug"]["availability"] = "out of stock"
    await running.update()
    edit_file(running.runs[-1], move)
    live.google.fault = fault
    await live.push(expect="invalid")
    is_cut, held = refused != "campaignBudgetOperation", contents(live.account)
    assert (live.group(HARBOR)["status"], "raffle" in str(held)) == ("PAUSED", not is_cut)
    assert (budget_of(live)["amountMicros"] == "2000000", "31000000" in str(held)) == (is_cut, is_cut)


async def test_a_shared_budget_counts_once_before_and_after(shop, live):
    await live.push()
    shared = live.account.create("campaignBudget", name="All", amountMicros="900000000")
    for each in live.account.all("campaign"):
        live.account.update(each, campaignBudget=shared["resourceName"])
    assert (await live.plan()).budget_waiting == 90_000
    await live.push(enable=True)
    assert (live.last_plan.budget_before, live.last_plan.budget_after) == (0, 90_000)


async def test_what_a_push_starts_is_counted_once(shop, live):
    plan = await live.plan(enable=True)
    assert (plan.budget_after, plan.budget_waiting) == (6000, 0)


async def test_a_campaign_that_a_person_paused_has_started_all_the_same(running, live):
    async def paused():
        live.account.update(live.account.named("campaign", CATALOG), status="PAUSED")
        await live.push()

    await paused()
    edit_file(
        running.runs[-1], lambda rows: row_of(rows, Campaign=CATALOG).update({"Campaign Status": "Enabled"})
    )
    await live.push()
    assert contents(live.account)[CATALOG]["status"] == "ENABLED"
    await paused()
    live.account.update(live.account.named("campaign", CATALOG), status="ENABLED")
    assert [each.visible_fields for each in (await live.plan()).kept] == [["status"]]


async def test_a_dropped_campaign_that_never_started_stays_dropped(shop, live):
    shop.settings["more"] = '[export]\nstatus = "Enabled"'
    await shop.update()
    await live.push()
    edit_file(shop.runs[-1], lambda rows: [rows.remove(row) for row in [*rows] if row["Campaign"] == CATALOG])
    await live.push()
    assert ((await live.push()).run_dir, live.last_plan.kept) == (None, ())


async def test_a_push_with_no_news_makes_no_run_for_markets(tmp_path, live):
    shop = Shop(tmp_path)
    shop.settings["more"] = "".join(
        f'[[markets]]\nname = "{each}"\nlocations = ["{each}"]\ndaily = 30\n'
        for each in ("Canada", "Ireland")
    )
    await generate(load_input(shop.save()), offline(), config=RunConfig(out=shop.out))
    assert (await live.push()).run_dir is None


async def test_a_campaign_never_loses_its_last_place(running, live):
    running.settings["locations"] = ["United States", "Canada"]
    await running.update(confirmed=True)
    await live.push()
    for each in live.account.all("campaignCriterion"):
        if each.get("location", {}).get("geoTargetConstant", "").endswith("/2840"):
            live.account.remove(each)
    for _ in range(2):
        await live.push(running.first.run_dir)
        assert live.sent == []


async def test_a_dropped_campaign_comes_back(running, live):
    before, run = contents(live.account), running.runs[-1]
    edit_file(run, lambda rows: [rows.remove(row) for row in [*rows] if row["Campaign"] == CATALOG])
    await live.push()
    await live.push(running.first.run_dir)
    assert (contents(live.account), live.last_plan.kept) == (before, ())


@pytest.mark.parametrize("is_named", [False, True])
async def test_the_run_that_was_edited_undoes_the_edit_unless_that_repeats_a_command(running, live, is_named):
    before, run = budget_of(live)["amountMicros"], running.runs[-1]
    edit_file(run, lambda rows: row_of(rows, Campaign=CATALOG).update(Budget="4500"))
    await live.push(run if is_named else live.out)
    assert budget_of(live)["amountMicros"] == "4500000000"
    await live.push(run)
    assert budget_of(live)["amountMicros"] == ("4500000000" if is_named else before)
    assert ("To undo those" in str(live.last_plan.notes)) == is_named


async def test_a_change_made_while_the_question_was_open_stops_the_push(running, live):
    running.settings["daily"] = 90
    await running.update()
    async with customer_of(live.google) as customer:
        plan = await plan_push(live.out, customer)
        live.account.update(budget_of(live), amountMicros="5000000")
        with pytest.raises(InputError, match="plan again"):
            await push(plan, read_again=True)


async def test_what_google_cannot_change_holds_up_only_its_campaign(live, tmp_path):
    await generated(write_every_kind(tmp_path), live.out, max_images=6)
    await live.push()
    write_every_kind(tmp_path, locations=["10 mi around 30.267153,-97.7430608"])
    await update(live.out, drawing())
    result = await live.push(expect="invalid")
    left = [name for name, each in contents(live.account).items() if "proximity" not in str(each)]
    assert (
        [*result.held]
        == [each.campaign for each in live.last_plan.issues]
        == left
        == ["Leaf House - Demand Gen"]
    )


async def test_a_fault_without_an_operation_is_its_requests_alone(shop, live):
    faults = [RefusalError("requestError.UNKNOWN")]
    live.google.fault = lambda method, body: faults.pop() if method == "mutate" and faults else None
    result = await live.push(expect="invalid")
    assert (len(live.account.all("campaign")), result.held) == (2, (result.issues[0].campaign,))


async def test_a_passing_trouble_is_told_by_its_cause_and_its_wait(shop, live):
    clash = RefusalError("databaseError.CONCURRENT_MODIFICATION").at(1)
    clash.errors += RefusalError("newResourceCreationError.TEMP_ID_RESOURCE_HAD_ERRORS").at(2).errors
    wait = {"quotaErrorDetails": {"rateScope": "ACCOUNT", "retryDelay": "0.01s"}}
    faults = [clash, RefusalError("quotaError.RESOURCE_EXHAUSTED", status=429, details=wait)]
    live.google.fault = lambda method, body: faults.pop() if method == "mutate" and faults else None
    await live.push()
    assert (faults, len(live.account.all("campaign"))) == ([], 3)


async def test_no_review_is_offered_where_none_can_be_asked_for(running, live):
    live.account.policy = {"Shouting": "CAPITALIZATION"}
    edit_file(running.runs[-1], lambda rows: rows.append({"Campaign": CATALOG, "Callout text": "Shouting"}))
    result = await live.push(expect="invalid", exempt=["CAPITALIZATION"])
    assert (result.exemptible, [each.code for each in result.issues]) == ((), ["POLICY_FINDING"])


async def test_a_large_dry_run_takes_the_start_of_each_campaign(shop, live, monkeypatch):
    monkeypatch.setattr(pushing, "MOST_VALIDATED", 75)
    result = await live.push(dry_run=True)
    sent = [body["mutateOperations"] for method, body in live.google.requests if method == "mutate"]
    assert (len(sent), sum(map(len, sent)) < live.last_plan.operations) == (3, True)
    assert result.operations < live.last_plan.operations == (await live.push(validate_all=True)).operations
    assert live.google.operations == []


async def test_the_plan_names_what_the_figures_or_the_api_cannot_hold(running, live):
    catalog = live.account.named("campaign", CATALOG)
    total = live.account.create("campaignBudget", totalAmountMicros="900000000", period="CUSTOM_PERIOD")
    live.account.update(catalog, campaignBudget=total["resourceName"])
    live.account.remove(
        next(each for each in live.account.all("campaignCriterion", catalog) if "location" in each)
    )
    edit_file(
        running.runs[-1], lambda rows: row_of(rows, Campaign=CATALOG).update({"Broad match keywords": "On"})
    )
    plan = await live.plan()
    assert [each.partition(",")[0] for each in plan.notes if CATALOG in each] == [
        "With a total budget and no daily one",
        "With no location",
    ]
    assert [each.code for each in plan.issues] == ["NOT_IN_THE_API"]


def places_of(live, holder="campaign", name=CATALOG):
    """By ID, with a minus for what is excluded."""
    return {
        int(each["location"]["geoTargetConstant"].rpartition("/")[2]) * (-1 if each.get("negative") else 1)
        for each in live.account.all(f"{holder}Criterion", live.account.named(holder, name))
        if "location" in each
    }


US, CANADA, BRAZIL, AUSTIN = 2840, 2124, 2076, 1500001


@pytest.mark.parametrize(
    ("within", "outside", "meanwhile", "at_last"),
    [
        ([US, CANADA], [AUSTIN], {US, CANADA, -AUSTIN}, {US, CANADA, -AUSTIN}),
        ([US, BRAZIL], [], {US}, {US, BRAZIL}),
        ([US], [CANADA], {US, -CANADA}, {US, -CANADA}),
        # With no place left it would be shown worldwide, and no place is both targeted and excluded.
        ([BRAZIL], [CANADA, AUSTIN], {US, CANADA, -AUSTIN}, {BRAZIL, -CANADA, -AUSTIN}),
    ],
)
async def test_a_place_is_given_up_whatever_else_is_refused(shop, live, within, outside, meanwhile, at_last):
    def placed(within, outside):
        def change(rows):
            rows[:] = [row for row in rows if not (row["Campaign"] == CATALOG and "Location" in row)]
            names = {int(each["id"]): each["canonicalName"] for each in PLACES}
            for each in (*within, *outside):
                negative = {"Criterion Type": "Campaign negative"} if each in outside else {}
                rows.append({"Campaign": CATALOG, "Location": names[each], "ID": str(each)} | negative)

        edit_file(shop.runs[-1], change)

    placed([US, CANADA], [])
    await live.push(enable=True)
    live.account.policy = {"Lantern": "TRADEMARKS"}
    shop.add("Lantern Mug")
    await shop.update()
    placed(within, outside)
    await live.push(expect="invalid")
    assert places_of(live) == meanwhile
    live.account.policy = {}
    await live.push()
    assert places_of(live) == at_last
    await live.assert_in_step()


async def test_a_new_excluded_place_reaches_groups_that_hold_their_own_places(live, tmp_path):
    await generated(write_every_kind(tmp_path), live.out, max_images=6)
    await live.push(enable=True)
    write_every_kind(tmp_path, excluded_locations=["Austin,Texas,United States"])
    run_dir = (await update(live.out, drawing())).run_dir
    edit_file(
        run_dir, lambda rows: [row.update({"Headline 2": "Lantern"}) for row in rows if "Headline 2" in row]
    )
    live.account.policy = {"Lantern": "TRADEMARKS"}
    result = await live.push(expect="invalid")
    assert "Leaf House - Demand Gen" in result.held
    assert all(str(AUSTIN) in str(each) for each in contents(live.account).values())
