"""A run's auditor: it reads beside the writers, and what it doubts goes back to them."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

from mads_core.agent.runner import MissionRunner
from mads_core.drafting.drafts import CampaignDraft, Drafts, GroupDraft, PlannedCampaign, PlannedGroup
from mads_core.drafting.texts import Outdated, reworded
from mads_core.google import limits
from mads_core.google.account import Account, AssetGroup
from mads_core.google.assets import Asset
from mads_core.google.kinds import IMAGE_KINDS, Kind
from mads_core.missions.auditor import TEXTS_IN_A_READING, Auditor
from mads_core.missions.contexts import RunContext
from mads_core.missions.drivers import Drivers
from mads_core.rules import Rulebook
from mads_core.rules.claims.facts import Facts
from mads_core.rules.claims.opinions import Opinions, key_of
from mads_core.rules.claims.questions import Question, Questions
from mads_core.rules.claims.texts import DraftedText
from mads_core.run.outdated import refilled
from mads_core.workspace.journal import PutOpinions, Rewrite, SendBack
from mads_core.workspace.outcome import Audited, SentBack
from mads_core.workspace.state import Workspace
from mads_core.workspace.stored import StoredRun

# A text that is still unsupported after so many new wordings is taken out.
MOST_ROUNDS = 2


class Auditing:
    """Enter it while the writers work. Texts go back only after that, so no draft has two writers."""

    def __init__(
        self, context: RunContext, drivers: Drivers, runner: MissionRunner, slots: asyncio.Semaphore
    ) -> None:
        self._context, self._store, self._workspace = context, context.store, context.store.workspace
        self._opinions = Opinions(context.rules.facts, self._workspace.opinions)
        self._auditor = drivers.auditor and Auditor(
            drivers.auditor,
            drivers.auditor_name,
            self._opinions,
            runner,
            slots,
            lambda opinions: self._store.commit(PutOpinions(opinions)),
        )
        self._tasks = asyncio.TaskGroup()
        self._readings: list[asyncio.Task[bool]] = []
        self._started: set[str] = set()
        self._waiting: dict[str, Question] = {}
        self._expected: set[tuple[str, str]] = set()

    @cached_property
    def _questions(self) -> Questions:
        """Asked for once the plan stands, and outdated texts are written again."""
        standing = reworded(self._store.standing, self._workspace.rewriting.wordings)
        return Questions(self._workspace.drafts, standing, self._opinions.facts)

    async def __aenter__(self) -> None:
        await self._tasks.__aenter__()

    async def __aexit__(self, *failure: Any) -> None:
        """A reading that is under way is paid for, so it ends even if a writer has failed."""
        await self._tasks.__aexit__(*failure)

    def expect(self, campaign: PlannedCampaign, groups: Iterable[PlannedGroup]) -> None:
        """These will be previewed. Once all have been, only repairs are left to write."""
        unwritten = (each for each in groups if not self._workspace.drafts.campaigns[campaign.id].has(each))
        self._expected.update((campaign.id, each.id) for each in unwritten)

    def preview(self, campaign: PlannedCampaign, group: PlannedGroup, draft: GroupDraft) -> None:
        """A draft that is refused keeps most of its texts, so they are read while it is repaired."""
        if self._auditor and (key := (campaign.id, group.id)) in self._expected:
            self._expected.remove(key)
            drafts = Drafts(campaigns={campaign.id: CampaignDraft(groups={group.id: draft})})
            questions = Questions(drafts, Account(), self._opinions.facts).of_groups(campaign, [group])
            self._queue(self._auditor, questions, TEXTS_IN_A_READING if self._expected else 1)

    def offer(self, campaign: PlannedCampaign, groups: Sequence[PlannedGroup]) -> None:
        """These groups are written. A reading starts as soon as there are enough texts for one."""
        if self._auditor:
            self._queue(self._auditor, self._questions.of_groups(campaign, groups), TEXTS_IN_A_READING)

    def _queue(self, auditor: Auditor, asked: Iterable[tuple[Question, DraftedText]], enough: int) -> None:
        self._waiting |= self._new(each for each, _ in asked)
        while len(self._waiting) >= enough:
            self._start(auditor, [*self._waiting][:TEXTS_IN_A_READING])

    def _new(self, questions: Iterable[Question]) -> dict[str, Question]:
        return {
            key: each for key, each in self._opinions.unread(questions).items() if key not in self._started
        }

    def _start(self, auditor: Auditor, keys: Sequence[str]) -> None:
        self._started.update(keys)
        self._readings.append(self._tasks.create_task(auditor.read([self._waiting.pop(key) for key in keys])))

    async def settle(self, rewrite: Callable[[Sequence[int]], Awaitable[bool]]) -> bool:
        """Read the rest, and `rewrite` texts by number until none is doubted. False if cut short."""
        if not (self._auditor or any(each.doubt for each in self._workspace.opinions.values())):
            return True
        if self._readings and not self._round and self._send_back(1):
            # The first doubts need not wait for the last texts, whose own join them in the same round.
            if not all(await asyncio.gather(self._read_the_rest(), self._mend(rewrite))):
                return False
            self._send_back(1)
        while await self._mend(rewrite) and await self._read_the_rest():
            if not self._send_back(self._round + 1):
                return True
        return False

    @property
    def _round(self) -> int:
        texts = self._workspace.rewriting.texts
        return texts[-1].round if texts else 0

    def _send_back(self, this_round: int) -> bool:
        if doubted := tuple(self._doubted(this_round)):
            self._store.commit(SendBack(len(self._workspace.rewriting.texts), doubted))
        return bool(doubted)

    async def _mend(self, rewrite: Callable[[Sequence[int]], Awaitable[bool]]) -> bool:
        texts = self._workspace.rewriting.texts
        if not (last_round := self._round):
            return True
        numbers = [number for number, each in enumerate(texts) if each.round == last_round]
        if self._auditor and last_round <= MOST_ROUNDS:
            return await rewrite(numbers)
        self._store.commit(
            Rewrite({each: "" for each in numbers if each not in self._workspace.rewriting.done})
        )
        for entry in refilled(self._workspace, self._context.rules):
            self._store.commit(entry)
        return True

    async def _read_the_rest(self) -> bool:
        if self._auditor:
            self._waiting = self._new(_all(self._questions))
            self._start(self._auditor, [*self._waiting])
        return all([await each for each in self._readings])

    def _doubted(self, this_round: int) -> Iterator[Outdated]:
        found = defaultdict[tuple[str, limits.Slot], list[DraftedText]](list)
        doubts = {}
        for question, each in self._questions.drafted():
            if (opinion := self._opinions.of(question)) and opinion.doubt:
                found[key := (key_of(question), each.slot)].append(each)
                doubts[key] = opinion.doubt
        in_list = Counter(each.place for some in found.values() for each in some)
        kinds = {each.id: each.kind for each in self._workspace.drafts.plan}
        for key, some in found.items():
            yield Outdated(
                some[0].text,
                doubts[key],
                some[0].slot,
                some[0].scope,
                tuple(each.place for each in some),
                round=this_round,
                is_needed=any(
                    _to_spare(each, kinds.get(each.place.campaign, Kind.SEARCH)) < in_list[each.place]
                    for each in some
                ),
            )


def _to_spare(text: DraftedText, kind: Kind) -> float:
    """How many texts of its list can go before the ad has too few."""
    holder, field = text.holder, text.place.field
    rule = getattr(IMAGE_KINDS[kind], field) if isinstance(holder, AssetGroup) else limits.AD_TEXTS.get(field)
    if isinstance(holder, Asset) or not isinstance(rule, limits.Texts):
        return float("inf")
    return len(getattr(holder, field)) - rule.count.least


def _all(questions: Questions) -> Iterable[Question]:
    return (question for question, _ in (*questions.drafted(), *questions.others))


def pass_over_what_stands(old: StoredRun, workspace: Workspace) -> None:
    """A successor leaves alone what its parent had and no auditor read, until the facts of it change.

    People's texts are few, and cost only a warning, so those are read.
    """
    for was, standing in old.workspace.with_standing(old.standing):
        if part := workspace.parts.get(was.input.market_name):
            _pass_over(was, standing, part)


def _pass_over(old: Workspace, standing: Account, workspace: Workspace) -> None:
    opinions = Opinions(Facts(old.input), workspace.opinions)
    questions = Questions(old.drafts, standing, opinions.facts)
    adopted = (pair for pair in questions.others if pair[1].is_adopted)
    for question, _ in (*questions.drafted(), *adopted):
        if (key := key_of(question)) not in workspace.opinions:
            workspace.opinions[key] = opinions.given(question)


def has_unread_texts(workspace: Workspace, account: Account, facts: Facts) -> bool:
    questions = Questions(workspace.drafts, account, facts)
    return bool(Opinions(facts, workspace.opinions).unread(_all(questions)))


def audited(workspace: Workspace, account: Account, rules: Rulebook) -> Audited:
    """Who has read how much of the account as it is now."""
    parts = [
        _audited(part, share, rules.of(part.input).facts) for part, share in workspace.with_standing(account)
    ]
    return Audited(
        dict(sum((Counter(each.readers) for each in parts), Counter())),
        sum(each.unread for each in parts),
        tuple(dict.fromkeys(one for each in parts for one in each.sent_back)),
        tuple(one for each in parts for one in each.warnings),
    )


def _audited(workspace: Workspace, account: Account, facts: Facts) -> Audited:
    if not any(each.by for each in workspace.opinions.values()):
        return Audited()
    opinions, questions = Opinions(facts, workspace.opinions), Questions(workspace.drafts, account, facts)
    distinct = {key_of(each): each for each in _all(questions)}.values()
    readers = Counter(opinion.by if (opinion := opinions.of(each)) else "" for each in distinct)
    unread, rewriting = readers.pop("", 0), workspace.rewriting
    sent_back = tuple(
        SentBack(each.text, each.why, rewriting.done[number])
        for number, each in enumerate(rewriting.texts)
        if each.round and number in rewriting.done
    )
    return Audited(dict(readers), unread, sent_back, tuple(opinions.warnings(questions.others)))
