"""The baseline bots. Verification replays them, so their moves are frozen: a changed bot needs a new name."""

from collections.abc import Callable

from bench.games.chance import draw
from bench.games.reversi.anchors import ANCHORS
from bench.games.reversi.board import Board
from bench.games.reversi.notation import squares_in


def _one_of(squares: list[int], board: Board, seed: int) -> int:
    return squares[draw(seed, board.black, board.white) % len(squares)]


def random_move(board: Board, seed: int) -> int:
    return _one_of(squares_in(board.moves()), board, seed)


def greedy_move(board: Board, seed: int) -> int:
    """Turns the most discs."""
    gains = {square: board.flips(square).bit_count() for square in squares_in(board.moves())}
    most = max(gains.values())
    return _one_of([square for square, gain in gains.items() if gain == most], board, seed)


BOTS: dict[str, Callable[[Board, int], int]] = {"random": random_move, "greedy": greedy_move, **ANCHORS}
