import pytest
from playwright.sync_api import expect

from bench.site import build_site
from bench.site.addresses import game_page
from bench.standings import Ladder
from tests.browser import board_on, chromium, static_server, visit
from tests.support import ladder, read_json


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.mark.parametrize("path", ["matches/g1.json", "matches/s1/g016.json"], ids=["bots", "season"])
def test_stepping_through_a_game_ends_on_the_records_board(browser, root, tmp_path, path, request):
    if "s1" in path:
        ladder(root, "import", request.getfixturevalue("season"))
    record = read_json(root / path)
    build_site(Ladder.load(root), tmp_path / "www/some/repo")
    with static_server(tmp_path / "www") as url, visit(browser, f"{url}some/repo/games/", width=375) as page:
        page.locator(f'a[href="../{game_page(path)}"]').first.click()
        expect(page.locator(".legal")).to_have_count(4)
        for _ in record["history"]:
            page.keyboard.press("ArrowRight")
        assert board_on(page) == "".join(record["cells"])
        assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_links_scrubber_and_autoplay_move_through_the_game(browser, root):
    build_site(Ladder.load(root), root / "site")
    game = game_page("matches/g1.json")
    with static_server(root / "site") as url, visit(browser, f"{url}{game}#ply-12") as page:
        viewer = page.locator("#viewer")
        expect(viewer).to_have_attribute("data-ply", "12")
        page.locator(".scrubber").fill("30")
        expect(page).to_have_url(f"{url}{game}#ply-30")
        page.keyboard.press("End")
        last = int(viewer.get_attribute("data-ply"))
        page.locator(".move").nth(last - 3).click()
        expect(viewer).to_have_attribute("data-ply", str(last - 2))
        page.keyboard.press("Space")
        expect(viewer).to_have_attribute("data-ply", str(last))
