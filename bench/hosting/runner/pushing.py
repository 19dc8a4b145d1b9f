"""Get the runner's commit onto the branch, or at least onto the server. Nothing is ever forced."""

import base64
import os
import random
import time
from collections.abc import Callable

from bench.errors import LadderError
from bench.files.git import Git, complaint
from bench.hosting.runner.committing import Conflict, forget_work, plan_of, put_on, unpushed_base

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
    raise _saved_aside(remote, work, branch, problem, sleep)


def _saved_aside(
    remote: "_Remote", work: str, branch: str, problem: str, sleep: Callable[[float], None]
) -> LadderError:
    aside, refusal = f"runner/{plan_of(remote.git, work)}-{work[:12]}", f"{branch} did not take the games ({problem})"
    for wait in _WAITS[:4]:
        sleep(wait)
        if not (failure := remote.push(work, aside)):
            return LadderError(
                f"{refusal}. They are safe on the branch {aside}. Merge it before the next run, which would pay "
                f"for them again: `git fetch origin {aside} && git merge FETCH_HEAD && git push`, on {branch}"
            )
    return LadderError(
        f"{refusal}, nor did a new branch ({failure}). They are still in this run's artifacts: "
        "see that the job has `contents: write`, and re-run the collect job alone"
    )


class _Remote:
    """The token goes to git in its environment, and for GitHub's address alone."""

    def __init__(self, git: Git) -> None:
        self.git, self._env, self._hidden = git, {"GIT_TERMINAL_PROMPT": "0"}, list[str]()
        if token := os.environ.get("GH_TOKEN", "").strip():
            credential = base64.b64encode(f"x-access-token:{token}".encode()).decode()
            server = os.environ.get("GITHUB_SERVER_URL") or "https://github.com"
            number = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
            self._hidden = [credential, token]
            self._env |= {
                "GIT_CONFIG_COUNT": str(number + 1),
                f"GIT_CONFIG_KEY_{number}": f"http.{server.rstrip('/')}/.extraheader",
                f"GIT_CONFIG_VALUE_{number}": f"Authorization: Basic {credential}",
            }

    def fetch(self, branch: str) -> str:
        if problem := self._try("fetch", "--no-tags", "origin", f"refs/heads/{branch}"):
            raise LadderError(problem)
        return self.git.do("rev-parse", "FETCH_HEAD")

    def push(self, commit: str, branch: str) -> str:
        """Why it failed, or nothing."""
        return self._try("push", "origin", f"{commit}:refs/heads/{branch}")

    def _try(self, *arguments: str) -> str:
        done = self.git.run(["git", *arguments], env=self._env)
        problem = (complaint(done) or f"git {arguments[0]} failed") if done.returncode else ""
        for secret in self._hidden:
            problem = problem.replace(secret, "[token]")
        return problem
