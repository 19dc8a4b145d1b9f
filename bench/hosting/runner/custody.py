"""Which files of a series the runner did not write. It plays on from none of them, and signs none."""

from pathlib import Path

from bench.config import Config, load_config
from bench.errors import BadFile, LadderError
from bench.games import game_named
from bench.games.protocol import Game
from bench.hosting.runner.logbook import Logbook
from bench.records.signatures import SUFFIX, BadSignature, signature_of
from bench.records.store import identity

_AFRESH = "and run Publish with `afresh`"
_FIX = "remove it with `git rm`, restore the runner's own from git's history, or give the plan another name"


def foreign_files(book: Logbook) -> dict[str, str]:
    """The cause and the fix, by path."""
    game, config = game_named(book.plan().game), load_config(book.root)
    folder = book.root / game.folder / book.name
    paths = [folder] if folder.is_symlink() else sorted(folder.rglob("*"))
    problems = {identity(book.root, path): _problem(book, path, game, config) for path in paths}
    return {path: problem for path, problem in problems.items() if problem}


def require_own_series(book: Logbook) -> None:
    if foreign := foreign_files(book):
        listed = [f"{path}: {problem}" for path, problem in foreign.items()]
        more = f" (and {len(listed) - 5} more files)" if len(listed) > 5 else ""
        raise LadderError(". ".join(listed[:5]) + more)


def _problem(book: Logbook, path: Path, game: Game, config: Config) -> str | None:
    if path.is_symlink():
        return f"it is a symbolic link; {_FIX}"
    if path.is_dir() or path.name.startswith("."):
        return None
    if path.name.endswith(SUFFIX):
        return None if path.with_suffix("").exists() else "its record is missing; restore that, or remove this too"
    if path.name.lower().endswith(".toml"):
        return None if book.wrote(path) else f"the runner did not write this plan or round; {_FIX}"
    return _record_problem(book.root, path, game, config) if path.name.lower().endswith(game.suffix) else None


def _record_problem(root: Path, path: Path, game: Game, config: Config) -> str | None:
    try:
        signature = signature_of(root, identity(root, path), game.name, config)
    except (BadSignature, BadFile):
        return f"no key of ladder.toml signed this record as it stands; list the key again if it was yours, or {_FIX}"
    if signature is None:
        return f"the runner did not sign this record; {_FIX}"
    if not signature.finished and (key := config.key(signature.key)) and key.retired:
        fix = f"put off the retirement until the game has ended, or remove it and its .sig file, {_AFRESH}"
        return f"this partial game is signed by the retired key {key.name}; {fix}"
    return None
