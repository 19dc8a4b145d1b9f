"""Each seat's rating, with how far it can be trusted."""

from collections.abc import Iterable
from dataclasses import dataclass

from bench.ratings.bradley_terry import Z_95, classic_strengths, standard_errors, to_elo
from bench.ratings.tally import Result, Tally


@dataclass(frozen=True)
class Rating:
    value: int
    low: int
    high: int
    """`low` and `high` bound the 95% interval."""
    wins: int
    losses: int
    draws: int
    group: int
    """From 1, the largest first. No chain of games connects seats of different groups."""
    best_rank: int
    worst_rank: int
    """The ranks within its group that the intervals allow."""

    @property
    def games(self) -> int:
        return self.wins + self.losses + self.draws


def rate(results: Iterable[Result]) -> dict[str, Rating]:
    tally = Tally.of(results)
    if not tally.names:
        return {}
    strengths = classic_strengths(tally)
    margins = Z_95 * standard_errors(tally, strengths)
    lows = [to_elo(bound) for bound in strengths - margins]
    highs = [to_elo(bound) for bound in strengths + margins]
    wins, losses, draws = (tally.games_scoring(score) for score in (1, 0, 0.5))
    return {
        tally.names[seat]: Rating(
            value=to_elo(strengths[seat]),
            low=lows[seat],
            high=highs[seat],
            wins=int(wins[seat]),
            losses=int(losses[seat]),
            draws=int(draws[seat]),
            group=number,
            best_rank=1 + sum(lows[other] > highs[seat] for other in group),
            worst_rank=len(group) - sum(highs[other] < lows[seat] for other in group),
        )
        for number, group in enumerate(tally.groups(), start=1)
        for seat in group
    }
