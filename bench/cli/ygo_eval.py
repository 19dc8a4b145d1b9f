"""`ygo eval`: YGO-Bench's flags, as a front to the puzzle runner."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from bench.cli.output import json_option, one_line, print_json, warn
from bench.cli.ygo_estimate import show_estimate
from bench.errors import UsageError
from bench.files.text import counted

if TYPE_CHECKING:
    from bench.games.protocol import JsonObject
    from bench.games.ygo.puzzles.puzzle import PuzzleSet
    from bench.games.ygo.puzzles.record import Terms
    from bench.games.ygo.puzzles.run import PuzzleRun
    from bench.players import Player
    from bench.players.settings import Settings
    from bench.runner.evaluation import Setback

SET_HELP = "yugi-bench, official, starter or a generated file. Default: yugi-bench if it is installed, else starter."


@click.command("eval")
@click.option("--provider", metavar="NAME", help="Default: LLM_PROVIDER, else deepseek.")
@click.option("--model", metavar="ID", help="Default: LLM_MODEL, else the provider's own.")
@click.option("--base-url", metavar="URL", help="The provider's address, if it is not the usual one.")
@click.option("--effort", metavar="LEVEL", help="How hard the model thinks.")
@click.option("--player", metavar="PLAYER", help="Any player's spec, such as greedy, in place of the four flags above.")
@click.option("--set", "set_name", metavar="SET", help=SET_HELP)
@click.option(
    "--run-name", metavar="NAME", help="The folder under runs/. Default: named for these flags, so they resume it."
)
@click.option("--attempts", type=click.IntRange(1, 100), metavar="N", help="Ask for whole plans. Default: interactive.")
@click.option("--limit", type=click.IntRange(0), metavar="N", help="Try this many puzzles, in order of id.")
@click.option("--offset", type=click.IntRange(0), metavar="N", default=0, help="Skip this many first.")
@click.option("--only", multiple=True, metavar="ID", help="Try this puzzle. Repeatable; overrides the two above.")
@click.option("--concurrency", type=click.IntRange(1, 256), metavar="N", default=1, help="Puzzles at once. Default: 1.")
@click.option(
    "--max-tool-calls", type=click.IntRange(1, 5000), metavar="N", default=500, help="For each puzzle. Default: 500."
)
@click.option(
    "--perspective", type=click.IntRange(0, 1), metavar="SEAT", default=0, help="The solver's seat; 1 is unranked."
)
@click.option("--overwrite", is_flag=True, help="Try finished puzzles again. Their records move to .ladder/replaced/.")
@click.option("--forage", is_flag=True, help="Give no card texts; the model looks them up.")
@click.option("--show-solution", is_flag=True, help="Give the model the solution. The run is unranked.")
@click.option("--budget", type=click.FloatRange(0, 1e9), metavar="USD", help="A cap on the run, over all its resumes.")
@click.option("--dry-run", is_flag=True, help="Play and write nothing: list the puzzles, and estimate their cost.")
@json_option
@click.pass_obj
def evaluate(root: Path, /, dry_run: bool, as_json: bool, **flags: Any) -> None:
    """Let a model try puzzles. The same command goes on from wherever it stopped."""
    from bench.games.ygo.game import GAME
    from bench.games.ygo.puzzles.briefing import prompt_id
    from bench.games.ygo.puzzles.metrics import metrics_lines
    from bench.games.ygo.puzzles.run import PuzzleRun, chosen_ids, default_name
    from bench.players import player_from_spec
    from bench.players.model import React
    from bench.records.store import path_for

    terms, settings, spec = _terms(flags), _settings(root, flags, dry_run), _spec(flags)
    new_player = partial(player_from_spec, spec, GAME, root, settings)
    player = new_player()
    if not isinstance(player, React) and (terms.mode == "bulk" or terms.forage or terms.show_solution):
        raise UsageError(
            f"{spec} takes one decision at a time; --attempts, --forage and --show-solution need a react player"
        )
    if flags["budget"] is not None and not (player.is_priced and flags["budget"] >= 0):
        raise UsageError(
            f"--budget needs a number of dollars, and a price for {spec}; add one to [prices] in ladder.toml"
        )
    seat = replace(player.seat, prompt=prompt_id(terms)) if isinstance(player, React) else player.seat
    only = [each.strip().lower() for given in flags["only"] for each in given.split(",") if each.strip()]
    puzzles = chosen_set(flags["set_name"], only)
    ids = chosen_ids(puzzles, only, flags["offset"], flags["limit"])
    folder = path_for(root, GAME, f"{flags['run_name'] or default_name(puzzles, terms, seat)}/{ids[0]}").parent
    run = PuzzleRun(folder, puzzles, terms, seat)
    if dry_run:
        show_estimate(root, run, ids, flags["overwrite"], as_json)
        return
    metrics, stopped = _play(root, run, ids, new_player, settings, flags)
    left = [each for each in ids if not ((journal := run.journal(each)) and journal.outcome)]
    if as_json:
        print_json({**metrics, "folder": str(folder), "resumable": bool(left), "stopped": stopped})
    else:
        click.echo("\n".join([*map(one_line, metrics_lines(metrics)), f"Files: {folder}"]))
    if left:
        click.echo(f"paused: {one_line(stopped)}" if stopped else "paused", err=True)
        click.echo(
            f"Nothing is lost. For the {counted(len(left), 'puzzle')} left, run this again without --overwrite.",
            err=True,
        )
    sys.exit(1 if left else 0)


def chosen_set(name: str | None, ids: Sequence[str]) -> PuzzleSet:
    from bench.games.ygo.puzzles.sets import puzzle_set, set_holding

    if name:
        return puzzle_set(name)
    puzzles = set_holding(ids)
    if puzzles.name == "starter" and not ids:
        warn("the official puzzles are not installed (`ladder ygo setup`), so this is the starter set")
    return puzzles


def _terms(flags: JsonObject) -> Terms:
    from bench.games.ygo.puzzles.record import Terms

    shared = {"perspective": flags["perspective"], "show_solution": flags["show_solution"]}
    if not flags["attempts"]:
        return Terms(max_tool_calls=flags["max_tool_calls"], forage=flags["forage"], **shared)
    if flags["forage"]:
        warn("--forage is ignored: a whole plan is written with no tools, so card texts are given")
    return Terms(mode="bulk", max_attempts=flags["attempts"], **shared)


def _spec(flags: JsonObject) -> str:
    if flags["player"] and (flags["provider"] or flags["model"] or flags["effort"] or flags["base_url"]):
        raise UsageError("give --player, or --provider, --model, --effort and --base-url, but not both")
    effort = f"@{flags['effort']}" if flags["effort"] else ""
    return str(flags["player"] or f"react:{flags['provider'] or ''}:{flags['model'] or ''}{effort}")


def _settings(root: Path, flags: JsonObject, dry_run: bool) -> Settings:
    from bench.players.providers import PROVIDERS
    from bench.players.providers.catalog import default_provider
    from bench.players.settings import Settings

    settings = Settings.load(root)
    if flags["base_url"]:
        provider = flags["provider"] or default_provider(settings)
        settings = Settings({**settings.values, f"{provider.upper()}_BASE_URL": flags["base_url"]})
    return settings.with_stand_in_keys(PROVIDERS) if dry_run else settings


def _play(
    root: Path,
    run: PuzzleRun,
    ids: Sequence[str],
    new_player: Callable[[], Player],
    settings: Settings,
    flags: JsonObject,
) -> tuple[JsonObject, str | None]:
    """Returns the metrics, and why the run stopped short if it did."""
    from bench.games.ygo.game import GAME
    from bench.runner.evaluation import Evaluation
    from bench.runner.purse import Purse, sole_run
    from bench.runner.signals import pause_on_any_stop

    name, setbacks = run.folder.relative_to(root / GAME.folder), dict[str, "JsonObject"]()
    ledger = root / ".ladder" / "spend" / "puzzles" / f"{name}.json"
    with sole_run(ledger, name):
        if flags["overwrite"]:
            run.set_aside(ids, root / ".ladder" / "replaced" / name)
        journals = run.journals()
        due = [each for each in ids if each not in journals or not journals[each].outcome]
        purse = Purse(
            flags["budget"], sum(call.dollars or 0 for each in journals.values() for call in each.calls()), ledger, {}
        )
        click.echo(
            one_line(
                f"{run.seat.name}: {len(due)} of {counted(len(ids), 'puzzle')} of the {run.puzzles.name} set to try"
            ),
            err=True,
        )

        def tell(puzzle: str, setback: Setback | None) -> None:
            if setback:
                setbacks[puzzle] = {"termination": setback.termination, "error": setback.reason}
            outcome = None if setback or not (journal := run.journal(puzzle)) else journal.outcome
            result = setback.reason if setback else "solved" if outcome and outcome.solved else "not solved"
            click.echo(one_line(f"{puzzle}: {result}; ${purse.spent:.4f} known so far"), err=True)

        pause_on_any_stop()
        # Tries that money has gone into come first.
        tries = {each: partial(run.open, each) for each in sorted(due, key=lambda each: each not in journals)}
        Evaluation(GAME, new_player, settings, purse).run(tries, flags["concurrency"], tell)
        return run.write_summary(ids, setbacks), purse.stopped or next(
            (each["error"] for each in setbacks.values()), None
        )
