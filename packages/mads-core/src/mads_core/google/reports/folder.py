"""A folder of downloaded reports."""

from pathlib import Path

from mads_core.errors import InputError
from mads_core.google.reports.reader import WORKBOOKS, UnusableError, read_report
from mads_core.google.statistics import Level, Source, Statistics
from mads_core.support.text import printable

MOST_FILES = 500

_TABLES = (".csv", ".tsv", ".txt", *WORKBOOKS)
# Google offers a report in these too, or a spreadsheet saves it so.
_OTHER_FORMATS = (".pdf", ".xml", ".gz", ".zip", ".ods", ".numbers", ".xlsm", ".xlsb")
_HOW_TO_DOWNLOAD = (
    "download the search terms, keywords, ad group and campaign reports from Google Ads as .csv"
)


def read_reports(folder: Path) -> Statistics:
    """Every report in the folder, or the one file named. With none of use, an `InputError` says why."""
    read, skipped = [], []
    for path in _files(folder):
        try:
            if path.is_dir():
                raise UnusableError(f"{path.name}: a folder; move its reports up for them to count")
            if (suffix := path.suffix.lower()) not in _TABLES:
                raise UnusableError(
                    f"{path.name}: not a .csv, .tsv or .xlsx file; download it as one, or leave it out",
                    *(Level if suffix in _OTHER_FORMATS else ()),
                )
            read.append(read_report(path))
        except InputError as problem:
            remark = printable(str(problem).removeprefix(path.name).lstrip(": "))
            # A file that would not even open could be any report.
            lost = problem.lost if isinstance(problem, UnusableError) else tuple(Level)
            skipped.append(Source(printable(path.name), remark=remark, lost=lost))
    statistics = Statistics.of(read, skipped)
    if not any(statistics.counted.values()):
        reasons = (f"{each.name}: {each.remark}" for each in statistics.sources)
        raise InputError(f"{folder}: holds no usable report; {_HOW_TO_DOWNLOAD}", *reasons)
    return statistics


def _files(folder: Path) -> list[Path]:
    try:
        if folder.is_file():
            return [folder]
        # Spreadsheets leave hidden lock files beside what they have open.
        paths = sorted(path for path in folder.iterdir() if not path.name.startswith((".", "~$")))
    except (FileNotFoundError, ValueError):
        raise InputError(f"{folder}: no such folder; {_HOW_TO_DOWNLOAD}, into one folder") from None
    except OSError as error:
        raise InputError(f"{folder}: cannot be read: {error.strerror or error}") from error
    if len(paths) > MOST_FILES:
        raise InputError(f"{folder}: holds over {MOST_FILES} files; put the reports in a folder of their own")
    return [path for path in paths if path.is_file() or _holds_tables(path)]


def _holds_tables(folder: Path) -> bool:
    try:
        return any(path.suffix.lower() in _TABLES for path in folder.iterdir())
    except OSError:
        return False
