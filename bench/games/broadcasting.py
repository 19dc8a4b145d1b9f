"""What a relay needs beyond a `LiveView`, since it cannot take back what it has posted."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Protocol, runtime_checkable

from bench.games.showing import LiveView


@dataclass(frozen=True)
class Broadcast:
    view: LiveView
    """Its frames keep their numbers when the game ends."""
    identity: str
    """The same for the whole of one game, and different for a new game in the same file."""
    began: datetime | None
    sayings: tuple[str, str] = ("", "")
    """Each seat's latest line to the spectators, which the other seat may read too."""
    is_trial: bool = False


Broadcaster = Callable[[Path, bool], Broadcast]
"""Takes what `Watchable.live_view` takes, and like it takes no lock and writes nothing."""


@runtime_checkable
class Broadcastable(Protocol):
    def broadcast(self, path: Path, keyed: bool) -> Broadcast:
        """A `Broadcaster`. Without `keyed`, even a finished game's frames hold no hidden card."""


@runtime_checkable
class Dealt(Broadcastable, Protocol):
    def deal_of(self, path: Path) -> str | None:
        """Equal for games whose hidden cards were shuffled alike. None if there is no deal, or it cannot be read."""
