"""What a run stores."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

from pydantic import ConfigDict, with_config

from mads_core.agent.runner import MissionState
from mads_core.drafting.drafts import Drafts, PlannedCampaign
from mads_core.drafting.markets import joined, plan_of, shares
from mads_core.drafting.texts import Outdated
from mads_core.google.account import Account, Pin
from mads_core.google.changes import Update, apply, diff
from mads_core.google.entity import Status
from mads_core.input import Input
from mads_core.rules.claims.opinions import Opinion
from mads_core.support.text import few
from mads_core.workspace.authors import PLAN, model_name, written_parts

FORMAT_VERSION = 2

Cause = Literal["instruction", "input", "edits", "restore", "pull", "optimize"]


@dataclass(frozen=True, slots=True)
class Settings:
    """What a resume remembers. `is_rule_based` says that the provider has no model."""

    provider: str = "custom"
    model: str | None = None
    options: dict[str, str] = field(default_factory=dict)
    limits: dict[str, bool | int | float | None] = field(default_factory=dict)
    is_rule_based: bool = False

    def author_of(self, part: str) -> str:
        model = self.options.get("plan_model", self.model) if part == PLAN else self.model
        return model_name(self.provider, model)


@dataclass(frozen=True, slots=True)
class Parent:
    """The run that this one follows, and why. An adopted account follows none, and has no `run_id`.

    `from_rules` says that the account began as a rule-based draft. `has_edits` says that a person had changed
    the parent's Editor file, and `by_hand` that this run took in people's changes from anywhere. That is None
    in a run of format 1, which never looked for any.
    """

    run_id: str
    cause: Cause
    instruction: str = ""
    from_rules: bool = False
    has_edits: bool = False
    by_hand: bool | None = False
    # Its change file was never imported, and this run's takes its place.
    is_replaced: bool = False


@dataclass(frozen=True, slots=True)
class Work:
    """What missions must write in one campaign.

    The groups with the ids in `groups` are written one by one, and the `patterned` ones from patterns.
    `assets` stands for the campaign's negatives too. `note` is the planner's word to the writers.
    A `batch_size` other than the usual is kept, so that a resume gives each mission the same groups.
    """

    groups: tuple[str, ...] = ()
    patterned: tuple[str, ...] = ()
    assets: bool = False
    note: str = ""
    batch_size: int | None = None


@dataclass(frozen=True, slots=True)
class Rewriting:
    """The texts to write again, and by their indexes the new wording of those that are `done`."""

    texts: tuple[Outdated, ...] = ()
    done: dict[int, str] = field(default_factory=dict)

    @property
    def wordings(self) -> list[tuple[Outdated, str]]:
        """Each text that is done, with its new wording."""
        return [(self.texts[number], new) for number, new in self.done.items()]


@with_config(ConfigDict(ser_json_bytes="base64", val_json_bytes="base64"))
@dataclass(kw_only=True)
class Workspace:
    """workspace.json. `requested` and `work` are by campaign id."""

    version: int = FORMAT_VERSION
    settings: Settings = field(default_factory=Settings)
    parent: Parent | None = None
    # Where business.toml was read: see `source_paths`.
    source: tuple[str, ...] = ()
    input: Input
    drafts: Drafts = field(default_factory=Drafts)
    missions: dict[str, MissionState] = field(default_factory=dict)
    # What a revision began with. Agents are always shown this, so a retry cannot apply a change twice.
    original: Drafts | None = None
    # What a revision's planner asked the writers for, and what it could not do.
    requested: dict[str, Work] = field(default_factory=dict)
    undone: str = ""
    # Settled once, after the plan, so that a resume finds the same batches.
    work: dict[str, Work] | None = None
    rewriting: Rewriting = field(default_factory=Rewriting)
    # What auditors have said of texts, in this run and those before it.
    opinions: dict[str, Opinion] = field(default_factory=dict)
    # The parts that were written under other settings, and by whom.
    authors: dict[str, str] = field(default_factory=dict)
    # Every mission has finished.
    written: bool = False
    # What was said while the run was prepared, for its report.
    notes: tuple[str, ...] = ()
    cautions: tuple[str, ...] = ()
    # The keys of the claims that a person has confirmed.
    confirmed: tuple[str, ...] = ()
    # New catalog items for which there was no room or no writer.
    waiting: tuple[str, ...] = ()
    # Lines that the input pinned before, and that the parent's ads still hold.
    withdrawn_lines: tuple[Pin, ...] = ()
    # The faults that Google Ads held when it was last read.
    known_faults: tuple[str, ...] = ()
    # By customer, the last of the ledger's observations that the account has taken in.
    observed: dict[str, str] = field(default_factory=dict)
    # By name. Each has its own input, drafts and progress; this one keeps the campaigns of no market.
    markets: dict[str, "Workspace"] = field(default_factory=dict)
    # This market's plan came from another's.
    is_twin: bool = False

    def __post_init__(self) -> None:
        self.link_inputs()

    def link_inputs(self) -> None:
        """A market's input is stored once, with that market."""
        if self.markets or self.input.markets:
            self.input = replace(self.input, markets=tuple(each.input for each in self.markets.values()))

    @classmethod
    def of(cls, advertiser: Input, **values: Any) -> Self:
        """With one like it for each market."""
        markets = {each.market_name: Workspace(input=each, **values) for each in advertiser.markets}
        whole = cls(input=advertiser, markets=markets, **values)
        # No agent plans beside the markets.
        whole.work = {} if markets else whole.work
        return whole

    @property
    def parts(self) -> dict[str, "Workspace"]:
        return {"": self, **self.markets}

    @property
    def all_drafts(self) -> Drafts:
        return joined({name: each.drafts for name, each in self.parts.items()})

    @property
    def is_planned(self) -> bool:
        return all(each.work is not None or each.is_twin for each in self.parts.values())

    def replan(self, plan: Sequence[PlannedCampaign]) -> None:
        """Take a changed plan of `all_drafts`."""
        for name, each in self.parts.items():
            each.drafts = each.drafts.with_plan(plan_of(plan, name))

    def with_standing(self, account: Account) -> Iterator[tuple["Workspace", Account]]:
        """Each part, with its share of the account."""
        found = shares(self.input, self.all_drafts, account)
        return ((self.parts[each.advertiser.market_name], each.account) for each in found)

    def said(self, told: Callable[["Workspace"], Iterable[str]]) -> tuple[str, ...]:
        """What each part has told, after the names of the markets unless it holds for all."""
        tellers: defaultdict[str, list[str]] = defaultdict(list)
        for name, each in self.markets.items():
            for text in told(each):
                tellers[text].append(name)
        theirs = (
            text if names == [*self.markets] else f"{few(names)}: {text}" for text, names in tellers.items()
        )
        return tuple(dict.fromkeys((*told(self), *theirs)))

    def carried_on(self, parent: Parent, *, was_exported: bool) -> "Workspace":
        """What the next run starts from, with nothing to do."""
        return Workspace(
            settings=self.settings,
            parent=parent,
            source=self.source,
            input=self.input,
            drafts=self.drafts.copy(),
            work={},
            written=True,
            confirmed=self.confirmed,
            waiting=self.waiting,
            withdrawn_lines=() if was_exported else self.withdrawn_lines,
            known_faults=self.known_faults,
            opinions=dict(self.opinions),
            authors=dict(self.authors),
            observed=dict(self.observed),
            markets={
                name: each.carried_on(parent, was_exported=was_exported)
                for name, each in self.markets.items()
            },
        )

    @property
    def instruction(self) -> str:
        return self.parent.instruction if self.parent else ""

    def hand_over(self, settings: Settings) -> None:
        """Go on under these settings. What is written stays its author's."""
        for part, _ in written_parts(self.drafts):
            if (author := self.settings.author_of(part)) != settings.author_of(part):
                self.authors.setdefault(part, author)
        self.settings = settings
        for market in self.markets.values():
            market.hand_over(settings)


@dataclass(frozen=True, slots=True)
class Version:
    """A finished run's `account`, and what its drafts gave: the base of the next merge."""

    account: Account
    drafted: Account


@dataclass(frozen=True, slots=True)
class Inheritance:
    """The accounts that a run starts from, all empty for a first one.

    `previous` and `drafted` are its parent's version. `live` is what Google Ads holds, as far as mads knows.
    `edited` is `previous` with what people have changed since.
    """

    previous: Account = field(default_factory=Account)
    live: Account = field(default_factory=Account)
    edited: Account = field(default_factory=Account)
    drafted: Account = field(default_factory=Account)

    @property
    def with_edits_imported(self) -> Account:
        """What Google Ads holds if the edited file itself was imported: a deleted row deletes nothing."""
        deletions = (
            replace(each, after=replace(each.entity, status=each.after.status, holds=each.after.holds))
            for each in diff(self.edited, self.previous)
            if isinstance(each, Update) and each.entity.status is Status.REMOVED and "status" in each.fields
        )
        return apply(self.edited, deletions)
