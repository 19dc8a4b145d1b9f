"""A game that the product has never heard of goes through every step."""

import json
import shutil
import sys

import pytest
from click.testing import CliRunner

from bench.cli.app import app
from bench.games import REGISTRY, game_named
from bench.players import player_from_spec
from bench.records import parallel
from bench.records.checks import check_files
from bench.records.store import path_for
from bench.runner import play_game
from tests.hosting.judging.forks import Fork
from tests.support import REPOSITORY, read_json, run, write_json

PLAN = 'game = "nim"\nseats = ["perfect", "random"]\npairs = 3\n[league]\nheap = 13\n'


def ladder(root, *arguments):
    return CliRunner().invoke(app, ["--root", str(root), *map(str, arguments)], catch_exceptions=False)


@pytest.fixture(scope="module", autouse=True)
def nim():
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(REGISTRY, "nim", "tests.games.nim.game")
        yield game_named("nim")


@pytest.fixture(scope="module")
def played(tmp_path_factory, nim):
    """A ladder with a plan's games on a branch."""
    fork = Fork(tmp_path_factory.mktemp("nim"))
    fork.git("init", "--quiet", "--template=", "--initial-branch=work")
    assert ladder(fork.root, "init").exit_code == 0
    fork.merge()
    plan = fork.write(".git/cup.toml", PLAN)
    done = run(sys.executable, "-m", "tests.games.nim", "--root", fork.root, "run", plan, cwd=REPOSITORY)
    assert done.returncode == 0, done.stderr
    return fork.root


def test_a_plan_is_rated_and_shown(played, tmp_path):
    (league,) = json.loads(ladder(played, "standings", "--json").stdout)["leagues"]
    assert (league["key"], league["game"]) == ("nim-13", "nim")
    assert ladder(played, "site", "--out", tmp_path).exit_code == 0
    pages = [page.read_text(encoding="utf-8") for page in tmp_path.glob("games/*g00*.html")]
    assert len(pages) == 6
    assert all("static/games/nim/replay.js" in page and '{"heap":13}' in page for page in pages)
    assert (tmp_path / "static/games/nim/replay.js").is_file()
    assert "Nim from 13" in (tmp_path / "index.html").read_text(encoding="utf-8")


def test_a_submission_passes_until_a_game_is_left_out(played, tmp_path):
    root = shutil.copytree(played, tmp_path / "fork")
    whole = ladder(root, "verify", "--base", "main")
    assert whole.exit_code == 0, whole.stdout
    (root / "heaps/cup/g002.nim").unlink()
    cut = ladder(root, "verify", "--base", "main", "--json")
    assert (cut.exit_code, "series-gap" in cut.stdout) == (1, True)


def test_the_verify_workflow_watches_its_folder(played):
    assert "unchanged matches series runs heaps " in (played / ".github/workflows/verify.yml").read_text("utf-8")


def test_one_game_verifies_until_its_winner_is_changed(tmp_path, nim):
    players = player_from_spec("perfect", nim), player_from_spec("random", nim)
    report = play_game(tmp_path, path_for(tmp_path, nim), nim, {"heap": 9}, 1, players)
    assert report.outcome.winner == 0
    assert ladder(tmp_path, "verify").exit_code == 0
    write_json(report.path, read_json(report.path) | {"winner": 1})
    done = ladder(tmp_path, "verify")
    assert (done.exit_code, "the moves give another winner" in done.stdout) == (1, True)


def test_workers_that_start_afresh_know_the_game(played, nim, monkeypatch):
    monkeypatch.setattr(parallel, "_may_fork", lambda: False)
    monkeypatch.setattr(parallel, "usable_cores", lambda: 2)
    monkeypatch.setattr(nim, "records_per_worker", 1)
    files = [str(file) for file in played.glob("heaps/cup/*.nim")]
    assert [each.check.errors for each in check_files(played, nim, files)] == [()] * 6
