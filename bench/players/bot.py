"""A game's own bot, as a player."""

from bench.games.protocol import Action, Bot, Match
from bench.games.results import Seat


class BotPlayer:
    def __init__(self, name: str, bot: Bot) -> None:
        self.seat = Seat(name, "bot")
        self._bot = bot

    def decide(self, match: Match, seed: int, refusal: str | None) -> Action:
        if refusal:
            raise RuntimeError(f"the bot {self.seat.name} gave an answer that was refused: {refusal}")
        return self._bot(match, seed)
