"""`python -m tests.games.nim` is `ladder` with Nim registered."""

from bench.games import REGISTRY

REGISTRY["nim"] = "tests.games.nim.game"

if __name__ == "__main__":
    from bench.cli.app import app

    app(prog_name="ladder")
