"""Run a command in a fork of a process that has imported everything, since importing takes most of a short command.

The fork has its own folder, environment, streams and exit code, and calls what the installed script calls.
"""

import multiprocessing
import os
import pkgutil
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

import bench
from bench.cli import entry

ENTRIES = {"ladder": entry.ladder, "ygo-bench": entry.ygo_bench}


def can_run(program, env):
    """Python reads its own variables only as it starts."""
    return (
        sys.platform == "linux" and program in ENTRIES and not any(name.startswith(("PYTHON", "LC_")) for name in env)
    )


@cache
def _context():
    context = multiprocessing.get_context("forkserver")
    modules = [module.name for module in pkgutil.walk_packages(bench.__path__, "bench.")]
    wanted = [name for name in modules if not name.endswith("__main__") and "mcp" not in name]
    context.set_forkserver_preload([__name__, "genai_prices.data", *wanted])
    return context


def run(program, arguments, cwd, stdin, env, timeout):
    with tempfile.TemporaryDirectory() as folder:
        streams = [Path(folder, name) for name in ("in", "out", "err")]
        for stream, text in zip(streams, (stdin, "", ""), strict=True):
            stream.write_text(text, encoding="utf-8")
        process = _context().Process(target=_become, args=(program, arguments, cwd or os.getcwd(), env, streams))
        process.start()
        process.join(timeout)
        if process.exitcode is None:
            process.kill()
            raise subprocess.TimeoutExpired([program, *arguments], timeout)
        out, err = (stream.read_text(encoding="utf-8") for stream in streams[1:])
    return subprocess.CompletedProcess([program, *arguments], process.exitcode, out, err)


def _become(program, arguments, cwd, env, streams):
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    sys.stdin.close()
    for number, (name, stream) in enumerate(zip(("stdin", "stdout", "stderr"), streams, strict=True)):
        os.dup2(os.open(stream, os.O_WRONLY | os.O_APPEND if number else os.O_RDONLY), number)
        setattr(sys, name, os.fdopen(number, "w" if number else "r", encoding="utf-8", closefd=False))
    sys.argv = [program, *arguments]
    ENTRIES[program]()
