"""What the replay viewer shows. Boards, flips and counts all come from the replay, not from the record."""

from collections.abc import Sequence

from bench.games.protocol import JsonObject
from bench.games.reversi.analysis.grading import BLUNDER_DISCS, MoveGrade
from bench.games.reversi.board import Board
from bench.games.reversi.ending import true_outcome, winner_of
from bench.games.reversi.moves import Replayed, times_of
from bench.games.reversi.notation import NAMES, PASS, SQUARES, flip_names
from bench.games.reversi.record import Record


def frames_of(record: Record, grades: Sequence[MoveGrade] = ()) -> JsonObject:
    replayed, times, size = Replayed.of(record), times_of(record), record.size
    board, remarks = Board.start(size), {remark.ply: remark for remark in record.remarks or []}
    graded = {grade.ply: grade for grade in grades}
    frames = [{"ply": 0, "side": None, "move": None, "flips": [], "seconds": None, **_position(board)}]
    for ply, (square, flips) in enumerate(zip(replayed.squares, replayed.flips, strict=True), start=1):
        before, after = times[ply - 1], times[ply]
        timed = before is not None and after is not None and after >= before and square != PASS
        frame: JsonObject = {
            "ply": ply,
            "side": board.turn,
            "move": NAMES[size][square],
            "flips": flip_names(flips, square, size),
            "seconds": round((after or 0) - (before or 0), 1) if timed else None,
        }
        if confidence := record.history[ply - 1].get("confidence"):
            frame["confidence"] = confidence
        if remark := remarks.get(ply):
            frame |= {"text": remark.text, "reasoning": remark.reasoning}
        if grade := graded.get(ply):
            frame["grade"] = _grade(grade, board)
        board = board.play(square)
        frames.append(frame | _position(board))
    if grades:
        _add_evaluations(frames, graded, grades[-1])
    outcome, _ = true_outcome(record, board, times)
    if outcome:
        frames[-1].update(turn=None, legal=[])
    return {
        "size": size,
        "frames": frames,
        "winner": winner_of(outcome),
        "forfeit": bool(outcome and outcome.forfeit),
        "blunderDiscs": BLUNDER_DISCS if grades else None,
    }


def _grade(grade: MoveGrade, before: Board) -> JsonObject:
    shown: JsonObject = {
        "loss": round(grade.loss, 2),
        "exact": grade.exact,
        "blunder": grade.loss >= BLUNDER_DISCS,
        "forced": grade.choices == 1,
    }
    if grade.loss > 0 and grade.best != grade.move:
        square = SQUARES[before.size][grade.best]
        shown["better"] = {"move": grade.best, "flips": flip_names(before.flips(square), square, before.size)}
    return shown


def _add_evaluations(frames: list[JsonObject], graded: dict[int, MoveGrade], last: MoveGrade) -> None:
    """Black's final margin with best play from each position, which the grade of the next move holds."""
    grade, margin = last, last.value - last.loss
    for frame in reversed(frames):
        if following := graded.get(frame["ply"] + 1):
            grade, margin = following, following.value
        frame["evaluation"] = {"discs": round(margin if grade.side == "B" else -margin, 2), "exact": grade.exact}


def _position(board: Board) -> JsonObject:
    return {
        "board": "".join(board.cells()),
        "turn": None if board.is_over() else board.turn,
        "legal": board.legal(),
        "counts": board.counts(),
    }
