"""What can happen to a workspace, each one line of the journal.

Every entry sets a value rather than adding to one, so replaying a journal twice does no harm.
"""

from dataclasses import dataclass, replace
from typing import Annotated, Literal

from pydantic import Discriminator

from mads_core.agent.runner import MissionState
from mads_core.drafting.drafts import BrandKit, CampaignDraft, Drafts, GroupDraft, PlannedCampaign, ShortName
from mads_core.drafting.texts import Outdated, rewrite
from mads_core.google.account import AssetGroup, Keyword
from mads_core.google.assets import Asset
from mads_core.rules.claims.opinions import Opinion
from mads_core.workspace.authors import PLAN, part
from mads_core.workspace.state import Work, Workspace


@dataclass(frozen=True, slots=True)
class SetBrandKit:
    kit: BrandKit
    entry: Literal["brand_kit"] = "brand_kit"

    def apply(self, workspace: Workspace) -> None:
        workspace.drafts.brand_kit = self.kit


@dataclass(frozen=True, slots=True)
class SetPlan:
    """Drafts that the new plan leaves out stay until the work is settled: the planner may think again."""

    plan: tuple[PlannedCampaign, ...]
    entry: Literal["plan"] = "plan"

    def apply(self, workspace: Workspace) -> None:
        workspace.drafts.plan = self.plan
        for campaign in self.plan:
            workspace.drafts.campaigns.setdefault(campaign.id, CampaignDraft())


@dataclass(frozen=True, slots=True)
class DropUnplanned:
    entry: Literal["drop_unplanned"] = "drop_unplanned"

    def apply(self, workspace: Workspace) -> None:
        workspace.drafts = workspace.drafts.with_plan(workspace.drafts.plan)
        workspace.authors.pop(PLAN, None)


@dataclass(frozen=True, slots=True)
class SetDrafts:
    drafts: Drafts
    entry: Literal["drafts"] = "drafts"

    def apply(self, workspace: Workspace) -> None:
        workspace.drafts = self.drafts


@dataclass(frozen=True, slots=True)
class PutNames:
    names: dict[str, ShortName]
    entry: Literal["names"] = "names"

    def apply(self, workspace: Workspace) -> None:
        workspace.drafts.names.update(self.names)


@dataclass(frozen=True, slots=True)
class Tell:
    """What the report is to say. Its verdict opens with the `cautions`."""

    notes: tuple[str, ...] = ()
    cautions: tuple[str, ...] = ()
    entry: Literal["tell"] = "tell"

    def apply(self, workspace: Workspace) -> None:
        workspace.notes = tuple(dict.fromkeys((*workspace.notes, *self.notes)))
        workspace.cautions = tuple(dict.fromkeys((*workspace.cautions, *self.cautions)))


@dataclass(frozen=True, slots=True)
class PutGroup:
    campaign: str
    id: str
    group: GroupDraft
    entry: Literal["group"] = "group"

    def apply(self, workspace: Workspace) -> None:
        workspace.drafts.campaigns[self.campaign].groups[self.id] = self.group
        workspace.authors.pop(part("group", self.campaign, self.id), None)


@dataclass(frozen=True, slots=True)
class PutPattern:
    """A category's pattern, the groups that it filled, and the ids of those that it did not fit."""

    campaign: str
    category: str
    pattern: GroupDraft
    groups: dict[str, GroupDraft]
    misfits: tuple[str, ...]
    entry: Literal["pattern"] = "pattern"

    def apply(self, workspace: Workspace) -> None:
        draft = workspace.drafts.campaigns[self.campaign]
        if draft.patterns.get(self.category) != self.pattern:
            workspace.authors.pop(part("pattern", self.campaign, self.category), None)
        draft.patterns[self.category] = self.pattern
        draft.groups.update(self.groups)
        for misfit in self.misfits:
            if misfit in draft.groups and draft.groups[misfit].from_pattern:
                del draft.groups[misfit]


@dataclass(frozen=True, slots=True)
class PutAssetGroup:
    campaign: str
    id: str
    group: AssetGroup
    entry: Literal["asset_group"] = "asset_group"

    def apply(self, workspace: Workspace) -> None:
        workspace.drafts.campaigns[self.campaign].asset_groups[self.id] = self.group
        workspace.authors.pop(part("group", self.campaign, self.id), None)


@dataclass(frozen=True, slots=True)
class SetNegatives:
    campaign: str
    negatives: tuple[Keyword, ...]
    entry: Literal["negatives"] = "negatives"

    def apply(self, workspace: Workspace) -> None:
        workspace.drafts.campaigns[self.campaign].negatives = self.negatives


@dataclass(frozen=True, slots=True)
class SetAssets:
    campaign: str
    assets: tuple[Asset, ...]
    entry: Literal["assets"] = "assets"

    def apply(self, workspace: Workspace) -> None:
        workspace.drafts.campaigns[self.campaign].assets = self.assets
        workspace.authors.pop(part("assets", self.campaign), None)


@dataclass(frozen=True, slots=True)
class SetRequest:
    campaign: str
    work: Work
    entry: Literal["request"] = "request"

    def apply(self, workspace: Workspace) -> None:
        workspace.requested[self.campaign] = self.work


@dataclass(frozen=True, slots=True)
class SetUndone:
    text: str
    entry: Literal["undone"] = "undone"

    def apply(self, workspace: Workspace) -> None:
        workspace.undone = self.text


@dataclass(frozen=True, slots=True)
class SetWork:
    work: dict[str, Work]
    entry: Literal["work"] = "work"

    def apply(self, workspace: Workspace) -> None:
        workspace.work = self.work


@dataclass(frozen=True, slots=True)
class SetMission:
    mission: str
    state: MissionState
    entry: Literal["mission"] = "mission"

    def apply(self, workspace: Workspace) -> None:
        workspace.missions[self.mission] = self.state


@dataclass(frozen=True, slots=True)
class PutOpinions:
    opinions: dict[str, Opinion]
    entry: Literal["opinions"] = "opinions"

    def apply(self, workspace: Workspace) -> None:
        workspace.opinions.update(self.opinions)


@dataclass(frozen=True, slots=True)
class SendBack:
    """More texts to write again, numbered from `first`."""

    first: int
    texts: tuple[Outdated, ...]
    entry: Literal["send_back"] = "send_back"

    def apply(self, workspace: Workspace) -> None:
        rewriting = workspace.rewriting
        workspace.rewriting = replace(rewriting, texts=(*rewriting.texts[: self.first], *self.texts))


@dataclass(frozen=True, slots=True)
class Rewrite:
    """New texts by the numbers of the outdated ones. An empty one takes its text out."""

    texts: dict[int, str]
    entry: Literal["rewrite"] = "rewrite"

    def apply(self, workspace: Workspace) -> None:
        rewriting = workspace.rewriting
        for number, text in self.texts.items():
            for place in rewriting.texts[number].places:
                rewrite(workspace.drafts, place, rewriting.texts[number].text, text)
        workspace.rewriting = replace(rewriting, done=rewriting.done | self.texts)


@dataclass(frozen=True, slots=True)
class SetWritten:
    entry: Literal["written"] = "written"

    def apply(self, workspace: Workspace) -> None:
        workspace.written, workspace.original = True, None


@dataclass(frozen=True, slots=True)
class SetTwin:
    entry: Literal["twin"] = "twin"

    def apply(self, workspace: Workspace) -> None:
        workspace.is_twin = True


@dataclass(frozen=True, slots=True)
class InMarket:
    market: str
    change: "Annotated[Entry, Discriminator('entry')]"
    entry: Literal["in_market"] = "in_market"

    def apply(self, workspace: Workspace) -> None:
        self.change.apply(workspace.markets[self.market])


Entry = (
    InMarket
    | SetTwin
    | SetBrandKit
    | SetPlan
    | DropUnplanned
    | SetDrafts
    | PutNames
    | Tell
    | PutGroup
    | PutPattern
    | PutAssetGroup
    | SetNegatives
    | SetAssets
    | SetRequest
    | SetUndone
    | SetWork
    | SetMission
    | PutOpinions
    | SendBack
    | Rewrite
    | SetWritten
)
