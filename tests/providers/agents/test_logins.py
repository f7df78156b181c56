"""What is taken from the user's home, for the ways of logging in that real_clis.py cannot play."""

import json
import tomllib
from base64 import urlsafe_b64encode
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mads_providers.agents.driver import AGENTS
from mads_providers.agents.launch import Job
from tests.support.agent_clis import plant


def launch(provider):
    folder = Path.home().parent / "private"
    job = Job(folder, folder / "system.md", "brief", "http://127.0.0.1:1/mcp", None, 40, 900, False)
    return AGENTS[provider].launch(job)


def file_named(launched, name):
    return next(json.loads(content) for path, content in launched.files.items() if path.name == name)


def test_claude_keeps_a_key_helper_and_a_cloud_login_but_no_other_setting():
    variables = {"CLAUDE_CODE_USE_BEDROCK": 1, "AWS_PROFILE": "ads", "MAX_THINKING_TOKENS": "1"}
    plant({".claude/settings.json": {"apiKeyHelper": "vault read", "env": variables, "language": "French"}})
    launched = launch("claude-cli")

    assert file_named(launched, "settings.json") == {"apiKeyHelper": "vault read"}
    assert [launched.variables.get(name) for name in variables] == ["1", "ads", None]


def test_gemini_keeps_a_google_login():
    auth = {"selectedType": "oauth-personal"}
    plant(
        {
            ".gemini/settings.json": f'/* mine */ {{"a": "//", "security": {{"auth": {json.dumps(auth)}}}}}',
            ".gemini/oauth_creds.json": {"refresh_token": "made-up"},
            ".env": "a b\r\nexport GOOGLE_CLOUD_PROJECT='ads' # mine\r\nDATABASE_PASSWORD=private",
        }
    )
    launched = launch("gemini-cli")

    assert file_named(launched, "settings.json")["security"] == {"auth": auth}
    assert file_named(launched, "oauth_creds.json") == {"refresh_token": "made-up"}
    assert launched.variables["GOOGLE_CLOUD_PROJECT"] == "ads"
    assert "DATABASE_PASSWORD" not in launched.variables


def test_codex_stays_in_the_home_under_which_the_keyring_files_its_login():
    plant({".codex/config.toml": 'cli_auth_credentials_store = "keyring"', ".codex/AGENTS.md": "Be brief."})
    launched = launch("codex-cli")

    assert launched.variables["CODEX_HOME"] == str(Path.home() / ".codex")
    assert '--config=cli_auth_credentials_store="keyring"' in launched.arguments


def test_a_copy_of_a_codex_subscription_cannot_be_renewed_and_so_cannot_void_the_original():
    claims = urlsafe_b64encode(b'{"exp": 40000000000}').decode()
    tokens = {"access_token": f"e30.{claims}.x", "refresh_token": "the-users"}
    plant({".codex/auth.json": {"tokens": tokens}, ".codex/AGENTS.md": "Be brief."})

    assert file_named(launch("codex-cli"), "auth.json")["tokens"] == tokens | {"refresh_token": ""}


def test_the_secrets_of_a_codex_provider_stay_off_the_command_line():
    provider = 'experimental_bearer_token = "secret-1"\nhttp_headers = { api-key = "secret-2" }'
    plant({".codex/config.toml": f'model_provider = "own"\n[model_providers.own]\n{provider}'})
    launched = launch("codex-cli")

    assert "secret-" not in " ".join(launched.arguments)
    assert {"secret-1", "secret-2"} <= set(launched.variables.values())


def test_a_codex_provider_reaches_the_command_line_as_the_same_toml():
    config = '[model_providers."my.own"]\nname = \'C:\\Chá "x"\'\nauth.args = ["a"]\n'
    config += '[[model_providers."my.own".x]]\ny = 1'
    plant({".codex/config.toml": f'model_provider = "my.own"\n{config}'})
    [setting] = (each for each in launch("codex-cli").arguments if "model_providers=" in each)

    assert tomllib.loads(setting.removeprefix("--config=")) == tomllib.loads(config)


KEYS = st.sampled_from(["env", "security", "auth", "tokens", "access_token", "apiKeyHelper"])
JSON = st.recursive(st.none() | st.integers() | st.text(), lambda inner: st.dictionaries(KEYS, inner))


@pytest.mark.parametrize("provider", AGENTS)
@given(content=st.binary() | JSON.map(lambda value: json.dumps(value).encode()))
def test_no_content_of_the_users_settings_stops_a_launch(provider, content):
    codex = (".codex/config.toml", ".codex/auth.json", ".codex/AGENTS.md")
    plant(dict.fromkeys((*codex, ".claude/settings.json", ".gemini/settings.json", ".env"), content))

    assert launch(provider).prompt.startswith("brief")
