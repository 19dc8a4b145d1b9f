"""What the grades of many games say of each seat."""

from collections import defaultdict
from collections.abc import Sequence

from bench.games.analysis import SeatAnalysis
from bench.games.results import PlayedGame
from bench.games.reversi.analysis.assistance import assistance_review
from bench.games.reversi.analysis.figures import seat_figures
from bench.games.reversi.analysis.grading import MoveGrade
from bench.games.reversi.analysis.quality import move_quality
from bench.games.reversi.notation import SIDES


def analyse_seats(games: Sequence[tuple[str, PlayedGame, Sequence[MoveGrade]]]) -> dict[str, SeatAnalysis]:
    """By seat name, from each game's path, replay and grades. A seat that played itself counts that game once."""
    played: defaultdict[str, list[tuple[str, list[MoveGrade]]]] = defaultdict(list)
    models: set[str] = set()
    for path, game, grades in games:
        models.update(seat.name for seat in game.seats if seat.wiring not in ("bot", "human"))
        for name in {seat.name for seat in game.seats}:
            sides = [side for side, seat in zip(SIDES, game.seats, strict=True) if seat.name == name]
            played[name].append((path, [grade for grade in grades if grade.side in sides]))
    return {name: _analyse(played[name], name in models) for name in sorted(played)}


def _analyse(games: Sequence[tuple[str, Sequence[MoveGrade]]], is_model: bool) -> SeatAnalysis:
    moves = [own for _, own in games]
    return SeatAnalysis(
        len(games), move_quality(moves), seat_figures(moves), assistance_review(games) if is_model else None
    )
