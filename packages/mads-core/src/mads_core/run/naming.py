"""Short names in a run: which items get one, which need a second look, and what follows from that."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache

from mads_core.drafting.drafts import (
    ACCESSORIES,
    Drafts,
    GroupDraft,
    Intent,
    PlannedCampaign,
    Role,
    ShortName,
)
from mads_core.drafting.language import language_of
from mads_core.drafting.short_names import ShortNames
from mads_core.google import limits
from mads_core.google.account import Account
from mads_core.google.keywords import is_one_word
from mads_core.input.model import CatalogItem, Input
from mads_core.rules import Rulebook
from mads_core.support.money import apportion
from mads_core.support.text import length, normalize

_SIZED = re.compile(r"\d[a-z]")


def _sells_items(campaign: PlannedCampaign) -> bool:
    return campaign.kind.traits.buys_keywords and campaign.intent in (Intent.CATALOG, Intent.GENERIC)


def first_names(drafts: Drafts, advertiser: Input) -> dict[str, ShortName]:
    """Code's name for each item that has none and whose group is yet to be written."""
    unwritten = (
        group.only_item
        for campaign, group in drafts.groups()
        if _sells_items(campaign) and not (group.is_adopted or drafts.campaigns[campaign.id].has(group))
    )
    items = [advertiser.items[key] for key in dict.fromkeys(unwritten) if key and key not in drafts.names]
    return (
        ShortNames(advertiser).suggested(items, (name.typed for name in drafts.names.values()))
        if items
        else {}
    )


def following_titles(names: Mapping[str, ShortName], old: Input, new: Input) -> dict[str, ShortName]:
    """The names of the items that are still known. Only a new title or `short_name` changes one."""
    kept = {key: name for key, name in names.items() if key in new.items}
    pairs = ((old.items.get(item.id, item), item) for item in new.catalog)
    renamed = [
        (was, now)
        for was, now in pairs
        if was.short_name != now.short_name or (was.name != now.name and now.id in kept)
    ]
    if not renamed:
        return kept
    code, ids = ShortNames(new), {now.id for _, now in renamed}
    taken = [name.typed for key, name in kept.items() if key not in ids]
    before, after = (code.suggested(side, taken) for side in zip(*renamed, strict=True))
    for _, item in renamed:
        stored, was, now = kept.get(item.id), before[item.id], after[item.id]
        if stored is None or item.short_name:
            kept[item.id] = now
        elif was != now:
            kept[item.id] = _grown(code, stored, was, now) or now
    return kept


def _grown(code: ShortNames, stored: ShortName, was: ShortName, now: ShortName) -> ShortName | None:
    """What was added to code's old name, such as its noun, holds for the new one."""
    is_whole = was.text in stored.text and was.text in stored.typed and not (was.search or now.search)
    if not is_whole or stored.typed == was.typed:
        return None
    text, search = (each.replace(was.text, now.text) for each in (stored.text, stored.search))
    return replace(code.given(text, search), role=stored.role, is_settled=True)


def in_doubt(drafts: Drafts, advertiser: Input, *, is_rule_based: bool) -> list[CatalogItem]:
    """The items whose names code is not sure of, those of a category together.

    A model that writes an item's group sees what it is. A pattern and the rule-based drafter do not, so for
    them a name must also end in its category's noun.
    """
    unsettled = [key for key, name in drafts.names.items() if not name.is_settled and key in advertiser.items]
    if not unsettled:
        return []
    language, uses = (
        language_of(advertiser.business.language),
        Counter(normalize(it.typed) for it in drafts.names.values()),
    )
    patterned = {group.only_item for _, group in drafts.groups() if group.pattern is not None}

    is_vague = cache(language.is_vague)

    def is_plain(item: CatalogItem, name: ShortName) -> bool:
        if (
            name.role is not Role.PRODUCT
            or normalize(name.text) != normalize(item.name)
            or length(name.text) > limits.HEADLINE
            or _SIZED.search(name.text)
            or uses[normalize(name.typed)] > 1
        ):
            return False
        if not (is_rule_based or item.id in patterned):
            return True
        noun = language.roots(language.head(name.text.split()))
        is_named = bool(noun & language.roots(item.category)) if item.category else not is_rule_based
        return is_named and not (is_one_word(name.text) or (is_rule_based and is_vague(item.category)))

    items = (advertiser.items[key] for key in unsettled)
    doubtful = (item for item in items if not (item.short_name or is_plain(item, drafts.names[item.id])))
    return sorted(doubtful, key=lambda item: normalize(item.category))


def _group_ids(account: Account) -> set[tuple[str, str]]:
    return {(each.id, group.id) for each in account.campaigns for group in each.groups}


def with_roles(drafts: Drafts, standing: Account, advertiser: Input) -> tuple[Drafts, list[str]]:
    """New groups of accessories share a pattern. Those that nobody searches for go, and are named."""
    running, featured = _group_ids(standing), {item.id for item in advertiser.featured}
    continued = {each.continues for each in drafts.plan}
    plan, dropped = list[PlannedCampaign](), []
    for campaign in drafts.plan:
        roles = {
            group.id: name.role
            for group in campaign.groups
            if (name := drafts.names.get(group.only_item or "")) and (campaign.id, group.id) not in running
            if name.role is not Role.PRODUCT and campaign.intent is Intent.CATALOG
            if name.role is Role.ACCESSORY or group.only_item not in featured
        }
        kept = [each for each in campaign.groups if roles.get(each.id) is not Role.UNSEARCHED]
        # A campaign needs a group. Only a first draft can do without one, and never without its last.
        is_spare = not (standing.campaigns or campaign.name in continued) and (
            campaign is not drafts.plan[-1] or any(each.groups for each in plan)
        )
        groups = (
            replace(each, pattern=ACCESSORIES)
            if roles.get(each.id) is Role.ACCESSORY and each.pattern is not None
            else each
            for each in (kept if kept or is_spare else campaign.groups)
        )
        plan.append(replace(campaign, groups=tuple(groups)) if roles else campaign)
        dropped += [campaign.by_id[key].name for key in roles if key not in plan[-1].by_id]
    return drafts.with_plan(_without_empty(plan, drafts.plan, advertiser)), dropped


def _without_empty(
    plan: Sequence[PlannedCampaign], before: Sequence[PlannedCampaign], advertiser: Input
) -> tuple[PlannedCampaign, ...]:
    """The others share the budget of a campaign that has lost all its groups."""
    kept = [now for now, was in zip(plan, before, strict=True) if now.groups or not was.groups]
    if len(kept) == len(plan):
        return tuple(plan)
    total = sum(each.daily_budget for each in plan)
    budgets = apportion(total, [each.daily_budget for each in kept], advertiser.budget.currency)
    return tuple(replace(each, daily_budget=it) for each, it in zip(kept, budgets, strict=True))


def fill_new_groups(drafts: Drafts, standing: Account, rules: Rulebook) -> None:
    """Each group that does not run yet is written by its stored pattern, if it has one that fits."""
    running = _group_ids(standing)
    for campaign, group in drafts.groups():
        draft = drafts.campaigns[campaign.id]
        if group.pattern is not None and (campaign.id, group.id) not in running:
            if (written := draft.groups.get(group.id)) and written.from_pattern:
                del draft.groups[group.id]
            pattern = None if draft.has(group) else draft.patterns.get(group.pattern)
            if pattern and isinstance(filled := rules.filled(drafts, campaign, group, pattern), GroupDraft):
                draft.groups[group.id] = filled
