"""`ladder ygo`, also installed as `ygo-bench`."""

import json
import sys
from pathlib import Path

import click

from bench.cli.output import json_option, print_json
from bench.cli.ygo_setup import doctor, setup

_DECK_HELP = "A preset's name, a .ydk file or a ydke:// link."


@click.group(commands=[setup, doctor])
def ygo() -> None:
    """Set up and play Yu-Gi-Oh!."""


@ygo.command()
@click.option("--deck1", default="BlueEyes", show_default=True, metavar="DECK", help=_DECK_HELP)
@click.option("--deck2", default="BlueEyes", show_default=True, metavar="DECK")
@click.option("--agent1", default="passive", show_default=True, metavar="PLAYER", help="Moves first.")
@click.option("--agent2", default="passive", show_default=True, metavar="PLAYER")
@click.option(
    "--seed", type=click.IntRange(-(2**53), 2**53), metavar="N", default=0, help="Fixes the deal and the bots."
)
@click.option(
    "--max-decisions", type=click.IntRange(0, 2**31), metavar="N", default=2000, help="Default: 2000; 0 is no cap."
)
@click.option(
    "--pool", type=click.Choice(["starter", "official"], case_sensitive=False), help="Default: the decks' own."
)
@click.option(
    "--banlist", metavar="LIST", help="A .lflist.conf file, or an installed list. It makes a league of its own."
)
@click.option("--run-name", metavar="NAME", help="The folder under runs/. Default: a fresh one.")
@json_option
@click.pass_obj
def duel(
    root: Path,
    deck1: str,
    deck2: str,
    agent1: str,
    agent2: str,
    seed: int,
    max_decisions: int,
    pool: str | None,
    banlist: str | None,
    run_name: str | None,
    as_json: bool,
) -> None:
    """Play one duel, and record it. Exits 1 unless it reaches a result."""
    from bench.games.ygo.conditions import choose_conditions
    from bench.games.ygo.game import GAME
    from bench.games.ygo.summary import duel_result, write_summary
    from bench.players import player_from_spec
    from bench.records.store import fresh_name, path_for
    from bench.runner import play_game

    players = player_from_spec(agent1, GAME), player_from_spec(agent2, GAME)
    conditions = choose_conditions([deck1, deck2], pool, banlist, max_decisions)
    path = path_for(root, GAME, f"{run_name or 'duel-' + fresh_name()}/duel_seed_{seed}")
    report = play_game(root, path, GAME, conditions.model_dump(), seed, players)
    result = duel_result(path)
    write_summary(path, result)
    if as_json:
        print_json({"record": str(path), **result, "resumable": report.paused is not None})
    else:
        click.echo(f"RESULT {json.dumps(result, ensure_ascii=False)}")
    sys.exit(0 if report.outcome else 1)
