"""The play loop. An accepted decision is on disk before the next is asked for."""

import time
from dataclasses import dataclass
from pathlib import Path

from bench.errors import IllegalAction, LadderError, RejectedAction
from bench.games.protocol import Decision, Game, JsonObject, Setup, Table
from bench.games.results import Incident, Outcome
from bench.players import Paused, Player, Resigned


@dataclass(frozen=True)
class GameReport:
    path: Path
    outcome: Outcome | None
    decisions: int
    paused: str | None = None
    """Why the game stopped short."""


def play_game(
    root: Path, path: Path, game: Game, conditions: JsonObject, seed: int, players: tuple[Player, Player]
) -> GameReport:
    if path.exists():
        raise LadderError(f"{path} already holds a game, and nothing overwrites one; choose another id")
    decisions = 0
    with game.create(root, path, Setup(conditions, seed, (players[0].seat, players[1].seat))) as table:
        while decision := table.match.pending():
            try:
                _take_decision(table, decision, players[decision.seat], seed)
                decisions += 1
            except Resigned:
                table.resign(decision.seat)
            except (Paused, KeyboardInterrupt) as reason:
                return GameReport(path, None, decisions, str(reason) or "interrupted")
        return GameReport(path, table.match.outcome(), decisions)


def _take_decision(table: Table, decision: Decision, player: Player, seed: int) -> None:
    refusal = None
    while True:
        began = time.monotonic()
        action = player.decide(table.match, seed, refusal)
        try:
            return table.play(action, round(time.monotonic() - began, 3))
        except RejectedAction as error:
            refusal = str(error)
            kind = "illegal" if isinstance(error, IllegalAction) else "malformed"
            table.note(Incident(decision.seat, kind, refusal, decision.ply))
