"""Verify records: each by replay on its own, then against each other and against `ladder.toml`."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from bench.config import Config
from bench.errors import BadFile, UsageError
from bench.files.paths import files_under
from bench.games import all_games, game_named
from bench.games.protocol import Game
from bench.games.results import Check, Finding, PlayedGame, series_of
from bench.records.parallel import map_on_cores
from bench.records.store import as_given, game_for, identity, record_files
from bench.records.verdict import Verdict


def verify_ladder(root: Path, config: Config) -> list[Verdict]:
    checks: dict[str, Check] = {}
    for game in all_games():
        checks |= _check_files(root, game, record_files(root, game), whole=True)
    return _judge(checks, config)


def verify_paths(root: Path, config: Config, paths: Sequence[Path]) -> list[Verdict]:
    """Verify these records, folders of records and indexes. Another ladder's root is verified as that ladder."""
    checks: dict[str, Check] = {}
    files: dict[str, list[str]] = {game.name: [] for game in all_games()}
    for given in paths:
        path = as_given(root, given)
        if not path.exists():
            checks[identity(root, path)] = _failure("unreadable", "no such file or folder; check the path")
        elif path.is_dir() and any((path / game.folder).is_dir() for game in all_games()):
            for game in all_games():
                found = _check_files(path, game, record_files(path, game), whole=True)
                checks |= {identity(root, path / name): check for name, check in found.items()}
        elif indexed := _check_indexes(root, path):
            checks |= indexed
        elif path.is_dir():
            inside = {game.name: files_under(path, game.suffix) for game in all_games()}
            if not any(inside.values()):
                raise UsageError(f"{given}: no records in this folder")
            files = {name: files[name] + inside[name] for name in files}
        elif owner := game_for(path):
            files[owner.name].append(str(path))
        else:
            checks[identity(root, path)] = _failure("schema", "not a record; `ladder import` reads transcripts")
    for name, wanted in files.items():
        checks |= _check_files(root, game_named(name), sorted(set(wanted)), whole=False) if wanted else {}
    return _judge(checks, config)


def _check_indexes(root: Path, path: Path) -> dict[str, Check]:
    """An index speaks of many records, so verifying one means verifying its game's whole folder."""
    for game in all_games():
        if game.index_folder and path.is_relative_to(root / game.index_folder):
            return dict(_check_files(root, game, record_files(root, game), whole=True))
    return {}


def _check_files(root: Path, game: Game, files: Sequence[str], whole: bool) -> Mapping[str, Check]:
    with map_on_cores(partial(_check_file, game.name), files, game.records_per_worker) as checks:
        return game.cross_check(root, zip((identity(root, file) for file in files), checks, strict=True), whole)


def _check_file(game: str, file: str) -> Check:
    if os.path.islink(file):
        return _failure("symlink", "is a symbolic link; put the record itself here")
    try:
        return game_named(game).check(Path(file))
    except BadFile as error:
        return _failure(error.code, error.problem)
    except Exception as error:  # One file must never hide the verdict on the others.
        return _failure("internal", f"could not be checked ({error!r}); please report this with the file")


def _failure(code: str, message: str) -> Check:
    return Check(errors=(Finding(code, message),))


def _judge(checks: Mapping[str, Check], config: Config) -> list[Verdict]:
    verdicts = []
    first_with: dict[str, str] = {}

    def precedence(path: str) -> tuple[bool, bool, str]:
        """Of two copies of a game, the one that counts is the one that was filed with more care."""
        return series_of(path) not in config.vouched, series_of(path) in (None, "kept"), path

    for path in sorted(checks, key=precedence):
        check = checks[path]
        if check.errors or check.played is None:
            verdicts.append(Verdict(path, check.errors, check.warnings))
            continue
        played, warnings = _under_ladder_rules(check.played, config), check.warnings
        if played.unranked is None and (original := first_with.setdefault(played.fingerprint, path)) != path:
            played = replace(played, unranked=f"a copy of {original}")
            warnings += (Finding("copy", f"has the moves, seats and times of {original}, so it is rated once"),)
        names = tuple(seat.name for seat in check.played.seats)
        verdicts.append(Verdict(path, (), warnings, played, series_of(path) in config.vouched, names))
    return sorted(verdicts, key=lambda verdict: verdict.path)


def _under_ladder_rules(played: PlayedGame, config: Config) -> PlayedGame:
    if config.aliases:
        first, second = (replace(seat, name=config.main_name(seat.name)) for seat in played.seats)
        played = replace(played, seats=(first, second))
    if played.unranked:
        return played
    if played.seats[0].name == played.seats[1].name:
        return replace(played, unranked="self-play")
    for seat in played.seats:
        if seat.wiring == "direct-choice" and seat.name not in config.admitted:
            return replace(played, unranked=f"{seat.name} is not yet admitted in ladder.toml")
    return played
