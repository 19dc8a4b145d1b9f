"""From a player's spec, as typed on the command line, to a player."""

from bench.errors import UsageError
from bench.games.protocol import Game
from bench.players.base import Player
from bench.players.bot import BotPlayer
from bench.players.human import Human


def player_from_spec(spec: str, game: Game) -> Player:
    name = spec.strip().lower()
    if name in game.bots:
        return BotPlayer(name, game.bots[name])
    if name == "human":
        return Human()
    raise UsageError(f"unknown player {spec!r}; {game.title} has {', '.join(game.bots)} and human")
