"""The user's Codex login, apart from the rest of their Codex home."""

import json
import os
import time
import tomllib
from base64 import urlsafe_b64decode
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from mads_providers.agents.launch import Job, json_file, section, user_settings

_LOGIN_SETTINGS = (
    "cli_auth_credentials_store",
    "forced_login_method",
    "forced_chatgpt_workspace_id",
    "chatgpt_base_url",
    "openai_base_url",
    "model_provider",
)
# Codex renews a login some minutes before it expires.
_RENEWAL_MARGIN_SECONDS = 600


@dataclass(frozen=True, slots=True)
class Login:
    settings: Mapping[str, Any]
    variables: Mapping[str, str]
    files: Mapping[Path, bytes]


def find_login(job: Job) -> Login:
    """No option turns off the AGENTS.md in a home, so Codex then gets another home, if that is safe."""
    theirs = Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex").absolute()
    settings, variables = _connection(user_settings(theirs / "config.toml", tomllib.loads))
    # A login in the system's keyring is filed under the path of its home.
    movable = settings.get("cli_auth_credentials_store", "file") == "file"
    if movable and any(theirs.glob("AGENTS*.md")) and (files := _copies(theirs, job.timeout)) is not None:
        ours = job.folder / "home"
        placed = {ours / name: content for name, content in files.items()}
        return Login(settings, variables | {"CODEX_HOME": str(ours)}, placed)
    return Login(settings, variables | ({"CODEX_HOME": str(theirs)} if theirs.is_dir() else {}), {})


def _connection(config: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, str]]:
    """The settings that say where and as whom Codex connects, and the variables that hold their secrets."""
    settings = {key: config[key] for key in _LOGIN_SETTINGS if key in config}
    name = str(config.get("model_provider", "openai"))
    provider = dict(section(config, "model_providers", name))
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
    if name != "openai" and "model" in config:
        # Codex's default model means nothing to another provider.
        settings["model"] = config["model"]
    return settings, variables


def _copies(home: Path, seconds: float) -> dict[str, bytes] | None:
    """The files of a login that lasts this long and cannot be renewed, or None if it needs renewing.

    Renewing a subscription's login voids the old one, so only the user's own home may do it.
    """
    files = {".env": b""}
    with suppress(OSError):
        files[".env"] = (home / ".env").read_bytes()
    auth = user_settings(home / "auth.json", json.loads)
    if tokens := section(auth, "tokens"):
        if _expiry(str(tokens.get("access_token"))) < time.time() + seconds + _RENEWAL_MARGIN_SECONDS:
            return None
        auth |= {"tokens": {**tokens, "refresh_token": ""}, "last_refresh": datetime.now(UTC).isoformat()}
    return files | ({"auth.json": json_file(auth)} if auth else {})


def _expiry(web_token: str) -> float:
    try:
        return float(json.loads(urlsafe_b64decode(web_token.split(".")[1] + "=="))["exp"])
    except (ValueError, LookupError, TypeError):
        return 0
