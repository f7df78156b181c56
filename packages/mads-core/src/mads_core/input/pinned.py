"""The `[[pinned]]` tables: lines that stand in every Search ad."""

import re

from mads_core.google import limits
from mads_core.google.account import Pin
from mads_core.google.limits import Span
from mads_core.google.pins import POSITIONS, position_of
from mads_core.input import values
from mads_core.input.model import Business
from mads_core.input.section import Section
from mads_core.support.text import clean, normalize, quoted


def read_pinned(section: Section, business: Business) -> tuple[Pin, ...]:
    """The `pinned` tables of this section. The spellings of the `business` pass Google's editorial rules."""
    lines: list[Pin] = []
    for table in section.sections("pinned", Span(0, len(POSITIONS))):
        if (line := _read_line(table, business)) is None:
            continue
        if position_of(line) in map(position_of, lines):
            problem = f"{position_of(line)} has a line already, and the two would take turns; choose another"
            table.refuse("position", problem)
        elif normalize(line.text) in (normalize(each.text) for each in lines):
            table.refuse("text", "is pinned twice; remove one")
        else:
            lines.append(line)
    return tuple(lines)


def _read_line(table: Section, business: Business) -> Pin | None:
    place = table.required("position", _position)
    slot = limits.PLAIN_SLOTS[place.among if place else "descriptions"]
    text = table.required("text", values.ad_text(slot, business.names))
    return place._replace(text=text) if place and text else None


def _position(value: object) -> Pin:
    words = re.sub(r"[ _-]*(\d)", r" \1", clean(str(value)).lower())
    if words not in POSITIONS:
        raise ValueError(f"{quoted(value)} is not one of {', '.join(POSITIONS)}")
    return POSITIONS[words]
