"""What mads last knew a Google Ads account to hold. It lies beside the runs, which it outlasts."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal, Self

from mads_core.errors import InputError
from mads_core.google.account import Account
from mads_core.google.changes import diff
from mads_core.google.landing import with_landed, with_missing, with_resources
from mads_core.google.walk import Address
from mads_core.remedies import command_line
from mads_core.support.files import append_to, json_line, write_file
from mads_core.workspace.folder import folder_of
from mads_core.workspace.store import locked
from mads_core.workspace.stored import codec, journal_lines, reading

FOLDER = "pushes"
STATE, SENT, LOG = "state.json", "sent.ndjson", "log.ndjson"


@dataclass(frozen=True, slots=True)
class Observation:
    """What people changed in Google Ads between two readings, as the parts that they touched."""

    id: str
    before: Account
    after: Account
    # It is what `--enable` did.
    is_start: bool = False


@dataclass(frozen=True, slots=True)
class Sent:
    """One request of a push, as the parts that it changes. `created` are the new resources' names.

    `neighbours` are the resources that stood, even removed, where it creates something, if that is known.
    """

    push: str
    time: float
    before: Account
    after: Account
    creates: bool = False
    is_start: bool = False
    outcome: Literal["unknown", "landed", "refused"] = "unknown"
    created: tuple[tuple[Address, str], ...] = ()
    neighbours: tuple[str, ...] | None = None


@dataclass(frozen=True, kw_only=True)
class State:
    """`account` holds the campaigns that mads made or adopted, with their resource names.

    It has all that Google confirmed of the `last_push`. `pending` is the request that got no answer. `runs`
    are those whose changes `account` has a say on. `images` gives each picture's asset, by its file.
    """

    business: str = ""
    site: str = ""
    account: Account = field(default_factory=Account)
    last_push: str = ""
    pending: Sent | None = None
    observations: tuple[Observation, ...] = ()
    runs: tuple[str, ...] = ()
    images: dict[str, str] = field(default_factory=dict)
    logo: str = ""
    # The runs that were pushed by name with the edits to their files. The same command must do the same.
    edited_runs: tuple[str, ...] = ()

    def confirming(self, sent: Sent, account: Account) -> Self:
        """`account` has its changes. To start a campaign is a person's decision, which every run keeps."""
        observations = [*self.observations]
        if sent.is_start:
            before, after = sent.before, sent.after
            if observations and observations[-1].id == sent.push:
                earlier = observations.pop()
                before, after = with_missing(earlier.before, before), with_missing(earlier.after, after)
            observations.append(Observation(sent.push, before, after, is_start=True))
        account = with_resources(account, dict(sent.created))
        return replace(self, account=account, observations=tuple(observations), last_push=sent.push)


def customers_in(folder: Path) -> list[str]:
    return sorted(each.parent.name for each in folder.glob(f"{FOLDER}/*/{STATE}"))


def push_command(run_dir: Path) -> str:
    """Empty unless its folder has been pushed. A run's changes reach Google Ads as the folder's last did."""
    return command_line("push", folder) if customers_in(folder := folder_of(run_dir)) else ""


class Ledger:
    """Of one customer, in one folder of runs."""

    def __init__(self, folder: Path, customer: str) -> None:
        self.path = folder / FOLDER / customer
        self._stamp = self._stamped()

    def _stamped(self) -> list[tuple[int, int, int]]:
        files = (path.stat() for name in (STATE, SENT) if (path := self.path / name).exists())
        return [(each.st_mtime_ns, each.st_ino, each.st_size) for each in files]

    def read(self) -> State:
        """With what a push that was cut short had noted."""
        path = self.path / STATE
        if not path.exists():
            return State()
        with self._reading(STATE):
            state: State = codec(State).validate_json(path.read_bytes())
        with self._reading(SENT):
            notes: list[Sent] = [*map(codec(Sent).validate_json, journal_lines(self.path / SENT))]
        if not notes or notes[-1].push == state.last_push:
            return state
        for each in (each for each in notes if each.outcome == "landed"):
            state = state.confirming(each, with_landed(state.account, diff(each.before, each.after), None))
        last = notes[-1]
        return replace(state, last_push=last.push, pending=last if last.outcome == "unknown" else None)

    def _reading(self, name: str) -> AbstractContextManager[None]:
        return reading(self.path / name, "delete it: mads then recognizes its campaigns as it does an import")

    @contextmanager
    def writing(self) -> Iterator[None]:
        """A plan holds only while no other has been carried out."""
        with locked(self.path):
            if self._stamped() != self._stamp:
                raise InputError(
                    f"{self.path} has changed since the account was read; give the command again"
                )
            yield

    def save(self, state: State) -> None:
        write_file(self.path / STATE, codec(State).dump_json(state))
        (self.path / SENT).unlink(missing_ok=True)

    def note(self, sent: Sent) -> None:
        """Should this be lost, the next push finds the same things by their names and texts."""
        append_to(self.path / SENT, codec(Sent).dump_json(sent) + b"\n")

    def log(self, event: str, **details: object) -> None:
        now = datetime.now(UTC).isoformat(timespec="seconds")
        append_to(self.path / LOG, json_line({"time": now, "event": event, **details}))
