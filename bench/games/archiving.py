"""Other programs' logs, which cannot be replayed. They are kept apart from the records, so nothing can rate them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, runtime_checkable

from bench.games.protocol import JsonObject

FOLDER = "unverified"


@dataclass(frozen=True)
class ArchivedLog:
    """What a log says of itself. None of it is checked."""

    names: list[str]
    result: str
    facts: list[list[str]]
    """Each is a label, and a value for each seat."""
    replay: JsonObject
    """As `Game.frames` gives it."""


@runtime_checkable
class Archiving(Protocol):
    def claims(self, folder: Path) -> bool:
        """Whether this game's program wrote the folder, so that its other files are no other game's records."""

    def archived(self, path: Path) -> ArchivedLog:
        """Needs no rules and no cards. Raises `BadFile` if the log cannot be read."""
