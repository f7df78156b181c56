"""The Search campaign mission: keywords and ads for the groups that it owns, then negatives and assets."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from statistics import median_low
from typing import Annotated

from pydantic import Field

from mads_core.agent import UserMessage, opening_message
from mads_core.agent.runner import Assignment, prompt
from mads_core.agent.tools import (
    MOST_ISSUES_SHOWN,
    Arguments,
    MissionTools,
    RefusalError,
    Reply,
    Write,
    one_of,
    refuse_errors,
    tool,
)
from mads_core.drafting.cross_negatives import blocked_searches
from mads_core.drafting.drafts import GroupDraft, PlannedGroup
from mads_core.drafting.ids import assets_with_ids
from mads_core.google import limits
from mads_core.google.account import Keyword
from mads_core.google.assets import Asset, Callout, Sitelink, Snippet
from mads_core.google.keywords import as_keyword
from mads_core.google.snippets import SNIPPET_HEADERS
from mads_core.google.walk import enabled, of_type
from mads_core.input.model import CatalogItem
from mads_core.issues import error, errors_in, warnings_in
from mads_core.missions import briefs, standing
from mads_core.missions.arguments import (
    SECOND_AD,
    GroupArguments,
    KeywordArguments,
    KeywordSpecArguments,
    PinnedAdArguments,
    SecondAdArguments,
    group_as_arguments,
    group_fields,
    keywords_as_arguments,
    keywords_from,
    option_fields,
    trimmed,
)
from mads_core.missions.briefs import Brief
from mads_core.missions.completion import with_its_subject, with_keywords_of
from mads_core.missions.contexts import CampaignContext
from mads_core.rules.keywords import shared_keyword_issues
from mads_core.support.text import counted, normalize, trim
from mads_core.workspace.journal import PutGroup, SetAssets, SetNegatives

# A mission that only sets a large campaign's assets sees a sample of it.
SAMPLED_GROUPS = 10
SAMPLED_WORDS = 80
MOST_OTHER_GROUPS = 30
_WORK_SO_FAR = ("built_ad_groups", "campaign_negatives", "assets_set")


def own_brief(context: CampaignContext) -> Brief:
    advertiser, draft = context.run.input, context.draft
    shown = context.owns or context.campaign.groups[:: max(1, len(context.campaign.groups) // SAMPLED_GROUPS)]
    built = {group.name: draft.groups[group.id] for group in shown if group.id in draft.groups}
    planned = [_planned_group(context, group) for group in context.owns]
    is_sampled = context.sets_assets and len(context.owns) < len(context.campaign.groups)
    return {
        "mission": "campaign",
        "campaign": briefs.campaign_brief(context.campaign) | {"planned_ad_groups": planned},
        "set_negatives_and_assets": context.sets_assets,
        "entities": [_entity(context, item) for item in _entities(context, shown)],
        "built_ad_groups": [_built_group(context, name, group) for name, group in built.items()],
        "campaign_negatives": keywords_as_arguments(draft.negatives),
        "assets_set": draft.assets is not None,
    } | briefs.without_empty(
        {
            "keyword_data": briefs.keyword_data_for(context.owns, advertiser),
            "other_ad_groups": _other_groups(context),
            "words_in_keywords": _commonest_words(context) if is_sampled else None,
            **_present_state(context),
        }
    )


def _planned_group(context: CampaignContext, group: PlannedGroup) -> Brief:
    """Without what only repeats its one item."""
    item = _only_item(context, group)
    implied = {"final_url": item.url, "theme": item.category} if item else {}
    return {key: value for key, value in briefs.group_brief(group).items() if value != implied.get(key)}


def _entity(context: CampaignContext, item: CatalogItem) -> Brief:
    """A Search ad has no photo, and only a mission that writes sitelinks has a use for the page."""
    unused = ("has_photo",) if context.sets_assets else ("has_photo", "url")
    brief = briefs.item_brief(item, context.run.drafts.names.get(item.id))
    return {key: value for key, value in brief.items() if key not in unused}


def _only_item(context: CampaignContext, group: PlannedGroup) -> CatalogItem | None:
    return context.run.input.items.get(group.only_item or "")


def _entities(context: CampaignContext, groups: Sequence[PlannedGroup]) -> list[CatalogItem]:
    """The groups' own items and, when the business names too few pages for sitelinks, a few others."""
    advertiser = context.run.input
    items = briefs.entities_of(groups, advertiser)
    wanted = (
        limits.ADVISED_SITELINKS + 2 - len(advertiser.business.pages) - len(items)
        if context.sets_assets
        else 0
    )
    others = (item for item in advertiser.catalog if item not in items)
    return items + list(islice(others, max(wanted, 0)))


def _built_group(context: CampaignContext, name: str, group: GroupDraft) -> Brief:
    return {
        "name": name,
        "keywords": len(context.keywords_of(group)),
        "negatives": len(group.negatives),
        "default_cpc": briefs.amount(group.default_cpc),
    }


def _other_groups(context: CampaignContext) -> list[str]:
    """Those of colleagues whose searches may overlap. One item's do not."""
    others = (each for each in context.campaign.groups if not (each.only_item or each in context.owns))
    return [each.name for each in islice(others, MOST_OTHER_GROUPS)]


def _commonest_words(context: CampaignContext) -> str:
    """A group that is not written yet is known by its name."""
    keywords = {each.key: each.text for group in context.built_groups() for each in group.keywords}
    unwritten = (each for each in context.campaign.groups if not (context.draft.has(each) or each.is_adopted))
    keywords |= {each.id: as_keyword(each.name) for each in unwritten}
    words = Counter(word for text in keywords.values() for word in text.split())
    return " ".join(sorted(words, key=lambda word: (-words[word], word))[:SAMPLED_WORDS])


def _present_state(context: CampaignContext) -> Brief:
    """In a revision, the instruction and what stands now, in the form that the tools take."""
    if not (revision := briefs.revision_brief(context)):
        return _as_updated(context) if context.run.store.workspace.parent else {}
    built, assets = context.original.groups, context.original.assets
    groups = [
        {"name": each.name, **(group_as_arguments(built[each.id]) if each.id in built else {})}
        | standing.group_brief(context.run.standing_group(context.campaign, each), each)
        for each in context.owns
        if each.id in built or each.is_adopted
    ]
    return revision | {
        "present_ad_groups": groups,
        "present_assets": _assets_as_arguments(assets) if assets and context.sets_assets else None,
        **standing.campaign_brief(context.run.standing(context.campaign)),
    }


def _as_updated(context: CampaignContext) -> Brief:
    """What a group that joins a running campaign must fit in with."""
    campaign = context.run.standing(context.campaign)
    bids = [group.max_cpc for group in enabled(campaign.ad_groups) if group.max_cpc]
    return standing.campaign_brief(campaign) | {
        "usual_cpc": briefs.amount(median_low(bids)) if bids else None,
        "removed_texts": standing.unwanted_texts(context.run.store.standing),
    }


def _assets_as_arguments(assets: Sequence[Asset]) -> Brief:
    return {
        "sitelinks": [
            briefs.without_empty({key: getattr(link, key) for key in SitelinkArguments.model_fields})
            for link in of_type(Sitelink, assets)
        ],
        "callouts": [callout.text for callout in of_type(Callout, assets)],
        "snippets": [{"header": each.header, "values": each.values} for each in of_type(Snippet, assets)],
    }


@tool("Returns the brief again. It is already in the first message.")
def get_brief(context: CampaignContext, args: Arguments) -> Reply:
    return Reply(briefs.shared_brief(context.run) | own_brief(context), context.campaign.name)


class _Named(Arguments):
    name: str = Field(description="One of planned_ad_groups")


class UpsertArguments(GroupArguments, _Named):
    """The bases are in this order so that the schema, and so the model, starts with the name."""

    rsa: PinnedAdArguments
    second_rsa: SecondAdArguments | None = Field(None, description=SECOND_AD)


@tool(
    "Writes or replaces one planned ad group. Each variant gives a phrase keyword, one more per modifier or "
    "prefix, and an exact one: variants x (modifiers + prefixes + 2), plus extra, must be at most "
    f"{limits.GROUP_KEYWORDS.most}. Outside a brand campaign a one-word variant gets no bare phrase. "
    "The ad is your texts followed by the brand kit's.",
    writes=True,
    subject="name",
)
def upsert_ad_group(context: CampaignContext, args: UpsertArguments) -> Reply:
    return _save_group(context, args, GroupDraft())


class ChangeArguments(_Named):
    default_cpc: float | None = Field(None, description="In currency units, at most budget.max_cpc")
    cpc_rationale: str | None = Field(None, description="A few words on why, for the report")
    keywords: KeywordSpecArguments | None = Field(
        None, description="They replace the present ones, but no others_keywords"
    )
    drop_keywords: list[str] = Field([], description="The texts of keywords to stop")
    negatives: list[KeywordArguments] | None = Field(None, description="For this group only")
    rsa: PinnedAdArguments | None = Field(
        None, description="All of the group's own texts. rules.counts overrides these counts"
    )
    second_rsa: SecondAdArguments | None = Field(None, description=f"{SECOND_AD}. Empty lists remove it")


@tool(
    "Changes one planned ad group. Whatever you leave out stays exactly as it is; a new group needs "
    "default_cpc, keywords and rsa. Each variant gives a phrase keyword, one more per modifier, and an exact "
    f"one, at most {limits.GROUP_KEYWORDS.most} in all. The ad is your texts followed by the brand kit's.",
    name="upsert_ad_group",
    writes=True,
    subject="name",
)
def change_ad_group(context: CampaignContext, args: ChangeArguments) -> Reply:
    planned = context.planned(args.name)
    present = context.draft.groups.get(planned.id, GroupDraft())
    # New keywords start afresh, but an adopted one that was stopped stays so.
    earlier = present.dropped if args.keywords is None or planned.is_adopted else ()
    dropped = tuple(dict.fromkeys((*earlier, *map(normalize, args.drop_keywords))))
    return _save_group(context, args, replace(present, dropped=dropped, from_pattern=False))


def _save_group(
    context: CampaignContext, args: UpsertArguments | ChangeArguments, present: GroupDraft
) -> Reply:
    campaign, kit, rules = context.campaign, context.run.drafts.brand_kit, context.run.rules
    planned = context.planned(args.name)
    fields, bad_money = group_fields(args, context.run.input.budget.currency)
    draft, item = (
        replace(present, **fields, **option_fields(args.rsa, args.second_rsa)),
        _only_item(context, planned),
    )
    is_fit = partial(rules.text_is_fit, entity_ids=planned.entity_ids)
    if item and args.keywords and args.keywords.variants is None and not planned.is_adopted:
        draft = with_keywords_of(context, item, draft, is_fit)
    # What code adds is sound, and comes after the writer's texts, so errors keep their paths.
    if args.rsa:
        draft = with_its_subject(context, planned, draft, is_fit)
    context.on_draft(planned, draft)
    # Negatives that were set without sight of this group give way to it.
    binding = () if context.closes_early else context.draft.negatives
    warnings = refuse_errors([*bad_money, *rules.ad_group(campaign, planned, draft, kit, binding)])

    group, owners = rules.resolved(campaign, planned, draft, kit), context.keyword_owners
    keys = [each.key for each in group.keywords]
    others = {key: owner for key in keys if (owner := owners.get(key, group.name)) != group.name}
    replaced = context.draft.groups.get(planned.id)
    if context.closes_early:
        _unblock(context, group.keywords)
    context.run.store.commit(PutGroup(campaign.id, planned.id, draft))
    for keyword in context.keywords_of(replaced) if replaced else ():
        if owners.get(keyword.key) == group.name:
            del owners[keyword.key]
    owners.update(dict.fromkeys(keys, group.name) | others)

    keywords, negatives = len(group.keywords), len(group.negatives)
    headlines, descriptions = (
        sum(len(getattr(ad, name)) for ad in group.ads[:1]) for name in ("headlines", "descriptions")
    )
    result = {"ad_group": group.name, "keywords": keywords, "negatives": negatives}
    return Reply(
        result | {"merged_headlines": headlines, "merged_descriptions": descriptions},
        f"{group.name}: {keywords} kw, {negatives} neg, rsa {headlines}/{descriptions}",
        [*warnings, *shared_keyword_issues(group.keywords, others, group.name)],
    )


def _unblock(context: CampaignContext, keywords: Iterable[Keyword]) -> None:
    present = context.draft.negatives
    if blocking := blocked_searches(present, (each.text for each in keywords)):
        kept = tuple(each for each in present if each not in blocking)
        context.run.store.commit(SetNegatives(context.campaign.id, kept))


def _require_setter(context: CampaignContext) -> None:
    if not context.sets_assets:
        message = "another mission sets this campaign's negatives and assets; write your groups and finish"
        raise RefusalError(error("UNSUPPORTED", "", message))


class NegativesArguments(Arguments):
    negatives: list[KeywordArguments] = Field(description=str(limits.NEGATIVES))


@tool("Replaces the campaign's negatives. None may block one of its keywords.", writes=True)
def set_campaign_negatives(context: CampaignContext, args: NegativesArguments) -> Reply:
    return save_negatives(context, args)


def save_negatives(context: CampaignContext, args: NegativesArguments) -> Reply:
    _require_setter(context)
    negatives = keywords_from(args.negatives)
    warnings = refuse_errors(
        context.run.rules.campaign_negatives(context.campaign, negatives, context.built_groups())
    )
    context.run.store.commit(SetNegatives(context.campaign.id, negatives))
    return Reply({"negatives": len(negatives)}, counted(len(negatives), "negative"), warnings)


class SitelinkArguments(Arguments):
    text: str = Field(description=f"At most {limits.SITELINK} characters")
    description1: str = Field(
        "", description=f"At most {limits.SITELINK_LINE} characters; both lines or neither"
    )
    description2: str = ""
    url: str = Field(description="A URL from the brief, a different one for each")


class SnippetArguments(Arguments):
    header: Annotated[str, one_of(SNIPPET_HEADERS)]
    values: list[str] = Field(description=str(limits.SNIPPET_VALUES))


class AssetsArguments(Arguments):
    sitelinks: list[SitelinkArguments] = Field(description=str(limits.SITELINKS.count))
    callouts: list[str] = Field(description=str(limits.CALLOUTS))
    snippets: list[SnippetArguments] = Field([], description=str(limits.SNIPPETS))


def _sitelinks(context: CampaignContext, links: Iterable[SitelinkArguments]) -> Iterable[Sitelink]:
    for link in links:
        url = context.run.input.own_spelling(link.url) or link.url.strip()
        yield Sitelink(trim(link.text), url, trim(link.description1), trim(link.description2))


@tool("Replaces the campaign's sitelinks, callouts and structured snippets.", writes=True)
def set_assets(context: CampaignContext, args: AssetsArguments) -> Reply:
    _require_setter(context)
    campaign = context.campaign
    assets: tuple[Asset, ...] = (
        *_sitelinks(context, args.sitelinks),
        *map(Callout, trimmed(args.callouts)),
        *(Snippet(snippet.header, trimmed(snippet.values)) for snippet in args.snippets),
    )
    warnings = refuse_errors(context.run.rules.assets(campaign, assets, context.built_groups()))
    identified = assets_with_ids(assets, context.draft.assets or (), context.run.standing(campaign).assets)
    context.run.store.commit(SetAssets(campaign.id, identified))
    counts = {"sitelink": len(args.sitelinks), "callout": len(args.callouts), "snippet": len(args.snippets)}
    return Reply({"saved": True}, ", ".join(counted(each, noun) for noun, each in counts.items()), warnings)


@tool("Lists what is wrong or missing and changes nothing. Rarely needed: finish checks the same.")
def validate(context: CampaignContext, args: Arguments) -> Reply:
    issues = context.issues()
    found = {"errors": errors_in(issues), "warnings": warnings_in(issues)}
    return Reply(
        {kind: [issue.for_agent() for issue in each[:MOST_ISSUES_SHOWN]] for kind, each in found.items()},
        f"{counted(len(found['errors']), 'error')}, {counted(len(found['warnings']), 'warning')}",
    )


@tool("Ends the mission if nothing is wrong or missing. Send it last, in the same turn as your other calls.")
def finish(context: CampaignContext, args: Arguments) -> Reply:
    refuse_errors(errors_in(context.issues()))
    groups = len(context.campaign.groups if context.sets_assets else context.owns)
    return Reply({"ad_groups": groups}, counted(groups, "group"))


# Every Search mission gets the same tools, whatever its share, so that all have one cached prefix.
TOOLS = (get_brief, upsert_ad_group, set_campaign_negatives, set_assets, validate, finish)
REVISION_TOOLS = tuple(change_ad_group if each is upsert_ad_group else each for each in TOOLS)


def assignment(context: CampaignContext, max_calls: int) -> Assignment:
    tools = MissionTools(
        REVISION_TOOLS if context.run.instruction else TOOLS, context, max_calls, context.progress
    )
    return Assignment(
        prompt(*briefs.prompt_names(context.run, "campaign", "ad-text")),
        _opening(context),
        tools,
        lambda: _repair_opening(context, tools.take_writes()),
    )


def _opening(context: CampaignContext, **more: object) -> UserMessage:
    brief = own_brief(context)
    if context.closes_early:
        # There may be dozens of these missions, and each pays for its own part in full.
        del brief["campaign"]["slug"]
        brief = {key: value for key, value in brief.items() if value or key not in _WORK_SO_FAR}
    return opening_message(brief | more, briefs.shared_brief(context.run))


def _repair_opening(context: CampaignContext, writes: Sequence[Write]) -> UserMessage | None:
    """A brief for the few groups that a turn got wrong, if nothing else is left to do.

    Resending all the saved groups in order to mend one would be about a seventh of a run's price.
    """
    refused = [each for each in writes if not each.output.ok]
    named = [context.campaign.group(each.subject) for each in refused]
    left = tuple(group for group in context.owns if group in named or not context.draft.has(group))
    is_closed = not context.sets_assets or context.draft.assets is not None
    only_groups = all(group in context.owns for group in named) and len(left) == len(refused)
    if not (refused and only_groups and is_closed) or len(writes) == len(refused):
        return None
    calls = [{"arguments": each.arguments, "errors": each.output.to_json()["errors"]} for each in refused]
    return _opening(replace(context, owns=left, sets_assets=False), refused_calls=calls)
