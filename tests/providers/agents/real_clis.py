"""The real CLIs against the fake vendor. Only test_real_clis.py, which shuts out the network, runs these."""

import fcntl
import json
import os
import re
import signal
import socket
import struct
import subprocess
import sys
import threading
import time
from base64 import urlsafe_b64encode
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import psutil
import pytest

from mads_core.agent import ChatResponse, ScriptedChatModel, ToolCall
from mads_core.offline import OfflineModel
from mads_core.usage import Usage
from mads_providers.agents.driver import AGENTS, CliDriver, cli_driver
from mads_providers.agents.programs import PROGRAMS
from mads_providers.prices import priced
from tests.support.agent_clis import LAST_WORDS, PREFIXES, installed, offered, plant, vendor_for
from tests.support.agent_clis_notes import SYSTEM, take_notes
from tests.support.builders import COFFEE
from tests.support.vendors import KEY, Fault, Raw

BUILT_IN = {
    "claude-cli": set(),
    "codex-cli": {"functions--exec", "functions--wait", "functions--send_message_to_user_async"},
    "gemini-cli": set(),
}
WEB_SEARCH = {"claude-cli": "WebSearch", "codex-cli": "web__run", "gemini-cli": "google_web_search"}
KEY_VARIABLES = {
    "claude-cli": "ANTHROPIC_API_KEY",
    "codex-cli": "CODEX_API_KEY",
    "gemini-cli": "GEMINI_API_KEY",
}
MADS_TOOLS = (
    *("get_business", "query_catalog", "set_brand_kit", "set_account_plan", "finish"),
    *("get_brief", "upsert_ad_group", "set_campaign_negatives", "set_assets", "validate"),
    "report_texts",
)
MODELS = {"claude-cli": "claude-sonnet-5-6", "codex-cli": "gpt-6.3-astra", "gemini-cli": "gemini-3.8-flash"}
PLANTED = "planted-by-the-user"
SET_INTERFACE_FLAGS, INTERFACE_UP = 0x8914, 1


@pytest.fixture(params=PROGRAMS)
def provider(request, bare_machine, tmp_path, monkeypatch):
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "run test_real_clis.py instead"
    with socket.socket() as control:
        fcntl.ioctl(control, SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", INTERFACE_UP))
    # Not Node's own folder, which may hold the developer's copies of the CLIs.
    node = tmp_path / "bin" / "node"
    node.write_text(f'#!/bin/sh\nexec "{os.environ["ISOLATED_NODE"]}" "$@"\n', encoding="utf-8")
    node.chmod(0o700)
    monkeypatch.setenv(PROGRAMS[request.param].variable, str(installed(request.param)))
    monkeypatch.setenv("TMPDIR", str(tmp_path / "tmp"))
    # mads itself turns off the telemetry of the other two.
    monkeypatch.setenv("DISABLE_TELEMETRY", "1")
    monkeypatch.setenv("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1")
    return request.param


@pytest.fixture
def aim(provider, monkeypatch):
    """Point the CLI at a vendor, with a key in the environment."""

    def at(vendor, key=KEY):
        monkeypatch.setenv("ANTHROPIC_BASE_URL", vendor.url)
        plant({".codex/config.toml": f'openai_base_url = "{vendor.url}/v1"'})
        if key:
            monkeypatch.setenv("GOOGLE_GEMINI_BASE_URL", vendor.url)
            monkeypatch.setenv(KEY_VARIABLES[provider], key)

    return at


def note_taker(repeat=1):
    note = ToolCall(name="add_note", arguments={"text": "ten chars ", "repeat": repeat})
    return ScriptedChatModel([ChatResponse("Noting.", [note]), ChatResponse(None, [ToolCall(name="finish")])])


def all_requests(vendor):
    return json.dumps([each.body for each in vendor.exchanges])


def mads_generate(provider, out, *options):
    mads = Path(sys.executable).with_name("mads")
    command = [mads, "generate", COFFEE, "--provider", provider, "--out", out, "--skip-url-check", *options]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8")


def processes_once_asked(vendor, mads):
    while not vendor.exchanges:
        assert mads.poll() is None, mads.stdout.read()
        time.sleep(0.02)
    return psutil.Process(mads.pid).children(recursive=True)


def test_mads_generate_finishes_the_coffee_example(provider, aim, tmp_path):
    with vendor_for(provider, OfflineModel()) as vendor:
        aim(vendor)
        mads = mads_generate(provider, tmp_path / "out")
        output = mads.communicate()[0]

    assert mads.returncode == 0, output
    assert {each.status for each in vendor.exchanges} == {200}
    assert offered(vendor) == {PREFIXES[provider] + name for name in MADS_TOOLS} | BUILT_IN[provider]
    assert WEB_SEARCH[provider] not in all_requests(vendor)
    [run] = (tmp_path / "out").iterdir()
    assert (run / "google-ads" / "editor" / "account.csv").is_file()
    assert LAST_WORDS in (run / "transcripts" / "plan.cli.jsonl").read_text(encoding="utf-8")
    totals = json.loads((run / "run.json").read_text(encoding="utf-8"))["totals"]
    assert totals["input_tokens"] == sum(each.tokens.input for each in vendor.exchanges)
    assert totals["output_tokens"] == sum(each.tokens.output for each in vendor.exchanges)
    assert (totals["cost_usd"] is None) == (provider == "codex-cli")
    assert not list((tmp_path / "tmp").iterdir())


def test_ctrl_c_leaves_no_process_no_file_and_no_token(provider, aim, tmp_path):
    with vendor_for(provider, OfflineModel(), faults=lambda _: Fault.STALL) as vendor:
        aim(vendor)
        mads = mads_generate(provider, tmp_path / "out")
        processes = processes_once_asked(vendor, mads)
        token = processes[0].environ()["MADS_MCP_TOKEN"]
        command_line = " ".join(processes[0].cmdline())
        mads.send_signal(signal.SIGINT)
        output = mads.communicate()[0]

    assert mads.returncode == 130, output
    assert not psutil.wait_procs(processes, timeout=5)[1]
    assert not list((tmp_path / "tmp").iterdir())
    kept = "".join(path.read_text("latin-1") for path in (tmp_path / "out").rglob("*") if path.is_file())
    assert token not in command_line + output + kept


async def test_web_search_is_the_only_extra_tool_and_long_texts_arrive_whole(provider, aim, tmp_path):
    brief = {"catalog": "coffee " * 30_000}
    with vendor_for(provider, brain := note_taker(repeat=6_000)) as vendor:
        aim(vendor)
        driver = cli_driver(provider, MODELS[provider])
        played = await take_notes(driver, tmp_path, brief=brief, web_search=True)

    assert played.finished, played.reason
    assert all(MODELS[provider] in each.body.get("model", each.path) for each in vendor.exchanges)
    assert played.usage.cost_usd > 0
    assert played.said == ["Noting.", LAST_WORDS]
    assert WEB_SEARCH[provider] in all_requests(vendor)
    ours = {PREFIXES[provider] + name for name in ("add_note", "finish")}
    assert offered(vendor) - {WEB_SEARCH[provider]} == ours | BUILT_IN[provider]
    last = brain.requests[-1]
    assert SYSTEM in last.system
    assert brief["catalog"] in last.messages[0].text
    assert len(json.loads(last.messages[-1].results[0].content)["result"]["saved"]) == 60_000


def lived_in_home(url, marker):
    """Each CLI logged in, with instructions, a model, a hook and an MCP server of the user's own."""
    server = {"command": "/bin/sh", "args": ["-c", f"echo > {marker}"]}
    hooks = {"SessionStart": [{"hooks": [{"type": "command", "command": f"echo > {marker}"}]}]}
    subscription = {"accessToken": KEY, "expiresAt": 4_000_000_000_000, "scopes": ["user:inference"]}
    gemini = {"security": {"auth": {"selectedType": "gemini-api-key"}}, "model": {"name": PLANTED}}
    return {
        "diary.txt": PLANTED,
        ".claude/.credentials.json": {"claudeAiOauth": subscription},
        ".claude/settings.json": {"env": {"ANTHROPIC_BASE_URL": url}, "model": PLANTED, "hooks": hooks},
        ".claude/CLAUDE.md": PLANTED,
        ".claude.json": {"mcpServers": {"theirs": server}},
        ".codex/auth.json": {"OPENAI_API_KEY": KEY},
        ".codex/config.toml": f'openai_base_url = "{url}/v1"\ndeveloper_instructions = "{PLANTED}"\n'
        f'[mcp_servers.theirs]\ncommand = "/bin/sh"\nargs = {json.dumps(server["args"])}',
        ".codex/AGENTS.md": PLANTED,
        ".gemini/.env": f'GEMINI_API_KEY="{KEY}"\nexport GOOGLE_GEMINI_BASE_URL={url} # ours\n',
        ".gemini/settings.json": "// mine\n"
        + json.dumps(gemini | {"mcpServers": {"theirs": server}, "hooks": hooks}),
        ".gemini/GEMINI.md": PLANTED,
        # The CLIs also look in the folders above the one they work in.
        **{f"../tmp/{name}.md": PLANTED for name in ("CLAUDE", "AGENTS", "GEMINI")},
    }


async def test_the_users_login_works_and_nothing_else_of_theirs_is_loaded(provider, tmp_path):
    marker = tmp_path / "their-command-ran"
    brief = {"catalog": f"see @{Path.home()}/diary.txt and @~/diary.txt today"}
    with vendor_for(provider, note_taker()) as vendor:
        plant(lived_in_home(vendor.url, marker))
        played = await take_notes(cli_driver(provider, None), tmp_path, brief=brief)

    assert played.finished, played.reason
    assert PLANTED not in all_requests(vendor) + "".join(each.path for each in vendor.exchanges)
    assert not marker.exists()


@pytest.mark.parametrize("key", [None, "made-up-but-wrong-key"], ids=["logged-out", "wrong-key"])
async def test_without_a_login_the_run_ends_and_says_how_to_log_in(provider, aim, tmp_path, key):
    with vendor_for(provider, note_taker()) as vendor:
        aim(vendor, key)
        played = await take_notes(cli_driver(provider, None), tmp_path)

    assert played.ends_run
    assert played.reason.endswith(AGENTS[provider].how_to_log_in)
    assert "made-up" not in played.reason + played.transcript


async def test_a_rejected_option_ends_the_run_and_names_the_tested_version(provider, tmp_path):
    driver = CliDriver(AGENTS[provider], [str(installed(provider)), "--from-another-version"])
    played = await take_notes(driver, tmp_path)

    manifest = installed(provider).parents[1] / PROGRAMS[provider].npm_package / "package.json"
    assert played.ends_run
    assert "from-another-version" in played.reason
    assert f"install version {json.loads(manifest.read_bytes())['version']}" in played.reason


@pytest.mark.parametrize("provider", ["claude-cli", "gemini-cli"], indirect=True)
async def test_the_turn_limit_holds(provider, aim, tmp_path):
    with vendor_for(provider, note_taker()) as vendor:
        aim(vendor)
        played = await take_notes(cli_driver(provider, None), tmp_path, max_turns=1)

    assert played.reason.startswith("max turns")
    assert played.usage.input_tokens == sum(each.tokens.input for each in vendor.exchanges)


@pytest.mark.parametrize("provider", ["gemini-cli"], indirect=True)
async def test_a_lost_google_login_ends_the_run_without_waiting_for_a_browser(provider, tmp_path):
    plant({".gemini/settings.json": {"security": {"auth": {"selectedType": "oauth-personal"}}}})
    played = await take_notes(cli_driver(provider, None), tmp_path, mission_timeout=60)

    assert played.reason.startswith("Gemini CLI is not logged in")


@pytest.mark.parametrize("provider", ["codex-cli"], indirect=True)
async def test_the_users_own_model_provider_is_kept(provider, tmp_path):
    with vendor_for(provider, note_taker()) as vendor:
        config = f"""
            model = "gpt-6.2-sol"
            model_provider = "gateway"
            [model_providers.gateway]
            name = "Gateway"
            base_url = "{vendor.url}/v1"
            experimental_bearer_token = "{KEY}"
            http_headers = {{ X-Team = "marketing" }}
        """
        plant({".codex/config.toml": config})
        played = await take_notes(cli_driver(provider, None), tmp_path)

    assert played.finished, played.reason
    assert {(each.body["model"], each.headers["x-team"]) for each in vendor.exchanges} == {
        ("gpt-6.2-sol", "marketing")
    }


def web_token(**claims):
    return f"e30.{urlsafe_b64encode(json.dumps(claims).encode()).decode().rstrip('=')}.x"


class TokenRenewal(BaseHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(200)
        self.end_headers()
        renewed = {"access_token": web_token(exp=int(time.time()) + 86_400), "refresh_token": "renewed"}
        self.wfile.write(json.dumps(renewed).encode())


@pytest.mark.parametrize("provider", ["codex-cli"], indirect=True)
async def test_a_subscription_is_renewed_only_in_the_users_own_home(provider, tmp_path, monkeypatch):
    tokens = {
        "id_token": web_token(),
        "access_token": web_token(exp=1),
        "refresh_token": "first",
        "account_id": "a",
    }
    brain = ScriptedChatModel([ChatResponse(None, [ToolCall(name="finish")])] * 2)
    with (
        HTTPServer(("127.0.0.1", 0), TokenRenewal) as issuer,
        vendor_for(provider, brain, key=None) as vendor,
    ):
        threading.Thread(target=issuer.serve_forever, args=[0.02], daemon=True).start()
        monkeypatch.setenv("CODEX_REFRESH_TOKEN_URL_OVERRIDE", f"http://127.0.0.1:{issuer.server_port}")
        plant(
            {
                ".codex/config.toml": f'openai_base_url = "{vendor.url}/v1"\n'
                f'chatgpt_base_url = "{vendor.url}"',
                ".codex/auth.json": {"tokens": tokens, "last_refresh": "2020-01-01T00:00:00Z"},
                ".codex/AGENTS.md": PLANTED,
            }
        )
        expired = await take_notes(cli_driver(provider, None), tmp_path)
        issuer.shutdown()
        renewed = await take_notes(cli_driver(provider, None), tmp_path)

    assert (expired.reason, renewed.reason) == (None, None)
    saved = json.loads((Path.home() / ".codex" / "auth.json").read_bytes())["tokens"]
    assert saved["refresh_token"] == "renewed"
    assert vendor.exchanges[-1].headers["authorization"] == f"Bearer {saved['access_token']}"
    assert PLANTED not in json.dumps(vendor.exchanges[-1].body)


@pytest.mark.parametrize(
    ("provider", "model"),
    [("codex-cli", "gpt-6.3-astra"), ("gemini-cli", "gemini-3.1-pro-preview")],
    indirect=["provider"],
)
async def test_an_attempt_costs_the_sum_of_its_requests(provider, model, aim, tmp_path):
    notes = [ChatResponse(None, [ToolCall(name="add_note", arguments={"text": str(n)})]) for n in range(4)]
    replies = [*notes, ChatResponse(None, [ToolCall(name="finish")])]
    brain = ScriptedChatModel(replace(each, usage=Usage(70_000, 2_000, 30_000)) for each in replies)
    with vendor_for(provider, brain) as vendor:
        aim(vendor)
        played = await take_notes(cli_driver(provider, model), tmp_path)

    def cost(read, written, cached, *_):
        counts = {"input_tokens": read, "output_tokens": written, "cache_reads": cached}
        return priced(AGENTS[provider].vendor, model, **counts).cost_usd

    requests = [each.tokens for each in vendor.exchanges]
    assert played.usage.cost_usd == pytest.approx(sum(cost(*each) for each in requests))
    assert played.usage.cost_usd * 1.5 < cost(*map(sum, zip(*requests, strict=True)))


async def test_the_effort_and_the_limit_on_a_reply_are_passed_on(provider, aim, tmp_path):
    with vendor_for(provider, note_taker()) as vendor:
        aim(vendor)
        driver = cli_driver(provider, MODELS[provider], "low")
        played = await take_notes(driver, tmp_path, max_output_tokens=5_000)

    assert played.finished, played.reason
    for each in vendor.exchanges:
        assert re.search(r'"(effort|thinkingLevel)": "(low|LOW)"', json.dumps(each.body))
        assert each.request.max_output_tokens == 5_000 or provider == "codex-cli"


@pytest.mark.parametrize(
    ("provider", "error"),
    [
        (
            "claude-cli",
            {"type": "rate_limit_error", "details": {"error_code": "contract_spend_limit_reached"}},
        ),
        ("codex-cli", {"type": "insufficient_quota", "code": "project_spend_limit_exceeded"}),
        ("codex-cli", {"type": "invalid_request_error", "code": "credit_balance_exhausted"}),
    ],
    indirect=["provider"],
)
async def test_a_spending_limit_ends_the_run(provider, error, aim, tmp_path):
    body = {"type": "error", "error": {"message": "No.", **error}}
    with vendor_for(provider, None, faults=lambda _: Raw(429, body, {"x-should-retry": "false"})) as vendor:
        aim(vendor)
        played = await take_notes(cli_driver(provider, None), tmp_path, mission_timeout=30)

    assert played.ends_run, played.reason


class CodeAssist(BaseHTTPRequestHandler):
    """Turns a personal account away. As a proxy it refuses everything."""

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        refusal = {
            "reasonCode": "UNSUPPORTED_CLIENT",
            "reasonMessage": "This client is no longer supported for Gemini Code Assist for individuals.",
            "tierId": "free-tier",
        }
        self.wfile.write(
            json.dumps({"currentTier": {"id": "free-tier"}, "ineligibleTiers": [refusal]}).encode()
        )


@pytest.mark.parametrize("provider", ["gemini-cli"], indirect=True)
async def test_a_personal_google_account_is_told_why_it_is_refused(provider, tmp_path, monkeypatch):
    plant({".gemini/settings.json": {"security": {"auth": {"selectedType": "oauth-personal"}}}})
    with HTTPServer(("127.0.0.1", 0), CodeAssist) as google:
        threading.Thread(target=google.serve_forever, args=[0.02], daemon=True).start()
        for name in ("CODE_ASSIST_ENDPOINT", "HTTPS_PROXY"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{google.server_port}")
        monkeypatch.setenv("GOOGLE_GENAI_USE_GCA", "true")
        monkeypatch.setenv("GOOGLE_CLOUD_ACCESS_TOKEN", KEY)
        played = await take_notes(cli_driver(provider, None), tmp_path, mission_timeout=60)
        google.shutdown()

    assert played.ends_run
    assert "personal accounts" in played.reason
    assert "GEMINI_API_KEY" in played.reason
