"""A run that a released version stored must open, whole, in every later one."""

import json
import shutil
from pathlib import Path

import pytest

from mads_core.check import check
from mads_core.input import load_input
from mads_core.run import RunConfig, export_run, generate, revise
from mads_core.workspace import read_exported, read_workspace
from tests.support.scripts import FINISH, scripted, turn

STORED = sorted((Path(__file__).parents[2] / "fixtures").glob("run-v*"))


@pytest.fixture(params=STORED, ids=lambda path: path.name)
def stored(request, tmp_path):
    return shutil.copytree(request.param, tmp_path / request.param.name)


def holds(whole, part):
    """Whether `whole` has all of `part`. A later release may add fields."""
    if isinstance(part, dict):
        return all(key in whole and holds(whole[key], value) for key, value in part.items())
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(holds, whole, part))
    return whole == part


def test_every_format_version_has_a_stored_run():
    assert [path.name for path in STORED] == ["run-v1"]


async def test_it_exports_the_account_that_it_did(stored):
    exported = read_exported(stored)
    result = await export_run(stored)
    assert (result.exit_code, result.account) == (0, exported)
    assert (
        len([name for name in result.files if name.endswith(".jpg")])
        == len(list(stored.glob("pictures/*.jpg")))
        > 0
    )
    assert (await check(stored)).exit_code == 0


async def test_nothing_is_lost_when_it_is_saved_again(stored):
    before = json.loads((stored / "workspace.json").read_bytes())
    (stored / "journal.ndjson").touch()
    assert (await generate(None, scripted(), None, RunConfig(resume=stored))).exit_code == 0
    after = json.loads((stored / "workspace.json").read_bytes())
    assert holds(after, {key: value for key, value in before.items() if key != "settings"})


async def test_it_can_be_revised(stored):
    result = await revise(stored, "change nothing", scripted(plan=[turn(FINISH)]))
    assert (result.exit_code, result.account) == (0, read_exported(stored))


def test_its_input_files_still_load(stored):
    assert load_input(stored / "input" / "business.toml").business == read_workspace(stored).input.business
