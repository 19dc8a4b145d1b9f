"""`ladder ygo replay`."""

import sys
from pathlib import Path

import click

from bench.cli.output import json_option, one_line, print_json, printable


@click.command()
@click.option(
    "--solutions",
    "folder",
    required=True,
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="A folder with one ID.json for each puzzle: a list of {tool, args}.",
)
@click.option("--only", multiple=True, metavar="ID", help="Check just this puzzle. Repeatable.")
@click.option("--perspective", type=click.IntRange(0, 1), default=0, metavar="SEAT", help="Who must win. Default: 0.")
@click.option("--set", "set_name", metavar="NAME", help="A puzzle set's name or file. Default: the one with the ids.")
@click.option("-v", "--verbose", is_flag=True, help="Also print the position where a solution fails.")
@json_option
def replay(
    folder: Path, only: tuple[str, ...], perspective: int, set_name: str | None, verbose: bool, as_json: bool
) -> None:
    """Check puzzle solutions on the rules core. Exits 1 unless all win."""
    from bench.games.ygo.puzzles.solutions import check_solutions

    checks = []
    for check in check_solutions(folder, only, set_name, perspective):
        checks.append(check)
        click.echo(one_line(f"{check.id}: {'solved' if check.solved else f'FAILED: {check.error}'}"), err=as_json)
        if verbose and check.pending:
            click.echo(printable(check.pending) + "\n", err=as_json)
    solved = sum(check.solved for check in checks)
    click.echo(f"{solved} of {len(checks)} solved", err=as_json)
    if as_json:
        print_json({"puzzles": [{"id": check.id, "solved": check.solved, "error": check.error} for check in checks]})
    if solved < len(checks):
        sys.exit(1)
