"""What an optimization came to: all that its reports, and later ones, draw on."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, Self

from mads_core.agent.runner import MissionState, totals_of
from mads_core.google.account import Account, AdGroup, Campaign, Keyword, Match
from mads_core.google.changes import Change, Create, Update, diff
from mads_core.google.entity import Entity
from mads_core.google.statistics import Level, Metrics, Period
from mads_core.google.walk import Node
from mads_core.support.money import Cents
from mads_core.usage import Totals
from mads_core.workspace.import_files import CHANGES_PATH
from mads_core.workspace.status import EXIT_CODES, RunStatus
from mads_core.workspace.stored import codec, reading

RECORD = "optimize.json"
# Fewer may well be half or twice what is usual, so they do not show that all is well.
FEW_CONVERSIONS = 5


class Action(StrEnum):
    ADD_NEGATIVE = "Add negative"
    ADD_KEYWORD = "Add keyword"
    PAUSE_KEYWORD = "Pause keyword"
    PAUSE_GROUP = "Pause group"
    CHANGE_BID = "Change bid"
    CHANGE_BUDGET = "Change budget"


class Subject(StrEnum):
    """What results are pooled over."""

    SEARCH = "search"
    WORDS = "words"
    KEYWORD = "keyword"
    GROUP = "group"
    PAGE = "page"
    PRODUCT = "product"
    CAMPAIGN = "campaign"


class Verdict(StrEnum):
    """What is wasted brings next to nothing. What is costly or cheap is far from its target."""

    WASTED = "wasted"
    COSTLY = "costly"
    CHEAP = "cheap"
    WINNING = "winning"
    STARVED = "starved"


@dataclass(frozen=True, slots=True)
class Target:
    """What a conversion may cost or, with `roas`, the value that each unit spent should bring back."""

    source: Literal["advertiser", "campaign", "campaign average", "account average"]
    cpa: Cents | None = None
    roas: float | None = None

    @property
    def is_stated(self) -> bool:
        return self.source in ("advertiser", "campaign")

    def worth(self, metrics: Metrics) -> float:
        """What these results could have cost and still met it."""
        return metrics.value / self.roas if self.roas else metrics.conversions * (self.cpa or 0)

    def allows(self, metrics: Metrics) -> float:
        """The most, where a target cost was taken as a return: to meet it either way is no fault."""
        return max(self.worth(metrics), metrics.conversions * (self.cpa or 0))


@dataclass(frozen=True, slots=True)
class Evidence:
    """Without a `verdict`, the results passed no test. `name` is that of the pool, such as a page's address.

    They were held to a `target` or else to the conversions `expected` of their like.
    """

    subject: Subject
    name: str
    metrics: Metrics
    period: Period
    verdict: Verdict | None = None
    target: Target | None = None
    expected: float | None = None

    @property
    def title(self) -> str:
        """`wasted_words`"""
        return f"{self.verdict}_{self.subject}"


@dataclass(frozen=True, kw_only=True)
class ProposedChange:
    """One `Change` and its evidence. With a `held_because` it is advice, and is not in the change file.

    `was` and `becomes` hold only the entity and its parents' names, so that the change can be stored.
    `metrics` are its own, which `evidence` may pool with others'. `blocks` names the costliest of the
    searches that a negative has `blocked`.
    """

    was: Account
    becomes: Account
    metrics: Metrics
    evidence: Evidence
    reason: str
    held_because: str = ""
    blocks: tuple[str, ...] = ()
    blocked: int = 0

    @classmethod
    def of(cls, change: Create | Update, metrics: Metrics, evidence: Evidence, reason: str) -> Self:
        old, new = (change.entity, change.after) if isinstance(change, Update) else (None, change.entity)
        was, becomes = (_alone(change.node, each) for each in (old, new))
        return cls(was=was, becomes=becomes, metrics=metrics, evidence=evidence, reason=reason)

    @cached_property
    def change(self) -> Change:
        change = diff(self.was, self.becomes)[0]
        return replace(change, position=None) if isinstance(change, Create) else change

    @property
    def undoing(self) -> Change:
        """What takes it out of the account again."""
        return diff(self.becomes, self.was)[0]

    @property
    def action(self) -> Action:
        match self.change:
            case Update(fields=["daily_budget"]):
                return Action.CHANGE_BUDGET
            case Update(fields=["max_cpc"]):
                return Action.CHANGE_BID
            case Update():
                return Action.PAUSE_KEYWORD if self.change.part == "keywords" else Action.PAUSE_GROUP
        return Action.ADD_NEGATIVE if self.change.part == "negatives" else Action.ADD_KEYWORD

    @property
    def campaign(self) -> str:
        return self.change.node.owners[0].label

    @property
    def group(self) -> str:
        return "".join(each.label for each in self.change.node.owners[1:])

    @property
    def text(self) -> str:
        return getattr(self.change.entity, "text", "")

    @property
    def match(self) -> Match | None:
        return getattr(self.change.entity, "match", None)

    @property
    def before(self) -> Cents | None:
        """The bid or the daily budget."""
        return self.amount_in(self.change.node)

    @property
    def after(self) -> Cents | None:
        change = self.change
        return (
            self.amount_in(change.node._replace(entity=change.after)) if isinstance(change, Update) else None
        )

    def amount_in(self, node: Node) -> Cents | None:
        match self.action, node:
            case Action.CHANGE_BUDGET, Node(entity=Campaign() as campaign):
                return campaign.daily_budget
            case Action.CHANGE_BID, Node((_, AdGroup() as group), _, Keyword() as keyword):
                return keyword.max_cpc or group.max_cpc
        return None


def _alone(node: Node, entity: Entity | None) -> Account:
    """An account that holds only this entity, in the place of the node's."""
    inside: dict[str, Any] = {node.part: (_bare(entity),) if entity else ()}
    for parent in reversed(node.parents):
        # A search of an image campaign could become a keyword only in an ad group.
        bare = _bare(parent) if parent.PARTS else AdGroup(parent.name, id=parent.id)
        inside = {"campaigns" if isinstance(bare, Campaign) else "ad_groups": (replace(bare, **inside),)}
    return Account(**inside)


def _bare(entity: Any) -> Any:
    if isinstance(entity, Keyword):
        return entity
    kept = ("name", "id", "status", "holds", "daily_budget", "max_cpc")
    return type(entity)(**{name: getattr(entity, name) for name in kept if hasattr(entity, name)})


@dataclass(frozen=True, slots=True)
class Remark:
    """Results for which no change was proposed, and what is to be said of them.

    Of a search, the `exclusion` is the negative that the guards would let a person add, or they say
    `why_not`.
    """

    campaign: str
    group: str
    match: Match | None
    evidence: Evidence
    note: str
    exclusion: ProposedChange | None = None
    why_not: str = ""


class Fate(StrEnum):
    IN_FORCE = "in_force"
    NOT_IMPORTED = "not_imported"
    UNDONE = "undone"
    CHANGED = "changed"


@dataclass(frozen=True, slots=True)
class FollowUp:
    """How an earlier change turned out. `since` is None until a report lies mostly after its run.

    `now` is the bid or the budget today. Reports that end on `seen_on` have shown it in force.
    """

    run_id: str
    change: ProposedChange
    fate: Fate
    now: Cents | None = None
    since: Metrics | None = None
    period: Period = field(default_factory=Period)
    seen_on: date | None = None


@dataclass(frozen=True, slots=True)
class Observation:
    """`places` are the first of `count`."""

    title: str
    advice: str
    places: tuple[str, ...] = ()
    count: int = 0


@dataclass(frozen=True, slots=True)
class FileRead:
    """`remark` says why the file, or a part of it, does not count."""

    name: str
    level: Level | None
    period: Period | None
    rows: int
    remark: str


@dataclass(frozen=True, slots=True)
class SearchSpend:
    """What the reported searches cost, by what came of them."""

    converted: Cents = 0
    unconverted: Cents = 0
    to_exclude: Cents = 0
    excluded: Cents = 0


@dataclass(frozen=True, kw_only=True, repr=False)
class Optimization:
    """`changes` are in the change file and `advice` is not. After a `failure` both are empty."""

    run_dir: Path = Path()
    # The run that it was given, and whether this one is that account's next version.
    parent: str = ""
    is_version: bool = False
    made_on: date
    provider: str
    model: str | None
    is_rule_based: bool
    missions: Mapping[str, MissionState]
    business: str
    language: str
    currency: str
    period: Period
    metrics: Metrics
    # Of all campaigns before the changes, if each one's is known.
    daily_budget: Cents | None = None
    files: tuple[FileRead, ...]
    tests: int
    # Those in which earlier runs found no waste. They make the test for it stricter.
    quiet_months: int = 0
    # What keeps every result from being judged, and what limits the evidence.
    obstacle: Observation | None
    notes: tuple[str, ...]
    observations: tuple[Observation, ...]
    follow_ups: tuple[FollowUp, ...]
    # Where, what, before and after: a person's edits to the run, and how Google Ads differs from it.
    edits: tuple[tuple[str, ...], ...] = ()
    differences: tuple[tuple[str, ...], ...] = ()
    changes: tuple[ProposedChange, ...] = ()
    advice: tuple[ProposedChange, ...] = ()
    left_alone: tuple[Remark, ...] = ()
    campaigns: tuple[Remark, ...] = ()
    searches: SearchSpend = SearchSpend()
    under_review: tuple[Remark, ...] = ()
    # Each file to import after the case that it is for, and what no file can do.
    imports: tuple[tuple[str, str], ...] = ()
    steps: tuple[str, ...] = ()
    # The agent's own words.
    summary: str = ""
    failure: str = ""

    @property
    def change_file(self) -> Path | None:
        return self.run_dir / CHANGES_PATH if self.imports else None

    @property
    def status(self) -> RunStatus:
        return "incomplete" if self.failure else "success"

    @property
    def exit_code(self) -> int:
        return EXIT_CODES[self.status]

    @property
    def totals(self) -> Totals:
        return totals_of(self.missions)

    def record(self) -> bytes:
        return codec(Optimization).dump_json(self, exclude={"run_dir"}, exclude_defaults=True)


def read_optimization(run_dir: Path) -> Optimization:
    with reading(path := run_dir / RECORD):
        stored: Optimization = codec(Optimization).validate_json(path.read_bytes())
    return replace(stored, run_dir=run_dir)
