"""What `check` found, as a document that can be sent to a client. It names no path of this machine."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mads_core.google.account import Account, Campaign
from mads_core.google.entity import Status
from mads_core.google.walk import enabled, present
from mads_core.input.model import Input
from mads_core.issues import Issue
from mads_core.report import markdown as md
from mads_core.report.campaigns import bidding_in_words
from mads_core.report.figures import Figures
from mads_core.report.page import render_page
from mads_core.report.wording import Conclusion, Table, Tone, place
from mads_core.rules.findings import DEFERRED
from mads_core.rules.pages import UrlCheck

_REPAIR, _LEAK, _PAUSED, _IMPROVE = range(4)
# What each rule finds, in a client's words, and the theme of its warnings. Every rule must have one.
TOPICS = (
    ("Texts that Google refuses", _REPAIR, "E01 E02 E03 E04 E14 E40"),
    ("Words that you asked to avoid", _REPAIR, "E05 E62"),
    ("Claims that your facts do not back", _IMPROVE, "E41 E64 W41"),
    ("Budgets and bids that cannot work", _REPAIR, "E06 E10 E11 E17 E33"),
    ("Landing pages that are wrong or dead", _REPAIR, "E07 E15 E22 E51 E53"),
    ("Keywords that cannot run", _REPAIR, "E08 E09 E23 E63"),
    ("Campaigns and groups that are incomplete", _REPAIR, "E12 E13 E21 E24 E80 E81 W80"),
    ("Lines that must show, and do not", _REPAIR, "E60 E61 W60"),
    ("Missing pictures or logos", _REPAIR, "E16 E18 E19 E20"),
    ("Locations that are missing or refused", _REPAIR, "E50"),
    ("Phone numbers that Google refuses", _REPAIR, "E52"),
    ("Disapproved by Google", _REPAIR, "W40"),
    ("Keywords that compete, or reach too far", _LEAK, "W03 W09 W26 W33"),
    ("Budgets and bids that buy few clicks", _LEAK, "W23 W35"),
    ("Settings that let Google choose where ads run", _LEAK, "W30 W31 W32 W34"),
    ("Texts that Google may question", _IMPROVE, "W01 W02 W07"),
    ("Ads that could say more", _IMPROVE, "W04 W05 W06 W20 W21 W24 W25"),
    ("Landing pages that could not be verified", _IMPROVE, "W22"),
)
_TOPIC_OF = {code: (heading, theme) for heading, theme, codes in TOPICS for code in codes.split()}
_THEMES: tuple[tuple[str, str, str, str, Tone], ...] = (
    ("Repair", "to repair", "To repair", "These keep ads from running, or run them wrongly.", "bad"),
    (
        "Leaks",
        "where money may leak",
        "Where money may leak",
        "These let Google spend on more than you chose.",
        "caution",
    ),
    (
        "Paused",
        "in what is paused",
        "Before enabling",
        "These are paused, and would be faults if they ran.",
        "caution",
    ),
    (
        "Improve",
        "that could be better",
        "Could be better",
        "These run, but deserve a second look.",
        "caution",
    ),
)
_LIMITS = (
    "This audit reads settings, keywords and ad texts, not results. It does not read landing pages or apply "
    "Google's policies on restricted products, so what passes here can still be refused."
)
_NO_CURRENCY = "Amounts are in the account's own currency."
_TITLE = re.compile(rb"^# .*: audit\r?$|<title>.*: audit</title>", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class RuleFindings:
    code: str
    meaning: str
    table: Table


@dataclass(frozen=True, slots=True)
class Theme:
    """`link` names it in the navigation. `tally` follows its count in the verdict."""

    link: str
    tally: str
    title: str
    lead: str
    tone: Tone
    groups: Sequence[RuleFindings]

    @property
    def count(self) -> int:
        return sum(len(each.table.rows) for each in self.groups)


@dataclass(frozen=True, slots=True)
class Audit:
    """`themes` are those with findings, the most pressing first. `limits` say what was not checked."""

    figures: Figures
    title: str
    origin: str
    verdict: Conclusion
    totals: Sequence[tuple[str, str]]
    campaigns: Table
    themes: Sequence[Theme]
    limits: Sequence[str]


def audit_of(
    name: str,
    account: Account,
    issues: Sequence[Issue],
    url_checks: Sequence[UrlCheck] | None,
    notes: Sequence[str],
    advertiser: Input | None,
) -> Audit:
    """`name` is that of the file that was checked."""
    figures = (
        Figures(advertiser.business.language, advertiser.budget.currency) if advertiser else Figures("en", "")
    )
    campaigns, themes = present(account).campaigns, [each for each in _themes(issues) if each.groups]
    pages = (
        "The landing pages were not visited."
        if url_checks is None
        else f"{figures.counted(len(url_checks), 'landing page')} visited."
    )
    return Audit(
        figures=figures,
        title=advertiser.business.name if advertiser else "Your Google Ads account",
        origin=f"From {name}",
        verdict=_verdict(themes, figures),
        totals=list(_totals(campaigns, figures)),
        campaigns=_campaigns(campaigns, figures),
        themes=themes,
        limits=(_LIMITS, pages, *(() if advertiser else [_NO_CURRENCY]), *notes),
    )


def _themes(issues: Sequence[Issue]) -> Iterator[Theme]:
    found: list[list[Issue]] = [[] for _ in _THEMES]
    for issue in issues:
        theme = _PAUSED if issue.is_deferred else _TOPIC_OF[issue.code][1]
        found[_REPAIR if issue.severity == "error" else theme].append(issue)
    for words, own in zip(_THEMES, found, strict=True):
        yield Theme(*words, _by_rule(own))


def _by_rule(issues: Sequence[Issue]) -> list[RuleFindings]:
    """A client has no spreadsheet at hand, and needs no list of a rule's every case."""
    rows, codes = defaultdict(list), defaultdict(set)
    for issue in sorted(issues, key=lambda each: each.code):
        heading = _TOPIC_OF[issue.code][0]
        codes[heading].add(issue.code)
        message = issue.message.removesuffix(DEFERRED)
        where = place(issue.campaign, issue.group) or "The whole account"
        rows[heading].append((where, issue.text, f"{message[:1].upper()}{message[1:]}."))
    return [
        RuleFindings(", ".join(sorted(codes[heading])), heading, Table.of(("Where", "Text", "Finding"), own))
        for heading, own in rows.items()
    ]


def _verdict(themes: Sequence[Theme], figures: Figures) -> Conclusion:
    if not themes:
        text = "The account passed every check that was run."
        return Conclusion("good", "Nothing found", text, "See below what was not checked.")
    first, tallies = themes[0], ", ".join(f"{figures.number(each.count)} {each.tally}" for each in themes)
    title = f"{figures.counted(first.count, 'fault')} to repair" if first.tone == "bad" else "Room to improve"
    text = f"{figures.counted(sum(each.count for each in themes), 'finding')} in all: {tallies}."
    return Conclusion(
        first.tone, title, text, "Work from the top. Each finding says where it is, and what to do."
    )


def _totals(campaigns: Sequence[Campaign], figures: Figures) -> Iterator[tuple[str, str]]:
    running = enabled(campaigns)
    groups = [group for each in running for group in enabled(each.groups)]
    yield "Campaigns running", f"{figures.number(len(running))} of {figures.number(len(campaigns))}"
    if running:
        yield "Their groups", figures.number(len(groups))
        yield (
            "Their keywords",
            figures.number(sum(len(enabled(getattr(each, "keywords", ()))) for each in groups)),
        )
    if daily := sum(each.daily_budget or 0 for each in running):
        yield "Their daily budgets", figures.money(daily)


def _campaigns(campaigns: Sequence[Campaign], figures: Figures) -> Table:
    rows = [
        (
            each.name,
            each.kind_title,
            each.status.value,
            bidding_in_words(each, figures),
            "" if each.daily_budget is None else figures.money(each.daily_budget),
            figures.number(len(each.groups)),
        )
        for each in sorted(campaigns, key=lambda each: each.status is not Status.ENABLED)
    ]
    return Table.of(("Campaign", "Type", "Status", "Bidding", "A day", "Groups"), rows, ("A day", "Groups"))


def is_an_audit(content: bytes) -> bool:
    return bool(_TITLE.search(content[:4096]))


def audit_page(audit: Audit) -> bytes:
    return render_page("audit", audit.figures, audit=audit)


def audit_markdown(audit: Audit) -> bytes:
    figures = audit.figures
    blocks = [md.heading(1, f"{audit.title}: audit"), md.escape(audit.origin), *md.verdict(audit.verdict)]
    for theme in audit.themes:
        blocks += md.heading(2, theme.title), md.escape(theme.lead)
        for group in theme.groups:
            blocks += md.heading(3, f"{group.meaning} ({group.code})"), md.table(group.table, figures)
    blocks += "## The account", md.facts(audit.totals, figures)
    return md.document(
        (
            *blocks,
            md.table(audit.campaigns, figures),
            "## What was checked",
            md.bullets(audit.limits, figures),
        )
    )
