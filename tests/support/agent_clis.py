"""The fake vendor as the real agent CLIs need it, with their dressing taken off for the brain."""

import json
import re
from dataclasses import replace
from pathlib import Path

from mads_core.agent import ChatResponse, ToolCall, ToolResults, UserMessage
from mads_providers.agents.programs import PROGRAMS
from tests.support.builders import ROOT
from tests.support.scripts import doubting, is_a_reading
from tests.support.vendors import AnthropicCodec, Codec, FakeVendor, GeminiCodec, ResponsesCodec

# What each CLI puts before the name of one of our tools. For Codex it stands for a namespace.
PREFIXES = {"claude-cli": "mcp__mads__", "codex-cli": "mcp__mads--", "gemini-cli": "mcp_mads_"}
LAST_WORDS = "All done."


def installed(provider):
    """The pinned copy of a CLI. No test runs any other."""
    return ROOT / ".tools" / "node_modules" / ".bin" / PROGRAMS[provider].command


def plant(files):
    """Write files in the test's own home: bytes, text, or anything else as JSON."""
    assert Path.home().name == "test-home", "needs the `bare_machine` fixture"
    for name, content in files.items():
        path = Path.home() / name
        path.parent.mkdir(parents=True, exist_ok=True)
        data = content if isinstance(content, bytes | str) else json.dumps(content)
        path.write_bytes(data.encode() if isinstance(data, str) else data)


def vendor_for(provider, brain, **options):
    codecs = [ClaudeCodec(strict=False), CodexCodec(strict=False), GeminiCodec(strict=False)]
    return FakeVendor(Undressed(brain, PREFIXES[provider]), codecs=codecs, **options)


def offered(vendor):
    """The name of every tool that any request offered to the model."""
    return {tool.name for each in vendor.exchanges if each.request for tool in each.request.tools}


class Undressed:
    """Shows `brain` the conversation as our own loop would have sent it."""

    def __init__(self, brain, prefix):
        self._brain = brain
        self._prefix = prefix

    async def complete(self, request):
        tools = [self._bare(tool) for tool in request.tools if tool.name.startswith(self._prefix)]
        opening = "".join(each.text for each in request.messages if isinstance(each, UserMessage))
        turns = [self._plain(each) for each in request.messages if not isinstance(each, UserMessage)]
        if not tools:
            # A side request, such as Gemini CLI's choice of a model.
            return ChatResponse("{}")
        results = turns[-1].results if turns else ()
        refused = [each.name for each in results if not each.ok]
        if any(each.name == "finish" for each in results) and not refused:
            return ChatResponse(LAST_WORDS)
        if refused == ["finish"] and len(results) > 1:
            # Codex does not keep the order of a reply's calls, so `finish` may have come too soon.
            reply = ChatResponse(None, [ToolCall(name="finish")])
        else:
            plain = replace(request, tools=tools, messages=[UserMessage(opening), *turns])
            reply = await (doubting() if is_a_reading(plain) else self._brain).complete(plain)
        return replace(reply, tool_calls=[self._dressed(call) for call in reply.tool_calls])

    def _bare(self, named):
        return replace(named, name=named.name.removeprefix(self._prefix))

    def _plain(self, message):
        if isinstance(message, ToolResults):
            return ToolResults([_unwrapped(self._bare(each)) for each in message.results])
        calls = [
            ToolCall(
                each.id, each.name, {k: v for k, v in each.arguments.items() if k != "wait_for_previous"}
            )
            for each in message.tool_calls
        ]
        return replace(message, tool_calls=[self._bare(each) for each in calls])

    def _dressed(self, call):
        in_order = {"wait_for_previous": True} if self._prefix == PREFIXES["gemini-cli"] else {}
        return ToolCall(call.id, self._prefix + call.name, {**call.arguments, **in_order})


def _unwrapped(result):
    if not (start := re.search(r'\{"ok":(true|false)', result.content)):
        return replace(result, ok=False)
    output, end = json.JSONDecoder().raw_decode(result.content, start.start())
    return replace(result, content=result.content[start.start() : end], ok=output["ok"])


class CodexCodec(ResponsesCodec):
    """Codex sends tools as an input item, and in namespaces."""

    def offered_tools(self, body):
        extra = [
            tool for item in body["input"] if item.get("type") == "additional_tools" for tool in item["tools"]
        ]
        return [
            {"parameters": {}, **tool, "type": "function", "name": _joined(group, tool)}
            for group in (*body.get("tools", ()), *extra)
            for tool in group.get("tools", [group])
        ]

    def read_item(self, item, conversation):
        if item.get("namespace"):
            item = {**item, "name": f"{item['namespace']}--{item['name']}"}
        super().read_item(item, conversation)

    def call_item(self, call):
        namespace, _, name = call.name.partition("--")
        return {**super().call_item(call), "namespace": namespace, "name": name}


def _joined(group, tool):
    name = tool.get("name", tool["type"])
    return name if tool is group else f"{group['name']}--{name}"


class ClaudeCodec(AnthropicCodec):
    def key(self, exchange):
        """A subscription's token comes as a bearer token."""
        return super().key(exchange) or Codec.key(self, exchange)
