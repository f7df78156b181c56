"""The calls of an image campaign mission: texts within the kind's limits, and briefs for pictures."""

from collections.abc import Sequence

from mads_core.drafting.drafts import BrandKit, Intent
from mads_core.google import limits
from mads_core.google.kinds import IMAGE_KINDS, Creative, Kind, Ratio
from mads_core.offline.brief import Arguments, Brief, profile_from
from mads_core.offline.conversation import Step
from mads_core.offline.groups import GroupWriter
from mads_core.offline.kit import brand_kit
from mads_core.offline.profile import Profile
from mads_core.offline.repair import in_one_turn
from mads_core.offline.searches import Searches
from mads_core.offline.topics import find_topics, subject_of
from mads_core.support.text import distinct, length, shorten
from mads_core.support.urls import site_of

_SCENES = (
    "on a plain backdrop in soft daylight",
    "in the setting where it is used, in natural light",
    "close up, with a shallow depth of field",
    "seen from above on a simple surface",
)
_LONGEST_SUBJECT = 200


@in_one_turn
def image_steps(brief: Brief) -> list[Step]:
    kind, rules = Kind(brief["campaign"]["kind"]), brief["image_rules"]
    profile = profile_from(brief, brief["entities"], is_for_app=kind.traits.promotes_app)
    groups, items = brief["campaign"]["planned_asset_groups"], profile.input.items
    shelves = [group["name"] for group in groups if group.get("products")]
    steps: list[Step] = []
    for group in groups:
        texts = _texts(profile, IMAGE_KINDS[kind], group["name"] if group.get("products") else "", shelves)
        photos = [each for each in group.get("entity_ids", ()) if each in items and items[each].image]
        photos = photos or [item["id"] for item in brief.get("other_photos", ())]
        pictures = _pictures(IMAGE_KINDS[kind], group.get("theme") or group["name"], photos, rules)
        steps.append(("upsert_asset_group", {"name": group["name"], **texts}))
        steps.append(("set_image_briefs", {"asset_group": group["name"], "images": pictures}))
    return steps


def _texts(profile: Profile, kind: Creative, shelf: str, shelves: Sequence[str]) -> Arguments:
    """About one `shelf` of a feed or, without one, about all but the `shelves` that have a group."""
    kit, topics = brand_kit(profile), [subject_of(profile, topic.name) for topic in find_topics(profile)]
    topics = [shelf] if shelf else distinct(topics, shelves)
    if shelf:
        own = GroupWriter(profile, kit, Intent.CATALOG, 0, ()).for_topic(shelf)
        kit = BrandKit((*own.headlines, *kit.headlines), (*own.descriptions, *kit.descriptions))
    # An App ad leads to a store, so it speaks of neither the website nor what is sold there.
    # Nor does a feed's group for everything else, whose categories come and go.
    named = [] if profile.is_for_app or shelves else profile.fitting(topics, limits.HEADLINE)
    action, spare = profile.texts("kit", limits.HEADLINE)[:1], profile.texts("spare", limits.HEADLINE)
    lines = [
        *kit.descriptions,
        *([] if profile.is_for_app else profile.texts("brand_descriptions", limits.DESCRIPTION)),
    ]
    texts: Arguments = {
        "business_name": _business_name(profile),
        "headlines": _chosen(
            [*kit.headlines[:1], *action, *named[:1], *kit.headlines, *named], spare, kind.headlines
        ),
        "descriptions": _chosen(
            lines, profile.texts("spare_descriptions", limits.DESCRIPTION), kind.descriptions
        ),
    }
    if kind.long_headlines:
        texts["long_headlines"] = _chosen([text.removesuffix(".") for text in lines], [], kind.long_headlines)
    if kind.search_themes:
        texts["search_themes"] = _chosen(Searches(profile).usable(topics), [], kind.search_themes)
    return texts


def _chosen(texts: Sequence[str], spare: Sequence[str], limit: limits.Texts) -> list[str]:
    """The first texts, the last of them a short one if the kind needs one."""
    texts = distinct(texts)
    short = [text for text in (*texts, *spare) if length(text) <= (limit.one_within or limit.length)]
    return distinct([*texts[: limit.count.most - 1], *short[:1], *texts])[: limit.count.most]


def _business_name(profile: Profile) -> str:
    """The brand or, if that is too long, as many of its first words as fit."""
    words, joints = next(iter(profile.brands), "").split(), profile.language.joints
    starts = [
        " ".join(words[:end])
        for end in range(len(words), 0, -1)
        if end == len(words) or words[end - 1].lower() not in joints
    ]
    site = site_of(profile.input.business.url)
    names = [*starts, site, *site.split(".")]
    return next(
        (name for name in names if length(name) <= limits.BUSINESS_NAME and profile.rules.text_is_fit(name)),
        "",
    )


def _pictures(kind: Creative, theme: str, photos: Sequence[str], rules: Brief) -> list[Arguments]:
    """As many as Google advises, one of each ratio first. They show the advertiser's products if they can."""
    counts = kind.advised or ((Ratio.LANDSCAPE, 1), (Ratio.SQUARE, 1))
    # A photo that is only fitted gives the same picture whatever the prompt says.
    scenes = _SCENES[: len(photos)] if rules["reference_required"] else _SCENES
    subject = "the product in the reference photo" if photos else shorten(theme, _LONGEST_SUBJECT)
    pictures = [
        {
            "id": f"{ratio}-{index + 1}",
            "ratio": ratio.value,
            "prompt": f"A realistic photograph, {scene}, with nobody in view. Its subject: {subject}.",
            "reference": photos[index % len(photos)] if photos else "",
        }
        for index, scene in enumerate(scenes)
        for ratio, count in counts
        if index < count
    ]
    return pictures[: rules["pictures_per_group"]]
