"""The claims for the advertiser to confirm."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from mads_core.report.figures import Figures
from mads_core.report.lines import SharedLines
from mads_core.report.wording import Cell, Link, Point, Table, anchor, extras_anchor, place
from mads_core.rules import Claim
from mads_core.rules.claims.listing import MOST_OF_A_PATTERN
from mads_core.workspace.outcome import Audited

# A pattern can repeat one fact in thousands of texts.
_MOST_TEXTS = 6
_MOST_UNFOUNDED = 40
_NO_FACT = "None gives these numbers. Do they follow from one?"


def claims_table(claims: Iterable[Claim], shared: SharedLines, figures: Figures) -> Table:
    """A row for each fact, so that it is confirmed once. Numbers without one come first."""
    by_fact = defaultdict(list)
    for claim in sorted(claims, key=lambda claim: bool(claim.fact)):
        by_fact[claim.fact or _NO_FACT].append(claim)
    rows = tuple(_row(fact, resting, shared, figures) for fact, resting in by_fact.items())
    return Table(("Claim", "In the ads", "Your fact", "Where"), rows)


def claims_advice(table: Table, audited: Audited, figures: Figures, *, has_patterns: bool) -> str:
    listed = (
        "Below is each number in the ads, and each text that repeats a fact of yours: confirm that the fact "
        "is true today."
        if table.rows
        else "No ad gives a number or repeats a fact of yours."
    )
    patterns = f" Of the ads that a pattern filled, only each category's first {MOST_OF_A_PATTERN} are."
    advice = f"{_who_checked(audited, figures)} {listed} A claim in other words is not listed."
    return advice + patterns if has_patterns else advice


def _who_checked(audited: Audited, figures: Figures) -> str:
    by_code = "code checked only their prices and percentages"
    if not audited.readers:
        return f"No auditor read these texts against your facts: {by_code}."
    shares = " and ".join(
        f"{name} read {figures.counted(count, 'text')}" for name, count in audited.readers.items()
    )
    unread = f" No auditor read {figures.number(audited.unread)} more: {by_code}." if audited.unread else ""
    return f"As auditor, {shares} against your facts.{unread}"


def sent_back_notice(audited: Audited) -> Point:
    items = (
        f"“{text}” {f'became “{now}”' if now else 'was taken out'}. At fault: {why}."
        for text, why, now in audited.sent_back
    )
    advice = "If one was true, add its fact to your input, so that ads may use it."
    return Point("The auditor sent texts back", advice, items=tuple(items))


def _row(fact: str, claims: Sequence[Claim], shared: SharedLines, figures: Figures) -> tuple[str, ...]:
    most = _MOST_UNFOUNDED if fact == _NO_FACT else _MOST_TEXTS
    by_text: dict[str, Claim] = {}
    for claim in claims:
        by_text.setdefault(claim.text.lower(), claim)
    first = list(by_text.values())
    texts = [_place(each, shared)._replace(text=f"“{each.text}”") for each in first[:most]]
    if first[most:]:
        texts.append(Link(f"and {figures.number(len(first) - most)} more"))
    places = [_place(claims[0], shared)]
    if others := len({(each.campaign, each.group) for each in claims}) - 1:
        places.append(Link(f"and {figures.counted(others, 'other place')}"))
    words = " · ".join(_distinct(claim.claim for claim in claims)[:most])
    return Cell(Link(words), keys=sorted({each.key for each in claims})), Cell(*texts), fact, Cell(*places)


def _place(claim: Claim, shared: SharedLines) -> Link:
    if not claim.address and shared.count(claim.text):
        return shared.link(claim.text)
    card = anchor(*claim.address) if claim.group else extras_anchor(*claim.address)
    return Link(place(claim.campaign, claim.group) or "The whole account", card, claim.text)


def _distinct(texts: Iterable[str]) -> list[str]:
    return list({text.lower(): text for text in texts}.values())
