"""One summary of a run. report.md and report.html only lay it out."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from mads_core.google.account import Account
from mads_core.input.model import Business
from mads_core.issues import Issue, Severity, errors_in
from mads_core.report.campaigns import CampaignSummary, summarize_campaigns
from mads_core.report.chart import Slice, split
from mads_core.report.checklist import checklist
from mads_core.report.claims import claims_advice, claims_table
from mads_core.report.figures import Figures
from mads_core.report.flags import IssueIndex, is_of_a_shared_line
from mads_core.report.lines import SharedLines
from mads_core.report.notices import notices
from mads_core.report.revision import RevisionSummary, summarize_revision
from mads_core.report.usage import UsageSummary, summarize_usage
from mads_core.report.verdict import verdict
from mads_core.report.wording import Cell, Conclusion, Link, Point, Table, card_anchor, plainly
from mads_core.rules import RULES, Claim, Rulebook
from mads_core.rules.pages import UrlCheck
from mads_core.support.money import smallest_unit
from mads_core.workspace.folder import id_of
from mads_core.workspace.outcome import Outcome

DAYS_A_MONTH = 30.4
_HOW_TO_CHANGE = {
    "success": "Run `mads serve` to edit this page in place, or say what you want to `mads revise`. If this "
    "report was sent to you, quote the group and the line to whoever sent it.",
    "planned": "Run `mads serve` to correct the budgets and groups before any ad is written.",
}


@dataclass(frozen=True, slots=True)
class Spend:
    daily: str
    monthly: str
    caveat: str
    slices: Sequence[Slice]


@dataclass(frozen=True, slots=True)
class IssueGroup:
    code: str
    severity: Severity
    meaning: str
    table: Table

    @property
    def count(self) -> int:
        return len(self.table.rows)


@dataclass(frozen=True)
class RunSummary:
    """Each part is worked out when it is first asked for, since an editor renders a few at a time."""

    outcome: Outcome
    figures: Figures
    find_claims: Callable[[], Iterable[Claim]]

    @property
    def business(self) -> Business:
        return self.outcome.input.business

    @property
    def account(self) -> Account:
        return self.outcome.account

    @property
    def run_id(self) -> str:
        return id_of(self.outcome.run_dir)

    @property
    def is_written(self) -> bool:
        return any(campaign.groups for campaign in self.account.campaigns)

    @property
    def has_errors(self) -> bool:
        return bool(errors_in(self.outcome.issues))

    @cached_property
    def verdict(self) -> Conclusion:
        return verdict(self.outcome, self.figures, self.open_claims)

    @property
    def how_to_change(self) -> str:
        return _HOW_TO_CHANGE.get(self.outcome.status, "")

    @cached_property
    def notices(self) -> list[Point]:
        return list(notices(self.outcome, self.figures))

    @cached_property
    def revision(self) -> RevisionSummary | None:
        return summarize_revision(self.outcome, self.figures)

    @cached_property
    def spend(self) -> Spend | None:
        return _spend(self.account, self.figures)

    @cached_property
    def series(self) -> dict[str, int]:
        """By its name, a campaign's colour in the budget's chart."""
        return {each.label: number for number, each in enumerate(self.spend.slices if self.spend else (), 1)}

    @cached_property
    def size(self) -> str:
        return _size(self.account, self.figures)

    @cached_property
    def bids(self) -> str:
        return _bids(self.campaigns, self.figures)

    @cached_property
    def index(self) -> IssueIndex:
        return IssueIndex(self.outcome.issues)

    @cached_property
    def campaigns(self) -> list[CampaignSummary]:
        return summarize_campaigns(self.outcome, self.index, self.figures)

    @cached_property
    def shared(self) -> SharedLines:
        return SharedLines(self.account, self.outcome.drafts.brand_kit, self.figures)

    @cached_property
    def claims(self) -> Table:
        return claims_table(self.find_claims(), self.shared, self.figures)

    @property
    def claims_advice(self) -> str:
        has_patterns = any(each.patterns for each in self.outcome.drafts.campaigns.values())
        return claims_advice(self.claims, self.outcome.audited, self.figures, has_patterns=has_patterns)

    @cached_property
    def open_claims(self) -> int:
        keys = (getattr(row[0], "keys", ()) for row in self.claims.rows)
        return sum(not self.outcome.confirmed.issuperset(each) for each in keys)

    @property
    def issues_advice(self) -> str:
        if self.outcome.issues:
            return "An error blocks the export. A warning does not, but is worth a look."
        is_early = self.outcome.status in ("incomplete", "planned")
        return "None so far." if is_early else "No errors and no warnings."

    @cached_property
    def issues(self) -> list[IssueGroup]:
        rows: defaultdict[tuple[Severity, str], list[tuple[str, ...]]] = defaultdict(list)
        for issue in self.outcome.issues:
            rows[issue.severity, issue.code].append((self.where(issue), issue.text, plainly(issue.message)))
        return [
            IssueGroup(
                code,
                severity,
                plainly(RULES.get(code, "").replace("`", "")),
                Table.of(("Where", "Text", "Finding"), rows[severity, code]),
            )
            for severity, code in sorted(rows)
        ]

    def where(self, issue: Issue) -> Cell:
        if is_of_a_shared_line(issue) and self.shared.count(issue.text):
            return Cell(self.shared.link(issue.text))
        ids = issue.address[:2]
        is_extra = not ids[1:] and issue.key not in ("", *ids)
        card = card_anchor(ids, is_extra=is_extra)
        return Cell(Link(issue.place if issue.campaign else "The whole account", card, issue.text))

    @property
    def url_check(self) -> str:
        return _url_check(self.outcome, self._failed_checks, self.figures)

    @property
    def bad_urls(self) -> Table:
        return _url_table(self._failed_checks)

    @cached_property
    def _failed_checks(self) -> list[UrlCheck]:
        return [check for check in self.outcome.url_checks or () if check.verdict != "ok"]

    @cached_property
    def usage(self) -> UsageSummary:
        run = self.outcome
        return summarize_usage(
            run.provider, run.model, run.missions, run.totals, self.figures, is_rule_based=run.is_rule_based
        )

    @cached_property
    def checklist(self) -> list[Point]:
        is_exported = self.outcome.status == "success"
        return list(checklist(self.outcome, self.campaigns)) if is_exported else []


def summarize(outcome: Outcome, rulebook: Rulebook) -> RunSummary:
    figures = Figures(outcome.input.business.language, outcome.input.budget.currency)
    return RunSummary(
        outcome, figures, cache(lambda: rulebook.claims(outcome.account, outcome.drafts.brand_kit))
    )


def _spend(account: Account, figures: Figures) -> Spend | None:
    budgets = [
        (campaign.name, campaign.daily_budget or 0) for campaign in account.campaigns if campaign.may_spend
    ]
    daily, step = account.daily_total, smallest_unit(figures.currency)
    if not daily:
        return None
    monthly = figures.money(round(daily * DAYS_A_MONTH / step) * step)
    caveat = (
        f"Google may spend up to double on one day ({figures.money(2 * daily)}), but charges no more than "
        f"{monthly} in a month, which it counts as {figures.number(DAYS_A_MONTH, 1)} days."
    )
    return Spend(figures.money(daily), monthly, caveat, split(budgets))


def _size(account: Account, figures: Figures) -> str:
    campaigns = account.campaigns
    counts = {
        "campaign": len(campaigns),
        "ad group": sum(len(campaign.ad_groups) for campaign in campaigns),
        "image group": sum(len(campaign.asset_groups) for campaign in campaigns),
        "keyword": sum(len(group.keywords) for campaign in campaigns for group in campaign.ad_groups),
    }
    return ", ".join(figures.counted(number, noun) for noun, number in counts.items() if number) + "."


def _bids(campaigns: Sequence[CampaignSummary], figures: Figures) -> str:
    groups = [(each, group) for each in campaigns for group in each.campaign.ad_groups if group.is_generated]
    on_data = sum(each.rests_on_data(group) for each, group in groups)
    advice = "Compare them with real costs after the first week."
    if not on_data:
        return f"Bids are estimates, not market prices. {advice}" if groups else ""
    rest = "" if on_data == len(groups) else " The others are estimates."
    share = f"{figures.number(on_data)} of {figures.counted(len(groups), 'ad group')}"
    return f"Bids rest on Keyword Planner data in {share}.{rest} {advice}"


def _url_table(bad_urls: Sequence[UrlCheck]) -> Table:
    dead_first = sorted(bad_urls, key=lambda check: check.verdict != "dead")
    return Table.of(
        ("Page", "Result", "Detail"), [(each.url, each.verdict, each.detail) for each in dead_first]
    )


def _url_check(outcome: Outcome, bad_urls: Sequence[UrlCheck], figures: Figures) -> str:
    if outcome.url_checks is None and outcome.status in ("incomplete", "planned"):
        return "The URL check was skipped: the run stopped before it."
    if outcome.url_checks is None:
        return "The URL check was skipped: no page was requested, so an ad may lead to a dead one."
    checked, dead = len(outcome.url_checks), sum(check.verdict == "dead" for check in bad_urls)
    counts = ((checked - len(bad_urls), "answered"), (len(bad_urls) - dead, "unverified"), (dead, "dead"))
    results = ", ".join(f"{figures.number(count)} {label}" for count, label in counts if count)
    return f"{figures.counted(checked, 'page')} checked: {results}." if checked else "No page was checked."
