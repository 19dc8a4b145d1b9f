"""A record's own page and download. They depend on its entry, its file and `ladder.toml`, and on no other record."""

from collections.abc import Iterator
from pathlib import Path
from typing import Protocol, TypedDict, runtime_checkable

from bench.config import Config
from bench.games.protocol import Grades, JsonObject
from bench.games.results import Seat
from bench.games.showing import Pictured, Watchable
from bench.site import addresses
from bench.site.entries import Entry, seat_tag
from bench.site.overview import File, Output, Page


class Player(TypedDict):
    """A seat, as a viewer labels it."""

    name: str
    tag: str
    link: str | None


@runtime_checkable
class Packing(Protocol):
    """A game whose viewer knows its rules, so that a page need not hold every frame."""

    def published(self, path: Path, grades: Grades) -> tuple[bytes, JsonObject]:
        """From one reading: the public form, and a short form of the frames, which its viewer takes as `replay`."""


def record_outputs(entry: Entry, config: Config) -> Iterator[Output]:
    """A running game is shown as a spectator may see it, and has no download: its record holds its secrets."""
    game, played = entry.game, entry.played
    running = game.live_view(entry.file, False) if played.resumable and isinstance(game, Watchable) else None
    if played.resumable:
        replay = running.replay if running else entry.frames()
    else:
        public, replay = _published(entry)
        yield File(entry.download, public)
    blind = running is not None and running.seats is None
    players = [
        Player(name=side, tag="", link=None) if blind else _player(seat, entry)
        for side, seat in zip(game.sides, played.seats, strict=True)
    ]
    preview = None
    if config.url and isinstance(game, Pictured):
        preview, frames = game_preview(entry), replay if "frames" in replay else entry.frames()
        yield File(preview, game.picture(frames, len(frames["frames"]) - 1, (players[0]["name"], players[1]["name"])))
    context = {"game": game, "players": players, "replay": replay, "running": running, "picture": preview}
    yield Page(entry.page, "puzzle_try.html" if played.trial else "game.html", {"entry": entry, **context})


def _published(entry: Entry) -> tuple[bytes, JsonObject]:
    if isinstance(entry.game, Packing):
        return entry.game.published(entry.file, entry.grades)
    return entry.game.public_form(entry.file), entry.frames()


def game_preview(entry: Entry) -> str:
    return f"previews/{entry.page.removesuffix('.html')}.png"


def _player(seat: Seat, entry: Entry) -> Player:
    link = None if entry.played.trial else addresses.seat_page(seat.name)  # A seat with only tries has no page.
    return Player(name=seat.name, tag=seat_tag(seat, entry.anchors), link=link)
