"""`ladder serve`: the site, its live pages, and what a game's lab adds to them."""

import secrets
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from urllib.parse import urlencode

from bench.live.lab import Lab
from bench.live.pages import INDEX, LivePages
from bench.live.routes import Routes, Served
from bench.live.served_site import ServedSite
from bench.live.server import listening
from bench.live.watching import Watcher
from bench.standings import Ladder


def preview(
    root: Path,
    port: int,
    grade: bool = True,
    progress: Callable[[int, int], None] | None = None,
    *,
    key: str | None = None,
    lab: Lab | None = None,
) -> None:
    """Serve the ladder's site on loopback until interrupted. With no `key`, one is made up."""

    def add_grades(ladder: Ladder) -> Ladder:
        return ladder.graded(progress=progress) if grade else ladder.with_cached_grades()

    watcher, lab, secret = Watcher(root), lab or Lab(), key or secrets.token_urlsafe(16)
    with (
        tempfile.TemporaryDirectory(prefix="ladder-site-", ignore_cleanup_errors=True) as folder,
        listening(port, Routes) as server,
    ):
        site = ServedSite(watcher, Path(folder), add_grades)
        site.refresh()
        watcher.start()
        server.RequestHandlerClass = partial(Routes, Served(site, watcher, LivePages(watcher, lab), lab, secret))
        link = f"{server.url}{INDEX}?{'key=YOUR-KEY' if key else urlencode({'key': secret})}"
        print(f"Serving the site at {server.url} (Ctrl-C stops it)")
        print(f"Running games, with all that their players must not see: {link}", flush=True)
        server.serve_forever()
