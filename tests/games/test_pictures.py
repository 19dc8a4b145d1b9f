import io
from pathlib import Path

import pytest
from PIL import Image

from bench.games import game_named
from bench.games.drawing import drawable, wrap

SAMPLES = Path(__file__).parents[1] / "samples"
RECORDS = {"reversi": SAMPLES / "reversi-v1/matches/bots.json", "ygo": SAMPLES / "ygo-v1/runs/greedy-random.jsonl"}
NAMES = ("Ann", "Bob")


@pytest.fixture(scope="module")
def replays():
    return {name: game_named(name).frames(path) for name, path in RECORDS.items()}


@pytest.mark.parametrize("name", RECORDS)
def test_a_picture_has_the_shape_of_a_share_preview_and_depends_only_on_its_arguments(name, replays):
    game, replay = game_named(name), replays[name]
    last = len(replay["frames"]) - 1
    first, *others = (game.picture(replay, ply, NAMES) for ply in (last, 0, last // 2))
    width, height = Image.open(io.BytesIO(first)).size
    assert (width >= 600, round(width / height, 1)) == (True, 1.9)
    assert first not in [*others, game.picture(replay, last, ("\ud800\0" + "W" * 5000, "é🙂"))]
    assert game.picture(replay, last, NAMES) == first
    assert game.picture(replay, 0, ("日本語", "")) == game.picture(replay, 0, game.sides)


def test_the_drawn_board_is_the_frames_board_with_the_last_move_marked(replays):
    replay = replays["reversi"]
    size, frame = replay["size"], replay["frames"][5]
    image = Image.open(io.BytesIO(game_named("reversi").picture(replay, 5, NAMES))).convert("RGB")
    cell = 296 // size
    centres = [
        (29 + column * cell + cell // 2, 17 + row * cell + cell // 2) for row in range(size) for column in range(size)
    ]
    kinds = {(14, 16, 19): "B", (246, 245, 238): "W", (34, 128, 88): ".", (232, 84, 62): "*"}
    before = replay["frames"][4]["board"]
    expected = ["*" if old == "." != new else new for old, new in zip(before, frame["board"], strict=True)]
    assert [kinds[image.getpixel(centre)] for centre in centres] == expected


def test_a_table_with_every_kind_of_card_fits_the_palette_and_a_set_card_shows_only_its_back(replays):
    kinds = ("Spell", "Trap", "Link", "Xyz", "Synchro", "Fusion", "Ritual", "Effect", "Normal")
    cards = {str(code): {"name": kind, "types": [kind]} for code, kind in enumerate(kinds)}
    frame = replays["ygo"]["frames"][0]

    def draw(set_card):
        shown = [{"code": code, "position": "attack", "attack": 1} for code in range(len(kinds))]
        zones = (shown[:5], [*shown[5:], set_card | {"position": "face-down defense"}])
        sides = [side | {"monster_zone": zone} for side, zone in zip(frame["sides"], zones, strict=True)]
        return game_named("ygo").picture(
            {"cards": cards, "winner": "draw", "frames": [frame | {"sides": sides}]}, 0, NAMES
        )

    assert draw({"code": 3, "attack": 900}) == draw({"hidden": True})


def test_text_that_the_font_lacks_degrades_and_long_text_is_cut():
    assert drawable("Zoë\u200b · 日本語\tmodel") == "Zoe · ? model"
    assert wrap("vendor/a-very-long-name " * 9, 20, 200, 2)[-1].endswith("…")
    assert wrap("short name", 20, 200, 2) == ("short name",)
