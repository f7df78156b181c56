"""The editor over HTTP, for the one person who was shown its address."""

import hmac
import secrets
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from urllib.parse import quote

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware
from pydantic import ValidationError

from mads_cli.serving.actions import Actions, Request
from mads_core.editing.downloads import download
from mads_core.errors import InputError
from mads_core.workspace.stored import codec

_LOOPBACK = "127.0.0.1"
# A row of claims may name one for each group of the largest account.
_LARGEST_REQUEST = 8_000_000
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


@asynccontextmanager
async def listening(actions: Actions, port: int) -> AsyncIterator[str]:
    """Gives the address. Its path holds the token: a cookie would go to every other port of this host too."""
    try:
        listener = socket.create_server((_LOOPBACK, port))
    except OSError as error:
        raise InputError(f"--port: cannot listen on port {port}; choose another, or leave it out") from error
    port, token = listener.getsockname()[1], secrets.token_urlsafe(24)
    app = web.Application(middlewares=[_guard(port, token)], client_max_size=_LARGEST_REQUEST)
    routes = _Routes(actions)
    app.router.add_get(f"/{token}/files/{{run}}/{{path:.+}}", routes.file)
    app.router.add_get(f"/{token}/{{page:[a-z]*}}", routes.page)
    app.router.add_post(f"/{token}/{{action}}", routes.action)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        await web.SockSite(runner, listener).start()
        yield f"http://{_LOOPBACK}:{port}/{token}/"
    finally:
        await runner.cleanup()


def _guard(port: int, token: str) -> Middleware:
    # Through a tunnel, or typed by hand, the name may be localhost.
    hosts = {f"{name}:{port}" for name in (_LOOPBACK, "localhost")}

    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        host, given = request.headers.get("Host"), request.raw_path.lstrip("/").partition("/")[0]
        is_ours = host in hosts and request.headers.get("Origin") in (None, f"http://{host}")
        if not (is_ours and hmac.compare_digest(given.encode(errors="replace"), token.encode())):
            raise web.HTTPForbidden(
                text="Open the whole address that `mads serve` printed when it last started."
            )
        response = await handler(request)
        response.headers.update(_HEADERS)
        return response

    return guard


class _Routes:
    def __init__(self, actions: Actions) -> None:
        self._actions = actions

    async def page(self, request: web.Request) -> web.Response:
        self._actions.edited_run.look_for_a_newer_run()
        view = self._actions.view(Request(page=request.match_info["page"]))
        if view.page not in view.pages:
            raise web.HTTPFound(next(iter(view.pages)))
        try:
            return web.Response(body=view.whole(), content_type="text/html", charset="utf-8")
        except InputError as error:
            raise web.HTTPInternalServerError(text=str(error)) from error

    async def file(self, request: web.Request) -> web.Response:
        found = download(
            self._actions.edited_run.run_dir, request.match_info["run"], request.match_info["path"]
        )
        if found is None:
            raise web.HTTPNotFound(text="The run has no such file.")
        name, content = found
        saved_as = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name)}"}
        return web.Response(body=content, content_type="application/octet-stream", headers=saved_as)

    async def action(self, request: web.Request) -> web.Response:
        try:
            asked = codec(Request).validate_json(await request.read())
        except ValidationError as error:
            return web.json_response(
                {"refusal": f"mads cannot read this: {error.errors()[0]['msg']}"}, status=400
            )
        return web.json_response(await self._actions.answer(request.match_info["action"], asked))
