"""What the replay viewer shows. Boards, flips and counts all come from the replay, not from the record."""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import chain
from operator import getitem

from bench.games.protocol import JsonObject
from bench.games.reversi._native import lib
from bench.games.reversi.analysis.grading import BLUNDER_DISCS, MoveGrade
from bench.games.reversi.board import Board
from bench.games.reversi.ending import Times, true_outcome, winner_of
from bench.games.reversi.moves import Replayed, times_of
from bench.games.reversi.notation import BLACK, NAMES, PASS, SIDES, SQUARES, WHITE, flip_names, names_in, squares_in
from bench.games.reversi.record import Record

_WORDS = ("confidence", "text", "reasoning")


def frames_of(record: Record, grades: Sequence[MoveGrade] = ()) -> JsonObject:
    replayed, times, size = Replayed.of(record), times_of(record), record.size
    frames, discs = _played(replayed, times, size)
    for frame, entry in zip(frames[1:], record.history, strict=True):
        if confidence := entry.get("confidence"):
            frame["confidence"] = confidence
    for remark in record.remarks or []:
        if 0 < remark.ply < len(frames):
            frames[remark.ply].update(text=remark.text, reasoning=remark.reasoning)
    for grade in grades:
        frames[grade.ply]["grade"] = _grade(grade, *discs[grade.ply - 1], size)
    if grades:
        _add_evaluations(frames, {grade.ply: grade for grade in grades}, grades[-1])
    outcome, _ = true_outcome(record, replayed.board, times)
    if outcome:
        frames[-1].update(turn=None, legal=[])
    return {
        "size": size,
        "frames": frames,
        "winner": winner_of(outcome),
        "forfeit": bool(outcome and outcome.forfeit),
        "blunderDiscs": BLUNDER_DISCS if grades else None,
    }


def packed(replay: JsonObject) -> JsonObject:
    """What a page embeds: only what the rules cannot work out again. `unpack` in frames.js restores the rest."""
    frames = replay["frames"]
    graded = frames if replay["blunderDiscs"] else []
    return {
        **{key: value for key, value in replay.items() if key != "frames"},
        "moves": " ".join([frame["move"] for frame in frames[1:]]),
        "seconds": [frame["seconds"] for frame in frames],
        "words": {
            frame["ply"]: {key: frame[key] for key in _WORDS if key in frame}
            for frame in frames
            if "confidence" in frame or "text" in frame
        },
        "grades": [_packed_grade(frame["grade"]) if "grade" in frame else 0 for frame in graded],
        "evaluations": [(frame["evaluation"]["discs"], +frame["evaluation"]["exact"]) for frame in graded],
    }


def _packed_grade(grade: JsonObject) -> tuple[object, ...]:
    better = grade["better"]["move"] if "better" in grade else 0
    return grade["loss"], +grade["exact"], +grade["blunder"], +grade["forced"], better


def _played(replayed: Replayed, times: Times, size: int) -> tuple[list[JsonObject], list[tuple[int, int]]]:
    """The frames, and at each the discs of the side to move and of its foe. It runs for every ply on a site."""
    start, names, moves_of = Board.start(size), NAMES[size], lib.rv_moves
    own, foe = start.own_and_foe()
    cells = start.cells()
    frames: list[JsonObject] = [
        {"ply": 0, "side": None, "move": None, "flips": [], "seconds": None}
        | {"board": "".join(cells), "turn": BLACK, "legal": start.legal(), "counts": start.counts()}
    ]
    discs, (side, turn) = [(own, foe)], SIDES
    rows = _names_by_row(size)
    for ply, (square, flips) in enumerate(zip(replayed.squares, replayed.flips, strict=True), start=1):
        flipped, changed = _flipping(flips, square, size)
        for index in changed:
            cells[index] = side
        own, foe = (foe, own) if square == PASS else (foe ^ flips, own | flips | 1 << square)
        moves = moves_of(own, foe, size)
        black, white = (own, foe) if turn == BLACK else (foe, own)
        before, after = times[ply - 1], times[ply]
        untimed = before is None or after is None or after < before or square == PASS
        frames.append(
            {
                "ply": ply,
                "side": side,
                "move": names[square],
                "flips": [*flipped],
                "seconds": None if untimed else round((after or 0) - (before or 0), 1),
                "board": "".join(cells),
                "turn": turn if moves or moves_of(foe, own, size) else None,
                "legal": [*chain.from_iterable(map(getitem, rows, moves.to_bytes(8, "little")))],
                "counts": {BLACK: black.bit_count(), WHITE: white.bit_count()},
            }
        )
        discs.append((own, foe))
        side, turn = turn, side
    return frames, discs


@cache
def _names_by_row(size: int) -> list[list[list[str]]]:
    """For each row of a set of squares, the names that each value of its byte stands for."""
    return [[names_in(bits << 8 * row, size) for bits in range(1 << size if row < size else 1)] for row in range(8)]


@lru_cache(maxsize=1 << 15)
def _flipping(flips: int, square: int, size: int) -> tuple[tuple[str, ...], tuple[int, ...]]:
    """The flipped squares' names, and the cells that become the mover's. Games share most of these."""
    changed = () if square == PASS else (square, *squares_in(flips))
    return tuple(flip_names(flips, square, size)), tuple(each // 8 * size + each % 8 for each in changed)


def _grade(grade: MoveGrade, own: int, foe: int, size: int) -> JsonObject:
    shown: JsonObject = {
        "loss": round(grade.loss, 2),
        "exact": grade.exact,
        "blunder": grade.loss >= BLUNDER_DISCS,
        "forced": grade.choices == 1,
    }
    if grade.loss > 0 and grade.best != grade.move:
        square = SQUARES[size][grade.best]
        shown["better"] = {"move": grade.best, "flips": [*_flipping(lib.rv_flips(own, foe, square), square, size)[0]]}
    return shown


def _add_evaluations(frames: list[JsonObject], graded: dict[int, MoveGrade], last: MoveGrade) -> None:
    """Black's final margin with best play from each position, which the grade of the next move holds."""
    grade, margin = last, last.value - last.loss
    for frame in reversed(frames):
        if following := graded.get(frame["ply"] + 1):
            grade, margin = following, following.value
        frame["evaluation"] = {"discs": round(margin if grade.side == "B" else -margin, 2), "exact": grade.exact}
