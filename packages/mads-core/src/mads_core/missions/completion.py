"""What code supplies in a group, so that the model need not write it."""

from dataclasses import replace

from mads_core.drafting.drafts import GroupDraft, Intent, PlannedGroup, ShortName
from mads_core.drafting.placeholders import NAME, fill_keywords, paths_for
from mads_core.drafting.subjects import IsFit, item_subject, topic_subject, with_subject
from mads_core.input.model import CatalogItem
from mads_core.missions.contexts import CampaignContext
from mads_core.rules.rulebook import own_texts
from mads_core.support.text import normalize


def _name_of(context: CampaignContext, item: CatalogItem) -> ShortName:
    return context.run.drafts.names.get(item.id) or ShortName(item.name)


def with_keywords_of(
    context: CampaignContext, item: CatalogItem, draft: GroupDraft, is_fit: IsFit
) -> GroupDraft:
    """The draft with the item's name and aliases as its variants and, if it has no paths, with paths."""
    name = _name_of(context, item)
    filled = fill_keywords(replace(draft.keywords, variants=(NAME,)), name.searches(item.aliases))
    draft = replace(draft, keywords=replace(draft.keywords, variants=filled.variants if filled else ()))
    if draft.path1 or draft.path2:
        return draft
    path1, path2 = paths_for(item.category, name.text, is_fit)
    return replace(draft, path1=path1, path2=path2)


def with_its_subject(
    context: CampaignContext, planned: PlannedGroup, draft: GroupDraft, is_fit: IsFit
) -> GroupDraft:
    """An ad that already runs without pins gets none, and a line that a revision took out stays out."""
    earlier = context.original.groups.get(planned.id)
    headlines, descriptions = own_texts(context.run.drafts.brand_kit is not None)
    is_whole = len(draft.headlines) in headlines.count and len(draft.descriptions) in descriptions.count
    if planned.is_adopted or not (earlier.pinned if earlier else is_whole):
        return draft
    business, intent = context.run.input.business, context.campaign.intent
    item = context.run.input.items.get(planned.only_item or "")
    if item and item.id in context.run.drafts.names and intent not in (Intent.BRAND, Intent.COMPETITOR):
        subject = item_subject(item, _name_of(context, item))
        # What the writer buys is its name for the item, and as good as code's.
        subject = replace(subject, others=(*subject.others, *draft.keywords.variants))
    else:
        subject = topic_subject(planned, intent, draft, business)
    taken_out = set(map(normalize, (*earlier.headlines, *earlier.descriptions))) if earlier else set()
    return with_subject(
        draft, subject, business, lambda text: normalize(text) not in taken_out and is_fit(text)
    )
