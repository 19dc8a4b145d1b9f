"""How the standings would move. No verdict rests on this, so it is left out where it would be slow."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from bench.config import Fit
from bench.files.cache import cache_folder
from bench.files.paths import files_under
from bench.games import all_games
from bench.games.protocol import Game
from bench.games.results import League
from bench.hosting.judging.case import Case
from bench.hosting.judging.judgement import Forecast, Move, Movement, Standing
from bench.puzzle_boards import boards_of
from bench.records import Verdict, verify_ladder
from bench.records.checks import share_unchecked
from bench.records.store import identity, record_folders
from bench.standings import league_table

MOST_REPLAY = 50
"""Of the base, in a game's `records_per_worker`: a few seconds."""
_SAMPLE = 200
_FITS: tuple[Fit, ...] = ("all", "trusted")
_COLD = (
    "The standings, and whether a league is new, are left out: too much of the base is not in this machine's check "
    "cache. Every verdict is complete without them. `ladder standings` fills the cache."
)


def forecast(case: Case) -> Forecast:
    added = {path: played for path in case.taken_of("record") if (played := case.verdicts[path].played)}
    leagues = {played.league.key: played.league for played in added.values()}
    games = [game for game in all_games() if any(league.game == game.name for league in leagues.values())]
    if not games:
        return Forecast()
    needed = {game.name: _replay_needed(case, game) for game in all_games()}
    if sum(needed[game.name] for game in games) > MOST_REPLAY:
        return Forecast(left_out=_COLD)
    planted = cache_folder().resolve().is_relative_to(case.change.git.root.resolve())
    root = case.change.root if sum(needed.values()) <= MOST_REPLAY and _is_as_merged(case) else _merged(case, games)
    verdicts = verify_ladder(root, case.config, replay=planted)
    after = [each for each in verdicts if each.played]
    movements, new = list[Movement](), list[League]()
    for key, league in sorted(leagues.items()):
        its = [each for each in after if each.played and each.played.league.key == key]
        new += [league] if all(each.path in added and each.path not in case.base for each in its) else []
        movements += _movements(league, its, added)
    return Forecast(movements, new)


def _is_as_merged(case: Case) -> bool:
    """As in a pull request's job. Then nothing needs copying. An ignored or a sparse file makes a difference."""
    root = case.change.root
    here = {identity(root, file) for folder in record_folders() for file in files_under(root / folder, "")}
    wanted = case.base.keys() | case.taken.keys()
    return case.change.base == case.change.fork and wanted <= here and not any(map(case.places.of, here - wanted))


def _merged(case: Case, games: Sequence[Game]) -> Path:
    for game in games:
        case.change.copy_base(case.base_of(game, "record", "signature"), case.merged)
    return case.merged


def _replay_needed(case: Case, game: Game) -> float:
    """Estimated from an even sample of the base."""
    if not (paths := case.base_of(game, "record")):
        return 0
    files = case.change.base_files(paths[:: len(paths) // _SAMPLE + 1], case.scratch / "base")
    return len(paths) / game.records_per_worker * share_unchecked(case.change.git.root, game, list(files.values()))


def _movements(league: League, verdicts: Sequence[Verdict], added: Collection[str]) -> Iterator[Movement]:
    is_puzzles = any(each.played and each.played.trial for each in verdicts)
    standings = _solves if is_puzzles else _ratings
    for fit in _FITS:
        counted = [each for each in verdicts if (each.rated or is_puzzles) and (fit == "all" or each.trusted)]
        earlier, moves = [each for each in counted if each.path not in added], []
        if len(earlier) < len(counted):
            before = standings(earlier)
            moves = [
                Move(seat, old, now) for seat, now in standings(counted).items() if (old := before.get(seat)) != now
            ]
        yield Movement(league, fit, moves, is_puzzles)


def _ratings(verdicts: Sequence[Verdict]) -> dict[str, Standing]:
    games = [each.played for each in verdicts if each.played]
    return {
        row.seat.name: Standing(rank, row.rating.value, row.rating.games)
        for group in (league_table(games).groups() if games else ())
        for rank, row in enumerate(group, start=1)
    }


def _solves(verdicts: Sequence[Verdict]) -> dict[str, Standing]:
    return {
        f"{run.seat.name} ({run.name})": Standing(run.rank, run.rate.solved, run.rate.tried)
        for board in boards_of(verdicts)
        for run in board.runs
    }
