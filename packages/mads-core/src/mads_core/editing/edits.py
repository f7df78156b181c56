"""What a person asks for in a page. It is stored so, to be made again on whatever run is the newest.

`at` is an entity's address or, for an addition, that of the part which is to hold it.
"""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Discriminator

from mads_core.google.walk import Address
from mads_core.support.text import quoted


@dataclass(frozen=True, slots=True)
class SetValue:
    """In a list it replaces the entry `old`. With no `old` it adds one, and with no `new` it removes one."""

    at: Address
    field: str
    old: str = ""
    new: str = ""
    everywhere: bool = False
    do: Literal["set"] = "set"


@dataclass(frozen=True, slots=True)
class SetPin:
    """The `position` 0 frees the text."""

    at: Address
    field: Literal["headlines", "descriptions"]
    text: str
    position: int
    do: Literal["pin"] = "pin"


@dataclass(frozen=True, slots=True)
class Add:
    at: Address
    kind: str
    values: dict[str, str]
    do: Literal["add"] = "add"


@dataclass(frozen=True, slots=True)
class Drop:
    at: Address
    everywhere: bool = False
    do: Literal["remove"] = "remove"


@dataclass(frozen=True, slots=True)
class Pause:
    at: Address
    is_paused: bool
    do: Literal["pause"] = "pause"


@dataclass(frozen=True, slots=True)
class Confirm:
    claims: tuple[str, ...]
    is_confirmed: bool = True
    do: Literal["confirm"] = "confirm"


@dataclass(frozen=True, slots=True)
class Decide:
    """To decline the optimization's changes with these numbers, or to exclude its searches under review."""

    run_id: str
    numbers: tuple[int, ...]
    do: Literal["decline", "exclude"]


Edit = Annotated[SetValue | SetPin | Add | Drop | Pause | Confirm | Decide, Discriminator("do")]


def in_words(edit: Edit) -> str:
    """With all that was typed, for an edit that no longer fits."""
    match edit:
        case SetValue(new=""):
            return f"Remove “{edit.old}”"
        case SetValue(old=""):
            return f"Add “{edit.new}”"
        case SetValue():
            return f"Change {quoted(edit.old)} to “{edit.new}”"
        case SetPin():
            return f"Pin {quoted(edit.text)}"
        case Add():
            return f"Add the {edit.kind} “{', '.join(filter(None, edit.values.values()))}”"
        case Drop():
            return f"Remove {edit.at[-1]}"
        case Pause():
            return f"{'Pause' if edit.is_paused else 'Enable'} {edit.at[-1]}"
        case Decide():
            return f"A decision on the optimization of run {edit.run_id}"
    return "Confirm a claim"
