"""The web demo's server: on loopback, and for its own page only."""

import os
import re
import secrets
import signal
import sys
import threading
import webbrowser
from contextlib import suppress
from dataclasses import dataclass, field
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import Any
from urllib.parse import parse_qsl, quote

from pbem.demo.sandbox import DemoError, Sandbox
from pbem.demo.webmail import NotFound, Webmail, asset
from pbem.transport.base import ServerTrouble
from pbem.transport.private_files import write_privately

HOST = "127.0.0.1"
MOST_BYTES = 64 * 1024
_PASS_EVERY = 5  # seconds

_PAGE_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; frame-src 'self';"
    " connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
# A mail has its inline styles and pictures, and its buttons when they are pressed. No more.
_MAIL_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; form-action 'none';"
    " base-uri 'none'; frame-ancestors 'self';"
    " sandbox allow-same-origin allow-top-navigation-by-user-activation"
)
_NOTICE_POLICY = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'"
_HEADERS = {
    "Content-Type": "text/html; charset=utf-8",
    "Content-Security-Policy": _PAGE_POLICY,
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    # With no-referrer a browser would send the page's own form from the origin "null".
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_ASSETS = {"page.css": "text/css", "page.js": "text/javascript", "icon.svg": "image/svg+xml"}


@dataclass(frozen=True)
class _Answer:
    body: bytes = b""
    headers: dict[str, str] = field(default_factory=dict)
    status: HTTPStatus = HTTPStatus.OK


class _Refused(Exception):
    def __init__(self, status: HTTPStatus, reason: str = "") -> None:
        text = f"{reason or status.phrase}\n".encode()
        self.answer = _Answer(text, {"Content-Type": "text/plain; charset=utf-8"}, status)


class Server(ThreadingTCPServer):
    """The demo's HTTP server. It has threads because browsers open spare connections."""

    daemon_threads = True
    allow_reuse_address = os.name == "posix"  # on Windows it would let others share the port

    def __init__(self, webmail: Webmail, port: int, key: str | None = None) -> None:
        try:
            super().__init__((HOST, port), _Handler)
        except OSError as error:
            raise DemoError(f"Cannot listen on port {port}: {error.strerror}.") from None
        self.webmail, self.turn = webmail, threading.Lock()
        port = self.server_address[1]
        self.hosts = {name if port == 80 else f"{name}:{port}" for name in (HOST, "localhost")}
        # Every address begins with the key, so other users of the machine cannot even read.
        self.root = f"/{key or secrets.token_urlsafe(16)}"
        self.url = f"http://{HOST}:{port}{self.root}/"


class _Handler(BaseHTTPRequestHandler):
    server: Server
    timeout = 30

    def handle(self) -> None:
        with suppress(ConnectionError):  # the browser has moved on
            super().handle()

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def do_GET(self) -> None:
        try:
            answer = self._answer()
        except _Refused as refused:
            answer = refused.answer
        self.send_response(answer.status)
        for name, value in (_HEADERS | answer.headers).items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(answer.body)))
        self.end_headers()
        self.wfile.write(answer.body)

    do_POST = do_GET

    def _answer(self) -> _Answer:
        path, _, view = self._own_path().partition("?")
        steps = [int(s) if re.fullmatch("[0-9]{1,6}", s) else s for s in path.split("/")]
        form = self._form() if self.command == "POST" else None
        try:
            with self.server.turn:
                return self._show(steps, view) if form is None else self._send(steps, form)
        except NotFound:
            raise _Refused(HTTPStatus.NOT_FOUND) from None
        except (DemoError, ServerTrouble, OSError) as trouble:
            raise _Refused(HTTPStatus.INTERNAL_SERVER_ERROR, str(trouble)) from None

    def _own_path(self) -> str:
        """Return the path after the secret key. Refuse a request that comes from another site."""
        host, root = self.headers["Host"], f"{self.server.root}/"
        if not (
            host in self.server.hosts  # another name that leads here is DNS rebinding
            and self.headers["Origin"] in (None, f"http://{host}")
            and self.headers["Sec-Fetch-Site"] in (None, "none", "same-origin")
            and secrets.compare_digest(self.path[: len(root)].encode(), root.encode())
        ):
            refused, page = _Refused(HTTPStatus.FORBIDDEN), self.server.webmail.elsewhere
            policy = {"Content-Security-Policy": _NOTICE_POLICY}
            refused.answer = _Answer(page.encode(), policy, HTTPStatus.FORBIDDEN)
            raise refused
        return self.path[len(root) :]

    def _form(self) -> dict[str, str]:
        if not self.headers["Origin"]:
            raise _Refused(HTTPStatus.FORBIDDEN)
        length = self.headers.get("Content-Length", "")
        if not re.fullmatch("[0-9]{1,18}", length):
            raise _Refused(HTTPStatus.LENGTH_REQUIRED)
        if int(length) > MOST_BYTES:
            raise _Refused(HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
        body = self.rfile.read(int(length))
        if len(body) == int(length):  # half of a reply could be another move
            with suppress(ValueError):
                return dict(parse_qsl(body.decode("ascii"), errors="strict", max_num_fields=2))
        raise _Refused(HTTPStatus.BAD_REQUEST)

    def _show(self, steps: list[int | str], view: str) -> _Answer:
        webmail, root = self.server.webmail, self.server.root
        match steps:
            case [""]:
                return self._go_to(webmail.newest)
            case [str(name)] if name in _ASSETS:
                return _Answer(asset(name), {"Content-Type": f"{_ASSETS[name]}; charset=utf-8"})
            case ["newest"]:
                return _Answer(str(webmail.newest).encode(), {"Content-Type": "text/plain"})
            case ["mail", int(number)]:
                return _Answer(webmail.page(root, number, view).encode())
            case ["mail", int(number), "html"]:
                policy = {"Content-Security-Policy": _MAIL_POLICY}
                return _Answer(webmail.html(root, number).encode(), policy)
            case ["mail", int(number), "file", int(place)]:
                name, data = webmail.attachment(number, place)
                headers = {
                    "Content-Type": "application/octet-stream",
                    "Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}",
                }
                return _Answer(data, headers)
        raise NotFound

    def _send(self, steps: list[int | str], form: dict[str, str]) -> _Answer:
        match steps:
            case ["mail", int(number)]:
                text, subject = form.get("text", ""), form.get("subject", "")
                if not text.strip():
                    return self._go_to(number)
                answer = self.server.webmail.send(number, text, subject)
                return self._go_to(answer) if answer else self._go_to(number, "?unanswered")
            case ["mail", int(number), "wait"]:
                answer = self.server.webmail.wait()
                return self._go_to(answer) if answer else self._go_to(number, "?waited")
        raise NotFound

    def _go_to(self, number: int, query: str = "") -> _Answer:
        location = f"{self.server.root}/mail/{number}{query}"
        return _Answer(headers={"Location": location}, status=HTTPStatus.SEE_OTHER)


def serve(sandbox: Sandbox, language: str, port: int, open_browser: bool) -> None:
    """Serve the demo until Ctrl-C or SIGTERM."""
    with _reopened(Webmail(sandbox, language), port) as server:
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, lambda *_: sandbox.service.stopping.set())
        print(f"Your inbox is at {server.url}\nPress Ctrl-C to stop.", flush=True)
        if open_browser and _has_a_screen():
            # Some browsers are waited for until they are closed.
            threading.Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
        threading.Thread(target=server.serve_forever, args=[0.2], daemon=True).start()
        try:
            while not sandbox.service.stopping.wait(_PASS_EVERY):
                with server.turn:
                    sandbox.deliver()
        finally:
            server.shutdown()
            server.turn.acquire()  # a reply under way is finished, and no other begins


def _reopened(webmail: Webmail, port: int) -> Server:
    """Listen at the address that this folder's demo had before, so that an open tab goes on."""
    file = webmail.sandbox.folder / "web-address"
    file.touch(0o600)
    last = re.fullmatch(r"http://[\d.]+:(\d{1,5})/([\w-]{22})/", file.read_text("ascii", "replace"))
    key, server = last[2] if last else None, None
    if last and not port:
        with suppress(DemoError, OverflowError):  # another program has that port now
            server = Server(webmail, int(last[1]), key)
    server = server or Server(webmail, port, key)
    write_privately(file, server.url)
    return server


def _has_a_screen() -> bool:
    """Whether a graphical browser can open. A text browser would take over the terminal."""
    names = ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")
    return sys.platform in ("darwin", "win32") or any(map(os.environ.get, names))
