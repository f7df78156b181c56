"""The changes of one mission. Each passes the guards on its way in, or is refused and leaves no trace."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from mads_core.agent.tools import RefusalError, refuse_errors
from mads_core.google.account import Keyword, Match
from mads_core.google.bidding import ManualCpc
from mads_core.google.changes import Create, Update
from mads_core.google.entity import Hold
from mads_core.google.statistics import Level, Metrics
from mads_core.issues import error
from mads_core.optimize import guards, holds
from mads_core.optimize.findings import Finding
from mads_core.optimize.results import CampaignResults, GroupResults, KeywordResults
from mads_core.optimize.sources import Situation
from mads_core.optimize.verdicts import Findings
from mads_core.support.money import Cents, format_cents
from mads_core.support.text import normalize, quoted
from mads_core.workspace.optimization import Action, Evidence, ProposedChange, Subject, Verdict

# More than this is no longer a change that a person will read before importing it.
MOST_DECISIONS = 300
MOST_BLOCKED_LISTED = 200


def _refusal(code: str, path: str, message: str) -> RefusalError:
    return RefusalError(error(code, path, message))


class Proposal:
    """Limits are measured from the account as it is live, so no series of calls adds up past them."""

    def __init__(self, situation: Situation, findings: Findings) -> None:
        self.situation, self.live = situation, situation.live
        self._findings = {(each.evidence.verdict, _subject(each)): each for each in findings.proven}
        self._changes: dict[Hashable, ProposedChange] = {}
        self._followed: dict[Hashable, Finding] = {}

    @property
    def changes(self) -> tuple[ProposedChange, ...]:
        changes = sorted(self._changes.values(), key=lambda change: list(Action).index(change.action))
        budgets = [each for each in changes if each.action is Action.CHANGE_BUDGET]
        # Half of a move would raise the total.
        held = next(filter(None, (each.held_because for each in budgets)), "")
        return (
            *changes[: len(changes) - len(budgets)],
            *(replace(each, held_because=held) for each in budgets),
        )

    @property
    def followed(self) -> set[Finding]:
        return set(self._followed.values())

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        before = dict(self._changes), dict(self._followed)
        try:
            yield
            if len({each.evidence for each in self._changes.values()}) > MOST_DECISIONS:
                raise _refusal(
                    "LIMIT", "", f"a run takes at most {MOST_DECISIONS} decisions: keep the largest"
                )
        except BaseException:
            self._changes, self._followed = before
            raise

    def add_negative(self, name: str, text: str, match: Match, reason: str) -> ProposedChange:
        campaign, text = self._campaign(name), normalize(text)
        subject = Subject.SEARCH if match is Match.EXACT else Subject.WORDS
        finding = self._findings.get((Verdict.WASTED, (campaign, subject, text)))
        evidence = finding.evidence if finding else None
        refuse_errors(guards.negative_issues(self.situation, campaign, text, match, evidence))
        blocked = sorted(campaign.blocked_by(text, match), key=lambda each: -each.metrics.cost)
        if not blocked:
            message = f"{quoted(text)} blocks no search that this campaign still buys: drop it"
            raise _refusal("NOT_FOUND", "text", message)
        metrics = Metrics.total(each.metrics for each in blocked)
        period = self.live.period_of(Level.SEARCHES, [campaign])
        negative = Create((campaign.entity,), "negatives", Keyword(text, match))
        change = replace(
            ProposedChange.of(
                negative, metrics, evidence or Evidence(subject, text, metrics, period), reason
            ),
            blocks=tuple(each.text for each in blocked[:MOST_BLOCKED_LISTED]),
            blocked=len(blocked),
        )
        held = holds.of_negative(self.situation, campaign, text, match)
        return self._keep((campaign, text, match), change, finding, held)

    def add_keyword(self, name: str, text: str, match: Match, reason: str) -> ProposedChange:
        campaign, text = self._campaign(name), normalize(text)
        search = campaign.searches.get(text)
        if search is None or not search.metrics.conversions:
            message = f"{quoted(text)} is not a search that converted in this campaign: copy one, or drop it"
            raise _refusal("NOT_FOUND", "text", message)
        if (Verdict.WASTED, (campaign, Subject.SEARCH, text)) in self._findings:
            raise _refusal("UNSUPPORTED", "text", f"{quoted(text)} is found wasted: drop it")
        refuse_errors(guards.new_keyword_issues(self.situation, search, match))
        finding = self._findings.get((Verdict.WINNING, (campaign, Subject.SEARCH, text)))
        own = Evidence(Subject.SEARCH, text, search.metrics, self.live.period_of(Level.SEARCHES, [campaign]))
        buyer = search.buyer
        new = _keyword_for(text, match, buyer)
        keyword = Create((campaign.entity, search.group.entity), "keywords", new)
        change = ProposedChange.of(keyword, search.metrics, finding.evidence if finding else own, reason)
        held = holds.of_new_keyword(search.group) or holds.of_addition(
            self.situation, keyword.node, search.group.node
        )
        if buyer and new.max_cpc:
            held = held or holds.by_old_settings(self.situation, buyer.node)
        return self._keep(search, change, finding, held)

    def pause_keyword(
        self, name: str, group: str, text: str, match: Match | None, reason: str
    ) -> ProposedChange:
        keyword = self._keyword(name, group, text, match)
        finding = self._finding(keyword, "text", Verdict.WASTED, Verdict.COSTLY)
        if finding.evidence.verdict is Verdict.COSTLY and finding.evidence.subject is not Subject.KEYWORD:
            raise _refusal("NO_VERDICT", "text", "only its page is found costly: lower its bid instead")
        return self._pause(keyword, finding, Action.PAUSE_KEYWORD, reason)

    def pause_group(self, name: str, group_name: str, reason: str) -> ProposedChange:
        group = self._group(name, group_name)
        finding = self._finding(group, "ad_group", Verdict.WASTED)
        return self._pause(group, finding, Action.PAUSE_GROUP, reason)

    def _pause(
        self, subject: KeywordResults | GroupResults, finding: Finding, action: Action, reason: str
    ) -> ProposedChange:
        if why := guards.why_it_rests(self.situation, subject.node, action):
            raise _refusal("UNSUPPORTED", "ad_group", f"{why}: leave it alone")
        paused = subject.entity.with_hold(Hold.RESULTS)
        change = ProposedChange.of(Update(*subject.node, paused), finding.own, finding.evidence, reason)
        return self._keep(subject, change, finding, holds.of_pause(self.situation, subject))

    def change_bid(
        self, name: str, group: str, text: str, match: Match | None, bid: Cents, reason: str
    ) -> ProposedChange:
        keyword = self._keyword(name, group, text, match)
        finding = self._finding(keyword, "text", Verdict.COSTLY, Verdict.CHEAP, Verdict.WASTED)
        if why := guards.why_bid_is_fixed(self.situation, keyword, rising=not finding.is_bad_news):
            raise _refusal("UNSUPPORTED", "bid", f"{why}: leave the bid alone")
        if keyword in self._changes and self._changes[keyword].action is Action.PAUSE_KEYWORD:
            raise _refusal(
                "EXISTS", "text", f"you have paused {quoted(keyword.entity.text)}: it needs no bid"
            )
        before = self.live.bid_of(keyword) or 0
        least, most = guards.bid_range(self.live, before, rising=not finding.is_bad_news)
        if bid == before or not least <= bid <= most:
            span = f"{format_cents(least)} to {format_cents(most)}"
            raise _refusal("STEP", "bid", f"the bid is {format_cents(before)}: give another, from {span}")
        return self._rebid(keyword, bid, finding, reason)

    def change_group_bids(self, name: str, group_name: str, percent: float, reason: str) -> ProposedChange:
        """On each keyword, and not on the group, whose own bid a later update may write again."""
        finding = self._finding(self._group(name, group_name), "ad_group", Verdict.COSTLY, Verdict.CHEAP)
        rising = not finding.is_bad_news
        if not 0 < (percent if rising else -percent) <= guards.LARGEST_STEP_PERCENT:
            span = f"{'above' if rising else 'below'} 0, by at most {guards.LARGEST_STEP_PERCENT}"
            raise _refusal("STEP", "percent", f"give a number {span}")
        if why := guards.why_bids_are_fixed(self.situation, finding):
            raise _refusal("UNSUPPORTED", "percent", f"{why}: leave the bids alone")
        changes = []
        for keyword in finding.keywords:
            before = self.live.bid_of(keyword) or 0
            bid = guards.moved_bid(self.live, before, abs(percent), rising=rising)
            if bid != before and not guards.why_bid_is_fixed(self.situation, keyword, rising=rising):
                changes.append(self._rebid(keyword, bid, finding, reason))
        if not changes:
            raise _refusal("STEP", "percent", "so small a step changes no bid: give a larger one")
        return min(changes, key=lambda each: bool(each.held_because))

    def _rebid(self, keyword: KeywordResults, bid: Cents, finding: Finding, reason: str) -> ProposedChange:
        after = self.situation.memory.moved_until(keyword.node)
        metrics = self.live.statistics.since(Level.KEYWORDS, keyword.key, after)
        change = ProposedChange.of(
            Update(*keyword.node, replace(keyword.entity, max_cpc=bid)), metrics, finding.evidence, reason
        )
        return self._keep(keyword, change, finding, holds.of_bid(self.situation, keyword))

    def move_budget(self, source: str, receiver: str, amount: Cents, reason: str) -> ProposedChange:
        """Without a receiver the amount is saved. It always leaves a budget, so the total never rises."""
        if amount <= 0:
            raise _refusal("STEP", "amount", "the amount must be above 0")
        giver = self._campaign(source, "from_campaign")
        moves = [(giver, "from_campaign", Verdict.COSTLY, -amount)]
        costly = self._finding(giver, "from_campaign", Verdict.COSTLY)
        if not (receiver.strip() or guards.may_be_cut(costly)):
            raise _refusal("UNSUPPORTED", "to_campaign", "it may still pay: pick from may_go_to")
        if receiver.strip():
            taker = self._campaign(receiver, "to_campaign")
            if taker is giver:
                raise _refusal("STEP", "to_campaign", "name two different campaigns")
            if not guards.may_take_from(
                self.situation, self._finding(taker, "to_campaign", Verdict.STARVED), costly
            ):
                message = "it has another purpose or market, or does no better: pick from may_go_to"
                raise _refusal("UNSUPPORTED", "to_campaign", message)
            moves.append((taker, "to_campaign", Verdict.STARVED, amount))
        checked = [(each[0], *self._budget_change(*each, reason)) for each in moves]
        for campaign, change, finding in checked:
            self._keep(campaign, change, finding, holds.by_old_settings(self.situation, campaign.node))
        return self._changes[giver]

    def _budget_change(
        self, campaign: CampaignResults, path: str, verdict: Verdict, amount: Cents, reason: str
    ) -> tuple[ProposedChange, Finding]:
        finding = self._finding(campaign, path, verdict)
        if why := guards.why_budget_is_fixed(self.situation, campaign, rising=amount > 0):
            raise _refusal("UNSUPPORTED", path, f"{quoted(campaign.name)} cannot change: {why}")
        before, earlier = campaign.entity.daily_budget or 0, self._changes.get(campaign)
        now = (earlier.after or 0) if earlier else before
        room = guards.budget_step(self.live, campaign, rising=amount > 0) - abs(now - before)
        if abs(amount) > room:
            message = f"the budget of {quoted(campaign.name)} can move by at most {format_cents(room)} more"
            raise _refusal("STEP", "amount", message)
        reason = f"{earlier.reason} {reason}" if earlier and reason not in earlier.reason else reason
        update = Update(*campaign.node, replace(campaign.entity, daily_budget=now + amount))
        return ProposedChange.of(update, finding.own, finding.evidence, reason), finding

    def _keep(
        self, subject: Hashable, change: ProposedChange, finding: Finding | None, held: str
    ) -> ProposedChange:
        held = held or holds.by_the_reports(self.situation, self._campaign(change.campaign), change.evidence)
        self._changes[subject] = replace(change, held_because=held)
        if finding:
            self._followed[subject] = finding
        return self._changes[subject]

    def _campaign(self, name: str, path: str = "campaign") -> CampaignResults:
        campaign = self.live.campaigns.get(normalize(name))
        if campaign is None or not campaign.is_serving:
            raise _refusal(
                "NOT_FOUND", path, f"no enabled campaign {quoted(name)}: copy a name from the brief"
            )
        return campaign

    def _group(self, campaign: str, name: str) -> GroupResults:
        if group := self._campaign(campaign).groups.get(normalize(name)):
            return group
        raise _refusal(
            "NOT_FOUND",
            "ad_group",
            f"no ad group {quoted(name)} in that campaign: copy both from the verdict",
        )

    def _keyword(self, campaign: str, group: str, text: str, match: Match | None) -> KeywordResults:
        if keyword := self._group(campaign, group).keywords.get((normalize(text), match)):
            return keyword
        message = (
            f"no keyword {quoted(text)} in that ad group with that match: copy all three from the verdict"
        )
        raise _refusal("NOT_FOUND", "text", message)

    def _finding(
        self, subject: KeywordResults | GroupResults | CampaignResults, path: str, *verdicts: Verdict
    ) -> Finding:
        for verdict in verdicts:
            if finding := self._findings.get((verdict, subject)):
                return finding
        name = quoted(subject.entity.label)
        message = f"{name} is not found {' or '.join(verdicts)}: leave it until there is more data"
        raise _refusal("NO_VERDICT", path, message)


def _keyword_for(text: str, match: Match, buyer: KeywordResults | None) -> Keyword:
    """It takes the search from the keyword that bought it, so it needs that one's bid and page."""
    if buyer is None:
        return Keyword(text, match)
    bid = buyer.entity.max_cpc if isinstance(buyer.campaign.entity.bidding, ManualCpc) else None
    return Keyword(text, match, bid, final_url=buyer.reported.final_url or buyer.entity.final_url)


def _subject(finding: Finding) -> Hashable:
    if finding.evidence.subject is Subject.CAMPAIGN:
        return finding.campaign
    if finding.search:
        return finding.campaign, Subject.SEARCH, finding.text
    if finding.searches or not finding.group:
        return finding.campaign, finding.evidence.subject, finding.evidence.name
    return finding.keyword or finding.group
