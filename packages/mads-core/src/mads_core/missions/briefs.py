"""The parts of a brief that several missions share. Empty values are left out: every token is paid for."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from mads_core.drafting.drafts import Intent, PlannedCampaign, PlannedGroup, ShortName
from mads_core.google import limits
from mads_core.google.account import DAYS
from mads_core.google.kinds import IMAGE_KINDS, Kind
from mads_core.google.listings import branch_name
from mads_core.google.pins import position_of
from mads_core.google.snippets import SNIPPET_HEADERS, snippet_header
from mads_core.input import Input
from mads_core.input.bidding import strategies_for
from mads_core.input.model import CatalogItem, KeywordStat
from mads_core.input.strategy import advertisable
from mads_core.missions.contexts import CampaignContext, RunContext
from mads_core.rules.rulebook import own_texts
from mads_core.support.money import Cents, smallest_unit, to_units

Brief = dict[str, Any]

MOST_LOCATIONS = 30
MOST_ENTITIES = 60
KEYWORD_ROWS_PER_GROUP = 6


def without_empty(values: Brief) -> Brief:
    return {
        key: value
        for key, value in values.items()
        if value not in (None, "", (), [], {}) and value is not False
    }


def amount(cents: Cents | None) -> float | None:
    return None if cents is None else to_units(cents)


def business_brief(advertiser: Input) -> Brief:
    business, apps = advertiser.business, list(map(asdict, advertiser.promotable_apps or advertiser.apps))
    return without_empty(
        {
            "name": business.name,
            "url": business.url,
            "market": advertiser.market_name,
            "language": business.language,
            "locations": [location.label for location in business.locations[:MOST_LOCATIONS]],
            "more_locations": len(business.locations[MOST_LOCATIONS:]) or None,
            "goal": business.goal,
            "description": business.description,
            "offers": business.offers,
            "highlights": business.highlights,
            "pinned_lines": {position_of(line): line.text for line in advertiser.pinned},
            "promotions": [each.promotion.label for each in advertiser.sales if each.is_running],
            "brand_terms": business.brand_terms,
            "competitors": business.competitors,
            "avoid": business.avoid,
            "negatives": business.negatives,
            "restricted": business.restricted,
            "has_call_asset": business.phone is not None,
            "ads_run": [f"{DAYS[each.day][:3]} {each.times}" for each in advertiser.schedule],
            "pages": [asdict(page) for page in business.pages],
            "app": apps[0] if apps else None,
            "apps": apps if apps[1:] else None,
        }
    ) | {"conversion_tracking": business.conversion_tracking}


def budget_brief(advertiser: Input) -> Brief:
    budget = advertiser.budget
    return {"currency": budget.currency, "max_cpc": amount(budget.max_cpc)} | without_empty(
        {
            "target_cpa": amount(budget.target_cpa),
            "target_cpi": amount(budget.target_cpi),
            "target_roas": budget.target_roas,
            "whole_units_only": smallest_unit(budget.currency) > 1,
        }
    )


def focus_brief(advertiser: Input) -> Brief | None:
    return asdict(advertiser.focus) if advertiser.focus else None


def merchant_brief(advertiser: Input) -> Brief | None:
    if not advertiser.has_feed:
        return None
    shelves = advertiser.shelves
    worthy = {each.branch for each in shelves.worth_a_group()}
    products = [
        without_empty({"name": each.path, "count": len(each.items), "worth_a_group": each.branch in worthy})
        for each in list(shelves.values())[: limits.LISTED_SHELVES]
    ]
    return {"divided_by": shelves.division, "products": products}


def strategy_brief(advertiser: Input, *, for_planner: bool = False) -> Brief | None:
    if not (strategy := advertiser.strategy):
        return None
    products = advertisable(advertiser)
    return without_empty(
        {
            "name": strategy.name,
            "intent": strategy.intent,
            "products": [item_brief(each) if for_planner else each.id for each in products],
            "min_share": advertiser.min_share if for_planner else None,
            "notes": strategy.notes,
        }
    )


def strategy_prompt(advertiser: Input) -> list[str]:
    return ["strategy"] if advertiser.strategy else []


def text_rules(advertiser: Input, kit_fills_ads: bool = True) -> Brief:
    """The limits on a Search campaign's parts, as `[least, most]` counts and lengths in characters."""
    headlines, descriptions = own_texts(kit_fills_ads)
    counts = {
        "variants": limits.VARIANTS,
        "modifiers": limits.MODIFIERS,
        "keywords": limits.GROUP_KEYWORDS,
        "group_headlines": headlines.count,
        "group_descriptions": descriptions.count,
        "sitelinks": limits.SITELINKS.count,
        "callouts": limits.CALLOUTS.count,
    }
    language = advertiser.business.language
    return {
        "text_limits": {"headline": limits.HEADLINE, "description": limits.DESCRIPTION, "path": limits.PATH},
        "counts": {name: [span.least, span.most] for name, span in counts.items()},
        "match_types": ["phrase", "exact", *(["broad"] if advertiser.broad_match else ())],
        "snippet_headers": [key for key in SNIPPET_HEADERS if snippet_header(key, language)],
    }


def plan_rules(context: RunContext) -> Brief:
    has_feed = context.input.has_feed
    kinds = (kind for kind in Kind if kind.traits.content and (has_feed or not kind.traits.needs_feed))
    return text_rules(context.input) | {
        "intents": list(Intent),
        "campaign_kinds": {kind: list(strategies_for(kind, context.input)) for kind in kinds},
        "least_daily_budgets": {
            kind: amount(kind.least_budget(context.input.budget.currency))
            for kind in IMAGE_KINDS
            if kind.traits.least_dollars
        },
        "max_ad_groups": context.max_ad_groups,
    }


def item_brief(item: CatalogItem, name: ShortName | None = None) -> Brief:
    return without_empty(
        {
            "id": item.id,
            "name": item.name,
            "short_name": (name.text != item.name and name.text) if name else item.short_name,
            "shorter": name and name.shorter,
            "search": name and name.search,
            "url": item.url,
            "category": item.category,
            "aliases": item.aliases,
            "third_party": item.third_party,
            "notes": item.notes,
            "price": item.stated_price,
            "has_photo": bool(item.image),
        }
    )


def entities_of(
    groups: Iterable[PlannedGroup], advertiser: Input, most: int = MOST_ENTITIES
) -> list[CatalogItem]:
    """The catalog items of these groups. Under the cap, each group's first item comes before any second."""
    ranked = sorted(
        (rank, order, each) for order, g in enumerate(groups) for rank, each in enumerate(g.entity_ids)
    )
    ids = list(dict.fromkeys(each for _, _, each in ranked))[:most]
    return [advertiser.items[each] for each in ids if each in advertiser.items]


def group_brief(group: PlannedGroup) -> Brief:
    return without_empty(
        {
            "name": group.name,
            "theme": group.theme,
            "entity_ids": group.entity_ids,
            "final_url": group.final_url,
            "products": list(map(branch_name, group.shelves)),
        }
    )


def campaign_brief(campaign: PlannedCampaign) -> Brief:
    return {
        "name": campaign.name,
        "slug": campaign.id,
        "kind": campaign.kind,
        "intent": campaign.intent,
        "daily_budget": amount(campaign.daily_budget),
        "bid_strategy": {"type": campaign.bidding},
        "rationale": campaign.rationale,
    } | ({"store": campaign.app.store} if campaign.app else {})


def keyword_data(stats: Iterable[KeywordStat]) -> list[Brief]:
    return [
        without_empty(
            {
                "keyword": stat.keyword,
                "monthly_searches": stat.monthly_searches,
                "low_bid": amount(stat.low_bid),
                "high_bid": amount(stat.high_bid),
            }
        )
        for stat in stats
    ]


def keyword_data_for(groups: Iterable[PlannedGroup], advertiser: Input) -> list[Brief]:
    """The Keyword Planner rows that concern these groups."""
    if not advertiser.keyword_stats:
        return []
    rows: dict[KeywordStat, None] = {}
    for group in groups:
        items = entities_of([group], advertiser, most=5)
        names = [group.name, *(name for item in items for name in (item.name, *item.aliases))]
        rows |= dict.fromkeys(advertiser.keyword_index.about(names, KEYWORD_ROWS_PER_GROUP))
    return keyword_data(rows)


def shared_brief(context: RunContext) -> Brief:
    """What every Search mission of a run is told, to the letter."""
    kit = context.drafts.brand_kit
    return {
        "business": business_brief(context.input),
        "budget": budget_brief(context.input),
        "focus": focus_brief(context.input),
        "brand_kit": asdict(kit) if kit else None,
        "rules": text_rules(context.input, kit is not None),
    } | without_empty(
        {"catalog_categories": context.input.main_categories, "strategy": strategy_brief(context.input)}
    )


def revision_brief(context: CampaignContext) -> Brief:
    """What the advertiser asked to change; empty in a first run."""
    if not (instruction := context.run.instruction):
        return {}
    return {"revision": without_empty({"instruction": instruction, "planner_note": context.note})}


def prompt_names(context: RunContext, *names: str) -> tuple[str, ...]:
    """A writer's prompts, followed in a revision by the one on changing what exists."""
    names = (*names, *strategy_prompt(context.input))
    return (*names, "revise-campaign") if context.instruction else names
