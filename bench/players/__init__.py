"""Who decides: bots and people."""

from bench.players.base import Paused, Player, Resigned
from bench.players.specs import player_from_spec

__all__ = ["Paused", "Player", "Resigned", "player_from_spec"]
