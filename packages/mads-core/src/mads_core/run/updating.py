"""`update`: bringing an account in line with its input."""

from contextlib import nullcontext
from dataclasses import replace
from datetime import date
from pathlib import Path

from mads_core.errors import InputError
from mads_core.events import EventLog, EventSink, Step
from mads_core.google.account import Account
from mads_core.google.entity import Hold
from mads_core.google.walk import walk
from mads_core.input import Input, load_input
from mads_core.input.promotions import local_date
from mads_core.missions.drivers import Drivers
from mads_core.remedies import Repeat
from mads_core.rules import Rulebook
from mads_core.rules.pages import UrlChecker
from mads_core.run.auditing import has_unread_texts, pass_over_what_stands
from mads_core.run.config import RunConfig
from mads_core.run.finalize import Finalizer
from mads_core.run.following import bring_up_to_date
from mads_core.run.lookup import Lookup
from mads_core.run.successor import Successor
from mads_core.web import Web
from mads_core.workspace.folder import find_run
from mads_core.workspace.outcome import Outcome
from mads_core.workspace.source import source_of
from mads_core.workspace.stored import StoredRun, read_run


async def update(
    run_dir: str | Path,
    drivers: Drivers | None = None,
    web: Web | None = None,
    config: RunConfig | None = None,
    events: EventSink | None = None,
    *,
    advertiser: Input | None = None,
    confirmed: bool = False,
    today: date | None = None,
    lookup: Lookup | None = None,
) -> Outcome:
    """Make a new run that follows the input, by default read again from where it was, as of `today`.

    With nothing to do, the outcome is the old run, untouched. A change that looks like a mistake, such as
    most items gone at once, is an `InputError` unless it is `confirmed`.
    """
    with EventLog(events) as log:
        successor = Successor(old := read_run(find_run(run_dir)), "input")
        config = (config or RunConfig()).remembering(old.workspace.settings)
        advertiser = advertiser or _read_again(old, today)
        if lookup:
            advertiser = await lookup.completed(advertiser, old.workspace.input, log.emit)
        rules = bring_up_to_date(successor, advertiser, config, drivers, confirmed=confirmed)
        if _is_same(successor) and await is_current(old, rules, web, config):
            log.emit(Step("update", "nothing has changed"))
            return successor.untouched(log, "success")
        if drivers and drivers.auditor:
            _mark_what_is_unread(successor, rules)
        if drivers and not successor.workspace.written:
            drivers.require_languages(advertiser)
        return await successor.execute(drivers, web, config, log, rules)


def _read_again(run: StoredRun, today: date | None) -> Input:
    if path := source_of(run.run_dir, run.workspace):
        return load_input(path, today=today)
    was = f"is no longer at {run.workspace.source[-1]}" if run.workspace.source else "has no known place"
    raise InputError(
        f"--business: this run's business.toml {was}; name it", remedy=Repeat({"business": "business.toml"})
    )


def _is_same(successor: Successor) -> bool:
    old, new = successor.old.workspace, successor.workspace
    states = [
        {name: (_what_counts(each.input), each.drafts) for name, each in one.parts.items()}
        for one in (old, new)
    ]
    is_settled = successor.old.version is not None and new.written and not successor.is_edited
    # A run that waits for its day cannot stand for an earlier one.
    is_in_time = (old.input.prepared_for or date.min) <= (new.input.prepared_for or local_date())
    return is_settled and is_in_time and states[0] == states[1]


def _what_counts(advertiser: Input) -> Input:
    """What is sold out shows in the drafts, unless it holds back a promotion."""
    sold_out = advertiser.sold_out if advertiser.sales else ()
    return replace(advertiser, notes=(), gone=(), sold_out=sold_out, markets=(), prepared_for=None)


def _mark_what_is_unread(successor: Successor, rules: Rulebook) -> None:
    workspace = successor.workspace
    pass_over_what_stands(successor.old, workspace)
    for part, standing in workspace.with_standing(successor.account):
        if has_unread_texts(part, standing, rules.of(part.input).facts):
            workspace.written = part.written = False
            # Only before its work is settled does a market take over what another's auditor has read.
            part.work = None if part is not workspace else part.work


async def is_current(run: StoredRun, rules: Rulebook, web: Web | None, config: RunConfig) -> bool:
    """Whether a finished run's drafts still give its account. Pages die and return, and mads changes."""
    pages = None
    if web and not config.skip_url_check and (config.skip_dead_pages or _awaits_a_page(run.standing)):
        pages = UrlChecker(web, lambda event: None, allows_outages=True)
    async with pages or nullcontext() as checker:
        now = await Finalizer(run, rules, config, checker=checker).assembled()
    return now.version.account == run.standing


def _awaits_a_page(account: Account) -> bool:
    return any(Hold.DEAD_PAGE in node.entity.holds for node in walk(account))
