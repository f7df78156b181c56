"""In a rule-based draft, the ads quote the advertiser. This keeps the quotations in step with the input."""

from collections.abc import Sequence
from dataclasses import replace

from mads_core.drafting.drafts import BrandKit, CampaignDraft, Drafts, GroupDraft, Intent, PlannedGroup
from mads_core.drafting.ids import assets_with_ids
from mads_core.drafting.quotes import Lines, Quotes
from mads_core.google import limits
from mads_core.google.account import Account, Campaign
from mads_core.google.assets import Callout
from mads_core.google.walk import of_type
from mads_core.input import Input
from mads_core.rules import Rulebook
from mads_core.support.text import distinct


def requoted(drafts: Drafts, old: Input, new: Input, rules: Rulebook, standing: Account) -> Drafts:
    """Only what the change of input adds or takes away is touched, whichever release wrote the drafts."""
    drafts = drafts.copy()
    # A category that sells out must not make a fact about it everyone's.
    categories = distinct((*old.main_categories, *new.main_categories))
    before = Quotes(old.business, old.main_categories, Rulebook(old).text_is_fit)
    after = Quotes(new.business, categories, rules.text_is_fit)
    is_everywhere = old.business != new.business or before.narrow != after.narrow
    if is_everywhere and drafts.brand_kit:
        drafts.brand_kit = _kit(drafts.brand_kit, before.shared, after.shared)
    for campaign in (each for each in drafts.plan if not each.is_adopted):
        draft = drafts.campaigns[campaign.id]
        if is_everywhere and draft.assets is not None:
            _callouts(draft, before.shared, after.shared, standing.campaign(campaign.id) or Campaign(""))
        for planned in () if campaign.is_on_feed else campaign.groups:
            written = draft.groups.get(planned.id)
            is_changed = is_everywhere or any(
                old.items.get(it) != new.items.get(it) for it in planned.entity_ids
            )
            if written and is_changed and not (written.from_pattern or planned.is_adopted):
                draft.groups[planned.id] = _group(
                    written,
                    _own(before, old, campaign.intent, planned),
                    _own(after, new, campaign.intent, planned),
                )
    return drafts


def _own(quotes: Quotes, advertiser: Input, intent: Intent, planned: PlannedGroup) -> Lines:
    if intent is Intent.BRAND:
        return quotes.of_brand
    item = None if advertiser.focus else advertiser.items.get(planned.only_item or "")
    return quotes.of_item(item) if item else quotes.about(planned.name)


def _followed(present: Sequence[str], old: Sequence[str], new: Sequence[str], place: int) -> tuple[str, ...]:
    """The `new` lines where the `old` stood, or else at `place`. One that was left out stays out."""
    if old == new:
        return tuple(present)
    at = next((index for index, text in enumerate(present) if text in old), place)
    quoted = [text for text in new if text in present or text not in old]
    others = distinct(present, (*old, *quoted))
    return (*others[:at], *quoted, *others[at:])


def _kit(kit: BrandKit, old: Lines, new: Lines) -> BrandKit:
    return BrandKit(
        # The first headline is the business's name.
        _followed(kit.headlines, old.headlines, new.headlines, 1)[: limits.AD_HEADLINES.count.most],
        _followed(kit.descriptions, old.descriptions, new.descriptions, 0),
    )


def _group(draft: GroupDraft, old: Lines, new: Lines) -> GroupDraft:
    return replace(
        draft,
        headlines=_followed(draft.headlines, old.headlines, new.headlines, len(draft.headlines)),
        descriptions=_followed(draft.descriptions, old.descriptions, new.descriptions, 1),
    )


def _callouts(draft: CampaignDraft, old: Lines, new: Lines, standing: Campaign) -> None:
    assets = draft.assets or ()
    present = [each.text for each in of_type(Callout, assets)]
    texts = _followed(present, old.callouts, new.callouts, 0)[: limits.CALLOUTS.count.most]
    if list(texts) != present:
        others = [each for each in assets if not isinstance(each, Callout)]
        draft.assets = (
            *others,
            *assets_with_ids(map(Callout, texts), list(of_type(Callout, assets)), standing.assets),
        )
