"""Results as sentences for an owner: what was spent, what came of it, and what was to be expected."""

from datetime import date

from mads_core.google.statistics import Metrics, Period
from mads_core.report.figures import Figures
from mads_core.support.text import quoted
from mads_core.workspace.optimization import Action, Evidence, Fate, FollowUp, Subject, Target, Verdict

_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_SUBJECTS = {
    Subject.SEARCH: "this search",
    Subject.WORDS: "searches with {}",
    Subject.KEYWORD: "this keyword",
    Subject.GROUP: "the ad group",
    Subject.PAGE: "clicks to {}",
    Subject.PRODUCT: "this product",
    Subject.CAMPAIGN: "this campaign",
}
_SOURCES = {
    "advertiser": "your target",
    "campaign": "the campaign's target",
    "campaign average": "the campaign's average",
    "account average": "similar campaigns' average",
}
_NOUNS = {Subject.GROUP: "ad group", Subject.PAGE: "landing page"}
_TITLES = {
    Verdict.WASTED: "{} with next to no result",
    Verdict.COSTLY: "costly {}",
    Verdict.CHEAP: "cheap {}",
    Verdict.WINNING: "{} that converts well",
    Verdict.STARVED: "{} short of budget",
}
_FATES = {
    Fate.IN_FORCE: "",
    Fate.NOT_IMPORTED: "The reports do not show it yet.",
    Fate.UNDONE: "Someone undid it.",
    Fate.CHANGED: "It has been changed since, to {}.",
}


def noun_of(subject: Subject) -> str:
    return _NOUNS.get(subject, subject)


def verdict_in_words(evidence: Evidence) -> str:
    return (
        _TITLES[evidence.verdict].format(noun_of(evidence.subject)).capitalize() if evidence.verdict else ""
    )


def dates_in_words(period: Period) -> str:
    """`1 Jan to 31 Mar 2026`"""
    if not period.days:
        return "all time, or no dates given"
    start = _day(period.start)
    return (
        f"{start.rpartition(' ')[0] if period.start.year == period.end.year else start} to {_day(period.end)}"
    )


def _day(day: date) -> str:
    return f"{day.day} {_MONTHS[day.month - 1]} {day.year}"


def evidence_in_words(evidence: Evidence, figures: Figures) -> str:
    metrics, target, period = evidence.metrics, evidence.target, evidence.period
    when = f"From {dates_in_words(period)}" if period.days else "In the reports"
    subject = _SUBJECTS[evidence.subject].format(quoted(evidence.name))
    spent = f"{when}, {subject} cost {_results(metrics, figures, by_value=bool(target and target.roas))}."
    if target:
        value, count = round(metrics.cost * (target.roas or 0) / 100) * 100, metrics.cost / (target.cpa or 1)
        due = f"about {figures.money(value)}" if target.roas else _about(count, figures)
        rate = f"{_SOURCES[target.source]}, {target_in_words(target, figures)}"
    elif evidence.expected:
        due = _about(evidence.expected, figures)
        rate = f"the rate of similar clicks, one in {figures.number(metrics.clicks / evidence.expected)}"
    else:
        return f"{spent} That proves nothing by itself: this is a matter of judgement."
    return f"{spent} At {rate}, you would expect {due}."


def _about(conversions: float, figures: Figures) -> str:
    return f"about {figures.number(conversions, 1 if conversions < 10 else 0)} conversions"


def _results(metrics: Metrics, figures: Figures, *, by_value: bool) -> str:
    spent = f"{figures.money(metrics.cost)} for {figures.counted(metrics.clicks, 'click')}"
    if not metrics.conversions:
        return f"{spent} and brought no conversion"
    count = f"{figures.number(metrics.conversions, 2)} conversion{'' if metrics.conversions == 1 else 's'}"
    if by_value:
        worth = f"{figures.money(metrics.value)}, a return of {figures.number(metrics.roas, 2)}"
        return f"{spent} and brought {count} worth {worth}"
    return f"{spent} and brought {count} at {figures.money(metrics.cpa or 0)} each"


def target_in_words(target: Target, figures: Figures) -> str:
    cost, roas = f"{figures.money(target.cpa or 0)} a conversion", figures.number(target.roas or 0, 2)
    if target.roas:
        return (
            f"{cost}, which on an average order is a return of {roas}"
            if target.cpa
            else f"a return of {roas}"
        )
    return cost


def held_to(target: Target, figures: Figures) -> str:
    return f"{_SOURCES[target.source].capitalize()}:\n{target_in_words(target, figures)}"


def follow_up_in_words(follow_up: FollowUp, figures: Figures) -> str:
    change, since = follow_up.change, follow_up.since
    fate = _FATES[follow_up.fate].format(figures.money(follow_up.now or 0))
    if since is None:
        return f"{fate} It is judged again on reports of the days after that run.".strip()
    by_value = bool(change.evidence.target and change.evidence.target.roas)
    subject = "its searches" if change.action is Action.ADD_NEGATIVE else "it"
    now = _results(since, figures, by_value=by_value) if since.clicks else "nothing"
    before = _results(change.metrics, figures, by_value=by_value)
    days = change.evidence.period.days
    earlier = f"In the {figures.counted(days, 'day')} before" if days else "Before"
    later = f"From {dates_in_words(follow_up.period)}"
    return f"{fate} {later}, {subject} cost {now}.\n{earlier}, {subject} cost {before}.".strip()
