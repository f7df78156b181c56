"""The rule-based drafter behind `--provider offline`. It works through the same tools as any model."""

from mads_core.agent import ChatRequest, ChatResponse
from mads_core.offline.phrasebook import require_language
from mads_core.offline.turns import answer

__all__ = ["OfflineModel", "require_language"]


class OfflineModel:
    """A `ChatModel` that needs no key. It keeps no state: all that it knows is in the request."""

    provider_name = "offline"
    is_rule_based = True
    require_language = staticmethod(require_language)

    async def complete(self, request: ChatRequest) -> ChatResponse:
        return answer(request)
