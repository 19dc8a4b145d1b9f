import io
import shutil
from pathlib import Path

from PIL import Image

from bench.site.overview import Overview
from bench.site.previews import preview_outputs, seat_preview
from bench.standings import Ladder


def previews(root):
    overview = Overview(Ladder.load(root))
    return overview, {file.address: file.content for file in preview_outputs(overview)}


def test_the_site_and_each_seat_get_a_preview_once_the_site_has_an_address(tmp_path):
    shutil.copytree(Path(__file__).parents[1] / "samples/reversi-v1/matches", tmp_path / "matches")
    assert previews(tmp_path)[1] == {}
    (tmp_path / "ladder.toml").write_text('url = "https://example.org/"')
    overview, files = previews(tmp_path)
    names = {seat.name for entry in overview.entries for seat in entry.played.seats}
    assert set(files) == {"previews/site.png", *map(seat_preview, names)}
    assert len(set(files.values())) == len(files) > 2
    assert {Image.open(io.BytesIO(content)).size for content in files.values()} == {(800, 420)}
    assert previews(tmp_path)[1] == files


def test_an_empty_ladder_has_a_preview(tmp_path):
    (tmp_path / "ladder.toml").write_text('url = "https://example.org/"')
    assert list(previews(tmp_path)[1]) == ["previews/site.png"]
