"""Fitting finished drafts to changed input, as far as that takes no judgement."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from mads_core.drafting.drafts import (
    CampaignDraft,
    Drafts,
    GroupDraft,
    Intent,
    PlannedCampaign,
    PlannedGroup,
    ShortName,
)
from mads_core.drafting.stock import emptied_categories, is_emptied, is_stocked
from mads_core.errors import InputError
from mads_core.google.account import Account, App, Match
from mads_core.google.assets import Asset
from mads_core.google.pins import position_of
from mads_core.google.walk import texts_of
from mads_core.input import Input
from mads_core.input.bidding import strategies_for
from mads_core.input.item_ids import ItemIds, with_known_ids
from mads_core.input.model import Budget, CatalogItem
from mads_core.issues import errors_in
from mads_core.rules import Rulebook
from mads_core.run.renames import Renames
from mads_core.support.money import Cents, apportion_above
from mads_core.support.text import base_language, few, length, normalize
from mads_core.support.urls import normalize_url, without_variant


def with_known_items(new: Input, old: Input, drafts: Drafts) -> Input:
    """The new input with the items' old ids, and with the gone items that the drafts still name."""
    problems = []
    if new.budget.currency != old.budget.currency:
        problems.append(f"budget.currency: this run's bids are in {old.budget.currency}")
    if base_language(new.business.language) != base_language(old.business.language):
        problems.append(f"business.language: this run's ads are in {old.business.language}")
    if old.merchant and any(each.is_on_feed for each in drafts.plan):
        if not new.merchant or new.merchant.id != old.merchant.id:
            problems.append(f"merchant.id: this run advertises the products of {old.merchant.id}")
        if new.focus:
            problems.append("focus: this run advertises every product of a feed")
    if problems:
        raise InputError(*(f"{problem}; generate a new account" for problem in problems))
    catalog = with_known_ids(new.catalog, old.items.values())
    groups = (group for draft in drafts.campaigns.values() for group in draft.asset_groups.values())
    named = {picture.reference for group in groups for picture in group.pictures}
    named.update(each for _, group in drafts.groups() for each in group.entity_ids)
    named.difference_update(item.id for item in catalog)
    new = replace(new, catalog=catalog, gone=tuple(item for item in old.items.values() if item.id in named))
    gone = (*new.gone, *_never_on_sale(new, old, drafts))
    return replace(new, gone=gone, emptied=emptied_categories(old, new))


def _never_on_sale(new: Input, old: Input, drafts: Drafts) -> Iterator[CatalogItem]:
    """The items that adopted groups lead to, and that have been sold out for as long as mads knows them."""

    def product(url: str) -> str:
        return without_variant(normalize_url(url) or "")

    pages = {
        product(each.final_url) for _, each in drafts.groups() if each.is_adopted and not each.entity_ids
    }
    if not (pages and new.sold_out):
        return
    pages -= {"", *(product(item.url) for item in new.items.values())}
    ids = ItemIds((*old.items, *new.items))
    for page, item in {product(item.url): item for item in new.sold_out}.items():
        if page in pages:
            yield replace(item, id=ids.new(item.name))


def budgets_within(budget: Budget, plan: Sequence[PlannedCampaign]) -> list[Cents]:
    """A paused or deleted campaign keeps its share, so that its money does not move unasked."""
    shares = [each.daily_budget for each in plan]
    if not any(shares):
        return shares
    floors = [each.kind.least_budget(budget.currency) if each.daily_budget else 0 for each in plan]
    return apportion_above(budget.daily, shares, floors, budget.currency)


class Refit:
    """Budgets keep their proportions, bids come under the cap, and pages and names are followed."""

    def __init__(
        self,
        old: Input,
        new: Input,
        rules: Rulebook,
        standing: Account,
        old_names: Mapping[str, ShortName],
        names: Mapping[str, ShortName],
    ) -> None:
        self._named_by_hand = {
            (each.id, group.id)
            for each in standing.campaigns
            for group in each.groups
            if "name" in group.by_hand
        }
        self._old, self._new, self._rules = old, new, rules
        self.renames = Renames(old, new, old_names, names)
        self._names = dict(names)
        self._gone = {item.id for item in new.gone}
        changed = ((old.items.get(item.id, item), item) for item in new.catalog)
        self._changed = {
            now.id: (was, now) for was, now in changed if was != now or now.id in self.renames.items
        }
        self._moved_items = {was.url: now.url for was, now in self._changed.values()}
        named = {page.name: page.url for page in new.business.pages}
        self._moved_pages = {page.url: named.get(page.name, page.url) for page in old.business.pages}
        self._moved_pages[old.business.url] = new.business.url

    def drafts(self, drafts: Drafts) -> Drafts:
        plan = [each.promoting(self._app(each)) for each in drafts.plan]
        refitted = drafts.with_plan(tuple(map(self._campaign, plan, self._budgets(plan))))
        refitted.names = self._names
        refitted.brand_kit = drafts.brand_kit and self.renames.texts(drafts.brand_kit)
        for campaign in refitted.plan:
            self._refit_draft(refitted, campaign, refitted.campaigns[campaign.id])
        return refitted

    def notes(self, drafts: Drafts) -> Iterator[str]:
        promoted = [each.app for each in drafts.plan if each.app]
        for app in (each for each in self._new.promotable_apps if each not in self._old.promotable_apps):
            if app in promoted and not {*self._old.apps} <= {*self._new.apps}:
                yield (
                    f"An App campaign now promotes {app.id}. Google cannot change the app of one that it "
                    "has already: in that case, generate a new account."
                )
            elif promoted and app not in promoted:
                yield f"No campaign promotes the {app.store} app: ask `mads revise`, or generate again."
        old, new = (
            (
                each.business.locations,
                each.business.excluded_locations,
                each.schedule,
                each.search_bidding,
                replace(each.google_ads, customer_id=""),
            )
            for each in (self._old, self._new)
        )
        if old != new and (adopted := [each.name for each in drafts.plan if each.is_adopted]):
            yield (
                "Campaigns that mads did not plan keep their own locations, schedule, bidding, tracking "
                f"template and labels: {few(adopted)}. Change those in account.csv."
            )

    def _app(self, campaign: PlannedCampaign) -> App | None:
        """The one that the input now has in the place of the campaign's."""
        if campaign.is_adopted or not campaign.app:
            return None
        is_the_only = len(self._old.apps) == len(self._new.apps) == 1 and campaign.app in self._old.apps
        return next(
            (each for each in self._new.apps if is_the_only or each.store == campaign.app.store), None
        )

    def _budgets(self, plan: Sequence[PlannedCampaign]) -> list[Cents]:
        if self._new.budget.daily == self._old.budget.daily or self._new.markets:
            return [each.daily_budget for each in plan]
        return budgets_within(self._new.budget, plan)

    def _page(self, url: str) -> str:
        """Where the page is now. One that is gone keeps its address, in case it returns."""
        return self._moved_items.get(url) or self._new.own_spelling(url) or self._moved_pages.get(url, url)

    def _campaign(self, campaign: PlannedCampaign, budget: Cents) -> PlannedCampaign:
        allowed = strategies_for(campaign.kind, self._new)
        return replace(
            campaign,
            daily_budget=budget,
            bidding=campaign.bidding if campaign.is_adopted or campaign.bidding in allowed else allowed[0],
            groups=tuple(self._groups(campaign)),
        )

    def _groups(self, campaign: PlannedCampaign) -> Iterator[PlannedGroup]:
        names = {normalize(group.name) for group in campaign.groups}
        for group in campaign.groups:
            is_sold_out = group.only_item in self._gone
            name, url, awaits_stock = group.name, self._page(group.final_url), False
            if group.is_adopted:
                awaits_stock = campaign.kind.traits.buys_keywords and self._awaits_stock(group)
                is_on_sale = not (is_sold_out or awaits_stock)
            elif campaign.is_on_feed:
                # Its products have pages of their own, so it outlasts the page that it was given.
                url = self._new.own_spelling(url) or self._new.home_url
                is_on_sale = not group.shelves or not self._new.shelves.keys().isdisjoint(group.shelves)
            elif campaign.kind.traits.promotes_app:
                is_on_sale = campaign.app in self._new.apps
            else:
                # A brand or generic group may only borrow an item's facts.
                is_on_sale = bool(self._new.own_spelling(url)) and not (
                    is_sold_out and campaign.intent is Intent.CATALOG
                )
                is_on_sale &= not group.offer or normalize(group.offer) in map(
                    normalize, self._new.business.offers
                )
                awaits_stock = campaign.intent is not Intent.BRAND and self._awaits_stock(group)
                is_on_sale &= not awaits_stock
                renamed = self.renames.title(name, [group.only_item or ""])
                is_free = (
                    normalize(renamed) not in names and (campaign.id, group.id) not in self._named_by_hand
                )
                if is_free and length(renamed) <= campaign.kind.traits.longest_group_name:
                    names.add(normalize(name := renamed))
            now = replace(group, name=name, final_url=url, is_on_sale=is_on_sale, awaits_stock=awaits_stock)
            yield group if now == group else now

    def _awaits_stock(self, group: PlannedGroup) -> bool:
        if group.offer or not self._new.emptied:
            return False
        # A person may have renamed it while it waits.
        return (
            not is_stocked(group.name, self._new) if group.awaits_stock else is_emptied(group.name, self._new)
        )

    def _refit_draft(self, drafts: Drafts, campaign: PlannedCampaign, draft: CampaignDraft) -> None:
        if campaign.is_adopted and campaign.kind.traits.takes_negatives:
            # It keeps the negatives that it came with, and follows the changes to the advertiser's.
            old, new = self._old.own_negatives, self._new.own_negatives
            kept = (each for each in draft.negatives if each in new or each not in old)
            draft.negatives = tuple(dict.fromkeys((*kept, *(each for each in new if each not in old))))
        draft.patterns = {
            category: self.renames.texts(self._permitted(each)) for category, each in draft.patterns.items()
        }
        draft.groups = {key: self._permitted(each) for key, each in draft.groups.items()}
        draft.assets = draft.assets and tuple(map(self._asset, draft.assets))
        for planned in campaign.groups:
            if self._changed.keys().isdisjoint(planned.entity_ids) and not self.renames.has_business:
                continue
            if texts := draft.asset_groups.get(planned.id):
                draft.asset_groups[planned.id] = self.renames.texts(texts, planned.entity_ids)
            elif written := draft.groups.get(planned.id):
                pattern = draft.patterns.get(planned.pattern or "") if written.from_pattern else None
                filled = pattern and self._rules.filled(drafts, campaign, planned, pattern)
                draft.groups[planned.id] = (
                    filled if isinstance(filled, GroupDraft) else self._group(campaign, planned, written)
                )

    def _group(self, campaign: PlannedCampaign, planned: PlannedGroup, draft: GroupDraft) -> GroupDraft:
        draft = replace(self.renames.texts(draft, planned.entity_ids), from_pattern=False)
        renamed = replace(draft, keywords=self.renames.keywords(draft.keywords, planned.entity_ids))
        if renamed == draft:
            return draft
        # A name that makes no keyword leaves the old ones, which people will search for a while yet.
        issues = errors_in(self._rules.ad_group(campaign, planned, renamed, None, ()))
        return draft if any(not issue.path.startswith(("rsa", "second_rsa")) for issue in issues) else renamed

    def _asset(self, asset: Asset) -> Asset:
        pages: dict[str, Any] = {name: self._page(getattr(asset, name)) for name in asset.URLS}
        said = set(map(normalize, texts_of(asset)))
        ids = [
            key
            for key, (was, now) in self._changed.items()
            if now.url in pages.values() or (not pages and normalize(was.name) in said)
        ]
        return self.renames.texts(replace(asset, **pages), ids)

    def _permitted(self, group: GroupDraft) -> GroupDraft:
        """With only the bids, match types and pins that the new input allows."""
        cap = self._new.budget.max_cpc
        if group.keywords.extra or group.pins:
            extra = tuple(
                replace(each, max_cpc=cap) if cap and (each.max_cpc or 0) > cap else each
                for each in group.keywords.extra
                if self._new.broad_match or each.match is not Match.BROAD
            )
            taken = set(map(position_of, self._new.pinned))
            pins = tuple(pin for pin in group.pins if position_of(pin) not in taken)
            group = replace(group, keywords=replace(group.keywords, extra=extra), pins=pins)
        if cap is None or (group.default_cpc or 0) <= cap:
            return group
        return replace(group, default_cpc=cap, cpc_rationale="Lowered to budget.max_cpc.")
