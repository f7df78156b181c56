"""Turning a finished draft into the advertiser's files, all of them or none."""

import csv
import io
import shutil
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import tomlkit

from mads_core.errors import InputError, StorageError
from mads_core.google.cells import as_text
from mads_core.init.brand import Logo, theme_color
from mads_core.init.business_file import Tables, render_business_file
from mads_core.init.context import InitContext
from mads_core.init.kept import with_kept_settings
from mads_core.init.page import WebPage
from mads_core.input import load_input
from mads_core.input.catalog import COLUMNS
from mads_core.input.model import BUSINESS_FILE, CatalogItem
from mads_core.report.markdown import document
from mads_core.support.files import new_run_path, replace_folder, write_file
from mads_core.support.money import format_cents
from mads_core.support.text import clean

SCRATCH = ".mads"
# Each file that business.toml names, by the table and key that name it.
_NAMED = {
    "catalog.csv": ("catalog", "file"),
    "research.md": ("research", "file"),
    "DESIGN.md": ("design", "file"),
    "brand/logo.png": ("brand", "logo"),
}
_STAGE = f"{SCRATCH}/draft"
_TRIAL = f".{BUSINESS_FILE}.trial"


@dataclass(frozen=True, slots=True)
class Written:
    files: tuple[Path, ...]
    notes: tuple[str, ...]
    backup: Path | None


def existing_files(folder: Path) -> list[str]:
    return [name for name in (BUSINESS_FILE, *_NAMED) if (folder / name).exists()]


def write_files(folder: Path, context: InitContext, logo: Logo | None) -> Written:
    """Stage the files, prove that they load, save those that they replace, and move them into place."""
    contents = _contents(context, logo)
    tables, notes = _tables(context, contents), list[str]()

    def problems_of(candidate: Tables) -> tuple[str, ...]:
        return _problems(folder, candidate, contents)

    try:
        replace_folder(folder / _STAGE, contents)
        if problems := problems_of(tables):
            raise StorageError(f"the draft does not load, so it was not written: {'; '.join(problems)}")
        if (folder / BUSINESS_FILE).exists():
            focus_url = context.config.start_url if context.config.focus else None
            tables, notes = with_kept_settings(tables, folder / BUSINESS_FILE, problems_of, focus_url)
        checks = [*notes, *context.draft.open_questions]
        write_file(folder / _STAGE / BUSINESS_FILE, render_business_file(tables, checks))
        # business.toml goes last: until it is there, the draft is not.
        backup = _move_into_place(folder, [*contents, BUSINESS_FILE])
    finally:
        shutil.rmtree(folder / _STAGE, ignore_errors=True)
        with suppress(OSError):
            (folder / _TRIAL).unlink()
    if "brand" not in tables:
        notes.append("No usable logo was found. Image campaigns need one: set [brand] logo.")
    return Written(tuple(folder / name for name in (BUSINESS_FILE, *contents)), tuple(notes), backup)


def _contents(context: InitContext, logo: Logo | None) -> dict[str, bytes]:
    draft = context.draft
    contents = {
        "catalog.csv": _catalog_file(draft.items.values()) if draft.items else b"",
        "research.md": document([draft.research]),
        "DESIGN.md": _design_file(draft.design, logo, list(context.pages.values())),
        "brand/logo.png": logo.png if logo else b"",
    }
    return {name: content for name, content in contents.items() if content}


def _catalog_file(items: Iterable[CatalogItem]) -> bytes:
    file = io.StringIO()
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(COLUMNS)
    for item in items:
        cells = asdict(item) | {
            "aliases": "|".join(item.aliases),
            "third_party": str(item.third_party).lower(),
        }
        writer.writerow(as_text(cells[column]) for column in COLUMNS)
    text = file.getvalue()
    # Without the mark, Excel opens UTF-8 as the system's code page.
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def _design_file(design: str, logo: Logo | None, pages: Sequence[WebPage]) -> bytes:
    colors = [f"- {color} (logo)" for color in (logo.colors if logo else ())]
    if theme := theme_color(pages):
        colors.append(f"- {theme} (site theme)")
    sections = ["\n".join(["## Colors\n", *colors]) if colors else "", design]
    return document(["# Design", *sections]) if any(sections) else b""


def _tables(context: InitContext, contents: Mapping[str, bytes]) -> Tables:
    draft, budget = context.draft, context.config.budget
    business = {key: _tidied(value) for key, value in draft.business.items()}
    business["description"] = "\n".join(map(clean, draft.business["description"].splitlines())).strip()
    business["brand_terms"] = business["brand_terms"] or [business["name"].lower()]
    daily = tomlkit.value(format_cents(budget.daily).removesuffix(".00"))
    tables: Tables = {
        "business": {key: value for key, value in business.items() if value not in ("", [])},
        "budget": {"daily": daily, "currency": budget.currency},
    }
    if draft.schedule:
        tables["campaigns"] = {"schedule": _tidied(draft.schedule)}
    if draft.focus:
        tables["focus"] = _tidied(asdict(draft.focus))
    # Google Play comes first among one page's links: only there does an App campaign need no tracking.
    apps = (app for page in context.pages.values() for app in sorted(page.apps.items(), reverse=True))
    if app := next(apps, None):
        tables["app"] = {"store": app[0], "id": app[1]}
    return tables | _naming(contents, "")


def _naming(names: Iterable[str], prefix: str) -> Tables:
    return {table: {key: prefix + name} for name, (table, key) in _NAMED.items() if name in names}


def _tidied(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _tidied(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_tidied, value))
    return clean(value) if isinstance(value, str) else value


def _problems(folder: Path, tables: Tables, staged: Iterable[str]) -> tuple[str, ...]:
    """Load a trial file in the real folder, where the paths that a person wrote lead somewhere."""
    write_file(folder / _TRIAL, render_business_file(tables | _naming(staged, f"{_STAGE}/"), ()))
    try:
        load_input(folder / _TRIAL)
    except InputError as failure:
        return failure.problems
    return ()


def _move_into_place(folder: Path, names: Sequence[str]) -> Path | None:
    """Give back where the replaced files went. A failure, such as a file open in Excel, undoes it all.

    Each file is replaced in one step, so whenever the process is killed, a business.toml that loads is there.
    """
    # An old logo stays unless there is a new one, since a kept [brand] may name it.
    replaced = [name for name in existing_files(folder) if name in names or name != "brand/logo.png"]
    backup = new_run_path(folder / SCRATCH / "replaced")
    old: dict[str, bytes] = {}
    done: list[str] = []
    target = folder
    try:
        for name in replaced:
            old[name] = (target := folder / name).read_bytes()
        replace_folder(backup, old)
        for name in dict.fromkeys([*names, *replaced]):
            (target := folder / name).parent.mkdir(parents=True, exist_ok=True)
            if name in names:
                (folder / _STAGE / name).replace(target)
            else:
                target.unlink()
            done.append(name)
    except OSError as failure:
        for name in reversed(done):
            with suppress(OSError, StorageError):
                if name in old:
                    write_file(folder / name, old[name])
                else:
                    (folder / name).unlink()
        raise StorageError.writing(target, failure) from failure
    return backup if old else None
