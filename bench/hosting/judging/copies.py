"""Copies and repeats. The base is skimmed for the moves that it claims, and only what matches is replayed."""

from collections import defaultdict

from bench.games import all_games
from bench.games.protocol import Game
from bench.games.results import PlayedGame
from bench.hosting.judging.case import Case
from bench.hosting.judging.hooks import rules_of
from bench.records import check_files
from bench.records.parallel import map_on_cores
from bench.records.signatures import SUFFIX

_SKIMS_PER_WORKER = 500


def find_copies(case: Case) -> None:
    for game in all_games():
        added = {
            path: played
            for path, place in case.taken_of("record").items()
            if place.game is game and (played := case.verdicts[path].played) and not case.verdicts[path].withdrawn
        }
        if added:
            _compare(case, added, _alike_in_base(case, game, {played.line for played in added.values()}))


def _alike_in_base(case: Case, game: Game, lines: set[str]) -> dict[str, PlayedGame]:
    paths = [path for path in case.base_of(game, "record") if path not in case.taken]
    files = case.change.base_files(paths, case.scratch / "base")
    with map_on_cores(rules_of(game.name).claimed_line, list(files.values()), _SKIMS_PER_WORKER) as claims:
        alike = [path for path, line in zip(files, claims, strict=True) if line is None or line in lines]
    # With the repository as the root, no cache that a pull request could have planted is read.
    checked = check_files(case.change.git.root, game, [files[path] for path in alike])
    return {path: each.check.played for path, each in zip(alike, checked, strict=True) if each.check.played}


def _compare(case: Case, added: dict[str, PlayedGame], base: dict[str, PlayedGame]) -> None:
    originals: dict[str, str] = {}
    by_line: dict[str, list[str]] = defaultdict(list)
    for path, played in (base | added).items():
        original, earlier = originals.setdefault(played.fingerprint, path), by_line[played.line]
        if path in added:
            case.warnings[path] = [each for each in case.warnings[path] if each.code != "copy"]
            if original != path and case.maintainer and _outranks(case, path, original):
                case.warn(path, "copy", f"has the moves, seats and times of {original}, and is rated in its place")
            elif original != path:
                case.refuse(path, "copy", f"has the moves, seats and times of {original}; remove it")
            elif earlier and played.line and played.plies and not played.trial:  # A puzzle's solutions are few.
                others = f" and {len(earlier) - 1:,} more" if earlier[1:] else ""
                message = f"repeats the moves of {earlier[0]}{others}, perhaps mirrored or turned; honest games can"
                case.warn(path, "repeat", message)
        earlier.append(path)


def _outranks(case: Case, path: str, original: str) -> bool:
    """Anyone can take a game from a run's artifacts, and have it merged before the runner's commit."""
    is_signed, has_signed_twin = case.verdicts[path].signature is not None, original + SUFFIX in case.base
    return is_signed and original in case.base and not has_signed_twin
