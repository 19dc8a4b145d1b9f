"""The files of a new ladder."""

from pathlib import Path

from bench.config import CONFIG_NAME, STARTER_CONFIG
from bench.files.atomic import create_file
from bench.games import all_games

_IGNORED = "/site/\n.env\n.ladder/\n.*.lock\n.*.tmp\n"


def init_ladder(root: Path) -> list[str]:
    """Write the files that are missing, and return their names. One that exists is never changed."""
    files = {CONFIG_NAME: STARTER_CONFIG, ".gitignore": _IGNORED}
    for game in all_games():
        files |= game.starter_files()
    missing = [name for name in files if not (root / name).exists()]
    for name in missing:
        create_file(root / name, files[name].encode(), durable=False)
    return missing
