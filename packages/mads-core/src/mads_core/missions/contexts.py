"""What a mission's tools work on."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from mads_core.agent.tools import RefusalError
from mads_core.drafting.drafts import CampaignDraft, Drafts, GroupDraft, PlannedCampaign, PlannedGroup
from mads_core.drafting.groups import expand_keywords
from mads_core.events import Progress
from mads_core.google.account import AdGroup, Campaign, Group, Keyword
from mads_core.google.entity import EVERY_FIELD, Hold
from mads_core.google.walk import enabled
from mads_core.images import ImageModel
from mads_core.input import Input
from mads_core.issues import Issue, error
from mads_core.rules import Rulebook
from mads_core.support.text import shorten, slugify
from mads_core.workspace.store import RunStore

PlanPart = Literal["campaigns", "brand_kit"]


@dataclass
class RunContext:
    """What all the missions of a run share. The plan mission works on it directly.

    With `plan_part`, that mission sets only this, while another beside it sets the rest.
    """

    store: RunStore
    rules: Rulebook
    max_ad_groups: int
    max_images: int
    image_model: ImageModel | None = None
    plan_part: PlanPart | None = None
    # By campaign id, the group that holds each keyword, so that an upsert need not read the others.
    keyword_owners: dict[str, dict[str, str]] = field(default_factory=dict)

    @property
    def input(self) -> Input:
        return self.store.workspace.input

    @property
    def drafts(self) -> Drafts:
        return self.store.workspace.drafts

    @property
    def instruction(self) -> str:
        """Empty unless the run is a revision."""
        return self.store.workspace.instruction

    @property
    def original(self) -> Drafts:
        """What stood before this run: nothing, unless it is a revision."""
        return self.store.workspace.original or Drafts()

    def mission(self, kind: str, *details: object) -> str:
        """An id that no other market's mission has."""
        return ":".join(filter(None, (kind, slugify(self.input.market_name), *map(str, details))))

    def without_known_faults(self, issues: Iterable[Issue]) -> list[Issue]:
        """A planner need not repair what the account already had, and may be unable to."""
        known = set(self.store.workspace.known_faults)
        return [each for each in issues if each.fault not in known]

    def standing(self, campaign: PlannedCampaign) -> Campaign:
        """The campaign as the account has it, with people's edits. Empty if it is new."""
        return next((each for each in self.store.standing.campaigns if each.id == campaign.id), Campaign(""))

    def standing_group(self, campaign: PlannedCampaign, group: PlannedGroup) -> Group | None:
        return self._standing_groups.get((campaign.id, group.id))

    @cached_property
    def _standing_groups(self) -> dict[tuple[str, str], Group]:
        return {(each.id, group.id): group for each in self.store.standing.campaigns for group in each.groups}


def is_open_to_agents(standing: Group | Campaign | None) -> bool:
    """Unless a person wrote it whole, or removed it."""
    if standing is None:
        return True
    return not (Hold.REMOVED_BY_HAND in standing.holds or EVERY_FIELD in standing.by_hand)


@dataclass
class CampaignContext:
    """A mission's share of one campaign: the groups that it `owns` and, if it `sets_assets`, all the rest.

    `note` is the planner's word on what to change, in a revision. A campaign that `closes_early` gets its
    negatives and assets while its groups are still being written.
    """

    run: RunContext
    campaign: PlannedCampaign
    owns: tuple[PlannedGroup, ...]
    sets_assets: bool
    note: str = ""
    closes_early: bool = False
    # Told of each group that a writer sends, whether or not it is then saved.
    on_draft: Callable[[PlannedGroup, GroupDraft], None] = lambda group, draft: None

    @property
    def draft(self) -> CampaignDraft:
        return self.run.drafts.campaigns[self.campaign.id]

    @property
    def original(self) -> CampaignDraft:
        return self.run.original.campaigns.get(self.campaign.id, CampaignDraft())

    def issues(self) -> list[Issue]:
        """In all that this mission answers for."""
        found = self.run.rules.campaign(
            self.run.drafts, self.campaign, None if self.sets_assets else self.owns
        )
        return [each for each in found if not each.address[1:]] if self.sets_only_assets else found

    @property
    def sets_only_assets(self) -> bool:
        return self.sets_assets and self.closes_early

    def planned(self, name: str, path: str = "name") -> PlannedGroup:
        """The planned group that this mission may write under that name, or a refusal."""
        if self.sets_only_assets:
            raise RefusalError(error("E12", path, "colleagues write this campaign's groups; leave them out"))
        group = self.campaign.group(name)
        if group and (group in self.owns or (self.sets_assets and not group.is_adopted)):
            return group
        yours = ", ".join(repr(each.name) for each in (self.owns or self.campaign.groups)[:20])
        raise RefusalError(
            error("E12", path, f"{shorten(name)!r} is not one of your planned groups: {yours}")
        )

    def progress(self) -> Progress:
        return Progress(sum(map(self.draft.has, self.owns)), len(self.owns))

    def built_groups(self) -> tuple[AdGroup, ...]:
        built, kit = self.draft.groups, self.run.drafts.brand_kit
        planned = (group for group in self.campaign.groups if group.id in built)
        return tuple(self.run.rules.resolved(self.campaign, group, built[group.id], kit) for group in planned)

    def keywords_of(self, group: GroupDraft) -> tuple[Keyword, ...]:
        return expand_keywords(group.keywords, self.campaign.intent)

    @property
    def keyword_owners(self) -> dict[str, str]:
        known, key = self.run.keyword_owners, self.campaign.id
        if key not in known:
            groups = (*self.run.standing(self.campaign).ad_groups, *self.built_groups())
            known[key] = {
                each.key: group.name for group in enabled(groups) for each in enabled(group.keywords)
            }
        return known[key]
