import asyncio
import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from mads_cli.commands.optimize import command
from mads_core.input import load_input
from mads_core.offline import OfflineModel
from mads_core.run import RunConfig, generate
from mads_core.workspace.folder import find_run
from mads_core.workspace.optimization import read_optimization
from tests.support.reports import offline, save, search
from tests.support.vendors import FakeVendor

PLUMBER = Path(__file__).parents[2] / "docs" / "examples" / "plumber"


@pytest.fixture
def optimize(tmp_path, monkeypatch):
    def optimize(reports, *arguments, provider="offline"):
        given = [
            "--reports",
            reports,
            "--provider",
            provider,
            "--out",
            tmp_path / "out",
            "--allow-old-reports",
            *arguments,
        ]
        words = list(map(str, given))
        # The advice to try again repeats the command line.
        monkeypatch.setattr("sys.argv", ["mads", "optimize", *words])
        return CliRunner().invoke(command, words, catch_exceptions=False)

    return optimize


def test_the_example_gives_a_change_file(optimize, tmp_path):
    result = optimize(PLUMBER / "reports", "--business", PLUMBER / "business.toml", "--target-cpa", "70")
    [changes] = (tmp_path / "out").glob("*/google-ads/editor/changes.csv")
    assert result.exit_code == 0
    assert "read keywords.csv: keywords, 2026-10-01 to 2026-12-31, 23 rows" in result.stdout
    assert "7 changes to import." in result.stdout
    assert f"Import: {changes}" in result.stdout


def test_the_examples_reports_are_of_its_account(optimize, tmp_path):
    asyncio.run(
        generate(load_input(PLUMBER / "business.toml"), offline(), None, RunConfig(out=tmp_path / "out"))
    )
    result = optimize(PLUMBER / "reports", tmp_path / "out", "--target-cpa", "70")
    assert "7 changes to import." in result.stdout
    assert read_optimization(find_run(tmp_path / "out")).differences == ()


@pytest.mark.parametrize(
    ("target", "message"), [("0", "no return"), ("much", "no return"), ("400", "400% or 40000%")]
)
def test_a_bad_target_return_is_exit_2(optimize, target, message):
    result = optimize(PLUMBER / "reports", "--target-roas", target)
    assert result.exit_code == 2
    assert message in result.stderr


def test_a_hosted_model_does_the_same_through_its_sdk(optimize, monkeypatch):
    with FakeVendor(OfflineModel()) as vendor:
        monkeypatch.setenv("MADS_API_KEY", vendor.key)
        options = ("--model", "any", "--base-url", f"{vendor.url}/v1", "--target-cpa", "70")
        result = optimize(PLUMBER / "reports", *options, provider="openai-compat")
    assert "7 changes to import." in result.stdout


def test_skipped_files_are_named_and_no_change_is_exit_0(optimize, tmp_path):
    folder = save(tmp_path / "reports" / "terms.csv", [search("tea", 90, 10)]).parent
    (folder / "invoice.pdf").write_bytes(b"%PDF")
    result = optimize(folder)
    assert result.exit_code == 0
    assert "skipped invoice.pdf: not a .csv, .tsv or .xlsx file" in result.stdout
    assert "Nothing worth changing." in result.stdout


def test_no_usable_report_is_exit_2(optimize, tmp_path):
    (tmp_path / "notes.csv").write_text("a,b,c\n1,2,3\n", encoding="utf-8")
    result = optimize(tmp_path)
    assert result.exit_code == 2
    assert "holds no usable report" in result.stderr
    assert "notes.csv: has no Search term" in result.stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("target", ["0", "cheap", "1.000"])
def test_a_bad_target_is_exit_2(optimize, target):
    result = optimize(PLUMBER / "reports", "--target-cpa", target)
    assert result.exit_code == 2
    assert "--target-cpa: " in result.stderr


def test_a_failed_mission_is_exit_1_and_points_to_the_evidence(optimize, tmp_path):
    (tmp_path / "script.json").write_text('{"missions": {}}', encoding="utf-8")
    result = optimize(PLUMBER / "reports", "--model", tmp_path / "script.json", provider="replay")
    assert result.exit_code == 1
    assert "report.html" in result.stderr
    assert "Next: mads optimize " in result.stderr


def test_json_prints_events_and_nothing_else(optimize):
    lines = optimize(PLUMBER / "reports", "--format", "json").stdout.splitlines()
    types = [json.loads(line)["event"]["type"] for line in lines]
    assert (types[0], types[-1]) == ("run_started", "run_finished")
