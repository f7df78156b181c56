"""The editor on an account with markets."""

from contextlib import closing

import pytest

from mads_core.editing.edited_run import EditedRun
from mads_core.editing.edits import Add, Drop, SetValue
from mads_core.editing.restoring import restore
from mads_core.events import EventLog
from mads_core.input import load_input
from mads_core.run import RunConfig, generate, update
from tests.core.editing.test_edited_run import save
from tests.support.builders import ROOT
from tests.support.scripts import offline


@pytest.mark.parametrize("example", ["practice", "two-languages"])
async def test_each_market_keeps_its_own_plan_and_lines(tmp_path, example):
    advertiser = load_input(ROOT / "docs/examples" / example / "business.toml")
    planned = await generate(advertiser, offline(), None, RunConfig(out=tmp_path, plan_only=True))
    largest = {each.market: each for each in sorted(planned.drafts.plan, key=lambda each: len(each.groups))}
    lead, *_, last = (largest[each.market_name] for each in advertiser.markets)
    with closing(await EditedRun.open(tmp_path)) as edited_run:
        edited_run.add(SetValue(("campaigns", last.id), "daily_budget", str(last.daily_budget / 100), "7"))
        edited_run.add(Drop((lead.id, "groups", lead.groups[0].id)))
        edited_run.add(
            SetValue((last.id, "groups", last.groups[1].id), "name", last.groups[1].name, "Renamed")
        )
        edited_run.add(Add((last.id, "groups"), "group", {"name": "Gift Cards"}))
        await save(edited_run)
        written = await generate(None, offline(), None, RunConfig(resume=planned.run_dir))
        assert written.status == "success", written.issues
        await edited_run.move_to(written.run_dir)
        edited_run.add(Add((last.id, "ad_groups"), "group", {"name": "Late Hours"}))
        account = (await save(edited_run)).account
    *groups, added = account.campaign(last.id).ad_groups
    assert account.campaign(last.id).daily_budget == 700
    assert len(account.campaign(lead.id).groups) == len(lead.groups) - 1
    assert {last.groups[0].name, "Renamed", "Gift Cards"} <= {each.name for each in groups}
    assert {*added.ads[0].headlines[3:]} <= {line for each in groups for line in each.ads[0].headlines}


async def test_a_restore_keeps_a_new_market_and_each_markets_total(tmp_path):
    path, out = tmp_path / "business.toml", tmp_path / "out"
    text = (ROOT / "docs/examples/practice/business.toml").read_text(encoding="utf-8")
    # On one line, the whole description is about the three offices, and a fourth gets none.
    text = text.replace("San Marcos.\nWe", "San Marcos. We").replace("$89.\nWe", "$89. We")
    path.write_text(text, encoding="utf-8")
    first = await generate(load_input(path), offline(), None, RunConfig(out=out))
    last = first.account.campaigns[-1]
    with closing(await EditedRun.open(out)) as edited_run:
        edited_run.add(SetValue(("campaigns", last.id), "daily_budget", str(last.daily_budget / 100), "7"))
        await save(edited_run)
    added = '[[markets]]\nname = "Waco"\nlocations = ["5 mi around Waco, Texas"]\ndaily = 25\n'
    path.write_text(text.replace("daily = 50", "daily = 25") + added, encoding="utf-8")
    newest = await update(out, offline(), confirmed=True)
    assert newest.status == "success", newest.failure
    account = (await restore(newest.run_dir, first.run_dir, None, RunConfig(), EventLog(None))).account
    assert account.campaign(last.id).daily_budget * 2 == last.daily_budget
    assert sum(each.daily_budget for each in account.campaigns) == 24_000


async def test_a_line_that_is_added_everywhere_stays_in_its_market(tmp_path):
    advertiser = load_input(ROOT / "docs/examples/two-languages/business.toml")
    first = (await generate(advertiser, offline(), None, RunConfig(out=tmp_path))).account.campaigns[0]
    ad = (first.id, first.ad_groups[0].id, "ads", "ad")
    with closing(await EditedRun.open(tmp_path)) as edited_run:
        edited_run.add(SetValue(ad, "headlines", "", "Talk to Us", everywhere=True))
        campaigns = edited_run.stage.run.account.campaigns
    having = ["Talk to Us" in each.ad_groups[-1].ads[0].headlines for each in campaigns]
    assert having == [each.name.endswith("Ontario") for each in campaigns]
