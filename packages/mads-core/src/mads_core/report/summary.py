"""One summary of a run. report.md and report.html only lay it out."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from mads_core.google.account import Account
from mads_core.input.model import Business
from mads_core.issues import Issue, Severity
from mads_core.report import guidance
from mads_core.report.campaigns import CampaignSummary, summarize_campaigns
from mads_core.report.chart import Slice, split
from mads_core.report.claims import claims_advice, claims_table
from mads_core.report.figures import Figures
from mads_core.report.revision import RevisionSummary, summarize_revision
from mads_core.report.usage import UsageSummary, summarize_usage
from mads_core.report.wording import Conclusion, Point, Table
from mads_core.rules import RULES, Rulebook
from mads_core.rules.pages import UrlCheck
from mads_core.support.money import smallest_unit
from mads_core.workspace.outcome import Outcome

DAYS_A_MONTH = 30.4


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


@dataclass(frozen=True, slots=True)
class RunSummary:
    """`size` counts what the account holds. `bad_urls` are the pages that did not pass."""

    business: Business
    run_id: str
    figures: Figures
    verdict: Conclusion
    notices: Sequence[Point]
    revision: RevisionSummary | None
    spend: Spend | None
    size: str
    bids: str
    campaigns: Sequence[CampaignSummary]
    claims_advice: str
    claims: Table
    issues_advice: str
    issues: Sequence[IssueGroup]
    url_check: str
    bad_urls: Table
    usage: UsageSummary
    checklist: Sequence[Point]

    @property
    def has_errors(self) -> bool:
        return any(group.severity == "error" for group in self.issues)


def summarize(outcome: Outcome, rulebook: Rulebook) -> RunSummary:
    figures = Figures(outcome.input.business.language, outcome.input.budget.currency)
    campaigns = summarize_campaigns(outcome, figures)
    claims = claims_table(rulebook.claims(outcome.account, outcome.drafts.brand_kit), figures)
    revision = summarize_revision(outcome, figures)
    bad_urls = [check for check in outcome.url_checks or () if check.verdict != "ok"]
    return RunSummary(
        business=outcome.input.business,
        run_id=outcome.run_dir.name,
        figures=figures,
        verdict=guidance.verdict(outcome, figures, bool(claims.rows)),
        notices=list(guidance.notices(outcome, figures)),
        revision=revision,
        spend=_spend(outcome.account, figures),
        size=_size(outcome.account, figures),
        bids=_bids(campaigns, figures),
        campaigns=campaigns,
        claims_advice=claims_advice(claims, outcome.audited, figures),
        claims=claims,
        issues_advice=_issues_advice(outcome),
        issues=_issue_groups(outcome.issues),
        url_check=_url_check(outcome, bad_urls, figures),
        bad_urls=_url_table(bad_urls),
        usage=summarize_usage(
            outcome.provider,
            outcome.model,
            outcome.missions,
            outcome.totals,
            figures,
            is_rule_based=outcome.is_rule_based,
        ),
        checklist=list(guidance.checklist(outcome, campaigns)) if outcome.status == "success" else [],
    )


def _spend(account: Account, figures: Figures) -> Spend | None:
    budgets = [
        (campaign.name, campaign.daily_budget or 0) for campaign in account.campaigns if campaign.may_spend
    ]
    daily, step = sum(budget for _, budget in budgets), smallest_unit(figures.currency)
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
    groups = [group for campaign in campaigns for group in campaign.search_groups if group.group.is_generated]
    on_data = sum(group.rests_on_data for group in groups)
    advice = "Compare them with real costs after the first week."
    if not on_data:
        return f"Bids are estimates, not market prices. {advice}" if groups else ""
    rest = "" if on_data == len(groups) else " The others are estimates."
    share = f"{figures.number(on_data)} of {figures.counted(len(groups), 'ad group')}"
    return f"Bids rest on Keyword Planner data in {share}.{rest} {advice}"


def _issues_advice(outcome: Outcome) -> str:
    if outcome.issues:
        return "An error blocks the export. A warning does not, but is worth a look."
    return "None so far." if outcome.status in ("incomplete", "planned") else "No errors and no warnings."


def _issue_groups(issues: Sequence[Issue]) -> list[IssueGroup]:
    rows: defaultdict[tuple[Severity, str], list[tuple[str, ...]]] = defaultdict(list)
    for issue in issues:
        rows[issue.severity, issue.code].append((issue.place, issue.text, issue.message))
    header = ("Where", "Text", "Finding")
    return [
        IssueGroup(
            code, severity, RULES.get(code, "").replace("`", ""), Table.of(header, rows[severity, code])
        )
        for severity, code in sorted(rows)
    ]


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
