"""What the editor's pages ask for, and what they are told."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from mads_cli.agents import Options
from mads_cli.render.wording import issue_text
from mads_cli.runs import equipment, equipment_without_a_model
from mads_cli.serving.jobs import Jobs
from mads_cli.serving.pushing import PushPage
from mads_core.defaults import NO_PROVIDER
from mads_core.editing import saving
from mads_core.editing.edited_run import EditedRun
from mads_core.editing.edits import Add, Confirm, Drop, Edit, SetPin
from mads_core.editing.history import find_in_history
from mads_core.editing.restoring import restore
from mads_core.editing.view import Helpers, View
from mads_core.editing.windows import Position
from mads_core.errors import InputError, MadsError
from mads_core.events import EventLog, EventSink
from mads_core.issues import errors_in
from mads_core.report.wording import plainly
from mads_core.run import Outcome, generate, revise
from mads_core.support.text import counted, length
from mads_providers.google_ads.settings import may_have_identity
from mads_providers.registry import OFFLINE

Reply = dict[str, Any]

_MOST_MESSAGES = 4


@dataclass(frozen=True, slots=True)
class Request(Position):
    """`stamp` names the state that the page shows, and `value` is that of the button.

    `left` are the edits that a page had not yet sent when it closed.
    """

    stamp: str = ""
    parts: tuple[str, ...] = ()
    edit: Edit | None = None
    left: tuple[Edit, ...] = ()
    typed: str = ""
    value: str = ""
    is_imported: bool = False
    instruction: str = ""
    campaign: str | None = None
    group: str | None = None
    customer: str = ""
    enable: bool = False
    is_confirmed: bool = False


class Actions:
    def __init__(self, edited_run: EditedRun, options: Options) -> None:
        self.edited_run, self.jobs, self._options = edited_run, Jobs(), options
        self._changes: dict[str, Callable[[Request], Reply | None]] = {
            "edit": self._edit,
            "leave": self._leave,
            "undo": self._undo,
            "confirm-all": self._confirm_all,
            "follow": self._follow,
            "save": self._save,
            "restore": self._restore,
            "revise": self._revise,
            "write": self._write,
            "plan-push": self._plan_push,
            "push": self._push,
        }
        self._last_push: PushPage | None = None

    @property
    def _push_page(self) -> PushPage:
        run_dir = self.edited_run.run_dir
        if self._last_push is None or self._last_push.run_dir != run_dir:
            self._last_push = PushPage(run_dir, checks_pages=not self._options["skip_url_check"])
        return self._last_push

    def view(self, position: Position) -> View:
        provider = self._options.get("provider") or self.edited_run.opened.saved.outcome.provider
        writer = "" if provider in NO_PROVIDER else provider
        push = self._push_page if may_have_identity() else None
        return View(self.edited_run, position, Helpers(writer, writer not in ("", OFFLINE), push))

    async def answer(self, action: str, asked: Request) -> Reply:
        reply: Reply = {}
        try:
            match action:
                case "view":
                    reply = self._render(asked)
                case "check":
                    reply = self._check(asked)
                case "status":
                    self.edited_run.look_for_a_newer_run()
                    reply = {"job": self.jobs.state}
                case "stop":
                    await self.jobs.stop()
                case _:
                    reply = {"was_behind": asked.stamp != self.edited_run.stamp}
                    reply |= self._change(action, asked)
        except MadsError as error:
            reply["refusal"] = str(error)
        return {"stamp": self.edited_run.stamp, **reply}

    def _render(self, asked: Request) -> Reply:
        view = self.view(asked)
        if view.page not in view.pages:
            return {"moved_to": next(iter(view.pages))}
        return {"html": list(map(view.part, asked.parts)) or [view.whole().decode()]}

    def _check(self, asked: Request) -> Reply:
        try:
            found = self.edited_run.check(asked.edit, asked.typed) if asked.edit else []
            issues = [
                {"code": each.code, "severity": each.severity, "message": plainly(each.message)}
                for each in found
            ]
        except InputError as error:
            issues = [{"severity": "error", "message": str(error)}]
        return {"issues": issues[:_MOST_MESSAGES], "length": length(asked.typed)}

    def _change(self, action: str, asked: Request) -> Reply:
        if action not in self._changes:
            raise InputError(f"mads serve cannot {action}.")
        if self.jobs.is_running:
            raise InputError("Other work is under way. Wait for it to end.")
        # These name what they replace. The rest would act on edits that this page's reader has not seen.
        is_safe = action in ("edit", "leave", "undo", "follow") and not isinstance(asked.edit, SetPin)
        if asked.stamp != self.edited_run.stamp and not is_safe:
            raise InputError("This page was behind another tab, or a newer run. Look it over, and try again.")
        return self._changes[action](asked) or {}

    def _edit(self, asked: Request) -> Reply:
        if (edit := asked.edit) is None:
            raise InputError("The request holds no edit.")
        step = self.edited_run.add(edit)
        is_new_group = isinstance(edit, Add) and edit.kind == "group"
        is_gone = isinstance(edit, Drop) and edit.at[-2] in ("campaigns", "ad_groups", "asset_groups")
        return {
            "is_reshaped": is_new_group or is_gone,
            "anchor": step.anchor if step and is_new_group else "",
        }

    def _leave(self, asked: Request) -> None:
        for edit in asked.left:
            self.edited_run.add_or_set_aside(edit)

    def _undo(self, asked: Request) -> Reply:
        aside = len(self.edited_run.set_aside)
        self.edited_run.undo(asked.value)
        has_more = len(self.edited_run.set_aside) > aside
        remark = "Later edits built on that one, and are set aside." if has_more else ""
        return {"is_reshaped": True, "remark": remark}

    def _confirm_all(self, asked: Request) -> None:
        self.edited_run.add(Confirm(tuple({each.key for each in self.edited_run.stage.run.find_claims()})))

    def _follow(self, asked: Request) -> Reply:
        async def work(events: EventSink) -> str:
            await self.edited_run.move_to(self.edited_run.newer_run or self.edited_run.run_dir)
            return f"Run {self.edited_run.run_id} is open."

        return self.jobs.start("Opening the newest run", work)

    def _save(self, asked: Request) -> Reply:
        edited_run = self.edited_run
        if not (edited_run.pending or edited_run.opened.has_file_edits or edited_run.opened.has_a_newer_file):
            raise InputError("There is nothing to save.")
        if edited_run.faults:
            raise InputError("Mend the errors first.")
        replaces = self.view(asked).may_replace and not asked.is_imported

        async def work(events: EventSink) -> Outcome:
            await edited_run.take_in_the_file()
            save = partial(saving.save, edited_run.opened, edited_run.stage, replaces=replaces)
            return await self._without_a_model(save, events)

        return self._make_a_run("Saving", work, saves=True)

    def _restore(self, asked: Request) -> Reply:
        if (earlier := find_in_history(self.edited_run.run_dir, asked.value)) is None:
            raise InputError("There is no such run.")
        work = partial(restore, self.edited_run.run_dir, earlier)
        return self._make_a_run("Restoring", partial(self._without_a_model, work))

    def _revise(self, asked: Request) -> Reply:
        async def work(events: EventSink) -> Outcome:
            async with equipment(self._options, run_dir := self.edited_run.run_dir) as tools:
                return await revise(
                    run_dir, asked.instruction, *tools, events, campaign=asked.campaign, group=asked.group
                )

        return self._make_a_run("Revising", work)

    def _write(self, asked: Request) -> Reply:
        async def work(events: EventSink) -> Outcome:
            run_dir = self.edited_run.run_dir
            async with equipment({**self._options, "resume": run_dir}, run_dir) as tools:
                return await generate(None, *tools, events)

        return self._make_a_run("Writing the ads", work)

    def _plan_push(self, asked: Request) -> Reply:
        self._require_the_newest(allows_edits=False)

        async def work(events: EventSink) -> str:
            await self._push_page.plan(asked.customer, asked.enable, events)
            return ""

        return self.jobs.start("Reading the account", work)

    def _push(self, asked: Request) -> Reply:
        self._require_the_newest(allows_edits=False)
        if not asked.is_confirmed:
            raise InputError("Tick the box to confirm the plan.")

        async def work(events: EventSink) -> str:
            result = await self._push_page.send(asked.value, events)
            if result.run_dir:
                await self.edited_run.move_to(result.run_dir)
            return f"Sent {counted(result.operations, 'operation')} to Google Ads."

        return self.jobs.start("Sending to Google Ads", work)

    async def _without_a_model(self, work: Callable[..., Awaitable[Outcome]], events: EventSink) -> Outcome:
        async with equipment_without_a_model(self._options, self.edited_run.opened.settings) as (web, config):
            return await work(web, config, EventLog(events))

    def _make_a_run(
        self, title: str, make: Callable[[EventSink], Awaitable[Outcome]], *, saves: bool = False
    ) -> Reply:
        self._require_the_newest(allows_edits=saves)

        async def work(events: EventSink) -> str:
            outcome = await make(events)
            if outcome.exit_code:
                raise MadsError(_why_it_failed(outcome))
            await self.edited_run.move_to(outcome.run_dir, is_saved=saves)
            if outcome.status == "planned":
                return "The plan is saved."
            return f"Saved as run {self.edited_run.run_id}. Its files are at the top of the account's page."

        return self.jobs.start(title, work)

    def _require_the_newest(self, *, allows_edits: bool) -> None:
        self.edited_run.look_for_a_newer_run()
        if self.edited_run.newer_run:
            raise InputError("There is a newer run. Go to it first, and your edits go with you.")
        if self.edited_run.pending and not allows_edits:
            raise InputError("Save or undo your edits first.")


def _why_it_failed(outcome: Outcome) -> str:
    errors = [plainly(issue_text(each)) for each in errors_in(outcome.issues)[:_MOST_MESSAGES]]
    again = f"To go on from there: {outcome.next_command}" if outcome.status == "incomplete" else ""
    return "\n".join(
        filter(None, ("No new version was made, and nothing is lost.", outcome.failure, *errors, again))
    )
