import json
import re
import shutil

import pytest
from playwright.sync_api import expect

from bench.games import game_named
from bench.site import build_site
from bench.site.addresses import seat_page
from bench.site.entries import entries_of
from bench.standings import Ladder
from tests.browser import chromium, static_server, visit
from tests.games.ygo.core.support import require_core
from tests.support import ladder

PILES = {
    "deck": "deck_count",
    "graveyard": "grave_count",
    "banished": "banished_count",
    "extra_deck": "extra_deck_count",
}
STEP_THROUGH = """([count, piles]) => Array.from({length: count}, () => {
  const sides = [0, 1].map((seat) => {
    const all = (selector) => [...document.querySelectorAll(selector)];
    const zone = (key) => `.zone[data-seat="${seat}"][data-zone="${key}"]`;
    const codes = (place) => all(`${place} .piece`).map((piece) => Number(piece.dataset.code));
    return {
      lp: Number(all(`.duelist.p${seat} .lp`)[0].textContent),
      hand: codes(`.duelist.p${seat} .hand`),
      zones: ["monster_zone", "spell_trap_zone", "field_zone"].map((key) => codes(zone(key)).sort((a, b) => a - b)),
      piles: piles.map((key) => Number(all(`${zone(key)} .tally b`)[0]?.textContent ?? 0)),
    };
  });
  document.querySelector("[data-action=next]").click();
  return sides;
})"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def site(bot_ladder, tmp_path_factory):
    """The address of a site with both games, under a sub-path, and its duel."""
    require_core()
    folder = tmp_path_factory.mktemp("duels")
    root = shutil.copytree(bot_ladder, folder / "ladder")

    decks = ["--deck1", "foundry", "--deck2", "marsh"]
    done = ladder(root, "ygo", "duel", *decks, "--agent1", "random", "--agent2", "greedy", "--seed", 1)
    assert done.returncode == 0, done.stderr
    loaded = Ladder.load(root)
    build_site(loaded, folder / "www/some/repo")
    (duel,) = (entry for entry in entries_of(loaded) if entry.game is game_named("ygo"))
    with static_server(folder / "www") as url:
        yield f"{url}some/repo/", duel


def positions(replay):
    sides = [{}, {}]
    for frame in replay["frames"]:
        sides = [side | change for side, change in zip(sides, frame["sides"], strict=True)]
        yield sides


def summary(side):
    zones = [side["monster_zone"], side["spell_trap_zone"], [side["field_zone"]]]
    return {
        "lp": side["lp"],
        "hand": [card["code"] for card in side["hand"]],
        "zones": [sorted(card["code"] for card in zone if card) for zone in zones],
        "piles": [side[count] for count in PILES.values()],
    }


def test_every_frame_of_a_duel_shows_the_engines_life_points_and_cards(browser, site):
    url, duel = site
    replay = duel.frames()
    expected = [[summary(side) for side in sides] for sides in positions(replay)]
    with visit(browser, url + duel.page, width=375) as page:
        assert page.evaluate(STEP_THROUGH, [len(expected), list(PILES)]) == expected
        expect(page.locator(".ending")).to_have_text(replay["ending"])
        assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_cards_and_piles_open_and_the_ledger_jumps(browser, site):
    url, duel = site
    replay = duel.frames()
    opening, *_, last = positions(replay)
    with visit(browser, f"{url}{duel.page}#ply-{len(replay['frames']) - 1}") as page:
        page.locator('.zone.p0[data-zone="graveyard"] button').click()
        names = [replay["cards"][str(card["code"])]["name"] for card in reversed(last[0]["graveyard"])]
        expect(page.locator("dialog h3")).to_have_text(names)
        page.keyboard.press("Escape")
        page.keyboard.press("Home")
        page.locator(".duelist.p1 .piece").first.press("Enter")
        expect(page.locator("dialog .text")).to_have_text(replay["cards"][str(opening[1]["hand"][0]["code"])]["text"])
        page.keyboard.press("Escape")
        row = page.locator(".move:not(.quiet)").nth(5)
        ply = int(row.locator("small").text_content())
        row.click()
        expect(page).to_have_url(f"{url}{duel.page}#ply-{ply}")
        expect(page.locator(".answer")).to_have_text(replay["frames"][ply]["decision"]["answer"])


def test_markup_in_a_duel_shows_as_text(browser, site):
    url, duel = site
    markup = "<img src=x>"
    replay = duel.frames()
    for card in replay["cards"].values():
        card.update(name=markup, text=markup)
    frame = replay["frames"][1]
    frame["decision"].update(hint=markup, answer=markup, text=markup, options=[markup, markup])
    frame["events"].append({"event": "move", "player": 0, "text": markup})

    def with_markup(route):
        data = re.compile(r'(?<=id="replay">).*?(?=</script>)')
        route.fulfill(content_type="text/html", body=data.sub(lambda _: json.dumps(replay), route.fetch().text()))

    with visit(browser, url) as page:
        page.route(url + duel.page, with_markup)
        page.goto(f"{url}{duel.page}#ply-1")
        page.locator(".hand .piece").first.click()
        for place in ("dialog .text", ".decision blockquote", ".choices li"):
            expect(page.locator(place)).to_have_text(markup)
        expect(page.locator("#viewer img")).to_have_count(0)


def test_the_front_page_and_a_bots_page_show_both_games(browser, site):
    url, duel = site
    with visit(browser, url, width=375) as page:
        expect(page.locator(".leaders a")).to_have_count(2)
        expect(page.locator(f'.feature[href="{duel.page}"] strong')).to_have_text(duel.score)
        page.goto(url + seat_page(duel.played.seats[1].name))
        expect(page.get_by_role("heading", name="Across its")).to_have_count(2)
        assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_a_capped_duel_is_shown_as_unfinished_with_its_reason(root):
    require_core()
    seats = ["--deck1", "marsh", "--deck2", "carnival", "--agent1", "random", "--agent2", "random"]
    ladder(root, "ygo", "duel", *seats, "--max-decisions", 20)
    loaded = Ladder.load(root)
    build_site(loaded, root / "site")
    (duel,) = (entry for entry in entries_of(loaded) if entry.game is game_named("ygo"))
    for address in (duel.page, "games/index.html"):
        html = (root / "site" / address).read_text(encoding="utf-8")
        assert "Unfinished" in html
        assert "Unranked: stopped at 20 decisions" in html


def test_a_decisions_reasoning_is_shown_as_text(browser, site):
    url, duel = site
    reasoning = "<img src=x onerror=alert(1)> is the plan"
    replay = duel.frames()
    replay["frames"][1]["decision"]["reasoning"] = reasoning
    draw = """async (replay) => {
      const { drawDecision } = await import("../static/games/ygo/decision.js");
      drawDecision(document.querySelector(".decision"), replay.frames[1], replay);
    }"""
    with visit(browser, url + duel.page) as page:
        page.evaluate(draw, replay)
        expect(page.locator(".decision .reasoning")).to_have_text(reasoning)
