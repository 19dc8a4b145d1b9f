"""95% intervals that take a game as the unit.

One or two games cannot show how much games differ, and a seat with no blunder would look certain. So the scatter that a
seat's games show is pooled with a usual scatter, which counts as `PRIOR_GAMES` more.
"""

from collections.abc import Sequence
from math import fsum

from bench.games.analysis import Estimate
from bench.ratings.wilson import wilson_bounds

PRIOR_GAMES = 8
Z_95 = 1.96

Tally = tuple[float, float]
"""One game's total, and how many things it was counted over."""


def pooled_scatter(squares: float, games: int, usual: float) -> float:
    """`squares` sums the games' squared distances from their own mean, and `usual` is the variance to expect."""
    return (squares + PRIOR_GAMES * usual) / (games - 1 + PRIOR_GAMES)


def student_95(games: int) -> float:
    """Student's t, by the first terms of its expansion: within 0.01 from 8 degrees of freedom."""
    freedom = games - 1 + PRIOR_GAMES
    return Z_95 + 2.372 / freedom + 2.823 / freedom**2


def rate(tallies: Sequence[Tally], most: float, usual_dispersion: float) -> Estimate | None:
    """Wilson's interval for a mean of things from 0 to `most`, widened by the games' dispersion."""
    games = [(total / most, count) for total, count in tallies if count]
    if not games:
        return None
    size = fsum(count for _, count in games)
    share = min(fsum(total for total, _ in games) / size, 1.0)
    dispersion = usual_dispersion
    if 0 < share < 1:
        squares = fsum((total - share * count) ** 2 / count for total, count in games) / (share * (1 - share))
        dispersion = pooled_scatter(squares, len(games), usual_dispersion)
    pull = student_95(len(games)) ** 2 * dispersion / size
    bounds = share, *wilson_bounds(share, pull)
    return Estimate(*(round(most * each, 4) for each in bounds))
