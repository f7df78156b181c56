import json
from dataclasses import replace

import pytest
from click.testing import CliRunner

from mads_cli.commands import generate, init
from mads_core.offline import OfflineModel
from tests.support import websites
from tests.support.sites import Site
from tests.support.vendors import KEY, MODELS, FakeVendor, Fault

OFFLINE = ("--provider", "offline")
SITES = [
    (websites.shop, "USD", "anthropic"),
    (websites.plumber, "BRL", "openai"),
    (websites.app_shell, "GBP", "gemini"),
    (websites.hand_made, "GBP", "deepseek"),
]


class Researcher(OfflineModel):
    """The offline drafter, with made-up findings when it is offered web search."""

    async def complete(self, request):
        response = await super().complete(replace(request, web_search=False))
        for call in response.tool_calls:
            if call.name == "write_research" and request.web_search:
                call.arguments["opportunities"][0]["sources"] = [
                    f"https://guide.example/{n}" for n in range(3)
                ]
        return response


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MADS_ALLOW_PRIVATE_HOSTS", "1")
    with Site() as site:
        yield site


def run_init(site, *options, currency="USD"):
    required = ("--from-url", site.url(), "--daily-budget", "50", "--currency", currency)
    return CliRunner().invoke(init.command, [*required, *options], catch_exceptions=False)


def through(vendor, provider, monkeypatch):
    monkeypatch.setenv(f"{provider.upper()}_API_KEY", KEY)
    return ("--provider", provider, "--model", MODELS[provider], "--base-url", vendor.base_url(provider))


def assert_generates(folder, options):
    generated = CliRunner().invoke(generate.command, options, catch_exceptions=False)
    assert generated.exit_code == 0, generated.output
    assert list(folder.glob("out/*/google-ads/editor/account.csv"))


@pytest.mark.parametrize(("build", "currency"), [each[:2] for each in SITES])
def test_init_then_generate_offline(site, tmp_path, build, currency):
    build(site)
    drafted = run_init(site, *OFFLINE, currency=currency)
    assert drafted.exit_code == 0, drafted.output
    assert "mads generate business.toml --provider offline" in drafted.output
    assert_generates(tmp_path, OFFLINE)


@pytest.mark.parametrize(("build", "currency", "provider"), SITES)
def test_init_then_generate_through_a_vendor(site, tmp_path, monkeypatch, build, currency, provider):
    build(site)
    with FakeVendor(Researcher()) as vendor:
        options = through(vendor, provider, monkeypatch)
        drafted = run_init(site, *options, currency=currency)
        assert drafted.exit_code == 0, drafted.output
        assert_generates(tmp_path, options)
    assert vendor.rejections == []
    assert (b"guide.example" in (tmp_path / "research.md").read_bytes()) == (provider != "deepseek")


def test_a_focus_leads_to_an_account(site, tmp_path):
    websites.shop(site)
    assert run_init(site, *OFFLINE, "--focus", "--from-url", site.url("/products/earl-grey")).exit_code == 0
    assert_generates(tmp_path, OFFLINE)


@pytest.mark.parametrize("provider", ["anthropic", "openai", "gemini"])
def test_a_refused_search_tool_lifts_the_sources_rule_and_is_told(site, monkeypatch, provider):
    websites.shop(site)
    with FakeVendor(OfflineModel(), faults=lambda exchange: Fault.REFUSE_WEB_SEARCH) as vendor:
        drafted = run_init(site, *through(vendor, provider, monkeypatch))
    assert drafted.exit_code == 0, drafted.output
    assert "without web search" in drafted.output


def test_no_web_search_offers_no_search_tool(site, monkeypatch):
    websites.shop(site)
    with FakeVendor(OfflineModel()) as vendor:
        assert run_init(site, *through(vendor, "anthropic", monkeypatch), "--no-web-search").exit_code == 0
    assert {exchange.request.web_search for exchange in vendor.exchanges} == {False}


def test_a_failed_mission_exits_1_and_writes_no_file(site, tmp_path):
    websites.shop(site)
    drafted = run_init(site, *OFFLINE, "--max-turns", "1")
    assert (drafted.exit_code, [path.name for path in tmp_path.iterdir()]) == (1, [".mads"])
    assert "--max-turns" in drafted.output


def test_existing_files_need_force(site):
    websites.shop(site)
    options = (*OFFLINE, "--out-dir", "ads/tea")
    assert run_init(site, *options).exit_code == 0
    again = run_init(site, *options)
    assert (again.exit_code, "--force" in again.output) == (2, True)
    forced = run_init(site, *options, "--force", "--format", "json")
    events = [json.loads(line)["event"] for line in forced.stdout.splitlines()]
    assert (events[-1]["type"], events[-1]["exit_code"]) == ("run_finished", 0)


def test_a_private_address_is_bad_input(site, monkeypatch):
    monkeypatch.delenv("MADS_ALLOW_PRIVATE_HOSTS")
    refused = run_init(site, *OFFLINE)
    assert (refused.exit_code, site.requests) == (2, [])
    assert "MADS_ALLOW_PRIVATE_HOSTS=1" in refused.output
