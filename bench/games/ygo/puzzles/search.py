"""Search one turn for the line that deals the most damage, with no luck and no card that was drawn on the way.

After Rosin's rollout policy adaptation (2011), it plays random lines that are drawn ever closer to the best so far.
Its budget is a number of lines and its weights are integers, so every machine finds the same one.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass

from bench.games.chance import Dice
from bench.games.protocol import Action, JsonObject
from bench.games.ygo import constants as c
from bench.games.ygo.core import CoreBuild
from bench.games.ygo.puzzles.moves import Move, moves_at
from bench.games.ygo.puzzles.play import PuzzleDuel
from bench.games.ygo.puzzles.position import MOST_LIFE_POINTS, Position
from bench.games.ygo.starter import starter_pool
from bench.games.ygo.wire import Msg, Reader

_FRESH_ROUNDS, _LINES_IN_A_ROUND = 3, 25
_LONGEST_LINE = 70
_WEIGHT = 1000
_LUCK = (Msg.TOSS_COIN, Msg.TOSS_DICE, Msg.ROCK_PAPER_SCISSORS)
_COMMANDS = (Msg.SELECT_IDLECMD, Msg.SELECT_BATTLECMD)
_REFUSALS = ("No", "Activate nothing")


@dataclass(frozen=True)
class Line:
    """It stops at its last damage."""

    damage: int = 0
    moves: tuple[Move, ...] = ()
    actions: tuple[Action, ...] = ()
    offers: tuple[tuple[Move, ...], ...] = ()
    """What there was to choose from, at each move."""

    @property
    def merit(self) -> tuple[int, int, int]:
        return self.damage, -len(self.moves), sum(move.words in _REFUSALS for move in self.moves)


class _Watched(PuzzleDuel):
    damage = 0
    lucky = False
    drawn: tuple[int, ...] = ()

    def _absorb(self, messages: list[bytes]) -> None:
        super()._absorb(messages)
        for message in messages:
            if message[0] == Msg.DAMAGE and message[1] != self.solver:
                self.damage += Reader(message, 2).one("I")
            elif message[0] == Msg.DRAW:
                self.drawn += tuple(code for code, _ in Reader(message, 2).rows("II"))
            elif message[0] in _LUCK:
                self.lucky = True


def with_life_points(position: Position, life_points: int) -> Position:
    """The opponent's."""
    return position.model_copy(update={"opponent": position.opponent.model_copy(update={"life_points": life_points})})


class Search:
    def __init__(self, build: CoreBuild, position: Position) -> None:
        self._build = build
        self._puzzle = with_life_points(position, MOST_LIFE_POINTS).puzzle()
        codes = [*position.solver.extra_deck, *(card.code for card in position.solver.monsters)]
        self._zones_matter = any(card and card.type & c.LINK for card in map(starter_pool().card, codes))

    def best_line(self, dice: Dice) -> Line:
        best = max((self._round(dice, Line()) for _ in range(_FRESH_ROUNDS)), key=lambda line: line.merit)
        return self._trimmed(self._round(dice, self._trimmed(best)))

    def follow(self, moves: Sequence[Move], use_draws: bool = False) -> Line:
        """As far as they go. It turns down any effect that they do not mention."""
        left = list(reversed(moves))

        def choose(offered: Mapping[Move, JsonObject]) -> Move | None:
            if left and left[-1] in offered:
                return left.pop()
            return next((move for move in offered if move.words in _REFUSALS), None)

        return self._play(choose, use_draws)

    def _round(self, dice: Dice, best: Line) -> Line:
        weights: dict[Move, int] = {}

        def weight(move: Move) -> int:
            hasty = move.words in _REFUSALS or move.words == "Go to the Battle Phase"
            return weights.get(move, _WEIGHT // 3 if hasty else _WEIGHT)

        def choose(offered: Mapping[Move, JsonObject]) -> Move:
            ticket = dice.below(sum(map(weight, offered)))
            return next(move for move in offered if (ticket := ticket - weight(move)) < 0)

        for _ in range(_LINES_IN_A_ROUND):
            best = max(self._play(choose), best, key=lambda line: line.merit)
            for chosen, offered in zip(best.moves, best.offers, strict=True):
                total = sum(map(weight, offered))
                for move in offered:
                    gain = total * (move == chosen) - weight(move)
                    weights[move] = max(10, weight(move) + weight(move) * gain // (2 * total))
        return best

    def _trimmed(self, best: Line) -> Line:
        while shorter := next((line for line in self._cuts(best) if line.merit > best.merit), None):
            best = shorter
        return best

    def _cuts(self, line: Line) -> Iterator[Line]:
        """The line without one or two commands, or without an optional effect."""
        moves = line.moves
        ends = [at for at, move in enumerate(moves) if move.kind in _COMMANDS] + [len(moves)]
        for at, move in enumerate(moves):
            if move.kind in _COMMANDS or move.words in ("Yes", "Activate"):
                for end in [end for end in ends if end > at][:2]:
                    yield self.follow(moves[:at] + moves[end:])

    def _play(self, choose: Callable[[Mapping[Move, JsonObject]], Move | None], use_draws: bool = False) -> Line:
        line = Line()
        moves: list[Move] = []
        actions: list[Action] = []
        offers: list[tuple[Move, ...]] = []
        with closing(_Watched(self._build, starter_pool(), self._puzzle)) as duel:
            while duel.prompt and len(actions) < _LONGEST_LINE:
                offered = moves_at(duel.prompt, () if use_draws else duel.drawn, self._zones_matter)
                if not offered or (move := choose(offered)) is None:
                    break
                moves.append(move)
                offers.append(tuple(offered))
                actions.append(Action(duel.prompt.tool, offered[move]))
                duel.submit(actions[-1])
                if duel.lucky:
                    break
                if duel.damage > line.damage:
                    line = Line(duel.damage, tuple(moves), tuple(actions), tuple(offers))
        return line
