"""What `ygo eval --dry-run` prints: the puzzles, and what they are likely to cost."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from bench.cli.output import one_line, print_json, print_table
from bench.files.text import counted

if TYPE_CHECKING:
    from bench.games.ygo.puzzles.run import PuzzleRun


def show_estimate(root: Path, run: PuzzleRun, ids: Sequence[str], overwrite: bool, as_json: bool) -> None:
    from bench.config import load_config
    from bench.games.spending import total_usage
    from bench.games.ygo.puzzles.estimate import BASIS, likely_calls
    from bench.players.prices import dollars_for

    seat, prices = run.seat, load_config(root).prices
    done = {each: journal for each, journal in run.journals(ids if overwrite else ()).items() if journal.outcome}
    due = [each for each in ids if each not in done]
    sample = due[:: max(1, len(due) // 8)]
    paid = [cost for journal in done.values() if (cost := total_usage(journal.calls()).cost) is not None]
    basis, costs = f"the cost of its {len(paid)} finished puzzles", list[float | None](paid)
    if seat.wiring in ("bot", "human", "python") or not due:
        basis, costs = "nothing to pay for", [0]
    elif not paid:
        basis = BASIS
        for each in sample:
            calls = [
                dollars_for(seat.provider or "", seat.model or "", call, prices) for call in likely_calls(run, each)
            ]
            costs.append(None if None in calls else sum(filter(None, calls)))
    dollars = None if None in costs else round(len(due) * sum(filter(None, costs)) / len(costs), 4)
    rows = [
        {
            "id": each,
            "difficulty": run.puzzles.puzzles[each].difficulty,
            "title": run.puzzles.puzzles[each].title,
            "done": each in done,
        }
        for each in ids
    ]
    if as_json:
        print_json(
            {"set": run.puzzles.name, "folder": str(run.folder), "puzzles": rows, "dollars": dollars, "basis": basis}
        )
        return
    cells = [[row["id"], row["difficulty"] or "–", "done" if row["done"] else "", row["title"]] for row in rows]
    print_table([["Puzzle", "Difficulty", "", "Title"], *cells], left=(0, 2, 3))
    estimate = (
        "unknown, as the model has no price; add one to ladder.toml"
        if dollars is None
        else f"about ${dollars:,.2f} ({basis})"
    )
    click.echo(
        one_line(
            f"{seat.name} would try {counted(len(due), 'puzzle')} of the {run.puzzles.name} set, into {run.folder}"
        )
    )
    click.echo(f"Estimated cost: {estimate}")
