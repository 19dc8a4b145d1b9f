"""Offer each path to every game, and keep what any of them recognises."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from bench.errors import UsageError
from bench.games import all_games
from bench.games.protocol import Imported, ImportOptions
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
        for game in all_games():
            for imported in game.import_from(path, root, options):
                recognised = True
                yield imported
        if not recognised:
            problem = "nothing to import; give a Reversi Bench checkout, a record or a transcript"
            yield Imported(str(given), None, errors=(Finding("empty", problem),))
