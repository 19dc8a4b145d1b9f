"""What every game must do."""

import pytest

from bench.errors import RejectedAction
from bench.games import REGISTRY, all_games, game_named
from bench.games.protocol import Action, Game, Match
from bench.players import player_from_spec
from bench.records.store import path_for
from bench.runner import play_game
from tests.games.ygo.core.support import require_core


@pytest.fixture(params=[*REGISTRY, "nim"])
def game(request, monkeypatch):
    monkeypatch.setitem(REGISTRY, "nim", "tests.games.nim.game")
    if request.param == "ygo":
        require_core()
    return game_named(request.param)


def play_demo_game(root, game):
    setup = game.demo_setups(print)[0]
    players = tuple(player_from_spec(seat.name, game) for seat in setup.seats)
    return play_game(root, path_for(root, game), game, setup.conditions, setup.seed, players)


def test_a_bot_game_verifies_and_is_reproduced(tmp_path, game):
    report = play_demo_game(tmp_path, game)
    check = game.check(report.path)
    assert (check.errors, check.played.outcome, check.played.reproduced) == ((), report.outcome, True)
    assert len(game.frames(report.path)["frames"]) > report.decisions


def test_the_public_form_is_the_same_game(tmp_path, game):
    path = play_demo_game(tmp_path, game).path
    public = tmp_path / f"public{game.suffix}"
    public.write_bytes(game.public_form(path))
    assert game.check(public) == game.check(path)
    assert game.public_form(public) == public.read_bytes()


def test_a_refused_action_changes_nothing(game):
    setup = game.demo_setups(print)[0]
    match = game.start(setup.conditions, setup.seed)
    before = match.pending(), match.view(0), match.view(1)
    for action in (Action("no_such_tool"), Action(before[0].tool, {"move": "a1", "index": 999})):
        with pytest.raises(RejectedAction):
            match.submit(action)
    assert (match.pending(), match.view(0), match.view(1)) == before


def test_nothing_overwrites_a_game(tmp_path, game):
    path = play_demo_game(tmp_path, game).path
    before = path.read_bytes()
    with pytest.raises(FileExistsError), game.create(tmp_path, path, game.demo_setups(print)[1]):
        pass
    assert path.read_bytes() == before


def test_a_game_and_its_match_have_every_member(game):
    setup = game.demo_setups(print)[0]
    for protocol, instance in ((Game, game), (Match, game.start(setup.conditions, setup.seed))):
        assert [name for name in vars(protocol) if name[0] != "_" and not hasattr(instance, name)] == []


def test_no_other_game_claims_its_files(game):
    for other in all_games():
        assert other is game or not (game.suffix.endswith(other.suffix) or game.folder == other.folder)
