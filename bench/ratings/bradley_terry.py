"""Reversi Bench's Bradley-Terry fit. Strengths are in natural log odds."""

import math
from collections.abc import Iterable

import numpy as np

from bench.ratings.tally import Floats, Result, Tally

CENTRE = 1500
ELO_PER_LOG_ODDS = 400 / math.log(10)
Z_95 = 1.959964
_ROUNDS = 3000


def to_elo(strength: float) -> int:
    return math.floor(CENTRE + ELO_PER_LOG_ODDS * strength + 0.5)


def classic_strengths(tally: Tally) -> Floats:
    """Each seat has one more win and one more loss against strength 0; every round centres the field."""
    points = tally.per_seat(tally.count * tally.score, tally.count * (1 - tally.score)) + 1
    strengths = np.zeros(len(tally.names))
    for _ in range(_ROUNDS if tally.names else 0):
        odds = np.exp(strengths)
        share = tally.count / (odds[tally.first] + odds[tally.second])
        updated = np.log(points / (tally.per_seat(share, share) + 2 / (odds + 1)))
        updated -= updated.mean()
        settled = np.abs(updated - strengths).max() < 1e-10
        strengths = updated
        if settled:
            break
    return strengths


def classic_ratings(results: Iterable[Result]) -> dict[str, int]:
    tally = Tally.of(results)
    return dict(zip(tally.names, map(to_elo, classic_strengths(tally)), strict=True))


def curvature(tally: Tally, strengths: Floats) -> Floats:
    """How sharply the games alone fix the strengths: their Fisher information."""
    weight = tally.count * _information(strengths[tally.first] - strengths[tally.second])
    matrix = np.diag(tally.per_seat(weight, weight))
    np.subtract.at(matrix, (tally.first, tally.second), weight)
    np.subtract.at(matrix, (tally.second, tally.first), weight)
    return matrix


def _information(difference: Floats) -> Floats:
    """What one game tells about a difference in strength: p(1 - p)."""
    return np.square(0.5 / np.cosh(difference / 2))
