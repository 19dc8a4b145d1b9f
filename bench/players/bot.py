"""A game's own bot, as a player."""

from bench.games.protocol import Bot
from bench.games.results import Seat
from bench.players.base import Player, Turn


class BotPlayer(Player):
    def __init__(self, name: str, bot: Bot) -> None:
        self.seat = Seat(name, "bot")
        self._bot = bot

    def decide(self, turn: Turn) -> None:
        if refusal := turn.play(self._bot(self.sitting.match, self.sitting.seed)):
            raise RuntimeError(f"the bot {self.seat.name} gave an answer that was refused: {refusal}")
