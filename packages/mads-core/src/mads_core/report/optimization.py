"""An optimization in words and tables, for both of its reports."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from mads_core.google.account import Keyword, Match
from mads_core.report import evidence as words
from mads_core.report.chart import Slice, split
from mads_core.report.figures import Figures
from mads_core.report.usage import UsageSummary, summarize_usage
from mads_core.report.wording import Cell, Conclusion, Link, Point, Table, place, with_matches
from mads_core.support.text import shorten
from mads_core.workspace.optimization import (
    CHANGE_FILE,
    Action,
    Fate,
    Observation,
    Optimization,
    ProposedChange,
    Remark,
    Subject,
)

LONGEST_TEXT = 200

_PLURALS = {Subject.SEARCH: "Searches", Subject.WORDS: "Words across searches"}
_EDIT_COLUMNS = ("Where", "Change", "Before", "After")


@dataclass(frozen=True, slots=True)
class TitledTable:
    """With a `link`, the page's navigation leads to it under that name."""

    anchor: str
    title: str
    lead: str
    table: Table
    link: str = ""


@dataclass(frozen=True, slots=True)
class Chart:
    heading: str
    slices: tuple[Slice, ...]


@dataclass(frozen=True, slots=True)
class Review:
    """`decisions` and `history` hold only the tables that have rows."""

    figures: Figures
    title: str
    origin: str
    verdict: Conclusion
    how_to_change: str
    summary: str
    decisions: tuple[TitledTable, ...]
    totals: tuple[tuple[str, str], ...]
    charts: tuple[Chart, ...]
    campaigns: Table
    unconverted_lead: str
    unconverted: tuple[Table, ...]
    history: tuple[TitledTable, ...]
    observations: tuple[Point, ...]
    notes: tuple[str, ...]
    files: TitledTable
    steps: tuple[Point, ...]
    usage: UsageSummary


def review(result: Optimization) -> Review:
    figures = Figures(result.language, result.currency)
    follows = f", the next version of run {result.parent}" if result.is_version else ""
    return Review(
        figures=figures,
        title=result.business or "Your Google Ads account",
        origin=f"Results of {words.dates_in_words(result.period)} · Run {result.run_dir.name}{follows}",
        verdict=conclusion(result, figures),
        how_to_change=_how_to_change(result),
        summary=result.summary,
        decisions=tuple(each for each in _decisions(result, figures) if each.table.rows),
        totals=tuple(_totals(result, figures)),
        charts=tuple(chart for chart in _charts(result) if chart.slices[1:]),
        campaigns=_campaigns(result.campaigns, figures),
        unconverted_lead="The costliest of all that brought little or nothing, whether or not that proves "
        "anything. Most just need more clicks: look for what is plainly not your customer. Shares are "
        "of all spend, and the lists overlap.",
        unconverted=tuple(_unconverted(result, figures)),
        history=tuple(each for each in _history(result, figures) if each.table.rows),
        observations=tuple(
            Point(each.title, each.advice, items=_places(each)) for each in result.observations
        ),
        notes=result.notes,
        files=_files(result, figures),
        steps=tuple(_steps(result)),
        usage=summarize_usage(
            result.provider,
            result.model,
            result.missions,
            result.totals,
            figures,
            is_rule_based=result.is_rule_based,
        ),
    )


def _how_to_change(result: Optimization) -> str:
    if not result.changes:
        return ""
    if result.is_version:
        return "Before you import, run `mads serve`: there you can decline any change, or exclude a search."
    return "Reject a change in Google Ads Editor before you post, or delete its row from the file."


def conclusion(result: Optimization, figures: Figures) -> Conclusion:
    """It is green only when nothing needs a hand."""
    found = _conclusion(result, figures)
    to_do = tuple(Link(f"To look into: {each.title}", "observations") for each in result.observations)
    return replace(found, to_do=to_do, tone="caution" if to_do and found.tone == "good" else found.tone)


def _conclusion(result: Optimization, figures: Figures) -> Conclusion:
    if result.failure:
        step = "Remove the cause and run the same command again. The evidence below stands."
        return Conclusion(
            "bad", "The run did not finish", f"No change file was written: {result.failure}", step
        )
    if result.imports:
        title = (
            f"{figures.counted(len(result.changes), 'change')} to import"
            if result.changes
            else "Only your own edits to import"
        )
        step = "Read each change below, then import the file in Google Ads Editor."
        by_hand = Point("Take these steps by hand", "No file can.", items=result.steps)
        cautions = tuple(each for each in (_barren(result, figures), by_hand) if each.items)
        return Conclusion(
            "caution" if cautions else "good",
            title,
            _effect(result, figures),
            step,
            files=result.imports,
            cautions=cautions,
        )
    if result.advice:
        [(why, _)] = Counter(each.held_because for each in result.advice).most_common(1)
        return Conclusion("caution", "Advice, but nothing to import", why, "Read the advice below.")
    if obstacle := result.obstacle:
        return Conclusion(
            "caution", obstacle.title, "There is no verdict on results, and no change file.", obstacle.advice
        )
    if waiting := [each.run_id for each in result.follow_ups if each.since is None]:
        text = f"Run {waiting[0]} has already made the changes that these days call for."
        step = (
            f"Import that run's {CHANGE_FILE} if you have not, and wait for reports on later days. To try "
            "other options on these days, delete that run."
        )
        # A later run may have taken some of them back, and then that file would undo its decision.
        if result.parent > waiting[0]:
            step = (
                f"The account has since gone on to run {result.parent}. Import what that run's report names "
                "if you have not, and wait for reports on later days."
            )
        return Conclusion("good", "Nothing new to import", text, step)
    if result.left_alone or any(each.evidence.verdict for each in result.campaigns):
        text = "The reports show something, but no change was written for it."
        return Conclusion(
            "caution",
            "Nothing to import",
            text,
            "Read what was found below.",
            cautions=tuple(each for each in [_barren(result, figures)] if each.items),
        )
    text = "No result differs by more than chance explains, so there is no change file."
    return Conclusion(
        "good",
        "Nothing worth changing",
        text,
        "Look through what brought little, and run it again on later days.",
    )


def _barren(result: Optimization, figures: Figures) -> Point:
    """Broken tracking looks the same, so mads only cuts their budgets."""
    found = (each.evidence for each in result.campaigns if each.evidence.verdict)
    return Point(
        "Campaigns with no conversion at all",
        "Check that their conversions are tracked. If they are, pause these campaigns.",
        items=tuple(
            f"{each.name}: {figures.money(each.metrics.cost)}"
            for each in found
            if not each.metrics.conversions
        ),
    )


def _effect(result: Optimization, figures: Figures) -> str:
    by_action = defaultdict(list)
    for change in result.changes:
        by_action[change.action].append(change)
    paused = sum(
        each.metrics.cost for each in (*by_action[Action.PAUSE_GROUP], *by_action[Action.PAUSE_KEYWORD])
    )
    saved = sum((each.before or 0) - (each.after or 0) for each in by_action[Action.CHANGE_BUDGET])
    blocked = result.searches.to_exclude
    sentences = (
        paused and f"What it pauses cost {figures.money(paused)}.",
        blocked and f"Its negatives block searches that cost {figures.money(blocked)} and never converted.",
        f"The total daily budget {_total(result.daily_budget, saved, figures)}.",
    )
    return " ".join(each for each in sentences if each)


def _total(before: int | None, saved: int, figures: Figures) -> str:
    if not saved:
        return f"stays the same, at {figures.money(before)}" if before else "stays the same"
    span = f", from {figures.money(before)} to {figures.money(before - saved)}" if before else ""
    return f"falls by {figures.money(saved)}{span}"


def _decisions(result: Optimization, figures: Figures) -> Iterator[TitledTable]:
    lead = "Nothing is removed or enabled."
    yield TitledTable("changes", "Changes", lead, _changes(result.changes, figures), "Changes")
    lead = f"You made these in run {result.parent}. They are in the change file too."
    yield TitledTable(
        "edits", "Your own edits", lead, Table.of(_EDIT_COLUMNS, result.edits if result.is_version else ())
    )
    lead = "These are not in the change file. Check each, and make it by hand if you agree."
    yield TitledTable("advice", "Advice", lead, _changes(result.advice, figures), "Advice")
    rows = [
        (
            f"{words.verdict_in_words(each.evidence)}\n{_named(each.evidence.name, each.match)}",
            _where(each),
            words.evidence_in_words(each.evidence, figures),
            each.note,
        )
        for each in result.left_alone
    ]
    lead = "These are too far off for chance too, and no change was made for them."
    yield TitledTable("verdicts", "Left alone", lead, Table.of(("Verdict", "Where", "Evidence", "Why"), rows))


def _changes(changes: Sequence[ProposedChange], figures: Figures) -> Table:
    """The bids that move on one group's evidence share a row."""
    alike = defaultdict(list)
    for number, each in enumerate(changes):
        alike[each.action, each.campaign, each.group, each.evidence, each.held_because].append(number)
    rows = []
    for numbers in alike.values():
        same = [changes[number] for number in numbers]
        first = same[0]
        why = "\n".join(filter(None, (first.reason, first.held_because)))
        evidence = "\n".join(filter(None, (words.evidence_in_words(first.evidence, figures), _blocks(first))))
        rows.append(
            (
                Cell(Link(_what(same, figures)), keys=map(str, numbers)),
                place(first.campaign, first.group if first.text else "") or "Unknown",
                evidence,
                why,
            )
        )
    return Table.of(("Change", "Where", "Evidence", "Why"), rows)


def changes_in_words(changes: Sequence[ProposedChange], figures: Figures) -> str:
    alike = (list(same) for _, same in groupby(changes, lambda each: each.action))
    lines = (_what(same, figures).splitlines() for same in alike)
    return "; ".join(f"{title}: {', '.join(rest)}" for title, *rest in lines)


def _what(same: Sequence[ProposedChange], figures: Figures) -> str:
    first, title = same[0], str(same[0].action)
    if first.before and first.after:
        title = title.replace("Change", "Raise" if first.after > first.before else "Lower") + "s" * bool(
            same[1:]
        )
    # Keywords that move alike stand under one pair of amounts.
    names = defaultdict(list)
    for each in same:
        amounts = " → ".join(figures.money(amount) for amount in (each.before, each.after) if amount)
        names[amounts].append(_named(each.text, each.match) if each.text else each.group)
    lines = (line for amounts, own in names.items() for line in (*own, amounts))
    return "\n".join(filter(None, (title, *lines)))


def _blocks(change: ProposedChange) -> str:
    if change.blocks in ((), (change.text,)):
        return ""
    rest = change.blocked - len(change.blocks)
    listed = "; ".join(shorten(each, LONGEST_TEXT) for each in change.blocks)
    return f"It blocks: {listed}{f'; and {rest:,} more' if rest else ''}."


def _named(text: str, match: Match | None) -> str:
    return with_matches([Keyword(shorten(text, LONGEST_TEXT), match or Match.BROAD)])[0]


def _where(remark: Remark) -> str:
    return place(remark.campaign, "" if remark.evidence.subject is Subject.GROUP else remark.group)


def _totals(result: Optimization, figures: Figures) -> Iterator[tuple[str, str]]:
    metrics = result.metrics
    yield "Cost", figures.money(metrics.cost)
    yield "Clicks", figures.number(metrics.clicks)
    yield "Conversions", figures.number(metrics.conversions, 2)
    yield "Cost per conversion", "none" if metrics.cpa is None else figures.money(metrics.cpa)
    if metrics.value:
        yield "Value", figures.money(metrics.value)
        yield "Return", figures.number(metrics.roas, 2)


def _charts(result: Optimization) -> Iterator[Chart]:
    yield Chart(
        "Campaign",
        split((each.campaign or "Unknown", each.evidence.metrics.cost) for each in result.campaigns),
    )
    parts = {
        "Converted": result.searches.converted,
        "No conversion yet": result.searches.unconverted,
        "To be excluded": result.searches.to_exclude,
        "Already excluded": result.searches.excluded,
    }
    yield Chart("Reported searches", split(parts.items()))


def _campaigns(campaigns: Sequence[Remark], figures: Figures) -> Table:
    rows = []
    for each in campaigns:
        metrics, target = each.evidence.metrics, each.evidence.target
        each_one = f"at {figures.money(metrics.cpa)}" if metrics.cpa else ""
        returned = f"Return {figures.number(metrics.roas, 2)}" if metrics.value else ""
        conversions = "\n".join(
            filter(None, (f"{figures.number(metrics.conversions, 2)} {each_one}".strip(), returned))
        )
        held_to = words.held_to(target, figures) if target else ""
        rows.append(
            (each.campaign or "Unknown", figures.money(metrics.cost), conversions, held_to, each.note)
        )
    table = Table.of(("Campaign", "Cost", "Conversions", "Held to", "Verdict"), rows)
    return Table(table.header, table.rows, (1,))


def _unconverted(result: Optimization, figures: Figures) -> Iterator[Table]:
    for subject in Subject:
        rows = tuple(
            (
                Cell(Link(_named(each.evidence.name, each.match)), keys=[str(number)]),
                "\n".join(filter(None, (_where(each), _other_dates(each, result)))),
                figures.money(each.evidence.metrics.cost),
                figures.percent(each.evidence.metrics.cost / (result.metrics.cost or 1), 1),
                figures.number(each.evidence.metrics.clicks),
                figures.number(each.evidence.metrics.conversions, 2),
                each.note,
            )
            for number, each in sorted(enumerate(result.under_review), key=lambda each: each[1].note)
            if each.evidence.subject is subject
        )
        title = _PLURALS.get(subject) or f"{words.noun_of(subject).capitalize()}s"
        if rows:
            yield Table((title, "Where", "Cost", "Share", "Clicks", "Conv.", "Status"), rows, (2, 3, 4, 5))


def _other_dates(remark: Remark, result: Optimization) -> str:
    return "" if remark.evidence.period == result.period else words.dates_in_words(remark.evidence.period)


def _history(result: Optimization, figures: Figures) -> Iterator[TitledTable]:
    rows = [
        (
            _what([each.change], figures),
            place(each.change.campaign, each.change.group if each.change.text else ""),
            each.run_id,
            words.follow_up_in_words(each, figures),
        )
        for each in sorted(
            result.follow_ups, key=lambda each: each.fate in (Fate.IN_FORCE, Fate.NOT_IMPORTED)
        )
    ]
    lead = "Seasons and chance move results too, so a difference is no proof that the change made it."
    table = Table.of(("Change", "Where", "Run", "What came of it"), rows)
    yield TitledTable("earlier", "How earlier changes turned out", lead, table, "Earlier")
    lead = (
        f"The reports differ from run {result.parent} here: someone changed it in Google Ads, or a change "
        "file is not imported. mads leaves these alone, and mads pull --into brings the run in step."
    )
    table = Table.of(("Where", "Change", "In the run", "In Google Ads"), result.differences)
    yield TitledTable("differences", "Changed in Google Ads", lead, table)


def _places(observation: Observation) -> tuple[str, ...]:
    rest = observation.count - len(observation.places)
    return (
        *(shorten(each, LONGEST_TEXT) for each in observation.places),
        *([f"And {rest:,} more."] if rest else []),
    )


def _files(result: Optimization, figures: Figures) -> TitledTable:
    rows = [
        (
            each.name,
            (each.level or "").capitalize(),
            words.dates_in_words(each.period) if each.period else "",
            figures.number(each.rows) if each.rows else "Skipped",
            each.remark,
        )
        for each in result.files
    ]
    method = (
        (
            f"There were enough clicks for {figures.counted(result.tests, 'test')}. Allowing for them all, "
            "luck gives a run a verdict of waste about one time in twenty, and explains about one in "
            "twenty of the other verdicts."
        )
        if result.tests
        else "There were too few results for any test."
    )
    return TitledTable(
        "files", "Reports read", method, Table.of(("File", "Report", "Dates", "Rows counted", "Note"), rows)
    )


def _steps(result: Optimization) -> Iterator[Point]:
    if result.imports:
        yield Point("Get the latest", "In Google Ads Editor, choose Get recent changes.")
        yield Point("Import", "Choose Account, Import, From file.", (result.imports[0][1],))
        yield Point("Review and post", "Editor should list just the changes on this page. Then choose Post.")
        yield Point(
            "Come back",
            "Add reports on the following days to the folder and run it again. Keep this run: it is the "
            "memory of these changes.",
        )
