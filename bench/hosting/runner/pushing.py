"""Get the runner's commit onto the branch, or at least onto the server. Nothing is ever forced."""

import base64
import os
import random
import re
import subprocess
import time
from collections.abc import Callable
from itertools import cycle

from bench.errors import LadderError
from bench.files.git import Git, complaint
from bench.hosting.runner.committing import Conflict, forget_work, plan_of, put_on, unpushed_base
from bench.hosting.runner.logbook import Logbook
from bench.records.store import identity

_WAITS = (0, 0.5, 1, 2, 4, 8, 16, 30)
"""The most seconds before each try."""


def push(git: Git, branch: str, sleep: Callable[[float], None] = time.sleep) -> str:
    """Returns what happened, in a sentence."""
    if not (base := unpushed_base(git)):
        return "There is nothing to push."
    remote, work, refused_on, problem = _Remote(git), git.do("rev-parse", "HEAD"), None, ""
    for wait in _WAITS:
        sleep(wait * random.uniform(0.5, 1))
        try:
            if (tip := remote.fetch(branch)) == refused_on:
                break  # The branch has not moved, so that was no race.
            if (commit := put_on(git, tip, base, work)) != tip and (problem := remote.push(commit, branch)):
                refused_on = tip if "[remote rejected]" in problem else None
                continue
        except Conflict as error:
            problem = str(error)
            break
        except LadderError as error:
            problem = str(error)
            continue
        forget_work(git)
        return f"{branch} already has this work." if commit == tip else f"Pushed {commit[:12]} to {branch}."
    raise _saved_aside(git, work, branch, problem, sleep)


def require_nothing_aside(book: Logbook) -> None:
    """The budget cannot count paid games that wait on a branch, and a daily run would pay for them every day."""
    remote, ours = _Remote(git := Git(book.root)), re.compile(rf"runner/{re.escape(book.name)}-[0-9a-f]{{12}}")
    for aside in filter(ours.fullmatch, remote.branches()):
        listed = git.do(
            "ls-tree", "-r", "-z", "--name-only", remote.fetch(aside), "--", identity(book.root, book.receipts)
        )
        if not all((book.root / receipt).exists() for receipt in listed.split("\0")):
            raise LadderError(
                f"the branch {aside} holds paid games that this run would pay for again; merge it with "
                f"`git fetch origin {aside} && git merge FETCH_HEAD && git push`, or delete it to give them up"
            )


def _saved_aside(git: Git, work: str, branch: str, problem: str, sleep: Callable[[float], None]) -> LadderError:
    aside, refusal = f"runner/{plan_of(git, work)}-{work[:12]}", f"{branch} did not take the games ({problem})"
    # A maintainer's token expires. The workflow's own cannot pass a ruleset, but it can start a branch.
    remotes = _Remote(git), _Remote(git, "GITHUB_TOKEN" if os.environ.get("GITHUB_TOKEN") else "GH_TOKEN")
    for wait, remote in zip(_WAITS[:4], cycle(remotes)):
        sleep(wait)
        if not (failure := remote.push(work, aside)):
            return LadderError(
                f"{refusal}. They are safe on the branch {aside}. Merge it before the next run: "
                f"`git fetch origin {aside} && git merge FETCH_HEAD && git push`, on {branch}"
            )
    return LadderError(
        f"{refusal}, nor did a new branch ({failure}). They are still in this run's artifacts: "
        "see that the job has `contents: write`, and re-run the collect job alone"
    )


class _Remote:
    """The token goes to git in its environment, and for GitHub's address alone."""

    def __init__(self, git: Git, variable: str = "GH_TOKEN") -> None:
        self.git, self._env, self._hidden = git, {"GIT_TERMINAL_PROMPT": "0"}, list[str]()
        if token := os.environ.get(variable, "").strip():
            credential = base64.b64encode(f"x-access-token:{token}".encode()).decode()
            server = os.environ.get("GITHUB_SERVER_URL") or "https://github.com"
            number = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
            self._hidden = [credential, token]
            self._env |= {
                "GIT_CONFIG_COUNT": str(number + 1),
                f"GIT_CONFIG_KEY_{number}": f"http.{server.rstrip('/')}/.extraheader",
                f"GIT_CONFIG_VALUE_{number}": f"Authorization: Basic {credential}",
            }

    def branches(self) -> list[str]:
        """With no token, a private repository shows none."""
        done = self.git.run(["git", "ls-remote", "--heads", "origin"], env=self._env)
        if done.returncode and self._hidden:
            raise LadderError(f"origin's branches could not be listed ({self._why(done)}); run Play again")
        rows = done.stdout.decode(errors="replace").splitlines()
        return [row.partition("\trefs/heads/")[2] for row in rows]

    def fetch(self, branch: str) -> str:
        if problem := self._try("fetch", "--no-tags", "origin", f"refs/heads/{branch}"):
            raise LadderError(problem)
        return self.git.do("rev-parse", "FETCH_HEAD")

    def push(self, commit: str, branch: str) -> str:
        """Why it failed, or nothing."""
        return self._try("push", "origin", f"{commit}:refs/heads/{branch}")

    def _try(self, *arguments: str) -> str:
        done = self.git.run(["git", *arguments], env=self._env)
        return self._why(done) if done.returncode else ""

    def _why(self, done: subprocess.CompletedProcess[bytes]) -> str:
        problem = complaint(done) or f"git {done.args[1]} failed"
        for secret in self._hidden:
            problem = problem.replace(secret, "[token]")
        return problem
