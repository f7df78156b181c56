"""What a run came to: all that its reports draw on."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from mads_core.agent.runner import MissionState
from mads_core.drafting.drafts import Drafts
from mads_core.google.account import Account
from mads_core.google.changes import Change
from mads_core.google.impact import Impact
from mads_core.input import Input
from mads_core.issues import Issue
from mads_core.remedies import Remedy, command_for
from mads_core.rules.pages import UrlCheck
from mads_core.usage import Totals
from mads_core.workspace.state import Parent
from mads_core.workspace.status import EXIT_CODES, RunStatus


class SentBack(NamedTuple):
    """A text that the auditor doubted. `now` is empty if it was taken out."""

    text: str
    why: str
    now: str


@dataclass(frozen=True, slots=True)
class Audited:
    """How many distinct texts each auditor has read against today's facts, and how many none has.

    `warnings` are the doubts about texts that mads may not change.
    """

    readers: Mapping[str, int] = field(default_factory=dict)
    unread: int = 0
    sent_back: tuple[SentBack, ...] = ()
    warnings: tuple[Issue, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Outcome:
    """`account` is what was exported or, after a failure, as much as was built."""

    run_dir: Path
    provider: str
    model: str | None
    status: RunStatus
    input: Input = field(repr=False)
    drafts: Drafts
    account: Account
    missions: Mapping[str, MissionState] = field(default_factory=dict)
    totals: Totals = field(default_factory=Totals)
    issues: tuple[Issue, ...] = ()
    notes: tuple[str, ...] = ()
    # None when the check was skipped.
    url_checks: tuple[UrlCheck, ...] | None = None
    # The import files, relative to `run_dir`.
    files: tuple[str, ...] = ()
    # The settings that the bulk files cannot carry.
    bulk_steps: tuple[str, ...] = ()
    # Why a run is incomplete, and what would take any failed one further.
    failure: str = ""
    remedy: Remedy | None = None
    is_rule_based: bool = False
    audited: Audited = field(default_factory=Audited, repr=False)
    # What each provider wrote, in words. Empty if `provider` wrote it all.
    authors: Mapping[str, str] = field(default_factory=dict)
    parent: Parent | None = None
    # The keys of the claims that a person has confirmed.
    confirmed: frozenset[str] = field(default=frozenset(), repr=False)
    # The parent's account, and how this one differs from it.
    previous: Account = field(default_factory=Account, repr=False)
    changes: tuple[Change, ...] = field(default=(), repr=False)
    # Whether an earlier version was exported, and so could have been imported.
    may_be_live: bool = False
    # What the change file would do to such an account, and the steps that it cannot take.
    impact: Impact = field(default=Impact(), repr=False)
    steps: tuple[str, ...] = ()
    # What leads the verdict besides those.
    cautions: tuple[str, ...] = ()
    # Whether a run before this one has changes that Google Ads may lack.
    has_earlier_changes: bool = False
    # Nothing was written: `run_dir` is the run that the command was given, as it was.
    is_untouched: bool = False

    @property
    def pauses(self) -> tuple[str, ...]:
        return tuple(node.in_words for node in self.impact.pauses)

    @property
    def next_command(self) -> str:
        return command_for(self.remedy) if self.remedy else ""

    @property
    def exit_code(self) -> int:
        return EXIT_CODES[self.status]
