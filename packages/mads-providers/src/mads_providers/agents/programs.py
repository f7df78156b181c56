"""Finding the agent CLIs. `mads providers` imports this, so it stays light."""

import os
import shutil
from pathlib import Path
from typing import NamedTuple


class Program(NamedTuple):
    """`variable` is the environment variable that overrides where `command` is found."""

    command: str
    variable: str
    npm_package: str


PROGRAMS = {
    "claude-cli": Program("claude", "MADS_CLAUDE_BIN", "@anthropic-ai/claude-code"),
    "codex-cli": Program("codex", "MADS_CODEX_BIN", "@openai/codex"),
    "gemini-cli": Program("gemini", "MADS_GEMINI_BIN", "@google/gemini-cli"),
}


def find_program(provider: str) -> str | None:
    """The program's absolute path. A wrong override is not made up for by another copy on PATH."""
    program = PROGRAMS[provider]
    found = shutil.which(os.path.expanduser(os.environ.get(program.variable) or program.command))  # noqa: PTH111
    return str(Path(found).absolute()) if found else None


def why_missing(provider: str) -> str:
    """What to tell a user for whom `find_program` found nothing."""
    command, variable, package = PROGRAMS[provider]
    if override := os.environ.get(variable):
        return f"{variable} is {override}, which is not a program; correct it or unset it"
    return f"`{command}` is not on PATH; run `npm install -g {package}`, or set {variable} to its path"
