"""The rule-based drafter behind `--provider offline`. It works through the same tools as any model."""

from mads_core.agent import ChatRequest, ChatResponse
from mads_core.offline.language import require_language

__all__ = ["OfflineModel", "require_language"]


class OfflineModel:
    """A `ChatModel` that needs no key. It keeps no state: all that it knows is in the request."""

    provider_name = "offline"

    async def complete(self, request: ChatRequest) -> ChatResponse:
        # Each command loads only its own missions.
        tools = {spec.name for spec in request.tools}
        if "write_business" in tools:
            from mads_core.init.offline import draft_init

            return draft_init(request)
        if "add_negatives" in tools:
            from mads_core.optimize.offline import draft_optimize

            return draft_optimize(request)
        from mads_core.offline.missions import answer

        return answer(request)
