"""Reading business.toml and the files that it names."""

import tomllib
from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal
from pathlib import Path, PurePosixPath
from typing import Any, TypeVar

from mads_core.errors import InputError
from mads_core.input import limits, values
from mads_core.input.business import read_business, read_focus
from mads_core.input.catalog import read_catalog
from mads_core.input.feasibility import cautions, conflicts
from mads_core.input.feeds.products import Shop
from mads_core.input.logo import logo_problem
from mads_core.input.model import Input
from mads_core.input.planner import read_planner
from mads_core.input.section import Section
from mads_core.input.settings import read_app, read_budget, read_campaigns, read_export
from mads_core.reading import MEGABYTE, decode, read_bytes

T = TypeVar("T")

_BUSINESS_FILE = "business.toml"
_LARGEST_PICTURE = 50 * MEGABYTE
_STAND_IN_URL = "https://shop.example/"


def load_input(path: str | Path) -> Input:
    """Read and check business.toml with the files that it names. An InputError holds every problem."""
    path = Path(path)
    root = Section(_read_toml(path))
    tables = {
        name: root.section(name) for name in ("business", "budget", "export", "campaigns", "app", "focus")
    }
    budget = read_budget(tables["budget"])
    business = read_business(tables["business"], budget.currency)
    campaigns = read_campaigns(tables["campaigns"])
    # A bad business.url is reported once, not again for each product that is linked from it.
    shop = Shop(business.url or _STAND_IN_URL, business.language, budget.currency)
    files = _NamedFiles(root, path)
    catalog, catalog_notes = files.read("catalog", "file", lambda it: read_catalog(it, shop)) or ((), ())
    stats, planner_notes = files.read(
        "keywords", "file", lambda it: read_planner(it, shop.currency, shop.language)
    ) or ((), ())
    advertiser = Input(
        business=business,
        budget=budget,
        export=read_export(tables["export"], business.language),
        catalog=catalog,
        research=files.read("research", "file", lambda it: _read_markdown(it, limits.RESEARCH, shop.language))
        or "",
        design=files.read("design", "file", lambda it: _read_markdown(it, limits.DESIGN, shop.language))
        or "",
        logo=files.read("brand", "logo", _read_logo),
        app=read_app(tables["app"]) if tables["app"] else None,
        focus=read_focus(tables["focus"]) if tables["focus"] else None,
        formats=campaigns.formats,
        search_bidding=campaigns.search_bidding,
        schedule=campaigns.schedule,
        keyword_stats=stats,
        files=files.sources,
    )
    given = {"logo": "brand" in files.named, "max_cpc": "max_cpc" in tables["budget"]}
    for key, message in conflicts(advertiser, [name for name, is_given in given.items() if is_given]):
        root.refuse(key, message)
    root.finish()
    return replace(advertiser, notes=(*catalog_notes, *planner_notes, *cautions(advertiser)))


class _NamedFiles:
    """The files that business.toml names, and where a copy of each belongs in a run's `input/`."""

    def __init__(self, root: Section, business_file: Path) -> None:
        self.sources = {_BUSINESS_FILE: business_file.absolute()}
        self.named: set[str] = set()
        self._root = root
        self._folder = business_file.absolute().parent

    def read(self, table: str, key: str, reader: Callable[[Path], T]) -> T | None:
        section = self._root.section(table)
        relative = section.required(key, _relative_path) if section else None
        if relative is None:
            return None
        self.named.add(table)
        path = self._folder / relative
        try:
            content = reader(path)
        except InputError as error:
            for problem in error.problems:
                section.refuse(key, problem)
            return None
        # A copy keeps its place when it can, so that the copied business.toml still finds it.
        inside = (
            path.is_relative_to(self._folder) and not relative.is_absolute() and ".." not in relative.parts
        )
        name = str(relative) if inside else path.name
        self.sources[name if self.sources.get(name, path) == path else f"{table}-{path.name}"] = path
        return content


def _relative_path(value: object) -> PurePosixPath:
    """Backslashes separate folders everywhere, so that a file written on Windows travels."""
    text = values.string(value).strip().replace("\\", "/")
    if not text or any(char < " " for char in text):
        raise ValueError("must be a file's path, with / between folders")
    return PurePosixPath(text)


def _read_toml(path: Path) -> dict[str, Any]:
    content = read_bytes(path, limits.SMALL_FILE_BYTES)
    table = _parse_toml(decode(content, path.name), path.name)
    # The code page of a file that is not Unicode follows the language that it names.
    business = table.get("business")
    language = business.get("language") if isinstance(business, dict) else None
    if isinstance(language, str) and not content.isascii():
        return _parse_toml(decode(content, path.name, language), path.name)
    return table


def _parse_toml(text: str, name: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text.replace("\r\n", "\n").replace("\r", "\n"), parse_float=Decimal)
    except (ValueError, ArithmeticError, RecursionError) as error:
        raise InputError(
            f"{name}: not valid TOML: {error}. Put text in straight quotes, write numbers as in 49.90, "
            "and use / in paths"
        ) from error


def _read_markdown(path: Path, most: int, language: str) -> str:
    text = "\n".join(
        decode(read_bytes(path, limits.SMALL_FILE_BYTES), path.name, language).splitlines()
    ).strip()
    if len(text) > most:
        raise InputError(f"{path.name} has {len(text):,} characters; shorten it to {most:,}")
    return text


def _read_logo(path: Path) -> bytes:
    content = read_bytes(path, _LARGEST_PICTURE)
    if problem := logo_problem(content):
        raise InputError(problem)
    return content
