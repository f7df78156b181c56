"""From the account, its verdicts and the changes made, to what an optimization reports and stores."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from mads_core.agent.tools import RefusalError
from mads_core.google.account import Campaign, Match
from mads_core.google.bidding import ManualCpc
from mads_core.google.changes import Change, Create, Update, diff
from mads_core.google.entity import Status
from mads_core.google.walk import present
from mads_core.optimize.findings import Finding
from mads_core.optimize.live import LiveAccount
from mads_core.optimize.moves import move_for
from mads_core.optimize.proposal import Proposal
from mads_core.optimize.results import CampaignResults, GroupResults, Search
from mads_core.optimize.returns import FAR
from mads_core.optimize.review import Member, Unconverted
from mads_core.optimize.sources import Situation
from mads_core.optimize.verdicts import Findings
from mads_core.optimize.versions import within_the_rules
from mads_core.report.figures import Figures
from mads_core.report.revision import change_rows
from mads_core.support.text import normalize
from mads_core.workspace.optimization import (
    FEW_CONVERSIONS,
    Action,
    Evidence,
    Fate,
    FileRead,
    Optimization,
    ProposedChange,
    Remark,
    SearchSpend,
    Subject,
    Target,
)

MOST_DIFFERENCES = 200
MOST_LEFT_ALONE = 300
# So many of each subject are listed for review even where they have cost little.
ALWAYS_LISTED = 10
_NO_TRACKING = "No conversion is recorded to judge it by."
_ON_REVIEW = "A person excluded it on review."
_NOT_TAKEN_UP = "This run chose to leave it."
_NO_PARTNER_LEFT = (
    "The budgets that it could trade with have moved as far as one run allows, or this run chose to leave it."
)


def files_read(live: LiveAccount) -> Iterator[FileRead]:
    for source in live.statistics.sources:
        level, period = (source.report.level, source.report.period) if source.report else (None, None)
        yield FileRead(source.name, level, period, len(source.lines), source.remark)


def meanwhile(situation: Situation, found: Optimization) -> Optimization:
    """With what people have changed since the run that was given."""
    if not (successor := situation.successor):
        return found
    live, figures = situation.live, Figures(found.language, found.currency)
    edits = diff(present(successor.inheritance.previous), present(successor.account))
    waiting = {each.change.change.node.address for each in found.follow_ups if each.fate is Fate.NOT_IMPORTED}
    shown = (each for each in _reported(diff(live.known, live.account)) if each.node.address not in waiting)
    return replace(
        found,
        edits=tuple(change_rows(edits, figures)),
        differences=tuple(islice(change_rows(shown, figures), MOST_DIFFERENCES)),
    )


def _reported(changes: Iterable[Change]) -> Iterator[Change]:
    """Only what the reports say for certain: not the gaps in them, nor the bids that Google does not use."""
    for change in changes:
        entity, owners = change.entity, change.node.owners
        if isinstance(change, Create):
            is_real = entity.status is not Status.REMOVED and all(each.label for each in owners)
            if is_real and change.part != "negatives":
                yield change
        elif isinstance(change, Update):
            is_manual = isinstance(owners[0], Campaign) and isinstance(owners[0].bidding, ManualCpc)
            told = {"status", "daily_budget", "bidding", *(["max_cpc"] if is_manual else [])}
            after = replace(
                entity, **{name: getattr(change.after, name) for name in told.intersection(change.fields)}
            )
            yield replace(change, after=after)


def decided(
    found: Optimization, findings: Findings, listed: Sequence[Unconverted], proposal: Proposal
) -> Optimization:
    situation = proposal.situation
    proposed = within_the_rules(proposal.situation, proposal.changes)
    followed = proposal.followed
    changes = tuple(each for each in proposed if not each.held_because)
    unused = [each for each in findings.proven if each not in followed]
    campaigns = [each for each in unused if each.evidence.subject is Subject.CAMPAIGN]
    left = [each for each in unused if each.evidence.subject is not Subject.CAMPAIGN][:MOST_LEFT_ALONE]
    notes = {
        each: _sentence(move_for(situation, findings, each).why_not)
        or (_NO_PARTNER_LEFT if each.evidence.subject is Subject.CAMPAIGN else _NOT_TAKEN_UP)
        for each in (*campaigns, *left)
    }
    blocked = _blocked(situation.live, changes)
    stopped = {each.change.node.address for each in changes if each.after is None}
    verdicts = {each.campaign: each for each in findings.proven if each.evidence.subject is Subject.CAMPAIGN}
    is_held = any(each.held_because for each in proposed if each.action is Action.CHANGE_BUDGET)
    trial = Proposal(situation, replace(findings, proven=()))
    return replace(
        found,
        changes=changes,
        advice=tuple(each for each in proposed if each.held_because),
        left_alone=tuple(_remark(each, notes[each]) for each in left),
        under_review=tuple(_under_review(listed, blocked, stopped, trial)),
        campaigns=tuple(
            _with_verdict(verdicts[each], situation, notes, is_held=is_held)
            if each in verdicts
            else _without_verdict(each, situation, findings)
            for each in situation.live.spenders
        ),
        searches=_search_spend(situation.live, blocked),
    )


def _sentence(clause: str) -> str:
    return clause and (f"{clause}." if clause.startswith("mads ") else f"{clause[0].upper()}{clause[1:]}.")


def _remark(finding: Finding, note: str) -> Remark:
    group = finding.group.name if finding.group else ""
    return Remark(finding.campaign.name, group, finding.match, finding.evidence, note)


def _blocked(live: LiveAccount, changes: Sequence[ProposedChange]) -> set[Search]:
    return {
        search
        for each in changes
        if each.action is Action.ADD_NEGATIVE and each.match
        for search in live.campaigns[normalize(each.campaign)].blocked_by(each.text, each.match)
    }


def _search_spend(live: LiveAccount, blocked: set[Search]) -> SearchSpend:
    campaigns = live.campaigns.values()
    searches = [each.metrics for one in campaigns for each in one.searches.values() if each not in blocked]
    converted = sum(each.cost for each in searches if each.conversions)
    to_exclude = sum(search.metrics.cost for search in blocked)
    excluded = sum(line.metrics.cost for campaign in campaigns for line in campaign.excluded)
    unconverted = sum(each.cost for each in searches) - converted
    return SearchSpend(converted, unconverted, to_exclude, excluded)


def _under_review(
    listed: Sequence[Unconverted], blocked: set[Search], stopped: set[tuple[str, ...]], trial: Proposal
) -> Iterator[Remark]:
    shown = Counter[Subject]()
    for each in listed:
        evidence, exclusion, why_not = each.evidence, None, ""
        if shown[evidence.subject] >= ALWAYS_LISTED and not each.is_dear:
            continue
        is_stopped = all(_is_stopped(member, blocked, stopped) for member in each.members)
        shown[evidence.subject] += not is_stopped
        if evidence.subject is Subject.SEARCH and not is_stopped:
            try:
                exclusion = trial.add_negative(each.campaigns[0].name, evidence.name, Match.EXACT, _ON_REVIEW)
            except RefusalError as refusal:
                # What follows the colon tells an agent what to do.
                why_not = refusal.issues[0].message.rsplit(": ", 1)[0]
        where = ", ".join(one.name for one in each.campaigns)
        note = "Stopped" if is_stopped else "For review"
        yield Remark(
            where, each.group.name if each.group else "", each.match, evidence, note, exclusion, why_not
        )


def _is_stopped(member: Member, blocked: set[Search], stopped: set[tuple[str, ...]]) -> bool:
    if isinstance(member, GroupResults):
        return member.node.address in stopped
    is_itself = member in blocked if isinstance(member, Search) else member.node.address in stopped
    return is_itself or _is_stopped(member.group, blocked, stopped)


def _with_verdict(
    finding: Finding, situation: Situation, notes: dict[Finding, str], *, is_held: bool
) -> Remark:
    """With all that the campaign cost, though the verdict may rest on the days since its budget moved."""
    whole = _whole(finding.campaign, situation, finding.evidence.target)
    done = f"Its budget {'could be' if is_held else 'is'} {'cut' if finding.is_bad_news else 'raised'}."
    state = "it is far from its target" if finding.is_bad_news else "it does well, and runs out of budget"
    since = "" if finding.evidence.period == whole.period else "since its budget last moved, "
    note = f"{_sentence(since + state)} {notes.get(finding, done)}"
    return Remark(finding.campaign.name, "", None, replace(whole, verdict=finding.evidence.verdict), note)


def _whole(campaign: CampaignResults, situation: Situation, target: Target | None) -> Evidence:
    live = situation.live
    period = live.period_of(campaign.level, [campaign]) if campaign.totals else live.period
    return Evidence(Subject.CAMPAIGN, campaign.name, campaign.metrics, period, target=target)


def _without_verdict(campaign: CampaignResults, situation: Situation, findings: Findings) -> Remark:
    target = situation.goals.of_campaign(campaign) if campaign.is_eligible else None
    why = _against(target, campaign, situation, findings) if target else _why_no_target(campaign, situation)
    return Remark(campaign.name, "", None, _whole(campaign, situation, target), why)


def _why_no_target(campaign: CampaignResults, situation: Situation) -> str:
    goals = situation.goals
    if not campaign.is_serving:
        return "Paused or removed."
    if not campaign.is_eligible:
        return "Google says that it is not eligible to run."
    if not campaign.metrics.clicks:
        return "No clicks."
    if not situation.live.records_conversions:
        return _NO_TRACKING
    if goals.is_for_views(campaign):
        return "It bids for views, and so is not judged by conversions."
    if not goals.can_judge(campaign):
        return "These reports do not show its results in full."
    if goals.purposes[campaign].alone:
        return "By its name or its results it may be for the brand, so it is not compared with the others."
    if goals.purposes[campaign].is_brand:
        return "It is for the brand, and so not compared with the others."
    return "It has no target, and no campaign like it to compare with."


def _against(target: Target, campaign: CampaignResults, situation: Situation, findings: Findings) -> str:
    metrics = campaign.metrics
    if not metrics.clicks:
        return "No clicks."
    if not situation.live.records_conversions:
        return _NO_TRACKING
    if metrics.cost < FAR * target.allows(metrics):
        if metrics.conversions < FEW_CONVERSIONS:
            return "It has too few conversions to tell whether it meets its target."
        return "It meets its target." if metrics.cost <= target.allows(metrics) else "It is near its target."
    if campaign in findings.explained:
        return "It costs too much only through waste that this report names, or that has been stopped."
    if situation.memory.moved_until(campaign.node):
        return "Its budget was moved before, so only the days since count."
    return "It misses its target, but chance could explain that so far, or its newest results are good."
