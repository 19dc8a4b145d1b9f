"""The pages and files that speak of more than one record."""

import math
from collections.abc import Iterator, Sequence

from bench.games import all_games
from bench.site.addresses import numbered, seat_page
from bench.site.entries import Entry
from bench.site.exports import data_files, puzzle_files
from bench.site.leagues import LeagueView
from bench.site.method import method_html
from bench.site.overview import File, Output, Overview, Page
from bench.site.puzzles import run_page
from bench.site.seats import seats_of

GAMES_PER_PAGE = 100


def _listing(first: str, template: str, listed: Sequence[Entry], **context: object) -> Iterator[Page]:
    last = max(1, math.ceil(len(listed) / GAMES_PER_PAGE))
    for number in range(1, last + 1):
        shown = listed[(number - 1) * GAMES_PER_PAGE : number * GAMES_PER_PAGE]
        pager = {"first": first, "number": number, "last": last, "total": len(listed)}
        yield Page(numbered(first, number), template, {"entries": shown, "pager": pager, **context})


def overview_outputs(overview: Overview) -> Iterator[Output]:
    ladder, entries, puzzles = overview.ladder, overview.entries, overview.puzzles
    yield Page("method.html", "method.html", {"method": method_html(ladder.root)})
    leagues = [LeagueView.of(table, entries) for table in overview.tables()]
    seats = seats_of(entries, leagues)
    failed = [verdict for verdict in ladder.verdicts if not verdict.ok]
    for address, data in (data_files(ladder, overview.tables(), entries) | puzzle_files(puzzles)).items():
        yield File(address, data)
    for view in seats:
        yield from _listing(seat_page(view.seat.name), "seat.html", view.entries, view=view)
    for run in puzzles.runs:
        has_page = any(view.seat.name == run.seat.name for view in seats)
        context = {"run": run, "standing": puzzles.standing(run), "seat_has_page": has_page}
        yield Page(run_page(run), "puzzle_run.html", context)
    yield Page("puzzles/index.html", "puzzles.html", {"puzzles": puzzles})
    yield from _listing("games/index.html", "games.html", entries, failed=failed)
    yield Page("data/index.html", "data.html", {"games": all_games()})
    front = {"gaps": ladder.gap_warnings(), "boards": puzzles.boards, "leagues": leagues, "entries": entries}
    yield Page("index.html", "index.html", front | {"failed": failed})
