"""`pull`: taking in the account as Google Ads has it."""

from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

from mads_core import defaults
from mads_core.drafting.adoption import following
from mads_core.drafting.drafts import Drafts
from mads_core.drafting.markets import plan_of
from mads_core.errors import InputError, already
from mads_core.events import EventLog, EventSink
from mads_core.google.account import Account
from mads_core.google.api.client import Customer
from mads_core.google.api.export import with_verdicts
from mads_core.google.api.reader import read_snapshot
from mads_core.google.changes import Update, diff
from mads_core.google.editor import EditorExport, read_editor
from mads_core.google.editor.by_hand import with_rowless
from mads_core.google.editor.reader import HOW_TO_EXPORT
from mads_core.google.entity import Hold, Origin
from mads_core.google.identity import identify
from mads_core.google.unconfirmed import last_imported
from mads_core.google.walk import present, walk
from mads_core.input import Input
from mads_core.issues import errors_in
from mads_core.remedies import Repeat, command_line
from mads_core.report.verdict import MOST_IN_A_CAUTION
from mads_core.rules import Rulebook
from mads_core.rules.verdicts import disapproval_issues
from mads_core.run.config import RunConfig
from mads_core.run.execution import Run
from mads_core.run.live import read_into
from mads_core.run.successor import Successor, finished_run
from mads_core.support.text import counted, few, quoted
from mads_core.support.urls import site_of
from mads_core.web import Web
from mads_core.workspace.copies import folder_copy, input_copies
from mads_core.workspace.folder import folder_of
from mads_core.workspace.ledger import Ledger, State, customers_in
from mads_core.workspace.outcome import Outcome
from mads_core.workspace.source import source_paths
from mads_core.workspace.state import Inheritance, Parent, Workspace
from mads_core.workspace.store import RunStore

# The export is kept whole, with all that mads does not model.
EXPORT_COPY = "live/export.csv"


async def pull(
    export: str | Path | Customer,
    advertiser: Input | None = None,
    web: Web | None = None,
    config: RunConfig | None = None,
    events: EventSink | None = None,
    *,
    into: str | Path | None = None,
    confirmed: bool = False,
    keep_live: Collection[str] = (),
) -> Outcome:
    """Adopt an Editor export, or a customer's account, as a new run; or merge what has changed `into` a run.

    An export that lacks some of the run's campaigns is an `InputError`, unless their removal is `confirmed`.
    Changes that Google Ads lacks are proposed again, but for those of the runs whose ids are in `keep_live`.
    """
    source, config = export if isinstance(export, Customer) else Path(export), config or RunConfig()
    with EventLog(events) as log:
        if into is None:
            if advertiser is None:
                raise InputError(
                    "--business: name the business.toml of this account, or with --into its last run"
                )
            return await _adopt(source, advertiser, web, config, log)
        successor = Successor(finished_run(into), "pull")
        config = config.remembering(successor.workspace.settings)
        rules = Rulebook(successor.workspace.input, successor.account)
        if refusal := successor.refusal(rules, log):
            return refusal
        if unknown := set(keep_live).difference(each.run_id for each in successor.history()):
            raise InputError(
                f"--keep-live: {few(sorted(unknown))} is no run with changes since the last pull"
            )
        ours = successor.account
        if isinstance(source, Customer):
            live = await _take_customer(source, successor, successor.out(config), log, keep_live)
        else:
            live = _take_export(source, successor, confirmed, keep_live)
        with already("The ledger is saved") if isinstance(source, Customer) else nullcontext():
            successor.workspace.cautions += tuple(_revived(ours, successor.account))
            if advertiser:
                _compare_input(advertiser, successor, config)
            return await finish_pull(successor, live, web, config, log, rules)


async def finish_pull(
    successor: Successor,
    live: Account,
    web: Web | None,
    config: RunConfig,
    log: EventLog,
    rules: Rulebook | None = None,
) -> Outcome:
    """Make the run that has taken in `live`. Its change file holds what Google Ads still lacks."""
    workspace = successor.workspace
    rules = rules or Rulebook(workspace.input, successor.account)
    successor.live_is(live)
    planned = {each.id for each in workspace.all_drafts.plan}
    if others := [each.name for each in live.campaigns if each.id not in planned and each.may_spend]:
        successor.note(f"Not made by mads, so left alone and outside budget.daily: {few(others)}.")
    workspace.known_faults = _faults(rules, workspace.all_drafts, live, successor.account)
    return await successor.execute(None, web, config, log, rules)


async def _adopt(
    source: Path | Customer, advertiser: Input, web: Web | None, config: RunConfig, log: EventLog
) -> Outcome:
    out, files = Path(config.out or defaults.OUT), input_copies(advertiser)
    if isinstance(source, Customer):
        source.require_currency(advertiser.budget.currency)
        if source.number in customers_in(out):
            raise InputError(f"{out} has runs of {source} already; pull --into it, or give another --out")
        snapshot = await read_snapshot(source)
        read = with_verdicts(snapshot.account, snapshot)
    else:
        read = _read(source, advertiser, Account())
        files[EXPORT_COPY] = source.read_bytes()
    live = identify(read.account, Account())
    if not live.campaigns:
        raise InputError(f"{_title(source)}: it has no campaign that is not removed")
    drafts = following(Drafts(), live, advertiser)
    # A market that has no campaign yet is new to the next update.
    running = tuple(each for each in advertiser.markets if plan_of(drafts.plan, each.market_name))
    workspace = Workspace.of(
        replace(advertiser, markets=running),
        settings=config.settings(None),
        parent=Parent("", "pull"),
        source=source_paths(advertiser, out),
        work={},
        written=True,
        notes=tuple(_notes(read)),
        cautions=tuple(_cautions(read)),
    )
    workspace.replan(drafts.plan)
    workspace.known_faults = _faults(Rulebook(workspace.input), workspace.all_drafts, live)
    with RunStore.create(out, workspace, files, Inheritance(live, live, live, Account())) as store:
        outcome = await Run(store, None, web, config, log).execute()
    if isinstance(source, Customer) and outcome.status == "success":
        business, ledger = advertiser.business, Ledger(out, source.number)
        with already(f"{outcome.run_dir} is written"), ledger.writing():
            ledger.save(State(business=business.name, site=site_of(business.url), account=live))
    return outcome


def _take_export(path: Path, successor: Successor, confirmed: bool, keep_live: Collection[str]) -> Account:
    workspace = successor.workspace
    read = _read(path, workspace.input, present(successor.account))
    live = identify(read.account, successor.account)
    history = [each for each in successor.history() if each.run_id not in keep_live]
    base, missing = last_imported(successor.account, history, live)
    if runs := list(filter(None, missing)):
        workspace.cautions += (
            f"Google Ads lacks the changes of {counted(len(runs), 'run')} ({few(runs)}), so the change file "
            f"has them again. If someone undid a run's on purpose, pull with --keep-live {runs[0]}.",
        )
    live = with_rowless(live, base)
    _require_a_campaign(path, base, live)
    _require_the_whole(path, base, live, confirmed)
    successor.take(base, live, Origin.LIVE)
    workspace.notes += tuple(_notes(read))
    workspace.cautions += tuple(_cautions(read))
    successor.files = folder_copy(successor.old.run_dir, "input") | {EXPORT_COPY: path.read_bytes()}
    return live


async def _take_customer(
    customer: Customer, successor: Successor, out: Path, log: EventLog, keep_live: Collection[str]
) -> Account:
    """The ledger goes where the new run does. It is saved first, since the run counts on what it holds."""
    ours, target = successor.account, Ledger(out, customer.number)
    ledger = Ledger(folder_of(successor.old.run_dir), customer.number)
    reading = await read_into(successor, customer, ledger, log.emit, whole=True, keep_live=keep_live)
    live = reading.state.account
    _require_a_campaign(customer, ours, live)
    successor.require_no_loss(out)
    with target.writing():
        target.save(reading.state)
    successor.workspace.cautions += tuple(_cautions(with_verdicts(live, reading.snapshot)))
    return live


def _revived(before: Account, after: Account) -> Iterator[str]:
    """A pause that failed to import looks like a person's choice."""
    changes = diff(before, after) if after is not before else []
    if places := [
        each.node.place
        for each in changes
        if isinstance(each, Update) and Hold.NOT_ON_SALE in each.entity.holds and each.after.may_spend
    ]:
        yield f"Enabled in Google Ads, and now left so, though the item is not on sale: {few(places)}."


def _compare_input(advertiser: Input, successor: Successor, config: RunConfig) -> None:
    workspace = successor.workspace
    workspace.source = source_paths(advertiser, successor.out(config)) or workspace.source
    if (advertiser.knowing(workspace.input).business, advertiser.budget) != (
        workspace.input.business,
        workspace.input.budget,
    ):
        successor.note(
            "Your input has changed, and this run keeps the earlier one's. Apply it: "
            f"{command_line('update', successor.out(config))}"
        )


def _title(source: Path | Customer) -> str:
    return source.name if isinstance(source, Path) else str(source)


def _read(path: Path, advertiser: Input, known: Account) -> EditorExport:
    """What a partial export does not show would look removed."""
    export = read_editor(path, advertiser.business.language)
    groups = [
        group for account in (known, export.account) for each in account.campaigns for group in each.ad_groups
    ]
    needs = {
        "campaign settings": not export.shows_settings,
        "keywords": not export.shows_keywords and any(group.keywords or group.ads for group in groups),
        "ads": not export.shows_ads and any(group.keywords or group.ads for group in groups),
    }
    if lacking := [part for part, is_lacking in needs.items() if is_lacking]:
        raise InputError(f"{path.name}: shows no {' and no '.join(lacking)}; {HOW_TO_EXPORT}")
    return export


def _require_a_campaign(source: Path | Customer, ours: Account, live: Account) -> None:
    if not any(ours.campaign(each.id) for each in live.campaigns):
        raise InputError(
            f"{_title(source)}: holds none of this run's campaigns. Import or push the run first, or leave "
            "out --into to adopt the account"
        )


def _require_the_whole(path: Path, base: Account, live: Account, confirmed: bool) -> None:
    found = {campaign.id for campaign in live.campaigns}
    lacking = [
        quoted(each.name)
        for each in base.campaigns
        if each.id not in found and Hold.DROPPED not in each.holds
    ]
    was, now = (Counter(node.part for node in walk(each)) for each in (base, live))
    lacking += [
        f"most {part.replace('_', ' ')}"
        for part in ("ad_groups", "keywords", "ads")
        if now[part] * 2 < was[part]
    ]
    if lacking and not confirmed:
        raise InputError(
            f"{path.name}: lacks {few(lacking)}; {HOW_TO_EXPORT}",
            remedy=Repeat({"yes": True}, "Check that someone removed that in Google Ads"),
        )


def _faults(rules: Rulebook, drafts: Drafts, *accounts: Account) -> tuple[str, ...]:
    return tuple(
        sorted({issue.fault for each in accounts for issue in errors_in(rules.account(drafts, each))})
    )


def _notes(export: EditorExport) -> Iterator[str]:
    if export.unmodelled_rows:
        rows = counted(export.unmodelled_rows, "row")
        yield (
            f"The export has {rows} of kinds that mads does not model, such as audiences. No change file "
            "touches them."
        )


def _cautions(export: EditorExport) -> Iterator[str]:
    if refused := [f"{issue.place}: {issue.message}" for issue in disapproval_issues(export)]:
        yield f"{few(refused, MOST_IN_A_CAUTION)}."
