"""Reversi's engine behind the `Grader` protocol."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from bench.games.analysis import SeatAnalysis
from bench.games.protocol import Grader, Grades
from bench.games.results import PlayedGame
from bench.games.reversi.analysis.cache import grade_many, stored_grades
from bench.games.reversi.analysis.seats import analyse_seats
from bench.games.reversi.analysis.summary import GameGrades
from bench.games.reversi.moves import Replayed
from bench.games.reversi.record import Record, read_record


class ReversiGrader:
    figure_keys = ("meanLoss", "blunderRate", "thrownEndgames")

    def cached(self, path: Path) -> Grades | None:
        squares, opening = moves_of(read_record(path))
        return None if (grades := stored_grades(squares)) is None else GameGrades.of(squares, opening, grades)

    def pack(self, grades: GameGrades) -> bytes:
        return grades.pack()

    def unpack(self, packed: bytes) -> Grades | None:
        try:
            return GameGrades.unpack(packed)
        except (ValueError, TypeError):
            return None

    def grade(self, paths: Sequence[Path], progress: Callable[[int, int], None] | None) -> Sequence[Grades]:
        games = [moves_of(read_record(path)) for path in paths]
        graded = grade_many([squares for squares, _ in games], progress)
        return [GameGrades.of(*game, grades) for game, grades in zip(games, graded, strict=True)]

    def analyse(self, games: Sequence[tuple[str, PlayedGame, Grades]]) -> Mapping[str, SeatAnalysis]:
        return analyse_seats(games)


def moves_of(record: Record) -> tuple[bytes, int]:
    """The history, and how many of its first moves were drawn. No seat chose those, so they get no grade."""
    return Replayed.of(record).squares, record.opening or 0


GRADER: Grader = ReversiGrader()
