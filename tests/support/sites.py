"""A website on loopback, served from a thread.

    with Site({"/": "<h1>Home</h1>", "/old": redirect("/"), "/gone": 410, "/a.png": png}) as site:
        site.url("/old")    # http://127.0.0.1:PORT/old: needs MADS_ALLOW_PRIVATE_HOSTS=1
        site.requests       # the paths asked for, in order

A route is HTML text, bytes, a status, a `Reply`, or a function from the path to one of these. `default`
answers every other path. With `Site(host="shop.example")`, give the client `resolve=to_loopback`.
"""

import mimetypes
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

LOOPBACK = "127.0.0.1"


@dataclass(frozen=True)
class Reply:
    """A body that is an iterable of bytes is streamed. A status of 0 hangs up without a word."""

    body: bytes | Iterable[bytes] = b""
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)
    delay: float = 0


def redirect(to, status=301):
    return Reply(status=status, headers={"Location": to})


def in_turn(*routes):
    """A route that gives each answer once, and then keeps giving the last."""
    left = list(routes)
    return lambda path: left.pop(0) if len(left) > 1 else left[0]


async def to_loopback(host):
    """A resolver under which every name is this machine."""
    return [LOOPBACK]


class Site:
    def __init__(self, routes=None, *, default=404, host=LOOPBACK):
        self.routes = dict(routes or {})
        self.default = default
        self.host = host
        self.requests = []
        self.hosts = set()
        self.most_at_once = 0
        self._at_once = 0
        self._lock = threading.Lock()

    def __enter__(self):
        self._server = Server((LOOPBACK, 0), _Pages)
        self._server.site = self
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def url(self, path="/", host=None):
        return f"http://{host or self.host}:{self._server.server_port}{path}"

    def answer(self, path, host):
        with self._lock:
            self.requests.append(path)
            self.hosts.add(host.rpartition(":")[0])
            self._at_once += 1
            self.most_at_once = max(self.most_at_once, self._at_once)
        route = self.routes.get(path, self.routes.get(path.partition("?")[0], self.default))
        reply = _as_reply(route(path) if callable(route) else route, path)
        time.sleep(reply.delay)
        with self._lock:
            self._at_once -= 1
        return reply


def _as_reply(route, path):
    if isinstance(route, int):
        return Reply(status=route)
    if isinstance(route, str):
        return Reply(route.encode(), headers={"Content-Type": f"{_type_of(path)}; charset=utf-8"})
    if isinstance(route, bytes):
        return Reply(route, headers={"Content-Type": _type_of(path)})
    return route


def _type_of(path):
    return mimetypes.guess_type(path.partition("?")[0])[0] or "text/html"


class Server(ThreadingHTTPServer):
    request_queue_size = 128

    def server_bind(self):
        # HTTPServer's own would look the address up in DNS.
        self.socket.bind(self.server_address)
        self.server_port = self.socket.getsockname()[1]


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, *_):
        pass


class _Pages(Handler):
    def do_GET(self):
        reply = self.server.site.answer(self.path, self.headers.get("Host", ""))
        if not reply.status:
            self.close_connection = True
            return
        whole = isinstance(reply.body, bytes)
        framing = {"Content-Length": str(len(reply.body))} if whole else {"Connection": "close"}
        self.send_response(reply.status)
        for name, value in (framing | reply.headers).items():
            self.send_header(name, value)
        self.end_headers()
        for chunk in [reply.body] if whole else reply.body:
            self.wfile.write(chunk)
