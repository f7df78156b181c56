"""Carrying out a mission with an agent CLI."""

import os
from collections.abc import Mapping, Sequence
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from mads_core import defaults
from mads_core.agent import Attempt, ChatRequest, Mission, ToolHost
from mads_core.agent.driver import Demand
from mads_core.agent.sizes import most_input_tokens
from mads_core.errors import InputError, MissionError
from mads_providers.agents.claude import Claude
from mads_providers.agents.codex import Codex
from mads_providers.agents.gemini import Gemini
from mads_providers.agents.launch import TOKEN_VARIABLE, CliAgent, Job
from mads_providers.agents.process import running, write_private
from mads_providers.agents.programs import find_program, why_missing
from mads_providers.agents.supervision import Supervisor, ToolsForCli
from mads_providers.prices import highest_price
from mads_providers.redaction import redactor, secrets_in

AGENTS: Mapping[str, CliAgent] = {"claude-cli": Claude(), "codex-cli": Codex(), "gemini-cli": Gemini()}
# One for the calls, and one for the last words after their results.
FEWEST_REQUESTS = 2


def cli_driver(provider: str, model: str | None, effort: str | None = None) -> "CliDriver":
    """Without `model` or `effort`, the CLI chooses."""
    if (program := find_program(provider)) is None:
        raise InputError(why_missing(provider))
    return CliDriver(AGENTS[provider], [program], model, effort)


class CliDriver:
    """Starts `command` for each attempt, with the mission's tools on an MCP endpoint of its own.

    After `finish`, the CLI has `grace` seconds to say its last words and report what it used.
    """

    web_search = True

    def __init__(
        self,
        agent: CliAgent,
        command: Sequence[str],
        model: str | None = None,
        effort: str | None = None,
        *,
        grace: float = 20,
    ) -> None:
        self._agent = agent
        self._command = command
        self._model = model
        self._effort = effort
        self._grace = grace

    async def run(self, mission: Mission, tools: ToolHost, attempt: Attempt) -> None:
        from mads_providers.agents.endpoint import McpEndpoint

        host = ToolsForCli(tools, self._agent.own_arguments)
        async with AsyncExitStack() as stack:
            demand = self._demand(mission, tools, attempt)
            room = await stack.enter_async_context(attempt.reserve(demand))
            cap = room if room < demand.output_tokens else attempt.max_output_tokens
            try:
                folder = stack.enter_context(TemporaryDirectory(prefix="mads-", ignore_cleanup_errors=True))
                endpoint = await stack.enter_async_context(McpEndpoint(host))
                job = self._job(mission, attempt, endpoint.url, Path(folder), cap)
                launch = self._agent.launch(job)
                for path, content in launch.files.items():
                    write_private(path, content)
                environment = _environment({**launch.variables, TOKEN_VARIABLE: endpoint.token})
                command = [*self._command, *launch.arguments]
                program = await stack.enter_async_context(
                    running(command, launch.prompt, environment, job.folder)
                )
            except OSError as error:
                raise MissionError(f"cannot start {self._agent.title}: {error}", ends_run=True) from error
            reader = self._agent.reader(job)
            redact = redactor(secrets_in(environment))
            supervisor = Supervisor(self._agent, program, reader, redact, host, attempt)
            await supervisor.follow(self._grace)
            if not tools.finished():
                raise supervisor.why_unfinished(connected=endpoint.was_listed)

    def _demand(self, mission: Mission, tools: ToolHost, attempt: Attempt) -> Demand:
        """A CLI makes its requests unasked, so a short attempt's worth is set aside while it runs."""
        output = attempt.max_output_tokens or defaults.FIRST_OUTPUT_TOKENS
        first = ChatRequest(mission.system, [mission.opening], tools.specs(), output)
        price = partial(highest_price, self._agent.vendor, self._model) if self._model else None
        return Demand(FEWEST_REQUESTS * most_input_tokens(first), output, price)

    def _job(self, mission: Mission, attempt: Attempt, url: str, folder: Path, cap: int | None) -> Job:
        return Job(
            folder=folder,
            system_file=write_private(folder / "system.md", mission.system.encode("utf-8")),
            opening=mission.opening.text,
            url=url,
            model=self._model,
            max_turns=attempt.max_turns,
            timeout=attempt.timeout,
            web_search=attempt.web_search,
            reasoning_effort=self._effort,
            max_output_tokens=cap,
        )


def _environment(variables: Mapping[str, str]) -> dict[str, str]:
    # An agent has no use for the keys to the advertiser's account.
    environment = {name: each for name, each in os.environ.items() if not name.startswith("GOOGLE_ADS_")}
    environment |= variables
    # A proxy cannot reach our endpoint, and must not see its token.
    direct = ",".join(filter(None, (environment.get("no_proxy") or environment.get("NO_PROXY"), "127.0.0.1")))
    return environment | dict.fromkeys(("NO_PROXY",) if os.name == "nt" else ("NO_PROXY", "no_proxy"), direct)
