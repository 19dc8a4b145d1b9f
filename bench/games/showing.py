"""What a game may offer for spectators, beyond `Game`. The site and the live pages do without what it lacks."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, runtime_checkable

from bench.games.protocol import JsonObject
from bench.games.results import Seat


@dataclass(frozen=True)
class LiveView:
    """A record as it stands, which may be in the middle of its game."""

    replay: JsonObject
    """As `Game.frames` gives it. Frame N is the position after ply N, and never changes once the next one is there."""
    seats: tuple[Seat, Seat] | None
    """None while they are blind."""
    over: bool
    status: str
    """In words: who is to move, why the game waits, or how it ended."""


@runtime_checkable
class Watchable(Protocol):
    def live_view(self, path: Path, keyed: bool) -> LiveView:
        """Until the game is over, only `keyed` shows what a player may not know. Raises `LadderError` if it cannot."""


@runtime_checkable
class Pictured(Protocol):
    def picture(self, replay: JsonObject, ply: int, names: tuple[str, str]) -> bytes:
        """A PNG of one frame."""

    def caption(self, replay: JsonObject, ply: int) -> str:
        """What happened at this ply, as plain text."""


@dataclass(frozen=True)
class Equipment:
    """What a seat plays with, such as a deck."""

    label: str
    """As in `PlayedGame.equipment`."""
    name: str
    parts: Sequence[tuple[str, Sequence[tuple[JsonObject, int]]]]
    """Each part's title, and its items with their numbers of copies."""


@runtime_checkable
class Equipped(Protocol):
    def equipment(self, path: Path) -> tuple[Equipment, Equipment]:
        """Of a record that passed `check` and has `PlayedGame.equipment`. It replays nothing."""
