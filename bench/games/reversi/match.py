"""Reversi for the play loop: a match in memory, and a table that keeps its record."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bench.errors import MalformedAction
from bench.files.atomic import FileLock, create_file, replace_file
from bench.files.jsonio import dump_json
from bench.games.protocol import Action, Decision, JsonObject, Setup
from bench.games.results import Incident, Outcome, Seat
from bench.games.reversi import clock
from bench.games.reversi.ending import outcome_on
from bench.games.reversi.notation import SIDE_NAMES, SIDES, other, parse_square
from bench.games.reversi.referee import FOLDER
from bench.games.reversi.scoresheet import Scoresheet
from bench.games.reversi.views import as_text, full_view

TOOL = "play"
_BLIND_PLAYERS = {side: (name, "") for side, name in SIDE_NAMES.items()}
_VIEW_KEYS = ("size", "status", "winner", "turn", "counts", "legal", "board", "lastMove")


class ReversiMatch:
    def __init__(self, sheet: Scoresheet) -> None:
        self.sheet = sheet

    @classmethod
    def start(cls, conditions: JsonObject, record_id: str = "current") -> "ReversiMatch":
        return cls(Scoresheet.new(record_id, conditions.get("size", 8), _BLIND_PLAYERS))

    def pending(self) -> Decision | None:
        if self.sheet.is_over:
            return None
        return Decision(SIDES.index(self.sheet.board.turn), len(self.sheet.history) + 1, TOOL)

    def view(self, seat: int) -> JsonObject:
        view = full_view(self.sheet, "")
        return {"you": SIDES[seat], **{key: view[key] for key in _VIEW_KEYS}}

    def describe(self, seat: int) -> str:
        last = self.sheet.game["lastMove"]
        opening = f"You are {SIDE_NAMES[SIDES[seat]]} ({SIDES[seat]})."
        if last:
            opening += f" {SIDE_NAMES[last['side']]} played {last['move']}."
        return f"{opening}\n{as_text(full_view(self.sheet, ''))}"

    def parse(self, text: str) -> Action:
        if parse_square(text, self.sheet.board.size) is None:
            raise MalformedAction(f"invalid move: {text.strip()}")
        return Action(TOOL, {"move": text.strip().lower()})

    def submit(self, action: Action) -> None:
        move = action.arguments.get("move")
        if action.tool != TOOL or not isinstance(move, str):
            raise MalformedAction(f'answer with {TOOL}, and a square as "move"')
        self.sheet.play(move)

    def outcome(self) -> Outcome | None:
        board = self.sheet.board
        forfeited = self.sheet.is_over and not board.is_over()
        return outcome_on(board, other(self.sheet.game["winner"]) if forfeited else None)


class ReversiTable:
    def __init__(self, path: Path, match: ReversiMatch, seats: tuple[Seat, Seat]) -> None:
        self.match = match
        self._path = path
        self._seats = seats

    def play(self, action: Action, seconds: float | None = None) -> None:
        self.match.submit(action)
        self._save()

    def note(self, incident: Incident) -> None:
        self.match.sheet.note(None if incident.seat is None else SIDES[incident.seat], incident.kind, incident.detail)
        self._save()

    def resign(self, seat: int) -> None:
        self.match.sheet.forfeit(SIDES[seat], "resignation", "resigned")
        self._save()

    def _save(self) -> None:
        sheet = self.match.sheet
        sheet.game["updatedAt"] = clock.stamp()
        if sheet.is_over:
            del sheet.document["resumable"]
            sheet.summarise(sheet.game["id"], (self._seats[0].name, self._seats[1].name))
        replace_file(self._path, dump_json(sheet.document), durable=_is_worth_syncing(self._seats))


@contextmanager
def create_table(root: Path, path: Path, setup: Setup) -> Iterator[ReversiTable]:
    """The table holds the record's lock for the whole game, so nothing else can write to it meanwhile."""
    match = ReversiMatch.start(setup.conditions, path.relative_to(root / FOLDER).with_suffix("").as_posix())
    seats = {side: _seat_claim(seat) for side, seat in zip(SIDES, setup.seats, strict=True)}
    match.sheet.document.update(seats=seats, blind=True, incidents=[], seed=setup.seed, resumable=True)
    create_file(path, dump_json(match.sheet.document), durable=_is_worth_syncing(setup.seats))
    with FileLock(path):
        yield ReversiTable(path, match, setup.seats)


def _seat_claim(seat: Seat) -> JsonObject:
    claim = {"agentType": seat.provider, "model": seat.model, "effort": seat.effort}
    return {
        **{key: value for key, value in claim.items() if value},
        "display": seat.name,
        "wiring": seat.wiring,
    }


def _is_worth_syncing(seats: tuple[Seat, Seat]) -> bool:
    """A game between bots can be played again for nothing."""
    return any(seat.wiring != "bot" for seat in seats)
