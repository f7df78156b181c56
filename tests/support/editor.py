"""A person with a spreadsheet, and a model of what Google Ads Editor does with an imported file."""

import csv
import io
import re

from mads_core.google.account import Account
from mads_core.google.changes import Update, diff
from mads_core.google.editor import read_editor
from mads_core.google.editor.words import has_row
from mads_core.google.identity import identify
from mads_core.google.walk import as_imported, walk
from mads_core.workspace.stored import read_run
from tests.support.accounts import editor_rows

ACCOUNT_FILE = "google-ads/editor/account.csv"
CHANGES_FILE = "google-ads/editor/changes.csv"

_PARENTS = ("Campaign", "Ad Group", "Asset Group")
# By the column that marks a kind of row, those by which Editor finds it.
_NAMING = {
    "Keyword": ("Keyword", "Criterion Type"),
    "Ad type": ("Headline 1", "Headline 2", "Headline 3", "Description 1", "Description 2"),
    "Link Text": ("Link Text", "Description Line 1", "Description Line 2"),
    "Callout text": ("Callout text",),
    "Snippet Values": ("Header", "Snippet Values"),
    "Phone Number": ("Phone Number", "Country of Phone"),
    "Location": ("Location", "Criterion Type"),
    "Search theme": ("Search theme",),
}
_STEP = re.compile(
    r'Remove the (?!promotion|price asset)(?P<noun>[a-z ]+) "(?P<label>.*)" from "(?P<place>.*)"\.'
)


def rows_in(path):
    return editor_rows(path.read_bytes())


def save_rows(path, rows, encoding="utf-16", delimiter="\t", columns=()):
    text = io.StringIO(newline="")
    header = list(dict.fromkeys([*columns, *(column for row in rows for column in row)]))
    writer = csv.DictWriter(text, header, delimiter=delimiter)
    writer.writeheader()
    writer.writerows(rows)
    path.write_bytes(text.getvalue().encode(encoding))
    return path


def edit_file(run_dir, change, **saved_as):
    """`change(rows)` alters the rows of the run's Editor file in place."""
    path = run_dir / ACCOUNT_FILE
    rows, columns = rows_in(path), read_editor(path).columns
    change(rows)
    save_rows(path, rows, columns=columns, **saved_as)


def kind_of(row):
    return next((column for column in _NAMING if column in row), "")


def row_of(rows, kind="", group=None, **cells):
    """The first row of this kind, in this group, that has these cells."""
    wanted = {name.replace("_", " "): cell for name, cell in cells.items()}
    return next(
        row
        for row in rows
        if kind_of(row) == kind and row.get("Ad Group") == group and wanted.items() <= row.items()
    )


class GoogleAds:
    """An import matches by name or by `#Original`, sets the filled cells, and deletes nothing."""

    def __init__(self):
        self.rows = []

    def import_file(self, path):
        for row in rows_in(path):
            self._import(row)

    def _import(self, row):
        kind = kind_of(row)
        originals = {
            name[: -len("#Original")]: row.pop(name) for name in [*row] if name.endswith("#Original")
        }
        naming = (*_PARENTS, *_NAMING.get(kind, ()))
        # An edit names by its originals alone: a text that it adds had none.
        known = {name: row[name] for name in _PARENTS if name in row} | originals if originals else row
        wanted = [known.get(name) for name in naming]
        found = [
            each
            for each in self.rows
            if kind_of(each) == kind and [each.get(name) for name in naming] == wanted
        ]
        assert found or not originals, f"no row has the originals of {row}"
        if not found:
            self.rows.append(row)
            return
        if not kind and originals:
            parents = {name: cell for name, cell in found[0].items() if name in _PARENTS}
            for child in (each for each in self.rows if parents.items() <= each.items()):
                child |= {name: row[name] for name in originals}
        found[0] |= row
        for name in [name for name, cell in row.items() if cell.strip() in ("[]", "-")]:
            del found[0][name]

    def take_steps(self, steps):
        for step in filter(None, map(_STEP.fullmatch, steps)):
            self.rows.remove(next(row for row in self.rows if _is_meant(row, step)))

    def follow(self, outcome):
        """Do as the report of a successful run says."""
        if not outcome.may_be_live:
            self.import_file(outcome.run_dir / ACCOUNT_FILE)
        elif CHANGES_FILE in outcome.files and not outcome.is_untouched:
            self.import_file(outcome.run_dir / CHANGES_FILE)
        self.take_steps(outcome.steps)

    def export(self, path):
        return save_rows(path, self.rows)

    def differences(self, run_dir):
        """From the run's account, in all that an export can show."""
        stored = as_imported(read_run(run_dir).version.account)
        live = read_editor(self.export(run_dir.parent / "live.csv")).account
        assert len([*walk(live)]) == len([*walk(identify(live, Account()))]), "a keyword is there twice"
        changes = [each for each in diff(stored, identify(live, stored)) if has_row(each.entity)]
        return [each for each in changes if not isinstance(each, Update) or each.visible_fields]


def _is_meant(row, step):
    place = " > ".join(row[name] for name in _PARENTS if name in row)
    label = next((row[name].strip() for name in ("Header", kind_of(row)) if name in row), "")
    if kind_of(row) == "Keyword":
        *level, match = row["Criterion Type"].lower().split()
        label = f"{label} ({match})" if level else ""
    return (place, label) == (step["place"], step["label"])
