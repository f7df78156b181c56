import json
from unittest.mock import patch

import pytest
from click.testing import CliRunner

from mads_cli.commands.check import command
from mads_core.drafting.resolve import resolve_account
from mads_core.google.editor import write_editor
from tests.support.builders import COFFEE, make_input
from tests.support.drafting import group_draft, make_drafts, planned_campaign, planned_group
from tests.support.sites import Site


def check(*arguments):
    words = list(map(str, arguments))
    # The advice to check again repeats the command line.
    with patch("sys.argv", ["mads", "check", *words]):
        return CliRunner().invoke(command, words, catch_exceptions=False)


@pytest.fixture
def account_file(tmp_path):
    def write(drafts):
        path = tmp_path / "account.csv"
        path.write_bytes(write_editor(resolve_account(make_input(), drafts)))
        return path

    return write


def with_description(text):
    return make_drafts(groups=[group_draft(descriptions=(text,))])


def test_a_clean_account_exits_0_and_nothing_is_written(account_file, tmp_path):
    path = account_file(make_drafts())
    result = check(path, "--skip-url-check")
    assert result.exit_code == 0
    assert "Passed: 0 errors, 0 warnings." in result.stdout
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("output", ["plain", "pretty", "github"])
def test_a_finding_names_its_campaign_group_and_row_and_exits_3(account_file, output):
    result = check(account_file(with_description("[bold]Tea!!")), "--skip-url-check", "--format", output)
    assert result.exit_code == 3
    assert "E40 Teas > Sencha, row " in result.stdout
    assert '"[bold]Tea!!"' in result.stdout
    assert "mads check " in result.stderr
    assert ("::error title=E40::" in result.stdout) == (output == "github")


def test_json_gives_the_validation_event_and_nothing_but_events(account_file):
    result = check(account_file(with_description("Tea!!")), "--skip-url-check", "--format", "json")
    *_, last = (json.loads(line)["event"] for line in result.stdout.splitlines())
    (finding,) = last["errors"]
    assert (last["type"], finding["code"], finding["campaign"], finding["group"]) == (
        "validation",
        "E40",
        "Teas",
        "Sencha",
    )
    assert finding["row"] > 1


def test_a_business_file_adds_the_claim_rule(account_file):
    path = account_file(with_description("Save 35% today."))
    assert check(path, "--skip-url-check").exit_code == 0
    result = check(path, "--skip-url-check", "--business", COFFEE)
    assert result.exit_code == 3
    assert 'claims "35%"' in result.stdout


def test_pages_are_requested_unless_that_is_skipped(account_file, monkeypatch):
    monkeypatch.setenv("MADS_ALLOW_PRIVATE_HOSTS", "1")
    with Site() as site:
        campaign = planned_campaign(groups=(planned_group(final_url=site.url("/gone")),))
        path = account_file(make_drafts(campaign, assets=()))
        assert check(path, "--skip-url-check").exit_code == 0
        assert site.requests == []
        result = check(path)
    assert result.exit_code == 3
    assert "E15 Teas > Sencha, row " in result.stdout


def test_a_path_without_an_account_exits_2_and_names_it(tmp_path):
    result = check(tmp_path / "missing.csv", "--skip-url-check")
    assert result.exit_code == 2
    assert "missing.csv" in result.stderr


@pytest.mark.parametrize("name", ["audit.html", "audit.md"])
def test_a_report_holds_the_findings_as_text_and_no_local_path(account_file, tmp_path, name):
    file = account_file(with_description("Call <b>now</b> for tea!!"))
    result = check(file, "--skip-url-check", "--report", tmp_path / "for" / name)
    audit = (tmp_path / "for" / name).read_text(encoding="utf-8")
    assert result.exit_code == 3
    assert f"Audit: {tmp_path / 'for' / name}" in result.stderr
    assert all(each in audit for each in ("to repair", "E40", "Call &lt;b", "pages were not visited"))
    assert "<b>now" not in audit
    assert str(tmp_path) not in audit


@pytest.mark.parametrize("name", ["report.html", "notes.md"])
def test_a_report_replaces_only_an_earlier_audit(account_file, tmp_path, name):
    file, report = account_file(make_drafts()), tmp_path / name
    assert [check(file, "--skip-url-check", "--report", report).exit_code for _ in "12"] == [0, 0]
    report.write_text("# My notes", encoding="utf-8")
    assert check(file, "--skip-url-check", "--report", report).exit_code == 2
    assert report.read_text(encoding="utf-8") == "# My notes"


def test_a_report_cannot_take_the_place_of_the_export(account_file):
    file = account_file(make_drafts())
    before = file.read_bytes()
    result = check(file, "--skip-url-check", "--report", file)
    assert (result.exit_code, file.read_bytes()) == (2, before)
    assert ".html or .md" in result.stderr
