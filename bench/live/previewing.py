"""`ladder serve`: the site, built in a temporary folder and kept in step with the records."""

import sys
import tempfile
import threading
from collections.abc import Callable
from pathlib import Path
from urllib.parse import unquote, urlsplit

from bench.config import CONFIG_NAME
from bench.errors import LadderError
from bench.files.paths import files_under, is_safe_id
from bench.live.server import Handler, listening, stamp
from bench.site import build_site
from bench.site.build import record_folders
from bench.site.method import METHOD_NAME
from bench.standings import Ladder

_SETTINGS = (CONFIG_NAME, METHOD_NAME.lower())


class _Preview:
    def __init__(self, root: Path, out: Path, add_grades: Callable[[Ladder], Ladder]) -> None:
        self.root, self.out, self.add_grades = root, out, add_grades
        self.lock = threading.Lock()
        self._built_from: object = None

    def refresh(self) -> None:
        """Build if a file has changed since the last attempt."""
        files = [file for name in record_folders() for file in files_under(self.root / name, "")]
        files += [str(file) for file in sorted(self.root.glob("*")) if file.name.lower() in _SETTINGS]
        sources = [(file, stamp(file)) for file in files]
        if sources == self._built_from:
            return
        self._built_from = sources
        ladder = Ladder.load(self.root)
        build_site(self.add_grades(ladder), self.out)
        if failed := sum(not verdict.ok for verdict in ladder.verdicts):
            _warn(f"files that fail and are not rated: {failed}; `ladder verify` says why")

    def read(self, address: str) -> bytes | None:
        with self.lock:
            # Checking when a page is asked for costs nothing while idle, and never serves an old page.
            if address.endswith((".html", ".json", ".csv")):
                try:
                    self.refresh()
                except (LadderError, OSError) as error:
                    _warn(f"the site was not rebuilt: {error}")
            file = self.out / address
            return file.read_bytes() if file.is_file() else None


def preview(root: Path, port: int, grade: bool = True, progress: Callable[[int, int], None] | None = None) -> None:
    """Serve the ladder's site on loopback until interrupted."""

    def add_grades(ladder: Ladder) -> Ladder:
        return ladder.graded(progress=progress) if grade else ladder.with_cached_grades()

    class Pages(Handler):
        def do_GET(self) -> None:
            path = unquote(urlsplit(self.path).path)
            address = (path + "index.html" if path.endswith("/") else path).removeprefix("/")
            body = site.read(address) if is_safe_id(address) else None
            if body is None:
                self.not_found()
            else:
                self.reply(body, Path(address).suffix)

    with (
        tempfile.TemporaryDirectory(prefix="ladder-site-", ignore_cleanup_errors=True) as folder,
        listening(port, Pages) as server,
    ):
        site = _Preview(root, Path(folder), add_grades)
        site.refresh()
        print(f"Serving the site at {server.url} (Ctrl-C stops it)", flush=True)
        server.serve_forever()


def _warn(message: str) -> None:
    print(f"warning: {message}", file=sys.stderr, flush=True)
