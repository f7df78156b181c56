"""What no change may do, whoever proposes it. Each guard looks at the account as the reports found it."""

import math
import re
from collections.abc import Iterator

from mads_core.drafting.drafts import Drafts
from mads_core.drafting.markets import market_of, shares
from mads_core.drafting.strategy import Side, Split, stake_of
from mads_core.google.account import Keyword, Match
from mads_core.google.bidding import ManualCpc
from mads_core.google.entity import Origin
from mads_core.google.keywords import Negatives, folded_words
from mads_core.google.statistics import Flag, Level, Metrics
from mads_core.google.walk import Node
from mads_core.issues import Issue, error, errors_in
from mads_core.optimize import holds
from mads_core.optimize.findings import SOUND, Finding
from mads_core.optimize.goals import Goals
from mads_core.optimize.live import LiveAccount
from mads_core.optimize.results import CampaignResults, KeywordResults, Search
from mads_core.optimize.searches import SearchIndex
from mads_core.optimize.sources import Situation
from mads_core.optimize.words import says_something
from mads_core.rules.keywords import blocked_issues, focus_issues, spelling_issues
from mads_core.support.money import Cents, smallest_unit
from mads_core.support.text import quoted
from mads_core.workspace.optimization import Action, Evidence, Subject

LARGEST_STEP_PERCENT = 20

# In a keyword, Google takes these for operators and not for a part of the word.
_OPERATOR = re.compile(r"(?:^| )(?:[-+]|site:)")
_MISSPELT = "Google takes no keyword that is so long, or has such signs"


def step(original: Cents, currency: str, percent: float = LARGEST_STEP_PERCENT) -> Cents:
    """How far a bid or a budget may move in one run, in an amount that Google can bill."""
    unit = smallest_unit(currency)
    return int(original * percent) // 100 // unit * unit


def _wording_issues(text: str) -> list[Issue]:
    if _OPERATOR.search(text):
        return [error("E08", "text", f"{quoted(text)} holds an operator: write plain words", text)]
    return spelling_issues("text", text)


def negative_issues(
    situation: Situation, campaign: CampaignResults, text: str, match: Match, evidence: Evidence | None = None
) -> list[Issue]:
    if issues := errors_in(_wording_issues(text)):
        return issues
    if why := why_no_negative(situation, campaign, text, match, evidence):
        return [error("E09", "text", f"{why}: drop it, or make it more specific")]
    return []


def why_no_negative(
    situation: Situation, campaign: CampaignResults, text: str, match: Match, evidence: Evidence | None
) -> str:
    if errors_in(_wording_issues(text)):
        return _MISSPELT
    # A new keyword is a search that converted and is no waste, so this also guards those added in this run.
    if harm := harm_of_negative(situation, campaign, text, match, evidence):
        return f"{quoted(text)} would block {harm}"
    node = Node((campaign.entity,), "negatives", Keyword(text, match))
    return why_it_rests(situation, node, Action.ADD_NEGATIVE)


def harm_of_negative(
    situation: Situation, campaign: CampaignResults, text: str, match: Match, evidence: Evidence | None
) -> str | None:
    """What this negative would block that must go on serving. `evidence` is that of its verdict."""
    live = situation.live
    # A keyword of no known campaign may be in this one, and a negative of none may end up in any.
    covered = [campaign, live.campaigns.get("")] if campaign.name else live.campaigns.values()
    words = [word for word in folded_words(text) if says_something(word)] or folded_words(text)
    for each in filter(None, covered):
        if keyword := each.enabled_keywords.first_blocked_by(text, match):
            return f"the enabled keyword {quoted(keyword)}"
        # Whoever bids on "dog food" wants searches with "dogs", however the few so far have done.
        if all(map(live.forms_of(each).hold, words)):
            return "searches for forms of the keywords' own words"
    return customers_lost(situation, campaign, text, match, evidence)


def customers_lost(
    situation: Situation, campaign: CampaignResults, text: str, match: Match, evidence: Evidence | None
) -> str | None:
    """Only a search's own verdict outweighs its conversions, and only if no row of any file was sound."""
    live, goals, poor = situation.live, situation.goals, 0.0
    if evidence and evidence.expected and evidence.subject is Subject.SEARCH:
        poor = SOUND * evidence.expected / evidence.metrics.clicks
    for search in live.converted.blocked_by(text, match):
        if not poor or any(_was_sound(goals, campaign, row, poor) for row in live.converted_rows[search]):
            return f"the search {quoted(search)}, which converted"
    brands = live.advertiser.business.brand_terms if live.advertiser else ()
    if name := SearchIndex(brands).first_blocked_by(text, match):
        return f"the brand term {quoted(name)}"
    if name := goals.brand_name_in(text, campaign):
        return f"a search for the brand, {quoted(name)}"
    return None


def _was_sound(goals: Goals, campaign: CampaignResults, row: Metrics, poor_rate: float) -> bool:
    """By its clicks or by its cost. A sale of unknown value may have paid for them all."""
    if (campaign.order and not row.value) or row.orders(campaign.order) >= poor_rate * row.clicks:
        return True
    target = goals.of_parts(campaign, Level.SEARCHES, campaign.totals[Level.SEARCHES])
    return not target or target.allows(row) >= SOUND * row.cost


def new_keyword_issues(situation: Situation, search: Search, match: Match) -> Iterator[Issue]:
    yield from errors_in(_wording_issues(search.text))
    if why := _why_it_is_not_new(situation, search, match):
        yield error("EXISTS", "text", f"{why}: drop it")
    if advertiser := situation.live.advertiser_of(search.group.campaign):
        unwanted = Negatives(Keyword(each, Match.PHRASE) for each in advertiser.business.negatives)
        yield from focus_issues("text", search.text, advertiser.focus)
        yield from blocked_issues("text", search.text, unwanted, "the advertiser's", "drop it")


def why_no_keyword(situation: Situation, search: Search, match: Match) -> str:
    if errors_in(_wording_issues(search.text)):
        return _MISSPELT
    if why := _why_it_is_not_new(situation, search, match):
        return why
    is_ruled_out = any(new_keyword_issues(situation, search, match))
    return "your negatives or your focus rule it out" if is_ruled_out else ""


def _why_it_is_not_new(situation: Situation, search: Search, match: Match) -> str:
    text, campaign = search.text, search.group.campaign
    if text in campaign.keyword_texts:
        return f"{quoted(text)} is or was a keyword of this campaign, and nothing is enabled again"
    node = Node((campaign.entity, search.group.entity), "keywords", Keyword(text, match))
    return why_it_rests(situation, node, Action.ADD_KEYWORD)


def why_it_rests(situation: Situation, node: Node, action: Action) -> str:
    return "an earlier run has decided on these days" if situation.memory.forbids(node, action) else ""


def why_bid_is_fixed(situation: Situation, keyword: KeywordResults, *, rising: bool) -> str:
    campaign, bid = keyword.campaign, situation.live.bid_of(keyword)
    if not campaign.entity.bidding.title:
        return "the bid strategy is unknown, since no report has the Bid strategy type column"
    if not isinstance(campaign.entity.bidding, ManualCpc):
        return "Google sets this campaign's bids"
    if not bid:
        return "the bid is unknown, since no report has it under Max. CPC"
    if rising and campaign.is_limited_by_budget:
        return "the campaign's budget runs out, so a higher bid would only buy fewer clicks"
    if moved_bid(situation.live, bid, rising=rising) == bid:
        return "the bid is at budget.max_cpc" if rising else "the bid can go no lower"
    return why_it_rests(situation, keyword.node, Action.CHANGE_BID)


def why_bids_are_fixed(situation: Situation, finding: Finding) -> str:
    """Of a group, if none of its keywords' bids can move."""
    reasons = [why_bid_is_fixed(situation, each, rising=not finding.is_bad_news) for each in finding.keywords]
    return "" if "" in reasons else next(iter(reasons), "no keyword of it is known whose bid could change")


def moved_bid(live: LiveAccount, bid: Cents, percent: float = LARGEST_STEP_PERCENT, *, rising: bool) -> Cents:
    """A bid moves only the way that its verdict points."""
    distance = step(bid, live.currency, percent)
    if not rising:
        return bid - distance
    cap = live.advertiser.budget.max_cpc if live.advertiser else None
    return max(bid, min(bid + distance, cap or bid + distance))


def bid_range(live: LiveAccount, bid: Cents, *, rising: bool) -> tuple[Cents, Cents]:
    """The least and the most that a bid may become in one run."""
    furthest = moved_bid(live, bid, rising=rising)
    return min(bid, furthest), max(bid, furthest)


def why_budget_is_fixed(situation: Situation, campaign: CampaignResults, *, rising: bool) -> str:
    live, entity = situation.live, campaign.entity
    if Flag.FIXED_BUDGET in campaign.reported.flags:
        return "its budget is shared with other campaigns, or is not daily"
    if not entity.daily_budget:
        return "its budget is unknown, since no report has the Budget column"
    if _may_share_its_budget(live, campaign):
        return "another campaign shows the same budget, and no Budget name column says whether they share it"
    if rising and Flag.DISAPPROVED in campaign.reported.flags:
        return "Google has disapproved its ads"
    if not budget_step(live, campaign, rising=rising):
        return "its budget is too small to move"
    if not rising and _holds_the_strategys_share(live, campaign):
        return "with less, the strategy's products could fall under strategy.min_share"
    # Money that leaves one budget must reach the other, so neither may be left as advice alone.
    if holds.by_a_person(situation, campaign.node, "daily_budget"):
        return "a person has set its budget, or Google Ads differs from the run here"
    return why_it_rests(situation, campaign.node, Action.CHANGE_BUDGET)


def _holds_the_strategys_share(live: LiveAccount, campaign: CampaignResults) -> bool:
    """Unless the share would last if every campaign that counts toward it gave up a full step."""
    if not (live.advertiser and live.advertiser.strategy):
        return False
    for market, _, part in shares(live.advertiser, Drafts(), live.account):
        stakes = {each.id: stake_of(each, market) for each in part.campaigns}
        if (own := stakes.get(campaign.entity.id)) and own.side is Side.FEATURED:
            featured, other = Split.of(stakes.values())
            given = sum(step(it.budget, live.currency) for it in stakes.values() if it.side is Side.FEATURED)
            return Split(featured - given, other + given).percent < market.min_share
    return False


def _may_share_its_budget(live: LiveAccount, campaign: CampaignResults) -> bool:
    if campaign.entity.origin is not Origin.LIVE or live.statistics.shows(Level.CAMPAIGNS, "budget_name"):
        return False
    return live.budgets[campaign.entity.daily_budget] > 1


def may_take_from(situation: Situation, taker: Finding, giver: Finding) -> bool:
    """Each is held to its own target, so the one that misses its target may still be the better."""
    purposes, theirs, own = situation.goals.purposes, giver.own, taker.own
    advertiser = situation.live.advertiser
    markets = {market_of(each.campaign.entity, advertiser) for each in (taker, giver) if advertiser}
    if purposes[taker.campaign] != purposes[giver.campaign] or len(markets) > 1:
        return False
    if purposes[giver.campaign].is_for_value:
        return own.roas > theirs.roas
    return own.conversions * theirs.cost > theirs.conversions * own.cost


def may_be_cut(finding: Finding) -> bool:
    """A smaller budget makes no conversion cheaper, so it is saved only where it stays mostly lost.

    What is merely dearer than average may still pay.
    """
    target, own = finding.evidence.target, finding.own
    allowed = target.allows(own) if target and target.is_stated else math.inf if own.conversions else 0
    return allowed < SOUND * (own.cost - finding.answered)


def budget_step(live: LiveAccount, campaign: CampaignResults, *, rising: bool) -> Cents:
    budget = campaign.entity.daily_budget or 0
    spare = max(0, budget - campaign.entity.kind.least_budget(live.currency))
    return step(budget, live.currency) if rising else min(step(budget, live.currency), spare)
