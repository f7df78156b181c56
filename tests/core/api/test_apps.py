"""An app in each store, and what an install may cost."""

import json
import shutil

import pytest

from mads_core.google.account import App
from mads_core.google.entity import Status
from mads_core.run import update
from mads_core.workspace.stored import read_run
from tests.support.builders import ROOT
from tests.support.editor import ACCOUNT_FILE, rows_in
from tests.support.inputs import load, problems_of, write_business
from tests.support.live import drawing, generated

PLAY, APPLE = {"store": "google_play", "id": "example.tea"}, {"store": "app_store", "id": "123456"}


def write_apps(folder, *apps, tracking=True, **budget):
    return write_business(
        folder,
        business={"conversion_tracking": tracking},
        budget={"daily": 200, "target_cpa": 30, "target_cpi": 2.5} | budget,
        app=list(apps),
        campaigns={"formats": ["app_installs", "search"], "search_bidding": "maximize_conversions"}
        if tracking
        else {"formats": ["app_installs"]},
    )


def by_store(outcome):
    return {each.app.store: each for each in outcome.account.campaigns if each.app}


@pytest.mark.parametrize(
    ("tables", "key"),
    [
        ({"app": [PLAY, PLAY | {"id": "example.other"}]}, "app[1].store"),
        ({"app": [PLAY, APPLE | {"id": "example.tea"}]}, "app[1].id"),
        ({"app": [PLAY], "budget": {"target_cpi": 0}}, "budget.target_cpi"),
        (
            {
                "app": [PLAY, APPLE],
                "business": {"conversion_tracking": True},
                "campaigns": {"formats": ["app_installs"]},
                "budget": {"daily": 1.5},
            },
            "budget.daily",
        ),
    ],
)
def test_what_cannot_be_is_named_by_its_key(tmp_path, tables, key):
    assert [each.partition(":")[0] for each in problems_of(load, tmp_path, **tables)] == [key]


async def test_each_store_gets_a_campaign_that_aims_at_the_cost_of_an_install(live, tmp_path):
    outcome = await generated(write_apps(tmp_path, APPLE, PLAY), live.out)
    rows = [row for row in rows_in(outcome.run_dir / ACCOUNT_FILE) if "Campaign Type" in row]
    assert {(row.get("App campaign package name"), row["Target CPA"]) for row in rows} == {
        (None, "30.00"),
        ("example.tea", "2.50"),
        ("123456", "2.50"),
    }
    assert "aiming at $2.50 an install" in (outcome.run_dir / "report.md").read_text(encoding="utf-8")
    assert all(each.asset_groups[0].final_url == each.app.url for each in by_store(outcome).values())
    await live.push()
    await live.assert_in_step()
    write_apps(tmp_path, PLAY, APPLE, target_cpi=3)
    await update(live.out, drawing())
    await live.push()
    assert len(live.sent) == 2
    assert {
        each["name"].split()[-1]: (each["appCampaignSetting"]["appId"], each["targetCpa"]["targetCpaMicros"])
        for each in live.account.all("campaign")
        if "appCampaignSetting" in each
    } == {"Android": ("example.tea", "3000000"), "iOS": ("123456", "3000000")}
    write_apps(tmp_path, PLAY, target_cpi=3)
    left = by_store(await update(live.out, drawing()))
    assert [left[each].asset_groups[0].status for each in ("google_play", "app_store")] == [
        Status.ENABLED,
        Status.PAUSED,
    ]
    await live.push()
    await live.assert_in_step()


async def test_an_app_that_gets_no_campaign_is_named(tmp_path):
    outcome = await generated(write_apps(tmp_path, APPLE, PLAY, tracking=False), tmp_path / "out")
    assert [*by_store(outcome)] == ["google_play"]
    assert "The App Store app gets no campaign" in outcome.input.notes[0]
    write_apps(tmp_path, APPLE, PLAY)
    outcome = await update(tmp_path / "out", drawing())
    assert (outcome.status, [*by_store(outcome)]) == ("success", ["google_play"])
    assert any("No campaign promotes the app_store app" in each for each in outcome.notes)


def test_a_run_of_format_1_keeps_its_app(tmp_path):
    run_dir = shutil.copytree(ROOT / "tests/fixtures/run-v1", tmp_path / "run")
    stored = json.loads((run_dir / "workspace.json").read_bytes())
    stored["input"]["app"] = PLAY
    (run_dir / "workspace.json").write_text(json.dumps(stored), encoding="utf-8")
    assert read_run(run_dir).workspace.input.apps == (App(**PLAY),)
