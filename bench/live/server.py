"""What both servers share: a loopback socket, quiet handlers, and a clean stop."""

import errno
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from bench.errors import LadderError, UsageError
from bench.site.rendering import CONTENT_TYPES

HOST = "127.0.0.1"
_PLAIN = "text/plain; charset=utf-8"

Stamp = tuple[int, int, int]


class Handler(BaseHTTPRequestHandler):
    def setup(self) -> None:
        super().setup()
        self.extra_headers = {
            "Cache-Control": "no-store",
            "X-Content-Type-Options": "nosniff",
            "Referrer-Policy": "no-referrer",
        }

    def do_GET(self) -> None:
        self.not_found()

    def do_HEAD(self) -> None:
        self.do_GET()

    def begin(self, status: HTTPStatus, content_type: str, length: int | None = None) -> None:
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        if length is not None:
            self.send_header("Content-Length", str(length))
        for name, value in self.extra_headers.items():
            self.send_header(name, value)
        self.end_headers()

    def reply(self, body: bytes, suffix: str, status: HTTPStatus = HTTPStatus.OK) -> None:
        self.begin(status, CONTENT_TYPES.get(suffix, _PLAIN), len(body))
        if self.command != "HEAD":
            self.wfile.write(body)

    def reply_file(self, file: Path) -> None:
        self.reply(file.read_bytes(), file.suffix)

    def begin_events(self) -> None:
        self.begin(HTTPStatus.OK, "text/event-stream; charset=utf-8")

    def send_event(self, data: bytes | None) -> None:
        """With no news it sends a comment line, which is how we learn that the spectator has left."""
        self.wfile.write(b":\n" if data is None else b"data: " + data + b"\n\n")

    def not_found(self) -> None:
        self.reply(b"not found", ".txt", HTTPStatus.NOT_FOUND)

    def log_message(self, format: str, *args: Any) -> None:
        """Requests are not logged: an address can hold the spectator's key."""


class Server(ThreadingHTTPServer):
    # On Windows this option would let two servers share a port.
    allow_reuse_address = sys.platform != "win32"
    request_queue_size = 64

    @property
    def url(self) -> str:
        return f"http://{HOST}:{self.server_port}/"

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):
            warn(f"a request failed: {sys.exception()!r}")


@contextmanager
def listening(port: int, handler: Callable[..., Handler]) -> Iterator[Server]:
    """A bound server. Ctrl-C or SIGTERM leaves the block quietly, so that its clean-up runs."""
    if not 0 <= port <= 65535:
        raise UsageError(f"invalid port: {port}; give --port a number from 0 to 65535")
    try:
        server = Server((HOST, port), handler)
    except OSError as error:
        cause = "is in use" if error.errno == errno.EADDRINUSE else f"cannot be opened ({error.strerror})"
        raise LadderError(f"port {port} {cause}; give another with --port, or 0 for any free one") from None
    in_main_thread = threading.current_thread() is threading.main_thread()
    before = signal.signal(signal.SIGTERM, signal.default_int_handler) if in_main_thread else None
    try:
        with server, suppress(KeyboardInterrupt):
            yield server
    finally:
        if before is not None:
            signal.signal(signal.SIGTERM, before)


def stamp(path: str | Path) -> Stamp | None:
    """Differs whenever the file was written or replaced; None if it is absent."""
    try:
        status = Path(path).stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


def warn(message: str) -> None:
    print(f"warning: {message}", file=sys.stderr, flush=True)
