"""The commands that follow the first run, and the next commands that they print."""

import asyncio
import shlex
from datetime import date

import pytest

from mads_core.input import load_input
from mads_core.offline import OfflineModel
from mads_core.run import RunConfig, generate
from tests.support.command import OFFLINE, mads
from tests.support.editor import ACCOUNT_FILE, CHANGES_FILE, edit_file, row_of, rows_in, save_rows
from tests.support.mugs import Shop
from tests.support.scripts import offline, thinking

SKIP = "--skip-url-check"


@pytest.fixture
def shop(tmp_path):
    shop = Shop(tmp_path)
    assert mads("generate", shop.save(), *OFFLINE, cwd=tmp_path).returncode == 0
    return shop


def run(shop, *arguments):
    shop.save()
    return mads(*arguments, cwd=shop.folder)


def follow(shop, done):
    """Run the command that `done` ended with."""
    command = (done.stdout + done.stderr).rpartition("mads ")[2].splitlines()[0]
    return mads(*shlex.split(command), cwd=shop.folder)


def test_update_finds_its_run_its_input_and_its_provider(shop):
    assert (run(shop, "update", "out", SKIP).returncode, len(shop.runs)) == (0, 1)
    shop.add("Lantern Mug")
    shop.items["ember-cup"]["availability"] = "out of stock"
    done = run(shop, "update", "out", SKIP)
    assert (done.returncode, "Ember Cup" in done.stdout) == (0, True)
    rows = rows_in(shop.runs[-1] / CHANGES_FILE)
    assert {row.get("Ad Group") for row in rows} - {None} == {"Lantern Mug", "Ember Cup"}


@pytest.mark.parametrize("is_edited", [False, True])
def test_a_check_that_finds_an_ended_sale_prints_the_update_that_ends_it(tmp_path, is_edited):
    shop = Shop(tmp_path)
    shop.items["harbor-mug"] |= {"sale_price": "9 USD", "sale_price_effective_date": "2020-03-01/2020-03-15"}
    advertiser = load_input(shop.save(), today=date(2020, 3, 1))
    asyncio.run(generate(advertiser, offline(), None, RunConfig(out=shop.out)))

    def write_path(text):
        edit_file(shop.runs[0], lambda rows: row_of(rows, "Ad type", "Ember Cup").update({"Path 1": text}))

    write_path("x" * (99 if is_edited else 9))
    found = run(shop, "check", "out", SKIP)
    assert (found.returncode, "account.csv" in found.stderr) == (3, is_edited)
    write_path("Cups")
    assert (follow(shop, found).returncode, run(shop, "check", "out", SKIP).returncode) == (0, 0)


def test_an_update_that_stops_to_ask_prints_the_command_that_answers(shop):
    for key in list(shop.items)[1:]:
        del shop.items[key]
    asked = run(shop, "update", "out", SKIP)
    assert (asked.returncode, follow(shop, asked).returncode, len(shop.runs)) == (2, 0, 2)


def test_a_false_price_without_a_writer_ends_in_a_command_that_works(tmp_path):
    shop = Shop(tmp_path)
    asyncio.run(shop.generate(thinking(lambda request, brief: OfflineModel().complete(request))))
    shop.settings["offer"] = "Free shipping over $55."
    failed = run(shop, "export", "out", "--business", "business.toml", SKIP)
    assert (failed.returncode, follow(shop, failed).returncode) == (3, 0)


def test_a_bad_edit_exits_3_with_its_row(shop):
    edit_file(
        shop.runs[0], lambda rows: row_of(rows, "Ad type", "Ember Cup").update({"Headline 2": "x" * 31})
    )
    rows = rows_in(shop.runs[0] / ACCOUNT_FILE)
    done = run(shop, "export", "out", SKIP)
    assert done.returncode == 3
    assert f"row {rows.index(row_of(rows, 'Ad type', 'Ember Cup')) + 2}" in done.stdout + done.stderr


def test_pull_adopts_and_merges(shop):
    rows = rows_in(shop.runs[0] / ACCOUNT_FILE)
    row_of(rows, "", "Ember Cup")["Max CPC"] = "3.21"
    save_rows(shop.folder / "export.csv", rows)
    assert run(shop, "pull", "export.csv", "--into", "out", SKIP).returncode == 0
    assert (
        run(shop, "pull", "export.csv", "--business", "business.toml", "--out", "new", SKIP).returncode == 0
    )
    for run_dir in (shop.runs[-1], *shop.folder.glob("new/2*")):
        assert row_of(rows_in(run_dir / ACCOUNT_FILE), "", "Ember Cup")["Max CPC"] == "3.21"
        assert not (run_dir / CHANGES_FILE).exists()


def test_a_plan_only_run_prints_the_command_that_goes_on(tmp_path):
    shop = Shop(tmp_path)
    planned = run(shop, "generate", *OFFLINE, "--plan-only")
    assert (planned.returncode, (shop.runs[0] / ACCOUNT_FILE).exists()) == (0, False)
    assert (follow(shop, planned).returncode, (shop.runs[0] / ACCOUNT_FILE).exists()) == (0, True)
