"""`login`, `push`, and `--customer`, as a user runs them."""

import json
import os
import re
import stat
import subprocess
import sys
from itertools import count
from urllib.request import ProxyHandler, build_opener

import pytest

from tests.support.command import MADS, OFFLINE, mads
from tests.support.google_ads import SECRETS, FakeGoogleAds
from tests.support.google_ads.views import contents
from tests.support.mugs import Shop

PUSH = ("push", "out", "--customer", "123-456-7890", "--skip-url-check")
ON_POSIX = pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal or file modes")


@pytest.fixture
def google(monkeypatch):
    with FakeGoogleAds() as google:
        for name, value in google.environment.items():
            monkeypatch.setenv(name, value)
        yield google


@pytest.fixture
async def shop(tmp_path):
    shop = Shop(tmp_path)
    await shop.generate()
    return shop


def run(shop, *arguments):
    done = mads(*arguments, cwd=shop.folder, stdin=subprocess.DEVNULL)
    return done.returncode, done.stdout + done.stderr


def at_a_terminal(shop, typed, *arguments):
    import pty

    ours, theirs = pty.openpty()
    os.write(ours, typed.encode())
    done = mads("--format", "pretty", *arguments, cwd=shop.folder, stdin=theirs)
    os.close(ours), os.close(theirs)
    return done.returncode, done.stdout + done.stderr


def test_from_a_dry_run_to_running_campaigns(shop, google):
    code, said = run(shop, *PUSH)
    assert (code, google.operations, "Next: mads push out" in said, "--yes" in said) == (2, [], True, True)
    for wanted in (
        "Create: 3 campaigns",
        "$0.00 -> $0.00, and $60.00 more",
        "of Explorer access (2,880 a day)",
    ):
        assert wanted in said
    assert re.findall("Campaign added|Daily budget:", said) == ["Campaign added", "Daily budget:"] * 3
    code, said = run(shop, *PUSH, "--dry-run")
    assert (code, google.operations, "Google accepts the plan" in said, (shop.out / "pushes").exists()) == (
        0,
        [],
        True,
        False,
    )
    code, said = run(shop, "-vv", *PUSH, "--yes")
    assert (code, "--enable" in said, len(re.findall(r"\[push\] .* of \d+ operations", said))) == (0, True, 3)
    code, more = run(shop, "--format", "json", "push", "out", "--enable", "--yes", "--skip-url-check")
    numbers = [json.loads(line)["seq"] for line in more.splitlines() if line.startswith("{")]
    assert (code, numbers, "$0.00 -> $60.00" in more) == (0, list(range(1, len(numbers) + 1)), True)
    assert {each["status"] for each in google.account.all("campaign")} == {"ENABLED"}
    assert "is up to date" in run(shop, *PUSH)[1]
    written = [path.read_bytes() for path in shop.folder.rglob("*") if path.is_file()]
    assert not any(
        secret.encode() in each for secret in SECRETS.values() for each in (*written, said.encode())
    )
    shop.settings["daily"] = 90
    shop.save()
    assert "mads push out" in run(shop, "update", "out", *OFFLINE)[1]


@ON_POSIX
def test_it_asks_about_the_place_and_the_plan(shop, google):
    shop.settings["locations"] = ["Austin,United States"]
    shop.save()
    assert (
        mads("update", "out", *OFFLINE, cwd=shop.folder, env={"GOOGLE_ADS_REFRESH_TOKEN": ""}).returncode == 0
    )
    code, said = at_a_terminal(shop, "2\n\n", *PUSH)
    assert (code, "Nothing was sent" in said, google.operations) == (0, True, [])
    assert "2. Austin,Minnesota,United States (City, ID 1500002)" in said
    assert at_a_terminal(shop, "2\ny\n", *PUSH)[0] == 0
    assert "/1500002" in str(contents(google.account))


def test_generate_uses_credentials_that_are_there_and_does_without_broken_ones(shop, google):
    shop.settings["locations"] = ["Austin,Texas,United States"]
    shop.save()
    assert "ID 1500001" in run(shop, "generate", *OFFLINE)[1]
    assert "only with Basic access" in run(shop, "generate", *OFFLINE, "--customer", "1234567890")[1]
    done = mads("generate", *OFFLINE, cwd=shop.folder, env={"GOOGLE_ADS_REFRESH_TOKEN": "dead"})
    assert (done.returncode, "could not be verified" in done.stdout) == (0, True)


def test_a_process_that_is_killed_as_each_request_lands_doubles_nothing(shop, google):
    for _ in count():
        with subprocess.Popen(
            [*MADS, *PUSH, "--yes", "--enable"], cwd=shop.folder, stdout=subprocess.DEVNULL
        ) as process:
            google.after_request = lambda: google.requests[-1][0] == "mutate" and process.kill()
        if process.returncode == 0:
            break
        assert process.returncode != 1
    assert [(each["status"], bool(each["adGroup"])) for each in contents(google.account).values()] == [
        ("ENABLED", True)
    ] * 3
    assert len([each for each in google.requests if each[0] == "mutate"]) == 6


def test_a_refusal_and_a_spent_quota_say_what_to_do(shop, google):
    google.account.policy = {"summit-mug": "TRADEMARKS"}
    code, said = run(shop, *PUSH, "--yes")
    assert (
        code,
        "POLICY_FINDING Kiln Yard - Catalog > Summit Mug" in said,
        "--exempt TRADEMARKS" in said,
    ) == (3, True, True)
    google.quota = google.used + 30
    code, said = run(shop, *PUSH, "--yes", "--exempt", "TRADEMARKS")
    assert (code, "quota" in said, "The same command finishes the job" in said) == (1, True, True)


def test_a_dry_run_that_spends_the_quota_leads_on_to_the_push(shop, google):
    google.quota = 60
    code, said = run(shop, *PUSH, "--dry-run")
    assert (code, "starts over" in said) == (1, True)
    assert "mads push out --customer 123-456-7890 --skip-url-check" in said


def test_pull_check_and_optimize_read_the_account(shop, google):
    assert run(shop, *PUSH, "--yes", "--enable")[0] == 0
    account, live = google.account, ("--customer", "1234567890", "--skip-url-check")
    group = account.named("adGroup", "Harbor Mug")
    account.create(
        "adGroupCriterion",
        adGroup=group["resourceName"],
        keyword={"text": "harbor", "matchType": "PHRASE"},
        negative=True,
    )
    account.all("adGroupCriterion", account.named("adGroup", "Ember Cup"))[0] |= {
        "approvalStatus": "DISAPPROVED",
        "disapprovalReasons": ["HEALTH"],
    }
    code, said = run(shop, "check", *live)
    assert (
        code,
        "Kiln Yard - Catalog > Harbor Mug: " in said,
        "does not serve: HEALTH" in said,
        ", row" in said,
    ) == (3, True, True, False)
    assert run(shop, "check", *live, "--report", "audit.md")[0] == 3
    assert "123-456-7890" in (shop.folder / "audit.md").read_text("utf-8").replace("\\", "")
    code, said = run(
        shop, "optimize", "--customer", "1234567890", "--provider", "offline", "--out", "results"
    )
    assert (code, "Google Ads: keywords" in said) == (0, True)
    assert re.search(r"read Google Ads: keywords, [\d-]+ to [\d-]+, \d+ rows", said)
    code, said = run(shop, "pull", *live, "--into", "out")
    assert (code, "1 negative added" in said, "HEALTH" in said) == (0, True, True)
    assert run(shop, "pull", *live, "--business", "business.toml", "--out", "adopted")[0] == 0
    assert [
        run(shop, *each)[0]
        for each in (("check",), ("check", "out", *live), ("push", "out", "--customer", "12"))
    ] == [2] * 3


def test_a_pull_that_says_that_it_wrote_nothing_has_left_the_ledger(shop, google):
    def written():
        return {path: path.read_bytes() for path in shop.out.rglob("*") if path.is_file()}

    assert run(shop, *PUSH, "--yes", "--enable")[0] == 0
    google.account.update(google.account.named("adGroup", "Harbor Mug"), status="PAUSED")
    before = written()
    code, said = run(shop, "pull", *PUSH[2:], "--into", str(shop.runs[0]))
    assert (code, "has a later version" in said, "Nothing was spent or written" in said) == (2, True, True)
    assert written() == before


@ON_POSIX
def test_login_saves_a_private_file_and_lists_the_accounts(tmp_path, monkeypatch):
    path = tmp_path / "google-ads.yaml"
    monkeypatch.setenv("GOOGLE_ADS_CONFIGURATION_FILE_PATH", str(path))
    assert mads("login", cwd=tmp_path).returncode == 2
    with FakeGoogleAds() as google:
        google.accessible = [google.manager]
        path.write_text(f"# Mine\nendpoint: {google.url}\nrefresh_token: old\n", "utf-8")
        client = {"client_id": "mine", "client_secret": SECRETS["client_secret"]}
        client |= {"auth_uri": f"{google.url}/auth", "token_uri": f"{google.url}/token"}
        (tmp_path / "client.json").write_text(json.dumps({"installed": client}), "utf-8")
        command = [*MADS, "-vv", "login", "client.json", "--no-browser"]
        with subprocess.Popen(
            command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        ) as process:
            address = next(line for line in process.stdout if line.startswith(google.url))
            assert b"go back to mads" in build_opener(ProxyHandler({})).open(address.strip()).read()
            said = process.stdout.read()
        assert (process.returncode, "123-456-7890: Test Shop (USD, through 987-654-3210)" in said) == (
            0,
            True,
        )
        assert not any(secret in said for secret in SECRETS.values())
        assert (stat.S_IMODE(path.stat().st_mode), path.read_text("utf-8").startswith("# Mine")) == (
            0o600,
            True,
        )
        assert "2 accounts" in mads("login", cwd=tmp_path).stdout


async def test_the_input_names_the_account_unless_the_runs_went_elsewhere(tmp_path, google):
    shop = Shop(tmp_path)
    shop.settings["more"] = '[google_ads]\ncustomer_id = "123-456-7890"'
    await shop.generate()
    assert run(shop, "push", "out", "--yes", "--skip-url-check")[0] == 0
    assert len(contents(google.account)) == 3
    assert run(shop, "pull", "--into", "out", "--skip-url-check")[0] == 0
    assert run(shop, "check", "--business", "business.toml", "--skip-url-check")[0] == 0
    shop.settings["more"] = '[google_ads]\ncustomer_id = "999-456-7890"'
    await shop.update()
    for command in (("push", "out", "--yes"), ("pull", "--into", "out")):
        code, said = run(shop, *command, "--skip-url-check")
        assert (code, "google_ads.customer_id: is 999-456-7890, but" in said) == (2, True)
    code, said = run(shop, *PUSH)
    assert (code, "not the account that google_ads.customer_id names" in said) == (0, True)
