"""Who decides: bots, people, models, agent programs, and agents written in Python."""

from bench.players.base import Forfeited, Paused, Player, Sitting, Turn
from bench.players.python_agent import Observation
from bench.players.specs import player_from_spec, players_for_resume

__all__ = ["Forfeited", "Observation", "Paused", "Player", "Sitting", "Turn", "player_from_spec", "players_for_resume"]
