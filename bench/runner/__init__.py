"""Playing games: the one loop that every game and every player goes through."""

from bench.runner.loop import GameReport, play_game

__all__ = ["GameReport", "play_game"]
