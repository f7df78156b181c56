"""The offline drafter's part: it acts on each verdict, and on nothing else."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from mads_core.agent import ChatRequest, ChatResponse, ToolCall, ToolResults, UserMessage, read_brief
from mads_core.money import to_cents, to_units
from mads_core.repair import without_refused

Entry = dict[str, Any]

_LISTS = {
    "add_negatives": "negatives",
    "add_keywords": "keywords",
    "pause_keywords": "keywords",
    "change_bids": "bids",
    "move_budget": "moves",
}


def draft_optimize(request: ChatRequest) -> ChatResponse:
    *earlier, last = request.messages
    if isinstance(last, ToolResults) and isinstance(asked := earlier[-1], ChatResponse):
        steps = list(_repairs(asked, last))
    else:
        opening = next(each.text for each in request.messages if isinstance(each, UserMessage))
        steps = _steps(read_brief(opening).get("verdicts", []))
    calls = enumerate([*steps, ("finish", {})])
    return ChatResponse(tool_calls=[ToolCall(f"call_{len(earlier)}_{index}", *call) for index, call in calls])


def _repairs(asked: ChatResponse, answered: ToolResults) -> Iterator[tuple[str, Entry]]:
    """What a guard refuses is left out. The report still shows its verdict."""
    for call, result in zip(asked.tool_calls, answered.results, strict=True):
        if not result.ok and call.name in _LISTS:
            arguments = (
                json.loads(call.arguments) if isinstance(call.arguments, str) else dict(call.arguments)
            )
            paths = [error["path"] for error in json.loads(result.content)["errors"]]
            if mended := without_refused(arguments, paths):
                yield call.name, mended


def _steps(verdicts: Sequence[Entry]) -> list[tuple[str, Entry]]:
    entries = defaultdict(list)
    for verdict in verdicts:
        if decision := _decision(verdict):
            tool, reason, extra = decision
            names = {key: verdict[key] for key in ("campaign", "text", "match") if key in verdict}
            entries[tool].append(names | extra | {"reason": reason})
    entries["move_budget"] = list(_moves(verdicts))
    return [(tool, {field: entries[tool]}) for tool, field in _LISTS.items() if entries[tool]]


def _decision(verdict: Entry) -> tuple[str, str, Entry] | None:
    """The tool to use, why, and the arguments that it needs besides the verdict's names."""
    group = {"ad_group": verdict.get("ad_group", "")}
    lowest, highest = verdict.get("bid_range", (0, 0))
    match verdict["verdict"]:
        case "wasted_words":
            return (
                "add_negatives",
                f"None of the {verdict['searches']:,} searches that hold it converted.",
                {},
            )
        case "wasted_search":
            return "add_negatives", "This search spends and never converts.", {}
        case "winning_search":
            return "add_keywords", "It converts far more often than its campaign.", {"match": "exact"}
        case "costly_keyword" if not verdict["conversions"]:
            return "pause_keywords", "This keyword spends and never converts.", group
        case "costly_keyword" if lowest < highest:
            return "change_bids", "It converts, but at too high a cost.", group | {"bid": lowest}
        # Where the budget runs out, a higher bid only buys fewer clicks.
        case "cheap_keyword" if lowest < highest and not verdict.get("limited_by_budget"):
            return (
                "change_bids",
                "It converts cheaply, so more clicks are worth it.",
                group | {"bid": highest},
            )
    return None


def _moves(verdicts: Sequence[Entry]) -> Iterator[Entry]:
    """From the dearest conversions to the cheapest. What is left is saved only against a stated target."""

    def movable(name: str) -> list[Entry]:
        found = (each for each in verdicts if each["verdict"] == name and "budget_step" in each)
        return sorted(found, key=lambda each: each.get("cpa", float("inf")))

    room = {each["campaign"]: to_cents(each["budget_step"]) for each in movable("starved_campaign")}
    for source in reversed(movable("costly_campaign")):
        spare = to_cents(source["budget_step"])
        for receiver in [*room, *([""] if "target_cpa" in source else [])]:
            if amount := min(spare, room.get(receiver, spare)):
                spare -= amount
                reason = "Its conversions cost far more than the target."
                if receiver:
                    room[receiver] -= amount
                    reason = f"{receiver} converts more cheaply than {source['campaign']}, but lacks budget."
                names = {"from_campaign": source["campaign"], "to_campaign": receiver}
                yield names | {"amount": to_units(amount), "reason": reason}
