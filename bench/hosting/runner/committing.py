"""The runner's commit: making it, and making it again on a newer tip."""

import tempfile
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

from bench.errors import LadderError
from bench.files.git import Git
from bench.games import all_games
from bench.hosting.runner.forms import extends
from bench.hosting.runner.logbook import PLANS, Logbook
from bench.hosting.runner.seating import lineup_without_players
from bench.records.signatures import SUFFIX
from bench.runner.season import Season

_BASE, _COLLECTED = "refs/ladder/base", "refs/ladder/collected"
_PLAN_TRAILER = "Ladder-Plan"


class Conflict(LadderError):
    pass


def commit_work(git: Git, plan: str, paths: Iterable[Path], subject: str, run: str) -> bool:
    """Commit these paths alone. Returns whether anything awaits a push."""
    base = unpushed_base(git) or git.do("rev-parse", "HEAD")
    if _commit(git, paths, f"{subject}\n\nRun: {run}\n{_PLAN_TRAILER}: {plan}"):
        git.do("update-ref", _BASE, base)
        git.do("update-ref", _COLLECTED, "HEAD")
    return unpushed_base(git) is not None


def _commit(git: Git, paths: Iterable[Path], message: str) -> bool:
    names = sorted(path.relative_to(git.root).as_posix() for path in paths)
    listed, from_stdin = "\0".join(names).encode(), ("--pathspec-from-file=-", "--pathspec-file-nul")
    if not names:
        return False
    git.do("add", "--force", *from_stdin, stdin=listed)
    if set(names).isdisjoint(git.do("diff", "--cached", "--name-only", "--relative", "-z").split("\0")):
        return False
    git.do("commit", "--no-verify", "--only", "-m", message, *from_stdin, stdin=listed, env=git.identity())
    return True


def unpushed_base(git: Git) -> str | None:
    """The commit that `collect` built on, if HEAD is its work."""
    is_ours = git.ask("rev-parse", "--verify", "-q", _COLLECTED) == git.do("rev-parse", "HEAD")
    return git.ask("rev-parse", "--verify", "-q", _BASE) if is_ours else None


def forget_work(git: Git) -> None:
    git.do("update-ref", "-d", _COLLECTED)


def plan_of(git: Git, commit: str) -> str:
    return git.do("log", "-1", f"--format=%(trailers:key={_PLAN_TRAILER},valueonly)", commit)


def put_on(git: Git, tip: str, base: str, work: str) -> str:
    """A child of `tip` with what `work` changed; `tip` itself if it has all that. Whole files only are merged."""
    if tip == base:
        return work
    before, ours, theirs = (_tree(git, commit) for commit in (base, work, tip))
    changed = {path for path, blob in ours.items() if blob not in (before.get(path), theirs.get(path))}
    contested = {path for path in changed if theirs.get(path) != before.get(path)}
    plan = plan_of(git, work)
    indexes = {f"{game.index_folder}/{plan}.json" for game in all_games() if game.index_folder}
    indexes |= {f"{game.folder}/{plan}/series.json" for game in all_games() if not game.index_folder}
    for path in sorted(contested - indexes):
        is_receipt = path.startswith(f"{PLANS}/{plan}.runner/spend/")
        if not is_receipt and not _is_overtaken(git, path.removesuffix(SUFFIX), ours, theirs):
            raise Conflict(f"{path} has changed on the branch too")
    if not (entries := [f"{ours[path]}\t{path}" for path in changed - contested]):
        return tip
    merged = _child_of(git, tip, entries, git.do("log", "-1", "--format=%B", work))
    return _with_fresh_index(git, merged, plan, work) if contested else merged


def _is_overtaken(git: Git, record: str, ours: dict[str, str], theirs: dict[str, str]) -> bool:
    """The branch has this game, signed, and as far or further on: an earlier attempt of the job pushed it."""
    if record not in ours or record not in theirs or record + SUFFIX not in theirs:
        return False
    return extends(*(git.output("cat-file", "blob", tree[record].split()[2]) for tree in (ours, theirs)))


def _tree(git: Git, commit: str) -> dict[str, str]:
    """Mode, type and hash, by path."""
    rows = (row.partition("\t") for row in git.do("ls-tree", "-r", "-z", commit).split("\0") if row)
    return {path: entry for entry, _, path in rows}


def _child_of(git: Git, tip: str, entries: Collection[str], message: str) -> str:
    prefix = git.do("rev-parse", "--show-prefix")
    rows = "".join(entry.replace("\t", f"\t{prefix}", 1) + "\0" for entry in entries)
    with tempfile.TemporaryDirectory() as folder:
        index = {"GIT_INDEX_FILE": str(Path(folder, "index"))}
        git.do("read-tree", tip, env=index)
        git.do("update-index", "-z", "--index-info", stdin=rows.encode(), env=index)
        tree = git.do("write-tree", env=index)
    return git.do("commit-tree", tree, "-p", tip, "-m", message, env=git.identity())


def _with_fresh_index(git: Git, merged: str, plan: str, work: str) -> str:
    """Neither side's index lists all the games. If none can be made, the branch's stays, which is only behind."""
    git.do("reset", "--keep", merged)
    try:
        with suppress(LadderError):
            season = Season(git.root, lineup_without_players(Logbook(git.root, plan)))
            season.write_index()
            _commit(git, [season.index_path()], f"Bring the index of {plan} up to date")
        return git.do("rev-parse", "HEAD")
    finally:
        git.do("reset", "--keep", work)
