"""The move-quality rating: a seat's grades, mapped to the anchors' scale."""

from collections.abc import Sequence
from math import fsum, log1p, sqrt

from bench.games.analysis import Estimate
from bench.games.reversi.analysis.grading import MoveGrade
from bench.games.reversi.analysis.intervals import Z_95

FLAWLESS, PER_LOG_LOSS = 2120, -1230
"""A line through the anchors' games."""
GAME_SPREAD, KIND_SPREAD = 200, 200


def move_quality(games: Sequence[Sequence[MoveGrade]]) -> Estimate | None:
    losses = [log1p(move.loss) for moves in games for move in moves if move.choices > 1]
    if len(losses) < 10:
        return None
    value = FLAWLESS + PER_LOG_LOSS * fsum(losses) / len(losses)
    margin = Z_95 * sqrt(GAME_SPREAD**2 / len(games) + KIND_SPREAD**2)
    return Estimate(round(value), round(value - margin), round(value + margin))
