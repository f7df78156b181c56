"""The auditor's mission: to read texts against the facts, and name those that the facts do not bear out."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count

from pydantic import Field

from mads_core.agent import Driver, opening_message
from mads_core.agent.runner import Assignment, MissionRunner, prompt
from mads_core.agent.tools import Arguments, MissionTools, Reply, refuse_errors, tool
from mads_core.issues import error
from mads_core.missions.briefs import Brief, without_empty
from mads_core.rules.claims.opinions import Opinion, Opinions, key_of
from mads_core.rules.claims.questions import Question
from mads_core.rules.claims.sources import Source
from mads_core.support.batches import batches
from mads_core.support.text import counted, fold, quoted, shorten, slugify

# More would strain a model's attention, and fewer would pay for the instructions too often.
TEXTS_IN_A_READING = 120
_LONGEST_DOUBT = 200
_MISSION = "auditor:"


@dataclass
class AuditorContext:
    """A text's number is its place among the `questions`, from 1. `doubts` is None until the answer."""

    opinions: Opinions
    questions: Sequence[Question]
    doubts: dict[int, str] | None = None


def _source_brief(source: Source) -> Brief:
    labels = {kind: "; ".join(names) for kind, names in source.labels.items()}
    return without_empty({"name": source.name, **labels, "facts": source.statements})


def _own_brief(context: AuditorContext) -> Brief:
    ads: dict[str, Brief] = {}
    also_sold = dict.fromkeys(context.opinions.lookup.overview)
    for number, question in enumerate(context.questions, 1):
        kind, sources, _ = context.opinions.evidence(question)
        if kind == "also_sold":
            also_sold |= dict.fromkeys(name for each in sources for name in each.names)
        shown = {} if kind == "also_sold" else without_empty({kind: list(map(_source_brief, sources))})
        ads.setdefault(repr(shown), shown | {"texts": {}})["texts"][number] = question.text
    return without_empty({"also_sold": list(also_sold), "ads": list(ads.values())})


class Unsupported(Arguments):
    number: int
    claim: str = Field(description="The words at fault, copied from the text")
    why: str = Field(description="In a few words, what the facts say instead, or that they are silent")


class ReportArguments(Arguments):
    unsupported: list[Unsupported]


@tool("Reports the texts that the facts do not bear out. Send an empty list if there is none.", writes=True)
def report_texts(context: AuditorContext, args: ReportArguments) -> Reply:
    texts = {number: each.text for number, each in enumerate(context.questions, 1)}
    # A wrong number would send back a true text, and let a false one pass.
    refuse_errors(
        error(
            "E12",
            f"unsupported[{index}]",
            f"text {each.number} is {quoted(texts[each.number])}: check the number, and copy the claim"
            if each.number in texts
            else f"there is no text {each.number}",
        )
        for index, each in enumerate(args.unsupported)
        if each.number not in texts or fold(each.claim) not in fold(texts[each.number])
    )
    doubts = {
        each.number: shorten(f"{quoted(each.claim)}: {each.why}", _LONGEST_DOUBT).rstrip(". ")
        for each in args.unsupported
    }
    context.doubts = (context.doubts or {}) | doubts
    return Reply({"unsupported": len(context.doubts)}, f"{len(context.doubts)} of {len(texts)} unsupported")


@tool("Ends the mission. Send it last, in the same turn as your report.")
def finish(context: AuditorContext, args: Arguments) -> Reply:
    if context.doubts is None:
        refuse_errors([error("E12", "", "call report_texts first, with an empty list if all are borne out")])
    return Reply({"texts": len(context.questions)}, counted(len(context.questions), "text"))


TOOLS = (report_texts, finish)


def assignment(context: AuditorContext, max_calls: int) -> Assignment:
    shared = {"mission": "auditor", "business": _source_brief(context.opinions.facts.business)}
    return Assignment(
        prompt("auditor"),
        opening_message(_own_brief(context), shared),
        MissionTools(TOOLS, context, max_calls),
    )


def is_auditors(mission: str) -> bool:
    return mission.startswith(_MISSION)


class Auditor:
    """Runs as many of these missions as some texts need. `save` is given the opinions of each that ends."""

    def __init__(
        self,
        driver: Driver,
        name: str,
        opinions: Opinions,
        runner: MissionRunner,
        slots: asyncio.Semaphore,
        save: Callable[[dict[str, Opinion]], None],
    ) -> None:
        market = slugify(opinions.facts.advertiser.market_name)
        self._stem = f"{_MISSION}{market}:" if market else _MISSION
        self._driver, self._name, self._opinions = driver, name, opinions
        self._runner, self._slots, self._save = runner, slots, save
        self._running: set[str] = set()

    async def read(self, questions: Sequence[Question]) -> bool:
        """Whether all were read."""
        return all(await asyncio.gather(*map(self._read, batches(questions, TEXTS_IN_A_READING))))

    async def _read(self, questions: Sequence[Question]) -> bool:
        context, runner = AuditorContext(self._opinions, questions), self._runner

        def assign(_: object) -> Assignment:
            context.doubts = None
            return assignment(context, runner.config.max_calls)

        async with self._slots:
            # Texts are batched as they come, so the next batch takes the place of one that failed.
            ids = (f"{self._stem}{number}" for number in count(1))
            mission = next(each for each in ids if not (each in self._running or runner.is_finished(each)))
            self._running.add(mission)
            is_read = await runner.run(mission, self._driver, assign)
            self._running.remove(mission)
        if is_read:
            doubts = context.doubts or {}
            self._save(
                {
                    key_of(each): self._opinions.given(each, self._name, doubts.get(number, ""))
                    for number, each in enumerate(questions, 1)
                }
            )
        return is_read
