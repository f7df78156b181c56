"""Runs of format 2, as they were first stored, must open whole in every later release."""

import json
import shutil
from pathlib import Path

import pytest

from mads_core.google.entity import Status
from mads_core.run import RunConfig, export_run, generate, read_account, update
from mads_core.workspace.folder import find_run
from mads_core.workspace.ledger import Ledger
from mads_core.workspace.store import RunStore
from tests.support.editor import ACCOUNT_FILE, rows_in
from tests.support.google_ads import CUSTOMER
from tests.support.live import drawing
from tests.support.scripts import offline

FIXTURES = Path(__file__).parents[2] / "fixtures"


@pytest.fixture
def out(tmp_path):
    """Four kinds of campaign, pushed once, and then updated after hand edits and a sold-out item."""
    return shutil.copytree(FIXTURES / "project-v2", tmp_path / "project") / "out"


def group_of(account, name):
    return next(each for campaign in account.campaigns for each in campaign.ad_groups if each.name == name)


def holds(now, stored):
    """Later releases may add fields, and lose none."""
    if isinstance(stored, dict):
        return all(key in now and holds(now[key], value) for key, value in stored.items())
    if isinstance(stored, list):
        return len(now) == len(stored) and all(map(holds, now, stored))
    return now == stored


async def test_it_exports_the_account_that_it_did(out):
    run_dir = find_run(out)
    before = rows_in(run_dir / ACCOUNT_FILE)
    result = await export_run(out)
    assert (result.exit_code, result.run_dir, rows_in(run_dir / ACCOUNT_FILE)) == (0, run_dir, before)


def test_nothing_is_lost_when_it_is_saved_again(out):
    run_dir = find_run(out)
    stored = {name: json.loads((run_dir / name).read_bytes()) for name in ("workspace.json", "account.json")}
    (run_dir / "journal.ndjson").touch()
    with RunStore.open(run_dir) as store:
        store.finish(store.version)
    assert [
        name for name, it in stored.items() if not holds(json.loads((run_dir / name).read_bytes()), it)
    ] == []


async def test_an_update_keeps_its_hand_edits_and_lifts_its_holds(out):
    assert group_of(read_account(out), "Earl Grey").status is Status.PAUSED
    assert (await update(out, drawing())).is_untouched
    with (out.parent / "catalog.csv").open("a", encoding="utf-8") as catalog:
        catalog.write("Earl Grey,https://tea.example/2,Tea,6.50\n")
    account = (await update(out, drawing())).account
    sencha = group_of(account, "Sencha")
    assert (sencha.max_cpc, "Steamed in Spring" in sencha.ads[0].headlines) == (123, True)
    assert group_of(account, "Earl Grey").status is Status.ENABLED


def test_its_ledger_knows_each_campaign_in_google_ads(out):
    pushed = Ledger(out, CUSTOMER).read().account.campaigns
    assert {each.id for each in pushed if each.resource} == {each.id for each in read_account(out).campaigns}


async def test_a_killed_run_of_two_markets_goes_on_from_its_journal(tmp_path):
    run_dir = shutil.copytree(FIXTURES / "run-v2-killed", tmp_path / "run")
    with RunStore.open(run_dir) as store:
        written = [
            group for each in store.workspace.all_drafts.campaigns.values() for group in each.groups.values()
        ]
    result = await generate(None, offline(), None, RunConfig(resume=run_dir))
    groups = [group for each in result.account.campaigns for group in each.ad_groups]
    assert (result.exit_code, 0 < len(written) < len(groups)) == (0, True)
    assert {each.headlines[0] for each in written} <= {each.ads[0].headlines[0] for each in groups}
