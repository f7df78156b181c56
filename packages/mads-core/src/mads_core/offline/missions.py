"""The drafter as a chat model: it reads the conversation and answers with tool calls."""

import json
from collections.abc import Sequence
from typing import Any

from mads_core.agent import (
    ChatRequest,
    ChatResponse,
    ToolCall,
    ToolResult,
    ToolResults,
    UserMessage,
    read_brief,
)
from mads_core.errors import ChatError
from mads_core.offline.brief import Step
from mads_core.offline.campaign import campaign_steps, pattern_steps
from mads_core.offline.image_campaign import image_steps
from mads_core.offline.plan import catalog_query, plan_steps
from mads_core.repair import without_refused

# A mission is known by a tool that only it has.
_MISSIONS = {
    "upsert_ad_group": campaign_steps,
    "set_group_pattern": pattern_steps,
    "upsert_asset_group": image_steps,
}


def answer(request: ChatRequest) -> ChatResponse:
    tools = {spec.name for spec in request.tools}
    if "edit_ad_groups" in tools:
        raise ChatError(
            "the offline drafter cannot follow an instruction; use a provider with a model", ends_run=True
        )
    brief = read_brief(next(each.text for each in request.messages if isinstance(each, UserMessage)))
    calls, results = _last_turn(request)
    if "set_account_plan" in tools:
        if not calls and (query := catalog_query(brief)):
            return _respond(request, [("query_catalog", query)])
        if not calls or calls[0].name == "query_catalog":
            rows = json.loads(results[0].content)["result"]["items"] if results and results[0].ok else ()
            return _respond(request, [*plan_steps(brief, rows), ("finish", {})])
    if calls:
        is_first = sum(isinstance(each, ToolResults) for each in request.messages) == 1
        return _respond(request, [*_repairs(calls, results, is_first=is_first), ("finish", {})])
    for tool, steps in _MISSIONS.items():
        if tool in tools:
            return _respond(request, [*steps(brief), ("finish", {})])
    raise ChatError("the offline drafter does not know this mission", ends_run=True)


def _last_turn(request: ChatRequest) -> tuple[Sequence[ToolCall], Sequence[ToolResult]]:
    for index in range(len(request.messages) - 1, 0, -1):
        asked, answered = request.messages[index - 1 : index + 1]
        if isinstance(asked, ChatResponse) and isinstance(answered, ToolResults):
            return asked.tool_calls, answered.results
    return (), ()


def _repairs(calls: Sequence[ToolCall], results: Sequence[ToolResult], *, is_first: bool) -> list[Step]:
    """Each repair makes a call smaller, so repairs end. A call that cannot be mended ends the attempt."""
    refused = [
        (call, json.loads(result.content)["errors"])
        for call, result in zip(calls, results, strict=True)
        if not result.ok
    ]
    steps: list[Step] = []
    for call, errors in refused:
        arguments: Any = json.loads(call.arguments) if isinstance(call.arguments, str) else call.arguments
        if call.name == "finish" and steps:
            continue
        if call.name == "set_group_pattern" and not errors[0]["path"] and is_first:
            # The tool asks once whether a pattern that fits few items is meant. Misfits cost us nothing.
            steps.append((call.name, arguments))
            continue
        mended = without_refused(dict(arguments), [error["path"] for error in errors])
        if mended is None:
            raise ChatError(
                f"the offline drafter cannot meet this rule in {call.name}: {errors[0]['code']} "
                f"{errors[0]['path']}: {errors[0]['message']}. Change the input, or use a model"
            )
        steps.append((call.name, mended))
    return steps


def _respond(request: ChatRequest, steps: Sequence[Step]) -> ChatResponse:
    turn = len(request.messages)
    # By way of JSON, so that the arguments are plain lists and strings, as any model's are.
    return ChatResponse(
        tool_calls=[
            ToolCall(f"call_{turn}_{index}", name, json.loads(json.dumps(arguments)))
            for index, (name, arguments) in enumerate(steps)
        ]
    )
