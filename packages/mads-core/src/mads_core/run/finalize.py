"""From finished drafts to the run's account: pages, pictures, cross negatives, the merge and the rules."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from mads_core.defaults import PARALLEL
from mads_core.drafting.cross_negatives import add_cross_negatives, without_unwanted_keywords
from mads_core.drafting.drafts import Drafts
from mads_core.drafting.feed import off_dead_pages
from mads_core.drafting.markets import Share, shares, together
from mads_core.drafting.prices import with_prices
from mads_core.drafting.promotions import with_promotions
from mads_core.drafting.resolve import resolve_account
from mads_core.drafting.texts import reworded
from mads_core.events import Emit, Step
from mads_core.google.account import Account, Campaign, Keyword
from mads_core.google.changes import field_title
from mads_core.google.entity import Entity, Hold, Origin
from mads_core.google.keywords import Negatives
from mads_core.google.merge import merge, overruled
from mads_core.google.walk import rebuilt
from mads_core.images import ImageModel
from mads_core.input import Input
from mads_core.issues import Issue, error, errors_in
from mads_core.rules import Rulebook
from mads_core.rules.pages import (
    UrlCheck,
    UrlChecker,
    page_issues,
    urls_of,
    with_page_holds,
    without_dead_pages,
)
from mads_core.run.config import RunConfig
from mads_core.run.pinned_lines import with_pinned_lines
from mads_core.support.text import counted, few
from mads_core.web import Web
from mads_core.workspace.state import Version
from mads_core.workspace.stored import StoredRun


@dataclass(slots=True)
class Finalized:
    """`url_checks` is None when the check was skipped."""

    version: Version
    issues: list[Issue] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    url_checks: tuple[UrlCheck, ...] | None = None


@dataclass(frozen=True)
class Finalizer:
    run: StoredRun
    rules: Rulebook
    config: RunConfig
    emit: Emit = lambda event: None
    checker: UrlChecker | None = None
    image_model: ImageModel | None = None
    web: Web | None = None

    async def assembled(self) -> Finalized:
        """The account that the drafts give now, merged into the one that stands. It is not checked yet."""
        workspace = self.run.workspace
        resolved = [self._drafted(each) for each in self._shares(self._standing)]
        drafted = together(part for part, _ in resolved)
        notes = list(dict.fromkeys(note for _, some in resolved for note in some))
        checks, dead, can_draw, skips = None, set[str](), True, self.config.skip_dead_pages
        # Pages come before pictures, so that none is paid for that would lead to a dead one.
        if self.checker:
            checks = await self.checker.check(urls_of(merged := self._merged(drafted)))
            # With every page gone it is the site that is down, and that pauses no account.
            skips &= not self._standing.campaigns or any(each.verdict != "dead" for each in checks)
            if skips:
                dead = {each.url for each in checks if each.verdict == "dead"}
                drafted = together(off_dead_pages(part, own, dead) for own, _, part in self._shares(drafted))
                drafted, left_out = without_dead_pages(drafted, self._standing, checks)
                notes += left_out
            can_draw = skips or not errors_in(_page_issues(merged, checks))
        parts, skipped = [], []
        for advertiser, drafts, part in self._shares(drafted):
            priced = with_prices(part, drafts, advertiser, self.rules.of(advertiser).text_is_sound, dead)
            drawn, picture_notes = await self._with_pictures(
                advertiser, priced, self.image_model if can_draw else None
            )
            crossed, not_added = add_cross_negatives(drawn, drafts.plan, advertiser.business)
            parts.append(crossed)
            notes += picture_notes
            skipped += not_added
        whole = together(parts)
        added = _negatives_in(whole) - _negatives_in(drafted)
        self.emit(Step("cross-negatives", f"{added} added, {len(skipped)} skipped"))
        account, line_notes = with_pinned_lines(self._merged(whole), workspace)
        if checks:
            account = with_page_holds(account, checks, pauses=skips)
        notes += [*skipped, *line_notes, *_overruled_notes(self._base, whole, account)]
        return Finalized(Version(account, whole), [], notes, checks)

    async def checked(self, result: Finalized) -> Finalized:
        workspace, account, checks = self.run.workspace, result.version.account, result.url_checks
        if self.checker and checks is None:
            checks = await self.checker.check(urls_of(account))
        self.emit(Step("validate", counted(len(account.campaigns), "campaign")))
        # Faults that the account came with block nothing, nor do any in a campaign that mads leaves alone.
        known, planned = set(workspace.known_faults), {each.id for each in self._drafts.plan}
        foreign = {
            (each.id,) for each in account.campaigns if each.origin is Origin.LIVE and each.id not in planned
        }
        issues = [
            _excused(issue) if issue.fault in known or issue.address[:1] in foreign else issue
            for issue in self.rules.account(self._drafts, account)
        ]
        self.emit(Step("url-check", "skipped" if checks is None else counted(len(checks), "URL")))
        if not result.version.drafted.campaigns and self._drafts.plan:
            issues.append(error("E15", "url", "every landing page is dead, so nothing is left to export"))
        return Finalized(result.version, issues + _page_issues(account, checks or ()), result.notes, checks)

    @cached_property
    def _drafts(self) -> Drafts:
        return self.run.workspace.all_drafts

    def _shares(self, account: Account) -> list[Share]:
        return shares(self.run.workspace.input, self._drafts, account)

    def _drafted(self, share: Share) -> tuple[Account, list[str]]:
        rules = self.rules.of(share.advertiser)
        drafted = resolve_account(*share, rules.resolved)
        if self.run.workspace.parent:
            drafted = without_unwanted_keywords(drafted, share.advertiser)
        return with_promotions(drafted, share.drafts, share.advertiser, rules.text_is_sound)

    @cached_property
    def _standing(self) -> Account:
        parts = self.run.workspace.parts.values()
        return reworded(self.run.standing, (each for part in parts for each in part.rewriting.wordings))

    @property
    def _base(self) -> Account:
        return self.run.version.drafted if self.run.version else self.run.inheritance.drafted

    def _merged(self, drafted: Account) -> Account:
        if not self._standing.campaigns:
            return drafted
        budgets = {each.id: each.daily_budget for each in self._drafts.plan}
        cap = self.run.workspace.input.budget.max_cpc
        unwanted = self.run.workspace.input.unwanted

        def settled(entity: Entity, part: str) -> Entity:
            # The plan has followed people's budgets, and only a new total or a planner has moved them since.
            if isinstance(entity, Campaign) and entity.daily_budget and entity.id in budgets:
                return replace(entity, daily_budget=budgets[entity.id])
            if part == "keywords" and entity.origin is Origin.OPTIMIZE and _is_unwanted(entity, unwanted):
                return entity.with_hold(Hold.DROPPED)
            if cap and isinstance(entity, Keyword) and (entity.max_cpc or 0) > cap:
                is_ours = entity.origin is not Origin.LIVE and not entity.was_set_by_hand("max_cpc")
                return replace(entity, max_cpc=cap) if is_ours else entity
            return entity

        return rebuilt(merge(self._base, self._standing, drafted), settled)

    async def _with_pictures(
        self, advertiser: Input, drafted: Account, model: ImageModel | None
    ) -> tuple[Account, list[str]]:
        if not any(group.pictures for campaign in drafted.campaigns for group in campaign.asset_groups):
            return drafted, []
        from mads_core.images.step import draw_pictures

        return await draw_pictures(
            drafted,
            advertiser,
            model,
            self.web,
            self.run.run_dir,
            max_images=self.config.max_images,
            parallel=self.config.parallel or PARALLEL,
            emit=self.emit,
            earlier=self._standing,
        )


def _is_unwanted(keyword: Entity, unwanted: Negatives) -> bool:
    """The advertiser's negatives overrule what results once called for."""
    return isinstance(keyword, Keyword) and not keyword.by_hand and any(unwanted.blocking(keyword.text))


def _page_issues(account: Account, checks: tuple[UrlCheck, ...]) -> list[Issue]:
    found = page_issues(account, checks)
    return [_excused(issue) if node.entity.origin is Origin.LIVE else issue for node, issue in found]


def _excused(issue: Issue) -> Issue:
    if issue.severity != "error":
        return issue
    return replace(issue, severity="warning", message=f"{issue.message} (the account already had this)")


def _negatives_in(account: Account) -> int:
    return sum(len(campaign.negatives) for campaign in account.campaigns)


def _overruled_notes(base: Account, drafted: Account, merged: Account) -> Iterator[str]:
    kept = [
        f"the {field_title(name).lower()} of {change.node.place}"
        for change, name in (overruled(base, drafted, merged) if base.campaigns else ())
        if name != "daily_budget"
    ]
    if kept:
        yield f"Kept as you set it, though mads would now change it: {few(kept)}."
