"""An edited run as one tab shows it. The templates know a `View` as `editor`."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, cast
from urllib.parse import quote, unquote

from mads_core.editing.account_edits import peers, search_ads
from mads_core.editing.edited_run import EditedRun, Step
from mads_core.editing.edits import Decide
from mads_core.editing.history import PastRun, changes_in, history
from mads_core.editing.typed import as_text
from mads_core.editing.windows import ELSEWHERE, Position, Window, Windows
from mads_core.google.account import AssetGroup, Campaign, Group, SearchAd
from mads_core.google.entity import Entity, Status
from mads_core.google.walk import Address
from mads_core.issues import Issue
from mads_core.missions.contexts import is_open_to_agents
from mads_core.report.campaigns import CampaignSummary
from mads_core.report.fields import fields_of
from mads_core.report.optimization import review
from mads_core.report.page import macros_of, render_page
from mads_core.report.revision import RevisionSummary
from mads_core.report.wording import Cell, Conclusion, anchor
from mads_core.workspace.optimization import Optimization, Remark

_ROWS, _KEYWORDS, _CAMPAIGNS, _RUNS = 50, 100, 10, 10
# A campaign shows all its cards, if it has no more than its share of these. Otherwise only a few.
_CARDS, _FEW_CARDS = 36, 4
_MOST_FAULTS = 20
_OF_THE_RUN = ("verdict", "budget", "size", "shared", "account_wide", "claims", "issues")
_OF_A_CAMPAIGN = ("head", "wide", "planned_groups")


@dataclass(frozen=True)
class Helpers:
    """What the server can call on. `push` fills the Google Ads page, if there are credentials."""

    writer: str = ""
    can_revise: bool = False
    push: object = None


@dataclass(frozen=True)
class View:
    edited_run: EditedRun
    position: Position
    helpers: Helpers

    as_text = staticmethod(as_text)
    ad_fields = fields_of(SearchAd)

    def whole(self) -> bytes:
        figures, opened = self.edited_run.stage.run.figures, self.edited_run.opened
        if self.page == "history":
            return render_page("history", figures, self, runs=history(opened.run_dir))
        if self.page == "push":
            return render_page("push", figures, self, push=self.helpers.push)
        if self.page == "optimization" and opened.optimization:
            return render_page("optimize", figures, self, review=review(opened.optimization))
        return render_page("run", figures, **self._context)

    def part(self, name: str) -> str:
        """By its `data-part`. Empty for one that is gone."""
        run = self.edited_run.stage.run
        macro, _, at = name.partition(" ")
        campaign_id, group_id, *_ = *map(unquote, at.split("/")[1:]), "", ""
        if macro == "bar":
            return str(macros_of("frame", run.figures, editor=self).bar())
        if macro in _OF_THE_RUN:
            return str(getattr(self._sections, macro)())
        for summary in (each for each in run.campaigns if each.campaign.id == campaign_id):
            if macro in _OF_A_CAMPAIGN:
                return str(getattr(self._sections, macro)(summary))
            for group in (each for each in summary.campaign.groups if each.id == group_id):
                return str(self._sections.card(summary, group))
        return ""

    @property
    def _context(self) -> dict[str, Any]:
        opened = self.edited_run.opened
        return {
            "editor": self,
            "run": self.edited_run.stage.run,
            "saved": opened.saved,
            "thumbnails": opened.thumbnails,
        }

    @cached_property
    def _sections(self) -> Any:
        return macros_of("sections", self.edited_run.stage.run.figures, **self._context)

    # The frame.

    @property
    def pages(self) -> dict[str, str]:
        """The first is the one to open."""
        pages = {"optimization": "Optimization"} if self.edited_run.opened.optimization else {}
        pages |= {"account": "Plan" if self.is_plan else "Account", "history": "History"}
        if self.helpers.push and not self.is_plan:
            pages["push"] = "Google Ads"
        return pages

    @property
    def page(self) -> str:
        return self.position.page

    @property
    def title(self) -> str:
        return self.edited_run.opened.saved.business.name

    @property
    def is_plan(self) -> bool:
        return self.edited_run.opened.is_plan

    @property
    def steps(self) -> list[Step]:
        return self.edited_run.pending

    @property
    def set_aside(self) -> list[Step]:
        return self.edited_run.set_aside

    @property
    def first_faults(self) -> list[tuple[Cell, Issue]]:
        return [
            (self.edited_run.stage.run.where(each), each) for each in self.edited_run.faults[:_MOST_FAULTS]
        ]

    @property
    def totals(self) -> str:
        """The daily total before and after, if the edits change it."""
        run = self.edited_run.stage.run
        old, new = (
            run.figures.money(each.account.daily_total) for each in (self.edited_run.opened.saved, run)
        )
        return f"{old} → {new}" if old != new else ""

    @property
    def may_replace(self) -> bool:
        """Whether saving must know if an optimization's change file has gone to Google Ads."""
        result = self.edited_run.opened.optimization
        return bool(result and result.imports and self.steps)

    def verdict(self, saved: Conclusion) -> Conclusion:
        if not self.steps:
            return saved
        figures, faults = self.edited_run.stage.run.figures, len(self.edited_run.faults)
        result = "keep the plan" if self.is_plan else "make a new run, with its files"
        text = "They are kept if you close this page, but no file has them yet."
        if faults:
            text = f"Mend {figures.counted(faults, 'error')} first. The list below leads to each."
        return Conclusion(
            "caution", figures.counted(len(self.steps), "unsaved edit"), text, f"Save, to {result}."
        )

    def download(self, path: str, run_id: str = "") -> str:
        return quote(f"files/{run_id or self.edited_run.run_id}/{path}")

    # Lists.

    @cached_property
    def _windows(self) -> Windows:
        return Windows(self.position, self.edited_run.opened.texts)

    def window(self, name: str, items: Sequence[Any], context: str = "") -> Window:
        size = _RUNS if self.page == "history" else _ROWS
        if items and isinstance(items[0], Entity):
            share = _CARDS // min(_CAMPAIGNS, len(self.edited_run.stage.run.campaigns))
            size = max(share, _FEW_CARDS) if len(items) <= share else _FEW_CARDS
        return self._windows.window(name, self._windows.matching(items, context), size)

    def keywords(self, ids: Address, part: str, items: Sequence[Entity]) -> Window:
        """In a long list, what the filter finds comes first."""
        found = self._windows.matching(items, "") if len(items) > _KEYWORDS else ()
        return self._windows.window(" ".join((*ids, part)), found or items, _KEYWORDS)

    def campaigns(self, summaries: Sequence[CampaignSummary]) -> Window:
        if self._windows.words:
            ranks = [(self._rank(each), each) for each in summaries]
            summaries = [each for rank, each in sorted(ranks, key=lambda each: each[0]) if rank <= ELSEWHERE]
        return self._windows.window("campaigns", summaries, _CAMPAIGNS)

    def _rank(self, summary: CampaignSummary) -> int:
        campaign = summary.campaign
        items = [campaign, *(summary.unwritten if self.is_plan else campaign.groups)]
        return next((rank for rank, _ in self._windows.ranked(items, campaign.name)), ELSEWHERE + 1)

    def changes_of(self, run: PastRun) -> RevisionSummary | None:
        is_wanted = run.has_changes and (run.is_small or run.run_id in self.position.shown)
        return changes_in(run.listed.run_dir, self.edited_run.opened.saved.figures) if is_wanted else None

    # Fields and buttons.

    def is_edited(self, at: Address, name: str, value: object) -> bool:
        return (at, name, value) in self.edited_run.stage.marks

    def sharers(self, entity: Entity, name: str, text: str) -> str:
        """`28 ads`, if others have this too."""
        if isinstance(entity, AssetGroup):
            return ""
        stage = self.edited_run.stage
        run = stage.run
        if isinstance(entity, SearchAd):
            count, noun = run.shared.lines.get(name, {}).get(text, 0), "ad"
            if not count and any(each.new == text for each in stage.rewordings):
                count = sum(text in getattr(ad, name) for ad in run.shared.ads)
        else:
            count, noun = len([*peers(run.account, entity)]), "campaign"
        return run.figures.counted(count, noun) if count > 1 else ""

    def an_ad_with(self, among: str, text: str) -> Address:
        ads = search_ads(self.edited_run.stage.run.account)
        return next(each.address for each in ads if text in getattr(each.entity, among))

    def takes_extras(self, campaign: Campaign) -> bool:
        return campaign.kind.traits.answers_searches

    def can_pause(self, entity: Entity) -> bool:
        """A campaign that has not started is paused already, and starts in Google Ads or by a push."""
        return not self.is_plan and (entity.status is Status.ENABLED or not entity.may_spend)

    def can_revise(self, group: Group | None) -> bool:
        return self.helpers.can_revise and not self.is_plan and is_open_to_agents(group)

    @property
    def can_decide(self) -> bool:
        return not self.edited_run.newer_run

    @property
    def _optimization(self) -> Optimization:
        return cast(Optimization, self.edited_run.opened.optimization)

    def under_review(self, key: str) -> Remark:
        return self._optimization.under_review[int(key)]

    def place_of_change(self, key: str) -> str:
        return anchor(*(each.key for each in self._optimization.changes[int(key)].change.node.owners))

    def decision(self, do: str, keys: Sequence[str]) -> tuple[dict[str, object], Step | None]:
        """The edit that a row of an optimization offers, and the step that has made it, if one has."""
        numbers = tuple(sorted(map(int, keys)))
        made = (
            each
            for each in self.steps
            if isinstance(each.edit, Decide) and (each.edit.do, each.edit.numbers) == (do, numbers)
        )
        return {"do": do, "run_id": self.edited_run.run_id, "numbers": numbers}, next(made, None)
