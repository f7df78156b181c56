"""One mission's tools, served over MCP to the one program that holds the token."""

import asyncio
import hmac
import secrets
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self

import uvicorn
from mcp import types
from mcp.server.lowlevel import Server
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from mads_core.agent import ToolHost, ToolSpec
from mads_providers.agents.launch import LONGEST_RESULT, SERVER_NAME


class McpEndpoint:
    """Serves `tools` at `url` for the length of an `async with` block, to requests that bear `token`."""

    url: str

    def __init__(self, tools: ToolHost) -> None:
        self.token = secrets.token_hex(32)
        self.was_listed = False
        self._tools = tools
        self._concurrent = {spec.name for spec in tools.specs() if spec.concurrent}
        self._one_at_a_time = asyncio.Lock()
        self._calls: set[asyncio.Task[Any]] = set()
        server = Server(SERVER_NAME, on_list_tools=self._list_tools, on_call_tool=self._call_tool)
        # Given a loopback host, the SDK refuses a foreign Host or Origin, and so any web page.
        self._app = server.streamable_http_app(stateless_http=True, json_response=True, host="127.0.0.1")

    async def __aenter__(self) -> Self:
        listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}/mcp"
        config = uvicorn.Config(
            self._guarded,
            interface="asgi3",
            ws="none",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            timeout_graceful_shutdown=1,
        )
        self._web = _EmbeddedServer(config)
        self._serving = asyncio.create_task(self._web.serve([listener]))
        return self

    async def __aexit__(self, *_: object) -> None:
        self._web.should_exit = True
        for call in self._calls:
            call.cancel()
        # The port must close even if the mission is cancelled at this very moment.
        await asyncio.shield(self._serving)

    async def _guarded(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            given = dict(scope["headers"]).get(b"authorization", b"")
            if not hmac.compare_digest(given, f"Bearer {self.token}".encode("ascii")):
                return await Response(status_code=401)(scope, receive, send)
            if scope["method"] == "GET":
                # We have nothing to announce, and an open event stream would hold up the shutdown.
                return await Response(status_code=405, headers={"Allow": "POST"})(scope, receive, send)
        return await self._app(scope, receive, send)

    async def _list_tools(self, context: object, params: object) -> types.ListToolsResult:
        self.was_listed = True
        return types.ListToolsResult(tools=[_described(spec) for spec in self._tools.specs()])

    async def _call_tool(self, context: object, params: types.CallToolRequestParams) -> types.CallToolResult:
        call = asyncio.create_task(self._answer(params.name, params.arguments))
        self._calls.add(call)
        call.add_done_callback(self._calls.discard)
        await asyncio.wait([call])
        if call.cancelled():
            return _result("The mission is over.", failed=True)
        return call.result()

    async def _answer(self, name: str, arguments: object) -> types.CallToolResult:
        if name in self._concurrent:
            output = await self._tools.call(name, arguments)
        else:
            async with self._one_at_a_time:
                output = await self._tools.call(name, arguments)
        return _result(output.to_text(), failed=not output.ok)


def _result(text: str, *, failed: bool) -> types.CallToolResult:
    return types.CallToolResult(content=[types.TextContent(text=text)], is_error=failed)


def _described(spec: ToolSpec) -> types.Tool:
    return types.Tool(
        name=spec.name,
        description=spec.description,
        input_schema=spec.input_schema,
        # Clients run calls side by side only when they are marked as read-only.
        annotations=types.ToolAnnotations(read_only_hint=spec.concurrent),
        # Claude Code would move a long result to a file, which its agent has no tool to read.
        _meta={"anthropic/maxResultSizeChars": LONGEST_RESULT},
    )


class _EmbeddedServer(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Leave Ctrl-C to the program that we are part of."""
        yield
