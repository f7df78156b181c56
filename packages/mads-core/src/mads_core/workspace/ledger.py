"""What mads last knew a Google Ads account to hold. It lies beside the runs, which it outlasts."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from mads_core.errors import InputError
from mads_core.google.account import Account
from mads_core.google.unconfirmed import Unconfirmed
from mads_core.google.walk import Address
from mads_core.support.files import append_to, json_line, write_file
from mads_core.workspace.store import locked
from mads_core.workspace.stored import codec, journal_lines, reading

FOLDER = "pushes"
STATE, CREATED, LOG = "state.json", "created.ndjson", "log.ndjson"


@dataclass(frozen=True, slots=True)
class Observation:
    """What people changed in Google Ads between two readings, as the parts that they touched."""

    id: str
    before: Account
    after: Account


@dataclass(frozen=True, kw_only=True)
class State:
    """`account` holds the campaigns that mads made or adopted, with their resource names.

    `pending` is what a push set out to change, until its outcome is known. `runs` are those whose changes
    `account` has a say on. `images` gives each picture's asset, by its file.
    """

    business: str = ""
    site: str = ""
    account: Account = field(default_factory=Account)
    pending: Unconfirmed | None = None
    observations: tuple[Observation, ...] = ()
    runs: tuple[str, ...] = ()
    images: dict[str, str] = field(default_factory=dict)
    logo: str = ""


def customers_in(folder: Path) -> list[str]:
    return sorted(each.parent.name for each in folder.glob(f"{FOLDER}/*/{STATE}"))


class Ledger:
    """Of one customer, in one folder of runs."""

    def __init__(self, folder: Path, customer: str) -> None:
        self.path = folder / FOLDER / customer
        self._stamp = self._stamped()

    def _stamped(self) -> tuple[int, int] | None:
        state = self.path / STATE
        return (state.stat().st_mtime_ns, state.stat().st_ino) if state.exists() else None

    def read(self) -> State:
        path = self.path / STATE
        with reading(path):
            return codec(State).validate_json(path.read_bytes()) if self._stamp else State()

    def created(self) -> dict[Address, str]:
        """The resource name of each entity that the pending push is known to have created."""
        with reading(self.path / CREATED):
            lines = map(codec(list[tuple[Address, str]]).validate_json, journal_lines(self.path / CREATED))
            return {address: name for line in lines for address, name in line}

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
        (self.path / CREATED).unlink(missing_ok=True)

    def note_created(self, names: Mapping[Address, str]) -> None:
        """Should this be lost, the next push finds the same things by their names and texts."""
        append_to(self.path / CREATED, json_line(list(names.items())))

    def log(self, event: str, **details: object) -> None:
        now = datetime.now(UTC).isoformat(timespec="seconds")
        append_to(self.path / LOG, json_line({"time": now, "event": event, **details}))
