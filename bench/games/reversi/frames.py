"""What the replay viewer shows. Boards, flips and counts all come from the replay, not from the record."""

from bench.games.protocol import JsonObject
from bench.games.reversi.board import Board
from bench.games.reversi.ending import true_outcome, winner_of
from bench.games.reversi.moves import Replayed, times_of
from bench.games.reversi.notation import NAMES, PASS, flip_names
from bench.games.reversi.record import Record


def frames_of(record: Record) -> JsonObject:
    replayed, times, size = Replayed.of(record), times_of(record), record.size
    board, remarks = Board.start(size), {remark.ply: remark for remark in record.remarks or []}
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
        board = board.play(square)
        frames.append(frame | _position(board))
    outcome, _ = true_outcome(record, board, times)
    if outcome:
        frames[-1].update(turn=None, legal=[])
    return {
        "size": size,
        "frames": frames,
        "winner": winner_of(outcome),
        "forfeit": bool(outcome and outcome.forfeit),
    }


def _position(board: Board) -> JsonObject:
    return {
        "board": "".join(board.cells()),
        "turn": None if board.is_over() else board.turn,
        "legal": board.legal(),
        "counts": board.counts(),
    }
