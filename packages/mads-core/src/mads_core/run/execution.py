"""One run from its start to its reports, whichever command began it."""

from contextlib import nullcontext
from dataclasses import replace

from mads_core.agent.runner import MissionRunner, totals_of
from mads_core.events import EventLog, Step, Validation
from mads_core.issues import errors_in, warnings_in
from mads_core.missions.drivers import Drivers
from mads_core.report import render_reports
from mads_core.rules import Rulebook
from mads_core.rules.pages import UrlChecker, page_issue
from mads_core.run.auditing import audited
from mads_core.run.branches import branch_cautions, what_a_branch_would_lose
from mads_core.run.config import RunConfig
from mads_core.run.finalize import Finalized, Finalizer
from mads_core.run.outcomes import outcome_of, unfinished, with_files
from mads_core.run.pinned_lines import with_pinned_lines
from mads_core.run.writing import write
from mads_core.support.text import counted
from mads_core.web import Web
from mads_core.workspace.delivery import deliver
from mads_core.workspace.folder import folder_of
from mads_core.workspace.journal import SetMission
from mads_core.workspace.lifecycle import Ending, Lifecycle, RunRecord
from mads_core.workspace.outcome import Audited, Outcome
from mads_core.workspace.state import Version
from mads_core.workspace.status import RunStatus
from mads_core.workspace.store import RunStore

UNREACHABLE = "If the site is up but cannot be reached from here, add --skip-url-check to the next command."


class Run:
    """Without `drivers` no mission runs. A finished run is only checked, and its files written again."""

    def __init__(
        self,
        store: RunStore,
        drivers: Drivers | None,
        web: Web | None,
        config: RunConfig,
        log: EventLog,
        rules: Rulebook | None = None,
        notes: tuple[str, ...] = (),
    ) -> None:
        self._notes = notes
        self._to_store: Version | None = None
        self._store, self._workspace = store, store.workspace
        self._drivers, self._web, self._config, self._log = drivers, web, config, log
        self._was_finished = store.version is not None
        self._rules = rules or Rulebook(store.workspace.input, store.standing)
        self._runner = MissionRunner(
            config,
            log.emit,
            store.run_dir / "transcripts",
            store.workspace.missions,
            lambda mission, state: store.commit(SetMission(mission, state)),
        )

    async def execute(self) -> Outcome:
        workspace, settings = self._workspace, self._workspace.settings
        parent = workspace.parent.run_id or None if workspace.parent else None
        record = RunRecord(
            self._store.run_dir,
            settings.provider,
            settings.model,
            workspace.input.business,
            parent,
            self._was_finished,
            workspace.parent.by_hand if workspace.parent else False,
        )
        return await Lifecycle(self._log, self._runner, record).execute(
            self._work,
            self._ending,
            lambda: self._outcome(unfinished(self._store), "incomplete", "interrupted"),
        )

    def export_inherited(self) -> Outcome:
        """Nothing is drafted again, so the change file holds only what was merged in."""
        account, notes = with_pinned_lines(self._store.standing, self._workspace)
        version = Version(account, self._store.inheritance.drafted)
        outcome = self._exported(self._outcome(Finalized(version, notes=notes), "success"), version)
        self._finish()
        return outcome

    async def _work(self) -> Outcome:
        async with self._url_checker() or nullcontext() as checker:
            result = await self._write(checker) or await self._finalize(checker)
        if result is None:
            if self._config.plan_only and self._workspace.is_planned:
                return self._outcome(unfinished(self._store), "planned")
            failure = self._runner.failure or "this run is not finished, so there is nothing to export"
            return self._outcome(unfinished(self._store), "incomplete", failure)
        reading = audited(self._workspace, result.version.account, self._rules)
        result.issues += reading.warnings
        self._log.emit(Validation(tuple(errors_in(result.issues)), tuple(warnings_in(result.issues))))
        if errors_in(result.issues):
            return self._outcome(result, "invalid", reading=reading)
        outcome = self._outcome(result, "success", reading=reading)
        if (parent := outcome.parent) and parent.run_id and not self._was_finished:
            # Another run may have been made from the same parent while this one worked.
            folder = folder_of(self._store.run_dir)
            if loss := what_a_branch_would_lose(folder, parent):
                return replace(outcome, status="incomplete", failure=loss)
            outcome = replace(outcome, cautions=(*outcome.cautions, *branch_cautions(folder, parent)))
        return self._exported(outcome, result.version)

    def _url_checker(self) -> UrlChecker | None:
        if not self._web or self._config.skip_url_check:
            return None
        may_be_live = bool(self._store.standing.campaigns)
        return UrlChecker(self._web, self._log.emit, allows_outages=may_be_live)

    async def _write(self, checker: UrlChecker | None) -> Finalized | None:
        """Run the missions that are left. No model is paid to write ads for a site that is down."""
        if not self._drivers or self._workspace.written:
            return None
        advertiser, config = self._workspace.input, self._config
        if checker:
            checks = await checker.check(
                [
                    *(each.business.url for each in advertiser.sellers),
                    *(advertiser.focus.urls if advertiser.focus else ()),
                ]
            )
            dead = [check for check in checks if check.verdict == "dead"]
            if dead and not (config.skip_dead_pages and len(dead) < len(checks)):
                issues = [page_issue(each, "the page") for each in dead]
                return Finalized(unfinished(self._store).version, issues, [UNREACHABLE], checks)
        await write(self._store, self._rules, self._drivers, self._runner, config, checker)
        return None

    async def _finalize(self, checker: UrlChecker | None) -> Finalized | None:
        if not self._workspace.written:
            return None
        image_model = self._drivers.image_model if self._drivers else None
        finalizer = Finalizer(
            self._store, self._rules, self._config, self._log.emit, checker, image_model, self._web
        )
        stored = self._store.version
        return await finalizer.checked(Finalized(stored) if stored else await finalizer.assembled())

    def _outcome(
        self, result: Finalized, status: RunStatus, failure: str = "", reading: Audited | None = None
    ) -> Outcome:
        self._store.fold()
        reading = reading or audited(self._workspace, result.version.account, self._rules)
        outcome = outcome_of(self._store, result, status, self._config, reading, failure)
        # The runner knows what was spent even if the disk was too full to store it.
        states = self._runner.states
        return replace(
            outcome, notes=(*self._notes, *outcome.notes), missions=states, totals=totals_of(states)
        )

    def _exported(self, outcome: Outcome, version: Version) -> Outcome:
        outcome, files = with_files(outcome, self._store, version)
        self._log.emit(Step("export", counted(len(files), "file")))
        moved = deliver(self._store.run_dir, files)
        self._to_store = None if self._was_finished else version
        return replace(outcome, notes=(*moved, *outcome.notes))

    def _ending(self, outcome: Outcome) -> Ending:
        if outcome.is_untouched:
            return Ending(outcome.status)
        written = [outcome.run_dir / name for name in outcome.files]
        # An optimization's own reports hold its evidence.
        has_its_own = self._was_finished and outcome.parent and outcome.parent.cause == "optimize"
        reports = {} if has_its_own else render_reports(outcome, self._rules)
        return Ending(outcome.status, reports, written, self._finish)

    def _finish(self) -> None:
        if self._to_store:
            self._store.finish(self._to_store)
