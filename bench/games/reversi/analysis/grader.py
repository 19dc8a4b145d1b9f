"""Reversi's engine behind the `Grader` protocol."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from bench.games.analysis import SeatAnalysis
from bench.games.protocol import Grader, Grades
from bench.games.results import PlayedGame
from bench.games.reversi.analysis.cache import grade_many, stored_grades
from bench.games.reversi.moves import Replayed
from bench.games.reversi.record import read_record


class ReversiGrader:
    figure_keys = ("meanLoss", "blunderRate", "thrownEndgames")

    def cached(self, path: Path) -> Grades | None:
        return stored_grades(_squares(path))

    def grade(self, paths: Sequence[Path], progress: Callable[[int, int], None] | None) -> Sequence[Grades]:
        return grade_many([_squares(path) for path in paths], progress)

    def analyse(self, games: Sequence[tuple[str, PlayedGame, Grades]]) -> Mapping[str, SeatAnalysis]:
        from bench.games.reversi.analysis.seats import analyse_seats  # numpy is slow to import.

        return analyse_seats(games)


def _squares(path: Path) -> bytes:
    return Replayed.of(read_record(path)).squares


GRADER: Grader = ReversiGrader()
