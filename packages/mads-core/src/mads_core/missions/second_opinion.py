"""An auditor's reading of an account that is only checked. Nothing is stored, and nothing is rewritten."""

import asyncio
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from mads_core.agent.runner import AgentConfig, MissionRunner, totals_of
from mads_core.defaults import PARALLEL
from mads_core.drafting.drafts import Drafts
from mads_core.drafting.markets import shares
from mads_core.errors import InputError
from mads_core.events import Emit
from mads_core.google.editor.reader import EditorExport
from mads_core.issues import Issue
from mads_core.missions.auditor import Auditor
from mads_core.missions.drivers import Drivers
from mads_core.remedies import ChooseProvider
from mads_core.rules.claims.facts import Facts
from mads_core.rules.claims.opinions import Opinion, Opinions
from mads_core.rules.claims.questions import questions_of
from mads_core.support.text import counted
from mads_core.usage import Totals


class SecondOpinion(NamedTuple):
    """`warnings` are by export. `note` says who read how much, and `failure` why that was not all."""

    warnings: list[list[Issue]]
    note: str
    failure: str
    totals: Totals


async def second_opinion(
    exports: Sequence[EditorExport],
    facts: Facts | None,
    drivers: Drivers,
    config: AgentConfig | None,
    emit: Emit,
) -> SecondOpinion:
    if facts is None:
        raise InputError("--auditor: it reads the texts against the facts of a business; add --business")
    if drivers.auditor is None:
        message = f"--auditor: the {drivers.provider} provider has none; choose one with a model"
        raise InputError(message, remedy=ChooseProvider())
    parts = [shares(facts.advertiser, Drafts(), each.account) for each in exports]
    warnings: list[list[Issue]] = [[] for _ in exports]
    read = wanted = 0
    with TemporaryDirectory() as transcripts:
        runner = MissionRunner(config or AgentConfig(), emit, Path(transcripts))
        slots, is_whole = asyncio.Semaphore(PARALLEL), True
        for market in zip(*parts, strict=True):
            stored: dict[str, Opinion] = {}
            opinions = Opinions(Facts(market[0].advertiser), stored)
            asked = [questions_of(each.account, opinions.facts) for each in market]
            questions = list(opinions.unread(question for some in asked for question, _ in some).values())
            auditor = Auditor(drivers.auditor, drivers.auditor_name, opinions, runner, slots, stored.update)
            is_whole &= await auditor.read(questions)
            read, wanted = read + len(stored), wanted + len(questions)
            for found, some in zip(warnings, asked, strict=True):
                found.extend(opinions.warnings(some))
    return SecondOpinion(
        warnings,
        f"As auditor, {drivers.auditor_name} read {read:,} of {counted(wanted, 'text')}.",
        "" if is_whole else runner.failure,
        totals_of(runner.states),
    )
