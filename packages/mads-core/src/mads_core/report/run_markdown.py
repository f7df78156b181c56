"""report.md."""

from collections.abc import Iterator

from mads_core.google.entity import Status
from mads_core.report import markdown as md
from mads_core.report.campaigns import CampaignSummary
from mads_core.report.figures import Figures
from mads_core.report.summary import RunSummary
from mads_core.report.wording import Table, status_in_words


def run_markdown(run: RunSummary) -> bytes:
    account = (_notices, _revision, _budget, _campaigns, _claims)
    checks = (_issues, _url_check)
    body = (*checks, *account) if run.has_errors else (*account, *checks)
    sections = (_opening, *body, _checklist, _usage)
    return md.document(block for section in sections for block in section(run))


def _opening(run: RunSummary) -> Iterator[str]:
    yield md.heading(1, f"Google Ads account for {run.business.name}")
    yield from md.verdict(run.verdict)
    yield md.escape(f"Run {run.run_id}. Open report.html to see each ad as it would look.")
    yield f"**To change something:** {run.how_to_change}" if run.how_to_change else ""


def _notices(run: RunSummary) -> Iterator[str]:
    if run.notices:
        yield "## What to know"
        yield md.points(run.notices, run.figures)


def _revision(run: RunSummary) -> Iterator[str]:
    if run.revision:
        yield "## What changed"
        yield md.escape(run.revision.origin)
        if run.revision.instruction:
            yield md.labelled("Instruction:", run.revision.instruction)
        yield md.facts(run.revision.totals, run.figures)
        yield md.table(run.revision.changes, run.figures)


def _budget(run: RunSummary) -> Iterator[str]:
    if run.spend:
        figures = run.figures
        yield "## Budget"
        yield md.labelled(f"{run.spend.daily} a day, {run.spend.monthly} a month.", run.spend.caveat)
        rows = (
            (part.label, figures.money(part.amount), figures.percent(part.percent / 100))
            for part in run.spend.slices
        )
        yield md.table(Table(("Campaign", "Daily budget", "Share"), tuple(rows), (1, 2)), figures)


def _campaigns(run: RunSummary) -> Iterator[str]:
    if run.campaigns:
        yield "## Campaigns"
        yield md.escape(f"{run.size} {run.bids}")
    for summary in run.campaigns:
        yield md.heading(3, summary.campaign.name)
        yield md.labelled(f"{summary.kind}, {summary.budget}.", summary.rationale)
        yield md.facts(summary.settings, run.figures)
        if not summary.campaign.kind.traits.needs_feed:
            yield from _search_groups(summary, run.figures)
        yield _image_groups(summary, run.figures)
        yield _listings(summary, run.figures)
        unwritten = [(each.name, each.theme, each.final_url) for each in summary.unwritten]
        header = ("Planned group", "For searches about", "Landing page")
        yield md.table(Table.of(header, unwritten), run.figures)


def _search_groups(summary: CampaignSummary, figures: Figures) -> Iterator[str]:
    groups = list(map(summary.search_group, summary.campaign.ad_groups))
    rows = tuple(
        (
            each.group.name
            + ("" if each.group.status is Status.ENABLED else f" ({status_in_words(each.group)})"),
            each.page,
            figures.number(len(each.group.keywords)),
            each.bid,
            each.basis,
            each.rationale,
        )
        for each in groups[: md.MOST_ROWS]
    )
    header = ("Ad group", "Landing page", "Keywords", "Max CPC", "Basis", "Why")
    yield md.table(Table(header, rows, (2, 3)), figures, len(groups))
    demand = tuple(
        (each.group.name, row.keyword, row.searches, row.bids) for each in groups for row in each.demand
    )
    columns = ("Ad group", "Keyword", "Searches a month", "Top of page bid")
    yield md.table(Table(columns, demand, (2, 3)), figures)


def _listings(summary: CampaignSummary, figures: Figures) -> str:
    rows = tuple(
        (group.name, *row)
        for group in summary.campaign.groups
        if (products := summary.products(group))
        for row in products.rows
    )
    return md.table(Table(("Group", "Products", "In the catalog", "Advertised"), rows, (2, 3)), figures)


def _image_groups(summary: CampaignSummary, figures: Figures) -> str:
    rows = tuple(
        (
            each.group.name,
            each.group.final_url,
            figures.number(len(each.group.headlines)),
            figures.number(sum(bool(picture.file) for picture in each.group.pictures)),
        )
        for each in map(summary.image_group, summary.campaign.asset_groups)
    )
    return md.table(Table(("Group", "Landing page", "Headlines", "Pictures"), rows, (2, 3)), figures)


def _claims(run: RunSummary) -> Iterator[str]:
    if run.campaigns:
        yield "## Claims to confirm"
        yield md.escape(run.claims_advice)
        yield md.table(run.claims, run.figures)


def _issues(run: RunSummary) -> Iterator[str]:
    yield "## Issues"
    yield md.escape(run.issues_advice)
    for group in run.issues:
        yield md.heading(3, f"{group.code}, {run.figures.counted(group.count, group.severity)}")
        yield md.escape(group.meaning)
        yield md.table(group.table, run.figures)


def _url_check(run: RunSummary) -> Iterator[str]:
    yield "## URL check"
    yield md.escape(run.url_check)
    yield md.table(run.bad_urls, run.figures)


def _checklist(run: RunSummary) -> Iterator[str]:
    if run.checklist:
        yield "## How to import"
        yield md.points(run.checklist, run.figures, numbered=True)


def _usage(run: RunSummary) -> Iterator[str]:
    yield "## Usage and cost"
    yield md.facts(run.usage.totals, run.figures)
    yield md.table(run.usage.missions, run.figures)
