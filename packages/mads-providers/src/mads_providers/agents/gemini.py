"""Google's Gemini CLI."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from mads_providers.agents.launch import (
    LONGEST_RESULT,
    SERVER_NAME,
    TOKEN_VARIABLE,
    TOOL_TIMEOUT_SECONDS,
    Failed,
    Job,
    Launch,
    OutOfTurns,
    Report,
    Said,
    json_file,
    section,
    user_settings,
)
from mads_providers.prices import priced

# Google does not void a refresh token when it is used, so copies of these leave the originals valid.
_LOGIN_FILES = ("oauth_creds.json", "google_accounts.json", "gemini-credentials.json")
_LOGIN_VARIABLE = re.compile(
    r"""^[ \t]*(?:export[ \t]+)?(GEMINI_API_KEY\w*|GOOGLE_\w+|(?:HTTPS?|NO)_PROXY)[ \t]*=[ \t]*"""
    r"""(?:"(.*?)"|'(.*?)'|([^#\n]*))""",
    re.MULTILINE,
)
_STRING_OR_COMMENT = re.compile(r'("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/', re.DOTALL)
_HTTP_STATUS = re.compile(r"(?:code|status)\W{1,5}(\d{3})\b")
_IN_ORDER = "\n\nCalls run at once unless told otherwise: set `wait_for_previous` to true on `finish`."


class Gemini:
    title = "Gemini CLI"
    tested_version = "0.72.0"
    how_to_log_in = "run `gemini` and sign in, or set GEMINI_API_KEY"
    own_arguments = frozenset({"wait_for_previous"})
    fragment_types: frozenset[str] = frozenset()

    def launch(self, job: Job) -> Launch:
        """No option shuts out the user's settings, so the CLI gets a home that holds only their login."""
        theirs, ours = Path(os.environ.get("GEMINI_CLI_HOME") or Path.home()), job.folder / "home"
        settings = user_settings(theirs / ".gemini" / "settings.json", _json_with_comments)
        files = {ours / ".gemini" / "settings.json": json_file(_settings(job, settings))}
        for name in _LOGIN_FILES:
            with suppress(OSError):
                files[ours / ".gemini" / name] = (theirs / ".gemini" / name).read_bytes()
        # The CLI takes the first .env on the way up from its working folder. This one ends the search.
        files[job.folder / ".env"] = b""
        saved = user_settings(theirs / ".gemini" / ".env", _login_variables) or user_settings(
            theirs / ".env", _login_variables
        )
        return Launch(
            [
                "--output-format=stream-json",
                f"--allowed-mcp-server-names={SERVER_NAME}",
                "--skip-trust",
                *([f"--model={job.model}"] if job.model else []),
            ],
            # The CLI takes `@path` as a file to attach. The brief is JSON, so the escape means the same.
            job.opening.replace("@", r"\u0040") + _IN_ORDER,
            variables={
                **{name: value for name, value in saved.items() if name not in os.environ},
                "GEMINI_CLI_HOME": str(ours),
                "GEMINI_SYSTEM_MD": str(job.system_file),
                "GEMINI_CLI_NO_RELAUNCH": "true",
                "GEMINI_SANDBOX": "false",
                "NO_BROWSER": "true",
            },
            files=files,
        )

    def reader(self, job: Job) -> "GeminiReader":
        return GeminiReader()


def _settings(job: Job, theirs: Mapping[str, Any]) -> dict[str, Any]:
    server = {
        "httpUrl": job.url,
        "headers": {"Authorization": f"Bearer ${{{TOKEN_VARIABLE}}}"},
        "trust": True,
        "timeout": TOOL_TIMEOUT_SECONDS * 1000,
    }
    return {
        "mcpServers": {SERVER_NAME: server},
        "tools": {
            "core": [f"mcp_{SERVER_NAME}_*", *(["google_web_search"] if job.web_search else [])],
            "truncateToolOutputThreshold": LONGEST_RESULT,
            "useRipgrep": False,
        },
        "model": {"maxSessionTurns": job.max_turns},
        "context": {"includeDirectoryTree": False},
        "skills": {"enabled": False},
        "security": {"auth": section(theirs, "security", "auth")},
        "privacy": {"usageStatisticsEnabled": False},
        "telemetry": {"enabled": False},
        "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    }


def _json_with_comments(text: str) -> object:
    return json.loads(_STRING_OR_COMMENT.sub(r"\1", text))


def _login_variables(dotenv: str) -> dict[str, str]:
    return {name: "".join(forms).strip() for name, *forms in _LOGIN_VARIABLE.findall(dotenv)}


class GeminiReader:
    def __init__(self) -> None:
        self._pieces: list[str] = []

    def read(self, event: Mapping[str, Any]) -> Iterator[Report]:
        if event.get("type") == "message" and event.get("role") == "assistant":
            self._pieces.append(event["content"])
            return
        text, self._pieces = "".join(self._pieces), []
        yield Said(text)
        if event.get("type") == "result":
            for model, counts in section(event, "stats", "models").items():
                yield priced(
                    "gemini",
                    model,
                    input_tokens=counts["input_tokens"],
                    # Its own `output_tokens` leaves out thinking, which is billed as output.
                    output_tokens=counts["total_tokens"] - counts["input_tokens"],
                    cache_reads=counts.get("cached", 0),
                )
        match event:
            case {"type": "result", "error": {"type": "FatalTurnLimitedError"}}:
                yield OutOfTurns()
            case {"type": "result", "error": {"message": str(message)}} | {
                "type": "error",
                "message": str(message),
            }:
                status = _HTTP_STATUS.search(message)
                yield Failed(message, int(status[1]) if status else None)
