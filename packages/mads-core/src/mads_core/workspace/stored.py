"""Reading a run directory. Nothing on disk changes."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, fields
from functools import cache, cached_property
from pathlib import Path
from typing import Annotated, Any

from pydantic import Discriminator, TypeAdapter, ValidationError

from mads_core.errors import InputError
from mads_core.google.account import Account
from mads_core.google.changes import diff, differing, is_visible
from mads_core.google.unconfirmed import Unconfirmed
from mads_core.google.walk import as_imported
from mads_core.workspace.folder import WORKSPACE, id_of
from mads_core.workspace.journal import Entry
from mads_core.workspace.state import FORMAT_VERSION, Inheritance, Parent, Settings, Version, Workspace

JOURNAL = "journal.ndjson"
PARENT_FOLDER = "parent/"
_START_ANEW = "start a new run"
UNCONFIRMED = "unconfirmed.ndjson"


@cache
def codec(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


@dataclass
class StoredRun:
    """Its accounts are read when they are first asked for."""

    run_dir: Path
    workspace: Workspace

    @cached_property
    def version(self) -> Version | None:
        """None until the run is finished."""
        accounts = _read_accounts(self.run_dir, "", Version)
        return Version(*accounts) if accounts else None

    @cached_property
    def inheritance(self) -> Inheritance:
        return Inheritance(*_read_accounts(self.run_dir, PARENT_FOLDER, Inheritance))

    @cached_property
    def unconfirmed(self) -> list[bytes]:
        """An `Unconfirmed` to a line, for each run with changes since Google Ads was last read."""
        return journal_lines(self.run_dir / UNCONFIRMED)

    @property
    def standing(self) -> Account:
        """The account that this run's drafts are merged into."""
        return self.version.account if self.version else self.inheritance.edited


def account_files(accounts: Version | Inheritance) -> dict[str, bytes]:
    """A file for each account, but for one that equals the account before it."""
    folder = PARENT_FOLDER if isinstance(accounts, Inheritance) else ""
    files, last = {}, Account()
    for each in fields(accounts):
        if (account := getattr(accounts, each.name)) != last:
            files[f"{folder}{each.name}.json"] = codec(Account).dump_json(account)
        last = account
    return files


def unconfirmed_lines(run: StoredRun, account: Account) -> list[bytes]:
    """The run's own changes to what Google Ads holds, if it has any."""
    live = run.inheritance.live
    before, after = differing(as_imported(live), as_imported(account)) if live.campaigns else (live, live)
    own = Unconfirmed(id_of(run.run_dir), before, after)
    return [codec(Unconfirmed).dump_json(own)] if any(map(is_visible, diff(before, after))) else []


def _read_accounts(run_dir: Path, folder: str, kind: type[Version | Inheritance]) -> list[Account]:
    accounts: list[Account] = []
    for each in fields(kind):
        path = run_dir / f"{folder}{each.name}.json"
        if path.exists():
            accounts.append(account_in(path))
        elif accounts:
            accounts.append(accounts[-1])
        else:
            break
    return accounts


def account_in(path: Path) -> Account:
    with reading(path):
        account: Account = codec(Account).validate_json(path.read_bytes())
    return account


def require_run(run_dir: Path) -> None:
    if not (run_dir / WORKSPACE).is_file():
        raise InputError(f"{run_dir} is not a run directory: it has no {WORKSPACE}. Name a run, or out")


def format_of(run_dir: Path) -> int:
    require_run(run_dir)
    path = run_dir / WORKSPACE
    with reading(path), path.open("rb") as file:
        found = re.search(rb'"version"\s*:\s*(\d{1,9})', file.read())
    version = int(found[1]) if found else FORMAT_VERSION
    if version > FORMAT_VERSION:
        raise InputError(
            f"{path} has format version {version}, from a newer mads; "
            f"this one reads up to version {FORMAT_VERSION}. Upgrade mads to open it"
        )
    return version


def read_run(run_dir: Path) -> StoredRun:
    """The state of a run, its journal included."""
    path, journal = run_dir / WORKSPACE, run_dir / JOURNAL
    if format_of(run_dir) < FORMAT_VERSION:
        from mads_core.workspace import version1

        with reading(path):
            folded = version1.folded(path, journal_lines(journal))
            run = StoredRun(run_dir, version1.workspace_of(folded))
            run.version, run.inheritance = version1.accounts_of(run_dir, folded, run.workspace)
        if run.version:
            run.unconfirmed = unconfirmed_lines(run, run.version.account)
        return run
    with reading(path):
        workspace: Workspace = codec(Workspace).validate_json(path.read_bytes())
    with reading(journal):
        for line in journal_lines(journal):
            # After a crash while folding, a line may concern a campaign that a later line drops.
            with suppress(KeyError):
                _entry_codec().validate_json(line).apply(workspace)
    drafts = workspace.all_drafts
    if any(campaign.id not in drafts.campaigns for campaign in drafts.plan):
        raise _damaged(path, "a planned campaign has no draft")
    return StoredRun(run_dir, workspace)


@cache
def _entry_codec() -> TypeAdapter[Entry]:
    return TypeAdapter(Annotated[Entry, Discriminator("entry")])


def journal_lines(journal: Path) -> list[bytes]:
    """What follows the last line end is a write that was never acknowledged."""
    return journal.read_bytes().split(b"\n")[:-1] if journal.exists() else []


def read_settings(run_dir: Path) -> Settings:
    """A run's provider and limits."""
    return _read_head(run_dir).settings


def read_parent(run_dir: Path) -> Parent | None:
    return _read_head(run_dir).parent


@dataclass(frozen=True)
class _Head:
    settings: Settings
    parent: Parent | None = None


def _read_head(run_dir: Path) -> _Head:
    """Without the cost of building the rest of the run's state."""
    format_of(run_dir)
    with reading(run_dir / WORKSPACE):
        head: _Head = codec(_Head).validate_json((run_dir / WORKSPACE).read_bytes())
    return head


@contextmanager
def reading(path: Path, otherwise: str = _START_ANEW) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        where = ".".join(map(str, first["loc"]))
        raise _damaged(path, f"{where}: {first['msg']}" if where else first["msg"], otherwise) from error
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise _damaged(path, f"{type(error).__name__}: {error}", otherwise) from error


def _damaged(path: Path, cause: str, otherwise: str = _START_ANEW) -> InputError:
    return InputError(f"{path} is damaged ({cause}). Restore it from a copy, or {otherwise}")
