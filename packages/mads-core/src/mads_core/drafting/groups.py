"""From one group's draft to its ad group: keyword expansion, and the merge of its ads with the brand kit."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

from mads_core.drafting.drafts import (
    SECOND_AD,
    BrandKit,
    GroupDraft,
    Intent,
    KeywordSpec,
    PlannedCampaign,
    PlannedGroup,
)
from mads_core.google import limits
from mads_core.google.account import (
    AdGroup,
    Campaign,
    Keyword,
    Match,
    Pin,
    SearchAd,
)
from mads_core.google.entity import Origin
from mads_core.google.keywords import is_one_word
from mads_core.google.pins import position_of
from mads_core.google.text_merge import with_pins_in_order
from mads_core.input import Input
from mads_core.support.text import as_shown, normalize


def expand_keywords(spec: KeywordSpec, intent: Intent) -> tuple[Keyword, ...]:
    variants, modifiers = _distinct(spec.variants), _distinct(spec.modifiers)
    # One word as a phrase would match any search that holds it; only a brand's name is worth that.
    phrases = {variant for variant in variants if intent is Intent.BRAND or not is_one_word(variant)}
    phrases.update(f"{variant} {modifier}" for variant in variants for modifier in modifiers)
    phrases.update(f"{prefix} {variant}" for variant in variants for prefix in _distinct(spec.prefixes))
    pairs = [(text, Match.PHRASE) for text in sorted(phrases)]
    if spec.exact_heads:
        pairs += [(variant, Match.EXACT) for variant in variants]
    bids = dict.fromkeys(pairs) | {(normalize(each.text), each.match): each.max_cpc for each in spec.extra}
    return tuple(Keyword(text, match, bid) for (text, match), bid in bids.items())


def buys_broad(advertiser: Input, campaign: PlannedCampaign, standing: Campaign | None) -> bool:
    """Only bids that follow conversions keep it in check, and it would undo a campaign for one name."""
    is_theirs = standing and (campaign.is_adopted or standing.was_set_by_hand("bidding"))
    strategy = standing.bidding.strategy if standing and is_theirs else campaign.bidding
    is_for_a_name = campaign.intent in (Intent.BRAND, Intent.COMPETITOR)
    return advertiser.broad_match and strategy.needs_tracking and not is_for_a_name


def matched(draft: GroupDraft, is_broad: bool) -> GroupDraft:
    """With a broad keyword for each variant of several words, or else with none at all."""
    spec = draft.keywords
    if is_broad:
        heads = (Keyword(text, Match.BROAD) for text in _distinct(spec.variants) if not is_one_word(text))
        extra = (*heads, *spec.extra)
    else:
        extra = tuple(each for each in spec.extra if each.match is not Match.BROAD)
    return draft if extra == spec.extra else replace(draft, keywords=replace(spec, extra=extra))


def _distinct(texts: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, map(normalize, texts))))


def merge_texts(own: tuple[str, ...], shared: tuple[str, ...], most: int) -> tuple[str, ...]:
    said = set(map(normalize, own))
    return (*own, *[text for key, text in _keyed(shared).items() if key not in said])[:most]


# Every ad of an account is merged with the same kit.
@lru_cache(maxsize=8)
def _keyed(texts: tuple[str, ...]) -> dict[str, str]:
    return {normalize(text): text for text in texts}


def resolve_group(
    campaign: PlannedCampaign, planned: PlannedGroup, draft: GroupDraft, kit: BrandKit | None
) -> AdGroup:
    """All that the draft itself gives."""
    # An adopted ad has only its own texts.
    kit = kit if kit and not planned.is_adopted else BrandKit((), ())
    if campaign.intent is Intent.COMPETITOR:
        # Keyword insertion would put the rival's name in the ad.
        lists = (kit.headlines, kit.descriptions)
        kit = BrandKit(*(tuple(text for text in texts if as_shown(text) == text) for texts in lists))
    origin = Origin.PATTERN if draft.from_pattern else Origin.AGENT
    ad = SearchAd(
        draft.headlines,
        draft.descriptions,
        planned.final_url,
        draft.path1,
        draft.path2,
        id="ad",
        origin=origin,
    )
    ads = [completed(ad, draft, kit)] if draft.headlines or not planned.is_adopted else []
    if draft.second_headlines:
        headlines = merge_texts(draft.second_headlines, draft.pinned, limits.AD_HEADLINES.count.most)
        second = replace(ad, headlines=headlines, descriptions=draft.second_descriptions, id=SECOND_AD)
        # The first ad's descriptions only make up the least count.
        spare = draft.descriptions[: max(0, limits.AD_DESCRIPTIONS.count.least - len(kit.descriptions))]
        ads.append(completed(second, draft, replace(kit, descriptions=(*kit.descriptions, *spare))))
    keywords = expand_keywords(draft.keywords, campaign.intent)
    return AdGroup(
        planned.name,
        draft.default_cpc,
        tuple(each for each in keywords if each.text not in draft.dropped) if draft.dropped else keywords,
        tuple(dict.fromkeys(draft.negatives)),
        tuple(ads) if campaign.kind.traits.buys_keywords else (),
        items=planned.entity_ids,
        id=planned.id,
        origin=origin,
    )


def completed(ad: SearchAd, draft: GroupDraft, kit: BrandKit) -> SearchAd:
    """With the kit's texts and its pins. A writer who pins a first headline has chosen what stands there."""
    ad = replace(
        ad,
        headlines=merge_texts(ad.headlines, kit.headlines, limits.AD_HEADLINES.count.most),
        descriptions=merge_texts(ad.descriptions, kit.descriptions, limits.AD_DESCRIPTIONS.count.most),
    )
    own = [pin for pin in draft.pins if pin.text in getattr(ad, pin.among)]
    loose = [text for text in ad.headlines if all(text != pin.text for pin in own)] if own else ad.headlines
    subject = [Pin("headlines", text, 1) for text in loose if text in draft.pinned]
    # One pin would leave Google nothing to try, and the other two positions need a headline each.
    if len(subject) < 2 or len(loose) - len(subject) < 2 or "headline 1" in map(position_of, own):
        subject = []
    ad = replace(ad, pins=(*subject, *own))
    return with_pins_in_order(ad) if own else ad


def resolve_unpinned(
    campaign: PlannedCampaign, planned: PlannedGroup, draft: GroupDraft, kit: BrandKit | None
) -> AdGroup:
    """Without the subject's pins. A second ad still names it."""
    second = draft.second_headlines and merge_texts(
        draft.second_headlines, draft.pinned, limits.AD_HEADLINES.count.most
    )
    return resolve_group(campaign, planned, replace(draft, pinned=(), second_headlines=second), kit)
