"""The plan mission of a revision: change the plan or the kit, and mark what the writers must redo."""

from collections.abc import Sequence
from dataclasses import asdict, replace

from pydantic import Field

from mads_core.agent import opening_message
from mads_core.agent.runner import Assignment, prompt
from mads_core.agent.tools import Arguments, MissionTools, RefusalError, Reply, refuse_errors, tool
from mads_core.drafting.drafts import PlannedCampaign, PlannedGroup
from mads_core.drafting.texts import texts_in
from mads_core.google.account import Campaign
from mads_core.issues import error, errors_in
from mads_core.missions import briefs, plan, standing
from mads_core.missions.briefs import Brief
from mads_core.missions.contexts import RunContext, is_open_to_agents
from mads_core.missions.plan_layout import PlannedGroupArguments, unknown_products, with_groups
from mads_core.support.text import counted, normalize, shorten, tidy
from mads_core.workspace.journal import SetRequest, SetUndone
from mads_core.workspace.state import Work

GROUPS_IN_BRIEF = 50
KEYWORDS_IN_BRIEF = 8
LONGEST_UNDONE = 600


def revision_brief(context: RunContext) -> Brief:
    drafts = context.original
    return plan.business_brief(context) | {
        "mission": "revise",
        "revision": {"instruction": context.instruction},
        "present_brand_kit": drafts.brand_kit and asdict(drafts.brand_kit),
        "present_campaigns": [_campaign_state(context, each) for each in drafts.plan],
    }


def _campaign_state(context: RunContext, campaign: PlannedCampaign) -> Brief:
    draft, live = context.original.campaigns[campaign.id], context.standing(campaign)
    state = {
        "adopted": campaign.is_adopted,
        "budget_is_fixed": live.was_set_by_hand("daily_budget"),
        "stopped_by_advertiser": live.is_stopped_by_hand,
        "group_count": len(campaign.groups),
        "ad_groups": [_group_state(context, campaign, group) for group in campaign.groups[:GROUPS_IN_BRIEF]],
        "negatives": [negative.text for negative in draft.negatives],
        "asset_texts": [asset.label for asset in draft.assets or ()],
    }
    return briefs.campaign_brief(campaign) | briefs.without_empty(state) | standing.campaign_brief(live)


def _group_state(context: RunContext, campaign: PlannedCampaign, planned: PlannedGroup) -> Brief:
    draft, live = context.original.campaigns[campaign.id], context.standing_group(campaign, planned)
    state = briefs.group_brief(planned) | {
        "not_on_sale": not planned.is_on_sale,
        "not_yours": not is_open_to_agents(live),
    }
    if built := draft.groups.get(planned.id):
        state |= {"default_cpc": briefs.amount(built.default_cpc), "variants": built.keywords.variants}
    if written := built or draft.asset_groups.get(planned.id):
        state["texts"] = [text for field, text in texts_in(written) if not field.startswith("path")]
    return briefs.without_empty(state) | standing.group_brief(live, planned, KEYWORDS_IN_BRIEF)


@tool("Returns the brief again. It is already in the first message.")
def get_business(context: RunContext, args: Arguments) -> Reply:
    return Reply(revision_brief(context), context.input.business.name)


def _campaign(context: RunContext, name: str) -> PlannedCampaign:
    if campaign := find_campaign(context.drafts.plan, name):
        return campaign
    names = ", ".join(repr(each.name) for each in context.drafts.plan)
    raise RefusalError(error("E12", "campaign", f"no campaign {shorten(name)!r}; the plan has {names}"))


def find_campaign(campaigns: Sequence[PlannedCampaign], name: str) -> PlannedCampaign | None:
    return next((each for each in campaigns if normalize(name) in (normalize(each.name), each.id)), None)


def _groups(
    context: RunContext, campaign: PlannedCampaign, names: Sequence[str], path: str
) -> list[PlannedGroup]:
    found = [campaign.group(name) for name in names]
    refuse_errors(
        error("E12", f"{path}[{index}]", f"{campaign.name!r} has no group {shorten(names[index])!r}")
        for index, group in enumerate(found)
        if group is None
    )
    refuse_errors(
        error("UNSUPPORTED", f"{path}[{index}]", f"the advertiser wrote or removed {group.name!r}: leave it")
        for index, group in enumerate(found)
        if group and not is_open_to_agents(context.standing_group(campaign, group))
    )
    return [group for group in found if group]


class EditArguments(Arguments):
    campaign: str
    add: list[PlannedGroupArguments] = Field(
        [], description="New groups, or new landing pages for present ones"
    )
    drop: list[str] = Field([], description="Names of groups to stop")


@tool("Adds and drops groups in one campaign, and leaves its others alone.", writes=True, subject="campaign")
def edit_ad_groups(context: RunContext, args: EditArguments) -> Reply:
    campaign = _campaign(context, args.campaign)
    dropped = set(_groups(context, campaign, args.drop, "drop"))
    remaining = [group for group in campaign.groups if group not in dropped]
    groups = with_groups(remaining, args.add, context.input)
    refuse_errors(unknown_products(args.add, context.input, "add"))
    return _save(context, replace(campaign, groups=groups))


class RenameArguments(Arguments):
    campaign: str
    ad_group: str = Field("", description="Leave it out to rename the campaign")
    new_name: str


@tool("Renames a campaign or a group, which keeps its history.", writes=True, subject="campaign")
def rename(context: RunContext, args: RenameArguments) -> Reply:
    campaign, name = _campaign(context, args.campaign), tidy(args.new_name)
    edited = replace(campaign, name=name)
    if args.ad_group:
        (group,) = _groups(context, campaign, [args.ad_group], "ad_group")
        groups = (replace(each, name=name) if each is group else each for each in campaign.groups)
        edited = replace(campaign, groups=tuple(groups))
    return _save(context, edited)


def _save(context: RunContext, edited: PlannedCampaign) -> Reply:
    return plan.save_plan(
        context, tuple(edited if each.id == edited.id else each for each in context.drafts.plan)
    )


class MarkArguments(Arguments):
    campaign: str
    ad_groups: list[str] = Field([], description="Groups whose keywords, bids, texts or pictures must change")
    all_ad_groups: bool = Field(False, description="Every group of the campaign, in place of a list")
    negatives_and_assets: bool = Field(
        False, description="The campaign's negatives, sitelinks, callouts, snippets"
    )
    note: str = Field(description="What the writer must change, and what to keep")


@tool(
    "Hands parts of one campaign to a writer. Whatever is not marked stays exactly as it is; new groups are "
    "written without a mark. Replaces the campaign's last mark.",
    writes=True,
    subject="campaign",
)
def mark_for_rewrite(context: RunContext, args: MarkArguments) -> Reply:
    campaign = _campaign(context, args.campaign)
    named = tuple(group.id for group in _groups(context, campaign, args.ad_groups, "ad_groups"))
    work = whole_campaign(campaign, context.standing(campaign)) if args.all_ad_groups else Work(named)
    assets = args.negatives_and_assets and campaign.kind.traits.buys_clicks
    context.store.commit(SetRequest(campaign.id, replace(work, assets=assets, note=tidy(args.note))))
    groups = len(work.groups) + len(work.patterned)
    return Reply({"ad_groups": groups}, f"{campaign.name}: {counted(groups, 'group')} to rewrite")


class UndoneArguments(Arguments):
    text: str = Field(
        description="What you left undone and how the advertiser can do it, in a sentence or two"
    )


@tool("Tells the advertiser of a part of the instruction that these tools cannot carry out.", writes=True)
def report_undone(context: RunContext, args: UndoneArguments) -> Reply:
    text = shorten(args.text, LONGEST_UNDONE)
    context.store.commit(SetUndone(text))
    return Reply({"saved": True}, text)


def whole_campaign(campaign: PlannedCampaign, live: Campaign) -> Work:
    closed = {group.id for group in live.groups if not is_open_to_agents(group)}
    groups = [group for group in campaign.groups if group.id not in closed]
    return Work(
        groups=tuple(group.id for group in groups if group.pattern is None),
        patterned=tuple(group.id for group in groups if group.pattern is not None),
        assets=not campaign.is_adopted,
    )


@tool("Ends the mission. Send it last, in the same turn as your other calls.")
def finish(context: RunContext, args: Arguments) -> Reply:
    # The run may come from changed input, which the kit and the plan were never checked against.
    drafts = context.drafts
    refuse_errors(errors_in(context.without_known_faults(context.rules.planning(drafts))))
    return Reply({"campaigns": len(drafts.plan)}, counted(len(drafts.plan), "campaign"))


TOOLS = (
    get_business,
    plan.query_catalog,
    plan.set_brand_kit,
    plan.set_account_plan,
    edit_ad_groups,
    rename,
    mark_for_rewrite,
    report_undone,
    finish,
)


def assignment(context: RunContext, max_calls: int) -> Assignment:
    return Assignment(
        prompt(
            "revise-plan",
            "ad-text",
            *(["plan-shop"] if context.input.has_feed else []),
            *briefs.strategy_prompt(context.input),
        ),
        opening_message(revision_brief(context)),
        MissionTools(TOOLS, context, max_calls),
    )
