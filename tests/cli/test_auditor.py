"""The auditor through the command and a vendor's SDK."""

import json

import pytest

from mads_core.offline import OfflineModel
from tests.support.builders import COFFEE
from tests.support.command import OFFLINE, mads, only_run
from tests.support.editor import edit_file
from tests.support.scripts import doubting, is_a_reading
from tests.support.vendors import KEY, MODELS, FakeVendor, Fault

MODEL = MODELS["anthropic"]


@pytest.fixture
def vendor():
    with FakeVendor(OfflineModel(), auditor=doubting("Award")) as vendor:
        yield vendor


@pytest.fixture
def with_vendor(vendor, tmp_path):
    def run(*words):
        provider = ("--provider", "anthropic", "--model", MODEL, "--base-url", vendor.url)
        return mads(*words, *provider, "--skip-url-check", cwd=tmp_path, env={"ANTHROPIC_API_KEY": KEY})

    return run


def report(folder):
    return (only_run(folder) / "report.md").read_text("utf-8").replace("\\", "")


@pytest.mark.parametrize(("options", "model"), [((), MODEL), (("--auditor-model", "other"), "other")])
def test_a_provider_with_a_model_has_an_auditor(vendor, with_vendor, tmp_path, options, model):
    assert with_vendor("generate", COFFEE, *options).returncode == 0
    assert {each.body["model"] for each in vendor.exchanges if is_a_reading(each.request)} == {model}
    assert f"As auditor, anthropic ({model}) read" in report(tmp_path)


def test_a_failing_auditor_can_be_left_out_at_no_further_cost(vendor, with_vendor, tmp_path):
    vendor.fault_for = lambda exchange: Fault.BAD_KEY if is_a_reading(exchange.request) else None
    failed = with_vendor("generate", COFFEE)
    assert (failed.returncode, "--auditor-model" in failed.stdout + failed.stderr) == (1, True)
    paid = len(vendor.exchanges)
    assert with_vendor("generate", "--resume", "out", "--auditor-model", "none").returncode == 0
    assert (len(vendor.exchanges), "No auditor read these texts" in report(tmp_path)) == (paid, True)


def test_check_asks_the_auditor_only_when_told_to(vendor, with_vendor, tmp_path):
    def add_a_claim(rows):
        next(row for row in rows if row.get("Headline 1"))["Headline 4"] = "Award-Winning Beans"

    mads("generate", COFFEE, *OFFLINE, cwd=tmp_path)
    edit_file(only_run(tmp_path), add_a_claim)
    words = ("check", "out", "--business", COFFEE)
    assert ("Passed" in with_vendor(*words).stdout, vendor.exchanges) == (True, [])
    result = with_vendor(*words, "--auditor")
    assert (result.returncode, "but the auditor doubts 1 text" in result.stdout) == (0, True)
    events = map(json.loads, with_vendor(*words, "--auditor", "--format", "json").stdout.splitlines())
    warnings = [each for line in events for each in line.get("event", line).get("warnings", ())]
    assert [each["row"] > 1 for each in warnings if each["code"] == "W41"] == [True]
    vendor.fault_for = lambda exchange: Fault.BAD_KEY
    failed = with_vendor(*words, "--auditor")
    assert (failed.returncode, "Passed" in failed.stderr, "read 0 of" in failed.stderr) == (1, False, True)


@pytest.mark.parametrize(
    ("options", "advice"), [((), "add --business"), (("--business", COFFEE), "choose one with a model")]
)
def test_check_says_what_an_auditor_needs(tmp_path, options, advice):
    mads("generate", COFFEE, *OFFLINE, cwd=tmp_path)
    result = mads("check", "out", "--auditor", *options, *OFFLINE, cwd=tmp_path)
    assert (result.returncode, advice in result.stderr) == (2, True)
