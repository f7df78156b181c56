import asyncio
import json
import random
import re
import shutil
from dataclasses import replace
from unittest.mock import ANY

import pytest

from mads_core.agent import ChatError
from mads_core.errors import InputError
from mads_core.events import EventSink
from mads_core.google.account import Place
from mads_core.google.bidding import ManualCpc, MaximizeClicks, MaximizeConversions, Strategy
from mads_core.google.entity import Status
from mads_core.google.kinds import Kind
from mads_core.input.model import Budget, ExportSettings
from mads_core.issues import errors_in
from mads_core.offline import OfflineModel
from mads_core.run import RunConfig, export_run, generate
from mads_core.web import PageStatus
from tests.support.builders import SITE, make_business, make_input, make_item
from tests.support.scripts import (
    FINISH,
    call,
    campaign,
    campaign_turn,
    group,
    import_files_of,
    offline,
    plan_turn,
    scripted,
    thinking,
    turn,
)

TWO_CAMPAIGNS = (
    campaign("Green", 30),
    campaign("Black", 20, [{"name": "Black Tea", "theme": "t", "entity_ids": ["assam-gold"]}]),
)


def two_campaigns(**changes):
    script = {
        "plan": [plan_turn(*TWO_CAMPAIGNS)],
        "green": [campaign_turn()],
        "black": [campaign_turn("Black Tea")],
    }
    return scripted(**script | changes)


def events_of(run_dir):
    return [json.loads(line) for line in (run_dir / "events.ndjson").read_text(encoding="utf-8").splitlines()]


def record_of(run_dir):
    return json.loads((run_dir / "run.json").read_text(encoding="utf-8"))


def shop(items):
    return make_input(catalog=tuple(make_item(f"Garden Lot {n}") for n in range(items)))


class FakeWeb:
    def __init__(self, **answers):
        self.answers = {
            f"{SITE}/{path.replace('_', '-').removeprefix('home')}": each for path, each in answers.items()
        }
        self.asked = []

    async def check(self, url):
        self.asked.append(url)
        return self.answers.get(url, PageStatus(200, url))


async def test_a_run_writes_its_files_and_tells_its_story(tmp_path):
    sink, stream = EventSink.channel()
    drivers = two_campaigns(plan=[plan_turn(*TWO_CAMPAIGNS, tokens=100, cost=0.25)])
    result = await generate(make_input(), drivers, None, RunConfig(out=tmp_path), sink)
    assert (result.exit_code, [each.name for each in result.account.campaigns]) == (0, ["Green", "Black"])
    assert len(import_files_of(result.run_dir)) >= 7
    assert record_of(result.run_dir) == {
        "version": 2,
        "run_id": result.run_dir.name,
        "parent": None,
        "by_hand": False,
        "finished": ANY,
        "business": {"name": "Leaf House", "url": f"{SITE}/"},
        "provider": "custom",
        "model": None,
        "status": "success",
        "exit_code": 0,
        "totals": {
            "input_tokens": sum(each.usage.input_tokens for each in result.missions.values()),
            "output_tokens": ANY,
            "cost_usd": 0.25,
            "missions": 3,
            "failed_missions": 0,
        },
    }
    events = events_of(result.run_dir)
    assert [envelope.to_json() async for envelope in stream] == events
    assert (events[0]["event"]["type"], events[-1]["event"]["type"]) == ("run_started", "run_finished")
    assert (result.run_dir / "transcripts" / "campaign-green.jsonl").is_file()
    assert not (result.run_dir / "journal.ndjson").exists()


async def test_a_failed_campaign_stops_no_other_and_a_resume_runs_it_alone(tmp_path):
    failed = await generate(make_input(), two_campaigns(green=[]), None, RunConfig(out=tmp_path))
    assert (failed.exit_code, failed.totals.failed_missions, import_files_of(failed.run_dir)) == (1, 1, {})
    assert failed.next_command == f"mads generate --resume {failed.run_dir}"
    assert (failed.run_dir / "report.html").is_file()

    moved = shutil.move(failed.run_dir, tmp_path / "moved")
    resumed = await generate(None, scripted(green=[campaign_turn()]), None, RunConfig(resume=moved))
    assert resumed.exit_code == 0
    assert {name: state.attempts for name, state in resumed.missions.items()} == {
        "plan": 1,
        "campaign:green": 3,
        "campaign:black": 1,
    }
    numbers = [event["seq"] for event in events_of(moved)]
    assert numbers == list(range(1, len(numbers) + 1))


async def test_a_second_attempt_is_told_what_the_first_saved(tmp_path):
    drivers = two_campaigns(
        green=[turn(call("upsert_ad_group", **group())), ChatError("too long"), campaign_turn()]
    )
    assert (await generate(make_input(), drivers, None, RunConfig(out=tmp_path))).exit_code == 0
    assert (
        '"built_ad_groups":[{"name":"Green Tea"'
        in drivers.campaign.models["campaign:green"].requests[-1].messages[0].text
    )


async def test_a_bad_key_ends_the_whole_run(tmp_path):
    drivers = two_campaigns(green=[ChatError.from_status(401, "bad key")])
    result = await generate(make_input(), drivers, None, RunConfig(out=tmp_path, parallel=1))
    assert (result.exit_code, result.failure, list(result.missions)) == (
        1,
        "bad key",
        ["plan", "campaign:green"],
    )


@pytest.mark.parametrize(
    ("limit", "raised"),
    [({"max_tokens": 50_000}, r"--max-tokens 20\d{4}$"), ({"max_cost": 0.1}, r"--max-cost 1\.25$")],
)
async def test_a_spent_budget_keeps_what_it_paid_for_and_counts_across_resumes(tmp_path, limit, raised):
    drivers = two_campaigns(plan=[plan_turn(*TWO_CAMPAIGNS, tokens=100_000, cost=0.25)])
    result = await generate(make_input(), drivers, None, RunConfig(out=tmp_path, **limit))
    assert (result.exit_code, result.missions["plan"].status) == (1, "finished")
    assert re.search(raised, result.next_command)
    assert (await generate(None, drivers, None, RunConfig(resume=result.run_dir))).exit_code == 1
    assert (
        await generate(None, drivers, None, RunConfig(resume=result.run_dir, keep_limits=False))
    ).exit_code == 0


async def test_the_files_do_not_depend_on_which_batch_ends_first(tmp_path):
    async def run(seed):
        chance = random.Random(seed)

        async def slowly(request, brief):
            await asyncio.sleep(chance.random() / 50)
            return await OfflineModel().complete(request)

        return await generate(shop(30), thinking(slowly), None, RunConfig(out=tmp_path))

    one, other = await asyncio.gather(run(1), run(2))
    assert sum(name[-1].isdigit() for name in one.missions) == 5
    assert import_files_of(one.run_dir) == import_files_of(other.run_dir) != {}


async def test_a_cancelled_run_resumes_batch_by_batch(tmp_path):
    stuck = asyncio.Event()

    async def stick_in_the_last_batch(request, brief):
        if "Garden Lot 29" in [
            each["name"] for each in brief.get("campaign", {}).get("planned_ad_groups", ())
        ]:
            stuck.set()
            await asyncio.sleep(60)
        return await OfflineModel().complete(request)

    task = asyncio.create_task(
        generate(shop(30), thinking(stick_in_the_last_batch), None, RunConfig(out=tmp_path))
    )
    await stuck.wait()
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task
    (run_dir,) = tmp_path.iterdir()
    assert (record_of(run_dir)["status"], record_of(run_dir)["exit_code"]) == ("incomplete", 130)
    resumed = await generate(None, offline(), None, RunConfig(resume=run_dir))
    assert resumed.exit_code == 0
    assert [name[-2:] for name, state in resumed.missions.items() if state.attempts > 1] == [":5"]


async def test_a_large_catalog_takes_few_missions_and_says_what_got_no_group(tmp_path):
    result = await generate(shop(400), offline(), None, RunConfig(out=tmp_path, max_ad_groups=300))
    assert sum(len(each.ad_groups) for each in result.account.campaigns) == 300
    assert result.totals.missions < 15
    assert any("of the catalog's 400 items got no ad group" in note for note in result.notes)
    assert (await export_run(result.run_dir)).exit_code == 0


async def test_an_export_writes_the_same_files_with_no_model(tmp_path):
    result = await generate(make_input(), two_campaigns(), None, RunConfig(out=tmp_path))
    files = import_files_of(result.run_dir)
    shutil.rmtree(result.run_dir / "google-ads")
    assert (await export_run(result.run_dir)).exit_code == 0
    assert import_files_of(result.run_dir) == files


async def test_an_unfinished_run_is_not_exported(tmp_path):
    result = await generate(make_input(), two_campaigns(green=[]), None, RunConfig(out=tmp_path))
    again = await export_run(result.run_dir)
    assert (again.exit_code, again.next_command) == (1, result.next_command)


@pytest.mark.parametrize(
    ("bidding", "expected"),
    [
        (Strategy.MANUAL_CPC, ManualCpc()),
        (Strategy.MAXIMIZE_CLICKS, MaximizeClicks(cap=300)),
        (Strategy.MAXIMIZE_CONVERSIONS, MaximizeConversions(target_cpa=900)),
    ],
)
async def test_each_bid_strategy_takes_only_its_own_amount(tmp_path, bidding, expected):
    advertiser = make_input(
        business=make_business(conversion_tracking=True),
        search_bidding=bidding,
        budget=Budget(5000, "USD", 300, 900),
    )
    drivers = scripted(
        plan=[plan_turn(campaign(bid_strategy={"type": bidding.value}))], teas=[campaign_turn()]
    )
    (built,) = (await generate(advertiser, drivers, None, RunConfig(out=tmp_path))).account.campaigns
    assert built.bidding == expected


@pytest.mark.parametrize(
    ("place", "status"),
    [(Place("", 2840), Status.ENABLED), (Place("Austin,Texas,United States"), Status.PAUSED)],
)
async def test_a_place_that_cannot_be_verified_keeps_campaigns_paused(tmp_path, place, status):
    advertiser = make_input(business=make_business(locations=(place,)), export=ExportSettings(Status.ENABLED))
    result = await generate(advertiser, two_campaigns(), None, RunConfig(out=tmp_path))
    assert {each.status for each in result.account.campaigns} == {status}


async def test_a_format_that_the_run_cannot_build_is_refused_before_anything_is_written(tmp_path):
    with pytest.raises(InputError, match=r"campaigns\.formats: demand_gen .* no image model"):
        await generate(
            make_input(formats=(Kind.DEMAND_GEN,)), offline(), None, RunConfig(out=tmp_path / "out")
        )
    assert not (tmp_path / "out").exists()


async def test_a_resume_keeps_its_own_input_and_says_so(tmp_path):
    result = await generate(make_input(), two_campaigns(), None, RunConfig(out=tmp_path))
    same = await generate(make_input(), scripted(), None, RunConfig(resume=result.run_dir))
    changed = await generate(
        replace(make_input(), research="x"), scripted(), None, RunConfig(resume=result.run_dir)
    )
    assert len(changed.notes) == len(same.notes) + 1
    assert changed.input == make_input()


async def test_each_page_is_asked_once_and_planned_ones_while_campaigns_are_written(tmp_path):
    web, asked_by_then = FakeWeb(), []

    async def answer(request, brief):
        await asyncio.sleep(0.01)
        asked_by_then.append(list(web.asked))
        if "campaign" not in brief:
            return plan_turn(*TWO_CAMPAIGNS)
        return campaign_turn(brief["campaign"]["planned_ad_groups"][0]["name"])

    assert (await generate(make_input(), thinking(answer), web, RunConfig(out=tmp_path))).exit_code == 0
    assert asked_by_then[:2] == [[f"{SITE}/"], [f"{SITE}/", f"{SITE}/assam-gold"]]
    assert len(web.asked) == len(set(web.asked)) == 4


async def test_no_model_is_called_for_a_site_that_is_down(tmp_path):
    result = await generate(
        make_input(), two_campaigns(), FakeWeb(home=PageStatus(503)), RunConfig(out=tmp_path)
    )
    assert (result.exit_code, [issue.code for issue in result.issues], result.missions) == (3, ["E15"], {})


@pytest.mark.parametrize(
    ("answer", "codes"),
    [
        (PageStatus(204), set()),
        (PageStatus(200, "https://www.shop.tea.example/story"), set()),
        (PageStatus(403), {"W22"}),
        (PageStatus(200, f"{SITE}/"), {"W22"}),
        (PageStatus(404), {"E15"}),
        (PageStatus(None, error="timed out"), {"E15"}),
        (PageStatus(200, "https://parked.example/story"), {"E15"}),
    ],
)
async def test_a_page_is_judged_by_its_answer(tmp_path, answer, codes):
    result = await generate(make_input(), two_campaigns(), FakeWeb(story=answer), RunConfig(out=tmp_path))
    assert {issue.code for issue in result.issues} & {"E15", "W22"} == codes
    assert result.exit_code == (3 if "E15" in codes else 0)


async def test_dead_pages_leave_a_finished_run_alone_and_can_be_skipped_in_a_new_one(tmp_path):
    web = FakeWeb(assam_gold=PageStatus(404), story=PageStatus(410))
    run_dir = (await generate(make_input(), two_campaigns(), None, RunConfig(out=tmp_path))).run_dir
    files = import_files_of(run_dir)
    failed = await export_run(run_dir, web)
    assert (failed.exit_code, failed.files, import_files_of(run_dir)) == (3, (), files)
    assert failed.next_command.endswith("--skip-dead-pages")

    result = await export_run(run_dir, web, RunConfig(skip_dead_pages=True))
    assert (result.exit_code, [each.noun for each in result.impact.pauses]) == (
        0,
        ["sitelink", "sitelink", "ad"],
    )
    assert (result.parent.run_id, import_files_of(run_dir)) == (run_dir.name, files)


async def test_a_receiver_that_fails_does_not_fail_the_run(tmp_path):
    sink = EventSink(lambda envelope: 1 / 0)
    assert (await generate(make_input(), two_campaigns(), None, RunConfig(out=tmp_path), sink)).exit_code == 0


async def test_finish_alone_does_not_finish_a_campaign(tmp_path):
    result = await generate(
        make_input(), two_campaigns(green=[turn(FINISH)] * 2), None, RunConfig(out=tmp_path)
    )
    assert result.missions["campaign:green"].status == "failed"


async def test_an_export_keeps_a_persons_edits_aside(tmp_path):
    run_dir = (await generate(make_input(), two_campaigns(), None, RunConfig(out=tmp_path))).run_dir
    files = import_files_of(run_dir)
    (run_dir / "google-ads" / "3-keywords.csv").write_bytes(b"my own keywords")
    result = await export_run(run_dir)
    assert import_files_of(run_dir) == files
    assert [(path.name, path.read_bytes()) for path in run_dir.glob("edited/*/*")] == [
        ("3-keywords.csv", b"my own keywords")
    ]
    assert "3-keywords.csv were moved to edited/" in result.notes[0]


async def test_an_interrupted_export_leaves_the_last_one_whole(tmp_path):
    run_dir = (await generate(make_input(), two_campaigns(), None, RunConfig(out=tmp_path))).run_dir
    files, web = import_files_of(run_dir), FakeWeb()
    web.check = lambda url: asyncio.sleep(60)
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(export_run(run_dir, web), 0.05)
    assert (import_files_of(run_dir), record_of(run_dir)["status"]) == (files, "success")


async def test_a_repaired_page_reaches_a_live_account_through_a_change_file(tmp_path):
    config = RunConfig(out=tmp_path, skip_dead_pages=True)
    run_dir = (
        await generate(make_input(), two_campaigns(), FakeWeb(assam_gold=PageStatus(404)), config)
    ).run_dir
    repaired = await export_run(run_dir, FakeWeb())
    assert repaired.parent.run_id == run_dir.name
    changes = import_files_of(repaired.run_dir)["editor/changes.csv"].decode("utf-16")
    assert {line.partition("\t")[0] for line in changes.splitlines()[1:]} == {"Black"}


async def test_only_a_resume_remembers_to_skip_the_url_check(tmp_path):
    web = FakeWeb(story=PageStatus(404))
    run_dir = (
        await generate(make_input(), two_campaigns(), web, RunConfig(out=tmp_path, skip_url_check=True))
    ).run_dir
    assert (await generate(None, scripted(), web, RunConfig(resume=run_dir))).exit_code == 0
    assert (await export_run(run_dir, web)).exit_code == 3


async def test_the_next_command_raises_the_limit_that_stopped_a_mission(tmp_path):
    drivers = scripted(plan=[turn(call("get_business"))] * 9)
    result = await generate(make_input(), drivers, None, RunConfig(out=tmp_path, max_turns=2))
    assert result.next_command.endswith("--max-turns 4")


async def test_no_picture_is_drawn_while_a_page_is_dead(tmp_path):
    class Unwanted:
        async def draw(self, prompt, ratio, reference):
            drawn.append(prompt)

    drawn, advertiser = [], make_input(formats=(Kind.SEARCH, Kind.DEMAND_GEN), logo=b"logo")
    drivers = replace(offline(), image_model=Unwanted())
    result = await generate(advertiser, drivers, FakeWeb(story=PageStatus(404)), RunConfig(out=tmp_path))
    assert (result.exit_code, {issue.code for issue in errors_in(result.issues)}, drawn) == (
        3,
        {"E15", "E20"},
        [],
    )
