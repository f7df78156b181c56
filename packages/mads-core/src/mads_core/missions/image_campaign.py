"""The image campaign mission: the texts of its asset groups, and a brief for each of their pictures."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from itertools import islice
from typing import Literal

from pydantic import Field

from mads_core.agent import opening_message
from mads_core.agent.runner import Assignment, prompt
from mads_core.agent.tools import Arguments, MissionTools, RefusalError, Reply, refuse_errors, tool
from mads_core.drafting.drafts import PlannedGroup
from mads_core.google import limits
from mads_core.google.account import AssetGroup, Picture
from mads_core.google.kinds import IMAGE_KINDS, Ratio
from mads_core.images.port import reference_use
from mads_core.issues import Issue, error
from mads_core.missions import briefs, standing
from mads_core.missions.arguments import trimmed
from mads_core.missions.briefs import Brief
from mads_core.missions.campaign import finish, validate
from mads_core.missions.contexts import CampaignContext, RunContext
from mads_core.support.text import counted, normalize, tidy, trim
from mads_core.workspace.journal import PutAssetGroup

MOST_OTHER_PHOTOS = 10
# A campaign on a feed leaves pictures for so many more groups.
_CATEGORIES_TO_COME = 3

_TEXT_LISTS = ("headlines", "long_headlines", "descriptions", "search_themes")


def shared_brief(run: RunContext) -> Brief:
    shared = briefs.shared_brief(run)
    del shared["rules"]
    return shared | briefs.without_empty({"design": run.input.design})


def own_brief(context: CampaignContext) -> Brief:
    written = context.draft.asset_groups
    built = [written[group.id] for group in context.owns if group.id in written]
    planned = [briefs.group_brief(group) for group in context.owns]
    entities = briefs.entities_of(context.owns, context.run.input)
    return {
        "mission": "image_campaign",
        "campaign": briefs.campaign_brief(context.campaign) | {"planned_asset_groups": planned},
        "entities": [briefs.item_brief(item) | {"has_photo": bool(item.image)} for item in entities],
        "built_asset_groups": [
            {"name": group.name, "headlines": len(group.headlines), "images": len(group.pictures)}
            for group in built
        ],
        "image_rules": _image_rules(context),
    } | briefs.without_empty(
        {
            "other_photos": _other_photos(context),
            **briefs.revision_brief(context),
            "present_asset_groups": [
                _as_arguments(group) | standing.group_brief(group, each)
                for each in context.owns
                if isinstance(group := context.run.standing_group(context.campaign, each), AssetGroup)
            ],
        }
    )


def _image_rules(context: CampaignContext) -> Brief:
    takes = IMAGE_KINDS[context.campaign.kind]
    texts = {name: str(rule) for name in _TEXT_LISTS if (rule := getattr(takes, name))}
    return texts | {
        "ratios": list(takes.ratios),
        "needs": [" or ".join(choice) for choice in takes.needs],
        "advised": dict(takes.advised),
        "pictures_per_group": _pictures_per_group(context),
        "reference_required": _needs_references(context),
    }


def _pictures_per_group(context: CampaignContext) -> int:
    """An equal share of the run's pictures, but never fewer than Google requires."""
    run = context.run
    campaigns = (each for each in run.drafts.plan if each.kind in IMAGE_KINDS and not each.is_adopted)
    groups = [run.standing_group(each, group) for each in campaigns for group in each.groups]
    spare = _CATEGORIES_TO_COME if context.campaign.is_on_feed else 0
    share = min(run.max_images // max(len(groups) + spare, 1), limits.PICTURES.most)
    if spare and None in groups:
        drawn = sum(len(group.pictures) for group in groups if isinstance(group, AssetGroup))
        share = min(share, (run.max_images - drawn) // groups.count(None))
    return max(share, len(IMAGE_KINDS[context.campaign.kind].needs))


def _needs_references(context: CampaignContext) -> bool:
    return reference_use(context.run.image_model) == "required"


def _other_photos(context: CampaignContext) -> list[Brief]:
    """Photos for a group that must have some and whose own items have none, its landing page's first."""
    advertiser = context.run.input

    def has_photo(group: PlannedGroup) -> bool:
        return any(item.image for item in briefs.entities_of([group], advertiser))

    pages = {group.final_url for group in context.owns if not has_photo(group)}
    if not (pages and _needs_references(context)):
        return []
    photos = sorted(
        (item for item in advertiser.catalog if item.image), key=lambda item: item.url not in pages
    )
    return [
        briefs.without_empty({"id": item.id, "name": item.name, "category": item.category})
        for item in islice(photos, MOST_OTHER_PHOTOS)
    ]


def _as_arguments(group: AssetGroup) -> Brief:
    images = [
        briefs.without_empty({key: asdict(picture)[key] for key in BriefArguments.model_fields})
        for picture in group.pictures
    ]
    texts = {key: getattr(group, key) for key in TextArguments.model_fields}
    return briefs.without_empty(texts | {"images": images})


@tool("Returns the brief again. It is already in the first message.")
def get_brief(context: CampaignContext, args: Arguments) -> Reply:
    return Reply(shared_brief(context.run) | own_brief(context), context.campaign.name)


class TextArguments(Arguments):
    name: str = Field(description="One of planned_asset_groups")
    business_name: str = Field(description=f"At most {limits.BUSINESS_NAME} characters")
    headlines: list[str] = Field(description="As image_rules.headlines says")
    long_headlines: list[str] = Field([], description="Performance Max only, where they are required")
    descriptions: list[str] = Field(description="As image_rules.descriptions says")
    search_themes: list[str] = Field([], description="Performance Max only")


@tool(
    "Writes or replaces the texts of one planned asset group. Its image briefs are kept.",
    writes=True,
    subject="name",
)
def upsert_asset_group(context: CampaignContext, args: TextArguments) -> Reply:
    campaign, planned = context.campaign, context.planned(args.name)
    group = replace(
        context.draft.asset_groups.get(planned.id) or AssetGroup(planned.name),
        # An App ad carries the name that the store gives the app.
        business_name="" if campaign.kind.traits.promotes_app else trim(args.business_name),
        headlines=trimmed(args.headlines),
        long_headlines=trimmed(args.long_headlines),
        descriptions=trimmed(args.descriptions),
        search_themes=tuple(map(normalize, args.search_themes)),
    )
    warnings = refuse_errors(context.run.rules.asset_group(campaign, planned, group))
    context.run.store.commit(PutAssetGroup(campaign.id, planned.id, group))
    counts = {name: len(getattr(group, name)) for name in _TEXT_LISTS}
    return Reply(
        {"asset_group": group.name, **counts, "images": len(group.pictures)},
        f"{group.name}: {counted(counts['headlines'], 'headline')}, "
        f"{counted(counts['descriptions'], 'description')}",
        warnings,
    )


class BriefArguments(Arguments):
    id: str = Field(description="A short slug, unique in the group; it becomes the file name")
    ratio: Literal["landscape", "square", "portrait", "vertical"] = Field(
        description="1.91:1, 1:1, 4:5 or 9:16; one of image_rules.ratios"
    )
    prompt: str = Field(description=f"What the picture shows, in English; {limits.PICTURE_PROMPT} characters")
    reference: str = Field("", description="The id of a catalog item whose photo the picture must show")


class ImagesArguments(Arguments):
    asset_group: str = Field(description="A group already written with upsert_asset_group")
    images: list[BriefArguments] = Field(
        description=f"At most image_rules.pictures_per_group, and never over {limits.PICTURES.most}"
    )


@tool(
    "Replaces all the image briefs of one asset group. The pictures are made after the mission, and each new "
    "or changed brief is paid for.",
    writes=True,
    subject="asset_group",
)
def set_image_briefs(context: CampaignContext, args: ImagesArguments) -> Reply:
    planned = context.planned(args.asset_group, "asset_group")
    pictures = tuple(
        Picture(each.id.strip(), Ratio(each.ratio), tidy(each.prompt), each.reference.strip())
        for each in args.images
    )
    group = context.draft.asset_groups.get(planned.id)
    issues = [
        *context.run.rules.image_briefs(context.campaign, pictures),
        *_drawing_issues(context, pictures, group),
    ]
    if group is None:
        message = f"{planned.name!r} has no texts yet: call upsert_asset_group, then this again"
        raise RefusalError(error("E12", "asset_group", message), *issues)
    warnings = refuse_errors(issues)
    if len(pictures) >= _pictures_per_group(context):
        # Advice to add pictures would only have the agent write briefs that are never drawn.
        warnings = [issue for issue in warnings if issue.code != "W06"]
    context.run.store.commit(
        PutAssetGroup(context.campaign.id, planned.id, replace(group, pictures=pictures))
    )
    return Reply(
        {"asset_group": group.name, "images": len(pictures)},
        f"{group.name}: {counted(len(pictures), 'image brief')}",
        warnings,
    )


def _drawing_issues(
    context: CampaignContext, pictures: Sequence[Picture], group: AssetGroup | None
) -> Iterator[Issue]:
    """What this run's image model cannot draw, or would draw twice: Google refuses a repeated picture."""
    photos_only, kept = _needs_references(context), group.pictures if group else ()
    first_ids: dict[tuple[str, ...], str] = {}
    for index, picture in enumerate(pictures):
        if photos_only and not picture.reference:
            if picture not in kept:
                message = "this run only fits catalog photos: give the id of an item that has one"
                yield error("E19", f"images[{index}].reference", message)
            continue
        result = (picture.ratio, picture.reference, "" if photos_only else picture.prompt)
        if (first := first_ids.setdefault(result, picture.id)) != picture.id:
            differing = "reference" if photos_only else "prompt"
            message = f"this gives the same picture as {first!r}: change its ratio or {differing}, or drop it"
            yield error("E16", f"images[{index}]", message)


TOOLS = (get_brief, upsert_asset_group, set_image_briefs, validate, finish)


def assignment(context: CampaignContext, max_calls: int) -> Assignment:
    return Assignment(
        prompt(*briefs.prompt_names(context.run, "image-campaign", "ad-text")),
        opening_message(own_brief(context), shared_brief(context.run)),
        MissionTools(TOOLS, context, max_calls, context.progress),
    )
