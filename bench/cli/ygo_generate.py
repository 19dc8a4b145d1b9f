"""`ladder ygo generate`: make a set of puzzles that nobody has seen."""

import os
import secrets
from collections import Counter
from functools import partial
from pathlib import Path

import click

from bench.cli.output import json_option, one_line, print_json
from bench.errors import LadderError, UsageError


@click.command()
@click.option("--count", type=click.IntRange(1, 1000), default=50, show_default=True, metavar="N")
@click.option(
    "--seed", type=click.IntRange(0, 2**53 - 1), metavar="N", help="Fixes the puzzles. Default: a secret one."
)
@click.option("--name", default="fresh", show_default=True, metavar="NAME", help="What leaderboards call the set.")
@click.option("--out", type=click.Path(path_type=Path), required=True, metavar="FILE", help="A new JSON file.")
@json_option
def generate(count: int, seed: int | None, name: str, out: Path, as_json: bool) -> None:
    """Make fresh puzzles on the starter pool. The file holds their answers and their seed."""
    from bench.files.atomic import FileLock, make_parent
    from bench.games.ygo.core import current_build
    from bench.games.ygo.puzzles import generator
    from bench.games.ygo.puzzles.generated import SET_NAME, write_set
    from bench.records.parallel import map_on_cores

    if not SET_NAME.fullmatch(name):
        raise UsageError("--name takes 1 to 40 lower-case letters, digits and hyphens, such as season-2")
    if os.path.lexists(out):
        raise LadderError(f"{out}: already exists; give --out another name")
    # What would fail after minutes of work fails now.
    current_build()
    make_parent(out)
    with FileLock(out):
        pass

    seed = secrets.randbits(53) if seed is None else seed
    entries = []
    for entry in generator.generate(count, seed, partial(map_on_cores, per_worker=1)):
        entries.append(entry)
        facts = f"difficulty {entry.position.difficulty}, {entry.line_length} decisions"
        click.echo(f"{len(entries)}/{count} {entry.id}: {facts}", err=True)
    puzzles = write_set(out, name, seed, entries)
    if as_json:
        grades = dict(sorted(Counter(entry.position.difficulty for entry in entries).items()))
        print_json(
            {"file": str(out), "name": name, "identity": puzzles.identity, "count": count, "by_difficulty": grades}
        )
    else:
        click.echo(one_line(f"Wrote the set {name} to {out}. Play it with `ladder ygo eval --set FILE`."))
