"""How a mission is carried out: the model and driver ports, and the loop that joins them."""

from mads_core.agent.brief import opening_message, read_brief
from mads_core.agent.chat import (
    ChatModel,
    ChatRequest,
    ChatResponse,
    Message,
    ToolCall,
    ToolResult,
    ToolResults,
    ToolSpec,
    UserMessage,
)
from mads_core.agent.driver import Attempt, Driver, Mission, ToolHost, ToolOutput
from mads_core.agent.loop import LoopDriver
from mads_core.agent.scripted import ScriptedChatModel, ScriptedDriver
from mads_core.errors import ChatError
from mads_core.usage import Usage

__all__ = [
    "Attempt",
    "ChatError",
    "ChatModel",
    "ChatRequest",
    "ChatResponse",
    "Driver",
    "LoopDriver",
    "Message",
    "Mission",
    "ScriptedChatModel",
    "ScriptedDriver",
    "ToolCall",
    "ToolHost",
    "ToolOutput",
    "ToolResult",
    "ToolResults",
    "ToolSpec",
    "Usage",
    "UserMessage",
    "opening_message",
    "read_brief",
]
