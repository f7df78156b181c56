"""The image campaign mission: the texts of its asset groups, and a brief for each of their pictures."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from itertools import islice
from typing import Literal

from pydantic import Field

from mads_core.agent import opening_message
from mads_core.drafts import PlannedGroup
from mads_core.google import limits
from mads_core.google.account import AssetGroup, Kind, Picture, Ratio
from mads_core.images.port import reference_use
from mads_core.issues import Issue, error
from mads_core.mission import Assignment, prompt
from mads_core.text import clean, counted, normalize, tidy
from mads_core.toolkit import Arguments, MissionTools, RefusalError, Reply, refuse_errors, tool
from mads_core.tools import briefs
from mads_core.tools.arguments import cleaned
from mads_core.tools.briefs import Brief
from mads_core.tools.campaign import finish, validate
from mads_core.tools.desks import CampaignDesk, RunDesk
from mads_core.workspace.changes import PutAssetGroup

MOST_OTHER_PHOTOS = 10

_TEXT_LISTS = ("headlines", "long_headlines", "descriptions", "search_themes")


def shared_brief(run: RunDesk) -> Brief:
    shared = briefs.shared_brief(run)
    del shared["rules"]
    return shared | briefs.without_empty({"design": run.input.design})


def own_brief(desk: CampaignDesk) -> Brief:
    written = desk.draft.asset_groups
    built = [written[group.name] for group in desk.owns if group.name in written]
    planned = [briefs.group_brief(group) for group in desk.owns]
    entities = briefs.entities_of(desk.owns, desk.run.input)
    originals = desk.original.asset_groups
    return {
        "campaign": briefs.campaign_brief(desk.campaign) | {"planned_asset_groups": planned},
        "entities": [briefs.item_brief(item) | {"has_photo": bool(item.image)} for item in entities],
        "built_asset_groups": [
            {"name": group.name, "headlines": len(group.headlines), "images": len(group.pictures)}
            for group in built
        ],
        "image_rules": _image_rules(desk),
    } | briefs.without_empty(
        {
            "other_photos": _other_photos(desk),
            **briefs.revision_brief(desk),
            "present_asset_groups": [
                _as_arguments(originals[g.name]) for g in desk.owns if g.name in originals
            ],
        }
    )


def _image_rules(desk: CampaignDesk) -> Brief:
    takes = limits.IMAGE_KINDS[desk.campaign.kind]
    texts = {name: str(rule) for name in _TEXT_LISTS if (rule := getattr(takes, name))}
    return texts | {
        "ratios": list(takes.ratios),
        "needs": [" or ".join(choice) for choice in takes.needs],
        "advised": dict(takes.advised),
        "pictures_per_group": _pictures_per_group(desk),
        "reference_required": _needs_references(desk),
    }


def _pictures_per_group(desk: CampaignDesk) -> int:
    """An equal share of the run's pictures, but never fewer than Google requires."""
    groups = sum(len(each.groups) for each in desk.run.drafts.plan if each.kind is not Kind.SEARCH)
    share = min(desk.run.max_images // max(groups, 1), limits.PICTURES.most)
    return max(share, len(limits.IMAGE_KINDS[desk.campaign.kind].needs))


def _needs_references(desk: CampaignDesk) -> bool:
    return reference_use(desk.run.image_model) == "required"


def _other_photos(desk: CampaignDesk) -> list[Brief]:
    """Photos for a group that must have some and whose own items have none, its landing page's first."""
    advertiser = desk.run.input

    def has_photo(group: PlannedGroup) -> bool:
        return any(item.image for item in briefs.entities_of([group], advertiser))

    pages = {group.final_url for group in desk.owns if not has_photo(group)}
    if not (pages and _needs_references(desk)):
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
def get_brief(desk: CampaignDesk, args: Arguments) -> Reply:
    return Reply(shared_brief(desk.run) | own_brief(desk), desk.campaign.name)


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
def upsert_asset_group(desk: CampaignDesk, args: TextArguments) -> Reply:
    campaign, planned = desk.campaign, desk.planned(args.name)
    group = replace(
        desk.draft.asset_groups.get(planned.name) or AssetGroup(planned.name),
        # An App ad carries the name that the store gives the app.
        business_name="" if campaign.kind is Kind.APP_INSTALLS else clean(args.business_name),
        headlines=cleaned(args.headlines),
        long_headlines=cleaned(args.long_headlines),
        descriptions=cleaned(args.descriptions),
        search_themes=tuple(map(normalize, args.search_themes)),
    )
    warnings = refuse_errors(desk.run.rules.asset_group(campaign, planned, group))
    desk.run.store.commit(PutAssetGroup(campaign.slug, group))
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
def set_image_briefs(desk: CampaignDesk, args: ImagesArguments) -> Reply:
    planned = desk.planned(args.asset_group, "asset_group")
    pictures = tuple(
        Picture(each.id.strip(), Ratio(each.ratio), tidy(each.prompt), each.reference.strip())
        for each in args.images
    )
    group = desk.draft.asset_groups.get(planned.name)
    issues = [*desk.run.rules.image_briefs(desk.campaign, pictures), *_drawing_issues(desk, pictures, group)]
    if group is None:
        message = f"{planned.name!r} has no texts yet: call upsert_asset_group, then this again"
        raise RefusalError(error("E12", "asset_group", message), *issues)
    warnings = refuse_errors(issues)
    if len(pictures) >= _pictures_per_group(desk):
        # Advice to add pictures would only have the agent write briefs that are never drawn.
        warnings = [issue for issue in warnings if issue.code != "W06"]
    desk.run.store.commit(PutAssetGroup(desk.campaign.slug, replace(group, pictures=pictures)))
    return Reply(
        {"asset_group": group.name, "images": len(pictures)},
        f"{group.name}: {counted(len(pictures), 'image brief')}",
        warnings,
    )


def _drawing_issues(
    desk: CampaignDesk, pictures: Sequence[Picture], group: AssetGroup | None
) -> Iterator[Issue]:
    """What this run's image model cannot draw, or would draw twice: Google refuses a repeated picture."""
    photos_only, kept = _needs_references(desk), group.pictures if group else ()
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


def assignment(desk: CampaignDesk, max_calls: int) -> Assignment:
    return Assignment(
        prompt(*briefs.prompt_names(desk.run, "image-campaign", "ad-text")),
        opening_message(own_brief(desk), shared_brief(desk.run)),
        MissionTools(TOOLS, desk, max_calls, desk.progress),
    )
