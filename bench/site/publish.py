"""Pushing the site to a branch. The working tree, the index and the local branches stay as they are."""

import os
import re
import secrets
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from bench.config import CONFIG_NAME
from bench.errors import LadderError, UsageError
from bench.site.build import build_site, record_folders
from bench.site.folder import MANIFEST
from bench.standings import Ladder


@dataclass(frozen=True)
class Published:
    commit: str
    changed: bool


def publish_site(
    ladder: Ladder,
    *,
    remote: str = "origin",
    branch: str = "gh-pages",
    cname: str | None = None,
    message: str = "Publish the ladder",
) -> Published:
    """Add one commit on top of the remote's branch; never force. `cname=None` keeps the branch's domain."""
    root = ladder.root
    if cname and not re.fullmatch(r"[\w-]+(\.[\w-]+)+", cname):
        raise UsageError(f"--cname {cname!r} is not a domain; give one such as ladder.example.org")
    _check_target(root, remote, branch)
    tip = _fetch_tip(root, remote, branch)
    if tip and cname is None:
        cname = _ask(root, "cat-file", "blob", f"{tip}:CNAME")
    scratch = f"ladder-publish-{secrets.token_hex(6)}"
    try:
        if tip:
            _git(root, "update-ref", f"refs/heads/{scratch}", tip)
        _commit_site(ladder, scratch, cname, message)
        commit = _git(root, "rev-parse", f"refs/heads/{scratch}")
        if tip and _git(root, "rev-parse", f"{tip}^{{tree}}") == _git(root, "rev-parse", f"{commit}^{{tree}}"):
            return Published(tip, changed=False)
        advice = f"nothing was published; check that you may push to {branch} on {remote}, and run it again"
        _git(root, "push", "--quiet", "--", remote, f"{commit}:refs/heads/{branch}", advice=advice)
        return Published(commit, changed=True)
    finally:
        _ask(root, "update-ref", "-d", f"refs/heads/{scratch}")


def _check_target(root: Path, remote: str, branch: str) -> None:
    if not shutil.which("git"):
        raise LadderError("git is not installed; install it to publish, or upload what `ladder site` builds")
    if _ask(root, "rev-parse", "--git-dir") is None:
        raise LadderError(f"{root}: not a git repository; run `git init` there, then `git remote add origin URL`")
    if remote not in _git(root, "remote").splitlines():
        raise LadderError(f"{root}: no git remote is named {remote!r}; run `git remote add NAME URL`, or give --remote")
    if _ask(root, "check-ref-format", f"refs/heads/{branch}") is None:
        raise UsageError(f"--branch {branch!r} is not a valid name; give one such as gh-pages")
    if _ask(root, "symbolic-ref", "--quiet", "HEAD") == f"refs/heads/{branch}":
        raise LadderError(
            f"{branch} is the branch that you work on, and the site would replace all its files; "
            "give --branch one that holds the site alone"
        )


def _fetch_tip(root: Path, remote: str, branch: str) -> str | None:
    """The remote branch's last commit, or None if it has no such branch yet."""
    ref, advice = f"refs/heads/{branch}", f"check the address of {remote} and your access to it"
    if not _git(root, "ls-remote", "--", remote, ref, advice=advice):
        return None
    tracking = f"refs/remotes/{remote}/{branch}"
    _git(root, "fetch", "--quiet", "--no-tags", "--", remote, f"+{ref}:{tracking}", advice=advice)
    tip = _git(root, "rev-parse", tracking)
    prefix = _git(root, "rev-parse", "--show-prefix")
    own_files = [prefix + name for name in (CONFIG_NAME, *record_folders())]
    if _git(root, "ls-tree", "--full-tree", tip, "--", *own_files):
        raise LadderError(
            f"{branch} on {remote} holds a ladder's own files, and the site would replace them; "
            "give --branch one that holds the site alone"
        )
    return tip


def _commit_site(ladder: Ladder, branch: str, cname: str | None, message: str) -> None:
    root = ladder.root
    # A CI runner often has no identity, and ghp-import would commit with an empty one.
    identity = {
        "GIT_COMMITTER_NAME": _ask(root, "config", "user.name") or "Ladder Bench",
        "GIT_COMMITTER_EMAIL": _ask(root, "config", "user.email") or "ladder@localhost",
    }
    options = ["--no-jekyll", f"--branch={branch}", f"--message={message}"]
    options += [f"--cname={cname}"] if cname else []
    with tempfile.TemporaryDirectory(prefix="ladder-site-") as folder:
        build_site(ladder, Path(folder))
        Path(folder, MANIFEST).unlink()
        # A process of its own, as ghp-import works on the current folder's repository.
        done = _run(root, [sys.executable, "-P", "-m", "ghp_import", *options, folder], identity)
    if done.returncode:
        raise LadderError(f"{root}: ghp-import could not commit the site: {_complaint(done)}")


def _run(root: Path, command: list[str], defaults: dict[str, str]) -> subprocess.CompletedProcess[str]:
    variables = {**defaults, **os.environ}
    return subprocess.run(command, cwd=root, env=variables, capture_output=True, encoding="utf-8", errors="replace")


def _ask(root: Path, *arguments: str) -> str | None:
    """git's answer, or None if it has none."""
    done = _run(root, ["git", *arguments], {})
    return None if done.returncode else done.stdout.strip()


def _git(root: Path, *arguments: str, advice: str = "check the repository with `git status`") -> str:
    done = _run(root, ["git", *arguments], {})
    if done.returncode:
        raise LadderError(f"git {arguments[0]} failed: {_complaint(done)}; {advice}")
    return done.stdout.strip()


def _complaint(done: subprocess.CompletedProcess[str]) -> str:
    lines = [line for line in done.stderr.splitlines() if not line.startswith("hint:")]
    if any(line.startswith("Traceback") for line in lines):
        lines = lines[-1:]
    return re.sub(r"://[^/@\s]+@", "://", " ".join(" ".join(lines).split()))
