"""Whatever stops a push, the same command finishes it."""

import asyncio
import shutil
from itertools import count

import pytest

from mads_core.errors import GoogleAdsError, InputError, MadsError, StorageError
from mads_core.google.api import client, requests
from mads_core.input import load_input
from mads_core.run import RunConfig, generate, pull, pushing, update
from mads_core.workspace.ledger import Ledger
from mads_providers.google_ads.credentials import Tokens
from tests.benchmarks.shop import write_shop
from tests.support.editor import edit_file, row_of
from tests.support.google_ads import FakeGoogleAds
from tests.support.google_ads.schema import RefusalError
from tests.support.google_ads.views import contents
from tests.support.live import Live, customer_of, drawing, generated, write_every_kind
from tests.support.pictures import encoded, tin
from tests.support.scripts import offline
from tests.support.shop import BOTH, Shop

FAULTS = ["lose request", "lose reply", 500, "kill"]


def at_request(google, number, fault):
    """A kill comes when the request has landed, and leaves no time to write anything."""
    mutates, task, loop = count(), asyncio.current_task(), asyncio.get_running_loop()

    def choose(method, body):
        if method != "mutate" or next(mutates) != number:
            return None
        if fault == "kill":
            loop.call_soon_threadsafe(task.cancel)
            return "lose reply"
        return fault

    google.fault = choose


async def interrupted(live, number, fault):
    """Whether the fault was met."""

    async def attempt():
        at_request(live.google, number, fault)
        return await live.push(enable=True, expect=None)

    (result,) = await asyncio.gather(attempt(), return_exceptions=True)
    live.google.fault = lambda method, body: None
    assert not isinstance(result, Exception), result
    return getattr(result, "status", "") != "success"


def but_for_brakes(held):
    """Pauses and new negatives land ahead of the rest."""
    if isinstance(held, list):
        return sorted((but_for_brakes(each) for each in held if not is_negative(each)), key=str)
    if isinstance(held, dict):
        return {key: but_for_brakes(each) for key, each in held.items() if key != "status"}
    return held


def is_negative(row):
    return isinstance(row, dict) and "keyword" in row and row.get("negative")


async def each_interruption(tmp_path, fault, first=None):
    """Push `out` to a new account with the fault at each request in turn. `first` is pushed whole before."""

    async def attempt(number):
        with FakeGoogleAds(checks_replies=False) as google:
            live = Live(google, shutil.copytree(tmp_path / "out", tmp_path / f"out-{number}"))
            if first:
                await live.push(live.out / first.name, enable=True)
            before = contents(live.account)
            was_met = await interrupted(live, number, fault)
            midway = contents(live.account)
            await live.push(enable=True)
            kept = live.last_plan.kept
            await live.push()
            assert live.sent == []
            assert kept == ()
            return was_met, before, midway, contents(live.account)

    *_, whole = await attempt(-1)
    for number in range(100):
        was_met, before, midway, end = await attempt(number)
        assert end == whole
        for name, campaign in midway.items():
            stages = map(but_for_brakes, filter(None, (before.get(name), whole[name])))
            assert campaign["status"] == "PAUSED" or but_for_brakes(campaign) in stages, name
        if not was_met:
            break
    return number


@pytest.mark.parametrize("fault", FAULTS)
async def test_a_first_push_is_stopped_at_each_request(tmp_path, monkeypatch, fault):
    monkeypatch.setattr(requests, "MOST_OPERATIONS", 25)
    await generated(write_every_kind(tmp_path), tmp_path / "out", max_images=6)
    assert await each_interruption(tmp_path, fault) > 12


@pytest.mark.parametrize("fault", FAULTS[1::2])
async def test_an_update_of_running_campaigns_is_stopped_at_each_request(tmp_path, fault):
    first = await generated(write_every_kind(tmp_path), tmp_path / "out", max_images=6)

    def first_of_each(rows):
        for column in ("Headline 2", "Callout text", "Link Text"):
            for row in {row["Campaign"]: row for row in rows if column in row}.values():
                row[column] = f"Our Tea, {column}"[:25].rstrip("2 ")

    edit_file(first.run_dir, first_of_each)
    (tmp_path / "logo.png").write_bytes(encoded(tin((300, 300))))
    write_every_kind(tmp_path, locations=["Canada"], negatives=["free"])
    assert (await update(tmp_path / "out", drawing())).status == "success"
    assert await each_interruption(tmp_path, fault, first.run_dir) > 4


async def test_what_a_person_does_after_a_crash_stays(shop, live):
    assert await interrupted(live, 2, "lose reply")
    first = live.account.all("campaign")[0]
    group = live.account.all("adGroup", first)[0]
    live.account.update(first, name="Theirs Now")
    live.account.remove(keyword := live.account.all("adGroupCriterion", group)[0])
    await live.push()
    assert (len(live.account.all("campaign")), live.account.get(keyword["resourceName"])["status"]) == (
        3,
        "REMOVED",
    )
    await live.assert_in_step()


async def test_a_request_that_shows_has_landed_whole(shop, live):
    assert await interrupted(live, 0, "lose reply")
    (campaign,), (group,) = live.account.all("campaign"), live.account.all("adGroup")
    live.account.update(group, name="Theirs Now")
    live.account.remove(live.account.all("adGroupCriterion", group)[0])
    live.account.remove(next(each for each in live.account.all("campaignCriterion") if "keyword" in each))
    theirs = contents(live.account)[campaign["name"]]
    await live.push()
    assert contents(live.account)[campaign["name"]] == theirs
    await live.assert_in_step()


async def test_pauses_that_a_person_made_too_are_no_sign_of_a_landing(running, live):
    names = ["Harbor Mug", "Meadow Mug", "Summit Mug"]
    edit_file(
        running.runs[-1],
        lambda rows: [row_of(rows, "", each).update({"Ad Group Status": "Paused"}) for each in names],
    )
    assert await interrupted(live, 0, "lose request")
    for each in names[1:]:
        live.account.update(live.group(each), status="PAUSED")
    await live.push()
    assert live.group(names[0])["status"] == "PAUSED"


async def test_a_request_that_lands_during_a_reading_is_not_seen_in_part(running, live, monkeypatch):
    running.add("Lantern Mug")
    await running.update()
    late = []

    def keep(method, body):
        late.extend(body["mutateOperations"] if "adGroupAdOperation" in str(body) else ())
        return "lose request" if late else None

    live.google.fault = keep
    await live.push(expect="incomplete")

    def land_after_the_ads(method, body):
        """The groups' query is made to come again, after that."""
        if late and "FROM ad_group_ad " in body.get("query", ""):
            live.google.after_request = lambda: late and live.account.mutate([late.pop(0) for _ in [*late]])
        return "lose request" if late and "FROM ad_group " in body.get("query", "") else None

    live.google.fault = land_after_the_ads
    monkeypatch.setattr(client, "WAITS", (0.05,) * 200)
    monkeypatch.setattr("mads_core.run.live.LONGEST_CALL", 30)
    await live.push()
    assert (len(live.inside("adGroupAd", "Lantern Mug")), live.last_plan.kept) == (1, ())


async def test_what_was_removed_before_a_lost_reply_is_no_persons_doing(running, live):
    before = contents(live.account)
    running.settings["locations"] = ["Canada"]
    await running.update(confirmed=True)
    assert await interrupted(live, 1, "lose reply")
    await live.push(running.first.run_dir)
    assert (live.last_plan.kept, contents(live.account)) == ((), before)


async def test_a_person_may_undo_what_landed_before_a_lost_reply(shop, live):
    await live.push()
    assert await interrupted(live, 2, "lose reply")
    first = live.account.get(live.google.operations[-3]["campaignOperation"]["update"]["resourceName"])
    live.account.update(first, status="PAUSED")
    await live.push(enable=True)
    assert (live.sent, live.last_plan.kept) == ([], ())
    budgets = {each["resourceName"]: each["amountMicros"] for each in live.account.all("campaignBudget")}
    shop.settings["daily"] = 600
    await shop.update()
    assert await interrupted(live, 1, "lose reply")
    raised = live.google.operations[-2]["campaignBudgetOperation"]["update"]["resourceName"]
    live.account.update(live.account.get(raised), amountMicros=budgets[raised])
    await live.push()
    assert (live.account.get(raised)["amountMicros"], len(live.last_plan.kept)) == (budgets[raised], 1)


@pytest.mark.parametrize("stop", ["before the ledger", "within the ledger", "before the run"])
async def test_a_push_is_stopped_after_its_last_reply(shop, live, monkeypatch, stop):
    save = Ledger.save

    def saving(ledger, state):
        if not live.google.operations:
            return save(ledger, state)
        notes = (ledger.path / "sent.ndjson").read_bytes()
        if stop == "within the ledger":
            save(ledger, state)
            (ledger.path / "sent.ndjson").write_bytes(notes)
        raise InterruptedError

    def failing(*_):
        raise InterruptedError

    with monkeypatch.context() as patch:
        patch.setattr(
            *(pushing, "_next_run", failing) if stop == "before the run" else (Ledger, "save", saving)
        )
        with pytest.raises(InterruptedError):
            await live.push(enable=True)
    live.account.update(live.account.all("campaign")[0], status="PAUSED")
    await live.push(enable=True)
    assert live.sent == []
    await live.assert_in_step()


@pytest.mark.parametrize("command", ["push", "pull"])
async def test_a_run_that_cannot_follow_the_ledger_is_no_bad_input(running, live, monkeypatch, command):
    def full(path, files):
        raise StorageError(f"cannot write {path}: No space left on device")

    live.account.update(live.group("Harbor Mug"), status="PAUSED")
    with monkeypatch.context() as patch:
        patch.setattr("mads_core.workspace.store.replace_folder", full)
        with pytest.raises(MadsError, match="No space left") as failure:
            await getattr(live, command)()
    assert not isinstance(failure.value, InputError)
    await getattr(live, command)()
    await live.assert_in_step()
    assert live.group("Harbor Mug")["status"] == "PAUSED"


async def test_a_ledger_that_cannot_follow_an_adoption_is_no_bad_input(running, live, tmp_path):
    config = RunConfig(out=tmp_path / "adopted")
    async with customer_of(live.google) as customer:
        with (
            Ledger(config.out, customer.number).writing(),
            pytest.raises(MadsError, match="in use") as failure,
        ):
            await pull(customer, load_input(running.save()), config=config)
    assert not isinstance(failure.value, InputError)


async def test_a_request_that_may_yet_land_is_waited_for(running, live, monkeypatch):
    edit_file(running.runs[-1], with_a_second_ad)
    assert await interrupted(live, 0, "land late")
    waits, sleep = [], asyncio.sleep
    monkeypatch.setattr("mads_core.run.live.LONGEST_CALL", 300)
    monkeypatch.setattr(asyncio, "sleep", lambda seconds: waits.append(seconds) or sleep(0))
    await live.push()
    assert (len(live.inside("adGroupAd", "Harbor Mug")), live.last_plan.kept) == (2, ())
    assert (live.sent, max(waits) > 100) == ([], True)


def with_a_second_ad(rows):
    rows.append(row_of(rows, "Ad type", "Harbor Mug") | {"Headline 4": "A Second Ad Here"})


def their_texts():
    counts = {"headlines": 3, "descriptions": 2}
    return {name: [{"text": f"Their {name} {n}"} for n in range(most)] for name, most in counts.items()}


@pytest.mark.parametrize("is_rewritten", [False, True])
async def test_a_lone_new_ad_that_is_edited_after_a_lost_reply_is_not_made_again(running, live, is_rewritten):
    edit_file(running.runs[-1], with_a_second_ad)
    assert await interrupted(live, 0, "lose reply")
    ad = live.inside("adGroupAd", "Harbor Mug")[-1]["ad"]
    typed = {"headlines": [{"text": "Typed Over It"}, *ad["responsiveSearchAd"]["headlines"][1:]]}
    typed = their_texts() if is_rewritten else typed
    live.account.update(ad, **{f"responsiveSearchAd__{name}": each for name, each in typed.items()})
    theirs = contents(live.account)
    await live.push()
    assert (len(live.inside("adGroupAd", "Harbor Mug")), bool(live.last_plan.kept)) == (2, True)
    assert contents(live.account) == theirs
    await live.assert_in_step()


async def test_a_lone_new_group_that_is_renamed_after_a_lost_reply_is_not_made_again(running, live):
    running.add("Lantern Mug")
    await running.update()
    live.google.fault = lambda method, body: "lose reply" if "adGroupAdOperation" in str(body) else None
    await live.push(expect="incomplete")
    live.google.fault = lambda method, body: None
    live.account.update(live.group("Lantern Mug"), name="Lamps")
    groups = len(live.account.all("adGroup"))
    await live.push()
    assert len(live.account.all("adGroup")) == groups
    await live.assert_in_step()


async def test_a_persons_ad_is_no_sign_of_a_request_whose_rest_does_not_show(running, live):
    def change(rows):
        with_a_second_ad(rows)
        row_of(rows, "Ad type", "Ember Cup")["Headline 4"] = "Glows Like Coal"

    edit_file(running.runs[-1], change)
    assert await interrupted(live, 0, "lose request")
    first = live.inside("adGroupAd", "Harbor Mug")[0]
    ad = {"finalUrls": first["ad"]["finalUrls"], "responsiveSearchAd": their_texts()}
    live.account.create("adGroupAd", adGroup=first["adGroup"], ad=ad)
    await live.push()
    assert len(live.inside("adGroupAd", "Harbor Mug")) == 3
    assert "Glows Like Coal" in str(live.inside("adGroupAd", "Ember Cup"))
    await live.assert_in_step()


async def test_a_newer_run_finishes_an_older_ones_push(shop, live):
    assert await interrupted(live, 0, "lose reply")
    shop.settings["offer"] = "Free shipping over $55."
    await shop.update()
    await live.push()
    assert ("$40" in str(contents(live.account)), live.last_plan.kept) == (False, ())
    await live.assert_in_step()


@pytest.mark.parametrize("fault", ["lose request", "lose reply", 503])
async def test_a_read_that_fails_is_tried_again_and_never_taken_for_an_empty_account(running, live, fault):
    live.google.requests.clear()
    await live.plan()
    for number in range(len(live.google.requests)):
        calls = count()
        live.google.fault = lambda method, body, calls=calls, number=number: (
            fault if next(calls) == number else None
        )
        plan = await live.plan()
        assert (plan.operations, plan.kept) == (0, ())
    live.google.fault = lambda method, body: fault if "ad_group_ad" in str(body) else None
    with pytest.raises(GoogleAdsError):
        await live.push()


async def test_a_request_is_sent_again_only_if_google_says_that_it_failed(shop, live):
    faults = [
        RefusalError("databaseError.CONCURRENT_MODIFICATION"),
        RefusalError("internalError.TRANSIENT_ERROR", status=500),
        None,
        RefusalError("internalError.INTERNAL_ERROR", status=500),
    ]
    live.google.fault = lambda method, body: faults.pop(0) if method == "mutate" else None
    await live.push(expect="incomplete")
    assert (faults, len(live.account.all("campaign"))) == ([], 1)


async def test_a_sign_in_that_ends_during_a_push_stops_it_and_says_what_landed(shop, live, monkeypatch):
    current = Tokens.current

    def until_something_has_landed(tokens):
        if live.google.operations:
            raise InputError("Google does not accept these credentials")
        return current(tokens)

    with monkeypatch.context() as patch:
        patch.setattr(Tokens, "current", until_something_has_landed)
        result = await live.push(expect="incomplete")
    assert (result.operations, result.is_temporary, result.is_in_doubt) == (len(live.sent), False, False)
    await live.push()
    await live.assert_in_step()


async def test_a_quota_of_2880_a_day_finishes_a_larger_account(tmp_path):
    config = RunConfig(out=tmp_path / "out", max_ad_groups=1600, max_tokens=0)
    run = await generate(load_input(write_shop(tmp_path, 1500, seed=3)), offline(), config=config)
    groups = {each.name: len(each.groups) for each in run.account.campaigns}
    with FakeGoogleAds(quota=2880, checks_replies=False) as google:
        live, total = Live(google, tmp_path / "out"), None
        for day in range(1, 10):
            result = await live.push(enable=True, expect=None)
            total, days = total or live.last_plan.operations, day
            for each in live.account.all("campaign"):
                assert (
                    each["status"] == "PAUSED"
                    or len(live.account.all("adGroup", each)) == groups[each["name"]]
                )
            if result.status == "success":
                break
            assert result.is_out_of_quota
            google.next_day()
        assert 2 < days <= total / 2880 * 1.25 + 1
        assert {each["status"] for each in live.account.all("campaign")} == {"ENABLED"}
        google.next_day()
        await live.assert_in_step()


async def test_a_push_that_is_cut_short_spends_no_more_than_before_or_after(running, live):
    def swap(rows):
        campaigns = [row for row in rows if "Budget" in row]
        for row, amount in zip(campaigns, ("40", "1", "19"), strict=True):
            row["Budget"] = amount

    totals = []
    live.google.after_request = lambda: totals.append(
        sum(int(each["amountMicros"]) for each in live.account.all("campaignBudget"))
    )
    edit_file(running.runs[-1], swap)
    await live.push()
    assert (max(totals), min(totals) < 60e6) == (60e6, True)


async def test_money_that_a_refused_campaign_would_free_is_not_spent(running, live):
    def move(rows):
        row_of(rows, Campaign="Kiln Yard - Catalog")["Budget"] = "1"
        row_of(rows, Campaign="Kiln Yard - Brand")["Budget"] = "30"

    faults = [RefusalError("campaignBudgetError.BUDGET_BELOW_PER_DAY_MINIMUM").at(0)]
    live.google.fault = lambda method, body: faults.pop() if method == "mutate" and faults else None
    before = contents(live.account)
    edit_file(running.runs[-1], move)
    result = await live.push(expect="invalid")
    assert (contents(live.account), result.held) == (before, ("Kiln Yard - Catalog", "Kiln Yard - Brand"))


async def test_trees_that_are_reshaped_are_finished_whatever_reply_is_lost(tmp_path):
    shop = Shop(tmp_path)
    shop.set(campaigns={"formats": BOTH}, budget={"daily": 12})
    first = (await shop.generate(max_images=10)).run_dir
    shop.add("Baking Tools > Tins", "Loaf Tin", "Cake Tin", "Pie Tin")
    shop.stock("Cookware", "out_of_stock")
    await shop.update(max_images=12)
    assert await each_interruption(tmp_path, "lose reply", first) > 1
