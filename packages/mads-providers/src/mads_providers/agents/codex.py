"""OpenAI's Codex CLI."""

import json
import os
import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from mads_providers.agents.launch import (
    LONGEST_RESULT,
    SERVER_NAME,
    TOKEN_VARIABLE,
    TOOL_TIMEOUT_SECONDS,
    Failed,
    Job,
    Launch,
    Report,
    Retrying,
    Said,
    section,
    user_settings,
)
from mads_providers.prices import priced

# These reach the user's files. `--disable` fails on a name that Codex no longer knows, as it should.
_FORBIDDEN_FEATURES = ("shell_tool", "view_image")
# These are turned off as settings, which a Codex that lacks one ignores.
_UNWANTED_FEATURES = (
    "unified_exec",
    "apps",
    "plugins",
    "goals",
    "hooks",
    "memories",
    "image_generation",
    "browser_use",
    "computer_use",
    "sleep_tool",
    "tool_suggest",
    "shell_snapshot",
    "unbounded_connection_retries",
)
_SETTINGS = {
    "approval_policy": "never",
    "agents.enabled": False,
    "skills.include_instructions": False,
    "include_environment_context": False,
    "include_permissions_instructions": False,
    "project_doc_max_bytes": 0,
    "tools.experimental_request_user_input.enabled": False,
    "tool_output_token_limit": LONGEST_RESULT,
    "analytics.enabled": False,
    "check_for_update_on_startup": False,
    "features": dict.fromkeys(_UNWANTED_FEATURES, False),
}
_LOGIN_SETTINGS = (
    "cli_auth_credentials_store",
    "forced_login_method",
    "forced_chatgpt_workspace_id",
    "chatgpt_base_url",
    "openai_base_url",
    "model_provider",
)
_HTTP_STATUS = re.compile(r"\bstatus:? (\d{3})\b")


class Codex:
    title = "Codex"
    tested_version = "0.177.4"
    how_to_log_in = "run `codex login`"
    own_arguments: frozenset[str] = frozenset()
    fragment_types: frozenset[str] = frozenset()

    def launch(self, job: Job) -> Launch:
        home = Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex").absolute()
        login, variables = _login(user_settings(home / "config.toml", tomllib.loads))
        if home.is_dir():
            in_file = login.get("cli_auth_credentials_store", "file") == "file"
            variables["CODEX_HOME"] = str(_without_instructions(home, job) if in_file else home)
        server = {
            "url": job.url,
            "bearer_token_env_var": TOKEN_VARIABLE,
            "required": True,
            "default_tools_approval_mode": "approve",
            # Otherwise the model must first search for our tools, or call them from JavaScript.
            "omit_tools_from": ["deferred", "code_mode"],
            "tool_timeout_sec": TOOL_TIMEOUT_SECONDS,
        }
        settings = {
            **_SETTINGS,
            **login,
            **({"model": job.model} if job.model else {}),
            "model_instructions_file": str(job.system_file),
            "web_search": "live" if job.web_search else "disabled",
            f"mcp_servers.{SERVER_NAME}": server,
        }
        return Launch(
            [
                "exec",
                "--json",
                "--ephemeral",
                "--skip-git-repo-check",
                "--ignore-user-config",
                "--ignore-rules",
                "--sandbox=read-only",
                *(f"--disable={name}" for name in _FORBIDDEN_FEATURES),
                *(f"--config={key}={_toml(value)}" for key, value in settings.items()),
                "-",
            ],
            job.opening,
            variables,
        )

    def reader(self, job: Job) -> "CodexReader":
        return CodexReader(job.model)


def _login(theirs: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, str]]:
    """The settings that say where and as whom Codex connects, and the variables that hold their secrets."""
    settings = {key: theirs[key] for key in _LOGIN_SETTINGS if key in theirs}
    name = str(theirs.get("model_provider"))
    provider = dict(section(theirs, "model_providers", name))
    variables = {}
    # Settings go on the command line, which other users of the machine can read.
    if token := provider.pop("experimental_bearer_token", None):
        variables["MADS_CODEX_KEY"], provider["env_key"] = str(token), "MADS_CODEX_KEY"
    for number, (header, value) in enumerate(section(provider, "http_headers").items()):
        variables[variable := f"MADS_CODEX_HEADER_{number}_KEY"] = str(value)
        provider["env_http_headers"] = {header: variable, **section(provider, "env_http_headers")}
    provider.pop("http_headers", None)
    if provider:
        settings["model_providers"] = {name: provider}
    if name not in {"None", "openai"} and "model" in theirs:
        # Codex's default model means nothing to another provider.
        settings["model"] = theirs["model"]
    return settings, variables


def _without_instructions(home: Path, job: Job) -> Path:
    """A home with the user's login but not their AGENTS.md, which no option turns off.

    The login is a hard link, not a copy: renewing it voids the old one, so both homes must see the change.
    """
    if any(home.glob("AGENTS*.md")):
        with suppress(OSError):
            folder = TemporaryDirectory(prefix="mads-", dir=home, ignore_cleanup_errors=True)
            bare = Path(job.cleanup.enter_context(folder))
            for name in ("auth.json", ".env"):
                if (home / name).exists():
                    (bare / name).hardlink_to((home / name).resolve())
            return bare
    return home


def _toml(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ",".join(f"{_toml(key)}={_toml(each)}" for key, each in value.items()) + "}"
    return json.dumps(value, ensure_ascii=False, default=str)


class CodexReader:
    def __init__(self, model: str | None) -> None:
        self._model = model

    def read(self, event: Mapping[str, Any]) -> Iterator[Report]:
        match event:
            case {"type": "item.completed", "item": {"type": "agent_message", "text": str(text)}}:
                yield Said(text)
            case {"type": "turn.completed", "usage": dict(counts)}:
                yield priced(
                    "openai",
                    self._model or "",
                    input_tokens=counts["input_tokens"],
                    output_tokens=counts["output_tokens"],
                    cache_reads=counts.get("cached_input_tokens", 0),
                    cache_writes=counts.get("cache_write_input_tokens", 0),
                )
            case {"type": "error", "message": str(message)}:
                yield Retrying(message)
            case {"type": "turn.failed", "error": {"message": str(message)}}:
                status = _HTTP_STATUS.search(message)
                yield Failed(message, int(status[1]) if status else None)
