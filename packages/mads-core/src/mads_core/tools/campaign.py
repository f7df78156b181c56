"""The Search campaign mission: keywords and ads for the groups that it owns, then negatives and assets."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from itertools import islice
from typing import Annotated

from pydantic import AfterValidator, Field

from mads_core.agent import UserMessage, opening_message
from mads_core.drafts import GroupDraft, PlannedGroup
from mads_core.google import limits
from mads_core.google.account import Assets, Callout, Sitelink, Snippet
from mads_core.google.snippets import SNIPPET_HEADERS
from mads_core.input.model import CatalogItem
from mads_core.issues import error, errors_in, warnings_in
from mads_core.mission import Assignment, prompt
from mads_core.text import clean, counted
from mads_core.toolkit import (
    MOST_ISSUES_SHOWN,
    Arguments,
    MissionTools,
    RefusalError,
    Reply,
    Write,
    refuse_errors,
    tool,
)
from mads_core.tools import briefs
from mads_core.tools.arguments import (
    GroupArguments,
    KeywordArguments,
    cleaned,
    group_as_arguments,
    group_fields,
    keywords_as_arguments,
    keywords_from,
)
from mads_core.tools.briefs import Brief
from mads_core.tools.completion import completed_from
from mads_core.tools.desks import CampaignDesk
from mads_core.workspace.changes import PutGroup, SetAssets, SetNegatives

# A mission that only closes a large campaign sees a sample of it.
SAMPLED_GROUPS = 10
SAMPLED_WORDS = 80
# With fewer saved calls than this to leave behind, a new conversation saves next to nothing.
FEWEST_SAVED_TO_REOPEN = 3


def own_brief(desk: CampaignDesk) -> Brief:
    advertiser, draft = desk.run.input, desk.draft
    shown = desk.owns or desk.campaign.groups[:: max(1, len(desk.campaign.groups) // SAMPLED_GROUPS)]
    built = [draft.groups[group.name] for group in shown if group.name in draft.groups]
    planned = [_planned_group(desk, group) for group in desk.owns]
    is_sampled = desk.closes and len(desk.owns) < len(desk.campaign.groups)
    return {
        "campaign": briefs.campaign_brief(desk.campaign) | {"planned_ad_groups": planned},
        "set_negatives_and_assets": desk.closes,
        "entities": [_entity(desk, item) for item in _entities(desk, shown)],
        "built_ad_groups": [_built_group(desk, group) for group in built],
        "campaign_negatives": keywords_as_arguments(draft.negatives),
        "assets_set": draft.assets is not None,
    } | briefs.without_empty(
        {
            "keyword_data": briefs.keyword_data_for(desk.owns, advertiser),
            "words_in_keywords": _commonest_words(desk) if is_sampled else None,
            **_present_state(desk),
        }
    )


def _planned_group(desk: CampaignDesk, group: PlannedGroup) -> Brief:
    """Without what only repeats its one item."""
    item = _only_item(desk, group)
    implied = {"final_url": item.url, "theme": item.category} if item else {}
    return {key: value for key, value in briefs.group_brief(group).items() if value != implied.get(key)}


def _entity(desk: CampaignDesk, item: CatalogItem) -> Brief:
    """A Search ad has no photo, and only a mission that writes sitelinks has a use for the page."""
    unused = ("has_photo",) if desk.closes else ("has_photo", "url")
    return {key: value for key, value in briefs.item_brief(item).items() if key not in unused}


def _only_item(desk: CampaignDesk, group: PlannedGroup) -> CatalogItem | None:
    return desk.run.input.items.get(group.entity_ids[0]) if len(group.entity_ids) == 1 else None


def _entities(desk: CampaignDesk, groups: Sequence[PlannedGroup]) -> list[CatalogItem]:
    """The groups' own items and, when the business names too few pages for sitelinks, a few others."""
    advertiser = desk.run.input
    items = briefs.entities_of(groups, advertiser)
    wanted = limits.ADVISED_SITELINKS + 2 - len(advertiser.business.pages) - len(items) if desk.closes else 0
    others = (item for item in advertiser.catalog if item not in items)
    return items + list(islice(others, max(wanted, 0)))


def _built_group(desk: CampaignDesk, group: GroupDraft) -> Brief:
    return {
        "name": group.name,
        "keywords": len(desk.keywords_of(group)),
        "negatives": len(group.negatives),
        "default_cpc": briefs.amount(group.default_cpc),
    }


def _commonest_words(desk: CampaignDesk) -> str:
    words = Counter(word for keyword in desk.keyword_owners for word in keyword.text.split())
    return " ".join(sorted(words, key=lambda word: (-words[word], word))[:SAMPLED_WORDS])


def _present_state(desk: CampaignDesk) -> Brief:
    """In a revision, the instruction and what stands now, in the form that the tools take."""
    if not (revision := briefs.revision_brief(desk)):
        return {}
    built, assets = desk.original.groups, desk.original.assets
    groups = [{"name": g.name, **group_as_arguments(built[g.name])} for g in desk.owns if g.name in built]
    return revision | {
        "present_ad_groups": groups,
        "present_assets": _assets_as_arguments(assets) if assets and desk.closes else None,
    }


def _assets_as_arguments(assets: Assets) -> Brief:
    return {
        "sitelinks": [
            briefs.without_empty({key: asdict(link)[key] for key in SitelinkArguments.model_fields})
            for link in assets.sitelinks
        ],
        "callouts": [callout.text for callout in assets.callouts],
        "snippets": [{"header": snippet.header, "values": snippet.values} for snippet in assets.snippets],
    }


@tool("Returns the brief again. It is already in the first message.")
def get_brief(desk: CampaignDesk, args: Arguments) -> Reply:
    return Reply(briefs.shared_brief(desk.run) | own_brief(desk), desk.campaign.name)


class _Named(Arguments):
    name: str = Field(description="One of planned_ad_groups")


class UpsertArguments(GroupArguments, _Named):
    """The bases are in this order so that the schema, and so the model, starts with the name."""


@tool(
    "Writes or replaces one planned ad group. Each variant gives a phrase keyword, one more per modifier, "
    "and an exact one: variants x (modifiers + 2), plus extra, must be at most "
    f"{limits.GROUP_KEYWORDS.most}. Outside a brand campaign a one-word variant gets no bare phrase. "
    "The ad is your texts followed by the brand kit's.",
    writes=True,
    subject="name",
)
def upsert_ad_group(desk: CampaignDesk, args: UpsertArguments) -> Reply:
    campaign, kit, rules = desk.campaign, desk.run.drafts.brand_kit, desk.run.rules
    planned = desk.planned(args.name)
    fields, bad_money = group_fields(args, desk.run.input.budget.currency)
    draft = GroupDraft(name=planned.name, **fields)
    if args.keywords.variants is None and (item := _only_item(desk, planned)):
        draft = completed_from(item, draft, lambda text: rules.text_is_fit(text, planned.entity_ids))
    warnings = refuse_errors(
        [*bad_money, *rules.ad_group(campaign, planned, draft, kit, desk.draft.negatives)]
    )

    group, owners = rules.resolved(campaign, planned, draft, kit), desk.keyword_owners
    others = {each: owner for each in group.keywords if (owner := owners.get(each, group.name)) != group.name}
    replaced = desk.draft.groups.get(group.name)
    desk.run.store.commit(PutGroup(campaign.slug, draft))
    for keyword in desk.keywords_of(replaced) if replaced else ():
        if owners.get(keyword) == group.name:
            del owners[keyword]
    owners.update(dict.fromkeys(group.keywords, group.name) | others)

    keywords, negatives = len(group.keywords), len(group.negatives)
    headlines, descriptions = len(group.ads[0].headlines), len(group.ads[0].descriptions)
    result = {"ad_group": group.name, "keywords": keywords, "negatives": negatives}
    return Reply(
        result | {"merged_headlines": headlines, "merged_descriptions": descriptions},
        f"{group.name}: {keywords} kw, {negatives} neg, rsa {headlines}/{descriptions}",
        [*warnings, *rules.shared_keywords(group, others)],
    )


def _require_closing(desk: CampaignDesk) -> None:
    if not desk.closes:
        message = "another mission sets this campaign's negatives and assets; write your groups and finish"
        raise RefusalError(error("UNSUPPORTED", "", message))


class NegativesArguments(Arguments):
    negatives: list[KeywordArguments] = Field(description=str(limits.NEGATIVES))


@tool("Replaces the campaign's negatives. None may block one of its keywords.", writes=True)
def set_campaign_negatives(desk: CampaignDesk, args: NegativesArguments) -> Reply:
    _require_closing(desk)
    negatives = keywords_from(args.negatives)
    warnings = refuse_errors(desk.run.rules.campaign_negatives(negatives, desk.built_groups()))
    desk.run.store.commit(SetNegatives(desk.campaign.slug, negatives))
    return Reply({"negatives": len(negatives)}, counted(len(negatives), "negative"), warnings)


class SitelinkArguments(Arguments):
    text: str = Field(description=f"At most {limits.SITELINK} characters")
    description1: str = Field(
        "", description=f"At most {limits.SITELINK_LINE} characters; both lines or neither"
    )
    description2: str = ""
    url: str = Field(description="A URL from the brief, a different one for each")


def _known_header(header: str) -> str:
    if header not in SNIPPET_HEADERS:
        raise ValueError(f"must be one of {', '.join(SNIPPET_HEADERS)}")
    return header


class SnippetArguments(Arguments):
    header: Annotated[str, AfterValidator(_known_header)] = Field(
        json_schema_extra={"enum": [*SNIPPET_HEADERS]}
    )
    values: list[str] = Field(description=str(limits.SNIPPET_VALUES))


class AssetsArguments(Arguments):
    sitelinks: list[SitelinkArguments] = Field(description=str(limits.SITELINKS.count))
    callouts: list[str] = Field(description=str(limits.CALLOUTS))
    snippets: list[SnippetArguments] = Field([], description=str(limits.SNIPPETS))


def _sitelinks(desk: CampaignDesk, links: Iterable[SitelinkArguments]) -> Iterable[Sitelink]:
    for link in links:
        url = desk.run.input.own_spelling(link.url) or link.url.strip()
        yield Sitelink(clean(link.text), url, clean(link.description1), clean(link.description2))


@tool("Replaces the campaign's sitelinks, callouts and structured snippets.", writes=True)
def set_assets(desk: CampaignDesk, args: AssetsArguments) -> Reply:
    _require_closing(desk)
    assets = Assets(
        tuple(_sitelinks(desk, args.sitelinks)),
        tuple(map(Callout, cleaned(args.callouts))),
        tuple(Snippet(snippet.header, cleaned(snippet.values)) for snippet in args.snippets),
    )
    warnings = refuse_errors(desk.run.rules.assets(assets, desk.built_groups()))
    desk.run.store.commit(SetAssets(desk.campaign.slug, assets))
    counts = {"sitelink": assets.sitelinks, "callout": assets.callouts, "snippet": assets.snippets}
    return Reply(
        {"saved": True}, ", ".join(counted(len(each), noun) for noun, each in counts.items()), warnings
    )


@tool("Lists what is wrong or missing and changes nothing. Rarely needed: finish checks the same.")
def validate(desk: CampaignDesk, args: Arguments) -> Reply:
    issues = desk.run.rules.campaign(desk.run.drafts, desk.campaign.slug, desk.scope)
    found = {"errors": errors_in(issues), "warnings": warnings_in(issues)}
    return Reply(
        {kind: [issue.for_agent() for issue in each[:MOST_ISSUES_SHOWN]] for kind, each in found.items()},
        f"{counted(len(found['errors']), 'error')}, {counted(len(found['warnings']), 'warning')}",
    )


@tool("Ends the mission if nothing is wrong or missing. Send it last, in the same turn as your other calls.")
def finish(desk: CampaignDesk, args: Arguments) -> Reply:
    refuse_errors(errors_in(desk.run.rules.campaign(desk.run.drafts, desk.campaign.slug, desk.scope)))
    groups = len(desk.campaign.groups if desk.closes else desk.owns)
    return Reply({"ad_groups": groups}, counted(groups, "group"))


# Every Search mission gets the same tools, whatever its share, so that all have one cached prefix.
TOOLS = (get_brief, upsert_ad_group, set_campaign_negatives, set_assets, validate, finish)


def assignment(desk: CampaignDesk, max_calls: int) -> Assignment:
    tools = MissionTools(TOOLS, desk, max_calls, desk.progress)
    return Assignment(
        prompt(*briefs.prompt_names(desk.run, "campaign", "ad-text")),
        opening_message(own_brief(desk), briefs.shared_brief(desk.run)),
        tools,
        lambda: _repair_opening(desk, tools.take_writes()),
    )


def _repair_opening(desk: CampaignDesk, writes: Sequence[Write]) -> UserMessage | None:
    """A brief for the few groups that a turn got wrong, if nothing else is left to do.

    Resending all the saved groups in order to mend one would be about a seventh of a run's price.
    """
    refused = [each for each in writes if not each.output.ok]
    named = [desk.campaign.group(each.subject) for each in refused]
    left = tuple(group for group in desk.owns if group in named or group.name not in desk.draft.groups)
    is_closed = not desk.closes or desk.draft.assets is not None
    only_groups = all(group in desk.owns for group in named) and len(left) == len(refused)
    if not (refused and only_groups and is_closed) or len(writes) - len(refused) < FEWEST_SAVED_TO_REOPEN:
        return None
    calls = [{"arguments": each.arguments, "errors": each.output.to_json()["errors"]} for each in refused]
    brief = own_brief(replace(desk, owns=left, closes=False)) | {"refused_calls": calls}
    return opening_message(brief, briefs.shared_brief(desk.run))
