"""The Shopping campaign mission. Google makes the ads from the feed, which leaves bids and negatives."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from pydantic import Field

from mads_core.agent import opening_message
from mads_core.agent.runner import Assignment, prompt
from mads_core.agent.tools import Arguments, MissionTools, Reply, refuse_errors, tool
from mads_core.drafting.drafts import GroupDraft, PlannedGroup
from mads_core.drafting.feed import shown_items
from mads_core.google.account import Keyword
from mads_core.google.keywords import Negatives, as_keyword
from mads_core.input import Input
from mads_core.issues import Issue, error
from mads_core.missions import briefs, campaign, standing
from mads_core.missions.arguments import keywords_as_arguments, keywords_from, money_from
from mads_core.missions.briefs import Brief
from mads_core.missions.contexts import CampaignContext, RunContext
from mads_core.rules.search import bid_issues
from mads_core.support.money import format_cents
from mads_core.support.text import quoted, tidy
from mads_core.workspace.journal import PutGroup

SAMPLED_SHELVES = 20


def shared_brief(run: RunContext) -> Brief:
    return {
        key: value for key, value in briefs.shared_brief(run).items() if key not in ("rules", "brand_kit")
    }


def own_brief(context: CampaignContext) -> Brief:
    advertiser, built = context.run.input, context.draft.groups
    planned = [
        briefs.group_brief(group)
        | briefs.without_empty(
            {"default_cpc": group.id in built and briefs.amount(built[group.id].default_cpc)}
        )
        | standing.group_brief(context.run.standing_group(context.campaign, group), group)
        for group in context.owns
    ]
    sampled = [replace(group, entity_ids=_sample(group, advertiser)) for group in context.campaign.groups]
    return {
        "mission": "shopping",
        "campaign": briefs.campaign_brief(context.campaign) | {"planned_ad_groups": planned},
        "set_negatives": context.sets_assets,
        "entities": [
            briefs.without_empty(
                {"id": item.id, "name": item.name, "category": item.category, "price": item.stated_price}
            )
            for item in briefs.entities_of(sampled, advertiser)
        ],
        "campaign_negatives": keywords_as_arguments(context.draft.negatives),
    } | briefs.without_empty(
        {
            "keyword_data": briefs.keyword_data_for(sampled, advertiser),
            **briefs.revision_brief(context),
            **standing.campaign_brief(context.run.standing(context.campaign)),
        }
    )


def _sample(group: PlannedGroup, advertiser: Input) -> tuple[str, ...]:
    largest = list(advertiser.shelves.values())[:SAMPLED_SHELVES]
    spread = tuple(each for shelf in largest for each in shown_items([shelf])[:2])
    return group.entity_ids or spread or tuple(item.id for item in advertiser.catalog[:SAMPLED_SHELVES])


@tool("Returns the brief again. It is already in the first message.")
def get_brief(context: CampaignContext, args: Arguments) -> Reply:
    return Reply(shared_brief(context.run) | own_brief(context), context.campaign.name)


class BidArguments(Arguments):
    name: str = Field(description="One of planned_ad_groups")
    default_cpc: float = Field(description="In currency units, at most budget.max_cpc")
    cpc_rationale: str = Field("", description="A few words on why, for the report")


@tool("Sets the bid for the products of one planned group.", writes=True, subject="name")
def upsert_product_group(context: CampaignContext, args: BidArguments) -> Reply:
    planned, budget = context.planned(args.name), context.run.input.budget
    bid, issues = money_from(args.default_cpc, budget.currency, "E11", "default_cpc")
    warnings = refuse_errors([*issues, *bid_issues("default_cpc", bid, budget)])
    draft = GroupDraft(bid, cpc_rationale=tidy(args.cpc_rationale))
    context.run.store.commit(PutGroup(context.campaign.id, planned.id, draft))
    return Reply({"ad_group": planned.name}, f"{planned.name}: bid {format_cents(bid)}", warnings)


@tool("Replaces the campaign's negatives. None may block a product's name.", writes=True)
def set_campaign_negatives(context: CampaignContext, args: campaign.NegativesArguments) -> Reply:
    refuse_errors(_blocked_products(keywords_from(args.negatives), context.run.input))
    return campaign.save_negatives(context, args)


def _blocked_products(negatives: Sequence[Keyword], advertiser: Input) -> Iterator[Issue]:
    index, blocked = Negatives(negatives), dict[Keyword, str]()
    for item in advertiser.catalog if negatives else ():
        for negative in index.blocking(as_keyword(item.name)):
            blocked.setdefault(negative, item.name)
    for negative, name in blocked.items():
        message = f"{quoted(negative.text)} blocks searches for the product {quoted(name)}: drop it"
        yield error("E09", f"negatives[{negatives.index(negative)}]", message)


TOOLS = (get_brief, upsert_product_group, set_campaign_negatives, campaign.validate, campaign.finish)


def assignment(context: CampaignContext, max_calls: int) -> Assignment:
    return Assignment(
        prompt(*briefs.prompt_names(context.run, "shopping")),
        opening_message(own_brief(context), shared_brief(context.run)),
        MissionTools(TOOLS, context, max_calls, context.progress),
    )
