"""The rewrite mission: new wording for each text that the facts do not bear out, and for no other."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, replace

from pydantic import Field

from mads_core.agent import opening_message
from mads_core.agent.runner import Assignment, prompt
from mads_core.agent.tools import Arguments, MissionTools, Reply, refuse_errors, tool
from mads_core.drafting.patterns import text_problems
from mads_core.drafting.placeholders import IN_TEXTS, without_placeholders
from mads_core.drafting.subjects import narrow_lines
from mads_core.drafting.texts import Outdated
from mads_core.google import limits
from mads_core.issues import Issue, error
from mads_core.missions import briefs, standing
from mads_core.missions.briefs import Brief
from mads_core.missions.contexts import RunContext
from mads_core.support.text import counted, normalize, quoted, trim
from mads_core.workspace.journal import Rewrite

MOST_ITEMS_A_TEXT = 3


@dataclass(frozen=True)
class RewriteContext:
    """`numbers` are this mission's share of the outdated texts."""

    run: RunContext
    numbers: Sequence[int]

    @property
    def left(self) -> dict[int, Outdated]:
        rewriting = self.run.store.workspace.rewriting
        return {number: rewriting.texts[number] for number in self.numbers if number not in rewriting.done}


def _brief(context: RewriteContext) -> Brief:
    advertiser, left = context.run.input, context.left
    ids = dict.fromkeys(key for each in left.values() for key in (each.items or ())[:MOST_ITEMS_A_TEXT])
    texts = [
        {
            "number": number,
            "text": each.text,
            "kind": each.slot.noun,
            "limit": each.slot.length,
            "why": each.why,
        }
        | briefs.without_empty(
            {
                "entity_ids": (each.items or ())[:MOST_ITEMS_A_TEXT],
                "was": each.was,
                "now": each.now,
                "may_stay": not each.breaks_a_rule,
                "is_needed": each.is_needed,
            }
        )
        for number, each in left.items()
    ]
    return {
        "mission": "rewrite",
        "business": briefs.business_brief(advertiser),
        "entities": [briefs.item_brief(advertiser.items[key]) for key in ids if key in advertiser.items],
        "texts": texts,
    } | briefs.without_empty({"removed_texts": standing.unwanted_texts(context.run.store.standing)})


class NewText(Arguments):
    number: int
    text: str = Field(description="The new wording. Empty to take the text out")


class RewriteArguments(Arguments):
    texts: list[NewText]


@tool("Replaces outdated texts wherever they stand. It saves all of them or none.", writes=True)
def replace_texts(context: RewriteContext, args: RewriteArguments) -> Reply:
    texts = {each.number: trim(each.text) for each in args.texts}
    left, unwanted = context.left, standing.unwanted_texts(context.run.store.standing)
    warnings = refuse_errors(
        issue
        for index, each in enumerate(args.texts)
        for issue in _issues(
            context.run, f"texts[{index}]", texts[each.number], left.get(each.number), unwanted
        )
    )
    context.run.store.commit(Rewrite(texts))
    dropped = sum(not text for text in texts.values())
    summary = f"{counted(len(texts) - dropped, 'text')} rewritten, {dropped} taken out"
    return Reply({"rewritten": len(texts) - dropped, "taken_out": dropped}, summary, warnings)


def _issues(
    context: RunContext, path: str, text: str, outdated: Outdated | None, unwanted: Container[str]
) -> Iterator[Issue]:
    if outdated is None:
        yield error("E12", f"{path}.number", "is not one of your texts, or is saved already")
    elif normalize(text) == normalize(outdated.text):
        if outdated.breaks_a_rule:
            yield error("E41", f"{path}.text", f"is the old text, of which this holds: {outdated.why}")
    elif not text and outdated.is_needed:
        yield error("E13", f"{path}.text", "the ad has too few texts without this one: write another")
    elif normalize(text) in unwanted:
        yield error("E05", f"{path}.text", "the advertiser removed this text by hand: write another")
    elif text and outdated.places[0].holder == "pattern":
        yield from text_problems(f"{path}.text", text, outdated.slot.length, IN_TEXTS)
        for filled in without_placeholders(text):
            yield from context.rules.text(
                f"{path}.text", filled, replace(outdated.slot, length=limits.NAME), ()
            )
    elif text and _is_in_kit(outdated) and (narrow := narrow_lines([text], context.input)):
        message = f"names {quoted(narrow[text])}, and would stand in the ads for all else: write another"
        yield error("E12", f"{path}.text", message)
    elif text:
        yield from context.rules.text(f"{path}.text", text, outdated.slot, outdated.items)


def _is_in_kit(outdated: Outdated) -> bool:
    return any(place.holder == "kit" for place in outdated.places)


@tool("Ends the mission once every text is dealt with. Send it last, in the same turn as your other calls.")
def finish(context: RewriteContext, args: Arguments) -> Reply:
    if left := ", ".join(map(str, context.left)):
        refuse_errors([error("E12", "texts", f"these are still outdated: {left}")])
    return Reply({"texts": len(context.numbers)}, counted(len(context.numbers), "text"))


TOOLS = (replace_texts, finish)


def assignment(context: RewriteContext, max_calls: int) -> Assignment:
    return Assignment(
        prompt("rewrite", "ad-text"),
        opening_message(_brief(context)),
        MissionTools(TOOLS, context, max_calls),
    )
