"""The auditor reads each text once, and what it doubts goes back to a writer."""

import asyncio
from collections import Counter
from dataclasses import replace

import pytest

from mads_core.agent import ChatError, LoopDriver
from mads_core.google.entity import Origin
from mads_core.google.walk import serving, texts_of, walk
from mads_core.input import load_input
from mads_core.offline import OfflineModel
from mads_core.run import Drivers, RunConfig, generate, pull, revise, update
from tests.support.editor import ACCOUNT_FILE, edit_file
from tests.support.mugs import Shop
from tests.support.scripts import FINISH, FunctionModel, call, doubting, offline, turn

INVENTED = "Award-Winning Pottery"
LOTS = [f"Glaze {letter}{vowel}n Mug" for letter in "BCDFGHJKLMNP" for vowel in "aeiou"]


class Team:
    """The offline drafter, which `invents` a headline in those tools, and an auditor that `doubts` words."""

    def __init__(self, *, invents=(), doubts=("Award",), rewords=("Pottery to Keep",)):
        self.invents, self.doubts, self.rewords = invents, doubts, iter(rewords)
        self.failure = None
        self.writer, self.auditor = FunctionModel(self._write), FunctionModel(self._read)
        self.drivers = Drivers(
            LoopDriver(self.writer), auditor=LoopDriver(self.auditor), provider="acme", model="one"
        )

    async def _write(self, request, brief):
        if brief["mission"] == "rewrite":
            wording = next(self.rewords)
            new = [{"number": each["number"], "text": wording} for each in brief["texts"]]
            return turn(call("replace_texts", texts=new), FINISH)
        reply = await OfflineModel().complete(request)
        for each in reply.tool_calls:
            if each.name in self.invents:
                each.arguments.get("rsa", each.arguments)["headlines"][-1] = INVENTED
        return reply

    async def _read(self, request, brief):
        if self.failure:
            raise self.failure
        return await doubting(*self.doubts).complete(request)

    @property
    def read(self):
        """Each text, after the names of the items or the category that it was shown with."""
        return [
            (tuple(each["name"] for kind in ad.keys() - {"texts"} for each in ad[kind]), text)
            for brief in self.auditor.briefs
            for ad in brief["ads"]
            for text in ad["texts"].values()
        ]

    @property
    def sent_back(self):
        return [each for brief in self.writer.briefs for each in brief.get("texts", ())]


@pytest.fixture
async def shop(tmp_path):
    shop = Shop(tmp_path)
    await shop.generate(Team().drivers)
    return shop


def texts(outcome):
    return {text for node in walk(serving(outcome.account)) for text in texts_of(node.entity)}


def report(outcome):
    return (outcome.run_dir / "report.md").read_text("utf-8").replace("\\", "")


def type_a_headline(run_dir, text):
    edit_file(
        run_dir, lambda rows: next(row for row in rows if row.get("Headline 1")).update({"Headline 4": text})
    )


@pytest.mark.parametrize("tool", ["set_brand_kit", "upsert_ad_group"])
async def test_an_invented_text_is_written_again_and_the_new_wording_is_read(tmp_path, tool):
    team = Team(invents=[tool])
    outcome = await Shop(tmp_path).generate(team.drivers)
    assert (outcome.exit_code, INVENTED in texts(outcome), outcome.audited.unread) == (0, False, 0)
    assert "Pottery to Keep" in texts(outcome) & {text for _, text in team.read}
    assert {each["why"] for each in team.sent_back} == {'"Award": No fact says so'}
    assert f"As auditor, acme (one) read {outcome.audited.readers['acme (one)']} texts" in report(outcome)
    assert f"“{INVENTED}” became “Pottery to Keep”" in report(outcome)


async def test_a_kit_line_is_not_rewritten_into_one_about_a_single_item(tmp_path):
    team = Team(invents=["set_brand_kit"], rewords=["Try the Harbor Mug", "Pottery to Keep"])
    outcome = await Shop(tmp_path).generate(team.drivers)
    assert {"Try the Harbor Mug", "Pottery to Keep"} & texts(outcome) == {"Pottery to Keep"}


async def test_a_text_that_stays_unsupported_is_taken_out(tmp_path):
    team = Team(invents=["set_brand_kit"], rewords=["Award Pottery", "Our Award"])
    outcome = await Shop(tmp_path).generate(team.drivers)
    assert (outcome.exit_code, [each for each in texts(outcome) if "Award" in each]) == (0, [])
    assert "“Our Award” was taken out" in report(outcome)


async def test_a_writer_may_neither_insist_on_a_doubted_text_nor_leave_its_ad_too_short(tmp_path):
    team = Team(doubts=["stoneware"], rewords=["", "Made for your table."])
    outcome = await Shop(tmp_path).generate(team.drivers)
    assert (outcome.exit_code, "Made for your table." in texts(outcome)) == (0, True)
    team = Team(invents=["set_brand_kit"], rewords=[INVENTED, ""])
    outcome = await Shop(tmp_path).generate(team.drivers)
    assert (outcome.exit_code, [each.now for each in outcome.audited.sent_back]) == (0, [""])


async def test_a_pattern_is_read_once_and_its_groups_follow_the_new_wording(tmp_path):
    team, shop = Team(invents=["set_group_pattern"]), Shop(tmp_path, LOTS)
    outcome = await shop.generate(team.drivers, max_ad_groups=70)
    assert [each for each in team.read if each[1] == INVENTED] == [(("Coffee Mugs",), INVENTED)]
    assert len(team.read) < len(LOTS) * 2
    group = shop.group(LOTS[-1])
    assert (group.origin, "Pottery to Keep" in group.ads[0].headlines) == (Origin.PATTERN, True)
    assert INVENTED not in texts(outcome)


async def test_a_resume_writes_no_group_that_has_since_outgrown_its_pattern(tmp_path):
    team, shop = Team(rewords=["{name} Made to Be Kept"]), Shop(tmp_path, [*LOTS, "Harbor Lantern Mug"])

    async def write(request, brief):
        reply = await team.writer.complete(request)
        for each in (each for each in reply.tool_calls if each.name == "set_group_pattern"):
            each.arguments["rsa"]["headlines"] = ["Award {name}", "Thrown by Hand", "Stoneware Mugs"]
        return reply

    async def read(request, brief):
        if "to Be Kept" in str(brief):
            raise ChatError("no such model")
        return await team.auditor.complete(request)

    drivers = Drivers(LoopDriver(FunctionModel(write)), auditor=LoopDriver(FunctionModel(read)))
    failed = await shop.generate(drivers, max_ad_groups=70)
    assert (failed.exit_code, [each["text"] for each in team.sent_back]) == (1, ["Award {name}"])
    team = Team()
    resumed = await generate(None, team.drivers, None, RunConfig(resume=failed.run_dir))
    assert (resumed.exit_code, [each for each in texts(resumed) if "Award" in each]) == (0, [])
    assert [brief["mission"] for brief in team.writer.briefs] == ["rewrite"]


@pytest.mark.parametrize(("names", "told"), [(LOTS[:2], ["Coffee Mugs", *LOTS[:2]]), (LOTS, ["Coffee Mugs"])])
async def test_it_is_told_what_the_shop_sells_even_if_no_text_has_those_words(tmp_path, names, told):
    await Shop(tmp_path, names).generate((team := Team()).drivers, max_ad_groups=70)
    assert team.auditor.briefs[0]["also_sold"][: len(told)] == told
    assert len(team.auditor.briefs[0]["also_sold"]) < 10


async def test_it_reads_while_others_still_write(tmp_path):
    team, has_read = Team(), asyncio.Event()

    async def write(request, brief):
        if brief.get("set_negatives_and_assets") and not brief["campaign"]["planned_ad_groups"]:
            await asyncio.wait_for(has_read.wait(), 10)
        return await team.writer.complete(request)

    async def read(request, brief):
        has_read.set()
        return await team.auditor.complete(request)

    drivers = Drivers(LoopDriver(FunctionModel(write)), auditor=LoopDriver(FunctionModel(read)))
    assert (await Shop(tmp_path, LOTS[:40]).generate(drivers, mission_retries=0)).exit_code == 0
    assert max(Counter(each for each in team.read if each[0]).values()) == 1


async def test_a_failing_auditor_loses_no_work_and_the_report_says_that_nothing_was_read(tmp_path):
    team = Team(invents=["set_brand_kit"])
    team.failure = ChatError("no such model")
    failed = await Shop(tmp_path).generate(team.drivers)
    assert (failed.exit_code, failed.files, "--auditor-model" in failed.remedy.first) == (1, (), True)
    assert "No auditor read these texts" in report(failed)
    team = Team()
    resumed = await generate(None, team.drivers, None, RunConfig(resume=failed.run_dir))
    assert (resumed.exit_code, resumed.totals.failed_missions, INVENTED in texts(resumed)) == (0, 0, False)
    assert [brief["mission"] for brief in team.writer.briefs] == ["rewrite"]


async def test_a_run_can_go_on_without_its_auditor_and_says_so(tmp_path):
    team = Team()
    team.failure = ChatError("no such model")
    failed = await Shop(tmp_path).generate(team.drivers)
    resumed = await generate(
        None, replace(team.drivers, auditor=None), None, RunConfig(resume=failed.run_dir)
    )
    assert (resumed.exit_code, "No auditor read these texts" in report(resumed)) == (0, True)


@pytest.mark.parametrize("has_auditor", [True, False])
async def test_a_resume_keeps_what_was_read_and_never_exports_what_was_doubted(tmp_path, has_auditor):
    failed = await Shop(tmp_path).generate(Team(invents=["set_brand_kit"], rewords=[]).drivers)
    team = Team()
    drivers = team.drivers if has_auditor else offline()
    resumed = await generate(None, drivers, None, RunConfig(resume=failed.run_dir))
    assert (failed.exit_code, resumed.exit_code, INVENTED in texts(resumed)) == (1, 0, False)
    assert team.read == [((), "Pottery to Keep")] * has_auditor


@pytest.mark.parametrize(
    "first",
    [
        [FINISH],
        [call("report_texts", unsupported=[{"number": 1, "claim": "Award", "why": "None"}]), FINISH, FINISH],
        [call("report_texts", unsupported=[{"number": 0, "claim": "", "why": "None"}]), FINISH],
    ],
)
async def test_no_report_or_a_misnumbered_one_passes_no_text(tmp_path, first):
    team = Team(invents=["set_brand_kit"])

    async def read(request, brief):
        return await team.auditor.complete(request) if request.messages[1:] else turn(*first)

    outcome = await Shop(tmp_path).generate(replace(team.drivers, auditor=LoopDriver(FunctionModel(read))))
    assert (outcome.exit_code, INVENTED in texts(outcome)) == (0, False)


async def test_an_update_that_changes_no_fact_calls_no_model(shop):
    shop.settings["daily"] = 90
    outcome = await shop.update(Team().drivers)
    assert (outcome.is_untouched, outcome.missions, outcome.audited.unread) == (False, {}, 0)
    assert outcome.audited.readers


async def test_an_update_rereads_only_the_texts_of_the_item_whose_facts_changed(shop):
    before = shop.group("Harbor Mug")
    shop.items["ember-cup"]["description"] = "Thrown by hand in porcelain. Holds 12 oz."
    team = Team(doubts=["stoneware", "Stoneware"], rewords=["Made of Porcelain"])
    assert (await shop.update(team.drivers)).exit_code == 0
    assert {"Ember Cup" in names for names, _ in team.read} == {True}
    assert ("stoneware" in str(shop.group("Ember Cup").ads).lower(), shop.group("Harbor Mug")) == (
        False,
        before,
    )


async def test_with_an_auditor_code_does_not_guess_what_a_changed_fact_touches(shop):
    before, team = texts(shop.last), Team()
    shop.settings["offer"] = "Free shipping over $40, as ever."
    assert (texts(await shop.update(team.drivers)), team.sent_back) == (before, [])
    assert len(team.read) == shop.last.audited.readers["acme (one)"]


async def test_facts_that_change_offline_leave_their_texts_unread_until_an_auditor_is_back(shop):
    shop.items["ember-cup"]["description"] += " Fired twice."
    unread = (await shop.update()).audited.unread
    assert f"No auditor read {unread} more" in report(shop.last)
    shop.settings["daily"] = 90
    assert ((await shop.update((team := Team()).drivers)).audited.unread, len(team.read)) == (0, unread)


async def test_a_revision_reads_only_what_it_wrote_even_if_nobody_read_the_rest(tmp_path):
    async def rewrite_one_group(request, brief):
        ad = {
            "headlines": ["Ember Cup", "Buy Ember Cup", "Try Ember Cup"],
            "descriptions": ["The Ember Cup."],
        }
        return turn(call("upsert_ad_group", name="Ember Cup", rsa=ad), FINISH)

    shop, team = Shop(tmp_path), Team(doubts=["stoneware"])
    await shop.generate()
    drivers = replace(team.drivers, campaign=LoopDriver(FunctionModel(rewrite_one_group)))
    outcome = await revise(shop.out, "shorter", drivers, group="Ember Cup")
    assert (outcome.exit_code, {names for names, _ in team.read}) == (0, {("Ember Cup",)})
    assert outcome.audited.unread > 0
    assert outcome.authors["acme (one)"] == "1 group of Kiln Yard - Catalog"


async def test_a_persons_text_gets_a_warning_and_stays(shop):
    type_a_headline(shop.last.run_dir, INVENTED)
    outcome = await shop.update((team := Team()).drivers)
    assert ([text for _, text in team.read], team.sent_back, INVENTED in texts(outcome)) == (
        [INVENTED],
        [],
        True,
    )
    assert [each.text for each in outcome.issues if each.code == "W41"] == [INVENTED]
    assert "W41" in {each.code for each in (await shop.export()).issues}


async def test_an_adopted_text_is_read_when_its_facts_change_and_only_gets_a_warning(tmp_path):
    shop = Shop(tmp_path)
    file = (await shop.generate()).run_dir / ACCOUNT_FILE
    edit_file(
        file.parents[2],
        lambda rows: [row.update({"Campaign Status": "Enabled"}) for row in rows if row.get("Budget")],
    )
    adopted = await pull(file, load_input(shop.save()), None, RunConfig(out=tmp_path / "adopted"))
    shop.items["ember-cup"]["description"] = "Thrown by hand in porcelain. Holds 12 oz."
    shop.save()
    outcome = await update(adopted.run_dir, (team := Team(doubts=["stoneware"])).drivers)
    assert ({"Ember Cup" in names for names, _ in team.read}, team.sent_back) == ({True}, [])
    assert (texts(outcome), "W41" in {each.code for each in outcome.issues}) == (texts(adopted), True)


async def test_a_run_finished_by_another_provider_says_who_wrote_what(tmp_path):
    async def write(request, brief):
        if brief.get("campaign", {}).get("intent") == "catalog":
            raise ChatError("lost")
        return await OfflineModel().complete(request)

    shop = Shop(tmp_path)
    drivers = Drivers(
        LoopDriver(FunctionModel(write)), provider="acme", model="one", options={"plan_model": "big"}
    )
    failed = await shop.generate(drivers)
    resumed = await generate(None, offline(), None, RunConfig(resume=failed.run_dir))
    shop.settings["daily"] = 90
    shop.save()
    for outcome in (resumed, await update(shop.out, offline())):
        assert "acme (big): the plan" in report(outcome)
        assert "acme (one): 1 group of Kiln Yard - Brand" in report(outcome)
        assert "offline: 5 groups of Kiln Yard - Catalog; the assets of Kiln Yard - Catalog\n" in report(
            outcome
        )
    assert (failed.authors, "This is a rule-based draft" in report(resumed)) == ({}, False)
