"""Asking git, with failures as messages."""

import os
import re
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from bench.errors import LadderError

_FALLBACK_NAME, _FALLBACK_EMAIL = "Ladder Bench", "ladder@localhost"


@dataclass(frozen=True)
class Git:
    root: Path

    @classmethod
    def required(cls, root: Path, purpose: str) -> "Git":
        """`purpose` follows "to", as in "publish"."""
        if not shutil.which("git"):
            raise LadderError(f"git is not installed; install it to {purpose}")
        if (git := cls(root)).ask("rev-parse", "--git-dir") is None:
            raise LadderError(f"{root}: not a git repository; run `git init` there, then `git remote add origin URL`")
        return git

    def ask(self, *arguments: str) -> str | None:
        """git's answer, or None if it has none."""
        done = self.run(["git", *arguments])
        return None if done.returncode else _text(done.stdout).strip()

    def do(
        self,
        *arguments: str,
        advice: str = "check the repository with `git status`",
        stdin: bytes = b"",
        env: Mapping[str, str] | None = None,
    ) -> str:
        return _text(self.output(*arguments, advice=advice, stdin=stdin, env=env)).strip()

    def output(
        self,
        *arguments: str,
        advice: str = "check the repository with `git status`",
        stdin: bytes = b"",
        env: Mapping[str, str] | None = None,
    ) -> bytes:
        done = self.run(["git", *arguments], stdin, env)
        if done.returncode:
            raise LadderError(f"git {arguments[0]} failed: {complaint(done)}; {advice}")
        return done.stdout

    def identity(self) -> dict[str, str]:
        """The variables that let a commit be made. A CI runner often has no name or address."""
        name, email = (
            self.ask("config", "user.name") or _FALLBACK_NAME,
            self.ask("config", "user.email") or _FALLBACK_EMAIL,
        )
        wanted = {
            f"GIT_{role}_{part}": value
            for role in ("AUTHOR", "COMMITTER")
            for part, value in (("NAME", name), ("EMAIL", email))
        }
        return {variable: os.environ.get(variable, value) for variable, value in wanted.items()}

    def run(
        self, command: Sequence[str], stdin: bytes = b"", env: Mapping[str, str] | None = None
    ) -> subprocess.CompletedProcess[bytes]:
        """Any program, in the repository. A path that git is given is a name, never a pattern."""
        variables = {**os.environ, "GIT_LITERAL_PATHSPECS": "1", **(env or {})}
        return subprocess.run(command, cwd=self.root, env=variables, input=stdin, capture_output=True)


def complaint(done: subprocess.CompletedProcess[bytes]) -> str:
    """What a program said as it failed, on one line and with no password."""
    lines = [line for line in done.stderr.decode(errors="replace").splitlines() if not line.startswith("hint:")]
    if any(line.startswith("Traceback") for line in lines):
        lines = lines[-1:]
    return re.sub(r"://[^/@\s]+@", "://", " ".join(" ".join(lines).split()))


def _text(output: bytes) -> str:
    return output.decode(errors="surrogateescape")
