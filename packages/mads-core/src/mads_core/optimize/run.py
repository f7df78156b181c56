"""One optimization, from the reports to its run directory."""

from dataclasses import replace
from pathlib import Path

from mads_core.agent import opening_message
from mads_core.agent.runner import Assignment, MissionRunner, RunningAttempt, prompt
from mads_core.agent.tools import MissionTools
from mads_core.events import EventLog, EventSink, Step
from mads_core.google.account import Account
from mads_core.google.api import Customer
from mads_core.google.changes import apply
from mads_core.google.editor import change_file
from mads_core.google.entity import Origin
from mads_core.google.statistics import Statistics
from mads_core.input.model import Input
from mads_core.missions.drivers import Drivers
from mads_core.optimize import outcome
from mads_core.optimize.config import OptimizeConfig
from mads_core.optimize.digest import digest
from mads_core.optimize.health import observe, obstacle
from mads_core.optimize.history import LANDMARKS
from mads_core.optimize.proposal import Proposal
from mads_core.optimize.review import unconverted
from mads_core.optimize.sources import Situation, gaps, read_customer, read_situation
from mads_core.optimize.tools import TOOLS, OptimizeContext
from mads_core.optimize.verdicts import Findings, weigh
from mads_core.optimize.versions import before_and_after
from mads_core.report.optimization_files import render_optimization
from mads_core.report.verdict import AFTER_EDITS, skipped_revisions
from mads_core.run.branches import branch_cautions
from mads_core.run.successor import Successor
from mads_core.support.files import new_run_path, write_file
from mads_core.support.text import counted
from mads_core.workspace.folder import id_of
from mads_core.workspace.import_files import CHANGES_AFTER_EDITS_PATH, CHANGES_PATH
from mads_core.workspace.lifecycle import Ending, Lifecycle, RunRecord
from mads_core.workspace.optimization import RECORD, FileRead, Optimization

MISSION = "optimize"
_HOW = "For Google Ads Editor"


async def optimize(
    reports: str | Path | Statistics | Customer,
    drivers: Drivers,
    config: OptimizeConfig | None = None,
    events: EventSink | None = None,
    *,
    account: str | Path | None = None,
    advertiser: Input | None = None,
) -> Optimization:
    """Weigh a folder of reports, or a customer's results, and write what is worth changing in a new run.

    `account` is an Editor export, or a run, of which the new one is then the next version. A mission that
    fails is a result; what is raised is an `InputError`, before anything is spent, or a `StorageError`.
    """
    config = config or OptimizeConfig()
    with EventLog(events) as log:
        path, live = Path(account) if account else None, Account()
        if isinstance(reports, Customer):
            log.emit(Step("read", str(reports)))
            reports, live = await read_customer(reports, config, with_account=path is None)
        source = reports if isinstance(reports, Statistics) else Path(reports)
        situation = read_situation(source, path, advertiser, config, live)
        run_dir, findings = new_run_path(situation.out), weigh(situation)
        runner = MissionRunner(config, log.emit, run_dir / "transcripts")
        found = outcome.meanwhile(situation, _found(run_dir, situation, findings, drivers, runner))
        listed = list(unconverted(situation.live, findings.pools))

        def undecided(failure: str) -> Optimization:
            return outcome.decided(
                replace(found, failure=failure), findings, listed, Proposal(situation, findings)
            )

        async def work() -> Optimization:
            for file in found.files:
                log.emit(Step("reports", _describe(file)))
            verdicts = counted(len(findings.proven), "verdict")
            log.emit(Step("evidence", f"{verdicts} from {counted(findings.tests, 'test')}"))
            context = await _mission(found, situation, findings, drivers, runner)
            if context is None:
                return undecided(runner.failure)
            result = outcome.decided(
                replace(found, summary=context.summary), findings, listed, context.proposal
            )
            # Before the account, so that no version is ever without the memory of its changes.
            write_file(run_dir / LANDMARKS, situation.landmarks.record())
            if situation.successor:
                return _as_version(result, situation.successor, log)
            return _as_file(result, situation)

        record = _record(found, situation)
        return await Lifecycle(log, runner, record).execute(work, _ending, lambda: undecided("interrupted"))


def _record(found: Optimization, situation: Situation) -> RunRecord:
    workspace = situation.successor.workspace if situation.successor else None
    owner = workspace.input if workspace else situation.live.advertiser
    record = RunRecord(found.run_dir, found.provider, found.model, owner.business if owner else None)
    if workspace and workspace.parent:
        return replace(record, parent=found.parent, by_hand=workspace.parent.by_hand)
    return record


def _found(
    run_dir: Path, situation: Situation, findings: Findings, drivers: Drivers, runner: MissionRunner
) -> Optimization:
    """All that is known before any decision."""
    live, run = situation.live, situation.successor.workspace if situation.successor else None
    business = live.advertiser.business if live.advertiser else None
    budgets = [each.daily_budget or 0 for each in live.account.campaigns if each.may_spend]
    return Optimization(
        run_dir=run_dir,
        parent=id_of(situation.successor.old.run_dir) if situation.successor else "",
        made_on=situation.today,
        provider=drivers.provider,
        model=drivers.model,
        is_rule_based=drivers.is_rule_based,
        missions=runner.states,
        business=business.name if business else "",
        language=business.language if business else live.statistics.read[-1].language,
        currency=live.currency,
        period=live.period,
        metrics=live.metrics,
        daily_budget=sum(budgets) if all(budgets) else None,
        files=tuple(outcome.files_read(live)),
        tests=findings.tests,
        quiet_months=situation.memory.quiet_months,
        obstacle=obstacle(live),
        notes=(*((*run.cautions, *run.notes) if run else ()), *gaps(situation)),
        observations=tuple(observe(situation, findings)),
        follow_ups=tuple(situation.memory.follow_ups()),
    )


def _describe(file: FileRead) -> str:
    if not file.rows:
        return f"skipped {file.name}: {file.remark}"
    read = f"read {file.name}: {file.level}, {file.period}, {counted(file.rows, 'row')}"
    return "; ".join(filter(None, (read, file.remark)))


async def _mission(
    found: Optimization, situation: Situation, findings: Findings, drivers: Drivers, runner: MissionRunner
) -> OptimizeContext | None:
    """What the attempt that finished has decided."""
    opening = opening_message(digest(situation, findings, found.observations))
    contexts: list[OptimizeContext] = []

    def assign(_: RunningAttempt) -> Assignment:
        contexts.append(OptimizeContext(Proposal(situation, findings)))
        return Assignment(
            prompt(MISSION), opening, MissionTools(TOOLS, contexts[-1], runner.config.max_calls)
        )

    return contexts[-1] if await runner.run(MISSION, drivers.planner, assign) else None


def _as_file(result: Optimization, situation: Situation) -> Optimization:
    before = situation.live.account
    after = apply(before, (each.change for each in result.changes))
    if (content := change_file(before, after, result.currency).content) is None:
        return result
    write_file(result.run_dir / CHANGES_PATH, content)
    return replace(result, imports=((_HOW, CHANGES_PATH),))


def _as_version(result: Optimization, successor: Successor, log: EventLog) -> Optimization:
    """With nothing to change and no edits to take in, the run that was given stays the newest."""
    if not (result.changes or successor.is_edited):
        return result
    result = replace(result, is_version=True)
    successor.take(*before_and_after(successor, result.changes), Origin.OPTIMIZE)
    successor.workspace.missions = dict(result.missions)
    write_file(result.run_dir / RECORD, result.record())
    parent = successor.workspace.parent
    notes = [*result.notes, *(branch_cautions(result.run_dir.parent, parent) if parent else ())]
    version = successor.finish_in(result.run_dir, log)
    notes += filter(None, [*version.notes, skipped_revisions(version)])
    cases = {CHANGES_PATH: _HOW, CHANGES_AFTER_EDITS_PATH: AFTER_EDITS}
    imports = tuple((case, file) for file, case in cases.items() if file in version.files)
    return replace(result, imports=imports, steps=version.steps, notes=tuple(dict.fromkeys(notes)))


def _ending(result: Optimization) -> Ending:
    written = [result.run_dir / file for _, file in result.imports]
    return Ending(result.status, {RECORD: result.record(), **render_optimization(result)}, written)
