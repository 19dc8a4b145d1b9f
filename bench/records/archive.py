"""Finding a ladder's unverified logs."""

import os
from collections.abc import Sequence
from pathlib import Path

from bench.files.paths import files_under
from bench.games import all_games
from bench.games.archiving import FOLDER, Archiving
from bench.records.store import as_given, identity


def archived_files(root: Path) -> dict[str, Archiving]:
    """Each log's game, by the log's path under the root. A link is never followed."""
    return {
        identity(root, file): game
        for game in all_games()
        for file in files_under(root / FOLDER, game.suffix)
        if isinstance(game, Archiving) and not os.path.islink(file)
    }


def archived_among(root: Path, paths: Sequence[Path]) -> list[str]:
    """The logs at or below these paths; with no path, all of them."""
    wanted = [as_given(root, path) for path in paths] or [root]
    return [name for name in archived_files(root) if any((root / name).is_relative_to(each) for each in wanted)]
