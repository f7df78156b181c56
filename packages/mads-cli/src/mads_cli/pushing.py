"""The work of `mads push`: the plan, the question, and what came of it."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import click

from mads_cli.agents import web_client
from mads_cli.google_ads import choose_place, connected
from mads_cli.render import Summary
from mads_cli.session import BAD_INPUT, asking, can_ask
from mads_core.events import EventLog, EventSink, Step, Validation
from mads_core.google.account import Campaign
from mads_core.google.api.recognition import Alike
from mads_core.google.changes import Change
from mads_core.google.customer_id import dashed
from mads_core.issues import errors_in, warnings_in
from mads_core.remedies import Repeat, command_line
from mads_core.report.push import against_quota, change_lines, tally
from mads_core.run import PushPlan, PushResult, plan_push, push
from mads_core.run.customers import usual_customer
from mads_core.run.pushing import MOST_VALIDATED
from mads_core.support.text import counted, few, printable, shorten
from mads_core.workspace.status import EXIT_CODES

MOST_LINES = 200
_FIRST = {"campaigns": 0, "locations": 1, "excluded_locations": 1, "ad_groups": 2, "asset_groups": 2}


async def push_run(
    run: str,
    events: EventSink,
    *,
    customer: str | None,
    dry_run: bool,
    validate_all: bool,
    yes: bool,
    enable: bool,
    alike: Alike | None,
    exempt: str | None,
    skip_url_check: bool | None,
) -> Summary:
    # Planning and sending are two calls, whose events make one stream.
    log, dry_run = EventLog(events), dry_run or validate_all
    relay = EventSink(lambda envelope: log.emit(envelope.event))
    async with connected(customer or usual_customer(run)) as account, web_client(not skip_url_check) as web:
        plan = await plan_push(run, account, web, relay, enable=enable, alike=alike, choose=choose_place)
        errors = tuple(errors_in(plan.issues))
        if plan.issues:
            log.emit(Validation(errors, tuple(warnings_in(plan.issues))))
        if errors:
            headline = f"Found {counted(len(errors), 'error')}. Nothing was sent."
            return Summary(EXIT_CODES["invalid"], headline, remedy=plan.remedy)
        for label, line in _lines(plan):
            log.emit(Step(label, line))
        if asks := bool(plan.operations) and not (yes or dry_run):
            if not can_ask():
                remedy = Repeat({"yes": True}, "Read the plan")
                return Summary(BAD_INPUT, "Nothing was sent: there is no terminal to ask at.", remedy=remedy)
            with asking():
                if _is_cut(plan) and click.confirm("Show the whole plan first?", err=True):
                    click.echo("\n".join(map(printable, _in_words(plan, plan.changes))), err=True)
                if not click.confirm(printable(f"Send this to {account}?"), err=True):
                    return Summary(0, "Nothing was sent.")
        topics = [each.strip() for each in (exempt or "").split(",") if each.strip()]
        result = await push(
            plan, relay, dry_run=dry_run, validate_all=validate_all, exempt=topics, read_again=asks
        )
    return _summary(run, plan, result, dry_run=dry_run, validate_all=validate_all)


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
    waiting = plan.budget_waiting
    yield budget + (f", and {money(waiting)} more once the paused new ones start" if waiting else "")
    yield f"Operations: {against_quota(plan.operations)}"


def _in_words(plan: PushPlan, changes: Iterable[Change]) -> list[str]:
    """What decides the spending comes first, since a long plan is cut."""
    ordered = sorted(changes, key=lambda each: _FIRST.get(each.part, len(_FIRST)))
    return [shorten(line, 400) for line in change_lines(ordered, plan.figures)]


def _is_cut(plan: PushPlan) -> bool:
    return len(_in_words(plan, plan.changes)) > MOST_LINES


def _first(plan: PushPlan, changes: Iterable[Change]) -> list[str]:
    lines = _in_words(plan, changes)
    return [*lines[:MOST_LINES], *([f"and {len(lines) - MOST_LINES:,} more"] if lines[MOST_LINES:] else ())]


def _names(campaigns: Iterable[Campaign]) -> str:
    return few([each.name for each in campaigns], 10)


def _real_push() -> str:
    return command_line(*(each for each in sys.argv[1:] if each not in ("--dry-run", "--validate-all")))


def _stopped(result: PushResult, done: str, dry_run: bool) -> dict[str, Any]:
    """A repeat is advised only where it can get further."""
    stopped = (
        f"Stopped after {done}{', and a request that may have landed too' if result.is_in_doubt else ''}."
    )
    if dry_run and result.is_out_of_quota:
        advice = "A dry run always starts over. The push needs none, and goes on as the quota allows."
        return {"headline": f"{stopped} Nothing was changed. {advice}", "next_command": _real_push()}
    if not result.is_temporary:
        return {"headline": stopped, "remedy": Repeat(first="Put that right")}
    first = "Wait until the quota is free again, within 24 hours" if result.is_out_of_quota else ""
    outcome = "Nothing was changed." if dry_run else "The same command finishes the job, and doubles nothing."
    return {"headline": f"{stopped} {outcome}", "remedy": Repeat(first=first)}


def _summary(run: str, plan: PushPlan, result: PushResult, *, dry_run: bool, validate_all: bool) -> Summary:
    done = f"{result.operations:,} of {counted(plan.operations, 'operation')}"
    summary = Summary(result.exit_code, "", errors=[result.failure] if result.failure else [])
    if result.run_dir:
        summary = replace(summary, facts=[("New run", f"{result.run_dir}, the account as it now stands")])
    if result.status == "incomplete":
        return replace(summary, **_stopped(result, done, dry_run))
    if result.status == "invalid":
        waits = f"{done} landed. Pauses and cuts went first, and the rest waits in: {few(result.held, 10)}."
        outcome = "Nothing was changed." if dry_run else waits
        review = f"If they do comply, --exempt {','.join(result.exemptible)} asks Google for a review."
        return replace(
            summary,
            headline=f"Google found {counted(len(result.issues), 'error')}. {outcome}",
            notes=[review] if result.exemptible else [],
            remedy=Repeat(first="Repair these in the run's account.csv, or with `mads revise`"),
        )
    if dry_run and plan.operations:
        accepted = "the plan."
        if result.operations < plan.operations:
            accepted = f"{done}. It can check the others only as they are pushed."
        if plan.operations > MOST_VALIDATED and not validate_all:
            accepted = f"{done}: each campaign's first, to spare your quota. --validate-all sends them all."
        return replace(
            summary, headline=f"Google accepts {accepted} Nothing was changed.", next_command=_real_push()
        )
    headline = f"Pushed {counted(plan.operations, 'operation')} to {plan.customer}."
    summary = replace(summary, headline=headline if plan.operations else f"{plan.customer} is up to date.")
    if plan.waiting:
        start = command_line("push", run, "--customer", dashed(plan.customer.number), "--enable")
        return replace(
            summary, notes=[f"Paused until you start them: {_names(plan.waiting)}."], next_command=start
        )
    return summary
