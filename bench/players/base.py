"""What the play loop asks of a player."""

from typing import Protocol

from bench.games.protocol import Action, Match
from bench.games.results import Seat


class Paused(Exception):
    """The player cannot answer now, through no fault of its own. The game waits; it is not lost."""


class Resigned(Exception):
    """The player gives the game up."""


class Player(Protocol):
    @property
    def seat(self) -> Seat: ...

    def decide(self, match: Match, seed: int, refusal: str | None) -> Action:
        """Answer the pending decision. `refusal` says why the last answer to it was not accepted."""
