"""business.toml, written for a person to read and change."""

import textwrap
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import tomlkit

from mads_core.support.text import clean

# Each is a table, or a list of them.
Tables = dict[str, Any]

_WIDTH = 100
_ORDER = ("business", "budget", "campaigns", "focus", "catalog", "research", "design", "brand", "app")
_HEADING = "Drafted by `mads init`. Read it through, settle each CHECK, then run `mads generate`."


@dataclass(frozen=True, slots=True)
class _Help:
    """A key's comment. Without a value, a key that has an `example` is shown commented out."""

    comment: str = ""
    example: str = ""


_KEYS = {
    "business": {
        "name": _Help(),
        "url": _Help(),
        "language": _Help(),
        "locations": _Help(
            'Where ads run: countries, "City,Region,Country" or "25 km around Lisbon, Portugal".'
        ),
        "goal": _Help(),
        "description": _Help("Ads may claim only what is stated here or in the catalog's notes."),
        "offers": _Help("What you sell besides the catalog, as people search for it.", '["roof repair"]'),
        "highlights": _Help("Facts for ads, worded as they should appear.", '["Family owned since 2009"]'),
        "phone": _Help("Shown beside Search ads, for people to call.", '""'),
        "conversion_tracking": _Help("true only if your Google Ads account records conversions."),
        "brand_terms": _Help("How people type your name."),
        "competitors": _Help("Their names are kept out of all but competitor campaigns.", "[]"),
        "avoid": _Help("Words that ads must never use.", "[]"),
        "negatives": _Help("Searches never to pay for.", '["jobs"]'),
        "restricted": _Help("Categories for which Google may ask for approval."),
    },
    "budget": {
        "daily": _Help("An average: Google may spend twice this on one day."),
        "currency": _Help(),
        "max_cpc": _Help("The most to bid for one click.", "2"),
    },
    "campaigns": {"schedule": _Help("When ads run, in your account's time zone. Without it, always.")},
    "focus": {
        "name": _Help("Only this offer is advertised."),
        "urls": _Help(),
        "terms": _Help("Every keyword holds a term from each list."),
    },
    "brand": {"logo": _Help("Shown in image ads. Make sure that it is your logo.")},
    "app": {"store": _Help("Remove this table if the app is not yours.")},
}


def render_business_file(tables: Tables, checks: Iterable[str]) -> bytes:
    """A check that starts with a key or a table, as in `locations: ...`, stands above it; others on top."""
    business = {key: value for key, value in tables["business"].items() if key != "pages"}
    pages = tables["business"].get("pages", ())
    homes = {*tables, *_KEYS["business"], *(["pages"] if pages else [])}
    checks_at = defaultdict[str, list[str]](list)
    for check in checks:
        key, _, question = check.partition(":")
        home, text = (key, question) if key in homes else ("", check)
        checks_at[home] += _comment(f"CHECK: {text}")
    lines = [*_comment(_HEADING), *checks_at[""]]
    for name in dict.fromkeys([*_ORDER, *tables]):
        if name == "business":
            lines += ["", *checks_at[name], "[business]", *_keys(name, business, checks_at)]
            lines += _pages(pages, checks_at["pages"])
        elif isinstance(tables.get(name), list):
            lines += ["", *checks_at[name], tomlkit.dumps({name: tables[name]}).strip()]
        elif tables.get(name):
            lines += ["", *checks_at[name], f"[{name}]", *_keys(name, tables[name], {})]
    return "\n".join([*lines, ""]).encode("utf-8", "replace")


def _keys(table: str, values: Mapping[str, Any], checks_at: Mapping[str, list[str]]) -> Iterator[str]:
    known = _KEYS.get(table, {})
    for key in dict.fromkeys([*known, *values]):
        help_ = known.get(key, _Help())
        if key in values or help_.example:
            yield from _comment(help_.comment)
        yield from checks_at.get(key, ())
        if key in values:
            yield assignment(key, values[key])
        elif help_.example:
            yield f"# {key} = {help_.example}"


def _pages(pages: Sequence[Mapping[str, str]], checks: list[str]) -> Iterator[str]:
    for index, page in enumerate(pages):
        yield ""
        if not index:
            yield from [*_comment("Pages for sitelinks, and for ads to land on."), *checks]
        yield "[[business.pages]]"
        yield from (assignment(key, value) for key, value in page.items())


def assignment(key: str, value: Any) -> str:
    is_long_text = isinstance(value, str) and "\n" in value
    item = tomlkit.string(f"{value}\n", multiline=True) if is_long_text else tomlkit.item(value)
    return f"{tomlkit.key(key).as_string()} = {item.as_string()}"


def _comment(text: str) -> list[str]:
    return [f"# {line}" for line in textwrap.wrap(clean(text), _WIDTH - 2, break_long_words=False)]
