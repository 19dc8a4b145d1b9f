"""A record's own page and download. They depend on its entry, its file and `ladder.toml`, and on no other record."""

from collections.abc import Iterator
from typing import TypedDict

from bench.config import Config
from bench.games.results import Seat
from bench.games.showing import Pictured, Watchable
from bench.site import addresses
from bench.site.entries import Entry
from bench.site.overview import File, Output, Page

_TAGS = {"bot": "baseline", "human": "human"}


class Player(TypedDict):
    """A seat, as a viewer labels it."""

    name: str
    tag: str
    link: str | None


def record_outputs(entry: Entry, config: Config) -> Iterator[Output]:
    """A running game is shown as a spectator may see it, and has no download: its record holds its secrets."""
    game, played = entry.game, entry.played
    running = game.live_view(entry.file, False) if played.resumable and isinstance(game, Watchable) else None
    if not played.resumable:
        yield File(entry.download, game.public_form(entry.file))
    replay = running.replay if running else entry.frames()
    blind = running is not None and running.seats is None
    players = [
        Player(name=side, tag="", link=None) if blind else _player(seat, entry)
        for side, seat in zip(game.sides, played.seats, strict=True)
    ]
    preview = None
    if config.url and isinstance(game, Pictured):
        preview = game_preview(entry)
        yield File(preview, game.picture(replay, len(replay["frames"]) - 1, (players[0]["name"], players[1]["name"])))
    context = {"game": game, "players": players, "replay": replay, "running": running, "picture": preview}
    yield Page(entry.page, "puzzle_try.html" if played.trial else "game.html", {"entry": entry, **context})


def game_preview(entry: Entry) -> str:
    return f"previews/{entry.page.removesuffix('.html')}.png"


def _player(seat: Seat, entry: Entry) -> Player:
    tag = "anchor" if seat.name in entry.anchors else _TAGS.get(seat.wiring, "")
    # A seat that has only tried puzzles has no page.
    return Player(name=seat.name, tag=tag, link=None if entry.played.trial else addresses.seat_page(seat.name))
