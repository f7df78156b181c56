"""The calls of a Search campaign mission and of a patterns mission."""

from collections.abc import Iterable, Mapping

from mads_core.drafting.drafts import BrandKit, GroupDraft, Intent, ShortName
from mads_core.drafting.groups import expand_keywords
from mads_core.missions.arguments import group_as_arguments
from mads_core.offline.assets import asset_steps
from mads_core.offline.brief import Brief, keyword_stats, profile_from
from mads_core.offline.conversation import Step
from mads_core.offline.groups import GroupWriter
from mads_core.offline.repair import in_one_turn
from mads_core.support.money import to_cents


def _writer(brief: Brief, items: Iterable[Brief], parts: Iterable[Brief]) -> GroupWriter:
    campaign, kit = brief["campaign"], brief["brand_kit"] or {"headlines": (), "descriptions": ()}
    return GroupWriter(
        profile_from(brief, items),
        BrandKit(tuple(kit["headlines"]), tuple(kit["descriptions"])),
        Intent(campaign["intent"]),
        to_cents(campaign["daily_budget"]),
        [stat for part in parts for stat in keyword_stats(part)],
    )


@in_one_turn
def campaign_steps(brief: Brief) -> list[Step]:
    writer = _writer(brief, brief["entities"], [brief])
    rows = {row["id"]: row for row in brief["entities"]}
    groups = {each["name"]: _group(writer, each, rows) for each in brief["campaign"]["planned_ad_groups"]}
    steps: list[Step] = [
        ("upsert_ad_group", {"name": name, **group_as_arguments(group)}) for name, group in groups.items()
    ]
    if not brief["set_negatives_and_assets"]:
        return steps
    keywords = (
        each.text for group in groups.values() for each in expand_keywords(group.keywords, writer.intent)
    )
    words = " ".join([*keywords, brief.get("words_in_keywords", "")])
    return [*steps, *asset_steps(writer.profile, words, brief["rules"]["snippet_headers"])]


def _group(writer: GroupWriter, planned: Brief, rows: Mapping[str, Brief]) -> GroupDraft:
    advertiser, ids = writer.profile.input, planned.get("entity_ids", ())
    if writer.intent is Intent.BRAND:
        return writer.for_brand()
    if len(ids) == 1 and not advertiser.focus and (item := advertiser.items.get(ids[0])):
        row = rows[item.id]
        name = ShortName(
            row.get("short_name", item.name), tuple(row.get("shorter", ())), row.get("search", "")
        )
        return writer.for_item(item, name)
    return writer.for_topic(planned["name"])


@in_one_turn
def pattern_steps(brief: Brief) -> list[Step]:
    categories = brief["categories"]
    writer = _writer(brief, (item for each in categories for item in each["sample"]), categories)
    patterns = {
        it["category"]: writer.pattern(
            it["category"], [row.get("short_name", row["name"]) for row in it["sample"]]
        )
        for it in categories
    }
    return [
        ("set_group_pattern", {"category": key, **group_as_arguments(each)}) for key, each in patterns.items()
    ]
