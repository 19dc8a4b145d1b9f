"""A duel or a try as it stands. Until its record has an outcome, only the key shows what a player may not know.

Without the key, frames are not one for each decision (see `PublicCamera`), and the replay's `public` is true.
A duel's full replay has `public_plies`: for each of those frames, its own frame of the same position.
"""

import atexit
import threading
from pathlib import Path

from bench.errors import BadFile, LadderError
from bench.games.protocol import JsonObject
from bench.games.results import Seat
from bench.games.showing import LiveView
from bench.games.ygo.frames import Filming, frames_of
from bench.games.ygo.journal import Journal, read_journal
from bench.games.ygo.puzzles.frames import frames_of_try
from bench.games.ygo.puzzles.journal import TryJournal, is_try, read_try
from bench.games.ygo.record import Pause
from bench.games.ygo.replay import Mismatch

_MOST_FILMINGS = 16
"""Each holds a rules core."""
_filmings: dict[tuple[Path, bool], Filming] = {}
_lock = threading.Lock()


def live_view(path: Path, keyed: bool) -> LiveView:
    try:
        return _of_try(read_try(path), keyed) if is_try(path) else _of_duel(path, read_journal(path), keyed)
    except Mismatch as mismatch:
        cause = f"{mismatch}; `ladder verify` says more" if keyed else "it does not replay; `ladder verify` says why"
        raise BadFile(path, mismatch.finding.code, cause) from None


def deal_of(path: Path) -> str | None:
    """The decks are in no order, since a record tells its seed, and so the shuffle of either seating."""
    try:
        if is_try(path):
            return None
        config = read_journal(path).config
    except (LadderError, OSError):
        return None
    return f"{config.seed} {sorted(deck.main for deck in config.deck_lists)}"


def _of_duel(path: Path, journal: Journal, keyed: bool) -> LiveView:
    seats = journal.config.seat(0), journal.config.seat(1)
    filming = _take((path, keyed), journal)
    if journal.outcome:
        _take((path, not keyed), journal)
        replay = frames_of(journal)
        return LiveView(replay, seats, True, replay["ending"])
    filming = filming or Filming(journal.config, public=not keyed)
    try:
        replay = filming.follow(journal)
    except BaseException:
        filming.close()
        raise
    status = _turn_in_words(replay)
    if keyed and (prompt := filming.duel.prompt):
        status = f"Turn {filming.duel.turn}: Player {prompt.seat + 1} is to decide."
    if journal.lines and isinstance(pause := journal.lines[-1], Pause):
        status = _paused(pause, keyed)
    _keep((path, keyed), filming)
    return LiveView(replay, seats, False, status)


def _of_try(journal: TryJournal, keyed: bool) -> LiveView:
    over = journal.outcome is not None
    replay = frames_of_try(journal, public=not (keyed or over))
    solver, other = journal.config.seat(), Seat("the puzzle", "bot")
    status = replay["ending"] if over else "The solver is at work."
    if journal.lines and isinstance(pause := journal.lines[-1], Pause):
        status = _paused(pause, keyed)
    return LiveView(replay, (other, solver) if journal.config.perspective else (solver, other), over, status)


def _turn_in_words(replay: JsonObject) -> str:
    """Whose turn it is, never who is asked: that would tell that a seat has a response."""
    frame = replay["frames"][-1]
    return f"Turn {frame['turn']}: Player {frame['turn_player'] + 1}'s turn." if frame["turn"] else "The duel begins."


def _paused(pause: Pause, keyed: bool) -> str:
    """The reason can name the seat that was asked, or quote its reply."""
    return f"Paused: {pause.reason}" if keyed else "Paused."


def _take(key: tuple[Path, bool], journal: Journal) -> Filming | None:
    """It leaves the store while it is in use, so no two threads share a core."""
    with _lock:
        filming = _filmings.pop(key, None)
    if filming and not filming.can_follow(journal):
        filming.close()
        return None
    return filming


@atexit.register
def _close_filmings() -> None:
    """A core that is left to the interpreter's shutdown outlives the library that must free it."""
    with _lock:
        while _filmings:
            _filmings.popitem()[1].close()


def _keep(key: tuple[Path, bool], filming: Filming) -> None:
    with _lock:
        if twin := _filmings.pop(key, None):
            twin.close()
        _filmings[key] = filming
        if len(_filmings) > _MOST_FILMINGS:
            _filmings.pop(next(iter(_filmings))).close()
