"""A record's own page and download. They depend on its entry, its file and `ladder.toml`, and on no other record."""

from collections.abc import Iterator

from bench.config import Config
from bench.site.entries import Entry
from bench.site.overview import File, Output, Page


def record_outputs(entry: Entry, config: Config) -> Iterator[Output]:
    yield File(entry.download, entry.game.public_form(entry.file))
    yield Page(
        entry.page, "puzzle_try.html" if entry.played.trial else "game.html", {"entry": entry, "replay": entry.frames()}
    )
