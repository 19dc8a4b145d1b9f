"""The live board of one game: a page, its state, and a stream of changes."""

import json
import time
from collections.abc import Callable
from http import HTTPStatus
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from bench.errors import LadderError
from bench.games.protocol import JsonObject
from bench.live.server import Handler, listening, stamp
from bench.site.rendering import environment, static_files

_POLL_SECONDS = 0.03
_REREAD_SECONDS = 1.0


def serve_board(
    *,
    game: str,
    port: int,
    watched: Path,
    state: Callable[[str | None], JsonObject],
    on_ready: Callable[[str], None],
) -> None:
    """Serve on loopback until interrupted. `state` gets each request's `?key=`, and decides what it shows."""
    page = environment().get_template(f"games/{game}/live.html").render(top="").encode()
    assets = {f"/{address}": file for address, file in static_files().items()}

    def snapshot(key: str | None) -> tuple[HTTPStatus, bytes]:
        try:
            return HTTPStatus.OK, json.dumps(state(key)).encode()
        except LadderError as error:
            return HTTPStatus.NOT_FOUND, json.dumps({"error": str(error)}).encode()

    class Board(Handler):
        def do_GET(self) -> None:
            url = urlsplit(self.path)
            key = next(iter(parse_qs(url.query).get("key", [])), None)
            if url.path in ("/", "/index.html"):
                self.reply(page, ".html")
            elif url.path == "/api/state":
                status, body = snapshot(key)
                self.reply(body, ".json", status)
            elif url.path == "/api/events":
                self.stream(key)
            elif url.path in assets:
                self.reply_file(assets[url.path])
            else:
                self.not_found()

        def stream(self, key: str | None) -> None:
            self.begin_events()
            sent = None
            while self.command == "GET":
                seen = stamp(watched)
                _, body = snapshot(key)
                self.send_event(None if body == sent else body)
                sent = body
                # A clock can run out with no change to the file.
                reread_at = time.monotonic() + _REREAD_SECONDS
                while stamp(watched) == seen and time.monotonic() < reread_at:
                    time.sleep(_POLL_SECONDS)

    with listening(port, Board) as server:
        on_ready(server.url)
        server.serve_forever()
