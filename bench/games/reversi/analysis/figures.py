"""A seat's mean loss, blunder rate and won endgames thrown away. A forced move is no decision, and never counts."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from bench.files.text import counted
from bench.games.analysis import Estimate, Figure
from bench.games.reversi.analysis.grading import BLUNDER_DISCS, EXACT_EMPTIES, MoveGrade
from bench.games.reversi.analysis.intervals import Tally, rate

OPENING_ENDS = 40
"""In empty squares."""
PHASES = ("opening", "midgame", "endgame")
GREATEST_LOSS = 128
LOSS_DISPERSION = 0.11
BLUNDER_DISPERSION = 1.1
"""Both are estimates, not fitted. Their only check is how often the intervals hold in `benchmarks/ordering.py`."""

Games = Sequence[Sequence[MoveGrade]]
"""A seat's own moves, game by game."""


class _Phase(NamedTuple):
    """One phase of one game."""

    moves: int
    discs: float
    blunders: int


def seat_figures(games: Games) -> tuple[Figure, ...]:
    phases = [_by_phase(moves) for moves in games]
    moves = sum(phase.moves for game in phases for phase in game)
    blunders = sum(phase.blunders for game in phases for phase in game)
    endgames = [_won_endgames(game) for game in games]
    thrown, won = sum(each for each, _ in endgames), sum(each for _, each in endgames)
    return (
        Figure(
            "meanLoss",
            "Mean loss",
            f"Discs lost a move against the engine's best: exact from {EXACT_EMPTIES} empty squares, estimated before.",
            "discs",
            *_rates(phases, lambda phase: phase.discs, GREATEST_LOSS, LOSS_DISPERSION),
            f"{counted(moves, 'move')} with a choice",
        ),
        Figure(
            "blunderRate",
            "Blunder rate",
            f"The share of moves that lose {BLUNDER_DISCS} discs or more.",
            "share",
            *_rates(phases, lambda phase: phase.blunders, 1, BLUNDER_DISPERSION),
            f"{blunders:,} of {counted(moves, 'move')} with a choice",
        ),
        Figure(
            "thrownEndgames",
            "Won endgames thrown away",
            f"Of the games with a forced win in the last {EXACT_EMPTIES} squares, the share where a move gave it up.",
            "share",
            rate(endgames, 1, 1),
            {},
            f"{thrown:,} of {counted(won, 'won endgame')}",
        ),
    )


def _by_phase(moves: Sequence[MoveGrade]) -> list[_Phase]:
    losses: list[list[float]] = [[] for _ in PHASES]
    for move in moves:
        if move.choices > 1:
            losses[(move.empties <= OPENING_ENDS) + move.exact].append(move.loss)
    return [_Phase(len(each), sum(each), sum(loss >= BLUNDER_DISCS for loss in each)) for each in losses]


def _rates(
    games: Sequence[Sequence[_Phase]], total: Callable[[_Phase], float], most: float, dispersion: float
) -> tuple[Estimate | None, Mapping[str, Estimate | None]]:
    tallies: list[list[Tally]] = [[(total(phase), phase.moves) for phase in game] for game in games]
    whole = [(sum(each for each, _ in game), sum(each for _, each in game)) for game in tallies]
    by_phase = {name: rate([game[index] for game in tallies], most, dispersion) for index, name in enumerate(PHASES)}
    return rate(whole, most, dispersion), by_phase


def _won_endgames(moves: Sequence[MoveGrade]) -> tuple[int, int]:
    """Whether a forced win was thrown away, and whether there was one. The opponent may still have handed it back."""
    winning = [move for move in moves if move.exact and move.value > 0 and move.choices > 1]
    return int(any(move.loss >= move.value for move in winning)), int(bool(winning))
