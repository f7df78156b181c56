"""From the planner's arguments to planned campaigns: landing pages, and one group for each catalog item."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from difflib import get_close_matches
from itertools import islice
from typing import Annotated, Literal

from pydantic import Field

from mads_core.agent.tools import Arguments, one_of
from mads_core.drafting.drafts import Intent, PlannedCampaign, PlannedGroup
from mads_core.drafting.feed import page_of, shown_items, with_everything_else
from mads_core.drafting.markets import in_market
from mads_core.drafting.overflow import even_share, split
from mads_core.google import limits
from mads_core.google.account import App, Store
from mads_core.google.bidding import Strategy
from mads_core.google.kinds import Kind
from mads_core.input import Input
from mads_core.input.bidding import strategies_for
from mads_core.input.model import CatalogItem
from mads_core.issues import Issue, error
from mads_core.missions.arguments import money_from
from mads_core.support.text import normalize, shorten, slugify, tidy

# Up to this many groups in an account, every one is written on its own.
MOST_GROUPS_WITHOUT_PATTERNS = 50


class PlannedGroupArguments(Arguments):
    name: str = Field(description="Unique in the campaign")
    theme: str = Field(
        "", description="The searches that it answers, in a few words. Leave it out for one catalog item"
    )
    entity_ids: list[str] = Field([], description="Catalog ids that it covers")
    final_url: str = Field(
        "", description="A URL from the brief. Default: its one item's page, else the home page"
    )
    products: list[str] = Field([], description="Only on a feed: its names from merchant.products")


class CatalogGroupsArguments(Arguments):
    category: str = Field("", description="Empty for the whole catalog")
    limit: int = Field(0, description="Only the first so many items; 0 for all")


class BidStrategyArguments(Arguments):
    type: Annotated[str, one_of(each for each in Strategy if each is not Strategy.OTHER)] = Field(
        description="One that rules.campaign_kinds lists for the kind"
    )


class CampaignArguments(Arguments):
    name: str
    kind: Annotated[str, one_of(each for each in Kind if each.traits.strategies)] = "search"
    store: Store | None = Field(None, description="Only with business.apps: whose app it promotes")
    intent: Literal["brand", "catalog", "generic", "competitor"]
    daily_budget: float = Field(description="In currency units. All campaigns sum exactly to budget.daily")
    bid_strategy: BidStrategyArguments | None = Field(None, description="Leave it out for a search campaign")
    rationale: str = Field(description="Why this campaign and this share, in a sentence or two")
    ad_groups: list[PlannedGroupArguments] = Field([], description="Groups that you define one by one")
    catalog_groups: list[CatalogGroupsArguments] = Field(
        [],
        description="One more group per item of a category, named after it; skips items that have their own. "
        "Past Google's limit on groups, the campaign and its budget are split for you",
    )


class PlanArguments(Arguments):
    campaigns: list[CampaignArguments] = Field(description=str(limits.CAMPAIGNS))
    left_out: list[str] = Field([], description="For the report: what is on sale and gets no group, and why")


def planned_group(args: PlannedGroupArguments, advertiser: Input) -> PlannedGroup:
    ids = tuple(dict.fromkeys(each.strip() for each in args.entity_ids))
    item = advertiser.items.get(ids[0]) if len(ids) == 1 else None
    url = args.final_url.strip() or (item.url if item else advertiser.home_url)
    branches = tuple(dict.fromkeys(filter(None, (advertiser.shelves.named(each) for each in args.products))))
    if shelves := [advertiser.shelves[each] for each in branches if each in advertiser.shelves]:
        ids, url = ids or shown_items(shelves), args.final_url.strip() or page_of(shelves, advertiser)
    theme = tidy(args.theme) or (item and item.category) or tidy(args.name)
    offers = (each for each in advertiser.business.offers if normalize(each) == normalize(args.name))
    return PlannedGroup(
        tidy(args.name),
        theme,
        advertiser.own_spelling(url) or url,
        ids,
        offer=next(offers, ""),
        shelves=branches,
    )


def with_groups(
    present: Sequence[PlannedGroup], given: Sequence[PlannedGroupArguments], advertiser: Input
) -> tuple[PlannedGroup, ...]:
    """The present groups, changed only in the fields given for them, and then the new ones."""
    groups, places = list(present), {normalize(group.name): index for index, group in enumerate(present)}
    for args in given:
        new = planned_group(args, advertiser)
        if (index := places.get(normalize(args.name))) is None:
            groups.append(new)
        else:
            changed = [name for name in ("theme", "entity_ids", "final_url") if getattr(args, name)]
            changed += ["shelves"] if args.products else []
            groups[index] = replace(groups[index], **{name: getattr(new, name) for name in changed})
    return tuple(groups)


def _app(
    args: CampaignArguments, known: PlannedCampaign | None, plan: Sequence[PlannedCampaign], advertiser: Input
) -> App | None:
    """A campaign keeps its app. With no store named, a new one takes the first that has no campaign."""
    if not Kind(args.kind).traits.promotes_app:
        return None
    if known and known.app:
        return known.app
    named = [each for each in advertiser.apps if each.store == args.store]
    apps = named if args.store else advertiser.promotable_apps or advertiser.apps
    return min(apps, key=[each.app for each in plan].count, default=None)


def unknown_products(given: Sequence[PlannedGroupArguments], advertiser: Input, path: str) -> Iterator[Issue]:
    for index, args in enumerate(given):
        for number, name in enumerate(args.products if advertiser.has_feed else ()):
            if advertiser.shelves.named(name) not in advertiser.shelves:
                message = f"the feed has no {shorten(name)!r}: copy a name from merchant.products"
                yield error("E12", f"{path}[{index}].products[{number}]", message)


def lay_out(
    campaigns: Sequence[CampaignArguments], advertiser: Input, present: Sequence[PlannedCampaign] = ()
) -> tuple[tuple[PlannedCampaign, ...], list[Issue]]:
    """The plan, and what is wrong with its arguments. A campaign keeps its `present` groups."""
    issues: list[Issue] = []
    plan: list[PlannedCampaign] = []
    kept = {normalize(campaign.name): campaign for campaign in present}
    for index, args in enumerate(campaigns):
        path = f"campaigns[{index}].daily_budget"
        budget, bad_money = money_from(args.daily_budget, advertiser.budget.currency, "E06", path)
        issues += [*bad_money, *unknown_products(args.ad_groups, advertiser, f"campaigns[{index}].ad_groups")]
        name, kind = tidy(args.name), Kind(args.kind)
        name = name if normalize(name) in kept else in_market(name, advertiser.market_name)
        bidding = (
            Strategy(args.bid_strategy.type) if args.bid_strategy else strategies_for(kind, advertiser)[0]
        )
        known = kept.get(normalize(name))
        if kind.traits.needs_feed and not (advertiser.has_feed or (known and known.kind is kind)):
            message = "the brief has no merchant, so there is no feed: plan another kind of campaign"
            issues.append(error("E80", f"campaigns[{index}].kind", message))
        if known and known.is_adopted:
            groups = with_groups(known.groups, args.ad_groups, advertiser)
            plan.append(replace(known, daily_budget=budget, groups=groups))
            continue
        groups = with_groups(known.groups if known and known.kind is kind else (), args.ad_groups, advertiser)
        plan.append(
            PlannedCampaign(
                name,
                kind,
                Intent(args.intent),
                budget,
                bidding,
                tidy(args.rationale),
                groups,
                continues=known.continues if known else "",
                app=_app(args, known, plan, advertiser),
                is_on_feed=_is_on_feed(kind, known, advertiser),
            )
        )

    # Past the limit the plan is refused anyway, so its catalog groups are not worth expanding.
    for index, args in enumerate(campaigns[: limits.CAMPAIGNS.most + len(present)]):
        path = f"campaigns[{index}].catalog_groups"
        issues += _catalog_problems(args.catalog_groups, advertiser, path)
        items = _items_without_a_group(args.catalog_groups, plan[index], plan, advertiser)
        own, traits = plan[index].groups, plan[index].kind.traits
        plan[index] = campaign = replace(
            plan[index], groups=(*own, *groups_of(items, plan[index], advertiser))
        )
        is_too_large = len(own) <= traits.most_groups < len(campaign.groups)
        if is_too_large and traits.buys_keywords and not campaign.is_adopted:
            # New campaigns go last, so that each of the planner's keeps its index in the errors.
            stay = max(len(own), even_share(len(campaign.groups), traits.most_groups))
            names = [each.name for each in (*plan, *present)]
            plan[index], *more = split(campaign, stay, names, advertiser.budget.currency)
            plan += more

    plan = with_everything_else(plan, advertiser)
    if sum(len(campaign.groups) for campaign in plan) <= MOST_GROUPS_WITHOUT_PATTERNS:
        plan = [replace(each, groups=tuple(replace(g, pattern=None) for g in each.groups)) for each in plan]
    return tuple(plan), issues


def _is_on_feed(kind: Kind, known: PlannedCampaign | None, advertiser: Input) -> bool:
    """A campaign that exists stays as it is, since its groups were made for that."""
    if known and known.kind is kind:
        return known.is_on_feed
    return kind.traits.needs_feed or (kind.traits.takes_feed and advertiser.has_feed)


def _catalog_problems(
    entries: Sequence[CatalogGroupsArguments], advertiser: Input, path: str
) -> Iterator[Issue]:
    for index, entry in enumerate(entries):
        category = normalize(entry.category)
        if entry.limit < 0:
            yield error("E13", f"{path}[{index}].limit", "must be 0 or more")
        if not advertiser.catalog:
            yield error("E12", f"{path}[{index}]", "there is no catalog; use ad_groups")
        elif category and category not in advertiser.categories:
            near = get_close_matches(category[:200], advertiser.categories, n=1)
            hint = f"did you mean {near[0]!r}?" if near else "query_catalog lists the categories"
            yield error(
                "E12", f"{path}[{index}].category", f"no category {shorten(entry.category)!r}; {hint}"
            )


def _items_without_a_group(
    entries: Sequence[CatalogGroupsArguments],
    campaign: PlannedCampaign,
    plan: Sequence[PlannedCampaign],
    advertiser: Input,
) -> list[CatalogItem]:
    # Two groups for one item and one intent would only bid against each other.
    rivals = (each for each in plan if (each.kind, each.intent) == (campaign.kind, campaign.intent))
    taken = {group.only_item for each in rivals for group in each.groups}
    chosen: list[CatalogItem] = []
    for entry in entries:
        category = normalize(entry.category)
        pool = advertiser.categories.get(category, ()) if category else advertiser.catalog
        free = (item for item in pool if item.id not in taken and advertiser.is_in_focus(item.url))
        wanted = (item for item in free if not advertiser.rules_out(item.name))
        picked = list(islice(wanted, min(max(entry.limit, 0), len(pool)) or None))
        taken.update(item.id for item in picked)
        chosen += picked
    return chosen


def groups_of(
    items: Iterable[CatalogItem], campaign: PlannedCampaign, advertiser: Input
) -> Iterator[PlannedGroup]:
    is_search = campaign.kind.traits.buys_keywords
    longest = campaign.kind.traits.longest_group_name // 2
    uses = Counter(slugify(group.name) for group in campaign.groups)
    for item in items:
        # Half the limit, because a wide character counts twice.
        base = name = shorten(item.name, longest - 10) if slugify(item.name) else item.id
        stem = slug = slugify(base)
        while uses[slug]:
            uses[stem] += 1
            name = f"{base} ({uses[stem]})"
            slug = slugify(name)
        uses[slug] += 1
        url = advertiser.own_spelling(item.url) or item.url
        yield PlannedGroup(
            name, item.category or name, url, (item.id,), normalize(item.category) if is_search else None
        )
