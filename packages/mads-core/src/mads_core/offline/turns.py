"""The drafter's turn, in any mission: its calls or, after a refusal, their repairs."""

import json
from collections.abc import Callable
from importlib import import_module

from mads_core.agent import ChatRequest, ChatResponse, ToolCall
from mads_core.errors import ChatError
from mads_core.offline.conversation import Conversation, Step

# By the brief's `mission`, the module and function that give the next calls. Each loads only when needed.
_MISSIONS = {
    "plan": ("plan", "plan_steps"),
    "names": ("short_names", "name_steps"),
    "campaign": ("campaign", "campaign_steps"),
    "patterns": ("campaign", "pattern_steps"),
    "image_campaign": ("image_campaign", "image_steps"),
    "shopping": ("shopping", "shopping_steps"),
    "rewrite": ("rewrite", "rewrite_steps"),
    "init": ("init.steps", "init_steps"),
    "optimize": ("optimize", "optimize_steps"),
}


def answer(request: ChatRequest) -> ChatResponse:
    conversation = Conversation.of(request)
    if (mission := conversation.brief.get("mission")) not in _MISSIONS:
        raise ChatError(
            "the offline drafter cannot follow an instruction; use a provider with a model", ends_run=True
        )
    module, function = _MISSIONS[mission]
    next_steps: Callable[[Conversation], list[Step]] = getattr(
        import_module(f"mads_core.offline.{module}"), function
    )
    # By way of JSON, so that the arguments are plain lists and strings, as any model's are.
    calls = [
        ToolCall(f"call_{len(request.messages)}_{index}", name, json.loads(json.dumps(arguments)))
        for index, (name, arguments) in enumerate(next_steps(conversation))
    ]
    return ChatResponse(tool_calls=calls)
