"""A record's own page and download. They depend on its entry, its file and `ladder.toml`, and on no other record."""

from collections.abc import Iterator
from typing import TypedDict

from bench.config import Config
from bench.games.results import Seat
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
    yield File(entry.download, entry.game.public_form(entry.file))
    players = [_player(seat, entry) for seat in entry.played.seats]
    context = {"entry": entry, "game": entry.game, "players": players, "replay": entry.frames()}
    yield Page(entry.page, "puzzle_try.html" if entry.played.trial else "game.html", context)


def _player(seat: Seat, entry: Entry) -> Player:
    tag = "anchor" if seat.name in entry.anchors else _TAGS.get(seat.wiring, "")
    # A seat that has only tried puzzles has no page.
    return Player(name=seat.name, tag=tag, link=None if entry.played.trial else addresses.seat_page(seat.name))
