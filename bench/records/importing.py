"""Offer each path to every game, and keep what any of them recognises."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from bench.errors import UsageError
from bench.games import all_games
from bench.games.archiving import Archiving
from bench.games.protocol import Game, Imported, ImportOptions
from bench.games.results import Finding


def import_paths(root: Path, paths: Sequence[Path], options: ImportOptions) -> Iterator[Imported]:
    if options.record_id and len(paths) > 1:
        raise UsageError("--as files one game; give one file")
    for given in paths:
        path = Path(os.path.abspath(given))
        if not os.path.exists(path):
            yield Imported(str(given), None, errors=(Finding("unreadable", "no such file or folder; check the path"),))
            continue
        recognised = False
        for game in _games_for(path):
            for imported in game.import_from(path, root, options):
                recognised = True
                yield imported
        if not recognised:
            problem = "nothing to import; give a Reversi Bench or YGO-Bench checkout, a record, a log or a transcript"
            yield Imported(str(given), None, errors=(Finding("empty", problem),))


def _games_for(path: Path) -> list[Game]:
    """A folder that one game claims is offered to another only if it has that game's own folder too."""
    games = all_games()
    claimed = {game.name for game in games if path.is_dir() and isinstance(game, Archiving) and game.claims(path)}
    return [game for game in games if not claimed or game.name in claimed or (path / game.folder).is_dir()]
