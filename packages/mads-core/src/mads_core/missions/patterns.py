"""The patterns mission: one ad group written once for a whole category, and filled for each of its items."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from pydantic import Field

from mads_core.agent import opening_message
from mads_core.agent.runner import Assignment, prompt
from mads_core.agent.tools import Arguments, MissionTools, RefusalError, Reply, refuse_errors, tool
from mads_core.drafting.drafts import ACCESSORIES, GroupDraft, PlannedGroup
from mads_core.drafting.patterns import pattern_problems
from mads_core.google import limits
from mads_core.issues import error
from mads_core.missions import briefs
from mads_core.missions.arguments import (
    GroupArguments,
    KeywordSpecArguments,
    group_as_arguments,
    group_fields,
)
from mads_core.missions.briefs import Brief
from mads_core.missions.contexts import CampaignContext
from mads_core.support.text import counted, normalize, shorten
from mads_core.workspace.journal import PutPattern

SAMPLED_ITEMS = 5
# With fewer items than this, a poor fit says more about the items than about the pattern.
FEWEST_ITEMS_TO_JUDGE = 8


def by_category(groups: Iterable[PlannedGroup]) -> dict[str, list[PlannedGroup]]:
    categories = defaultdict(list)
    for group in groups:
        categories[group.pattern or ""].append(group)
    return dict(categories)


@dataclass
class PatternContext:
    share: CampaignContext
    categories: dict[str, list[PlannedGroup]]
    # Categories whose pattern was sent back once for fitting too few items. The next one stands.
    questioned: set[str] = field(default_factory=set)

    @property
    def patterns(self) -> dict[str, GroupDraft]:
        return self.share.draft.patterns


def own_brief(context: PatternContext) -> Brief:
    return {
        "mission": "patterns",
        "campaign": briefs.campaign_brief(context.share.campaign),
        "categories": [
            _category_brief(context, category, groups) for category, groups in context.categories.items()
        ],
        **briefs.revision_brief(context.share),
    }


def _category_brief(context: PatternContext, category: str, groups: Sequence[PlannedGroup]) -> Brief:
    advertiser, names = context.share.run.input, context.share.run.drafts.names

    def size(group: PlannedGroup) -> int:
        name = names.get(group.entity_ids[0])
        return len(name.text if name else group.name)

    by_length = sorted(groups, key=size)
    sample = by_length[:: max(1, len(groups) // SAMPLED_ITEMS)][:SAMPLED_ITEMS]
    items = briefs.entities_of(sample, advertiser)
    lengths = {"shortest": 0, "median": len(groups) // 2, "nine_in_ten": len(groups) * 9 // 10, "longest": -1}
    present = context.share.original.patterns.get(category)
    return {
        "category": items[0].category if items and category != ACCESSORIES else category,
        "count": len(groups),
        "name_lengths": {label: size(by_length[index]) for label, index in lengths.items()},
        "sample": [briefs.item_brief(item, names.get(item.id)) for item in items],
    } | briefs.without_empty(
        {
            "keyword_data": briefs.keyword_data_for(sample, advertiser),
            "present_pattern": present and group_as_arguments(present),
        }
    )


@tool("Returns the brief again. It is already in the first message.")
def get_brief(context: PatternContext, args: Arguments) -> Reply:
    return Reply(briefs.shared_brief(context.share.run) | own_brief(context), context.share.campaign.name)


class _Categorized(Arguments):
    category: str = Field(description="One of categories")


class PatternKeywords(KeywordSpecArguments):
    variants: list[str] = Field(description=f"{limits.VARIANTS} ways in which people type an item")


class PatternArguments(GroupArguments, _Categorized):
    """The bases are in this order so that the schema, and so the model, starts with the category."""

    keywords: PatternKeywords


@tool(
    "Writes one ad group for every item of a category. In variants and texts, {name} stands for the item's "
    "short name. In texts, {price} and {notes} stand for its own. `a || b` offers fallbacks: the first that "
    "fits its limit is used. Limits apply after filling.",
    writes=True,
    subject="category",
)
def set_group_pattern(context: PatternContext, args: PatternArguments) -> Reply:
    share, category = context.share, normalize(args.category)
    if category not in context.categories:
        yours = ", ".join(map(repr, context.categories))
        raise RefusalError(
            error("E12", "category", f"{shorten(args.category)!r} is not one of yours: {yours}")
        )
    fields, bad_money = group_fields(args, share.run.input.budget.currency)
    pattern = GroupDraft(**fields)
    warnings = refuse_errors([*bad_money, *pattern_problems(pattern)])

    run, campaign = share.run, share.campaign
    attempts = {
        each.id: run.rules.filled(run.drafts, campaign, each, pattern)
        for each in context.categories[category]
    }
    filled = {key: each for key, each in attempts.items() if isinstance(each, GroupDraft)}
    misfits = {key: each for key, each in attempts.items() if isinstance(each, list)}
    # An error with no path is the item's own, and another pattern would not mend it.
    mendable = {key: errors for key, errors in misfits.items() if errors[0].path}
    if (
        len(mendable) > len(filled)
        and len(attempts) >= FEWEST_ITEMS_TO_JUDGE
        and category not in context.questioned
    ):
        # Each misfit would be written on its own, at far greater cost than a second pattern.
        context.questioned.add(category)
        causes = Counter((errors[0].code, errors[0].path) for errors in mendable.values())
        key, reasons = max(mendable.items(), key=lambda each: causes[each[1][0].code, each[1][0].path])
        name = campaign.by_id[key].name
        message = (
            f"it fits only {len(filled)} of {len(attempts)} items; most of the rest fail as {name!r} does"
        )
        raise RefusalError(error("CONFIRM", "", message), *reasons)

    share.run.store.commit(PutPattern(campaign.id, category, pattern, filled, tuple(misfits)))
    share.run.keyword_owners.pop(campaign.id, None)
    summary = f"{args.category or 'no category'}: {counted(len(filled), 'group')}, {len(misfits)} handed back"
    return Reply({"written": len(filled), "handed_back": len(misfits)}, summary, warnings)


@tool(
    "Ends the mission once every category has a pattern. Send it last, in the same turn as your other calls."
)
def finish(context: PatternContext, args: Arguments) -> Reply:
    missing = (category for category in context.categories if category not in context.patterns)
    refuse_errors(error("E12", "category", f"{category!r} has no pattern yet") for category in missing)
    return Reply({"categories": len(context.categories)}, counted(len(context.categories), "pattern"))


TOOLS = (get_brief, set_group_pattern, finish)


def assignment(share: CampaignContext, max_calls: int) -> Assignment:
    context = PatternContext(share, by_category(share.owns))
    return Assignment(
        prompt(*briefs.prompt_names(share.run, "patterns", "ad-text")),
        opening_message(own_brief(context), briefs.shared_brief(share.run)),
        MissionTools(TOOLS, context, max_calls, share.progress),
    )
