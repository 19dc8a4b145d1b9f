"""The play loop. An accepted decision is on disk before the next is asked for."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from bench.errors import LadderError
from bench.games.protocol import Game, JsonObject, Setup, Table
from bench.games.results import Outcome, Usage
from bench.games.spending import ModelCall, total_usage
from bench.players import Forfeited, Paused, Player, Sitting
from bench.players.settings import Settings
from bench.runner.signals import uninterrupted
from bench.runner.turn import TableTurn

Progress = Callable[[Table], None]
"""Called after each decision."""


@dataclass(frozen=True)
class GameReport:
    path: Path
    outcome: Outcome | None
    decisions: int
    seed: int
    paused: str | None = None
    """Why the game stopped short. It can be resumed."""
    usage: tuple[Usage, Usage] = (Usage(), Usage())
    waiting_for: int | None = None
    """The seat whose decision is due in a paused game."""


def play_game(
    root: Path,
    path: Path,
    game: Game,
    conditions: JsonObject,
    seed: int,
    players: tuple[Player, Player],
    progress: Progress | None = None,
) -> GameReport:
    if path.exists():
        raise LadderError(f"{path} already holds a game, and nothing overwrites one; --resume it, or choose another id")
    settings = Settings.load(root)
    with game.create(root, path, Setup(conditions, seed, (players[0].seat, players[1].seat))) as table:
        return _play(path, game, table, players, settings, progress)


def resume_game(
    root: Path, path: Path, game: Game, players: tuple[Player, Player], progress: Progress | None = None
) -> GameReport:
    conditions, seed, _ = game.stored_setup(path)
    if errors := game.check(path).errors:
        raise LadderError(f"{path}: {errors[0]}; a record that fails verification cannot be resumed")
    settings = Settings.load(root)
    with ExitStack() as stack:
        try:
            table = stack.enter_context(
                game.resume(root, path, Setup(conditions, seed, (players[0].seat, players[1].seat)))
            )
        except BlockingIOError:
            raise LadderError(f"{path} is being played by another process; let that one finish") from None
        return _play(path, game, table, players, settings, progress)


def _play(
    path: Path, game: Game, table: Table, players: tuple[Player, Player], settings: Settings, progress: Progress | None
) -> GameReport:
    paused = None
    try:
        with ExitStack() as seated:
            for seat, player in enumerate(players):
                seated.callback(player.leave)
                player.sit(Sitting(game, table.match, seat, table.setup.seed, partial(_spend, table, seat)))
            _decide_all(table, players, settings, progress)
    except (Paused, KeyboardInterrupt) as reason:
        paused = settings.redact(str(reason))[:1000] or "interrupted"
    outcome = table.match.outcome()
    if paused and outcome is None:
        table.pause(paused)
    due = table.match.pending()
    usage = total_usage(table.calls[0]), total_usage(table.calls[1])
    return GameReport(
        path, outcome, table.decisions, table.setup.seed, None if outcome else paused, usage, due.seat if due else None
    )


def _spend(table: Table, seat: int, call: ModelCall) -> None:
    with uninterrupted():
        table.spend(seat, call)


def _decide_all(table: Table, players: tuple[Player, Player], settings: Settings, progress: Progress | None) -> None:
    while decision := table.match.pending():
        player = players[decision.seat]
        turn = TableTurn(table, decision, player.corrections, settings.redact)
        try:
            turn.check_corrections()
            player.decide(turn)
        except Forfeited as forfeit:
            with uninterrupted():
                table.forfeit(decision.seat, forfeit.cause)
        if progress:
            progress(table)
