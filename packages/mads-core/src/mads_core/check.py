"""Checking any account: a Google Ads Editor export, a run directory, or a live one."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from mads_core.drafting.cross_negatives import add_cross_negatives
from mads_core.drafting.resolve import resolve_account
from mads_core.errors import InputError
from mads_core.events import ArtifactWritten, Emit, EventLog, EventSink, Step, Validation
from mads_core.google.account import Account
from mads_core.google.api import Customer
from mads_core.google.editor.reader import EditorExport, parse_accounts, parse_editor
from mads_core.google.entity import Origin, Status
from mads_core.google.walk import present
from mads_core.input.model import Input
from mads_core.issues import Issue, errors_in, warnings_in
from mads_core.remedies import Remedy, Resume, UpdateAgain
from mads_core.rules.claims.facts import Facts
from mads_core.rules.dates import date_issues
from mads_core.rules.once import said_once
from mads_core.rules.pages import UrlCheck, UrlChecker, page_issues, urls_of
from mads_core.rules.strategy import account_share_issues
from mads_core.rules.verdicts import as_reviewed, disapproval_issues
from mads_core.rules.walker import RuleWalker
from mads_core.support.files import write_file
from mads_core.support.reading import read_bytes
from mads_core.support.tables import LARGEST_TABLE, header_key
from mads_core.support.text import counted, few, quoted
from mads_core.usage import Totals
from mads_core.web import Web
from mads_core.workspace.folder import WORKSPACE, find_run
from mads_core.workspace.import_files import EDITOR_PATH
from mads_core.workspace.status import EXIT_CODES

if TYPE_CHECKING:
    from mads_core.agent.runner import AgentConfig
    from mads_core.missions.drivers import Drivers

__all__ = ["CheckResult", "check"]


@dataclass(frozen=True, slots=True)
class CheckResult:
    """`source` is what was read. `notes` say what was not checked. `url_checks` is None without a `Web`.

    `reservations` are what keeps a result without errors from being a plain pass.
    `totals` are what an auditor used, and `failure` is why it did not read every text.
    `remedy` is the command that mends the errors of a run, where there is one.
    """

    source: Path | Customer
    account: Account
    errors: tuple[Issue, ...]
    warnings: tuple[Issue, ...]
    unmodelled_rows: int
    notes: tuple[str, ...]
    url_checks: tuple[UrlCheck, ...] | None
    reservations: tuple[str, ...] = ()
    totals: Totals | None = None
    failure: str = ""
    remedy: Remedy | None = None

    @property
    def exit_code(self) -> int:
        return EXIT_CODES["incomplete" if self.failure else "invalid" if self.errors else "success"]


@dataclass(frozen=True, slots=True)
class _Subject:
    """`owner` is the input of the run that wrote it. `waiting` campaigns are paused for import."""

    source: Path | Customer
    exports: Sequence[EditorExport]
    owner: Input | None
    waiting: Collection[str]
    # The run's own account, which has the price assets that no file holds.
    stored: Account | None = None
    run_dir: Path | None = None


async def check(
    path: str | Path | Customer,
    advertiser: Input | None = None,
    web: Web | None = None,
    events: EventSink | None = None,
    *,
    report: str | Path | None = None,
    drivers: "Drivers | None" = None,
    config: "AgentConfig | None" = None,
) -> CheckResult:
    """Apply Google's rules and, given an `advertiser`, their avoid, trademark and claim rules.

    The auditor of any `drivers` reads the texts against those facts, within the limits of `config`.
    Nothing is written but the `report`, as .html or .md. A path that holds no account raises `InputError`.
    """
    if report:
        _require_room(Path(report))
    with EventLog(events) as log:
        if isinstance(path, Customer):
            subject = await _read_customer(path)
        else:
            subject = _read(Path(path), advertiser.business.language if advertiser else None)
        exports = [_as_if_started(each, subject.waiting) for each in subject.exports]
        whole = _joined(exports)
        log.emit(Step("validate", f"{counted(len(whole.campaigns), 'campaign')} in {subject.source}"))
        owner, facts = advertiser or subject.owner, Facts(advertiser) if advertiser else None
        walker, notes = RuleWalker(owner, facts), [*_notes(subject)]
        opinion = None
        if drivers:
            from mads_core.missions.second_opinion import second_opinion

            opinion = await second_opinion(exports, facts, drivers, config, log.emit)
            notes.append(opinion.note)
        url_checks = await _check_pages(whole, web, log.emit)
        issues = [
            replace(issue, campaign=f"{export.name}: {issue.campaign}") if exports[1:] else issue
            for number, export in enumerate(exports)
            for issue in _issues(
                export, walker, url_checks or (), opinion.warnings[number] if opinion else ()
            )
        ]
        if all(each.is_whole for each in exports):
            issues += account_share_issues(owner, whole, "error" if advertiser else "warning")
        untimely = date_issues(subject.owner, subject.stored or whole) if subject.owner else []
        issues += untimely
        if isinstance(path, Customer):
            issues = [replace(issue, row=None) for issue in issues]
        errors, warnings = tuple(errors_in(issues)), tuple(warnings_in(issues))
        log.emit(Validation(errors, warnings))
        if report:
            _write_audit(Path(report), subject, issues, url_checks, notes, owner)
            log.emit(ArtifactWritten(str(report)))
    return CheckResult(
        subject.source,
        _joined(subject.exports),
        errors,
        warnings,
        sum(each.unmodelled_rows for each in exports),
        tuple(notes),
        url_checks,
        tuple(_reservations(warnings, exports)),
        opinion.totals if opinion else None,
        opinion.failure if opinion else "",
        _remedy(subject, errors, untimely, web) if errors and not (opinion and opinion.failure) else None,
    )


def _remedy(
    subject: _Subject, errors: Sequence[Issue], untimely: Sequence[Issue], web: Web | None
) -> Remedy | None:
    """No edit of a file brings a run up to today."""
    if isinstance(subject.source, Path) and subject.source.is_dir():
        return Resume(subject.source)
    if not (untimely and subject.run_dir):
        return None
    first = f"Repair the other errors in {subject.source}" if len(errors) > len(untimely) else ""
    return UpdateAgain(subject.run_dir, {"skip_url_check": web is None}, first)


def _require_room(report: Path) -> None:
    """Only an earlier audit is replaced."""
    from mads_core.report.audit import is_an_audit

    if report.suffix.lower() not in (".html", ".htm", ".md") or report.is_dir():
        raise InputError(f"--report: {report} is not a file that ends in .html or .md; name one")
    try:
        is_taken = report.exists() and report.stat().st_size and not is_an_audit(report.read_bytes())
    except OSError as error:
        raise InputError(f"--report: {report} cannot be read: {error.strerror}") from error
    if is_taken:
        raise InputError(f"--report: {report} exists and is no audit; name another file")


def _write_audit(
    path: Path,
    subject: _Subject,
    issues: Sequence[Issue],
    url_checks: Sequence[UrlCheck] | None,
    notes: list[str],
    owner: Input | None,
) -> None:
    from mads_core.report.audit import audit_markdown, audit_of, audit_page

    name = subject.source.name if isinstance(subject.source, Path) else str(subject.source)
    audit = audit_of(name, _joined(subject.exports), issues, url_checks, notes, owner)
    write_file(path, audit_markdown(audit) if path.suffix.lower() == ".md" else audit_page(audit))


def _as_if_started(export: EditorExport, waiting: Collection[str]) -> EditorExport:
    campaigns = (
        replace(each, origin=Origin.PERSON) if each.name in waiting else each
        for each in export.account.campaigns
    )
    return replace(export, account=replace(export.account, campaigns=tuple(campaigns)))


def _joined(exports: Sequence[EditorExport]) -> Account:
    return Account(
        tuple(campaign for each in exports for campaign in each.account.campaigns),
        tuple(asset for each in exports for asset in each.account.assets),
    )


def _issues(
    export: EditorExport, walker: RuleWalker, url_checks: Sequence[UrlCheck], doubts: Sequence[Issue]
) -> list[Issue]:
    found = (*as_reviewed(walker.account(export), export.approved_rows), *disapproval_issues(export), *doubts)
    return [
        *sorted(said_once(found), key=lambda issue: issue.row or 0),
        *(issue for _, issue in page_issues(export.account, url_checks)),
    ]


def _reservations(warnings: Sequence[Issue], exports: Sequence[EditorExport]) -> Iterator[str]:
    if deferred := sum(each.is_deferred for each in warnings):
        yield f"what is paused will have {counted(deferred, 'error')} once it is enabled"
    if disapproved := sum(each.code == "W40" for each in warnings):
        yield f"Google has disapproved {counted(disapproved, 'enabled row')}"
    if doubted := len({each.text for each in warnings if each.code == "W41"}):
        yield f"the auditor doubts {counted(doubted, 'text')}"
    if lists := sum(len(each.unseen_lists) for each in exports):
        yield f"the negatives of {counted(lists, 'shared list')} could not be checked"


def _read(path: Path, language: str | None) -> _Subject:
    if path.is_dir():
        return _read_run(find_run(path))
    content, run_dir = read_bytes(path, LARGEST_TABLE), path.resolve().parent.parent.parent
    if path.resolve() != run_dir / EDITOR_PATH or not (run_dir / WORKSPACE).is_file():
        exports = parse_accounts(content, path, language)
        return _Subject(path, exports, None, {name for each in exports for name in _waiting(each)})
    # Only a run directory needs pydantic.
    from mads_core.workspace.stored import read_run

    run = read_run(run_dir)
    export = parse_editor(content, path, run.workspace.input.business.language)
    known = {each.name: each for each in run.standing.campaigns}
    # The run knows which campaigns are only paused for their import. A renamed one is new too.
    waiting = {
        each.name for each in export.account.campaigns if each.name not in known or known[each.name].may_spend
    }
    return _Subject(path, [export], run.workspace.input, waiting, run.standing, run_dir)


async def _read_customer(customer: Customer) -> _Subject:
    from mads_core.google.api.export import as_export
    from mads_core.google.api.reader import read_snapshot

    export = as_export(await read_snapshot(customer))
    if not export.account.campaigns:
        raise InputError(f"{customer} has no campaign")
    return _Subject(customer, [export], None, ())


def _read_run(run_dir: Path) -> _Subject:
    """What the user would import, which they may have edited. Failing that, what the run has built."""
    if (run_dir / EDITOR_PATH).is_file():
        return _read(run_dir / EDITOR_PATH, None)
    from mads_core.workspace.stored import read_run

    run = read_run(run_dir)
    advertiser, drafts = run.workspace.input, run.workspace.all_drafts
    if not drafts.plan:
        raise InputError(f"{run_dir} has no campaign yet", remedy=Resume(run_dir))
    account, _ = add_cross_negatives(
        resolve_account(advertiser, drafts, run.standing), drafts.plan, advertiser.business
    )
    return _Subject(run_dir, [EditorExport(present(account))], advertiser, ())


def _waiting(export: EditorExport) -> list[str]:
    """A file with every campaign setting, and ads without Google's verdicts, has not been to Google yet."""
    columns = set(map(header_key, export.columns))
    is_new = header_key("EU political ads") in columns and header_key("Approval Status") not in columns
    return [each.name for each in export.account.campaigns if is_new and export.shows_ads]


async def _check_pages(account: Account, web: Web | None, emit: Emit) -> tuple[UrlCheck, ...] | None:
    urls = urls_of(account)
    emit(Step("url-check", counted(len(urls), "URL") if web else "skipped"))
    if web is None:
        return None
    async with UrlChecker(web, emit) as checker:
        return await checker.check(urls)


def _notes(subject: _Subject) -> Iterator[str]:
    exports = subject.exports
    if isinstance(subject.source, Path) and subject.source.is_dir():
        yield "The run has no import file, so this is a check of what it has built so far."
    elif any(
        each.name in subject.waiting and each.status is Status.PAUSED for each in _joined(exports).campaigns
    ):
        yield "The campaigns are paused for import, and were checked as if enabled."
    shown = {
        "campaign settings": all(each.shows_settings for each in exports),
        "locations": all(each.shows_locations for each in exports),
        "keywords": all(each.shows_keywords for each in exports),
        "ads": all(each.shows_ads for each in exports),
    }
    if hidden := [part for part, is_shown in shown.items() if not is_shown]:
        yield f"Not in this file, so not checked: {', '.join(hidden)}."
    if lists := [quoted(name) for each in exports for name in each.unseen_lists]:
        yield (
            f"The file links shared lists without their keywords ({few(lists)}), so those negatives could "
            "not be checked. Add them as rows with Shared set name, Keyword and Criterion Type."
        )
    if rows := sum(each.unmodelled_rows for each in exports):
        yield (
            f"Not checked: {counted(rows, 'row')} of kinds that mads does not model, such as audiences, "
            "images and the assets that Google makes."
        )
