"""The rules for one advertiser: the walker's, and mads's own limits on what an agent drafts."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from itertools import chain

from mads_core.drafting.drafts import (
    BrandKit,
    Drafts,
    GroupDraft,
    Intent,
    KeywordSpec,
    PlannedCampaign,
    PlannedGroup,
)
from mads_core.drafting.groups import buys_broad, resolve_group
from mads_core.drafting.markets import shares
from mads_core.drafting.patterns import fill_pattern
from mads_core.drafting.resolve import leads_somewhere
from mads_core.drafting.subjects import item_subject, with_subject
from mads_core.google import limits
from mads_core.google.account import Account, AdGroup, AssetGroup, Campaign, Keyword, Picture
from mads_core.google.assets import Asset
from mads_core.google.editor.reader import EditorExport
from mads_core.google.entity import GENERATED, Origin
from mads_core.google.keywords import Negatives, words_of
from mads_core.google.kinds import IMAGE_KINDS, Content
from mads_core.google.limits import Slot, Span, Texts
from mads_core.google.walk import enabled, present, serving, texts_of
from mads_core.input.model import Input
from mads_core.issues import Issue, error, errors_in
from mads_core.rules.assets import drafted_assets_issues, few_assets_issues
from mads_core.rules.claims.facts import BUSINESS, Facts, Scope
from mads_core.rules.claims.listing import Claim, claims_in
from mads_core.rules.findings import count_issues, placed
from mads_core.rules.group_options import at_second_ad, extra_issues, pin_issues, second_ad_issues
from mads_core.rules.images import brief_issues
from mads_core.rules.keywords import blocked_issues, negative_issues, spelling_issues
from mads_core.rules.once import with_weak_ads_counted
from mads_core.rules.plan import plan_issues
from mads_core.rules.proofreader import DESCRIPTION, HEADLINE
from mads_core.rules.rivals import overlap_issues
from mads_core.rules.search import bid_issues, spec_issues, traced_to_spec
from mads_core.rules.strategy import planned_share_issues
from mads_core.rules.walker import RuleWalker
from mads_core.support.text import quoted

_WRITTEN_WITH: dict[Content | None, str] = {
    Content.KEYWORDS: "upsert_ad_group",
    Content.PICTURES: "upsert_asset_group",
    Content.PRODUCTS: "upsert_product_group",
}
_ANY_TEXT = Slot("text", limits.NAME, is_headline=True, takes_tags=True)


@lru_cache(maxsize=8)
def _texts_of(kit: BrandKit | None) -> frozenset[str]:
    return frozenset((*kit.headlines, *kit.descriptions) if kit else ())


def own_texts(kit_fills_ads: bool) -> tuple[Texts, Texts]:
    """How many headlines and descriptions a group has of its own. With no kit, it has all of its ad's."""
    if not kit_fills_ads:
        return limits.AD_HEADLINES, limits.AD_DESCRIPTIONS
    return limits.GROUP_HEADLINES, limits.GROUP_DESCRIPTIONS


class Rulebook:
    """Build one per run: it remembers the texts that it has read. `standing` is the account so far.

    A method costs the size of its arguments, and its issues have paths into the arguments of the tool
    that it serves. Whatever those methods accept, in any order, passes `account`.
    """

    def __init__(self, advertiser: Input, standing: Account | None = None) -> None:
        self._advertiser = advertiser
        self._standing = {campaign.id: campaign for campaign in standing.campaigns} if standing else {}
        self.facts = Facts(advertiser)
        self._markets = {each.market_name: Rulebook(each, standing) for each in advertiser.markets}
        self._walker = RuleWalker(advertiser, self.facts)
        self._negatives: dict[str, tuple[tuple[Keyword, ...], Negatives]] = {}
        self._resolved: dict[tuple[str, str], tuple[tuple[object, ...], AdGroup]] = {}

    def of(self, advertiser: Input) -> "Rulebook":
        """The rules of one of its markets, or its own. Only `planning`, `account` and `claims` span them."""
        return self._markets.get(advertiser.market_name, self)

    def brand_kit(self, kit: BrandKit) -> list[Issue]:
        return self._kit_issues(kit, limits.KIT_HEADLINES, limits.KIT_DESCRIPTIONS)

    def _kit_issues(self, kit: BrandKit, headlines: Texts, descriptions: Texts) -> list[Issue]:
        reader = self._walker.strict
        return [
            *reader.texts("headlines", kit.headlines, HEADLINE, headlines, BUSINESS),
            *reader.texts("descriptions", kit.descriptions, DESCRIPTION, descriptions, BUSINESS),
        ]

    def planning(self, drafts: Drafts) -> list[Issue]:
        """All that only a planner can repair: the plan and the brand kit. A kit may have lost lines since."""
        parts = shares(self._advertiser, drafts, Account())
        return [issue for each in parts for issue in self.of(each.advertiser)._planning(each.drafts)]

    def _planning(self, drafts: Drafts) -> list[Issue]:
        # No agent plans beside the markets.
        issues = plan_issues(self._advertiser, drafts.plan) if drafts.plan or not self._markets else []
        if drafts.brand_kit:
            any_count = Texts(Span(0, limits.AD_HEADLINES.count.most), 0)
            found = self._kit_issues(drafts.brand_kit, any_count, any_count)
            issues += (replace(each, path=f"brand_kit.{each.path}") for each in found)
        elif any(each.kind.traits.buys_keywords and not each.is_adopted for each in drafts.plan):
            issues.append(error("E12", "brand_kit", "there is no brand kit: call set_brand_kit"))
        return issues

    def resolved(
        self, campaign: PlannedCampaign, planned: PlannedGroup, draft: GroupDraft, kit: BrandKit | None
    ) -> AdGroup:
        """What `resolve_group` gives, at no cost for a group that has been checked."""
        key, asked = (campaign.id, planned.id), (draft, planned, kit, campaign.intent)
        known = self._resolved.get(key)
        if known is None or known[0] != asked:
            known = self._resolved[key] = asked, resolve_group(campaign, planned, draft, kit)
        return known[1]

    def ad_group(
        self,
        campaign: PlannedCampaign,
        planned: PlannedGroup,
        draft: GroupDraft,
        kit: BrandKit | None,
        campaign_negatives: Sequence[Keyword],
    ) -> list[Issue]:
        """Everything but W03. The kit counts toward the ad, but its texts are `brand_kit`'s to check."""
        if not campaign.kind.traits.buys_keywords:
            return [error("E17", "name", f"a {campaign.kind} campaign takes no keyword groups")]
        group = self.resolved(campaign, planned, draft, kit)
        found = self._group_issues(campaign, planned, group, kit)
        standing = self._standing_group(campaign, planned)
        covering = [("the campaign's", self._indexed(campaign, tuple(campaign_negatives)))]
        if standing and (theirs := _theirs(standing.negatives)):
            covering.append(("the group's", Negatives(theirs)))
        words = words_of(group.keywords)
        is_traced = any(each.path == "keywords" for each in found) or any(
            each.may_block(words) for _, each in covering
        )

        def keyword_rule(text: str) -> list[Issue]:
            repair = "drop the keyword, or the negative"
            blocks = (
                issue for whose, each in covering for issue in blocked_issues("", text, each, whose, repair)
            )
            return [*spelling_issues("", text), *self._walker.unwanted("", text), *blocks]

        others = (
            [replace(standing, keywords=_theirs(standing.keywords))] if standing and draft.negatives else []
        )
        return [
            *self._draft_issues(campaign, planned, draft, group, kit),
            *(traced_to_spec(draft.keywords, group.keywords, keyword_rule) if is_traced else ()),
            *negative_issues(draft.negatives, (group, *others)),
            # A whole ad that is too short or too long is so because of the draft's own counts.
            *(
                at_second_ad(each, draft)
                for each in found
                if each.path != "keywords" and (each.code != "E13" or draft.pinned)
            ),
        ]

    def _group_issues(
        self, campaign: PlannedCampaign, planned: PlannedGroup, group: AdGroup, kit: BrandKit | None
    ) -> list[Issue]:
        """A writer may keep the texts that an adopted ad came with, whatever mads makes of them."""
        standing = self._standing_group(campaign, planned) if planned.is_adopted else None
        if standing is None:
            return self._walker.ad_group(campaign.id, campaign.kind, group, _texts_of(kit))
        kept = frozenset(text for ad in standing.ads for text in texts_of(ad))
        found = self._walker.ad_group(campaign.id, campaign.kind, group, kept)
        return [issue for issue in found if issue.text not in kept]

    def _draft_issues(
        self,
        campaign: PlannedCampaign,
        planned: PlannedGroup,
        draft: GroupDraft,
        group: AdGroup,
        kit: BrandKit | None,
    ) -> Iterator[Issue]:
        is_whole = not planned.is_adopted
        if is_whole or draft.default_cpc is not None:
            yield from bid_issues("default_cpc", draft.default_cpc or 0, self._advertiser.budget)
        if is_whole or draft.keywords != KeywordSpec():
            is_brand = campaign.intent is Intent.BRAND
            yield from spec_issues(
                draft.keywords, group.keywords, is_brand=is_brand, is_addition=not is_whole
            )
        if draft.keywords.extra:
            is_broad = buys_broad(self._advertiser, campaign, self._standing.get(campaign.id))
            yield from extra_issues(draft.keywords, self._advertiser.budget, may_be_broad=is_broad)
        yield from count_issues("negatives", len(draft.negatives), limits.NEGATIVES, "negative")
        yield from pin_issues(draft.pins, group, self._advertiser.pinned) if draft.pins else ()
        own, standing = own_texts(kit is not None and is_whole), self._standing_group(campaign, planned)
        yield from second_ad_issues(draft, own, standing, is_adopted=not is_whole)
        # Once code has added to a group's texts, only the whole ad's counts hold.
        if (is_whole or draft.headlines or draft.descriptions) and not draft.pinned:
            headlines, descriptions = own
            yield from count_issues("rsa.headlines", len(draft.headlines), headlines.count, "headline")
            yield from count_issues(
                "rsa.descriptions", len(draft.descriptions), descriptions.count, "description"
            )

    def filled(
        self, drafts: Drafts, campaign: PlannedCampaign, planned: PlannedGroup, pattern: GroupDraft
    ) -> GroupDraft | list[Issue]:
        """The pattern's group, if it passes the same rules as one written on its own; else why not."""
        item, business = self._advertiser.items[planned.entity_ids[0]], self._advertiser.business
        name, stored = drafts.names.get(item.id), drafts.campaigns[campaign.id]
        is_fit = partial(self.text_is_fit, entity_ids=planned.entity_ids)
        draft = fill_pattern(pattern, item, name, business.language, is_fit)
        if isinstance(draft, Issue):
            return [draft]
        # An ad that already runs without pins gets none.
        if name and ((earlier := stored.groups.get(planned.id)) is None or earlier.pinned):
            draft = with_subject(draft, item_subject(item, name), business, is_fit, pattern.headlines)
        return errors_in(self.ad_group(campaign, planned, draft, drafts.brand_kit, stored.negatives)) or draft

    def campaign_negatives(
        self, campaign: PlannedCampaign, negatives: Sequence[Keyword], groups: Iterable[AdGroup]
    ) -> list[Issue]:
        standing = self._standing.get(campaign.id)
        theirs = (
            replace(each, keywords=_theirs(each.keywords))
            for each in (enabled(standing.ad_groups) if standing else ())
        )
        return [
            *count_issues("negatives", len(negatives), limits.NEGATIVES, "negative"),
            *(
                issue
                for index, each in enumerate(negatives)
                for issue in spelling_issues(f"negatives[{index}]", each.text)
            ),
            *negative_issues(negatives, (*groups, *theirs)),
        ]

    def assets(
        self, campaign: PlannedCampaign, assets: Sequence[Asset], groups: Iterable[AdGroup]
    ) -> list[Issue]:
        return [
            *drafted_assets_issues(assets, self._advertiser, is_addition=campaign.is_adopted),
            *self._walker.assets(assets, (ad for group in groups for ad in group.ads)),
            *(() if campaign.is_adopted else few_assets_issues(assets, self._advertiser)),
        ]

    def asset_group(self, campaign: PlannedCampaign, planned: PlannedGroup, group: AssetGroup) -> list[Issue]:
        if campaign.kind not in IMAGE_KINDS:
            return [error("E17", "name", f"a {campaign.kind} campaign takes no asset groups")]
        return self._walker.asset_group(campaign.kind, replace(group, items=planned.entity_ids))

    def image_briefs(self, campaign: PlannedCampaign, pictures: Sequence[Picture]) -> list[Issue]:
        if campaign.kind not in IMAGE_KINDS:
            return [error("E17", "images", f"a {campaign.kind} campaign takes no pictures")]
        return list(brief_issues(campaign.kind, pictures, self._advertiser.items))

    def campaign(
        self, drafts: Drafts, campaign: PlannedCampaign, only: Collection[PlannedGroup] | None = None
    ) -> list[Issue]:
        """What is wrong or missing in one campaign's drafts or, with `only`, in just those groups."""
        draft, issues = drafts.campaigns[campaign.id], list(_missing(drafts, campaign, only))
        for planned in campaign.groups if only is None else only:
            found: list[Issue] = []
            if written := draft.groups.get(planned.id):
                group = self.resolved(campaign, planned, written, drafts.brand_kit)
                found = self._group_issues(campaign, planned, group, drafts.brand_kit)
            elif texts := draft.asset_groups.get(planned.id):
                briefs = (
                    []
                    if planned.is_adopted and not texts.pictures
                    else self.image_briefs(campaign, texts.pictures)
                )
                found = self.asset_group(campaign, planned, texts) + briefs
            issues += placed(found, campaign, planned) if planned.is_on_sale else ()
        if only is None:
            issues += self._walker.assets(
                [each for each in draft.assets or () if leads_somewhere(each, self._advertiser)], ()
            )
        return placed(issues, campaign)

    def account(self, drafts: Drafts, account: Account) -> list[Issue]:
        """The final check."""
        parts = shares(self._advertiser, drafts, present(account))
        found = (self.of(each.advertiser)._account(each.drafts, each.account) for each in parts)
        return [*chain.from_iterable(found), *overlap_issues(self._advertiser)]

    def _account(self, drafts: Drafts, account: Account) -> list[Issue]:
        drafted = self._planning(drafts)
        for planned in drafts.plan:
            drafted += placed(_missing(drafts, planned, None), planned)
        idle = _idle(drafts, account) if drafted else set()
        return [
            *(issue for issue in drafted if idle.isdisjoint((issue.address[:1], issue.address))),
            *planned_share_issues(self._advertiser, drafts.plan, drafts.plan),
            *with_weak_ads_counted(self._walker.account(EditorExport(account), _texts_of(drafts.brand_kit))),
            *(issue for campaign in account.campaigns for issue in self._picture_issues(campaign)),
        ]

    def claims(self, account: Account, kit: BrandKit | None) -> list[Claim]:
        """Each claim that the texts make, beside the fact that bears it out."""
        found = (
            claims_in(each.account, self.of(each.advertiser).facts, _texts_of(kit))
            for each in shares(self._advertiser, Drafts(), account)
        )
        return list(dict.fromkeys(chain.from_iterable(found)))

    def text_is_fit(self, text: str, entity_ids: Sequence[str] = ()) -> bool:
        """Whether code may use this text: nothing avoided, editorial, unfounded, in capitals or a rival's."""
        issues = self._walker.strict.text("", text, _ANY_TEXT, tuple(entity_ids))
        return not any(issue.code in ("E04", "E05", "E40", "E41", "W01", "W02") for issue in issues)

    def text_is_sound(self, text: str, slot: Slot, scope: Scope) -> bool:
        return not errors_in(self.text("", text, slot, scope))

    def text(self, path: str, text: str, slot: Slot, scope: Scope) -> list[Issue]:
        return self._walker.strict.text(path, text, slot, scope)

    def blocks(self, campaign: PlannedCampaign, drafted: tuple[Keyword, ...], search: str) -> bool:
        """Whether the advertiser, or a negative of this campaign, rules out this search."""
        return bool(self._walker.unwanted("", search)) or any(
            self._indexed(campaign, drafted).blocking(search)
        )

    def _standing_group(self, campaign: PlannedCampaign, planned: PlannedGroup) -> AdGroup | None:
        return self._standing_groups.get((campaign.id, planned.id))

    @cached_property
    def _standing_groups(self) -> dict[tuple[str, str], AdGroup]:
        return {(key, group.id): group for key, each in self._standing.items() for group in each.ad_groups}

    def _indexed(self, campaign: PlannedCampaign, drafted: tuple[Keyword, ...]) -> Negatives:
        known = self._negatives.get(campaign.id)
        if known is None or known[0] != drafted:
            standing = self._standing.get(campaign.id, Campaign(""))
            shared = (each for one in standing.negative_lists for each in enabled(one.negatives))
            negatives = Negatives((*drafted, *_theirs(standing.negatives), *shared))
            known = self._negatives[campaign.id] = drafted, negatives
        return known[1]

    def _picture_issues(self, campaign: Campaign) -> Iterator[Issue]:
        takes = IMAGE_KINDS.get(campaign.kind)
        if takes and takes.needs_logo and campaign.origin is Origin.AGENT and self._advertiser.logo is None:
            message = f"{campaign.kind} needs a logo: set [brand] logo in business.toml"
            yield from placed([error("E18", "logo", message)], campaign)
        for group in (each for each in enabled(campaign.asset_groups) if each.pictures):
            issues = list(brief_issues(campaign.kind, group.pictures, self._advertiser.items))
            for index, picture in enumerate(group.pictures):
                if not picture.file:
                    message = f"the picture {quoted(picture.id)} was not drawn: resume with an image provider"
                    issues.append(error("E20", f"images[{index}]", message, picture.id))
            yield from placed(issues, campaign, group)


def _theirs(keywords: Iterable[Keyword]) -> tuple[Keyword, ...]:
    """Those that serve and that no draft gives."""
    return tuple(each for each in enabled(keywords) if each.origin not in GENERATED)


def _missing(
    drafts: Drafts, campaign: PlannedCampaign, only: Collection[PlannedGroup] | None
) -> Iterator[Issue]:
    draft, buys_keywords = drafts.campaigns[campaign.id], campaign.kind.traits.buys_keywords
    tool = _WRITTEN_WITH.get(campaign.kind.traits.content)
    for group in campaign.groups if only is None else only:
        if not (draft.has(group) or group.is_adopted):
            issue = error("E12", "ad_groups", f"{quoted(group.name)} is not built: call {tool}")
            yield from placed([issue], campaign, group)
    if only is None and buys_keywords and draft.assets is None and not campaign.is_adopted:
        yield error("E12", "assets", "the campaign has no assets: call set_assets")


def _idle(drafts: Drafts, account: Account) -> set[tuple[str, ...]]:
    """The planned campaigns and groups that are written but do not serve. Their plan's faults do no harm."""
    written: set[tuple[str, ...]] = {
        (each.id, group.id) for each, group in drafts.groups() if drafts.campaigns[each.id].has(group)
    }
    running = serving(account).campaigns
    return (written | {address[:1] for address in written}) - {
        *((each.id,) for each in running),
        *((each.id, group.id) for each in running for group in each.groups),
    }
