"""Groups for the items that have joined the catalog, and for new offers."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from mads_core.drafting.drafts import Drafts, Intent, PlannedCampaign, PlannedGroup, Role
from mads_core.drafting.ids import with_ids
from mads_core.drafting.overflow import split
from mads_core.drafting.strategy import Side, side_of
from mads_core.google.account import Account
from mads_core.google.entity import GENERATED, Hold
from mads_core.google.keywords import as_keyword
from mads_core.google.walk import as_imported
from mads_core.input import Input
from mads_core.input.model import CatalogItem
from mads_core.missions.plan_layout import MOST_GROUPS_WITHOUT_PATTERNS, groups_of
from mads_core.rules import Rulebook
from mads_core.rules.plan import groups_that_count
from mads_core.run.naming import fill_new_groups, first_names
from mads_core.support.text import counted, distinct, few, normalize, quoted, slugify


@dataclass(frozen=True, slots=True)
class Additions:
    """`waiting` are the ids of the items that got no group, and may get one later."""

    drafts: Drafts
    waiting: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


def add_groups(
    drafts: Drafts,
    items: Sequence[CatalogItem],
    advertiser: Input,
    standing: Account,
    rules: Rulebook,
    most: int,
) -> Additions:
    """Each item joins the campaign that sells most of its category. A stored pattern may write it."""
    searched = [each for each in drafts.plan if each.kind.traits.buys_keywords]
    sold = {group.only_item for each in searched if each.intent is not Intent.BRAND for group in each.groups}
    sold.update(key for key, name in drafts.names.items() if name.role is Role.UNSEARCHED)
    wanted = [each for each in items if each.id not in sold and advertiser.is_in_focus(each.url)]
    if not wanted:
        return Additions(drafts)
    takers = [each for each in searched if takes_items(each, standing)]
    reserved = _reserved(takers, advertiser)
    hosts = _hosts((each for each in takers if each.id not in reserved), advertiser)
    currency, featured = advertiser.budget.currency, set(advertiser.featured if reserved else ())
    deleted = sum(
        Hold.REMOVED_BY_HAND in group.holds
        and Hold.NOT_ON_SALE not in group.holds
        and group.origin in GENERATED
        for each in standing.campaigns
        for group in each.groups
    )
    room = most - groups_that_count(drafts.plan) + deleted
    space = _Space(takers, standing, currency)
    placed: defaultdict[str, list[CatalogItem]] = defaultdict(list)
    left: defaultdict[str, list[CatalogItem]] = defaultdict(list)
    for item in wanted:
        best = hosts.get(normalize(item.category)) or hosts.get(None)
        best = next(iter(reserved.values())) if item in featured else best
        host = best and space.beside(best)
        if best and not host:
            why = (
                f"{quoted(best.name)} has all the groups that Google takes, and no budget that mads may split"
            )
            left[f"{why}; ask `mads revise` for another campaign"].append(item)
        elif host is None:
            left["no running campaign sells single items; ask `mads revise` for one"].append(item)
        elif rules.blocks(host, drafts.campaigns[host.id].negatives, as_keyword(item.name)):
            left["a negative blocks the name"].append(item)
        elif room <= 0:
            left[f"there is no room within --max-ad-groups {most}"].append(item)
        else:
            placed[host.id].append(item)
            space.left[host.id] -= 1
            room -= 1
    is_large = most - room > MOST_GROUPS_WITHOUT_PATTERNS
    plan = [_with_groups(each, placed[each.id], drafts, advertiser, is_large) for each in drafts.plan]
    added = _split_where_full(drafts, plan, space, standing, currency)
    added.names |= first_names(added, advertiser)
    fill_new_groups(added, standing, rules)
    notes = tuple(no_group_note([each.name for each in some], why) for why, some in left.items())
    return Additions(added, tuple(each.id for some in left.values() for each in some), notes)


def with_new_offers(
    drafts: Drafts, old: Input, new: Input, standing: Account, most: int
) -> tuple[Drafts, tuple[str, ...]]:
    """With a group for each offer that has joined `business.offers`, and a note on those that get none."""
    known = [*old.business.offers, *(it for _, group in drafts.groups() for it in (group.name, group.offer))]
    offers = [] if new.focus else [it for it in distinct(new.business.offers, known) if slugify(it)]
    if not offers:
        return drafts, ()
    generic = (it for it in drafts.plan if it.kind.traits.buys_keywords and it.intent is Intent.GENERIC)
    host = next(
        (
            each
            for each in generic
            if not (each.is_adopted or _reserved([each], new)) and takes_items(each, standing)
        ),
        None,
    )
    room = max(most - groups_that_count(drafts.plan), 0) if host else 0
    pages = {normalize(page.name): page.url for page in new.business.pages}
    groups = (PlannedGroup(it, it, pages.get(normalize(it), new.home_url), offer=it) for it in offers[:room])
    plan = [replace(each, groups=(*each.groups, *groups)) if each is host else each for each in drafts.plan]
    note = f"No generic campaign has room for {few(offers[room:])}: ask `mads revise`, or generate again."
    return drafts.with_plan(with_ids(plan, drafts.plan, standing)), (note,) if offers[room:] else ()


class _Space:
    """How many more groups Google takes in each campaign. Below 0, the campaign is to be split."""

    def __init__(self, campaigns: Sequence[PlannedCampaign], standing: Account, currency: str) -> None:
        live = {each.id: each for each in as_imported(standing).campaigns}
        self._campaigns, self._currency = campaigns, currency
        self._fixed = {key for key, each in live.items() if each.was_set_by_hand("daily_budget")}
        # A group that mads has dropped is only paused there.
        self.left = {
            each.id: each.kind.traits.most_groups
            - len({group.id for group in (*each.groups, *live.get(each.id, each).groups)})
            for each in campaigns
        }

    def beside(self, best: PlannedCampaign) -> PlannedCampaign | None:
        """That campaign if it has space, else one like it that has, else one that can be split."""
        alike = [best, *(each for each in self._campaigns if each.intent is best.intent)]
        roomy = next((each for each in alike if self.left[each.id] > 0), None)
        return roomy or next(filter(self._can_be_split, alike), None)

    def _can_be_split(self, campaign: PlannedCampaign) -> bool:
        parts = 2 + -self.left[campaign.id] // campaign.kind.traits.most_groups
        is_ours = not campaign.is_adopted and campaign.id not in self._fixed
        return is_ours and campaign.daily_budget >= parts * campaign.kind.least_budget(self._currency)


def _split_where_full(
    drafts: Drafts, plan: list[PlannedCampaign], space: _Space, standing: Account, currency: str
) -> Drafts:
    """A new campaign starts with the negatives, assets and patterns of the one that it continues."""
    for index, full in enumerate(tuple(plan)):
        if (excess := -space.left.get(full.id, 0)) > 0:
            names = [*(each.name for each in plan), *(each.name for each in standing.campaigns)]
            plan[index], *more = split(full, len(full.groups) - excess, names, currency)
            plan += more
    added = drafts.with_plan(with_ids(plan, drafts.plan, standing))
    by_name = {each.name: drafts.campaigns[each.id] for each in drafts.plan}
    for new in added.plan[len(drafts.plan) :]:
        added.campaigns[new.id] = replace(by_name[new.continues], groups={}).only(new)
    return added


def split_notes(before: Drafts, after: Drafts, added: Drafts) -> tuple[str, ...]:
    """On each campaign that came with the `added` groups, and is still there."""
    return tuple(
        f"{quoted(each.continues)} has all the groups that Google takes, so it goes on in the new campaign "
        f"{quoted(each.name)}, with a share of its budget."
        for each in after.plan
        if each.id not in before.campaigns and each.id in added.campaigns
    )


def no_group_note(names: Sequence[str], why: str) -> str:
    return f"{counted(len(names), 'new item')} got no group ({few(names)}): {why}."


def takes_items(campaign: PlannedCampaign, standing: Account) -> bool:
    """Not if it is for the brand, or a person has stopped it."""
    is_stopped = (live := standing.campaign(campaign.id)) and live.is_stopped_by_hand
    return not is_stopped and campaign.intent in (Intent.CATALOG, Intent.GENERIC)


def _reserved(campaigns: Iterable[PlannedCampaign], advertiser: Input) -> dict[str, PlannedCampaign]:
    """By id, those that count toward the strategy's share, which any other group would end."""
    if not (advertiser.strategy and advertiser.strategy.min_share):
        return {}
    return {each.id: each for each in campaigns if side_of(each, advertiser) is Side.FEATURED}


def _hosts(campaigns: Iterable[PlannedCampaign], advertiser: Input) -> dict[str | None, PlannedCampaign]:
    """By category, and under None for any other. A campaign that is meant for the catalog comes first."""
    best: dict[str | None, tuple[tuple[bool, int], PlannedCampaign]] = {}
    for campaign in campaigns:
        items = (advertiser.items.get(group.only_item or "") for group in campaign.groups)
        counts: Counter[str | None] = Counter(normalize(item.category) for item in items if item)
        for category, count in (*counts.items(), (None, counts.total())):
            rank = (campaign.intent is Intent.CATALOG, count)
            if count and (category not in best or rank > best[category][0]):
                best[category] = rank, campaign
    anywhere = best.get(None)
    return {key: each[1] for key, each in best.items() if anywhere is None or each[0][0] >= anywhere[0][0]}


def _with_groups(
    campaign: PlannedCampaign, items: Sequence[CatalogItem], drafts: Drafts, advertiser: Input, is_large: bool
) -> PlannedCampaign:
    if not items:
        return campaign
    new = list(groups_of(items, campaign, advertiser))
    sizes, patterns = Counter(group.pattern for group in new), drafts.campaigns[campaign.id].patterns

    def is_patterned(group: PlannedGroup) -> bool:
        return group.pattern in patterns or bool(is_large and drafts.brand_kit and sizes[group.pattern] > 1)

    return replace(
        campaign,
        groups=(
            *campaign.groups,
            *(each if is_patterned(each) else replace(each, pattern=None) for each in new),
        ),
    )


def without_unwritten(drafts: Drafts) -> tuple[tuple[PlannedCampaign, ...], list[PlannedGroup]]:
    """The plan without the groups that nobody has written, and those groups."""
    plan, unwritten = [], list[PlannedGroup]()
    for campaign in drafts.plan:
        draft = drafts.campaigns[campaign.id]
        waiting = {group.id: group for group in campaign.groups if not (draft.has(group) or group.is_adopted)}
        unwritten += waiting.values()
        plan.append(
            replace(campaign, groups=tuple(each for each in campaign.groups if each.id not in waiting))
        )
    # A campaign that was split off for them goes too, and gives its budget back.
    empty = [each for each in plan if each.continues and not each.groups]
    refunds = Counter[str]()
    for each in empty:
        refunds[each.continues] += each.daily_budget
    kept = (
        replace(each, daily_budget=each.daily_budget + refunds[each.name])
        for each in plan
        if each not in empty
    )
    return tuple(kept), unwritten
