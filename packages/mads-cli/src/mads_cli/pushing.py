"""The work of `mads push`: the plan, the question, and what came of it."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace

import click

from mads_cli.agents import web_client
from mads_cli.google_ads import choose_place, connected
from mads_cli.render import Summary
from mads_cli.session import BAD_INPUT, asking, can_ask
from mads_core.events import EventLog, EventSink, Step, Validation
from mads_core.google.account import Campaign
from mads_core.google.changes import Change
from mads_core.google.customer_id import dashed
from mads_core.issues import errors_in, warnings_in
from mads_core.remedies import Repeat, command_line
from mads_core.report.push import against_quota, change_lines, tally
from mads_core.run import PushPlan, PushResult, plan_push, push
from mads_core.run.push_plan import usual_customer
from mads_core.support.text import counted, few, printable, shorten
from mads_core.workspace.status import EXIT_CODES

MOST_LINES = 200


async def push_run(
    run: str,
    events: EventSink,
    *,
    customer: str | None,
    dry_run: bool,
    yes: bool,
    enable: bool,
    exempt: str | None,
    skip_url_check: bool | None,
) -> Summary:
    # Planning and sending are two calls, whose events make one stream.
    log = EventLog(events)
    relay = EventSink(lambda envelope: log.emit(envelope.event))
    async with connected(customer or usual_customer(run)) as account, web_client(not skip_url_check) as web:
        plan = await plan_push(run, account, web, relay, enable=enable, choose=choose_place)
        errors = tuple(errors_in(plan.issues))
        if plan.issues:
            log.emit(Validation(errors, tuple(warnings_in(plan.issues))))
        if errors:
            headline = f"Found {counted(len(errors), 'error')}. Nothing was sent."
            return Summary(EXIT_CODES["invalid"], headline, remedy=plan.remedy)
        for label, line in _lines(plan):
            log.emit(Step(label, line))
        if plan.operations and not (yes or dry_run):
            if not can_ask():
                remedy = Repeat({"yes": True}, "Read the plan")
                return Summary(BAD_INPUT, "Nothing was sent: there is no terminal to ask at.", remedy=remedy)
            with asking():
                if not click.confirm(printable(f"Send this to {account}?"), err=True):
                    return Summary(0, "Nothing was sent.")
        topics = [each.strip() for each in (exempt or "").split(",") if each.strip()]
        result = await push(plan, relay, dry_run=dry_run, exempt=topics)
    return _summary(run, plan, result, dry_run)


def _lines(plan: PushPlan) -> Iterator[tuple[str, str]]:
    """The totals come last, just above the question."""
    yield from (("note", note) for note in plan.notes)
    yield from (("kept", f"as set in Google Ads: {line}") for line in _first(plan, plan.kept))
    yield from (("plan", line) for line in _first(plan, plan.changes))
    yield from (("plan", line) for line in (totals_of(plan) if plan.operations else ()))


def totals_of(plan: PushPlan) -> Iterator[str]:
    money = plan.figures.money
    yield from (f"{verb}: {what}" for verb, what in tally(plan.changes).items())
    if plan.rebrands:
        yield f"Change the logo in: {_names(plan.rebrands)}"
    if plan.starts:
        yield f"Start, so that they spend: {_names(plan.starts)}"
    budget = f"Daily budget of enabled campaigns: {money(plan.budget_before)} -> {money(plan.budget_after)}"
    waiting = sum(each.daily_budget or 0 for each in plan.waiting)
    yield budget + (f", and {money(waiting)} more once the paused new ones start" if waiting else "")
    yield f"Operations: {against_quota(plan.operations)}"


def _first(plan: PushPlan, changes: Iterable[Change]) -> list[str]:
    lines = [shorten(line, 400) for line in change_lines(changes, plan.figures)]
    return [*lines[:MOST_LINES], *([f"and {len(lines) - MOST_LINES:,} more"] if lines[MOST_LINES:] else ())]


def _names(campaigns: Iterable[Campaign]) -> str:
    return few([each.name for each in campaigns], 10)


def _summary(run: str, plan: PushPlan, result: PushResult, dry_run: bool) -> Summary:
    done = f"{result.operations:,} of {counted(plan.operations, 'operation')}"
    summary = Summary(result.exit_code, "", errors=[result.failure] if result.failure else [])
    if result.run_dir:
        summary = replace(summary, facts=[("New run", f"{result.run_dir}, the account as it now stands")])
    if result.status == "incomplete":
        first = "Wait until the quota is free again, within 24 hours" if result.is_out_of_quota else ""
        outcome = (
            "Nothing was changed." if dry_run else "The same command finishes the job, and doubles nothing."
        )
        return replace(summary, headline=f"Stopped after {done}. {outcome}", remedy=Repeat(first=first))
    if result.status == "invalid":
        outcome = "Nothing was changed." if dry_run else f"{done} landed, and the rest waits."
        review = f"If they do comply, --exempt {','.join(result.exemptible)} asks Google for a review."
        return replace(
            summary,
            headline=f"Google found {counted(len(result.issues), 'error')}. {outcome}",
            notes=[review] if result.exemptible else [],
            remedy=Repeat(first="Repair these in the run's account.csv, or with `mads revise`"),
        )
    if dry_run and plan.operations:
        command = command_line(*(each for each in sys.argv[1:] if each != "--dry-run"))
        return replace(
            summary, headline="Google accepts the plan. Nothing was changed.", next_command=command
        )
    headline = f"Pushed {counted(plan.operations, 'operation')} to {plan.customer}."
    summary = replace(summary, headline=headline if plan.operations else f"{plan.customer} is up to date.")
    if plan.waiting:
        start = command_line("push", run, "--customer", dashed(plan.customer.number), "--enable")
        return replace(
            summary, notes=[f"Paused until you start them: {_names(plan.waiting)}."], next_command=start
        )
    return summary
