"""Hanging the reports' lines on the campaigns, groups and keywords that they are of."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from operator import itemgetter

from mads_core.google.account import Account, Campaign, Match
from mads_core.google.keywords import Negatives
from mads_core.google.statistics import (
    Flag,
    Key,
    Level,
    Metrics,
    Report,
    ReportLine,
    Statistics,
)
from mads_core.google.walk import enabled
from mads_core.optimize.overlay import by_name
from mads_core.optimize.results import CampaignResults, GroupResults, KeywordResults, Search
from mads_core.support.text import normalize


def measured(account: Account, statistics: Statistics) -> dict[str, CampaignResults]:
    """The campaigns that the reports name, by normalized name."""
    entities = by_name(account.campaigns)
    names = dict.fromkeys(chain.from_iterable(map(itemgetter(0), each.lines) for each in statistics.read))
    campaigns = {name: _unmeasured(entities[name], name) for name in names}
    for report in statistics.read:
        if report.level is Level.SEARCHES:
            _add_implied_keywords(campaigns, report)
        else:
            _add_settings(campaigns, report)
    for level, lines in statistics.counted.items():
        _add_totals(campaigns, level, lines)
    for key, line in statistics.counted[Level.GROUPS].items():
        campaigns[key[0]].groups[key[1]].metrics = line.metrics
    for key, line in statistics.counted[Level.KEYWORDS].items():
        if keyword := _keyword(campaigns[key[0]], key):
            keyword.metrics = line.metrics
    _add_searches(campaigns, statistics.counted[Level.SEARCHES])
    return campaigns


def _unmeasured(entity: Campaign, name: str) -> CampaignResults:
    campaign = CampaignResults(entity, (name, "", "", None))
    for key, each in by_name(entity.groups).items():
        group = campaign.groups[key] = GroupResults(each, campaign, (name, key, "", None))
        for keyword in getattr(each, "keywords", ()):
            text, match = normalize(keyword.text), keyword.match
            group.keywords[text, match] = KeywordResults(keyword, group, (name, key, text, match))
    return campaign


def _add_implied_keywords(campaigns: dict[str, CampaignResults], report: Report) -> None:
    for key, line in report.lines.items():
        if line.keywords:
            campaigns[key[0]].implied_keywords.update(map(normalize, line.keywords))
        if line.settings.flags and Flag.ADDED in line.settings.flags:
            campaigns[key[0]].implied_keywords.add(line.text)


def _add_settings(campaigns: dict[str, CampaignResults], report: Report) -> None:
    for key, line in report.lines.items():
        campaign = campaigns[key[0]]
        if report.level is Level.CAMPAIGNS:
            campaign.reported = line.settings
        elif report.level is Level.GROUPS:
            campaign.groups[key[1]].reported = line.settings
        elif report.level is Level.KEYWORDS and (keyword := _keyword(campaign, key)):
            keyword.reported, keyword.listed_on = line.settings, report.period.end


def _keyword(campaign: CampaignResults, key: Key) -> KeywordResults | None:
    """One of no known match type stands in the account as broad."""
    keywords = campaign.groups[key[1]].keywords
    if key[2:] not in keywords and (broad := keywords.get((key[2], Match.BROAD))):
        keywords[key[2:]] = KeywordResults(broad.entity, broad.group, key)
    return keywords.get(key[2:])


def _add_totals(campaigns: dict[str, CampaignResults], level: Level, lines: dict[Key, ReportLine]) -> None:
    by_campaign = defaultdict(list)
    for key, line in lines.items():
        by_campaign[key[0]].append(line.metrics)
    for name, parts in by_campaign.items():
        campaigns[name].totals[level] = Metrics.total(parts)


def _add_searches(campaigns: dict[str, CampaignResults], lines: dict[Key, ReportLine]) -> None:
    searched = (each for each in campaigns.values() if Level.SEARCHES in each.totals)
    covering = {group: negatives for each in searched for group, negatives in _negatives_by_group(each)}
    paused = {group for group in covering if not group.is_serving}
    for (name, group_name, text, _), line in lines.items():
        campaign, flags = campaigns[name], line.settings.flags
        group = campaign.groups[group_name]
        if (flags and Flag.EXCLUDED in flags) or (covering[group] and _is_blocked(text, covering[group])):
            campaign.excluded.append(line)
        elif group in paused:
            continue
        elif search := campaign.searches.get(text):
            if line.metrics.conversions > search.metrics.conversions:
                search.group, group = group, search.group
            search.other_groups += (group,)
            search.metrics, search.flags = Metrics.total((search.metrics, line.metrics)), search.flags | flags
            search.named += line.keywords
        else:
            campaign.searches[text] = Search(text, line.metrics, group, flags, line.keywords)


def _negatives_by_group(campaign: CampaignResults) -> Iterator[tuple[GroupResults, list[Negatives]]]:
    shared = (negative for each in campaign.entity.negative_lists for negative in each.negatives)
    everywhere = Negatives(enabled((*campaign.entity.negatives, *shared)))
    for group in campaign.groups.values():
        own = Negatives(enabled(getattr(group.entity, "negatives", ())))
        yield group, [each for each in (everywhere, own) if each]


def _is_blocked(search: str, negatives: list[Negatives]) -> bool:
    return any(any(each.blocking(search)) for each in negatives)
