"""What tests of every package share."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests import warm

REPOSITORY = Path(__file__).resolve().parent.parent
SHARED = REPOSITORY.parent / "shared"
SAMPLES = REPOSITORY / "tests" / "samples"
SCRIPTS = Path(sys.executable).parent


def missing_tool(reason):
    """Skip on a contributor's machine; fail in CI, where everything must run."""
    (pytest.fail if os.environ.get("LADDER_TESTS_STRICT") else pytest.skip)(reason)


def run(program, *arguments, cwd=None, stdin="", env=None, timeout=300):
    """Run an installed command as a user would. No command may ever show a traceback."""
    words, variables = list(map(str, arguments)), {**os.environ, **(env or {})}
    if warm.can_run(program, env or {}):
        done = warm.run(program, words, cwd, stdin, variables, timeout)
    else:
        options = {"cwd": cwd, "input": stdin, "env": variables, "timeout": timeout}
        done = subprocess.run([SCRIPTS / program, *words], capture_output=True, encoding="utf-8", **options)
    assert "Traceback" not in done.stderr, done.stderr
    return done


def ladder(root, *arguments, **options):
    return run("ladder", "--root", root, *arguments, **options)


def read_json(path):
    return json.loads(Path(path).read_text(encoding="utf-8"))


def write_json(path, value):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value, ensure_ascii=False), encoding="utf-8")
    return path


def git(folder, *arguments):
    command = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org", *map(str, arguments)]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout.strip()
