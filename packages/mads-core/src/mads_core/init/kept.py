"""What a person set by hand in business.toml, and `--force` carries into the new one."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from mads_core.errors import InputError
from mads_core.init.business_file import Tables, assignment
from mads_core.input.limits import SMALL_FILE_BYTES
from mads_core.support.reading import decode, read_bytes
from mads_core.support.text import shorten
from mads_core.support.urls import normalize_url

# A site gives none of these. A lone table counts as a list of one.
_LISTS_OF_TABLES = ("pinned", "promotions", "markets")
_UNLESS_DRAFTED = ("merchant", "brand", "app")
_BUSINESS_KEYS = (
    *("locations", "excluded_locations", "phone", "conversion_tracking"),
    *("competitors", "avoid", "negatives", "restricted", "offers", "highlights"),
)
_AMOUNTS = ("max_cpc", "target_cpa", "target_cpi")
_WHOLE_TABLES = ("export", "google_ads", "campaigns", "keywords")
_LISTS = ("competitors", "avoid", "restricted", "negatives", "offers")


@dataclass(frozen=True, slots=True)
class _Setting:
    """`obstacle` is a reason not to keep it that loading would not find."""

    table: str
    values: Mapping[str, Any] | list[Any]
    obstacle: str = ""

    def __str__(self) -> str:
        if isinstance(self.values, list):
            return f"[[{self.table}]]"
        written = ", ".join(assignment(key, value) for key, value in self.values.items())
        return f"[{self.table}] {shorten(written, 200)}"

    def added_to(self, tables: Tables) -> Tables:
        if isinstance(self.values, list):
            return tables | {self.table: self.values}
        # The keys of a focus describe one offer, so those of two are never mixed.
        table = {} if self.table == "focus" else dict(tables.get(self.table, {}))
        for key, value in self.values.items():
            own = _listed(value)
            table[key] = (
                [*own, *(it for it in table.get(key, ()) if it not in own)] if key in _LISTS else value
            )
        return tables | {self.table: table}


def with_kept_settings(
    tables: Tables, old_file: Path, problems_of: Callable[[Tables], tuple[str, ...]], focus_url: str | None
) -> tuple[Tables, list[str]]:
    """The draft with every old setting that still loads, and a note on each that does not.

    `focus_url` is the page that `--focus` names, which outranks an old focus on other pages.
    """
    try:
        text = decode(read_bytes(old_file, SMALL_FILE_BYTES), old_file.name, tables["business"]["language"])
        old = tomlkit.parse(text.replace("\r\n", "\n").replace("\r", "\n"))
    except (InputError, TOMLKitError, ValueError, RecursionError):
        return tables, [f"The old {old_file.name} could not be read, so none of its settings were kept."]
    notes, drafted = [], tables["business"]
    # A drafted number may be dialled only from the drafted places, and must not keep out the user's own.
    tables = tables | {"business": {key: value for key, value in drafted.items() if key != "phone"}}
    for setting in _settings(old, tables, focus_url):
        candidate = setting.added_to(tables)
        if obstacle := setting.obstacle or next(iter(problems_of(candidate)), ""):
            notes.append(f"Your setting {setting} was not kept: {obstacle}")
        else:
            tables = candidate
    if "phone" in drafted and "phone" not in tables["business"]:
        candidate = _Setting("business", {"phone": drafted["phone"]}).added_to(tables)
        if problems := problems_of(candidate):
            notes.append(f"phone: the site's number was left out: {problems[0]}")
        else:
            tables = candidate
    notes += (
        f"{key}: your own setting was kept; the new draft had {shorten(assignment(key, drafted[key]), 200)}"
        for key in ("locations", "phone")
        if key in drafted and drafted[key] != tables["business"].get(key, drafted[key])
    )
    return tables, notes


def _settings(old: Mapping[str, Any], drafted: Tables, focus_url: str | None) -> Iterator[_Setting]:
    """In an order in which none needs a later one, as `search_bidding` needs `max_cpc`."""

    def table(name: str) -> Mapping[str, Any]:
        return old[name] if isinstance(old.get(name), Mapping) else {}

    yield from (
        _Setting(name, table(name)) for name in _UNLESS_DRAFTED if table(name) and name not in drafted
    )
    for name, value in old.items():
        entries = _listed(value)
        is_list = isinstance(value, list) or name in _LISTS_OF_TABLES
        if is_list and entries and all(isinstance(each, Mapping) for each in entries):
            yield _Setting(name, [each.unwrap() for each in entries])
    business, budget = table("business"), table("budget")
    yield from (_Setting("business", {key: business[key]}) for key in _BUSINESS_KEYS if business.get(key))
    if focus := table("focus"):
        urls = {normalize_url(str(url)) for url in _listed(focus.get("urls"))}
        yield _Setting(
            "focus", focus, "--focus names another page" if focus_url and focus_url not in urls else ""
        )
    now = drafted["budget"]["currency"]
    before = str(budget.get("currency", now)).strip().upper()
    obstacle = "" if before == now else f"it is in {shorten(before)}, and the budget is now in {now}"
    yield from (_Setting("budget", {key: budget[key]}, obstacle) for key in _AMOUNTS if key in budget)
    if "target_roas" in budget:
        yield _Setting("budget", {"target_roas": budget["target_roas"]})
    for name in _WHOLE_TABLES:
        yield from (_Setting(name, {key: value}) for key, value in table(name).items())
    if strategy := table("strategy"):
        yield _Setting("strategy", strategy)


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
