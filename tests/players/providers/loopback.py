"""An HTTP server on loopback that answers as a test tells it to."""

import json
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Answer:
    status: int = 200
    json: object = None
    """Bytes go as they are."""
    events: list | None = None
    """Server-sent events. An object or a string is one event's data; bytes, or a string that ends a line, go raw."""
    headers: dict = field(default_factory=dict)
    drop: bool = False
    """Cut the connection after the events, or before any answer if there is nothing to send."""
    delay: float = 0
    gap: float = 0
    """Seconds between events."""


@dataclass
class Received:
    path: str
    headers: Message
    """Names match in any letter case."""
    body: object


@dataclass
class Served:
    url: str = ""
    requests: list = field(default_factory=list)


def _frame(event):
    if isinstance(event, bytes):
        return event
    if isinstance(event, str):
        return (event if event.endswith("\n") else f"data: {event}\n\n").encode()
    name = f"event: {event['type']}\n" if isinstance(event, dict) and isinstance(event.get("type"), str) else ""
    return f"{name}data: {json.dumps(event)}\n\n".encode()


class _Exchange(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def do_POST(self):
        content = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Received(self.path, self.headers, json.loads(content) if content else None)
        self.server.served.requests.append(request)
        answer = self.server.handler(request)
        self.server.stopping.wait(answer.delay)
        self.close_connection = answer.drop
        if answer.events is not None:
            self._stream(answer)
        elif answer.json is not None or not answer.drop:
            body = answer.json if isinstance(answer.json, bytes) else json.dumps(answer.json).encode()
            self._begin(answer, {"Content-Type": "application/json", "Content-Length": len(body)})
            self.wfile.write(body[: len(body) // 2] if answer.drop else body)

    def _stream(self, answer):
        self._begin(answer, {"Content-Type": "text/event-stream", "Transfer-Encoding": "chunked"})
        for frame in map(_frame, answer.events):
            self.wfile.write(b"%x\r\n%s\r\n" % (len(frame), frame))
            self.server.stopping.wait(answer.gap)
        if not answer.drop:
            self.wfile.write(b"0\r\n\r\n")

    def _begin(self, answer, headers):
        self.send_response(answer.status)
        for name, value in ({name.lower(): value for name, value in (headers | answer.headers).items()}).items():
            self.send_header(name, str(value))
        self.end_headers()

    def log_message(self, *_):
        pass


@contextmanager
def serving(handler):
    """`handler` turns each `Received` into an `Answer`. Yields the server's `url` and the `requests` so far."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Exchange) as server:
        server.handler, server.stopping = handler, threading.Event()
        server.served = Served(f"http://127.0.0.1:{server.server_port}")
        thread = threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True)
        thread.start()
        try:
            yield server.served
        finally:
            server.stopping.set()
            server.shutdown()
            thread.join()
