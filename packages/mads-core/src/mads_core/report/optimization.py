"""An optimization in words and tables, for both of its reports."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from mads_core.google.account import Keyword, Match
from mads_core.google.statistics import is_valued
from mads_core.report import evidence as words
from mads_core.report.chart import Slice, split
from mads_core.report.figures import Figures
from mads_core.report.optimization_verdict import command_to_push, conclusion
from mads_core.report.revision import CHANGE_COLUMNS
from mads_core.report.usage import UsageSummary, summarize_usage
from mads_core.report.wording import Cell, Conclusion, Link, Point, Table, as_typed, place
from mads_core.support.text import shorten
from mads_core.workspace.optimization import (
    Action,
    Fate,
    Observation,
    Optimization,
    ProposedChange,
    Remark,
    Subject,
)

LONGEST_TEXT = 200
# Of the searches that a negative blocks, so many stand with its evidence.
MOST_BESIDE = 10

_BLOCKED = "What the negatives block"
_PLURALS = {Subject.SEARCH: "Searches", Subject.WORDS: "Words across searches"}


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
    """`decisions` and `background` hold only the tables that have rows."""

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
    background: tuple[TitledTable, ...]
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
        campaigns=_campaigns(result, figures),
        unconverted_lead="The costliest of all that brought little or nothing, whether or not that proves "
        "anything. Most just need more clicks: look for what is plainly not your customer. Shares are "
        "of all spend, and the lists overlap.",
        unconverted=tuple(_unconverted(result, figures)),
        background=tuple(each for each in _background(result, figures) if each.table.rows),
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
        return "First run `mads serve`: there you can decline any change, or exclude a search."
    return "Reject a change in Google Ads Editor before you post, or delete its row from the file."


def _decisions(result: Optimization, figures: Figures) -> Iterator[TitledTable]:
    lead = "Nothing is removed or enabled."
    yield TitledTable("changes", "Changes", lead, _changes(result.changes, figures), "Changes")
    lead = f"You made these in run {result.parent}. They are in the change file too."
    yield TitledTable(
        "edits", "Your own edits", lead, Table.of(CHANGE_COLUMNS, result.edits if result.is_version else ())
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
    # A raise is paid for by the cuts, so to decline one of them alone would raise the total.
    budgets = [number for number, each in enumerate(changes) if each.action is Action.CHANGE_BUDGET]
    tied = budgets if any(_is_a_raise(changes[number]) for number in budgets) else []
    rows = []
    for numbers in alike.values():
        keys = dict.fromkeys((*numbers, *tied)) if numbers[0] in tied else numbers
        same = [changes[number] for number in numbers]
        first = same[0]
        why = "\n".join(filter(None, (first.reason, first.held_because)))
        evidence = "\n".join(filter(None, (words.evidence_in_words(first.evidence, figures), _blocks(first))))
        rows.append(
            (
                Cell(Link(_what(same, figures)), keys=map(str, keys)),
                _place_of(first) or "Unknown",
                evidence,
                why,
            )
        )
    return Table.of(("Change", "Where", "Evidence", "Why"), rows)


def _is_a_raise(change: ProposedChange) -> bool:
    return (change.after or 0) > (change.before or 0)


def changes_in_words(changes: Sequence[ProposedChange], figures: Figures) -> str:
    alike = (list(same) for _, same in groupby(changes, lambda each: (each.action, _is_a_raise(each))))
    lines = (_what(same, figures).splitlines() for same in alike)
    return "; ".join(f"{title}: {', '.join(rest)}" for title, *rest in lines)


def _what(same: Sequence[ProposedChange], figures: Figures) -> str:
    first, title = same[0], str(same[0].action)
    if first.before and first.after:
        title = title.replace("Change", "Raise" if _is_a_raise(first) else "Lower")
        title += "s" if same[1:] else ""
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
    below = f' See "{_BLOCKED}" below.' if change.blocks[MOST_BESIDE:] else ""
    return f"It blocks: {_blocked(change, MOST_BESIDE)}.{below}"


def _blocked(change: ProposedChange, most: int | None = None) -> str:
    listed = [shorten(each, LONGEST_TEXT) for each in change.blocks[:most]]
    rest = change.blocked - len(listed)
    return "; ".join((*listed, *([f"and {rest:,} more"] if rest else [])))


def _named(text: str, match: Match | None) -> str:
    return as_typed(Keyword(shorten(text, LONGEST_TEXT), match or Match.BROAD))


def _place_of(change: ProposedChange) -> str:
    """A group that is itself paused is named with the change."""
    return place(change.campaign, change.group if change.text else "")


def _where(remark: Remark) -> str:
    return place(remark.campaign, "" if remark.evidence.subject is Subject.GROUP else remark.group)


def _totals(result: Optimization, figures: Figures) -> Iterator[tuple[str, str]]:
    metrics = result.metrics
    yield "Cost", figures.money(metrics.cost)
    yield "Clicks", figures.number(metrics.clicks)
    yield "Conversions", figures.number(metrics.conversions, 2)
    yield "Cost per conversion", "none" if metrics.cpa is None else figures.money(metrics.cpa)
    if is_valued(metrics):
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


def _campaigns(result: Optimization, figures: Figures) -> Table:
    rows = []
    for each in result.campaigns:
        metrics, target = each.evidence.metrics, each.evidence.target
        each_one = f"at {figures.money(metrics.cpa)}" if metrics.cpa else ""
        returned = f"Return {figures.number(metrics.roas, 2)}" if is_valued(metrics) else ""
        conversions = "\n".join(
            filter(None, (f"{figures.number(metrics.conversions, 2)} {each_one}".strip(), returned))
        )
        held_to = words.held_to(target, figures) if target else ""
        name = "\n".join(filter(None, (each.campaign or "Unknown", _other_dates(each, result))))
        rows.append((name, figures.money(metrics.cost), conversions, held_to, each.note))
    return Table.of(("Campaign", "Cost", "Conversions", "Held to", "Verdict"), rows, ("Cost",))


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


def _background(result: Optimization, figures: Figures) -> Iterator[TitledTable]:
    wide = (each for each in (*result.changes, *result.advice) if each.blocks[MOST_BESIDE:])
    blocked = [(_what([each], figures), _place_of(each), _blocked(each)) for each in wide]
    lead = "The costliest come first. If a customer could have typed one, do without that negative."
    yield TitledTable("blocked", _BLOCKED, lead, Table.of(("Change", "Where", "Searches"), blocked))
    rows = [
        (
            _what([each.change], figures),
            _place_of(each.change),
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
    table = Table.of(("File", "Report", "Dates", "Rows counted", "Note"), rows)
    return TitledTable("files", "Reports read", _method(result, figures), table)


def _method(result: Optimization, figures: Figures) -> str:
    if not result.tests:
        return "There were too few results for any test."
    method = (
        f"This run made {figures.counted(result.tests, 'test')}. Allowing for them all, "
        "luck gives a first run a verdict of waste about one time in twenty, and explains about one in "
        "twenty of the other verdicts."
    )
    if not result.quiet_months:
        return method
    return (
        f"{method} Earlier runs looked in {figures.counted(result.quiet_months, 'month')} and found no "
        "waste. Each look is another chance of bad luck, so this run's test for waste was stricter: what a "
        "first run would stop may only be listed for review."
    )


def _steps(result: Optimization) -> Iterator[Point]:
    if not result.imports:
        return
    if command := command_to_push(result):
        yield Point("Push, and import nothing", f"Run {command}. It shows its plan and asks before it sends.")
    else:
        yield Point("Get the latest", "In Google Ads Editor, choose Get recent changes.")
        yield Point("Import", "Choose Account, Import, From file.", (result.imports[0][1],))
        yield Point("Review and post", "Editor should list just the changes on this page. Then choose Post.")
    yield Point(
        "Come back",
        "Add reports on the following days to the folder and run it again. Keep this run: it is the "
        "memory of these changes.",
    )
