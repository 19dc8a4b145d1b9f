"""Opt in by serving a small model as the README says, and setting LADDER_TEST_MODEL to its name and LOCAL_BASE_URL."""

import json
import os
from pathlib import Path

import pytest

from tests.games.ygo.core.support import require_core
from tests.games.ygo.duels import read_lines
from tests.support import ladder, read_json

MODEL = os.environ.get("LADDER_TEST_MODEL")


@pytest.mark.skipif(not MODEL, reason="needs a local model: LADDER_TEST_MODEL and LOCAL_BASE_URL")
def test_a_real_small_model_plays_both_games(tmp_path):
    require_core()
    spec = f"direct:local:{MODEL}"
    match = ladder(
        tmp_path, "reversi", "match", "--black", spec, "--white", "random", "--seed", "1", "--json", timeout=3600
    )
    record = read_json(json.loads(match.stdout)["record"])
    assert (record["status"], record["incidents"]) == ("over", [])
    assert record["tokens"]["B"]["output"] > record["tokens"]["B"]["apiCalls"] > 10
    decks = ("--deck1", "foundry", "--deck2", "marsh", "--max-decisions", "90", "--seed", "1")
    duel = ladder(tmp_path, "ygo", "duel", *decks, "--agent1", spec, "--agent2", "random", "--json", timeout=3600)
    outcome = read_lines(Path(json.loads(duel.stdout)["record"]))[-1]
    assert outcome["termination"] in ("game_over", "decision_budget_exhausted")
    assert outcome["decisions_by_player"][0] >= 40
    assert outcome["model_usage_totals"][0]["input_tokens"] > 10_000
    assert [ladder(tmp_path, command).returncode for command in ("verify", "site")] == [0, 0]
    assert (tmp_path / "site/games/index.html").read_text("utf-8").count(f"{MODEL} · direct-choice") >= 2


@pytest.mark.skipif(not MODEL, reason="needs a local model: LADDER_TEST_MODEL and LOCAL_BASE_URL")
@pytest.mark.parametrize("mode", [(), ("--attempts", "2")])
def test_a_real_small_model_tries_puzzles(tmp_path, mode):
    require_core()
    flags = ("--set", "starter", "--provider", "local", "--model", MODEL, "--limit", "3", "--json")
    metrics = json.loads(ladder(tmp_path, "ygo", "eval", *flags, *mode, timeout=3600).stdout)
    print(metrics["termination_counts"], metrics["solved"], metrics["input_tokens"], metrics["output_tokens"])
    assert (metrics["tried"], metrics["left_to_retry"]) == (3, [])
    assert [each["ok"] for each in json.loads(ladder(tmp_path, "verify", "--json").stdout)["records"]] == [True] * 3
