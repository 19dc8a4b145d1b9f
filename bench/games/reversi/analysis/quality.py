"""The move-quality rating: a seat's grades, mapped to the anchors' scale."""

from collections.abc import Sequence
from math import fsum, log, sqrt
from typing import NamedTuple

from bench.games.analysis import Estimate
from bench.games.reversi.analysis.grading import MoveGrade
from bench.games.reversi.analysis.intervals import Z_95, pooled_scatter, student_95

FEWEST_MOVES = 10
"""A game in which the seat had fewer choices is left out: it is all opening."""
LOSS_FLOOR = 0.3
"""In discs. It keeps a flawless game's rating finite."""


class Mapping(NamedTuple):
    intercept: float
    slope: float
    game_spread: float
    """In Elo, as is the next: the standard deviation between one player's games."""
    kind_spread: float
    """The error that remains for a kind of player that the fit has not seen, however many games it plays."""


FITTED = Mapping(intercept=1955, slope=-871, game_spread=255, kind_spread=98)
"""As `python -m benchmarks.ordering` prints it."""


def log_loss(moves: Sequence[MoveGrade]) -> float | None:
    """Of one game. Plain discs carry over between kinds of player best, since they add up to the result."""
    losses = [move.loss for move in moves if move.choices > 1]
    return log(LOSS_FLOOR + fsum(losses) / len(losses)) if len(losses) >= FEWEST_MOVES else None


def move_quality(games: Sequence[Sequence[MoveGrade]], mapping: Mapping = FITTED) -> Estimate | None:
    """From the seat's own moves, game by game."""
    ratings = [mapping.intercept + mapping.slope * loss for loss in map(log_loss, games) if loss is not None]
    if not (count := len(ratings)):
        return None
    value = fsum(ratings) / count
    scatter = pooled_scatter(fsum((each - value) ** 2 for each in ratings), count, mapping.game_spread**2)
    margin = sqrt(student_95(count) ** 2 * scatter / count + (Z_95 * mapping.kind_spread) ** 2)
    return Estimate(round(value), round(value - margin), round(value + margin))
