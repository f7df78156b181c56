"""`generate`, `export_run` and `edit`."""

from collections.abc import Iterable
from pathlib import Path

from pydantic import ValidationError

from mads_core import defaults
from mads_core.errors import InputError
from mads_core.events import EventLog, EventSink
from mads_core.google.account import Account
from mads_core.google.changes import Change, Update, apply, differing
from mads_core.google.kinds import IMAGE_KINDS
from mads_core.google.walk import present, walk
from mads_core.images.port import why_unavailable
from mads_core.input import Input
from mads_core.input.strategy import missing_products
from mads_core.missions.drivers import Drivers
from mads_core.remedies import command_line
from mads_core.rules import Rulebook
from mads_core.run.branches import fresh_start_cautions
from mads_core.run.config import RunConfig
from mads_core.run.execution import Run
from mads_core.run.following import bring_up_to_date
from mads_core.run.lookup import Lookup
from mads_core.run.revision import require_a_model
from mads_core.run.successor import Successor, finished_run
from mads_core.run.updating import is_current
from mads_core.support.text import quoted
from mads_core.web import Web
from mads_core.workspace.copies import input_copies
from mads_core.workspace.delivery import edited_files
from mads_core.workspace.folder import WORKSPACE, find_run, folder_of, id_of, later_runs
from mads_core.workspace.import_files import EDITOR_FILE
from mads_core.workspace.outcome import Outcome
from mads_core.workspace.source import source_paths
from mads_core.workspace.state import Workspace
from mads_core.workspace.store import RunStore
from mads_core.workspace.stored import StoredRun, codec, read_run


async def generate(
    advertiser: Input | None,
    drivers: Drivers,
    web: Web | None = None,
    config: RunConfig | None = None,
    events: EventSink | None = None,
    *,
    lookup: Lookup | None = None,
) -> Outcome:
    """Write an account in a new run directory or, with `config.resume`, go on with one on its own input.

    Without `web` the URL check is skipped. A run that fails is an outcome; what is raised is an `InputError`,
    before anything is spent, or a `StorageError`. A run that is cancelled can be resumed.
    """
    config = config or RunConfig()
    with EventLog(events) as log:
        if config.resume is not None:
            return await _go_on(
                find_run(config.resume, finished=False), advertiser, drivers, web, config, log
            )
        if advertiser is None:
            raise InputError("generate needs an input, or a run to resume")
        _require_feasible(advertiser, drivers, config)
        if lookup:
            advertiser = await lookup.completed(advertiser, None, log.emit)
        out = Path(config.out or defaults.OUT)
        workspace = Workspace.of(
            advertiser, settings=config.settings(drivers), source=source_paths(advertiser, out)
        )
        workspace.cautions = fresh_start_cautions(out, advertiser.business.name)
        with RunStore.create(out, workspace, input_copies(advertiser)) as store:
            return await Run(store, drivers, web, config, log).execute()


async def export_run(
    run_dir: str | Path,
    web: Web | None = None,
    config: RunConfig | None = None,
    events: EventSink | None = None,
    *,
    advertiser: Input | None = None,
    confirmed: bool = False,
) -> Outcome:
    """Check a run and write its files again, with no model.

    If that changes its account, as hand edits or a new `advertiser` do, the result is a new run beside it.
    """
    config = config or RunConfig()
    with EventLog(events) as log:
        if advertiser is None:
            return await _go_on(_taker_of_edits(find_run(run_dir)), None, None, web, config, log)
        successor = Successor(read_run(find_run(run_dir)), "input")
        config = config.remembering(successor.workspace.settings)
        rules = bring_up_to_date(successor, advertiser, config, None, confirmed=confirmed)
        return await successor.execute(None, web, config, log, rules)


async def edit(
    run_dir: str | Path,
    changes: Iterable[Change],
    web: Web | None = None,
    config: RunConfig | None = None,
    events: EventSink | None = None,
) -> Outcome:
    """Make a new run with a person's changes to `read_account(run_dir)`. They last as edits by hand do."""
    with EventLog(events) as log:
        successor = Successor(finished_run(run_dir), "edits")
        account = present(successor.inheritance.previous)
        successor.take_by_hand(account, _edited(account, list(changes)))
        if not successor.is_edited:
            return successor.untouched(log, "success")
        return await successor.execute(
            None, web, (config or RunConfig()).remembering(successor.workspace.settings), log
        )


def _edited(account: Account, changes: list[Change]) -> Account:
    edited = apply(account, changes)
    inside = {parent.id for change in changes for parent in change.parents}
    for change in changes:
        entity = change.entity
        if isinstance(change, Update) and entity.key not in inside:
            for part in entity.PARTS:
                if getattr(entity, part) != getattr(change.after, part):
                    raise InputError(f"an Update leaves the {part} of {change.node.in_words} alone: use diff")
    try:
        codec(Account).validate_json(codec(Account).dump_json(differing(account, edited)[1], warnings=False))
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(
            f"{first['loc'][-1]} = {first['input']!r}: {first['msg']}. Money is in cents"
        ) from error
    for node in walk(edited):
        for pin in getattr(node.entity, "pins", ()):
            if pin.text not in getattr(node.entity, pin.among):
                raise InputError(f"{node.in_words} pins {quoted(pin.text)}, which is not one of its texts")
    return edited


def _taker_of_edits(run_dir: Path) -> Path:
    """Edits to a run that has a later version go onto the newest, which looks for them."""
    if not (run_dir / WORKSPACE).is_file() or EDITOR_FILE not in edited_files(run_dir):
        return run_dir
    later = later_runs(folder_of(run_dir), id_of(run_dir))
    return later[-1].run_dir if later and later[-1].by_hand is not None else run_dir


def read_account(run_dir: str | Path) -> Account:
    """A finished run's account."""
    return present(finished_run(run_dir).standing)


async def _go_on(
    run_dir: Path,
    advertiser: Input | None,
    drivers: Drivers | None,
    web: Web | None,
    config: RunConfig,
    log: EventLog,
) -> Outcome:
    with RunStore.open(run_dir) as store:
        workspace = store.workspace
        config = config.remembering(workspace.settings)
        rules = Rulebook(workspace.input, store.standing)
        notes: list[str] = []
        if store.version:
            successor = Successor(store, "edits")
            notes += (*successor.workspace.cautions, *successor.workspace.notes)
            can_draw_more = drivers and drivers.image_model and _lacks_pictures(store, config.max_images)
            if successor.is_edited or can_draw_more or not await is_current(store, rules, web, config):
                return await successor.execute(drivers, web, config, log)
        if drivers and not workspace.written:
            if not workspace.is_planned and workspace.parent is None:
                _require_feasible(workspace.input, drivers, config)
            if workspace.instruction:
                require_a_model(drivers)
            drivers.require_languages(workspace.input)
        if drivers and not store.version:
            store.remember(config.settings(drivers))
        if (
            advertiser is not None
            and advertiser.knowing(workspace.input) != workspace.input
            and not workspace.parent
        ):
            later = command_line("update", run_dir)
            notes.append(
                f"The input has changed since this run began, and the run keeps its own. Apply it: {later}"
            )
        return await Run(store, drivers, web, config, log, rules, tuple(notes)).execute()


def _lacks_pictures(run: StoredRun, max_images: int) -> bool:
    """Whether the run left out a brief, and there is now room to draw it."""
    briefs = sum(
        len(group.pictures)
        for each in run.workspace.all_drafts.campaigns.values()
        for group in each.asset_groups.values()
    )
    drawn = sum(
        len(group.pictures) for each in present(run.standing).campaigns for group in each.asset_groups
    )
    return drawn < min(briefs, max_images)


def _require_feasible(advertiser: Input, drivers: Drivers, config: RunConfig) -> None:
    """Refuse a run for which no plan could be accepted."""
    kinds = [kind for kind in advertiser.required_kinds if kind in IMAGE_KINDS]
    lacks = {kind: why_unavailable(kind, advertiser, drivers.image_model) for kind in kinds}
    problems = [f"campaigns.formats: {kind} cannot be built: {lack}" for kind, lack in lacks.items() if lack]
    if (groups := len(advertiser.required_kinds)) > config.max_ad_groups:
        problems.append(f"--max-ad-groups: campaigns.formats needs at least {groups}")
    if (pictures := sum(len(IMAGE_KINDS[kind].needs) for kind in kinds)) > config.max_images:
        problems.append(f"--max-images: campaigns.formats needs at least {pictures}")
    problems += missing_products(advertiser)
    if problems:
        raise InputError(*problems)
    drivers.require_languages(advertiser)
