"""The plan mission: the brand kit, and the campaigns with their budgets and groups."""

from collections.abc import Iterator, Sequence
from heapq import nlargest

from pydantic import Field

from mads_core.agent import opening_message
from mads_core.agent.runner import Assignment, prompt
from mads_core.agent.tools import Arguments, MissionTools, RefusalError, Reply, refuse_errors, tool
from mads_core.drafting.drafts import BrandKit, PlannedCampaign
from mads_core.drafting.ids import with_ids
from mads_core.drafting.subjects import narrow_lines
from mads_core.google import limits
from mads_core.google.kinds import IMAGE_KINDS, Kind
from mads_core.images.port import why_unavailable
from mads_core.input import Input
from mads_core.issues import Issue, error, warning
from mads_core.missions import briefs
from mads_core.missions.arguments import trimmed
from mads_core.missions.briefs import Brief
from mads_core.missions.contexts import PlanPart, RunContext
from mads_core.missions.plan_layout import PlanArguments, lay_out
from mads_core.rules.plan import groups_that_count, plan_issues, size_of_plan_issues, unpromoted_issues
from mads_core.rules.strategy import planned_share_issues
from mads_core.support.money import Cents, format_cents
from mads_core.support.text import counted, distinct, normalize, quoted, shorten
from mads_core.workspace.journal import SetBrandKit, SetPlan, Tell

NO_IMAGE_PREFIX = "No image campaign: "
LARGEST_PAGE = 200
MOST_CATEGORIES = 100
MOST_NOTES = 5
LONGEST_NOTE = 800
ITEMS_IN_BRIEF = 60
KEYWORD_ROWS_IN_BRIEF = 60


def business_brief(context: RunContext) -> Brief:
    advertiser = context.input
    lacking = why_unavailable(Kind.PERFORMANCE_MAX, advertiser, context.image_model)
    images: Brief = {"available": False, "reason": lacking} if lacking else {"available": True}
    if advertiser.apps and not why_unavailable(Kind.APP_INSTALLS, advertiser, context.image_model):
        images["app_installs_available"] = True
    if context.image_model:
        images["max_images"] = context.max_images
    stats = advertiser.keyword_index.top(KEYWORD_ROWS_IN_BRIEF) if advertiser.keyword_stats else ()
    return {
        "mission": "plan",
        "business": briefs.business_brief(advertiser),
        "budget": {"daily": briefs.amount(total_budget(context)), **briefs.budget_brief(advertiser)},
        "focus": briefs.focus_brief(advertiser),
        "catalog_size": len(advertiser.catalog),
        "catalog_photos": sum(bool(item.image) for item in advertiser.catalog),
        "image_campaigns": images,
        "rules": briefs.plan_rules(context),
    } | briefs.without_empty(
        {
            "strategy": briefs.strategy_brief(advertiser, for_planner=True),
            "required_formats": advertiser.formats,
            "merchant": briefs.merchant_brief(advertiser),
            "catalog": _catalog_overview(advertiser),
            "keyword_data": briefs.keyword_data(stats),
            "research": advertiser.research,
        }
    )


def _catalog_overview(advertiser: Input) -> list[Brief]:
    """The largest categories with their first items: enough to plan most accounts without a query."""
    largest = sorted(advertiser.categories.values(), key=len, reverse=True)[:MOST_CATEGORIES]
    each = (
        ITEMS_IN_BRIEF
        if len(advertiser.catalog) <= ITEMS_IN_BRIEF
        else max(1, ITEMS_IN_BRIEF // len(largest))
    )
    return [
        {
            "category": items[0].category,
            "count": len(items),
            "items": {item.id: item.name for item in items[:each]},
        }
        | briefs.without_empty({"third_party": sum(item.third_party for item in items) or None})
        for items in largest
    ]


def _own_brief(context: RunContext) -> Brief:
    return briefs.without_empty({"your_part": context.plan_part})


def _sets(context: RunContext, part: PlanPart) -> bool:
    return context.plan_part in (None, part)


def _require_part(context: RunContext, part: PlanPart) -> None:
    if not _sets(context, part):
        message = f"a colleague sets this: do not send it again. Set the {context.plan_part} and finish"
        raise RefusalError(error("UNSUPPORTED", "", message))


@tool("Returns the brief again. It is already in the first message.")
def get_business(context: RunContext, args: Arguments) -> Reply:
    return Reply(business_brief(context) | _own_brief(context), context.input.business.name)


class CatalogQuery(Arguments):
    category: str = Field("", description="Only this category; empty for all")
    contains: str = Field("", description="Text to find in the id, name or aliases")
    offset: int = 0
    limit: int = Field(50, description=f"At most {LARGEST_PAGE}")


@tool("Lists catalog items with their URLs and notes, when the brief's overview is not enough.")
def query_catalog(context: RunContext, args: CatalogQuery) -> Reply:
    advertiser, category, wanted = context.input, normalize(args.category), normalize(args.contains)
    items = advertiser.categories.get(category, ()) if category else advertiser.catalog
    if wanted:
        items = [i for i in items if any(wanted in normalize(text) for text in (i.id, i.name, *i.aliases))]
    offset = max(args.offset, 0)
    page = items[offset : offset + min(max(args.limit, 1), LARGEST_PAGE)]
    named = [each for name, each in advertiser.categories.items() if name]
    if len(named) > MOST_CATEGORIES:
        named = nlargest(MOST_CATEGORIES, named, key=len)
    result = {
        "total": len(items),
        "offset": offset,
        "items": [briefs.item_brief(item) for item in page],
        "categories": [{"name": each[0].category, "count": len(each)} for each in named],
    }
    return Reply(result, f"{len(page)} of {counted(len(items), 'item')}")


class KitArguments(Arguments):
    headlines: list[str] = Field(description=str(limits.KIT_HEADLINES))
    descriptions: list[str] = Field(description=str(limits.KIT_DESCRIPTIONS))


@tool("Sets the texts that follow each group's own in every Search ad. Replaces the last kit.", writes=True)
def set_brand_kit(context: RunContext, args: KitArguments) -> Reply:
    _require_part(context, "brand_kit")
    kit = BrandKit(trimmed(args.headlines), trimmed(args.descriptions))
    warnings = refuse_errors(context.rules.brand_kit(kit))
    present = context.original.brand_kit or BrandKit((), ())
    fresh = distinct((*kit.headlines, *kit.descriptions), (*present.headlines, *present.descriptions))
    narrow = narrow_lines(fresh, context.input)
    for text, thing in narrow.items():
        message = (
            f"{quoted(text)} was left out: it names {quoted(thing)}, and would stand in the ads for all else"
        )
        warnings.append(warning("W25", "", message, text))
    kit = BrandKit(
        *(tuple(distinct(texts, narrow)) or texts[:1] for texts in (kit.headlines, kit.descriptions))
    )
    context.store.commit(SetBrandKit(kit))
    headlines, descriptions = len(kit.headlines), len(kit.descriptions)
    summary = f"brand kit: {headlines} headlines, {descriptions} descriptions"
    return Reply({"headlines": headlines, "descriptions": descriptions}, summary, warnings)


@tool("Sets every campaign, its budget and its groups. Replaces the last plan.", writes=True)
def set_account_plan(context: RunContext, args: PlanArguments) -> Reply:
    _require_part(context, "campaigns")
    present = (*context.original.plan, *context.drafts.plan) if context.instruction else ()
    plan, issues = lay_out(args.campaigns, context.input, present)
    # An agent cannot drop what it did not plan, or spend what a person has set aside.
    named = {normalize(each.name) for each in plan}
    kept = (
        each for each in context.original.plan if each.is_adopted or context.standing(each).is_stopped_by_hand
    )
    reply = save_plan(context, (*plan, *(each for each in kept if normalize(each.name) not in named)), issues)
    if args.left_out:
        context.store.commit(Tell(tuple(shorten(each, LONGEST_NOTE) for each in args.left_out[:MOST_NOTES])))
    return reply


def total_budget(context: RunContext) -> Cents:
    """In a revision, what the campaigns have now: people and results may have changed it."""
    return sum(each.daily_budget for each in context.original.plan) or context.input.budget.daily


def save_plan(context: RunContext, plan: tuple[PlannedCampaign, ...], found: Sequence[Issue] = ()) -> Reply:
    plan = with_ids(
        [each.promoting(each.app) for each in plan],
        (*context.original.plan, *(context.drafts.plan if context.instruction else ())),
        context.store.standing,
    )
    most_groups = max(context.max_ad_groups, groups_that_count(context.original.plan))
    warnings = refuse_errors(
        [
            *found,
            *context.without_known_faults(plan_issues(context.input, plan)),
            *size_of_plan_issues(plan, (total_budget(context), context.input.budget.daily), most_groups),
            *_fixed_budget_issues(context, plan),
            *_image_issues(context, plan),
            *planned_share_issues(context.input, plan, context.original.plan),
            *(() if context.instruction else unpromoted_issues(context.input, plan)),
        ]
    )
    context.store.commit(SetPlan(plan))
    campaigns = [{"name": each.name, "slug": each.id, "ad_groups": len(each.groups)} for each in plan]
    groups = counted(sum(len(each.groups) for each in plan), "ad group")
    return Reply({"campaigns": campaigns}, f"plan: {counted(len(plan), 'campaign')}, {groups}", warnings)


def _fixed_budget_issues(context: RunContext, plan: Sequence[PlannedCampaign]) -> Iterator[Issue]:
    for index, campaign in enumerate(plan):
        standing = context.standing(campaign)
        fixed = standing.daily_budget or 0
        is_fixed = standing.was_set_by_hand("daily_budget") or (campaign.is_adopted and not fixed)
        if is_fixed and campaign.daily_budget != fixed:
            message = f"the advertiser set this budget by hand: keep it at {format_cents(fixed)}"
            yield error("E06", f"campaigns[{index}].daily_budget", message)
        elif campaign.is_adopted and campaign.daily_budget < min(fixed, limits.SMALLEST_BUDGET):
            yield error(
                "E06", f"campaigns[{index}].daily_budget", "mads cannot stop this campaign: leave it a budget"
            )


def _image_issues(context: RunContext, plan: Sequence[PlannedCampaign]) -> Iterator[Issue]:
    # A revision may keep an image campaign without an image model: its pictures exist.
    drawn = {key for key, draft in context.drafts.campaigns.items() if draft.asset_groups}
    for index, campaign in enumerate(plan):
        is_new = campaign.kind in IMAGE_KINDS and campaign.id not in drawn and not campaign.is_adopted
        if is_new and (lacking := why_unavailable(campaign.kind, context.input, context.image_model)):
            yield error(
                "UNSUPPORTED", f"campaigns[{index}].kind", f"{lacking}; plan a search campaign instead"
            )
    needed = sum(
        len(each.groups) * len(IMAGE_KINDS[each.kind].needs)
        for each in plan
        if each.kind in IMAGE_KINDS and not each.is_adopted
    )
    if needed > context.max_images:
        message = (
            f"these asset groups need at least {needed} pictures, and max_images is {context.max_images}"
        )
        yield error("E13", "campaigns", f"{message}; plan fewer")
    could_draw = not why_unavailable(Kind.PERFORMANCE_MAX, context.input, context.image_model)
    explained = any(each.kind in IMAGE_KINDS or NO_IMAGE_PREFIX in each.rationale for each in plan)
    if could_draw and not (explained or context.input.formats or context.instruction):
        advice = f"add an image campaign, or end one rationale with '{NO_IMAGE_PREFIX}' and the reason"
        yield error("NO_IMAGE_REASON", "campaigns", f"this run can make pictures: {advice}")


@tool("Ends the mission. Send it last, in the same turn as your other calls.")
def finish(context: RunContext, args: Arguments) -> Reply:
    drafts, issues = context.drafts, []
    if drafts.brand_kit is None and _sets(context, "brand_kit"):
        issues.append(error("E12", "brand_kit", "there is no brand kit yet; call set_brand_kit"))
    if not drafts.plan and _sets(context, "campaigns"):
        issues.append(error("E12", "campaigns", "there is no plan yet; call set_account_plan"))
    refuse_errors(issues)
    summary = counted(len(drafts.plan), "campaign") if _sets(context, "campaigns") else "brand kit"
    return Reply({"campaigns": len(drafts.plan)}, summary)


TOOLS = (get_business, query_catalog, set_brand_kit, set_account_plan, finish)


def assignment(context: RunContext, max_calls: int) -> Assignment:
    names = ["plan", "ad-text", *(["plan-images"] if context.image_model else [])]
    names += ["plan-shop"] if context.input.has_feed else []
    names += briefs.strategy_prompt(context.input)
    # Both parts have the same tools and brief, so the second reads them from the cache.
    brief, own = business_brief(context), _own_brief(context)
    opening = opening_message(own, brief) if own else opening_message(brief)
    return Assignment(prompt(*names), opening, MissionTools(TOOLS, context, max_calls))
