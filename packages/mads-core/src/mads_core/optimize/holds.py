"""Why a change that passes the guards is still only advice."""

from mads_core.google.account import AdGroup, Campaign, Keyword, Match
from mads_core.google.bidding import ManualCpc
from mads_core.google.entity import Entity, Status
from mads_core.google.statistics import Level
from mads_core.google.walk import Node
from mads_core.optimize.results import CampaignResults, GroupResults, KeywordResults
from mads_core.optimize.sources import Situation
from mads_core.support.text import few
from mads_core.workspace.optimization import Evidence

_PULL = "Run mads pull --into to bring the run in step."


def _by_a_lost_file(situation: Situation) -> str:
    """It may hold the conversions that speak against a pause, or the waste that spares a budget its cut."""
    telling = set(Level) - {Level.PRODUCTS, Level.PAGES}
    lost = [each.name for each in situation.live.statistics.sources if telling.intersection(each.lost)]
    return f"The file {few(lost)} could not be read, and may speak against it." if lost else ""


def is_all_advice(situation: Situation) -> bool:
    return bool(_by_a_lost_file(situation)) or situation.live.period.end < situation.fresh_from


def by_the_reports(situation: Situation, campaign: CampaignResults, evidence: Evidence) -> str:
    if lost := _by_a_lost_file(situation):
        return lost
    if (end := evidence.period.end) < situation.fresh_from:
        return f"Its reports end on {end}, which is long ago."
    later = [source for _, source in situation.live.statistics.counting(campaign.level, end)]
    if later and not any(campaign.key[0] in each.campaigns for each in later):
        return "The newest reports lack its campaign. If that name is gone, an import would bring it back."
    return ""


def by_old_settings(situation: Situation, node: Node) -> str:
    """A step from an amount that has changed since could be of any size, and go either way."""
    other = situation.without_old_reports.get(node.address)
    if other and not is_all_advice(situation) and _starting_point(other) != _starting_point(node):
        columns = "Max. CPC and Bid strategy type" if node.part == "keywords" else "Budget"
        return f"It rests on a setting that only an old report gives: add newer reports with {columns}."
    return ""


def _starting_point(node: Node) -> object:
    campaign = node.owners[0]
    bids_by_hand = isinstance(campaign, Campaign) and isinstance(campaign.bidding, ManualCpc)
    return _setting(node.entity, node.owners[-1], "max_cpc"), node.part == "keywords" and bids_by_hand


def by_a_person(situation: Situation, node: Node, field: str) -> str:
    """People win, whether they set this field in the run or in Google Ads."""
    if (objection := situation.memory.objection(node)) or not situation.successor:
        return objection
    known = situation.live.known_entities
    if (stored := known.get(node.address)) is None:
        return _unknown(node)
    group = known.get((node.address[0], "ad_groups", node.address[1])) if node.part == "keywords" else None
    inherits = field == "max_cpc" and isinstance(stored, Keyword) and not stored.max_cpc
    if stored.was_set_by_hand(field) or (inherits and group and group.was_set_by_hand(field)):
        return "A person set this, so mads leaves it."
    if _setting(stored, group, field) != _setting(node.entity, node.owners[-1], field):
        return f"Google Ads differs from the run here: someone changed it, or a file is not imported. {_PULL}"
    return ""


def _setting(entity: Entity, group: Entity | None, field: str) -> object:
    if isinstance(entity, Campaign):
        return entity.daily_budget
    return entity.status, getattr(entity, field) or getattr(group, field, None)


def _unknown(node: Node) -> str:
    return f"The run does not have this {node.noun}. {_PULL}"


def of_addition(situation: Situation, node: Node, parent: Node) -> str:
    if objection := situation.memory.objection(node):
        return objection
    known = situation.live.known_entities
    if node.address in known:
        return "The account has it already, paused."
    if node.address in situation.removed_by_hand:
        return "A person removed it, so mads leaves it out."
    return _unknown(parent) if situation.successor and parent.address not in known else ""


def of_negative(situation: Situation, campaign: CampaignResults, text: str, match: Match) -> str:
    if not campaign.name:
        return "The search terms report has no Campaign column."
    traits = campaign.entity.kind.traits
    if not traits.buys_clicks:
        return "It is not a Shopping or Search campaign: add the negative in Google Ads."
    if traits.buys_keywords and not campaign.knows_keywords:
        return "Not all its live keywords are known: add an unfiltered keywords report, or an Editor export."
    if not situation.live.statistics.shows(Level.SEARCHES, "conversions"):
        return "The search terms report has no Conversions column."
    return of_addition(situation, Node((campaign.entity,), "negatives", Keyword(text, match)), campaign.node)


def of_new_keyword(group: GroupResults) -> str:
    if not group.campaign.entity.kind.traits.buys_keywords:
        return "Only a Search campaign takes keywords: add it to one."
    if not (group.campaign.name and group.name):
        return "The search terms report has no Campaign or no Ad group column."
    if all(keyword.entity.status is Status.REMOVED for keyword in group.keywords.values()):
        return "No keyword of this ad group is known: it may be dynamic, or already hold this one."
    return ""


def of_pause(situation: Situation, subject: KeywordResults | GroupResults) -> str:
    held = of_keyword(subject) if isinstance(subject, KeywordResults) else _of_group(subject)
    return held or by_a_person(situation, subject.node, "status")


def of_bid(situation: Situation, keyword: KeywordResults) -> str:
    node = keyword.node
    return of_keyword(keyword) or by_old_settings(situation, node) or by_a_person(situation, node, "max_cpc")


def of_keyword(keyword: KeywordResults) -> str:
    if not (keyword.campaign.name and keyword.group.name and keyword.match):
        return "The keywords report lacks its Campaign, Ad group or Match type column."
    if keyword.listed_on != keyword.campaign.keywords_listed_on:
        return "The newest keywords report does not list it. If it is gone, an import would bring it back."
    return ""


def _of_group(group: GroupResults) -> str:
    if not group.campaign.name:
        return "Its report has no Campaign column."
    is_plain = isinstance(group.entity, AdGroup) and (group.keywords or group.campaign.entity.bidding.title)
    if not (is_plain and group.campaign.entity.kind.traits.buys_keywords):
        return "It is not known to be a Search ad group: pause it in Google Ads."
    if group.metrics is None and any(
        each.is_serving and each.metrics is None for each in group.keywords.values()
    ):
        return "The keywords report does not list all its keywords: add an ad group report."
    return ""
