"""The account as it runs now: the settings that reports show, laid over what an export or a run says."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import chain
from typing import Any, TypeVar

from mads_core.google.account import Account, AdGroup, AssetGroup, Campaign, Group, Keyword, Match
from mads_core.google.bidding import ManualCpc, OtherBidding
from mads_core.google.entity import REMOVALS, Origin, Status, new_id
from mads_core.google.kinds import IMAGE_KINDS
from mads_core.google.statistics import Flag, Level, Report, ReportedSettings, ReportLine, Statistics
from mads_core.support.text import normalize

_Named = TypeVar("_Named", bound=Campaign | AdGroup | AssetGroup)


@dataclass(slots=True)
class _Said:
    """The newest word on each field of one entity. What it holds is by normalized name."""

    name: str
    values: dict[str, Any] = field(default_factory=dict)
    inside: dict[Any, "_Said"] = field(default_factory=dict)

    def child(self, key: object, name: str) -> "_Said":
        return self.inside.get(key) or self.inside.setdefault(key, _Said(name))

    def hear(self, **values: object) -> None:
        self.values.update((name, value) for name, value in values.items() if value is not None)

    def keep_only_names(self) -> None:
        self.values.clear()
        for each in self.inside.values():
            each.keep_only_names()


def as_reported(known: Account, statistics: Statistics, settings_from: date = date.min) -> Account:
    """What only reports name is added. Rows that name no campaign or group go to one without a name.

    A report that ends before `settings_from` tells only what there is, so that each thing gets the same id.
    """
    said = _Said("")
    # Oldest first, so that the newest word stands. Of the same day, a thing's own report has the last.
    reports = sorted(chain(*map(statistics.at, Level)), key=lambda each: each.recency)
    for report in (each for each in reports if each.period.end < settings_from):
        _hear(said, report)
    said.keep_only_names()
    for report in (each for each in reports if each.period.end >= settings_from):
        _hear(said, report)

    def new(name: str, key: str) -> Campaign:
        return Campaign(name, bidding=OtherBidding(), status=Status.ENABLED, origin=Origin.LIVE, id=key)

    return replace(known, campaigns=_laid_over(known.campaigns, said.inside, new, _campaign))


def by_name(entities: Iterable[_Named]) -> dict[str, _Named]:
    """What was dropped stays paused in Google Ads, and may share its name with what took its place."""
    return {
        normalize(each.name): each
        for each in sorted(entities, key=lambda each: REMOVALS.isdisjoint(each.holds))
    }


def _hear(account: _Said, report: Report) -> None:
    lines = report.lines.items()
    if report.level is Level.SEARCHES:
        # Half a million searches say the same few things of their groups.
        distinct = {(key[0], key[1], id(line.settings)): key for key, line in lines}
        lines = {key: report.lines[key] for key in distinct.values()}.items()
    for (campaign_key, group_key, text, match), line in lines:
        settings, campaign = line.settings, account.child(campaign_key, line.campaign)
        status = _parent_status(report, settings, Flag.CAMPAIGN_OFF, "campaign_status")
        campaign.hear(kind=settings.kind, bidding=settings.bidding, status=status if campaign_key else None)
        if report.level is Level.CAMPAIGNS:
            campaign.hear(status=settings.status, daily_budget=settings.budget)
        else:
            _hear_group(campaign.child(group_key, line.group), report, line, (text, match or Match.BROAD))


def _hear_group(group: _Said, report: Report, line: ReportLine, keyword: tuple[str, Match]) -> None:
    settings = line.settings
    if group.name:
        group.hear(status=_parent_status(report, settings, Flag.GROUP_OFF, "group_status"))
    if report.level is Level.GROUPS:
        group.hear(status=settings.status, max_cpc=settings.bid or None)
    elif report.level is Level.KEYWORDS:
        group.child(keyword, line.text).hear(status=settings.status, max_cpc=settings.bid)


def _parent_status(report: Report, settings: ReportedSettings, off: Flag, column: str) -> Status | None:
    """Had its parent been paused, an enabled row would give that among its reasons."""
    if off in settings.flags:
        return Status.PAUSED
    would_say = column in report.fields or ("reasons" in report.fields and settings.status is Status.ENABLED)
    return Status.ENABLED if would_say else None


def _laid_over(
    known: Sequence[_Named],
    said: Mapping[str, _Said],
    new: Callable[[str, str], _Named],
    changed: Callable[[_Named, _Said], _Named],
) -> tuple[_Named, ...]:
    entities, named = {each.id: each for each in known}, by_name(known)
    for key, word in said.items():
        entity = named.get(key) or new(word.name, new_id(word.name, entities))
        entities[entity.id] = changed(entity, word)
    return tuple(entities.values())


def _campaign(campaign: Campaign, said: _Said) -> Campaign:
    values = dict(said.values)
    # A report tells only manual bidding from the rest, and few kinds, so the account's word is the fuller.
    if campaign.bidding.title and ManualCpc() not in (campaign.bidding, values.get("bidding")):
        values.pop("bidding", None)
    if campaign.groups:
        values.pop("kind", None)
    campaign = replace(campaign, **values)
    part, kind = ("asset_groups", AssetGroup) if campaign.kind in IMAGE_KINDS else ("ad_groups", AdGroup)

    def new(name: str, key: str) -> Group:
        return kind(name, origin=Origin.LIVE, id=key)

    groups: dict[str, Any] = {part: _laid_over(campaign.groups, said.inside, new, _group)}
    return replace(campaign, **groups)


def _group(group: Group, said: _Said) -> Group:
    if isinstance(group, AssetGroup):
        return replace(group, status=said.values.get("status", group.status))
    group = replace(group, **said.values)
    keywords = {(normalize(each.text), each.match): each for each in group.keywords}
    for key, word in said.inside.items():
        known = keywords.get(key)
        status, own = (known.status, known.max_cpc) if known else (Status.ENABLED, None)
        status, bid = word.values.get("status", status), word.values.get("max_cpc", own) or None
        # A report may show the group's bid beside a keyword that has none of its own.
        bid = None if own is None and bid == group.max_cpc else bid
        if known is None:
            keywords[key] = Keyword(word.name, key[1], bid, status=status, origin=Origin.LIVE)
        elif (status, bid) != (known.status, own):
            keywords[key] = replace(known, status=status, max_cpc=bid)
    return replace(group, keywords=tuple(keywords.values()))
